find_package(OpenCL REQUIRED)

# JUnit tests load this into child JVMs through OPENCL_LAYERS.
add_library(bytelift_test_layer MODULE layer/cards.cpp layer/faults.cpp layer/termination.cpp layer/test_layer.cpp)
target_include_directories(bytelift_test_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(runtime_tests ${sources})
target_include_directories(runtime_tests PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
target_link_libraries(runtime_tests PRIVATE bytelift_runtime bytelift_fmt doctest_main)
bytelift_join_sources(runtime_tests)
# The tests' own code needs no speed, and doctest's macros are slow to optimise.
target_compile_options(runtime_tests PRIVATE -O0)

add_test(NAME runtime COMMAND runtime_tests)
set_tests_properties(runtime PROPERTIES ENVIRONMENT
                     "POCL_DEVICES=pthread pthread;POCL_MEMORY_LIMIT=1;POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl")
