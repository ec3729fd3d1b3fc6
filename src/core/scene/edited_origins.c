#include "core/scene/edited_origins.h"

#include "base/strings.h"
#include "core/scene/component_edits.h"
#include "core/scene/tile_targets.h"

// Each edit copies the overlay, so a longer one is merged into a new source.
enum {
    MAX_LINE_SHIFTS = 1024,
    MAX_APPENDED_ORIGINS = 1024,
    MAX_ADDED_COMPONENTS = 512,
    MAX_REMOVED_SLOTS = 4096,
};

// Returns how many of the overlay's shifts sort at or before `line` of `text`.
static uint32_t count_shifts_through(const source_overlay *overlay, const source_text *text,
                                     uint32_t line) {
    const line_shift *shifts = overlay->line_shifts.items;
    LOWER_BOUND(count, overlay->line_shifts.count,
                shifts[count].text == text ? shifts[count].first_line <= line
                                           : shifts[count].text->index < text->index);
    return count;
}

// Returns the delta of the last of the first `count` shifts, or 0 if that is another file's.
static int32_t get_line_delta(const source_overlay *overlay, const source_text *text,
                              uint32_t count) {
    const line_shift *shifts = overlay->line_shifts.items;
    return count > 0 && shifts[count - 1].text == text ? shifts[count - 1].delta : 0;
}

ph_place scene_shift_position(const ph_scene *scene, const source_text *text, ph_place position) {
    if (!text) return position;
    const uint32_t count = count_shifts_through(&scene->overlay, text, position.line);
    position.line += (uint32_t)get_line_delta(&scene->overlay, text, count);
    return position;
}

uint32_t scene_shift_line(const ph_scene *scene, const char *display_path, uint32_t line) {
    const source_overlay *overlay = &scene->overlay;
    for (uint32_t i = 0; i < overlay->line_shifts.count;) {
        const source_text *text = overlay->line_shifts.items[i].text;
        if (text_equal(text->display_path, display_path))
            return scene_shift_position(scene, text, (ph_place){.line = line}).line;
        i = count_shifts_through(overlay, text, UINT32_MAX);
    }
    return line;
}

source_origin scene_get_origin(const ph_scene *scene, section_id id, uint32_t row) {
    const source_overlay *overlay = &scene->overlay;
    const bool is_object = id == SECTION_OBJECT;
    const uint32_t loaded_count = scene->source->origins[id].count;
    const uint32_t old_row = is_object ? get_old_index(&overlay->removed_slots, row) : row;
    source_origin origin = {0};
    if (old_row < loaded_count) {
        origin = scene->source->origins[id].items[old_row];
        if (origin.instance != NO_SLOT)
            origin.instance -= count_removed_before(&overlay->removed_slots, origin.instance);
        if (is_object && origin.text == overlay->removal_text && !origin.is_tile)
            origin.index -= count_removed_before(&overlay->removed_tables, old_row);
    } else if (is_object && old_row - loaded_count < overlay->appended_origins.count) {
        return overlay->appended_origins.items[old_row - loaded_count];
    } else if (is_object && scene->is_painted) {
        origin = get_painted_origin(scene, row);
    }
    origin.position = scene_shift_position(scene, origin.text, origin.position);
    return origin;
}

void overlay_copy(source_overlay *overlay, const source_overlay *from) {
    added_component copy = {0};
    for (uint32_t i = 0; i < from->added_components.count; i++) {
        const added_component *added = &from->added_components.items[i];
        copy = (added_component){
            added->index, component_copy(&overlay->arena, added->component, &copy.component)};
        ARRAY_PUSH(overlay->added_components, copy);
    }
    ARRAY_APPEND_ALL(overlay->appended_origins, from->appended_origins);
    ARRAY_APPEND_ALL(overlay->line_shifts, from->line_shifts);
    ARRAY_APPEND_ALL(overlay->removed_slots, from->removed_slots);
    ARRAY_APPEND_ALL(overlay->removed_components, from->removed_components);
    ARRAY_APPEND_ALL(overlay->removed_tables, from->removed_tables);
    overlay->removal_text = from->removal_text;
}

void overlay_free(source_overlay *overlay) {
    ARRAY_FREE(overlay->added_components);
    ARRAY_FREE(overlay->appended_origins);
    ARRAY_FREE(overlay->line_shifts);
    ARRAY_FREE(overlay->removed_slots);
    ARRAY_FREE(overlay->removed_components);
    ARRAY_FREE(overlay->removed_tables);
    ph_arena_free(&overlay->arena);
    *overlay = (source_overlay){0};
}

// Relocating one row

