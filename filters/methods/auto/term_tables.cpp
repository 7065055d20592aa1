#include "filters/methods/auto/term_tables.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <cmath>
#include <map>
#include <ranges>

#include "filters/methods/auto/history.hpp"

namespace lpf {
namespace {

void set_index(std::span<const Latent> members, std::size_t index, std::span<std::uint32_t> values,
               const Latents& latents) {
  for (const Latent latent : std::views::reverse(members)) {
    values[latent] = index % latents[latent].size;
    index /= latents[latent].size;
  }
}

class Tabulator {
 public:
  Tabulator(const Strands& layout, const Latents& latents)
      : layout_(layout), latents_(latents), is_fixed_(layout.source.size()), values_(layout.source.size()) {
    for (const std::vector<Latent>& strand : layout.strands) is_fixed_[strand[0]] = strand.size() == 1;
  }

  std::optional<TermTables> make(double max_entries, const Limits& limits) {
    std::map<std::vector<std::uintptr_t>, std::uint32_t> first_tables;
    std::vector<std::uint32_t> examples;  // by table: a term that uses it
    for (std::uint32_t term = 0; term < layout_.terms.size(); ++term) {
      TermTables::Use& use = made_.uses.emplace_back();
      std::vector<std::uintptr_t> shape;
      if (!describe(*layout_.terms[term].factor, use.moving, shape)) continue;
      const auto [entry, added] = first_tables.try_emplace(std::move(shape), made_.tables.size());
      use.first_table = entry->second;
      for (std::size_t setting = 0; added && static_cast<double>(setting) < settings(use.moving); ++setting) {
        set_index(use.moving, setting, values_, latents_);
        Values read;
        find_unknowns(*layout_.terms[term].factor, read);
        max_entries -= 20 + settings(read);
        if (max_entries < 0) return std::nullopt;
        made_.tables.push_back({group_of(read)});
        examples.push_back(term);
      }
    }
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, examples.size(), 64), [&](const auto& numbers) {
      limits.check_time();
      History history(layout_);
      for (std::size_t number = numbers.begin(); number != numbers.end(); ++number)
        fill(number, examples[number], history);
    });
    return std::move(made_);
  }

 private:
  [[nodiscard]] double settings(const Values& members) const {
    double product = 1;
    for (const Latent latent : members) product *= latents_[latent].size;
    return product;
  }

  // Terms of the same shape share their tables. Returns whether the term has any fixed unknown.
  bool describe(const Factor& factor, Values& moving, std::vector<std::uintptr_t>& shape) const {
    bool any_fixed = false;
    const auto note = [&](Latent latent) {
      if (!is_fixed_[latent] && !std::ranges::contains(moving, latent)) moving.push_back(latent);
      shape.push_back(is_fixed_[latent] ? 2 * latent + 1
                                        : 2 * (std::ranges::find(moving, latent) - moving.begin()));
      any_fixed = any_fixed || is_fixed_[latent];
    };
    shape.push_back(reinterpret_cast<std::uintptr_t>(factor.kernel));
    for (const Latent parent : factor.parents) {
      if (!layout_.is_noise[parent]) note(parent);
      if (layout_.is_noise[parent]) any_fixed = describe(*layout_.source[parent], moving, shape) || any_fixed;
    }
    if (factor.child != no_latent && !layout_.is_noise[factor.child]) note(factor.child);
    return any_fixed;
  }

  // Those tested in the part of the diagram that the moving latents' values leave open.
  void find_unknowns(const Factor& factor, Values& read) const {
    const Kernel& kernel = *factor.kernel;
    if (factor.child != no_latent && is_fixed_[factor.child]) read.push_back(factor.child);
    Values open{kernel.root()};
    std::vector<bool> seen(kernel.nodes.size());
    std::vector<bool> tested(factor.parents.size());
    while (!open.empty()) {
      const std::uint32_t at = open.back();
      const Kernel::Node& node = kernel.nodes[at];
      open.pop_back();
      if (node.parent == Kernel::leaf || seen[at]) continue;
      seen[at] = true;
      const Latent latent = factor.parents[node.parent];
      if (!is_fixed_[latent] && !layout_.is_noise[latent]) {
        open.push_back(kernel.edges[node.first + kernel.parents[node.parent].class_of(values_[latent])]);
        continue;
      }
      open.insert(open.end(), &kernel.edges[node.first], &kernel.edges[node.first] + node.count);
      if (is_fixed_[latent]) read.push_back(latent);
      if (!is_fixed_[latent] && !tested[node.parent]) find_unknowns(*layout_.source[latent], read);
      tested[node.parent] = true;
    }
    std::ranges::sort(read);
    read.erase(std::ranges::unique(read).begin(), read.end());
  }

  std::uint32_t group_of(const Values& unknowns) {
    const auto [entry, added] = group_numbers_.try_emplace(unknowns, made_.groups.size());
    if (added) made_.groups.push_back({unknowns, static_cast<std::size_t>(settings(unknowns))});
    return entry->second;
  }

  void fill(std::size_t number, std::uint32_t term, History& history) {
    TermTables::Table& table = made_.tables[number];
    const TermTables::Group& group = made_.groups[table.group];
    set_index(made_.uses[term].moving, number - made_.uses[term].first_table, history.values, latents_);
    table.logs.resize(group.size);
    for (std::size_t index = 0; index < group.size; ++index) {
      set_index(group.unknowns, index, history.values, latents_);
      table.logs[index] = static_cast<float>(std::log(history.weight(*layout_.terms[term].factor)));
    }
  }

  const Strands& layout_;
  const Latents& latents_;
  std::vector<bool> is_fixed_;
  std::vector<std::uint32_t> values_;
  std::map<Values, std::uint32_t> group_numbers_;
  TermTables made_;
};

}  // namespace

std::optional<TermTables> TermTables::make(const Strands& layout, const Latents& latents, double max_entries,
                                           const Limits& limits) {
  return Tabulator(layout, latents).make(max_entries, limits);
}

}  // namespace lpf
