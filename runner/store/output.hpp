// The right to write one result file. Appending to HDF5 is unsafe under a kill or a full disk, so a
// sweep saves whole parts in FILE.parts/ and joins them at the end.
#pragma once

#include <filesystem>
#include <optional>

#include "runner/store/results.hpp"

namespace lpf::runner {

class Output {
 public:
  // Throws InputError if another process is writing the file.
  explicit Output(const std::filesystem::path& path);
  ~Output();

  static bool is_busy(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool has_parts() const;

  void save_part(const Attributes& attributes, const Table& runs, const Table& trials);

  // Replaces the file and its parts with `results`, which have to include them.
  void join(const Results& results, const Attributes& attributes);

  // Moves what is stored to a free name such as talk.1.h5, and returns that.
  std::filesystem::path set_aside();

 private:
  std::filesystem::path path_;
  std::filesystem::path parts_;
  std::optional<FileLock> lock_;
  std::uint64_t last_part_ = 0;
};

}  // namespace lpf::runner
