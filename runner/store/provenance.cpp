#include "runner/store/provenance.hpp"

#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <ctime>
#include <fstream>
#include <sstream>

#include "lpf_commit.hpp"
#include "runner/config/hash.hpp"

namespace lpf::runner {
namespace {

// A commit says nothing of uncommitted edits, compiler flags or a user's own methods; the program does.
std::string build_hash() {
  std::ostringstream program;
  program << std::ifstream("/proc/self/exe", std::ios::binary).rdbuf();
  return fmt::format("{:016x}", hash_text(program.view()));
}

}  // namespace

Attributes provenance(const Config& config) {
  utsname machine{};
  uname(&machine);
  return {{"name", config.name()},
          {"config", to_text(config.json)},
          {"version", LPF_VERSION},
          {"commit", LPF_COMMIT},
          {"commit_time", LPF_COMMIT_TIME},
          {"build", build_hash()},
          {"host", machine.nodename},
          {"created", fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(std::time(nullptr)))}};
}

std::string attribute(const Attributes& attributes, const std::string& name) {
  const auto entry = attributes.find(name);
  return entry == attributes.end() ? "" : entry->second;
}

}  // namespace lpf::runner
