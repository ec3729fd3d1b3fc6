// Ticks, pacing and random numbers.
#include "core/world/world_runtime.h"

#include "base/hash_functions.h"

double world_get_tick_rate(const ph_world *world) {
    return TABLES_READ(&world->tables, COLUMN_PHYSICS, ph_physics, 0)->rate;
}

uint64_t world_get_unfrozen_ticks(const ph_world *world) {
    return world_read_state(world)->unfrozen_ticks;
}
uint64_t ph_world_tick(ph_world *world) { return world_read_state(world)->tick; }
float ph_world_dt(ph_world *world) { return 1.0f / (float)world_get_tick_rate(world); }
bool ph_world_frozen(ph_world *world) { return world_read_state(world)->frozen; }

double ph_world_seconds(ph_world *world) {
    return (double)ph_world_tick(world) / world_get_tick_rate(world);
}

ph_status ph_world_freeze(ph_world *world, bool frozen) {
    const ph_status status = world_check_writable(world, __func__);
    if (status == PH_OK) world_write_state(world)->frozen = frozen;
    return status;
}

ph_status ph_world_set_speed(ph_world *world, float speed) {
    if (!world->runtime) return world_reject_write(world, __func__);
    if (!(speed >= 1.0f / 16 && speed <= 16)) {
        return world_fail(world, __func__, PH_OUT_OF_RANGE, "got %g, expected 1/16 to 16",
                          (double)speed);
    }
    world->runtime->pacing.speed = speed;
    return PH_OK;
}

ph_status ph_world_hit_stop(ph_world *world, ph_hit_stop stop) {
    if (!world->runtime) return world_reject_write(world, __func__);
    const bool valid = stop.floor >= 0 && stop.floor <= 1 && stop.hold_seconds >= 0 &&
                       stop.ease_seconds >= 0 && stop.hold_seconds + stop.ease_seconds <= 60;
    if (!valid) {
        return world_fail(world, __func__, PH_OUT_OF_RANGE,
                          "expected a floor from 0 to 1, and times from 0 to 60 seconds in all");
    }
    world->runtime->pacing.stop = stop;
    world->runtime->pacing.since_stop = 0;
    return PH_OK;
}

uint64_t ph_random_get_seed(ph_world *world) {
    return world->runtime ? PH_READ_STATE(world, random_origin)->seed : 0;
}

ph_status ph_random_set_seed(ph_world *world, uint64_t seed) {
    const ph_status status = world_check_writable(world, __func__);
    if (status != PH_OK) return status;
    PH_STATE(world, random_origin)->seed = seed;
    world_write_state(world)->random = hash_combine(seed, 0);
    return PH_OK;
}

// Hashes a counter, so that every seed is usable, including 0.
static ph_status generate_random(ph_world *world, const char *call, uint32_t *number) {
    const ph_status status = world_check_writable(world, call);
    *number =
        status == PH_OK ? (uint32_t)(hash_combine(++world_write_state(world)->random, 0) >> 32) : 0;
    return status;
}

uint32_t ph_random(ph_world *world) {
    uint32_t number;
    generate_random(world, __func__, &number);
    return number;
}

static ph_status check_range(ph_world *world, const char *call, double low, double high) {
    if (low <= high && isfinite(high - low)) return PH_OK;
    return world_fail(world, call, PH_OUT_OF_RANGE,
                      "got %g to %g, expected a finite range, low first", low, high);
}

float ph_random_float(ph_world *world, float low, float high) {
    uint32_t number;
    if (check_range(world, __func__, (double)low, (double)high) != PH_OK ||
        generate_random(world, __func__, &number) != PH_OK) {
        return 0;
    }
    const float result = (float)((double)low + ((double)high - (double)low) * (number * 0x1p-32));
    return result < high ? result : low;
}

int32_t ph_random_int(ph_world *world, int32_t low, int32_t high) {
    if (check_range(world, __func__, low, high) != PH_OK) return 0;
    const uint64_t choices = (uint64_t)((int64_t)high - low) + 1;
    // Rejection sampling avoids modulo bias.
    const uint64_t unbiased_limit = ((uint64_t)1 << 32) / choices * choices;
    uint32_t number;
    do {
        if (generate_random(world, __func__, &number) != PH_OK) return 0;
    } while (number >= unbiased_limit);
    return (int32_t)(low + (int64_t)(number % choices));
}
