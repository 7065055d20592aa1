// A thin layer over HDF5's C API: one-dimensional datasets and attributes, with every call checked.
// A file that cannot be read gives InputError; one that cannot be written, Exhausted.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace lpf::runner {

using Attributes = std::map<std::string, std::string>;

class Hdf5File {
 public:
  enum class Mode { read, create };
  enum class Type { real, integer, byte, text };

  struct Dataset {
    Type type;
    std::size_t length = 0;
    std::size_t width = 8;  // the bytes of one item; texts are padded with zeros
  };

  Hdf5File(const std::filesystem::path& path, Mode mode);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] Attributes attributes(const std::string& object) const;  // numbers come as text
  [[nodiscard]] Dataset dataset(const std::string& name) const;
  void read(const std::string& name, std::size_t first, std::size_t count, void* out) const;

  void add_group(const std::string& name);
  void set_attribute(const std::string& object, const std::string& name, const std::string& text);
  void set_attribute(const std::string& object, const std::string& name, std::uint64_t number);
  void add_dataset(const std::string& name, const Dataset& dataset);
  void write(const std::string& name, std::size_t first, std::size_t count, const void* items);
  void shorten(const std::string& name, std::size_t length);
  void close();  // only if this returns is the file whole

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  class Handle;
  void check(std::int64_t result) const;
  [[nodiscard]] Handle own(std::int64_t id) const;
  [[nodiscard]] Handle type_of(const Dataset& dataset) const;
  [[nodiscard]] Dataset inspect(const Handle& type, const Handle& space) const;
  void put_attribute(const std::string& object, const std::string& name, const Dataset& form,
                     const void* value);
  template <typename Transfer>
  void transfer(const std::string& name, std::size_t first, std::size_t count, Transfer call) const;

  std::string name_;
  Mode mode_;
  std::int64_t id_ = -1;
};

}  // namespace lpf::runner
