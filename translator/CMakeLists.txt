# The kernel interface and the cost model are a library of their own, so that the runtime needs no translator.
# The headers in internal/ are for the runtime and the command, and are not installed.
file(GLOB_RECURSE interface_sources CONFIGURE_DEPENDS src/interface/*.cpp src/cost/*.cpp)
add_library(bytelift_interface STATIC ${interface_sources})
target_include_directories(bytelift_interface PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/internal> PRIVATE src)
target_link_libraries(bytelift_interface PRIVATE bytelift_fmt)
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
