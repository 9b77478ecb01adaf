# The kernel interface is a library of its own, so that the runtime can use it without the translator.
add_library(bytelift_interface STATIC src/interface/footprint.cpp src/interface/host.cpp src/interface/ranges.cpp)
target_include_directories(bytelift_interface PUBLIC include)
