playhead_add_tests(LIBRARIES PkgConfig::PLAYHEAD_ASSETS)
