// What a population believes. None of this changes it.
#include <algorithm>

#include "filters/methods/auto/population.hpp"

namespace lpf {
namespace {

constexpr int max_mixed_bits = 12;

}  // namespace

// With one cluster or none, the particles that agree on the fields can be mixed into one with no loss.
Population Population::mixed(std::span<const Field> fields, int bits, const Distributions* cluster) const {
  std::vector<std::uint32_t> keys(size());
  for (const Field field : fields) {
    const std::uint64_t* const words = words_[field.word].data();
    for (std::size_t particle = 0; particle < keys.size(); ++particle)
      keys[particle] = keys[particle] << field.bits | value_in(field, words[particle]);
  }
  Population part(random_);
  part.weights_.clear();
  part.words_.assign(words_.size(), {});
  const std::size_t settings = cluster == nullptr ? 0 : cluster->settings;
  Distributions mixture{settings};
  std::vector<std::uint32_t> numbers(std::size_t{1} << bits, RowIndex::absent);
  for (std::size_t particle = 0; particle < keys.size(); ++particle) {
    const double weight = weights_[particle];
    if (weight == 0) continue;
    std::uint32_t& number = numbers[keys[particle]];
    if (number == RowIndex::absent) {
      number = part.size();
      part.weights_.push_back(0);
      for (std::size_t word = 0; word < words_.size(); ++word)
        part.words_[word].push_back(words_[word][particle]);
      mixture.chances.resize(part.size() * settings);
    }
    part.weights_[number] += weight;
    if (cluster == nullptr) continue;
    double* sum = &mixture.chances[number * settings];
    for (const double chance : cluster->of(particle)) *sum++ += weight * chance;
  }
  if (cluster == nullptr) return part;
  for (std::size_t i = 0; i < mixture.chances.size(); ++i) mixture.chances[i] /= part.weights_[i / settings];
  part.clusters_.emplace_back(std::move(mixture)).number_rows();
  return part;
}

Population Population::part(std::span<const Field> fields, std::span<const ClusterNumber> clusters) const {
  int bits = 0;
  for (const Field field : fields) bits += field.bits;
  if (clusters.size() <= 1 && bits <= max_mixed_bits)
    return mixed(fields, bits, clusters.empty() ? nullptr : &clusters_[clusters[0]]);
  Population part(random_);
  part.weights_ = weights_;
  part.words_ = words_;
  for (const ClusterNumber number : clusters) part.clusters_.push_back(clusters_[number]);
  return part;
}

Marginals Population::marginals(const Shape& shape, std::span<const Latent> wanted,
                                const Latents& latents) const {
  Marginals found;
  std::vector<std::vector<double>> averages(clusters_.size());
  for (const Latent latent : wanted) {
    std::vector<double>& marginal = found[latent] = std::vector<double>(latents[latent].size);
    const Shape::Home& home = shape.homes.at(latent);
    if (home.cluster == no_cluster) {
      for (std::size_t particle = 0; particle < size(); ++particle)
        marginal[value_in(home.field, words_[home.field.word][particle])] += weights_[particle];
      continue;
    }
    const Distributions& cluster = clusters_[home.cluster];
    const std::size_t settings = cluster.settings;
    std::vector<double>& average = averages[home.cluster];
    if (average.empty()) {
      average.resize(settings);
      for (std::size_t particle = 0; particle < size(); ++particle) {
        const std::span<const double> chances = cluster.of(particle);
        for (std::size_t setting = 0; setting < settings; ++setting)
          average[setting] += weights_[particle] * chances[setting];
      }
    }
    const auto& [members, support] = shape.clusters[home.cluster];
    const std::size_t member = std::ranges::find(members, latent) - members.begin();
    for (std::size_t setting = 0; setting < settings; ++setting)
      marginal[(*support)[setting][member]] += average[setting];
  }
  return found;
}

}  // namespace lpf
