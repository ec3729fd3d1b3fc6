playhead_add_tests(LIBRARIES playhead_memory test_player PkgConfig::PLAYHEAD_TOOLS)

find_library(PLAYHEAD_LUA_LIBRARY lua REQUIRED)
find_path(PLAYHEAD_LUA_INCLUDE_DIR lauxlib.h REQUIRED)
target_compile_definitions(migration_untyped_values_test PRIVATE
  LUA_LIBRARY="${PLAYHEAD_LUA_LIBRARY}" LUA_INCLUDE_DIR="${PLAYHEAD_LUA_INCLUDE_DIR}")
