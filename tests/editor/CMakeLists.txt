playhead_add_tests(LIBRARIES test_player playhead::workbench DEPENDS playhead)
target_sources(editor_free_camera_test PRIVATE ${PROJECT_SOURCE_DIR}/src/editor/viewport/free_camera.c)
target_link_libraries(editor_command_table_test PRIVATE playhead_tools test_examples)

# `make docs` runs it too.
add_executable(method_reference reference/method_reference.c)
playhead_configure(method_reference)
set_target_properties(method_reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(method_reference PRIVATE playhead_tools)
add_dependencies(editor_command_table_test method_reference)
