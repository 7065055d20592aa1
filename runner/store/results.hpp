// Several result files seen as one: a file and the parts of its unfinished sweep, or shards.
// Each run shows once, in the order of the plan, so that threads, shards and restarts leave no mark.
//
//   Results results(files_of("results/talk.h5"));
//   results.scan("runs", results.shape("runs"), [](const Table& rows) { ... });
#pragma once

#include <absl/container/flat_hash_map.h>

#include <filesystem>
#include <functional>
#include <optional>

#include "runner/store/lineage.hpp"
#include "runner/store/result_file.hpp"
#include "runner/store/status.hpp"

namespace lpf::runner {

// The file, if it is there, and then its finished parts.
std::vector<std::filesystem::path> files_of(const std::filesystem::path& path);

// The result files in a folder, with those that so far exist only as parts.
std::vector<std::filesystem::path> outputs_in(const std::filesystem::path& folder);

// How the stored runs stand to the plan.
struct Coverage {
  StatusCounts counts{};        // of the plan's runs
  std::uint64_t unplanned = 0;  // left from an earlier form of the config
  std::uint64_t missing = 0;
  std::vector<std::string> first_missing;

  [[nodiscard]] std::uint64_t found() const;
  [[nodiscard]] std::uint64_t failures() const;
};

class Results {
 public:
  // Oldest first. Throws Mismatch for files that do not belong together.
  explicit Results(const std::vector<std::filesystem::path>& files);
  // These outputs and their parts, though a sweep may be writing them. Throws InputError if there are none.
  static Results open(const std::vector<std::filesystem::path>& outputs);

  [[nodiscard]] const Lineage& lineage() const { return lineage_; }
  [[nodiscard]] const Attributes& attributes() const { return attributes_; }
  // Tables that no sweep made have no plan, and none of what follows from it.
  [[nodiscard]] bool has_plan() const { return plan_.has_value(); }
  [[nodiscard]] Coverage coverage() const;
  [[nodiscard]] std::optional<Status> status_of(std::uint64_t run_id) const;

  [[nodiscard]] Shape shape(const std::string& table) const;
  // Hands over the rows a window at a time, with the fields that are left in `shape`.
  void scan(const std::string& table, const Shape& shape,
            const std::function<void(const Table&)>& take) const;

 private:
  struct File {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    std::map<std::string, Shape> shapes;
  };
  struct Row {
    std::uint32_t file : 24;
    Status status : 8;
    std::uint32_t row;
  };
  using Index = absl::flat_hash_map<std::uint64_t, Row>;

  void index_rows(const ResultReader& reader, const std::string& table);
  [[nodiscard]] std::vector<Row> ordered_rows(const std::string& table) const;
  [[nodiscard]] Table gather(const std::string& table, const Shape& shape, std::span<const Row> rows) const;

  std::vector<File> files_;
  Lineage lineage_;
  Attributes attributes_;
  std::optional<Plan> plan_;
  std::map<std::string, Index> indices_{{"runs", {}}, {"trials", {}}};
};

}  // namespace lpf::runner
