#include "runner/system/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>

#include "filters/logic/errors.hpp"

namespace lpf::runner {
namespace {

namespace fs = std::filesystem;

void sync_to_disk(const fs::path& path) {
  check_call(fsync(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC), path)), path);
}

void create_folder_of(const fs::path& path) {
  fs::create_directories(fs::absolute(path).parent_path());
}

int open_lock(const fs::path& path) {
  create_folder_of(path);
  return open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
}

}  // namespace

void check_call(long result, const std::string& name) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), name);
}

Descriptor::Descriptor(int descriptor, const std::string& name) : descriptor_(descriptor) {
  check_call(descriptor, name);
}

Descriptor::~Descriptor() {
  close(descriptor_);
}

Draft::Draft(fs::path target, fs::path draft) : target_(std::move(target)), draft_(std::move(draft)) {
  std::signal(SIGXFSZ, SIG_IGN);  // a write past `ulimit -f` then fails, rather than killing us
  create_folder_of(draft_);
}

Draft::Draft(const fs::path& target) : Draft(target, with_suffix(target, fmt::format(".{}.tmp", getpid()))) {}

Draft::~Draft() {
  unlink(draft_.c_str());
}

void Draft::publish() {
  sync_to_disk(draft_);
  fs::rename(draft_, target_);
  sync_to_disk(fs::absolute(target_).parent_path());
}

void write_file(const fs::path& path, std::string_view content) {
  Draft draft(path);
  std::ofstream file(draft.path(), std::ios::binary);
  check_call(file << content << std::flush ? 0 : -1, path);
  draft.publish();
}

FileLock::FileLock(fs::path path, const fs::path& guarded)
    : path_(std::move(path)), descriptor_(open_lock(path_), path_) {
  struct flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  const int result = fcntl(descriptor_, F_OFD_SETLK, &whole);
  if (errno != EAGAIN && errno != EACCES) check_call(result, path_);
  // The last holder may have removed the file after we opened it; a lock on that would guard nothing.
  struct stat state{};
  check_call(fstat(descriptor_, &state), path_);
  if (result < 0 || state.st_nlink == 0) {
    throw InputError(fmt::format("{}: another lpf is writing it", guarded.string()));
  }
}

FileLock::~FileLock() {
  unlink(path_.c_str());
}

bool FileLock::is_held(const fs::path& path) {
  const int opened = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (opened < 0) return false;
  struct flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  check_call(fcntl(Descriptor(opened, path), F_OFD_GETLK, &whole), path);
  return whole.l_type != F_UNLCK;
}

fs::path followed(const fs::path& path) {
  return fs::is_symlink(path) ? fs::weakly_canonical(path.parent_path() / fs::read_symlink(path)) : path;
}

fs::path with_suffix(fs::path path, std::string_view suffix) {
  return path += suffix;
}

}  // namespace lpf::runner
