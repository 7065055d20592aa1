find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(lpf_runner STATIC ${sources})
add_library(lpf::runner ALIAS lpf_runner)
target_link_libraries(lpf_runner PUBLIC lpf_filters PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(lpf_runner PRIVATE LPF_VERSION="${PROJECT_VERSION}")

add_executable(lpf main.cpp)
target_link_libraries(lpf PRIVATE lpf_runner)
