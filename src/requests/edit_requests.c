// Requests that apply the user's edits to a running world. Each reply has the edits that undo them.
//
// An undo is read from the world before its edits apply. A deletion or a rename changes what later
// names mean, so a batch is applied in *segments*, each with an undo of its own.
#include "requests/request_dispatch.h"

#include "base/qualified_targets.h"
#include "memory/global_anchors.h"
#include "requests/queued_edits.h"
#include "requests/subtree_walk.h"

#include <playhead/character.h>
#include <playhead/component.h>
#include <playhead/edit_undo.h>
#include <playhead/patch.h>
#include <playhead/physics.h>
#include <playhead/prefab.h>
#include <playhead/references.h>

typedef struct undo_builder {
    ph_world *world; // the running one, or the preview of another level
    ph_world *running;
    ph_arena *arena;
    edit_list edits; // in application order; undo applies them in reverse
    slot_set deleted;
    ARRAY(ph_object) deleted_objects;
    ARRAY(ph_object) edited_objects;
} undo_builder;

static void add_undo(undo_builder *u, const char *target, const char *key, ph_value value) {
    ARRAY_PUSH(u->edits, (ph_edit){target, key, value});
}

static void reverse_values(ph_edit *items, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const ph_edit first = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = first;
    }
}

// Adds the creations of `root` and of its descendants.
static void add_subtree_undo(undo_builder *u, ph_object root) {
    const uint32_t first = u->edits.count;
    FOR_EACH_IN_SUBTREE (u->world, root, object) {
        if (slot_set_has(&u->deleted, object)) continue;
        add_undo(u, format_object_target(u->arena, ph_object_name(u->world, object)), "",
                 ph_object_as_undo_table(u->world, object, u->arena));
        slot_set_add(&u->deleted, object);
        ARRAY_PUSH(u->deleted_objects, object);
    }
    if (u->edits.count > first) reverse_values(u->edits.items + first, u->edits.count - first);
}

static void add_deletion_undo(undo_builder *u, const char *target) {
    ph_value table;
    if (parse_object_target(target)) {
        add_subtree_undo(u, find_object(u->world, target));
    } else if (ph_world_get(u->world, target, "", u->arena, &table) == PH_OK) {
        add_undo(u, target, "", table);
    }
}

// Returns the innermost object whose name prefixes `name`, as "hut" does "hut/lamp", or none.
static ph_object find_enclosing_instance(const undo_builder *u, const char *name) {
    char *outer = ph_arena_text(u->arena, name, strlen(name));
    ph_object instance = {0};
    for (char *slash; ph_object_is_none(instance) && (slash = strrchr(outer, '/'));) {
        *slash = '\0';
        instance = ph_object_try_find(u->world, outer);
    }
    return instance;
}

// Entries are destroyed with their prefab instance, so undo must restore them after it.
static void add_entry_undo(undo_builder *u) {
    for (size_t k = 0; u->deleted.count > 0 && k < PH_COUNT(INSTANCE_ENTRY_KINDS); k++) {
        ph_value names = {0};
        ph_world_names(u->world, INSTANCE_ENTRY_KINDS[k], u->arena, &names);
        for (const ph_value *name = names.items; name != names.items + names.count; name++) {
            if (!slot_set_has(&u->deleted, find_enclosing_instance(u, name->text))) continue;
            const char *target =
                ph_arena_format(u->arena, "%s:%s", INSTANCE_ENTRY_KINDS[k], name->text);
            ph_value table;
            if (ph_world_get(u->world, target, "", u->arena, &table) == PH_OK)
                add_undo(u, target, "", table);
        }
    }
}

// A recreated object has a new handle, so the fields that referenced it must be set again.
static void save_references(undo_builder *u) {
    if (u->deleted_objects.count == 0) return;
    uint32_t count;
    const ph_edit *fields = ph_world_find_references(u->world, u->deleted_objects.items,
                                                     u->deleted_objects.count, u->arena, &count);
    for (uint32_t i = 0; i < count; i++)
        add_undo(u, fields[i].target, fields[i].key, fields[i].value);
}

// A joint of an object that is about to be destroyed belongs to the undo of that destroy.
static void save_joints(session_request *r, undo_builder *u, const ph_object *objects,
                        uint32_t object_count) {
    if (object_count == 0 || u->world != u->running) return;
    uint32_t count;
    const ph_edit *joints = ph_world_find_joints(u->world, objects, object_count, u->arena, &count);
    const text_map queued_names = count > 0 ? list_queued_names(r) : (text_map){0};
    for (uint32_t i = 0; i < count; i++) {
        if (!joins_queued_object(u->world, &queued_names, &joints[i]))
            ARRAY_PUSH(u->edits, joints[i]);
    }
}

