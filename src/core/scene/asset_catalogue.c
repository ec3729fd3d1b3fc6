// Registers the materials, meshes and images that a unit's objects refer to.
#include "core/scene/scene_loader.h"

#include "base/file_kinds.h"
#include "base/hash_functions.h"
#include "core/scene/shader_import.h"

// Returns "FILE:NAME", used for a prefab's entry when another file defines `name`.
static const char *qualify_name(loader *l, const source_unit *u, const char *name) {
    return ph_arena_format(&l->arena, "%s:%s", u->path, name);
}

void catalogue_import_image(loader *l, path_reference m) {
    if (tables_find_entry(l->tables, ENTRY_IMAGE, m.path->text, NULL) != NO_ROW) return;
    const uint32_t asset_index = import_asset(l, m, PH_ASSET_IMAGE);
    if (asset_index != NO_ASSET) add_image(l, m.path->text, true, (image_source){asset_index, 0});
}

static void import_font(loader *l, path_reference m) {
    if (!m.path->text[0] || scene_find_font(l->scene, m.path->text)) return;
    const uint32_t asset_index = import_asset(l, m, PH_ASSET_FONT);
    if (asset_index != NO_ASSET) assets_add_font(l->assets, m.path->text, asset_index);
}

static bool is_font_field(const ph_type *type, const ph_field *field) {
    return type == &ph_type_ph_material &&
           keys_contain(KEYS("font", "fallback_font", "fallback_font_2"), field->key);
}

void catalogue_import_images(loader *l, const reflect_reader *r, const char *prefix,
                             const ph_type *type, const ph_value *table) {
    for (const ph_field *field = type->fields; field != type->fields + type->field_count; field++) {
        const bool is_image = field->type == &ph_type_ph_image_id;
        if ((!is_image && !is_font_field(type, field)) || !find_member_text(table, field->key))
            continue;
        const dotted_key key = join_key(prefix, field->key);
        (is_image ? catalogue_import_image : import_font)(
            l, (path_reference){r, key.text, ph_value_member(table, field->key)});
    }
}

void catalogue_import_image_paths(loader *l, const ph_value *value) {
    for (uint32_t i = 0; i < value->count; i++) {
        catalogue_import_image_paths(l, value->kind == PH_VALUE_ARRAY ? &value->items[i]
                                                                      : &value->members[i].value);
    }
    if (value->kind != PH_VALUE_TEXT || !has_file_kind(value->text, PROJECT_FILE_IMAGE)) return;
    ph_problems ignored = {0};
    catalogue_import_image(l, (path_reference){&(reflect_reader){.problems = &ignored}, "", value});
    ph_problems_free(&ignored);
}

static source_definition hash_definition(const source_table *p) {
    ph_buffer table = {0};
    ph_value_encode(&p->table, &table);
    const source_definition definition = {hash_bytes(p->name, strlen(p->name), p->section),
                                          hash_bytes(table.data, table.size, 0)};
    ph_buffer_free(&table);
    return definition;
}

// An entry that was added during play has no definition: the editor adds a file's entries before
// the prefabs that define them.
static bool is_defined_identically(const loader *l, source_definition definition) {
    for (uint32_t i = 0; i < l->source->definitions.count; i++) {
        const source_definition *earlier = &l->source->definitions.items[i];
        if (earlier->name_hash == definition.name_hash)
            return earlier->table_hash == definition.table_hash;
    }
    return l->is_live;
}

// Returns NO_ROW on error, or if an earlier file defines a prefab's entry identically.
static uint32_t add_entry(loader *l, const source_unit *u, const source_table *p, bool is_prefab,
                          bool *renamed) {
    const section *s = &sections[p->section];
    const bool name_in_use =
        is_prefab && tables_find_entry(l->tables, s->entry, p->name, NULL) != NO_ROW;
    if (name_in_use && is_defined_identically(l, hash_definition(p))) return NO_ROW;
    if (!name_in_use && p->text) ARRAY_PUSH(l->source->definitions, hash_definition(p));
    *renamed |= name_in_use;
    // A scene exported from a play already contains its prefabs' entries.
    if (name_in_use &&
        tables_find_entry(l->tables, s->entry, qualify_name(l, u, p->name), NULL) != NO_ROW)
        return NO_ROW;
    ph_error err;
    const uint32_t row =
        tables_add_entry(l->tables, s->entry, name_in_use ? qualify_name(l, u, p->name) : p->name,
                         name_in_use && p->id ? qualify_name(l, u, p->id) : p->id, true, &err);
    const reflect_reader r = make_reader(l, p->text);
    if (row == NO_ROW) {
        report_problem(&r, &err, p->table.place, join_key(s->key, p->name).text);
    } else if (p->text || !l->is_live) { // a live edit's entry has no origin
        const uint16_t scope_length = name_in_use ? (uint16_t)(strlen(u->path) + 1) : 0;
        source_set_origin(l->source, p->section, row,
                          (source_origin){p->text, NULL, p->table.place, p->index, NO_SLOT,
                                          .scope_length = scope_length});
    }
    return row;
}

