// Moves tables of a scene into a prefab. Their names get the instance's as a prefix, so the
// references among them stay as they are written.
#include "workbench/document/prefab_batch.h"

#include "base/file_kinds.h"
#include "base/qualified_targets.h"
#include "base/text_map.h"
#include "requests/subtree_walk.h"

#include <playhead/prefab.h>

#include <math.h>

typedef struct instance_placement {
    ph_object parent;
    ph_vec3 at;
} instance_placement;

typedef struct table_move {
    batch *batch;
    ph_arena *arena;
    ph_session *session;
    ph_world *world;
    ARRAY(const char *) targets;     // by name
    ARRAY(table_location) locations; // parallel to `targets`
    text_map indices;                // in `targets`
    slot_set objects;                // also the members of the instances among them

    open_file *prefab;
    const char *instance;         // its name
    ph_affine to_instance;        // from world space
    instance_placement placement; // of a new instance
    prefab_request *request;      // likewise, or NULL
} table_move;

static ph_status start_move(table_move *m, batch *b) {
    *m = (table_move){b, &b->arena, .to_instance = PH_AFFINE_IDENTITY};
    m->session = ph_session_create(&(ph_session_desc){.scene = b->doc->scene}, b->err);
    m->world = m->session ? ph_session_world(m->session) : NULL;
    return m->session ? PH_OK : b->err->code;
}

static void free_move(table_move *m) {
    ph_session_destroy(m->session);
    ARRAY_FREE(m->targets);
    ARRAY_FREE(m->locations);
    ARRAY_FREE(m->objects);
}

// Selecting the tables

// Skips a member of a prefab instance, and a sound that the whole project shares.
static void add_target(table_move *m, const char *target) {
    table_location location;
    if (locate_table(m->batch->doc, target, m->arena, &location, NULL) != PH_OK || location.inner ||
        text_equal(location.file->path, "project.toml"))
        return;
    target = replace_target_name(target, location.name, m->arena);
    if (!map_add(&m->indices, m->arena, target, m->targets.count)) return;
    ARRAY_PUSH(m->targets, target);
    ARRAY_PUSH(m->locations, location);
}

static const char *get_object_target(const table_move *m, ph_object object) {
    return format_object_target(m->arena, ph_object_name(m->world, object));
}

static bool is_moved(const table_move *m, ph_object object) {
    return !ph_object_is_none(object) && map_has(&m->indices, get_object_target(m, object));
}

static void add_subtree(table_move *m, ph_object root) {
    FOR_EACH_IN_SUBTREE (m->world, root, object) {
        add_target(m, get_object_target(m, object));
        slot_set_add(&m->objects, object);
    }
}

// The unpacked instance whose name prefixes that of a light, a mover, a sound or a rig, or none.
static ph_object find_owner(const table_move *m, const char *target) {
    char *name = ph_arena_format(m->arena, "%s", get_name_part(target));
    for (char *slash; (slash = strrchr(name, '/'));) {
        *slash = '\0';
        const ph_object object = ph_object_try_find(m->world, name);
        if (!ph_object_is_none(object) && ph_object_is_placement(m->world, object)) return object;
    }
    return (ph_object){0};
}

static bool names_moved_object(const table_move *m, const ph_value *name) {
    return name && name->kind == PH_VALUE_TEXT &&
           slot_set_has(&m->objects, ph_object_try_find(m->world, name->text));
}

// A mover of only these objects, or the sound of a hit on one, is part of them.
static bool is_dependent_entry(const table_move *m, const char *target) {
    ph_value table = {0};
    ph_world_get(m->world, target, "", m->arena, &table);
    const ph_value objects = get_array(&table, "objects");
    bool is_dependent =
        objects.count > 0 || names_moved_object(m, ph_value_member(&table, "object"));
    for (uint32_t i = 0; i < objects.count; i++)
        is_dependent &= names_moved_object(m, &objects.items[i]);
    return is_dependent || is_moved(m, find_owner(m, target));
}

