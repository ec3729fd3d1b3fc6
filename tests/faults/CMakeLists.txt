playhead_add_tests(LIBRARIES test_fuzz DEPENDS playhead playhead-host)
