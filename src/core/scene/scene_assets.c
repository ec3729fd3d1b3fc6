#include "core/scene/scene_assets.h"

#include "core/asset/builtin_meshes.h"
#include "core/asset/shader_parser.h"
#include "core/asset/shared_clips.h"
#include "core/asset/skeleton.h"

scene_assets *assets_create(void) { return assets_retain(HEAP_NEW(scene_assets, 1)); }

scene_assets *assets_retain(scene_assets *assets) {
    atomic_fetch_add(&assets->reference_count, 1);
    return assets;
}

void assets_release(scene_assets *assets) {
    if (atomic_fetch_sub(&assets->reference_count, 1) > 1) return;
    for (uint32_t i = 0; i < assets->retained.count; i++) asset_release(assets->retained.items[i]);
    if (assets->base) assets_release(assets->base);
    ARRAY_FREE(assets->retained);
    ARRAY_FREE(assets->retained_paths);
    ARRAY_FREE(assets->dependencies);
    ARRAY_FREE(assets->meshes);
    ARRAY_FREE(assets->mesh_sources);
    ARRAY_FREE(assets->images);
    ARRAY_FREE(assets->sounds);
    ARRAY_FREE(assets->shaders);
    ARRAY_FREE(assets->fonts);
    ARRAY_FREE(assets->font_sources);
    ARRAY_FREE(assets->image_sources);
    ph_arena_free(&assets->arena);
    free(assets);
}

uint32_t assets_add_file(scene_assets *assets, const char *path, asset *imported) {
    ARRAY_PUSH(assets->retained, imported);
    ARRAY_PUSH(assets->retained_paths, ph_arena_format(&assets->arena, "%s", path));
    return assets->retained.count - 1;
}

// Returns the joints, or NULL if the mesh has none.
static ph_affine *add_rest_joints(scene_assets *assets, ph_mesh *mesh, const mesh_source *source) {
    const asset *model = source->asset == NO_ASSET ? NULL : assets->retained.items[source->asset];
    if (!model || model->joint_count == 0) return NULL;
    ph_affine *joints = PH_ARENA_NEW(&assets->arena, ph_affine, model->joint_count);
    skeleton rest = {0};
    skeleton_pose(&rest, model, &source->from_model, NULL, 0);
    skeleton_write_joints(&rest, model, joints);
    skeleton_free(&rest);
    mesh->joints = joints;
    mesh->joint_count = model->joint_count;
    mesh->morph_weights = model->morph_weights;
    mesh->morph_weight_count = model->morph_weight_count;
    return joints;
}

static ph_bounds get_rest_bounds(const ph_mesh *mesh, const ph_part *part) {
    const ph_geometry *geometry = part->geometry;
    const float *weights =
        geometry->morph_deltas ? mesh->morph_weights + part->first_morph_weight : NULL;
    if (mesh->joints && geometry->influences)
        return geometry_get_deformed_bounds(geometry, weights, mesh->joints);
    return ph_affine_bounds(&part->pose, weights
                                             ? geometry_get_deformed_bounds(geometry, weights, NULL)
                                             : geometry->bounds);
}

static const char *copy_file_stem(const char *path, ph_arena *arena) {
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    const char *dot = strrchr(name, '.');
    return ph_arena_text(arena, name, dot ? (size_t)(dot - name) : strlen(name));
}

// A file's only clip also gets the file's name, since exporters give every such clip the same one.
static void collect_clips(scene_assets *assets, mesh_source *source) {
    const asset *model = assets->retained.items[source->asset];
    source->clips = model->clips;
    source->clip_count = model->clip_count;
    if (source->clip_asset_count == 0) return;
    ph_arena scratch = {0};
    ARRAY(model_clip) clips = {0};
    for (uint32_t i = 0; i < model->clip_count; i++) ARRAY_PUSH(clips, model->clips[i]);
    for (uint32_t i = 0; i < source->clip_asset_count; i++) {
        const asset *library = assets->retained.items[source->clip_assets[i]];
        const uint32_t *matches = model_match_targets(model, library, &scratch);
        for (uint32_t k = 0; k < library->clip_count; k++) {
            model_clip clip = clip_retarget(&library->clips[k], matches, &assets->arena);
            ARRAY_PUSH(clips, clip);
            if (library->clip_count > 1) continue;
            clip.name = copy_file_stem(assets->retained_paths.items[source->clip_assets[i]],
                                       &assets->arena);
            ARRAY_PUSH(clips, clip);
        }
    }
    model_clip *stored = PH_ARENA_NEW(&assets->arena, model_clip, clips.count);
    for (uint32_t i = 0; i < clips.count; i++) stored[i] = clips.items[i];
    source->clips = stored;
    source->clip_count = clips.count;
    ARRAY_FREE(clips);
    ph_arena_free(&scratch);
}