static void read_material(loader *l, const source_table *p, uint32_t row) {
    const section *s = &sections[SECTION_MATERIAL];
    const reflect_reader r = make_reader(l, p->text);
    const dotted_key prefix = join_key(s->key, p->name);
    catalogue_import_images(l, &r, prefix.text, s->type, &p->table);
    import_shader_keys(l, &r, prefix.text, SECTION_MATERIAL, &p->table);
    ph_material material = PH_DEFAULT(ph_material);
    reflect_read(&r, prefix.text, s->type, &material, &p->table, s->other_keys);
    *TABLES_WRITE(l->tables, get_entry_column(ENTRY_MATERIAL), ph_material, row) = material;
}

const char *catalogue_resolve_name(loader *l, const source_unit *u, entry_kind kind,
                                   const char *name) {
    const char *qualified_name = u->path ? qualify_name(l, u, name) : name;
    return tables_find_entry(l->tables, kind, qualified_name, NULL) != NO_ROW ? qualified_name
                                                                              : name;
}

static void rename_reference(loader *l, const source_unit *u, entry_kind kind, ph_value *table,
                             const char *key) {
    if (!find_member_text(table, key)) return;
    ph_value name = *ph_value_member(table, key);
    name.text = catalogue_resolve_name(l, u, kind, name.text);
    *table = sorted_table_with(&l->arena, table, (ph_member){key, name.place, name});
}

// Points the references in a prefab's `object` at the prefab's renamed entries.
static void apply_renames(loader *l, const source_unit *u, ph_value *object) {
    rename_reference(l, u, ENTRY_MESH, object, "mesh");
    rename_reference(l, u, ENTRY_MATERIAL, object, "material");
    const ph_value *by_node = ph_value_member(object, "materials");
    if (!by_node || by_node->kind != PH_VALUE_TABLE) return;
    ph_value renamed = ph_value_copy(&l->arena, by_node);
    for (ph_member *member = (ph_member *)renamed.members;
         member != renamed.members + renamed.count; member++) {
        ph_value *name = &member->value;
        if (name->kind == PH_VALUE_TEXT)
            name->text = catalogue_resolve_name(l, u, ENTRY_MATERIAL, name->text);
    }
    *object =
        sorted_table_with(&l->arena, object, (ph_member){"materials", renamed.place, renamed});
}

void catalogue_add_unit(loader *l, source_unit *u, const path_reference *fallback, bool is_prefab) {
    source_table *const end = u->tables + u->table_count;
    bool renamed = false;
    for (const source_table *p = u->tables; p != end; p++) {
        const uint32_t row =
            p->section == SECTION_MATERIAL ? add_entry(l, u, p, is_prefab, &renamed) : NO_ROW;
        if (row != NO_ROW) read_material(l, p, row);
    }
    ph_material_id own_fallback = l->fallback;
    if (fallback) {
        ph_error err;
        const char *name = catalogue_resolve_name(l, u, ENTRY_MATERIAL, fallback->path->text);
        own_fallback.id = tables_find_entry(l->tables, ENTRY_MATERIAL, name, &err) + 1;
        if (own_fallback.id == 0)
            report_problem(fallback->reader, &err, fallback->path->place, fallback->key);
    }
    for (const source_table *p = u->tables; p != end; p++) {
        if (p->section == SECTION_MESH && add_entry(l, u, p, is_prefab, &renamed) != NO_ROW) {
            add_mesh(l, p, u, own_fallback);
        }
    }
    if (!is_prefab) {
        l->fallback = own_fallback;
        if (fallback)
            l->source->fallback = ph_arena_format(&l->source->arena, "%s", fallback->path->text);
        add_builtin_meshes(l);
    }
    for (source_table *p = u->tables; renamed && p != end; p++) {
        if (p->section == SECTION_OBJECT) apply_renames(l, u, &p->table);
    }
}

void catalogue_add_table(loader *l, const source_table *p) {
    static const source_unit no_unit = {0};
    const uint32_t row = add_entry(l, &no_unit, p, false, &(bool){false});
    if (row == NO_ROW) return;
    if (p->section == SECTION_MATERIAL) {
        read_material(l, p, row);
    } else {
        add_mesh(l, p, &no_unit, l->fallback);
    }
}
