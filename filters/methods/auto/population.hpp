// One of the independent groups of particles. A particle splits into all its outcomes rather than
// drawing one; equal particles merge, and only when there are too many are some dropped.
#pragma once

#include <span>
#include <vector>

#include "filters/logic/limits.hpp"
#include "filters/logic/weight.hpp"
#include "filters/methods/auto/program.hpp"
#include "filters/methods/auto/thinning.hpp"
#include "filters/methods/exact/elimination.hpp"

namespace lpf {

class Population {
 public:
  explicit Population(Random random) : random_(random) {}

  void run(const Program& program, std::size_t most, const Limits& limits);

  // An unbiased estimate of the weight of all factors so far; 0 once every particle is lost.
  [[nodiscard]] Weight evidence() const { return evidence_; }
  [[nodiscard]] std::size_t lost_at() const { return lost_at_; }

  // The same belief about these fields and clusters, with the clusters numbered from 0.
  [[nodiscard]] Population part(std::span<const Field> fields, std::span<const ClusterNumber> clusters) const;

  [[nodiscard]] Marginals marginals(const Shape& shape, std::span<const Latent> wanted,
                                    const Latents& latents) const;

  // Replaces the particles by equally weighted states, each a value for every latent that has a home.
  void restart(const Shape& shape, std::span<const Values> states, Weight evidence);

 private:
  // Particles that agree on what bore on a cluster share a row, so most work is done once for many.
  struct Distributions {
    std::size_t settings = 0;         // 0 while the cluster is unused
    std::vector<double> chances;      // by row, then by setting
    std::vector<std::uint32_t> rows;  // by particle
    std::vector<double> promise;      // by row; empty until the outlook is first needed

    [[nodiscard]] std::span<const double> of(std::size_t particle) const {
      return {&chances[rows[particle] * settings], settings};
    }
    // Gives each particle a row of its own in `chances`.
    void number_rows();
  };
  // What a branch made of a row.
  struct Made {
    const Transition::Branch* branch = nullptr;
    std::uint32_t row = 0;
    double mass = 0;
  };

  static std::uint32_t value_in(Field field, std::uint64_t word) {
    return (word & field.mask()) >> field.shift;
  }

  [[nodiscard]] std::size_t size() const { return weights_.size(); }
  [[nodiscard]] Population mixed(std::span<const Field> fields, int bits, const Distributions* cluster) const;
  void absorb(Distributions& into, Distributions& other);
  void merge_equals();
  void read_contexts(const Operation& operation);
  void list_candidates(const Operation& operation);
  void look_ahead(const Guide& guide);
  void prioritise(const Operation& operation);
  void keep_candidates(ClusterNumber except);
  template <typename Source>
  void apply(const Operation& operation, std::size_t count, const Source& source);
  double add_row(const Transition& transition, const Transition::Branch& branch,
                 std::span<const double> before);
  void normalise();

  Random random_;
  Weight evidence_{1};
  std::size_t lost_at_ = 0;
  std::vector<double> weights_{1};                      // sum to 1
  std::vector<std::vector<std::uint64_t>> words_{{0}};  // by word, then by particle
  std::vector<Distributions> clusters_;

  std::vector<std::uint32_t> contexts_;
  std::vector<Candidate> candidates_;
  std::vector<double> promise_;
  std::vector<double> priorities_;
  std::vector<std::uint64_t> spare_words_;
  std::vector<double> spare_chances_;
  std::vector<std::uint32_t> spare_rows_;
  std::vector<Made> made_;
  RowIndex distinct_;
};

}  // namespace lpf
