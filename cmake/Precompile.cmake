# Parsing the standard library again would be a third of the time that each file takes.
#
# bytelift_precompile(TARGET [HEADER...]) precompiles what most files include, and the given headers.
function(bytelift_precompile target)
  set(headers algorithm array cmath deque functional map memory optional ranges set span string unordered_map variant
      vector)
  list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
  target_precompile_headers(${target} PRIVATE ${headers} ${ARGN})
endfunction()
