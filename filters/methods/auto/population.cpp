#include "filters/methods/auto/population.hpp"

#include <bit>
#include <numeric>

namespace lpf {
namespace {

// This share of the particles is chosen by weight alone, in case the outlook misleads.
constexpr double unguided_share = 0.1;

double dot(const double* chances, const Outlook& outlook) {
  double sum = 0;
  for (std::size_t i = 0; i < outlook.size(); ++i) sum += chances[i] * outlook[i];
  return sum;
}

}  // namespace

void Population::Distributions::number_rows() {
  rows.resize(chances.size() / settings);
  std::ranges::iota(rows, 0);
  promise.clear();
}

void Population::absorb(Distributions& into, Distributions& other) {
  spare_chances_.resize(size() * into.settings * other.settings);
  double* out = spare_chances_.data();
  for (std::size_t particle = 0; particle < size(); ++particle) {
    for (const double left : into.of(particle)) {
      for (const double right : other.of(particle)) *out++ = left * right;
    }
  }
  into.chances.swap(spare_chances_);
  into.settings *= std::exchange(other, {}).settings;
  into.number_rows();
}

void Population::merge_equals() {
  const std::size_t count = size();
  distinct_.reset(words_.size(), count);
  absl::InlinedVector<std::uint64_t, 4> row(words_.size());
  for (std::size_t particle = 0; particle < count; ++particle) {
    if (weights_[particle] == 0) continue;
    for (std::size_t word = 0; word < row.size(); ++word) row[word] = words_[word][particle];
    const std::size_t known = distinct_.size();
    const std::uint32_t number =
        row.size() == 1 ? distinct_.insert<1>(row.data()) : distinct_.insert(row.data());
    weights_[number] = weights_[particle] + (number == known ? 0 : weights_[number]);
    for (std::size_t word = 0; word < row.size(); ++word) words_[word][number] = row[word];
  }
  weights_.resize(distinct_.size());
  for (std::vector<std::uint64_t>& word : words_) word.resize(size());
}

void Population::read_contexts(const Operation& operation) {
  contexts_.assign(size(), 0);
  if (const Kernel* kernel = operation.walked) {
    for (std::size_t particle = 0; particle < size(); ++particle) {
      std::uint32_t at = kernel->root();
      while (kernel->nodes[at].parent != Kernel::leaf) {
        const auto& [field, parent] = operation.readings[kernel->nodes[at].parent];
        at = kernel->edges[kernel->nodes[at].first +
                           parent->class_of(value_in(field, words_[field.word][particle]))];
      }
      contexts_[particle] = at;
    }
    return;
  }
  for (const auto& [field, parent] : operation.readings) {
    Values classes(parent->size);
    for (const auto& [value, kind] : parent->listed) classes[value] = kind;
    const std::uint32_t* const class_of = classes.data();
    const std::uint64_t* const words = words_[field.word].data();
    const std::uint32_t radix = parent->classes;
    const Field place = field;
    for (std::size_t particle = 0; particle < contexts_.size(); ++particle) {
      contexts_[particle] = contexts_[particle] * radix + class_of[value_in(place, words[particle])];
    }
  }
}

// Leaves in priorities_ how well each candidate's own cluster and drawn value suit the future.
void Population::list_candidates(const Operation& operation) {
  const Transition& transition = *operation.transition;
  const Guide& guide = *operation.guide;
  const Distributions* const own = operation.cluster == no_cluster ? nullptr : &clusters_[operation.cluster];
  candidates_.clear();
  priorities_.clear();
  for (std::uint32_t particle = 0; particle < size(); ++particle) {
    if (weights_[particle] == 0) continue;
    for (const Transition::Branch& branch : transition.branches_of(contexts_[particle])) {
      double mass = 0;
      double outlook = 0;
      for (const auto& [from, to, weight] : transition.entries_of(branch)) {
        const double flow = own == nullptr ? weight : weight * own->of(particle)[from];
        mass += flow;
        outlook += guide.own_cluster.empty() ? flow : flow * guide.own_cluster[to];
      }
      if (mass * weights_[particle] == 0) continue;
      candidates_.push_back({particle, static_cast<std::uint32_t>(&branch - transition.branches.data()),
                             mass * weights_[particle]});
      priorities_.push_back(guide.drawn.empty() ? outlook : outlook * guide.drawn[branch.value]);
    }
  }
}

void Population::look_ahead(const Guide& guide) {
  promise_ = weights_;
  std::size_t factors = 0;
  const auto keep_in_range = [&] {
    if (++factors % 8 != 0) return;
    const double scale = 1 / std::max(std::ranges::max(promise_), 1e-300);
    for (double& promise : promise_) promise *= scale;
  };
  for (const auto& [field, outlook] : guide.fields) {
    const std::uint64_t* const words = words_[field.word].data();
    const Field place = field;
    for (std::size_t particle = 0; particle < promise_.size(); ++particle)
      promise_[particle] *= outlook[value_in(place, words[particle])];
    keep_in_range();
  }
  for (const auto& [number, outlook] : guide.clusters) {
    auto& [settings, chances, rows, promise] = clusters_[number];
    for (std::size_t row = promise.size(); row * settings < chances.size(); ++row)
      promise.push_back(dot(&chances[row * settings], outlook));
    for (std::size_t particle = 0; particle < size(); ++particle)
      promise_[particle] *= promise[rows[particle]];
    keep_in_range();
  }
}

void Population::prioritise(const Operation& operation) {
  look_ahead(*operation.guide);
  double guided = 0;
  double unguided = 0;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    guided += priorities_[i] *= promise_[candidates_[i].parent];
    unguided += candidates_[i].weight;
  }
  const double by_outlook = guided > 1e-300 ? (1 - unguided_share) / guided : 0;
  const double by_weight = unguided_share / std::max(unguided, 1e-300);
  for (std::size_t i = 0; i < candidates_.size(); ++i)
    priorities_[i] = priorities_[i] * by_outlook + candidates_[i].weight * by_weight;
}

