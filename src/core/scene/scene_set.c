// Sets values by target and key, with the same validation as a load.
#include "core/scene/target_lookup.h"

#include "base/strings.h"
#include "core/reflect/field.h"
#include "core/scene/height_tiles.h"
#include "core/scene/node_materials.h"
#include "core/scene/tile_targets.h"
#include "core/scene/tunable_values.h"

typedef struct edit {
    const ph_scene *scene;
    tables *tables;
    uint32_t row;
    const char *key;
    const ph_value *value;
    bool live;
    scene_edit_effect *edited;
} edit;

static ph_status expect_name(const edit *e, bool may_be_none, ph_error *err) {
    const reflect_heap heap = tables_make_heap(e->tables);
    if (e->value->kind == PH_VALUE_NONE && !may_be_none)
        return ph_error_set(err, PH_MISSING, "this key is required");
    return field_read(&heap, e->key, &(ph_field){.type = &ph_type_ph_text}, NULL, e->value, false,
                      err);
}

static ph_status set_label(const edit *e, ph_error *err) {
    const bool is_name = text_equal(e->key, "name");
    ph_status status = expect_name(e, !is_name, err);
    if (status != PH_OK) return status;
    const object_label label = *TABLES_READ(e->tables, COLUMN_LABEL, object_label, e->row);
    char unchanged[MAX_TEXT_BYTES + 1];
    TEXT_COPY(unchanged, tables_get_text(e->tables, is_name ? label.id : label.name));
    const char *input = e->value->kind == PH_VALUE_TEXT ? e->value->text : NULL;
    const char *other = unchanged[0] ? unchanged : NULL;
    char former[MAX_TEXT_BYTES + 1];
    TEXT_COPY(former, tables_get_text(e->tables, label.name));
    status = tables_name_object(e->tables, e->row, is_name ? input : other, is_name ? other : input,
                                err);
    return status == PH_OK && is_name && tables_is_instance(e->tables, e->row)
               ? tables_rename_instance_members(e->tables, e->row, former, err)
               : status;
}

static ph_status set_parent(const edit *e, ph_error *err) {
    tables *t = e->tables;
    const ph_status status = expect_name(e, true, err);
    if (status != PH_OK) return status;
    const bool is_root = e->value->kind == PH_VALUE_NONE;
    const uint32_t parent = is_root ? NO_SLOT : tables_find_object(t, e->value->text, err);
    if (!is_root && parent == NO_SLOT) return PH_UNKNOWN_NAME;
    if (tables_check_parent(t, e->row, parent, err) != PH_OK) return PH_CONFLICT;
    tables_set_parent(t, e->row, parent);
    tables_refresh_concealed(t, e->row);
    return component_refit_subtree(e->scene, t, e->row, &e->edited->refitted, err);
}

static ph_status set_tags(const edit *e, ph_error *err) {
    const reflect_heap heap = tables_make_heap(e->tables);
    ph_status status =
        field_read(&heap, e->key, &(ph_field){.type = &ph_type_ph_text, .is_list = true}, NULL,
                   e->value, false, err);
    if (status == PH_OK)
        TABLES_WRITE(e->tables, COLUMN_LABEL, object_label, e->row)->tags = (ph_text){0};
    for (uint32_t i = 0; status == PH_OK && i < e->value->count; i++) {
        const ph_value *tag = &e->value->items[i];
        status = tables_set_tag(e->tables, e->row, tag->kind == PH_VALUE_TEXT ? tag->text : "",
                                true, err);
    }
    return status;
}

// `input` is a table of the keys to write.
static ph_status set_component_keys(const edit *e, const component_descriptor *component,
                                    const ph_value *input, ph_error *err) {
    tables *t = e->tables;
    const reflect_heap heap = tables_make_heap(t);
    const bool is_new = !tables_get_flags(t, component->column, e->row);
    void *data = is_new ? tables_add_component(t, component->column, e->row)
                        : store_write(&t->store, component->column, e->row);
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < input->count; i++) {
        const ph_member *member = &input->members[i];
        if (component_is_alias(component, member->key)) continue;
        status = reflect_set(&heap, component->type, data, member->key, &member->value,
                             e->live && !is_new, err);
    }
    const component_context context = {e->scene, t, e->row, is_new ? SOURCE_NEW_TABLE : SOURCE_EDIT,
                                       .specified = input};
    return status == PH_OK ? component_finalize(component, context, data, err) : status;
}

