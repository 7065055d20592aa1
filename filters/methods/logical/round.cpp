#include "filters/methods/logical/round.hpp"

#include <algorithm>
#include <set>

namespace lpf {
namespace {

// A few open outcomes are cheapest at the top of the diagrams, where their branches are formulas that
// the particles need anyway. Many would multiply there, so they go to the bottom.
constexpr std::uint32_t top_latents = 64;
constexpr std::size_t max_open_at_top = 6;

}  // namespace

RoundPlanner::RoundPlanner(const Episode& episode, Diagrams& diagrams, Proposal proposal)
    : episode_(episode), diagrams_(diagrams), proposal_(proposal) {
  diagrams.add_draw(std::vector(top_latents + 1, 1.0));
}

Round RoundPlanner::plan(std::size_t position) {
  Round round{position, position + 1};
  while (round.end < episode_.size() && !episode_.starts_action(round.end)) ++round.end;
  for (; position < round.end; ++position) round.picks.emplace_back(episode_.step(position).choices.size());
  if (proposal_ == Proposal::nothing) return round;
  round.lookahead.resize(proposal_ == Proposal::past ? 1 : round.end - round.first);
  std::set<Atom> read;
  std::set<std::pair<std::size_t, std::uint32_t>> open;
  std::size_t latents = 0;
  for (std::size_t index = round.lookahead.size(); index-- > 0;) {
    const Step& whole = episode_.step(round.first + index);
    Step& step = round.lookahead[index];
    step.evidence = whole.evidence;
    std::ranges::copy_if(whole.updates, std::back_inserter(step.updates),
                         [&](const Update& update) { return read.erase(update.atom) > 0; });
    step.compile(episode_.formulas());
    for (const Formulas::Node& gate : step.circuit.gates) {
      if (gate.kind == Formulas::Kind::atom) read.insert(gate.first);
      if (gate.kind == Formulas::Kind::outcome && open.emplace(index, gate.first).second)
        latents += whole.choices[gate.first].chances.size() - 1;
    }
  }
  if (open.empty()) round.lookahead.clear();
  std::size_t rank = 0;
  for (const auto& [index, choice] : open) {
    const Draw draw =
        draw_for(episode_.step(round.first + index).choices[choice], rank++, latents <= max_open_at_top);
    round.picks[index][choice].open = draw;
    round.first_open = std::min(round.first_open, draw.first);
    round.last_open = std::max(round.last_open, draw.first + draw.values - 2);
  }
  return round;
}

// Latents for open outcomes are reused from round to round, so that cached counts stay valid.
Draw RoundPlanner::draw_for(const Choice& choice, std::size_t rank, bool at_top) {
  const auto [entry, added] = draws_.try_emplace({choice.chances, rank, at_top});
  if (!added) return entry->second;
  const bool fits = at_top && top_used_ + choice.chances.size() - 1 <= top_latents;
  entry->second = fits ? diagrams_.set_draw(top_used_, choice.chances) : diagrams_.add_draw(choice.chances);
  if (fits) top_used_ += choice.chances.size() - 1;
  return entry->second;
}

}  // namespace lpf
