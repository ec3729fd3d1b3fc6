// Live edits to prefabs. The world stores the latest edit of each key, and applies it to the
// existing instances, to each new one, and to those of each level that the game enters.
#include "core/world/edit_context.h"

#include "base/qualified_targets.h"
#include "base/value_literals.h"
#include "core/scene/prefab_targets.h"
#include "core/tables/instance_origins.h"

#include <playhead/prefab.h>
#include <playhead/references.h>

typedef struct propagation {
    const edit_context *context;
    ph_arena *arena;
    stored_edit_span prefab_edits;
    live_overrides *overrides;
} propagation;

// References

typedef struct member_scope {
    const tables *tables;
    const char *name; // of the member
    ph_arena *arena;
} member_scope;

// Searches the member's instance and then each enclosing one, as a load does.
static const char *qualify_reference(void *context, ph_reference found) {
    const member_scope *scope = context;
    if (found.is_untyped || !text_equal(found.kind, "object")) return NULL;
    for (size_t length = strlen(scope->name); length-- > 0;) {
        if (scope->name[length] != '/') continue;
        const char *name =
            ph_arena_format(scope->arena, "%.*s/%s", (int)length, scope->name, found.name);
        if (tables_find_object(scope->tables, name, NULL) != NO_SLOT) return name;
    }
    return NULL;
}

// For a component's field that the prefab no longer sets. Null for any other key.
static ph_value get_initial_field(const edit_context *e, const ph_edit *edit, ph_arena *arena) {
    const char *type_name = world_get_component_key(edit->target, edit->key);
    const char *dot = type_name ? strchr(type_name, '.') : NULL;
    if (!dot) return (ph_value){0};
    if (text_equal(dot + 1, "enabled")) return ph_value_bool(true);
    const uint32_t column = world_find_user_component(
        e->world, ph_arena_text(arena, type_name, (size_t)(dot - type_name)), NULL);
    ph_value value = {0};
    if (column == NO_COLUMN) return value;
    const ph_type *type = world_get_type(e->world, column);
    const reflect_heap heap = tables_make_heap(e->tables);
    reflect_get(&heap, type, ph_type_initialize(type, ph_arena_alloc(arena, type->size)), dot + 1,
                arena, &value, &(ph_error){0});
    return value;
}

// Converts an edit of a prefab target to the edit of one instance.
static ph_edit create_member_edit(const edit_context *e, const ph_edit *edit, uint32_t instance,
                                  ph_arena *arena) {
    const char *instance_name = ph_arena_format(arena, "%s", tables_get_name(e->tables, instance));
    ph_edit result = {format_member_target(edit->target, instance_name, arena), .key = edit->key};
    const ph_remap_desc desc = {
        e->world->game, qualify_reference,
        .context = &(member_scope){e->tables, get_name_part(result.target), arena}};
    result.value = edit->value.kind == PH_VALUE_NONE
                       ? get_initial_field(e, edit, arena)
                       : ph_references_remap(&desc, edit->target, edit->key, &edit->value, arena);
    if (!parse_object_target(edit->target)) return result;
    // A member with no parent in the prefab is a child of the instance.
    const ph_member parent = MEMBER("parent", ph_value_text(instance_name));
    if (text_equal(edit->key, "parent") && edit->value.kind == PH_VALUE_NONE)
        result.value = parent.value;
    if (!edit->key[0] && edit->value.kind == PH_VALUE_TABLE &&
        !ph_value_member(&edit->value, "parent"))
        result.value = table_with(arena, result.value, parent);
    return result;
}

// Overrides

static bool is_instance_of(const tables *t, uint32_t slot, uint64_t prefab_hash) {
    return tables_is_instance(t, slot) && tables_get_origin(t, slot)->prefab_hash == prefab_hash;
}

// An edit of an outer prefab's nested instance is an override in that prefab.
static bool is_edited_in_prefab(const propagation *p, uint32_t instance, const char *member,
                                const char *key) {
    for (uint32_t i = 0; i < p->prefab_edits.count; i++) {
        const ph_edit *edit = &p->prefab_edits.items[i].edit;
        if (text_equal(get_prefab_member(edit->target), member) && edit_sets_key(edit, key) &&
            is_instance_of(p->context->tables, instance,
                           hash_prefab_path(get_prefab_path(edit->target, p->arena))))
            return true;
    }
    return false;
}