static ph_status set_in_component(const edit *e, const component_descriptor *component,
                                  ph_error *err) {
    const char *inner = e->key + strlen(component->key);
    e->edited->type = component->type;
    if (!tables_get_flags(e->tables, component->column, e->row) &&
        (*inner || e->value->kind == PH_VALUE_NONE)) {
        return tables_reject_missing(e->tables, e->row, component->key, err);
    }
    if (*inner) {
        const ph_member member = {inner + 1, .value = *e->value};
        const ph_value input = ph_value_table(&member, 1);
        return set_component_keys(e, component, &input, err);
    }
    if (e->value->kind == PH_VALUE_NONE) {
        tables_remove_component(e->tables, component->column, e->row);
        return PH_OK;
    }
    if (e->value->kind != PH_VALUE_TABLE)
        return ph_error_set(err, PH_WRONG_TYPE, "expected a table, or no value to remove it");
    ph_arena arena = {0};
    const ph_value input = component_convert_table(component, e->value, &arena);
    const ph_status status = set_component_keys(e, component, &input, err);
    ph_arena_free(&arena);
    return status;
}

static ph_status set_node_materials(const edit *e, ph_error *err) {
    if (!e->live)
        return ph_error_set(err, PH_WRONG_STATE, "per-node materials need a new load of the scene");
    ph_arena arena = {0};
    const ph_value object = node_materials_edit(
        node_materials_get(e->scene, e->tables, e->row, &arena), e->key, e->value, &arena);
    const ph_status status = node_materials_set(e->scene, e->tables, e->row, &object, err);
    ph_arena_free(&arena);
    e->edited->type = &ph_type_ph_look;
    return status == PH_OK && text_equal(e->key, "mesh")
               ? component_refit_subtree(e->scene, e->tables, e->row, &e->edited->refitted, err)
               : status;
}

static ph_status set_field(const edit *e, ph_error *err) {
    tables *t = e->tables;
    const reflect_heap heap = tables_make_heap(t);
    ph_transform transform = tables_transform(t, e->row);
    object_fields fields = {.at = transform.at,
                            .scale = transform.scale,
                            .look = *TABLES_READ(t, COLUMN_LOOK, ph_look, e->row),
                            .parameters = *tables_get_parameters(t, e->row)};
    const bool is_mesh = text_equal(e->key, "mesh");
    if (fields.look.atlas.id && key_starts_with(e->key, "region"))
        return ph_error_set(err, PH_CONFLICT, "a sprite's region is that of its animation's frame");
    const ph_status status =
        reflect_set(&heap, &ph_type_object_fields, &fields, e->key, e->value, e->live, err);
    if (status != PH_OK) return status;
    if (key_starts_with(e->key, "parameters")) {
        e->edited->type = &ph_type_ph_parameters;
        return tables_set_parameters(t, e->row, &fields.parameters, err);
    }
    const bool is_rotation = text_equal(e->key, "rotate");
    const bool is_scale = text_equal(e->key, "scale");
    if (is_rotation) {
        tables_set_angles(t, e->row, fields.rotate);
    } else if (is_scale || text_equal(e->key, "at")) {
        tables_set_transform(t, e->row,
                             (ph_transform){fields.at, transform.rotation, fields.scale});
    } else {
        e->edited->type = &ph_type_ph_look;
        *TABLES_WRITE(t, COLUMN_LOOK, ph_look, e->row) = fields.look;
        if (text_equal(e->key, "hidden")) tables_refresh_concealed(t, e->row);
    }
    return is_mesh || is_rotation || is_scale
               ? component_refit_subtree(e->scene, t, e->row, &e->edited->refitted, err)
               : PH_OK;
}

static ph_status set_in_object(const edit *e, ph_error *err) {
    const char *key = e->key;
    e->edited->slot = e->row;
    const bool is_instance = tables_is_instance(e->tables, e->row);
    if (is_instance && check_instance_key(key, err) != PH_OK) return PH_CONFLICT;
    const component_descriptor *component = component_find(key, NULL);
    if (component) return set_in_component(e, component, err);
    if (text_equal(key, "parent")) return set_parent(e, err);
    if (text_equal(key, "name") || text_equal(key, "id") || text_equal(key, "tags")) {
        e->edited->type = &ph_type_object_label;
        return key[0] == 't' ? set_tags(e, err) : set_label(e, err);
    }
    if (text_equal(key, "position"))
        return ph_error_set(err, PH_UNKNOWN_KEY, "position follows from the parents; set \"at\"");
    if (is_node_material_key(e->scene, e->tables, e->row, key)) return set_node_materials(e, err);
    return set_field(e, err);
}

