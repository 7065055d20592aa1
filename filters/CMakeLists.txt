find_package(TBB REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS logic/*.cpp model/*.cpp methods/*.cpp)
add_library(lpf_filters STATIC ${sources})
add_library(lpf::filters ALIAS lpf_filters)
target_compile_features(lpf_filters PUBLIC cxx_std_23)
target_include_directories(lpf_filters PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(lpf_filters PUBLIC TBB::tbb absl::flat_hash_map absl::flat_hash_set absl::btree fmt::fmt)
# Debian's Abseil includes <ciso646>, at which GCC's library warns, and its assertions lack <cstdint>.
target_compile_options(lpf_filters PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-Wno-cpp -includecstdint>)
# Only Highway's headers are used; methods/simd.hpp says why.
target_include_directories(lpf_filters SYSTEM PRIVATE $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  # These versions moved fmt::join, and later fmt::format, out of the headers that Debian's version has them in.
  target_compile_options(lpf_filters PUBLIC $<BUILD_INTERFACE:-includefmt/ranges.h>)
endif()
