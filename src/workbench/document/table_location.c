#include "workbench/document/table_location.h"

#include "base/qualified_targets.h"

enum { MAX_KEY_PARTS = 12 };

const char *find_section_key(const char *target, bool *is_listed) {
    static const struct {
        const char *target, *key;
        bool is_listed;
    } kinds[] = {
        {"object:", "object", true},       {"light:", "light", true},
        {"mover:", "mover", true},         {"rig:", "rig", true},
        {"terrain:", "terrain", true},     {"sound:", "sound", false},
        {"material:", "materials", false}, {"tunable:", "tunables", false},
        {"mesh:", "mesh", false},          {"tiles:", "tiles", true},
        {"layer:", "layers", false},
    };
    for (size_t i = 0; i < PH_COUNT(kinds); i++) {
        if (!text_starts_with(target, kinds[i].target)) continue;
        *is_listed = kinds[i].is_listed;
        return kinds[i].key;
    }
    return NULL;
}

static const char *get_full_name(const ph_origin *origin, ph_arena *arena) {
    const char *name = origin->name ? origin->name : "";
    return origin->placement ? ph_arena_format(arena, "%s/%s", origin->placement, name) : name;
}

static toml_path get_table_path(const ph_origin *origin, const char *target, const char *name) {
    const toml_path path = path_key((toml_path){0}, origin->table);
    bool is_listed = false;
    if (find_section_key(target, &is_listed) && is_listed) return path_index(path, origin->index);
    return name ? path_key(path, name) : path;
}

// Returns the id of a target that a prefab defines, or NULL.
static const char *get_written_id(document *doc, const ph_origin *origin, const char *target,
                                  ph_arena *arena) {
    if (!origin->placement || text_equal(origin->table, "tiles")) return NULL;
    const toml_path path = path_key(get_table_path(origin, target, origin->name), "id");
    const ph_value *id = file_get_value(document_find(doc, origin->file), &path, arena);
    return id && id->kind == PH_VALUE_TEXT ? id->text : NULL;
}

ph_status locate_table(document *doc, const char *target, ph_arena *arena, table_location *found,
                       ph_error *err) {
    ph_origin origin;
    const ph_status status = ph_scene_origin(doc->scene, target, &origin, err);
    if (status == PH_MISSING && !strchr(target, ':')) {
        origin = (ph_origin){.file = ph_scene_project(doc->scene)->scene_file, .table = target};
    } else if (status != PH_OK) {
        return status;
    }
    const char *name = get_full_name(&origin, arena);
    *found =
        (table_location){.name = origin.name ? ph_arena_format(arena, "%s", origin.name) : NULL};
    const char *id = get_written_id(doc, &origin, target, arena);
    while (origin.placement) {
        const char *outer = origin.placement;
        ph_scene_origin(doc->scene, format_object_target(arena, outer), &origin, NULL);
        found->inner = name + strlen(outer) + 1;
    }
    if (get_prefab_member(target)) {
        const char *rest = get_prefab_member(target) + strlen(name);
        if (rest[0]) found->inner = rest + (rest[0] == '/');
    } else if (parse_object_target(target) && text_equal(origin.table, "tiles")) {
        found->inner =
            ph_arena_format(arena, "%s", name + (strrchr(origin.name, '[') - origin.name));
    }
    if (id) {
        const int scope_length = (int)(strlen(found->inner) - strlen(found->name));
        found->inner_id = ph_arena_format(arena, "%.*s%s", scope_length, found->inner, id);
    }
    found->file = document_find(doc, origin.file);
    found->table = get_table_path(&origin, found->inner ? "object:" : target, found->name);
    return PH_OK;
}

// An override's key may be split across nested tables in any way. Extends `path` with the split
// that the file uses.
static bool find_written_key(const open_file *file, const char *key, toml_path *path,
                             ph_arena *arena) {
    if (path->count == MAX_PATH_PARTS - MAX_KEY_PARTS) return false;
    for (size_t length = strcspn(key, ".");; length += 1 + strcspn(key + length + 1, ".")) {
        toml_path deeper = path_key(*path, ph_arena_text(arena, key, length));
        if (file_has_value(file, &deeper) &&
            (!key[length] || find_written_key(file, key + length + 1, &deeper, arena))) {
            *path = deeper;
            return true;
        }
        if (!key[length]) return false;
    }
}

ph_status resolve_key_path(const table_location *location, const char *key, ph_arena *arena,
                           toml_path *path, ph_error *err) {
    *path = location->table;
    if (location->inner) {
        const char *flat = ph_arena_format(arena, "%s.%s", location->inner, key);
        *path = path_key(*path, "set");
        // An override by id takes precedence over one by name.
        if (location->inner_id &&
            find_written_key(location->file,
                             ph_arena_format(arena, "%s.%s", location->inner_id, key), path, arena))
            return PH_OK;
        if (!find_written_key(location->file, flat, path, arena)) *path = path_key(*path, flat);
        return PH_OK;
    }
    const ph_value *written = file_get_value(location->file, path, arena);
    // What follows "materials." is one node's name, which may contain dots.
    const bool names_node = text_starts_with(key, "materials.");
    for (char *rest = ph_arena_format(arena, "%s", key); rest;) {
        const char *part =
            strsep(&rest, names_node && path->count > location->table.count ? "" : ".");
        if (!part[0] || path->count == MAX_KEY_PARTS)
            return ph_error_set(err, PH_UNKNOWN_KEY, "there is no such key");
        if (written && written->kind != PH_VALUE_TABLE) {
            return ph_error_set(err, PH_UNKNOWN_KEY,
                                "\"%s\" has no keys inside it; give its whole value",
                                path->parts[path->count - 1].key);
        }
        written = ph_value_member(written, part);
        *path = path_key(*path, part);
    }
    return PH_OK;
}

