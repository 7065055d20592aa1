#include "filters/model/domain_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "filters/model/formula_reader.hpp"

namespace lpf {
namespace {

class DomainReader {
 public:
  explicit DomainReader(std::string_view file)
      : reader_(file, domain_, domain_.vocabulary, &domain_.vocabulary) {
    domain_.file = file;
    domain_.vocabulary.type_names.add("object");
    domain_.vocabulary.supertypes.emplace_back();
    reader_.borrow = [this](const Expression& name) {
      const Object object = domain_.vocabulary.object_names.add(name.word);
      domain_.vocabulary.object_types.emplace_back();
      domain_.borrowed_objects.emplace_back(object, name.place);
      return object;
    };
  }

  // Declarations are read first, so that sections and actions can come in any order.
  Domain read(const Expression& definition) {
    domain_.name = definition.items[1].items[1].word;
    const auto sections = definition.arguments().subspan(1);
    for (const Expression& section : sections) declare(section);
    for (const Expression& section : sections) {
      if (section.head() == ":action") define_action(section);
      if (section.head() == ":constraints") reader_.constraints(section, domain_.constraints);
    }
    for (Action& action : domain_.actions) {
      note_uses(action.effect);
      note_uses(action.observation);
    }
    depths_.assign(domain_.actions.size(), unvisited);
    for (std::uint32_t action = 0; action < domain_.actions.size(); ++action) {
      depth_of(action, 0);
      depth_of(domain_.actions[action].observation, action, 0);
    }
    return std::move(domain_);
  }

 private:
  static constexpr int unvisited = -1;
  static constexpr int visiting = -2;

  void declare(const Expression& section) {
    const std::string_view head = section.head();
    if (!section.is_list() || head.empty()) reader_.expected(section, "a section such as (:action ...)");
    if (head == ":types") {
      declare_types(section);
    } else if (head == ":constants") {
      reader_.declare_objects(section.arguments());
    } else if (head == ":predicates" || head == ":observations") {
      for (const Expression& item : section.arguments()) declare_predicate(item, head == ":observations");
    } else if (head == ":functions") {
      for (const Expression& item : section.arguments()) {
        if (item.is_list() && !is_reward(item))
          reader_.refuse_numeric({.items = {section.items[0], item}, .place = item.place});
      }
    } else if (head == ":action") {
      declare_action(section);
    } else if (head != ":requirements" && head != ":constraints") {
      reader_.unknown(section.items[0], "or unsupported section",
                      {{":requirements", ":types", ":constants", ":predicates", ":observations",
                        ":constraints", ":action"}});
    }
  }

  void declare_types(const Expression& section) {
    Vocabulary& vocabulary = domain_.vocabulary;
    for (const auto& [name, parents] : reader_.typed_list(section.arguments())) {
      const Type type = vocabulary.type_names.add(name->word);
      vocabulary.supertypes.resize(vocabulary.type_names.size());
      vocabulary.supertypes[type].insert(vocabulary.supertypes[type].end(), parents.begin(), parents.end());
    }
  }

  void declare_predicate(const Expression& item, bool observation) {
    if (item.head().empty()) reader_.expected(item, "a predicate");
    Predicate predicate{.parameters = reader_.variables(item.arguments()),
                        .changed = observation,
                        .observation = observation};
    const std::uint32_t index = domain_.predicate_names.add(item.head());
    if (index == domain_.predicates.size()) {
      domain_.predicates.push_back(std::move(predicate));
    } else if (domain_.predicates[index].parameters.size() != predicate.parameters.size()) {
      reader_.fail(item,
                   fmt::format("'{}' is declared twice, with different numbers of arguments", item.head()));
    }
  }

