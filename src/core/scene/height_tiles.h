// A terrain's heights in the tables, with one list per tile so that a brush stroke copies only the
// tiles it changes. They are read as a heightfield (ph_relief) and written by patch.
#ifndef PH_HEIGHT_TILES_H
#define PH_HEIGHT_TILES_H

#include "core/tables/tables.h"

#include <playhead/terrain.h>

#define MAX_HEIGHT 1e5f

typedef struct height_patch {
    uint32_t x, z;
    float heights[PH_PATCH_SAMPLES]; // zero beyond the terrain's edge
} height_patch;

static inline const ph_terrain *get_terrain(const tables *t, uint32_t row) {
    return TABLES_READ(t, get_entry_column(ENTRY_TERRAIN), ph_terrain, row);
}

static inline uint32_t tile_count(const ph_terrain *terrain) {
    return (uint32_t)(terrain->tiles[0] * terrain->tiles[1]);
}

// Returns the number of samples along X (`axis` 0) or Z (1).
static inline uint32_t heightfield_sample_count(const ph_relief *relief, int axis) {
    return relief->tile_counts[axis] * (relief->samples - 1) + 1;
}

// Coordinates outside the heightfield are clamped.
static inline float heightfield_sample(const ph_relief *relief, int64_t x, int64_t z) {
    const uint32_t cells = relief->samples - 1;
    const uint32_t sx = (uint32_t)PH_MIN(PH_MAX(x, 0), heightfield_sample_count(relief, 0) - 1);
    const uint32_t sz = (uint32_t)PH_MIN(PH_MAX(z, 0), heightfield_sample_count(relief, 1) - 1);
    const uint32_t tx = PH_MIN(sx / cells, relief->tile_counts[0] - 1);
    const uint32_t tz = PH_MIN(sz / cells, relief->tile_counts[1] - 1);
    const float *heights = relief->tiles[tz * relief->tile_counts[0] + tx].heights;
    return heights[(sz - tz * cells) * relief->samples + (sx - tx * cells)];
}

// height_tiles.c

// The section validator for a terrain.
ph_status terrain_validate(const tables *t, const void *data, ph_error *err);
// Creates flat tiles for a validated terrain.
void heights_create(tables *t, uint32_t row, ph_material_id fallback);

// Returns the per-tile lists in row-major order.
const ph_terrain_heights *heights_get_lists(const tables *t, uint32_t row, uint32_t *count);
// A tile was written since the last seal if store_get_chunk(column, list id)->open.
uint32_t heights_get_column(const tables *t);
// `tiles` must have one element per tile. `with_versions` requires sealed tables.
ph_relief heights_get_heightfield(const tables *t, uint32_t row, ph_relief_tile *tiles,
                                  bool with_versions);
// Like heights_get_heightfield, allocated in `arena` and without versions.
ph_relief heights_make_view(const tables *t, uint32_t row, ph_arena *arena);
// Returns the tile nearest to world X and Z, as a single-tile heightfield.
ph_relief heights_find_tile(const tables *t, uint32_t row, ph_vec2 at, ph_relief_tile *tile);

void patch_read(const ph_relief *heightfield, height_patch *patch);
// Does not write tiles whose heights are unchanged.
void patch_write(tables *t, uint32_t row, const height_patch *patch);
// Whether changing `key` of a terrain requires reloading its heights.
bool heights_depend_on(const char *key);
bool is_patch_key(const char *key);
ph_status patch_parse(const char *key, const ph_value *value, height_patch *patch, ph_error *err);
const char *format_patch_key(const height_patch *patch, ph_arena *arena);
ph_value patch_to_value(const height_patch *patch, ph_arena *arena);

ph_status heights_get(const tables *t, uint32_t row, const char *key, ph_arena *arena,
                      ph_value *value, ph_error *err);
ph_status heights_set(tables *t, uint32_t row, const char *key, const ph_value *value,
                      ph_error *err);

// heights_file.c

// `path` is used in messages. A failure leaves the terrain partly written.
ph_status heights_load(tables *t, uint32_t row, const char *path, ph_bytes file, ph_error *err);

#endif