static bool is_joint_edit(const ph_edit *edit) {
    return text_starts_with(edit->target, PH_JOINT_TARGET_PREFIX);
}

// Call after applying the edits: the undo must not revive a joint that the game destroys later.
static edit_span drop_intact_joints(session_request *r, edit_span undo) {
    ph_edit *edits = PH_ARENA_NEW(r->arena, ph_edit, undo.count);
    uint32_t count = 0;
    for (const ph_edit *edit = undo.items; edit != undo.items + undo.count; edit++) {
        if (!is_joint_edit(edit) ||
            !ph_joint_exists(ph_session_world(r->session),
                             (ph_joint){(uint32_t)get_count_or(&edit->value, "id", 0)}))
            edits[count++] = *edit;
    }
    return (edit_span){edits, count};
}

static void add_key_undo(undo_builder *u, ph_edit edit) {
    ph_value before = {0};
    ph_world *world = is_level_independent(edit.target) ? u->running : u->world;
    const bool existed = ph_world_get(world, edit.target, edit.key, u->arena, &before) == PH_OK;
    const bool is_prefab = get_prefab_member(edit.target);
    const ph_object object = find_object(u->world, edit.target);
    if (existed && edit.value.kind == PH_VALUE_TABLE && before.kind == PH_VALUE_TABLE) {
        for (uint32_t i = 0; i < edit.value.count; i++) {
            const ph_member *member = &edit.value.members[i];
            const char *key = ph_arena_format(u->arena, "%s.%s", edit.key, member->key);
            add_key_undo(u, (ph_edit){edit.target, key, member->value});
        }
    } else if (existed && !is_prefab && edit.value.kind == PH_VALUE_NONE &&
               before.kind == PH_VALUE_TABLE) {
        const ph_value table = ph_object_as_table(u->world, object, u->arena);
        add_undo(u, edit.target, edit.key, get_value(&table, edit.key));
    } else if (existed || ((is_prefab || !ph_object_is_none(object)) &&
                           (edit.value.kind == PH_VALUE_TABLE || !strchr(edit.key, '.')))) {
        add_undo(u, edit.target, edit.key, before);
    }
}

// Call before add_key_undo, so that the undo applies these edits after it restores the value.
static void add_nested_override_undo(undo_builder *u, const char *target, const char *key) {
    uint32_t count;
    const ph_edit *edits =
        ph_world_get_nested_override_undo(u->running, target, key, u->arena, &count);
    while (count > 0) ARRAY_PUSH(u->edits, edits[--count]);
}

static bool is_rename(const ph_edit *edit) {
    return strchr(edit->target, ':') && text_equal(edit->key, "name") &&
           edit->value.kind == PH_VALUE_TEXT;
}

static bool deletes_target(const ph_edit *edit) {
    return !edit->key[0] && edit->value.kind == PH_VALUE_NONE;
}

static bool is_revert(const ph_edit *edit) {
    return text_equal(edit->key, PH_REVERT_KEY) && edit->value.kind == PH_VALUE_TEXT;
}

// Whether the target of `edit` has the key that it sets, or the table that it removes.
static bool changes_added_table(ph_world *world, const ph_edit *edit, ph_arena *arena) {
    ph_value current = {0};
    if (!ph_object_is_none(find_object(world, edit->target)))
        ph_world_get(world, edit->target, "", arena, &current);
    if (edit->value.kind == PH_VALUE_NONE)
        return get_value(&current, edit->key).kind == PH_VALUE_TABLE;
    return current.count > 0 &&
           ph_world_get(world, edit->target, edit->key, arena, &current) == PH_OK;
}

// Returns, for each revert in turn, the edit that gives the key its prefab's value, or removes a
// table that the prefab lacks. A key within such a table gets its default; the edit has a NULL
// target if there is nothing to set.
static const ph_edit *list_inherited_edits(ph_world *world, edit_span edits, ph_arena *arena) {
    ph_edit *inherited = PH_ARENA_NEW(arena, ph_edit, edits.count);
    uint32_t count = 0;
    for (const ph_edit *edit = edits.items; edit != edits.items + edits.count; edit++) {
        if (is_revert(edit)) inherited[count++] = (ph_edit){edit->target, .key = edit->value.text};
    }
    bool *is_found = PH_ARENA_NEW(arena, bool, count);
    ph_world_get_inherited_values(world, inherited, count, is_found, arena);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_found[i] && !changes_added_table(world, &inherited[i], arena))
            inherited[i].target = NULL;
    }
    return inherited;
}

