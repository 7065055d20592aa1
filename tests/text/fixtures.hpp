// Dictionaries take a while to load, so the tests of one process share them.
#pragma once

#include "filters/text/english/parser.hpp"

namespace lpf::text {

inline const WordNet& wordnet() {
  static const WordNet shared;
  return shared;
}

inline const Parser& parser() {
  static const Parser shared(wordnet());
  return shared;
}

}  // namespace lpf::text
