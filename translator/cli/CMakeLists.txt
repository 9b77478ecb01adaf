find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
# libzip's own CMake package insists on its command-line tools, which Debian ships separately.
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bytelift_command ${sources})
set_target_properties(bytelift_command PROPERTIES
  OUTPUT_NAME bytelift
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_compile_definitions(bytelift_command PRIVATE BYTELIFT_VERSION="${PROJECT_VERSION}")
target_include_directories(bytelift_command SYSTEM PRIVATE ${ZIP_INCLUDE_DIR})
target_link_libraries(bytelift_command PRIVATE
  bytelift_check CLI11::CLI11 nlohmann_json::nlohmann_json bytelift_fmt ${ZIP_LIBRARY})
bytelift_join_sources(bytelift_command)
# None of this code is hot, and its header-only libraries are slow to optimise.
target_compile_options(bytelift_command PRIVATE -O0)
