// The engine's command queue. Commands are deferred until a result is needed, so they run in
// batches and the engine is created lazily.
// The engine has a fixed capacity, and detects overflow only through a corrupted step. Saving
// before every step would cost a sixth of the step, so the commands since the last checkpoint are
// retained and replayed in a larger world. The result is bit-identical to a world that never
// overflowed.
#include "core/systems/physics/physics_state.h"

enum {
    MIN_COLLIDERS = 1024,
    MIN_CONTACTS = 2048,
    MAX_CONTACTS = 1 << 21,
    CONTACTS_PER_BODY = 8,
    COLLIDERS_PER_OBJECT = 3,
    STEPS_PER_CHECKPOINT = 128, // with every body awake
    COST_PER_COMMAND = 32,      // bounds the command queue's memory
};

void solver_enqueue(physics *p, const engine_command *command) {
    ARRAY_PUSH(p->solver.commands, *command);
    p->solver.replay_cost += COST_PER_COMMAND;
}

engine *solver_get_bare_engine(physics *p) {
    solver *s = &p->solver;
    if (!s->engine) s->engine = engine_create(p->layer_masks, p->world->threads);
    return s->engine;
}

bool solver_is_idle(const physics *p) {
    return p->dynamic_count == 0 && p->followers.count == 0 && ROW_COUNT(p, removals) == 0;
}

static bool run_commands(solver *s, uint32_t end) {
    const uint32_t first = s->done_count;
    s->done_count = end;
    return first == end || engine_run(s->engine, s->commands.items + first, end - first);
}

static bool replay_commands(solver *s) {
    engine_reset(s->engine, s->capacity);
    s->built = true;
    s->done_count = 0;
    return run_commands(s, s->base_count) &&
           (s->saved.size == 0 || engine_restore(s->engine, ph_buffer_bytes(&s->saved))) &&
           run_commands(s, s->commands.count);
}

void solver_adopt_prebuilt(solver *s, physics_prebuilt *start) {
    s->engine = start->engine;
    s->prebuilt = (physics_prebuilt){.capacity = start->capacity, .commands = start->commands};
    ARRAY_RESERVE(s->commands, start->commands.capacity);
    *start = (physics_prebuilt){0};
}

static bool begins_with(const command_array *commands, const command_array *start) {
    const size_t unpadded = offsetof(engine_command, collider.spin) + sizeof(ph_vec3);
    for (uint32_t i = 0; i < start->count; i++) {
        if (i == commands->count || memcmp(&commands->items[i], &start->items[i], unpadded) != 0)
            return false;
    }
    return true;
}

// Engine state is a function of its commands, so the prebuilt engine is valid if its commands are a
// prefix of the queue.
static void try_use_prebuilt(physics *p) {
    solver *s = &p->solver;
    const command_array *run = &s->prebuilt.commands;
    if (run->count > 0 && s->saved.size == 0 &&
        p->colliders.count + COLLIDERS_PER_OBJECT <= s->prebuilt.capacity.colliders &&
        begins_with(&s->commands, run)) {
        s->capacity = s->prebuilt.capacity;
        s->done_count = run->count;
        s->built = true;
    }
    ARRAY_FREE(s->prebuilt.commands);
}

static bool flush_commands(physics *p) {
    solver *s = &p->solver;
    solver_get_bare_engine(p);
    try_use_prebuilt(p);
    if (!s->built) {
        const uint32_t requested = PH_MAX(CONTACTS_PER_BODY * p->dynamic_count, MIN_CONTACTS);
        s->capacity.contacts = PH_MIN(PH_MAX(s->capacity.contacts, requested), MAX_CONTACTS);
        s->capacity.colliders = MIN_COLLIDERS + p->colliders.count + p->colliders.count / 2;
    }
    bool fits = s->built ? run_commands(s, s->commands.count) : replay_commands(s);
    while (!fits && s->capacity.contacts < MAX_CONTACTS) {
        // Counting is far cheaper than a step, which takes a minute at the limit.
        const uint32_t contact_count = engine_count_contacts(s->engine, MAX_CONTACTS + 1);
        if (contact_count > MAX_CONTACTS) break;
        const uint32_t capacity = PH_MAX(4 * s->capacity.contacts, 2 * contact_count);
        s->capacity.contacts = PH_MIN(capacity, MAX_CONTACTS);
        fits = replay_commands(s);
    }
    return fits;
}

