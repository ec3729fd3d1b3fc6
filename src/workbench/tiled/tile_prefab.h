// Generates the prefab of a tile, and the colliders of Tiled's shapes.
#ifndef PH_TILE_PREFAB_H
#define PH_TILE_PREFAB_H

#include "workbench/tiled/tile_directory.h"

#include <playhead/math.h>
#include <playhead/value.h>

// The top bits of a global tile id. The diagonal flip applies first.
#define FLIP_HORIZONTAL 0x80000000u
#define FLIP_VERTICAL 0x40000000u
#define FLIP_DIAGONAL 0x20000000u
#define TILE_ID_MASK 0x0fffffffu

typedef struct pixel_rect {
    double x, y, width, height;
} pixel_rect;

// Maps Tiled's pixels, whose Y points down, to metres in the XY plane.
typedef struct pixel_transform {
    double x_axis[2], y_axis[2], origin[2];
} pixel_transform;

// Returns the point (`x`, `y`) of the frame of `object`, which has Tiled's `x`, `y` and `rotation`.
ph_vec2 transform_object_point(const pixel_transform *transform, const ph_value *object, double x,
                               double y);
// Returns an array without the rounding errors of a transform.
ph_value make_rounded_vector(ph_arena *arena, double x, double y, double z);

bool has_concave_polygon(const pixel_transform *transform, const ph_value *object);
// Adds the keys of a fixed body or a trigger with the shape of `object` to `table`. If that needs a
// mesh, the result is its [mesh.NAME] table. A shape without area adds nothing.
ph_member add_collider_keys(tile_directory *d, const pixel_transform *transform,
                            const ph_value *object, bool is_solid, ph_value *table);

typedef struct tile_desc {
    const char *stem; // of its file's name
    const tile_image *image;
    pixel_rect rect;
    ph_vec2 size, centre; // in metres; `size` is before the flips
    uint32_t flips;
    double opacity;
    bool is_hidden;
    bool is_solid;   // without `shapes`, all of it collides
    ph_value shapes; // Tiled's objects, in the tile's pixels
    ph_value keys;   // other keys of the sprite's table
} tile_desc;

// Returns the prefab's path.
const char *tile_prefab_add(tile_directory *d, const tile_desc *desc);

#endif
