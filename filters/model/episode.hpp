// A model and the trace so far, grounded: only the atoms and actions that were touched exist.
//
//   Episode episode(model);
//   episode.append(read_source("trace.plan"));
//   Formula query = episode.query("(exists (?o - item) (in ?o))");
//
// Filters only read an episode, so many can share one as long as nothing is appended meanwhile.
// Copying one is cheaper than grounding the prior again.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "filters/model/source.hpp"
#include "filters/model/step.hpp"

namespace lpf {

struct Model;

class Episode {
 public:
  explicit Episode(std::shared_ptr<const Model> model);

  // Appends every item of a trace.
  void append(const Source& trace);

  // Any closed formula, to be asked of a filter.
  Formula query(std::string_view text);

  // Hindsight: formulas that from now on keep the values which these have after the last item.
  std::vector<Formula> remember(const std::vector<Formula>& formulas);

  // The atoms worth reporting: those that can change or are uncertain. All others of their
  // predicates are false. New ones are added at the end as the trace touches them.
  [[nodiscard]] const std::vector<Formula>& fluents() const;
  [[nodiscard]] std::string fluent_name(std::size_t fluent) const;  // "(at book home)"

  [[nodiscard]] std::size_t action_count() const;
};

}  // namespace lpf
