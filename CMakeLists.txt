cmake_minimum_required(VERSION 3.22)
project(lpf VERSION 0.1.0 DESCRIPTION "Belief tracking by logical particle filtering" LANGUAGES C CXX)

option(LPF_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LPF_TEXT "Build the commands that read English; they need link-grammar and WordNet" ON)
option(LPF_WERROR "Treat compiler warnings as errors" OFF)
set(LPF_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Fused multiply-add would make results depend on the node that a job lands on.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${LPF_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC 12 raises these inside the strings and vectors of the standard library and Abseil.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-uninitialized -Wno-stringop-overflow -Wno-array-bounds)
endif()
if(LPF_SANITIZE)
  add_compile_options(-fsanitize=${LPF_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${LPF_SANITIZE})
endif()

add_subdirectory(filters)
if(LPF_TEXT)
  add_subdirectory(filters/text)
endif()
add_subdirectory(runner)
if(LPF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
