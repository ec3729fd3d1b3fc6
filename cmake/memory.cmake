# The game's own memory. It is an archive, so that a shipped game links none of the objects that read
# debug information.

playhead_sources(memory_sources memory)
add_library(playhead_memory STATIC ${memory_sources})
playhead_configure(playhead_memory)
target_link_libraries(playhead_memory PRIVATE playhead_platform playhead::core PkgConfig::PLAYHEAD_XXHASH)
# A program that uses those objects links libdw itself.
target_include_directories(playhead_memory SYSTEM PRIVATE
  $<TARGET_PROPERTY:PkgConfig::PLAYHEAD_TOOLS,INTERFACE_INCLUDE_DIRECTORIES>)
