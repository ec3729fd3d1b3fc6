// Serializes a scene's source, assets and tables, omitting those shared with the base scene.
#include "core/scene/scene_codec.h"

#include "core/scene/component_edits.h"
#include "core/scene/scene_assets.h"
#include "core/scene/scene_source.h"

static void encode_texts(ph_buffer *out, const char *const *texts, uint32_t count) {
    wire_write_uint(out, count);
    for (uint32_t i = 0; i < count; i++) wire_write_text(out, texts[i]);
}

static const char *const *decode_texts(wire_reader *in, ph_arena *arena, uint32_t *count) {
    *count = wire_read_count(in, 1);
    const char **texts = PH_ARENA_NEW(arena, const char *, *count);
    for (uint32_t i = 0; i < *count; i++) texts[i] = wire_read_text(in, arena);
    return texts;
}

static void encode_position(ph_buffer *out, ph_place position) {
    wire_write_uint(out, position.line);
    wire_write_uint(out, position.column);
}

static ph_place decode_position(wire_reader *in) {
    const uint32_t line = wire_read_below(in, INT32_MAX);
    return (ph_place){line, wire_read_below(in, INT32_MAX)};
}

static void encode_positions(ph_buffer *out, const ph_value *value) {
    encode_position(out, value->place);
    for (uint32_t i = 0; i < value->count; i++) {
        if (value->kind == PH_VALUE_TABLE) encode_position(out, value->members[i].place);
        encode_positions(out, value->kind == PH_VALUE_TABLE ? &value->members[i].value
                                                            : &value->items[i]);
    }
}

// `value` was just decoded, so casting away const is safe.
static void decode_positions(wire_reader *in, ph_value *value) {
    value->place = decode_position(in);
    for (uint32_t i = 0; i < value->count; i++) {
        ph_member *member = value->kind == PH_VALUE_TABLE ? (ph_member *)&value->members[i] : NULL;
        if (member) member->place = decode_position(in);
        decode_positions(in, member ? &member->value : (ph_value *)&value->items[i]);
    }
}

// Includes source positions, so that the receiver's errors can cite them.
static void encode_table(ph_buffer *out, const ph_value *table) {
    ph_value_encode(table, out);
    encode_positions(out, table);
}

static ph_value decode_table(wire_reader *in, ph_arena *arena) {
    ph_value table = {0};
    in->failed = in->failed || ph_value_decode(&in->remaining, arena, &table, NULL) != PH_OK ||
                 table.kind != PH_VALUE_TABLE;
    if (in->failed) return ph_value_table(NULL, 0);
    decode_positions(in, &table);
    return table;
}

static void encode_error(ph_buffer *out, const ph_error *err) {
    wire_write_uint(out, err != NULL);
    if (err) WIRE_WRITE(out, *err);
}

void wire_read_error(wire_reader *in, ph_error *err) {
    WIRE_READ(in, *err);
    err->file[sizeof err->file - 1] = err->key[sizeof err->key - 1] =
        err->message[sizeof err->message - 1] = '\0';
}

static const ph_error *decode_error(wire_reader *in, ph_arena *arena) {
    if (!wire_read_below(in, 2)) return NULL;
    ph_error *err = PH_ARENA_NEW(arena, ph_error, 1);
    wire_read_error(in, err);
    in->failed |= err->code == PH_OK;
    return err;
}

static void encode_source_table(ph_buffer *out, const source_table *p) {
    wire_write_uint(out, p->section);
    wire_write_uint(out, p->text->index);
    wire_write_text(out, p->name);
    wire_write_optional_text(out, p->id);
    encode_table(out, &p->table);
}

static source_table decode_source_table(wire_reader *in, scene_source *source) {
    source_table p = {.section = (section_id)wire_read_below(in, SECTION_MESH)};
    const uint32_t text = wire_read_below(in, source->texts.count);
    if (in->failed) return p;
    p.text = source->texts.items[text];
    p.name = wire_read_text(in, &source->arena);
    p.id = wire_read_optional_text(in, &source->arena);
    p.table = decode_table(in, &source->arena);
    return p;
}

