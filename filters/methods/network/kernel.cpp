#include "filters/methods/network/kernel.hpp"

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <numeric>
#include <ranges>

namespace lpf {
namespace {

struct GiveUp {};

}  // namespace

// Shannon expansion, variable by variable. Formulas are hash-consed, so settings that leave the same
// formulas share a node.
class KernelCompiler::Expansion {
 public:
  explicit Expansion(ValueSets& sets) : sets_(sets) {}

  Kernel compile(const KernelSpec& spec) {
    start(spec);
    find_classes();
    const Circuit& circuit = spec_->circuit;
    absl::InlinedVector<Formula, 64> copies{never};
    const auto copy = [&](Formula wire) { return copies[wire.node()].negated_if(wire.negated()); };
    for (const Formulas::Node& gate : std::span(circuit.gates).subspan(1)) {
      State parts;
      if (gate.kind == Formulas::Kind::conjunction)
        std::ranges::transform(circuit.inputs(gate), std::back_inserter(parts), copy);
      copies.push_back(
          noted(parts.empty() ? formulas_.outcome(gate.first, gate.second) : formulas_.all(parts)));
    }
    State outputs;
    std::ranges::transform(circuit.outputs, std::back_inserter(outputs), copy);
    expand(outputs, 0);
    kernel_.parents.assign(variables_.begin(), variables_.begin() + std::ssize(spec.parent_sizes));
    if (!spec_->likelihood) number_values();
    return kernel_;
  }

 private:
  using State = absl::InlinedVector<Formula, 6>;
  using Distribution = absl::InlinedVector<Kernel::Entry, 2>;

  void start(const KernelSpec& spec) {
    spec_ = &spec;
    variables_.assign(spec.parent_sizes.size() + spec.noise.size(), {});
    examples_.assign(variables_.size(), {});
    allowance_ = 4096 + 8 * spec.circuit.gates.size();
    stamp_ = visits_ = 0;
    formulas_.clear();
    facts_.assign(1, {UINT32_MAX});
    const auto clear = [](auto&... containers) { (containers.clear(), ...); };
    clear(expanded_, summed_, leaves_, tests_, valuations_, kernel_.nodes, kernel_.edges, kernel_.entries,
          kernel_.output_sets);
    kernel_.child_size = 1;
    kernel_.deterministic = true;
  }

  void find_classes() {
    absl::InlinedVector<std::array<std::uint32_t, 3>, 64> members;  // variable, value, set
    for (const Formulas::Node& gate : spec_->circuit.gates) {
      if (gate.kind != Formulas::Kind::outcome) continue;
      for (const std::uint32_t value : sets_[gate.second])
        members.push_back({gate.first, value, gate.second});
    }
    std::ranges::sort(members);
    members.erase(std::ranges::unique(members).begin(), members.end());
    const auto* member = members.begin();
    for (std::uint32_t index = 0; index < variables_.size(); ++index) {
      absl::InlinedVector<std::pair<std::uint32_t, Values>, 8> signatures;
      for (; member != members.end() && (*member)[0] == index; ++member) {
        if (signatures.empty() || signatures.back().first != (*member)[1])
          signatures.emplace_back((*member)[1], Values());
        signatures.back().second.push_back((*member)[2]);
      }
      Kernel::Parent& variable = variables_[index];
      variable.size = is_noise(index) ? chances(index).size() : spec_->parent_sizes[index];
      auto& examples = examples_[index];
      if (signatures.size() < variable.size) examples.emplace_back();
      classes_.clear();
      for (const auto& [value, signature] : signatures) {
        const auto [entry, added] = classes_.try_emplace(signature, examples.size());
        if (added) examples.push_back(signature);
        if (entry->second != 0) variable.listed.emplace_back(value, entry->second);
      }
      variable.classes = examples.size();
      if (variable.size <= 8 * variable.listed.size() + 64) {
        variable.dense.resize(variable.size);
        for (const auto& [value, kind] : variable.listed) variable.dense[value] = kind;
      }
      allowance_ += 8 * examples.size();
    }
  }

  [[nodiscard]] bool is_noise(std::uint32_t variable) const { return variable >= spec_->parent_sizes.size(); }
  [[nodiscard]] const std::vector<double>& chances(std::uint32_t variable) const {
    return *spec_->noise[variable - spec_->parent_sizes.size()];
  }

