#include "core/world/generated_moment.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "core/scene/generated_assets.h"
#include "core/world/edit_context.h"

#include <playhead/edit.h>

enum { VERTEX_FLOATS = sizeof(ph_vertex) / sizeof(float), COLOR_FLOATS = 4 };

typedef ARRAY(ph_member) member_list;

static ph_value finish_members(member_list *list, ph_arena *arena) {
    const ph_value table = table_create(arena, list->items, list->count);
    ARRAY_FREE(*list);
    return table;
}

// Export

static ph_value words_to_value(const void *words, uint32_t count, ph_arena *arena) {
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) items[i] = count_value(((const uint32_t *)words)[i]);
    return ph_value_array(items, count);
}

static ph_value export_mesh(const ph_world *world, uint32_t id, ph_arena *arena) {
    generated_mesh storage;
    scene_find_mesh(world->scene, &world->tables, (ph_mesh_id){id}, &storage);
    const ph_geometry *g = &storage.geometry;
    const uint32_t color_count = g->colors ? g->vertex_count : 0;
    return TABLE(arena,
                 MEMBER("vertices", ph_value_floats(arena, (const float *)g->vertices,
                                                    VERTEX_FLOATS * g->vertex_count)),
                 MEMBER("colors", ph_value_floats(arena, (const float *)g->colors,
                                                  COLOR_FLOATS * color_count)),
                 MEMBER("indices", words_to_value(g->indices, g->index_count, arena)));
}

static ph_value export_image(const ph_world *world, uint32_t id, ph_arena *arena) {
    const ph_image image = scene_find_image(world->scene, &world->tables, (ph_image_id){id});
    return TABLE(arena, MEMBER("width", count_value(image.width)),
                 MEMBER("pixels", words_to_value(image.pixels, image.width * image.height, arena)));
}

static ph_value export_assets(const ph_world *world, entry_kind kind, ph_arena *arena) {
    const tables *t = &world->tables;
    member_list assets = {0};
    for (uint32_t id = 1; id <= tables_entry_count(t, kind); id++) {
        const char *name = tables_get_entry_name(t, kind, id - 1);
        if (!tables_get_generated(t, kind, id)->digest ||
            tables_find_entry(t, kind, name, NULL) != id - 1)
            continue;
        const ph_value asset = (kind == ENTRY_MESH ? export_mesh : export_image)(world, id, arena);
        ARRAY_PUSH(assets, (ph_member)MEMBER(name, asset));
    }
    return finish_members(&assets, arena);
}

static bool names_generated(const tables *t, entry_kind kind, ph_value name) {
    return name.kind == PH_VALUE_TEXT &&
           tables_get_generated(t, kind, tables_find_entry(t, kind, name.text, NULL) + 1)->digest;
}

// Whether any text in `value` is the name of a generated asset.
static bool contains_generated(const tables *t, const ph_value *value) {
    for (uint32_t i = 0; value->kind == PH_VALUE_TABLE && i < value->count; i++) {
        if (contains_generated(t, &value->members[i].value)) return true;
    }
    for (uint32_t i = 0; value->kind == PH_VALUE_ARRAY && i < value->count; i++) {
        if (contains_generated(t, &value->items[i])) return true;
    }
    return names_generated(t, ENTRY_MESH, *value) || names_generated(t, ENTRY_IMAGE, *value);
}

// Whether the member `key` of `table` can be read only once the generated assets exist.
typedef bool dependency_test(const tables *t, const ph_value *table, const char *key);

static bool is_dependent_object_key(const tables *t, const ph_value *object, const char *key) {
    const ph_value member = get_value(object, key);
    if (text_equal(key, "components")) return contains_generated(t, &member);
    if (text_equal(key, "animation"))
        return names_generated(t, ENTRY_IMAGE, get_value(&member, "atlas"));
    const char *shape = get_text(&member, "shape");
    const bool uses_mesh =
        text_equal(key, "mesh") || text_equal(shape, "mesh") || text_equal(shape, "hull");
    return uses_mesh && names_generated(t, ENTRY_MESH, get_value(object, "mesh"));
}

// Also for the finish, whose only images are parameters.
static bool is_dependent_material_key(const tables *t, const ph_value *material, const char *key) {
    reflect_location location;
    return reflect_find(&ph_type_ph_material, key, &location, NULL) == PH_OK &&
           (location.field.type == &ph_type_ph_image_id ||
            location.field.type == &ph_type_ph_parameters) &&
           contains_generated(t, ph_value_member(material, key));
}

// Returns `table` without its dependent members, which are added to `deferred` under `target`.
static ph_value defer_members(const tables *t, const ph_value *table, dependency_test *is_dependent,
                              const char *target, member_list *deferred, ph_arena *arena) {
    member_list kept = {0}, moved = {0};
    for (uint32_t i = 0; i < table->count; i++) {
        member_list *list = is_dependent(t, table, table->members[i].key) ? &moved : &kept;
        ARRAY_PUSH(*list, table->members[i]);
    }
    if (moved.count > 0)
        ARRAY_PUSH(*deferred, (ph_member)MEMBER(target, finish_members(&moved, arena)));
    return finish_members(&kept, arena);
}

