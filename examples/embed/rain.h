// The engine's own entities: raindrops, which are not objects of the scene.
#ifndef RAIN_H
#define RAIN_H

#include <playhead/system.h>

enum { DROP_COUNT = 12 };

// clang-format off
PH_STRUCT(rain,
    PH_FIELD(float, wind, .range = PH_BETWEEN(-10, 10), .unit = "m/s"),
    PH_ARRAY(ph_vec2, drops, DROP_COUNT));
// clang-format on

// The engine owns this, and draws it while editing too.
extern rain engine_rain;
// Makes it part of each play, as the target "system:rain".
extern const ph_system rain_system;

void rain_scatter(rain *storage);
// Whether a drop is in the cell whose centre is `point`.
bool rain_covers(const rain *storage, ph_vec3 point);

#endif
