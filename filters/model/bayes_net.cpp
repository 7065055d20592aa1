#include "filters/model/bayes_net.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "filters/logic/errors.hpp"
#include "filters/model/domain.hpp"
#include "filters/model/expression.hpp"

namespace lpf {
namespace {

constexpr std::size_t max_entries = 1'000'000;  // in all the tables together

struct Token {
  std::string text;  // empty at the end of the file
  Place place;
};

class Tokens {
 public:
  explicit Tokens(const Source& source) : file_(source.name), text_(source.text) { take(); }

  [[nodiscard]] const Token& peek() const { return next_; }

  Token take() {
    Token taken = std::move(next_);
    skip_space();
    next_ = {"", place_};
    if (text_.empty()) return taken;
    const bool quoted = text_[0] == '"';
    std::size_t length = quoted ? std::min(text_.find('"', 1), text_.size() - 1) + 1 : 1;
    while (!quoted && !is_mark(text_[0]) && length < text_.size() && !ends_word(text_.substr(length)))
      ++length;
    for (const char byte : quoted&& length > 2 ? text_.substr(1, length - 2) : text_.substr(0, length)) {
      next_.text += byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    }
    skip(length);
    return taken;
  }

  bool accept(std::string_view text) {
    if (next_.text != text) return false;
    take();
    return true;
  }

  void expect(std::string_view text) {
    if (!accept(text)) unexpected(fmt::format("'{}'", text));
  }

  Token word(std::string_view what) {
    if (next_.text.empty() || (next_.text.size() == 1 && is_mark(next_.text[0]))) unexpected(what);
    return take();
  }

  void skip_past(std::string_view text) {
    while (!next_.text.empty() && next_.text != text) take();
    expect(text);
  }

  [[noreturn]] void unexpected(std::string_view wanted) const {
    fail(next_.place, fmt::format("expected {}, found {}", wanted,
                                  next_.text.empty() ? "the end of the file" : "'" + next_.text + "'"));
  }

  [[noreturn]] void fail(Place place, std::string_view message) const {
    throw InputError(located(file_, place, message));
  }

 private:
  static bool is_mark(char byte) { return std::string_view("{}()[]|;").contains(byte); }
  static bool ends_word(std::string_view rest) {
    return is_mark(rest[0]) || rest[0] == ',' || space_length(rest) > 0 || rest.starts_with("//") ||
           rest.starts_with("/*");
  }

  void skip(std::size_t length) {
    for (; length > 0 && !text_.empty(); --length, text_.remove_prefix(1)) {
      place_ = ends_line(text_) ? Place{place_.line + 1, 1} : Place{place_.line, place_.column + 1};
    }
  }

  void skip_space() {
    while (!text_.empty() && ends_word(text_) && !is_mark(text_[0])) {
      if (text_.starts_with("//")) {
        skip(text_.find_first_of("\r\n"));
      } else if (text_.starts_with("/*")) {
        skip(std::min(text_.find("*/", 2), text_.size()) + 2);
      } else {
        skip(text_[0] == ',' ? 1 : space_length(text_));
      }
    }
  }

  std::string_view file_;
  std::string_view text_;
  Place place_;
  Token next_;
};

class NetReader {
 public:
  explicit NetReader(const Source& source) : tokens_(source) {}

  std::vector<NetNode> read() {
    while (!tokens_.peek().text.empty()) {
      if (tokens_.accept("network")) {
        tokens_.skip_past("}");
      } else if (tokens_.accept("variable")) {
        read_variable();
      } else if (tokens_.accept("probability")) {
        read_table();
      } else {
        tokens_.unexpected("'network', 'variable' or 'probability'");
      }
    }
    if (nodes_.empty()) tokens_.unexpected("a 'variable'");
    return parents_first();
  }

 private:
  void read_variable() {
    const Token name = tokens_.word("a variable's name");
    if (names_.add(name.text) < nodes_.size())
      tokens_.fail(name.place, "'" + name.text + "' is declared twice");
    Names states;
    tokens_.expect("{");
    while (!tokens_.accept("}")) {
      if (tokens_.accept("property")) {
        tokens_.skip_past(";");
        continue;
      }
      for (const char* text : {"type", "discrete", "["}) tokens_.expect(text);
      const Token count = tokens_.word("the number of states");
      for (const char* text : {"]", "{"}) tokens_.expect(text);
      std::size_t listed = 0;
      for (; !tokens_.accept("}"); ++listed) states.add(tokens_.word("a state").text);
      tokens_.accept(";");
      if (listed != states.size() || to_number(count.text) != static_cast<double>(listed)) {
        tokens_.fail(count.place, fmt::format("'{}' lists {} different states, not {}", name.text,
                                              states.size(), count.text));
      }
    }
    if (states.size() == 0) tokens_.fail(name.place, "'" + name.text + "' has no states");
    nodes_.push_back({.name = name.text, .place = name.place, .states = states.all()});
    states_.push_back(std::move(states));
  }

  std::size_t read_node() {
    const Token name = tokens_.word("a variable");
    const auto node = names_.find(name.text);
    if (!node)
      tokens_.fail(name.place,
                   "undeclared variable '" + name.text + "'" + did_you_mean(name.text, names_.all()));
    return *node;
  }

  std::vector<double> read_numbers(const NetNode& node, std::size_t count) {
    const Place place = tokens_.peek().place;
    std::vector<double> numbers;
    while (!tokens_.accept(";")) {
      const auto number = to_number(tokens_.peek().text);
      if (!number || *number < 0) tokens_.unexpected("a probability or ';'");
      numbers.push_back(*number);
      tokens_.take();
    }
    if (numbers.size() != count) {
      tokens_.fail(place,
                   fmt::format("'{}' needs {} numbers here, not {}", node.name, count, numbers.size()));
    }
    return numbers;
  }

