# The kernel interface is a library of its own, so that the runtime can use it without the translator.
file(GLOB_RECURSE interface_sources CONFIGURE_DEPENDS src/interface/*.cpp)
add_library(bytelift_interface STATIC ${interface_sources})
target_include_directories(bytelift_interface PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
bytelift_join_sources(bytelift_interface)
target_compile_options(bytelift_interface PRIVATE $<$<CONFIG:Release>:-O2>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(REMOVE_ITEM sources ${interface_sources})
add_library(bytelift_translator STATIC ${sources})
target_include_directories(bytelift_translator PRIVATE src)
target_link_libraries(bytelift_translator PUBLIC bytelift_interface PRIVATE bytelift_library bytelift_fmt)
bytelift_join_sources(bytelift_translator)
# Translation is bound by allocation, so higher levels only make the build slower.
target_compile_options(bytelift_translator PRIVATE $<$<CONFIG:Release>:-O1>)
