#include "runner/store/hdf5.hpp"

#include <fmt/core.h>
#include <hdf5.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>
#include <vector>

#include "filters/logic/errors.hpp"

namespace lpf::runner {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 16;

std::string system_cause() {
  return std::generic_category().message(errno);
}

}  // namespace

class Hdf5File::Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

Hdf5File::Hdf5File(const std::filesystem::path& path, Mode mode) : name_(path.string()), mode_(mode) {
  H5dont_atexit();  // the library's own clean-up crashes after a failed write
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  if (mode == Mode::read && ::access(path.c_str(), R_OK) != 0) {
    throw InputError(fmt::format("{}: cannot be read: {}", name_, system_cause()));
  }
  const Handle access = own(H5Pcreate(H5P_FILE_ACCESS));
  // Files never change once written, and locks fail on some network file systems.
  check(H5Pset_file_locking(access, false, true));
  // With no chunk cache a full disk fails the write itself, not some later call that hides the error.
  check(H5Pset_cache(access, 0, 0, 0, 0));
  if (mode == Mode::read) {
    id_ = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
    if (id_ < 0)
      throw InputError(
          fmt::format("{}: is not an HDF5 file, or is cut short or damaged; results are in the .h5 file that "
                      "lpf run names",
                      name_));
    return;
  }
  // From this version on, all metadata has checksums.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  check(id_ = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

Hdf5File::~Hdf5File() {
  if (id_ >= 0) H5Fclose(id_);
}

void Hdf5File::close() {
  check(H5Fflush(id_, H5F_SCOPE_LOCAL));
  check(H5Fclose(std::exchange(id_, H5I_INVALID_HID)));
}

void Hdf5File::fail(const std::string& cause) const {
  throw InputError(fmt::format("{}: is damaged: {}", name_, cause));
}

void Hdf5File::check(std::int64_t result) const {
  if (result >= 0) return;
  if (mode_ == Mode::read) fail("a checksum is wrong or a part is missing");
  throw Exhausted(Resource::disk, fmt::format("{} cannot be written: {}", name_, system_cause()));
}

Hdf5File::Handle Hdf5File::own(std::int64_t id) const {
  check(id);
  return Handle(id);
}

Hdf5File::Handle Hdf5File::type_of(const Dataset& dataset) const {
  if (dataset.type == Type::real) return own(H5Tcopy(H5T_NATIVE_DOUBLE));
  if (dataset.type == Type::integer) return own(H5Tcopy(H5T_NATIVE_UINT64));
  if (dataset.type == Type::byte) return own(H5Tcopy(H5T_NATIVE_UINT8));
  Handle text = own(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(text, dataset.width));
  check(H5Tset_strpad(text, H5T_STR_NULLPAD));
  check(H5Tset_cset(text, H5T_CSET_UTF8));
  return text;
}

Hdf5File::Dataset Hdf5File::inspect(const Handle& type, const Handle& space) const {
  const hssize_t points = H5Sget_simple_extent_npoints(space);
  check(points);
  const auto length = static_cast<std::size_t>(points);
  const H5T_class_t family = H5Tget_class(type);
  const std::size_t width = H5Tget_size(type);
  if (family == H5T_FLOAT) return {Type::real, length};
  if (family == H5T_INTEGER)
    return width == 1 ? Dataset{Type::byte, length, 1} : Dataset{Type::integer, length};
  // Width 0 stands for any type that is never written here.
  return {Type::text, length, family == H5T_STRING && H5Tis_variable_str(type) == 0 ? width : 0};
}

bool Hdf5File::has(const std::string& name) const {
  const htri_t found = H5Lexists(id_, name.c_str(), H5P_DEFAULT);
  check(found);
  return found > 0;
}

Attributes Hdf5File::attributes(const std::string& object) const {
  const Handle owner = own(H5Oopen(id_, object.c_str(), H5P_DEFAULT));
  H5O_info_t info;
  check(H5Oget_info2(owner, &info, H5O_INFO_NUM_ATTRS));
  Attributes found;
  for (hsize_t index = 0; index < info.num_attrs; ++index) {
    const Handle attribute =
        own(H5Aopen_by_idx(owner, ".", H5_INDEX_NAME, H5_ITER_NATIVE, index, H5P_DEFAULT, H5P_DEFAULT));
    std::vector<char> name(256);
    check(H5Aget_name(attribute, name.size(), name.data()));
    const Handle type = own(H5Aget_type(attribute));
    const Dataset form = inspect(type, own(H5Aget_space(attribute)));
    if (form.length != 1) continue;
    if (form.type == Type::integer) {
      std::uint64_t number = 0;
      check(H5Aread(attribute, H5T_NATIVE_UINT64, &number));
      found[name.data()] = std::to_string(number);
    } else if (form.type == Type::text && form.width > 0) {
      std::string text(form.width, '\0');
      check(H5Aread(attribute, type, text.data()));
      found[name.data()] = text.substr(0, text.find('\0'));
    } else if (char* text = nullptr; H5Tis_variable_str(type) > 0) {  // as h5py writes them
      check(H5Aread(attribute, type, static_cast<void*>(&text)));
      found[name.data()] = text == nullptr ? "" : text;
      H5free_memory(text);
    }
  }
  return found;
}

Hdf5File::Dataset Hdf5File::dataset(const std::string& name) const {
  const Handle data = own(H5Dopen2(id_, name.c_str(), H5P_DEFAULT));
  const Handle space = own(H5Dget_space(data));
  const Dataset form = inspect(own(H5Dget_type(data)), space);
  if (form.width == 0 || H5Sget_simple_extent_ndims(space) != 1) fail(fmt::format("'{}' is no column", name));
  return form;
}

template <typename Transfer>
void Hdf5File::transfer(const std::string& name, std::size_t first, std::size_t count, Transfer call) const {
  if (count == 0) return;
  const hsize_t start = first;
  const hsize_t length = count;
  const Handle data = own(H5Dopen2(id_, name.c_str(), H5P_DEFAULT));
  const Handle space = own(H5Dget_space(data));
  const Handle stored = own(H5Dget_type(data));
  const Dataset form = inspect(stored, space);
  check(H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, nullptr, &length, nullptr));
  const Handle type = form.type == Type::text ? own(H5Tcopy(stored)) : type_of(form);
  check(call(data, type, own(H5Screate_simple(1, &length, nullptr)), space));
}

