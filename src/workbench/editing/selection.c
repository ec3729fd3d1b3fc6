#include "workbench/editing/selection.h"

#include "base/value_literals.h"
#include "workbench/workbench_state.h"

void selection_free(selection *s) {
    ARRAY_FREE(s->targets);
    ph_arena_free(&s->arena);
}

static void append_target(selection *s, const char *target) {
    const char *copy = ph_arena_text(&s->arena, target, strlen(target));
    if (map_add(&s->indices, &s->arena, copy, s->targets.count)) ARRAY_PUSH(s->targets, copy);
}

// Removes the `specified` targets, then appends, once each, those that the mode selects.
void selection_change(selection *s, const char *mode_name, ph_value specified, ph_arena *arena) {
    const select_mode mode = (select_mode)option_find(&ph_type_select_mode, mode_name);
    text_map removed = {0};
    for (uint32_t i = 0; i < specified.count; i++)
        map_add(&removed, arena, specified.items[i].text, i);
    selection next = {.serial = s->serial + 1};
    for (uint32_t i = 0; mode != SELECT_REPLACE && i < s->targets.count; i++) {
        if (!map_has(&removed, s->targets.items[i])) append_target(&next, s->targets.items[i]);
    }
    for (uint32_t i = 0; mode != SELECT_REMOVE && i < specified.count; i++) {
        const char *target = specified.items[i].text;
        if (mode != SELECT_TOGGLE || !map_has(&s->indices, target)) append_target(&next, target);
    }
    selection_free(s);
    *s = next;
}

void selection_rename(selection *s, const char *target, const char *new_target) {
    const uint32_t index = map_find(&s->indices, target);
    if (index == NOT_FOUND || map_has(&s->indices, new_target)) return;
    s->targets.items[index] = ph_arena_text(&s->arena, new_target, strlen(new_target));
    map_set(&s->indices, &s->arena, target, NOT_FOUND);
    map_set(&s->indices, &s->arena, s->targets.items[index], index);
    s->serial++;
}

ph_value selection_to_value(const selection *s, ph_arena *arena) {
    return texts_value(s->targets.items, s->targets.count, arena);
}

void handle_selection(ph_workbench *workbench, command_job *job) {
    job_succeed(job, selection_to_value(&workbench->selection, &job->arena));
}

void handle_select(ph_workbench *workbench, command_job *job) {
    selection_change(&workbench->selection, get_text(&job->params, "mode"),
                     get_array(&job->params, "targets"), &job->arena);
    handle_selection(workbench, job);
}

const char *const *ph_workbench_selection(const ph_workbench *workbench, uint32_t *count) {
    *count = workbench->selection.targets.count;
    return workbench->selection.targets.items;
}

bool ph_workbench_is_selected(const ph_workbench *workbench, const char *target) {
    return map_has(&workbench->selection.indices, target);
}