// Puts the edit of its value before each revert.
static edit_span expand_reverts(ph_world *world, edit_span edits, ph_arena *arena) {
    const ph_edit *inherited = list_inherited_edits(world, edits, arena);
    ph_edit *expanded = PH_ARENA_NEW(arena, ph_edit, 2 * (size_t)edits.count);
    uint32_t count = 0;
    for (const ph_edit *edit = edits.items; edit != edits.items + edits.count; edit++) {
        if (is_revert(edit) && inherited->target) expanded[count++] = *inherited;
        inherited += is_revert(edit);
        expanded[count++] = *edit;
    }
    return (edit_span){expanded, count};
}

static ph_status apply_edits(session_request *r, edit_span edits, ph_error *err) {
    edits = expand_reverts(ph_session_world(r->session), edits, r->arena);
    return ph_session_edit(r->session, edits.items, edits.count, err);
}

// Returns the segment of `r->edits` that starts at `first`: one rename, a run of deletions, or a
// run of other edits.
static edit_span get_segment(const session_request *r, uint32_t first) {
    const ph_edit *edits = r->edits.items + first;
    uint32_t count = 1;
    while (first + count < r->edits.count && !is_rename(&edits[0]) && !is_rename(&edits[count]) &&
           deletes_target(&edits[0]) == deletes_target(&edits[count]))
        count++;
    return (edit_span){edits, count};
}

// Call before applying `segment`. Changes to an object that it creates need no undo.
static edit_span compute_undo_in_world(session_request *r, ph_world *world, edit_span segment) {
    undo_builder u = {world, ph_session_world(r->session), .arena = r->arena};
    segment = expand_reverts(world, segment, r->arena);
    for (const ph_edit *edit = segment.items; edit != segment.items + segment.count; edit++) {
        const bool inherits = text_equal(edit->key, PH_INHERIT_KEY);
        add_nested_override_undo(&u, edit->target,
                                 inherits ? get_text(&edit->value, "") : edit->key);
        if (inherits || is_revert(edit)) continue;
        if (is_rename(edit)) {
            add_undo(&u, replace_target_name(edit->target, edit->value.text, r->arena), "name",
                     ph_value_text(get_name_part(edit->target)));
        } else if (edit->key[0]) {
            add_key_undo(&u, *edit);
            if (text_relative_to(edit->key, "body", '.'))
                ARRAY_PUSH(u.edited_objects, find_object(u.world, edit->target));
        } else if (deletes_target(edit)) {
            add_deletion_undo(&u, edit->target);
        } else if (!is_joint_edit(edit)) { // which ends with the body that it was restored for
            add_undo(&u, edit->target, "", (ph_value){0});
        }
    }
    reverse_values(u.edits.items, u.edits.count);
    add_entry_undo(&u);
    save_references(&u);
    save_joints(r, &u, u.deleted_objects.items, u.deleted_objects.count);
    save_joints(r, &u, u.edited_objects.items, u.edited_objects.count);
    ARRAY_PUSH(u.edits, ph_world_get_edit_log_undo(u.running));
    ARRAY_FREE(u.deleted);
    ARRAY_FREE(u.deleted_objects);
    ARRAY_FREE(u.edited_objects);
    return finish_edit_list(&u.edits, r->arena);
}

static edit_span compute_undo_edits(session_request *r, edit_span segment) {
    return compute_undo_in_world(r, ph_session_world(r->session), segment);
}

// Appends the name, slot and generation of each object that a text within `value` names.
static void describe_named_objects(session_request *r, ph_value value, value_list *objects) {
    for (uint32_t i = 0; value.kind == PH_VALUE_ARRAY && i < value.count; i++)
        describe_named_objects(r, value.items[i], objects);
    for (uint32_t i = 0; value.kind == PH_VALUE_TABLE && i < value.count; i++)
        describe_named_objects(r, value.members[i].value, objects);
    if (value.kind != PH_VALUE_TEXT) return;
    ph_world *world = ph_session_world(r->session);
    const ph_object object = ph_object_try_find(world, value.text);
    if (ph_object_is_none(object)) return;
    const ph_value fields = PH_VALUES(ph_value_text(ph_object_name(world, object)),
                                      count_value(object.slot), count_value(object.generation));
    ARRAY_PUSH(*objects, ph_value_copy(r->arena, &fields));
}