static void add_dependent_entries(table_move *m) {
    for (size_t k = 0; k < PH_COUNT(INSTANCE_ENTRY_KINDS); k++) {
        ph_value names = {0};
        ph_world_names(m->world, INSTANCE_ENTRY_KINDS[k], m->arena, &names);
        for (uint32_t i = 0; i < names.count; i++) {
            const char *target =
                ph_arena_format(m->arena, "%s:%s", INSTANCE_ENTRY_KINDS[k], names.items[i].text);
            if (is_dependent_entry(m, target)) add_target(m, target);
        }
    }
}

// Converting them to the instance's space

static void write_key(const table_move *m, uint32_t index, const char *key, ph_value value) {
    const table_location *location = &m->locations.items[index];
    const toml_path path = path_key(location->table, key);
    write_value(m->batch->doc, location->file, &path, &value, true, m->arena);
}

static ph_vec3 read_vector(const table_move *m, const char *target, const char *key) {
    ph_value value = {0};
    ph_world_get(m->world, target, key, m->arena, &value);
    return ph_v3((float)get_number_or(&value, "0", 0), (float)get_number_or(&value, "1", 0),
                 (float)get_number_or(&value, "2", 0));
}

// Keeps the noise of a float subtraction out of the file. Adding 0 avoids -0.
static float round_coordinate(float number) {
    return (float)(round((double)number * 1e6) / 1e6) + 0;
}

static ph_value round_vector(ph_vec3 v, ph_arena *arena) {
    return vector_value(arena,
                        ph_v3(round_coordinate(v.x), round_coordinate(v.y), round_coordinate(v.z)));
}

static void write_vector(const table_move *m, uint32_t index, const char *key, ph_vec3 value) {
    const ph_vec3 old = read_vector(m, m->targets.items[index], key);
    if (ph_vec3_length(ph_vec3_sub(value, old)) > 1e-6f)
        write_key(m, index, key, round_vector(value, m->arena));
}

// Records that the key for the position of a target has changed by `conversion`.
static void record_conversion(const table_move *m, uint32_t index, const ph_affine *conversion) {
    if (!m->request) return;
    const char *source = m->targets.items[index];
    ph_arena *arena = m->request->arena;
    const char *name = ph_arena_format(arena, "%s/%s", m->instance, get_name_part(source));
    ARRAY_PUSH(m->request->position_changes,
               (position_change){replace_target_name(source, name, arena),
                                 ph_affine_point(conversion, (ph_vec3){0})});
    for (int i = 0; m->request->needs_offsets && i < 3; i++) {
        const ph_vec3 axis = ph_affine_axis(&PH_AFFINE_IDENTITY, i);
        if (ph_vec3_length(ph_vec3_sub(ph_affine_axis(conversion, i), axis)) < 1e-5f) continue;
        ph_error_set(m->batch->err, PH_WRONG_STATE,
                     "a rotated or scaled parent changes the axes of %.200s in the prefab, which "
                     "the running play can't follow; stop first",
                     source);
    }
}

static void convert_mover(const table_move *m, uint32_t index, const ph_affine *to_instance) {
    const char *target = m->targets.items[index];
    ph_value table = {0};
    ph_world_get(m->world, target, "", m->arena, &table);
    const ph_vec3 axis = read_vector(m, target, "axis");
    const ph_vec3 converted = ph_affine_direction(to_instance, axis);
    write_vector(m, index, "axis", converted);
    const float stretch = ph_vec3_length(converted) / ph_vec3_length(axis);
    if (text_equal(get_text(&table, "kind"), "turn")) {
        write_vector(m, index, "pivot",
                     ph_affine_point(to_instance, read_vector(m, target, "pivot")));
    } else if (fabsf(stretch - 1) > 1e-5f) {
        const ph_vec3 travel = ph_vec3_scale(read_vector(m, target, "travel"), stretch);
        write_key(m, index, "travel", ph_value_floats(m->arena, (float[]){travel.x, travel.y}, 2));
    }
}

