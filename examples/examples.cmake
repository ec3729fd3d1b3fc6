# Builds every example, so that none can fall behind the headers.

add_executable(tour ${CMAKE_CURRENT_LIST_DIR}/tour/tour.c)
playhead_configure(tour)
target_link_libraries(tour PRIVATE playhead::player)

foreach(game IN ITEMS lighthouse acorn dungeon siege wisps)
  add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/${game})
  playhead_configure(${game})
  # clang-tidy rejects an option that only GCC's module has, and the executable has the same sources.
  set_target_properties(${game}_module PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()

add_subdirectory(${CMAKE_CURRENT_LIST_DIR}/bricks)
playhead_configure(bricks)
set_target_properties(bricks_module PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(embed ${CMAKE_CURRENT_LIST_DIR}/embed/embed.c ${CMAKE_CURRENT_LIST_DIR}/embed/rain.c)
playhead_configure(embed)
target_link_libraries(embed PRIVATE playhead::core)

file(GLOB asset_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/assets/*.c)
add_executable(make_assets ${asset_sources})
playhead_configure(make_assets)
# Its tables leave out what is zero.
target_compile_options(make_assets PRIVATE -Wno-missing-field-initializers)
target_link_libraries(make_assets PRIVATE
  playhead::player PkgConfig::PLAYHEAD_ASSETS PkgConfig::PLAYHEAD_JANSSON)
add_custom_target(assets make_assets WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})

add_executable(pilot ${CMAKE_CURRENT_LIST_DIR}/pilot/pilot.c)
playhead_configure(pilot)
target_link_libraries(pilot PRIVATE playhead::player ${CMAKE_DL_LIBS})
# The template's recording keeps its input. It runs in a copy, so that no build is left in templates/.
set(template ${PROJECT_SOURCE_DIR}/templates/game)
add_custom_target(recordings
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${template} ${PROJECT_BINARY_DIR}/template/game
  COMMAND playhead replay ${template}/tests/play.recording --update
    --project ${PROJECT_BINARY_DIR}/template/game
  COMMAND pilot $<TARGET_FILE:lighthouse_module> lighthouse lighthouse/win.route lighthouse/win.recording
  COMMAND pilot $<TARGET_FILE:acorn_module> acorn acorn/win.route acorn/win.recording
  COMMAND pilot $<TARGET_FILE:dungeon_module> dungeon dungeon/win.route dungeon/win.recording
  WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
add_dependencies(recordings lighthouse_module acorn_module dungeon_module)
