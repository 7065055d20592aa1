// How a run, or a trial's baseline, ended.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace lpf::runner {

enum class Status : std::uint8_t { ok, collapsed, impossible, timeout, memory, error, skipped };

inline constexpr std::array<std::string_view, 7> status_names{"ok",     "collapsed", "impossible", "timeout",
                                                              "memory", "error",     "skipped"};

using StatusCounts = std::array<std::uint64_t, status_names.size()>;

constexpr std::string_view name_of(Status status) {
  return status_names[std::to_underlying(status)];
}

constexpr Status status_named(std::string_view name) {
  const auto index = static_cast<std::size_t>(std::ranges::find(status_names, name) - status_names.begin());
  return index < status_names.size() ? static_cast<Status>(index) : Status::error;
}

// Such a run might end otherwise under other limits. A sampler's collapse is a result like any other.
constexpr bool failed(Status status) {
  return status == Status::timeout || status == Status::memory || status == Status::error;
}

}  // namespace lpf::runner
