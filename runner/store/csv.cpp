#include "runner/store/csv.hpp"

#include <algorithm>

namespace lpf::runner {

void append_csv_text(std::string_view text, std::string& out) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  // Semicolons and tabs too, since some spreadsheets split there.
  const bool quoted = std::ranges::any_of(
      text, [](char c) { return c == '"' || c == ',' || c == ';' || c == '\t' || c == '\n' || c == '\r'; });
  if (quoted) out += '"';
  if (formula) out += '\'';
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  if (quoted) out += '"';
}

void write_csv(const Results& results, const std::string& table, std::FILE* out) {
  Shape shape = results.shape(table);
  std::erase_if(shape.fields, [](const Shape::Field& field) { return is_list(field.kind); });
  std::string text;
  for (const Shape::Field& field : shape.fields) {
    append_csv_text(field.name, text);
    text += &field == &shape.fields.back() ? '\n' : ',';
  }
  const auto flush = [&] {
    std::fwrite(text.data(), 1, text.size(), out);
    text.clear();
  };
  results.scan(table, shape, [&](const Table& rows) {
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      for (const Column& column : rows.columns) {
        column.fixed_size() ? column.print(row, text) : append_csv_text(column.text(row), text);
        text += ',';
      }
      text.back() = '\n';
    }
    flush();
  });
  flush();
}

}  // namespace lpf::runner
