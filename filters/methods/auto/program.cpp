#include "filters/methods/auto/program.hpp"

#include <deque>

namespace lpf {
namespace {

constexpr std::size_t max_settings = 1024;  // of a cluster; past it, members are drawn
constexpr double max_tabulated = 1 << 17;   // contexts times settings

constexpr int max_fused_bits = 8;
constexpr float least_outlook = 1e-35F;

// Narrow fields that lie side by side are read as one, with the product of their outlooks.
void fuse_neighbours(std::vector<std::pair<Field, Outlook>>& fields) {
  std::ranges::sort(fields, {},
                    [](const auto& entry) { return std::pair(entry.first.word, entry.first.shift); });
  std::vector<std::pair<Field, Outlook>> fused;
  for (auto& [field, outlook] : fields) {
    const bool near = !fused.empty() && fused.back().first.word == field.word &&
                      field.shift + field.bits <= fused.back().first.shift + max_fused_bits;
    if (!near) {
      fused.emplace_back(field, std::move(outlook));
      continue;
    }
    auto& [whole, low] = fused.back();
    const int offset = field.shift - whole.shift;
    low.resize(std::size_t{1} << whole.bits);
    Outlook product(outlook.size() << offset);
    for (std::size_t value = 0; value < product.size(); ++value)
      product[value] = std::max(low[value & (low.size() - 1)] * outlook[value >> offset], least_outlook);
    low = std::move(product);
    whole.bits = offset + field.bits;
  }
  fields = std::move(fused);
}

}  // namespace

class Shape::Compiler {
 public:
  Compiler(Shape& shape, const Latents& latents, const Plan& plan)
      : shape_(shape), latents_(latents), plan_(plan) {}

  Program compile(std::span<const Factor> factors, const std::vector<bool>& living) {
    std::vector<bool> needed = living;
    const std::vector<const Factor*> order = lazy_order(relevant_factors(factors, needed));
    absl::erase_if(shape_.waiting, [&](const auto& entry) { return !living[entry.first]; });
    if (!factors.empty()) position_ = factors[0].position;
    std::vector<FactorOutlook> outlooks(order.size());
    if (!order.empty() && order.back()->position > position_) outlooks = look_ahead(order, latents_);
    absl::flat_hash_map<Latent, std::size_t> last_use;
    for (std::size_t index = 0; index < order.size(); ++index) {
      for (const Latent parent : order[index]->parents) last_use[parent] = index;
    }
    Values forgotten;
    for (auto& [latent, home] : shape_.homes) {
      home.outlook.clear();
      if (!needed[latent]) forgotten.push_back(latent);
    }
    for (const Latent latent : forgotten) remove(latent, false);
    for (std::size_t index = 0; index < order.size(); ++index) {
      position_ = std::max(position_, order[index]->position);
      Values dying;
      for (const Latent parent : order[index]->parents) {
        if (!living[parent] && last_use[parent] == index) dying.push_back(parent);
      }
      apply(*order[index], dying, outlooks[index]);
    }
    return std::move(program_);
  }

 private:
  std::vector<const Factor*> lazy_order(const std::vector<const Factor*>& factors) {
    std::vector<const Factor*> order;
    for (const Factor* factor : factors) {
      if (factor->parents.empty() && factor->child != no_latent) {
        shape_.waiting.emplace(factor->child, *factor);
        continue;
      }
      for (const Latent parent : factor->parents) {
        if (auto woken = shape_.waiting.extract(parent))
          order.push_back(&woken_.emplace_back(std::move(woken.mapped())));
      }
      order.push_back(factor);
    }
    return order;
  }

  Home& home(Latent latent) { return shape_.homes.at(latent); }
  std::size_t settings(ClusterNumber cluster) const { return shape_.clusters[cluster].support->size(); }

  Values clusters_of(const Factor& factor) {
    Values found;
    for (const Latent parent : factor.parents) {
      if (const ClusterNumber cluster = home(parent).cluster;
          cluster != no_cluster && !std::ranges::contains(found, cluster))
        found.push_back(cluster);
    }
    return found;
  }

  double contexts_of(const Factor& factor) {
    double contexts = 1;
    for (std::size_t i = 0; i < factor.parents.size(); ++i) {
      if (home(factor.parents[i]).cluster == no_cluster) contexts *= factor.kernel->parents[i].classes;
    }
    return contexts;
  }