// A prefab instance renames its members too.
static void describe_members(session_request *r, const char *target, value_list *objects) {
    ph_world *world = ph_session_world(r->session);
    const ph_object instance = find_object(world, target);
    if (ph_object_is_none(instance) || !ph_object_is_placement(world, instance)) return;
    FOR_EACH_IN_SUBTREE (world, instance, member)
        describe_named_objects(r, ph_value_text(ph_object_name(world, member)), objects);
}

// The objects that the edits target or may refer to, before any of them applies.
static ph_value describe_edited_objects(session_request *r, const ph_edit *edits, uint32_t count) {
    value_list objects = {0};
    for (uint32_t i = 0; i < count; i++) {
        describe_named_objects(r, text_or_null(parse_object_target(edits[i].target)), &objects);
        describe_named_objects(r, edits[i].value, &objects);
        if (is_rename(&edits[i])) describe_members(r, edits[i].target, &objects);
    }
    return list_finish(&objects, r->arena);
}

// For an edit within a spawned instance that its prefab could take: its `prefab_target` and its
// `instance`. Otherwise null.
static ph_value describe_spawned_member(session_request *r, const ph_edit *edit) {
    ph_world *world = ph_session_world(r->session);
    const ph_instance_member member = ph_world_find_instance_member(world, edit->target, r->arena);
    if (!member.is_spawned || !is_value_key(edit->key)) return (ph_value){0};
    // Where the simulation has taken a body says nothing about where it belongs in the prefab.
    const ph_object object = find_object(world, edit->target);
    if ((text_equal(edit->key, "at") || text_equal(edit->key, "rotate")) &&
        !ph_object_is_none(object) &&
        (PH_HAS(world, object, ph_character) ||
         (PH_HAS(world, object, ph_body) && PH_READ(world, object, ph_body)->kind == PH_DYNAMIC)))
        return (ph_value){0};
    return TABLE(r->arena, MEMBER("prefab_target", ph_value_text(member.prefab_target)),
                 MEMBER("instance", ph_value_text(member.instance)));
}

// A file holds a revert as the removal of the override. The row of a spawned instance is its
// prefab's, which must keep its value.
static ph_edit convert_revert(session_request *r, const ph_edit *revert, ph_value inherited) {
    ph_world *world = ph_session_world(r->session);
    const bool is_spawned =
        ph_world_find_instance_member(world, revert->target, r->arena).is_spawned;
    return (ph_edit){revert->target, revert->value.text, is_spawned ? inherited : (ph_value){0}};
}

// The reply to an edit. Its undo and its result edits are those of each segment in turn.
typedef struct edit_reply {
    edit_list undo, offered;
    value_list segments;
} edit_reply;

typedef struct prepared_segment {
    edit_span edits; // with names in place of ids
    edit_span undo;
    ph_value objects, anchors;
} prepared_segment;

static void add_anchors(value_list *anchors, edit_span edits, ph_arena *arena) {
    for (uint32_t i = 0; i < edits.count; i++) {
        const ph_value anchor = create_global_anchor(&edits.items[i], arena);
        if (anchor.kind != PH_VALUE_NONE) ARRAY_PUSH(*anchors, anchor);
    }
}

static prepared_segment prepare_segment(session_request *r, edit_span segment) {
    ph_edit *edits = PH_ARENA_NEW(r->arena, ph_edit, segment.count);
    for (uint32_t i = 0; i < segment.count; i++) edits[i] = segment.items[i];
    ph_edits_by_name(edits, segment.count, ph_session_world(r->session), r->arena);
    segment.items = edits;
    const edit_span undo = compute_undo_edits(r, segment);
    value_list anchors = {0};
    add_anchors(&anchors, segment, r->arena);
    add_anchors(&anchors, undo, r->arena);
    return (prepared_segment){segment, undo, describe_edited_objects(r, edits, segment.count),
                              list_finish(&anchors, r->arena)};
}

