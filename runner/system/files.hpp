// Files that survive a crash, and locks that end with their process.
#pragma once

#include <filesystem>
#include <string_view>

namespace lpf::runner {

// An open file. Throws std::system_error if the call that opened it failed.
class Descriptor {
 public:
  Descriptor(int descriptor, const std::string& name);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();
  operator int() const { return descriptor_; }

 private:
  int descriptor_;
};

// Throws std::system_error, with errno, for a negative result.
void check_call(long result, const std::string& name);

// A file that is written under another name and takes its own only when it is whole and on disk.
class Draft {
 public:
  Draft(std::filesystem::path target, std::filesystem::path draft);
  explicit Draft(const std::filesystem::path& target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::filesystem::path& path() const { return draft_; }
  void publish();

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;
};

// Replaces a file, or leaves it as it was.
void write_file(const std::filesystem::path& path, std::string_view content);

// Held from construction; throws InputError, naming `guarded`, if another process holds it.
class FileLock {
 public:
  FileLock(std::filesystem::path path, const std::filesystem::path& guarded);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  static bool is_held(const std::filesystem::path& path);

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
};

// Where a symbolic link leads; any other path as it is.
std::filesystem::path followed(const std::filesystem::path& path);

// results/a.h5 and ".parts" give results/a.h5.parts.
std::filesystem::path with_suffix(std::filesystem::path path, std::string_view suffix);

}  // namespace lpf::runner
