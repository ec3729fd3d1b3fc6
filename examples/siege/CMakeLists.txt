cmake_minimum_required(VERSION 3.25)
project(siege LANGUAGES C)

find_package(playhead 0.1 REQUIRED)

playhead_add_game(siege src/game.c src/cannon.c src/pieces.c)
