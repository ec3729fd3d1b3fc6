target_link_libraries(bench PRIVATE playhead::workbench)
add_dependencies(bench playhead-host)
