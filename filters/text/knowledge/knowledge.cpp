#include "filters/text/knowledge/knowledge.hpp"

#include <fmt/format.h>

#include "filters/logic/errors.hpp"
#include "filters/model/domain_reader.hpp"
#include "filters/text/english/words.hpp"
#include "filters/text/shipped.hpp"

namespace lpf::text {
namespace {

// Of an extension's actions, unless its lexicon says otherwise.
constexpr double default_unsaid = 0.05;

Expression parsed(const std::string& text) {
  return read_expressions({"<generated>", text}).at(0);
}

// What follows a keyword of an action; an empty list if it is absent.
Expression part(const Expression& action, std::string_view keyword) {
  const auto found = std::ranges::find(action.items, keyword, &Expression::word);
  return std::distance(found, action.items.end()) > 1 ? *std::next(found) : Expression{};
}

std::vector<std::string> parameter_names(const Action& action) {
  std::vector<std::string> names;
  names.reserve(action.parameters.size());
  for (const Variable& parameter : action.parameters) {
    names.push_back(parameter.name.starts_with('?') ? parameter.name : '?' + parameter.name);
  }
  return names;
}

}  // namespace

std::string substituted(const Expression& expression,
                        const std::function<std::string(const std::string&)>& replace) {
  if (!expression.is_list()) return replace(expression.word);
  std::string text = "(";
  for (const Expression& item : expression.items)
    text.append(text.size() > 1 ? " " : "").append(substituted(item, replace));
  return text + ')';
}

Knowledge::Knowledge(const WordNet& wordnet, const KnowledgeSources& sources)
    : lexicon(wordnet),
      net(sources.net),
      definition_(parsed("(define (domain story) (:requirements) (:types reading - object) (:constants)"
                         " (:predicates (meant ?r - reading)))")) {
  if (sources.commonsense) {
    add(*sources.commonsense, true);
  } else {
    for (const char* name : {"commonsense.pddl", "verbs.lisp", "words.lisp"}) add(shipped(name), false);
  }
  for (const Source& source : sources.extensions) add(source, true);
  add_twins();
  const Vocabulary& vocabulary = domain->vocabulary;
  for (Type type = 0; type < vocabulary.type_names.size(); ++type) {
    std::vector<Type> above = {type};
    for (std::size_t i = 0; i < above.size(); ++i) {
      supertypes_[vocabulary.type_names[type]].push_back(vocabulary.type_names[above[i]]);
      for (const Type next : vocabulary.supertypes[above[i]]) {
        if (!contains(above, next)) above.push_back(next);
      }
    }
  }
  if (sources.verbnet) lexicon.add_verbnet(*sources.verbnet);
  places_ = read_locations(sources.locations ? *sources.locations : shipped("locations.tsv"));
}

// The domain is read again after each file, so that a fault is blamed on the file that brought it.
void Knowledge::add(const Source& source, bool extension) {
  const std::vector<Expression> forms = read_expressions(source);
  if (forms.empty()) throw InputError(located(source.name, {}, "nothing is defined in this file"));
  for (const Expression& form : forms) {
    const std::string_view kind =
        form.head() == "define" && form.items.size() > 1 ? form.items[1].head() : "";
    if (!among(kind, "domain lexicon problem")) {
      throw InputError(
          located(source.name, form.place,
                  fmt::format("expected (define (domain ...)), (define (lexicon ...)) or (define "
                              "(problem ...)), found '{}'",
                              form.text(30))));
    }
    for (const Expression& section : form.arguments().subspan(1)) {
      const auto items = section.arguments();
      if (kind == "lexicon") {
        lexicon.add(source.name, section);
      } else if (section.head() == ":init") {
        initial_items.insert(initial_items.end(), items.begin(), items.end());
      } else if (section.head() == ":goal") {
        goals.insert(goals.end(), items.begin(), items.end());
      } else if (section.head() != ":domain") {
        add_domain_section(section, extension);
      }
    }
    if (kind != "lexicon") domain = std::make_shared<Domain>(read_domain(source.name, definition_));
  }
  if (!domain) throw InputError(located(source.name, {}, "no domain is defined in this file"));
  if (extension) check_frames(source.name);
}

void Knowledge::add_domain_section(const Expression& section, bool extension) {
  std::vector<Expression>& sections = definition_.items;
  const std::string_view head = section.head() == ":objects" ? ":constants" : section.head();
  if (head == ":action" && section.items.size() > 1) {
    const auto [entry, added] = action_sections_.try_emplace(section.items[1].word, sections.size());
    if (added) sections.emplace_back();
    sections[entry->second] = section;
    if (added && extension) add_default_frame(section);
    return;
  }
  const auto same = std::ranges::find(sections, head, &Expression::head);
  if (same == sections.end()) return sections.push_back(section);
  const auto items = section.arguments();
  same->items.insert(same->items.end(), items.begin(), items.end());
  if (head != ":types" && head != ":constants") return;
  // Names with no type must not take the type of the next file's first.
  if (!items.empty() && (items.size() < 2 || items[items.size() - 2].word != "-")) {
    same->items.insert(same->items.end(), {{"-"}, {"object"}});
  }
  for (std::size_t i = 0; extension && head == ":constants" && i < items.size(); ++i) {
    if (items[i].word != "-" && (i == 0 || items[i - 1].word != "-")) own_objects.push_back(items[i].word);
  }
}

// An action is reached by the verb that it is named after, with its parameters as the roles.
void Knowledge::add_default_frame(const Expression& action) {
  const std::string& name = action.items[1].word;
  std::string call = name;
  for (const Expression& word : part(action, ":parameters").items) {
    if (word.word.starts_with('?')) call += ' ' + word.word;
  }
  lexicon.allow_unsaid(name, default_unsaid);
  lexicon.add("", parsed(fmt::format("(:verbs {} {})", name, replaced(replaced(name, '-', '_'), '.', '_'))));
  lexicon.add("", parsed(fmt::format("(:frame {} (({})))", name, call)));
}

void Knowledge::add_twins() {
  for (std::uint32_t i = 0; i < domain->actions.size(); ++i) {
    const std::string& name = domain->action_names[i];
    const std::vector<std::string> parameters = parameter_names(domain->actions[i]);
    const std::string declared = part(definition_.items[action_sections_.at(name)], ":parameters").text();
    const std::string needs = precondition(name, parameters);
    definition_.items.push_back(parsed(fmt::format(
        "(:action {}{} :parameters (?reading - reading {} :precondition (imply (meant ?reading) {})"
        " :effect (when (meant ?reading) (do ({} {}))))",
        name, if_meant, declared.substr(1), needs.empty() ? "(and)" : needs, name,
        fmt::join(parameters, " "))));
  }
  domain = std::make_shared<Domain>(read_domain(domain->file, definition_));
}

void Knowledge::check_frames(std::string_view file) const {
  const std::function<void(const Expression&)> check = [&](const Expression& step) {
    const std::string_view head = step.head();
    const auto fail = [&](const std::string& message) {
      throw InputError(located(file, step.place, message));
    };
    if (!step.is_list() || head.empty())
      fail(fmt::format("expected a step in parentheses, found '{}'", step.text(30)));
    const std::size_t count = step.arguments().size();
    if (among(head, ":maybe :later")) {
      std::ranges::for_each(step.arguments(), check);
    } else if (head.starts_with('?') ||
               among(head, ":like :locate :observe :presume :particle not new old indoors")) {
      const bool fits = head == ":like"         ? count % 2 == 1
                        : head == ":locate"     ? count == 2
                        : head.starts_with('?') ? count == 0 || count == 2
                                                : head == ":particle" || count == 1;
      if (!fits) fail(fmt::format("'{}' has the wrong number of arguments", step.text(40)));
    } else if (action(head) == nullptr) {
      fail(fmt::format("unknown action '{}'{}", head, did_you_mean(head, domain->action_names.all())));
    } else if (action(head)->parameters.size() != count) {
      fail(fmt::format("'{}' takes {} arguments", head, action(head)->parameters.size()));
    }
  };
  for (const Expression& frame : lexicon.sections("frame")) {
    for (const Expression& way : *lexicon.entry("frame", frame.items[1].word))
      std::ranges::for_each(way.items, check);
  }
}

std::string Knowledge::domain_text() const {
  std::string text = "(define";
  for (const Expression& section : definition_.arguments()) text += "\n  " + section.text();
  return text + ")\n";
}

bool Knowledge::is_a(const std::string& type, std::string_view general) const {
  const auto found = supertypes_.find(type);
  return general == "object" || (found != supertypes_.end() && contains(found->second, general));
}

const Action* Knowledge::action(std::string_view name) const {
  const auto index = domain->action_names.find(name);
  return index ? &domain->actions[*index] : nullptr;
}

bool Knowledge::is_predicate(std::string_view quality) const {
  const auto index = domain->predicate_names.find(quality);
  return index && domain->predicates[*index].parameters.size() == 1;
}

std::string Knowledge::precondition(const std::string& name, std::span<const std::string> arguments) const {
  const Expression needs = part(definition_.items[action_sections_.at(name)], ":precondition");
  if (needs.is_list() && needs.items.empty()) return "";
  const std::vector<std::string> parameters = parameter_names(*action(name));
  return substituted(needs, [&](const std::string& word) {
    const auto found = std::ranges::find(parameters, word);
    return found == parameters.end() ? word : arguments[found - parameters.begin()];
  });
}

std::span<const Whereabouts> Knowledge::usual_places(const std::string& noun) const {
  // A fridge is found where a refrigerator is.
  for (const std::string& name :
       lexicon.listed("rooted", noun) ? lexicon.names_of(noun) : std::vector{noun}) {
    if (const auto found = places_.find(name); found != places_.end()) return found->second;
  }
  return {};
}

}  // namespace lpf::text
