#include "core/session/diverged_bitmap.h"

#include "core/session/tick_check.h"

#define STRIPE_COLOR 0xc01010u

enum { STRIPE_COUNT = 24 };

ph_bitmap mark_diverged_bitmap(session_play *play, ph_bitmap bitmap) {
    if (!bitmap.pixels || play->divergence.code == PH_OK || play_matches_recorded_tick(play))
        return bitmap;
    const size_t pixel_count = (size_t)bitmap.width * bitmap.height;
    const size_t period = PH_MAX((bitmap.width + bitmap.height) / STRIPE_COUNT, 2);
    uint32_t *pixels = PH_ARENA_NEW(&play->world->scratch, uint32_t, pixel_count);
    for (size_t i = 0; i < pixel_count; i++) {
        const bool is_in_stripe = (i % bitmap.width + i / bitmap.width) % period <= period / 5;
        pixels[i] = is_in_stripe ? STRIPE_COLOR : bitmap.pixels[i];
    }
    return (ph_bitmap){pixels, bitmap.width, bitmap.height};
}
