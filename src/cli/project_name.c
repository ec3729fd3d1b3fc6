// Recordings and saved games identify a project by name, which must survive renaming its directory.
#include "cli/cli.h"

#include "base/strings.h"
#include "platform/atomic_replace.h"
#include "platform/entropy.h"
#include "platform/file_io.h"
#include "player/save_identity.h"

#include <playhead/json.h>

#include <inttypes.h>
#include <string.h>

static ph_bytes get_text_bytes(const char *text) {
    return (ph_bytes){(const uint8_t *)text, strlen(text)};
}

static bool has_key(const char *text, const char *dotted_key) {
    ph_arena arena = {0};
    ph_value table;
    const bool is_found = ph_toml_parse(get_text_bytes(text), &arena, &table, NULL) == PH_OK &&
                          ph_value_at(&table, dotted_key);
    ph_arena_free(&arena);
    return is_found;
}

// `project` may have a header, be an inline table, consist of dotted keys, or be absent. The parser
// decides which insertion fits. Returns NULL if `text` already has `key`.
static const char *insert_key(const char *text, const char *key, const char *value,
                              ph_arena *arena) {
    const char *dotted_key = ph_arena_format(arena, "project.%s", key);
    if (has_key(text, dotted_key)) return NULL;
    for (const char *name = text; (name = strstr(name, "project")); name++) {
        const char *end = name + strcspn(name, "\n{");
        const char *updated =
            ph_arena_format(arena, *end == '{' ? "%.*s{ %s = %s,%s" : "%.*s\n%s = %s\n%s",
                            (int)(end - text), text, key, value, *end ? end + 1 : end);
        if (has_key(updated, dotted_key)) return updated;
    }
    const char *appended = ph_arena_format(arena, "%s\n[project]\n%s = %s\n", text, key, value);
    if (has_key(appended, dotted_key)) return appended;
    const char *prepended = ph_arena_format(arena, "%s = %s\n%s", dotted_key, value, text);
    return has_key(prepended, dotted_key) ? prepended : NULL;
}

static ph_status add_project_key(const char *directory, const char *key, const char *value,
                                 ph_error *err) {
    ph_arena arena = {0};
    ph_buffer quoted = {0};
    ph_json_write(&(ph_value){.kind = PH_VALUE_TEXT, .text = value}, &quoted);
    ph_buffer_append(&quoted, "", 1);
    const char *path = ph_arena_format(&arena, "%s/project.toml", directory);
    const char *text = os_read_text(&arena, path);
    const char *updated = text ? insert_key(text, key, (const char *)quoted.data, &arena) : NULL;
    const ph_status status = updated ? os_replace_file(path, get_text_bytes(updated), err) : PH_OK;
    ph_buffer_free(&quoted);
    ph_arena_free(&arena);
    return status;
}

ph_status cli_write_project_name(const char *directory, const char *name, ph_error *err) {
    return add_project_key(directory, "name", name, err);
}

// Any `name` gives a valid directory name.
static ph_status add_save_directory(const char *directory, const char *name, const char *suffix,
                                    ph_error *err) {
    char stem[64], unique[96];
    TEXT_COPY(stem, name + strspn(name, "."));
    for (char *slash; (slash = strchr(stem, '/'));) *slash = '-';
    text_format(unique, sizeof unique, "%s%s", stem, suffix);
    return add_project_key(directory, "save_directory", unique, err);
}

ph_status cli_name_save_directory(const char *directory, const char *name, ph_error *err) {
    char suffix[16];
    text_format(suffix, sizeof suffix, "-%012" PRIx64, os_get_entropy() >> 16);
    return add_save_directory(directory, name, suffix, err);
}

ph_status cli_write_save_identity(const char *directory, const ph_project *project, ph_error *err) {
    char suffix[16];
    text_format(suffix, sizeof suffix, SAVE_IDENTITY_FORMAT, hash_project_root(project->root));
    return add_save_directory(directory, project->name, suffix, err);
}