static void convert_entry(const table_move *m, uint32_t index) {
    const char *target = m->targets.items[index];
    const ph_object owner = find_owner(m, target);
    if (is_moved(m, owner)) return;
    const ph_affine to_world =
        ph_object_is_none(owner) ? PH_AFFINE_IDENTITY : ph_object_matrix(m->world, owner);
    const ph_affine to_instance = ph_affine_mul(&m->to_instance, &to_world);
    const bool is_mover = text_starts_with(target, "mover:"), is_light = parse_light_target(target);
    if (is_mover || is_light) record_conversion(m, index, &to_instance);
    if (is_mover) convert_mover(m, index, &to_instance);
    if (is_light)
        write_vector(m, index, "position",
                     ph_affine_point(&to_instance, read_vector(m, target, "position")));
}

// Moving them

// Copies an object's bytes where the files allow it, which keeps its comments and spelling.
static void copy_table(const table_move *m, uint32_t index, asset_export *assets) {
    const table_location *location = &m->locations.items[index];
    const char *target = m->targets.items[index];
    const ph_value *table = file_get_value(location->file, &location->table, m->arena);
    export_used_assets(assets, &(ph_edit){target, "", *table});
    if (!parse_object_target(target) || location->file->text.object_count == 0 ||
        !m->prefab->text.is_indexed) {
        define_target(m->batch, m->prefab, target, table);
        return;
    }
    const file_part part = file_find_part(location->file, &location->table, false, m->arena);
    text_change change = {0};
    rewrite_remove(&part.view, &part.path, &change);
    const char *text = part.view.text;
    span lines = change.removed;
    lines.start += strspn(text + lines.start, "\r\n");
    const size_t end = m->prefab->text.size;
    const bool lacks_newline = end > 0 && block_text_get_byte(&m->prefab->text, end - 1) != '\n';
    const char *copy = ph_arena_format(m->arena, "%s\n%.*s%s", lacks_newline ? "\n" : "",
                                       (int)(lines.end - lines.start), text + lines.start,
                                       text[lines.end - 1] == '\n' ? "" : "\n");
    document_splice(m->batch->doc, m->prefab, (span){end, end},
                    (ph_bytes){(const uint8_t *)copy, strlen(copy)});
}

// `convert_object` is called for each object, once the references to it are rewritten.
static ph_status move_tables(table_move *m,
                             void (*convert_object)(const table_move *m, uint32_t index)) {
    batch *b = m->batch;
    const char *prefix = ph_arena_format(m->arena, "%s/", m->instance);
    const ph_status status = prefix_references(b->doc, m->targets.items, m->targets.count, prefix,
                                               b->options.types, m->arena, b->err);
    if (status != PH_OK) return status;
    asset_export assets = {b, .file = m->prefab};
    for (uint32_t i = 0; i < m->targets.count; i++) {
        const char *target = m->targets.items[i];
        (parse_object_target(target) ? convert_object : convert_entry)(m, i);
        copy_table(m, i, &assets);
        const char *name = ph_arena_format(m->arena, "%s%s", prefix, get_name_part(target));
        names_record_rename(b->doc, &(ph_edit){target, "name", ph_value_text(name)});
    }
    batch_remove_tables(b, m->locations.items, m->locations.count);
    return PH_OK;
}

// Added children

static void convert_added_child(const table_move *m, uint32_t index) {
    const table_location *location = &m->locations.items[index];
    const ph_value written = table_without(
        m->arena, *file_get_value(location->file, &location->table, m->arena), "name");
    const ph_instance_member member = {.instance = m->instance};
    const ph_edit local = ph_prefab_convert_edit(&member, (ph_edit){.value = written}, m->arena);
    write_value(m->batch->doc, location->file, &location->table, &local.value, false, m->arena);
    const ph_object parent =
        ph_object_parent(m->world, find_object(m->world, m->targets.items[index]));
    if (text_equal(ph_object_name(m->world, parent), m->instance))
        write_key(m, index, "parent", (ph_value){0});
}

