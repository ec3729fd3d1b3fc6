#include "core/scene/height_tiles.h"

#include "base/strings.h"
#include "core/scene/scene_limits.h"
#include "core/scene/sections.h"

#define PATCH_PREFIX "patch."

static uint32_t count_samples(const ph_terrain *terrain) {
    return tile_count(terrain) * (uint32_t)(terrain->samples * terrain->samples);
}

ph_status terrain_validate(const tables *t, const void *data, ph_error *err) {
    const uint32_t count = tables_entry_count(t, ENTRY_TERRAIN);
    if (count > MAX_TERRAINS)
        return set_key_error(err, PH_TOO_BIG, "", "a scene has at most %d terrains", MAX_TERRAINS);
    uint32_t total = count_samples(data);
    for (uint32_t row = 0; row < count; row++) {
        const ph_terrain *other = get_terrain(t, row);
        if (other != data && other->relief.list.generation) total += count_samples(other);
    }
    if (total <= MAX_SAMPLES) return PH_OK;
    return set_key_error(
        err, PH_TOO_BIG, "samples",
        "the scene's tiles have %u samples in all, and the limit is %d; use fewer of "
        "either",
        total, MAX_SAMPLES);
}

void heights_create(tables *t, uint32_t row, ph_material_id fallback) {
    ph_terrain *terrain = TABLES_WRITE(t, get_entry_column(ENTRY_TERRAIN), ph_terrain, row);
    terrain->fallback = fallback;
    const uint32_t count = tile_count(terrain);
    ph_terrain_heights *tiles =
        tables_list_resize(t, &ph_type_ph_terrain_heights, &terrain->relief.list, count);
    for (uint32_t i = 0; i < count; i++) {
        tables_list_resize(t, &ph_type_float, &tiles[i].heights.list,
                           (uint32_t)(terrain->samples * terrain->samples));
    }
}

const ph_terrain_heights *heights_get_lists(const tables *t, uint32_t row, uint32_t *count) {
    return tables_list_read(t, &ph_type_ph_terrain_heights, get_terrain(t, row)->relief.list,
                            count);
}

uint32_t heights_get_column(const tables *t) {
    return tables_find_column(t, &ph_type_float, COLUMN_LISTS);
}

static ph_relief get_layout(const ph_terrain *terrain) {
    return (ph_relief){.at = terrain->at,
                       .spacing = terrain->spacing,
                       .samples = (uint32_t)terrain->samples,
                       .tile_counts = {(uint32_t)terrain->tiles[0], (uint32_t)terrain->tiles[1]},
                       .material = terrain->material};
}

ph_relief heights_get_heightfield(const tables *t, uint32_t row, ph_relief_tile *tiles,
                                  bool with_versions) {
    uint32_t count;
    const ph_terrain_heights *lists = heights_get_lists(t, row, &count);
    const uint32_t column = heights_get_column(t);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = lists[i].heights.list.id;
        const store_chunk *chunk = store_get_chunk(&t->store, column, id);
        PH_ASSERT(chunk);
        tiles[i] = (ph_relief_tile){(const float *)(chunk->data + STORE_LIST_HEADER),
                                    with_versions ? store_chunk_hash(&t->store, column, id) : 0};
    }
    ph_relief heightfield = get_layout(get_terrain(t, row));
    heightfield.tiles = tiles;
    return heightfield;
}

ph_relief heights_make_view(const tables *t, uint32_t row, ph_arena *arena) {
    const uint32_t count = tile_count(get_terrain(t, row));
    return heights_get_heightfield(t, row, PH_ARENA_NEW(arena, ph_relief_tile, count), false);
}

