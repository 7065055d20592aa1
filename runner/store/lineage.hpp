// Decides which files may be joined, and what attributes the joined file has.
#pragma once

#include <set>

#include "filters/logic/errors.hpp"
#include "runner/config/plan.hpp"
#include "runner/store/hdf5.hpp"

namespace lpf::runner {

class Mismatch : public InputError {
 public:
  using InputError::InputError;
};

// The attributes `plan` and `scenario_ids`.
Attributes plan_attributes(const Plan& plan);

class Lineage {
 public:
  // Oldest first. Throws Mismatch for another sweep, build or seed, or a model whose files differ.
  void add(const Attributes& attributes, const std::string& origin);

  // Those of the newest, with the hosts and scenarios of all.
  [[nodiscard]] Attributes attributes() const;

 private:
  void add_scenarios(const std::string& ids, const std::string& origin);
  [[noreturn]] void refuse(const std::string& origin, const std::string& cause) const;

  std::string first_origin_;
  Attributes newest_;
  std::set<std::string> hosts_;
  std::map<std::string, std::string> scenario_ids_;  // by their labels
};

}  // namespace lpf::runner