void assets_add_mesh(scene_assets *assets, ph_part *parts, uint32_t count, mesh_source source) {
    ph_mesh mesh = {.parts = parts,
                    .part_count = count,
                    .lights = source.lights,
                    .light_count = source.light_count};
    if (source.asset != NO_ASSET && !source.clips) collect_clips(assets, &source);
    ph_affine *joints = add_rest_joints(assets, &mesh, &source);
    for (uint32_t i = 0; i < count; i++) {
        if (mesh.joints && parts[i].geometry->influences)
            parts[i].pose = mesh.joints[parts[i].joint];
        const ph_bounds bounds = get_rest_bounds(&mesh, &parts[i]);
        mesh.bounds = i == 0 ? bounds : ph_bounds_union(mesh.bounds, bounds);
    }
    if (joints) model_hide_joints(assets->retained.items[source.asset], mesh.morph_weights, joints);
    if (source.variant[0]) {
        map_add(&assets->variants, &assets->arena, source.variant, assets->meshes.count);
    }
    ARRAY_PUSH(assets->meshes, mesh);
    ARRAY_PUSH(assets->mesh_sources, source);
}

void assets_add_image(scene_assets *assets, image_source source) {
    static const ph_image placeholder = {1, 1, .pixels = (const uint8_t *)"\0\0\0\xff",
                                         .digest = 2};
    ARRAY_PUSH(assets->images, source.asset == NO_ASSET
                                   ? placeholder
                                   : assets->retained.items[source.asset]->images[source.index]);
    ARRAY_PUSH(assets->image_sources, source);
}

void assets_add_placeholders(scene_assets *assets, uint32_t mesh_count, uint32_t image_count) {
    while (assets->meshes.count < mesh_count)
        assets_add_mesh(assets, NULL, 0, (mesh_source){.asset = NO_ASSET, .variant = ""});
    while (assets->images.count < image_count)
        assets_add_image(assets, (image_source){.asset = NO_ASSET});
}

void assets_add_sound(scene_assets *assets, const char *file, uint32_t asset_index) {
    if (map_find(&assets->sound_files, file) != NOT_FOUND) return;
    file = ph_arena_format(&assets->arena, "%s", file);
    map_add(&assets->sound_files, &assets->arena, file, assets->sounds.count);
    ARRAY_PUSH(assets->sounds, (sound_source){file, asset_index});
}

void assets_add_shader(scene_assets *assets, const char *path, const char *source) {
    ARRAY_PUSH(assets->shaders,
               shader_parse(ph_arena_text(&assets->arena, path, strlen(path)),
                            ph_arena_text(&assets->arena, source, strlen(source))));
}

void assets_add_font(scene_assets *assets, const char *file, uint32_t asset_index) {
    ARRAY_PUSH(assets->fonts, assets->retained.items[asset_index]->font);
    ARRAY_PUSH(assets->font_sources,
               (font_source){ph_arena_format(&assets->arena, "%s", file), asset_index});
}

const asset *assets_get_model(const scene_assets *assets, ph_mesh_id mesh) {
    if (mesh.id - 1 >= assets->meshes.count) return NULL;
    const uint32_t index = assets->mesh_sources.items[mesh.id - 1].asset;
    return index == NO_ASSET ? NULL : assets->retained.items[index];
}

// A model's geometry by index or, with no model, a built-in one.
static const ph_geometry *get_geometry(const asset *model, uint32_t index) {
    return model ? &model->geometries[index] : get_builtin_geometry((builtin_mesh)index);
}

static uint32_t find_geometry_index(const asset *model, const ph_geometry *geometry) {
    if (model) return (uint32_t)(geometry - model->geometries);
    uint32_t index = 0;
    while (get_geometry(NULL, index) != geometry) index++;
    return index;
}

