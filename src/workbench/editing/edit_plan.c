#include "workbench/editing/edit_plan.h"

#include "base/target_syntax.h"

#include <playhead/references.h>

#include <inttypes.h>

typedef struct planned_rename {
    identity_id id;
    const char *target; // after the rename
    plan_step step;
    bool is_done;
} planned_rename;

typedef struct planner {
    edit_decoder base;
    name_scope scope;
    edit_plan plan;
    text_map claimed; // the plan's `new_targets`, and the ones that renames will take
    text_map created; // the name that each creation had last, to its identity
    text_map deleted;
    text_map renamed;       // encoded targets
    edit_list deferred_ids; // encoded; set once the deletions have freed them
    ARRAY(planned_rename) renames;
    text_map rename_by_source; // an index in `renames`
} planner;

static bool has_target(const planner *p, const char *target) {
    const identity_table *table = p->base.table;
    if (p->scope == SCOPE_DOCUMENT) return scene_has_target(table->document_scene, target);
    return identity_find(table, SCOPE_WORLD, target) ||
           (!identity_find(table, SCOPE_DOCUMENT, target) &&
            scene_has_target(table->document_scene, target));
}

static const char *resolve_identity(const edit_decoder *base, identity_id id) {
    const planner *p = (const planner *)base;
    if (p->plan.new_targets[id]) return p->plan.new_targets[id];
    const char *target = identity_get(base->table, id)->targets[p->scope];
    return target && identity_is_in_focus(base->table, id) && has_target(p, target) ? target : NULL;
}

// Also claims it. A numbered target is never one that another creation has.
static const char *find_free_target(planner *p, const char *target) {
    const char *candidate = target;
    for (uint32_t number = 2; map_has(&p->claimed, candidate) || has_target(p, candidate) ||
                              (candidate != target && map_has(&p->created, candidate));
         number++)
        candidate = ph_arena_format(p->base.arena, "%s-%" PRIu32, target, number);
    map_add(&p->claimed, p->base.arena, candidate, 0);
    return candidate;
}

static void block_row(planner *p, const ph_edit *row, identity_id missing) {
    p->plan.blocked[p->plan.blocked_count++] = (blocked_row){*row, missing};
}

static const char *count_reference(void *context, ph_reference found) {
    *(uint32_t *)context += !found.is_untyped;
    return NULL;
}

// Excludes the references in overrides that the prefab resolves to its own objects.
static uint32_t count_outer_references(const planner *p, const ph_edit *creation) {
    uint32_t count = 0;
    const identity_table *table = p->base.table;
    const ph_remap_desc desc = {table->types, count_reference, &count,
                                .scene = table->document_scene};
    ph_references_remap(&desc, creation->target, "", &creation->value, p->base.arena);
    return count;
}

// Leaves the tokens of the open scene, so that only the members of prefabs get their names.
static const char *resolve_to_token(const edit_decoder *base, identity_id id) {
    return identity_is_in_focus(base->table, id)
               ? format_encoded_target(base->table, id, base->arena)
               : NULL;
}

// Whether the prefab resolves a name in an override of `edit` that `row` has for an outer object.
static bool has_hidden_reference(const planner *p, const ph_edit *edit, ph_edit row) {
    if (!is_creation(edit) || !ph_value_member(&edit->value, "set")) return false;
    row = decode_edit(&(edit_decoder){p->base.table, p->base.arena, resolve_to_token, 0}, row);
    return count_outer_references(p, edit) != count_outer_references(p, &row);
}

// Returns NULL if the row is blocked.
static const ph_edit *append_step(planner *p, plan_step step) {
    p->base.unresolved = 0;
    const ph_edit edit =
        decode_edit(&p->base, p->scope == SCOPE_WORLD
                                  ? add_document_offset(p->base.table, step.row, -1, p->base.arena)
                                  : step.row);
    if (p->base.unresolved || has_hidden_reference(p, &edit, step.row)) {
        block_row(p, &step.row, p->base.unresolved);
        return NULL;
    }
    p->plan.steps[p->plan.count] = step;
    p->plan.edits[p->plan.count] = edit;
    return &p->plan.edits[p->plan.count++];
}

