// The interface of every method.
//
//   auto filter = find_method(built_in_methods(), "auto").make(episode, {});
//   episode.append({"trace", "(try com1)"});
//   filter->advance();
//   Estimate estimate = filter->estimate(episode.fluents());
//
// Methods run on the calling thread's oneTBB arena, and their numbers do not depend on its size.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "filters/logic/limits.hpp"
#include "filters/model/episode.hpp"

namespace lpf {

struct FilterOptions {
  std::size_t particles = 0;  // 0: the method's own default
  std::uint64_t seed = 1;
  double resample_below = 0.5;  // the effective sample size, as a share of the particles
  Limits limits;
};

struct Estimate {
  bool exact = false;
  double log_evidence = 0;
  std::vector<double> probabilities;  // one for each formula asked about
  std::vector<double> errors;         // their standard errors; empty if exact
};

// Both calls throw ImpossibleTrace when that is proved, and Exhausted past a limit or when a sampler
// has lost all its particles.
class Filter {
 public:
  virtual ~Filter() = default;

  // Steps through whatever has been appended to the episode since the last call.
  virtual void advance() = 0;

  // The probability that each formula holds after the steps taken.
  virtual Estimate estimate(std::span<const Formula> formulas) = 0;
};

struct Method {
  std::string name;
  std::string summary;
  bool uses_particles = true;  // if not, `particles`, `seed` and `resample_below` change nothing
  // The episode must outlive the filter.
  std::function<std::unique_ptr<Filter>(const Episode&, const FilterOptions&)> make;
};

std::vector<Method> built_in_methods();

// Throws InputError, with a suggestion, for a name that is not there.
Method find_method(std::span<const Method> methods, std::string_view name);

// A whole trace in one call.
Estimate run_filter(const Method& method, const Episode& episode, std::span<const Formula> formulas,
                    const FilterOptions& options = {});

}  // namespace lpf