const asset *assets_find_by_digest(const scene_assets *assets, uint64_t digest) {
    for (uint32_t i = 0; assets && i < assets->retained.count; i++) {
        if (assets->retained.items[i]->digest == digest) return assets->retained.items[i];
    }
    return NULL;
}

static void encode_mesh(const scene_assets *assets, uint32_t row, ph_buffer *out) {
    const ph_mesh *mesh = &assets->meshes.items[row];
    const mesh_source *source = &assets->mesh_sources.items[row];
    const asset *model = assets_get_model(assets, (ph_mesh_id){row + 1});
    wire_write_uint(out, source->asset + 1);
    wire_write_text(out, source->variant);
    wire_write_uint(out, source->base.id);
    WIRE_WRITE(out, source->from_model);
    wire_write_uint(out, source->clip_asset_count);
    for (uint32_t i = 0; i < source->clip_asset_count; i++)
        wire_write_uint(out, source->clip_assets[i]);
    wire_write_uint(out, mesh->part_count);
    for (uint32_t i = 0; i < mesh->part_count; i++) {
        const ph_part *part = &mesh->parts[i];
        wire_write_uint(out, find_geometry_index(model, part->geometry));
        wire_write_uint(out, model ? source->nodes[i] : 0);
        WIRE_WRITE(out, part->pose);
        wire_write_uint(out, part->material.id);
        wire_write_uint(out, part->shadow);
        wire_write_uint(out, part->two_sided);
        wire_write_uint(out, part->joint);
        wire_write_uint(out, part->first_morph_weight);
        wire_write_uint(out, part->may_mirror);
        wire_write_uint(
            out, model && part->map_settings ? part->map_settings - model->map_settings + 1 : 0);
    }
    wire_write_uint(out, mesh->light_count);
    ph_buffer_append(out, mesh->lights, mesh->light_count * sizeof(ph_mesh_light));
}

static void decode_lights(scene_assets *assets, const asset *model, mesh_source *source,
                          wire_reader *in) {
    source->light_count = wire_read_count(in, sizeof(ph_mesh_light));
    ph_mesh_light *lights = PH_ARENA_NEW(&assets->arena, ph_mesh_light, source->light_count);
    wire_read_raw(in, lights, source->light_count * sizeof *lights);
    for (uint32_t i = 0; i < source->light_count; i++)
        in->failed |= !model || !model_accepts_light(model, &lights[i]);
    source->lights = lights;
}

static void decode_mesh(scene_assets *assets, wire_reader *in) {
    mesh_source source = {.asset = wire_read_below(in, assets->retained.count + 1) - 1};
    source.variant = wire_read_text(in, &assets->arena);
    source.base.id = wire_read_below(in, assets->meshes.count + 1);
    WIRE_READ(in, source.from_model);
    source.clip_asset_count = wire_read_count(in, 1);
    uint32_t *clip_assets = PH_ARENA_NEW(&assets->arena, uint32_t, source.clip_asset_count);
    for (uint32_t i = 0; i < source.clip_asset_count; i++)
        clip_assets[i] = wire_read_below(in, assets->retained.count);
    source.clip_assets = clip_assets;
    const asset *model = source.asset == NO_ASSET ? NULL : assets->retained.items[source.asset];
    const uint32_t count = wire_read_count(in, sizeof(ph_affine));
    ph_part *parts = PH_ARENA_NEW(&assets->arena, ph_part, count);
    uint32_t *nodes = PH_ARENA_NEW(&assets->arena, uint32_t, count);
    source.nodes = nodes;
    for (ph_part *part = parts; part != parts + count; part++) {
        const uint32_t index =
            wire_read_below(in, model ? model->geometry_count : BUILTIN_MESH_COUNT);
        if (in->failed) return;
        part->geometry = get_geometry(model, index);
        nodes[part - parts] = wire_read_below(in, model ? model->node_count : 1);
        WIRE_READ(in, part->pose);
        part->material.id = wire_read_below(in, UINT32_MAX);
        part->shadow = (ph_shadow)wire_read_below(in, ph_type_ph_shadow.option_count);
        part->two_sided = wire_read_below(in, 2);
        part->joint = wire_read_below(in, model ? PH_MAX(model->joint_count, 1) : 1);
        part->first_morph_weight = wire_read_below(in, UINT32_MAX);
        part->may_mirror = wire_read_below(in, 2);
        const uint32_t settings_id = wire_read_below(in, model ? model->material_count + 1 : 1);
        if (model && settings_id) part->map_settings = &model->map_settings[settings_id - 1];
        in->failed |=
            model && !model_has_morph_weights(model, part->geometry, part->first_morph_weight);
    }
    decode_lights(assets, model, &source, in);
    if (!in->failed) assets_add_mesh(assets, parts, count, source);
}

