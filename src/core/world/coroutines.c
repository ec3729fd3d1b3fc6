// Runs coroutines: types in the order listed, and objects in slot order.
// A coroutine that awaits a frame stays at that wait in the world, and a copy runs outside the
// simulation. The copy is valid while the world has the same wait, so a rewind invalidates it.
#include "core/world/world_runtime.h"

#include "base/strings.h"
#include "core/reflect/migration.h"

enum { MAX_RESUME_POINTS = 1024 };

struct ph_coroutine {
    ph_world *world;
    const running_behaviour *running;
    void *locals;
    const char *point;
    uint32_t tries;
    coroutine next;
    uint64_t tick;
    float dt;
    bool in_frame;
};

typedef struct frame_coroutine {
    uint32_t generation;
    coroutine in_world, now;
} frame_coroutine;

// API called from a coroutine

void *ph_coroutine_locals(ph_coroutine *co, const ph_type *type) {
    if (type == co->running->behaviour->type) return co->locals;
    world_fail(co->world, "PH_LOCALS", PH_WRONG_TYPE, "this coroutine belongs to %s, not to %s",
               co->running->behaviour->type->name, type->name);
    return NULL;
}

float ph_coroutine_dt(const ph_coroutine *co) { return co->dt; }

uint32_t ph_coroutine_next_try(ph_coroutine *co) { return co->point[0] ? ++co->tries : 0; }

bool ph_coroutine_is_at(const ph_coroutine *co, const char *name) {
    return co->point[0] == name[0] && text_equal(co->point, name);
}

bool ph_coroutine_gives_up(ph_coroutine *co) {
    if (co->tries < MAX_RESUME_POINTS) return false;
    world_fail(co->world, "PH_RESUME", PH_UNKNOWN_NAME,
               "the coroutine of %s ends where it waited at \"%s\": the code has no such wait now, "
               "or has it inside a switch",
               co->running->behaviour->type->name, co->point);
    return true;
}

static uint64_t compute_wait_ticks(ph_coroutine *co, ph_await what, double amount) {
    // A float such as 0.1f lies just past a whole number of ticks.
    if (what == PH_AWAIT_SECONDS) amount *= world_get_tick_rate(co->world) * (1 - 1e-7);
    if (isnan(amount)) world_fail(co->world, "PH_WAIT", PH_OUT_OF_RANGE, "got NaN for how long");
    return amount > 1 ? (uint64_t)ceil(fmin(amount, 0x1p62)) : 1;
}

void ph_coroutine_wait(ph_coroutine *co, const char *name, ph_await what, double amount) {
    co->next = (coroutine){.due = co->tick, .stage = (uint8_t)what};
    memcpy(co->next.point, name, strnlen(name, PH_POINT_SIZE - 1));
    if (what >= PH_AWAIT_UPDATE) return;
    const uint64_t ticks = compute_wait_ticks(co, what, amount);
    co->next.stage = STAGE_TICKING;
    co->next.due = ticks == 1 && !co->in_frame ? 0 : co->tick + ticks;
}

// Passes

uint32_t get_coroutine_column(const tables *t, uint32_t component_column) {
    for (uint32_t i = component_column + 2; i < t->store.columns.count; i++) {
        const store_column *c = t->store.columns.items[i];
        if (c->role != COLUMN_LISTS) return c->type == &ph_type_coroutine ? i : NO_COLUMN;
    }
    return NO_COLUMN;
}

static void resume_coroutine(ph_coroutine *co, uint32_t slot, const coroutine *at, void *locals) {
    co->locals = locals;
    co->point = at->point;
    co->tries = 0;
    co->next = (coroutine){.stage = STAGE_ENDED};
    co->running->behaviour->coroutine(co->world, tables_handle(&co->world->tables, slot), co);
}

static void resume_in_tick(ph_coroutine *co, uint32_t slot) {
    tables *t = &co->world->tables;
    coroutine *stored = TABLES_WRITE(t, co->running->coroutines, coroutine, slot);
    const coroutine at = *stored;
    // A sentinel: starting or stopping the coroutine during the call overwrites it.
    stored->due = UINT64_MAX;
    resume_coroutine(co, slot, &at, store_write(&t->store, co->running->column, slot));
    if (stored->due == UINT64_MAX) *stored = co->next;
    if (stored->stage >= PH_AWAIT_UPDATE)
        world_write_state(co->world)->has_framed_coroutines = true;
}

