cmake_minimum_required(VERSION 3.25)
project(wisps LANGUAGES C)

find_package(playhead 0.1 REQUIRED)
# A checkout of Playhead has Lua among its own dependencies.
list(APPEND CMAKE_PREFIX_PATH "${CMAKE_CURRENT_SOURCE_DIR}/../../.deps/libraries")
find_package(Lua 5.4 REQUIRED)

playhead_add_game(wisps src/game.c src/waves.c)
target_include_directories(wisps SYSTEM PRIVATE ${LUA_INCLUDE_DIR})
target_link_libraries(wisps PRIVATE ${LUA_LIBRARIES})
