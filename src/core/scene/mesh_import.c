// Imports models, images and sounds, and builds meshes from a model's nodes.
#include "core/scene/scene_loader.h"

#include "base/hash_functions.h"
#include "base/strings.h"
#include "base/suggestions.h"
#include "core/asset/builtin_meshes.h"
#include "core/scene/clip_import.h"
#include "core/tables/generated_rows.h"

#include <inttypes.h>

typedef struct model_directory {
    loader *loader;
    const char *model;
    ph_arena *arena;
} model_directory;

static const char *watch_path(loader *l, const char *path, ph_error *err) {
    ph_problems problems = {0};
    const char *normalized =
        loader_watch(l, (path_reference){&(reflect_reader){.problems = &problems}, "",
                                         &(ph_value){.kind = PH_VALUE_TEXT, .text = path}});
    if (!normalized) *err = problems.items[0].error;
    ph_problems_free(&problems);
    return normalized;
}

static ph_status read_model_dependency(void *context, const char *path, ph_bytes *bytes,
                                       ph_error *err) {
    const model_directory *directory = context;
    loader *l = directory->loader;
    const char *slash = path[0] == '/' ? NULL : strrchr(directory->model, '/');
    const int length = slash ? (int)(slash + 1 - directory->model) : 0;
    ph_error watch_error;
    const char *normalized =
        watch_path(l, ph_arena_format(directory->arena, "%.*s%s", length, directory->model, path),
                   &watch_error);
    if (!normalized) return ph_error_set(err, watch_error.code, "%s", watch_error.message);
    ARRAY_PUSH(l->assets->dependencies, ph_arena_format(&l->assets->arena, "%s", normalized));
    return files_read(&l->location, normalized, MAX_ASSET_BYTES, directory->arena, bytes, err);
}

// Returns a reference to an asset of the load's `asset_sources` with either digest, or NULL.
static asset *find_shared_asset(const loader *l, uint64_t file_digest, uint64_t digest) {
    for (uint32_t i = 0; i < l->desc->asset_source_count; i++) {
        const scene_assets *assets = l->desc->asset_sources[i]->assets;
        for (uint32_t k = 0; k < assets->retained.count; k++) {
            const asset *shared = assets->retained.items[k];
            if (shared->file_digest == file_digest || shared->digest == digest)
                return asset_retain(shared);
        }
    }
    return NULL;
}

// A model that refers to other files has to be decoded before it can be compared.
static asset *share_or_import(loader *l, const ph_import_request *request, ph_error *err) {
    const uint64_t seed = hash_bytes(request->path, strlen(request->path), request->kind);
    const uint64_t file_digest = hash_bytes(request->bytes.data, request->bytes.size, seed) | 1;
    asset *shared = find_shared_asset(l, file_digest, 0);
    if (shared) return shared;
    const uint32_t dependency_count = l->assets->dependencies.count;
    asset *imported = asset_import(request, l->importer, err);
    if (!imported) return NULL;
    imported->file_digest = l->assets->dependencies.count == dependency_count ? file_digest : 0;
    shared = find_shared_asset(l, file_digest, imported->digest);
    if (shared) asset_release(imported);
    return shared ? shared : imported;
}

static asset *import_file(loader *l, const char *path, ph_asset_kind kind, ph_error *err) {
    ph_arena buffers = {0};
    ph_bytes bytes;
    asset *imported = NULL;
    if (files_read(&l->location, path, MAX_ASSET_BYTES, &buffers, &bytes, err) == PH_OK) {
        const ph_import_request request = {kind, path, bytes, &(model_directory){l, path, &buffers},
                                           read_model_dependency};
        imported = share_or_import(l, &request, err);
        if (!imported) ph_error_set(err, err->code, "\"%.200s\": %s", path, err->message);
    }
    ph_arena_free(&buffers);
    return imported;
}

