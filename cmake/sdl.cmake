# playhead::sdl: the adapter that playhead_add_sdl_game links into a module. Its name lacks the prefix
# "libplayhead_", since it is game memory and they are not.

find_package(SDL3 3.2 CONFIG REQUIRED)
playhead_sources(sdl_sources sdl)
add_library(playhead_sdl SHARED ${sdl_sources}
  ${PROJECT_SOURCE_DIR}/src/platform/fiber.c ${PROJECT_SOURCE_DIR}/src/platform/object_loader.c)
playhead_configure(playhead_sdl)
set_target_properties(playhead_sdl PROPERTIES OUTPUT_NAME playhead-sdl)
# A snapshot would read the sanitizer's red zones, and its variables are not the game's.
target_compile_options(playhead_sdl PRIVATE -fno-sanitize=all -g0 -mavx2)
target_include_directories(playhead_sdl SYSTEM PRIVATE ${PLAYHEAD_XXHASH_INCLUDE_DIRS})
target_link_libraries(playhead_sdl PUBLIC playhead::core PRIVATE SDL3::SDL3-shared)
target_link_options(playhead_sdl PRIVATE LINKER:-z,now)
add_library(playhead::sdl ALIAS playhead_sdl)