// Offers the edits as a file would hold them, for Keep, up to the request's `offered` in total.
static void add_segment(session_request *r, edit_reply *reply, const prepared_segment *segment) {
    const uint32_t offered_count = (uint32_t)PH_MIN(
        segment->edits.count, get_count_or(r->params, "offered", 0) - reply->offered.count);
    const ph_edit *inherited =
        list_inherited_edits(ph_session_world(r->session), segment->edits, r->arena);
    value_list members = {0};
    for (uint32_t i = 0; i < offered_count; i++) {
        const ph_edit *sent = &segment->edits.items[i];
        const ph_edit edit = is_revert(sent) ? convert_revert(r, sent, inherited++->value) : *sent;
        const bool removes_override = is_revert(sent) && edit.value.kind == PH_VALUE_NONE;
        ARRAY_PUSH(members, describe_spawned_member(r, &edit));
        ARRAY_PUSH(reply->offered,
                   removes_override
                       ? edit
                       : ph_edit_in_file_form(edit, ph_session_world(r->session), r->arena));
    }
    for (uint32_t i = 0; i < segment->undo.count; i++)
        ARRAY_PUSH(reply->undo, segment->undo.items[i]);
    ARRAY_PUSH(reply->segments,
               TABLE(r->arena, MEMBER("edit_count", count_value(segment->edits.count)),
                     MEMBER("undo_count", count_value(segment->undo.count)),
                     MEMBER("members", list_finish(&members, r->arena)),
                     MEMBER("objects", segment->objects), MEMBER("anchors", segment->anchors)));
}

static const char *get_running_level(const session_request *r) {
    return ph_scene_project(ph_session_level(r->session))->scene_file;
}

static void finish_reply(session_request *r, edit_reply *reply) {
    r->undo = finish_edit_list(&reply->undo, r->arena);
    r->result_edits = finish_edit_list(&reply->offered, r->arena);
    r->result = TABLE(r->arena, MEMBER("level", ph_value_text(get_running_level(r))),
                      MEMBER("segments", list_finish(&reply->segments, r->arena)));
}

ph_status serve_edit(session_request *r) {
    ph_status status = PH_OK;
    if (r->edits.count > 0 && get_segment(r, 0).count < r->edits.count)
        status = ph_session_check_edits(r->session, r->edits.items, r->edits.count, r->err);
    edit_reply reply = {0};
    for (uint32_t first = 0; status == PH_OK && first < r->edits.count;) {
        prepared_segment segment = prepare_segment(r, get_segment(r, first));
        status = request_filter_status(r->session, apply_edits(r, segment.edits, r->err));
        segment.undo = drop_intact_joints(r, segment.undo);
        if (status == PH_OK) add_segment(r, &reply, &segment);
        first += segment.edits.count;
    }
    // A destroy callback may have invalidated the rest, but what was applied must be recorded.
    if (reply.segments.count > 0) status = PH_OK;
    finish_reply(r, &reply);
    return status;
}

static ph_status queue_structural_edit(session_request *r, const ph_edit *edit, ph_error *err) {
    const char *name = parse_object_target(edit->target);
    if (edit->value.kind == PH_VALUE_NONE) return ph_session_despawn(r->session, name, err);
    return ph_session_spawn(
        r->session,
        table_with(r->arena, edit->value, (ph_member)MEMBER("name", ph_value_text(name))), err);
}

// Its one edit creates or deletes an object.
ph_status serve_edit_at_tick(session_request *r) {
    const prepared_segment segment = prepare_segment(r, r->edits);
    edit_reply reply = {0};
    add_segment(r, &reply, &segment);
    finish_reply(r, &reply);
    return queue_structural_edit(r, segment.edits.items, r->err);
}

static void append_reversed(edit_list *list, edit_span edits) {
    for (uint32_t i = edits.count; i-- > 0;) ARRAY_PUSH(*list, edits.items[i]);
}

// Uses the request's `anchors`. An edit whose value is gone gets a key that no variable has.
static edit_span follow_anchors(session_request *r, edit_span edits) {
    const ph_value anchors = get_array(r->params, "anchors");
    if (anchors.count == 0) return edits;
    ph_edit *followed = PH_ARENA_NEW(r->arena, ph_edit, edits.count);
    for (uint32_t i = 0; i < edits.count; i++) {
        followed[i] = edits.items[i];
        if (!follow_global_anchor(&anchors, &followed[i], r->arena)) followed[i].key = "?";
    }
    return (edit_span){followed, edits.count};
}

