#include "filters/methods/auto/gibbs.hpp"

#include <absl/container/flat_hash_map.h>

#include <cmath>
#include <numeric>

#include "filters/logic/hash.hpp"
#include "filters/methods/auto/history.hpp"

namespace lpf {
namespace {

// One fade raises the power of the evidence to 1 over so many sweeps, and then rests there.
constexpr int fading_sweeps = 100;
constexpr int resting_sweeps = 15;
constexpr double first_power = 0.1;

// The fixed unknowns are melted to this power of their posterior, and frozen again, in so many stages.
constexpr double molten_power = 0.12;
constexpr int stages = 12;

// Turns logarithms into weights of at most 1, none of them rounded to 0. Returns their sum.
double exponentiate(std::span<double> logs) {
  const double largest = std::ranges::max(logs);
  double sum = 0;
  for (double& value : logs)
    sum += value = value == largest && !std::isinf(value) ? 1
                   : std::isinf(value)                    ? 0
                                                          : std::exp(std::max(value - largest, -300.0));
  return sum;
}

// Rounds no chance to 0. Fails if all are.
bool normalise(std::span<double> chances) {
  const double sum = std::reduce(chances.begin(), chances.end());
  if (sum == 0) return false;
  for (const double scale = 1 / sum; double& chance : chances)
    chance = std::max(chance * scale, chance > 0 ? 1e-100 : 0);
  return true;
}

class Chain {
 public:
  Chain(const Strands& layout, const TermTables& tables, const Latents& latents, Random random,
        const Limits& limits)
      : layout_(layout),
        tables_(tables),
        latents_(latents),
        limits_(limits),
        random_(random),
        history_(layout),
        values_(history_.values),
        indices_(tables.groups.size()),
        sums_(tables.groups.size()) {
    for (const std::vector<Latent>& strand : layout.strands) {
      if (strand.size() == 1) unknowns_.push_back(strand[0]);
    }
  }

  // Finds a first history: with power 0 only what is possible counts.
  bool start() {
    for (std::uint32_t strand = 0; strand < layout_.strands.size(); ++strand) {
      if (!redraw(strand)) return false;
    }
    locate();
    return true;
  }

  void sweep(double power) {
    limits_.check_time();
    power_ = power;
    likelihoods_.clear();
    for (std::uint32_t strand = 0; strand < layout_.strands.size(); ++strand) {
      if (layout_.strands[strand].size() > 1) redraw(strand);
    }
    gather_tables();
    melt_and_freeze();
    scan(1, true);
    locate();
  }

  Values read(std::span<const Latent> wanted) { return history_.read(wanted, random_); }

  // Returns the mean log posterior at rest.
  double fade_in() {
    for (int left = fading_sweeps; left > 0; --left)
      sweep(std::pow(first_power, static_cast<double>(left) / fading_sweeps));
    double sum = 0;
    for (int rest = 0; rest < resting_sweeps; ++rest) {
      sweep(1);
      for (std::uint32_t term = 0; term < layout_.terms.size(); ++term) sum += log_weight(term);
    }
    return sum / resting_sweeps;
  }

  [[nodiscard]] const std::vector<std::uint32_t>& values() const { return values_; }
  void restore(const std::vector<std::uint32_t>& values) {
    values_ = values;
    locate();
  }

 private:
  struct Member {
    std::uint32_t group;
    std::size_t stride;
  };
  struct Move {
    std::uint32_t from;
    std::uint32_t to;
    double weight;
  };

  [[nodiscard]] const TermTables::Table& table_of(std::uint32_t term) const {
    const TermTables::Use& use = tables_.uses[term];
    return tables_.tables[use.first_table + index_of(use.moving, values_, latents_)];
  }

  [[nodiscard]] double power_of(std::uint32_t term) const {
    return layout_.terms[term].factor->child == no_latent ? power_ : 1;
  }

  double log_weight(std::uint32_t term) {
    if (power_ == 0)
      return layout_.terms[term].ruler == strand_ && history_.weight(*layout_.terms[term].factor) == 0
                 ? -HUGE_VAL
                 : 0;
    if (tables_.uses[term].first_table == Strands::none)
      return power_of(term) * std::log(history_.weight(*layout_.terms[term].factor));
    const TermTables::Table& table = table_of(term);
    return power_of(term) * table.logs[indices_[table.group]];
  }