static void encode_prefab(ph_buffer *out, const source_unit *prefab) {
    wire_write_text(out, prefab->path);
    encode_error(out, prefab->load_error);
    wire_write_uint(out, prefab->table_count);
    for (uint32_t i = 0; i < prefab->table_count; i++) encode_source_table(out, &prefab->tables[i]);
}

static void decode_prefab(wire_reader *in, scene_source *source) {
    ph_arena *arena = &source->arena;
    source_unit *prefab = PH_ARENA_NEW(arena, source_unit, 1);
    prefab->path = wire_read_text(in, arena);
    prefab->load_error = decode_error(in, arena);
    prefab->table_count = wire_read_count(in, 5);
    prefab->tables = PH_ARENA_NEW(arena, source_table, prefab->table_count);
    for (uint32_t i = 0; i < prefab->table_count; i++)
        prefab->tables[i] = decode_source_table(in, source);
    if (!in->failed) source_add_prefab(source, prefab);
}

static void encode_project(ph_buffer *out, const ph_project *project) {
    wire_write_text(out, project->root);
    wire_write_text(out, project->name);
    wire_write_text(out, project->scene_file);
    wire_write_optional_text(out, project->game_target);
    wire_write_optional_text(out, project->game_preset);
    wire_write_optional_text(out, project->save_directory);
    encode_texts(out, project->watch, project->watch_count);
    encode_texts(out, project->plugins, project->plugin_count);
    encode_texts(out, project->external_libraries, project->external_library_count);
    wire_write_uint(out, project->heap_limit_mib);
    encode_texts(out, project->export_include, project->export_include_count);
    encode_texts(out, project->export_exclude, project->export_exclude_count);
}

static void decode_project(wire_reader *in, ph_arena *arena, ph_project *project) {
    project->root = wire_read_text(in, arena);
    project->name = wire_read_text(in, arena);
    project->scene_file = wire_read_text(in, arena);
    project->game_target = wire_read_optional_text(in, arena);
    project->game_preset = wire_read_optional_text(in, arena);
    project->save_directory = wire_read_optional_text(in, arena);
    project->watch = decode_texts(in, arena, &project->watch_count);
    project->plugins = decode_texts(in, arena, &project->plugin_count);
    project->external_libraries = decode_texts(in, arena, &project->external_library_count);
    project->heap_limit_mib = wire_read_below(in, UINT32_MAX);
    project->export_include = decode_texts(in, arena, &project->export_include_count);
    project->export_exclude = decode_texts(in, arena, &project->export_exclude_count);
}

// Most components share their file with the one before, so it is written only when it changes.
static void encode_component(ph_buffer *out, const scene_component *c,
                             const scene_component *previous) {
    wire_write_uint(out, c->slot);
    wire_write_text(out, c->type);
    encode_position(out, c->place);
    encode_table(out, &c->fields);
    wire_write_optional_text(out, previous && c->file == previous->file ? NULL : c->file);
    wire_write_text(out, c->scope);
}

static void encode_components(ph_buffer *out, const scene_component *components, uint32_t count) {
    wire_write_uint(out, count);
    for (uint32_t i = 0; i < count; i++)
        encode_component(out, &components[i], i > 0 ? &components[i - 1] : NULL);
}

// `c` holds the previous component, whose file it may keep.
static void decode_component(wire_reader *in, ph_arena *arena, scene_component *c) {
    c->slot = wire_read_below(in, MAX_OBJECTS);
    c->type = wire_read_text(in, arena);
    c->place = decode_position(in);
    c->fields = decode_table(in, arena);
    const char *file = wire_read_optional_text(in, arena);
    if (file) c->file = file;
    c->scope = wire_read_text(in, arena);
}

static void decode_components(wire_reader *in, scene_source *source) {
    scene_component c = {.file = ""};
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0 && !in->failed; remaining--) {
        decode_component(in, &source->arena, &c);
        source_add_component(source, c);
    }
}

