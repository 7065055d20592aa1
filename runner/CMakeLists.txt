find_package(absl REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
# Debian's shared HDF5 loads curl and thirty more libraries, which would slow the start of every command.
option(HDF5_USE_STATIC_LIBRARIES "Link HDF5 statically" ON)
find_package(HDF5 REQUIRED COMPONENTS C)

# The config reader stands apart, so that it can be fuzzed without building the rest.
file(GLOB config_sources CONFIGURE_DEPENDS config/*.cpp)
add_library(lpf_config STATIC ${config_sources})
target_link_libraries(lpf_config PUBLIC lpf_filters PRIVATE nlohmann_json::nlohmann_json absl::strings)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp ${config_sources})
add_library(lpf_runner STATIC ${sources})
add_library(lpf::runner ALIAS lpf_runner)
target_link_libraries(lpf_runner PUBLIC lpf_config PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(lpf_runner PRIVATE LPF_VERSION="${PROJECT_VERSION}")
target_include_directories(lpf_runner SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
target_link_libraries(lpf_runner PRIVATE absl::strings ${HDF5_LIBRARIES})
target_link_options(lpf_runner INTERFACE LINKER:--as-needed)

# oneTBB's flow graph casts a task after destroying it, which this one check would report.
set_source_files_properties(sweep/graph.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(lpf_runner PRIVATE ${generated})
add_custom_target(lpf_commit BYPRODUCTS ${generated}/lpf_commit.hpp
                  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DHEADER=${generated}/lpf_commit.hpp
                          -P ${CMAKE_CURRENT_SOURCE_DIR}/store/commit.cmake)
add_dependencies(lpf_runner lpf_commit)

# The plotting script is built in, so that the program works wherever it is installed.
find_program(LPF_PYTHON python3 HINTS /usr/bin DOC "The Python that draws the figures of lpf report")
set(python $<IF:$<BOOL:${LPF_PYTHON}>,${LPF_PYTHON},python3>)
target_compile_definitions(lpf_runner PRIVATE LPF_PYTHON="${python}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS analysis/figures.py)
file(READ analysis/figures.py script)
file(CONFIGURE OUTPUT ${generated}/lpf_figures.hpp @ONLY
     CONTENT "inline constexpr const char* figures_script = R\"python(@script@)python\";\n")

add_executable(lpf main.cpp)
target_link_libraries(lpf PRIVATE lpf_runner)
if(LPF_TEXT)
  target_link_libraries(lpf_runner PUBLIC lpf_text)
endif()

# Later versions of HDF5 give the same names other meanings unless asked for those of 1.10.
if(HDF5_VERSION VERSION_GREATER_EQUAL 1.12)
  set_source_files_properties(store/hdf5.cpp PROPERTIES COMPILE_DEFINITIONS H5_USE_110_API)
endif()
