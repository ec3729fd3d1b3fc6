cmake_minimum_required(VERSION 3.25)
project(bricks LANGUAGES C)

find_package(playhead 0.1 REQUIRED)

playhead_add_sdl_game(bricks src/bricks.c)