// Whether `instance`, or one that contains it, gives its member `target` its own value for `key`.
static bool is_overridden(const propagation *p, uint32_t instance, const char *target,
                          const char *key) {
    const tables *t = p->context->tables;
    const char *name = get_name_part(target), *member = name;
    const uint64_t spawn_tick = tables_get_origin(t, instance)->spawn_tick;
    bool is_reverted = live_overrides_revert(p->overrides, target, key, spawn_tick);
    for (uint32_t slot; (slot = tables_next_enclosing_instance(t, name, &member)) != NO_SLOT;) {
        if (!is_reverted && tables_has_override(t, slot, member, key)) return true;
        is_reverted = false; // it concerns only the outermost instance
        if (slot == instance) break;
        if (is_edited_in_prefab(p, slot, member, key)) return true;
    }
    return live_overrides_contain(p->overrides, target, key, spawn_tick);
}

static bool has_table(const edit_context *e, const ph_edit *edit) {
    const char *name = parse_object_target(edit->target);
    const uint32_t slot = name ? tables_find_object(e->tables, name, NULL) : NO_SLOT;
    const char *type_name = world_get_component_key(edit->target, edit->key);
    const component_descriptor *component = component_find(edit->key, NULL);
    const uint32_t column = type_name   ? world_find_user_component(e->world, type_name, NULL)
                            : component ? component->column
                                        : NO_COLUMN;
    return slot != NO_SLOT && column != NO_COLUMN && tables_get_flags(e->tables, column, slot);
}

static bool is_value_overridden(const propagation *p, uint32_t instance, const char *target,
                                const char *key) {
    const char *synonym = get_key_synonym(key, p->arena);
    return is_overridden(p, instance, target, key) ||
           (synonym && is_overridden(p, instance, target, synonym));
}

// The target of `edit` must have the table that its key names.
static ph_value read_table(const edit_context *e, const ph_edit *edit, ph_arena *arena) {
    const char *type_name = world_get_component_key(edit->target, edit->key);
    ph_value table = {0};
    if (type_name) {
        const uint32_t column = world_find_user_component(e->world, type_name, NULL);
        const uint32_t slot = tables_find_object(e->tables, get_name_part(edit->target), NULL);
        const reflect_heap heap = tables_make_heap(e->tables);
        reflect_get(&heap, world_get_type(e->world, column),
                    store_read(&e->tables->store, column, slot), "", arena, &table, e->err);
        const bool is_enabled = tables_get_flags(e->tables, column, slot) & ENABLED;
        table = table_with(arena, table, (ph_member)MEMBER("enabled", ph_value_bool(is_enabled)));
    } else {
        scene_get(e->world->scene, e->tables, edit->target, edit->key, arena, &table, e->err);
    }
    return ph_value_copy(arena, &table);
}

// Returns the members of the value of `table` that the instance overrides, at any depth.
static ph_value select_overridden_members(const propagation *p, uint32_t instance, ph_edit table) {
    ph_value selected = ph_value_table(NULL, 0);
    for (uint32_t i = 0; table.value.kind == PH_VALUE_TABLE && i < table.value.count; i++) {
        ph_member member = table.value.members[i];
        const char *key = ph_arena_format(p->arena, "%s.%s", table.key, member.key);
        if (!is_value_overridden(p, instance, table.target, key)) {
            member.value =
                select_overridden_members(p, instance, (ph_edit){table.target, key, member.value});
            if (member.value.count == 0) continue;
        }
        selected = table_with(p->arena, selected, member);
    }
    return selected;
}

// An instance that overrides keys of the removed table gets a table of those keys, as in a load.
static void remove_inherited_table(const propagation *p, uint32_t instance,
                                   const ph_edit *removal) {
    ph_edit table = {removal->target, removal->key, read_table(p->context, removal, p->arena)};
    table.value = select_overridden_members(p, instance, table);
    try_edit(p->context, removal);
    if (table.value.count > 0) try_edit(p->context, &table);
}

