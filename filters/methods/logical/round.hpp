// An action and the observations after it, which all logical particles take in one go.
#pragma once

#include <map>
#include <vector>

#include "filters/methods/methods.hpp"
#include "filters/model/belief.hpp"

namespace lpf {

struct Round {
  std::size_t first = 0;
  std::size_t end = 0;
  // The steps whose evidence the outcomes are drawn given, cut down to what that evidence reads.
  std::vector<Step> lookahead;
  std::vector<std::vector<Pick>> picks;  // by step; open where drawn given the evidence
  // The latents of the open picks lie between these.
  std::uint32_t first_open = UINT32_MAX;
  std::uint32_t last_open = 0;
};

class RoundPlanner {
 public:
  // It must be the first to add latents to the diagrams.
  RoundPlanner(const Episode& episode, Diagrams& diagrams, Proposal proposal);

  Round plan(std::size_t position);

 private:
  Draw draw_for(const Choice& choice, std::size_t rank, bool at_top);

  const Episode& episode_;
  Diagrams& diagrams_;
  Proposal proposal_;
  std::map<std::tuple<std::vector<double>, std::size_t, bool>, Draw> draws_;
  std::uint32_t top_used_ = 0;
};

}  // namespace lpf
