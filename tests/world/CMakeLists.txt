playhead_add_tests(LIBRARIES Threads::Threads)
target_compile_definitions(test_world PUBLIC C_COMPILER="${CMAKE_C_COMPILER}")
