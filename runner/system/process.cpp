#include "runner/system/process.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "filters/logic/errors.hpp"
#include "runner/system/files.hpp"

namespace lpf::runner {

ProcessResult run_process(std::vector<std::string> words, const std::string& input) {
  // Files in memory rather than pipes, so that neither side can block the other.
  const Descriptor in(memfd_create("input", MFD_CLOEXEC), "memfd_create");
  const Descriptor out(memfd_create("output", MFD_CLOEXEC), "memfd_create");
  check_call(pwrite(in, input.data(), input.size(), 0), words[0]);
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw InputError(
        fmt::format("lpf: cannot run '{}': {}", words[0], std::generic_category().message(error)));
  }
  int state = 0;
  check_call(waitpid(child, &state, 0), words[0]);
  ProcessResult result{WIFEXITED(state) ? WEXITSTATUS(state) : 128 + WTERMSIG(state),
                       std::string(lseek(out, 0, SEEK_END), '\0')};
  check_call(pread(out, result.output.data(), result.output.size(), 0), words[0]);
  return result;
}

}  // namespace lpf::runner
