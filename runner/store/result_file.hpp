// One HDF5 file of results: attributes and named tables. docs/sweeps.md gives the layout.
//
//   write_results("results/tasks.h5", provenance(config), table);
#pragma once

#include <filesystem>
#include <map>

#include "runner/store/hdf5.hpp"
#include "runner/store/table.hpp"
#include "runner/system/files.hpp"

namespace lpf::runner {

// Raise it when a change would mislead an older reader. Every earlier version has to stay readable.
inline constexpr std::uint64_t format_version = 1;

class ResultReader {
 public:
  explicit ResultReader(const std::filesystem::path& path);

  [[nodiscard]] Attributes attributes() const { return file_.attributes("/"); }
  // Throws InputError if the file is no result file, or comes from a later release.
  void check_format() const;
  [[nodiscard]] Shape shape(const std::string& table) const;
  // Rows from `first` of those of the shape's fields.
  [[nodiscard]] Table read(const std::string& table, const Shape& shape, std::size_t first,
                           std::size_t count) const;

 private:
  void read_lists(const std::string& group, std::size_t first, std::size_t bytes, Column& column) const;

  std::filesystem::path path_;
  Hdf5File file_;
};

// Writes a file's tables piece by piece.
class ResultWriter {
 public:
  ResultWriter(const std::filesystem::path& path, const Attributes& attributes);

  void start_table(const std::string& name, const Shape& shape);
  void append(const Table& rows);  // its columns are those of the shape
  void add_table(const std::string& name, const Table& table);
  void close() { file_.close(); }

 private:
  void append_list(const Column& column);

  Hdf5File file_;
  std::string table_;
  Shape shape_;
  std::size_t rows_written_ = 0;
  std::map<std::string, std::size_t> items_written_;  // by list
};

// A whole file with the one table "runs". It replaces an earlier file only once it is safely on disk.
void write_results(const std::filesystem::path& path, const Attributes& attributes, const Table& runs);

}  // namespace lpf::runner
