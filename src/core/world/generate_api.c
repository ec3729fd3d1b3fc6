// The calls of <playhead/generate.h>.
#include "core/world/world_runtime.h"

#include "base/hash_functions.h"
#include "core/scene/builtin_components.h"
#include "core/scene/generated_assets.h"
#include "core/world/edit_context.h"

// Storage

static generated_row *write_row(tables *t, entry_kind kind, uint32_t row) {
    return TABLES_WRITE(t, get_entry_column(kind), generated_row, row);
}

// An id has no generation, and a static may still hold it. So a destroyed asset's row is reused
// only after two sweeps, between which at least REUSE_DELAY assets are created.
enum { REUSE_DELAY = 1024 };

// The `width` of a destroyed asset's row.
typedef enum reuse_state { ROW_DESTROYED, ROW_QUARANTINED, ROW_FREE } reuse_state;

static bool has_reuse_state(const tables *t, entry_kind kind, uint32_t row, reuse_state state) {
    const generated_row *data = tables_get_generated(t, kind, row + 1);
    return data->is_generated && data->digest == 0 && data->width == state;
}

// Frees the quarantined rows if there are REUSE_DELAY of them, and quarantines the destroyed ones.
static void sweep_rows(tables *t, entry_kind kind) {
    const uint32_t row_count = tables_entry_count(t, kind);
    uint32_t quarantined_count = 0;
    for (uint32_t row = 0; row < row_count; row++)
        quarantined_count += has_reuse_state(t, kind, row, ROW_QUARANTINED);
    for (uint32_t row = 0; row < row_count; row++) {
        if (has_reuse_state(t, kind, row, ROW_DESTROYED)) {
            write_row(t, kind, row)->width = ROW_QUARANTINED;
        } else if (quarantined_count >= REUSE_DELAY &&
                   has_reuse_state(t, kind, row, ROW_QUARANTINED)) {
            write_row(t, kind, row)->width = ROW_FREE;
        }
    }
}

static uint32_t find_free_row(ph_world *world, entry_kind kind) {
    uint32_t *min_free_row = &world->runtime->min_free_rows[kind];
    for (; *min_free_row < tables_entry_count(&world->tables, kind); ++*min_free_row) {
        if (has_reuse_state(&world->tables, kind, *min_free_row, ROW_FREE)) return *min_free_row;
    }
    return NO_ROW;
}

// Returns the row of a destroyed asset, or a new one; NO_ROW if `name` is invalid.
static uint32_t allocate_row(ph_world *world, entry_kind kind, const char *name, ph_error *err) {
    tables *t = &world->tables;
    uint32_t row = find_free_row(world, kind);
    if (row == NO_ROW && tables_entry_count(t, kind) % REUSE_DELAY == 0) {
        sweep_rows(t, kind);
        world->runtime->min_free_rows[kind] = 0;
        row = find_free_row(world, kind);
    }
    if (row == NO_ROW) return tables_add_entry(t, kind, name, NULL, true, err);
    const char *const names[] = {name, NULL};
    return tables_rename_entry(t, kind, row, names, err) == PH_OK ? row : NO_ROW;
}

static ph_status check_generated(ph_world *world, const char *call, entry_kind kind, uint32_t row) {
    if (tables_get_generated(&world->tables, kind, row + 1)->is_generated) return PH_OK;
    return world_fail(world, call, PH_CONFLICT,
                      "the %s \"%s\" belongs to the scene; game code can change only its own",
                      get_entry_noun(kind), tables_get_entry_name(&world->tables, kind, row));
}

static void replace_row(ph_world *world, entry_kind kind, uint32_t row, generated_row data,
                        ph_bytes contents) {
    tables *t = &world->tables;
    world_flush_edits(world);
    tables_free_lists(t, &ph_type_generated_row, write_row(t, kind, row));
    const size_t block_count =
        (contents.size + sizeof(generated_block) - 1) / sizeof(generated_block);
    void *blocks =
        tables_list_resize(t, &ph_type_generated_block, &data.contents.list, (uint32_t)block_count);
    if (contents.size > 0) memcpy(blocks, contents.data, contents.size);
    data.is_generated = true;
    *write_row(t, kind, row) = data;
}

