// Loads scenes from the test directory and inspects the result.
#ifndef PH_SCENE_FIXTURE_H
#define PH_SCENE_FIXTURE_H

#include "support/test.h"

#include <playhead/scene.h>

#define MAIN "main.scene.toml"
#define OBJECT(name, more) "[[object]]\nname = \"" name "\"\n" more "\n"
#define PREFAB_INSTANCE(name, prefab, more)                                                        \
    OBJECT(name, "prefab = \"" prefab ".prefab.toml\"\n" more)

// The most recently loaded scene.
extern ph_scene *scene;

// Writes MAIN and loads it, which must succeed. Returns its notes and warnings, one a line.
const char *load_scene_text(const char *text);
const char *load_scene_path(const char *path);
// Formats `problems` one per line, with paths relative to the test directory, and frees them.
const char *drain_problems(ph_problems *problems);

// Returns a value of `scene` as JSON, with no ".0" on whole numbers, such as `[1,2.5,0]`.
const char *get_json(const char *target, const char *key);
#define assert_value(target, key, json) assert_string_equal(get_json(target, key), json)
// Returns the names in slot order, such as "a b/c".
const char *list_object_names(void);
// Returns the hash of the scene's initial world.
uint64_t hash_loaded_scene(void);

// Writes `text` to `file` and loads MAIN, which must fail with exactly this error. A ^ in `text`
// marks the error's location, and is not written.
#define assert_load_error(...) check_load_error(__FILE__, __LINE__, __VA_ARGS__)
void check_load_error(const char *source, int line, const char *file, const char *text,
                      ph_status code, const char *key, const char *cause);

#endif
