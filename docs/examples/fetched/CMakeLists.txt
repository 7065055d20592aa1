cmake_minimum_required(VERSION 4.4)
project(fetched_example CXX)

set(LPF_URL "" CACHE STRING "The git URL of lpf")
include(FetchContent)
FetchContent_Declare(lpf GIT_REPOSITORY ${LPF_URL} GIT_TAG main)
FetchContent_MakeAvailable(lpf)

add_executable(track_safe ../track_safe.cpp)
target_link_libraries(track_safe PRIVATE lpf::filters)