// Applies `edits` or, if they are rejected, each that the world accepts by itself, and sets
// `is_accepted` for each. Unless `reversed_undo` is NULL, `edits` is a segment.
static void apply_accepted_edits(session_request *r, edit_span edits, bool *is_accepted,
                                 edit_list *reversed_undo) {
    ph_error err;
    edits = follow_anchors(r, edits);
    cancel_queued_edits(r, edits, is_accepted, reversed_undo);
    const edit_span undo = reversed_undo ? compute_undo_edits(r, edits) : (edit_span){0};
    if (apply_edits(r, edits, &err) == PH_OK) {
        for (uint32_t i = 0; i < edits.count; i++) is_accepted[i] = true;
        if (reversed_undo) append_reversed(reversed_undo, drop_intact_joints(r, undo));
        return;
    }
    for (uint32_t i = 0; i < edits.count; i++) {
        const ph_edit *edit = &edits.items[i];
        const edit_span inverse =
            reversed_undo ? compute_undo_edits(r, (edit_span){edit, 1}) : (edit_span){0};
        is_accepted[i] = is_accepted[i] || apply_edits(r, (edit_span){edit, 1}, &err) == PH_OK;
        if (reversed_undo && is_accepted[i])
            append_reversed(reversed_undo, drop_intact_joints(r, inverse));
    }
}

// Gives the edits of the running level plain targets. An undo never leaves its own edits in the
// edit log, even if a branch has made that shorter than it was.
static edit_span resolve_level_targets(session_request *r) {
    const ph_edit log_undo = ph_world_get_edit_log_undo(ph_session_world(r->session));
    ph_edit *edits = PH_ARENA_NEW(r->arena, ph_edit, r->edits.count);
    for (uint32_t i = 0; i < r->edits.count; i++) {
        edits[i] = r->edits.items[i];
        const level_target address = parse_level_target(edits[i].target, r->arena);
        const bool is_log = text_equal(address.target, log_undo.target);
        if (is_log || (address.level && !address.is_from_file &&
                       text_equal(address.level, get_running_level(r))))
            edits[i].target = address.target;
        if (is_log && get_count_or(&edits[i].value, "", 0) > (uint64_t)log_undo.value.integer)
            edits[i] = log_undo;
    }
    return (edit_span){edits, r->edits.count};
}

// The edits may have level targets. Replies with the rejected ones, without their values.
ph_status serve_edit_each(session_request *r) {
    bool *is_accepted = PH_ARENA_NEW(r->arena, bool, r->edits.count);
    apply_accepted_edits(r, resolve_level_targets(r), is_accepted, NULL);
    edit_list rejected = {0};
    for (uint32_t i = 0; i < r->edits.count; i++) {
        const ph_edit *edit = &r->edits.items[i];
        if (!is_accepted[i])
            ARRAY_PUSH(rejected, (ph_edit){strip_level(edit->target), .key = edit->key});
    }
    r->result_edits = finish_edit_list(&rejected, r->arena);
    return PH_OK;
}

// Logs `segment` for a level that is not running, which gets it when the game enters it.
static void defer_edits(session_request *r, const char *level, edit_span segment, bool *is_accepted,
                        edit_list *reversed_undo) {
    ph_world *preview = ph_session_preview_level(r->session, level, NULL);
    if (!preview) return;
    const edit_span undo = compute_undo_in_world(r, preview, segment);
    ph_level_preview_destroy(preview);
    ph_edit *edits = PH_ARENA_NEW(r->arena, ph_edit, segment.count);
    for (uint32_t i = 0; i < segment.count; i++) {
        edits[i] = segment.items[i];
        edits[i].target =
            format_level_target((level_target){level, .target = edits[i].target}, r->arena);
    }
    apply_accepted_edits(r, (edit_span){edits, segment.count}, is_accepted, NULL);
    append_reversed(reversed_undo, undo);
}

// The edits are for the parameter `level`. The result is whether each was accepted.
ph_status serve_edit_each_undoably(session_request *r) {
    const char *level = get_text(r->params, "level");
    bool *is_accepted = PH_ARENA_NEW(r->arena, bool, r->edits.count);
    edit_list undo = {0};
    for (uint32_t first = 0; first < r->edits.count;) {
        const edit_span segment = get_segment(r, first);
        if (text_equal(level, get_running_level(r))) {
            apply_accepted_edits(r, segment, is_accepted + first, &undo);
        } else {
            defer_edits(r, level, segment, is_accepted + first, &undo);
        }
        first += segment.count;
    }
    reverse_values(undo.items, undo.count);
    r->undo = finish_edit_list(&undo, r->arena);
    value_list flags = {0};
    for (uint32_t i = 0; i < r->edits.count; i++) ARRAY_PUSH(flags, ph_value_bool(is_accepted[i]));
    r->result = list_finish(&flags, r->arena);
    return PH_OK;
}