static void apply_to_member(const propagation *p, uint32_t instance, const ph_edit *edit) {
    if (edit->key[0] && edit->value.kind == PH_VALUE_TABLE && has_table(p->context, edit)) {
        for (uint32_t i = 0; i < edit->value.count; i++) {
            const ph_member *member = &edit->value.members[i];
            const char *key = ph_arena_format(p->arena, "%s.%s", edit->key, member->key);
            apply_to_member(p, instance, &(ph_edit){edit->target, key, member->value});
        }
        return;
    }
    if (is_value_overridden(p, instance, edit->target, edit->key)) return;
    const char *field = NULL;
    component_find(edit->key, &field);
    if (edit->value.kind == PH_VALUE_NONE && !(field && field[0]) && has_table(p->context, edit)) {
        remove_inherited_table(p, instance, edit);
    } else {
        try_edit(p->context, edit);
    }
}

// Propagation

typedef void member_visitor(const propagation *p, uint32_t instance, const ph_edit *member_edit);

// Visits the instances in the subtree of `root`, or all for NO_SLOT.
static void visit_instances(const propagation *p, const ph_edit *edit, uint32_t root,
                            member_visitor *visit) {
    const edit_context *e = p->context;
    const uint64_t prefab_hash = hash_prefab_path(get_prefab_path(edit->target, p->arena));
    // Lists them first, because the edit may create or delete objects.
    PLAN_LIST(ph_object) instances = {0};
    for (uint32_t slot = root == NO_SLOT ? 0 : root; slot < tables_slot_count(e->tables);
         slot = root == NO_SLOT ? slot + 1 : tables_next_in_subtree(e->tables, slot, root)) {
        if (is_instance_of(e->tables, slot, prefab_hash))
            PLAN_PUSH(p->arena, instances, tables_handle(e->tables, slot));
    }
    for (uint32_t i = 0; i < instances.count; i++) {
        const uint32_t slot = tables_find_slot(e->tables, instances.items[i]);
        if (slot == NO_SLOT) continue;
        const ph_edit member_edit = create_member_edit(e, edit, slot, p->arena);
        visit(p, slot, &member_edit);
    }
}

static void propagate_edit(const propagation *p, const ph_edit *edit, uint32_t root) {
    visit_instances(p, edit, root, apply_to_member);
}

static bool is_edit_within_key(const ph_edit *edit, const char *key, ph_arena *arena) {
    return edit->key[0] && is_within_key(edit->key, key, arena);
}

// Applies only the part of `edit` that sets the key of `member`, or one inside that.
static void propagate_to_member(const propagation *p, const ph_edit *edit, const ph_edit *member) {
    const edit_context *e = p->context;
    ph_edit part = {edit->target, .key = member->key};
    if (edit->value.kind == PH_VALUE_TABLE && edit_sets_key(edit, part.key)) {
        part.value = get_value(&edit->value, text_relative_to(part.key, edit->key, '.'));
        edit = &part;
    }
    if (!is_edit_within_key(edit, member->key, p->arena)) return;
    const uint64_t prefab_hash = hash_prefab_path(get_prefab_path(edit->target, p->arena));
    const char *name = get_name_part(member->target), *inner = name;
    for (uint32_t slot;
         (slot = tables_next_enclosing_instance(e->tables, name, &inner)) != NO_SLOT;) {
        if (!is_instance_of(e->tables, slot, prefab_hash)) continue;
        const ph_edit member_edit = create_member_edit(e, edit, slot, p->arena);
        if (text_equal(member->target, member_edit.target)) apply_to_member(p, slot, &member_edit);
    }
}

static propagation start_propagation(const edit_context *e, live_overrides *overrides,
                                     ph_arena *arena) {
    return (propagation){e, arena, read_stored_edits(e->tables, COLUMN_PREFAB_EDITS, arena),
                         overrides};
}

void reapply_prefab_edits(const edit_context *e, const ph_edit *member) {
    if (!has_stored_edits(e->tables, COLUMN_PREFAB_EDITS)) return;
    ph_arena arena = {0};
    const edit_context context = {e->world, e->tables, e->is_dry_run, &(ph_error){0},
                                  .cache = e->cache};
    const propagation p = start_propagation(&context, &e->cache->overrides, &arena);
    live_overrides_update(p.overrides, e->world);
    for (uint32_t i = 0; i < p.prefab_edits.count; i++) {
        if (member) {
            propagate_to_member(&p, &p.prefab_edits.items[i].edit, member);
        } else {
            propagate_edit(&p, &p.prefab_edits.items[i].edit, NO_SLOT);
        }
    }
    ph_arena_free(&arena);
}

