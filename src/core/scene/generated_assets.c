#include "core/scene/generated_assets.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "core/scene/scene_assets.h"
#include "core/scene/scene_source.h"

static const uint8_t *get_contents(const tables *t, const generated_row *row) {
    return tables_list_read(t, &ph_type_generated_block, row->contents.list, &(uint32_t){0});
}

// Returns the material of the built-in meshes, which follow the scene's own.
static ph_material_id find_default_material(const scene_assets *assets) {
    for (uint32_t i = 0; i < assets->meshes.count; i++) {
        const ph_mesh *mesh = &assets->meshes.items[i];
        if (assets->mesh_sources.items[i].asset == NO_ASSET && mesh->part_count > 0)
            return mesh->parts[0].material;
    }
    return (ph_material_id){1};
}

const ph_mesh *scene_find_mesh(const ph_scene *scene, const tables *t, ph_mesh_id id,
                               generated_mesh *storage) {
    uint32_t count;
    const ph_mesh *meshes = scene_get_meshes(scene, &count);
    const generated_row *row = tables_get_generated(t, ENTRY_MESH, id.id);
    if (!row->is_generated) return id.id - 1 < count ? &meshes[id.id - 1] : NULL;
    ph_geometry geometry = {.vertex_count = row->vertex_count,
                            .index_count = row->index_count,
                            .bounds = {row->min, row->max},
                            .digest = row->digest,
                            .translucent = row->is_translucent};
    point_to_packed(&geometry, get_contents(t, row), row->has_colors);
    return generated_mesh_init(storage, &geometry, find_default_material(scene->assets));
}

ph_image scene_find_image(const ph_scene *scene, const tables *t, ph_image_id id) {
    const generated_row *row = tables_get_generated(t, ENTRY_IMAGE, id.id);
    if (!row->is_generated) return scene_get_images(scene, &(uint32_t){0})[id.id - 1];
    if (row->digest == 0) return (ph_image){1, 1, store_zeros, true, 1, .is_generated = true};
    static const uint8_t white[] = {255, 255, 255, 255};
    if (row->digest == DECLARED_ASSET_DIGEST)
        return (ph_image){1, 1, white, false, row->digest, .is_generated = true};
    return (ph_image){row->width,          row->height, get_contents(t, row),
                      row->is_translucent, row->digest, .is_generated = true};
}

// Returns the id of the entry that `target` names after `prefix`, or 0.
static uint32_t find_target(const tables *t, entry_kind kind, const char *target,
                            const char *prefix) {
    const char *name = text_strip_prefix(target, prefix);
    return name ? tables_find_entry(t, kind, name, NULL) + 1 : 0;
}

bool describe_asset(const ph_scene *scene, const tables *t, const char *target, ph_arena *arena,
                    ph_value *summary) {
    const ph_image_id image_id = {find_target(t, ENTRY_IMAGE, target, "image:")};
    if (image_id.id) {
        const ph_image image = scene_find_image(scene, t, image_id);
        *summary = TABLE(arena, MEMBER("generated", ph_value_bool(image.is_generated)),
                         MEMBER("height", count_value(image.height)),
                         MEMBER("width", count_value(image.width)));
        return true;
    }
    const generated_row *mesh =
        tables_get_generated(t, ENTRY_MESH, find_target(t, ENTRY_MESH, target, "mesh:"));
    if (!mesh->is_generated) return false;
    *summary = TABLE(arena, MEMBER("generated", ph_value_bool(true)),
                     MEMBER("max", vector_value(arena, mesh->max)),
                     MEMBER("min", vector_value(arena, mesh->min)),
                     MEMBER("triangle_count", count_value(mesh->index_count / 3)),
                     MEMBER("vertex_count", count_value(mesh->vertex_count)));
    return true;
}
