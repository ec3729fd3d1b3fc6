// Drawing from the game: text, debug lines, sprites and particles.
//
// All of it is presentation: it is outside the hash, the simulation can't read it, and it takes
// none of the world's random numbers. What start or a tick draws stays until the next tick; what a
// frame callback draws lasts for that frame.
#ifndef PLAYHEAD_DRAW_H
#define PLAYHEAD_DRAW_H

#include <playhead/frame.h>
#include <playhead/world.h>

/// Limits per tick or frame. Past them a call fails with PH_TOO_BIG.
enum {
    PH_MAX_LINES = 1 << 18,
    PH_MAX_SPRITES = 1 << 16,
    PH_MAX_LABELS = 1 << 12,
    PH_MAX_LABEL_BYTES = 4095,
};

// Text. It is UTF-8, and '\n' starts a line.

/// White, with its top left at `at`. The screen runs from (0, 0) at the top left to (1, 1).
PH_API ph_status ph_draw_text(ph_world *world, ph_vec2 at, const char *format, ...) PH_PRINTF(3, 4);

// clang-format off
PH_BUILTIN_STRUCT(ph_text_style,
    PH_FIELD(ph_vec2, at),
    // the point of the text's box that lies at `at`: (0.5, 0.5) centres it
    PH_FIELD(ph_vec2, anchor),
    PH_FIELD(float, size),     // the line height, as a fraction of the screen's; 0: 0.045
    PH_FIELD(ph_color, color), // zero: white
    PH_FIELD(float, fade),     // 1 is invisible
    PH_FIELD(ph_material_id, material)); // gives the font; none: the built-in font
// clang-format on

PH_API ph_status ph_draw_styled_text(ph_world *world, const ph_text_style *style,
                                     const char *format, ...) PH_PRINTF(3, 4);

// Debug lines, in the world

PH_API ph_status ph_draw_line(ph_world *world, ph_vec3 from, ph_vec3 to, ph_color color);
PH_API ph_status ph_draw_arrow(ph_world *world, ph_vec3 from, ph_vec3 to, ph_color color);
/// A `rotation` of zero is none.
PH_API ph_status ph_draw_box(ph_world *world, ph_vec3 centre, ph_vec3 half, ph_quat rotation,
                             ph_color color);
PH_API ph_status ph_draw_sphere(ph_world *world, ph_vec3 centre, float radius, ph_color color);

// Sprites that are not objects. An object with the `quad` mesh is a sprite too: see ph_look.

/// A `size` of zero is 1 by 1, and a `color` of zero is white.
PH_API ph_status ph_draw_sprite(ph_world *world, const ph_sprite *sprite);

// Particles. Each path is a function of the particle's start tick, so rendering is reproducible.

/// The limit on live particles. Past it the oldest are removed first.
enum { PH_MAX_PARTICLES = 1 << 16 };

// clang-format off
PH_BUILTIN_STRUCT(ph_particles,
    PH_FIELD(ph_vec3, at),
    PH_FIELD(float, radius),            // the maximum initial distance from `at`
    PH_FIELD(ph_vec3, velocity),        // shared by all particles
    PH_FIELD(float, speed),             // at most this much is added, in a random direction
    PH_FIELD(ph_vec3, gravity),         // in m/s²
    PH_FIELD(float, drag),              // velocity decays as exp(-drag × seconds)
    PH_FIELD(float, seconds),           // the longest life, up to 60; 0: 1
    PH_FIELD(float, size),              // in metres; 0: 0.1
    PH_FIELD(float, growth), // added to the size over a life; -size shrinks it to nothing
    PH_FIELD(ph_color, color),          // zero: white
    PH_FIELD(ph_color, end_color),      // zero: `color`
    PH_FIELD(ph_material_id, material), // none: a soft disc
    PH_FIELD(bool, glows)); // additive blending, as for a spark, instead of alpha blending
// clang-format on

/// Emits `count` particles now. Call it from start, tick or event callbacks.
PH_API ph_status ph_particles_burst(ph_world *world, const ph_particles *particles, uint32_t count);
/// Emits one tick's worth of particles at `per_second`. Call it every tick for a continuous stream.
PH_API ph_status ph_particles_emit(ph_world *world, const ph_particles *particles,
                                   float per_second);

#endif