  // Draws parents, from the largest cluster first, until the factor's transition is of a sensible size.
  Values make_room(const Factor& factor) {
    for (;;) {
      Values clusters = clusters_of(factor);
      double product = 1;
      for (const ClusterNumber cluster : clusters) product *= static_cast<double>(settings(cluster));
      if (clusters.empty() || (product <= max_settings && product * contexts_of(factor) <= max_tabulated))
        return clusters;
      const ClusterNumber largest =
          std::ranges::max(clusters, {}, [&](ClusterNumber cluster) { return settings(cluster); });
      remove(*std::ranges::find_if(factor.parents,
                                   [&](Latent parent) { return home(parent).cluster == largest; }),
             true);
    }
  }

  ClusterNumber unite(const Values& clusters, Operation& operation) {
    if (clusters.empty()) {
      const std::size_t free =
          std::ranges::find(shape_.clusters, nullptr, &Cluster::support) - shape_.clusters.begin();
      shape_.clusters.resize(std::max(shape_.clusters.size(), free + 1));
      shape_.clusters[free].support = shape_.transitions_->nothing();
      return free;
    }
    Cluster& united = shape_.clusters[clusters[0]];
    for (const ClusterNumber number : std::span(clusters).subspan(1)) {
      const Cluster other = std::exchange(shape_.clusters[number], {});
      united.support = shape_.transitions_->product(united.support, other.support);
      united.members.insert(united.members.end(), other.members.begin(), other.members.end());
      for (const Latent member : other.members) home(member).cluster = clusters[0];
      operation.absorbed.push_back(number);
    }
    return clusters[0];
  }

  void apply(const Factor& factor, const Values& dying, FactorOutlook& outlook) {
    const Kernel& kernel = *factor.kernel;
    const Values clusters = make_room(factor);
    const double contexts = contexts_of(factor);
    const bool has_child = factor.child != no_latent;
    const bool child_joins =
        has_child && !plan_.samples(latents_[factor.child].slot) && kernel.child_size <= max_settings;
    Operation operation;
    if (clusters.empty() && contexts > 4096) operation.walked = &kernel;
    if (!clusters.empty() || child_joins) operation.cluster = unite(clusters, operation);
    const Cluster before = operation.cluster == no_cluster ? Cluster{{}, shape_.transitions_->nothing()}
                                                           : shape_.clusters[operation.cluster];

    Transitions::Shape key{before.support, &kernel, {}, {}, child_joins};
    for (std::size_t i = 0; i < factor.parents.size(); ++i) {
      Home& place = home(factor.parents[i]);
      key.reading.push_back(std::ranges::find(before.members, factor.parents[i]) - before.members.begin());
      if (place.cluster == no_cluster) operation.readings.push_back({place.field, &kernel.parents[i]});
      if (!outlook.parents.empty()) place.outlook = std::move(outlook.parents[i]);
    }
    for (std::uint32_t member = 0; member < before.members.size(); ++member) {
      if (!std::ranges::contains(dying, before.members[member])) key.kept.push_back(member);
    }
    const auto outcomes = [&](std::uint32_t context, const Values& setting) {
      if (operation.walked != nullptr)
        return kernel.entries_of(kernel.nodes[kernel.nodes[context].parent == Kernel::leaf ? context : 0]);
      Values classes(factor.parents.size());
      for (std::size_t i = classes.size(); i-- > 0;) {
        const bool sampled = key.reading[i] == setting.size();
        classes[i] = sampled ? context % kernel.parents[i].classes
                             : kernel.parents[i].class_of(setting[key.reading[i]]);
        if (sampled) context /= kernel.parents[i].classes;
      }
      return kernel.lookup([&](std::uint32_t parent) { return classes[parent]; });
    };
    operation.transition = &shape_.transitions_->find(
        key, operation.walked != nullptr ? kernel.nodes.size() : static_cast<std::size_t>(contexts),
        outcomes);

    for (const Latent latent : dying) forget(latent, operation);
    if (has_child)
      shape_.homes[factor.child] = {
          child_joins ? operation.cluster : no_cluster, {}, std::move(outlook.child)};
    if (child_joins) shape_.clusters[operation.cluster].members.push_back(factor.child);
    const ClusterNumber cluster = operation.cluster;
    finish(std::move(operation), has_child && !child_joins ? factor.child : no_latent);
    while (cluster != no_cluster && shape_.clusters[cluster].support != nullptr &&
           settings(cluster) > max_settings) {
      remove(shape_.clusters[cluster].members[0], true);
    }
  }

  void forget(Latent latent, Operation& operation) {
    const Home place = std::move(shape_.homes.extract(latent).mapped());
    if (place.cluster == no_cluster) {
      operation.freed.push_back(place.field);
      shape_.layout_.free(place.field);
    } else {
      Values& members = shape_.clusters[place.cluster].members;
      members.erase(std::ranges::find(members, latent));
    }
  }

