// Reading by target and key.
#include "core/scene/target_lookup.h"

#include "base/strings.h"
#include "base/suggestions.h"
#include "base/value_literals.h"
#include "core/scene/height_tiles.h"
#include "core/scene/node_materials.h"
#include "core/scene/tile_targets.h"
#include "core/scene/tunable_values.h"

ph_status resolve_target(const tables *t, const char *target, resolved_target *found,
                         ph_error *err) {
    const size_t length = strcspn(target, ":");
    for (section_id id = 0; id < SECTION_COUNT; id++) {
        const section *s = &sections[id];
        if (!s->target || strncmp(s->target, target, length) != 0 || s->target[length]) continue;
        if ((s->form == FORM_SINGLE) != !target[length]) {
            return ph_error_set(err, PH_UNKNOWN_NAME, "this target is written \"%s%s\"", s->target,
                                s->form == FORM_SINGLE ? "" : ":NAME");
        }
        *found = (resolved_target){id, s, 0};
        if (s->form == FORM_SINGLE) return PH_OK;
        found->row = section_find_row(s, t, target + length + 1, err);
        return found->row == NO_ROW ? PH_UNKNOWN_NAME : PH_OK;
    }
    if (!err) return PH_UNKNOWN_NAME; // the suggestion is slow
    char kind[64];
    text_format(kind, sizeof kind, "%.*s", (int)PH_MIN(length, sizeof kind), target);
    suggestion search = {.input = kind};
    for (section_id id = 0; id < SECTION_COUNT; id++) {
        if (sections[id].target) suggestion_add_candidate(&search, sections[id].target);
    }
    suggestion_add_candidate(&search, "state");
    return suggestion_error(&search, PH_UNKNOWN_NAME, "kind of target", err);
}

ph_status resolve_defined_target(const tables *t, const char *target, resolved_target *found,
                                 ph_error *err) {
    const char *mesh = text_strip_prefix(target, "mesh:");
    if (!mesh) return resolve_target(t, target, found, err);
    *found = (resolved_target){SECTION_MESH, &sections[SECTION_MESH],
                               tables_find_entry(t, ENTRY_MESH, mesh, err)};
    return found->row == NO_ROW ? PH_UNKNOWN_NAME : PH_OK;
}

static object_fields get_object_fields(const tables *t, uint32_t slot) {
    const ph_transform transform = tables_transform(t, slot);
    return (object_fields){transform.at, tables_get_angles(t, slot), transform.scale,
                           *TABLES_READ(t, COLUMN_LOOK, ph_look, slot),
                           *tables_get_parameters(t, slot)};
}

static ph_value build_object_value(tables *t, uint32_t slot, ph_arena *arena) {
    const reflect_heap heap = tables_make_heap(t);
    const object_fields fields = get_object_fields(t, slot);
    const ph_value described = reflect_write(&heap, &ph_type_object_fields, &fields, arena);
    ph_member *const members =
        PH_ARENA_NEW(arena, ph_member, described.count + 5 + BUILTIN_COMPONENT_COUNT);
    ph_member *next = members;
    const object_label label = *TABLES_READ(t, COLUMN_LABEL, object_label, slot);
    const uint32_t parent = tables_get_parent(t, slot);
    *next++ = (ph_member){"name", .value = ph_value_text(tables_get_text(t, label.name))};
    if (label.id.id)
        *next++ = (ph_member){"id", .value = ph_value_text(tables_get_text(t, label.id))};
    *next++ = (ph_member){"parent", .value = parent == NO_SLOT
                                                 ? (ph_value){0}
                                                 : ph_value_text(tables_get_name(t, parent))};
    *next++ = (ph_member){
        "position", .value = vector_value(arena, ph_affine_axis(tables_get_matrix(t, slot), 3))};
    for (uint32_t i = 0; i < described.count; i++) *next++ = described.members[i];
    *next++ = (ph_member){"tags", .value = tables_get_tags(t, slot, arena)};
    for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++) {
        const component_descriptor *component = builtin_components[i];
        if (!tables_get_flags(t, component->column, slot)) continue;
        *next++ = (ph_member){component->key,
                              .value = tables_row_to_value(t, component->column, slot, arena)};
    }
    return ph_value_table(members, (uint32_t)(next - members));
}

