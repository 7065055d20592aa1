// Rows of results, held by column.
//
//   Table table;
//   table.add("task", Column::Kind::text).push_text("where");
//   table.add("accuracy", Column::Kind::number).push_number(0.9);
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lpf::runner {

struct Column {
  // The last two hold lists of any length, which lie beside the table in a file and are not exported.
  enum class Kind { number, integer, text, numbers, long_text };

  std::string name;
  Kind kind = Kind::number;
  std::vector<std::uint64_t> cells;  // a value's bits, or where the row's bytes end
  std::string bytes;

  [[nodiscard]] bool fixed_size() const { return kind == Kind::number || kind == Kind::integer; }

  [[nodiscard]] double number(std::size_t row) const { return std::bit_cast<double>(cells[row]); }
  [[nodiscard]] std::string_view text(std::size_t row) const {
    const std::size_t start = row == 0 ? 0 : cells[row - 1];
    return {bytes.data() + start, cells[row] - start};
  }
  // Appends the value as text, with full precision. A missing value is empty.
  void print(std::size_t row, std::string& out) const;

  void push_number(double value) { cells.push_back(std::bit_cast<std::uint64_t>(value)); }
  void push_integer(std::uint64_t value) { cells.push_back(value); }
  void push_text(std::string_view value) { cells.push_back((bytes += value).size()); }
  void push_numbers(std::span<const double> values) {
    push_text({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }
  void push_from(const Column& other, std::size_t row) {
    fixed_size() ? cells.push_back(other.cells[row]) : push_text(other.text(row));
  }
  void push_missing();  // NaN, 0 or empty
};

constexpr bool is_list(Column::Kind kind) {
  return kind == Column::Kind::numbers || kind == Column::Kind::long_text;
}

struct Table {
  std::deque<Column> columns;  // adding one leaves references to the others valid

  Column& add(std::string name, Column::Kind kind);
  [[nodiscard]] const Column* find(std::string_view name) const;
  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns[0].cells.size(); }
  [[nodiscard]] std::size_t size_in_bytes() const;

  // Appends these rows of another table. Values of columns that it lacks are missing.
  void append(const Table& other, std::span<const std::uint32_t> picks);
  void clear_rows();
};

// What has to be known of a table before its first row is written.
struct Shape {
  struct Field {
    std::string name;
    Column::Kind kind;
    std::size_t size = 0;  // the longest text, or the bytes of all lists; either may be less in the end
  };
  std::vector<Field> fields;
  std::size_t rows = 0;
  std::string origin;  // the file, for messages

  [[nodiscard]] const Field* find(std::string_view name) const;
  // Throws InputError if there is no such field.
  [[nodiscard]] Field require(std::string_view name, Column::Kind kind) const;
  [[nodiscard]] Table empty_table() const;
};

Shape shape_of(const Table& table);

}  // namespace lpf::runner