void assets_encode(const scene_assets *assets, const scene_assets *base, ph_buffer *out) {
    wire_write_uint(out, assets->retained.count);
    for (uint32_t i = 0; i < assets->retained.count; i++) {
        const asset *entry = assets->retained.items[i];
        const bool is_in_base = assets_find_by_digest(base, entry->digest);
        wire_write_text(out, assets->retained_paths.items[i]);
        wire_write_uint(out, is_in_base);
        if (is_in_base) {
            WIRE_WRITE(out, entry->digest);
        } else {
            asset_encode(entry, out);
        }
    }
    wire_write_uint(out, assets->sounds.count);
    for (uint32_t i = 0; i < assets->sounds.count; i++) {
        wire_write_text(out, assets->sounds.items[i].file);
        wire_write_uint(out, assets->sounds.items[i].asset);
    }
    wire_write_uint(out, assets->fonts.count);
    for (uint32_t i = 0; i < assets->fonts.count; i++) {
        wire_write_text(out, assets->font_sources.items[i].file);
        wire_write_uint(out, assets->font_sources.items[i].asset);
    }
    wire_write_uint(out, assets->shaders.count);
    for (uint32_t i = 0; i < assets->shaders.count; i++) {
        wire_write_text(out, assets->shaders.items[i].path);
        wire_write_text(out, assets->shaders.items[i].source);
    }
    wire_write_uint(out, assets->meshes.count);
    for (uint32_t row = 0; row < assets->meshes.count; row++) encode_mesh(assets, row, out);
    wire_write_uint(out, assets->images.count);
    for (uint32_t row = 0; row < assets->images.count; row++) {
        wire_write_uint(out, assets->image_sources.items[row].asset + 1);
        wire_write_uint(out, assets->image_sources.items[row].index);
    }
}

static asset *decode_asset(const scene_assets *base, wire_reader *in) {
    if (!wire_read_below(in, 2)) return in->failed ? NULL : asset_decode(&in->remaining, NULL);
    uint64_t digest = 0;
    WIRE_READ(in, digest);
    return asset_retain(assets_find_by_digest(base, digest));
}

void assets_decode(scene_assets *assets, const scene_assets *base, wire_reader *in) {
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0 && !in->failed; remaining--) {
        const char *path = wire_read_text(in, &assets->arena);
        asset *decoded = decode_asset(base, in);
        if (decoded) assets_add_file(assets, path, decoded);
        in->failed = in->failed || !decoded;
    }
    for (uint32_t remaining = wire_read_count(in, 2); remaining > 0 && !in->failed; remaining--) {
        const char *file = wire_read_text(in, &assets->arena);
        const uint32_t decoded = wire_read_below(in, assets->retained.count);
        in->failed = in->failed || assets->retained.items[decoded]->sound.frame_count == 0;
        if (!in->failed) assets_add_sound(assets, file, decoded);
    }
    for (uint32_t remaining = wire_read_count(in, 2); remaining > 0 && !in->failed; remaining--) {
        const char *file = wire_read_text(in, &assets->arena);
        const uint32_t decoded = wire_read_below(in, assets->retained.count);
        in->failed = in->failed || assets->retained.items[decoded]->font.size == 0;
        if (!in->failed) assets_add_font(assets, file, decoded);
    }
    for (uint32_t remaining = wire_read_count(in, 2); remaining > 0 && !in->failed; remaining--) {
        const char *path = wire_read_text(in, &assets->arena);
        ARRAY_PUSH(assets->shaders, shader_parse(path, wire_read_text(in, &assets->arena)));
    }
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0 && !in->failed; remaining--) {
        decode_mesh(assets, in);
    }
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0 && !in->failed; remaining--) {
        image_source source = {.asset = wire_read_below(in, assets->retained.count + 1) - 1};
        source.index = wire_read_below(
            in, source.asset == NO_ASSET ? 1 : assets->retained.items[source.asset]->image_count);
        if (!in->failed) assets_add_image(assets, source);
    }
}
