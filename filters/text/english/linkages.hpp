// What link-grammar makes of a sentence.
#pragma once

#include <memory>
#include <vector>

#include "filters/text/english/tokens.hpp"

struct Dictionary_s;

namespace lpf::text {

struct Tagging {
  std::vector<Tag> tags;  // one for each token
  double cost = 0;        // over that of the best linkage
};

class LinkGrammar {
 public:
  // Throws InputError if the English dictionary is not installed.
  LinkGrammar();

  // The distinct taggings among the linkages, best first. Tokens that the dictionary knows as given
  // names are marked so.
  std::vector<Tagging> taggings(std::vector<Token>& tokens, bool question) const;

 private:
  std::shared_ptr<Dictionary_s> dictionary_;
};

}  // namespace lpf::text
