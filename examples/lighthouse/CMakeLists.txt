cmake_minimum_required(VERSION 3.25)
project(lighthouse LANGUAGES C)

find_package(playhead 0.1 REQUIRED)

playhead_add_game(lighthouse src/game.c src/fox.c src/crab.c src/pieces.c src/screen.c)