  void declare_action(const Expression& section) {
    if (section.items.size() < 2) reader_.fail(section, "this ':action' has no name");
    const std::string& name = reader_.word(section.items[1], "an action's name");
    if (domain_.action_names.add(name) < domain_.actions.size()) {
      reader_.fail(section.items[1], fmt::format("the action '{}' is defined twice", name));
    }
    names_.push_back(&section.items[1]);
    Action& action = domain_.actions.emplace_back();
    const std::vector<std::string> keys{":parameters", ":precondition", ":effect", ":observation",
                                        ":observe"};
    std::vector<std::string_view> seen;
    for (std::size_t i = 2; i < section.items.size(); i += 2) {
      const Expression& key = section.items[i];
      if (!std::ranges::contains(keys, key.word))
        reader_.unknown(key, "or unsupported part of an action", keys);
      if (i + 1 == section.items.size()) reader_.fail(key, fmt::format("nothing follows '{}'", key.word));
      if (std::ranges::contains(seen, key.word))
        reader_.fail(key, fmt::format("'{}' is given twice", key.word));
      if (key.word != ":observe") seen.emplace_back(key.word);
      if (key.word != ":parameters") continue;
      action.parameters = reader_.bind(section.items[i + 1]);
      reader_.unbind(action.parameters.size());
    }
  }

  void define_action(const Expression& section) {
    Action& action = domain_.actions[*domain_.action_names.find(section.items[1].word)];
    for (const Variable& parameter : action.parameters) reader_.bind(parameter.name, {true, parameter.slot});
    for (std::size_t i = 2; i < section.items.size(); i += 2) {
      const std::string& key = section.items[i].word;
      const Expression& value = section.items[i + 1];
      if (key == ":precondition") action.precondition = reader_.condition(value);
      if (key == ":effect") action.effect = reader_.effect(value);
      if (key == ":observation") action.observation = reader_.effect(value);
      if (key == ":observe") read_sensors(value, action.sensors);
    }
    reader_.unbind(action.parameters.size());
  }

  void read_sensors(const Expression& value, std::vector<Sensor>& sensors) {
    if (value.head() == "and") {
      for (const Expression& part : value.arguments()) read_sensors(part, sensors);
    } else if (value.head() == "probabilistic") {
      reader_.expect_arguments(value, 2);
      sensors.push_back({reader_.condition(value.items[2]), reader_.probability(value.items[1])});
    } else {
      sensors.push_back({reader_.condition(value)});
    }
  }

  void note_uses(const Effect& effect) {
    if (effect.kind == Effect::Kind::add || effect.kind == Effect::Kind::remove)
      domain_.predicates[effect.index].changed = true;
    if (effect.kind == Effect::Kind::call) domain_.actions[effect.index].outcome = true;
    for (const Effect& part : effect.parts) note_uses(part);
  }

  // Grounding recurses through `do`, so calls count towards the limit on nesting.
  int depth_of(std::uint32_t action, int above) {
    if (depths_[action] == visiting) {
      reader_.fail(*names_[action],
                   fmt::format("'{}' is an outcome of itself through 'do'", names_[action]->word));
    }
    if (depths_[action] == unvisited) {
      depths_[action] = visiting;
      depths_[action] = depth_of(domain_.actions[action].effect, action, above);
    }
    return depths_[action];
  }

  int depth_of(const Effect& effect, std::uint32_t action, int above) {
    const int own = 1 + static_cast<int>(effect.variables.size());
    int below = 0;
    if (above + own <= static_cast<int>(max_nesting)) {
      if (effect.kind == Effect::Kind::call) below = depth_of(effect.index, above + own);
      for (const Effect& part : effect.parts) below = std::max(below, depth_of(part, action, above + own));
    }
    if (above + own + below > static_cast<int>(max_nesting)) {
      reader_.fail(*names_[action], fmt::format("'{}' is nested past the limit of {} levels",
                                                names_[action]->word, max_nesting));
    }
    return own + below;
  }

  Domain domain_;
  FormulaReader reader_;
  std::vector<const Expression*> names_;  // of the actions
  std::vector<int> depths_;
};

}  // namespace

Domain read_domain(std::string_view file, const Expression& definition) {
  return DomainReader(file).read(definition);
}

}  // namespace lpf
