#include "scene/scene_fixture.h"

#include "base/strings.h"
#include "support/json_helpers.h"

#include <playhead/playhead.h>
#include <playhead/session.h>

ph_scene *scene;

const char *drain_problems(ph_problems *problems) {
    const char *lines = "";
    const size_t directory = strlen(test_directory());
    for (uint32_t i = 0; problems->items && i < problems->count; i++) {
        char text[PH_ERROR_TEXT_SIZE];
        ph_error_format(&problems->items[i].error, problems->items[i].severity, text);
        const bool is_inside =
            strncmp(text, test_directory(), directory) == 0 && text[directory] == '/';
        lines =
            ph_arena_format(test_arena(), "%s%s\n", lines, text + (is_inside ? directory + 1 : 0));
    }
    ph_problems_free(problems);
    return lines;
}

const char *load_scene_path(const char *path) {
    ph_problems problems = {0};
    ph_scene_release(scene);
    scene = ph_scene_load(path, &problems);
    const char *lines = drain_problems(&problems);
    if (!scene) FAIL("%s", lines);
    return lines;
}

const char *load_scene_text(const char *text) { return load_scene_path(test_write(MAIN, text)); }

const char *get_json(const char *target, const char *key) {
    ph_value value;
    REQUIRE_OK(ph_scene_get(scene, target, key, test_arena(), &value, &test_error));
    char *text = format_json(value);
    for (char *at = text; (at = strstr(at, ".0")); at++) {
        if (!at[2] || at[2] == ',' || at[2] == ']') memmove(at, at + 2, strlen(at + 2) + 1);
    }
    return text;
}

const char *list_object_names(void) {
    ph_session *session = ph_session_create(&(ph_session_desc){.scene = scene}, NULL);
    const ph_value dump = ph_world_dump(ph_session_world(session), test_arena());
    const ph_value *objects = ph_value_member(&dump, "objects");
    const char *names = "";
    for (uint32_t i = 0; i < objects->count; i++) {
        names = ph_arena_format(test_arena(), "%s%s%s", names, i ? " " : "",
                                ph_value_member(&objects->items[i], "name")->text);
    }
    ph_session_destroy(session);
    return names;
}

uint64_t hash_loaded_scene(void) {
    ph_session *session = ph_session_create(&(ph_session_desc){.scene = scene}, NULL);
    const uint64_t hash = ph_session_hash(session);
    ph_session_destroy(session);
    return hash;
}

void check_load_error(const char *source, int line, const char *file, const char *text,
                      ph_status code, const char *key, const char *cause) {
    const char *mark = strchr(text, '^');
    REQUIRE(mark);
    ph_place location = {1, 1};
    for (const char *at = text; at < mark; at++) {
        location.column += ((uint8_t)*at & 0xc0) != 0x80;
        if (*at == '\n') location = (ph_place){location.line + 1, 1};
    }
    test_write(file, ph_arena_format(test_arena(), "%.*s%s", (int)(mark - text), text, mark + 1));
    ph_problems problems = {0};
    ph_scene *loaded = ph_scene_load(test_path(MAIN), &problems);
    ph_scene_release(loaded);
    const ph_error *actual = problems.count == 1 ? &problems.items[0].error : NULL;
    const bool matches =
        !loaded && actual && actual->code == code && actual->place.line == location.line &&
        actual->place.column == location.column && text_equal(actual->key, key) &&
        text_equal(actual->file, test_path(file)) && strstr(actual->message, cause);
    const char *actual_code = actual ? ph_status_name(actual->code) : "";
    const char *lines = drain_problems(&problems);
    if (matches) return;
    test_fail(source, line, "expected %s at %s:%u:%u: %s: %s\ngot %s %s", ph_status_name(code),
              file, location.line, location.column, key, cause, actual_code, lines);
}
