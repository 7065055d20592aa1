#include "filters/model/load.hpp"

#include <fmt/format.h>

#include "filters/logic/errors.hpp"
#include "filters/model/domain_reader.hpp"
#include "filters/model/problem_reader.hpp"

namespace lpf {
namespace {

// The (define (KIND NAME) ...) forms of a file.
class Definitions {
 public:
  explicit Definitions(const Source& source) : file_(source.name) {
    ExpressionReader reader(source.name, source.text);
    while (auto next = reader.next()) {
      const Expression& form = forms_.emplace_back(std::move(*next));
      const bool named = form.head() == "define" && form.items.size() > 1 &&
                         form.items[1].items.size() == 2 &&
                         (form.items[1].head() == "domain" || form.items[1].head() == "problem") &&
                         !form.items[1].items[1].is_list();
      if (named) continue;
      throw InputError(located(
          file_, form.place,
          fmt::format("expected (define (domain NAME) ...) or (define (problem NAME) ...), found '{}'{}",
                      form.text(30).substr(0, 60),
                      form.head().starts_with(':') ? "; a ')' too many comes before it" : "")));
    }
  }

  [[nodiscard]] const Expression& pick(std::string_view kind, std::string wanted) const {
    for (char& byte : wanted) byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
    std::vector<const Expression*> found;
    std::vector<std::string> names;
    for (const Expression& form : forms_) {
      if (form.items[1].head() != kind) continue;
      names.push_back(form.items[1].items[1].word);
      if (wanted.empty() || names.back() == wanted) found.push_back(&form);
    }
    if (found.size() == 1) return *found[0];
    if (names.empty())
      throw InputError(located(file_, {},
                               fmt::format("no {} is defined in this file; the files go in the order DOMAIN "
                                           "PROBLEM TRACE, so is one missing or out of place?",
                                           kind)));
    if (found.empty()) {
      throw InputError(
          located(file_, {},
                  fmt::format("no {} is called '{}'; there are {}", kind, wanted, fmt::join(names, ", "))));
    }
    throw InputError(located(file_, found[1]->place,
                             fmt::format("this file has several {}s ({}){}", kind, fmt::join(names, ", "),
                                         kind == "problem" ? "; pick one with --problem NAME" : "")));
  }

 private:
  std::string_view file_;
  std::vector<Expression> forms_;
};

}  // namespace

std::shared_ptr<const Domain> load_domain(const Source& source) {
  return std::make_shared<Domain>(read_domain(source.name, Definitions(source).pick("domain", "")));
}

std::shared_ptr<const Model> load_problem(std::shared_ptr<const Domain> domain, const Source& problem,
                                          const std::string& problem_name,
                                          const std::optional<Source>& prior) {
  return std::make_shared<Model>(read_problem(std::move(domain), problem.name,
                                              Definitions(problem).pick("problem", problem_name), prior));
}

std::shared_ptr<const Model> load_model(const ModelSources& sources) {
  if (sources.problem)
    return load_problem(load_domain(sources.domain), *sources.problem, sources.problem_name, sources.prior);
  const std::string& file = sources.domain.name;
  const Definitions both(sources.domain);
  auto domain = std::make_shared<Domain>(read_domain(file, both.pick("domain", "")));
  return std::make_shared<Model>(
      read_problem(domain, file, both.pick("problem", sources.problem_name), sources.prior));
}

}  // namespace lpf
