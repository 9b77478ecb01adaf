# The check and the class path, for both the command and the jar. Neither is installed as a library.
find_package(nlohmann_json REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(bytelift_check STATIC ${sources})
target_include_directories(bytelift_check PUBLIC . PRIVATE ../src)
target_link_libraries(bytelift_check PUBLIC bytelift_translator bytelift_platform
                      PRIVATE nlohmann_json::nlohmann_json bytelift_fmt)
bytelift_join_sources(bytelift_check)
# Every program unpacks this code with the native library, and few run it.
target_compile_options(bytelift_check PRIVATE $<$<CONFIG:Release>:-Os>)
