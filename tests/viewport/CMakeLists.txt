playhead_add_tests(LIBRARIES test_workbench playhead::player)
target_sources(viewport_gizmo_test PRIVATE ${PROJECT_SOURCE_DIR}/src/editor/viewport/gizmo.c)
target_link_libraries(viewport_gizmo_test PRIVATE SDL2::SDL2)
