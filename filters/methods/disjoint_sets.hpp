// Union-find over the numbers from 0, growing as needed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace lpf {

class DisjointSets {
 public:
  // The least member of the set.
  std::uint32_t find(std::uint32_t member) {
    while (parents_.size() <= member) parents_.push_back(parents_.size());
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void join(std::uint32_t left, std::uint32_t right) {
    left = find(left);
    right = find(right);
    parents_[std::max(left, right)] = std::min(left, right);
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace lpf
