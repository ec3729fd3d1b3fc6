target_link_libraries(bench PRIVATE playhead::player playhead::workbench)
