// Builds meshes from heightfields. A tile's normals depend on its neighbours, so its digest
// includes their versions.
#include "core/scene/height_tiles.h"

#include "base/hash_functions.h"

typedef struct tile_mesh {
    ph_geometry geometry;
    ph_vertex *vertices;
    uint32_t *indices;
    uint32_t samples;
} tile_mesh;

struct ph_mesher {
    ph_frame frame;
    ARRAY(tile_mesh) tiles; // of every heightfield
    ARRAY(ph_part) parts;
    ARRAY(ph_mesh) meshes;
    ARRAY(ph_page) pages;
    ARRAY(ph_affine) poses;
    ARRAY(ph_look) looks;
};

ph_mesher *ph_mesher_create(void) { return HEAP_NEW(ph_mesher, 1); }

static void resize_tiles(ph_mesher *m, uint32_t count) {
    for (; m->tiles.count > count; m->tiles.count--) {
        free(m->tiles.items[m->tiles.count - 1].vertices);
        free(m->tiles.items[m->tiles.count - 1].indices);
    }
    while (m->tiles.count < count) ARRAY_PUSH(m->tiles, (tile_mesh){0});
}

void ph_mesher_destroy(ph_mesher *mesher) {
    if (!mesher) return;
    resize_tiles(mesher, 0);
    ARRAY_FREE(mesher->tiles);
    ARRAY_FREE(mesher->parts);
    ARRAY_FREE(mesher->meshes);
    ARRAY_FREE(mesher->pages);
    ARRAY_FREE(mesher->poses);
    ARRAY_FREE(mesher->looks);
    free(mesher);
}

static uint64_t hash_tile(const ph_relief *relief, uint32_t x, uint32_t z) {
    const uint32_t column_count = relief->tile_counts[0];
    const ph_relief_tile *own = &relief->tiles[z * column_count + x];
    const uint64_t versions[] = {own->version,
                                 x > 0 ? own[-1].version : 0,
                                 x + 1 < column_count ? own[1].version : 0,
                                 z > 0 ? (own - column_count)->version : 0,
                                 z + 1 < relief->tile_counts[1] ? own[column_count].version : 0,
                                 relief->samples};
    return hash_bytes(versions, sizeof versions,
                      hash_bytes(&relief->spacing, sizeof relief->spacing, 0));
}

static void allocate_tile(tile_mesh *tile, uint32_t samples) {
    const uint32_t cells = samples - 1;
    free(tile->vertices);
    free(tile->indices);
    tile->samples = samples;
    tile->vertices = HEAP_NEW(ph_vertex, (size_t)samples * samples);
    uint32_t *next = tile->indices = HEAP_NEW(uint32_t, (size_t)6 * cells * cells);
    for (uint32_t i = 0; i < cells * cells; i++, next += 6) {
        const uint32_t min_corner = i / cells * samples + i % cells;
        const uint32_t max_corner = min_corner + samples + 1;
        const uint32_t corners[] = {min_corner, min_corner + samples, max_corner,
                                    min_corner, max_corner,           min_corner + 1};
        memcpy(next, corners, sizeof corners);
    }
    tile->geometry = (ph_geometry){.vertices = tile->vertices,
                                   .indices = tile->indices,
                                   .vertex_count = samples * samples,
                                   .index_count = 6 * cells * cells};
}

static void build_tile(tile_mesh *tile, const ph_relief *relief, uint32_t tile_x, uint32_t tile_z) {
    const uint32_t cells = relief->samples - 1;
    if (tile->samples != relief->samples) allocate_tile(tile, relief->samples);
    ph_bounds *bounds = &tile->geometry.bounds;
    for (uint32_t i = 0; i < tile->geometry.vertex_count; i++) {
        const uint32_t u = i % relief->samples;
        const uint32_t v = i / relief->samples;
        const int64_t x = tile_x * cells + u;
        const int64_t z = tile_z * cells + v;
        const ph_vec3 at = {(float)u * relief->spacing, heightfield_sample(relief, x, z),
                            (float)v * relief->spacing};
        const ph_vec3 up = {
            heightfield_sample(relief, x - 1, z) - heightfield_sample(relief, x + 1, z),
            2 * relief->spacing,
            heightfield_sample(relief, x, z - 1) - heightfield_sample(relief, x, z + 1)};
        const ph_vec2 uv = {(float)u / (float)cells, (float)v / (float)cells};
        tile->vertices[i] = (ph_vertex){at, ph_vec3_normalize(up), uv};
        *bounds = i > 0 ? ph_bounds_union(*bounds, (ph_bounds){at, at}) : (ph_bounds){at, at};
    }
}

