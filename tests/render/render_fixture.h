// Renders the scene of world/session_fixture.h, and samples the image at world positions.
#ifndef PH_RENDER_FIXTURE_H
#define PH_RENDER_FIXTURE_H

#include "world/session_fixture.h"

#include <playhead/render.h>

enum { IMAGE_SIZE = 96 };

// Scene file fragments.
#define FRONT_VIEW "[camera]\nprojection = \"orthographic\"\nat = [0, 0, 10]\nheight = 8\n"
#define TOP_VIEW                                                                                   \
    "[camera]\nprojection = \"orthographic\"\nat = [0, 10, 0]\nup = [0, 0, -1]\nheight = 8\n"
#define BLACK_SKY "[sky]\nkind = \"color\"\ncolor = [0, 0, 0]\n"
#define NO_LIGHTING BLACK_SKY "[sun]\nmodel = \"none\"\n"
#define SUN(toward) "[sun]\nmodel = \"authored\"\nirradiance = 3.14159\ntoward = [" toward "]\n"
#define MATERIAL(name, keys) "[materials." name "]\n" keys "\n"
#define MATTE(name, base) MATERIAL(name, "specular = 0\nroughness = 1\nbase = [" base "]")
#define FLAT(name, base) MATERIAL(name, "unlit = true\nbase = [" base "]")
#define RGB_MATERIALS FLAT("red", "1, 0, 0") FLAT("green", "0, 1, 0") FLAT("blue", "0, 0, 1")
#define MESH_OBJECT(name, mesh, material, at, more)                                                \
    OBJECT(name, at, "mesh = \"" mesh "\"\nmaterial = \"" material "\"\n" more)
#define GROUND                                                                                     \
    MATTE("ground", "0.5, 0.5, 0.5")                                                               \
    MESH_OBJECT("ground", "plane", "ground", "0, 0, 0", "scale = 40")
#define LIGHT(name, position, more)                                                                \
    "[[light]]\nname = \"" name "\"\nposition = [" position "]\n" more "\n"

// Returns the offscreen renderer that all tests of the program share.
ph_offscreen *get_offscreen(void);

// Valid until the test ends. Pixels hold linear light for a linear view, else sRGB values from 0 to
// 1.
typedef struct rendered_image {
    ph_color *pixels;
    uint32_t width, height;
    ph_camera camera;
    ph_render_stats stats;
} rendered_image;

rendered_image render_view(ph_offscreen *offscreen, const ph_frame *frame, ph_view view);
// These render the session's frame, IMAGE_SIZE pixels square.
rendered_image render_linear(void);
rendered_image render_srgb(void);

ph_color get_pixel(rendered_image p, uint32_t x, uint32_t y);
// Returns the pixel to which a world position projects.
ph_color sample_at(rendered_image p, float x, float y, float z);
uint32_t count_differing_pixels(rendered_image a, rendered_image b);

// Writes a PNG to the test directory. Each character of `texels` is one of r, g, b and w, '.' for
// transparent, or '<', '>', '^' for a normal tilted in that direction. '/' ends a row.
void write_image(const char *name, const char *texels);

#define assert_color(actual, r_, g_, b_, tolerance)                                                \
    do {                                                                                           \
        const ph_color color_ = (actual);                                                          \
        assert_near(color_.r, r_, tolerance);                                                      \
        assert_near(color_.g, g_, tolerance);                                                      \
        assert_near(color_.b, b_, tolerance);                                                      \
    } while (0)

#endif
