# libFuzzer's targets. scripts/fuzz builds them, and the C++ tests, with Clang and its sanitizers.
# Other builds only list their sources, for the linters.
option(BYTELIFT_SANITIZED "This is the build of scripts/fuzz" OFF)

set(cli ${PROJECT_SOURCE_DIR}/translator/cli)
set(check ${PROJECT_SOURCE_DIR}/translator/check)
file(GLOB class_path CONFIGURE_DEPENDS ${check}/classpath/*.cpp)
add_library(fuzz_support STATIC EXCLUDE_FROM_ALL ${cli}/libzip.cpp ${class_path})
target_include_directories(fuzz_support PUBLIC ${cli} ${check} ${PROJECT_SOURCE_DIR}/translator/src)
target_include_directories(fuzz_support SYSTEM PRIVATE ${ZIP_INCLUDE_DIR})
target_link_libraries(fuzz_support PUBLIC bytelift_translator bytelift_platform ${ZIP_LIBRARY})
bytelift_join_sources(fuzz_support)

set(fuzzers class_file_fuzzer jar_fuzzer translator_fuzzer)
foreach(fuzzer ${fuzzers})
  add_executable(${fuzzer} EXCLUDE_FROM_ALL ${fuzzer}.cpp)
  target_link_libraries(${fuzzer} PRIVATE fuzz_support)
  target_link_options(${fuzzer} PRIVATE -fsanitize=fuzzer)
endforeach()

if(BYTELIFT_SANITIZED)
  foreach(target bytelift_translator bytelift_interface fuzz_support)
    # Edges alone guide the search, because tracing comparisons is slow.
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth)
  endforeach()
endif()
