// Names the first value in which a world differs from a snapshot, as a target and a key.
#include "core/world/world_runtime.h"

#include "base/strings.h"

static const char *strip_type_prefix(const ph_type *type) {
    return type->name + (text_starts_with(type->name, "ph_") ? 3 : 0);
}

static void describe_row(ph_world *world, uint32_t column, uint32_t row, char *target, char *table,
                         size_t size) {
    static const char *const keys[COLUMN_CAMERA] = {
        [COLUMN_PARENT] = "parent", [COLUMN_POSITION] = "at", [COLUMN_ROTATION] = "rotate",
        [COLUMN_SCALE] = "scale",   [COLUMN_LOOK] = "",       [COLUMN_LABEL] = ""};
    const tables *t = &world->tables;
    const store_column *c = t->store.columns.items[column];
    const bool is_game_column = column >= world->first_game_column;
    const bool is_user_column = is_game_column || world_is_system_component(world, column);
    if (column < COLUMN_CAMERA || (is_user_column && c->role != COLUMN_SINGLE)) {
        text_format(target, size, "object:%s", tables_get_name(t, row));
        text_format(table, size, "%s%s", is_user_column ? "components." : "",
                    !is_user_column && keys[column] ? keys[column] : strip_type_prefix(c->type));
    } else if (column >= COLUMN_ENTRIES && column < FIXED_COLUMN_COUNT) {
        const entry_kind kind = (column - COLUMN_ENTRIES) / 2;
        text_format(target, size, "%s:%s", get_entry_noun(kind),
                    tables_get_entry_name(t, kind, row));
    } else {
        text_format(target, size, "%s", is_game_column ? "state" : strip_type_prefix(c->type));
    }
}

bool world_find_difference(ph_world *world, const world_snapshot *snapshot, ph_error *err) {
    tables before = {0};
    tables_assign(&before, &snapshot->tables);
    const uint32_t count = world->tables.store.columns.count;
    bool found = false;
    // The game's own data comes first, being the likeliest cause of the rest.
    for (uint32_t i = 0; !found && i < count; i++) {
        const uint32_t column = (world->first_game_column + i) % count;
        uint32_t row;
        ph_error change;
        found = tables_column_differs(&before, &world->tables, column, &row, &change);
        if (!found) continue;
        if (column == world->runtime->state_column && systems_explain_hash(world, change.key, err))
            break;
        char target[sizeof err->key];
        char key[sizeof err->key] = "";
        describe_row(world, column, row, target, key, sizeof key);
        text_append(key, sizeof key, "%s%s", key[0] && change.key[0] ? "." : "", change.key);
        ph_error_set(err, PH_DIVERGED, "%s%s%s %s", target, key[0] ? " " : "", key, change.message);
        ph_error_locate(err, NULL, (ph_place){0}, key);
    }
    tables_free(&before);
    return found;
}
