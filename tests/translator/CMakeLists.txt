find_package(Java 17 REQUIRED COMPONENTS Development)

file(GLOB fixtures CONFIGURE_DEPENDS fixtures/*.java)
list(APPEND fixtures ${PROJECT_SOURCE_DIR}/tests/consumer/java/src/main/java/consumer/Product.java)
file(GLOB_RECURSE api CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/java/core/src/main/java/dev/*.java)
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
add_custom_command(
  OUTPUT ${classes}/fixtures/Loops.class
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 17 -g -encoding UTF-8 -Xlint:all -Werror -d ${classes} ${fixtures} ${api}
  DEPENDS ${fixtures}
  COMMENT "Compiling the translator's fixtures"
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(translator_tests ${sources} ${classes}/fixtures/Loops.class)
target_include_directories(translator_tests PRIVATE ${PROJECT_SOURCE_DIR}/translator/src)
target_link_libraries(translator_tests PRIVATE bytelift_translator bytelift_fmt doctest_main)
bytelift_join_sources(translator_tests)
target_compile_definitions(translator_tests PRIVATE FIXTURE_CLASSES="${classes}")
# The tests' own code needs no speed, and doctest's macros are slow to optimise.
target_compile_options(translator_tests PRIVATE -O0)

add_test(NAME translator COMMAND translator_tests)

# scripts/consumers also builds this against the installed package.
add_executable(frozen_consumer ../consumer/cmake/frozen/release_0_1.cpp)
target_link_libraries(frozen_consumer PRIVATE Bytelift::translator)
target_compile_options(frozen_consumer PRIVATE -O0)
add_test(NAME frozen_consumer COMMAND frozen_consumer ${classes})