// The identity that `row` creates in the open scene, or 0.
static identity_id get_created_identity(const planner *p, const ph_edit *row) {
    if (!is_creation(row)) return 0;
    const char *suffix;
    const identity_id id = parse_token(p->base.table, row->target, &suffix);
    return !suffix[0] && identity_is_in_focus(p->base.table, id) ? id : 0;
}

// The live copy of a prefab instance creates "hut/door" after "hut". Returns what the plan calls
// "object:hut/door" given its name for "object:hut", or NULL for any other creation.
static const char *follow_created_container(const planner *p, const char *target) {
    for (size_t length = strlen(target); length-- > 0;) {
        if (target[length] != '/') continue;
        const uint32_t id = map_find(&p->created, ph_arena_text(p->base.arena, target, length));
        if (id != NOT_FOUND && p->plan.new_targets[id])
            return ph_arena_format(p->base.arena, "%s%s", p->plan.new_targets[id], target + length);
    }
    return NULL;
}

// A creation that refers to a deleted object takes the values that other rows have set since.
static ph_edit update_stale_creation(planner *p, const ph_edit *creation, edit_span rows) {
    p->base.unresolved = 0;
    decode_edit(&p->base, *creation);
    if (!p->base.unresolved) return *creation;
    const ph_value table = ph_value_copy(p->base.arena, &creation->value);
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        const char *inner = text_relative_to(row->target, creation->target, '/');
        if (!inner || row->value.kind == PH_VALUE_TABLE) continue;
        // For an object of a prefab, the creation has the value among its overrides.
        const ph_value *owner = inner[0] ? ph_value_member(&table, "set") : &table;
        const char *key =
            inner[0] ? ph_arena_format(p->base.arena, "/%s.%s", inner, row->key) : row->key;
        ph_value *value = (ph_value *)ph_value_member(owner, key);
        if (!value && owner) value = (ph_value *)ph_value_at(owner, key);
        if (value) *value = ph_value_copy(p->base.arena, &row->value);
    }
    return (ph_edit){creation->target, creation->key, table};
}

static bool is_deleted(const planner *p, const char *target) {
    ph_value parent = {0};
    if (map_has(&p->deleted, target)) return true;
    ph_scene_get(p->base.table->document_scene, target, "parent", p->base.arena, &parent, NULL);
    return parent.kind == PH_VALUE_TEXT &&
           is_deleted(p, format_object_target(p->base.arena, parent.text));
}

// Whether a target that the plan deletes later may have the id of `creation`, as after a cut and a
// paste. The world's ids are not known here.
static bool defers_id(const planner *p, const ph_edit *creation) {
    const char *id = get_text(&creation->value, "id");
    if (!id[0] || p->deleted.count == 0) return false;
    ph_arena *arena = p->base.arena;
    const char *holder = replace_target_name(creation->target, id, arena);
    ph_origin origin;
    return p->scope == SCOPE_WORLD ||
           (ph_scene_origin(p->base.table->document_scene, holder, &origin, NULL) == PH_OK &&
            is_deleted(p, replace_target_name(holder, origin.name, arena)));
}

static plan_step create_implied_rename(const planner *p, identity_id id, const char *target) {
    return (plan_step){{format_encoded_target(p->base.table, id, p->base.arena), RENAME_KEY,
                        ph_value_text(get_name_part(target))},
                       .is_implied = true};
}

// A restored member of a prefab instance can't take a numbered name. If an object that the plan
// deletes or renames has its name, this gives that object a temporary one.
static void free_member_name(planner *p, const ph_edit *creation) {
    if (p->scope != SCOPE_WORLD || get_created_identity(p, creation)) return;
    ph_arena *arena = p->base.arena;
    const char *target =
        decode_edit(&p->base, (ph_edit){.target = creation->target, .key = ""}).target;
    const identity_id holder = identity_find(p->base.table, SCOPE_WORLD, target);
    if (!holder || p->plan.new_targets[holder]) return;
    const bool is_holder_deleted = map_has(&p->deleted, target);
    if (!is_holder_deleted &&
        !map_has(&p->renamed, format_encoded_target(p->base.table, holder, arena)))
        return;
    const char *temporary = find_free_target(p, target);
    append_step(p, create_implied_rename(p, holder, temporary));
    p->plan.new_targets[holder] = temporary;
    if (is_holder_deleted) map_add(&p->deleted, arena, temporary, 0);
}