// Returns the previous load's asset for `key` if it is up to date, else NULL.
static asset *find_unchanged_asset(loader *l, const char *key) {
    const scene_assets *old =
        l->desc->same_assets && l->desc->previous ? l->desc->previous->assets : NULL;
    const uint32_t index = old ? map_find(&old->paths, key) : NOT_FOUND;
    if (index == NOT_FOUND) return NULL;
    while (l->inherited_dependency_count < old->dependencies.count) {
        const char *path = old->dependencies.items[l->inherited_dependency_count++];
        if (map_find(&l->watched, path) != NOT_FOUND) continue;
        watch_path(l, path, &(ph_error){0});
        ARRAY_PUSH(l->assets->dependencies, ph_arena_format(&l->assets->arena, "%s", path));
    }
    return asset_retain(old->retained.items[index]);
}

static void report_warnings(const asset *imported, path_reference m, const char *path) {
    for (uint32_t i = 0; i < imported->warning_count; i++) {
        ph_error warning;
        ph_error_set(&warning, PH_UNSUPPORTED, "\"%.200s\": %s", path, imported->warnings[i]);
        ph_error_locate(&warning, m.reader->file, m.path->place, m.key);
        ph_problems_add(m.reader->problems, PH_WARNING, &warning);
    }
}

uint32_t import_asset(loader *l, path_reference reference, ph_asset_kind kind) {
    const char *path = loader_watch(l, reference);
    if (!path) return NO_ASSET;
    scene_assets *assets = l->assets;
    const char *key = ph_arena_format(&l->arena, "%d:%s", kind, path);
    const uint32_t existing = map_find(&assets->paths, key);
    if (existing != NOT_FOUND) return existing;
    ph_error err;
    asset *imported = find_unchanged_asset(l, key);
    if (!imported) imported = import_file(l, path, kind, &err);
    if (!imported) {
        report_problem(reference.reader, &err, reference.path->place, reference.key);
        return NO_ASSET;
    }
    report_warnings(imported, reference, path);
    map_add(&assets->paths, &assets->arena, ph_arena_format(&assets->arena, "%s", key),
            assets->retained.count);
    return assets_add_file(assets, path, imported);
}

ph_image_id add_image(loader *l, const char *name, bool findable, image_source source) {
    const uint32_t row = tables_add_entry(l->tables, ENTRY_IMAGE, name, NULL, findable, NULL);
    if (row != NO_ROW) assets_add_image(l->assets, source);
    return (ph_image_id){row + 1};
}

// Adds a material that cannot be looked up by name.
static ph_material_id add_material(loader *l, const char *name, ph_material values) {
    char label[128];
    TEXT_COPY(label, name);
    const uint32_t row = tables_add_entry(l->tables, ENTRY_MATERIAL, label, NULL, false, NULL);
    *TABLES_WRITE(l->tables, get_entry_column(ENTRY_MATERIAL), ph_material, row) = values;
    return (ph_material_id){row + 1};
}

static void add_builtin_mesh(scene_assets *assets, builtin_mesh mesh, ph_material_id material) {
    ph_part *part = PH_ARENA_NEW(&assets->arena, ph_part, 1);
    *part = (ph_part){get_builtin_geometry(mesh), PH_AFFINE_IDENTITY, .material = material};
    assets_add_mesh(assets, part, 1, (mesh_source){.asset = NO_ASSET, .variant = ""});
}

void add_builtin_meshes(loader *l) {
    const ph_material_id material = l->default_material =
        l->fallback.id ? l->fallback : add_material(l, "default", PH_DEFAULT(ph_material));
    for (builtin_mesh mesh = 0; mesh < BUILTIN_MESH_COUNT; mesh++) {
        const char *name = get_builtin_mesh_name(mesh);
        if (tables_add_entry(l->tables, ENTRY_MESH, name, NULL, true, NULL) != NO_ROW)
            add_builtin_mesh(l->assets, mesh, material);
    }
}

// clang-format off
PH_STRUCT(node_look,
    PH_FIELD(ph_material_id, material),
    PH_FIELD(ph_shadow, shadow),
    PH_FIELD(bool, hidden),
    PH_FIELD(bool, two_sided));
