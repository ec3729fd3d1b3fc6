// Workbench command helpers. JSON arguments use ' in place of ".
#ifndef PH_EDITING_FIXTURE_H
#define PH_EDITING_FIXTURE_H

#include "viewport/viewport_fixture.h"

// Writes main.scene.toml and a project with the tunable "jump", and opens it.
void open_test_level(const char *scene_text);
// The logs stay as they are at this moment, as if the process had been killed.
void reopen_after_kill(void);
const char *read_file_text(const char *file);

void set_key(const char *target, const char *key, const char *value);
const ph_value *get_key(const char *target, const char *key);
bool can_get_target(const char *target);
const ph_error *expect_error(ph_status code, const char *method, const char *params);
// Returns the bytes of a PNG screenshot.
ph_bytes capture_screenshot(void);

#define assert_json(value, expected) check_json_equal(__FILE__, __LINE__, value, expected)
#define assert_value(target, key, expected) assert_json(get_key(target, key), expected)
void check_json_equal(const char *file, int line, const ph_value *value, const char *expected);

#endif
