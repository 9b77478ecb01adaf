# A user's project. scripts/consumers copies it out of the checkout and builds it there.
cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES CXX)

if(BYTELIFT_URL)
  include(FetchContent)
  FetchContent_Declare(Bytelift GIT_REPOSITORY ${BYTELIFT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Bytelift)
else()
  find_package(Bytelift 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE Bytelift::translator)

add_executable(frozen_consumer frozen/release_0_1.cpp)
target_link_libraries(frozen_consumer PRIVATE Bytelift::translator)
