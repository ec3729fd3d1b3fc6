cmake_minimum_required(VERSION 3.25)
project(acorn LANGUAGES C)

find_package(playhead 0.1 REQUIRED)

playhead_add_game(acorn src/game.c src/squirrel.c src/pieces.c src/screen.c)
