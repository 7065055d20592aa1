// Reads labelled processes, laid out as ProPara's are: a folder with two tab-separated files.
//
//   sentences.tsv   process, step (from 1), sentence
//   answers.tsv     process, step, entity, action, location before, location after
//
// A location is "-" while the entity does not exist and "?" where it is unknown. The action follows
// from the two locations, so it is not read.
#pragma once

#include <filesystem>
#include <vector>

#include "filters/text/process/process.hpp"

namespace lpf::text {

std::vector<LabelledProcess> read_labelled(const std::filesystem::path& folder);

}  // namespace lpf::text
