cmake_minimum_required(VERSION 3.25)
# Where Playhead is on this machine. `playhead new` writes it, and git ignores it.
include("${CMAKE_CURRENT_SOURCE_DIR}/local.cmake" OPTIONAL)
project(game LANGUAGES C)

find_package(playhead 0.1 REQUIRED)

playhead_add_sdl_game(game src/game.c)
target_compile_options(game PRIVATE -Wall -Wextra)
