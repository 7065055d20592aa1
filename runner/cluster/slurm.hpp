// A sweep as Slurm jobs: arrays of shards, and a merge after them. One script serves both.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "runner/config/config.hpp"

namespace lpf::runner {

// All paths are absolute.
struct Submission {
  Config config;
  std::filesystem::path program;
  std::filesystem::path out;
  std::filesystem::path folder;  // for the shards, their logs and the script
  std::uint64_t shards = 1;
  std::uint64_t threads = 1;
  std::uint64_t warning_seconds = 60;
  bool retry = false;
  std::vector<std::string> sbatch_options;
};

// Each submission of an output gets a folder within this one.
std::filesystem::path shards_folder(const std::filesystem::path& out);

std::string batch_script(const Submission& submission);

// How many tasks an array may have, given the output of `scontrol show config`.
std::uint64_t array_limit(const std::string& site_config);

// Returns the job ids, that of the merge last. Throws InputError, with nothing left queued, if Slurm refuses.
std::vector<std::string> submit(const Submission& submission);

}  // namespace lpf::runner
