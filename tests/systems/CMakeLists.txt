playhead_add_tests(LIBRARIES test_world playhead::player)
target_link_libraries(systems_storage_test PRIVATE test_session)

foreach(plugin IN ITEMS tide tide_newer tide_unlinked health)
  string(REGEX REPLACE "_.*" "" source ${plugin})
  add_library(${plugin} MODULE plugins/${source}.c)
  playhead_configure(${plugin})
  set_target_properties(${plugin} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${plugin} PRIVATE playhead::core)
  add_dependencies(systems_plugin_test ${plugin})
endforeach()
target_compile_definitions(tide_newer PRIVATE NEWER)
target_compile_definitions(tide_unlinked PRIVATE UNLINKED)