// The load has fitted the colliders of a declared mesh to a unit cube.
static void refit_objects_with_mesh(ph_world *world, const char *call, ph_mesh_id mesh) {
    tables *t = &world->tables;
    for (uint32_t slot = 0; (slot = world_find_id(world, COLUMN_LOOK, mesh.id, slot)) != NO_ROW;
         slot++) {
        if (!tables_is_alive(t, slot) ||
            TABLES_READ(t, COLUMN_LOOK, ph_look, slot)->mesh.id != mesh.id)
            continue;
        ph_error err;
        bool is_refitted = false;
        if (component_refit_subtree(world->scene, t, slot, &is_refitted, &err) != PH_OK)
            world_report(world, call, &err);
        if (is_refitted) world_notify_refitted(world, slot);
    }
}

// `data.digest` is the hash of the layout, to which this adds the contents.
static ph_status store_asset(ph_world *world, const char *call, entry_kind kind, const char *name,
                             generated_row data, ph_bytes contents) {
    tables *t = &world->tables;
    uint32_t row = tables_find_entry(t, kind, name, NULL);
    const bool is_new = row == NO_ROW;
    ph_error err;
    if (is_new) row = allocate_row(world, kind, name, &err);
    if (row == NO_ROW) return world_report(world, call, &err);
    if (!is_new && check_generated(world, call, kind, row) != PH_OK) return PH_CONFLICT;
    data.digest = hash_bytes(contents.data, contents.size, data.digest) | 1;
    const uint64_t old_digest = tables_get_generated(t, kind, row + 1)->digest;
    if (data.digest == old_digest) return PH_OK;
    replace_row(world, kind, row, data, contents);
    if (kind == ENTRY_MESH && old_digest == DECLARED_ASSET_DIGEST)
        refit_objects_with_mesh(world, call, (ph_mesh_id){row + 1});
    if (!is_new && kind == ENTRY_MESH)
        world_notify(world, PH_CHANGE_EDITED, NO_SLOT, &ph_type_ph_mesh_id);
    return PH_OK;
}

// A sprite's animation is invalid without its atlas.
static ph_status check_not_atlas(ph_world *world, const char *call, uint32_t row) {
    const tables *t = &world->tables;
    for (uint32_t slot = 0;
         (slot = world_find_id(world, COLUMN_ANIMATION, row + 1, slot)) != NO_ROW; slot++) {
        if (TABLES_READ(t, COLUMN_ANIMATION, ph_animation, slot)->atlas.id != row + 1) continue;
        return world_fail(world, call, PH_CONFLICT, "the image \"%s\" is still the atlas of \"%s\"",
                          tables_get_entry_name(t, ENTRY_IMAGE, row), tables_get_name(t, slot));
    }
    return PH_OK;
}

static ph_status destroy_asset(ph_world *world, const char *call, entry_kind kind,
                               const ph_type *reference, const char *name) {
    tables *t = &world->tables;
    if (world_check_writable(world, call) != PH_OK) return PH_WRONG_STATE;
    const uint32_t row = world_find_entry(world, call, kind, name);
    if (row == NO_ROW || check_generated(world, call, kind, row) != PH_OK) return world->error.code;
    if (kind == ENTRY_IMAGE && check_not_atlas(world, call, row) != PH_OK) return PH_CONFLICT;
    replace_row(world, kind, row, (generated_row){0}, (ph_bytes){0});
    tables_remove_entry(t, kind, row);
    *tables_write_entry_label(t, kind, row) = (entry_label){0};
    world_clear_references(world, reference, row + 1);
    if (kind == ENTRY_MESH) world_notify(world, PH_CHANGE_EDITED, NO_SLOT, reference);
    return PH_OK;
}

