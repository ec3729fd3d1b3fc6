// A scene's meshes, images and fonts for drawing, with those of a newer load substituted.
#include <playhead/content.h>

#include "core/scene/scene_assets.h"
#include "core/scene/scene_source.h"

// Returns the index of the asset in `newest` that replaces `index` of `played`, or NO_ASSET.
static uint32_t find_changed_asset(const scene_assets *played, uint32_t index,
                                   const scene_assets *newest) {
    for (uint32_t i = 0; index != NO_ASSET && i < newest->retained.count; i++) {
        if (text_equal(newest->retained_paths.items[i], played->retained_paths.items[index]))
            return newest->retained.items[i]->digest == played->retained.items[index]->digest
                       ? NO_ASSET
                       : i;
    }
    return NO_ASSET;
}

static bool have_same_table(const ph_scene *a, ph_mesh_id a_mesh, const ph_scene *b,
                            ph_mesh_id b_mesh) {
    const ph_value a_table = scene_get_mesh_table(a, a_mesh);
    const ph_value b_table = scene_get_mesh_table(b, b_mesh);
    return ph_value_equal(&a_table, &b_table);
}

// Returns the mesh that `newest` builds from its asset `index` as `played` builds `row`, or NULL.
static const ph_mesh *find_rebuilt_mesh(const ph_scene *played, uint32_t row,
                                        const ph_scene *newest, uint32_t index) {
    const ph_mesh_id base = played->assets->mesh_sources.items[row].base;
    for (uint32_t i = 0; i < newest->assets->meshes.count; i++) {
        const mesh_source *source = &newest->assets->mesh_sources.items[i];
        if (source->asset == index && have_same_table(played, base, newest, source->base) &&
            have_same_table(played, (ph_mesh_id){row + 1}, newest, (ph_mesh_id){i + 1}))
            return &newest->assets->meshes.items[i];
    }
    return NULL;
}

static bool is_same_material(const ph_scene *played, const ph_scene *newest, ph_material_id id) {
    return id.id <= tables_entry_count(&played->tables, ENTRY_MATERIAL) &&
           text_equal(tables_get_entry_name(&played->tables, ENTRY_MATERIAL, id.id - 1),
                      tables_get_entry_name(&newest->tables, ENTRY_MATERIAL, id.id - 1));
}

// Replaces `mesh` with `rebuilt`, unless the played world's poses and materials don't fit it. With
// a NULL `newest`, every part keeps its material.
static bool substitute_mesh(ph_mesh *mesh, const ph_mesh *rebuilt, const ph_scene *played,
                            const ph_scene *newest, ph_arena *arena) {
    if (rebuilt->joint_count != mesh->joint_count ||
        rebuilt->morph_weight_count != mesh->morph_weight_count)
        return false;
    ph_part *parts = PH_ARENA_NEW(arena, ph_part, rebuilt->part_count);
    for (uint32_t i = 0; i < rebuilt->part_count; i++) {
        parts[i] = rebuilt->parts[i];
        if (newest && is_same_material(played, newest, parts[i].material)) continue;
        if (rebuilt->part_count != mesh->part_count) return false;
        parts[i].material = mesh->parts[i].material;
        if (!mesh->parts[i].map_settings) parts[i].map_settings = NULL;
    }
    *mesh = *rebuilt;
    mesh->parts = parts;
    return true;
}

static bool substitute_meshes(const ph_scene *played, const ph_scene *newest, ph_arena *arena,
                              ph_frame *frame) {
    ph_mesh *meshes = PH_ARENA_NEW(arena, ph_mesh, frame->mesh_count);
    bool is_complete = true;
    for (uint32_t row = 0; row < frame->mesh_count; row++) {
        meshes[row] = frame->meshes[row];
        const uint32_t index = find_changed_asset(
            played->assets, played->assets->mesh_sources.items[row].asset, newest->assets);
        if (index == NO_ASSET) continue;
        const ph_mesh *rebuilt = find_rebuilt_mesh(played, row, newest, index);
        // No file has the variant that a live edit of per-node materials has made.
        const ph_mesh_id base = played->assets->mesh_sources.items[row].base;
        const bool uses_base = !rebuilt && base.id;
        if (uses_base) rebuilt = find_rebuilt_mesh(played, base.id - 1, newest, index);
        is_complete &= rebuilt && substitute_mesh(&meshes[row], rebuilt, played,
                                                  uses_base ? NULL : newest, arena);
    }
    frame->meshes = meshes;
    return is_complete;
}

static void substitute_images(const scene_assets *played, const scene_assets *newest,
                              ph_arena *arena, ph_frame *frame) {
    ph_image *images = PH_ARENA_NEW(arena, ph_image, frame->image_count);
    for (uint32_t row = 0; row < frame->image_count; row++) {
        const image_source source = played->image_sources.items[row];
        const uint32_t index = find_changed_asset(played, source.asset, newest);
        const bool fits =
            index != NO_ASSET && newest->retained.items[index]->image_count ==
                                     played->retained.items[source.asset]->image_count;
        images[row] =
            fits ? newest->retained.items[index]->images[source.index] : frame->images[row];
    }
    frame->images = images;
}

const ph_font *scene_get_fonts(const ph_scene *scene, const ph_scene *newest, ph_arena *arena,
                               uint32_t *count) {
    const scene_assets *played = scene->assets;
    *count = played->fonts.count;
    if (!newest || *count == 0) return played->fonts.items;
    ph_font *fonts = PH_ARENA_NEW(arena, ph_font, *count);
    for (uint32_t i = 0; i < *count; i++) {
        const uint32_t id = scene_find_font(newest, played->font_sources.items[i].file);
        fonts[i] = id ? newest->assets->fonts.items[id - 1] : played->fonts.items[i];
    }
    return fonts;
}

uint32_t scene_find_font(const ph_scene *scene, const char *file) {
    for (uint32_t i = 0; i < scene->assets->fonts.count; i++) {
        if (text_equal(scene->assets->font_sources.items[i].file, file)) return i + 1;
    }
    return 0;
}

const ph_shader *ph_scene_get_shaders(const ph_scene *scene, uint32_t *count) {
    *count = scene->assets->shaders.count;
    return scene->assets->shaders.items;
}

uint32_t scene_find_shader(const ph_scene *scene, const char *path) {
    for (uint32_t i = 0; i < scene->assets->shaders.count; i++) {
        if (text_equal(scene->assets->shaders.items[i].path, path)) return i + 1;
    }
    return 0;
}

static void substitute_shaders(const ph_scene *newest, ph_arena *arena, ph_frame *frame) {
    ph_shader *shaders = PH_ARENA_NEW(arena, ph_shader, frame->shader_count);
    for (uint32_t i = 0; i < frame->shader_count; i++) {
        const uint32_t id = scene_find_shader(newest, frame->shaders[i].path);
        shaders[i] = id ? newest->assets->shaders.items[id - 1] : frame->shaders[i];
    }
    frame->shaders = shaders;
}

bool ph_scene_fill_frame_assets(const ph_scene *scene, const ph_scene *newest, ph_arena *arena,
                                ph_frame *frame) {
    frame->meshes = scene_get_meshes(scene, &frame->mesh_count);
    frame->images = scene_get_images(scene, &frame->image_count);
    frame->fonts = scene_get_fonts(scene, newest, arena, &frame->font_count);
    frame->shaders = ph_scene_get_shaders(scene, &frame->shader_count);
    if (!newest) return true;
    substitute_shaders(newest, arena, frame);
    substitute_images(scene->assets, newest->assets, arena, frame);
    return substitute_meshes(scene, newest, arena, frame);
}
