// Restores a scene's [moment] table: the state of a game that has already started.
#include "core/world/world_runtime.h"

#include "base/value_literals.h"
#include "core/world/generated_moment.h"
#include "core/world/player_service.h"

static void warn_skipped(ph_world *world, const char *key, const ph_error *err) {
    world_log(world, PH_WARNING, "the scene's moment.%s was skipped: %s%s%s", key, err->key,
              err->key[0] ? ": " : "", err->message);
}

// `key` is the key of `state` in [moment], used in warnings.
static void restore_state(ph_world *world, const char *target, const char *key,
                          const ph_value *state) {
    ph_error err;
    const uint32_t column = world_find_state_column(world, target, &err);
    if (!state || column == NO_COLUMN) return;
    const reflect_heap heap = tables_make_heap(&world->tables);
    const ph_type *type = world_get_type(world, column);
    if (reflect_read_stored(&heap, type, NULL, state, &err) == PH_OK) {
        reflect_read_stored(&heap, type, store_write(&world->tables.store, column, 0), state, &err);
    } else {
        warn_skipped(world, key, &err);
    }
}

static void restore_storage(ph_world *world, running_system *accessors, ph_value state) {
    ph_error err;
    storage_begin_dry_run(world, accessors);
    const bool is_accepted = storage_set(accessors, "", state, &err) == PH_OK;
    storage_end_dry_run(world);
    if (!is_accepted || storage_set(accessors, "", state, &err) != PH_OK)
        warn_skipped(world, "systems", &err);
}

static void restore_system_states(ph_world *world, const ph_value *states) {
    for (uint32_t i = 0; states && i < states->count; i++) {
        const ph_member *state = &states->members[i];
        const char *target = ph_arena_format(&world->scratch, "system:%s", state->key);
        running_system *accessors = storage_find_accessors(world, target);
        if (accessors) {
            restore_storage(world, accessors, state->value);
        } else {
            restore_state(world, target, "systems", &state->value);
        }
    }
    storage_copy_from_world(world);
}

static void restore_tunables(ph_world *world, const ph_value *tunables) {
    for (uint32_t i = 0; tunables && i < tunables->count; i++) {
        const ph_member *tunable = &tunables->members[i];
        const char *target = ph_arena_format(&world->scratch, "tunable:%s", tunable->key);
        ph_error err;
        if (scene_set(world->scene, &world->tables, target, "value", &tunable->value, true,
                      &(scene_edit_effect){0}, &err) != PH_OK)
            warn_skipped(world, "tunables", &err);
    }
}

static void restore_colors(ph_world *world, const ph_value *moment, const char *key,
                           ph_status (*set)(ph_world *, ph_object, ph_color)) {
    static const ph_field field = {.type = &ph_type_ph_color, .range = PH_AT_LEAST(0)};
    const ph_value *colors = ph_value_member(moment, key);
    ph_problems problems = {0};
    const reflect_reader reader = {tables_make_heap(&world->tables), &problems, NULL};
    for (uint32_t i = 0; colors && i < colors->count; i++) {
        const ph_member *member = &colors->members[i];
        const ph_object object = ph_object_try_find(world, member->key);
        ph_color color;
        if (reflect_read_field(&reader, member->key, &field, &color, &member->value) &&
            !ph_object_is_none(object))
            set(world, object, color);
    }
    if (problems.count > 0) warn_skipped(world, key, &problems.items[0].error);
    ph_problems_free(&problems);
}

static void mark_behaviours_started(ph_world *world) {
    tables *t = &world->tables;
    for (uint32_t i = 0; i < world->runtime->behaviours.count; i++) {
        const uint32_t column = world->runtime->behaviours.items[i].column;
        FOR_EACH_COMPONENT (slot, t, column, ENABLED)
            *TABLES_WRITE(t, column + 1, uint8_t, slot) &= (uint8_t)~START_PENDING;
    }
}

void world_resume_moment(ph_world *world, const ph_value *moment) {
    moment_restore_generated(world, moment);
    restore_state(world, "state", "state", ph_value_member(moment, "state"));
    restore_system_states(world, ph_value_member(moment, "systems"));
    const player_service *players = ph_world_service(world, PLAYER_SERVICE_NAME);
    if (players) players->restore(world, get_value(moment, "players"));
    restore_tunables(world, ph_value_member(moment, "tunables"));
    restore_colors(world, moment, "colors", ph_object_set_color);
    restore_colors(world, moment, "emissions", ph_object_set_emission);
    mark_behaviours_started(world);
}
