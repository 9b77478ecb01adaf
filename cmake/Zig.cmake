# The toolchain file of scripts/cross.sh. The folder above the build's holds Zig's compilers for one platform, and the
# libraries that the build needs.
cmake_path(GET CMAKE_BINARY_DIR PARENT_PATH above)
set(BYTELIFT_CROSS_ROOT ${above}/root CACHE PATH "")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES BYTELIFT_CROSS_ROOT)

set(CMAKE_C_COMPILER ${BYTELIFT_CROSS_ROOT}/bin/cc)
set(CMAKE_CXX_COMPILER ${BYTELIFT_CROSS_ROOT}/bin/c++)
foreach(tool ar ranlib rc)
  string(TOUPPER ${tool} name)
  set(CMAKE_${name} ${BYTELIFT_CROSS_ROOT}/bin/${tool} CACHE FILEPATH "")
endforeach()
set(CMAKE_RC_COMPILER ${CMAKE_RC})
# CMake insists on this for macOS, and only installing would run it.
set(CMAKE_INSTALL_NAME_TOOL install_name_tool)
file(GLOB memory_functions ${BYTELIFT_CROSS_ROOT}/lib/memory.o ${BYTELIFT_CROSS_ROOT}/lib/memory.lib)
if(memory_functions)
  set(CMAKE_SHARED_LINKER_FLAGS_INIT "\"${memory_functions}\"")
endif()

set(CMAKE_FIND_ROOT_PATH ${BYTELIFT_CROSS_ROOT})
set(CMAKE_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
