#include "runner/store/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "runner/store/provenance.hpp"

namespace lpf::runner {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t window_bytes = std::size_t{16} << 20;
constexpr std::size_t missing_to_name = 10;

// The part of `shape` that `wanted` also has.
Shape restricted(Shape shape, const Shape& wanted) {
  std::erase_if(shape.fields, [&](const Shape::Field& field) { return wanted.find(field.name) == nullptr; });
  return shape;
}

std::size_t window_rows(const Shape& shape) {
  std::size_t row_bytes = 1;
  for (const Shape::Field& field : shape.fields) {
    row_bytes += 8 + (field.kind == Column::Kind::text ? field.size : field.size / (shape.rows + 1));
  }
  return 1 + window_bytes / row_bytes;
}

}  // namespace

std::vector<fs::path> files_of(const fs::path& path) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(with_suffix(followed(path), ".parts"), absent)) {
    if (entry.path().extension() == ".h5") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  // An empty file, as mktemp leaves one, holds nothing to keep.
  if (fs::exists(path) && !(fs::is_regular_file(path) && fs::is_empty(path)))
    files.insert(files.begin(), path);
  return files;
}

std::vector<fs::path> outputs_in(const fs::path& folder) {
  std::set<fs::path> outputs;
  for (const auto& entry : fs::directory_iterator(folder)) {
    fs::path path = entry.path();
    if (path.extension() == ".parts") path.replace_extension();
    if (path.extension() == ".h5" && !files_of(path).empty()) outputs.insert(path);
  }
  return {outputs.begin(), outputs.end()};
}

std::uint64_t Coverage::found() const {
  return std::reduce(counts.begin(), counts.end());
}

std::uint64_t Coverage::failures() const {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) sum += failed(static_cast<Status>(i)) ? counts[i] : 0;
  return sum;
}

Results::Results(const std::vector<fs::path>& files) {
  for (const fs::path& path : files) {
    std::error_code absent;  // the reader has the better message for that
    File& file = files_.emplace_back(File{path, fs::last_write_time(path, absent)});
    const ResultReader reader(path);
    reader.check_format();
    const Attributes attributes = reader.attributes();
    lineage_.add(attributes, path.string());
    file.shapes["runs"] = reader.shape("runs");
    if (attributes.contains("plan")) {
      file.shapes["trials"] = reader.shape("trials");
      index_rows(reader, "runs");
      index_rows(reader, "trials");
    } else if (files.size() > 1) {
      throw Mismatch(
          fmt::format("{}: holds no sweep, so it cannot be joined with other files", path.string()));
    }
  }
  attributes_ = lineage_.attributes();
  if (attributes_.contains("plan")) {
    plan_ = plan_from_json(parse_json({files.back().string() + " (plan)", attributes_["plan"]}));
  }
}

Results Results::open(const std::vector<fs::path>& outputs) {
  const auto list = [&] {
    std::vector<fs::path> files;
    for (const fs::path& output : outputs) std::ranges::move(files_of(output), std::back_inserter(files));
    return files.empty() ? std::vector{outputs[0]} : files;
  };
  for (;;) {
    const std::vector<fs::path> files = list();
    try {
      return Results(files);
    } catch (const InputError&) {
      // Parts vanish when their sweep ends and joins them.
      if (std::ranges::all_of(files, [](const fs::path& file) { return fs::exists(file); }) ||
          files == list())
        throw;
    }
  }
}

// A run that is stored twice was retried, or met a crash while its parts were being joined.
// The later row counts, unless only the earlier one is a result.
void Results::index_rows(const ResultReader& reader, const std::string& table) {
  const Shape& shape = files_.back().shapes[table];
  const Shape keys{{shape.require("id", Column::Kind::integer), shape.require("status", Column::Kind::text)}};
  Index& index = indices_[table];
  const auto file = static_cast<std::uint32_t>(files_.size() - 1);
  const std::size_t window = window_rows(keys);
  for (std::size_t first = 0; first < shape.rows; first += window) {
    const Table rows = reader.read(table, keys, first, std::min(window, shape.rows - first));
    for (std::size_t i = 0; i < rows.rows(); ++i) {
      const Row row{file, status_named(rows.columns[1].text(i)), static_cast<std::uint32_t>(first + i)};
      Row& kept = index.try_emplace(rows.columns[0].cells[i], row).first->second;
      if (failed(kept.status) || !failed(row.status)) kept = row;
    }
  }
}

std::optional<Status> Results::status_of(std::uint64_t run_id) const {
  const Index& index = indices_.at("runs");
  const auto entry = index.find(run_id);
  if (entry == index.end()) return std::nullopt;
  return Status{entry->second.status};
}

