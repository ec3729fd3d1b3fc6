// A plugin with a state and a component. Each tick adds one to the points of every health.
#include <playhead/playhead.h>

// clang-format off
PH_STRUCT(health,
    PH_FIELD(float, points, .initial = {1}, .range = PH_AT_LEAST(0)),
    PH_FIELD(ph_object, healer));

PH_STRUCT(health_totals,
    PH_FIELD(int, tick_count, .range = PH_AT_LEAST(0)),
    PH_FIELD(ph_object, patient),
    PH_FIELD(int, count_at_attach),
    PH_FIELD(int, added_count),
    PH_FIELD(int, edited_count));
// clang-format on

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)self, (void)err;
    PH_STATE(world, health_totals)->count_at_attach = (int)PH_HOW_MANY(world, health);
    return PH_OK;
}

static void regenerate(ph_world *world, void *self) {
    (void)self;
    PH_STATE(world, health_totals)->tick_count++;
    PH_FOR_EACH (world, health, object) PH_WRITE(world, object, health)->points++;
}

static void count_change(ph_world *world, void *self, const ph_change *change) {
    (void)self;
    if (change->type != &ph_type_health) return;
    PH_STATE(world, health_totals)->added_count += change->kind == PH_CHANGE_ADDED;
    PH_STATE(world, health_totals)->edited_count += change->kind == PH_CHANGE_EDITED;
}

static const ph_system health_system = {.name = "health",
                                        .state = &ph_type_health_totals,
                                        .components = {&ph_type_health},
                                        .attach = attach,
                                        .changed = count_change,
                                        .phases[PH_PHASE_FIXED_UPDATE] = regenerate};

PH_PLUGIN(&health_system);
