find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# One program for each folder of tests, so that a change relinks little.
function(lpf_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE ${ARGN} GTest::gmock_main)
  target_compile_definitions(${folder}_tests PRIVATE LPF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # The time goes into the library, so optimising the tests would only slow the build.
  target_compile_options(${folder}_tests PRIVATE -O0)
  gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

lpf_add_tests(logic lpf_filters)
lpf_add_tests(methods lpf_filters)
lpf_add_tests(learning lpf_filters)
lpf_add_tests(model lpf_filters)
lpf_add_tests(runner lpf_runner)
if(LPF_TEXT)
  lpf_add_tests(text lpf_text)
  lpf_add_tests(processes lpf_text)
endif()

file(GLOB benchmark_sources CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(lpf_benchmarks ${benchmark_sources})
target_link_libraries(lpf_benchmarks PRIVATE lpf_runner benchmark::benchmark_main)

add_subdirectory(fuzz)

# Compiled here for the warnings and the linter; tests/end_to_end/test_install.py links and runs them.
add_library(examples OBJECT ../docs/examples/track_safe.cpp ../docs/examples/my_lpf.cpp)
target_link_libraries(examples PRIVATE lpf_filters)
