#include "runner/store/result_file.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "filters/logic/errors.hpp"
#include "runner/store/provenance.hpp"

namespace lpf::runner {
namespace {

using Kind = Column::Kind;
using Type = Hdf5File::Type;

constexpr const char* format_name = "lpf-results";

std::size_t item_bytes(Kind list) {
  return list == Kind::numbers ? sizeof(double) : 1;
}

std::vector<std::string> words(const std::string& text) {
  return absl::StrSplit(text, ',', absl::SkipEmpty());
}

}  // namespace

ResultReader::ResultReader(const std::filesystem::path& path)
    : path_(path), file_(path, Hdf5File::Mode::read) {}

void ResultReader::check_format() const {
  const Attributes found = attributes();
  std::uint64_t version = 0;
  if (attribute(found, "format") != format_name ||
      !absl::SimpleAtoi(attribute(found, "format_version"), &version)) {
    throw InputError(fmt::format("{}: is an HDF5 file, but not one of lpf's results", path_.string()));
  }
  if (version > format_version) {
    throw InputError(fmt::format("{}: has format version {}, but this lpf reads only up to {}; upgrade it",
                                 path_.string(), version, format_version));
  }
}

Shape ResultReader::shape(const std::string& table) const {
  if (!file_.has(table)) file_.fail(fmt::format("it has no table '{}'", table));
  const Attributes found = file_.attributes(table);
  Shape shape{.origin = path_.string()};
  const auto add = [&](Shape::Field field, std::size_t rows) {
    if (shape.fields.empty()) shape.rows = rows;
    if (rows != shape.rows || rows > UINT32_MAX)
      file_.fail(fmt::format("'{}' has the wrong length", field.name));
    shape.fields.push_back(std::move(field));
  };
  for (const std::string& name : words(attribute(found, "columns"))) {
    const Hdf5File::Dataset data = file_.dataset(fmt::format("{}/{}", table, name));
    if (data.type == Type::byte) file_.fail(fmt::format("'{}' has the wrong type", name));
    const Kind kind = data.type == Type::text   ? Kind::text
                      : data.type == Type::real ? Kind::number
                                                : Kind::integer;
    add({name, kind, kind == Kind::text ? data.width : 0}, data.length);
  }
  for (const std::string& name : words(attribute(found, "lists"))) {
    const Hdf5File::Dataset values = file_.dataset(name + "/values");
    const Hdf5File::Dataset offsets = file_.dataset(name + "/offsets");
    const Kind kind = values.type == Type::real ? Kind::numbers : Kind::long_text;
    if (offsets.type != Type::integer || values.width != item_bytes(kind)) {
      file_.fail(fmt::format("'{}' has the wrong type", name));
    }
    add({name, kind, values.length * values.width}, offsets.length - 1);
  }
  if (shape.fields.empty()) file_.fail(fmt::format("'{}' lists no columns", table));
  return shape;
}

void ResultReader::read_lists(const std::string& group, std::size_t first, std::size_t bytes,
                              Column& column) const {
  std::vector<std::uint64_t> offsets(column.cells.size() + 1);
  file_.read(group + "/offsets", first, offsets.size(), offsets.data());
  const std::size_t width = item_bytes(column.kind);
  if (!std::ranges::is_sorted(offsets) || offsets.back() > bytes / width) {
    file_.fail(fmt::format("the offsets of '{}' are wrong", group));
  }
  for (std::size_t row = 0; row < column.cells.size(); ++row) {
    column.cells[row] = (offsets[row + 1] - offsets[0]) * width;
  }
  column.bytes.resize((offsets.back() - offsets[0]) * width);
  file_.read(group + "/values", offsets[0], offsets.back() - offsets[0], column.bytes.data());
}

Table ResultReader::read(const std::string& table, const Shape& shape, std::size_t first,
                         std::size_t count) const {
  Table rows;
  for (const Shape::Field& field : shape.fields) {
    Column& column = rows.add(field.name, field.kind);
    const std::string name = fmt::format("{}/{}", table, field.name);
    if (field.kind == Kind::text) {
      std::string padded(count * field.size, '\0');
      file_.read(name, first, count, padded.data());
      for (std::size_t row = 0; row < count; ++row) {
        const char* text = padded.data() + row * field.size;
        column.push_text({text, strnlen(text, field.size)});
      }
      continue;
    }
    column.cells.resize(count);
    if (is_list(column.kind)) {
      read_lists(field.name, first, field.size, column);
    } else {
      file_.read(name, first, count, column.cells.data());
    }
  }
  return rows;
}

ResultWriter::ResultWriter(const std::filesystem::path& path, const Attributes& attributes)
    : file_(path, Hdf5File::Mode::create) {
  file_.set_attribute("/", "format", format_name);
  file_.set_attribute("/", "format_version", format_version);
  for (const auto& [name, text] : attributes) {
    if (!name.starts_with("format")) file_.set_attribute("/", name, text);
  }
}

void ResultWriter::start_table(const std::string& name, const Shape& shape) {
  table_ = name;
  shape_ = shape;
  rows_written_ = 0;
  file_.add_group(name);
  std::vector<std::string> columns;
  std::vector<std::string> lists;
  for (Shape::Field& field : shape_.fields) {
    const std::string dataset = fmt::format("{}/{}", name, field.name);
    const bool list = is_list(field.kind);
    (list ? lists : columns).push_back(field.name);
    if (list) {
      const std::size_t width = item_bytes(field.kind);
      file_.add_group(field.name);
      file_.add_dataset(field.name + "/values",
                        {width == 1 ? Type::byte : Type::real, field.size / width, width});
      file_.add_dataset(field.name + "/offsets", {Type::integer, shape.rows + 1});
    } else if (field.kind == Kind::text) {
      field.size = std::max<std::size_t>(field.size, 1);
      file_.add_dataset(dataset, {Type::text, shape.rows, field.size});
    } else {
      file_.add_dataset(dataset, {field.kind == Kind::number ? Type::real : Type::integer, shape.rows});
    }
  }
  file_.set_attribute(name, "columns", fmt::to_string(fmt::join(columns, ",")));
  file_.set_attribute(name, "lists", fmt::to_string(fmt::join(lists, ",")));
}

void ResultWriter::append_list(const Column& column) {
  const std::size_t width = item_bytes(column.kind);
  std::size_t& written = items_written_[column.name];
  std::vector<std::uint64_t> offsets{written};
  for (const std::uint64_t end : column.cells) offsets.push_back(written + end / width);
  file_.write(column.name + "/offsets", rows_written_, offsets.size(), offsets.data());
  file_.write(column.name + "/values", written, column.bytes.size() / width, column.bytes.data());
  written = offsets.back();
  const bool last = rows_written_ + column.cells.size() == shape_.rows;
  if (last && written * width < shape_.find(column.name)->size)
    file_.shorten(column.name + "/values", written);
}

void ResultWriter::append(const Table& rows) {
  for (const Column& column : rows.columns) {
    const std::string name = fmt::format("{}/{}", table_, column.name);
    if (is_list(column.kind)) {
      append_list(column);
    } else if (column.fixed_size()) {
      file_.write(name, rows_written_, rows.rows(), column.cells.data());
    } else {
      const std::size_t width = shape_.find(column.name)->size;
      std::string padded(rows.rows() * width, '\0');
      for (std::size_t row = 0; row < rows.rows(); ++row) column.text(row).copy(&padded[row * width], width);
      file_.write(name, rows_written_, rows.rows(), padded.data());
    }
  }
  rows_written_ += rows.rows();
}

void ResultWriter::add_table(const std::string& name, const Table& table) {
  start_table(name, shape_of(table));
  append(table);
}

void write_results(const std::filesystem::path& path, const Attributes& attributes, const Table& runs) {
  Draft draft(path);
  ResultWriter writer(draft.path(), attributes);
  writer.add_table("runs", runs);
  writer.close();
  draft.publish();
}

}  // namespace lpf::runner
