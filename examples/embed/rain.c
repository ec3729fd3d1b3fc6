#include "rain.h"

#include <playhead/storage.h>

enum { AREA_WIDTH = 32, AREA_HEIGHT = 13, FALL_SPEED = 5 };

rain engine_rain;

void rain_scatter(rain *storage) {
    for (int i = 0; i < DROP_COUNT; i++)
        storage->drops[i] = (ph_vec2){(float)(i * 11 % AREA_WIDTH), (float)(i * 5 % AREA_HEIGHT)};
}

bool rain_covers(const rain *storage, ph_vec3 point) {
    for (int i = 0; i < DROP_COUNT; i++) {
        const ph_vec2 drop = storage->drops[i];
        if (floorf(drop.x * 2) == point.x * 2 + AREA_WIDTH && floorf(drop.y) == floorf(point.y))
            return true;
    }
    return false;
}

// `self` is engine_rain or, in a clone, a private copy.
static void move_drops(ph_world *world, void *self) {
    rain *storage = self;
    const float dt = ph_world_dt(world);
    for (ph_vec2 *drop = storage->drops; drop != storage->drops + DROP_COUNT; drop++) {
        drop->x += storage->wind * dt;
        drop->y -= FALL_SPEED * dt;
        if (drop->y < 0) *drop = (ph_vec2){ph_random_float(world, 0, AREA_WIDTH), AREA_HEIGHT};
    }
}

const ph_system rain_system = {
    .name = "rain",
    .state = &ph_type_rain,
    .self = &engine_rain,
    .attach = ph_system_bind_state,
    .phases[PH_PHASE_FIXED_UPDATE] = move_drops,
};
