# Users lack the shared fmt library, distributions ship no static one, and the header-only form adds seconds to each
# file that formats. So it is compiled here, once.
find_package(fmt REQUIRED)

add_library(bytelift_fmt STATIC fmt.cpp)
get_target_property(headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(bytelift_fmt SYSTEM PUBLIC "$<BUILD_INTERFACE:${headers}>")
target_compile_options(bytelift_fmt PRIVATE $<$<CONFIG:Release>:-O1>)
