#include "runner/config/json.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "filters/logic/errors.hpp"

namespace lpf::runner {
namespace {

constexpr std::size_t max_depth = 32;

// Receives the parser's events. They carry no position, but the stream shows where each token ended,
// and the next one starts after the blanks, separators and comments that follow.
class TreeBuilder {
 public:
  explicit TreeBuilder(const Source& source)
      : text_(source.text), stream_(source.text), file_(std::make_shared<std::string>(source.name)) {}

  Json build() {
    open_.push_back({Json::Kind::list});
    nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
    return std::move(open_[0].value.items[0]);
  }

  bool null() { return add(placed({})); }
  bool boolean(bool value) {
    Json flag = placed(Json::Kind::boolean);
    flag.number = value ? 1 : 0;
    return add(std::move(flag));
  }
  bool number_integer(std::int64_t value) { return add(placed(static_cast<double>(value))); }
  bool number_unsigned(std::uint64_t value) { return add(placed(static_cast<double>(value))); }
  bool number_float(double value, const std::string& /*literal*/) { return add(placed(value)); }
  bool string(const std::string& value) { return add(placed(value)); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Json::Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Json::Kind::list); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(const std::string& name) {
    Open& parent = open_.back();
    parent.key = placed(name);
    if (!parent.keys.insert(name).second) parent.key.fail(fmt::format("'{}' is given twice", name));
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
    const Json here = placed({});
    const std::string_view rest = text_.substr(at_);
    if (rest.empty()) here.fail(open_.size() > 1 ? "the file ends inside a list or object" : "holds no JSON");
    const std::size_t length = std::clamp<std::size_t>(rest.find_first_of(" \t\r\n,:]}"), 1, 40);
    // The library's text is "[...] parse error at line 1, column 2: ... - CAUSE; last read: ...".
    std::string_view cause = error.what();
    cause.remove_prefix(cause.contains(" - ") ? cause.find(" - ") + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, cause.find("; last read"));
    if (after_comma_ && (rest[0] == ']' || rest[0] == '}')) cause = "remove the comma before it";
    if (rest[0] == '\'' || rest.starts_with("“")) cause = "text goes in plain double quotes";
    here.fail(fmt::format("not JSON at '{}': {}", rest.substr(0, length), cause));
  }

 private:
  struct Open {
    Json value;
    Json key;
    absl::flat_hash_set<std::string> keys;
  };

  void move_to(std::size_t end) {
    for (; at_ < std::min(end, text_.size()); ++at_) {
      const bool line_ends = text_[at_] == '\n' || (text_[at_] == '\r' && text_.substr(at_ + 1, 1) != "\n");
      place_ = line_ends ? Place{place_.line + 1, 1} : Place{place_.line, place_.column + 1};
    }
  }

  Json placed(Json value) {
    move_to(token_end_);
    after_comma_ = false;
    bool separated = false;
    while (at_ < text_.size()) {
      const std::string_view rest = text_.substr(at_);
      if (rest.starts_with("//")) {
        move_to(text_.find_first_of("\r\n", at_));
      } else if (rest.starts_with("/*") && rest.find("*/", 2) != std::string_view::npos) {
        move_to(text_.find("*/", at_ + 2) + 2);
      } else if (std::string_view(separated ? " \t\r\n" : " \t\r\n,:").contains(rest[0])) {
        after_comma_ |= rest[0] == ',';
        separated |= rest[0] == ',' || rest[0] == ':';
        move_to(at_ + 1);
      } else {
        break;
      }
    }
    // The end of a number shows only once the next character has been read.
    token_end_ = static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    if (value.kind == Json::Kind::number) token_end_ = text_.find_first_not_of("+-.0123456789eE", at_);
    value.file = file_;
    value.place = place_;
    return value;
  }

  bool open(Json::Kind kind) {
    open_.push_back({placed(kind)});
    if (open_.size() > max_depth + 1) {
      open_.back().value.fail(fmt::format("nesting is past the limit of {} levels", max_depth));
    }
    return true;
  }

