#include <gmock/gmock.h>

#include <set>

#include "filters/logic/errors.hpp"
#include "filters/logic/random.hpp"
#include "runner/config/axis.hpp"
#include "runner/config/sweep.hpp"
#include "runner/sweep/shard.hpp"

namespace lpf::runner {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;

class Configs : public testing::Test {
 protected:
  Sweep read(const std::string& text, const std::vector<std::string>& changes = {}) {
    return read_sweep(read_config({"c.json", text}, changes), methods_, families_);
  }

  std::string refusal(const std::string& text, const std::vector<std::string>& changes = {}) {
    try {
      read(text, changes);
    } catch (const InputError& error) {
      return error.what();
    }
    return "accepted";
  }

  static std::set<std::uint64_t> run_ids(const Plan& plan) {
    std::set<std::uint64_t> ids;
    for (TrialCursor cursor(plan); const auto trial = cursor.next();) {
      for (const std::size_t setting : trial->settings)
        EXPECT_TRUE(ids.insert(plan.run_id(*trial, setting)).second);
    }
    return ids;
  }

  const std::string small = R"({"model": {"family": "safe"}, "steps": 3, "methods": "smc"})";

 private:
  std::vector<Method> methods_ = built_in_methods();
  std::vector<Family> families_ = built_in_families();
};

std::vector<double> values(const std::string& text, bool whole) {
  std::vector<double> found;
  for (const Json& value : number_axis(parse_json({"axis", text}), 0, 1e9, whole))
    found.push_back(value.number);
  return found;
}

TEST(Axis, ExpandsRanges) {
  EXPECT_THAT(values(R"({"from": 2, "to": 4})", true), ElementsAre(2, 3, 4));
  EXPECT_THAT(values(R"({"from": 10, "to": 35, "step": 10})", true), ElementsAre(10, 20, 30));
  EXPECT_THAT(values(R"({"from": 1, "to": 1000, "times": 10})", true), ElementsAre(1, 10, 100, 1000));
  EXPECT_THAT(values(R"({"from": 10, "to": 1000, "count": 5, "scale": "log"})", true),
              ElementsAre(10, 32, 100, 316, 1000));
  EXPECT_THAT(values(R"({"from": 0.1, "to": 0.3, "step": 0.1})", false), ElementsAre(0.1, 0.2, 0.3));
  EXPECT_THAT(values(R"([5, {"from": 4, "to": 6}, 1e2])", true), ElementsAre(5, 4, 6, 100));
}

TEST(Hash, NeverChanges) {
  EXPECT_EQ(hash_text("a"), 0xaf63dc4c8601ec8c);                // FNV-1a's published vector
  EXPECT_EQ(scramble(0x9e3779b97f4a7c15), 0xe220a8397b1dcdaf);  // SplitMix64's first output from 0
}

TEST_F(Configs, NamesThePlaceAndTheWord) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{\"model\": {\"family\": \"safe\"}, // note\n /* a, */ \"trails\": 3}",
       "c.json:2:11: unknown key 'trails'; did you mean 'trials'?"},
      {"{\"steps\":1,\r\n\"model\":{\"family\":\"saef\"}}",
       "c.json:2:19: unknown family 'saef'; did you mean 'safe'?"},
      {R"({"model":{"family":"safe"},"steps":[1,2.5]})", "c.json:1:39: 'steps' must be a whole number"},
      {R"({"model":{"family":"safe"},"steps":"3"})",
       "c.json:1:36: expected a number for 'steps', not '\"3\"'"},
      {R"({"model":{"family":"safe"},"steps":[]})", "c.json:1:36: 'steps' is an empty list"},
      {R"({"model":{"family":"safe"},"steps":1,"methods":["smc","scia"]})", "c.json:1:55: "},
      {R"({"model":{"family":"safe"}})", "c.json:1:1: 'steps' is missing"},
      {R"({"model":{"domain":"absent.pddl"},"steps":1})", "c.json:1:20: absent.pddl: cannot be read"},
      {R"({"steps":1,"steps":2})", "c.json:1:12: 'steps' is given twice"},
      {R"({"steps":[1,]})", "c.json:1:13: not JSON at ']': remove the comma"},
      {R"({"steps":1 "trials":2})", "c.json:1:12: not JSON at '\"trials\"'"},
      {"{'steps':1}", "c.json:1:2: not JSON at ''steps'': text goes in plain double quotes"},
      {R"({"steps":[1)", "c.json:1:12: the file ends inside"},
      {"", "c.json:1:1: holds no JSON"},
      {std::string(100000, '['), "c.json:1:33: nesting is past the limit"}};
  for (const auto& [text, message] : cases) EXPECT_THAT(refusal(text), HasSubstr(message));
}

