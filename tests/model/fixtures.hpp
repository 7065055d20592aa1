// Small models as text, and the exact answers that they give.
#pragma once

#include <gmock/gmock.h>

#include "filters/lpf.hpp"

namespace lpf {

// The atoms (a), (b), (c) and (p ?x) over the objects u, v and w; one action, `act`. The action is on
// line 2 and :init on line 4, both from column 1.
inline Source toy(const std::string& action, const std::string& init = "", const std::string& more = "") {
  return {"m.pddl", "(define (domain d) (:predicates (a) (b) (c) (p ?x)) (:action act\n" + action + ")" +
                        more + ")\n(define (problem q) (:objects u v w) (:init\n" + init + "))"};
}

inline Estimate answer(const ModelSources& sources, const std::string& trace, const std::string& query) {
  Episode episode(load_model(sources));
  episode.append({"t.plan", trace});
  return run_filter(find_method(built_in_methods(), "exact"), episode, std::vector{episode.query(query)});
}

inline double chance(const Source& model, const std::string& trace, const std::string& query) {
  return answer({.domain = model}, trace, query).probabilities[0];
}

template <typename Error = InputError>
std::string refusal(const ModelSources& sources, const std::string& trace = "") {
  try {
    answer(sources, trace, "()");
  } catch (const Error& error) {
    return error.what();
  }
  return "accepted";
}

inline std::string repeated(const std::string& text, std::size_t count) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += text;
  return all;
}

// " o0 o1 ..."
inline std::string numbered(const std::string& stem, std::size_t count) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += " " + stem + std::to_string(i);
  return all;
}

inline constexpr double tight = 1e-12;

}  // namespace lpf
