// Damages the fuzzers' seeds at random, the same way on every run.
#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "filters/logic/random.hpp"
#include "filters/model/source.hpp"
#include "tests/fuzz/readers.hpp"

namespace lpf::fuzz {
namespace {

// Words are moved about whole, since changed bytes seldom get past the first checks.
std::string mutated(std::string text, Random& random) {
  const auto word = [&] {
    const std::size_t from = std::min(text.find_first_of(" (\n", random.below(text.size())), text.size() - 1);
    return std::pair(from, text.find_first_of(" ),;\n", from + 1) - from);
  };
  const std::vector<std::string> odd{" 0",  " 1e308", " -1",   " 1e-320", " nan",
                                     " ()", " ?x",    " \xff", " [",      " \""};
  const auto [from, length] = word();
  const auto [other, other_length] = word();
  switch (random.below(5)) {
    case 0:
      return text.erase(from, length);
    case 1:
      return text.insert(from, text.substr(other, other_length));
    case 2:
      return text.replace(from, length, odd[random.below(odd.size())]);
    case 3:
      return text.substr(0, from);
    default:
      return text.replace(from, length, text.substr(other, other_length));
  }
}

void expect_no_crash(const std::string& reader, bool (*attempt)(std::string_view)) {
  const std::filesystem::directory_iterator folder(LPF_SOURCE_DIR "/tests/fuzz/seeds/" + reader);
  Random random(/*seed=*/1, /*stream=*/0);
  int accepted = 0;
  int refused = 0;
  for (const std::filesystem::path& path : std::set<std::filesystem::path>(begin(folder), end(folder))) {
    const std::string seed = read_source(path).text;
    ASSERT_TRUE(attempt(seed)) << path;
    for (int round = 0; round < 10'000; ++round) {
      std::string text = seed;
      for (int left = 1 + round % 3; left > 0 && !text.empty(); --left) text = mutated(text, random);
      ASSERT_NO_THROW(++(attempt(text) ? accepted : refused)) << text;
    }
  }
  EXPECT_GT(accepted, 50);
  EXPECT_GT(refused, 50);
}

TEST(Mutation, Pddl) {
  expect_no_crash("pddl", try_pddl);
}

TEST(Mutation, Trace) {
  expect_no_crash("trace", try_trace);
}

TEST(Mutation, Bif) {
  expect_no_crash("bif", try_bif);
}

TEST(Mutation, Config) {
  expect_no_crash("config", try_config);
}

}  // namespace
}  // namespace lpf::fuzz
