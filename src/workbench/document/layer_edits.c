// Edits to the [layers] table of project.toml, which lists each colliding pair on both sides.
#include "workbench/document/edit_batch.h"

#include "base/located_error.h"
#include "base/qualified_targets.h"
#include "base/value_literals.h"

static toml_path get_layers_path(void) { return path_key((toml_path){0}, "layers"); }

static ph_value read_layers(batch *b, open_file *project) {
    const toml_path path = get_layers_path();
    const ph_value *layers = file_get_value(project, &path, &b->arena);
    return layers ? *layers : ph_value_table(NULL, 0);
}

static bool lists_layer(const ph_value *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (text_equal(get_text(&list->items[i], ""), name)) return true;
    }
    return false;
}

// Makes each other layer list `name` exactly if `collides` lists that layer.
static void mirror_collisions(batch *b, open_file *project, const char *name, ph_value collides) {
    const ph_value layers = read_layers(b, project);
    for (const ph_member *layer = layers.members; layer != layers.members + layers.count; layer++) {
        const bool is_listed = lists_layer(&collides, layer->key);
        if (text_equal(layer->key, name) || is_listed == lists_layer(&layer->value, name)) continue;
        value_list names = {0};
        for (uint32_t i = 0; i < layer->value.count; i++) {
            if (!text_equal(get_text(&layer->value.items[i], ""), name))
                ARRAY_PUSH(names, layer->value.items[i]);
        }
        if (is_listed) ARRAY_PUSH(names, ph_value_text(name));
        const ph_value list = list_finish(&names, &b->arena);
        const toml_path path = path_key(get_layers_path(), layer->key);
        write_value(b->doc, project, &path, &list, false, &b->arena);
    }
}

static ph_status write_collisions(batch *b, open_file *project, const char *name,
                                  ph_value collides) {
    if (collides.kind != PH_VALUE_ARRAY)
        return set_key_error(b->err, PH_WRONG_TYPE, "collides", "expected a list of layer names");
    const uint32_t splice_count = b->doc->open_step.splices.count;
    const toml_path path = get_layers_path();
    const ph_value table = TABLE(&b->arena, MEMBER(name, collides));
    write_value(b->doc, project, &path, &table, false, &b->arena);
    mirror_collisions(b, project, name, collides);
    b->is_behind |= b->doc->open_step.splices.count > splice_count;
    return PH_OK;
}

static ph_status check_layer_key(const batch *b, const char *key) {
    return text_equal(key, "collides")
               ? PH_OK
               : set_key_error(b->err, PH_UNKNOWN_KEY, key, "a layer has only the key `collides`");
}

ph_status batch_create_layer(batch *b, open_file *project, const ph_edit *edit) {
    const char *name = get_name_part(edit->target);
    const ph_value layers = read_layers(b, project);
    if (ph_value_member(&layers, name))
        return ph_error_set(b->err, PH_CONFLICT, "\"%.200s\" already exists", name);
    for (uint32_t i = 0; i < edit->value.count; i++) {
        if (check_layer_key(b, edit->value.members[i].key) != PH_OK) return b->err->code;
    }
    value_list all = {0};
    for (uint32_t i = 0; i < layers.count; i++)
        ARRAY_PUSH(all, ph_value_text(layers.members[i].key));
    ARRAY_PUSH(all, ph_value_text(name));
    const ph_value every_layer = list_finish(&all, &b->arena);
    const ph_value *given = ph_value_member(&edit->value, "collides");
    names_record_creation(b->doc, edit->target);
    b->has_new_names = true;
    return write_collisions(b, project, name, given ? *given : every_layer);
}

ph_status batch_set_layer_key(batch *b, const table_location *location, const ph_edit *edit) {
    if (check_layer_key(b, edit->key) != PH_OK) return b->err->code;
    return write_collisions(b, location->file, location->name,
                            edit->value.kind ? edit->value : ph_value_array(NULL, 0));
}

void batch_unlist_layer(batch *b, const table_location *location) {
    mirror_collisions(b, location->file, location->name, ph_value_array(NULL, 0));
}
