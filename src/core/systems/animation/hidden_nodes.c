// Nodes that one object hides. Their names are resolved to a mask of mesh parts in its look.
#include "core/systems/animation/animator.h"

#include "base/located_error.h"
#include "core/scene/scene_assets.h"
#include "core/scene/scene_source.h"
#include "core/tables/component_descriptor.h"

enum { MAX_HIDDEN_PARTS = 64 };

static bool is_node_hidden(const asset *model, const tables *t, ph_list names, uint32_t node) {
    while (node != NO_NODE && !text_list_contains(t, names, model->nodes[node].name))
        node = model->nodes[node].parent;
    return node != NO_NODE;
}

// Names that the model lacks are ignored. Fails if a part beyond the mask is hidden.
static ph_status resolve_nodes(const ph_scene *scene, tables *t, uint32_t slot, ph_nodes *nodes,
                               ph_error *err) {
    const ph_mesh_id mesh = nodes->resolved_mesh = TABLES_READ(t, COLUMN_LOOK, ph_look, slot)->mesh;
    const asset *model = assets_get_model(scene->assets, mesh);
    uint64_t mask = 0;
    for (uint32_t i = 0; model && i < scene->assets->meshes.items[mesh.id - 1].part_count; i++) {
        const uint32_t node = scene->assets->mesh_sources.items[mesh.id - 1].nodes[i];
        if (!is_node_hidden(model, t, nodes->hidden.list, node)) continue;
        if (i >= MAX_HIDDEN_PARTS)
            return set_key_error(
                err, PH_TOO_BIG, "hidden",
                "\"%s\" has part %u of the mesh, and one object can hide only the first %d",
                model->nodes[node].name, i + 1, MAX_HIDDEN_PARTS);
        mask |= UINT64_C(1) << i;
    }
    if (TABLES_READ(t, COLUMN_LOOK, ph_look, slot)->hidden_parts != mask)
        TABLES_WRITE(t, COLUMN_LOOK, ph_look, slot)->hidden_parts = mask;
    return PH_OK;
}

static ph_status finalize_nodes(const component_context *c, void *data, ph_error *err) {
    ph_nodes *nodes = data;
    const ph_mesh_id mesh = TABLES_READ(c->tables, COLUMN_LOOK, ph_look, c->slot)->mesh;
    const ph_status status = model_check_nodes(assets_get_model(c->scene->assets, mesh), c->tables,
                                               nodes->hidden.list, "hidden", err);
    return status == PH_OK ? resolve_nodes(c->scene, c->tables, c->slot, nodes, err) : status;
}

const component_descriptor nodes_component = {
    .key = "nodes",
    .file_key = "object.nodes",
    .type = &ph_type_ph_nodes,
    .column = COLUMN_NODES,
    .finalize = finalize_nodes,
};

static ph_status refresh_look(ph_world *world, const char *call, uint32_t slot) {
    tables *t = &world->tables;
    ph_error err;
    if (resolve_nodes(world->scene, t, slot, TABLES_WRITE(t, COLUMN_NODES, ph_nodes, slot), &err) ==
        PH_OK)
        return PH_OK;
    return world_report(world, call, &err);
}

void hidden_nodes_follow_meshes(ph_world *world) {
    FOR_EACH_COMPONENT (slot, &world->tables, COLUMN_NODES, ENABLED) {
        const ph_nodes *nodes = TABLES_READ(&world->tables, COLUMN_NODES, ph_nodes, slot);
        if (nodes->resolved_mesh.id != get_mesh_id(world, slot).id)
            refresh_look(world, "nodes", slot);
    }
}

void hidden_nodes_apply_change(ph_world *world, const ph_change *change) {
    if (change->kind == PH_CHANGE_REMOVING) {
        TABLES_WRITE(&world->tables, COLUMN_LOOK, ph_look, change->object.slot)->hidden_parts = 0;
    } else {
        refresh_look(world, "nodes", change->object.slot);
    }
}

// Appends `name`, which the list lacks, or else removes it.
static void toggle_name(tables *t, uint32_t slot, ph_text name) {
    ph_list *list = &TABLES_WRITE(t, COLUMN_NODES, ph_nodes, slot)->hidden.list;
    uint32_t count, kept_count = 0;
    tables_list_read(t, &ph_type_ph_text, *list, &count);
    ph_text *names = tables_list_resize(t, &ph_type_ph_text, list, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        if (names[i].id != name.id) names[kept_count++] = names[i];
    }
    if (kept_count == count) names[kept_count++] = name;
    tables_list_resize(t, &ph_type_ph_text, list, kept_count);
}

ph_status ph_object_set_node_hidden(ph_world *world, ph_object object, const char *node,
                                    bool hidden) {
    if (world_check_writable(world, __func__) != PH_OK ||
        !animation_get_system(world, __func__, object) ||
        animation_find_node(world, __func__, object.slot, node) == NO_NODE)
        return world->error.code;
    tables *t = &world->tables;
    const uint32_t slot = object.slot;
    if (text_list_contains(t, TABLES_READ(t, COLUMN_NODES, ph_nodes, slot)->hidden.list, node) ==
        hidden)
        return PH_OK;
    if (!tables_get_flags(t, COLUMN_NODES, slot)) tables_add_component(t, COLUMN_NODES, slot);
    const ph_text name = tables_intern(t, node);
    toggle_name(t, slot, name);
    if (!(tables_get_flags(t, COLUMN_NODES, slot) & ENABLED)) return PH_OK;
    const ph_status status = refresh_look(world, __func__, slot);
    if (status != PH_OK) toggle_name(t, slot, name);
    return status;
}