ph_relief heights_find_tile(const tables *t, uint32_t row, ph_vec2 at, ph_relief_tile *tile) {
    ph_relief heightfield = get_layout(get_terrain(t, row));
    const float side = (float)(heightfield.samples - 1) * heightfield.spacing;
    const float x = floorf(
        fminf(fmaxf((at.x - heightfield.at.x) / side, 0), (float)heightfield.tile_counts[0] - 1));
    const float z = floorf(
        fminf(fmaxf((at.y - heightfield.at.z) / side, 0), (float)heightfield.tile_counts[1] - 1));
    uint32_t count;
    const ph_terrain_heights *list =
        &heights_get_lists(t, row, &count)[(uint32_t)z * heightfield.tile_counts[0] + (uint32_t)x];
    *tile = (ph_relief_tile){.heights =
                                 tables_list_read(t, &ph_type_float, list->heights.list, &count)};
    heightfield.at = ph_vec3_add(heightfield.at, ph_v3(x * side, 0, z * side));
    heightfield.tile_counts[0] = heightfield.tile_counts[1] = 1;
    heightfield.tiles = tile;
    return heightfield;
}

void patch_read(const ph_relief *heightfield, height_patch *patch) {
    for (uint32_t i = 0; i < PH_PATCH_SAMPLES; i++) {
        const uint32_t x = patch->x * PH_PATCH_SIDE + i % PH_PATCH_SIDE;
        const uint32_t z = patch->z * PH_PATCH_SIDE + i / PH_PATCH_SIDE;
        const bool inside = x < heightfield_sample_count(heightfield, 0) &&
                            z < heightfield_sample_count(heightfield, 1);
        patch->heights[i] = inside ? heightfield_sample(heightfield, x, z) : 0;
    }
}

// Samples along one axis, both ends included.
typedef struct sample_range {
    uint32_t first, last;
} sample_range;

static sample_range get_overlap(uint32_t patch, uint32_t tile, uint32_t cells) {
    return (sample_range){PH_MAX(patch * PH_PATCH_SIDE, tile * cells),
                          PH_MIN(patch * PH_PATCH_SIDE + PH_PATCH_SIDE - 1, tile * cells + cells)};
}

static sample_range get_tile_range(const ph_relief *shape, uint32_t patch, int axis) {
    const uint32_t cells = shape->samples - 1;
    const uint32_t first = patch * PH_PATCH_SIDE;
    return (sample_range){
        first > 0 ? (first - 1) / cells : 0,
        PH_MIN((first + PH_PATCH_SIDE - 1) / cells, shape->tile_counts[axis] - 1)};
}

static void write_tile(tables *t, ph_list list, uint32_t samples, const uint32_t tile[2],
                       const height_patch *patch) {
    const uint32_t cells = samples - 1;
    const sample_range xs = get_overlap(patch->x, tile[0], cells);
    const sample_range zs = get_overlap(patch->z, tile[1], cells);
    const size_t size = (xs.last - xs.first + 1) * sizeof(float);
    uint32_t count;
    const float *current = tables_list_read(t, &ph_type_float, list, &count);
    float *written = NULL;
    for (uint32_t z = zs.first; z <= zs.last; z++) {
        const size_t to = (z - tile[1] * cells) * samples + xs.first - tile[0] * cells;
        const float *from =
            &patch->heights[z % PH_PATCH_SIDE * PH_PATCH_SIDE + xs.first % PH_PATCH_SIDE];
        if (!written && memcmp(current + to, from, size) == 0) continue;
        if (!written) written = tables_list_resize(t, &ph_type_float, &list, count);
        memcpy(written + to, from, size);
    }
}

static bool has_patch(const ph_relief *shape, const height_patch *patch) {
    return patch->x <= (heightfield_sample_count(shape, 0) - 1) / PH_PATCH_SIDE &&
           patch->z <= (heightfield_sample_count(shape, 1) - 1) / PH_PATCH_SIDE;
}

void patch_write(tables *t, uint32_t row, const height_patch *patch) {
    const ph_relief shape = get_layout(get_terrain(t, row));
    if (!has_patch(&shape, patch)) return;
    uint32_t count;
    const ph_terrain_heights *lists = heights_get_lists(t, row, &count);
    const sample_range xs = get_tile_range(&shape, patch->x, 0);
    const sample_range zs = get_tile_range(&shape, patch->z, 1);
    for (uint32_t z = zs.first; z <= zs.last; z++) {
        for (uint32_t x = xs.first; x <= xs.last; x++) {
            write_tile(t, lists[z * shape.tile_counts[0] + x].heights.list, shape.samples,
                       (const uint32_t[]){x, z}, patch);
        }
    }
}

