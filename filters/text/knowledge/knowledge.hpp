// Everything that is known before a story starts: the domain, its lexicon and the priors.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "filters/model/domain.hpp"
#include "filters/text/knowledge/lexicon.hpp"
#include "filters/text/locations/table.hpp"

namespace lpf::text {

struct KnowledgeSources {
  std::optional<Source> commonsense;  // in place of the shipped domain and lexicon
  std::vector<Source> extensions;     // domains, lexicons and problems, which add and override
  std::optional<Source> locations;    // in place of the shipped table
  std::optional<Source> net;          // a Bayes net over the story's atoms at the start
  std::optional<std::filesystem::path> verbnet;
};

// The suffix of an action's twin, which happens only under one reading of an ambiguous sentence.
inline constexpr std::string_view if_meant = "-if-meant";

class Knowledge {
 public:
  // Throws InputError.
  Knowledge(const WordNet& wordnet, const KnowledgeSources& sources);

  Lexicon lexicon;
  std::shared_ptr<const Domain> domain;
  std::optional<Source> net;
  std::vector<Expression> initial_items;  // of every story's :init
  std::vector<Expression> goals;          // what "How do I fix it?" aims for
  std::vector<std::string> own_objects;   // the constants of extensions

  [[nodiscard]] std::string domain_text() const;
  [[nodiscard]] bool is_a(const std::string& type, std::string_view general) const;
  [[nodiscard]] const Action* action(std::string_view name) const;
  // Whether a quality has a predicate of its own, as in (open door), and not (is door red).
  [[nodiscard]] bool is_predicate(std::string_view quality) const;
  // With the arguments in place of the parameters; "" if there is none.
  [[nodiscard]] std::string precondition(const std::string& name,
                                         std::span<const std::string> arguments) const;
  // Where such a thing is usually found, likeliest first.
  [[nodiscard]] std::span<const Whereabouts> usual_places(const std::string& noun) const;

 private:
  void add(const Source& source, bool extension);
  void add_domain_section(const Expression& section, bool extension);
  void add_default_frame(const Expression& action);
  void add_twins();
  void check_frames(std::string_view file) const;

  Expression definition_;
  absl::flat_hash_map<std::string, std::size_t> action_sections_;
  LocationTable places_;
  absl::flat_hash_map<std::string, std::vector<std::string>> supertypes_;
};

// The text of an expression with some of its words replaced.
std::string substituted(const Expression& expression,
                        const std::function<std::string(const std::string&)>& replace);

}  // namespace lpf::text