static void encode_source(ph_buffer *out, const scene_source *source) {
    encode_project(out, &source->project);
    encode_texts(out, source->files.items, source->files.count);
    wire_write_uint(out, source->texts.count);
    for (uint32_t i = 0; i < source->texts.count; i++) {
        wire_write_text(out, source->texts.items[i]->path);
        wire_write_text(out, source->texts.items[i]->display_path);
    }
    wire_write_uint(out, source->prefabs.count);
    for (uint32_t i = 0; i < source->prefabs.count; i++)
        encode_prefab(out, source->prefabs.items[i]);
    wire_write_uint(out, source->tile_maps.count);
    for (uint32_t i = 0; i < source->tile_maps.count; i++)
        encode_source_table(out, &source->tile_maps.items[i]);
    encode_components(out, source->components.items, source->components.count);
    wire_write_uint(out, source->moment.kind == PH_VALUE_TABLE);
    if (source->moment.kind == PH_VALUE_TABLE) encode_table(out, &source->moment);
    wire_write_optional_text(out, source->fallback);
    wire_write_uint(out, source->mesh_tables.count);
    for (uint32_t i = 0; i < source->mesh_tables.count; i++)
        encode_table(out, &source->mesh_tables.items[i]);
    wire_write_uint(out, source->definitions.count);
    for (uint32_t i = 0; i < source->definitions.count; i++)
        WIRE_WRITE(out, source->definitions.items[i]);
}

static void decode_source(wire_reader *in, scene_source *source) {
    ph_arena *arena = &source->arena;
    decode_project(in, arena, &source->project);
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0; remaining--)
        ARRAY_PUSH(source->files, wire_read_text(in, arena));
    for (uint32_t remaining = wire_read_count(in, 2); remaining > 0; remaining--) {
        const char *path = wire_read_text(in, arena);
        source_add_text(source, path, wire_read_text(in, arena));
    }
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0 && !in->failed; remaining--)
        decode_prefab(in, source);
    for (uint32_t remaining = wire_read_count(in, 5); remaining > 0 && !in->failed; remaining--)
        ARRAY_PUSH(source->tile_maps, decode_source_table(in, source));
    decode_components(in, source);
    if (wire_read_below(in, 2)) source->moment = decode_table(in, arena);
    source->fallback = wire_read_optional_text(in, arena);
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0; remaining--)
        ARRAY_PUSH(source->mesh_tables, decode_table(in, arena));
    for (uint32_t remaining = wire_read_count(in, sizeof(source_definition)); remaining > 0;
         remaining--) {
        source_definition definition;
        WIRE_READ(in, definition);
        ARRAY_PUSH(source->definitions, definition);
    }
}

static void encode_removals(ph_buffer *out, const removal_list *removed) {
    wire_write_uint(out, removed->count);
    for (uint32_t i = 0; i < removed->count; i++) wire_write_uint(out, removed->items[i]);
}

static void decode_removals(wire_reader *in, removal_list *removed, uint32_t end) {
    for (uint32_t remaining = wire_read_count(in, 1), next = 0; remaining > 0; remaining--) {
        const uint32_t index = wire_read_below(in, end);
        in->failed |= index < next;
        if (in->failed) return;
        ARRAY_PUSH(*removed, index);
        next = index + 1;
    }
}

// Omits what only the origins need, since they are not encoded.
static void encode_overlay(ph_buffer *out, const source_overlay *overlay) {
    wire_write_uint(out, overlay->line_shifts.count);
    for (uint32_t i = 0; i < overlay->line_shifts.count; i++) {
        wire_write_uint(out, overlay->line_shifts.items[i].text->index);
        wire_write_uint(out, overlay->line_shifts.items[i].first_line);
        WIRE_WRITE(out, overlay->line_shifts.items[i].delta);
    }
    encode_removals(out, &overlay->removed_slots);
    encode_removals(out, &overlay->removed_components);
    const added_component *added = overlay->added_components.items;
    wire_write_uint(out, overlay->added_components.count);
    for (uint32_t i = 0; i < overlay->added_components.count; i++) {
        wire_write_uint(out, added[i].index);
        encode_component(out, &added[i].component, i > 0 ? &added[i - 1].component : NULL);
    }
}

