find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_executable(bytelift_floors floors.cpp)
target_compile_definitions(bytelift_floors PRIVATE
  CL_HPP_ENABLE_EXCEPTIONS CL_HPP_CL_1_2_DEFAULT_BUILD
  CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)
target_link_libraries(bytelift_floors PRIVATE OpenCL::OpenCL)

# Boost.Compute is slow to compile and only the benchmark needs it.
add_executable(bytelift_algorithm_peers EXCLUDE_FROM_ALL algorithm_peers.cpp)
target_compile_definitions(bytelift_algorithm_peers PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(bytelift_algorithm_peers PRIVATE OpenCL::OpenCL Threads::Threads)
