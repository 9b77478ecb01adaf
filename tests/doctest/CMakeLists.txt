find_package(doctest REQUIRED)

add_library(doctest_main STATIC main.cpp)
target_link_libraries(doctest_main PUBLIC doctest::doctest)
target_compile_options(doctest_main PRIVATE -O0)