  [[nodiscard]] std::vector<double> normalised(std::vector<double> row, const NetNode& node,
                                               Place place) const {
    const double sum = std::accumulate(row.begin(), row.end(), 0.0);
    if (!(std::abs(sum - 1) <= 1e-3 + 1e-12)) {
      tokens_.fail(place, fmt::format("a row of '{}' sums to {:g}, not 1", node.name, sum));
    }
    for (double& chance : row) chance /= sum;
    return row;
  }

  void set_row(NetNode& node, std::size_t row, std::vector<double> chances, Place place) const {
    if (!node.rows[row].empty()) tokens_.fail(place, "this row of '" + node.name + "' is given twice");
    node.rows[row] = normalised(std::move(chances), node, place);
  }

  std::size_t read_setting(const NetNode& node) {
    std::size_t row = 0;
    tokens_.expect("(");
    for (const std::size_t parent : node.parents) {
      const std::vector<std::string>& states = nodes_[parent].states;
      const Token state = tokens_.word("a state of '" + nodes_[parent].name + "'");
      const auto found = states_[parent].find(state.text);
      if (!found) {
        tokens_.fail(state.place, fmt::format("'{}' is no state of '{}'{}", state.text, nodes_[parent].name,
                                              did_you_mean(state.text, states)));
      }
      row = row * states.size() + *found;
    }
    tokens_.expect(")");
    return row;
  }

  void read_parents(NetNode& node, Place place) {
    if (!node.rows.empty()) tokens_.fail(place, "'" + node.name + "' has two tables");
    std::size_t rows = 1;
    for (tokens_.accept("|"); !tokens_.accept(")");) {
      const std::size_t parent = read_node();
      if (std::ranges::contains(node.parents, parent))
        tokens_.fail(place, "'" + nodes_[parent].name + "' is listed twice");
      node.parents.push_back(parent);
      rows *= nodes_[parent].states.size();
      if (entries_ + rows * node.states.size() > max_entries || node.parents.size() > max_nesting) {
        tokens_.fail(
            place, fmt::format("'{}' takes the tables past the limit of {} entries", node.name, max_entries));
      }
    }
    entries_ += rows * node.states.size();
    node.rows.resize(rows);
  }

  void read_table() {
    tokens_.expect("(");
    const Place start = tokens_.peek().place;
    NetNode& node = nodes_[read_node()];
    read_parents(node, start);
    std::vector<double> standard;
    for (tokens_.expect("{"); !tokens_.accept("}");) {
      const Place place = tokens_.peek().place;
      if (tokens_.accept("property")) {
        tokens_.skip_past(";");
      } else if (tokens_.accept("default")) {
        standard = normalised(read_numbers(node, node.states.size()), node, place);
      } else if (tokens_.accept("table")) {
        // In a flat table the node's own state changes slowest.
        const std::vector<double> all = read_numbers(node, node.states.size() * node.rows.size());
        for (std::size_t row = 0; row < node.rows.size(); ++row) {
          std::vector<double> chances;
          for (std::size_t i = row; i < all.size(); i += node.rows.size()) chances.push_back(all[i]);
          set_row(node, row, std::move(chances), place);
        }
      } else {
        const std::size_t row = read_setting(node);
        set_row(node, row, read_numbers(node, node.states.size()), place);
      }
    }
    for (std::size_t row = 0; row < node.rows.size(); ++row) {
      if (node.rows[row].empty()) node.rows[row] = standard;
      if (node.rows[row].empty())
        tokens_.fail(start, fmt::format("'{}' lacks the row ({})", node.name, setting(node, row)));
    }
  }

  [[nodiscard]] std::string setting(const NetNode& node, std::size_t row) const {
    std::vector<std::string> states(node.parents.size());
    for (std::size_t i = states.size(); i-- > 0;) {
      const std::vector<std::string>& all = nodes_[node.parents[i]].states;
      states[i] = all[row % all.size()];
      row /= all.size();
    }
    return fmt::format("{}", fmt::join(states, ", "));
  }

  // Depth first, which keeps a node near its parents and so keeps decision diagrams narrow.
  std::vector<NetNode> parents_first() {
    constexpr std::size_t unseen = SIZE_MAX;
    constexpr std::size_t open = SIZE_MAX - 1;
    std::vector<std::size_t> position(nodes_.size(), unseen);
    std::vector<NetNode> sorted;
    for (std::size_t root = 0; root < nodes_.size(); ++root) {
      std::vector<std::size_t> path;
      if (position[root] == unseen) path.push_back(root);
      while (!path.empty()) {
        NetNode& node = nodes_[path.back()];
        position[path.back()] = open;
        if (node.rows.empty()) tokens_.fail(node.place, "'" + node.name + "' has no probability table");
        const auto next =
            std::ranges::find_if(node.parents, [&](auto parent) { return position[parent] >= open; });
        if (next != node.parents.end()) {
          if (position[*next] == open) tokens_.fail(node.place, "'" + node.name + "' is its own ancestor");
          path.push_back(*next);
          continue;
        }
        for (std::size_t& parent : node.parents) parent = position[parent];
        position[path.back()] = sorted.size();
        sorted.push_back(std::move(node));
        path.pop_back();
      }
    }
    return sorted;
  }

  Tokens tokens_;
  Names names_;
  std::vector<NetNode> nodes_;
  std::vector<Names> states_;  // by node
  std::size_t entries_ = 0;
};

}  // namespace

std::vector<NetNode> read_bayes_net(const Source& source) {
  return NetReader(source).read();
}

}  // namespace lpf
