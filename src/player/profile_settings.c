// settings.toml
#include "player/profile.h"

#include "base/serialization.h"
#include "base/strings.h"
#include "base/value_literals.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"
#include "platform/real_time.h"

#include <inttypes.h>

#define DEBOUNCE_SECONDS 0.5

enum { FORMAT = 1, MAX_SETTINGS_BYTES = 1 << 20 };

static const char *get_settings_path(const profile *p, ph_arena *arena) {
    return ph_arena_format(arena, "%s/settings.toml", profile_get_directory(p, arena));
}

// Reads the file's table, without its `format` key.
static ph_status read_table(const char *path, ph_arena *arena, ph_value *table, ph_error *err) {
    ph_bytes bytes;
    ph_status status = os_map_file(path, &bytes, err);
    if (status == PH_OK && bytes.size > MAX_SETTINGS_BYTES)
        status = ph_error_set(err, PH_TOO_BIG, "is larger than %d MiB", MAX_SETTINGS_BYTES >> 20);
    if (status == PH_OK) status = ph_toml_parse(bytes_copy(arena, bytes), arena, table, err);
    os_unmap_file(bytes);
    if (status != PH_OK) return status;
    const ph_value *format = ph_value_member(table, "format");
    if (format && (format->kind != PH_VALUE_INTEGER || format->integer != FORMAT))
        return ph_error_set(err, PH_TOO_NEW, "is not in format %d, so it is not used", FORMAT);
    *table = table_without(arena, *table, "format");
    return PH_OK;
}

void profile_open(profile *p, const profile_desc *desc, ph_session *session,
                  ph_problems *problems) {
    profile_locate(p, desc, ph_scene_project(ph_session_level(session)));
    ph_arena arena = {0};
    const char *path = get_settings_path(p, &arena);
    const uint32_t first = problems->count;
    if (os_file_exists(path)) {
        ph_value table;
        ph_error err;
        if (read_table(path, &arena, &table, &err) == PH_OK) {
            ph_session_restore_settings(session, table, problems);
        } else {
            ph_problems_add(problems, PH_WARNING, &err);
        }
    }
    for (uint32_t i = first; i < problems->count; i++)
        TEXT_COPY(problems->items[i].error.file, path);
    p->has_invalid_settings = problems->count > first;
    p->stored_revision = ph_session_settings_serial(session);
    ph_arena_free(&arena);
}

static void write_text(ph_buffer *out, const char *text) {
    ph_buffer_append(out, text, strlen(text));
}

static void write_quoted(ph_buffer *out, const char *text, ph_arena *arena) {
    write_text(out, "\"");
    for (const uint8_t *c = (const uint8_t *)text; *c; c++) {
        const bool is_plain = *c >= ' ' && !strchr("\"\\\x7f", *c);
        write_text(out, is_plain ? ph_arena_format(arena, "%c", *c)
                                 : ph_arena_format(arena, "\\u%04x", *c));
    }
    write_text(out, "\"");
}

static void write_value(ph_buffer *out, const ph_value *value, ph_arena *arena) {
    switch (value->kind) {
    case PH_VALUE_BOOL: write_text(out, value->boolean ? "true" : "false"); break;
    case PH_VALUE_INTEGER:
        write_text(out, ph_arena_format(arena, "%" PRId64, value->integer));
        break;
    case PH_VALUE_NUMBER: {
        // Every float setting is from 0 to 1. It is printed as two integers, since a game's locale
        // may have a decimal comma.
        const long thousandths = lround(value->number * 1000);
        write_text(out,
                   ph_arena_format(arena, "%ld.%03ld", thousandths / 1000, thousandths % 1000));
        break;
    }
    case PH_VALUE_TEXT: write_quoted(out, value->text, arena); break;
    default:
        write_text(out, "[");
        for (uint32_t i = 0; i < value->count; i++) {
            write_text(out, i > 0 ? ", " : "");
            write_value(out, &value->items[i], arena);
        }
        write_text(out, "]");
    }
}

static void write_table(ph_buffer *out, const ph_value *table, ph_arena *arena) {
    for (const ph_member *m = table->members; m != table->members + table->count; m++) {
        if (m->value.kind == PH_VALUE_TABLE) continue;
        if (m->key[0] && !m->key[strspn(m->key, "abcdefghijklmnopqrstuvwxyz_")]) {
            write_text(out, m->key);
        } else {
            write_quoted(out, m->key, arena);
        }
        write_text(out, " = ");
        write_value(out, &m->value, arena);
        write_text(out, "\n");
    }
    for (const ph_member *m = table->members; m != table->members + table->count; m++) {
        if (m->value.kind != PH_VALUE_TABLE || m->value.count == 0) continue;
        write_text(out, ph_arena_format(arena, "\n[%s]\n", m->key));
        write_table(out, &m->value, arena);
    }
}

ph_status profile_store_settings(profile *p, const ph_session *session, bool flush, ph_error *err) {
    if (!p->directory[0] || ph_session_settings_serial(session) == p->stored_revision ||
        (!flush && os_now() < p->stored_at + DEBOUNCE_SECONDS))
        return PH_OK;
    p->stored_revision = ph_session_settings_serial(session);
    p->stored_at = os_now();
    ph_arena arena = {0};
    ph_buffer text = {0};
    ph_value table;
    ph_session_get_setting(session, "", &arena, &table, NULL);
    write_text(&text, ph_arena_format(&arena, "format = %d\n", FORMAT));
    write_table(&text, &table, &arena);
    profile_claim_directory(p, &arena);
    const char *path = get_settings_path(p, &arena);
    os_create_private_parents(path);
    ph_status status = p->has_invalid_settings ? os_rename_damaged(path, err) : PH_OK;
    p->has_invalid_settings = status != PH_OK;
    if (status == PH_OK) status = os_replace_file(path, ph_buffer_bytes(&text), err);
    ph_buffer_free(&text);
    ph_arena_free(&arena);
    return status;
}
