// Chooses a model file's importer, and turns what it built into an asset.
#include "core/asset/assimp_import.h"
#include "core/asset/gltf.h"

static void keep_arrays(model_builder *b) {
    asset *builder = b->draft;
    builder->nodes = BUILDER_KEEP(b, b->nodes);
    builder->node_count = b->nodes.count;
    builder->materials = BUILDER_KEEP(b, b->materials);
    builder->map_settings = BUILDER_KEEP(b, b->map_settings);
    builder->material_count = b->materials.count;
    builder->images = BUILDER_KEEP(b, b->images);
    builder->image_count = b->images.count;
    builder->lights = BUILDER_KEEP(b, b->lights);
    builder->light_count = b->lights.count;
    builder->morph_weights = BUILDER_KEEP(b, b->morph_weights);
    builder->morph_weight_count = b->morph_weights.count;
    builder->clips = BUILDER_KEEP(b, b->clips);
    builder->clip_count = b->clips.count;
    builder->warnings = (const char *const *)BUILDER_KEEP(b, b->warnings);
    builder->warning_count = b->warnings.count;
}

static void free_builder(model_builder *b) {
    ARRAY_FREE(b->nodes);
    ARRAY_FREE(b->parts);
    ARRAY_FREE(b->geometries);
    ARRAY_FREE(b->materials);
    ARRAY_FREE(b->map_settings);
    ARRAY_FREE(b->images);
    ARRAY_FREE(b->lights);
    ARRAY_FREE(b->morph_weights);
    ARRAY_FREE(b->clips);
    ARRAY_FREE(b->tracks);
    ARRAY_FREE(b->warnings);
    ph_arena_free(&b->scratch);
}

asset *asset_import_model(const ph_import_request *request, ph_error *err) {
    model_builder b = {.request = request, .draft = asset_create()};
    b.arena = asset_get_arena(b.draft);
    const char *extension = strrchr(request->path, '.');
    if (extension && (strcasecmp(extension, ".obj") == 0 || strcasecmp(extension, ".fbx") == 0)) {
        assimp_import_model(&b, request->bytes);
    } else {
        gltf_import_model(&b, request->bytes);
    }
    if (builder_is_ok(&b)) builder_resolve_parts(&b);
    keep_arrays(&b);
    free_builder(&b);
    if (!builder_is_ok(&b) && err) *err = b.error;
    return asset_finish(b.draft, b.error.code);
}
