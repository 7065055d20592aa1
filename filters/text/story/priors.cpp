#include "filters/text/story/priors.hpp"

#include <fmt/format.h>

#include <cmath>

#include "filters/text/english/words.hpp"

namespace lpf::text {
namespace {

constexpr double untold_places = 3;  // how many more places the world has than the story, as places to start
constexpr double telling_chance = 0.3;  // a usual place less likely than this says nothing
constexpr double least_share = 0.55;    // of the likeliest place's chance, for another to count
// The weight of a place that the table does not list. A desk may stand wherever the story goes, but
// nobody wakes up in the bathroom, and no stove is in the bedroom.
constexpr double unlisted_weight = 0.15;
constexpr double unusual_weight = 0.005;
constexpr std::size_t most_starting_places = 8;
constexpr std::size_t starting_places_in_all = 40;  // shared among the agents
constexpr double chance_owner_has = 0.7;
constexpr double chance_of_quality = 0.5;
constexpr double chance_of_colour = 0.1;

class PriorWriter {
 public:
  explicit PriorWriter(Story& story) : story_(story), cast_(story.cast), knowledge_(story.knowledge) {}

  std::vector<std::string> run() {
    for (const Expression& item : knowledge_.initial_items) items_.push_back(item.text());
    given_ = fmt::format("{} ", fmt::join(items_, " "));
    if (knowledge_.net) given_ += lower(knowledge_.net->text);
    for (const Event& event : story_.events) {
      event.asserted() && !event.clause().negated ? look_at(event) : rule_out_goal(event);
    }
    for (const Id id : story_.sought) {
      if (!cast_[id].placed && !cast_[id].nouns.empty()) expect(id, cast_[id].nouns[0], 0);
    }
    for (const Id id : cast_.all("thing")) {
      const std::optional<Id> owner = cast_[id].owner;
      if (owner && !cast_[id].placed && cast_[id].told && !cast_.is(id, "agent") &&
          !cast_.is(id, "fixture") && !cast_.is(id, "notion") && cast_.is(*owner, "agent")) {
        items_.push_back(fmt::format("(probabilistic {} (holds {} {}))", chance_owner_has, cast_[*owner].name,
                                     cast_[id].name));
      } else if (cast_.is(id, "agent") || usual_.contains(id)) {
        place(id);
      }
    }
    nest_rooms();
    for (const auto& [id, quality] : story_.open_qualities) open(id, quality);
    for (const Id id : story_.followed) items_.push_back(call_text("followed", {cast_[id].name}));
    for (std::vector<Weighted> group : story_.readings) {
      for (Weighted& reading : group) reading.name = call_text("meant", {reading.name});
      items_.push_back(choice_text(group));
    }
    return std::move(items_);
  }

 private:
  // Nobody plans to go, or fails to go, to where they already are.
  void rule_out_goal(const Event& event) {
    for (const Id goal : event.scene.roles["?to"]) {
      for (const char* role : {"?agent", "?theme", "?with"}) {
        for (const Id id : event.scene.roles[role]) not_at_.emplace(id, goal);
      }
    }
  }

  // The first that is heard of something hints at where it starts.
  void look_at(const Event& event) {
    for (const Id agent : event.scene.roles["?agent"]) {
      const auto* usual = knowledge_.lexicon.entry("usually", event.meaning.frame);
      const bool first = heard_.insert(agent).second;
      if (first && usual != nullptr && event.scene.roles["?site"].empty())
        expect(agent, usual->front().word, 0);
    }
    for (const Item& item : event.meaning.items) {
      // Nobody goes to where they already are.
      if (among(item.action, "go walk drive fly") && moved_.insert(item.arguments[0]).second)
        not_at_.emplace(*cast_.named(item.arguments[0]), *cast_.named(item.arguments[1]));
      if (item.formula.starts_with("(at ")) moved_.emplace(split(item.formula)[1]);
      for (const std::string& argument : item.arguments) {
        const Id id = *cast_.named(argument);
        const bool placed = among(item.action, "shift stow take") &&
                            id == *cast_.named(item.arguments[item.action == "take" ? 1 : 0]);
        if (cast_.is(id, "fixture") && heard_.insert(id).second && !placed)
          expect(id, cast_[id].nouns[0], telling_chance);
      }
    }
  }

  void expect(Id id, const std::string& noun, double least) {
    const auto places = knowledge_.usual_places(noun);
    if (places.empty() || places[0].probability < least) return;
    for (const Whereabouts& place : places) {
      if (place.probability < least_share * places[0].probability) break;
      // Novels put benches in schoolhouses, which is no reason to send anyone there.
      const std::string& type = knowledge_.lexicon.noun(place.location).usual;
      if (!knowledge_.is_a(type, least > 0 || cast_.is(id, "agent") ? "room" : "place")) break;
      const Id where = cast_.implied(place.location);
      usual_[id][where] = place.probability;
    }
  }

  // An atom that the user's own files speak of is left to them.
  [[nodiscard]] bool is_given(const std::string& words) const {
    std::string node = words;
    for (std::size_t at = 0; (at = node.find(' ', at)) != std::string::npos;) node.replace(at, 1, "__");
    return given_.contains('(' + words + ')') || given_.contains('(' + words + ' ') ||
           given_.contains(' ' + node + ' ') || given_.contains(' ' + node + "__");
  }