static uint32_t relocate_line(const void *context, uint32_t line) {
    const relocation *change = context;
    LOWER_BOUND(count, change->shift_count, change->shifts[count].first_line <= line);
    return count > 0 ? line + (uint32_t)change->shifts[count - 1].delta : line;
}

ph_value copy_to_line(const ph_value *table, uint32_t line, ph_arena *arena) {
    const line_shift shift = {.delta = (int32_t)(line - table->place.line)};
    ph_value copy = ph_value_copy(arena, table);
    map_value_lines(&copy, relocate_line, &(relocation){&shift, .shift_count = 1});
    return copy;
}

// Its fields must be writable. Returns false if it is removed.
static bool relocate_component(const relocation *change, scene_component *component) {
    component->slot = slot_map_apply(&change->slots, component->slot);
    if (text_equal(component->file, change->shifts->text->display_path)) {
        component->place.line = relocate_line(change, component->place.line);
        map_value_lines(&component->fields, relocate_line, change);
    }
    return component->slot != NO_SLOT;
}

// `slot` is NO_SLOT unless it is an object's. Returns false if it is removed.
static bool relocate_origin(const relocation *change, uint32_t slot, source_origin *origin) {
    if (origin->text == change->shifts->text) {
        origin->position.line = relocate_line(change, origin->position.line);
        if (slot != NO_SLOT && !origin->is_tile)
            origin->index -= count_removed_before(&change->removed_tables, slot);
    }
    if (origin->text) origin->instance = slot_map_apply(&change->slots, origin->instance);
    return slot == NO_SLOT || slot_map_apply(&change->slots, slot) != NO_SLOT;
}

// Merging the overlay into a new source

// A decoded scene has none.
static uint32_t count_source_origins(const ph_scene *scene) {
    const uint32_t count = scene->source->origins[SECTION_OBJECT].count;
    return count > 0 ? count - scene->overlay.removed_slots.count : 0;
}

static void copy_origins(scene_source *source, const ph_scene *scene, section_id id,
                         const relocation *change) {
    const bool is_object = id == SECTION_OBJECT;
    const uint32_t count = is_object
                               ? count_source_origins(scene) + scene->overlay.appended_origins.count
                               : scene->source->origins[id].count;
    ARRAY_RESERVE(source->origins[id], count);
    for (uint32_t row = 0; row < count; row++) {
        source_origin origin = scene_get_origin(scene, id, row);
        if (relocate_origin(change, is_object ? row : NO_SLOT, &origin))
            source->origins[id].items[source->origins[id].count++] = origin;
    }
}

// The new source refers only to the loaded one, so successive edits form no chain.
static void replace_source(ph_scene *scene, const relocation *change) {
    scene_source *loaded = scene->source->is_merged ? scene->source->base : scene->source;
    scene_source *source = source_derive(loaded);
    source->is_merged = true;
    ARRAY_APPEND_ALL(source->directories, loaded->directories);
    scene_component component = {0};
    for (uint32_t i = 0; i < scene_component_count(scene); i++) {
        component = component_copy(&source->arena, scene_get_component(scene, i), &component);
        if (relocate_component(change, &component)) source_add_component(source, component);
    }
    for (section_id id = 0; id < SECTION_COUNT; id++) copy_origins(source, scene, id, change);
    for (uint32_t i = 0; i < source->tile_maps.count; i++) {
        const source_table *map = &scene->source->tile_maps.items[i];
        ph_place position = scene_shift_position(scene, map->text, map->table.place);
        if (map->text == change->shifts->text) position.line = relocate_line(change, position.line);
        source->tile_maps.items[i].table.place = position;
    }
    source_release(scene->source);
    scene->source = source;
    overlay_free(&scene->overlay);
}

static void merge_overlay(ph_scene *scene) {
    const line_shift no_shift = {.text = scene->source->texts.items[0]};
    replace_source(scene, &(relocation){&no_shift, .shift_count = 1});
}

static bool has_lost_component_type(const ph_scene *scene) {
    uint32_t type_count = 0;
    while (scene_get_first_component(scene, type_count, &(scene_component){0})) type_count++;
    return type_count < scene->source->first_components.count;
}

void scene_replace_components(ph_scene *scene, uint32_t first, uint32_t removed_count,
                              const scene_component *added, uint32_t added_count) {
    // Only a source lists the component types.
    bool needs_source = false;
    for (uint32_t i = 0; i < added_count; i++)
        needs_source |= !map_has(&scene->source->component_types, added[i].type);
    components_splice(scene, first, removed_count, added, added_count);
    if (needs_source || scene->overlay.added_components.count > MAX_ADDED_COMPONENTS ||
        (removed_count > 0 && has_lost_component_type(scene)))
        merge_overlay(scene);
}

// Extending the overlay

