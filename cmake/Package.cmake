# What "cmake --install" and CPack deliver: the command, and the translator as a library with a CMake package.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bytelift)
install(TARGETS bytelift_translator bytelift_interface bytelift_library bytelift_fmt EXPORT bytelift-targets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY translator/include/bytelift TYPE INCLUDE)
install(EXPORT bytelift-targets FILE bytelift-config.cmake NAMESPACE Bytelift:: DESTINATION ${package_folder})
write_basic_package_version_file(bytelift-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/bytelift-config-version.cmake DESTINATION ${package_folder})

# The command looks for the jars in the folder above its own, so it gets a home of its own and a link.
set(home ${CMAKE_INSTALL_LIBDIR}/bytelift)
set(BYTELIFT_JAR_FOLDER ${PROJECT_SOURCE_DIR}/build/dist CACHE PATH "Where Maven's jars are, to install them too")
install(TARGETS bytelift_command DESTINATION ${home}/bin)
install(FILES ${BYTELIFT_JAR_FOLDER}/bytelift.jar ${BYTELIFT_JAR_FOLDER}/bytelift-aparapi.jar DESTINATION ${home}
        OPTIONAL)
file(RELATIVE_PATH command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/bytelift/bin/bytelift)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/link)
file(CREATE_LINK ${command} ${PROJECT_BINARY_DIR}/link/bytelift SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/link/bytelift TYPE BIN)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/bytelift)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/bytelift)

set(CPACK_PACKAGE_NAME bytelift)
set(CPACK_PACKAGE_CONTACT Bytelift)
set(CPACK_PACKAGE_DESCRIPTION "Translates Java kernels to OpenCL C: a command, a C++ library and the jars.")
string(TOLOWER bytelift-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR TGZ)
find_program(BYTELIFT_SHLIBDEPS dpkg-shlibdeps)
find_program(BYTELIFT_FILE file)
if(BYTELIFT_SHLIBDEPS AND BYTELIFT_FILE)
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ocl-icd-libopencl1)
endif()
include(CPack)