static ph_value defer_references(const tables *t, ph_value scene, member_list *deferred,
                                 ph_arena *arena) {
    const ph_value objects = get_array(&scene, "object"),
                   materials = get_value(&scene, "materials");
    ph_value *kept_objects = PH_ARENA_NEW(arena, ph_value, objects.count);
    for (uint32_t i = 0; i < objects.count; i++) {
        const ph_value *object = &objects.items[i];
        const char *target = ph_arena_format(arena, "object:%s", get_text(object, "name"));
        kept_objects[i] =
            defer_members(t, object, is_dependent_object_key, target, deferred, arena);
    }
    ph_member *kept_materials = PH_ARENA_NEW(arena, ph_member, materials.count);
    for (uint32_t i = 0; i < materials.count; i++) {
        const ph_member *material = &materials.members[i];
        const char *target = ph_arena_format(arena, "material:%s", material->key);
        kept_materials[i] = (ph_member)MEMBER(
            material->key,
            defer_members(t, &material->value, is_dependent_material_key, target, deferred, arena));
    }
    const ph_value finish = get_value(&scene, "finish");
    if (finish.count > 0) {
        const ph_value kept =
            defer_members(t, &finish, is_dependent_material_key, "finish", deferred, arena);
        scene = table_with(arena, scene, (ph_member)MEMBER("finish", kept));
    }
    if (objects.count > 0)
        scene = table_with(
            arena, scene, (ph_member)MEMBER("object", ph_value_array(kept_objects, objects.count)));
    if (materials.count == 0) return scene;
    return table_with(
        arena, scene,
        (ph_member)MEMBER("materials", ph_value_table(kept_materials, materials.count)));
}

ph_value moment_add_generated(ph_world *world, ph_value scene, ph_arena *arena) {
    if (!tables_has_generated(&world->tables)) return scene;
    member_list deferred = {0};
    scene = defer_references(&world->tables, scene, &deferred, arena);
    const ph_member members[] = {MEMBER("meshes", export_assets(world, ENTRY_MESH, arena)),
                                 MEMBER("images", export_assets(world, ENTRY_IMAGE, arena)),
                                 MEMBER("deferred", finish_members(&deferred, arena))};
    ph_value moment = get_value(&scene, "moment");
    for (size_t i = 0; i < PH_COUNT(members); i++) moment = table_with(arena, moment, members[i]);
    return table_with(arena, scene, (ph_member)MEMBER("moment", moment));
}

// Restoring. An item that is not a number reads as a value that the validation of a mesh rejects.

static const void *read_floats(const ph_value *array, ph_arena *arena) {
    float *floats = PH_ARENA_NEW(arena, float, array->count);
    for (uint32_t i = 0; i < array->count; i++)
        floats[i] = (float)get_number_or(&array->items[i], "", (double)NAN);
    return floats;
}

static const void *read_words(const ph_value *array, ph_arena *arena) {
    uint32_t *words = PH_ARENA_NEW(arena, uint32_t, array->count);
    for (uint32_t i = 0; i < array->count; i++)
        words[i] = (uint32_t)get_count_or(&array->items[i], "", UINT32_MAX);
    return words;
}

static void restore_mesh(ph_world *world, const ph_member *mesh) {
    ph_arena *arena = &world->scratch;
    const ph_value vertices = get_array(&mesh->value, "vertices");
    const ph_value colors = get_array(&mesh->value, "colors");
    const ph_value indices = get_array(&mesh->value, "indices");
    const uint32_t vertex_count = vertices.count / VERTEX_FLOATS;
    const bool has_colors = colors.count == COLOR_FLOATS * vertex_count;
    ph_mesh_set(world, mesh->key,
                &(ph_mesh_desc){read_floats(&vertices, arena), vertex_count,
                                read_words(&indices, arena), indices.count,
                                has_colors ? read_floats(&colors, arena) : NULL});
}

static void restore_image(ph_world *world, const ph_member *image) {
    const ph_value pixels = get_array(&image->value, "pixels");
    const uint32_t width = (uint32_t)get_count_or(&image->value, "width", 0);
    ph_image_set(world, image->key,
                 &(ph_image_desc){width, width > 0 ? pixels.count / width : 0,
                                  read_words(&pixels, &world->scratch)});
}

static void restore_key(ph_world *world, const ph_edit *edit) {
    ph_error err;
    if (apply_edit(&(edit_context){world, &world->tables, .err = &err}, edit) == PH_OK) return;
    world_log(world, PH_WARNING, "the scene's moment.deferred was skipped for %s: %s: %s",
              edit->target, edit->key, err.message);
}

// An edit adds one component at a time.
static void restore_components(ph_world *world, const char *target, const ph_value *components) {
    for (uint32_t i = 0; components->kind == PH_VALUE_TABLE && i < components->count; i++) {
        const ph_member *component = &components->members[i];
        const char *key = ph_arena_format(&world->scratch, "components.%s", component->key);
        restore_key(world, &(ph_edit){target, key, component->value});
    }
}

// The mesh comes first, since a collider needs it.
static void restore_keys(ph_world *world, const ph_member *target) {
    const ph_value mesh = get_value(&target->value, "mesh");
    if (mesh.kind) restore_key(world, &(ph_edit){target->key, "mesh", mesh});
    for (uint32_t i = 0; target->value.kind == PH_VALUE_TABLE && i < target->value.count; i++) {
        const ph_member *member = &target->value.members[i];
        if (text_equal(member->key, "components")) {
            restore_components(world, target->key, &member->value);
        } else if (!text_equal(member->key, "mesh")) {
            restore_key(world, &(ph_edit){target->key, member->key, member->value});
        }
    }
}

static void restore_members(ph_world *world, ph_value table,
                            void (*restore)(ph_world *world, const ph_member *member)) {
    for (uint32_t i = 0; i < table.count; i++) restore(world, &table.members[i]);
}

void moment_restore_generated(ph_world *world, const ph_value *moment) {
    restore_members(world, get_value(moment, "meshes"), restore_mesh);
    restore_members(world, get_value(moment, "images"), restore_image);
    restore_members(world, get_value(moment, "deferred"), restore_keys);
}
