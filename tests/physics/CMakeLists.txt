include(${PROJECT_SOURCE_DIR}/bench/workloads.cmake)
playhead_add_tests(LIBRARIES workloads test_world)
