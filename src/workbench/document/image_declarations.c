// Declares the images that game code makes, in project.toml, for each edit that names one.
#include "workbench/document/edit_batch.h"

#include "base/file_kinds.h"
#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "platform/file_query.h"

#include <playhead/animation.h>
#include <playhead/game.h>
#include <playhead/look.h>
#include <playhead/prefab.h>

// A play accepted `name` as an image, so it is generated unless it is the path of a file.
static void declare_image(batch *b, const char *name) {
    open_file *project = document_find(b->doc, "project.toml");
    if (!project || !name[0] || has_file_kind(name, PROJECT_FILE_IMAGE) ||
        os_file_exists(document_get_path(b->doc, name, &b->arena)))
        return;
    const toml_path path = path_key(path_key((toml_path){0}, "project"), "generated_images");
    const ph_value declared = get_array(file_get_value(project, &path, &b->arena), "");
    value_list names = {0};
    for (uint32_t i = 0; i < declared.count; i++) {
        if (text_equal(get_text(&declared.items[i], ""), name)) return;
    }
    for (uint32_t i = 0; i < declared.count; i++) ARRAY_PUSH(names, declared.items[i]);
    ARRAY_PUSH(names, ph_value_text(name));
    const ph_value list = list_finish(&names, &b->arena);
    write_value(b->doc, project, &path, &list, false, &b->arena);
    b->is_behind = b->has_new_names = true;
}

// `value` is that of `key` within a value of `type`.
static void declare_within(batch *b, const ph_type *type, const char *key, const ph_value *value) {
    for (uint32_t i = 0; !key[0] && i < value->count; i++) {
        if (value->kind == PH_VALUE_TABLE)
            declare_within(b, type, value->members[i].key, &value->members[i].value);
        if (value->kind == PH_VALUE_ARRAY) declare_within(b, type, "", &value->items[i]);
    }
    if (type == &ph_type_ph_image_id || type == &ph_type_ph_parameters) {
        declare_image(b, get_text(value, ""));
        return;
    }
    const size_t index_length = strspn(key, "0123456789.");
    for (uint32_t i = 0; i < type->field_count; i++) {
        const char *rest = text_relative_to(key + index_length, type->fields[i].key, '.');
        if (rest) declare_within(b, type->fields[i].type, rest, value);
    }
}

// `key` is within an object's table or, if `is_component`, within its `components`.
static void declare_in_object(batch *b, bool is_component, const char *key, const ph_value *value) {
    for (uint32_t i = 0; !key[0] && value->kind == PH_VALUE_TABLE && i < value->count; i++)
        declare_in_object(b, is_component, value->members[i].key, &value->members[i].value);
    const ph_game *game = b->options.types;
    for (size_t i = 0; is_component && game && i < PH_COUNT(game->components); i++) {
        const ph_type *type = game->components[i].type;
        const char *field_key = type ? text_relative_to(key, type->name, '.') : NULL;
        if (field_key) declare_within(b, type, field_key, value);
    }
    if (is_component) return;
    const char *component_key = text_relative_to(key, "components", '.');
    const char *animation_key = text_relative_to(key, "animation", '.');
    if (component_key) declare_in_object(b, true, component_key, value);
    if (animation_key) declare_within(b, &ph_type_ph_animation, animation_key, value);
}

// `instance` is the table of a created object.
static void declare_in_overrides(batch *b, const ph_value *instance) {
    uint32_t count;
    const ph_override *overrides =
        ph_prefab_list_overrides(b->doc->scene, instance, &b->arena, &count);
    for (uint32_t i = 0; i < count; i++)
        declare_in_object(b, false, overrides[i].key, &overrides[i].value);
}

void batch_declare_images(batch *b, const ph_edit *edits, uint32_t count) {
    for (const ph_edit *edit = edits; edit != edits + count; edit++) {
        if (parse_object_target(edit->target)) {
            declare_in_object(b, false, edit->key, &edit->value);
            if (is_creation(edit)) declare_in_overrides(b, &edit->value);
        } else if (text_starts_with(edit->target, "material:")) {
            declare_within(b, &ph_type_ph_material, edit->key, &edit->value);
        } else if (text_equal(edit->target, "finish")) {
            declare_within(b, &ph_type_ph_finish, edit->key, &edit->value);
        }
    }
}
