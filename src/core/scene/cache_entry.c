// A cache entry has a load's inputs, its problems, its encoded scene, and then the members of the
// scene that only editing and later loads need, which ph_scene_encode omits.
#include <playhead/scene_cache.h>

#include "core/scene/load_inputs.h"
#include "core/scene/scene_codec.h"
#include "core/scene/scene_loader.h"

static void encode_problems(const ph_problems *problems, ph_buffer *out) {
    wire_write_uint(out, problems->count);
    for (uint32_t i = 0; i < problems->count; i++) {
        wire_write_uint(out, problems->items[i].severity);
        WIRE_WRITE(out, problems->items[i].error);
    }
}

static ph_problems decode_problems(wire_reader *in) {
    ph_problems problems = {0};
    for (uint32_t remaining = wire_read_count(in, sizeof(ph_error)); remaining > 0; remaining--) {
        const ph_severity severity = (ph_severity)wire_read_below(in, PH_ERROR);
        ph_error err;
        wire_read_error(in, &err);
        ph_problems_add(&problems, severity, &err);
    }
    return problems;
}

// Frees `from`. `to` may be NULL.
static void append_problems(ph_problems *from, ph_problems *to) {
    for (uint32_t i = 0; to && i < from->count; i++)
        ph_problems_add(to, from->items[i].severity, &from->items[i].error);
    ph_problems_free(from);
}

static void encode_origin(const scene_source *source, const source_origin *origin, ph_buffer *out) {
    wire_write_uint(out, origin->text ? origin->text->index + 1 : 0);
    wire_write_uint(out,
                    origin->prefab ? map_find(&source->prefab_paths, origin->prefab->path) + 1 : 0);
    WIRE_WRITE(out, origin->position);
    wire_write_uint(out, origin->index);
    wire_write_uint(out, origin->instance + 1);
    wire_write_uint(out, origin->is_tile);
    wire_write_uint(out, origin->scope_length);
}

static source_origin decode_origin(const scene_source *source, wire_reader *in) {
    const uint32_t text_number = wire_read_below(in, source->texts.count + 1);
    const uint32_t prefab_number = wire_read_below(in, source->prefabs.count + 1);
    source_origin origin = {.text = text_number ? source->texts.items[text_number - 1] : NULL,
                            .prefab =
                                prefab_number ? source->prefabs.items[prefab_number - 1] : NULL};
    WIRE_READ(in, origin.position);
    origin.index = wire_read_below(in, UINT32_MAX);
    origin.instance = wire_read_below(in, MAX_OBJECTS + 1) - 1;
    origin.is_tile = wire_read_below(in, 2);
    origin.scope_length = (uint16_t)wire_read_below(in, UINT16_MAX + 1);
    return origin;
}

static void encode_source_details(const scene_source *source, ph_buffer *out) {
    wire_write_uint(out, source->directories.count);
    for (uint32_t i = 0; i < source->directories.count; i++)
        wire_write_text(out, source->directories.items[i]);
    WIRE_WRITE(out, source->placed_mesh_count);
    WIRE_WRITE(out, source->placed_material_count);
    for (uint32_t i = 0; i < source->prefabs.count; i++) {
        const source_unit *prefab = source->prefabs.items[i];
        WIRE_WRITE(out, prefab->expanded_count);
        WIRE_WRITE(out, prefab->value_count);
        WIRE_WRITE(out, prefab->nesting_depth);
        wire_write_uint(out, prefab->unbounded);
        for (uint32_t k = 0; k < prefab->table_count; k++) WIRE_WRITE(out, prefab->tables[k].index);
    }
    for (uint32_t i = 0; i < source->tile_maps.count; i++)
        WIRE_WRITE(out, source->tile_maps.items[i].index);
    for (uint32_t kind = 0; kind < SECTION_COUNT; kind++) {
        wire_write_uint(out, source->origins[kind].count);
        for (uint32_t row = 0; row < source->origins[kind].count; row++)
            encode_origin(source, &source->origins[kind].items[row], out);
    }
}

static void decode_source_details(scene_source *source, wire_reader *in) {
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0; remaining--)
        ARRAY_PUSH(source->directories, wire_read_text(in, &source->arena));
    WIRE_READ(in, source->placed_mesh_count);
    WIRE_READ(in, source->placed_material_count);
    for (uint32_t i = 0; i < source->prefabs.count; i++) {
        source_unit *prefab = source->prefabs.items[i];
        WIRE_READ(in, prefab->expanded_count);
        WIRE_READ(in, prefab->value_count);
        WIRE_READ(in, prefab->nesting_depth);
        prefab->unbounded = wire_read_below(in, 2);
        for (uint32_t k = 0; k < prefab->table_count; k++) WIRE_READ(in, prefab->tables[k].index);
    }
    for (uint32_t i = 0; i < source->tile_maps.count; i++)
        WIRE_READ(in, source->tile_maps.items[i].index);
    for (section_id kind = 0; kind < SECTION_COUNT; kind++) {
        const uint32_t row_count = wire_read_count(in, sizeof(ph_place));
        for (uint32_t row = 0; row < row_count; row++)
            source_set_origin(source, kind, row, decode_origin(source, in));
    }
}