// A mover's objects are fixed during play, but one that was deleted can be put back in its
// position.
static bool restores_moved_objects(const edit *e, const ph_mover *mover) {
    uint32_t count = 0;
    const ph_object *objects =
        tables_list_read(e->tables, &ph_type_ph_object, mover->objects.list, &count);
    if (!text_equal(e->key, "objects") || e->value->kind != PH_VALUE_ARRAY ||
        e->value->count != count)
        return false;
    bool has_deleted = false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = tables_find_slot(e->tables, objects[i]);
        const ph_value *name = &e->value->items[i];
        has_deleted |= slot == NO_SLOT;
        if (slot != NO_SLOT && (name->kind != PH_VALUE_TEXT ||
                                tables_find_object(e->tables, name->text, NULL) != slot))
            return false;
    }
    return has_deleted;
}

// Only an entry that this play has added, since prefabs and game code find the others by name.
static ph_status rename_entry(const edit *e, const section *s, ph_error *err) {
    const char *name = tables_get_entry_name(e->tables, s->entry, e->row);
    if (s == &sections[SECTION_TUNABLE] || strchr(name, '/') ||
        tables_find_entry(&e->scene->tables, s->entry, name, NULL) != NO_ROW) {
        return ph_error_set(err, PH_WRONG_STATE,
                            "the running game finds a %s by its name; stop before renaming it",
                            s->target);
    }
    const ph_status status = expect_name(e, false, err);
    if (status != PH_OK) return status;
    char id[MAX_TEXT_BYTES + 1];
    TEXT_COPY(id, tables_get_text(e->tables, tables_get_label(e->tables, s->entry, e->row)->id));
    const char *const names[] = {e->value->text, id[0] ? id : NULL};
    return tables_rename_entry(e->tables, s->entry, e->row, names, err);
}

static ph_status set_in_entry(const edit *e, const section *s, ph_error *err) {
    const reflect_heap heap = tables_make_heap(e->tables);
    void *data = store_write(&e->tables->store, section_get_column(s), e->row);
    e->edited->type = s->type;
    if (e->live && s->form != FORM_SINGLE && text_equal(e->key, "name"))
        return rename_entry(e, s, err);
    if (s == &sections[SECTION_LAYER])
        return ph_error_set(err, PH_WRONG_STATE, "a layer can't change during play; stop first");
    if (s == &sections[SECTION_TERRAIN] && is_patch_key(e->key))
        return heights_set(e->tables, e->row, e->key, e->value, err);
    if (s == &sections[SECTION_TERRAIN] && !e->live && heights_depend_on(e->key))
        return ph_error_set(err, PH_WRONG_STATE, "changes only in its file, with a new load");
    if (s == &sections[SECTION_TUNABLE] &&
        (text_equal(e->key, "value") || text_equal(e->key, "default"))) {
        return tunable_set(data, e->key, e->value, err);
    }
    if (s == &sections[SECTION_TUNABLE] && text_equal(e->key, "type")) {
        return ph_error_set(err, PH_WRONG_STATE, "a tunable's type changes only in its file");
    }
    const bool live =
        e->live && !(s == &sections[SECTION_MOVER] && restores_moved_objects(e, data));
    const ph_status status = reflect_set(&heap, s->type, data, e->key, e->value, live, err);
    return status == PH_OK && s->validate ? s->validate(e->tables, data, err) : status;
}

static const char *get_reload_message(bool live) {
    return live ? "can't change during play; stop first"
                : "changes only in its file, with a new load";
}

ph_status scene_set(const ph_scene *scene, tables *t, const char *target, const char *key,
                    const ph_value *value, bool live, scene_edit_effect *edited, ph_error *err) {
    if (is_tile_map_target(target) || is_cell_target(target))
        return set_key_error(err, PH_WRONG_STATE, key, "%s", get_reload_message(live));
    resolved_target found;
    ph_status status = resolve_target(t, target, &found, err);
    if (status != PH_OK) return status;
    if (!key[0]) return ph_error_set(err, PH_MISSING, "name the key to set");
    *edited = (scene_edit_effect){.slot = NO_SLOT};
    const edit e = {scene, t, found.row, key, value, live, edited};
    // The tables do not store these keys, so only the pending patch holds their live values.
    if (section_accepts_unrendered(found.section, key)) {
        edited->type = found.id == SECTION_OBJECT ? &ph_type_object_label : found.section->type;
        if (live) return PH_OK;
        return set_key_error(err, PH_WRONG_STATE, key, "changes only in its file, with a new load");
    }
    status =
        found.id == SECTION_OBJECT ? set_in_object(&e, err) : set_in_entry(&e, found.section, err);
    if (status == PH_UNKNOWN_KEY && section_has_key(found.section, key) && !strchr(key, '.')) {
        status = ph_error_set(err, PH_WRONG_STATE, "%s", get_reload_message(live));
    }
    if (status != PH_OK) ph_error_locate(err, NULL, (ph_place){0}, key);
    return status;
}
