#include "spinning.h"

#include <playhead/playhead.h>

static void spin_all(ph_world *world) {
    for (ph_span span = PH_SPANS(spinner); ph_span_next(world, &span);) {
        const spinner *spinners = PH_SPAN_READ(world, &span, spinner);
        ph_quat *rotations = ph_span_write_rotations(world, &span);
        for (uint32_t i = 0; i < span.count; i++)
            rotations[i] = ph_quat_mul(spinners[i].step, rotations[i]);
    }
}

static void spin_span(const ph_span_arrays *span, void *context) {
    (void)context;
    const spinner *spinners = span->read.components;
    ph_quat *rotations = span->write.rotations;
    for (uint32_t i = 0; i < span->count; i++)
        rotations[i] = ph_quat_mul(spinners[i].step, rotations[i]);
}

static void spin_all_in_parallel(ph_world *world) {
    PH_PARALLEL_SPANS(world, spinner, PH_SPAN_ROTATIONS | PH_SPAN_MATRICES, spin_span, NULL);
}

static void spin_one(ph_world *world, ph_object self) {
    ph_object_turn(world, self, PH_READ(world, self, spinner)->step);
}

const ph_game spin_by_spans = {
    .version = PH_GAME_VERSION, .components = {{.type = &ph_type_spinner}}, .tick = spin_all};
const ph_game spin_in_parallel = {.version = PH_GAME_VERSION,
                                  .components = {{.type = &ph_type_spinner}},
                                  .tick = spin_all_in_parallel};
const ph_game spin_by_behaviours = {
    .version = PH_GAME_VERSION,
    .components = {{.type = &ph_type_spinner, .fixed_update = spin_one}}};

// A span's matrices are a plain array, so having it means that all of them were computed.
static void read_matrices(ph_world *world, void *self) {
    (void)self;
    for (ph_span span = PH_SPANS(spinner); ph_span_next(world, &span);) {
        const ph_affine *matrices = ph_span_matrices(world, &span);
        PH_CHECK(world, ph_vec3_finite(ph_affine_position(&matrices[span.count - 1])));
    }
}

const ph_system matrix_reader = {.name = "matrix reader",
                                 .phases = {[PH_PHASE_FIXED_UPDATE] = read_matrices}};