// With these, a later load shares the assets and does not import them again.
static void encode_asset_details(const scene_assets *assets, ph_buffer *out) {
    for (uint32_t i = 0; i < assets->retained.count; i++)
        WIRE_WRITE(out, assets->retained.items[i]->file_digest);
    wire_write_uint(out, assets->paths.count);
    for (uint32_t i = 0; i < assets->paths.capacity; i++) {
        if (!assets->paths.buckets[i].key) continue;
        wire_write_text(out, assets->paths.buckets[i].key);
        wire_write_uint(out, assets->paths.buckets[i].value);
    }
    wire_write_uint(out, assets->dependencies.count);
    for (uint32_t i = 0; i < assets->dependencies.count; i++)
        wire_write_text(out, assets->dependencies.items[i]);
}

static void decode_asset_details(scene_assets *assets, wire_reader *in) {
    for (uint32_t i = 0; i < assets->retained.count; i++)
        WIRE_READ(in, assets->retained.items[i]->file_digest);
    for (uint32_t remaining = wire_read_count(in, 2); remaining > 0; remaining--) {
        const char *key = wire_read_text(in, &assets->arena);
        map_add(&assets->paths, &assets->arena, key, wire_read_below(in, assets->retained.count));
    }
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0; remaining--)
        ARRAY_PUSH(assets->dependencies, wire_read_text(in, &assets->arena));
}

static bool supplies_input(const ph_scene_desc *desc) {
    return !desc->path || desc->previous || desc->held_file || desc->prefabs;
}

// A prefab's error may be a decoder's timeout, which another load need not repeat.
static bool has_prefab_error(const scene_source *source) {
    for (uint32_t i = 0; i < source->prefabs.count; i++) {
        if (source->prefabs.items[i]->load_error) return true;
    }
    return false;
}

// Returns false if the load got one of its TOML or heights files from its desc.
static bool classify_inputs(input_log *log, const ph_scene *scene) {
    bool is_complete = true;
    for (uint32_t i = 0; i < scene->source->texts.count; i++)
        is_complete &= input_log_set_kind(log, scene->source->texts.items[i]->path, INPUT_TOML);
    const tables *t = &scene->tables;
    for (uint32_t row = 0; row < tables_entry_count(t, ENTRY_TERRAIN); row++) {
        const ph_terrain *terrain =
            TABLES_READ(t, get_entry_column(ENTRY_TERRAIN), ph_terrain, row);
        char path[MAX_PATH_BYTES];
        if (path_normalize(tables_get_text(t, terrain->heights), path, NULL) == PH_OK)
            is_complete &= input_log_set_kind(log, path, INPUT_HEIGHTS);
    }
    return is_complete;
}

ph_scene *ph_scene_load_and_cache(const ph_scene_desc *desc, size_t min_input_bytes,
                                  ph_buffer *entry, ph_problems *problems) {
    input_log log = {0};
    ph_problems found = {0};
    ph_scene *scene = scene_load(desc, &log, &found);
    if (scene && log.byte_count >= min_input_bytes && !supplies_input(desc) &&
        !has_prefab_error(scene->source) && classify_inputs(&log, scene)) {
        input_log_encode(&log, entry);
        encode_problems(&found, entry);
        ph_scene_encode(scene, NULL, entry);
        WIRE_WRITE(entry, scene->instance_value_count);
        encode_source_details(scene->source, entry);
        encode_asset_details(scene->assets, entry);
    }
    append_problems(&found, problems);
    input_log_free(&log);
    return scene;
}

static bool has_same_inputs(const ph_scene_desc *desc, input_log *log) {
    project_location location;
    return !supplies_input(desc) &&
           files_locate(desc->path, &log->arena, &location, &(ph_error){0}) == PH_OK &&
           hash_location(&location, desc->file) == log->location_digest &&
           input_log_verify(log, location);
}

// Returns NULL on failure.
static ph_scene *decode_complete_scene(wire_reader *in) {
    ph_scene *scene = scene_decode(in, NULL, NULL);
    if (!scene) return NULL;
    WIRE_READ(in, scene->instance_value_count);
    decode_source_details(scene->source, in);
    decode_asset_details(scene->assets, in);
    if (!in->failed && in->remaining.size == 0) return scene;
    ph_scene_release(scene);
    return NULL;
}

ph_scene *ph_scene_load_from_cache(const ph_scene_desc *desc, ph_bytes entry,
                                   ph_toml_callback *read_toml, ph_problems *problems) {
    wire_reader in = {.remaining = entry};
    input_log log = input_log_decode(&in);
    ph_problems found = decode_problems(&in);
    ph_scene *scene = !in.failed && has_same_inputs(desc, &log) ? decode_complete_scene(&in) : NULL;
    for (uint32_t i = 0; scene && i < log.inputs.count; i++) {
        const load_input *input = &log.inputs.items[i];
        if (input->kind == INPUT_TOML && read_toml)
            read_toml(desc->context, input->path, input->contents);
        if (input->kind == INPUT_HEIGHTS && desc->read_heights)
            desc->read_heights(desc->context, input->path, input->contents);
    }
    append_problems(&found, scene ? problems : NULL);
    input_log_free(&log);
    return scene;
}
