#include "core/scene/scene_source.h"

#include "base/suggestions.h"
#include "core/scene/file_loader.h"

scene_source *source_create(void) { return source_retain(HEAP_NEW(scene_source, 1)); }

scene_source *source_retain(scene_source *source) {
    atomic_fetch_add(&source->reference_count, 1);
    return source;
}

void source_release(scene_source *source) {
    if (atomic_fetch_sub(&source->reference_count, 1) > 1) return;
    ARRAY_FREE(source->texts);
    ARRAY_FREE(source->files);
    ARRAY_FREE(source->directories);
    ARRAY_FREE(source->prefabs);
    // A revision shares the components of its base.
    if (!source->base || source->components.items != source->base->components.items) {
        ARRAY_FREE(source->components);
        ARRAY_FREE(source->first_components);
    }
    if (source->base) source_release(source->base);
    ARRAY_FREE(source->definitions);
    ARRAY_FREE(source->tile_maps);
    ARRAY_FREE(source->mesh_tables);
    for (uint32_t i = 0; i < SECTION_COUNT; i++) ARRAY_FREE(source->origins[i]);
    ph_arena_free(&source->arena);
    free(source);
}

const source_text *source_add_text(scene_source *source, const char *path,
                                   const char *display_path) {
    source_text *text = PH_ARENA_NEW(&source->arena, source_text, 1);
    *text = (source_text){path, display_path, source->texts.count};
    ARRAY_PUSH(source->texts, text);
    return text;
}

void source_add_prefab(scene_source *source, source_unit *prefab) {
    if (map_add(&source->prefab_paths, &source->arena, prefab->path, source->prefabs.count))
        ARRAY_PUSH(source->prefabs, NULL);
    source->prefabs.items[map_find(&source->prefab_paths, prefab->path)] = prefab;
}

source_unit *source_find_prefab(const scene_source *source, const char *path) {
    char normalized[MAX_PATH_BYTES];
    if (path_normalize(path, normalized, NULL) != PH_OK) return NULL;
    const uint32_t index = map_find(&source->prefab_paths, normalized);
    return index == NOT_FOUND ? NULL : source->prefabs.items[index];
}

void source_set_mesh_table(scene_source *source, uint32_t row, const ph_value *table) {
    while (source->mesh_tables.count <= row)
        ARRAY_PUSH(source->mesh_tables, ph_value_table(NULL, 0));
    source->mesh_tables.items[row] = ph_value_copy(&source->arena, table);
}

void source_set_origin(scene_source *source, section_id kind, uint32_t row,
                       source_origin location) {
    while (source->origins[kind].count <= row)
        ARRAY_PUSH(source->origins[kind], (source_origin){0});
    source->origins[kind].items[row] = location;
}

ph_status scene_check_prefab(const ph_scene *scene, const char *path, ph_error *err) {
    const scene_source *source = scene->source;
    const source_unit *prefab = source_find_prefab(source, path);
    const ph_error *error = prefab ? prefab->load_error : NULL;
    if (error && err) *err = *error;
    if (prefab) return error ? error->code : PH_OK;
    if (!err) return PH_UNKNOWN_NAME;
    suggestion search = {.input = path};
    for (uint32_t i = 0; i < source->prefabs.count; i++) {
        suggestion_add_candidate(&search, source->prefabs.items[i]->path);
    }
    return suggestion_error(&search, PH_UNKNOWN_NAME, "prefab", err);
}
