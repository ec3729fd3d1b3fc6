// The samples that a game mixes itself. Their rate is fixed, so that the state of the game's
// oscillators, which is hashed, does not depend on the session's sound rate.
#include "core/systems/audio/mixer.h"

#include "core/systems/audio/output_buffer.h"

ph_stereo *game_samples_get_bus(game_samples *samples, ph_world *world, ph_bus bus,
                                uint32_t *count) {
    const uint64_t tick = ph_world_tick(world);
    *count = (uint32_t)(count_mixed_frames(world, tick, PH_USUAL_SOUND_RATE) -
                        count_mixed_frames(world, tick - (tick > 0), PH_USUAL_SOUND_RATE));
    if (*count > 0 && samples->ticks[bus] != tick + 1) {
        samples->ticks[bus] = tick + 1;
        ARRAY_RESERVE(samples->buses[bus], *count);
        samples->buses[bus].count = *count;
        memset(samples->buses[bus].items, 0, *count * sizeof(ph_stereo));
    }
    return samples->buses[bus].items;
}

bool game_samples_exist(const game_samples *samples, uint64_t tick) {
    for (uint32_t bus = 0; bus < PH_BUS_COUNT; bus++) {
        if (samples->ticks[bus] == tick + 1) return true;
    }
    return false;
}

// A NaN or an infinity would replace every other sound in its frame.
static float sanitize_sample(float sample) { return fabsf(sample) < 1e6f ? sample : 0; }

static void sum_buses(mixer *m, ph_world *world) {
    game_samples *samples = &m->samples;
    samples->sum.count = 0;
    for (uint32_t bus = 0; bus < PH_BUS_COUNT; bus++) {
        if (samples->ticks[bus] != ph_world_tick(world) + 1) continue;
        const float volume = m->buses[bus].level * get_bus_volume(world->settings, (ph_bus)bus);
        for (uint32_t i = 0; i < samples->buses[bus].count; i++) {
            if (i == samples->sum.count) ARRAY_PUSH(samples->sum, (ph_stereo){0});
            samples->sum.items[i].left +=
                volume * sanitize_sample(samples->buses[bus].items[i].left);
            samples->sum.items[i].right +=
                volume * sanitize_sample(samples->buses[bus].items[i].right);
        }
    }
}

// Interpolates linearly, so equal rates copy each frame exactly.
void game_samples_mix(mixer *m, ph_world *world, ph_stereo *out, uint32_t count) {
    sum_buses(m, world);
    game_samples *samples = &m->samples;
    const ph_stereo *sum = samples->sum.items;
    for (uint32_t i = 0; i < count; i++) {
        // The end of the output frame, in input frames times `count`.
        const uint64_t end = (uint64_t)(i + 1) * samples->sum.count;
        const uint64_t whole = end / count;
        const float fraction = (float)(end % count) / (float)count;
        const ph_stereo from = whole > 0 ? sum[whole - 1] : samples->previous;
        const ph_stereo to = fraction > 0 ? sum[whole] : from;
        out[i].left += ph_lerp(from.left, to.left, fraction);
        out[i].right += ph_lerp(from.right, to.right, fraction);
    }
    samples->previous = sum[samples->sum.count - 1];
}

void game_samples_discard(game_samples *samples) {
    memset(samples->ticks, 0, sizeof samples->ticks);
    samples->previous = (ph_stereo){0};
}

void game_samples_free(game_samples *samples) {
    for (uint32_t bus = 0; bus < PH_BUS_COUNT; bus++) ARRAY_FREE(samples->buses[bus]);
    ARRAY_FREE(samples->sum);
}