void world_initialize_instance(ph_world *world, tables *t, uint32_t root) {
    if (!tables_is_instance(t, root)) return;
    FOR_EACH_SUBTREE_SLOT (slot, t, root) {
        if (tables_is_instance(t, slot))
            tables_write_origin(t, slot)->spawn_tick = ph_world_tick(world);
    }
    if (!has_stored_edits(t, COLUMN_PREFAB_EDITS)) return;
    const edit_context e = {world, t, .is_dry_run = true, .err = &(ph_error){0}};
    const propagation p = start_propagation(&e, &(live_overrides){0}, &world->scratch);
    for (uint32_t i = 0; i < p.prefab_edits.count; i++)
        propagate_edit(&p, &p.prefab_edits.items[i].edit, root);
}

// A table merges into the earlier values, and a creation may follow a deletion.
static bool supersedes_edit(const ph_edit *edit, const ph_edit *earlier) {
    return edit->value.kind != PH_VALUE_TABLE && text_equal(edit->target, earlier->target) &&
           (!edit->key[0] || text_relative_to(earlier->key, edit->key, '.'));
}

void apply_prefab_edit(const edit_context *e, const ph_edit *edit) {
    ph_arena arena = {0};
    const propagation p = start_propagation(e, &e->cache->overrides, &arena);
    clear_stored_edits(e->tables, COLUMN_PREFAB_EDITS);
    for (uint32_t i = 0; i < p.prefab_edits.count; i++) {
        if (!supersedes_edit(edit, &p.prefab_edits.items[i].edit))
            append_stored_edit(e->tables, COLUMN_PREFAB_EDITS, &p.prefab_edits.items[i]);
    }
    append_stored_edit(e->tables, COLUMN_PREFAB_EDITS, &(stored_edit){*edit, .level = ""});
    if (!e->is_dry_run) {
        live_overrides_update(p.overrides, e->world);
        propagate_edit(&p, edit, NO_SLOT);
    }
    ph_arena_free(&arena);
}

// Overrides in a nested instance

static bool is_nested_override(const ph_edit *edit, const char *target, const char *key,
                               ph_arena *arena) {
    return text_equal(edit->target, target) && is_edit_within_key(edit, key, arena);
}

static void reapply_to_member(const propagation *p, uint32_t instance, const ph_edit *member) {
    (void)instance;
    for (uint32_t i = 0; i < p->prefab_edits.count; i++)
        propagate_to_member(p, &p->prefab_edits.items[i].edit, member);
}

void end_nested_override(const edit_context *e, const ph_edit *nested) {
    ph_arena arena = {0};
    const stored_edit_span stored = read_stored_edits(e->tables, COLUMN_PREFAB_EDITS, &arena);
    clear_stored_edits(e->tables, COLUMN_PREFAB_EDITS);
    for (uint32_t i = 0; i < stored.count; i++) {
        if (!is_nested_override(&stored.items[i].edit, nested->target, nested->key, &arena))
            append_stored_edit(e->tables, COLUMN_PREFAB_EDITS, &stored.items[i]);
    }
    if (!e->is_dry_run) {
        const propagation p = start_propagation(e, &e->cache->overrides, &arena);
        live_overrides_update(p.overrides, e->world);
        visit_instances(&p, nested, NO_SLOT, reapply_to_member);
    }
    ph_arena_free(&arena);
}