void Population::keep_candidates(ClusterNumber except) {
  weights_.resize(candidates_.size());
  std::ranges::transform(candidates_, weights_.begin(), &Candidate::weight);
  for (std::vector<std::uint64_t>& words : words_) {
    spare_words_.resize(size());
    std::ranges::transform(candidates_, spare_words_.begin(),
                           [&](const Candidate& candidate) { return words[candidate.parent]; });
    words.swap(spare_words_);
  }
  for (ClusterNumber number = 0; number < clusters_.size(); ++number) {
    Distributions& cluster = clusters_[number];
    if (number == except || cluster.settings == 0) continue;
    spare_rows_.resize(size());
    std::ranges::transform(candidates_, spare_rows_.begin(),
                           [&](const Candidate& candidate) { return cluster.rows[candidate.parent]; });
    cluster.rows.swap(spare_rows_);
    // There are fewer particles as a trace goes on.
    if (cluster.chances.capacity() <= 4 * size() * cluster.settings + 1024) continue;
    Distributions fewer{cluster.settings};
    fewer.chances.reserve(size() * cluster.settings);
    for (std::size_t particle = 0; particle < size(); ++particle)
      std::ranges::copy(cluster.of(particle), std::back_inserter(fewer.chances));
    fewer.number_rows();
    cluster = std::move(fewer);
  }
}

// Returns the weight that the branch gives the row.
double Population::add_row(const Transition& transition, const Transition::Branch& branch,
                           std::span<const double> before) {
  if (branch.identity) {
    spare_chances_.insert(spare_chances_.end(), before.begin(), before.end());
    return 1;
  }
  spare_chances_.resize(spare_chances_.size() + transition.to->size());
  const std::span<double> after = std::span(spare_chances_).last(transition.to->size());
  double mass = 0;
  for (const auto& [from, to, weight] : transition.entries_of(branch)) {
    after[to] += before[from] * weight;
    mass += before[from] * weight;
  }
  if (mass < 1e-300) return 0;
  if (!transition.weighs && !transition.splits) return 1;
  for (const double scale = 1 / mass; double& chance : after) chance *= scale;
  return mass;
}

