# Every system call of the runtime, the check and the command.
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(WIN32)
  file(GLOB system_sources CONFIGURE_DEPENDS windows/*.cpp)
else()
  file(GLOB system_sources CONFIGURE_DEPENDS posix/*.cpp)
endif()
add_library(bytelift_platform STATIC ${sources} ${system_sources})
target_include_directories(bytelift_platform PUBLIC ..)
target_link_libraries(bytelift_platform PRIVATE Threads::Threads ${CMAKE_DL_LIBS} $<$<BOOL:${WIN32}>:advapi32>
                                                $<$<BOOL:${WIN32}>:shell32>)
bytelift_join_sources(bytelift_platform)
target_compile_options(bytelift_platform PRIVATE $<$<CONFIG:Release>:-O1>)
