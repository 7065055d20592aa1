#include <gmock/gmock.h>
#include <unistd.h>

#include <fstream>

#include "filters/logic/random.hpp"
#include "runner/cluster/slurm.hpp"
#include "runner/store/csv.hpp"
#include "runner/store/output.hpp"

// HDF5 leaks a little whenever it gives up on a damaged file.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(bugprone-reserved-identifier)
  return "leak:H5FL_";
}

namespace lpf::runner {
namespace {

namespace fs = std::filesystem;
using Kind = Column::Kind;

class Store : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(folder); }

  static Table sample() {
    Table table;
    Column& task = table.add("task", Kind::text);
    Column& score = table.add("score", Kind::number);
    Column& count = table.add("count", Kind::integer);
    Column& chances = table.add("chances", Kind::numbers);
    for (const char* name : {"=1+1", "a \"b\", c", "", "größe"}) task.push_text(name);
    for (const double value : {-0.1, 1e5, 1e-300}) score.push_number(value);
    score.push_missing();
    for (const std::uint64_t value : {0UL, 1UL, 2UL, UINT64_MAX}) count.push_integer(value);
    for (std::size_t length = 0; length < 4; ++length) chances.push_numbers(std::vector(length, 0.25));
    return table;
  }

  static std::string csv(const fs::path& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::tmpfile(), std::fclose);
    write_csv(Results::open({path}), "runs", file.get());
    std::string text(std::ftell(file.get()), '\0');
    EXPECT_EQ(std::fseek(file.get(), 0, SEEK_SET), 0);
    EXPECT_EQ(std::fread(text.data(), 1, text.size(), file.get()), text.size());
    return text;
  }

  const fs::path folder = fs::path(testing::TempDir()) / ("lpf-store-" + std::to_string(getpid()));
  const fs::path path = folder / "a.h5";
};

TEST_F(Store, AnyTableComesBackAsItWentIn) {
  write_results(path, {{"name", "x"}}, sample());
  EXPECT_EQ(csv(path),
            "task,score,count\n'=1+1,-0.1,0\n\"a \"\"b\"\", "
            "c\",100000,1\n,1e-300,2\ngröße,,18446744073709551615\n");
  const ResultReader reader(path);
  const Table middle = reader.read("runs", reader.shape("runs"), 1, 2);
  EXPECT_EQ(middle.find("chances")->text(1), sample().find("chances")->text(2));
}

TEST_F(Store, DamageNeverGivesOtherNumbers) {
  write_results(path, {{"name", "x"}}, sample());
  const std::string whole = csv(path);
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  Random random(1);
  int refused = 0;
  for (int round = 0; round < 300; ++round) {
    std::string damaged = bytes;
    damaged[random.below(bytes.size())] ^= static_cast<char>(1 + random.below(255));
    const fs::path copy = folder / (std::to_string(round) + ".h5");
    std::ofstream(copy, std::ios::binary) << damaged;
    try {
      EXPECT_EQ(csv(copy), whole);
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::StartsWith(copy.string() + ": "));
      ++refused;
    }
  }
  EXPECT_GT(refused, 50);
}

TEST_F(Store, AnOutputHasOneWriterAndLeavesNothingBehind) {
  {
    const Output output(path);
    EXPECT_TRUE(Output::is_busy(path));
    EXPECT_THROW(Output{path}, InputError);
    EXPECT_TRUE(Output::is_busy(path));
  }
  EXPECT_FALSE(Output::is_busy(path));
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST(Slurm, TakesTheLowerOfTheSitesTwoArrayLimits) {
  EXPECT_EQ(array_limit("MaxArraySize            = 1001\nMaxJobCount = 9"), 1001);
  EXPECT_EQ(array_limit("MaxArraySize = 40000\nSchedulerParameters = bf_window=9,max_array_tasks=500"), 500);
  EXPECT_EQ(array_limit(""), 0);
}

}  // namespace
}  // namespace lpf::runner
