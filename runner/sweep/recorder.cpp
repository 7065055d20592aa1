#include "runner/sweep/recorder.hpp"

#include <algorithm>

namespace lpf::runner {
namespace {

using namespace std::chrono_literals;
using Kind = Column::Kind;

constexpr std::size_t part_bytes = std::size_t{16} << 20;
constexpr std::size_t longest_message = 300;  // every row of a text column takes the room of the longest

// A row for each point, a column for each axis that any of them has.
Table label_table(const std::vector<Point>& points) {
  Table table;
  for (const Point& point : points) {
    for (const Json& label : point.labels.items) {
      if (table.find(label.key) != nullptr) continue;
      table.add(label.key, label.kind == Json::Kind::text ? Kind::text : Kind::number);
    }
  }
  // The trace comes after all that describes a model.
  std::ranges::stable_partition(
      table.columns, [](const Column& column) { return column.name != "steps" && column.name != "trace"; });
  for (Column& column : table.columns) {
    for (const Point& point : points) {
      const Json* label = point.labels.find(column.name);
      if (label == nullptr) {
        column.push_missing();
      } else {
        column.kind == Kind::text ? column.push_text(label->text) : column.push_number(label->number);
      }
    }
  }
  return table;
}

// Cut between UTF-8 characters.
std::string_view shortened(std::string_view message) {
  std::size_t length = std::min(message.size(), longest_message);
  while (length > 0 && length < message.size() && (message[length] & 0xC0) == 0x80) --length;
  return message.substr(0, length);
}

// Walks along one row. The first row to be written creates the columns, so each is named in one place.
class RowWriter {
 public:
  explicit RowWriter(Table& table) : table_(table) {}

  void labels(const Table& labels, std::size_t row) {
    for (const Column& column : labels.columns) next(column.name, column.kind).push_from(column, row);
  }
  void number(std::string_view name, double value) { next(name, Kind::number).push_number(value); }
  void integer(std::string_view name, std::uint64_t value) { next(name, Kind::integer).push_integer(value); }
  void text(std::string_view name, std::string_view value) { next(name, Kind::text).push_text(value); }
  void long_text(std::string_view name, std::string_view value) {
    next(name, Kind::long_text).push_text(value);
  }
  void numbers(std::string_view name, std::span<const double> values) {
    next(name, Kind::numbers).push_numbers(values);
  }
  void outcome(const Outcome& outcome) {
    number("log_evidence", outcome.status == Status::ok ? outcome.estimate.log_evidence : no_value);
    number("seconds", outcome.seconds);
    text("message", shortened(outcome.message));
  }

 private:
  Column& next(std::string_view name, Kind kind) {
    if (column_ == table_.columns.size()) table_.add(std::string(name), kind);
    return table_.columns[column_++];
  }

  Table& table_;
  std::size_t column_ = 0;
};

}  // namespace

Recorder::Recorder(const Plan& plan, Attributes attributes, Output& output)
    : plan_(plan),
      attributes_(std::move(attributes)),
      output_(output),
      scenario_labels_(label_table(plan.scenarios)),
      setting_labels_(label_table(plan.settings)) {
  // A blank row makes the columns, which even an empty part has.
  const auto blank = std::make_shared<Trial>();
  add_trial(*blank);
  add_run({blank});
  runs_.clear_rows();
  trials_.clear_rows();
}

void Recorder::add_trial(const Trial& trial) {
  RowWriter row(trials_);
  row.labels(scenario_labels_, trial.planned.scenario);
  row.integer("trial", trial.planned.number);
  row.integer("actions", trial.episode ? trial.episode->action_count() : 0);
  row.text("status", name_of(trial.baseline.status));
  row.outcome(trial.baseline);
  row.integer("id", trial.planned.id);
  row.long_text("traces", trial.trace);
  row.long_text("names", trial.names);
  row.numbers("baselines", trial.baseline.estimate.probabilities);
  row.numbers("truths", trial.truth);
}

void Recorder::add_run(const Run& run) {
  const PlannedTrial& planned = run.trial->planned;
  RowWriter row(runs_);
  row.labels(scenario_labels_, planned.scenario);
  row.labels(setting_labels_, run.setting);
  row.integer("trial", planned.number);
  row.text("status", name_of(run.outcome.status));
  row.text("reference", run.trial->reference());
  row.number("kl", run.scores.kl);
  row.number("max_error", run.scores.max_error);
  row.number("query_error", run.scores.query_error);
  row.number("brier", run.scores.brier);
  row.outcome(run.outcome);
  row.integer("id", plan_.run_id(planned, run.setting));
  row.integer("trial_id", planned.id);
  row.numbers("estimates", run.outcome.estimate.probabilities);
}

void Recorder::add(const Run& run, bool first_of_trial) {
  if (first_of_trial) add_trial(*run.trial);
  add_run(run);
  if (Clock::now() >= due_ || runs_.size_in_bytes() + trials_.size_in_bytes() > part_bytes) save();
}

void Recorder::save() {
  const Clock::time_point before = Clock::now();
  output_.save_part(attributes_, runs_, trials_);
  runs_.clear_rows();
  trials_.clear_rows();
  // A kill costs at most a tenth of the time spent, or a minute, yet a night leaves only hundreds of
  // parts. On a slow disk they come less often, so that saving stays a small share.
  const Clock::time_point now = Clock::now();
  const Clock::duration wait = std::max((now - started_) / 10, (now - before) * 10);
  due_ = now + std::clamp<Clock::duration>(wait, 250ms, 60s);
}

}  // namespace lpf::runner