static ph_status get_member(const ph_value *table, const char *key, ph_value *value,
                            ph_error *err) {
    const ph_value *found = ph_value_at(table, key);
    if (found) {
        *value = *found;
        return PH_OK;
    }
    suggestion search = {.input = key};
    for (uint32_t i = 0; i < table->count; i++)
        suggestion_add_candidate(&search, table->members[i].key);
    return suggestion_error(&search, PH_UNKNOWN_KEY, "key", err);
}

static ph_status get_from_object(const ph_scene *scene, tables *t, uint32_t slot, const char *key,
                                 ph_arena *arena, ph_value *value, ph_error *err) {
    const reflect_heap heap = tables_make_heap(t);
    const char *inner = NULL;
    const component_descriptor *component = component_find(key, &inner);
    if (component && !tables_get_flags(t, component->column, slot))
        return tables_reject_missing(t, slot, component->key, err);
    if (component && component_is_alias(component, inner)) {
        *value = ph_value_float(component->alias.compute(scene, t, slot));
        return PH_OK;
    }
    if (component) {
        return reflect_get(&heap, component->type, store_read(&t->store, component->column, slot),
                           inner, arena, value, err);
    }
    if (text_starts_with(key, "components.")) {
        const ph_value components = scene_get_components(scene, slot, arena);
        return get_member(&components, key + strlen("components."), value, err);
    }
    if (is_node_material_key(scene, t, slot, key)) {
        const ph_value object = node_materials_get(scene, t, slot, arena);
        const char *node = text_strip_prefix(key, "materials.");
        const ph_value *found = node ? ph_value_member(ph_value_member(&object, "materials"), node)
                                     : ph_value_member(&object, key);
        *value = found ? *found : (ph_value){0};
        return PH_OK;
    }
    reflect_location location;
    if (key[0] && reflect_find(&ph_type_object_fields, key, &location, NULL) == PH_OK) {
        const object_fields fields = get_object_fields(t, slot);
        return reflect_get(&heap, &ph_type_object_fields, &fields, key, arena, value, err);
    }
    const ph_value whole = build_object_value(t, slot, arena);
    return get_member(&whole, key, value, err);
}

static ph_value build_layer_value(const tables *t, uint32_t row, ph_arena *arena) {
    const uint32_t mask = TABLES_READ(t, get_entry_column(ENTRY_LAYER), layer_row, row)->collides;
    value_list names = {0};
    for (uint32_t i = 0; i < tables_entry_count(t, ENTRY_LAYER); i++) {
        if (mask >> i & 1)
            ARRAY_PUSH(names, ph_value_text(tables_get_entry_name(t, ENTRY_LAYER, i)));
    }
    return TABLE(arena, MEMBER("collides", list_finish(&names, arena)));
}

ph_status scene_get(const ph_scene *scene, tables *t, const char *target, const char *key,
                    ph_arena *arena, ph_value *value, ph_error *err) {
    if (is_tile_map_target(target) || is_cell_target(target))
        return tile_target_get(scene, t, target, key, arena, value, err);
    resolved_target found;
    ph_status status = resolve_defined_target(t, target, &found, err);
    if (status != PH_OK) return status;
    if (found.id == SECTION_MESH) {
        const ph_value table = scene_get_mesh_table(scene, (ph_mesh_id){found.row + 1});
        status = get_member(&table, key, value, err);
    } else if (found.id == SECTION_LAYER) {
        const ph_value table = build_layer_value(t, found.row, arena);
        status = get_member(&table, key, value, err);
    } else if (found.id == SECTION_OBJECT) {
        status = get_from_object(scene, t, found.row, key, arena, value, err);
    } else if (found.id == SECTION_TERRAIN && is_patch_key(key)) {
        status = heights_get(t, found.row, key, arena, value, err);
    } else {
        const reflect_heap heap = tables_make_heap(t);
        const void *data = store_read(&t->store, section_get_column(found.section), found.row);
        if (found.id == SECTION_TUNABLE) {
            const ph_value whole = tunable_to_table(t, data, arena);
            status = get_member(&whole, text_equal(key, "default") ? "value" : key, value, err);
        } else {
            status = reflect_get(&heap, found.section->type, data, key, arena, value, err);
        }
    }
    if (status != PH_OK) ph_error_locate(err, NULL, (ph_place){0}, key);
    return status;
}
