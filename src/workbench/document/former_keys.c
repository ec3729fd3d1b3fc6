// Rewrites the former keys of components' fields in a file, so that an edit never adds a second key
// for one field.
#include "workbench/document/table_location.h"

#include "base/strings.h"

#include <playhead/references.h>

typedef struct key_migration {
    document *doc;
    open_file *file;
    const ph_game *types;
    const char *prefix; // of the object's keys: "" in its own table, "inner." in overrides
    ph_arena *arena;
} key_migration;

static const char *migrate_prefixed_key(const key_migration *m, const char *key) {
    const char *own_key = text_strip_prefix(key, m->prefix);
    if (!own_key) return key;
    return ph_arena_format(m->arena, "%s%s", m->prefix,
                           ph_game_migrate_key(m->types, own_key, m->arena));
}

// `outer` is the migrated key path to `value`, with a trailing dot.
static void migrate_keys(const key_migration *m, const toml_path *path, const char *outer,
                         const ph_value *value) {
    for (uint32_t i = 0; value && i < value->count; i++) {
        if (value->kind == PH_VALUE_ARRAY) {
            const toml_path item = path_index(*path, i);
            migrate_keys(m, &item, outer, &value->items[i]);
            continue;
        }
        const ph_member *member = &value->members[i];
        const toml_path inner = path_key(*path, member->key);
        const char *full_key =
            migrate_prefixed_key(m, ph_arena_format(m->arena, "%s%s", outer, member->key));
        const char *key = full_key + strlen(outer);
        migrate_keys(m, &inner, ph_arena_format(m->arena, "%s.", full_key), &member->value);
        if (text_equal(key, member->key)) continue;
        if (!ph_value_member(value, key)) {
            rename_key(m->doc, m->file, &inner, key, m->arena);
            continue;
        }
        // The table has both keys. The current key's values take precedence, as in a load.
        const toml_path current = path_key(*path, key);
        const ph_value *former = file_get_value(m->file, &inner, m->arena);
        const ph_value *current_value = file_get_value(m->file, &current, m->arena);
        remove_value(m->doc, m->file, &inner, m->arena);
        write_value(m->doc, m->file, &current, former, false, m->arena);
        write_value(m->doc, m->file, &current, current_value, false, m->arena);
    }
}

static void migrate_table(const key_migration *m, const toml_path *path) {
    migrate_keys(m, path, "", file_get_value(m->file, path, m->arena));
}

void migrate_written_keys(document *doc, const table_location *location, const ph_game *types,
                          ph_arena *arena) {
    if (!location->inner)
        migrate_table(&(key_migration){doc, location->file, types, "", arena}, &location->table);
    const toml_path overrides = path_key(location->table, "set");
    const char *const names[] = {location->inner, location->inner_id};
    for (size_t i = 0; i < PH_COUNT(names) && names[i]; i++) {
        const char *prefix = ph_arena_format(arena, "%s.", names[i]);
        migrate_table(&(key_migration){doc, location->file, types, prefix, arena}, &overrides);
    }
}
