#include "core/scene/scene_revision.h"

#include "base/hash_functions.h"
#include "core/scene/edited_origins.h"
#include "core/scene/scene_assets.h"
#include "core/scene/scene_source.h"

#include <playhead/content.h>

static text_map copy_map(const text_map *map, ph_arena *arena) {
    text_map copy = *map;
    copy.buckets = PH_ARENA_NEW(arena, text_map_bucket, map->capacity);
    for (uint32_t i = 0; i < map->capacity; i++) copy.buckets[i] = map->buckets[i];
    return copy;
}

scene_source *source_derive(scene_source *base) {
    scene_source *source = source_create();
    source->base = source_retain(base);
    source->project = base->project;
    source->prefab_paths = copy_map(&base->prefab_paths, &source->arena);
    source->placed_mesh_count = base->placed_mesh_count;
    source->placed_material_count = base->placed_material_count;
    source->moment = base->moment;
    source->fallback = base->fallback;
    ARRAY_APPEND_ALL(source->texts, base->texts);
    ARRAY_APPEND_ALL(source->files, base->files);
    ARRAY_APPEND_ALL(source->prefabs, base->prefabs);
    ARRAY_APPEND_ALL(source->mesh_tables, base->mesh_tables);
    ARRAY_APPEND_ALL(source->definitions, base->definitions);
    ARRAY_APPEND_ALL(source->tile_maps, base->tile_maps);
    return source;
}

// Omits the origins, which only the editor's scenes have.
static scene_source *copy_source(scene_source *base) {
    scene_source *source = source_derive(base);
    source->components = base->components;
    source->component_types = base->component_types;
    source->first_components = base->first_components;
    return source;
}

// Omits `paths`, which a decoded scene lacks: an import must give the same tables for both.
static scene_assets *copy_assets(scene_assets *base) {
    scene_assets *assets = assets_create();
    assets->base = assets_retain(base);
    for (uint32_t i = 0; i < base->retained.count; i++)
        ARRAY_PUSH(assets->retained, asset_retain(base->retained.items[i]));
    ARRAY_APPEND_ALL(assets->retained_paths, base->retained_paths);
    ARRAY_APPEND_ALL(assets->meshes, base->meshes);
    ARRAY_APPEND_ALL(assets->mesh_sources, base->mesh_sources);
    ARRAY_APPEND_ALL(assets->images, base->images);
    ARRAY_APPEND_ALL(assets->image_sources, base->image_sources);
    ARRAY_APPEND_ALL(assets->sounds, base->sounds);
    ARRAY_APPEND_ALL(assets->shaders, base->shaders);
    ARRAY_APPEND_ALL(assets->fonts, base->fonts);
    ARRAY_APPEND_ALL(assets->font_sources, base->font_sources);
    assets->sound_files = copy_map(&base->sound_files, &assets->arena);
    assets->variants = copy_map(&base->variants, &assets->arena);
    return assets;
}

ph_scene *scene_begin_revision(const ph_scene *base) {
    ph_scene *revision = scene_create(copy_source(base->source), copy_assets(base->assets));
    tables_assign(&revision->tables, &base->tables);
    overlay_copy(&revision->overlay, &base->overlay);
    return revision;
}

void scene_set_revision(ph_scene *scene, const ph_scene *base, uint64_t id) {
    scene->base = ph_scene_retain(base);
    scene->revision_id = id;
}

const ph_scene *scene_get_base(const ph_scene *scene) { return scene->base; }

const ph_scene *scene_get_original(const ph_scene *scene) {
    while (scene->base) scene = scene->base;
    return scene;
}

uint64_t ph_scene_get_id(const ph_scene *scene) {
    if (scene->base) return scene->revision_id;
    const char *file = scene->source->project.scene_file;
    return hash_bytes(file, strlen(file), store_hash(&scene->tables.store));
}
