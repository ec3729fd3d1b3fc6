# The SDL3 in Playhead's archive, for a game on a machine that has none.

if(NOT TARGET SDL3::SDL3)
  cmake_path(SET _playhead_sdl_prefix NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../../playhead")
  add_library(SDL3::SDL3 SHARED IMPORTED)
  set_target_properties(SDL3::SDL3 PROPERTIES
    IMPORTED_LOCATION "${_playhead_sdl_prefix}/lib/libSDL3.so.0"
    INTERFACE_INCLUDE_DIRECTORIES "${_playhead_sdl_prefix}/include")
  add_library(SDL3::SDL3-shared ALIAS SDL3::SDL3)
endif()