// `first_slot` was that of the first appended object.
static void relocate_added_rows(ph_scene *scene, const relocation *change, uint32_t first_slot) {
    source_overlay *overlay = &scene->overlay;
    uint32_t count = 0;
    for (uint32_t i = 0; i < overlay->appended_origins.count; i++) {
        source_origin origin = overlay->appended_origins.items[i];
        if (relocate_origin(change, first_slot + i, &origin))
            overlay->appended_origins.items[count++] = origin;
    }
    overlay->appended_origins.count = count;
    for (uint32_t i = 0; i < overlay->added_components.count; i++)
        relocate_component(change, &overlay->added_components.items[i].component);
}

// Works backwards, so that each removal leaves the remaining slots as they were. The slots of the
// added rows are not updated.
static void remove_slots(ph_scene *scene, const relocation *change) {
    source_overlay *overlay = &scene->overlay;
    const slot_map *map = &change->slots;
    for (uint32_t slot = map->first + map->count; slot-- > map->first;) {
        if (slot_map_apply(map, slot) != NO_SLOT) continue;
        const uint32_t first = scene_count_components_before(scene, slot);
        components_splice(scene, first, scene_count_components_before(scene, slot + 1) - first,
                          NULL, 0);
    }
    const removal_list *table_slots = &change->removed_tables;
    for (uint32_t slot = count_source_origins(scene); slot-- > map->first;) {
        if (slot_map_apply(map, slot) != NO_SLOT) continue;
        const uint32_t old_slot = add_removal(&overlay->removed_slots, slot);
        if (count_removed_before(table_slots, slot) == count_removed_before(table_slots, slot + 1))
            continue;
        const uint32_t position = count_removed_before(&overlay->removed_tables, old_slot);
        ARRAY_INSERT(overlay->removed_tables, position, old_slot);
    }
    overlay->removal_text = change->shifts->text;
}

// `shift` has a line of the edited text, where the overlay has those of the source.
static void add_line_shift(source_overlay *overlay, line_shift shift) {
    uint32_t index = count_shifts_through(overlay, shift.text, UINT32_MAX);
    uint32_t first_moved_line = UINT32_MAX;
    for (; index > 0; index--) {
        line_shift *later = &overlay->line_shifts.items[index - 1];
        if (later->text != shift.text ||
            later->first_line + (uint32_t)later->delta < shift.first_line)
            break;
        later->delta += shift.delta;
        first_moved_line = later->first_line;
    }
    const int32_t delta = get_line_delta(overlay, shift.text, index);
    const line_shift added = {shift.text, shift.first_line - (uint32_t)delta, delta + shift.delta};
    if (added.first_line < first_moved_line) ARRAY_INSERT(overlay->line_shifts, index, added);
}

static bool fits_overlay(const ph_scene *scene, const relocation *change) {
    const source_overlay *overlay = &scene->overlay;
    const uint32_t slot_count = count_source_origins(scene) + overlay->appended_origins.count;
    const bool removes = change->slots.count > 0;
    return overlay->line_shifts.count + change->shift_count <= MAX_LINE_SHIFTS &&
           overlay->appended_origins.count < MAX_APPENDED_ORIGINS &&
           (!removes ||
            ((!overlay->removal_text || overlay->removal_text == change->shifts->text) &&
             overlay->removed_slots.count + slot_count - tables_slot_count(&scene->tables) <=
                 MAX_REMOVED_SLOTS));
}

static bool reaches_line(const ph_value *value, uint32_t line) {
    for (uint32_t i = 0; i < value->count; i++) {
        if (reaches_line(
                value->kind == PH_VALUE_TABLE ? &value->members[i].value : &value->items[i], line))
            return true;
    }
    return value->place.line >= line;
}

bool scene_relocate(ph_scene *scene, const relocation *change) {
    const line_shift *shift = change->shifts;
    if (change->slots.count == 0 && shift->delta == 0) return true;
    if (reaches_line(&scene->source->moment, shift->first_line)) return false;
    if (!fits_overlay(scene, change)) {
        replace_source(scene, change);
        return true;
    }
    const uint32_t component_count = scene_component_count(scene);
    const uint32_t first_appended_slot = count_source_origins(scene);
    if (change->slots.count > 0) remove_slots(scene, change);
    relocate_added_rows(scene, change, first_appended_slot);
    for (uint32_t i = change->shift_count; i-- > 0;) {
        line_shift added = change->shifts[i];
        added.delta -= i > 0 ? change->shifts[i - 1].delta : 0;
        add_line_shift(&scene->overlay, added);
    }
    if (scene_component_count(scene) < component_count && has_lost_component_type(scene))
        merge_overlay(scene);
    return true;
}
