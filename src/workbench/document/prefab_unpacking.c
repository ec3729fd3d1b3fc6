// Replaces a prefab instance's members with tables of the scene. They keep their full names, and
// the instance stays as their `placement`, so every reference to them stays valid, also in C code.
#include "workbench/document/prefab_batch.h"

#include "base/qualified_targets.h"
#include "base/value_literals.h"

#include <playhead/prefab.h>

typedef struct unpacking {
    batch *batch;
    asset_export assets;          // its file gets the members
    const char *instance, *scope; // "hut" and "hut/"
    const char *untyped_name;     // a string that only the built game's types could classify
} unpacking;

static const char *qualify_member_name(void *context, ph_reference found) {
    unpacking *u = context;
    const ph_scene *scene = u->batch->doc->scene;
    if (!text_equal(found.kind, "object")) return NULL;
    const char *name = qualify_object_name(scene, u->scope, found.name, &u->batch->arena);
    if (!found.is_untyped) return name;
    const ph_project *project = ph_scene_project(scene);
    if (name != found.name && (project->game_target || project->plugin_count > 0))
        u->untyped_name = found.name;
    return NULL;
}

static ph_value set_text(ph_value table, const char *key, const char *text, ph_arena *arena) {
    return table_with(arena, table, (ph_member)MEMBER(key, ph_value_text(text)));
}

// `member` is the creation of a prefab target.
static void unpack_member(unpacking *u, const ph_edit *member) {
    batch *b = u->batch;
    ph_arena *arena = &b->arena;
    const char *target = format_member_target(member->target, u->instance, arena);
    ph_value table = member->value;
    const ph_value nested = parse_object_target(target)
                                ? document_get_instance(b->doc, get_name_part(target), arena)
                                : (ph_value){0};
    for (uint32_t i = 0; i < nested.count; i++) table = table_with(arena, table, nested.members[i]);
    const ph_remap_desc desc = {b->options.types, qualify_member_name, .context = u,
                                .scene = b->doc->scene};
    table = ph_references_remap(&desc, target, "", &table, arena);
    if (!text_starts_with(target, "sound:"))
        table = set_text(table, "name", get_name_part(target), arena);
    if (ph_value_member(&table, "id"))
        table = set_text(table, "id",
                         ph_arena_format(arena, "%s%s", u->scope, get_text(&table, "id")), arena);
    if (parse_object_target(target) && !ph_value_member(&table, "parent")) {
        const ph_member parent = {"parent", {UINT32_MAX, 0}, ph_value_text(u->instance)};
        table = table_with(arena, table, parent);
    }
    export_used_assets(&u->assets, &(ph_edit){target, "", table});
    define_target(b, u->assets.file, target, &table);
}

// The scene may be behind the text, since no table changes its index.
static ph_status unpack_instance(batch *b, const char *target) {
    ph_arena *arena = &b->arena;
    const char *instance = find_outermost_instance(b->doc->scene, target, arena, b->err);
    if (!instance) return b->err->code;
    table_location location;
    locate_table(b->doc, target, arena, &location, NULL);
    if (location.inner) {
        return ph_error_set(b->err, PH_CONFLICT,
                            is_whole_tile(&location)
                                ? "\"%.200s\" is a tile; unpack a duplicate of it"
                                : "the target is inside a prefab instance; unpack \"%.200s\"",
                            instance);
    }
    const ph_value *table = file_get_value(location.file, &location.table, arena);
    uint32_t count;
    const ph_edit *members = ph_prefab_list_members(b->doc->scene, table, arena, &count);
    unpacking u = {
        b, {b, .file = location.file}, instance, .scope = ph_arena_format(arena, "%s/", instance)};
    for (uint32_t i = 0; i < count; i++) unpack_member(&u, &members[i]);
    if (u.untyped_name) {
        return ph_error_set(b->err, PH_CONFLICT,
                            "\"%.100s\" may be a reference; build or play the game first, so that "
                            "its component types are known",
                            u.untyped_name);
    }
    const ph_value changes =
        TABLE(arena, MEMBER("placement", ph_value_bool(true)), {.key = "prefab"}, {.key = "set"});
    write_value(b->doc, location.file, &location.table, &changes, false, arena);
    return PH_OK;
}

ph_status prefab_unpack(batch *b, prefab_request *request) {
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < request->targets.count; i++)
        status = unpack_instance(b, request->targets.items[i].text);
    return status;
}
