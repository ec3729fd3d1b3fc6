#include "core/asset/builtin_meshes.h"

#include "core/asset/asset_builder.h"
#include "platform/threading.h"

enum {
    SIDES = 32,       // round the Y axis
    QUARTER_ARCS = 8, // from a pole to the equator
    MAX_VERTICES = (SIDES + 1) * (2 * QUARTER_ARCS + 2),
    MAX_INDICES = MAX_VERTICES * 8,
};

typedef struct shape {
    ph_geometry geometry;
    ph_vertex vertices[MAX_VERTICES];
    uint32_t indices[MAX_INDICES];
} shape;

// Constant after initialization.
static shape shapes[BUILTIN_MESH_COUNT];
static os_once shapes_once;

static void add_vertex(shape *s, ph_vec3 position, ph_vec3 normal, float u, float v) {
    s->vertices[s->geometry.vertex_count++] = (ph_vertex){position, normal, {u, v}};
}

// Skips degenerate triangles, which occur at the poles.
static void add_triangle(shape *s, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t corners[] = {a, b, c};
    for (int i = 0; i < 3; i++) {
        const ph_vec3 next = s->vertices[corners[(i + 1) % 3]].position;
        if (ph_vec3_distance(s->vertices[corners[i]].position, next) < 1e-6f) return;
    }
    for (int i = 0; i < 3; i++) s->indices[s->geometry.index_count++] = corners[i];
}

// Joins `top` and the vertex `width` after it to the same two from `bottom`, left to right.
static void add_cell(shape *s, uint32_t top, uint32_t bottom, uint32_t width) {
    add_triangle(s, top, bottom, bottom + width);
    add_triangle(s, top, bottom + width, top + width);
}

static void add_face(shape *s, ph_vec3 normal, ph_vec3 up, float distance) {
    const ph_vec3 right = ph_vec3_cross(up, normal);
    const uint32_t first = s->geometry.vertex_count;
    for (int corner = 0; corner < 4; corner++) {
        const float u = corner & 1 ? 1.0f : 0.0f;
        const float v = corner & 2 ? 1.0f : 0.0f;
        const ph_vec3 across =
            ph_vec3_add(ph_vec3_scale(right, u - 0.5f), ph_vec3_scale(up, 0.5f - v));
        add_vertex(s, ph_vec3_add(ph_vec3_scale(normal, distance), across), normal, u, v);
    }
    add_cell(s, first, first + 2, 1);
}

// A circle about Y, whose normals rise by `elevation` degrees. It joins the ring before it.
static void add_ring(shape *s, float radius, float y, float elevation, float v, bool joined) {
    const uint32_t first = s->geometry.vertex_count;
    const float outward = ph_cos_deg(elevation);
    for (int i = 0; i <= SIDES; i++) {
        const float u = (float)i / (float)SIDES;
        const float x = -ph_sin_deg(u * 360);
        const float z = -ph_cos_deg(u * 360);
        const ph_vec3 position = {x * radius, y, z * radius};
        const ph_vec3 normal = {x * outward, ph_sin_deg(elevation), z * outward};
        if (fabsf(elevation) == 90 && v < 0) {
            add_vertex(s, position, normal, position.x + 0.5f, position.z + 0.5f);
        } else {
            add_vertex(s, position, normal, u, v);
        }
    }
    for (uint32_t i = 0; joined && i < SIDES; i++) add_cell(s, first - SIDES - 1 + i, first + i, 1);
}

// Builds the coarse LOD from `rings`, using every second segment.
static void add_coarse(shape *s, const uint32_t *rings, uint32_t count) {
    const uint32_t fine_count = s->geometry.index_count;
    for (uint32_t ring = 1; ring < count; ring++) {
        for (uint32_t i = 0; i < SIDES; i += 2)
            add_cell(s, rings[ring - 1] * (SIDES + 1) + i, rings[ring] * (SIDES + 1) + i, 2);
    }
    s->geometry.coarse_count = s->geometry.index_count - fine_count;
    s->geometry.index_count = fine_count;
}

// A sphere is a capsule with no middle.
static void add_capsule(shape *s, float radius) {
    const float middle = 0.5f - radius;
    uint32_t coarse[QUARTER_ARCS + 2];
    uint32_t coarse_count = 0;
    for (int ring = 0; ring <= 2 * QUARTER_ARCS + 1; ring++) {
        const bool upper = ring <= QUARTER_ARCS;
        const float elevation = 90 - 90.0f * (float)(upper ? ring : ring - 1) / (float)QUARTER_ARCS;
        const float y = radius * ph_sin_deg(elevation) + (upper ? middle : -middle);
        const float v = middle > 0 ? 0.5f - y : 0.5f - elevation / 180;
        add_ring(s, radius * ph_cos_deg(elevation), y, elevation, v, ring > 0);
        if (ring % 2 != upper) coarse[coarse_count++] = (uint32_t)ring;
    }
    add_coarse(s, coarse, coarse_count);
}

static void add_cylinder(shape *s) {
    const float from_above = -1; // as `v`: lay the texture flat on a cap
    add_ring(s, 0, 0.5f, 90, from_above, false);
    add_ring(s, 0.5f, 0.5f, 90, from_above, true);
    add_ring(s, 0.5f, 0.5f, 0, 0, false);
    add_ring(s, 0.5f, -0.5f, 0, 1, true);
    add_ring(s, 0.5f, -0.5f, -90, from_above, false);
    add_ring(s, 0, -0.5f, -90, from_above, true);
    add_coarse(s, (const uint32_t[]){0, 1, 2, 3, 4, 5}, 6);
}

static void make_shapes(void) {
    const ph_vec3 away = {0, 0, -1};
    for (int sign = -1; sign <= 1; sign += 2) {
        add_face(&shapes[BUILTIN_BOX], ph_v3((float)sign, 0, 0), PH_UP, 0.5f);
        add_face(&shapes[BUILTIN_BOX], ph_v3(0, (float)sign, 0), away, 0.5f);
        add_face(&shapes[BUILTIN_BOX], ph_v3(0, 0, (float)sign), PH_UP, 0.5f);
    }
    add_capsule(&shapes[BUILTIN_SPHERE], 0.5f);
    add_capsule(&shapes[BUILTIN_CAPSULE], 0.25f);
    add_cylinder(&shapes[BUILTIN_CYLINDER]);
    add_face(&shapes[BUILTIN_PLANE], PH_UP, away, 0);
    add_face(&shapes[BUILTIN_QUAD], ph_v3(0, 0, 1), PH_UP, 0);
    for (shape *s = shapes; s < shapes + BUILTIN_MESH_COUNT; s++) {
        s->geometry.vertices = s->vertices;
        s->geometry.indices = s->indices;
        geometry_finish(&s->geometry);
    }
}

const char *get_builtin_mesh_name(builtin_mesh mesh) {
    static const char *const names[BUILTIN_MESH_COUNT] = {"box",      "sphere", "capsule",
                                                          "cylinder", "plane",  "quad"};
    return names[mesh];
}

const ph_geometry *get_builtin_geometry(builtin_mesh mesh) {
    os_call_once(&shapes_once, make_shapes);
    return &shapes[mesh].geometry;
}
