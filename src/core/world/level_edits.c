// The log of a play's live edits, from which a level gets them again each time that the game enters
// it.
#include "core/world/edit_context.h"

#include "base/qualified_targets.h"
#include "core/tables/instance_origins.h"
#include "core/world/world_memory.h"

#include <playhead/prefab.h>

static const char *get_level_file(const ph_world *world) {
    return ph_scene_project(world->scene)->scene_file;
}

ph_edit ph_world_get_edit_log_undo(ph_world *world) {
    return (ph_edit){PH_EDIT_LOG_TARGET, "count",
                     ph_value_integer(count_undoable_edits(&world->tables, COLUMN_LEVEL_EDITS))};
}

// An undo may restore a value that the game wrote, which the level must not start with.
static ph_status truncate_log(const edit_context *e, const ph_value *count) {
    if (count->kind != PH_VALUE_INTEGER)
        return ph_error_set(e->err, PH_WRONG_TYPE, "expected a number of edits");
    if (e->is_dry_run) return PH_OK;
    live_overrides_clear(&e->cache->overrides);
    do {
        if (count_undoable_edits(e->tables, COLUMN_LEVEL_EDITS) <= count->integer) return PH_OK;
    } while (pop_undoable_edit(e->tables, COLUMN_LEVEL_EDITS));
    // Edits from files stay, so the log is rewritten around them.
    ph_arena arena = {0};
    const stored_edit_span log = read_stored_edits(e->tables, COLUMN_LEVEL_EDITS, &arena);
    clear_stored_edits(e->tables, COLUMN_LEVEL_EDITS);
    for (const stored_edit *stored = log.items; stored != log.items + log.count; stored++) {
        if (stored->is_from_file ||
            count_undoable_edits(e->tables, COLUMN_LEVEL_EDITS) < count->integer)
            append_stored_edit(e->tables, COLUMN_LEVEL_EDITS, stored);
    }
    ph_arena_free(&arena);
    return PH_OK;
}

static void log_edit(ph_world *world, level_target address, const ph_edit *edit) {
    const stored_edit stored = {{address.target, edit->key, edit->value},
                                address.level ? address.level : get_level_file(world),
                                ph_world_tick(world),
                                address.is_from_file};
    append_stored_edit(&world->tables, COLUMN_LEVEL_EDITS, &stored);
}

void world_log_queued_edit(ph_world *world, const char *name, ph_value table) {
    ph_arena arena = {0};
    const ph_edit edit = {format_object_target(&arena, name), "", table};
    log_edit(world, (level_target){.target = edit.target}, &edit);
    tables_seal(&world->tables, NULL);
    ph_arena_free(&arena);
}

static bool ends_override(const ph_edit *edit) {
    return edit->value.kind == PH_VALUE_TEXT &&
           (text_equal(edit->key, PH_INHERIT_KEY) || text_equal(edit->key, PH_REVERT_KEY));
}

static ph_status edit_global(const edit_context *e, const ph_edit *edit) {
    const ph_memory_hooks *memory = world_require_memory(e->world, e->err);
    if (!memory) return PH_MISSING;
    return memory->set_global(edit->target, edit->key, edit->value, e->is_dry_run, e->err);
}

ph_status route_edit(const edit_context *e, const ph_edit *addressed) {
    if (text_equal(addressed->target, PH_EDIT_LOG_TARGET))
        return truncate_log(e, &addressed->value);
    const level_target address = parse_level_target(addressed->target, &e->world->scratch);
    const ph_edit edit = {address.target, addressed->key, addressed->value};
    const bool is_running = !address.level || text_equal(address.level, get_level_file(e->world));
    if (get_prefab_member(edit.target) && ends_override(&edit)) {
        end_nested_override(e, &(ph_edit){edit.target, .key = edit.value.text});
        return PH_OK;
    }
    if (get_prefab_member(edit.target)) {
        const ph_status status = e->is_dry_run && is_running ? check_prefab_edit(e, &edit) : PH_OK;
        if (status == PH_OK) apply_prefab_edit(e, &edit);
        return status;
    }
    if (is_global_target(edit.target)) return edit_global(e, &edit);
    if (is_level_independent(edit.target)) return apply_edit(e, &edit);
    const ph_status status = is_running && !ends_override(&edit) ? apply_edit(e, &edit) : PH_OK;
    if (status != PH_OK || e->is_dry_run) return status;
    log_edit(e->world, address, &edit);
    if (is_running && ends_override(&edit))
        reapply_prefab_edits(e, &(ph_edit){edit.target, .key = edit.value.text});
    return PH_OK;
}

// Returns the number of edits that the level has.
static uint32_t replay_log(const edit_context *e) {
    ph_arena arena = {0};
    const stored_edit_span log = read_stored_edits(e->tables, COLUMN_LEVEL_EDITS, &arena);
    uint32_t count = 0;
    for (const stored_edit *stored = log.items; stored != log.items + log.count; stored++) {
        if (!text_equal(stored->level, get_level_file(e->world))) continue;
        try_edit(e, &stored->edit);
        count++;
    }
    ph_arena_free(&arena);
    return count;
}

void world_resume_edits(ph_world *world, const tables *previous) {
    tables *t = &world->tables;
    store_assign_column(&t->store, COLUMN_LEVEL_EDITS, &previous->store);
    store_assign_column(&t->store, COLUMN_PREFAB_EDITS, &previous->store);
    batch_cache cache = {0};
    const edit_context e = {world, t, !world->runtime, &(ph_error){0}, .cache = &cache};
    // The level's edits may need a member that an edit added to a prefab, and may end overrides.
    reapply_prefab_edits(&e, NULL);
    if (replay_log(&e) > 0) {
        for (uint32_t slot = 0; slot < tables_slot_count(t); slot++) {
            if (tables_get_origin(t, slot)->spawn_tick != 0)
                tables_write_origin(t, slot)->spawn_tick = 0;
        }
        reapply_prefab_edits(&e, NULL);
    }
    batch_cache_free(&cache);
}
