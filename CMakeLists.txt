cmake_minimum_required(VERSION 3.22)
project(Bytelift VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)

find_package(fmt REQUIRED)

enable_testing()

add_subdirectory(translator)
foreach(folder translator/library translator/cli runtime jni bench tests/translator tests/runtime tests/fuzz)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

# What ships, without the tests.
add_custom_target(product)
foreach(target bytelift_jni bytelift_command)
  if(TARGET ${target})
    add_dependencies(product ${target})
  endif()
endforeach()
