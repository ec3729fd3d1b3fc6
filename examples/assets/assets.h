// Generates the models, images and sounds of the example games. Paths are relative to examples/.
#ifndef ASSETS_H
#define ASSETS_H

#include <playhead/error.h>
#include <playhead/math.h>
#include <playhead/memory.h>

void make_fox(void);
void make_crab(void);
void make_props(void);
void make_island(void);
void make_sprites(void);
void make_forest(void);
void make_dungeon_models(void);
void make_dungeon_images(void);
void make_sounds(void);

_Noreturn void exit_with_error(const char *what);
#define require(done, what) ((done) ? (void)0 : exit_with_error(what))
void write_file(const char *path, ph_bytes bytes);

// Hashes `x` and `y` to a number from 0 to 1.
float hash_random(int x, int y);
// Value noise: hash_random, interpolated between integers.
float noise(float x, float y);
// Smoothstep: from 0 to 1 as `x` goes from `from` to `to`.
float ramp(float from, float to, float x);

// Colours are written 0xRRGGBB, in sRGB. This gives the three from 0 to 255.
ph_vec3 channels(uint32_t color);

#endif
