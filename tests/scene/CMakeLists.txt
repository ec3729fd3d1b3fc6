playhead_add_tests(LIBRARIES test_examples)

# `make docs` runs it too.
add_executable(key_reference reference/key_reference.c)
playhead_configure(key_reference)
set_target_properties(key_reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(key_reference PRIVATE playhead::core_static)
add_dependencies(scene_reference_test key_reference)
add_dependencies(scene_limit_test playhead)