  // What a term makes of each value of a latent, up to a factor. A long trace repeats few tables, so those
  // that read no other moving latent are worked out once a sweep.
  std::span<const double> likelihoods(std::uint32_t term, Latent latent, std::span<const double> chances) {
    const TermTables::Use& use = tables_.uses[term];
    const bool shared = power_ > 0 && use.first_table != Strands::none && use.moving.size() == 1;
    std::vector<double>& found = shared ? likelihoods_[use.first_table] : logs_;
    if (shared && !found.empty()) return found;
    found.resize(chances.size());
    for (std::uint32_t value = 0; value < chances.size(); ++value) {
      values_[latent] = value;
      found[value] = shared || chances[value] > 0 ? log_weight(term) : -HUGE_VAL;
    }
    exponentiate(found);
    return found;
  }

  // Multiplies in the terms of one latent, all but the links of its own strand.
  bool weigh(Latent latent, Latent next, std::span<double> chances) {
    bool weighed = false;
    for (const std::uint32_t term : std::span(layout_.terms_of[latent]).subspan(1)) {
      if (next != no_latent && layout_.terms[term].factor->child == next) continue;
      if (std::exchange(weighed, true) && !normalise(chances)) return false;
      std::ranges::transform(chances, likelihoods(term, latent, chances), chances.begin(), std::multiplies());
    }
    return normalise(chances);
  }

  // A link's moves in order of where they lead. Those of a link that reads nothing else never change.
  std::span<const Move> moves(Latent before, Latent after) {
    const Factor& link = *layout_.source[after];
    const bool fixed = link.parents.size() == 1;
    std::vector<Move>& found = moves_[fixed ? link.kernel : nullptr];
    if (fixed && !found.empty()) return found;
    found.clear();
    for (std::uint32_t from = 0; from < latents_[before].size; ++from) {
      values_[before] = from;
      for (const auto& [to, weight] : history_.entries(after)) found.push_back({from, to, weight});
    }
    std::ranges::sort(found, {}, [](const Move& move) { return pack(move.to, move.from); });
    return found;
  }

  // Forward filtering, backward sampling.
  bool redraw(std::uint32_t strand) {
    const std::vector<Latent>& members = layout_.strands[strand_ = strand];
    filtered_.resize(std::max(filtered_.size(), members.size()));
    for (std::size_t i = 0; i < members.size(); ++i) {
      filtered_[i].assign(latents_[members[i]].size, 0);
      if (i == 0) {
        for (const auto& [value, weight] : history_.entries(members[0])) filtered_[0][value] += weight;
      } else {
        double* const now = filtered_[i].data();
        const double* const past = filtered_[i - 1].data();
        for (const auto& [from, to, weight] : moves(members[i - 1], members[i]))
          now[to] += weight * past[from];
      }
      if (!weigh(members[i], i + 1 < members.size() ? members[i + 1] : no_latent, filtered_[i])) return false;
    }
    for (std::size_t i = members.size(); i-- > 0;) {
      if (i + 1 < members.size()) {
        weights_.assign(filtered_[i].size(), 0);
        const std::span<const Move> all = moves(members[i], members[i + 1]);
        for (const Move& move : std::ranges::equal_range(all, values_[members[i + 1]], {}, &Move::to))
          weights_[move.from] = move.weight * filtered_[i][move.from];
        filtered_[i].swap(weights_);
      }
      values_[members[i]] =
          random_.pick(filtered_[i], std::accumulate(filtered_[i].begin(), filtered_[i].end(), 0.0));
    }
    return true;
  }

  void locate() {
    for (std::size_t group = 0; group < indices_.size(); ++group)
      indices_[group] = index_of(tables_.groups[group].unknowns, values_, latents_);
  }

  // Sums the tables of the present history group by group, after which a move costs the same however
  // long the trace is.
  void gather_tables() {
    for (std::vector<float>& sum : sums_) sum.clear();
    members_.resize(values_.size());
    for (const Latent unknown : unknowns_) members_[unknown].clear();
    for (std::uint32_t term = 0; term < layout_.terms.size(); ++term) {
      if (tables_.uses[term].first_table == Strands::none) continue;
      const auto& [group, logs] = table_of(term);
      std::size_t stride = logs.size();
      for (const Latent unknown :
           sums_[group].empty() ? std::span(tables_.groups[group].unknowns) : std::span<const Latent>()) {
        members_[unknown].push_back({group, stride /= latents_[unknown].size});
      }
      sums_[group].resize(logs.size());
      std::ranges::transform(
          sums_[group], logs, sums_[group].begin(),
          [power = static_cast<float>(power_of(term))](float sum, float log) { return sum + power * log; });
    }
  }

