# Most of a file's time goes into headers and templates that its neighbours use too, so the files of a folder are
# compiled together. Their local names must therefore differ: a "redefinition" error asks for a new name.
option(BYTELIFT_JOIN_SOURCES "Compile the files of each folder together" ON)

function(bytelift_join_sources target)
  # Larger folders are cut, so that an edit stays quick to compile.
  set(most_files 14)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${BYTELIFT_JOIN_SOURCES} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "[.]cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} folder)
    list(LENGTH files_in_${folder} earlier)
    list(APPEND files_in_${folder} ${source})
    math(EXPR batch "${earlier} / ${most_files}")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}_${batch})
  endforeach()
endfunction()
