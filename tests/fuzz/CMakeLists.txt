add_library(fuzz_readers OBJECT readers.cpp)
target_compile_definitions(fuzz_readers PUBLIC LPF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_readers PUBLIC lpf_config)

add_executable(mutation_tests mutation_test.cpp)
target_link_libraries(mutation_tests PRIVATE fuzz_readers GTest::gmock_main)
gtest_discover_tests(mutation_tests DISCOVERY_MODE PRE_TEST)

# Always compiled, so that they cannot rot; linked only where scripts/fuzz has asked for libFuzzer.
foreach(reader pddl trace bif config)
  if(LPF_SANITIZE MATCHES fuzzer-no-link)
    add_executable(fuzz_${reader} target.cpp)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${reader} OBJECT target.cpp)
  endif()
  target_compile_definitions(fuzz_${reader} PRIVATE LPF_READER=try_${reader})
  target_link_libraries(fuzz_${reader} PRIVATE fuzz_readers)
endforeach()
