#include "runner/store/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

namespace lpf::runner {

namespace fs = std::filesystem;

Output::Output(const fs::path& path) : path_(followed(path)), parts_(with_suffix(path_, ".parts")) {
  if (!path_.has_filename() || (fs::exists(path_) && !fs::is_regular_file(path_))) {
    throw InputError(fmt::format("{}: the output has to be an ordinary file", path.string()));
  }
  lock_.emplace(parts_ / "lock", path);
  if (has_parts()) last_part_ = std::strtoull(files_of(path_).back().stem().c_str(), nullptr, 10);
}

Output::~Output() {
  unlink((parts_ / "draft").c_str());  // left by a process that was killed
  lock_.reset();
  rmdir(parts_.c_str());  // fails, rightly, if parts are left
}

bool Output::is_busy(const fs::path& path) {
  return FileLock::is_held(with_suffix(followed(path), ".parts") / "lock");
}

bool Output::has_parts() const {
  const std::vector<fs::path> files = files_of(path_);
  return !files.empty() && files.back() != path_;
}

void Output::save_part(const Attributes& attributes, const Table& runs, const Table& trials) {
  Draft draft(parts_ / fmt::format("{:08}.h5", ++last_part_), parts_ / "draft");
  ResultWriter writer(draft.path(), attributes);
  writer.add_table("runs", runs);
  writer.add_table("trials", trials);
  writer.close();
  draft.publish();
}

void Output::join(const Results& results, const Attributes& attributes) {
  Draft draft(path_, parts_ / "draft");
  ResultWriter writer(draft.path(), attributes);
  for (const std::string table : {"runs", "trials"}) {
    const Shape shape = results.shape(table);
    writer.start_table(table, shape);
    results.scan(table, shape, [&](const Table& rows) { writer.append(rows); });
  }
  writer.close();
  draft.publish();
  // Oldest first, so that after a crash the newest plan still comes last.
  for (const fs::path& file : files_of(path_)) {
    if (file != path_) fs::remove(file);
  }
}

fs::path Output::set_aside() {
  fs::path aside;
  for (int number = 1; aside.empty() || fs::exists(aside) || !files_of(aside).empty(); ++number) {
    aside = fs::path(path_).replace_extension(fmt::format(".{}{}", number, path_.extension().string()));
  }
  for (const fs::path& file : files_of(path_)) {
    const fs::path target = file == path_ ? aside : with_suffix(aside, ".parts") / file.filename();
    fs::create_directories(fs::absolute(target).parent_path());
    fs::rename(file, target);
  }
  return aside;
}

}  // namespace lpf::runner
