include(${PROJECT_SOURCE_DIR}/bench/workloads.cmake)

playhead_add_tests(LIBRARIES playhead::player)

foreach(game IN ITEMS lighthouse acorn dungeon siege)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/${game}/src/*.c)
  target_sources(examples_${game}_test PRIVATE ${sources})
  target_include_directories(examples_${game}_test PRIVATE ${PROJECT_SOURCE_DIR}/examples/${game}/src)
endforeach()
target_sources(examples_template_test PRIVATE ${PROJECT_SOURCE_DIR}/templates/game/src/game.c)
target_link_libraries(examples_heap_test PRIVATE workloads)

# The benchmarks' harness, with rows whose figures are known.
add_executable(fixed_benchmarks rows/fixed_benchmarks.c
  ${PROJECT_SOURCE_DIR}/bench/bench_main.c ${PROJECT_SOURCE_DIR}/bench/bench_sampling.c)
playhead_configure(fixed_benchmarks)
set_target_properties(fixed_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(fixed_benchmarks PRIVATE workloads PkgConfig::PLAYHEAD_JANSSON)

add_dependencies(examples_harness_test fixed_benchmarks)
add_dependencies(examples_tour_test tour)
add_dependencies(examples_builds_test siege playhead)
add_dependencies(examples_recordings_test playhead pilot siege acorn acorn_module)
add_dependencies(examples_embed_example_test embed)
