// JSON values that remember where they were written, so that a message can point at one.
// Only json.cpp includes nlohmann/json, which is slow to compile.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "filters/model/source.hpp"

namespace lpf::runner {

struct Json {
  enum class Kind { null, boolean, number, text, list, object };

  Json() = default;
  Json(Kind kind) : kind(kind) {}
  Json(double number) : kind(Kind::number), number(number) {}
  Json(std::string text) : kind(Kind::text), text(std::move(text)) {}

  Kind kind = Kind::null;
  double number = 0;
  std::string text;
  std::vector<Json> items;  // of a list, or the members of an object in their written order
  std::string key;          // of a member
  std::shared_ptr<const std::string> file;
  Place place;
  Place key_place;

  [[nodiscard]] const Json* find(std::string_view name) const;
  Json* find(std::string_view name);
  Json& set(std::string_view name, Json value);

  // All of these throw InputError, naming the place and the word at fault.
  [[noreturn]] void fail(std::string_view message) const;
  [[noreturn]] void fail_at_key(std::string_view message) const;
  [[nodiscard]] const Json& at(std::string_view name) const;
  [[nodiscard]] const std::string& as_text() const;
  [[nodiscard]] double as_number(double least, double most, bool whole = false) const;
  void expect(Kind wanted) const;
  void allow_keys(const std::vector<std::string>& known) const;

  // How a message or a table shows the value.
  [[nodiscard]] std::string word() const;
};

// Accepts // and /* */ comments; refuses a key that is given twice.
Json parse_json(const Source& source);

// On one line. A number that is not finite becomes null.
std::string to_text(const Json& value);

Json text_list(const std::vector<std::string>& texts);

}  // namespace lpf::runner