// All are named first, because a creation may refer to a later one.
static void plan_creations(planner *p, edit_span rows) {
    const ph_edit *end = rows.items + rows.count;
    for (const ph_edit *row = rows.items; row != end; row++) {
        const identity_id id = get_created_identity(p, row);
        if (id)
            map_add(&p->created, p->base.arena, identity_get(p->base.table, id)->last_target, id);
    }
    for (const ph_edit *row = rows.items; row != end; row++) {
        const identity_id id = get_created_identity(p, row);
        if (!id) continue;
        const char *target = identity_get(p->base.table, id)->last_target;
        const char *contained = follow_created_container(p, target);
        p->plan.new_targets[id] = find_free_target(p, contained ? contained : target);
        map_set(&p->created, p->base.arena, target, id);
    }
    for (const ph_edit *row = rows.items; row != end; row++) {
        if (!is_creation(row) || is_joint_row(row)) continue;
        free_member_name(p, row);
        plan_step step = {.row = update_stale_creation(p, row, rows)};
        const bool is_id_deferred = defers_id(p, row);
        if (is_id_deferred) step.row.value = table_without(p->base.arena, step.row.value, "id");
        if (!append_step(p, step)) {
            p->plan.new_targets[get_created_identity(p, row)] = NULL;
        } else if (is_id_deferred) {
            ARRAY_PUSH(p->deferred_ids, (ph_edit){row->target, "id", get_value(&row->value, "id")});
        }
    }
}

// Renames

static void queue_rename(planner *p, plan_step step) {
    const identity_id id = parse_token(p->base.table, step.row.target, NULL);
    const char *source = resolve_identity(&p->base, id);
    if (!source) {
        block_row(p, &step.row, id);
        return;
    }
    if (map_has(&p->deleted, source)) return;
    const char *target = replace_target_name(source, step.row.value.text, p->base.arena);
    ARRAY_PUSH(p->renames, (planned_rename){id, target, step, false});
    map_set(&p->rename_by_source, p->base.arena, source, p->renames.count - 1);
    map_add(&p->claimed, p->base.arena, target, 0);
}

// A creation that got a number takes its own name if the plan frees that.
static void queue_creation_renames(planner *p, uint32_t creation_count) {
    text_map taken = {0};
    for (uint32_t i = 0; i < p->renames.count; i++)
        map_add(&taken, p->base.arena, p->renames.items[i].target, 0);
    for (uint32_t i = 0; i < creation_count; i++) {
        const char *suffix, *created = p->plan.edits[i].target;
        const identity_id id = parse_token(p->base.table, p->plan.steps[i].row.target, &suffix);
        const char *target = identity_get(p->base.table, id)->last_target;
        if (suffix[0] || p->plan.steps[i].is_implied || text_equal(created, target) ||
            follow_created_container(p, target) || map_has(&taken, target) ||
            map_has(&p->rename_by_source, created) ||
            !(map_has(&p->rename_by_source, target) || is_deleted(p, target)))
            continue;
        map_add(&taken, p->base.arena, target, 0);
        queue_rename(p, create_implied_rename(p, id, target));
    }
}

static void append_rename(planner *p, identity_id id, plan_step step, const char *target) {
    const char *source = resolve_identity(&p->base, id);
    map_set(&p->rename_by_source, p->base.arena, source, NOT_FOUND);
    append_step(p, step);
    p->plan.new_targets[id] = target;
}

