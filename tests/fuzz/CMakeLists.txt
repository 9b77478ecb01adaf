# libFuzzer's targets. scripts/fuzz builds them, and the C++ tests, with Clang and its sanitizers.
# Other builds only list their sources, for the linters.
option(BYTELIFT_SANITIZED "This is the build of scripts/fuzz" OFF)
option(BYTELIFT_JOIN_SOURCES "That build compiles each folder as one file" ON)

set(cli ${PROJECT_SOURCE_DIR}/translator/cli)
add_library(fuzz_support STATIC EXCLUDE_FROM_ALL ${cli}/class_path.cpp ${cli}/files.cpp)
target_include_directories(fuzz_support PUBLIC ${cli} ${PROJECT_SOURCE_DIR}/translator/src)
target_include_directories(fuzz_support SYSTEM PRIVATE ${ZIP_INCLUDE_DIR})
target_link_libraries(fuzz_support PUBLIC bytelift_translator ${ZIP_LIBRARY})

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
  # Parsing the same headers again would take most of the time, so the files of each folder are compiled as one.
  foreach(target bytelift_translator bytelift_interface bytelift_runtime fuzz_support translator_tests runtime_tests)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${BYTELIFT_JOIN_SOURCES} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    get_target_property(home ${target} SOURCE_DIR)
    list(FILTER sources EXCLUDE REGEX "main.cpp$")
    foreach(source ${sources})
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${home})
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
endif()