  bool close() {
    placed({});
    Json value = std::move(open_.back().value);
    open_.pop_back();
    return add(std::move(value));
  }

  bool add(Json value) {
    Open& parent = open_.back();
    value.key = std::move(parent.key.text);
    value.key_place = parent.key.place;
    parent.key.text.clear();
    parent.value.items.push_back(std::move(value));
    return true;
  }

  std::string_view text_;
  std::istringstream stream_;
  std::shared_ptr<const std::string> file_;
  std::vector<Open> open_;
  std::size_t at_ = 0;
  std::size_t token_end_ = 0;
  Place place_;
  bool after_comma_ = false;
};

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string_view kind_name(Json::Kind kind) {
  constexpr std::array names{"null", "true or false", "a number", "text in quotes", "a list", "an object"};
  return names[std::to_underlying(kind)];
}

}  // namespace

const Json* Json::find(std::string_view name) const {
  const auto member = std::ranges::find(items, name, &Json::key);
  return member == items.end() ? nullptr : &*member;
}

Json* Json::find(std::string_view name) {
  return const_cast<Json*>(std::as_const(*this).find(name));
}

Json& Json::set(std::string_view name, Json value) {
  value.key = name;
  Json* member = find(name);
  return member == nullptr ? items.emplace_back(std::move(value)) : *member = std::move(value);
}

void Json::fail(std::string_view message) const {
  throw InputError(located(file ? *file : "lpf", place, message));
}

void Json::fail_at_key(std::string_view message) const {
  throw InputError(located(file ? *file : "lpf", key_place, message));
}

const Json& Json::at(std::string_view name) const {
  expect(Kind::object);
  const Json* member = find(name);
  if (member == nullptr) fail(fmt::format("'{}' is missing", name));
  return *member;
}

void Json::expect(Kind wanted) const {
  if (kind == wanted) return;
  fail(fmt::format("expected {}{}, not '{}'", kind_name(wanted), key.empty() ? "" : " for '" + key + "'",
                   to_text(*this).substr(0, 40)));
}

const std::string& Json::as_text() const {
  expect(Kind::text);
  if (text.contains('\0')) fail("text cannot hold '\\u0000'");
  return text;
}

double Json::as_number(double least, double most, bool whole) const {
  expect(Kind::number);
  if (number < least || number > most || (whole && number != std::floor(number))) {
    fail(fmt::format("'{}' must be a {}number from {} to {}, not '{}'", key, whole ? "whole " : "", least,
                     most, number));
  }
  return number + 0.0;  // -0 and 0 are one value
}

void Json::allow_keys(const std::vector<std::string>& known) const {
  expect(Kind::object);
  for (const Json& member : items) {
    if (std::ranges::contains(known, member.key)) continue;
    std::string hint = did_you_mean(member.key, known);
    if (hint.empty()) hint = fmt::format("; the keys here are {}", fmt::join(known, ", "));
    member.fail_at_key(fmt::format("unknown key '{}'{}", member.key, hint));
  }
}

std::string Json::word() const {
  return kind == Kind::text ? text : to_text(*this);
}

Json parse_json(const Source& source) {
  return TreeBuilder(source).build();
}

std::string to_text(const Json& value) {
  switch (value.kind) {
    case Json::Kind::null:
      return "null";
    case Json::Kind::boolean:
      return value.number != 0 ? "true" : "false";
    case Json::Kind::number:
      return std::isfinite(value.number) ? fmt::to_string(value.number) : "null";
    case Json::Kind::text:
      return json_string(value.text);
    default:
      break;
  }
  const bool object = value.kind == Json::Kind::object;
  std::string text = object ? "{" : "[";
  for (const Json& item : value.items) {
    if (text.size() > 1) text += ", ";
    if (object) text += json_string(item.key) + ": ";
    text += to_text(item);
  }
  return text + (object ? "}" : "]");
}

Json text_list(const std::vector<std::string>& texts) {
  Json list(Json::Kind::list);
  list.items.assign(texts.begin(), texts.end());
  return list;
}

}  // namespace lpf::runner