// Extends the waits of a frozen type by this tick.
static void delay_waits(tables *t, const running_behaviour *running, uint64_t tick) {
    for (uint32_t slot = 0; (slot = find_next_running(t, running->column, slot)) != NO_SLOT;
         slot++) {
        const coroutine *at = TABLES_READ(t, running->coroutines, coroutine, slot);
        if (at->due >= tick && at->stage == STAGE_TICKING)
            TABLES_WRITE(t, running->coroutines, coroutine, slot)->due++;
    }
}

void coroutines_run_tick(ph_world *world) {
    const tables *t = &world->tables;
    ph_coroutine co = {world, .tick = ph_world_tick(world), .dt = ph_world_dt(world)};
    for (uint32_t i = 0; i < world->runtime->behaviours.count; i++) {
        const running_behaviour *running = co.running = &world->runtime->behaviours.items[i];
        if (!running->behaviour->coroutine) continue;
        world_start_behaviours(world);
        if (running->behaviour->freezes && ph_world_frozen(world)) {
            delay_waits(&world->tables, running, co.tick);
            continue;
        }
        const double start = profiler_begin_behaviour(&world->runtime->profiler);
        for (uint32_t slot = 0; (slot = find_next_running(t, running->column, slot)) != NO_SLOT;
             slot++) {
            const coroutine *at = TABLES_READ(t, running->coroutines, coroutine, slot);
            if (at->due <= co.tick && at->stage == STAGE_TICKING) resume_in_tick(&co, slot);
        }
        profiler_end_behaviour(&world->runtime->profiler, i, start);
    }
}

static frame_coroutine_list *get_frame_coroutines(world_runtime *run, const ph_type *type) {
    for (uint32_t i = 0; i < run->frame_coroutines.count; i++) {
        if (run->frame_coroutines.items[i].type == type) return &run->frame_coroutines.items[i];
    }
    ARRAY_PUSH(run->frame_coroutines, (frame_coroutine_list){.type = type});
    return &run->frame_coroutines.items[run->frame_coroutines.count - 1];
}

static void resume_in_frame(ph_coroutine *co, uint32_t slot, const coroutine *in_world,
                            ph_await pass) {
    const tables *t = &co->world->tables;
    frame_coroutine_list *all =
        get_frame_coroutines(co->world->runtime, co->running->behaviour->type);
    const size_t size = all->type->size;
    while (all->items.count <= slot) {
        ARRAY_PUSH(all->items, (frame_coroutine){0});
        ph_buffer_extend(&all->locals, size);
    }
    frame_coroutine *copy = &all->items.items[slot];
    void *locals = all->locals.data + slot * size;
    const uint32_t generation = tables_record(t, slot)->generation;
    if (copy->generation != generation ||
        memcmp(&copy->in_world, in_world, sizeof *in_world) != 0) {
        *copy = (frame_coroutine){generation, *in_world, *in_world};
        memcpy(locals, store_read(&t->store, co->running->column, slot), size);
    }
    const bool is_due = copy->now.stage == STAGE_TICKING
                            ? pass == PH_AWAIT_UPDATE && copy->now.due <= co->tick
                            : copy->now.stage == pass;
    if (!is_due) return;
    resume_coroutine(co, slot, &copy->now, locals);
    copy->now = co->next;
}

void coroutines_run_frame(ph_world *world, ph_await pass, float seconds) {
    const tables *t = &world->tables;
    ph_coroutine co = {world, .tick = ph_world_tick(world), .dt = seconds, .in_frame = true};
    for (uint32_t i = 0; i < world->runtime->behaviours.count; i++) {
        const running_behaviour *running = co.running = &world->runtime->behaviours.items[i];
        if (!running->behaviour->coroutine || !world_read_state(world)->has_framed_coroutines)
            continue;
        for (uint32_t slot = 0; (slot = find_next_running(t, running->column, slot)) != NO_SLOT;
             slot++) {
            const coroutine *at = TABLES_READ(t, running->coroutines, coroutine, slot);
            if (at->stage >= PH_AWAIT_UPDATE) resume_in_frame(&co, slot, at, pass);
        }
    }
}

