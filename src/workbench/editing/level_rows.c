#include "workbench/editing/level_rows.h"

typedef struct row_group {
    const char *level;
    edit_list rows;
} row_group;

static const char *get_level_file(const pending_patch *pending, const ph_edit *row) {
    const char *level = pending_get_level(pending, row);
    return level ? level
                 : ph_scene_project(document_get_scene(pending->identities.document))->scene_file;
}

level_rows_span split_rows_by_level(const pending_patch *pending, edit_span rows, ph_arena *arena) {
    text_map single_groups = {0}; // by level, an index in `groups`, or `rows.count` for none yet
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        if (!row->key[0] || is_encoded_rename(row))
            map_add(&single_groups, arena, get_level_file(pending, row), rows.count);
    }
    ARRAY(row_group) groups = {0};
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        const char *level = get_level_file(pending, row);
        uint32_t index = map_find(&single_groups, level);
        if (index >= groups.count) {
            if (groups.count == 0 || !text_equal(groups.items[groups.count - 1].level, level))
                ARRAY_PUSH(groups, (row_group){.level = ph_arena_format(arena, "%s", level)});
            if (index != NOT_FOUND) map_set(&single_groups, arena, level, groups.count - 1);
            index = groups.count - 1;
        }
        ARRAY_PUSH(groups.items[index].rows, *row);
    }
    level_rows *items = PH_ARENA_NEW(arena, level_rows, groups.count);
    const level_rows_span result = {items, groups.count};
    for (uint32_t i = 0; i < groups.count; i++)
        items[i] =
            (level_rows){groups.items[i].level, finish_edit_list(&groups.items[i].rows, arena)};
    ARRAY_FREE(groups);
    return result;
}