ph_status move_added_children(batch *b, const char *instance) {
    table_move m;
    ph_status status = start_move(&m, b);
    if (status != PH_OK) return status;
    const ph_object root = ph_object_find(m.world, instance);
    FOR_EACH_IN_SUBTREE (m.world, root, object) {
        if (!ph_object_equal(object, root)) add_target(&m, get_object_target(&m, object));
        if (is_moved(&m, object)) slot_set_add(&m.objects, object);
    }
    if (m.targets.count > 0) {
        ph_origin origin;
        ph_scene_origin(b->doc->scene, get_object_target(&m, root), &origin, NULL);
        const ph_affine to_world = ph_object_matrix(m.world, root);
        m.prefab = document_find(b->doc, origin.prefab);
        m.instance = instance;
        m.to_instance = ph_affine_inverse(&to_world);
        add_dependent_entries(&m);
        status = move_tables(&m, convert_added_child);
    }
    free_move(&m);
    return status;
}

// A new prefab

static ph_status add_requested_targets(table_move *m, ph_value targets) {
    batch *b = m->batch;
    for (uint32_t i = 0; i < targets.count; i++) {
        const char *target = targets.items[i].text;
        if (!is_instanced_kind(target) || get_prefab_member(target)) {
            return ph_error_set(b->err, PH_CONFLICT,
                                "a prefab is made of objects, lights, movers, sounds and rigs, "
                                "and not of %.200s",
                                target);
        }
        table_location location;
        if (locate_table(b->doc, target, m->arena, &location, b->err) != PH_OK) return b->err->code;
        const ph_object object = find_object(m->world, target);
        if (!location.inner && !slot_set_has(&m->objects, object)) add_subtree(m, object);
        add_target(m, target);
    }
    for (uint32_t i = 0; i < targets.count; i++) {
        const char *target = targets.items[i].text;
        const char *instance = find_outermost_instance(b->doc->scene, target, m->arena, NULL);
        if (instance && !is_moved(m, ph_object_find(m->world, instance)))
            return ph_error_set(b->err, PH_CONFLICT,
                                "%.200s is a tile or a member of a prefab instance; select the "
                                "whole instance, or unpack it first",
                                target);
    }
    add_dependent_entries(m);
    return m->targets.count > 0
               ? PH_OK
               : ph_error_set(b->err, PH_MISSING, "`targets` has nothing to put in the prefab");
}

static ph_status create_prefab_file(table_move *m, const prefab_request *request) {
    static const char header[] = "format = 1\n";
    batch *b = m->batch;
    const char *path = document_resolve_prefab_path(b->doc, request->path, m->arena, b->err);
    m->prefab = path ? document_create_file(b->doc, path, b->err) : NULL;
    if (!m->prefab) return b->err->code;
    for (uint32_t i = 0; i < m->locations.count; i++) {
        if (m->locations.items[i].file == m->prefab)
            return ph_error_set(b->err, PH_CONFLICT, "%.200s can't contain itself", path);
    }
    const bool exists = m->prefab->text.size > 0 || !(m->prefab->is_created || m->prefab->missing);
    if (exists && !request->overwrite) {
        ph_error_set(b->err, PH_CONFLICT,
                     "%.200s exists already; choose another path, or pass `overwrite`", path);
        ph_error_locate(b->err, NULL, (ph_place){0}, "overwrite");
        return PH_CONFLICT;
    }
    document_replace(b->doc, m->prefab, (ph_bytes){(const uint8_t *)header, strlen(header)});
    file_get_root(m->prefab, b->err); // indexes it
    return PH_OK;
}

// The file's name, with a number if an object that stays has that.
static const char *choose_instance_name(const table_move *m) {
    const char *file = basename(m->prefab->path);
    const char *stem = ph_arena_text(m->arena, file, strlen(file) - strlen(PREFAB_SUFFIX));
    const char *name = stem;
    for (uint32_t number = 2;; number++) {
        const ph_object holder = ph_object_try_find(m->world, name);
        if (ph_object_is_none(holder) || is_moved(m, holder)) return name;
        name = ph_arena_format(m->arena, "%s-%u", stem, number);
    }
}