  // Records the first variable of each new formula.
  Formula noted(Formula formula) {
    while (facts_.size() < formulas_.size()) {
      const Formula added{static_cast<std::uint32_t>(facts_.size()) << 1};
      std::uint32_t top = formulas_.node(added).first;
      if (formulas_.node(added).kind == Formulas::Kind::conjunction)
        top = first_variable(formulas_.parts(added));
      facts_.push_back({top});
    }
    return formula;
  }

  [[nodiscard]] std::uint32_t first_variable(std::span<const Formula> state) const {
    std::uint32_t top = UINT32_MAX;
    for (const Formula formula : state) top = std::min(top, facts_[formula.node()].top);
    return top;
  }

  Formula cofactor(Formula formula, std::uint32_t variable, const Values& holding, int depth) {
    const std::uint32_t node = formula.node();
    if (facts_[node].top != variable) return formula;
    if (facts_[node].stamp != stamp_) {
      if (depth > max_depth || visits_ > max_visits) throw GiveUp{};
      Formula result = never;
      if (formulas_.node(formula).kind == Formulas::Kind::outcome) {
        result = std::ranges::binary_search(holding, formulas_.node(formula).second) ? always : never;
      } else {
        State parts(formulas_.parts(formula).begin(), formulas_.parts(formula).end());
        visits_ += parts.size();
        for (Formula& part : parts) part = cofactor(part, variable, holding, depth + 1);
        result = noted(formulas_.all(parts));
      }
      facts_[node].stamp = stamp_;
      facts_[node].cofactor = result;
    }
    return facts_[node].cofactor.negated_if(formula.negated());
  }

  State given(State state, std::uint32_t variable, std::uint32_t kind, int depth) {
    if (++stamp_ > 2 * allowance_ || depth > max_depth) throw GiveUp{};
    for (Formula& formula : state) formula = cofactor(formula, variable, examples_[variable][kind], depth);
    return state;
  }

  std::uint32_t expand(const State& state, int depth) {
    if (const auto known = expanded_.find(state); known != expanded_.end()) return known->second;
    const std::uint32_t variable = first_variable(state);
    std::uint32_t node = 0;
    if (is_noise(variable)) {
      node = add_leaf(sum_out(state, depth));
    } else {
      Values edges;
      for (std::uint32_t kind = 0; kind < variables_[variable].classes; ++kind) {
        edges.push_back(expand(given(state, variable, kind, depth), depth + 1));
      }
      node = add_test(variable, edges);
    }
    return expanded_[state] = node;
  }

  Distribution sum_out(const State& state, int depth) {
    if (const auto known = summed_.find(state); known != summed_.end()) return known->second;
    const std::uint32_t variable = first_variable(state);
    if (variable == UINT32_MAX) return summed_[state] = settled(state);
    absl::InlinedVector<double, 8> mass(variables_[variable].classes);
    for (std::uint32_t value = 0; value < variables_[variable].size; ++value) {
      mass[variables_[variable].class_of(value)] += chances(variable)[value];
    }
    Distribution result;
    for (std::uint32_t kind = 0; kind < mass.size(); ++kind) {
      for (const auto& [value, weight] : sum_out(given(state, variable, kind, depth), depth + 1)) {
        auto* entry = std::ranges::lower_bound(result, value, {}, &Kernel::Entry::value);
        if (entry == result.end() || entry->value != value) entry = result.insert(entry, {value, 0});
        entry->weight += mass[kind] * weight;
      }
    }
    // The chances of many choices together could round to 0; as separate latents they cannot.
    if (std::ranges::any_of(result, [](const Kernel::Entry& entry) { return entry.weight < 1e-280; }))
      throw GiveUp{};
    if (!spec_->likelihood && result.size() == 1) result[0].weight = 1;
    return summed_[state] = result;
  }

  Distribution settled(const State& state) {
    if (spec_->likelihood) {
      const double weight = (*spec_->likelihood)[state[0] == always ? 1 : 0];
      return weight > 0 ? Distribution{{0, weight}} : Distribution{};
    }
    if (valuations_.size() > state.size()) throw GiveUp{};
    Values& holding = valuations_.emplace_back();
    for (std::uint32_t output = 0; output < state.size(); ++output) {
      if (state[output] == always) holding.push_back(output);
    }
    return {{static_cast<std::uint32_t>(valuations_.size() - 1), 1}};
  }

