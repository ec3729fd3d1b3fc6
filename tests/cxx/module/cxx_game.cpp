// A game in C++ that uses every public macro. A failed PH_CHECK fails the test's step.
#include <playhead/playhead.h>

// clang-format off
PH_ENUM(mood, PH_OPTION(CALM, "calm"), PH_OPTION(ANGRY, "angry"));

PH_STRUCT(guard,
    PH_FIELD(float, speed, .initial = {2}, .range = PH_BETWEEN(0, 10), .unit = "m/s"),
    PH_FIELD(mood, feeling, .initial = {ANGRY}),
    PH_STRING(greeting, 32, .initial_text = "Halt!"),
    PH_ARRAY(int, loot, 4, .range = PH_AT_LEAST(0), .flags = PH_NOT_LIVE),
    PH_LIST(ph_vec3, route));

namespace game {
PH_STRUCT(progress,
    PH_FIELD(size_t, score),
    PH_FIELD(int, wait_count),
    PH_FIELD(ph_transform, spawn),
    PH_ARRAY_2D(int, tiles, 2, 3, .initial = {7}, .range = PH_ABOVE(0)));
}
// clang-format on

using namespace game;

namespace {

PH_STRUCT(timer, PH_FIELD(int, ticks, .initial = {1}));

[[maybe_unused]] PH_PRINTF(1, 2) void check_format(const char *, ...) {}

void check_values(ph_world *world) {
    // NOLINTBEGIN(bugprone-sizeof-expression): the macros measure an array
    const ph_value table = PH_TABLE(PH_KEY("mesh", "box"), PH_KEY("at", PH_XYZ(1, 0.1f, 2.5)),
                                    PH_KEY("flags", PH_VALUES(PH_VALUE(true), PH_VALUE(ANGRY))));
    // The table outlasts its statement.
    const ph_value other = PH_XYZ(7, 8, 9);
    // NOLINTEND(bugprone-sizeof-expression)
    PH_CHECK(world, table.count == 3 && other.items[2].integer == 9);
    PH_CHECK(world, ph_value_at(&table, "mesh")->kind == PH_VALUE_TEXT);
    PH_CHECK(world, ph_value_at(&table, "at.0")->kind == PH_VALUE_INTEGER);
    PH_CHECK(world, ph_value_at(&table, "at.1")->number == 0.1);
    PH_CHECK(world, ph_value_at(&table, "flags.0")->kind == PH_VALUE_BOOL);

    ph_arena arena = {};
    PH_CHECK(world, PH_ARENA_NEW(&arena, int, 2)[1] == 0);
    ph_arena_free(&arena);
    const ph_affine identity = PH_AFFINE_IDENTITY;
    PH_CHECK(world, ph_vec3_equal(ph_affine_axis(&identity, 1), PH_UP));
    PH_CHECK(world, PH_TRANSFORM_IDENTITY.rotation.w == PH_QUAT_IDENTITY.w);
    PH_CHECK(world, PH_COUNT(identity.m) == 3 && PH_DEFAULT(guard).feeling == ANGRY);
}

void check_lists(ph_world *world, guard *g) {
    PH_RESIZE(world, &g->route, ph_vec3, 1);
    PH_PUSH(world, &g->route, ph_vec3, {1, 2, 3});
    PH_PUSH(world, &g->route, ph_vec3, ph_v3(4, 5, 6));
    PH_ERASE(world, &g->route, ph_vec3, 0);
    PH_WRITE_ITEMS(world, &g->route, ph_vec3)->x = 9;
    *PH_WRITE_ITEM(world, &g->route, ph_vec3, 1) = ph_v3(4, 7, 6);
    const guard *constant = g;
    PH_CHECK(world, PH_LENGTH(world, &constant->route, ph_vec3) == 2);
    const ph_vec3 *route = PH_ITEMS(world, &constant->route, ph_vec3);
    PH_CHECK(world, route[0].x == 9 && route[0].z == 3 && route[1].y == 7);
}

void check_saves(ph_world *world) {
    progress saved = *PH_READ_STATE(world, progress);
    saved.score = 42;
    progress loaded = {};
    PH_SAVE(world, "slot", progress, &saved);
    PH_LOAD(world, "slot", progress, &loaded);
    PH_CHECK(world, loaded.score == 42 && loaded.spawn.scale.y == 1);
}

void start(ph_world *world) {
    const ph_object gate = PH_FIRST(world, guard);
    PH_CHECK(world, PH_HAS(world, gate, guard) && PH_HOW_MANY(world, guard) == 1);
    PH_CHECK(world, PH_READ(world, gate, guard)->feeling == CALM);
    PH_ENABLE(world, gate, guard, true);
    PH_CHECK(world, PH_ENABLED(world, gate, guard));
    check_values(world);
    check_lists(world, PH_WRITE(world, gate, guard));
    check_saves(world);
    PH_FOR_EACH_TAGGED (world, "post", object) PH_START(world, object, timer, nullptr);
    PH_CHECK(world, PH_RUNNING(world, gate, timer));
    const guard initial = PH_DEFAULT(guard);
    const ph_component_value components[] = {PH_COMPONENT(guard, &initial)};
    PH_CHECK(world, components[0].type == &ph_type_guard);
    PH_ADD(world, ph_object_find(world, "spare"), guard, nullptr);
}

void tick(ph_world *world) {
    PH_STATE(world, progress)->score++;
    if (ph_world_tick(world) == 2) PH_REMOVE(world, ph_object_find(world, "spare"), guard);
    if (ph_world_tick(world) == 5)
        PH_FOR_EACH (world, timer, object) PH_STOP(world, object, timer);
    for (ph_span span = PH_SPANS(guard); ph_span_next(world, &span);) {
        const float speed = PH_SPAN_READ(world, &span, guard)->speed;
        PH_SPAN_WRITE(world, &span, guard)->speed = speed + 1;
    }
    uint32_t guard_count = 0;
    const auto count_guards = [](const ph_span_arrays *span, void *count) {
        *static_cast<uint32_t *>(count) += span->count;
    };
    PH_PARALLEL_SPANS(world, guard, 0, count_guards, &guard_count);
    PH_CHECK(world, guard_count > 0);
}

void run_timer(ph_world *world, ph_object, ph_coroutine *co) {
    const timer *my = PH_LOCALS(co, timer);
    PH_RESUME(co) {
        PH_WAIT_TICKS(first, my->ticks);
        PH_STATE(world, progress)->wait_count++;
        PH_WAIT_UNTIL(second, ph_world_tick(world) >= 3);
        PH_STATE(world, progress)->wait_count++;
        PH_WAIT_SECONDS(third, 10);
        PH_WAIT_UPDATE(fourth);
        PH_WAIT_LATE_UPDATE(fifth);
        PH_WAIT_END_OF_FRAME(sixth);
    }
}

const ph_system idle_system = []() noexcept {
    ph_system system = {};
    system.name = "idle";
    return system;
}();

} // namespace

PH_GAME(.state = &ph_type_progress, .actions = {{.name = "jump", .binds = {"space"}}},
        .components = {{.type = &ph_type_guard}, {.type = &ph_type_timer, .coroutine = run_timer}},
        .start = start, .tick = tick);
PH_PLUGIN(&idle_system);
