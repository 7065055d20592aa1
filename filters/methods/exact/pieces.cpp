#include "filters/methods/exact/pieces.hpp"

namespace lpf {
namespace {

// A kernel with more settings of its parents than this, and a diagram far smaller, becomes a chain.
constexpr double max_settings = 1024;

}  // namespace

Pieces::Pieces(Latents& latents, std::span<const Table> tables, std::span<const Factor> factors,
               std::vector<bool> wanted, double work)
    : latents_(latents), work_(work), unary_(latents.count()) {
  wanted.resize(latents.count());
  for (const Table& table : tables) {
    for (const Latent latent : table.scope) wanted[latent] = true;
    list.push_back({table.scope, static_cast<double>(table.size()), no_latent, &table});
  }
  // Evidence fixes latents backwards in time, and those then settle other factors forwards.
  std::vector<const Factor*> kept = relevant_factors(factors, wanted);
  for (int pass = 0; pass < 2; ++pass) {
    std::ranges::reverse(kept);
    std::erase_if(kept, [&](const Factor* factor) { return absorb(*factor); });
  }
  for (Latent latent = 0; latent < unary_.size(); ++latent) {
    const std::vector<Weight>& weights = unary_[latent].weights;
    if (weights.empty() && !(wanted[latent] && is_fixed(latent))) continue;
    Table table({latent}, latents_);
    for (std::uint32_t value = 0; value < latents_[latent].size; ++value) {
      if (allows(latent, value)) table.add({&value, 1}, weights.empty() ? Weight(1) : weights[value]);
    }
    add_table(std::move(table));
  }
  for (const Factor* factor : kept) add_factor(*factor);
}

bool Pieces::allows(Latent latent, std::uint32_t value) const {
  return latent >= unary_.size() || unary_[latent].weights.empty() || !unary_[latent].weights[value].zero();
}

// A factor that has at most one open latent, and that a parent, needs no table.
bool Pieces::absorb(const Factor& factor) {
  if (has_open_child(factor)) return false;
  const auto is_open = [&](Latent latent) { return !is_fixed(latent); };
  if (std::ranges::count_if(factor.parents, is_open) > 1) return false;
  const Kernel& kernel = *factor.kernel;
  const std::size_t open = std::ranges::find_if(factor.parents, is_open) - factor.parents.begin();
  absl::InlinedVector<double, 4> by_class(open < factor.parents.size() ? kernel.parents[open].classes : 1);
  for (std::uint32_t kind = 0; kind < by_class.size(); ++kind) {
    const auto class_of = [&](std::uint32_t parent) {
      return parent == open ? kind : kernel.parents[parent].class_of(fixed_value(factor.parents[parent]));
    };
    for (const auto& [value, weight] : kernel.lookup(class_of)) {
      if (value == fixed_value(factor.child)) by_class[kind] = weight;
    }
  }
  if (open < factor.parents.size()) {
    multiply(factor.parents[open], kernel.parents[open], by_class);
  } else {
    constant *= Weight(by_class[0]);
  }
  return true;
}

void Pieces::multiply(Latent latent, const Kernel::Parent& parent, std::span<const double> by_class) {
  Unary& unary = unary_[latent];
  if (unary.weights.empty()) unary = {std::vector(parent.size, Weight(1)), parent.size};
  const auto scale = [&](std::uint32_t value, Weight factor) {
    if (factor.zero() && !unary.weights[value].zero()) --unary.options;
    unary.weights[value] *= factor;
  };
  if (by_class[0] > 0) {
    // Taking the common class out keeps the cost to the values that are listed.
    constant *= Weight(by_class[0]);
    for (const auto& [value, kind] : parent.listed)
      scale(value, Weight(by_class[kind]) / Weight(by_class[0]));
  } else {
    for (std::uint32_t value = 0; value < parent.size; ++value)
      scale(value, Weight(by_class[parent.class_of(value)]));
  }
  if (unary.options == 1)
    unary.only = std::ranges::find(unary.weights, false, &Weight::zero) - unary.weights.begin();
}

Scope Pieces::scope_of(const Factor& factor) const {
  Scope scope;
  for (const Latent parent : factor.parents) {
    if (!is_fixed(parent)) scope.push_back(parent);
  }
  if (has_open_child(factor)) scope.push_back(factor.child);
  return scope;
}

void Pieces::add_table(Table table) {
  const Table& kept = *made_.emplace_back(std::make_unique<Table>(std::move(table)));
  list.push_back({kept.scope, static_cast<double>(kept.size()), no_latent, &kept});
}

void Pieces::add_factor(const Factor& factor) {
  const Kernel& kernel = *factor.kernel;
  double settings = 1;
  double largest = 1;
  for (const Latent parent : factor.parents) {
    settings = std::min(settings * options(parent), 1e100);
    largest = std::max<double>(largest, options(parent));
  }
  const auto size = static_cast<double>(kernel.nodes.size() * factor.parents.size());
  if (settings > max_settings && settings > size * largest) {
    work_ -= 20 * size;
    if (work_ > 0) return add_chain(factor);
  }
  double leaves = 0;
  double entries = 0;
  for (const Kernel::Node& node : kernel.nodes) leaves += node.parent == Kernel::leaf ? 1 : 0;
  for (const Kernel::Entry& entry : kernel.entries) entries += allows(factor.child, entry.value) ? 1 : 0;
  list.push_back({scope_of(factor), std::max(1.0, settings * entries / leaves),
                  kernel.deterministic ? factor.child : no_latent, nullptr, &factor, has_open_child(factor)});
}

// One link for each parent; between links, a new latent says which node of the diagram has been reached.
void Pieces::add_chain(const Factor& factor) {
  const Kernel& kernel = *factor.kernel;
  std::vector<std::uint32_t> nodes{kernel.root()};
  Latent reached = latents_.add(1);
  for (std::uint32_t parent = 0; parent < factor.parents.size(); ++parent) {
    const Latent latent = factor.parents[parent];
    std::vector<std::uint32_t> next;
    absl::flat_hash_map<std::uint32_t, std::uint32_t> numbers;
    std::vector<std::array<std::uint32_t, 3>> rows;
    for (std::uint32_t from = 0; from < nodes.size(); ++from) {
      const Kernel::Node& node = kernel.nodes[nodes[from]];
      for (std::uint32_t value = 0; value < latents_[latent].size; ++value) {
        const std::uint32_t to = node.parent == parent
                                     ? kernel.edges[node.first + kernel.parents[parent].class_of(value)]
                                     : nodes[from];
        if (!allows(latent, value) || kernel.nodes[to].count == 0) continue;
        const auto [entry, added] = numbers.try_emplace(to, next.size());
        if (added) next.push_back(to);
        rows.push_back({from, value, entry->second});
      }
    }
    nodes = std::move(next);
    if (is_fixed(latent) && rows.size() == nodes.size() && rows.size() == latents_[reached].size) continue;
    const Latent before = std::exchange(reached, latents_.add(std::max<std::size_t>(1, nodes.size())));
    Table link({before, latent, reached}, latents_);
    for (const auto& row : rows) link.add(row, Weight(1));
    add_table(std::move(link));
    list.back().function = reached;
    list.back().conditional = true;
  }
  const bool has_child = has_open_child(factor);
  Table last(has_child ? Scope{reached, factor.child} : Scope{reached}, latents_);
  for (Values values{0}; values[0] < nodes.size(); ++values[0])
    add_entries(factor, nodes[values[0]], values, last);
  add_table(std::move(last));
  list.back().conditional = has_child;
}

void Pieces::add_entries(const Factor& factor, std::uint32_t leaf, Values& values, Table& table) const {
  for (const auto& [value, weight] : factor.kernel->entries_of(factor.kernel->nodes[leaf])) {
    if (!allows(factor.child, value)) continue;
    values.push_back(value);
    table.add(std::span(values).first(table.scope.size()), Weight(weight));
    values.pop_back();
  }
}

void Pieces::fill(const Factor& factor, std::size_t parent, std::uint32_t node, Values& values,
                  Table& table) const {
  const Kernel& kernel = *factor.kernel;
  const auto follow = [&](std::uint32_t value) {
    const Kernel::Node& test = kernel.nodes[node];
    return test.parent == parent ? kernel.edges[test.first + kernel.parents[parent].class_of(value)] : node;
  };
  for (; parent < factor.parents.size() && is_fixed(factor.parents[parent]); ++parent)
    node = follow(fixed_value(factor.parents[parent]));
  if (parent == factor.parents.size()) return add_entries(factor, node, values, table);
  for (std::uint32_t value = 0; kernel.nodes[node].count > 0 && value < kernel.parents[parent].size;
       ++value) {
    if (!allows(factor.parents[parent], value)) continue;
    values.push_back(value);
    fill(factor, parent + 1, follow(value), values, table);
    values.pop_back();
  }
}

Table Pieces::make_table(const Factor& factor) const {
  Table table(scope_of(factor), latents_);
  table.rows.reserve(32);
  table.weights.reserve(32);
  Values values;
  fill(factor, 0, factor.kernel->root(), values, table);
  return table;
}

}  // namespace lpf