// clang-format on

// State for building one mesh from a model.
typedef struct mesh_builder {
    loader *loader;
    const reflect_reader *reader;
    const source_unit *owner;
    const char *key;
    ph_material_id fallback;
    uint32_t asset_index;
    const asset *model;
    uint32_t first, end; // its nodes
    ph_affine from_model;
    ph_affine *poses; // by node
    node_look *looks; // by node
} mesh_builder;

static ph_image_id get_model_image(const mesh_builder *c, ph_image_id image) {
    loader *l = c->loader;
    const char *key =
        ph_arena_format(&l->arena, "image %u of model %u", image.id, c->asset_index + 1);
    if (map_find(&l->model_images, key) == NOT_FOUND) {
        map_add(&l->model_images, &l->arena, key,
                add_image(l, key, false, (image_source){c->asset_index, image.id - 1}).id);
    }
    return (ph_image_id){map_find(&l->model_images, key)};
}

static ph_material_id get_model_material(const mesh_builder *c, uint32_t index) {
    loader *l = c->loader;
    const char *key = ph_arena_format(&l->arena, "%u:%u", c->asset_index, index);
    if (map_find(&l->model_materials, key) == NOT_FOUND) {
        ph_material values = c->model->materials[index].values;
        for (uint32_t i = 0; i < ph_type_ph_material.field_count; i++) {
            const ph_field *field = &ph_type_ph_material.fields[i];
            if (field->type != &ph_type_ph_image_id) continue;
            ph_image_id *image = (ph_image_id *)((uint8_t *)&values + field->offset);
            if (image->id) *image = get_model_image(c, *image);
        }
        map_add(&l->model_materials, &l->arena, key,
                add_material(l, c->model->materials[index].name, values).id);
    }
    return (ph_material_id){map_find(&l->model_materials, key)};
}

static ph_material_id find_library_material(const mesh_builder *c, const char *name) {
    loader *l = c->loader;
    name = catalogue_resolve_name(l, c->owner, ENTRY_MATERIAL, name);
    return (ph_material_id){tables_find_entry(l->tables, ENTRY_MATERIAL, name, NULL) + 1};
}

// Returns the scene's replacement for the model's material, or id 0.
static ph_material_id find_replacement_material(const mesh_builder *c, uint32_t index) {
    const char *name = c->model->materials[index].name;
    ph_material_id id = find_library_material(c, name);
    if (!id.id)
        id = find_library_material(c, ph_arena_text(&c->loader->arena, name, strcspn(name, ".")));
    return id.id ? id : c->fallback;
}

// Finds `name` among nodes [`first`, `end`). Otherwise reports an error and returns NO_NODE.
static uint32_t find_node(const reflect_reader *r, const asset *model, uint32_t first, uint32_t end,
                          const char *name, ph_place place, const char *key) {
    for (uint32_t i = first; i < end; i++) {
        if (text_equal(model->nodes[i].name, name)) return i;
    }
    suggestion search = {.input = name};
    for (uint32_t i = first; i < end; i++) {
        if (model->nodes[i].name[0]) suggestion_add_candidate(&search, model->nodes[i].name);
    }
    ph_error err;
    suggestion_error(&search, PH_UNKNOWN_NAME, "node", &err);
    report_problem(r, &err, place, key);
    return NO_NODE;
}