// The rename that frees the name comes first. A cycle is broken with a temporary name.
static void plan_rename(planner *p, planned_rename *rename) {
    rename->is_done = true;
    const uint32_t index = map_find(&p->rename_by_source, rename->target);
    planned_rename *holder = index == NOT_FOUND ? NULL : &p->renames.items[index];
    if (holder && !holder->is_done) {
        plan_rename(p, holder);
    } else if (holder && holder != rename) {
        const char *temporary = find_free_target(p, rename->target);
        append_rename(p, holder->id, create_implied_rename(p, holder->id, temporary), temporary);
    }
    append_rename(p, rename->id, rename->step, rename->target);
}

edit_plan plan_edits(const identity_table *table, name_scope scope, edit_span rows,
                     ph_arena *arena) {
    const size_t capacity = 4 * (size_t)rows.count; // a row, its rename, a temporary name and an id
    planner p = {
        .base = {table, arena, resolve_identity, 0},
        .scope = scope,
        .plan = {.edits = PH_ARENA_NEW(arena, ph_edit, capacity),
                 .steps = PH_ARENA_NEW(arena, plan_step, capacity),
                 .blocked = PH_ARENA_NEW(arena, blocked_row, rows.count),
                 .new_targets = PH_ARENA_NEW(arena, const char *, table->entries.count + 1)}};
    const ph_edit *end = rows.items + rows.count;
    for (const ph_edit *row = rows.items; row != end; row++) {
        p.base.unresolved = 0;
        const char *deleted = is_deletion(row) ? decode_edit(&p.base, *row).target : NULL;
        if (deleted && !p.base.unresolved) map_add(&p.deleted, arena, deleted, 0);
        if (!is_encoded_rename(row)) continue;
        map_add(&p.claimed, arena, replace_target_name(row->target, row->value.text, arena), 0);
        map_add(&p.renamed, arena, row->target, 0);
    }
    plan_creations(&p, rows);
    const uint32_t creation_count = p.plan.count;
    text_map edited_ids = {0}; // by encoded target; such a row supersedes the id of the creation
    for (const ph_edit *row = rows.items; row != end; row++) {
        if (row->key[0] && !is_encoded_rename(row)) append_step(&p, (plan_step){.row = *row});
        if (text_equal(row->key, "id")) map_add(&edited_ids, arena, row->target, 0);
    }
    // A joint needs its bodies, which a key may add.
    for (const ph_edit *row = rows.items; row != end; row++) {
        if (is_joint_row(row)) append_step(&p, (plan_step){.row = *row});
    }
    for (const ph_edit *row = rows.items; row != end; row++) {
        if (is_deletion(row)) append_step(&p, (plan_step){.row = *row});
    }
    // The rename of a prefab instance also changes the ids of its members.
    for (uint32_t i = 0; i < p.deferred_ids.count; i++) {
        if (!map_has(&edited_ids, p.deferred_ids.items[i].target))
            append_step(&p, (plan_step){p.deferred_ids.items[i], .is_implied = true});
    }
    for (const ph_edit *row = rows.items; row != end; row++) {
        if (is_encoded_rename(row)) queue_rename(&p, (plan_step){.row = *row});
    }
    queue_creation_renames(&p, creation_count);
    for (uint32_t i = 0; i < p.renames.count; i++) {
        if (!p.renames.items[i].is_done) plan_rename(&p, &p.renames.items[i]);
    }
    ARRAY_FREE(p.deferred_ids);
    ARRAY_FREE(p.renames);
    return p.plan;
}

// A target that the document lacks keeps its name, for the error message.
ph_value plan_decode_targets(const identity_table *table, const edit_plan *plan, ph_value targets,
                             ph_arena *arena) {
    planner p = {{table, arena, resolve_identity, 0}, SCOPE_DOCUMENT, .plan = *plan};
    ph_value *decoded = PH_ARENA_NEW(arena, ph_value, targets.count);
    for (uint32_t i = 0; i < targets.count; i++)
        decoded[i] =
            ph_value_text(decode_edit(&p.base, (ph_edit){targets.items[i].text, .key = ""}).target);
    return ph_value_array(decoded, targets.count);
}
