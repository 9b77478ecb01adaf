# Only Khronos's headers are needed: the loader is opened at run time.
find_path(BYTELIFT_OPENCL_INCLUDE CL/opencl.hpp REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/runtime/src/platform/")
add_library(bytelift_runtime STATIC ${sources})
target_include_directories(bytelift_runtime PUBLIC include PRIVATE src)
target_link_libraries(bytelift_runtime PUBLIC bytelift_interface
                      PRIVATE Threads::Threads bytelift_fmt bytelift_platform)
bytelift_join_sources(bytelift_runtime)
target_compile_options(bytelift_runtime PRIVATE $<$<CONFIG:Release>:-O2>)
target_include_directories(bytelift_runtime SYSTEM PUBLIC ${BYTELIFT_OPENCL_INCLUDE})
if(APPLE)
  # The bindings ask for Apple's headers, which would clash with Khronos's.
  file(CONFIGURE OUTPUT apple/OpenCL/opencl.h CONTENT "#include <CL/opencl.h>\n")
  target_include_directories(bytelift_runtime SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/apple)
endif()
