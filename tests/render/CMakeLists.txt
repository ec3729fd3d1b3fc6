playhead_add_tests(LIBRARIES test_world playhead::player)
target_link_libraries(render_unlit_test PRIVATE PkgConfig::PLAYHEAD_ASSETS)
