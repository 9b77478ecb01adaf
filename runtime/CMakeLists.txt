find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(bytelift_runtime STATIC ${sources})
target_include_directories(bytelift_runtime PUBLIC include PRIVATE src)
target_link_libraries(bytelift_runtime PUBLIC bytelift_interface
                      PRIVATE Threads::Threads bytelift_fmt ${CMAKE_DL_LIBS})
bytelift_join_sources(bytelift_runtime)
target_compile_options(bytelift_runtime PRIVATE $<$<CONFIG:Release>:-O2>)
# Only the headers: the loader is opened at run time.
target_include_directories(bytelift_runtime SYSTEM PUBLIC ${OpenCL_INCLUDE_DIRS})
