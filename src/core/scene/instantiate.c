// Instantiates a plan into tables. Names are declared first, to allow forward references.
#include "core/scene/instantiation_plan.h"

#include "base/strings.h"
#include "base/suggestions.h"
#include "base/value_literals.h"
#include "core/scene/height_tiles.h"
#include "core/scene/scene_loader.h"
#include "core/scene/shader_import.h"
#include "core/tables/authored_labels.h"
#include "core/tables/instance_origins.h"

typedef struct build_context {
    plan *plan;
    const reflect_reader *reader;
    tables *tables;
    uint32_t root_slot;
    uint32_t cycle_steps;
    const source_table *last_warned; // the last table with a component warning
} build_context;

typedef void build_step(build_context *b, planned_table *in);

static uint32_t get_instance_slot(const plan *p, const planned_table *in) {
    return in->parent_instance == NO_INSTANCE ? NO_SLOT
                                              : p->instances.items[in->parent_instance].row;
}

source_origin plan_get_origin(const plan *p, const planned_table *in) {
    return (source_origin){
        in->source->text,         in->prefab,
        in->table->place,         in->source->index,
        get_instance_slot(p, in), .is_tile = in->source->section == SECTION_TILES};
}

// Records origins for the scene's tables only, not for a spawn or a prefab check.
static void record_origin(const build_context *b, const planned_table *in, section_id kind) {
    loader *l = b->plan->loader;
    if (!l || b->tables != l->tables) return;
    source_set_origin(l->source, kind, in->row, plan_get_origin(b->plan, in));
}

bool join_object_tags(const ph_value *table, char joined[static MAX_TEXT_BYTES + 1]) {
    joined[0] = '\0';
    const ph_value *tags = ph_value_member(table, "tags");
    if (!tags || tags->kind != PH_VALUE_ARRAY) return !tags;
    bool is_valid = true;
    for (const ph_value *tag = tags->items; tag != tags->items + tags->count; tag++)
        is_valid &= tag->kind == PH_VALUE_TEXT && tags_add(joined, tag->text, NULL) == PH_OK;
    return is_valid;
}

// An authored label includes the tags, so read_tags then only reports the invalid ones.
static ph_status label_object(const build_context *b, const planned_table *in, ph_error *err) {
    if (!b->plan->is_authored) return tables_name_object(b->tables, in->row, in->name, in->id, err);
    char tags[MAX_TEXT_BYTES + 1];
    join_object_tags(in->table, tags);
    return labels_append(b->tables, in->row, (label_texts){in->name, in->id, tags}, err);
}

static void declare_object(build_context *b, planned_table *in) {
    ph_error err;
    in->row = b->root_slot != NO_SLOT ? b->root_slot : tables_reserve(b->tables, &err);
    b->root_slot = NO_SLOT;
    if (in->row != NO_SLOT) {
        bool is_instance = false;
        const ph_value *flag = ph_value_member(in->table, "placement");
        if (flag)
            reflect_read_field(b->reader, "object.placement", &(ph_field){.type = &ph_type_bool},
                               &is_instance, flag);
        is_instance |= in->source->section == SECTION_TILES || ph_value_member(in->table, "prefab");
        tables_activate(b->tables, in->row, is_instance ? RECORD_PREFAB_INSTANCE : 0);
        if (is_instance)
            *tables_write_origin(b->tables, in->row) = (instance_origin){
                .prefab_hash = hash_prefab_path(in->prefab ? in->prefab->path : NULL)};
        record_origin(b, in, SECTION_OBJECT);
        if (label_object(b, in, &err) == PH_OK) return;
    }
    report_in_table(b->reader, &err, sections[in->source->section].key, in->table);
}

