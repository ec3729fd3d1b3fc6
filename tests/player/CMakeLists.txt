pkg_check_modules(TEST_X11 REQUIRED IMPORTED_TARGET x11)
find_library(TEST_XTEST Xtst REQUIRED)

add_executable(probe probe/probe_game.c ${PLAYHEAD_STANDALONE_MAIN})
playhead_configure(probe)
set_target_properties(probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(probe PRIVATE playhead::player)

playhead_add_tests(LIBRARIES playhead::player PkgConfig::TEST_X11 ${TEST_XTEST} DEPENDS probe)
target_link_libraries(player_devices_test PRIVATE playhead_window)
target_sources(player_time_stretch_test PRIVATE ${PROJECT_SOURCE_DIR}/src/player/time_stretch.c)
