// A game's CMake project: its configure and build commands, and queries of CMake's File API.
#ifndef PH_CMAKE_PROJECT_H
#define PH_CMAKE_PROJECT_H

#include "workbench/build/cmake_presets.h"

#include <playhead/scene.h>

typedef struct parsed_reply parsed_reply;

// All strings, including those that the functions return, are allocated in `arena`.
typedef struct cmake_project {
    ph_arena *arena;
    const char *root, *directory; // the source and build directories
    const char *target;           // the game's
    const char *preset;           // NULL if the project has no matching preset
    const preset_catalog *presets;
    const preset *configure_preset, *build_preset; // NULL where there is none
    const char *sdk;
    const char *const *watch; // relative to the root
    uint32_t watch_count;
    const char *external_libraries; // a CMake list
    bool exports;
    const parsed_reply **replies; // a cache of the File API's files
} cmake_project;

typedef struct cmake_target {
    const char *file;
    // Of the target and those that it depends on. The paths are absolute, with a NULL after the
    // last.
    const char *const *sources, *const *shared_libraries;
    const char *const *command; // builds it, from the build directory
} cmake_target;

// Returns `path` if it is absolute, and otherwise appends it to `directory`.
const char *cmake_resolve_path(const cmake_project *p, const char *directory, const char *path);
// Resolves `path` against the build directory.
const char *cmake_get_build_path(const cmake_project *p, const char *path);
// Like ph_error_set, located at `key` in project.toml.
PH_PRINTF(5, 6)
ph_status cmake_set_project_error(const cmake_project *p, ph_error *err, ph_status code,
                                  const char *key, const char *format, ...);

ph_status cmake_project_open(cmake_project *p, const ph_project *project, ph_arena *arena,
                             ph_error *err);
// Reads the presets again, after their files may have changed.
void cmake_project_read_presets(cmake_project *p);
// Switches to build/export, and to the `release` preset if the project has one.
void cmake_project_for_export(cmake_project *p);
// Returns the environment overrides of the configure command, or of the build commands.
const char *const *cmake_get_environment(const cmake_project *p, bool configures);

// Returns the PATH of those commands.
const char *cmake_search_path(ph_arena *arena);

// Whether it was last configured by Playhead, at this path, with this SDK and this toolchain.
bool cmake_is_configured(const cmake_project *p);
// Makes the next build configure again, with the cache that it has.
ph_status cmake_invalidate_configuration(const cmake_project *p, ph_error *err);
// The presets files and the files that CMake read, with a NULL after the last.
const char *const *cmake_list_configuration_inputs(const cmake_project *p);
// Writes the File API query, and returns the configure command.
const char *const *cmake_begin_configure(const cmake_project *p, ph_error *err);
ph_status cmake_end_configure(const cmake_project *p, ph_error *err);

// Finds the target named after the game, followed by `suffix`.
ph_status cmake_find_target(const cmake_project *p, const char *suffix, cmake_target *found,
                            ph_error *err);

// Forces the next build to configure and compile from scratch.
void cmake_remove_cache(const cmake_project *p);

// The first lines of the git-ignored local.cmake, which lets a manual build find Playhead.
#define LOCAL_SETTINGS_HEADING                                                                     \
    "# Paths on this machine, for building without the playhead command.\n"
enum { LOCAL_SETTINGS_LINES = 3 };
const char *cmake_format_local_settings(ph_arena *arena);

#endif
