// Results of a slow function of a word or sentence, kept for the next time. Threads can share one.
#pragma once

#include <absl/container/node_hash_map.h>

#include <mutex>
#include <string>

namespace lpf::text {

template <typename Value>
class Memo {
 public:
  template <typename Compute>
  const Value& get(const std::string& key, Compute compute) const {
    {
      const std::scoped_lock lock(mutex_);
      if (const auto known = values_.find(key); known != values_.end()) return known->second;
    }
    Value value = compute();
    const std::scoped_lock lock(mutex_);
    return values_.try_emplace(key, std::move(value)).first->second;
  }

 private:
  mutable std::mutex mutex_;
  mutable absl::node_hash_map<std::string, Value> values_;
};

}  // namespace lpf::text
