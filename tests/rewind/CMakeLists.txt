find_library(PLAYHEAD_LUA_LIBRARY lua REQUIRED)
find_path(PLAYHEAD_LUA_INCLUDE_DIR lauxlib.h REQUIRED)

playhead_add_tests(LIBRARIES playhead_memory test_workbench DEPENDS playhead)
target_compile_definitions(rewind_plain_c_test PRIVATE
  LUA_LIBRARY="${PLAYHEAD_LUA_LIBRARY}" LUA_INCLUDE_DIR="${PLAYHEAD_LUA_INCLUDE_DIR}")
target_compile_definitions(rewind_wisps_test PRIVATE LUA_INCLUDE_DIR="${PLAYHEAD_LUA_INCLUDE_DIR}")
