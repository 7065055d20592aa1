#include "filters/methods/exact/dense_run.hpp"

#include <numeric>

#include "filters/methods/exact/contraction.hpp"

namespace lpf {
namespace {

// Values that evidence has ruled out are left in, for the tables of single latents make those 0.
Tensor tensor_of(const Factor& factor, Tensor::Axes axes, const Pieces& pieces) {
  Tensor tensor = Tensor::zeros(std::move(axes));
  const Kernel& kernel = *factor.kernel;
  const bool open_child = pieces.has_open_child(factor);
  const std::size_t settings = tensor.size / (open_child ? kernel.child_size : 1);
  Values values;
  for (const Latent parent : factor.parents)
    values.push_back(pieces.is_fixed(parent) ? pieces.fixed_value(parent) : 0);
  const auto class_of = [&](std::uint32_t parent) { return kernel.parents[parent].class_of(values[parent]); };
  for (std::size_t setting = 0; setting < settings; ++setting) {
    for (const auto& [value, weight] : kernel.lookup(class_of)) {
      if (open_child || value == pieces.fixed_value(factor.child))
        tensor.values.get()[setting + (open_child ? value * settings : 0)] = weight;
    }
    for (std::size_t parent = 0; parent < values.size(); ++parent) {
      if (pieces.is_fixed(factor.parents[parent])) continue;
      if (++values[parent] < kernel.parents[parent].size) break;
      values[parent] = 0;
    }
  }
  tensor.measure();
  return tensor;
}

Tensor tensor_of(const Table& table, Tensor::Axes axes) {
  Tensor tensor = Tensor::zeros(std::move(axes));
  if (table.size() > 0) tensor.scale = *std::max_element(table.weights.begin(), table.weights.end());
  for (std::size_t row = 0; row < table.size(); ++row) {
    std::size_t index = 0;
    for (std::size_t i = table.scope.size(); i-- > 0;)
      index = index * tensor.axes[i].size + table.fields[i].get(table.row(row));
    tensor.values.get()[index] = (table.weights[row] / tensor.scale).value();
    if (tensor.values.get()[index] < 1e-300) throw OverBudget{};
  }
  tensor.measure();
  return tensor;
}

Table table_of(const Tensor& tensor, const Graph& graph, const Latents& latents) {
  Scope scope;
  for (const Tensor::Axis& axis : tensor.axes) scope.push_back(graph.latents[axis.latent]);
  Values values(scope.size());
  Table table(std::move(scope), latents);
  for (const double value : std::span(tensor.values.get(), tensor.size)) {
    if (value > 0) table.add(values, tensor.scale * Weight(value));
    for (std::size_t axis = 0; axis < values.size() && ++values[axis] == tensor.axes[axis].size; ++axis)
      values[axis] = 0;
  }
  return table;
}

class DenseRun {
 public:
  DenseRun(const Pieces& pieces, const Graph& graph, const Limits& limits, KernelTensors& shared)
      : pieces_(pieces), graph_(graph), limits_(limits), shared_(shared), contractor_(limits) {}

  // Returns what no join takes.
  std::vector<Tensor> go_up(const Schedule& schedule) {
    const std::size_t pieces = graph_.pieces.size();
    std::vector<Operand> results(schedule.joins.size());
    const auto take = [&](std::uint32_t item) {
      return item < pieces ? Operand{leaf(item)} : std::move(results[item - pieces]);
    };
    std::vector<Operand> operands;
    for (std::size_t index = 0; index < results.size(); ++index) {
      if (schedule.joins[index].inputs.empty()) continue;
      if (index % 8 == 0) limits_.check_time();
      std::ranges::transform(schedule.joins[index].inputs, std::back_inserter(operands), take);
      results[index] = join(operands, schedule.joins[index].kept);
    }
    std::vector<Tensor> left;
    left.reserve(schedule.left.size());
    for (const std::uint32_t item : schedule.left) left.push_back(take(item).tensor);
    return left;
  }

