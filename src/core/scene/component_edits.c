// A scene's [object.components.Type] tables: those of its source, overlaid with later edits.
#include "core/scene/component_edits.h"

#include "base/strings.h"
#include "core/scene/edited_origins.h"
#include "core/scene/table_reader.h"
#include "core/scene/target_lookup.h"

void source_add_component(scene_source *source, scene_component component) {
    if (map_add(&source->component_types, &source->arena, component.type, 0))
        ARRAY_PUSH(source->first_components, source->components.count);
    ARRAY_PUSH(source->components, component);
}

static const char *share_or_copy_text(ph_arena *arena, const char *text, const char *previous) {
    return previous && text_equal(previous, text) ? previous
                                                  : ph_arena_text(arena, text, strlen(text));
}

void map_value_lines(ph_value *value, line_mapping *map_line, const void *context) {
    value->place.line = map_line(context, value->place.line);
    for (uint32_t i = 0; i < value->count; i++) {
        ph_member *member = value->kind == PH_VALUE_TABLE ? (ph_member *)&value->members[i] : NULL;
        if (member) member->place.line = map_line(context, member->place.line);
        map_value_lines(member ? &member->value : (ph_value *)&value->items[i], map_line, context);
    }
}

uint32_t component_get_line(const scene_component *component, uint32_t line) {
    const ph_scene *scene = component->edited_scene;
    return scene ? scene_shift_line(scene, component->file, line) : line;
}

static uint32_t map_component_line(const void *component, uint32_t line) {
    return component_get_line(component, line);
}

scene_component component_copy(ph_arena *arena, scene_component component,
                               const scene_component *previous) {
    component.type = share_or_copy_text(arena, component.type, previous->type);
    component.file = share_or_copy_text(arena, component.file, previous->file);
    component.scope = share_or_copy_text(arena, component.scope, previous->scope);
    component.fields = ph_value_copy(arena, &component.fields);
    if (component.edited_scene) map_value_lines(&component.fields, map_component_line, &component);
    component.place.line = component_get_line(&component, component.place.line);
    component.edited_scene = NULL;
    return component;
}

uint32_t scene_component_count(const ph_scene *scene) {
    return scene->source->components.count - scene->overlay.removed_components.count +
           scene->overlay.added_components.count;
}

static uint32_t count_added_before(const source_overlay *overlay, uint32_t index) {
    LOWER_BOUND(count, overlay->added_components.count,
                overlay->added_components.items[count].index < index);
    return count;
}

static bool is_added_at(const source_overlay *overlay, uint32_t position, uint32_t index) {
    return position < overlay->added_components.count &&
           overlay->added_components.items[position].index == index;
}

scene_component scene_get_component(const ph_scene *scene, uint32_t index) {
    const source_overlay *overlay = &scene->overlay;
    const uint32_t position = count_added_before(overlay, index);
    if (is_added_at(overlay, position, index))
        return overlay->added_components.items[position].component;
    scene_component component =
        scene->source->components
            .items[get_old_index(&overlay->removed_components, index - position)];
    component.slot -= count_removed_before(&overlay->removed_slots, component.slot);
    component.edited_scene = overlay->line_shifts.count > 0 ? scene : NULL;
    return component;
}

bool scene_get_first_component(const ph_scene *scene, uint32_t type_index, scene_component *first) {
    const scene_source *source = scene->source;
    if (type_index >= source->first_components.count) return false;
    const source_overlay *overlay = &scene->overlay;
    const uint32_t old_index = source->first_components.items[type_index];
    const char *type = source->components.items[old_index].type;
    // No component of the source that precedes this index has the type.
    uint32_t index = old_index - count_removed_before(&overlay->removed_components, old_index);
    for (uint32_t i = 0; i < overlay->added_components.count; i++) {
        const added_component *added = &overlay->added_components.items[i];
        if (added->index < index && text_equal(added->component.type, type)) index = added->index;
    }
    for (; index < scene_component_count(scene); index++) {
        *first = scene_get_component(scene, index);
        if (text_equal(first->type, type)) return true;
    }
    return false;
}

uint32_t scene_count_components_before(const ph_scene *scene, uint32_t slot) {
    LOWER_BOUND(first, scene_component_count(scene), scene_get_component(scene, first).slot < slot);
    return first;
}

ph_value scene_get_components(const ph_scene *scene, uint32_t slot, ph_arena *arena) {
    const uint32_t first = scene_count_components_before(scene, slot);
    const uint32_t count = scene_count_components_before(scene, slot + 1) - first;
    ph_member *members = PH_ARENA_NEW(arena, ph_member, count);
    for (uint32_t i = 0; i < count; i++) {
        scene_component component = scene_get_component(scene, first + i);
        if (component.edited_scene) component = component_copy(arena, component, &component);
        members[i] = (ph_member){component.type, .value = component.fields};
    }
    return ph_value_table(members, count);
}

void components_splice(ph_scene *scene, uint32_t first, uint32_t removed_count,
                       const scene_component *added, uint32_t added_count) {
    source_overlay *overlay = &scene->overlay;
    for (uint32_t index = first + removed_count; index-- > first;) {
        const uint32_t position = count_added_before(overlay, index);
        if (is_added_at(overlay, position, index)) {
            ARRAY_REMOVE(overlay->added_components, position);
        } else {
            add_removal(&overlay->removed_components, index - position);
        }
    }
    const uint32_t position = count_added_before(overlay, first);
    for (uint32_t i = position; i < overlay->added_components.count; i++)
        overlay->added_components.items[i].index += added_count - removed_count;
    scene_component copy = {0};
    for (uint32_t i = 0; i < added_count; i++) {
        copy = component_copy(&overlay->arena, added[i], &copy);
        ARRAY_INSERT(overlay->added_components, position + i, (added_component){first + i, copy});
    }
}

// Returns a none value if `key` passes through a value that is not a table.
static ph_value copy_with_key(ph_arena *arena, const ph_value *table, const char *key,
                              ph_value value) {
    const size_t length = strcspn(key, ".");
    if (table->kind != PH_VALUE_TABLE || length == 0) return (ph_value){0};
    const char *name = ph_arena_text(arena, key, length);
    const ph_value *old = ph_value_member(table, name);
    value.place = old ? old->place : table->place;
    if (key[length])
        value = old ? copy_with_key(arena, old, key + length + 1, value) : (ph_value){0};
    if (value.kind == PH_VALUE_NONE) return value;
    return sorted_table_with(arena, table, (ph_member){name, value.place, value});
}

ph_status components_set(ph_scene *scene, const char *target, const char *key, ph_value value,
                         ph_error *err) {
    resolved_target found;
    const ph_status status = resolve_target(&scene->tables, target, &found, err);
    if (status != PH_OK) return status;
    const uint32_t end =
        found.id == SECTION_OBJECT ? scene_count_components_before(scene, found.row + 1) : 0;
    for (uint32_t i = scene_count_components_before(scene, found.row); i < end; i++) {
        scene_component component = scene_get_component(scene, i);
        const char *inner = text_relative_to(key, component.type, '.');
        if (!inner) continue;
        component.fields = copy_with_key(&scene->overlay.arena, &component.fields, inner, value);
        if (component.fields.kind == PH_VALUE_NONE) continue;
        scene_replace_components(scene, i, 1, &component, 1);
        return PH_OK;
    }
    return ph_error_set(err, PH_WRONG_STATE,
                        "only a key in a table that the file has can be set without loading the "
                        "scene again");
}
