# playhead_add_game(NAME source...) creates two targets from the same sources:
#   NAME         the standalone executable
#   NAME_module  the module that `playhead edit`, `run` and `drive` load
# Sources, options and libraries that this directory later adds to NAME also apply to the module.

include("${CMAKE_CURRENT_LIST_DIR}/playhead-libraries.cmake")

function(playhead_add_game name)
  set(sources ${ARGN})
  list(REMOVE_ITEM sources SOURCES)
  add_executable(${name} ${sources})
  add_library(${name}_module MODULE)
  set_target_properties(${name} ${name}_module PROPERTIES
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  set_target_properties(${name}_module PROPERTIES PREFIX "")
  target_compile_features(${name} PRIVATE c_std_17)
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _playhead_finish_game [[${name}]])")
endfunction()

# The options in ARGN can override -fno-plt, and come before the first forced include.
function(_playhead_set_compile_options target)
  # Saves a jump in every call to Playhead.
  target_compile_options(${target} PRIVATE -fno-plt ${ARGN}
    # Fused multiply-adds would make results depend on the optimisation level.
    -ffp-contract=off "-include${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exact_math.h" -pipe
    "-include${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fixed_seeds.h"
    # Otherwise one mistake in a PH_STRUCT prints a page of macro expansions.
    "$<$<COMPILE_LANG_AND_ID:C,GNU>:-ftrack-macro-expansion=0>"
    # Otherwise a static of the standard library's templates prevents unloading the module.
    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>")
endfunction()

# A reload finds the module's statics and their types in its debug information, whatever the preset.
function(_playhead_keep_variables module)
  target_compile_options(${module} BEFORE PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:-g;-gno-split-dwarf>"
    # Otherwise a static that only one version of the code reads, or writes, has no storage.
    "$<$<COMPILE_LANG_AND_ID:C,GNU>:-fno-ipa-reference-addressable>"
    # Otherwise a block that only one static points to becomes an undescribed static itself.
    "$<$<COMPILE_LANG_AND_ID:C,Clang>:-fno-builtin-malloc;-fno-builtin-calloc>")
  if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 17)
    target_compile_options(${module} PRIVATE -fkeep-persistent-storage-variables)
  endif()
endfunction()

# NAME_export, which `playhead export` builds. Plugins may be added to playhead_plugins later.
function(_playhead_add_export name)
  _playhead_ensure_plugins_target()
  # So that it can replay a recording's edits of globals.
  _playhead_keep_variables(${name})
  set_property(TARGET ${name} APPEND PROPERTY BUILD_RPATH "$ORIGIN/lib")
  # Otherwise __FILE__ would put the absolute source directory into the shipped executable.
  target_compile_options(${name} PRIVATE "-ffile-prefix-map=${CMAKE_SOURCE_DIR}/=")
  add_custom_target(${name}_export
    COMMAND "${CMAKE_COMMAND}" "-DEXECUTABLE=$<TARGET_FILE:${name}>"
      "-DPLUGINS=$<TARGET_GENEX_EVAL:playhead_plugins,$<TARGET_PROPERTY:playhead_plugins,FILES>>"
      "-DFOLDER=${CMAKE_BINARY_DIR}/playhead-export"
      -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/playhead-export.cmake"
    COMMENT "Copying the libraries" VERBATIM)
  add_dependencies(${name}_export ${name} playhead_plugins)
endfunction()

function(_playhead_ensure_plugins_target)
  if(NOT TARGET playhead_plugins)
    add_custom_target(playhead_plugins)
  endif()
endfunction()

# Prepends the properties of `from` that affect compiling, and those in ARGN, to those of `to`.
function(_playhead_inherit_properties to from)
  foreach(property IN ITEMS INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS
      LINK_LIBRARIES ${ARGN})
    get_property(shared TARGET ${from} PROPERTY ${property})
    get_property(own TARGET ${to} PROPERTY ${property})
    set_property(TARGET ${to} PROPERTY ${property} ${shared} ${own})
  endforeach()
endfunction()