static void check_instance_keys(const build_context *b, const planned_table *in) {
    const bool is_instance = tables_is_instance(b->tables, in->row);
    for (const ph_member *member = in->table->members;
         member != in->table->members + in->table->count; member++) {
        ph_error err;
        if (is_instance && check_instance_key(member->key, &err) != PH_OK) {
            report_problem(b->reader, &err, member->place, join_key("object", member->key).text);
        } else if (!is_instance && member->key[0] == 's' && text_equal(member->key, "set")) {
            report_error(b->reader, PH_CONFLICT, member->place, "object.set",
                         "only an object with a prefab has overrides");
        }
    }
}

static void read_tags(const build_context *b, const planned_table *in) {
    const ph_value tags = read_optional_texts(b->reader, "object", in->table, "tags");
    for (uint32_t i = 0; i < tags.count; i++) {
        ph_error err;
        if (tables_set_tag(b->tables, in->row, tags.items[i].text, true, &err) == PH_OK) continue;
        report_problem(b->reader, &err, tags.items[i].place, "object.tags");
    }
}

static void read_object(build_context *b, planned_table *in) {
    const section *s = &sections[SECTION_OBJECT];
    object_fields fields = {.scale = {1, 1, 1}};
    reflect_read(b->reader, s->key, s->type, &fields, in->table, s->other_keys);
    check_instance_keys(b, in);
    read_tags(b, in);
    if (ph_value_member(in->table, "materials")) {
        // With a loader, plan_import_assets has already reported these problems.
        ph_problems duplicates = {0};
        reflect_reader reader = *b->reader;
        if (b->plan->loader) reader.problems = &duplicates;
        const ph_mesh_id variant = resolve_mesh_variant(NULL, b->plan->scene, &reader, in->table);
        if (variant.id != fields.look.mesh.id) fields.look.material.id = 0;
        fields.look.mesh = variant;
        ph_problems_free(&duplicates);
    }
    tables_set_transform(b->tables, in->row,
                         (ph_transform){fields.at, PH_QUAT_IDENTITY, fields.scale});
    if (ph_value_member(in->table, "rotate")) tables_set_angles(b->tables, in->row, fields.rotate);
    *TABLES_WRITE(b->tables, COLUMN_LOOK, ph_look, in->row) = fields.look;
    ph_error err;
    if (tables_set_parameters(b->tables, in->row, &fields.parameters, &err) != PH_OK)
        report_in_table(b->reader, &err, s->key, in->table);
    if (b->plan->loader && fields.parameters.items[0].type)
        check_object_parameters(b->plan->loader, b->reader, in->table);
}

// Only an object that has children can become its own ancestor.
static ph_status check_ancestors(build_context *b, uint32_t slot, uint32_t parent, ph_error *err) {
    const tables *t = b->tables;
    const bool has_children =
        TABLES_READ(t, COLUMN_HIERARCHY, object_hierarchy, slot)->first_child != 0;
    for (; has_children && parent != NO_SLOT && parent != slot;
         parent = tables_get_parent(t, parent)) {
        if (++b->cycle_steps > MAX_CYCLE_STEPS)
            return ph_error_set(err, PH_TOO_BIG, "objects nest too deeply");
    }
    if (parent != slot) return PH_OK;
    return ph_error_set(err, PH_CONFLICT,
                        "the parents form a cycle: \"%s\" would be its own ancestor",
                        tables_get_name(t, slot));
}

// Resolves the parent within the same prefab, so that an instance stays one subtree.
static void link_parent(build_context *b, planned_table *in) {
    uint32_t parent = get_instance_slot(b->plan, in);
    const ph_value *name = read_optional_text(b->reader, "object", in->table, "parent");
    ph_error err;
    if (name) {
        const char *full = in->scope[0]
                               ? ph_arena_format(b->plan->arena, "%s%s", in->scope, name->text)
                               : name->text;
        parent = tables_find_object(b->tables, full, &err);
    }
    if (parent != NO_SLOT && check_ancestors(b, in->row, parent, &err) == PH_OK) {
        tables_set_parent(b->tables, in->row, parent);
    } else if (name || parent != NO_SLOT) {
        report_problem(b->reader, &err, (name ? name : in->table)->place, "object.parent");
    }
}