  void go_down(Marginals& marginals) {
    for (; !tape_.empty(); tape_.pop_back()) {
      Product& product = tape_.back();
      for (std::size_t side = 0; side < 2; ++side) {
        Operand& own = product.factors[side];
        if (own.product == none && product.asked[side].empty()) continue;
        Tensor outside =
            contract(product.outside.values ? product.outside : one_, product.factors[1 - side].tensor,
                     [&](Latent latent) { return own.tensor.has(latent); });
        if (!product.asked[side].empty()) report(own.tensor, outside, product.asked[side], marginals);
        if (own.product == none) continue;
        held_ += outside.bytes();
        tape_[own.product].outside = std::move(outside);
      }
      for (const Tensor* tensor : {&product.outside, &product.factors[0].tensor, &product.factors[1].tensor})
        held_ -= tensor->values ? tensor->bytes() : 0;
    }
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;
  struct Operand {
    Tensor tensor;
    std::uint32_t product = none;  // that made it, if the way down passes there
  };
  struct Product {
    std::array<Operand, 2> factors;  // the smaller first
    std::array<Scope, 2> asked;      // wanted latents that it sums out, by the factor that is to report them
    Tensor outside;                  // everything else, summed down to the latents of the result
  };

  Tensor contract(Tensor& left, Tensor& right, absl::FunctionRef<bool(Latent)> kept) {
    return contractor_.contract(left, right, kept, static_cast<double>(limits_.memory) - held_);
  }

  Tensor leaf(std::uint32_t item) {
    const Piece& piece = *graph_.pieces[item];
    Tensor::Axes axes;
    for (const std::uint32_t latent : graph_.scopes[item]) axes.push_back({latent, graph_.sizes[latent]});
    Tensor tensor;
    if (piece.table != nullptr) {
      tensor = tensor_of(*piece.table, std::move(axes));
    } else {
      std::pair<const Kernel*, Values> key(piece.factor->kernel, {});
      const auto note = [&](Latent latent) {
        key.second.push_back(latent != no_latent && pieces_.is_fixed(latent) ? pieces_.fixed_value(latent)
                                                                             : none);
      };
      std::ranges::for_each(piece.factor->parents, note);
      note(piece.factor->child);
      Tensor& known = shared_[std::move(key)];
      if (!known.values) known = tensor_of(*piece.factor, axes, pieces_);
      tensor = known;
      tensor.axes = std::move(axes);
    }
    held_ += tensor.bytes();
    return tensor;
  }

  // The smallest operand goes to the partner with which it makes the least work. Empties `operands`.
  Operand join(std::vector<Operand>& operands, const Scope& kept) {
    const auto take_least = [&](const auto& measure) {
      if (operands.empty()) return Operand{one_};
      std::swap(*std::ranges::min_element(operands, {}, measure), operands.back());
      Operand least = std::move(operands.back());
      operands.pop_back();
      return least;
    };
    while (true) {
      Operand first = take_least([](const Operand& operand) { return operand.tensor.size; });
      Operand second = take_least([&](const Operand& operand) {
        auto entries = static_cast<double>(operand.tensor.size);
        for (const Tensor::Axis& axis : first.tensor.axes)
          entries *= operand.tensor.has(axis.latent) ? 1 : axis.size;
        return entries;
      });
      Operand result = multiply({std::move(first), std::move(second)}, [&](Latent latent) {
        return std::ranges::contains(kept, latent) ||
               std::ranges::any_of(operands, [&](const Operand& other) { return other.tensor.has(latent); });
      });
      if (operands.empty()) return result;
      operands.push_back(std::move(result));
    }
  }

  Operand multiply(std::array<Operand, 2> factors, absl::FunctionRef<bool(Latent)> kept) {
    std::array<Scope, 2> asked;
    Operand result{contract(factors[0].tensor, factors[1].tensor, [&](Latent latent) {
      if (kept(latent)) return true;
      if (graph_.wanted[latent]) asked[factors[0].tensor.has(latent) ? 0 : 1].push_back(latent);
      return false;
    })};
    held_ += result.tensor.bytes();
    const auto is_visited = [&](std::size_t side) {
      return factors[side].product != none || !asked[side].empty();
    };
    for (std::size_t side = 0; side < 2; ++side) {
      if (is_visited(1 - side) || !asked[side].empty()) continue;
      held_ -= factors[side].tensor.bytes();
      factors[side].tensor.values.reset();
    }
    if (is_visited(0) || is_visited(1)) {
      result.product = tape_.size();
      tape_.push_back({std::move(factors), std::move(asked)});
    }
    return result;
  }

  // Halving the latents passes over their joint twice, rather than once for each.
  void report(Tensor& inside, Tensor& outside, std::span<const Latent> asked, Marginals& marginals) {
    for (const auto half : {asked.first(asked.size() / 2), asked.subspan(asked.size() / 2)}) {
      if (half.empty()) continue;
      Tensor joint =
          contract(inside, outside, [&](Latent latent) { return std::ranges::contains(half, latent); });
      if (half.size() > 1) {
        report(joint, one_, half, marginals);
        continue;
      }
      std::vector<double>& marginal = marginals[graph_.latents[half[0]]];
      marginal.assign(joint.values.get(), joint.values.get() + joint.size);
      const double sum = std::accumulate(marginal.begin(), marginal.end(), 0.0);
      for (double& chance : marginal) chance /= sum;
    }
  }

  const Pieces& pieces_;
  const Graph& graph_;
  const Limits& limits_;
  KernelTensors& shared_;
  Contractor contractor_;
  Tensor one_ = Tensor::one();
  std::vector<Product> tape_;
  double held_ = 0;  // bytes
};

}  // namespace

Weight run_dense(const Pieces& pieces, const Graph& graph, const Schedule& schedule, const Limits& limits,
                 KernelTensors& shared, Marginals& marginals) {
  DenseRun run(pieces, graph, limits, shared);
  Weight total(1);
  for (const Tensor& scalar : run.go_up(schedule)) total *= scalar.scale * Weight(scalar.values[0]);
  if (!total.zero()) run.go_down(marginals);
  return total;
}

std::optional<std::vector<Table>> condense_dense(const Latents& latents, const Pieces& pieces,
                                                 const Graph& graph, const Schedule& schedule,
                                                 const Limits& limits, KernelTensors& shared) {
  try {
    std::vector<Table> tables;
    for (const Tensor& tensor : DenseRun(pieces, graph, limits, shared).go_up(schedule))
      tables.push_back(table_of(tensor, graph, latents));
    return tables;
  } catch (const OverBudget&) {
    return std::nullopt;
  }
}

}  // namespace lpf
