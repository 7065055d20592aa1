// Who made a result file, where and when.
#pragma once

#include "runner/config/config.hpp"
#include "runner/store/hdf5.hpp"

namespace lpf::runner {

// name, config, version, commit, commit_time, build, host and created.
Attributes provenance(const Config& config);

// An attribute, or "" if it is not there.
std::string attribute(const Attributes& attributes, const std::string& name);

}  // namespace lpf::runner
