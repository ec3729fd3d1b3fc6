# The SDK that find_package(playhead) loads. The build tree is laid out like an
# installed prefix, so the playhead command finds its files at the same relative paths in both.

include(CMakePackageConfigHelpers)

set(PLAYHEAD_SDK_DIR ${PROJECT_BINARY_DIR}/lib/cmake/playhead)
foreach(file IN ITEMS playhead-config.cmake playhead-game.cmake playhead-bundle.cmake
    playhead-export.cmake playhead-libraries.cmake exact_math.h fixed_seeds.h)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/sdk/${file} ${PLAYHEAD_SDK_DIR}/${file} COPYONLY)
endforeach()
configure_file(${PLAYHEAD_STANDALONE_MAIN} ${PLAYHEAD_SDK_DIR}/standalone_main.c COPYONLY)
configure_file(${PLAYHEAD_PROCESSOR_CHECK} ${PLAYHEAD_SDK_DIR}/standalone_processor.c COPYONLY)
foreach(file IN ITEMS sdl_entry.h sdl_module.c)
  configure_file(${PROJECT_SOURCE_DIR}/src/sdl/entry/${file} ${PLAYHEAD_SDK_DIR}/sdl/entry/${file} COPYONLY)
endforeach()
# Where a game's project looks for SDL3 last.
file(CONFIGURE OUTPUT ${PLAYHEAD_SDK_DIR}/sdl/sdl-hint.cmake CONTENT "set(sdl_hint [[${SDL3_DIR}]])\n")
write_basic_package_version_file(${PLAYHEAD_SDK_DIR}/playhead-config-version.cmake
  COMPATIBILITY SameMinorVersion)

set(PLAYHEAD_LIBRARIES playhead_core playhead_player playhead_workbench playhead_sdl)
foreach(name IN ITEMS core player workbench sdl)
  set_target_properties(playhead_${name} PROPERTIES EXPORT_NAME ${name})
  target_link_options(playhead_${name} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map")
  set_property(TARGET playhead_${name} PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
endforeach()
export(TARGETS ${PLAYHEAD_LIBRARIES} NAMESPACE playhead::
  FILE ${PLAYHEAD_SDK_DIR}/playhead-targets.cmake)

# The project templates for `playhead new`.
file(GLOB_RECURSE template_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/templates/*)
foreach(file IN LISTS template_files)
  configure_file(${file} share/playhead/${file} COPYONLY)
endforeach()

# Build tools for a user who has none on PATH. Only Ninja is installed, since CMake is large.
set(tools_directory ${PROJECT_BINARY_DIR}/lib/playhead/bin)
file(MAKE_DIRECTORY ${tools_directory})
file(CREATE_LINK ${CMAKE_COMMAND} ${tools_directory}/cmake SYMBOLIC)
if(CMAKE_GENERATOR STREQUAL Ninja)
  file(REAL_PATH ${CMAKE_MAKE_PROGRAM} PLAYHEAD_NINJA)
  file(CREATE_LINK ${PLAYHEAD_NINJA} ${tools_directory}/ninja SYMBOLIC)
endif()

# The licences of our own binaries, and of the fonts and headers that are compiled into them.
include(${PLAYHEAD_SDK_DIR}/playhead-bundle.cmake)
set(PLAYHEAD_LICENCES_DIR ${PROJECT_BINARY_DIR}/share/playhead/licenses)
function(playhead_collect_licences binary)
  if(NOT IS_DIRECTORY ${PLAYHEAD_LICENCES_DIR}/${binary})
    file(COPY ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${PLAYHEAD_LICENCES_DIR}/${binary})
    foreach(file IN LISTS ARGN)
      playhead_copy_licences(${file} ${PLAYHEAD_LICENCES_DIR}/${binary})
    endforeach()
  endif()
endfunction()
playhead_collect_licences(libplayhead_core.so ${tomlplusplus_CONFIG} ${PLAYHEAD_FONT})
playhead_collect_licences(libplayhead_player.so)
playhead_collect_licences(playhead ${PLAYHEAD_FONT} ${PLAYHEAD_FONT_regular})

# For the games in this tree, or in one that fetches it.
set(playhead_DIR ${PLAYHEAD_SDK_DIR})
include(${PLAYHEAD_SDK_DIR}/playhead-game.cmake)