engine *solver_get_engine(physics *p) {
    solver *s = &p->solver;
    if ((!s->built || s->done_count < s->commands.count) && !flush_commands(p)) {
        ph_fail(p->world, "physics: more than %d contacts in one step", MAX_CONTACTS);
        s->replay_cost = UINT64_MAX / 2; // never run that step again
    }
    return s->engine;
}

// Replaces the queue with the commands that create the current colliders and joints.
static void rebase_commands(physics *p) {
    solver *s = &p->solver;
    s->commands.count = 0;
    for (uint32_t collider_index = 0; collider_index < p->colliders.count; collider_index++) {
        if (p->colliders.items[collider_index].slot != NO_SLOT)
            collider_enqueue_add(p, collider_index, false);
    }
    joints_enqueue(p, NO_SLOT, ENGINE_ADD_JOINT);
    if (s->engine) engine_release_heightfields(s->engine);
    mesh_copies_release_unused(p);
    s->base_count = s->done_count = s->commands.count;
    s->replay_cost = 0;
}

static void save_checkpoint(physics *p) {
    solver *s = &p->solver;
    if (s->built || !solver_is_idle(p)) solver_get_engine(p);
    s->saved.size = 0;
    if (s->built) engine_save(s->engine, &s->saved);
    rebase_commands(p);
}

void solver_reserve(physics *p) {
    solver *s = &p->solver;
    if (!s->built || p->colliders.count + COLLIDERS_PER_OBJECT <= s->capacity.colliders) return;
    save_checkpoint(p);
    s->built = false;
}

void solver_finish_tick(physics *p, uint32_t bodies_stepped) {
    p->solver.replay_cost += bodies_stepped;
    const uint64_t limit = (uint64_t)STEPS_PER_CHECKPOINT * (p->colliders.count + COST_PER_COMMAND);
    if (p->solver.replay_cost > limit) save_checkpoint(p);
}

// Returns true if the tables fully determine the engine's state, as is usual at tick 0.
static bool has_only_added(const solver *s) {
    for (uint32_t i = 0; i < s->commands.count; i++) {
        if (s->commands.items[i].kind != ENGINE_ADD) return false;
    }
    return s->saved.size == 0;
}

void solver_save(physics *p, ph_buffer *out) {
    if (!solver_is_idle(p) && !has_only_added(&p->solver)) engine_save(solver_get_engine(p), out);
}

ph_status solver_restore(physics *p, ph_bytes saved, ph_error *err) {
    solver *s = &p->solver;
    rebase_commands(p);
    s->built = false;
    s->saved.size = 0;
    if (saved.size == 0) return PH_OK;
    ph_buffer_append(&s->saved, saved.data, saved.size);
    if (flush_commands(p)) return PH_OK;
    s->built = false;
    s->saved.size = s->capacity.contacts = 0;
    return ph_error_set(err, PH_MALFORMED, "the saved physics does not fit the world's bodies");
}

void solver_free(solver *s) {
    if (s->engine) engine_destroy(s->engine);
    ARRAY_FREE(s->prebuilt.commands);
    ARRAY_FREE(s->commands);
    ph_buffer_free(&s->saved);
}

physics_prebuilt *physics_prebuild(ph_world *world) {
    physics *p = physics_get(world, __func__);
    solver *s = &p->solver;
    if (!solver_is_idle(p)) solver_get_engine(p);
    physics_prebuilt *start = HEAP_NEW(physics_prebuilt, 1);
    *start = (physics_prebuilt){s->engine, s->capacity, s->commands};
    start->commands.count = s->built ? s->done_count : 0;
    ph_buffer_free(&s->saved);
    *s = (solver){0};
    return start;
}

void physics_free_prebuilt(physics_prebuilt *start) {
    if (!start) return;
    solver_free(&(solver){.engine = start->engine, .commands = start->commands});
    free(start);
}
