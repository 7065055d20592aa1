#include "filters/methods/auto/transition.hpp"

#include <cmath>

namespace lpf {

const Support* Transitions::product(const Support* left, const Support* right) {
  const Support*& known = products_[{left, right}];
  if (known != nullptr) return known;
  Support joint;
  for (const Values& first : *left) {
    for (const Values& second : *right) {
      Values& setting = joint.emplace_back(first);
      setting.insert(setting.end(), second.begin(), second.end());
    }
  }
  return known = intern(std::move(joint));
}

const Transition& Transitions::find(const Shape& shape, std::uint32_t contexts, Outcomes outcomes) {
  std::unique_ptr<Transition>& known = transitions_[shape];
  if (known) return *known;
  known = std::make_unique<Transition>();
  Transition& made = *known;
  made.from = shape.from;

  struct Move {
    std::uint32_t context;
    std::uint32_t drawn;
    std::uint32_t from;
    const std::uint32_t* to;
    double weight;
  };
  std::vector<Move> moves;
  std::map<Values, std::uint32_t> reached;
  for (std::uint32_t context = 0; context < contexts; ++context) {
    for (std::uint32_t from = 0; from < shape.from->size(); ++from) {
      const Values& setting = (*shape.from)[from];
      double sum = 0;
      for (const auto& [value, weight] : outcomes(context, setting)) {
        Values next;
        for (const std::uint32_t member : shape.kept) next.push_back(setting[member]);
        if (shape.child_joins) next.push_back(value);
        moves.push_back({context, shape.child_joins ? 0 : value, from, &reached[next], weight});
        sum += weight;
      }
      made.weighs = made.weighs || std::abs(sum - 1) > 1e-12;
    }
  }
  // Sorted settings let a cluster come back to the same support, and so to the same transitions.
  Support support;
  if (reached.empty()) reached[Values(shape.kept.size() + (shape.child_joins ? 1 : 0))];
  for (auto& [setting, number] : reached) {
    number = support.size();
    support.push_back(setting);
  }
  made.to = intern(std::move(support));

  std::ranges::stable_sort(moves, {}, [](const Move& move) { return std::pair(move.context, move.drawn); });
  auto move = moves.begin();
  for (std::uint32_t context = 0; context < contexts; ++context) {
    made.first_branch.push_back(made.branches.size());
    while (move != moves.end() && move->context == context) {
      Transition::Branch branch{move->drawn, static_cast<std::uint32_t>(made.entries.size()), 0,
                                made.from->size() == made.to->size()};
      for (; move != moves.end() && move->context == context && move->drawn == branch.value; ++move) {
        branch.identity = branch.identity && move->weight == 1 && *move->to == move->from;
        made.entries.push_back({move->from, *move->to, move->weight});
      }
      branch.end = made.entries.size();
      branch.identity = branch.identity && branch.end - branch.first == made.from->size();
      made.branches.push_back(branch);
    }
    made.splits = made.splits || made.branches.size() > made.first_branch.back() + 1;
  }
  made.first_branch.push_back(made.branches.size());
  return made;
}

}  // namespace lpf