Coverage Results::coverage() const {
  Coverage coverage;
  for (TrialCursor cursor(*plan_); const auto trial = cursor.next();) {
    for (const std::size_t setting : trial->settings) {
      if (const auto status = status_of(plan_->run_id(*trial, setting))) {
        ++coverage.counts[static_cast<std::size_t>(*status)];
      } else if (++coverage.missing <= missing_to_name) {
        coverage.first_missing.push_back(
            fmt::format("{} {} trial={}", describe(plan_->scenarios[trial->scenario].labels),
                        describe(plan_->settings[setting].labels), trial->number));
      }
    }
  }
  coverage.unplanned = indices_.at("runs").size() - coverage.found();
  return coverage;
}

Shape Results::shape(const std::string& table) const {
  Shape joined = files_.back().shapes.at(table);
  for (const File& file : std::span(files_).first(files_.size() - 1)) {
    for (const Shape::Field& field : file.shapes.at(table).fields) {
      const auto known = std::ranges::find(joined.fields, field.name, &Shape::Field::name);
      if (known == joined.fields.end()) {
        // An axis that the config no longer has. It goes first, so that axes stay before measurements.
        joined.fields.insert(joined.fields.begin(), field);
      } else if (known->kind != field.kind) {
        throw InputError(fmt::format("{}: '{}' has the wrong type", file.path.string(), field.name));
      } else {
        known->size =
            field.kind == Column::Kind::text ? std::max(known->size, field.size) : known->size + field.size;
      }
    }
  }
  if (plan_) joined.rows = indices_.at(table).size();
  return joined;
}

std::vector<Results::Row> Results::ordered_rows(const std::string& table) const {
  std::vector<Row> order;
  if (!plan_) {
    for (std::uint32_t row = 0; row < files_[0].shapes.at(table).rows; ++row) order.push_back({.row = row});
    return order;
  }
  const Index& index = indices_.at(table);
  order.reserve(index.size());
  std::vector<std::vector<bool>> placed;
  placed.reserve(files_.size());
  for (const File& file : files_) placed.emplace_back(file.shapes.at(table).rows);
  const auto place = [&](Index::const_iterator entry) {
    if (entry == index.end() || placed[entry->second.file][entry->second.row]) return;
    placed[entry->second.file][entry->second.row] = true;
    order.push_back(entry->second);
  };
  const bool by_run = table == "runs";
  for (TrialCursor cursor(*plan_); const auto trial = cursor.next();) {
    if (by_run) {
      for (const std::size_t setting : trial->settings) place(index.find(plan_->run_id(*trial, setting)));
    } else {
      place(index.find(trial->id));
    }
  }
  const auto planned = static_cast<std::ptrdiff_t>(order.size());
  for (auto entry = index.begin(); entry != index.end(); ++entry) place(entry);
  std::ranges::sort(order.begin() + planned, order.end(), {},
                    [](Row row) { return std::pair(+row.file, row.row); });
  return order;
}

Table Results::gather(const std::string& table, const Shape& shape, std::span<const Row> rows) const {
  std::vector<std::uint32_t> by_place(rows.size());
  std::ranges::iota(by_place, 0);
  std::ranges::sort(by_place, {},
                    [&](std::uint32_t i) { return std::uint64_t{rows[i].file} << 32 | rows[i].row; });

  Table stored = shape.empty_table();
  for (std::size_t next = 0; next < rows.size();) {
    const Row first = rows[by_place[next]];
    const File& file = files_[first.file];
    const Shape fields = restricted(file.shapes.at(table), shape);
    const std::size_t window = window_rows(fields);
    std::vector<std::uint32_t> picks;
    for (; next < rows.size(); ++next) {
      const Row row = rows[by_place[next]];
      if (row.file != first.file || row.row - first.row >= window) break;
      picks.push_back(row.row - first.row);
    }
    const ResultReader reader(file.path);
    if (fs::last_write_time(file.path) != file.written) {
      throw InputError(
          fmt::format("{}: was replaced while it was being read; try again", file.path.string()));
    }
    stored.append(reader.read(table, fields, first.row, picks.back() + 1), picks);
  }
  if (std::ranges::is_sorted(by_place)) return stored;

  std::vector<std::uint32_t> positions(rows.size());
  for (std::uint32_t i = 0; i < rows.size(); ++i) positions[by_place[i]] = i;
  Table ordered = shape.empty_table();
  ordered.append(stored, positions);
  return ordered;
}

void Results::scan(const std::string& table, const Shape& shape,
                   const std::function<void(const Table&)>& take) const {
  const std::vector<Row> order = ordered_rows(table);
  const std::size_t window = window_rows(shape);
  for (std::size_t first = 0; first < order.size(); first += window) {
    take(gather(table, shape, std::span(order).subspan(first, std::min(window, order.size() - first))));
  }
}

}  // namespace lpf::runner