  std::uint32_t add_leaf(const Distribution& distribution) {
    const auto [entry, added] = leaves_.try_emplace(distribution, kernel_.nodes.size());
    if (!added) return entry->second;
    kernel_.nodes.push_back({Kernel::leaf, static_cast<std::uint32_t>(kernel_.entries.size()),
                             static_cast<std::uint32_t>(distribution.size())});
    kernel_.entries.insert(kernel_.entries.end(), distribution.begin(), distribution.end());
    kernel_.deterministic = kernel_.deterministic && distribution.size() < 2;
    return entry->second;
  }

  std::uint32_t add_test(std::uint32_t variable, const Values& edges) {
    if (std::ranges::count(edges, edges[0]) == std::ssize(edges)) return edges[0];
    const auto [entry, added] = tests_.try_emplace({variable, edges}, kernel_.nodes.size());
    if (!added) return entry->second;
    kernel_.nodes.push_back({variable, static_cast<std::uint32_t>(kernel_.edges.size()),
                             static_cast<std::uint32_t>(edges.size())});
    kernel_.edges.insert(kernel_.edges.end(), edges.begin(), edges.end());
    return entry->second;
  }

  // Values are numbered by what holds, not by when they were found, so that later steps find the
  // same sets again and with them the same kernels.
  void number_values() {
    Values order(valuations_.size());
    std::ranges::iota(order, 0);
    std::ranges::sort(order, [&](auto left, auto right) { return valuations_[left] < valuations_[right]; });
    Values number(order.size());
    absl::InlinedVector<Values, 4> holds_at(spec_->circuit.outputs.size());
    for (std::uint32_t value = 0; value < order.size(); ++value) {
      number[order[value]] = value;
      for (const std::uint32_t output : valuations_[order[value]]) holds_at[output].push_back(value);
    }
    for (Kernel::Entry& entry : kernel_.entries) entry.value = number[entry.value];
    for (const Values& values : holds_at) kernel_.output_sets.push_back(sets_.intern(values));
    kernel_.child_size = order.size();
  }

  struct NodeFacts {
    std::uint32_t top;
    std::size_t stamp = 0;
    Formula cofactor;
  };
  static constexpr int max_depth = 2000;
  static constexpr std::size_t max_visits = 10'000'000;

  const KernelSpec* spec_ = nullptr;
  ValueSets& sets_;
  std::vector<Kernel::Parent> variables_;
  std::vector<absl::InlinedVector<Values, 3>> examples_;  // by variable and class: the sets that hold
  absl::flat_hash_map<Values, std::uint32_t> classes_;
  std::size_t allowance_ = 0;
  Formulas formulas_;
  std::vector<NodeFacts> facts_;
  std::size_t stamp_ = 0;
  std::size_t visits_ = 0;
  absl::flat_hash_map<State, std::uint32_t> expanded_;
  absl::flat_hash_map<State, Distribution> summed_;
  absl::btree_map<Distribution, std::uint32_t> leaves_;
  absl::flat_hash_map<std::pair<std::uint32_t, Values>, std::uint32_t> tests_;
  std::vector<Values> valuations_;  // by value: the outputs that hold
  Kernel kernel_;
};

KernelCompiler::KernelCompiler(ValueSets& sets) : expansion_(std::make_unique<Expansion>(sets)) {}

KernelCompiler::~KernelCompiler() = default;

std::unique_ptr<Kernel> KernelCompiler::compile(const KernelSpec& spec) {
  try {
    return std::make_unique<Kernel>(expansion_->compile(spec));
  } catch (const GiveUp&) {
    return nullptr;
  }
}

std::vector<const Factor*> relevant_factors(std::span<const Factor> factors, std::vector<bool>& wanted) {
  std::vector<const Factor*> relevant;
  for (const Factor& factor : std::views::reverse(factors)) {
    if (factor.child != no_latent && !wanted[factor.child]) continue;
    for (const Latent parent : factor.parents) wanted[parent] = true;
    relevant.push_back(&factor);
  }
  std::ranges::reverse(relevant);
  return relevant;
}

Kernel choice_kernel(std::span<const double> chances) {
  const auto size = static_cast<std::uint32_t>(chances.size());
  Kernel kernel{.nodes = {{Kernel::leaf, 0, size}}, .child_size = size, .deterministic = false};
  for (std::uint32_t value = 0; value < size; ++value) kernel.entries.push_back({value, chances[value]});
  return kernel;
}

}  // namespace lpf
