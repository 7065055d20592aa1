// What people have said about where things are found, as in Open Mind Common Sense and ConceptNet.
#pragma once

#include <map>
#include <set>
#include <string>

#include "filters/model/source.hpp"
#include "filters/text/english/wordnet.hpp"

namespace lpf::text {

using Assertions = std::map<std::string, std::set<std::string>>;  // the locations of each object

// "The hotel_rooms." is "hotel room".
std::string term_for(std::string_view phrase, const WordNet& wordnet);

// Takes lines of three kinds, and passes over other relations, languages and sentences:
//   ConceptNet's dump     /a/[...] TAB /r/AtLocation TAB /c/en/bed TAB /c/en/hotel_room/n TAB {...}
//   Open Mind's English   You can often find a bed in a hotel room.
//   a plain table         bed TAB hotel room
Assertions read_assertions(const Source& source, const WordNet& wordnet);

}  // namespace lpf::text