static bool is_root(const table_move *m, ph_object object) {
    return !ph_object_is_none(object) &&
           !slot_set_has(&m->objects, ph_object_parent(m->world, object));
}

// The instance has the position of the first root, and the parent that all roots have, if any.
static instance_placement place_instance(const table_move *m) {
    instance_placement placement = {0};
    ph_object first = {0};
    for (uint32_t i = 0; i < m->targets.count; i++) {
        const ph_object object = find_object(m->world, m->targets.items[i]);
        if (!is_root(m, object)) continue;
        const ph_object parent = ph_object_parent(m->world, object);
        if (ph_object_is_none(first)) {
            first = object;
            placement = (instance_placement){parent, ph_object_transform(m->world, object).at};
        } else if (!ph_object_equal(parent, placement.parent)) {
            return (instance_placement){.at = ph_object_position(m->world, first)};
        }
    }
    return placement;
}

static void convert_root(const table_move *m, uint32_t index) {
    const ph_object object = find_object(m->world, m->targets.items[index]);
    if (!is_root(m, object)) return;
    ph_transform transform = ph_object_transform(m->world, object);
    const ph_object parent = ph_object_parent(m->world, object);
    ph_affine conversion = ph_affine_from_transform(
        (ph_transform){ph_vec3_scale(m->placement.at, -1), PH_QUAT_IDENTITY, {1, 1, 1}});
    if (!ph_object_equal(parent, m->placement.parent)) {
        const ph_affine parent_matrix = ph_object_matrix(m->world, parent);
        conversion = ph_affine_mul(&conversion, &parent_matrix);
        const ph_affine matrix = ph_object_matrix(m->world, object);
        transform = ph_affine_to_transform(&matrix);
        write_vector(m, index, "rotate", ph_quat_to_angles(transform.rotation));
        write_vector(m, index, "scale", transform.scale);
    }
    record_conversion(m, index, &conversion);
    const ph_vec3 at = ph_vec3_sub(transform.at, m->placement.at);
    write_key(m, index, "at",
              ph_vec3_equal(at, (ph_vec3){0}) ? (ph_value){0} : round_vector(at, m->arena));
    write_key(m, index, "parent", (ph_value){0});
}

static ph_status replace_with_instance(table_move *m) {
    m->instance = choose_instance_name(m);
    m->placement = place_instance(m);
    const ph_object parent = m->placement.parent;
    const bool has_parent = !ph_object_is_none(parent);
    const ph_affine outer = has_parent ? ph_object_matrix(m->world, parent) : PH_AFFINE_IDENTITY;
    const ph_affine local =
        ph_affine_from_transform((ph_transform){m->placement.at, PH_QUAT_IDENTITY, {1, 1, 1}});
    const ph_affine to_world = ph_affine_mul(&outer, &local);
    m->to_instance = ph_affine_inverse(&to_world);

    open_file *file = m->locations.items[0].file;
    *m->batch->err = (ph_error){0}; // record_conversion may set it
    if (move_tables(m, convert_root) != PH_OK || m->batch->err->code != PH_OK)
        return m->batch->err->code;
    const char *target = format_object_target(m->arena, m->instance);
    const ph_value table =
        TABLE(m->arena, MEMBER("name", ph_value_text(m->instance)),
              MEMBER("prefab", ph_value_text(m->prefab->path)),
              MEMBER("parent", text_or_null(has_parent ? ph_object_name(m->world, parent) : NULL)),
              MEMBER("at", vector_value(m->arena, m->placement.at)));
    define_target(m->batch, file, target, &table);
    names_record_creation(m->batch->doc, target);
    return PH_OK;
}

ph_status prefab_create(batch *b, prefab_request *request) {
    table_move m;
    ph_status status = start_move(&m, b);
    m.request = request;
    if (status == PH_OK) status = add_requested_targets(&m, request->targets);
    if (status == PH_OK) status = create_prefab_file(&m, request);
    if (status == PH_OK) status = replace_with_instance(&m);
    if (status == PH_OK) request->created = format_object_target(request->arena, m.instance);
    free_move(&m);
    return status;
}
