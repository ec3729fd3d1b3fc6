#!/bin/bash
# Usage: fetch_test.sh SOURCE CMAKE NINJA PREFIX_PATH [all]
# A game fetches Playhead from a git URL. Only its own file is compiled, unless `all` requests a
# full build and a run, which take minutes.
set -euo pipefail
source=$1 cmake=$2 ninja=$3 prefix_path=$4

temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT
cd "$temp_directory"
mkdir playhead
cp -r "$source"/{CMakeLists.txt,LICENSE,cmake,include,src,templates} playhead
git -C playhead init -q -b main
git -C playhead add -A
git -C playhead -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm source

cp -r "$source/templates/game" game
cat >game/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C)
include(FetchContent)
FetchContent_Declare(playhead GIT_REPOSITORY "file://$temp_directory/playhead" GIT_TAG main)
FetchContent_MakeAvailable(playhead)
playhead_add_game(game src/game.c)
END
"$cmake" -S game -B build -GNinja "-DCMAKE_MAKE_PROGRAM=$ninja" "-DCMAKE_PREFIX_PATH=$prefix_path" >/dev/null
"$ninja" -C build CMakeFiles/game.dir/src/game.c.o
"$ninja" -C build -t query game | grep libplayhead_player.so
if [ "${5:-}" = all ]; then
    "$ninja" -C build game
    build/game --headless --ticks 60 --dump - | grep -o '"hash": *"[0-9a-f]*"'
fi