static void store_components(build_context *b, const planned_table *in,
                             const ph_value *components) {
    plan *p = b->plan;
    if (!expect_table(b->reader, "object.components", components)) return;
    const bool is_persistent = p->loader && b->tables == p->loader->tables;
    ph_arena *arena = is_persistent ? &p->loader->source->arena : p->arena;
    const ph_value copy = copy_without_override_positions(arena, components, in->table->place);
    const char *scope = in->scope[0] ? ph_arena_text(arena, in->scope, strlen(in->scope)) : "";
    for (const ph_member *member = copy.members; member != copy.members + copy.count; member++) {
        if (member->value.kind != PH_VALUE_TABLE) {
            expect_table(b->reader, join_key("object.components", member->key).text,
                         &member->value);
            continue;
        }
        PLAN_PUSH(p->arena, p->components,
                  (scene_component){in->row, member->key, member->place, member->value,
                                    b->reader->file, .scope = scope});
    }
}

// Consecutive instances of one table, such as tiles, get one warning. Physics reports spawns.
static void report_warnings(build_context *b, const planned_table *in,
                            const component_descriptor *component) {
    ph_error err;
    if (!b->plan->loader || in->source == b->last_warned || !component->check_warnings ||
        component->check_warnings(b->tables, in->row, component->column, &err) == PH_OK) {
        return;
    }
    ph_error_locate(&err, b->reader->file, in->table->place, component->file_key);
    ph_problems_add(b->reader->problems, PH_WARNING, &err);
    b->last_warned = in->source;
}

static void read_component(build_context *b, const planned_table *in,
                           const component_descriptor *component) {
    const ph_value *input = ph_value_member(in->table, component->key);
    if (!input) return;
    const ph_value table = component_convert_table(component, input, b->plan->arena);
    const component_context context = {b->plan->scene, b->tables, in->row, SOURCE_NEW_TABLE,
                                       .specified = &table};
    const char *alias = component_get_alias(component);
    void *data = tables_add_component(b->tables, component->column, in->row);
    ph_error err;
    if (reflect_read(b->reader, component->file_key, component->type, data, &table,
                     alias ? KEYS(alias, "authoring") : KEYS("authoring")) &&
        component_finalize(component, context, data, &err) != PH_OK) {
        report_in_table(b->reader, &err, component->file_key, &table);
    }
    report_warnings(b, in, component);
}

static void read_components(build_context *b, planned_table *in) {
    const bool is_instance = tables_is_instance(b->tables, in->row);
    for (uint32_t i = 0; !is_instance && i < BUILTIN_COMPONENT_COUNT; i++)
        read_component(b, in, builtin_components[i]);
    const ph_value *components = ph_value_member(in->table, "components");
    if (components) store_components(b, in, components);
    if (is_instance && TABLES_READ(b->tables, COLUMN_LOOK, ph_look, in->row)->hidden) {
        tables_refresh_concealed(b->tables, in->row);
    }
}

// Accepts an unsupported sky kind, unless it looks like a typo of a supported one.
static ph_value replace_unsupported_sky(const build_context *b, const ph_value *table) {
    const char *kind = find_member_text(table, "kind");
    if (!kind || !b->plan->loader) return *table;
    suggestion search = {.input = kind};
    for (uint32_t i = 0; i < ph_type_ph_sky_kind.option_count; i++)
        suggestion_add_candidate(&search, ph_type_ph_sky_kind.options[i]);
    if (search.nearest) return *table;
    const ph_place place = ph_value_member(table, "kind")->place;
    loader_warn_unrendered(b->plan->loader, b->reader, "sky.kind",
                           &(ph_member){kind, .place = place});
    return sorted_table_with(b->plan->arena, table,
                             (ph_member){"kind", place, ph_value_text("analytic")});
}

