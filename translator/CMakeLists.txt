# The kernel interface is a library of its own, so that the runtime can use it without the translator.
add_library(bytelift_interface STATIC src/interface/footprint.cpp src/interface/host.cpp src/interface/ranges.cpp)
target_include_directories(bytelift_interface PUBLIC include)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp src/support/*.cpp src/classfile/*.cpp src/ir/*.cpp src/lift/*.cpp
     src/analysis/*.cpp src/passes/*.cpp src/opencl/*.cpp)
add_library(bytelift_translator STATIC ${sources})
target_include_directories(bytelift_translator PRIVATE src)
target_link_libraries(bytelift_translator PUBLIC bytelift_interface PRIVATE bytelift_library fmt::fmt-header-only)
