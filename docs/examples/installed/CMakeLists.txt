cmake_minimum_required(VERSION 4.4)
project(installed_example CXX)

find_package(lpf 0.1 REQUIRED COMPONENTS runner)

add_executable(track_safe ../track_safe.cpp)
target_link_libraries(track_safe PRIVATE lpf::filters)

add_executable(my_lpf ../my_lpf.cpp)
target_link_libraries(my_lpf PRIVATE lpf::runner)
