// The renderer's copy of the frame's objects: GPU poses and styles, culling bounds, and batches. A
// page is read again only when its version changes.
#ifndef PH_OBJECT_BUFFERS_H
#define PH_OBJECT_BUFFERS_H

#include "player/render/render_context.h"
#include "player/render/skin_matrices.h"

// A batch key, packing a mesh, a material, an atlas and the flags below. 0 is none.
typedef uint64_t object_kind;

typedef enum kind_flag {
    KIND_TWO_SIDED = 1 << 0,
    KIND_MIRRORED = 1 << 1,
    KIND_CUT_OUT = 1 << 2,
    KIND_FADED = 1 << 3,
    KIND_OVER = 1 << 4, // flat, with an order above 0
    KIND_UNDER = 1 << 5,
    KIND_OWN_EMISSION = 1 << 6,
    KIND_COARSE = 1 << 7, // on an object: has a coarse mesh; on a batch: uses it
} kind_flag;

enum { KIND_ATLAS_SHIFT = 8, KIND_MATERIAL_SHIFT = 25, KIND_MESH_SHIFT = 45, KIND_END = 64 };

static inline uint32_t kind_get_part(object_kind kind, int from, int to) {
    return (uint32_t)(kind >> from) & ((1u << (to - from)) - 1);
}

static inline const ph_mesh *kind_get_mesh(const ph_frame *frame, object_kind kind) {
    return &frame->meshes[(kind >> KIND_MESH_SHIFT) - 1];
}

static inline uint32_t kind_get_material_index(object_kind kind, const ph_part *part) {
    const uint32_t id = kind_get_part(kind, KIND_MATERIAL_SHIFT, KIND_MESH_SHIFT);
    return (id ? id : part->material.id) - 1;
}

static inline ph_material kind_get_material(const ph_frame *frame, object_kind kind,
                                            const ph_part *part) {
    const ph_look look = {.material.id = kind_get_part(kind, KIND_MATERIAL_SHIFT, KIND_MESH_SHIFT),
                          .atlas.id = kind_get_part(kind, KIND_ATLAS_SHIFT, KIND_MATERIAL_SHIFT)};
    return ph_look_material(frame, &look, part);
}

// `material` is the part's kind_get_material.
static inline ph_map_settings kind_get_map_settings(object_kind kind, const ph_part *part,
                                                    const ph_material *material) {
    const bool overridden = kind_get_part(kind, KIND_ATLAS_SHIFT, KIND_MATERIAL_SHIFT) ||
                            kind_get_part(kind, KIND_MATERIAL_SHIFT, KIND_MESH_SHIFT);
    return part->map_settings && !overridden ? *part->map_settings
                                             : ph_material_get_map_settings(material);
}

typedef enum object_role { ROLE_VISIBLE, ROLE_CASTER, ROLE_COUNT } object_role;

typedef struct object {
    object_kind kind;
    box bounds;
    bool has_role[ROLE_COUNT];
    bool hides_parts;
    bool is_unbounded; // a shader may move its vertices anywhere, so `bounds` is only an estimate
} object;

typedef struct object_page {
    object objects[PH_PAGE_SIZE];
    ph_bounds bounds[ROLE_COUNT];
    uint32_t counts[ROLE_COUNT];
    uint64_t pose_version, look_version;
    uint64_t joint_version; // 0 unless an object in it is posed
    bool known, has_billboards, has_lights;
    bool has_shaped_objects; // a shader moves or discards part of one
    bool has_unbounded[ROLE_COUNT];
} object_page;

typedef struct objects {
    ARRAY(object_page) pages;
    stream poses, styles, first_joints;
    joint_set joints;
    uint64_t asset_revision, bounds_revision;
} objects;

void objects_update(objects *all, const render_context *s);
void objects_free(objects *all);

static inline const object *objects_get(const objects *all, uint32_t slot) {
    return &all->pages.items[slot / PH_PAGE_SIZE].objects[slot % PH_PAGE_SIZE];
}

static inline const ph_look *frame_get_look(const ph_frame *frame, uint32_t slot) {
    return &frame->pages[slot / PH_PAGE_SIZE].looks[slot % PH_PAGE_SIZE];
}

static inline bool is_page_visible(const object_page *page, object_role role, const frustum *l) {
    return page->has_unbounded[role] ||
           (page->counts[role] > 0 && frustum_intersects(l, box_from_bounds(page->bounds[role])));
}

static inline bool is_object_visible(const object *o, const frustum *l) {
    return o->is_unbounded || frustum_intersects(l, o->bounds);
}

// Computes the region that the sun's shadow maps must cover. Returns false if nothing casts a
// shadow.
bool objects_get_shadow_bounds(const objects *all, ph_bounds *bounds);

typedef struct batch {
    object_kind key;
    uint32_t first, count; // of the list's slots
    float size;            // of its largest object
    bool hides_parts;      // some of its objects do
} batch;

// Objects to draw, grouped by kind. Initialize with {0}.
typedef struct draw_list {
    ARRAY(uint32_t) visible;
    ARRAY(uint32_t) slots;
    ARRAY(batch) batches;
    stream slot_stream;
} draw_list;

// Fills `visible` with the objects inside the frustum.
void draw_list_cull(draw_list *list, const objects *all, object_role role, const frustum *l);
// Groups `visible` into batches, and uploads them.
void draw_list_batch(draw_list *list, const render_context *s, const frustum *l);
void draw_list_free(draw_list *list);

// Whether the matrix reverses triangle winding.
static inline bool is_pose_mirrored(const ph_affine *pose) {
    const ph_vec3 across = ph_vec3_cross(ph_affine_axis(pose, 0), ph_affine_axis(pose, 1));
    return ph_vec3_dot(across, ph_affine_axis(pose, 2)) < 0;
}

static inline bool mesh_is_flat(const ph_mesh *mesh) {
    const ph_vec3 half = box_from_bounds(mesh->bounds).half;
    return half.x == 0 || half.y == 0 || half.z == 0;
}

#endif
