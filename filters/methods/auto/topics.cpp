#include "filters/methods/auto/topics.hpp"

#include "filters/methods/disjoint_sets.hpp"

namespace lpf {
namespace {

// Fields that start in the same byte are read in one go.
std::uint32_t byte_of(Field field) {
  return 8 * field.word + field.shift / 8;
}

std::vector<Field> fused(std::vector<Field> fields) {
  std::ranges::sort(fields, {}, [](Field field) { return pack(field.word, field.shift); });
  std::vector<Field> wide;
  for (const Field field : fields) {
    if (wide.empty() || byte_of(wide.back()) != byte_of(field)) wide.push_back(field);
    wide.back().bits = field.shift + field.bits - wide.back().shift;
  }
  return wide;
}

// Latents belong together if they share a cluster or a byte, or if a factor joins them. Factors only read
// what is sampled or waiting, so that ties nothing.
class Ties {
 public:
  Ties(const Shape& shape, std::span<const Factor> extra) : shape_(shape) {
    for (const Factor& factor : extra) {
      const std::uint32_t child = node(factor.child);
      for (const Latent parent : factor.parents) {
        const auto home = shape.homes.find(parent);
        const bool sampled = home != shape.homes.end() && home->second.cluster == no_cluster;
        if (!sampled && !shape.waiting.contains(parent)) sets_.join(child, node(parent));
      }
    }
  }

  std::uint32_t group(Latent latent) { return sets_.find(node(latent)); }

 private:
  std::uint32_t node(Latent latent) {
    std::uint64_t key = pack(0, latent);
    if (const auto found = shape_.homes.find(latent); found != shape_.homes.end()) {
      const Shape::Home& home = found->second;
      key = home.cluster == no_cluster ? pack(1, byte_of(home.field)) : pack(2, home.cluster);
    }
    return nodes_.try_emplace(key, nodes_.size()).first->second;
  }

  const Shape& shape_;
  absl::flat_hash_map<std::uint64_t, std::uint32_t> nodes_;
  DisjointSets sets_;
};

void include(Topic& topic, const Shape& whole, Latent latent) {
  if (const auto waiting = whole.waiting.find(latent); waiting != whole.waiting.end())
    topic.shape.waiting.insert(*waiting);
  const auto found = whole.homes.find(latent);
  if (found == whole.homes.end() || topic.shape.homes.contains(latent)) return;
  const Shape::Home& home = found->second;
  if (home.cluster == no_cluster) {
    topic.fields.push_back(topic.shape.homes[latent].field = home.field);
    return;
  }
  for (const Latent member : topic.shape.clusters.emplace_back(whole.clusters[home.cluster]).members)
    topic.shape.homes[member].cluster = topic.clusters.size();
  topic.clusters.push_back(home.cluster);
}

}  // namespace

std::vector<Topic> find_topics(const Shape& shape, std::span<const Factor> extra,
                               std::span<const Latent> wanted, const Latents& latents, const Plan& plan) {
  Ties ties(shape, extra);
  absl::btree_map<std::uint32_t, std::pair<std::vector<Latent>, std::vector<Factor>>> groups;
  std::vector<bool> living(latents.count());
  for (const Latent latent : wanted) {
    groups[ties.group(latent)].first.push_back(latent);
    living[latent] = true;
  }
  for (const Factor& factor : extra) groups[ties.group(factor.child)].second.push_back(factor);
  std::vector<Topic> topics;
  for (const auto& [number, group] : groups) {
    const auto& [asked, factors] = group;
    Topic& topic = topics.emplace_back(Topic{.wanted = asked, .shape = shape.emptied()});
    for (const Latent latent : asked) include(topic, shape, latent);
    for (const Factor& factor : factors) {
      for (const Latent parent : factor.parents) include(topic, shape, parent);
    }
    topic.fields = fused(std::move(topic.fields));
    if (!factors.empty()) topic.program = topic.shape.compile(factors, living, latents, plan);
  }
  return topics;
}

}  // namespace lpf