static bool choose_nodes(mesh_builder *c, const ph_value *table) {
    const asset *model = c->model;
    const ph_value *root = read_optional_text(c->reader, c->key, table, "node");
    c->end = model->node_count;
    if (root) {
        c->first = find_node(c->reader, model, 0, c->end, root->text, root->place,
                             join_key(c->key, "node").text);
        if (c->first == NO_NODE) return false;
        uint32_t end = c->first + 1;
        while (end < c->end && model->nodes[end].parent != NO_NODE &&
               model->nodes[end].parent >= c->first)
            end++;
        c->end = end;
    }
    ph_affine root_pose = PH_AFFINE_IDENTITY;
    for (uint32_t i = root ? c->first : NO_NODE; i != NO_NODE; i = model->nodes[i].parent)
        root_pose = ph_affine_mul(&model->nodes[i].pose, &root_pose);
    c->from_model = ph_affine_inverse(&root_pose);
    c->poses = PH_ARENA_NEW(&c->loader->arena, ph_affine, model->node_count);
    for (uint32_t i = c->first; i < c->end; i++) {
        const model_node *node = &model->nodes[i];
        if (root && i == c->first) {
            c->poses[i] = PH_AFFINE_IDENTITY;
        } else {
            c->poses[i] = node->parent == NO_NODE
                              ? node->pose
                              : ph_affine_mul(&c->poses[node->parent], &node->pose);
        }
    }
    return true;
}

// A node inherits its parent's appearance.
static void style_nodes(mesh_builder *c, const ph_value *table) {
    c->looks = PH_ARENA_NEW(&c->loader->arena, node_look, c->model->node_count);
    const ph_value *styles = ph_value_member(table, "nodes");
    const dotted_key key = join_key(c->key, "nodes");
    if (styles && !expect_table(c->reader, key.text, styles)) return;
    for (uint32_t i = 0; styles && i < styles->count && !is_problem_limit_reached(c->reader); i++) {
        const ph_member *style = &styles->members[i];
        find_node(c->reader, c->model, c->first, c->end, style->key, style->place,
                  join_key(key.text, style->key).text);
    }
    for (uint32_t i = c->first; i < c->end; i++) {
        const model_node *node = &c->model->nodes[i];
        if (node->parent != NO_NODE) c->looks[i] = c->looks[node->parent];
        c->looks[i].hidden |= node->hidden;
        const ph_value *style = styles ? ph_value_member(styles, node->name) : NULL;
        if (!style) continue;
        reflect_read(c->reader, join_key(key.text, node->name).text, &ph_type_node_look,
                     &c->looks[i], style, KEYS("authoring"));
        if (find_member_text(style, "material"))
            c->looks[i].material = find_library_material(c, find_member_text(style, "material"));
    }
}

static bool reserve_parts(loader *l, const reflect_reader *r, uint32_t parts, ph_place place,
                          const char *key) {
    if (parts <= MAX_MESH_PARTS - l->part_count) {
        l->part_count += parts;
        return true;
    }
    report_error(r, PH_TOO_BIG, place, key, "a scene's meshes have at most %d parts in all",
                 MAX_MESH_PARTS);
    return false;
}

static ph_part make_part(const mesh_builder *c, uint32_t node, const model_part *source) {
    const asset *model = c->model;
    const node_look look = c->looks[node];
    ph_part part = {
        .geometry = &model->geometries[source->geometry],
        .pose = c->poses[node],
        .material =
            look.material.id ? look.material : find_replacement_material(c, source->material),
        .shadow = look.shadow,
        .two_sided = look.two_sided,
        .joint = source->joint,
        .first_morph_weight = source->first_morph_weight,
        .may_mirror = source->may_mirror,
    };
    if (model->joint_count > 0) // an instance has a transform of its own
        part.pose = ph_affine_mul(&part.pose, &model->joints[source->joint].to_node);
    if (part.material.id) return part;
    part.material = get_model_material(c, source->material);
    part.map_settings = &model->map_settings[source->material];
    return part;
}

static void add_lights(const mesh_builder *c, mesh_source *source) {
    ph_mesh_light *lights =
        PH_ARENA_NEW(&c->loader->assets->arena, ph_mesh_light, c->model->light_count);
    for (uint32_t i = 0; i < c->model->light_count; i++) {
        const uint32_t node = c->model->lights[i].node;
        if (node < c->first || node >= c->end || c->looks[node].hidden) continue;
        lights[source->light_count] = c->model->lights[i].values;
        lights[source->light_count++].pose = c->poses[node];
    }
    source->lights = lights;
}

