cmake_minimum_required(VERSION 3.25)
project(playhead VERSION 0.1.0 DESCRIPTION "Play mode for games written in C" LANGUAGES C CXX)

option(PLAYHEAD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PLAYHEAD_BENCHMARKS "Build the benchmarks" OFF)
option(PLAYHEAD_STRICT "Treat warnings as errors" OFF)
set(PLAYHEAD_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/targets.cmake)

include(cmake/core.cmake)
include(cmake/player.cmake OPTIONAL)
include(cmake/tools.cmake OPTIONAL)
include(cmake/editor.cmake OPTIONAL)
include(examples/examples.cmake OPTIONAL)

if(PLAYHEAD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PLAYHEAD_BENCHMARKS)
  add_subdirectory(bench)
endif()
