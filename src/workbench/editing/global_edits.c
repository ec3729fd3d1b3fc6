#include "workbench/editing/global_edits.h"

#include "memory/global_names.h"
#include "workbench/workbench_state.h"

const ph_edit *prefix_global_keys(const ph_edit *edits, uint32_t count, ph_arena *arena) {
    ph_edit *prefixed = PH_ARENA_NEW(arena, ph_edit, count);
    for (uint32_t i = 0; i < count; i++) {
        prefixed[i] = edits[i];
        if (is_global_target(edits[i].target))
            prefixed[i].key = ph_arena_format(arena, ".%s", strip_leading_dots(edits[i].key));
    }
    return prefixed;
}

// The newest build has the sources' current lines, and outlasts the play. NULL if there is none.
static debug_info *read_newest_debug_info(const ph_workbench *workbench, ph_arena *arena) {
    const generations *all = &workbench->code.generations;
    if (!all->newest) return NULL;
    return debug_info_create(generations_get_path(all, all->newest->number, "so", arena), 0);
}

// `info` may be NULL.
static ph_error explain_global_row(const debug_info *info, const ph_edit *row, const char *root) {
    variable_list candidates = {0};
    if (info) list_variables(info, get_variable_name(row->target), &candidates);
    const debug_symbol *variable = select_variable(&candidates, row->target, NULL);
    ARRAY_FREE(candidates);
    ph_error err;
    ph_error_set(
        &err, PH_CONFLICT,
        "%.100s was not kept, since no scene file holds it: change its initializer, or the "
        "code that sets it, and then discard the edit",
        row->target);
    const char *file = variable ? variable->file : "";
    const char *relative = text_relative_to(file, root, '/');
    ph_error_locate(&err, relative ? relative : file, (ph_place){variable ? variable->line : 0, 0},
                    row->key);
    return err;
}

edit_span remove_global_rows(ph_workbench *workbench, edit_span rows, ph_problems *skipped,
                             ph_arena *arena) {
    const identity_table *identities = &workbench->editing.live.pending.identities;
    edit_list others = {0};
    debug_info *info = NULL;
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        if (!is_global_target(row->target)) {
            ARRAY_PUSH(others, *row);
            continue;
        }
        if (!info) info = read_newest_debug_info(workbench, arena);
        const ph_edit displayed = decode_for_display(identities, *row, arena);
        const ph_error err =
            explain_global_row(info, &displayed, ph_scene_project(workbench->scene)->root);
        ph_problems_add(skipped, PH_WARNING, &err);
    }
    debug_info_destroy(info);
    return finish_edit_list(&others, arena);
}