const ph_edit *ph_world_get_nested_override_undo(ph_world *world, const char *target,
                                                 const char *key, ph_arena *arena,
                                                 uint32_t *count) {
    *count = 0;
    const char *member = get_prefab_member(target);
    if (!member || !strchr(member, '/') || !is_value_key(key)) return NULL;
    const stored_edit_span stored = read_stored_edits(&world->tables, COLUMN_PREFAB_EDITS, arena);
    ph_edit *undo = PH_ARENA_NEW(arena, ph_edit, stored.count + 1);
    uint32_t undo_count = 0;
    undo[undo_count++] = (ph_edit){target, PH_INHERIT_KEY, ph_value_text(key)};
    for (uint32_t i = 0; i < stored.count; i++) {
        const ph_edit *edit = &stored.items[i].edit;
        if (!is_nested_override(edit, target, key, arena)) continue;
        // The edit that restores the value is then that override.
        if (edit->value.kind != PH_VALUE_TABLE && text_equal(edit->key, key)) return NULL;
        undo[undo_count++] = *edit;
    }
    *count = undo_count;
    return undo;
}

// Undoing a deletion

ph_value ph_object_as_undo_table(ph_world *world, ph_object object, ph_arena *arena) {
    const ph_value table = ph_object_as_table(world, object, arena);
    if (!get_bool(&table, "placement")) return table;
    const instance_origin *origin = tables_get_origin(&world->tables, object.slot);
    const ph_value fields = TABLE(arena, MEMBER("prefab_hash", count_value(origin->prefab_hash)),
                                  MEMBER("spawn_tick", count_value(origin->spawn_tick)),
                                  MEMBER("overrides", count_value(origin->overrides)));
    return table_with(arena, table, (ph_member)MEMBER(ORIGIN_KEY, fields));
}

void restore_instance_origin(tables *t, uint32_t slot, const ph_value *table) {
    const ph_value *fields = ph_value_member(table, ORIGIN_KEY);
    if (!fields || !tables_is_instance(t, slot)) return;
    // A branch may have dropped the row.
    const uint64_t overrides = get_count_or(fields, "overrides", 0);
    *tables_write_origin(t, slot) = (instance_origin){
        get_count_or(fields, "prefab_hash", 0), get_count_or(fields, "spawn_tick", 0),
        overrides < store_row_count(&t->store, COLUMN_OVERRIDES) ? overrides : 0};
}

// Samples

uint32_t world_spawn_sample(ph_world *world, tables *t, const char *target, ph_error *err) {
    const ph_value table = create_sample_table(target, &world->scratch);
    const uint32_t root = tables_reserve(t, err);
    return root != NO_SLOT && world_spawn_table(world, t, root, &table, err) == PH_OK ? root
                                                                                      : NO_SLOT;
}

ph_status check_prefab_edit(const edit_context *e, const ph_edit *edit) {
    ph_arena *arena = &e->world->scratch;
    if (text_equal(edit->key, "name") || text_equal(edit->key, "id"))
        return ph_error_set(e->err, PH_WRONG_STATE, "a prefab's names change only in its file");
    const uint32_t root = world_spawn_sample(e->world, e->tables, edit->target, e->err);
    if (root == NO_SLOT) return e->err->code;
    const char *path = get_prefab_path(edit->target, arena);
    const ph_edit member_edit = create_member_edit(e, edit, root, arena);
    const ph_status status =
        is_instance_of(e->tables, root, hash_prefab_path(path))
            ? apply_edit(e, &member_edit)
            : ph_error_set(e->err, PH_UNKNOWN_NAME, "write the prefab's path as \"%.200s\"",
                           scene_find_instance_prefab(e->world->scene, e->tables, root));
    world_release_subtree(e->tables, root);
    return status;
}

// Reads the values of one prefab. Initialize with `world`.
typedef struct prefab_reader {
    ph_world *world;
    ph_world *sample_world; // a copy with an instance of the prefab; NULL until it is needed
} prefab_reader;

static ph_status read_prefab_value(prefab_reader *reader, const char *target, const char *key,
                                   ph_arena *arena, ph_value *value, ph_error *err) {
    ph_world *world = reader->world;
    if (world->first_game_column == 0)
        return prefab_get(world->scene, target, key, arena, value, err);
    if (world->tables.store.open)
        return ph_error_set(err, PH_WRONG_STATE, "a prefab can't be read in the middle of a tick");
    if (!reader->sample_world) {
        ph_world *copy = world_copy_read_only(world);
        if (world_spawn_sample(copy, &copy->tables, target, err) == NO_SLOT) {
            world_destroy(copy);
            return err->code;
        }
        reader->sample_world = copy;
    }
    ph_value found;
    const ph_status status =
        world_get_value(reader->sample_world, format_member_target(target, SAMPLE_NAME, arena), key,
                        arena, &found, err);
    if (status == PH_OK) *value = convert_sample_value(key, &found, arena);
    return status;
}

