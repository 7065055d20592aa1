find_package(PkgConfig REQUIRED)
pkg_check_modules(LINK_GRAMMAR REQUIRED IMPORTED_TARGET link-grammar)
find_package(pugixml REQUIRED)
find_path(LPF_WORDNET_DIR data.verb PATHS /usr/share/wordnet /usr/local/share/wordnet REQUIRED
          DOC "The folder of WordNet 3.0's database files")

# The data files become string literals, so that an installed lpf works wherever it is put.
file(GLOB data_files CONFIGURE_DEPENDS data/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${data_files})
set(entries "")
foreach(path IN LISTS data_files)
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND entries "{\"${name}\", R\"shipped(${text})shipped\"},\n")
endforeach()
file(CONFIGURE OUTPUT shipped_files.inc CONTENT "@entries@" @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(lpf_text STATIC ${sources})
add_library(lpf::text ALIAS lpf_text)
target_include_directories(lpf_text PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(lpf_text PUBLIC LPF_TEXT PRIVATE LPF_WORDNET_DIR="${LPF_WORDNET_DIR}")
target_link_libraries(lpf_text PUBLIC lpf_filters PRIVATE PkgConfig::LINK_GRAMMAR pugixml::pugixml)