TEST_F(Configs, RefusesSweepsPastTheLimits) {
  EXPECT_THAT(refusal(small, {R"(particles={"from":1,"to":1e9})"}), HasSubstr("past the limit of 100000"));
  EXPECT_THAT(refusal(small, {"trials=1e8", "steps=1,2"}), HasSubstr("200000000 runs, past the limit"));
  EXPECT_THAT(refusal(small, {R"(particles={"from":1,"to":1e5})", "methods=exact,exact,exact,exact"}),
              HasSubstr("past the limit of 300000"));
  EXPECT_THAT(refusal(small, {"limits.memory=lots"}),
              HasSubstr("--set limits.memory:1:1: 'lots' is not a size"));
}

TEST_F(Configs, ReadsLimits) {
  const Sweep sweep =
      read(small, {"limits.memory=1.5 GiB", "limits.seconds=2", "limits.baseline_memory=500M"});
  EXPECT_EQ(sweep.run_allowance.memory, 3UL << 29);
  EXPECT_EQ(sweep.run_allowance.seconds, 2);
  EXPECT_EQ(sweep.baseline_allowance.memory, 500UL << 20);
}

TEST_F(Configs, OverlappingBlocksShareTheirRuns) {
  const std::string text = R"({"model": {"family": "safe"}, "particles": [10, 20], "blocks": [
      {"steps": [1, 2], "trials": 3, "methods": ["exact", "smc"]},
      {"steps": [2, 3], "trials": 5, "methods": {"method": "smc", "particles": 20, "resample_below": [0, 0.5]}}]})";
  // 2 * 3 * 3 and 2 * 5 * 2, less the three trials of smc with 20 particles on 2 steps.
  const Plan plan = read(text).plan;
  EXPECT_EQ(size_of(plan).runs, 35);
  EXPECT_EQ(size_of(plan).trials, 13);
  EXPECT_EQ(run_ids(plan_from_json(parse_json({"plan", to_text(to_json(plan))}))), run_ids(plan));
  EXPECT_EQ(size_of(read(text, {"trials=1"}).plan).runs, 9);
  EXPECT_EQ(size_of(read(text, {"blocks.1.trials=1"}).plan).runs, 21);
}

TEST_F(Configs, IdsDoNotDependOnThePlaceInTheGrid) {
  const auto ids = run_ids(read(small, {"trials=2", "particles=10"}).plan);
  EXPECT_THAT(run_ids(read(small, {"trials=4", "particles=5,10", "steps=9,3", "methods=scai,smc"}).plan),
              IsSupersetOf(ids));
  for (const char* change : {"seed=2", "model.combinations=7", "resample_below=0.3", "reference=truth"}) {
    for (const std::uint64_t id : run_ids(read(small, {"trials=2", "particles=10", change}).plan)) {
      EXPECT_FALSE(ids.contains(id)) << change;
    }
  }
}

TEST_F(Configs, ShardsGetEachTrialOnceAndEqualWork) {
  // Dealt in the config's order, one shard would get every long trace.
  const Sweep sweep = read(small, {"model.combinations=3,4,5,6", "steps=1,1000"});
  std::multiset<std::uint64_t> dealt;
  for (std::uint64_t index = 0; index < 2; ++index) {
    const Share share(sweep, {index, 2});
    std::size_t steps = 0;
    for (TrialCursor cursor(sweep.plan); const auto trial = cursor.next();) {
      if (!share.holds(*trial)) continue;
      EXPECT_EQ(dealt.count(trial->id), 0);
      dealt.insert(trial->id);
      steps += sweep.scenarios[trial->scenario].steps;
    }
    EXPECT_EQ(steps, 2002);
  }
  EXPECT_EQ(dealt.size(), 8);
}

TEST_F(Configs, AnyEditIsAcceptedOrRefusedWithItsPlace) {
  const std::string text =
      R"({"seed": 2, /* c */ "limits": {"memory": "1G"}, "blocks": [{"model": {"family": "safe"},
      "steps": {"from": 1, "to": 8, "times": 2}, "methods": [{"method": "smc", "particles": [1, 2]}]}]})";
  const std::string_view letters = "{}[]\",:/*\\ \n0-9e.x\xff";
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string edited = text;
    edited.replace(random.below(text.size()), random.below(3), random.below(2),
                   letters[random.below(letters.size())]);
    EXPECT_THAT(refusal(edited), testing::MatchesRegex("accepted|c\\.json:[0-9]+:[0-9]+: .*")) << edited;
  }
}

}  // namespace
}  // namespace lpf::runner
