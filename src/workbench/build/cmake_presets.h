// A project's CMake presets, with `include`, `inherits` and macros resolved. CMake applies a preset
// itself when it configures. They are read here for what runs without CMake: choosing a preset,
// the doctor, and the build tool's environment.
#ifndef PH_CMAKE_PRESETS_H
#define PH_CMAKE_PRESETS_H

#include <playhead/value.h>

typedef struct preset_file {
    const char *path;
    const ph_value *document; // NULL if the file is missing or is not JSON
    struct preset_file *next;
} preset_file;

// All of it, and everything that the functions return, lives in the arena.
typedef struct preset_catalog {
    ph_arena *arena;
    const char *source_directory;
    const char *search_path; // the value of $penv{PATH}
    preset_file *files;      // the two standard ones, present or not, and those that they include
} preset_catalog;

typedef struct preset preset;

// NULL if the file is missing or is not JSON.
const ph_value *cmake_read_json(ph_arena *arena, const char *path);
// The item with that name in the array at `key`, or NULL.
const ph_value *cmake_find_named(const ph_value *document, const char *key, const char *name);

const preset_catalog *presets_read(ph_arena *arena, const char *source_directory,
                                   const char *search_path);
// The first file that exists and is not JSON, or NULL.
const char *presets_find_malformed_file(const preset_catalog *catalog);

// NULL if there is no such preset, or it is hidden.
const preset *presets_find_configure(const preset_catalog *catalog, const char *name);
// Likewise, and NULL if it is not for `configure_preset`, which may be NULL.
const preset *presets_find_build(const preset_catalog *catalog, const char *name,
                                 const preset *configure_preset);

// The following accept a NULL preset, which has no values.

// The expanded string at a dotted key, such as "cacheVariables.CMAKE_C_COMPILER", or "".
const char *preset_get_text(const preset *p, const char *key);
// The value of an environment variable under the preset, or "".
const char *preset_get_variable(const preset *p, const char *name);
// NAME=value for each variable that the preset sets, with a NULL after the last.
const char *const *preset_list_environment(const preset *p, ph_arena *arena);
// A hash of what CMake reads only into a new cache: the generator, the toolchain file and the
// environment. Macros are not expanded, so it is the same in every shell.
uint64_t preset_hash_toolchain(const preset *p);

#endif