static ph_status check_arguments(ph_world *world, const char *call, const char *name,
                                 bool has_desc) {
    ph_status status = world_check_writable(world, call);
    if (status == PH_OK) status = world_check_text(world, call, "name", name);
    if (status != PH_OK || has_desc) return status;
    world_fail(world, call, PH_MISSING, "the desc of \"%s\" is NULL", name);
    return PH_MISSING;
}

// Meshes

static uint32_t get_index_count(const ph_mesh_desc *desc) {
    return desc->indices ? desc->index_count : desc->vertex_count;
}

static ph_status check_counts(const ph_mesh_desc *desc, ph_error *err) {
    if ((desc->vertex_count > 0 && !desc->vertices) || (desc->index_count > 0 && !desc->indices)) {
        return ph_error_set(err, PH_MISSING, "%s is NULL, but its count is not 0",
                            desc->vertices ? "indices" : "vertices");
    }
    if (desc->vertex_count > PH_MAX_MESH_VERTICES || desc->index_count > PH_MAX_MESH_INDICES) {
        return ph_error_set(
            err, PH_TOO_BIG, "got %u vertices and %u indices, expected at most %d and %d",
            desc->vertex_count, desc->index_count, PH_MAX_MESH_VERTICES, PH_MAX_MESH_INDICES);
    }
    if (get_index_count(desc) % 3 == 0) return PH_OK;
    return ph_error_set(err, PH_MALFORMED, "got %s = %u, expected a multiple of 3",
                        desc->indices ? "index_count" : "vertex_count", get_index_count(desc));
}

// Returns the name of the first member of vertex `index` that is not finite, or NULL.
static const char *find_invalid_member(const ph_mesh_desc *desc, uint32_t index) {
    const ph_vertex *vertex = &desc->vertices[index];
    const ph_vec4 color = desc->colors ? desc->colors[index] : (ph_vec4){0};
    if (!world_is_in_range(vertex->position)) return "position";
    if (!world_is_in_range(vertex->normal)) return "normal";
    if (!world_is_in_range(ph_v3(vertex->uv.x, vertex->uv.y, 0))) return "uv";
    return isfinite(color.x + color.y + color.z + color.w) ? NULL : "color";
}

static ph_status check_mesh(const ph_mesh_desc *desc, ph_error *err) {
    const ph_status status = check_counts(desc, err);
    if (status != PH_OK) return status;
    for (uint32_t i = 0; i < desc->index_count; i++) {
        if (desc->indices[i] < desc->vertex_count) continue;
        return ph_error_set(err, PH_OUT_OF_RANGE, "indices[%u] is %u, and vertex_count is %u", i,
                            desc->indices[i], desc->vertex_count);
    }
    for (uint32_t i = 0; i < desc->vertex_count; i++) {
        const char *member = find_invalid_member(desc, i);
        if (!member) continue;
        return ph_error_set(err, PH_OUT_OF_RANGE,
                            "the %s of vertex %u is not finite, or is beyond %g", member, i,
                            (double)WORLD_MAX_MAGNITUDE);
    }
    return PH_OK;
}

// Gives each vertex whose normal in `desc` is zero the area-weighted mean of its triangles'.
static void compute_normals(const ph_mesh_desc *desc, ph_vertex *vertices,
                            const uint32_t *indices) {
    for (uint32_t i = 0; i < get_index_count(desc); i += 3) {
        const ph_vec3 origin = vertices[indices[i]].position;
        const ph_vec3 normal =
            ph_vec3_cross(ph_vec3_sub(vertices[indices[i + 1]].position, origin),
                          ph_vec3_sub(vertices[indices[i + 2]].position, origin));
        for (uint32_t k = i; k < i + 3; k++) {
            if (ph_vec3_equal(desc->vertices[indices[k]].normal, (ph_vec3){0}))
                vertices[indices[k]].normal = ph_vec3_add(vertices[indices[k]].normal, normal);
        }
    }
    for (uint32_t i = 0; i < desc->vertex_count; i++) {
        const float length = ph_vec3_length(vertices[i].normal);
        vertices[i].normal =
            length > 0 && isfinite(length) ? ph_vec3_normalize(vertices[i].normal) : PH_UP;
    }
}

