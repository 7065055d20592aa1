// The three ways in which the library declines to answer. It throws these and never exits.
#pragma once

#include <stdexcept>
#include <string>

namespace lpf {

// A file, formula or option is malformed. The message starts FILE:LINE:COLUMN: when a place is known.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The trace has probability 0. The message names its first item that cannot have happened.
class ImpossibleTrace : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Resource { time, memory, disk, particles, stopped };

// The work was given up, which says nothing against the model or the trace.
class Exhausted : public std::runtime_error {
 public:
  Exhausted(Resource resource, const std::string& message)
      : std::runtime_error(message), resource_(resource) {}
  [[nodiscard]] Resource resource() const { return resource_; }

 private:
  Resource resource_;
};

}  // namespace lpf
