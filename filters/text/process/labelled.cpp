#include "filters/text/process/labelled.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "filters/logic/errors.hpp"
#include "filters/text/rows.hpp"

namespace lpf::text {
namespace {

EntityState read_state(std::string_view location) {
  if (location == "-") return {};
  return {true, location == "?" ? "" : std::string(location)};
}

}  // namespace

std::vector<LabelledProcess> read_labelled(const std::filesystem::path& folder) {
  std::vector<LabelledProcess> stories;
  std::map<std::string, std::size_t, std::less<>> numbers;
  for_each_row(read_source(folder / "sentences.tsv"), [&](const Row& row) {
    row.require(3, "process, step, sentence");
    const auto [entry, added] = numbers.emplace(row.fields[0], stories.size());
    if (added) stories.push_back({entry->first});
    std::vector<std::string>& sentences = stories[entry->second].process.sentences;
    sentences.emplace_back(row.fields[2]);
    if (row.number(1) != static_cast<double>(sentences.size())) {
      row.refuse(1, fmt::format("expected step {}, not '{}'", sentences.size(), row.fields[1]));
    }
  });

  const Source answers = read_source(folder / "answers.tsv");
  std::set<std::array<std::size_t, 3>> labelled;
  for_each_row(answers, [&](const Row& row) {
    row.require(6, "process, step, entity, action, location before, location after");
    const auto entry = numbers.find(row.fields[0]);
    if (entry == numbers.end()) row.refuse(0, fmt::format("process '{}' has no sentences", row.fields[0]));
    auto& [id, process, histories] = stories[entry->second];
    if (row.number(1) < 1 || row.number(1) > static_cast<double>(process.sentences.size())) {
      row.refuse(1, fmt::format("process '{}' has no step '{}'", id, row.fields[1]));
    }
    const auto step = static_cast<std::size_t>(row.number(1));
    // Of an entity that is listed twice, the later rows count.
    const std::size_t entity = std::ranges::find(process.entities, row.fields[2]) - process.entities.begin();
    if (entity == process.entities.size()) {
      process.entities.emplace_back(row.fields[2]);
      histories.emplace_back(process.sentences.size() + 1);
    }
    if (step == 1) histories[entity][0] = read_state(row.fields[4]);
    histories[entity][step] = read_state(row.fields[5]);
    labelled.insert({entry->second, entity, step});
  });

  for (std::size_t s = 0; s < stories.size(); ++s) {
    const Process& process = stories[s].process;
    for (std::size_t entity = 0; entity < process.entities.size(); ++entity) {
      for (std::size_t step = 1; step <= process.sentences.size(); ++step) {
        if (labelled.contains({s, entity, step})) continue;
        throw InputError(fmt::format("{}: has no row for '{}' at step {} of process '{}'", answers.name,
                                     process.entities[entity], step, stories[s].id));
      }
    }
  }
  std::erase_if(stories, [](const LabelledProcess& story) { return story.histories.empty(); });
  if (stories.empty()) throw InputError(fmt::format("{}: labels no process", answers.name));
  return stories;
}

}  // namespace lpf::text
