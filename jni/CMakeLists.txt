# Only the headers are needed, so a headless JDK will do.
if(DEFINED ENV{JAVA_HOME})
  set(jdk $ENV{JAVA_HOME})
else()
  find_program(BYTELIFT_JAVAC javac REQUIRED)
  file(REAL_PATH ${BYTELIFT_JAVAC} javac)
  cmake_path(GET javac PARENT_PATH jdk_programs)
  cmake_path(GET jdk_programs PARENT_PATH jdk)
endif()
find_path(BYTELIFT_JNI_INCLUDE jni.h HINTS ${jdk}/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)

# The Java sources are the schema of all that crosses JNI.
find_package(Java 17 REQUIRED COMPONENTS Development)
set(java_folder ${PROJECT_SOURCE_DIR}/java/core/src/main/java)
file(GLOB_RECURSE java_sources CONFIGURE_DEPENDS ${java_folder}/*.java)
add_custom_command(
  OUTPUT schema.stamp
  BYPRODUCTS schema.inc native_methods.inc
  COMMAND ${Java_JAVA_EXECUTABLE} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
          ${CMAKE_CURRENT_SOURCE_DIR}/GenerateSchema.java ${java_folder} ${CMAKE_CURRENT_BINARY_DIR}
  COMMAND ${CMAKE_COMMAND} -E touch schema.stamp
  DEPENDS GenerateSchema.java ${java_sources}
  COMMENT "Generating the JNI schema"
  VERBATIM)
add_custom_target(bytelift_jni_schema DEPENDS schema.stamp)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(bytelift_jni SHARED ${sources})
add_dependencies(bytelift_jni bytelift_jni_schema)
target_include_directories(bytelift_jni PRIVATE src ${CMAKE_CURRENT_BINARY_DIR})
# This finds a native method that Java no longer declares.
target_compile_options(bytelift_jni PRIVATE $<IF:$<CXX_COMPILER_ID:GNU>,-Wmissing-declarations,-Wmissing-prototypes>)
target_include_directories(bytelift_jni SYSTEM PRIVATE ${BYTELIFT_JNI_INCLUDE})
target_link_libraries(bytelift_jni PRIVATE bytelift_runtime bytelift_check bytelift_translator bytelift_fmt)
bytelift_join_sources(bytelift_jni)
target_compile_options(bytelift_jni PRIVATE $<$<CONFIG:Release>:-O2>)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # The library must load wherever the jar goes.
  target_link_options(bytelift_jni PRIVATE -static-libstdc++ -static-libgcc -Wl,--no-undefined
                      -Wl,--gc-sections -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
elseif(WIN32)
  set_target_properties(bytelift_jni PROPERTIES PREFIX "")
endif()
