# playhead::core, shared, and playhead::core_static: the headless library.

include(${CMAKE_CURRENT_LIST_DIR}/jolt.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/embed.cmake)
find_package(tomlplusplus REQUIRED)
find_package(draco CONFIG REQUIRED)
find_package(meshoptimizer 1.0 CONFIG REQUIRED)
pkg_check_modules(PLAYHEAD_XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(PLAYHEAD_ASSETS REQUIRED IMPORTED_TARGET assimp jansson libpng libjpeg libturbojpeg sndfile libmpg123)
pkg_check_modules(PLAYHEAD_TEXT REQUIRED IMPORTED_TARGET freetype2 fribidi)
find_package(harfbuzz CONFIG REQUIRED)
find_file(PLAYHEAD_FONT DejaVuSans.ttf REQUIRED
  PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/TTF)

playhead_sources(core_sources base core/* core/systems/*)
# The part of platform/ that the core uses. It needs only the C library.
foreach(name IN ITEMS descriptor_io elf_image entropy file_query process_id shared_library shared_memory thread_pool threading)
  list(APPEND core_sources ${PROJECT_SOURCE_DIR}/src/platform/${name}.c)
endforeach()
set(core_libraries
  Jolt::Jolt PkgConfig::PLAYHEAD_XXHASH PkgConfig::PLAYHEAD_ASSETS PkgConfig::PLAYHEAD_TEXT
  harfbuzz::harfbuzz draco::draco
  meshoptimizer::meshoptimizer Threads::Threads m)

add_library(playhead_core_objects OBJECT ${core_sources})
playhead_configure(playhead_core_objects)
playhead_embed(playhead_core_objects builtin_font_data ${PLAYHEAD_FONT})
target_compile_options(playhead_core_objects PRIVATE -mavx2)
# Jolt's headers take most of a bridge's compile time, so the bridges share one translation unit.
set(jolt_bridges ${core_sources})
list(FILTER jolt_bridges INCLUDE REGEX "/jolt_[a-z_]*\\.cpp$")
set_source_files_properties(${jolt_bridges} PROPERTIES UNITY_GROUP jolt)
set_target_properties(playhead_core_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_link_libraries(playhead_core_objects PRIVATE ${core_libraries} tomlplusplus::tomlplusplus)

add_library(playhead_core SHARED $<TARGET_OBJECTS:playhead_core_objects>)
add_library(playhead_core_static STATIC $<TARGET_OBJECTS:playhead_core_objects>)
target_link_options(playhead_core PRIVATE LINKER:-Bsymbolic-functions)
if(NOT PLAYHEAD_SANITIZE)
  target_link_options(playhead_core PRIVATE LINKER:--no-undefined)
endif()
foreach(kind IN ITEMS core core_static)
  playhead_configure(playhead_${kind})
  target_include_directories(playhead_${kind} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  target_link_libraries(playhead_${kind} PRIVATE ${core_libraries} INTERFACE m)
  add_library(playhead::${kind} ALIAS playhead_${kind})
endforeach()