// `desc` has at least one triangle.
static generated_row pack_mesh(const ph_mesh_desc *desc, ph_buffer *out) {
    generated_row row = {.vertex_count = desc->vertex_count,
                         .index_count = get_index_count(desc),
                         .has_colors = desc->colors != NULL};
    const packed_layout layout = get_packed_layout(row.vertex_count, row.index_count, desc->colors);
    uint8_t *packed = ph_buffer_extend(out, layout.size);
    uint32_t *indices = (uint32_t *)(packed + layout.indices_offset);
    memcpy(packed, desc->vertices, layout.colors_offset);
    if (desc->colors)
        memcpy(packed + layout.colors_offset, desc->colors, row.vertex_count * sizeof(ph_vec4));
    for (uint32_t i = 0; i < row.index_count; i++)
        indices[i] = desc->indices ? desc->indices[i] : i;
    compute_normals(desc, (ph_vertex *)packed, indices);

    ph_bounds bounds = {desc->vertices[0].position, desc->vertices[0].position};
    for (uint32_t i = 0; i < row.vertex_count; i++) {
        const ph_vec3 position = desc->vertices[i].position;
        bounds = ph_bounds_union(bounds, (ph_bounds){position, position});
        row.is_translucent |= desc->colors && desc->colors[i].w < 1;
    }
    row.min = bounds.min;
    row.max = bounds.max;
    row.digest = hash_combine(row.vertex_count, row.index_count);
    return row;
}

ph_status ph_mesh_set(ph_world *world, const char *name, const ph_mesh_desc *desc) {
    ph_status status = check_arguments(world, __func__, name, desc != NULL);
    if (status != PH_OK) return status;
    ph_error err;
    if (check_mesh(desc, &err) != PH_OK)
        return world_fail(world, __func__, err.code, "the mesh \"%s\": %s", name, err.message);
    ph_buffer packed = {0};
    const generated_row row =
        get_index_count(desc) > 0 ? pack_mesh(desc, &packed) : (generated_row){0};
    status = store_asset(world, __func__, ENTRY_MESH, name, row, ph_buffer_bytes(&packed));
    ph_buffer_free(&packed);
    return status;
}

ph_status ph_mesh_destroy(ph_world *world, const char *name) {
    return destroy_asset(world, __func__, ENTRY_MESH, &ph_type_ph_mesh_id, name);
}

// Images

ph_status ph_image_set(ph_world *world, const char *name, const ph_image_desc *desc) {
    const ph_status status = check_arguments(world, __func__, name, desc != NULL);
    if (status != PH_OK) return status;
    if (desc->width - 1 >= PH_MAX_IMAGE_SIDE || desc->height - 1 >= PH_MAX_IMAGE_SIDE) {
        return world_fail(world, __func__, PH_OUT_OF_RANGE,
                          "the image \"%s\": got %u by %u pixels, expected sides of 1 to %d", name,
                          desc->width, desc->height, PH_MAX_IMAGE_SIDE);
    }
    if (!desc->pixels)
        return world_fail(world, __func__, PH_MISSING, "the image \"%s\": pixels is NULL", name);
    const ph_bytes pixels = {desc->pixels, (size_t)desc->width * desc->height * 4};
    generated_row row = {.width = desc->width, .height = desc->height, .digest = desc->width};
    for (size_t i = 3; i < pixels.size && !row.is_translucent; i += 4)
        row.is_translucent = desc->pixels[i] < UINT8_MAX;
    return store_asset(world, __func__, ENTRY_IMAGE, name, row, pixels);
}

ph_status ph_image_destroy(ph_world *world, const char *name) {
    return destroy_asset(world, __func__, ENTRY_IMAGE, &ph_type_ph_image_id, name);
}

ph_image_id ph_image_find(ph_world *world, const char *name) {
    return (ph_image_id){world_find_entry(world, __func__, ENTRY_IMAGE, name) + 1};
}
