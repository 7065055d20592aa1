// Loads a model, steps a filter through a trace, and asks a question after each item.
#include <cstdio>

#include "filters/lpf.hpp"

constexpr const char* safe = R"(
  (define (domain safe)
    (:predicates (open) (right ?c))
    (:action try :parameters (?c) :effect (when (right ?c) (probabilistic 0.8 (open)))))
  (define (problem two) (:objects a b) (:init (oneof (right a) (right b)))))";

int main() try {
  lpf::Episode episode(lpf::load_model({.domain = {"safe.pddl", safe}}));
  const std::vector<lpf::Formula> questions{episode.query("(right a)"), episode.query("(open)")};
  const auto filter = lpf::find_method(lpf::built_in_methods(), "auto").make(episode, {});
  for (const char* item : {"(try a)", "(:observe (not (open)))", "(try b)"}) {
    episode.append({"trace", item});
    filter->advance();
    const lpf::Estimate estimate = filter->estimate(questions);
    std::printf("%-24s right a %.3f, open %.3f\n", item, estimate.probabilities[0],
                estimate.probabilities[1]);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
