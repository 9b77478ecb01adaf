cmake_minimum_required(VERSION 3.22)
project(Bytelift VERSION 0.1.0 DESCRIPTION "Ordinary Java on GPUs and CPUs through OpenCL" LANGUAGES CXX)
include(GNUInstallDirs)

option(BYTELIFT_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
cmake_dependent_option(BYTELIFT_TESTS "Build the C++ tests and the benchmark, which need Linux" ON
                       "CMAKE_SYSTEM_NAME STREQUAL Linux;NOT CMAKE_CROSSCOMPILING" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra $<$<BOOL:${BYTELIFT_WERROR}>:-Werror> -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees an overlap in every "text" + std::string (GCC bug 105329).
  add_compile_options(-Wno-restrict)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Constants must be folded as Java computes them, and here a product and a sum would be fused.
  add_compile_options(-ffp-contract=off)
endif()
if(MINGW)
  # Users have none of its libraries.
  add_link_options(-static)
endif()

include(cmake/JoinSources.cmake)

add_subdirectory(translator/fmt)
add_subdirectory(translator)
add_subdirectory(translator/library)
add_library(Bytelift::translator ALIAS bytelift_translator)
set_target_properties(bytelift_translator PROPERTIES EXPORT_NAME translator)
target_compile_features(bytelift_translator INTERFACE cxx_std_20)

# Inside another project's build there is only the library, which needs no OpenCL.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

enable_testing()

set(folders runtime/src/platform translator/check translator/cli runtime jni)
if(BYTELIFT_TESTS)
  list(APPEND folders bench tests/doctest tests/translator tests/runtime tests/fuzz tests/platforms)
endif()
foreach(folder IN LISTS folders)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

# scripts/consumers builds this elsewhere. Here it is only listed for the linters.
add_executable(consumer EXCLUDE_FROM_ALL tests/consumer/cmake/consumer.cpp)
target_link_libraries(consumer PRIVATE Bytelift::translator)

# What ships, without the tests.
add_custom_target(product)
foreach(target bytelift_jni bytelift_command)
  if(TARGET ${target})
    add_dependencies(product ${target})
  endif()
endforeach()

include(cmake/Package.cmake)