static bool build_mesh(mesh_builder *c, const ph_value *table) {
    const asset *model = c->model;
    if (!reserve_parts(c->loader, c->reader, model->part_count + model->node_count, table->place,
                       c->key) ||
        !choose_nodes(c, table)) {
        return false;
    }
    style_nodes(c, table);
    uint32_t count = 0;
    for (uint32_t i = c->first; i < c->end; i++)
        count += c->looks[i].hidden ? 0 : model->nodes[i].part_count;
    scene_assets *assets = c->loader->assets;
    ph_part *parts = PH_ARENA_NEW(&assets->arena, ph_part, count);
    uint32_t *nodes = PH_ARENA_NEW(&assets->arena, uint32_t, count);
    for (uint32_t i = c->first, added = 0; i < c->end; i++) {
        for (uint32_t k = 0; !c->looks[i].hidden && k < model->nodes[i].part_count; k++) {
            nodes[added] = i;
            parts[added++] = make_part(c, i, &model->parts[model->nodes[i].first_part + k]);
        }
    }
    mesh_source source = {c->asset_index, "", nodes, .from_model = c->from_model};
    add_lights(c, &source);
    import_shared_clips(c->loader, c->reader, c->key, table, &source);
    assets_add_mesh(assets, parts, count, source);
    return true;
}

// Adds an empty mesh that game code may fill. Returns false unless the table declares one.
static bool declare_mesh(loader *l, const reflect_reader *r, const char *key,
                         const ph_value *table) {
    const ph_value *generated = ph_value_member(table, "generated");
    if (generated && generated->kind != PH_VALUE_BOOL) {
        report_error(r, PH_WRONG_TYPE, generated->place, join_key(key, "generated").text,
                     "expected true or false");
    }
    if (!generated || generated->kind != PH_VALUE_BOOL || !generated->boolean) return false;
    expect_keys(r, key, table, KEYS("generated", "id", "authoring"));
    const uint32_t row = l->assets->meshes.count;
    *TABLES_WRITE(l->tables, get_entry_column(ENTRY_MESH), generated_row, row) =
        (generated_row){.digest = DECLARED_ASSET_DIGEST,
                        .min = {-0.5f, -0.5f, -0.5f},
                        .max = {0.5f, 0.5f, 0.5f},
                        .is_generated = true};
    assets_add_placeholders(l->assets, row + 1, 0);
    return true;
}

void add_mesh(loader *l, const source_table *p, const source_unit *owner, ph_material_id fallback) {
    const reflect_reader r = make_reader(l, p->text);
    const dotted_key key = join_key("mesh", p->name);
    source_set_mesh_table(l->source, l->assets->meshes.count, &p->table);
    if (declare_mesh(l, &r, key.text, &p->table)) return;
    expect_keys(&r, key.text, &p->table, sections[SECTION_MESH].other_keys);
    const ph_value *file = read_required_text(&r, key.text, &p->table, "file");
    mesh_builder c = {l, &r, owner, key.text, fallback, .asset_index = NO_ASSET};
    if (file)
        c.asset_index = import_asset(l, (path_reference){&r, join_key(key.text, "file").text, file},
                                     PH_ASSET_MODEL);
    if (c.asset_index != NO_ASSET) c.model = l->assets->retained.items[c.asset_index];
    if (c.model && build_mesh(&c, &p->table)) return;
    // Adds a placeholder, so that objects using this mesh report no further errors.
    add_builtin_mesh(l->assets, BUILTIN_BOX, (ph_material_id){1});
}

// The material that `by_node` gives the node, or the nearest of its ancestors.
static const char *find_node_material(const asset *model, uint32_t node, const ph_value *by_node) {
    for (; node != NO_NODE; node = model->nodes[node].parent) {
        const char *name = find_member_text(by_node, model->nodes[node].name);
        if (name) return name;
    }
    return NULL;
}

