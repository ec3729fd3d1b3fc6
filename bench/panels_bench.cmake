find_package(SDL2 CONFIG REQUIRED)
target_link_libraries(bench PRIVATE playhead::editor playhead_tools SDL2::SDL2)