bool heights_depend_on(const char *key) {
    return text_starts_with(key, "tiles") || strcmp(key, "samples") == 0 ||
           strcmp(key, "heights") == 0;
}

bool is_patch_key(const char *key) { return text_starts_with(key, PATCH_PREFIX); }

// Returns the text after a decimal index, or NULL. Rejects leading zeros, so a patch has one key.
static const char *parse_index(const char *text, uint32_t *index) {
    const size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 6 || (digits > 1 && text[0] == '0')) return NULL;
    *index = (uint32_t)strtoul(text, NULL, 10);
    return text + digits;
}

static ph_status parse_key(const char *key, height_patch *patch, ph_error *err) {
    const char *rest =
        is_patch_key(key) ? parse_index(key + strlen(PATCH_PREFIX), &patch->x) : NULL;
    rest = rest && *rest == '.' ? parse_index(rest + 1, &patch->z) : NULL;
    if (rest && !*rest) return PH_OK;
    return set_key_error(err, PH_UNKNOWN_KEY, key,
                         "a patch is named by two numbers, as in patch.0.2");
}

ph_status patch_parse(const char *key, const ph_value *value, height_patch *patch, ph_error *err) {
    const ph_status status = parse_key(key, patch, err);
    if (status != PH_OK) return status;
    if (value->kind != PH_VALUE_ARRAY || value->count != PH_PATCH_SAMPLES)
        return set_key_error(err, PH_WRONG_TYPE, key, "expected an array of %d heights",
                             PH_PATCH_SAMPLES);
    for (uint32_t i = 0; i < PH_PATCH_SAMPLES; i++) {
        double height;
        if (!ph_value_as_number(&value->items[i], &height) ||
            !(fabs(height) <= (double)MAX_HEIGHT)) {
            return set_key_error(err, PH_OUT_OF_RANGE, key,
                                 "item %u: expected a height from %g to %g", i, -(double)MAX_HEIGHT,
                                 (double)MAX_HEIGHT);
        }
        patch->heights[i] = (float)height;
    }
    return PH_OK;
}

const char *format_patch_key(const height_patch *patch, ph_arena *arena) {
    return ph_arena_format(arena, "patch.%u.%u", patch->x, patch->z);
}

ph_value patch_to_value(const height_patch *patch, ph_arena *arena) {
    ph_value *items = PH_ARENA_NEW(arena, ph_value, PH_PATCH_SAMPLES);
    for (uint32_t i = 0; i < PH_PATCH_SAMPLES; i++)
        items[i] = ph_value_number((double)patch->heights[i]);
    return ph_value_array(items, PH_PATCH_SAMPLES);
}

static ph_status check_patch_bounds(const tables *t, uint32_t row, const char *key,
                                    const height_patch *patch, ph_error *err) {
    const ph_relief shape = get_layout(get_terrain(t, row));
    if (has_patch(&shape, patch)) return PH_OK;
    return set_key_error(err, PH_OUT_OF_RANGE, key, "the last patch of this terrain is patch.%u.%u",
                         (heightfield_sample_count(&shape, 0) - 1) / PH_PATCH_SIDE,
                         (heightfield_sample_count(&shape, 1) - 1) / PH_PATCH_SIDE);
}

ph_status heights_get(const tables *t, uint32_t row, const char *key, ph_arena *arena,
                      ph_value *value, ph_error *err) {
    height_patch patch = {0};
    ph_status status = parse_key(key, &patch, err);
    if (status == PH_OK) status = check_patch_bounds(t, row, key, &patch, err);
    if (status != PH_OK) return status;
    const ph_relief heightfield = heights_make_view(t, row, arena);
    patch_read(&heightfield, &patch);
    *value = patch_to_value(&patch, arena);
    return PH_OK;
}

ph_status heights_set(tables *t, uint32_t row, const char *key, const ph_value *value,
                      ph_error *err) {
    height_patch patch = {0};
    ph_status status = patch_parse(key, value, &patch, err);
    if (status == PH_OK) status = check_patch_bounds(t, row, key, &patch, err);
    if (status == PH_OK) patch_write(t, row, &patch);
    return status;
}
