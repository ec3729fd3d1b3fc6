#include "core/scene/authored_objects.h"

#include "base/file_kinds.h"
#include "base/strings.h"
#include "base/target_syntax.h"
#include "core/scene/edited_origins.h"
#include "core/tables/authored_labels.h"

static bool is_read_once(const scene_source *source, const source_text *text) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->texts.count; i++)
        count += text_equal(source->texts.items[i]->path, text->path);
    return count == 1;
}

uint32_t find_authored_object(const ph_scene *scene, const char *target, source_origin *origin) {
    const char *name = parse_object_target(target);
    const uint32_t slot = name ? tables_find_object(&scene->tables, name, NULL) : NO_SLOT;
    if (slot == NO_SLOT || scene->is_painted ||
        text_ends_with(scene->source->project.scene_file, PREFAB_SUFFIX))
        return NO_SLOT;
    *origin = scene_get_origin(scene, SECTION_OBJECT, slot);
    const bool is_authored = origin->text && origin->instance == NO_SLOT && !origin->is_tile;
    return is_authored && is_read_once(scene->source, origin->text) ? slot : NO_SLOT;
}

slot_range get_table_slots(const ph_scene *scene, uint32_t slot) {
    uint32_t end = slot + 1;
    while (end < tables_slot_count(&scene->tables) &&
           scene_get_origin(scene, SECTION_OBJECT, end).instance != NO_SLOT)
        end++;
    return (slot_range){slot, end - slot};
}

bool is_unused_member_label(const tables *t, const char *label) {
    return !label ||
           (strlen(label) <= MAX_TEXT_BYTES && tables_find_object(t, label, NULL) == NO_SLOT);
}

bool has_exposed_label(const tables *t, const tables *before, slot_range slots) {
    for (uint32_t i = 1; i < slots.count; i++) {
        const label_texts texts = labels_get(before, slots.first + i);
        if (!is_unused_member_label(t, texts.name) || !is_unused_member_label(t, texts.id))
            return true;
    }
    return false;
}

static bool has_solid_descendant(const tables *t, uint32_t root) {
    FOR_EACH_SUBTREE_SLOT (slot, t, root) {
        if (slot != root &&
            (tables_get_flags(t, COLUMN_BODY, slot) || tables_get_flags(t, COLUMN_CHARACTER, slot)))
            return true;
    }
    return false;
}

void clear_body_groups(tables *t, uint32_t slot) {
    for (; slot != NO_SLOT; slot = tables_get_parent(t, slot)) {
        if (tables_is_instance(t, slot)) continue;
        if (!tables_may_contain_bodies(t, slot) || has_solid_descendant(t, slot)) return;
        TABLES_WRITE(t, COLUMN_RECORD, object_record, slot)->flags &= ~(uint32_t)RECORD_BODY_GROUP;
    }
}