void Hdf5File::read(const std::string& name, std::size_t first, std::size_t count, void* out) const {
  transfer(name, first, count, [&](hid_t data, hid_t type, hid_t memory, hid_t space) {
    return H5Dread(data, type, memory, space, H5P_DEFAULT, out);
  });
}

void Hdf5File::write(const std::string& name, std::size_t first, std::size_t count, const void* items) {
  transfer(name, first, count, [&](hid_t data, hid_t type, hid_t memory, hid_t space) {
    return H5Dwrite(data, type, memory, space, H5P_DEFAULT, items);
  });
}

void Hdf5File::shorten(const std::string& name, std::size_t length) {
  const hsize_t extent = length;
  check(H5Dset_extent(own(H5Dopen2(id_, name.c_str(), H5P_DEFAULT)), &extent));
}

void Hdf5File::add_group(const std::string& name) {
  const Handle group = own(H5Gcreate2(id_, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

void Hdf5File::put_attribute(const std::string& object, const std::string& name, const Dataset& form,
                             const void* value) {
  const Handle type = type_of(form);
  const Handle owner = own(H5Oopen(id_, object.c_str(), H5P_DEFAULT));
  const Handle attribute =
      own(H5Acreate2(owner, name.c_str(), type, own(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, value));
}

// Texts have a fixed length, since those of variable length are kept without a checksum.
void Hdf5File::set_attribute(const std::string& object, const std::string& name, const std::string& text) {
  put_attribute(object, name, {Type::text, 1, std::max<std::size_t>(1, text.size())}, text.c_str());
}

void Hdf5File::set_attribute(const std::string& object, const std::string& name, std::uint64_t number) {
  put_attribute(object, name, {Type::integer, 1}, &number);
}

void Hdf5File::add_dataset(const std::string& name, const Dataset& dataset) {
  const hsize_t length = dataset.length;
  const Handle layout = own(H5Pcreate(H5P_DATASET_CREATE));
  if (length > 0) {
    const hsize_t chunk = std::clamp<hsize_t>(chunk_bytes / dataset.width, 1, length);
    check(H5Pset_chunk(layout, 1, &chunk));
    // Text repeats itself; measurements do not, and compressing them would slow the writer.
    if (dataset.type == Type::text || dataset.type == Type::byte) check(H5Pset_deflate(layout, 1));
    check(H5Pset_fletcher32(layout));
  }
  const Handle data =
      own(H5Dcreate2(id_, name.c_str(), type_of(dataset), own(H5Screate_simple(1, &length, nullptr)),
                     H5P_DEFAULT, layout, H5P_DEFAULT));
}

}  // namespace lpf::runner
