#include "workbench/user_preferences.h"

#include "base/serialization.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"
#include "workbench/document/toml_format.h"
#include "workbench/rpc/command_dispatch.h"

enum { MAX_PREFERENCES_BYTES = 1 << 20 };

static void get_preferences_path(char path[PATH_MAX]) {
    os_user_path(path, "XDG_CONFIG_HOME", ".config", "preferences.toml");
}

// The parameters of the `preferences` command are the file's keys.
static const parameter_desc *get_keys(void) {
    return command_table[COMMAND_PREFERENCES].parameters;
}

static ph_status check_preferences(const ph_value *table, ph_error *err) {
    for (const parameter_desc *key = get_keys(); key->name; key++) {
        const ph_value *value = ph_value_member(table, key->name);
        if (!value || value->kind == PH_VALUE_TEXT) continue;
        ph_error_set(err, PH_MALFORMED, "expected a command as one string");
        ph_error_locate(err, NULL, value->place, key->name);
        return PH_MALFORMED;
    }
    return PH_OK;
}

ph_status preferences_read(ph_arena *arena, ph_value *table, ph_error *err) {
    char path[PATH_MAX];
    get_preferences_path(path);
    *table = ph_value_table(NULL, 0);
    if (!os_file_exists(path)) return PH_OK;
    ph_buffer text = {0};
    ph_status status = os_read_regular_file(path, MAX_PREFERENCES_BYTES, &text, err);
    if (status == PH_OK)
        status = ph_toml_parse(bytes_copy(arena, ph_buffer_bytes(&text)), arena, table, err);
    if (status == PH_OK) status = check_preferences(table, err);
    if (status != PH_OK) ph_error_locate(err, path, err->place, NULL);
    ph_buffer_free(&text);
    return status;
}

static ph_status write_preferences(const ph_value *table, ph_error *err) {
    char path[PATH_MAX];
    get_preferences_path(path);
    os_create_private_parents(path);
    ph_buffer text = {0};
    format_file(&text, table);
    const ph_status status = os_replace_file(path, ph_buffer_bytes(&text), err);
    ph_buffer_free(&text);
    return status;
}

void handle_preferences(ph_workbench *workbench, command_job *job) {
    (void)workbench;
    ph_error err;
    ph_value stored, result = ph_value_table(NULL, 0);
    ph_status status = preferences_read(&job->arena, &stored, &err);
    bool has_changed = false;
    for (const parameter_desc *key = get_keys(); status == PH_OK && key->name; key++) {
        const ph_member given = MEMBER(key->name, get_value(&job->params, key->name));
        if (given.value.kind == PH_VALUE_TEXT) {
            stored = table_with(&job->arena, stored, given);
            has_changed = true;
        }
        const ph_member current = MEMBER(key->name, ph_value_text(get_text(&stored, key->name)));
        result = table_with(&job->arena, result, current);
    }
    if (has_changed) status = write_preferences(&stored, &err);
    if (status == PH_OK) {
        job_succeed(job, result);
    } else {
        job_fail(job, &err);
    }
}
