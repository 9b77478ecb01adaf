# Our own implementations of JDK methods: compiled by javac, then embedded as bytes.
find_package(Java 17 REQUIRED COMPONENTS Development)

file(GLOB sources CONFIGURE_DEPENDS java/dev/bytelift/library/*.java)
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_classes.inc)

add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 17 -g -Xlint:all -Werror -d ${classes} ${sources}
  COMMAND ${CMAKE_COMMAND} -DCLASSES=${classes} -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${sources} embed.cmake
  COMMENT "Compiling and embedding dev.bytelift.library"
  VERBATIM)

add_library(bytelift_library STATIC embedded_classes.cpp ${embedded})
target_include_directories(bytelift_library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