  // Redraws each unknown in turn, and returns by how much the log of the posterior rose.
  double scan(double power, bool forwards) {
    double gain = 0;
    for (std::size_t turn = 0; turn < unknowns_.size(); ++turn) {
      const Latent unknown = unknowns_[forwards ? turn : unknowns_.size() - 1 - turn];
      const std::uint32_t old = values_[unknown];
      logs_.resize(latents_[unknown].size);
      weights_.resize(logs_.size());
      for (std::uint32_t value = 0; value < logs_.size(); ++value) {
        float sum = 0;
        for (const auto& [group, stride] : members_[unknown])
          sum += sums_[group][indices_[group] + stride * value - stride * old];
        weights_[value] = power * (logs_[value] = sum);
      }
      const std::uint32_t now = values_[unknown] = random_.pick(weights_, exponentiate(weights_));
      if (now == old) continue;
      gain += logs_[now] - logs_[old];
      for (const auto& [group, stride] : members_[unknown]) indices_[group] += stride * now - stride * old;
    }
    return gain;
  }

  // Much evidence ties the unknowns so tightly that none can change alone. A tempered transition
  // (Neal, 1996) changes many at once. While the evidence is fading in, it is always accepted.
  void melt_and_freeze() {
    if (power_ <= molten_power) return;
    Values before;
    for (const Latent unknown : unknowns_) before.push_back(values_[unknown]);
    const double hottest = molten_power / power_;
    double level = 0;
    double log_ratio = 0;
    double power = 1;
    for (int stage = 1; stage <= 2 * stages + 1; ++stage) {
      const double next =
          std::pow(hottest, static_cast<double>(std::min(stage, 2 * stages + 1 - stage)) / stages);
      log_ratio += (next - power) * level;
      power = next;
      if (stage <= 2 * stages) level += scan(power, stage <= stages);
    }
    if (power_ == 1 && std::log(random_.uniform()) > log_ratio) {
      for (std::size_t i = 0; i < before.size(); ++i) values_[unknowns_[i]] = before[i];
      locate();
    }
  }

  const Strands& layout_;
  const TermTables& tables_;
  const Latents& latents_;
  const Limits& limits_;
  Random random_;
  History history_;
  std::vector<std::uint32_t>& values_;
  std::vector<Latent> unknowns_;  // those that never change
  double power_ = 0;
  std::uint32_t strand_ = 0;

  std::vector<std::size_t> indices_;          // by group: where its unknowns' present values point
  std::vector<std::vector<float>> sums_;      // by group; empty if the history does not use it
  std::vector<std::vector<Member>> members_;  // by latent: the used groups that it is in
  absl::flat_hash_map<const Kernel*, std::vector<Move>> moves_;
  absl::flat_hash_map<std::uint32_t, std::vector<double>> likelihoods_;  // by first table
  std::vector<std::vector<double>> filtered_;
  std::vector<double> logs_;
  std::vector<double> weights_;
};

}  // namespace

std::vector<Values> sample_histories(const Strands& strands, const TermTables& tables, const Latents& latents,
                                     std::span<const Latent> wanted, std::size_t sweeps, Random random,
                                     const Limits& limits) {
  Chain chain(strands, tables, latents, random, limits);
  std::vector<Values> samples;
  if (!chain.start()) return samples;
  // A fade can settle on a poor explanation, such as a map with one row shifted, so the best of several is
  // taken.
  const std::size_t kept = std::max<std::size_t>(sweeps / 8, 1);
  std::pair<double, std::vector<std::uint32_t>> best{-HUGE_VAL, chain.values()};
  for (std::size_t done = kept; done < sweeps; done += fading_sweeps + resting_sweeps) {
    if (const double score = chain.fade_in(); score > best.first) best = {score, chain.values()};
  }
  chain.restore(best.second);
  while (samples.size() < kept) {
    chain.sweep(1);
    samples.push_back(chain.read(wanted));
  }
  return samples;
}

}  // namespace lpf
