# The playhead command.

playhead_sources(command_sources cli)
add_executable(playhead ${command_sources} ${PLAYHEAD_PROCESSOR_CHECK})
playhead_configure(playhead)
target_link_libraries(playhead PRIVATE playhead::editor playhead_tools playhead_memory)
# The SDK's exported targets include playhead_workbench, so a game's project needs it built.
add_dependencies(playhead playhead-host playhead_workbench playhead_sdl)
