#include "runner/store/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "filters/logic/errors.hpp"

namespace lpf::runner {

void Column::print(std::size_t row, std::string& out) const {
  if (!fixed_size()) {
    out += text(row);
    return;
  }
  std::array<char, 32> digits;
  const auto put = [&](auto value) {
    out.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr);
  };
  const double value = number(row);
  if (kind == Kind::integer) {
    put(cells[row]);
  } else if (std::abs(value) < 1e15 && value == std::trunc(value)) {
    put(static_cast<std::int64_t>(value));  // 100000, not 1e+05
  } else if (!std::isnan(value)) {
    put(value);
  }
}

void Column::push_missing() {
  if (kind == Kind::number) return push_number(std::numeric_limits<double>::quiet_NaN());
  cells.push_back(bytes.size());
}

Column& Table::add(std::string name, Column::Kind kind) {
  return columns.emplace_back(Column{std::move(name), kind});
}

const Column* Table::find(std::string_view name) const {
  const auto column = std::ranges::find(columns, name, &Column::name);
  return column == columns.end() ? nullptr : &*column;
}

std::size_t Table::size_in_bytes() const {
  std::size_t size = 0;
  for (const Column& column : columns)
    size += column.cells.size() * sizeof(std::uint64_t) + column.bytes.size();
  return size;
}

void Table::append(const Table& other, std::span<const std::uint32_t> picks) {
  for (Column& column : columns) {
    const Column* source = other.find(column.name);
    for (const std::uint32_t row : picks) {
      if (source == nullptr) {
        column.push_missing();
      } else {
        column.push_from(*source, row);
      }
    }
  }
}

void Table::clear_rows() {
  for (Column& column : columns) {
    column.cells.clear();
    column.bytes.clear();
  }
}

const Shape::Field* Shape::find(std::string_view name) const {
  const auto field = std::ranges::find(fields, name, &Field::name);
  return field == fields.end() ? nullptr : &*field;
}

Shape::Field Shape::require(std::string_view name, Column::Kind kind) const {
  const Field* field = find(name);
  if (field != nullptr && field->kind == kind) return *field;
  throw InputError(fmt::format("{}: the column '{}' is missing or has the wrong type", origin, name));
}

Table Shape::empty_table() const {
  Table table;
  for (const Field& field : fields) table.add(field.name, field.kind);
  return table;
}

Shape shape_of(const Table& table) {
  Shape shape{.rows = table.rows()};
  for (const Column& column : table.columns) {
    std::size_t size = is_list(column.kind) ? column.bytes.size() : 0;
    if (column.kind == Column::Kind::text) {
      for (std::size_t row = 0; row < shape.rows; ++row) size = std::max(size, column.text(row).size());
    }
    shape.fields.push_back({column.name, column.kind, size});
  }
  return shape;
}

}  // namespace lpf::runner
