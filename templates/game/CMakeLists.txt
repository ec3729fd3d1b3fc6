cmake_minimum_required(VERSION 3.25)
# Where Playhead is on this machine. `playhead new` writes it, and git ignores it.
include("${CMAKE_CURRENT_SOURCE_DIR}/local.cmake" OPTIONAL)
project(game LANGUAGES C)

find_package(playhead 0.1 REQUIRED)

playhead_add_game(game src/game.c)
target_compile_options(game PRIVATE -Wall -Wextra -Werror=implicit-function-declaration)

# `cmake --workflow --preset test` builds the game and runs these.
enable_testing()
add_test(NAME smoke COMMAND game --headless --ticks 600)

# Each recording in tests/ fails at the first tick whose state differs from the recorded one. After
# an intended change to the code or the scene, accept the new results with
#   cmake --build --preset development --target update_recordings
# To add one, play it:
#   playhead run --record tests/NAME.recording
add_custom_target(update_recordings DEPENDS game)
file(GLOB recordings CONFIGURE_DEPENDS tests/*.recording)
foreach(recording IN LISTS recordings)
  cmake_path(GET recording FILENAME name)
  add_test(NAME "${name}" COMMAND game --headless --replay "${recording}")
  add_custom_command(TARGET update_recordings POST_BUILD
    COMMAND game --headless --replay "${recording}" --update VERBATIM)
endforeach()
