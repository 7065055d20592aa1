// `lpf check`
#include <fmt/format.h>

#include "filters/model/expression.hpp"
#include "filters/model/model.hpp"
#include "runner/cli/model_commands.hpp"
#include "runner/cli/model_options.hpp"

namespace lpf {
namespace {

constexpr const char* usage = "DOMAIN [PROBLEM] [TRACE]";

bool defines_problem(const Source& source) {
  ExpressionReader reader(source.name, source.text);
  while (const auto form = reader.next()) {
    if (form->head() != "define") return false;
    if (form->items.size() > 1 && form->items[1].head() == "problem") return true;
  }
  return false;
}

void print_names(std::string_view label, std::span<const std::string> names) {
  constexpr std::size_t shown = 8;
  fmt::print("  {:<12}{:<7}{}{}\n", label, names.size(),
             fmt::join(names.first(std::min(shown, names.size())), " "), names.size() > shown ? " ..." : "");
}

void print_domain(const Domain& domain) {
  fmt::print("domain {}\n", domain.name);
  print_names("types", std::span(domain.vocabulary.type_names.all()).subspan(1));
  print_names("predicates", domain.predicate_names.all());
  print_names("actions", domain.action_names.all());
}

void print_problem(const Episode& episode) {
  const Model& model = episode.model();
  std::size_t facts = 0;
  for (const Relation& relation : model.prior.facts) facts += relation.size();
  std::size_t uncertain = 0;
  for (std::size_t position = 0; position < episode.prior_size(); ++position) {
    for (const auto& [atom, value] : episode.step(position).updates)
      uncertain += value.constant() || episode.atoms().is_hidden(atom) ? 0 : 1;
  }
  fmt::print("problem {}\n", model.name);
  print_names("objects", model.vocabulary.object_names.all());
  fmt::print("  {:<12}{}\n  {:<12}{}\n  {:<12}{}\n", "facts", facts, "uncertain", uncertain, "constraints",
             model.constraints.size());
  // Types need no declaration, so this is how a misspelt one shows.
  std::vector<std::string> empty;
  for (Type type = 1; type < model.members.size(); ++type) {
    if (model.members[type].empty()) empty.push_back(model.vocabulary.type_names[type]);
  }
  if (!empty.empty()) print_names("empty types", empty);
}

int run(const ModelOptions& options) {
  options.expect_files(1, 3, usage);
  // Each is read once, since it may be a pipe.
  std::vector<Source> files;
  files.reserve(options.files.size());
  for (const std::string& file : options.files) files.push_back(read_source(file));
  const bool together = defines_problem(files[0]);
  if (files.size() == 1 && !together && options.prior.empty()) {
    print_domain(*load_domain(files[0]));
    return status::done;
  }
  const bool has_trace = files.size() == 3 || (files.size() == 2 && together && !defines_problem(files[1]));
  const bool apart = files.size() == (has_trace ? 3 : 2);
  Episode episode(
      options.load(std::move(files[0]), apart ? std::optional(std::move(files[1])) : std::nullopt));
  if (has_trace) episode.append(files.back());
  print_domain(*episode.model().domain);
  print_problem(episode);
  if (has_trace) {
    fmt::print("trace {}\n  {:<12}{}\n  {:<12}{}\n", files.back().name, "actions", episode.action_count(),
               "fluents", episode.fluents().size());
  }
  return status::done;
}

}  // namespace

Command check_command() {
  const auto options = std::make_shared<ModelOptions>();
  return {"check", "Validate a model and a trace without filtering, and summarise them",
          "lpf check domain.pddl problem.pddl trace.plan", options->options(usage),
          [options] { return run(*options); }};
}

}  // namespace lpf