  // Takes a latent out of the particles, or with `draw` out of its cluster and into a field.
  void remove(Latent latent, bool draw) {
    Operation operation{.cluster = home(latent).cluster};
    Transitions::Shape key{shape_.transitions_->nothing(), nullptr, {}, {}, false};
    if (operation.cluster != no_cluster) {
      const Cluster& cluster = shape_.clusters[operation.cluster];
      key.from = cluster.support;
      for (std::uint32_t member = 0; member < cluster.members.size(); ++member) {
        if (cluster.members[member] != latent) key.kept.push_back(member);
        if (cluster.members[member] == latent && draw) key.reading.push_back(member);
      }
    }
    Kernel::Entry outcome{0, 1};
    operation.transition = &shape_.transitions_->find(key, 1, [&](std::uint32_t, const Values& setting) {
      if (draw) outcome.value = setting[key.reading[0]];
      return std::span<const Kernel::Entry>(&outcome, 1);
    });
    Outlook outlook = home(latent).outlook;
    forget(latent, operation);
    if (draw) shape_.homes[latent].outlook = std::move(outlook);
    finish(std::move(operation), draw ? latent : no_latent);
  }

  Outlook outlook_of(const Cluster& cluster) {
    Outlook outlook;
    for (std::size_t member = 0; member < cluster.members.size(); ++member) {
      const Outlook& own = home(cluster.members[member]).outlook;
      if (!own.empty()) outlook.resize(cluster.support->size(), 1);
      for (std::size_t row = 0; !own.empty() && row < outlook.size(); ++row) {
        outlook[row] = std::max(outlook[row] * own[(*cluster.support)[row][member]], least_outlook);
      }
    }
    return outlook;
  }

  // Returns how many numbers a particle holds in its clusters.
  double add_guide(Operation& operation, Latent drawn) {
    Guide& guide = *(operation.guide = std::make_unique<Guide>());
    guide.drawn = home(drawn).outlook;
    for (const auto& [latent, place] : shape_.homes) {
      if (latent != drawn && place.cluster == no_cluster && !place.outlook.empty())
        guide.fields.emplace_back(place.field, place.outlook);
    }
    fuse_neighbours(guide.fields);
    double held = 0;
    for (ClusterNumber number = 0; number < shape_.clusters.size(); ++number) {
      if (shape_.clusters[number].support == nullptr) continue;
      held += static_cast<double>(settings(number));
      Outlook outlook = outlook_of(shape_.clusters[number]);
      if (number == operation.cluster) {
        guide.own_cluster = std::move(outlook);
      } else if (!outlook.empty()) {
        guide.clusters.emplace_back(number, std::move(outlook));
      }
    }
    return held;
  }

  void finish(Operation operation, Latent drawn) {
    const Transition& transition = *operation.transition;
    operation.position = position_;
    if (drawn != no_latent) operation.drawn = home(drawn).field = shape_.layout_.claim(latents_[drawn].size);
    operation.words = shape_.layout_.words();
    const auto words = static_cast<double>(operation.words);
    program_.cost += 3 + (operation.walked != nullptr ? 15 : static_cast<double>(operation.readings.size()));
    if (operation.cluster != no_cluster) {
      Cluster& cluster = shape_.clusters[operation.cluster];
      cluster.support = cluster.members.empty() ? nullptr : transition.to;
      program_.cost += 3 + static_cast<double>(transition.entries.size()) /
                               static_cast<double>(transition.first_branch.size() - 1);
      program_.bytes =
          std::max(program_.bytes, 16 * static_cast<double>(transition.from->size() + transition.to->size()));
    }
    if (transition.splits) {
      const double held = add_guide(operation, drawn);
      operation.merge_first =
          held == 0 && operation.cluster == no_cluster && std::exchange(shape_.may_have_equals_, false);
      program_.cost += 30 + words + held + static_cast<double>(operation.guide->fields.size()) +
                       (operation.merge_first ? 10 : 0);
      program_.bytes = std::max(program_.bytes, 150 + 16 * words + 8 * held);
    }
    shape_.may_have_equals_ = shape_.may_have_equals_ || !operation.freed.empty();
    program_.operations.push_back(std::move(operation));
  }

  Shape& shape_;
  const Latents& latents_;
  const Plan& plan_;
  Program program_;
  std::deque<Factor> woken_;
  std::uint32_t position_ = 0;
};

Shape Shape::emptied() const {
  Shape empty;
  empty.layout_ = layout_;
  empty.transitions_ = transitions_;
  return empty;
}

Program Shape::compile(std::span<const Factor> factors, const std::vector<bool>& living,
                       const Latents& latents, const Plan& plan) {
  return Compiler(*this, latents, plan).compile(factors, living);
}

}  // namespace lpf