static ph_mesh_id add_variant(loader *l, const reflect_reader *r, ph_mesh_id base,
                              const ph_value *object, const char *key) {
    scene_assets *assets = l->assets;
    const ph_value *by_node = ph_value_member(object, "materials");
    const asset *model = assets_get_model(assets, base);
    for (uint32_t i = 0; i < by_node->count && !is_problem_limit_reached(r); i++) {
        const ph_member *member = &by_node->members[i];
        find_node(r, model, 0, model ? model->node_count : 0, member->key, member->place,
                  join_key("object.materials", member->key).text);
    }
    const ph_mesh mesh = assets->meshes.items[base.id - 1];
    mesh_source source = assets->mesh_sources.items[base.id - 1];
    if (!model || !reserve_parts(l, r, mesh.part_count, by_node->place, "object.materials"))
        return base;
    ph_part *parts = PH_ARENA_NEW(&assets->arena, ph_part, mesh.part_count);
    for (uint32_t i = 0; i < mesh.part_count; i++) {
        parts[i] = mesh.parts[i];
        const char *name = find_node_material(model, source.nodes[i], by_node);
        if (!name) name = find_member_text(object, "material");
        const uint32_t row =
            name ? tables_find_entry(l->tables, ENTRY_MATERIAL, name, NULL) : NO_ROW;
        if (row == NO_ROW) continue;
        parts[i].material.id = row + 1;
        parts[i].map_settings = NULL;
    }
    source.variant = ph_arena_format(&assets->arena, "%s", key);
    source.base = base;
    const ph_value *material = ph_value_member(object, "material");
    const ph_member variant_spec[] = {{"materials", .value = *by_node},
                                      {"material", .value = material ? *material : (ph_value){0}}};
    source_set_mesh_table(l->source, assets->meshes.count,
                          &(ph_value){PH_VALUE_TABLE, material ? 2 : 1, .members = variant_spec});
    assets_add_mesh(assets, parts, mesh.part_count, source);
    const char *name = tables_get_entry_name(l->tables, ENTRY_MESH, base.id - 1);
    return (ph_mesh_id){tables_add_entry(l->tables, ENTRY_MESH, name, NULL, false, NULL) + 1};
}

ph_mesh_id resolve_mesh_variant(loader *l, const ph_scene *scene, const reflect_reader *r,
                                const ph_value *object) {
    const ph_value *by_node = ph_value_member(object, "materials");
    const char *mesh = find_member_text(object, "mesh");
    const ph_mesh_id base = {mesh ? tables_find_entry(r->heap.tables, ENTRY_MESH, mesh, NULL) + 1
                                  : 0};
    if (!expect_table(r, "object.materials", by_node) || by_node->count == 0) return base;
    if (!mesh)
        report_error(r, PH_MISSING, by_node->place, "object.materials", "the object has no mesh");
    bool valid = base.id != 0;
    uint64_t hash = base.id;
    for (const ph_member *node = by_node->members; node != by_node->members + by_node->count;
         node++) {
        ph_material_id material = {0};
        valid &= reflect_read_field(r, join_key("object.materials", node->key).text,
                                    &(ph_field){.type = &ph_type_ph_material_id}, &material,
                                    &node->value);
        hash = hash_combine(hash, material.id);
    }
    if (!valid) return base;

    ph_buffer variant_spec = {0};
    // Ids are part of the key, since a material can be deleted and created again during play.
    const char *others = find_member_text(object, "material");
    wire_write_uint(&variant_spec,
                    others ? tables_find_entry(r->heap.tables, ENTRY_MATERIAL, others, NULL)
                           : NO_ROW);
    wire_write_text(&variant_spec, others ? others : "");
    ph_value_encode(by_node, &variant_spec);
    char key[20];
    text_format(key, sizeof key, "%" PRIx64,
                hash_bytes(variant_spec.data, variant_spec.size, hash));
    ph_buffer_free(&variant_spec);
    const uint32_t existing = map_find(&scene->assets->variants, key);
    if (existing != NOT_FOUND) return (ph_mesh_id){existing + 1};
    if (l) return add_variant(l, r, base, object, key);
    report_error(
        r, PH_WRONG_STATE, by_node->place, "object.materials",
        "game code can give only per-node materials that the scene or a prefab already uses");
    return base;
}
