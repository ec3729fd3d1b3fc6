// Colliders of the meshes that game code made. The engine's command queue can be replayed after
// such a mesh has changed, so its commands refer to copies.
#include "core/systems/physics/physics_state.h"

#include "core/scene/generated_assets.h"
#include "core/systems/physics/collider_fit.h"

typedef struct mesh_copy {
    generated_mesh storage;
    ph_buffer packed;
    bool is_used;
} mesh_copy;

static mesh_copy *copy_mesh(physics *p, const ph_mesh *mesh) {
    mesh_copy *copy = HEAP_NEW(mesh_copy, 1);
    ph_geometry geometry = *mesh->parts->geometry;
    ph_buffer_append(&copy->packed, geometry.vertices, get_packed_size(&geometry));
    point_to_packed(&geometry, copy->packed.data, geometry.colors != NULL);
    generated_mesh_init(&copy->storage, &geometry, mesh->parts->material);
    ARRAY_PUSH(p->mesh_copies, copy);
    p->solver.replay_cost += geometry.index_count; // so that a checkpoint frees it in time
    return copy;
}

const ph_mesh *collider_get_mesh(physics *p, const collider_row *row) {
    mesh_copy *copy = NULL;
    for (uint32_t i = 0; row->mesh_digest && !copy && i < p->mesh_copies.count; i++) {
        if (p->mesh_copies.items[i]->storage.geometry.digest == row->mesh_digest)
            copy = p->mesh_copies.items[i];
    }
    if (!copy) {
        generated_mesh storage;
        const ph_mesh *mesh = scene_find_mesh(p->world->scene, p->tables, row->mesh, &storage);
        if (mesh != &storage.mesh) return mesh;
        copy = copy_mesh(p, mesh);
    }
    copy->is_used = true;
    return &copy->storage.mesh;
}

static void free_copy(mesh_copy *copy) {
    ph_buffer_free(&copy->packed);
    free(copy);
}

void mesh_copies_release_unused(physics *p) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < p->mesh_copies.count; i++) {
        mesh_copy *copy = p->mesh_copies.items[i];
        if (copy->is_used) {
            copy->is_used = false;
            p->mesh_copies.items[count++] = copy;
        } else {
            free_copy(copy);
        }
    }
    p->mesh_copies.count = count;
}

void mesh_copies_free(physics *p) {
    for (uint32_t i = 0; i < p->mesh_copies.count; i++) free_copy(p->mesh_copies.items[i]);
    ARRAY_FREE(p->mesh_copies);
}

static uint32_t get_collider(const physics *p, uint32_t slot, uint32_t column) {
    const physics_object *object = physics_get_object(p, slot);
    return column == COLUMN_BODY ? object->solid : object->sensor;
}

// Whether the component has a collider whose mesh has changed since it was built.
static bool is_outdated(const physics *p, uint32_t slot, uint32_t column) {
    const uint32_t collider_index = get_collider(p, slot, column);
    if (collider_index == NO_COLLIDER) return false;
    const collider_row *row = ROW(p, collider_rows, collider_row, collider_index);
    return row->mesh_digest != tables_get_generated(p->tables, ENTRY_MESH, row->mesh.id)->digest;
}

static void follow_mesh(physics *p, uint32_t slot, uint32_t column, const ph_shape *shape) {
    if (!shape_uses_mesh(shape) && get_collider(p, slot, column) == NO_COLLIDER) return;
    const ph_mesh_id mesh = TABLES_READ(p->tables, COLUMN_LOOK, ph_look, slot)->mesh;
    const bool is_missing = get_collider(p, slot, column) == NO_COLLIDER &&
                            tables_get_generated(p->tables, ENTRY_MESH, mesh.id)->is_generated;
    if (mesh.id && (is_missing || is_outdated(p, slot, column))) colliders_refresh(p, slot, column);
    // A restore could not rebuild a collider from contents that the tables no longer have.
    if (is_outdated(p, slot, column)) colliders_remove(p, slot, column);
}

void colliders_follow_generated_meshes(physics *p) {
    const tables *t = p->tables;
    FOR_EACH_COMPONENT (slot, t, COLUMN_BODY, ENABLED)
        follow_mesh(p, slot, COLUMN_BODY, &TABLES_READ(t, COLUMN_BODY, ph_body, slot)->collider);
    FOR_EACH_COMPONENT (slot, t, COLUMN_TRIGGER, ENABLED) {
        follow_mesh(p, slot, COLUMN_TRIGGER,
                    &TABLES_READ(t, COLUMN_TRIGGER, ph_trigger, slot)->collider);
    }
}
