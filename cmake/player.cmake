# playhead::player: the renderer, and the code that runs a game in a window or headless.

find_package(SDL2 CONFIG REQUIRED)
# From this version on, jansson writes a number in its shortest form.
pkg_check_modules(PLAYHEAD_JANSSON REQUIRED IMPORTED_TARGET jansson>=2.14.1)
pkg_check_modules(PLAYHEAD_RECORDING REQUIRED IMPORTED_TARGET libzstd libxxhash sndfile)
include(${CMAKE_CURRENT_LIST_DIR}/render.cmake)

# Every executable compiles this, including a game's.
set(PLAYHEAD_PROCESSOR_CHECK ${PROJECT_SOURCE_DIR}/src/platform/standalone_processor.c)

# The part of platform/ that needs only the C library. A shipped game links only this part.
playhead_sources(platform_sources platform)
set(PLAYHEAD_TOOLS_PLATFORM_SOURCES crash_symbols.c event_loop.c file_watcher.c line_reader.c)
list(TRANSFORM PLAYHEAD_TOOLS_PLATFORM_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/src/platform/)
list(REMOVE_ITEM platform_sources ${PLAYHEAD_TOOLS_PLATFORM_SOURCES} ${PLAYHEAD_PROCESSOR_CHECK})
add_library(playhead_platform STATIC ${platform_sources})
playhead_configure(playhead_platform)
target_link_libraries(playhead_platform PRIVATE playhead::core)

# The editor links these objects too, so the library need not export anything of SDL's.
playhead_sources(window_sources player/window)
add_library(playhead_window OBJECT ${window_sources})
playhead_configure(playhead_window)
target_link_libraries(playhead_window PUBLIC SDL2::SDL2 playhead_platform)

# The host links these objects directly, so that it need not load SDL.
set(profile_sources profile_directory.c profile_saves.c profile_settings.c stdio_redirect.c
  time_stretch.c)
list(TRANSFORM profile_sources PREPEND ${PROJECT_SOURCE_DIR}/src/player/)
add_library(playhead_profile OBJECT ${profile_sources})
playhead_configure(playhead_profile)
target_link_libraries(playhead_profile PUBLIC PkgConfig::PLAYHEAD_XXHASH)

playhead_sources(player_sources player player/recording)
list(REMOVE_ITEM player_sources ${profile_sources})
add_library(playhead_player SHARED ${player_sources})
playhead_configure(playhead_player)
target_link_libraries(playhead_player PUBLIC playhead::core
  PRIVATE playhead_memory playhead_platform playhead_render playhead_window playhead_profile PkgConfig::PLAYHEAD_JANSSON
    PkgConfig::PLAYHEAD_RECORDING)
# SDL 2 loads SDL 3 with dlopen. AddressSanitizer intercepts that call, so the loader searches the
# executable's DT_RPATH instead of SDL 2's directory.
get_target_property(sdl_library SDL2::SDL2 LOCATION)
get_filename_component(sdl_directory ${sdl_library} DIRECTORY)
set(sdl_directory "$<BUILD_INTERFACE:${sdl_directory}>$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/lib/playhead>")
target_link_options(playhead_player INTERFACE
  "$<$<BOOL:$<TARGET_PROPERTY:PLAYHEAD_SANITIZED>>:LINKER:--disable-new-dtags,-rpath,${sdl_directory}>")
add_library(playhead::player ALIAS playhead_player)

# The entry point that playhead_add_game compiles into a game's executable.
set(PLAYHEAD_STANDALONE_MAIN ${PROJECT_SOURCE_DIR}/src/player/standalone/standalone_main.c)
