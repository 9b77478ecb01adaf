find_package(OpenCL REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(bytelift_runtime STATIC ${sources})
target_include_directories(bytelift_runtime PUBLIC include PRIVATE src)
target_link_libraries(bytelift_runtime PUBLIC bytelift_interface
                      PRIVATE OpenCL::OpenCL Threads::Threads bytelift_fmt ${CMAKE_DL_LIBS})
bytelift_join_sources(bytelift_runtime)
target_compile_options(bytelift_runtime PRIVATE $<$<CONFIG:Release>:-O2>)

# spdlog's own header-only target would bring in the shared fmt library, which users do not have.
target_include_directories(bytelift_runtime SYSTEM PRIVATE
                           $<TARGET_PROPERTY:spdlog::spdlog_header_only,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(bytelift_runtime PRIVATE SPDLOG_FMT_EXTERNAL)
