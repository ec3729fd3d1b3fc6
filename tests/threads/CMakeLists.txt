playhead_add_tests()
