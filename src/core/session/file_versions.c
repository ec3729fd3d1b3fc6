#include "core/session/file_versions.h"

#include "core/scene/file_loader.h"

// The name of a pin is one of these and a path. A saved game's slot has no slash.
#define VERSION_PIN_PREFIX "file/"
#define WRITE_PIN_PREFIX "written/"

ph_value file_version_to_value(file_version version, ph_arena *arena) {
    const ph_value value =
        PH_VALUES(ph_value_integer(version.status), ph_value_integer((int64_t)version.content_id));
    return ph_value_copy(arena, &value);
}

bool file_version_from_value(const ph_value *value, file_version *version) {
    if (value->kind != PH_VALUE_ARRAY || value->count != 2 ||
        value->items[0].kind != PH_VALUE_INTEGER || value->items[1].kind != PH_VALUE_INTEGER ||
        (uint64_t)value->items[0].integer >= PH_STATUS_COUNT)
        return false;
    *version =
        (file_version){(ph_status)value->items[0].integer, (uint64_t)value->items[1].integer};
    return true;
}

data_file *file_table_get_file(file_table *table, const char *path) {
    const uint32_t index = map_find(&table->index_by_path, path);
    if (index != NOT_FOUND) return table->files.items[index];
    data_file *file = PH_ARENA_NEW(&table->arena, data_file, 1);
    file->path = ph_arena_format(&table->arena, "%s", path);
    file->written_tick = file->written_serial = NEVER_WRITTEN;
    map_add(&table->index_by_path, &table->arena, file->path, table->files.count);
    ARRAY_PUSH(table->files, file);
    return file;
}

// A recording is untrusted. Returns NULL if `path` is NULL or is not in the project.
static data_file *get_recorded_file(file_table *table, const char *path) {
    char normalized[MAX_PATH_BYTES];
    if (!path || path_normalize(path, normalized, NULL) != PH_OK) return NULL;
    return file_table_get_file(table, normalized);
}

static void apply_version(file_table *table, const char *path, const ph_value *value) {
    data_file *file = get_recorded_file(table, path);
    if (file && file_version_from_value(value, &file->current)) file->is_pinned = true;
}

static void apply_pins(file_table *table, const ph_journal *journal, ph_arena *arena) {
    const char *name;
    ph_value value;
    for (wire_reader in = {.remaining = ph_buffer_bytes(&journal->pins)};
         journal_read_pin(&in, arena, &name, &value);) {
        apply_version(table, text_strip_prefix(name, VERSION_PIN_PREFIX), &value);
        data_file *written = get_recorded_file(table, text_strip_prefix(name, WRITE_PIN_PREFIX));
        if (written && value.kind == PH_VALUE_INTEGER)
            written->written_tick = (uint64_t)value.integer;
    }
}

static void apply_entries(file_table *table, const ph_journal *journal, uint32_t entry_count,
                          bool is_from_start) {
    ph_arena arena = {0};
    if (is_from_start) apply_pins(table, journal, &arena);
    for (uint32_t i = is_from_start ? 0 : table->applied_count; i < entry_count; i++) {
        if (journal_get_kind(journal, i) != PH_ENTRY_FILE) continue;
        const ph_journal_entry entry = ph_journal_read(journal, i, &arena);
        apply_version(table, entry.name, &entry.value);
    }
    ph_arena_free(&arena);
    table->applied_count = entry_count;
    table->applied_digest = journal_get_digest(journal, entry_count);
}

void file_table_seek(file_table *table, const ph_journal *journal, uint32_t entry_count) {
    if (table->files.count == 0) return;
    const bool continues =
        table->applied_count <= entry_count &&
        journal_get_digest(journal, table->applied_count) == table->applied_digest;
    apply_entries(table, journal, entry_count, !continues);
}

void file_table_load(file_table *table, const ph_journal *journal, version_origin origin) {
    apply_entries(table, journal, journal->marks.count, true);
    for (uint32_t i = 0; i < table->files.count; i++) {
        data_file *file = table->files.items[i];
        file->newest = file->current;
        file->origin = origin;
    }
    apply_entries(table, journal, 0, true);
}

void file_table_free(file_table *table) {
    ARRAY_FREE(table->files);
    ph_arena_free(&table->arena);
}

static void pin_path(ph_journal *journal, const char *prefix, const char *path, ph_value value) {
    char name[PATH_MAX];
    text_format(name, sizeof name, "%s%s", prefix, path);
    journal_pin(journal, name, &value);
}

void journal_pin_file_version(ph_journal *journal, const data_file *file) {
    ph_arena arena = {0};
    pin_path(journal, VERSION_PIN_PREFIX, file->path, file_version_to_value(file->current, &arena));
    ph_arena_free(&arena);
}

void journal_pin_file_write(ph_journal *journal, const data_file *file) {
    pin_path(journal, WRITE_PIN_PREFIX, file->path, ph_value_integer((int64_t)file->written_tick));
}

void journal_pin_trimmed_versions(ph_journal *journal, uint64_t tick) {
    ph_arena arena = {0};
    for (uint32_t i = 0, end = ph_journal_find(journal, tick); i < end; i++) {
        if (journal_get_kind(journal, i) != PH_ENTRY_FILE) continue;
        const ph_journal_entry entry = ph_journal_read(journal, i, &arena);
        pin_path(journal, VERSION_PIN_PREFIX, entry.name, entry.value);
    }
    ph_arena_free(&arena);
}

void ph_journal_drop_files(ph_journal *journal) {
    ph_arena arena = {0};
    ph_buffer pins = journal->pins;
    journal->pins = (ph_buffer){0};
    journal->patched_pins = 0;
    const char *name;
    ph_value value;
    for (wire_reader in = {.remaining = ph_buffer_bytes(&pins)};
         journal_read_pin(&in, &arena, &name, &value);) {
        if (!text_starts_with(name, VERSION_PIN_PREFIX)) journal_pin(journal, name, &value);
    }
    ph_buffer_free(&pins);
    ph_arena_free(&arena);

    ph_journal entries = {0};
    journal_truncate(journal, 0, &entries);
    for (uint32_t i = 0; i < entries.marks.count; i++) {
        if (journal_get_kind(&entries, i) != PH_ENTRY_FILE)
            journal_append_from(journal, &entries, i);
    }
    journal_clear(&entries);
    journal->now = (journal_position){.tick = journal->first_tick};
}
