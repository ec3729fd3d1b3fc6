find_library(PLAYHEAD_LUA_LIBRARY lua REQUIRED)
find_path(PLAYHEAD_LUA_INCLUDE_DIR lauxlib.h REQUIRED)
target_include_directories(bench SYSTEM PRIVATE ${PLAYHEAD_LUA_INCLUDE_DIR})
target_link_libraries(bench PRIVATE ${PLAYHEAD_LUA_LIBRARY})
set_source_files_properties(memory_bench.c PROPERTIES COMPILE_DEFINITIONS
  "LUA_LIBRARY=\"${PLAYHEAD_LUA_LIBRARY}\";LUA_INCLUDE_DIR=\"${PLAYHEAD_LUA_INCLUDE_DIR}\"")