# During play, the editor first compiles a saved source with the options that it writes to a response
# file, which is otherwise empty. NAME_quick builds the module and the header that those precompile.
# Sets `result` to the compile option that reads the file.
function(_playhead_add_quick_build name result)
  if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU OR NOT CMAKE_GENERATOR STREQUAL Ninja)
    return()
  endif()
  set(stem "${CMAKE_BINARY_DIR}/playhead-quick/${name}")
  file(GENERATE OUTPUT "${stem}.rsp" CONTENT "")
  file(CONFIGURE OUTPUT "${stem}.h" CONTENT "#include <playhead/playhead.h>\n")
  set(header ${name}_quick_header)
  add_library(${header} OBJECT EXCLUDE_FROM_ALL "${stem}.h")
  set_source_files_properties("${stem}.h" PROPERTIES LANGUAGE C COMPILE_OPTIONS "-O0;-xc-header")
  set_target_properties(${header} PROPERTIES
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
  _playhead_inherit_properties(${header} ${name}_module)
  _playhead_set_compile_options(${header})
  add_custom_target(${name}_quick
    COMMAND "${CMAKE_COMMAND}" -E create_symlink "$<TARGET_OBJECTS:${header}>" "${stem}.h.gch"
    COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.precompiled" VERBATIM)
  add_dependencies(${name}_quick ${header} ${name}_module)
  set(${result} "$<$<COMPILE_LANGUAGE:C>:@${stem}.rsp>" PARENT_SCOPE)
  # The file may select a linker, which must not replace the project's choice.
  get_property(link_options TARGET ${name}_module PROPERTY LINK_OPTIONS)
  if(NOT CMAKE_LINKER_TYPE AND NOT "${CMAKE_C_FLAGS};${CMAKE_MODULE_LINKER_FLAGS};${link_options}" MATCHES "-fuse-ld")
    target_link_options(${name}_module PRIVATE "$<$<LINK_LANGUAGE:C>:@${stem}.rsp>")
  endif()
endfunction()

function(_playhead_finish_module name has_quick_build)
  set(module ${name}_module)
  _playhead_adapt_libraries(${name})
  _playhead_inherit_properties(${module} ${name} SOURCES LINK_DIRECTORIES LINK_OPTIONS)
  set_property(TARGET ${module} APPEND PROPERTY LINK_LIBRARIES playhead::core)
  _playhead_keep_variables(${module})
  set(quick_option "")
  if(has_quick_build)
    _playhead_add_quick_build(${name} quick_option)
  endif()
  _playhead_set_compile_options(${module} ${quick_option})
  target_link_options(${module} PRIVATE
    # A misspelt function is then the linker's error, not the loader's.
    LINKER:-z,defs
    # Calls to libraries are rebound, so they must not go through game memory.
    LINKER:-z,relro,-z,now)
endfunction()

function(_playhead_finish_game name)
  set(sdk "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  _playhead_finish_module(${name} TRUE)
  _playhead_set_compile_options(${name})
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES playhead::player)
  target_sources(${name} PRIVATE "${sdk}/standalone_main.c" "${sdk}/standalone_processor.c")
  if(PLAYHEAD_EXPORT)
    _playhead_add_export(${name})
  else()
    # For --listen, which an export lacks.
    set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES playhead::workbench)
    target_compile_definitions(${name} PRIVATE "PH_PROJECT_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
  endif()

  # Not the module: AddressSanitizer has to be in a process from its start.
  if(PLAYHEAD_GAME_SANITIZE)
    set_target_properties(${name} PROPERTIES PLAYHEAD_SANITIZED ON)
    target_compile_options(${name} PRIVATE -fsanitize=${PLAYHEAD_GAME_SANITIZE}
      -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(${name} PRIVATE -fsanitize=${PLAYHEAD_GAME_SANITIZE})
  endif()
endfunction()

# playhead_add_sdl_game(NAME source...) is playhead_add_game for a plain SDL3 program. It links SDL3,
# and NAME has nothing of Playhead in it.
function(playhead_add_sdl_game name)
  if(NOT TARGET SDL3::SDL3)
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sdl/sdl-hint.cmake" OPTIONAL)
    find_package(SDL3 3.2 CONFIG REQUIRED PATHS ${sdl_hint} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sdl")
  endif()
  get_target_property(sdl_type SDL3::SDL3 TYPE)
  if(NOT sdl_type STREQUAL SHARED_LIBRARY)
    message(FATAL_ERROR "playhead_add_sdl_game needs SDL3 as a shared library; set SDL_SHARED to ON")
  endif()
  add_executable(${name} ${ARGN})
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES SDL3::SDL3)
  add_library(${name}_module MODULE)
  set_target_properties(${name}_module PROPERTIES C_VISIBILITY_PRESET hidden PREFIX "")
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _playhead_finish_sdl_game [[${name}]])")
endfunction()

function(_playhead_finish_sdl_game name)
  set(module ${name}_module)
  get_property(libraries TARGET ${name} PROPERTY LINK_LIBRARIES)
  if(libraries MATCHES "(^|;|-l|/lib|::)SDL2([-.;]|$)")
    message(FATAL_ERROR "${name} links SDL2, and playhead_add_sdl_game plays only SDL3 programs")
  endif()
  _playhead_finish_module(${name} FALSE) # its reloads often replay the input
  # Its own target, since the game's C standard and warnings may not suit it.
  add_library(${name}_entry OBJECT "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sdl/entry/sdl_module.c")
  set_target_properties(${name}_entry PROPERTIES C_STANDARD 17 C_VISIBILITY_PRESET hidden
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${name}_entry PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_compile_options(${name}_entry PRIVATE -g)
  target_link_libraries(${name}_entry PRIVATE playhead::sdl SDL3::SDL3)
  set_property(TARGET ${module} APPEND PROPERTY LINK_LIBRARIES ${name}_entry playhead::sdl)
  if(PLAYHEAD_EXPORT)
    _playhead_add_export(${name})
  endif()
endfunction()

# playhead_add_plugin(NAME source...) builds plugins/NAME.so in the top-level source directory, for
# `plugins` in project.toml.
function(playhead_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden
    PREFIX ""
    # So that an export finds the libraries beside it, and no build directory is named in it.
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH OFF
    # A generator expression keeps a multi-configuration generator from adding a subdirectory.
    LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_SOURCE_DIR}/plugins>")
  target_compile_features(${name} PRIVATE c_std_17)
  _playhead_set_compile_options(${name})
  target_link_libraries(${name} PRIVATE playhead::core)
  target_link_options(${name} PRIVATE LINKER:-z,defs)
  _playhead_ensure_plugins_target()
  add_dependencies(playhead_plugins ${name})
  set_property(TARGET playhead_plugins APPEND PROPERTY FILES "$<TARGET_FILE:${name}>")
endfunction()
