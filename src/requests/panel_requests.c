// The requests behind the editor's panels.
#include "requests/request_dispatch.h"

#include "base/qualified_targets.h"
#include "requests/subtree_walk.h"

#include <playhead/builtin.h>
#include <playhead/content.h>
#include <playhead/prefab.h>

ph_status serve_outline(session_request *r) {
    r->result =
        outline_query(&r->state->outline, ph_session_world(r->session), r->params, r->arena);
    return PH_OK;
}

ph_status serve_globals(session_request *r) {
    r->result = r->state->list_globals ? r->state->list_globals(r->params, r->arena)
                                       : TABLE(r->arena, MEMBER("total", count_value(0)),
                                               MEMBER("first", count_value(0)),
                                               MEMBER("rows", ph_value_array(NULL, 0)));
    return PH_OK;
}

ph_status serve_names(session_request *r) {
    static const char *const kinds[] = {"material", "light",   "mover", "sound", "rig",
                                        "terrain",  "tunable", "mesh",  "image", "layer"};
    ph_world *world = ph_session_world(r->session);
    const ph_value kind = get_value(r->params, "kind");
    if (kind.kind == PH_VALUE_TEXT) {
        if (ph_world_names(world, kind.text, r->arena, &r->result) == PH_OK) return PH_OK;
        return (*r->err = *ph_world_error(world)).code;
    }
    ph_member *members = PH_ARENA_NEW(r->arena, ph_member, PH_COUNT(kinds));
    for (size_t i = 0; i < PH_COUNT(kinds); i++) {
        members[i].key = kinds[i];
        ph_world_names(world, kinds[i], r->arena, &members[i].value);
    }
    r->result = ph_value_table(members, PH_COUNT(kinds));
    return PH_OK;
}

// An object's table omits aliases such as a body's mass, which the inspector shows.
static void add_aliases(ph_world *world, const char *target, ph_value *object, ph_arena *arena) {
    ph_builtin_component component;
    for (uint32_t i = 0; (component = ph_builtin_get_component(i)).key; i++) {
        const ph_value *table = ph_value_member(object, component.key);
        if (!table || !component.alias) continue;
        ph_member alias = {.key = component.alias->fields[0].key};
        ph_world_get(world, target, ph_arena_format(arena, "%s.%s", component.key, alias.key),
                     arena, &alias.value);
        *object = table_with(arena, *object,
                             (ph_member)MEMBER(component.key, table_with(arena, *table, alias)));
    }
}

// Adds an object's per-node `materials` with the `material` of the other nodes, and the `nodes`
// that they can name.
static void add_node_materials(ph_world *world, const char *target, ph_value *object,
                               ph_arena *arena) {
    const ph_value nodes = ph_world_list_mesh_nodes(world, get_text(object, "mesh"), arena);
    if (nodes.count == 0) return;
    ph_member members[] = {{.key = "material"}, {.key = "materials"}, MEMBER("nodes", nodes)};
    for (size_t i = 0; i < PH_COUNT(members); i++) {
        if (!members[i].value.kind)
            ph_world_get(world, target, members[i].key, arena, &members[i].value);
        *object = table_with(arena, *object, members[i]);
    }
}

// Adds the sizes of the `kind` of asset that `table` names at `key`, if game code made that.
static void add_generated_asset(ph_world *world, const char *kind, const char *key, ph_value *table,
                                ph_arena *arena) {
    const ph_value name = get_value(table, key);
    ph_value names = {0}, summary = {0};
    if (name.kind == PH_VALUE_TEXT) ph_world_names(world, kind, arena, &names);
    for (uint32_t i = 0; i < names.count; i++) {
        if (ph_value_equal(&names.items[i], &name))
            ph_world_get(world, ph_arena_format(arena, "%s:%s", kind, name.text), "", arena,
                         &summary);
    }
    if (get_bool(&summary, "generated"))
        *table = table_with(arena, *table, (ph_member)MEMBER("generated", summary));
}

static void add_shaders(ph_world *world, const char *name, ph_value *object, ph_arena *arena) {
    const ph_value shaders = ph_object_list_shaders(world, ph_object_find(world, name), arena);
    if (shaders.count > 0)
        *object = table_with(arena, *object, (ph_member)MEMBER("shaders", shaders));
}

// Sets `is_added_table` in each of `tables` whose target has the table that its item of `keys`
// names, while its prefab does not. An item may be null.
static void mark_added_tables(session_request *r, ph_value targets, ph_value keys,
                              ph_value *tables) {
    ph_edit *members = PH_ARENA_NEW(r->arena, ph_edit, keys.count);
    uint32_t *indices = PH_ARENA_NEW(r->arena, uint32_t, keys.count), count = 0;
    for (uint32_t i = 0; i < PH_MIN(keys.count, targets.count); i++) {
        const char *key = get_text(&keys.items[i], "");
        if (!key[0] || get_value(&tables[i], key).kind != PH_VALUE_TABLE) continue;
        indices[count] = i;
        members[count++] = (ph_edit){targets.items[i].text, .key = key};
    }
    bool *is_found = PH_ARENA_NEW(r->arena, bool, count);
    ph_world_get_inherited_values(ph_session_world(r->session), members, count, is_found, r->arena);
    for (uint32_t i = 0; i < count; i++) {
        const ph_member mark = MEMBER("is_added_table", ph_value_bool(!is_found[i]));
        tables[indices[i]] = table_with(r->arena, tables[indices[i]], mark);
    }
}

// Returns each target's table, with its `prefab_target` if it has one. A destroyed object or prefab
// member gives null, without logging. The parameter `table_keys` is optional.
ph_status serve_get_tables(session_request *r) {
    ph_world *world = ph_session_world(r->session);
    const ph_value targets = get_array(r->params, "targets");
    ph_value *tables = PH_ARENA_NEW(r->arena, ph_value, targets.count);
    for (uint32_t i = 0; i < targets.count; i++) {
        const char *target = targets.items[i].text, *name = parse_object_target(target);
        if (!get_prefab_member(target) && (name || strchr(target, '/')) &&
            !target_exists(world, target, r->arena))
            continue;
        ph_world_get(world, target, "", r->arena, &tables[i]);
        if (name) add_aliases(world, target, &tables[i], r->arena);
        if (name) add_node_materials(world, target, &tables[i], r->arena);
        if (name) add_generated_asset(world, "mesh", "mesh", &tables[i], r->arena);
        if (text_starts_with(target, "material:"))
            add_generated_asset(world, "image", "texture", &tables[i], r->arena);
        if (name) add_shaders(world, name, &tables[i], r->arena);
        const char *prefab_target =
            ph_world_find_instance_member(world, target, r->arena).prefab_target;
        if (prefab_target)
            tables[i] =
                table_with(r->arena, tables[i],
                           (ph_member)MEMBER("prefab_target", ph_value_text(prefab_target)));
    }
    mark_added_tables(r, targets, get_array(r->params, "table_keys"), tables);
    r->result = ph_value_array(tables, targets.count);
    return PH_OK;
}