  // Its usual places, and those first named closest to it in the text. Any other counts as
  // elsewhere, which keeps a long story's people from all depending on one another.
  [[nodiscard]] Ids nearby_places(Id id) const {
    Ids places = cast_.all("place");
    const auto usual = usual_.find(id);
    const auto distance = [&](Id place) {
      return usual != usual_.end() && usual->second.contains(place)
                 ? 0
                 : std::max(place, id) - std::min(place, id);
    };
    std::ranges::stable_sort(places, {}, distance);
    const std::size_t share = std::min(
        most_starting_places, starting_places_in_all / std::max<std::size_t>(cast_.all("agent").size(), 1));
    places.resize(std::min(places.size(), std::max(share, usual == usual_.end() ? 0 : usual->second.size())));
    std::ranges::sort(places);
    return places;
  }

  void place(Id id) {
    const std::string& name = cast_[id].name;
    if (is_given("at " + name)) return;
    const auto usual = usual_.find(id);

    std::vector<Weighted> options;
    for (const Id place : nearby_places(id)) {
      const std::string& where = cast_[place].name;
      if (where == "elsewhere" || not_at_.contains({id, place})) continue;
      const bool listed = usual != usual_.end() && usual->second.contains(place);
      const bool unusual = !cast_.is(id, "fixture") || !cast_[place].told ||
                           (knowledge_.lexicon.listed("rooted", cast_[id].nouns[0]) &&
                            cast_.is(place, "room") && cast_[place].modifiers.empty());
      options.push_back({call_text("at", {name, where}), listed    ? usual->second.at(place)
                                                         : unusual ? unusual_weight
                                                                   : unlisted_weight});
    }
    if (usual == usual_.end() || options.empty()) {
      const double untold = untold_places + static_cast<double>(options.size());
      options.push_back({call_text("at", {name, "elsewhere"}), unusual_weight * untold});
    }
    items_.push_back(choice_text(options));
  }

  // The kitchen is in the house, if the story has only one.
  void nest_rooms() {
    const Ids places = cast_.all("place");
    const auto listed = [&](Id id, std::span<const Expression> words) {
      return std::ranges::any_of(words, [&](const Expression& word) {
        return replaced(word.word, '_', ' ') == lower(cast_[id].text);
      });
    };
    for (const Expression& entry : knowledge_.lexicon.sections("rooms")) {
      for (const Id building : places) {
        if (!listed(building, entry.items[1].items)) continue;
        for (const Id room : places) {
          if (listed(room, entry.arguments().subspan(1)))
            items_.push_back(call_text("within", {cast_[room].name, cast_[building].name}));
        }
      }
    }
  }

  void open(Id id, const std::string& quality) {
    const bool general = !knowledge_.is_predicate(quality);
    const std::string words =
        general ? fmt::format("is {} {}", cast_[id].name, quality) : quality + ' ' + cast_[id].name;
    const auto* listed =
        knowledge_.lexicon.entry("quality", general ? cast_[*cast_.named(quality)].text : quality);
    if (is_given(words) || (listed == nullptr && !general)) return;
    const double chance = listed != nullptr                           ? *to_number(listed->front().word)
                          : cast_.is(*cast_.named(quality), "colour") ? chance_of_colour
                                                                      : chance_of_quality;
    items_.push_back(fmt::format("(probabilistic {} ({}))", chance, words));
  }

  Story& story_;
  Cast& cast_;
  const Knowledge& knowledge_;
  std::vector<std::string> items_;
  std::string given_;
  std::set<Id> heard_;
  std::map<Id, std::map<Id, double>> usual_;
  std::set<std::string> moved_;
  std::set<std::pair<Id, Id>> not_at_;
};

}  // namespace

std::string choice_text(const std::vector<Weighted>& options) {
  if (options.size() == 1) return options[0].name;
  constexpr int whole = 100'000;
  double total = 0;
  for (const Weighted& option : options) total += option.weight;
  std::string text = "(probabilistic";
  double sum = 0;
  long given = 0;
  for (const Weighted& option : options) {
    const long reached = std::lround((sum += option.weight) / total * whole);
    text += fmt::format(" {} {}", static_cast<double>(reached - given) / whole, option.name);
    given = reached;
  }
  return text + ')';
}

StoryProblem write_problem(Story& story) {
  StoryProblem problem{PriorWriter(story).run(), "(define (problem story)\n  (:domain story)\n  (:objects"};
  for (Id id = 0; id < story.cast.size(); ++id) {
    const Entity& entity = story.cast[id];
    if (!entity.declared) problem.text.append("\n    ").append(entity.name).append(" - ").append(entity.type);
  }
  for (const std::vector<Weighted>& group : story.readings) {
    for (const Weighted& reading : group) problem.text += "\n    " + reading.name + " - reading";
  }
  problem.text += ")\n  (:init";
  for (const std::string& item : problem.priors) problem.text.append("\n    ").append(item);
  problem.text += "))\n";
  return problem;
}

}  // namespace lpf::text