// `source(i)` gives particle i's parent and its branch, which is null if it has none.
template <typename Source>
void Population::apply(const Operation& operation, std::size_t count, const Source& source) {
  const Transition& transition = *operation.transition;
  for (const Field& field : operation.freed) {
    for (std::uint64_t& word : words_[field.word]) word &= ~field.mask();
  }
  if (operation.drawn) {
    const Field field = *operation.drawn;
    std::uint64_t* const words = words_[field.word].data();
    for (std::size_t i = 0; i < count; ++i) {
      if (const Transition::Branch* branch = source(i).second)
        words[i] |= std::uint64_t{branch->value} << field.shift;
    }
  }
  const bool weighs = transition.weighs && !transition.splits;
  if (operation.cluster == no_cluster) {
    for (std::size_t i = 0; weighs && i < count; ++i)
      weights_[i] *= source(i).second == nullptr ? 0 : transition.entries[source(i).second->first].weight;
    return;
  }
  Distributions& own = clusters_[operation.cluster];
  // Where rows are few, several branches of each are remembered.
  const std::size_t rows = own.chances.size() / own.settings;
  const std::size_t ways = std::bit_ceil(std::min(transition.branches.size(), count / rows));
  made_.assign(rows * ways, {});
  spare_chances_.assign(transition.to->size(), 0);  // the row of lost particles
  spare_rows_.assign(count, 0);
  std::uint32_t next = 1;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [parent, branch] = source(i);
    if (branch == nullptr) {
      weights_[i] = 0;
      continue;
    }
    Made& made = made_[own.rows[parent] * ways + ((branch - transition.branches.data()) & (ways - 1))];
    if (made.branch != branch) made = {branch, next++, add_row(transition, *branch, own.of(parent))};
    spare_rows_[i] = made.row;
    if (weighs || made.mass == 0) weights_[i] *= made.mass;
  }
  own.chances.swap(spare_chances_);
  own.rows.swap(spare_rows_);
  own.promise.clear();
  own.settings = transition.to->front().empty() ? 0 : transition.to->size();
}

void Population::normalise() {
  const double total = std::reduce(weights_.begin(), weights_.end());
  evidence_ *= Weight(total < 1e-300 ? 0 : total);
  for (const double scale = 1 / std::max(total, 1e-300); double& weight : weights_) weight *= scale;
}

void Population::run(const Program& program, std::size_t most, const Limits& limits) {
  for (Distributions& cluster : clusters_) cluster.promise.clear();
  for (const Operation& operation : program.operations) {
    if (evidence_.zero()) return;
    limits.check_time();
    const Transition& transition = *operation.transition;
    if (words_.size() < operation.words) words_.resize(operation.words, std::vector<std::uint64_t>(size()));
    if (operation.merge_first) merge_equals();
    if (operation.cluster != no_cluster) {
      clusters_.resize(std::max<std::size_t>(clusters_.size(), operation.cluster + 1));
      if (clusters_[operation.cluster].settings == 0)
        clusters_[operation.cluster] = {1, {1}, std::vector<std::uint32_t>(size())};
      for (const ClusterNumber other : operation.absorbed)
        absorb(clusters_[operation.cluster], clusters_[other]);
    }
    read_contexts(operation);
    if (transition.splits) {
      list_candidates(operation);
      if (candidates_.size() > most) {
        prioritise(operation);
        thin(candidates_, priorities_, most, random_);
      }
      keep_candidates(operation.cluster);
      apply(operation, size(), [&](std::size_t i) {
        return std::pair(candidates_[i].parent, &transition.branches[candidates_[i].branch]);
      });
    } else {
      apply(operation, size(), [&](std::size_t i) {
        const std::span<const Transition::Branch> branches = transition.branches_of(contexts_[i]);
        return std::pair(i, branches.empty() ? nullptr : branches.data());
      });
    }
    if (transition.weighs || transition.splits) normalise();
    lost_at_ = operation.position;
  }
}

void Population::restart(const Shape& shape, std::span<const Values> states, Weight evidence) {
  evidence_ = evidence;
  weights_.assign(states.size(), 1 / static_cast<double>(states.size()));
  words_.assign(shape.words(), std::vector<std::uint64_t>(size()));
  clusters_.assign(shape.clusters.size(), {});
  absl::flat_hash_map<Latent, std::size_t> columns;
  for (const auto& [latent, home] : shape.homes) {
    const std::size_t column = columns.emplace(latent, columns.size()).first->second;
    for (std::size_t particle = 0; home.cluster == no_cluster && particle < size(); ++particle) {
      words_[home.field.word][particle] |= std::uint64_t{states[particle][column]} << home.field.shift;
    }
  }
  for (ClusterNumber number = 0; number < clusters_.size(); ++number) {
    const auto& [members, support] = shape.clusters[number];
    if (support == nullptr) continue;
    clusters_[number].settings = support->size();
    for (const Values& state : states) {
      Values setting;
      for (const Latent member : members) setting.push_back(state[columns[member]]);
      for (const Values& row : *support) clusters_[number].chances.push_back(row == setting ? 1 : 0);
    }
    clusters_[number].number_rows();
  }
}

}  // namespace lpf
