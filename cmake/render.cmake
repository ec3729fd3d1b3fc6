# playhead_render: the renderer's objects, which go into playhead::player.
include_guard(GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)

set(OpenGL_GL_PREFERENCE LEGACY)
find_package(OpenGL REQUIRED)
pkg_check_modules(PLAYHEAD_RENDER REQUIRED IMPORTED_TARGET sdl2 freetype2 libpng)

playhead_sources(render_sources player/render)
add_library(playhead_render OBJECT ${render_sources})
playhead_configure(playhead_render)
target_link_libraries(playhead_render PUBLIC OpenGL::GL PkgConfig::PLAYHEAD_RENDER m)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/player/render/shaders/*.glsl)
foreach(shader IN LISTS shaders)
  get_filename_component(name ${shader} NAME_WE)
  playhead_embed(playhead_render ${name}_glsl ${shader})
endforeach()