// The section's list of unrendered keys does not cover this nested key.
static ph_value remove_room_lights(const build_context *b, ph_value sky) {
    const ph_value *room = ph_value_member(&sky, "room");
    const ph_value *lights = room ? ph_value_member(room, "lights") : NULL;
    if (!lights) return sky;
    if (b->plan->loader) {
        loader_warn_unrendered(b->plan->loader, b->reader, "sky.room",
                               &(ph_member){"lights", .place = lights->place});
    }
    ph_arena *arena = b->plan->arena;
    return sorted_table_with(
        arena, &sky, (ph_member){"room", room->place, table_without(arena, *room, "lights")});
}

// Release 0.1 accepted any value for these keys, and drew none.
static ph_value remove_unsupported_effects(const build_context *b, ph_value finish) {
    for (const char *const *key = KEYS("bloom", "vignette"); *key && b->plan->loader; key++) {
        const ph_value *value = ph_value_member(&finish, *key);
        const double strength = get_number_or(&finish, *key, -1);
        if (!value || (strength >= 0 && isfinite((float)strength))) continue;
        loader_warn_unrendered(b->plan->loader, b->reader, "finish",
                               &(ph_member){*key, .place = value->place});
        finish = table_without(b->plan->arena, finish, *key);
    }
    return finish;
}

static void read_heights(build_context *b, const planned_table *in) {
    loader *l = b->plan->loader;
    heights_create(b->tables, in->row, l->default_material);
    if (!find_member_text(in->table, "heights")) return;
    const path_reference m = {b->reader, "terrain.heights", ph_value_member(in->table, "heights")};
    const char *path = loader_watch(l, m);
    if (!path) return;
    ph_arena arena = {0};
    ph_error err;
    ph_bytes file =
        l->desc->held_heights ? l->desc->held_heights(l->desc->context, path) : (ph_bytes){0};
    const bool is_in_memory = file.size > 0;
    if (!map_add(&l->heights_files, &l->arena, path, in->row)) {
        report_error(m.reader, PH_CONFLICT, m.path->place, m.key,
                     "another terrain has \"%.200s\", and each would overwrite the other's strokes",
                     path);
    } else if ((!is_in_memory &&
                files_read(&l->location, path, MAX_ASSET_BYTES, &arena, &file, &err) != PH_OK) ||
               heights_load(b->tables, in->row, path, file, &err) != PH_OK) {
        report_problem(m.reader, &err, m.path->place, m.key);
    } else if (!is_in_memory && l->desc->read_heights) {
        l->desc->read_heights(l->desc->context, path, file);
    }
    ph_arena_free(&arena);
}

// A second [camera], after an included one, changes only the keys that it gives.
static void read_entry(build_context *b, planned_table *in) {
    const section_id id = in->source->section;
    const section *s = &sections[id];
    const dotted_key prefix = join_key(s->key, s->form == FORM_KEYED ? in->source->name : "");
    ph_error err;
    in->row = s->form == FORM_SINGLE
                  ? 0
                  : tables_add_entry(b->tables, s->entry, in->name, in->id, true, &err);
    if (in->row == NO_ROW) {
        report_in_table(b->reader, &err, prefix.text, in->table);
        return;
    }
    record_origin(b, in, id);
    if (s->form != FORM_SINGLE) tables_assign_owner(b->tables, s->entry, in->row);
    if (id == SECTION_RIG && !b->plan->loader)
        tables_write_entry_label(b->tables, ENTRY_RIG, in->row)->is_new = true;
    const ph_value table = id == SECTION_SKY
                               ? remove_room_lights(b, replace_unsupported_sky(b, in->table))
                           : id == SECTION_FINISH ? remove_unsupported_effects(b, *in->table)
                                                  : *in->table;
    void *data = store_write(&b->tables->store, section_get_column(s), in->row);
    if (!reflect_read(b->reader, prefix.text, s->type, data, &table, s->other_keys)) return;
    if (s->validate && s->validate(b->tables, data, &err) != PH_OK) {
        report_in_table(b->reader, &err, prefix.text, &table);
    } else if (id == SECTION_TERRAIN) {
        read_heights(b, in);
    }
}