static void add_tile(ph_mesher *m, const ph_relief *relief, uint32_t x, uint32_t z) {
    tile_mesh *tile = &m->tiles.items[m->parts.count];
    const uint64_t digest = hash_tile(relief, x, z);
    if (tile->geometry.digest != digest) build_tile(tile, relief, x, z);
    tile->geometry.digest = digest;
    ph_part *part = &m->parts.items[m->parts.count++];
    *part = (ph_part){&tile->geometry, PH_AFFINE_IDENTITY, .material = relief->material};
    ARRAY_PUSH(m->meshes,
               (ph_mesh){.parts = part, .part_count = 1, .bounds = tile->geometry.bounds});
    ARRAY_PUSH(m->looks, (ph_look){.mesh = {m->meshes.count}});
    const float side = (float)(relief->samples - 1) * relief->spacing;
    ph_affine pose = PH_AFFINE_IDENTITY;
    pose.m[0][3] = relief->at.x + (float)x * side;
    pose.m[1][3] = relief->at.y;
    pose.m[2][3] = relief->at.z + (float)z * side;
    ARRAY_PUSH(m->poses, pose);
}

static void add_pages(ph_mesher *m, uint32_t first_mesh) {
    const uint32_t count = m->looks.count;
    while (m->looks.count % PH_PAGE_SIZE != 0) {
        ARRAY_PUSH(m->looks, (ph_look){0});
        ARRAY_PUSH(m->poses, (ph_affine){0});
    }
    for (uint32_t first = 0; first < count; first += PH_PAGE_SIZE) {
        const ph_affine *poses = m->poses.items + first;
        const uint32_t meshes[] = {first_mesh + first, PH_MIN(count - first, PH_PAGE_SIZE)};
        ARRAY_PUSH(m->pages,
                   (ph_page){.poses = poses,
                             .looks = m->looks.items + first,
                             .pose_version = hash_bytes(poses, PH_PAGE_SIZE * sizeof *poses, 0),
                             .look_version = hash_bytes(meshes, sizeof meshes, 0)});
    }
}

const ph_frame *ph_mesher_apply(ph_mesher *mesher, const ph_frame *frame) {
    ph_mesher *m = mesher;
    uint32_t count = 0;
    for (uint32_t i = 0; i < frame->relief_count; i++)
        count += frame->reliefs[i].tile_counts[0] * frame->reliefs[i].tile_counts[1];
    resize_tiles(m, count);
    if (count == 0) return frame;

    ARRAY_RESERVE(m->parts, count);
    m->parts.count = m->meshes.count = m->pages.count = m->poses.count = m->looks.count = 0;
    for (uint32_t i = 0; i < frame->mesh_count; i++) ARRAY_PUSH(m->meshes, frame->meshes[i]);
    for (uint32_t i = 0; i < frame->page_count; i++) ARRAY_PUSH(m->pages, frame->pages[i]);
    for (const ph_relief *r = frame->reliefs; r != frame->reliefs + frame->relief_count; r++) {
        for (uint32_t z = 0; z < r->tile_counts[1]; z++) {
            for (uint32_t x = 0; x < r->tile_counts[0]; x++) add_tile(m, r, x, z);
        }
    }
    add_pages(m, frame->mesh_count);
    m->frame = *frame;
    m->frame.meshes = m->meshes.items;
    m->frame.mesh_count = m->meshes.count;
    m->frame.pages = m->pages.items;
    m->frame.page_count = m->pages.count;
    m->frame.relief_count = 0;
    return &m->frame;
}
