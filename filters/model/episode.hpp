// A model and the trace so far, grounded: only the atoms and actions that were touched exist.
//
//   Episode episode(model);
//   episode.append(read_source("trace.plan"));
//   Formula query = episode.query("(exists (?o - item) (in ?o))");
//
// Filters only read an episode, so many can share one as long as nothing is appended meanwhile.
// Copying one is cheaper than grounding the prior again.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "filters/model/atoms.hpp"
#include "filters/model/source.hpp"
#include "filters/model/step.hpp"

namespace lpf {

struct Expression;
struct Model;
struct TraceItem;
class Grounder;

class Episode {
 public:
  // The ways in which one choice of an action can have turned out. If none did, nothing happened.
  struct Turn {
    std::size_t action;  // counts from 1
    std::string item;
    std::vector<std::string> names;
    std::vector<Formula> happened;  // these keep their values from then on
  };

  explicit Episode(std::shared_ptr<const Model> model);

  // Appends every item of a trace.
  void append(const Source& trace);
  void append(std::string_view file, const Expression& item);

  // Any closed formula, to be asked of a filter at any time.
  Formula query(std::string_view text);
  // The same, but only right until the next item is appended. It leaves out atoms that cannot hold
  // yet, so quantifiers over many objects cost far less.
  Formula query_now(std::string_view text);

  // Hindsight: formulas that from now on keep the values which these have after the last item.
  std::vector<Formula> remember(const std::vector<Formula>& formulas);

  // From now on, remember how each action turned out.
  void record_turns() { recording_ = true; }
  [[nodiscard]] const std::vector<Turn>& turns() const { return turns_; }

  // The atoms worth reporting: those that can change or are uncertain. All others of their
  // predicates are false. New ones are added at the end as the trace touches them.
  [[nodiscard]] const std::vector<Formula>& fluents() const { return fluents_; }
  [[nodiscard]] std::string fluent_name(std::size_t fluent) const;  // "(at book home)"

  [[nodiscard]] std::size_t action_count() const { return action_count_; }
  [[nodiscard]] const Model& model() const { return *model_; }

  // What methods read. All atoms start false; the first prior_size() steps make the prior, whose
  // weight is to be divided out.
  [[nodiscard]] std::size_t size() const { return log_.size(); }
  [[nodiscard]] std::size_t prior_size() const { return prior_size_; }
  [[nodiscard]] const Step& step(std::size_t position) const { return steps_[step_number(position)]; }
  [[nodiscard]] std::uint32_t step_number(std::size_t position) const {
    return log_[position].step;
  }  // equal for equal steps
  [[nodiscard]] bool starts_action(std::size_t position) const;
  [[nodiscard]] const Formulas& formulas() const { return formulas_; }
  [[nodiscard]] const Atoms& atoms() const { return atoms_; }

  // "FILE:LINE:COLUMN: message", at the item that a step came from.
  [[nodiscard]] std::string at(std::size_t position, std::string_view message) const;
  // Throws the error for a step that has probability 0.
  [[noreturn]] void refuse(std::size_t position) const;

  // What simulation needs: the steps that an item would add, and a grounder for the present state.
  std::vector<const Step*> preview(std::string_view file, const Expression& item);
  Grounder grounder();

 private:
  // An item is grounded once, and again only if more atoms have become possible that it would mention.
  struct Item {
    std::string text;  // shortened, for messages
    bool action = false;
    std::uint32_t first_step = 0;
    std::uint32_t step_count = 0;
    std::vector<std::pair<std::uint32_t, std::size_t>> possible_counts;  // by predicate
    std::size_t repeats = 0;
    std::size_t work = 0;  // of all its groundings
  };
  struct Entry {
    std::uint32_t step;
    Place place;
  };

  const Item& ground(std::string_view file, const Expression& expression);
  Item ground_again(const TraceItem& read, const Item& stale);
  Item ground_with(Grounder& fresh, const TraceItem& read);
  Formula ground_query(std::string_view text, bool lasting);
  void keep(Step step);

  std::shared_ptr<const Model> model_;
  Formulas formulas_;
  Atoms atoms_;
  std::vector<Formula> fluents_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> item_of_step_;
  std::vector<Item> items_;
  absl::flat_hash_map<std::string, std::uint32_t> item_numbers_;
  std::vector<Entry> log_;
  std::vector<std::pair<std::size_t, std::string>> files_;  // from which position on
  std::size_t prior_size_ = 0;
  std::size_t action_count_ = 0;
  std::size_t ground_size_ = 0;  // gates and wires of all steps
  bool recording_ = false;
  std::vector<Turn> turns_;
};

}  // namespace lpf
