#include "filters/model/net_atoms.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include "filters/logic/errors.hpp"

namespace lpf {
namespace {

// The predicate's name and then the arguments, from name__a__b.
std::vector<std::string> spelt_words(const Domain& domain, const std::string& name) {
  if (domain.predicate_names.find(name)) return {name};
  std::vector<std::string> words;
  for (std::size_t from = 0; from <= name.size();) {
    const std::size_t to = std::min(name.find("__", from), name.size());
    words.push_back(name.substr(from, to - from));
    from = to + 2;
  }
  return words;
}

std::optional<std::size_t> true_state(const std::vector<std::string>& states) {
  for (std::size_t i = 0; states.size() == 2 && i < 2; ++i) {
    if ((states[i] == "yes" && states[1 - i] == "no") || (states[i] == "true" && states[1 - i] == "false"))
      return i;
  }
  return std::nullopt;
}

std::vector<std::optional<Fact>> facts_of(const Model& model, const NetNode& node, std::string_view file) {
  std::vector<std::optional<Fact>> facts(node.states.size());
  const std::vector<std::string> words = spelt_words(*model.domain, node.name);
  const auto predicate = model.domain->predicate_names.find(words[0]);
  if (!predicate) return facts;
  const auto object = [&](const std::string& name) {
    const Names& objects = model.vocabulary.object_names;
    if (const auto found = objects.find(name)) return *found;
    throw InputError(located(file, node.place,
                             fmt::format("'{}' names the unknown object '{}'{}", node.name, name,
                                         did_you_mean(name, objects.all()))));
  };
  const std::size_t arity = model.domain->predicates[*predicate].parameters.size();
  const auto yes = true_state(node.states);
  if (arity != words.size() && (arity + 1 != words.size() || !yes)) return facts;
  Fact stem{*predicate, {}};
  for (std::size_t i = 1; i < words.size(); ++i) stem.arguments.push_back(object(words[i]));
  if (arity == stem.arguments.size()) facts[*yes] = stem;
  for (std::size_t state = 0; arity > stem.arguments.size() && state < facts.size(); ++state) {
    facts[state].emplace(stem).arguments.push_back(object(node.states[state]));
  }
  return facts;
}

}  // namespace

void attach_net(Model& model, const Source& net, const std::function<bool(const Fact&)>& set_by_init) {
  absl::flat_hash_set<Fact> taken;
  for (NetNode& node : read_bayes_net(net)) {
    std::vector<std::optional<Fact>> facts = facts_of(model, node, net.name);
    bool hidden = true;
    for (const std::optional<Fact>& fact : facts) {
      if (!fact) continue;
      hidden = false;
      model.is_static[fact->predicate] = false;
      if (set_by_init(*fact) || !taken.insert(*fact).second) {
        throw InputError(
            located(net.name, node.place,
                    fmt::format("'{}' sets {}, which {} sets too", node.name, model.write(*fact),
                                set_by_init(*fact) ? ":init in " + model.file : "another node")));
      }
    }
    if (hidden) model.hidden_nodes.push_back(node.name);
    model.prior.nodes.push_back({std::move(node), std::move(facts)});
  }
}

}  // namespace lpf
