# Compiler and linker settings for Playhead's own targets.

set(PLAYHEAD_WARNINGS
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wdouble-promotion -Wformat=2
  -Wundef -Wvla -Wwrite-strings -Wimplicit-fallthrough
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  # Otherwise one mistake in a PH_STRUCT prints a page of macro expansions.
  "$<$<COMPILE_LANG_AND_ID:C,GNU>:-ftrack-macro-expansion=0>"
  "$<$<BOOL:${PLAYHEAD_STRICT}>:-Werror>")

function(playhead_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE
    SDL_DISABLE_IMMINTRIN_H) # that header is most of the compile time of a file that includes SDL
  # Fused multiply-adds would make results depend on the optimisation level.
  target_compile_options(${target} PRIVATE
    ${PLAYHEAD_WARNINGS} -ffp-contract=off -fno-math-errno -fno-semantic-interposition -fno-plt)
  # The C++ library must be the one that Assimp was built with, which may be newer than the compiler's.
  target_link_directories(${target} PRIVATE ${PLAYHEAD_ASSETS_LIBRARY_DIRS})
  if(PLAYHEAD_SANITIZE)
    set_target_properties(${target} PROPERTIES PLAYHEAD_SANITIZED ON)
    target_compile_options(${target} PRIVATE
      -fsanitize=${PLAYHEAD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${PLAYHEAD_SANITIZE})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
      target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../tests/sanitize/leak_suppressions.c)
    endif()
  endif()
endfunction()

# Sets `result` to the sources in the named directories of src/.
function(playhead_sources result)
  set(patterns "")
  foreach(directory IN LISTS ARGN)
    list(APPEND patterns ${PROJECT_SOURCE_DIR}/src/${directory}/*.c ${PROJECT_SOURCE_DIR}/src/${directory}/*.cpp)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()