static void import_table_assets(build_context *b, planned_table *in) {
    loader *l = b->plan->loader;
    PH_ASSERT(l);
    const section_id id = in->source->section;
    const char *sound_file = id == SECTION_SOUND ? find_member_text(in->table, "file") : NULL;
    if (sound_file && !scene_get_sound(l->scene, sound_file)) {
        const dotted_key key = join_key(join_key("sound", in->source->name).text, "file");
        const ph_value *file = ph_value_member(in->table, "file");
        const uint32_t asset_index =
            import_asset(l, (path_reference){b->reader, key.text, file}, PH_ASSET_SOUND);
        if (asset_index != NO_ASSET) assets_add_sound(l->assets, file->text, asset_index);
    }
    if (id == SECTION_FINISH) import_shader_keys(l, b->reader, "finish", id, in->table);
    if (id != SECTION_OBJECT) return;
    for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++) {
        const component_descriptor *component = builtin_components[i];
        const ph_value *table = ph_value_member(in->table, component->key);
        if (table)
            catalogue_import_images(l, b->reader, component->file_key, component->type, table);
    }
    const ph_value *components = ph_value_member(in->table, "components");
    if (components) catalogue_import_image_paths(l, components);
    if (ph_value_member(in->table, "materials"))
        resolve_mesh_variant(l, l->scene, b->reader, in->table);
}

typedef enum step_scope { FOR_ALL, FOR_NEW_OBJECTS, FOR_OBJECTS, FOR_ENTRIES } step_scope;

static bool is_in_scope(const planned_table *in, step_scope scope) {
    if (in->is_removed) return false;
    switch (scope) {
    case FOR_NEW_OBJECTS: return instance_is_object(in);
    case FOR_OBJECTS: return instance_is_object(in) && in->row != NO_SLOT;
    case FOR_ENTRIES: return !instance_is_object(in);
    case FOR_ALL: break;
    }
    return true;
}

// A prefab's table that failed a step skips it in later instances, unless they override it.
static void run_step(build_context *b, step_scope scope, build_step *step) {
    plan *p = b->plan;
    const ph_problems *problems = p->reader.problems;
    const uint32_t first = problems->count;
    const uint32_t number = p->loader ? ++p->loader->step_count : 0;
    for (planned_table *in = p->instances.items; in != p->instances.items + p->instances.count;
         in++) {
        if (is_problem_limit_reached(&p->reader)) break;
        const bool is_unmodified =
            p->loader && in->table == &in->source->table && scope != FOR_NEW_OBJECTS;
        if (!is_in_scope(in, scope) || (is_unmodified && in->source->failed_step == number))
            continue;
        p->reader.file = in->source->text ? in->source->text->display_path : NULL;
        p->reader.heap.scope = in->scope;
        const uint32_t errors = problems->error_count;
        step(b, in);
        if (is_unmodified && problems->error_count > errors) in->source->failed_step = number;
    }
    plan_locate_problems(p, first);
}

void plan_import_assets(plan *p) {
    p->reader.heap = tables_make_heap(p->loader->tables);
    run_step(&(build_context){p, &p->reader, p->loader->tables, .root_slot = NO_SLOT}, FOR_ALL,
             import_table_assets);
}

void plan_build(plan *p, tables *t, uint32_t slot) {
    p->reader.heap = tables_make_heap(t);
    build_context b = {p, &p->reader, t, .root_slot = slot};
    run_step(&b, FOR_NEW_OBJECTS, declare_object);
    plan_record_overrides(p, t);
    if (p->is_authored && p->overrides.count > 0) tables_normalize_overrides(t);
    run_step(&b, FOR_OBJECTS, read_object);
    run_step(&b, FOR_OBJECTS, link_parent);
    run_step(&b, FOR_OBJECTS, read_components);
    run_step(&b, FOR_ENTRIES, read_entry);
}