bool is_written(const table_location *location, const char *key, ph_arena *arena) {
    toml_path path;
    return resolve_key_path(location, key, arena, &path, NULL) == PH_OK &&
           file_has_value(location->file, &path);
}

ph_status locate_key(document *doc, const char *target, const char *key, ph_arena *arena,
                     table_location *found, ph_error *err) {
    const ph_status status = locate_table(doc, target, arena, found, err);
    if (status != PH_OK || strchr(target, ':') || is_written(found, key, arena)) return status;
    table_location other = *found, only = *found;
    uint32_t count = 0;
    for (uint32_t i = 0; i < doc->files.count; i++) {
        other.file = doc->files.items[i];
        if (other.file->is_heights || !document_uses(doc, other.file->path) ||
            !is_written(&other, key, arena))
            continue;
        only = other;
        count++;
    }
    // If several files set the key, it is written to the last file, which overrides them all.
    if (count == 1) *found = only;
    return PH_OK;
}

static bool apply_change(document *doc, open_file *file, const file_part *part, bool changes,
                         text_change *change) {
    if (changes)
        document_splice(doc, file, file_part_locate(part, change->removed),
                        ph_buffer_bytes(&change->inserted));
    ph_buffer_free(&change->inserted);
    return changes;
}

static bool remove_first(document *doc, open_file *file, const toml_path *path, ph_arena *arena) {
    const file_part part = file_find_part(file, path, false, arena);
    text_change change = {0};
    return apply_change(doc, file, &part, rewrite_remove(&part.view, &part.path, &change), &change);
}

bool remove_value(document *doc, open_file *file, const toml_path *path, ph_arena *arena) {
    if (path->parts[path->count - 1].key) {
        bool removed = false;
        while (remove_first(doc, file, path, arena)) removed = true;
        return removed;
    }
    // Removing an array item shifts the later indices, so its separately written subtables must be
    // removed first.
    const bool is_contiguous =
        file->text.object_count > 0 && text_equal(path->parts[0].key, "object");
    const ph_value *table = is_contiguous ? NULL : file_get_value(file, path, arena);
    for (uint32_t i = 0; table && table->kind == PH_VALUE_TABLE && i < table->count; i++) {
        const toml_path inner = path_key(*path, table->members[i].key);
        if (table->members[i].value.kind >= PH_VALUE_ARRAY) remove_value(doc, file, &inner, arena);
    }
    return remove_first(doc, file, path, arena);
}

void rename_key(document *doc, open_file *file, const toml_path *path, const char *new_key,
                ph_arena *arena) {
    for (bool has_more = !text_equal(path->parts[path->count - 1].key, new_key); has_more;) {
        const file_part part = file_find_part(file, path, false, arena);
        text_change change = {0};
        has_more =
            apply_change(doc, file, &part,
                         rewrite_rename_key(&part.view, &part.path, new_key, &change), &change);
    }
}

static bool contains_tables(const ph_value *value) {
    return value->kind == PH_VALUE_TABLE || (value->kind == PH_VALUE_ARRAY && value->count > 0 &&
                                             value->items[0].kind == PH_VALUE_TABLE);
}

void write_value(document *doc, open_file *file, const toml_path *path, const ph_value *value,
                 bool as_floats, ph_arena *arena) {
    if (value->kind == PH_VALUE_NONE) {
        remove_value(doc, file, path, arena);
        return;
    }
    const ph_value *old = file_get_value(file, path, arena);
    if (old && old->kind == PH_VALUE_TABLE && value->kind == PH_VALUE_TABLE &&
        path->count < MAX_PATH_PARTS) {
        for (uint32_t i = 0; i < value->count; i++) {
            const toml_path inner = path_key(*path, value->members[i].key);
            write_value(doc, file, &inner, &value->members[i].value, as_floats, arena);
        }
        return;
    }
    if (old && contains_tables(old)) {
        // It may be written as header sections, which can't be replaced by one inline value.
        if (values_identical(old, value)) return;
        remove_value(doc, file, path, arena);
        old = NULL;
    }
    const file_part part = file_find_part(file, path, false, arena);
    text_change change = {0};
    apply_change(doc, file, &part,
                 rewrite_set(&part.view, &part.path, old, value, as_floats, &change), &change);
}

void append_table(document *doc, open_file *file, const toml_path *array, const ph_value *table,
                  ph_arena *arena) {
    const file_part part = file_find_part(file, array, true, arena);
    text_change change = {0};
    apply_change(doc, file, &part, rewrite_append(&part.view, &part.path, table, &change), &change);
}

const ph_value *document_get_table(document *doc, const char *target, ph_arena *arena) {
    table_location location;
    if (locate_table(doc, target, arena, &location, NULL) != PH_OK || location.inner) return NULL;
    return file_get_value(location.file, &location.table, arena);
}

const ph_value *document_get_written(document *doc, const char *target, const char *key,
                                     ph_arena *arena) {
    table_location location;
    toml_path path;
    if (locate_key(doc, target, key, arena, &location, NULL) != PH_OK ||
        resolve_key_path(&location, key, arena, &path, NULL) != PH_OK)
        return NULL;
    const ph_value *written = file_get_value(location.file, &path, arena);
    ph_origin origin;
    if (written || !location.inner || ph_scene_origin(doc->scene, target, &origin, NULL) != PH_OK ||
        text_equal(origin.table, "tiles"))
        return written;
    // Without an override, use the prefab's value.
    location = (table_location){document_find(doc, origin.file),
                                .table = get_table_path(&origin, target, location.name)};
    return resolve_key_path(&location, key, arena, &path, NULL) == PH_OK
               ? file_get_value(location.file, &path, arena)
               : NULL;
}
