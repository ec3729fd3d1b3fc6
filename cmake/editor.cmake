# playhead::editor: the editor's window, which the `playhead` command links.

# Dear ImGui's CMake package requires Vulkan's headers, for a backend that is not used here.
find_library(PLAYHEAD_IMGUI_LIBRARY imgui REQUIRED)
find_path(PLAYHEAD_IMGUI_INCLUDE imgui_impl_sdl2.h REQUIRED PATH_SUFFIXES imgui)

playhead_sources(editor_sources editor editor/*)
add_library(playhead_editor STATIC ${editor_sources})
playhead_configure(playhead_editor)
target_include_directories(playhead_editor SYSTEM PRIVATE ${PLAYHEAD_IMGUI_INCLUDE})
target_compile_options(playhead_editor PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
target_link_libraries(playhead_editor PUBLIC playhead::player
  PRIVATE playhead_tools playhead_window OpenGL::GL ${PLAYHEAD_IMGUI_LIBRARY})
add_library(playhead::editor ALIAS playhead_editor)

function(playhead_embed_font name file)
  find_file(PLAYHEAD_FONT_${name} ${file} REQUIRED
    PATH_SUFFIXES fonts share/fonts/truetype/ubuntu share/fonts/ubuntu)
  playhead_embed(playhead_editor ${name}_font ${PLAYHEAD_FONT_${name}})
endfunction()
playhead_embed_font(regular Ubuntu-R.ttf)
playhead_embed_font(strong Ubuntu-M.ttf)
playhead_embed_font(mono UbuntuMono-R.ttf)
playhead_embed(playhead_editor fallback_font ${PLAYHEAD_FONT})
