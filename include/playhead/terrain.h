// Terrain: a scene's `[[terrain]]` tables. Each is a grid of heights over X and Z, cut into square
// tiles that share their edges. During play each tile is a fixed collider on an object of its own.
#ifndef PLAYHEAD_TERRAIN_H
#define PLAYHEAD_TERRAIN_H

#include <playhead/frame.h>
#include <playhead/scene.h>
#include <playhead/world.h>

struct ph_edit;

// clang-format off

PH_BUILTIN_ENUM(ph_brush,
    PH_OPTION(PH_BRUSH_RAISE, "raise"),
    PH_OPTION(PH_BRUSH_LOWER, "lower"),
    PH_OPTION(PH_BRUSH_SMOOTH, "smooth"),
    PH_OPTION(PH_BRUSH_FLATTEN, "flatten"));

/// One application of a round brush, whose strength falls off toward its edge.
PH_BUILTIN_STRUCT(ph_stroke,
    PH_FIELD(ph_brush, brush),
    PH_FIELD(ph_vec2, at, .range = PH_BETWEEN(-1e9, 1e9), .unit = "m"), // the world's X and Z
    PH_FIELD(float, radius, .initial = {4}, .range = {.bounded = true, .excludes_min = true, .max = 1e6}, .unit = "m"),
    // At the centre: metres to raise or lower by, or the fraction by which to smooth or flatten.
    PH_FIELD(float, strength, .initial = {1}, .range = PH_BETWEEN(0, 1e4)),
    PH_FIELD(float, height, .range = PH_BETWEEN(-1e9, 1e9), .unit = "m")); // the Y to flatten to

// clang-format on

// For a game

/// The world's Y of the ground at X and Z. False, and no error, beyond the terrain's edge.
PH_API bool ph_terrain_height(ph_world *world, const char *terrain, ph_vec2 at, float *y);
/// Applies `stroke` immediately. Bodies that the ground rises into are lifted, and resting ones
/// wake.
PH_API ph_status ph_terrain_sculpt(ph_world *world, const char *terrain, const ph_stroke *stroke);

typedef struct ph_tile_status {
    ph_object object; // what events and queries name; it has the tag "terrain"
    uint32_t builds;  // of its collider in this play, the first included
} ph_tile_status;

/// During play. Tiles count from 0, along X and along Z.
PH_API ph_tile_status ph_terrain_tile(ph_world *world, const char *terrain, uint32_t x, uint32_t z);

// For an editor. Heights are values like any other: the key "patch.X.Z" of a terrain is the square
// of PH_PATCH_SIDE heights that starts at sample (X, Z) * PH_PATCH_SIDE, row by row along X.

enum { PH_PATCH_SIDE = 16, PH_PATCH_SAMPLES = PH_PATCH_SIDE * PH_PATCH_SIDE };

/// Sets the keys that a table gives, and checks them.
PH_API ph_status ph_stroke_read(ph_value table, ph_stroke *stroke, ph_error *err);
/// The edits, for ph_session_edit or ph_scene_set, that would make this stroke. It changes nothing.
PH_API ph_status ph_terrain_plan(ph_world *world, const char *terrain, const ph_stroke *stroke,
                                 ph_arena *arena, const struct ph_edit **edits, uint32_t *count);

/// Replaces `size` bytes at `offset`.
typedef struct ph_heights_splice {
    size_t offset, size;
    ph_bytes bytes;
} ph_heights_splice;

/// A terrain's heights file, as ph_scene_files spells it; NULL if it has none.
PH_API const char *ph_scene_heights_file(const ph_scene *scene, const char *target);
/// The file of a terrain that was never sculpted.
PH_API ph_bytes ph_heights_blank(void);
/// Whether a target and a key name a patch, which belongs in the heights file.
PH_API bool ph_heights_owns(const char *target, const char *key);
/// The splices, two at most and to apply in order, that write a patch into a heights file.
PH_API ph_status ph_heights_write(ph_bytes file, const char *key, ph_value value, ph_arena *arena,
                                  ph_heights_splice splices[2], uint32_t *count, ph_error *err);

// For a renderer

/// Where a ray first meets the surface from above, in multiples of its direction.
PH_API bool ph_relief_cast(const ph_relief *relief, ph_ray ray, float *distance);
/// The same for the nearest of a frame's. NULL if it meets none.
PH_API const ph_relief *ph_frame_cast_reliefs(const ph_frame *frame, ph_ray ray, float *distance);
/// As ph_terrain_height.
PH_API bool ph_relief_height(const ph_relief *relief, ph_vec2 at, float *y);

/// Converts a frame's heightfields to meshes, and rebuilds only the tiles that changed.
typedef struct ph_mesher ph_mesher;

PH_API ph_mesher *ph_mesher_create(void);
/// Accepts NULL.
PH_API void ph_mesher_destroy(ph_mesher *mesher);
/// The same frame with a mesh and an object more for each tile, after its own. The result lasts
/// until the next call, and for as long as `frame` does.
PH_API const ph_frame *ph_mesher_apply(ph_mesher *mesher, const ph_frame *frame);

#endif
