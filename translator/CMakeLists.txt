# The kernel interface is a library of its own, so that the runtime can use it without the translator.
add_library(bytelift_interface STATIC src/interface/footprint.cpp src/interface/host.cpp src/interface/ranges.cpp
            src/interface/thread_grid.cpp src/interface/tiling.cpp)
target_include_directories(bytelift_interface PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp src/support/*.cpp src/classfile/*.cpp src/ir/*.cpp src/lift/*.cpp
     src/analysis/*.cpp src/passes/*.cpp src/variant/*.cpp src/opencl/*.cpp)
add_library(bytelift_translator STATIC ${sources})
target_include_directories(bytelift_translator PRIVATE src)
target_link_libraries(bytelift_translator PUBLIC bytelift_interface
                      PRIVATE bytelift_library $<BUILD_INTERFACE:fmt::fmt-header-only>)
# Translation is bound by allocation, so higher levels only make the build slower.
target_compile_options(bytelift_translator PRIVATE $<$<CONFIG:Release>:-O1>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees an overlap in every "text" + std::string (GCC bug 105329).
  target_compile_options(bytelift_translator PRIVATE -Wno-restrict)
endif()