static void free_frame_coroutines(frame_coroutine_list *all) {
    ARRAY_FREE(all->items);
    ph_buffer_free(&all->locals);
}

static const ph_type *find_matching_type(const world_runtime *run, const ph_type *old) {
    for (uint32_t i = 0; i < run->behaviours.count; i++) {
        const ph_type *type = run->behaviours.items[i].behaviour->type;
        if (text_equal(type->name, old->name) && reflect_has_same_layout(type, old)) return type;
    }
    return NULL;
}

void coroutines_adopt_game(ph_world *world) {
    world_runtime *run = world->runtime;
    uint32_t retained_count = 0;
    for (uint32_t i = 0; i < run->frame_coroutines.count; i++) {
        frame_coroutine_list all = run->frame_coroutines.items[i];
        all.type = find_matching_type(run, all.type);
        if (all.type) {
            run->frame_coroutines.items[retained_count++] = all;
        } else {
            free_frame_coroutines(&all);
        }
    }
    run->frame_coroutines.count = retained_count;
}

void coroutines_free(ph_world *world) {
    for (uint32_t i = 0; i < world->runtime->frame_coroutines.count; i++)
        free_frame_coroutines(&world->runtime->frame_coroutines.items[i]);
    ARRAY_FREE(world->runtime->frame_coroutines);
}

// API called from other game code

// Reports an error and returns NULL if `type` has no coroutine.
static const running_behaviour *find_coroutine_behaviour(ph_world *world, const char *call,
                                                         const ph_type *type) {
    for (uint32_t i = 0; world->runtime && i < world->runtime->behaviours.count; i++) {
        const running_behaviour *running = &world->runtime->behaviours.items[i];
        if (running->behaviour->type == type && running->behaviour->coroutine) return running;
    }
    world_fail(world, call, PH_UNKNOWN_NAME,
               "%s has no coroutine; give it one in PH_GAME's .components", type->name);
    return NULL;
}

ph_status ph_coroutine_start(ph_world *world, ph_object object, const ph_type *type,
                             const void *data) {
    const running_behaviour *running = find_coroutine_behaviour(world, "PH_START", type);
    if (!running || world_check_writable(world, "PH_START") != PH_OK) return world->error.code;
    tables *t = &world->tables;
    if (tables_record(t, object.slot)->flags & RECORD_RESERVED)
        return ph_component_add(world, object, type, data);
    if (world_check_object(world, "PH_START", object) != PH_OK ||
        (data && world_check_data(world, "PH_START", type, data) != PH_OK))
        return world->error.code;

    // `data` may be the component itself.
    void *initial = ph_type_initialize(type, ph_arena_alloc(&world->scratch, type->size));
    if (data) memcpy(initial, data, type->size);
    tables_clone_lists(t, type, initial);
    const bool is_new = !tables_get_flags(t, running->column, object.slot);
    void *locals = is_new ? tables_add_component(t, running->column, object.slot)
                          : store_write(&t->store, running->column, object.slot);
    tables_free_lists(t, type, locals);
    memcpy(locals, initial, type->size);
    *TABLES_WRITE(t, running->coroutines, coroutine, object.slot) = (coroutine){0};
    if (is_new) world_notify_added(world, running->column, object.slot);
    world_set_enabled(world, running->column, object.slot, true);
    return PH_OK;
}

ph_status ph_coroutine_stop(ph_world *world, ph_object object, const ph_type *type) {
    const running_behaviour *running = find_coroutine_behaviour(world, "PH_STOP", type);
    if (!running || world_check_change(world, "PH_STOP", object) != PH_OK) return world->error.code;
    if (tables_get_flags(&world->tables, running->column, object.slot)) {
        *TABLES_WRITE(&world->tables, running->coroutines, coroutine, object.slot) =
            (coroutine){.stage = STAGE_ENDED};
    }
    return PH_OK;
}

bool ph_coroutine_running(ph_world *world, ph_object object, const ph_type *type) {
    const running_behaviour *running = find_coroutine_behaviour(world, "PH_RUNNING", type);
    const tables *t = &world->tables;
    return running && ph_object_exists(world, object) &&
           tables_get_flags(t, running->column, object.slot) &&
           TABLES_READ(t, running->coroutines, coroutine, object.slot)->stage == STAGE_TICKING;
}
