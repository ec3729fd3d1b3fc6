# find_package(playhead) defines playhead::core, playhead::player, playhead::workbench and
# playhead_add_game().

# Inside Playhead's own build the targets already exist.
if(NOT TARGET playhead::core)
  include("${CMAKE_CURRENT_LIST_DIR}/playhead-targets.cmake")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/playhead-game.cmake")