static void close_prefab_reader(prefab_reader *reader) {
    if (reader->sample_world) world_destroy(reader->sample_world);
}

ph_status world_get_prefab_value(ph_world *world, const char *target, const char *key,
                                 ph_arena *arena, ph_value *value, ph_error *err) {
    prefab_reader reader = {.world = world};
    const ph_status status = read_prefab_value(&reader, target, key, arena, value, err);
    close_prefab_reader(&reader);
    return status;
}

ph_instance_member ph_world_find_instance_member(ph_world *world, const char *target,
                                                 ph_arena *arena) {
    const tables *t = &world->tables;
    const char *name = get_name_part(target), *member = name;
    const uint32_t instance =
        is_instanced_kind(target) ? tables_next_enclosing_instance(t, name, &member) : NO_SLOT;
    const char *path =
        instance == NO_SLOT ? NULL : scene_find_instance_prefab(world->scene, t, instance);
    if (!path || !text_ends_with(path, ".toml")) return (ph_instance_member){0};
    return (ph_instance_member){
        format_prefab_target(target, path, member, arena),
        ph_arena_format(arena, "%s", tables_get_name(t, instance)),
        tables_find_slot(scene_get_tables(world->scene), tables_handle(t, instance)) == NO_SLOT};
}

// The value that the key of `edit` has once its table is added to the sample. Null if the sample
// has that table, or can't have it.
static ph_value read_default_value(const prefab_reader *reader, const ph_edit *edit,
                                   ph_arena *arena) {
    ph_world *sample = reader->sample_world;
    const component_descriptor *component = component_find(edit->key, NULL);
    ph_value value = {0};
    if (!sample || !component || text_equal(edit->key, component->key)) return value;
    const edit_context e = {sample, &sample->tables, .is_dry_run = true, .err = &(ph_error){0}};
    const char *target = format_member_target(edit->target, SAMPLE_NAME, arena);
    const ph_edit addition = {target, component->key, ph_value_table(NULL, 0)};
    if (has_table(&e, &addition)) return value;
    try_edit(&e, &addition);
    if (world_get_value(sample, target, edit->key, arena, &value, e.err) == PH_OK)
        value = ph_value_copy(arena, &value);
    try_edit(&e, &(ph_edit){target, .key = component->key});
    return value;
}

static bool read_inherited_value(prefab_reader *reader, const ph_instance_member *origin,
                                 ph_edit *member, ph_arena *arena) {
    ph_world *world = reader->world;
    ph_error err;
    ph_edit edit = {origin->prefab_target, .key = member->key};
    const bool is_found =
        read_prefab_value(reader, edit.target, edit.key, arena, &edit.value, &err) == PH_OK;
    if (!is_found) edit.value = read_default_value(reader, &edit, arena);
    const edit_context e = {world, &world->tables, .is_dry_run = true, .err = &err};
    const uint32_t instance = tables_find_object(&world->tables, origin->instance, NULL);
    member->value = create_member_edit(&e, &edit, instance, arena).value;
    return is_found;
}

void ph_world_get_inherited_values(ph_world *world, ph_edit *members, uint32_t count,
                                   bool *is_found, ph_arena *arena) {
    ph_instance_member *origins = PH_ARENA_NEW(arena, ph_instance_member, count);
    text_multimap by_prefab = {0};
    for (uint32_t i = 0; i < count; i++) {
        is_found[i] = false;
        origins[i] = ph_world_find_instance_member(world, members[i].target, arena);
        if (origins[i].prefab_target)
            multimap_add(&by_prefab, arena, get_prefab_path(origins[i].prefab_target, arena), i);
    }
    for (uint32_t k = 0; k < by_prefab.list_indices.count; k++) {
        const index_span group = by_prefab.lists[k];
        prefab_reader reader = {.world = world};
        for (const uint32_t *i = group.items; i != group.items + group.count; i++)
            is_found[*i] = read_inherited_value(&reader, &origins[*i], &members[*i], arena);
        close_prefab_reader(&reader);
    }
}