static void decode_overlay(wire_reader *in, const scene_source *source, source_overlay *overlay) {
    uint32_t previous_text = 0;
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0 && !in->failed; remaining--) {
        const uint32_t text = wire_read_below(in, source->texts.count);
        if (in->failed) return;
        line_shift shift = {source->texts.items[text],
                            .first_line = wire_read_below(in, UINT32_MAX)};
        WIRE_READ(in, shift.delta);
        in->failed |= text < previous_text;
        previous_text = text;
        ARRAY_PUSH(overlay->line_shifts, shift);
    }
    decode_removals(in, &overlay->removed_slots, MAX_OBJECTS);
    decode_removals(in, &overlay->removed_components, source->components.count);
    const uint32_t added_count = wire_read_count(in, 1);
    const uint32_t end = source->components.count - overlay->removed_components.count + added_count;
    added_component added = {.component.file = ""};
    for (uint32_t i = 0; i < added_count && !in->failed; i++) {
        const uint32_t next_index = i > 0 ? added.index + 1 : 0;
        added.index = wire_read_below(in, end);
        in->failed |= added.index < next_index;
        decode_component(in, &overlay->arena, &added.component);
        ARRAY_PUSH(overlay->added_components, added);
    }
}

enum { HAS_BASE = 1 << 0, SAME_SOURCE = 1 << 1, SAME_ASSETS = 1 << 2 };

void ph_scene_encode(const ph_scene *scene, const ph_scene *base, ph_buffer *out) {
    const bool same_source = base && base->source == scene->source;
    const bool same_assets = base && base->assets == scene->assets;
    wire_write_uint(out, (base ? HAS_BASE : 0) | (same_source ? SAME_SOURCE : 0) |
                             (same_assets ? SAME_ASSETS : 0));
    if (base) wire_write_uint(out, store_hash(&base->tables.store));
    if (!same_source) encode_source(out, scene->source);
    encode_overlay(out, &scene->overlay);
    if (!same_assets) assets_encode(scene->assets, base ? base->assets : NULL, out);
    store_encode(&scene->tables.store, base ? &base->tables.store : &(store){0}, out);
    wire_write_uint(out, store_hash(&scene->tables.store));
}

ph_scene *scene_decode(wire_reader *in, const ph_scene *base, ph_error *err) {
    uint32_t flags = wire_read_below(in, SAME_ASSETS << 1);
    if (!(flags & HAS_BASE)) {
        base = NULL;
        flags = 0;
    } else if (!base || wire_read_uint(in) != store_hash(&base->tables.store)) {
        ph_error_set(err, PH_CONFLICT, "the scene was encoded as its difference from another base");
        return NULL;
    }
    ph_scene *scene =
        scene_create(flags & SAME_SOURCE ? source_retain(base->source) : source_create(),
                     flags & SAME_ASSETS ? assets_retain(base->assets) : assets_create());
    if (!(flags & SAME_SOURCE)) decode_source(in, scene->source);
    decode_overlay(in, scene->source, &scene->overlay);
    if (!(flags & SAME_ASSETS)) assets_decode(scene->assets, base ? base->assets : NULL, in);
    if (base) {
        tables_assign(&scene->tables, &base->tables);
    } else {
        tables_init(&scene->tables);
    }
    const tables *t = &scene->tables;
    const store *base_store = base ? &base->tables.store : NULL;
    if (!in->failed && store_decode(&scene->tables.store, in, NULL) == PH_OK &&
        wire_read_uint(in) == store_hash_from(&t->store, base_store) && !in->failed &&
        tables_entry_count(t, ENTRY_MESH) <= scene->assets->meshes.count &&
        tables_entry_count(t, ENTRY_IMAGE) <= scene->assets->images.count) {
        store_deduplicate(&scene->tables.store, base_store);
        return scene;
    }
    ph_scene_release(scene);
    ph_error_set(err, PH_MALFORMED,
                 "the scene is truncated or damaged, or comes from another build");
    return NULL;
}

ph_scene *ph_scene_decode(ph_bytes bytes, const ph_scene *base, ph_error *err) {
    return scene_decode(&(wire_reader){.remaining = bytes}, base, err);
}
