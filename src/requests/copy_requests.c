// Requests that compute edits from the current world, without changing it.
#include "requests/request_dispatch.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "base/text_map.h"
#include "protocol/viewport_rows.h"
#include "requests/subtree_walk.h"

#include <playhead/component.h>
#include <playhead/content.h>
#include <playhead/parts.h>
#include <playhead/patch.h>

// Names

static bool is_in_use(session_request *r, const char *target) {
    return target_exists(ph_session_world(r->session), target, r->arena);
}

// "object:crate" for "object:crate-2", and "object:map" for the tile "object:map[3,-1]".
static const char *get_stem(const char *target, ph_arena *arena) {
    const char *cell = strrchr(target, '[');
    if (cell && strchr(cell, ',') && text_equal(cell + 1 + strspn(cell + 1, "0123456789,-"), "]"))
        return ph_arena_text(arena, target, (size_t)(cell - target));
    const char *dash = strrchr(target, '-');
    const bool is_numbered = dash && dash[1] && !dash[1 + strspn(dash + 1, "0123456789")];
    return is_numbered ? ph_arena_text(arena, target, (size_t)(dash - target)) : target;
}

static const char *find_numbered_target(session_request *r, const char *stem, uint32_t *number) {
    const char *target;
    do target = ph_arena_format(r->arena, "%s-%u", stem, ++*number);
    while (is_in_use(r, target));
    return target;
}

static ph_value find_unique_target(session_request *r, const char *requested) {
    return ph_value_text(
        is_in_use(r, requested)
            ? find_numbered_target(r, get_stem(requested, r->arena), &(uint32_t){1})
            : requested);
}

// Returns the meshes that use the whole of `model`.
static ph_value list_model_meshes(session_request *r, const char *model) {
    ph_world *world = ph_session_world(r->session);
    const ph_value expected = TABLE(r->arena, MEMBER("file", ph_value_text(model)));
    ph_value names = {0}, table = {0};
    ph_world_names(world, "mesh", r->arena, &names);
    value_list found = {0};
    for (uint32_t i = 0; i < names.count; i++) {
        const char *target = ph_arena_format(r->arena, "mesh:%s", names.items[i].text);
        ph_world_get(world, target, "", r->arena, &table);
        if (ph_value_equal(&table, &expected)) ARRAY_PUSH(found, ph_value_text(target));
    }
    return list_finish(&found, r->arena);
}

// Returns a free `target`. For a `model`, also the `meshes` that show it and a free `mesh`.
ph_status serve_unique_target(session_request *r) {
    const char *model = get_text(r->params, "model"), *file = basename(model);
    const int stem_length = (int)strcspn(file, ".");
    const char *mesh =
        stem_length > 0 ? ph_arena_format(r->arena, "mesh:%.*s", stem_length, file) : "mesh:mesh";
    r->result =
        TABLE(r->arena, MEMBER("target", find_unique_target(r, get_text(r->params, "target"))),
              MEMBER("mesh", model[0] ? find_unique_target(r, mesh) : (ph_value){0}),
              MEMBER("meshes", model[0] ? list_model_meshes(r, model) : (ph_value){0}));
    return PH_OK;
}

// Returns a different free name for each of `targets`, which is its own if that is free.
static ph_value list_free_targets(session_request *r, ph_value targets) {
    ph_value *items = PH_ARENA_NEW(r->arena, ph_value, targets.count);
    text_map taken = {0}, last_numbers = {0};
    for (uint32_t i = 0; i < targets.count; i++) {
        const char *target = targets.items[i].text;
        if (strpbrk(target, "/[") || is_in_use(r, target)) continue;
        map_add(&taken, r->arena, target, 0);
        items[i] = targets.items[i];
    }
    for (uint32_t i = 0; i < targets.count; i++) {
        if (items[i].kind == PH_VALUE_TEXT) continue;
        const char *target = targets.items[i].text, *slash = strrchr(target, '/');
        const char *stem =
            get_stem(slash ? replace_target_name(target, slash + 1, r->arena) : target, r->arena);
        uint32_t number = map_has(&last_numbers, stem) ? map_find(&last_numbers, stem) : 1;
        do target = find_numbered_target(r, stem, &number);
        while (!map_add(&taken, r->arena, target, 0));
        map_set(&last_numbers, r->arena, stem, number);
        items[i] = ph_value_text(target);
    }
    return ph_value_array(items, targets.count);
}

// Returns free `targets`, which of `objects` are `missing`, and the materials and meshes.
ph_status serve_free_names(session_request *r) {
    static const char *const kinds[] = {"material", "mesh"};
    ph_world *world = ph_session_world(r->session);
    const ph_value objects = get_array(r->params, "objects");
    value_list missing = {0}, resources = {0};
    for (uint32_t i = 0; i < objects.count; i++) {
        if (ph_object_is_none(ph_object_try_find(world, objects.items[i].text)))
            ARRAY_PUSH(missing, objects.items[i]);
    }
    for (size_t k = 0; k < PH_COUNT(kinds); k++) {
        ph_value names = {0};
        ph_world_names(world, kinds[k], r->arena, &names);
        for (uint32_t i = 0; i < names.count; i++)
            ARRAY_PUSH(resources, ph_value_text(ph_arena_format(r->arena, "%s:%s", kinds[k],
                                                                names.items[i].text)));
    }
    r->result =
        TABLE(r->arena, MEMBER("targets", list_free_targets(r, get_array(r->params, "targets"))),
              MEMBER("missing", list_finish(&missing, r->arena)),
              MEMBER("resources", list_finish(&resources, r->arena)));
    return PH_OK;
}

// copies: for each target to copy, its `source`, and the `target`, `parent` and `table` of its copy

typedef struct copy {
    const char *source, *target, *stem;
    ph_object object;
    const struct copy *parent;   // NULL for a requested target
    const struct copy *instance; // the prefab instance whose name prefixes this one's
    bool is_instantiated;        // its prefab creates its members
} copy;

typedef ARRAY(copy *) copy_list;

static const copy *find_instance(const copy *c) {
    if (!strchr(c->source, '/')) return NULL;
    for (const copy *outer = c->parent; outer; outer = outer->parent) {
        const size_t length = strlen(outer->source);
        if (strncmp(c->source, outer->source, length) == 0 && c->source[length] == '/')
            return outer;
    }
    return NULL;
}

static copy *add_copy(session_request *r, copy_list *copies, copy initial) {
    copy *c = PH_ARENA_NEW(r->arena, copy, 1);
    *c = initial;
    c->instance = find_instance(c);
    const char *slash = parse_object_target(c->source) ? strrchr(c->source, '/') : NULL;
    c->stem = get_stem(slash ? format_object_target(r->arena, slash + 1) : c->source, r->arena);
    ARRAY_PUSH(*copies, c);
    return c;
}

static void add_subtree(session_request *r, copy_list *copies, ph_object root) {
    ph_world *world = ph_session_world(r->session);
    const copy *last = NULL;
    FOR_EACH_IN_SUBTREE (world, root, object) {
        const ph_object parent = ph_object_parent(world, object);
        while (last && !ph_object_equal(last->object, parent)) last = last->parent;
        const char *source = format_object_target(r->arena, ph_object_name(world, object));
        last = add_copy(r, copies, (copy){source, .object = object, .parent = last});
    }
}

static int compare_stems(const void *a, const void *b) {
    const copy *first = *(copy *const *)a, *second = *(copy *const *)b;
    const int order = strcmp(first->stem, second->stem);
    return order != 0 ? order : strverscmp(first->source, second->source);
}

// Copies with the same stem share a counter, so their names are unique.
static void name_copies(session_request *r, const copy_list *copies) {
    copy **sorted = PH_ARENA_NEW(r->arena, copy *, copies->count);
    for (uint32_t i = 0; i < copies->count; i++) sorted[i] = copies->items[i];
    qsort((void *)sorted, copies->count, sizeof(copy *), compare_stems);
    for (uint32_t i = 0, number = 1; i < copies->count; i++) {
        if (i > 0 && !text_equal(sorted[i - 1]->stem, sorted[i]->stem)) number = 1;
        if (!sorted[i]->instance)
            sorted[i]->target = find_numbered_target(r, sorted[i]->stem, &number);
    }
    for (uint32_t i = 0; i < copies->count; i++) {
        copy *c = copies->items[i];
        if (!c->instance) continue;
        c->target = ph_arena_format(r->arena, "%s%s", c->instance->target,
                                    c->source + strlen(c->instance->source));
    }
}

// Null for a member that its instance's prefab creates.
static ph_value get_running_table(session_request *r, copy *c) {
    ph_world *world = ph_session_world(r->session);
    ph_value table = {0};
    if (c->instance && c->instance->is_instantiated) {
        c->is_instantiated = true;
    } else if (ph_object_is_none(c->object)) {
        ph_world_get(world, c->source, "", r->arena, &table);
    } else {
        table = ph_object_as_instance(world, c->object, r->arena);
        c->is_instantiated = table.kind == PH_VALUE_TABLE;
        if (!c->is_instantiated) table = ph_object_as_table(world, c->object, r->arena);
    }
    return table;
}

// Adds the lights, movers, sounds and rigs of the copied prefab instances.
static void add_owned_entries(session_request *r, copy_list *copies) {
    ph_world *world = ph_session_world(r->session);
    text_map indices = {0};
    for (uint32_t i = 0; i < copies->count; i++)
        map_add(&indices, r->arena, copies->items[i]->source, i);
    for (size_t k = 0; k < PH_COUNT(INSTANCE_ENTRY_KINDS); k++) {
        ph_value names = {0};
        ph_world_names(world, INSTANCE_ENTRY_KINDS[k], r->arena, &names);
        for (const ph_value *name = names.items; name != names.items + names.count; name++) {
            const char *slash = strrchr(name->text, '/');
            if (!slash) continue;
            const char *owner =
                ph_arena_format(r->arena, "object:%.*s", (int)(slash - name->text), name->text);
            const uint32_t index = map_find(&indices, owner);
            if (index == NOT_FOUND) continue;
            copy *c = PH_ARENA_NEW(r->arena, copy, 1);
            c->parent = c->instance = copies->items[index];
            c->source = ph_arena_format(r->arena, "%s:%s", INSTANCE_ENTRY_KINDS[k], name->text);
            c->target = ph_arena_format(r->arena, "%s:%s%s", INSTANCE_ENTRY_KINDS[k],
                                        get_name_part(c->instance->target), slash);
            ARRAY_PUSH(*copies, c);
        }
    }
}

// Returns the world pose of a requested object that has a parent, and otherwise null.
static ph_value get_detached_pose(session_request *r, const copy *c) {
    ph_world *world = ph_session_world(r->session);
    if (c->parent || ph_object_is_none(c->object) ||
        ph_object_is_none(ph_object_parent(world, c->object)))
        return (ph_value){0};
    const ph_affine pose = ph_object_matrix(world, c->object);
    return ROW_VALUE(r->arena, pose);
}

static ph_status check_copied_targets(ph_world *world, ph_value targets, ph_error *err) {
    ph_arena scratch = {0};
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < targets.count; i++) {
        const char *target = targets.items[i].text;
        ph_arena_reset(&scratch);
        if (ph_world_get(world, target, "", &scratch, &(ph_value){0}) != PH_OK) {
            status = (*err = *ph_world_error(world)).code;
        } else if (!strchr(target, ':')) {
            status = ph_error_set(err, PH_CONFLICT, "a scene has only one %s", target);
        }
    }
    ph_arena_free(&scratch);
    return status;
}

ph_status serve_copies(session_request *r) {
    ph_world *world = ph_session_world(r->session);
    const bool is_editing = ph_session_get_status(r->session).state == PH_EDITING;
    const ph_value targets = get_array(r->params, "targets");
    if (check_copied_targets(world, targets, r->err) != PH_OK) return r->err->code;
    slot_set selected = slot_set_from_targets(world, targets);
    copy_list copies = {0};
    for (uint32_t i = 0; i < targets.count; i++) {
        const ph_object object = find_object(world, targets.items[i].text);
        if (ph_object_is_none(object)) {
            add_copy(r, &copies,
                     (copy){.source = ph_target_by_name(targets.items[i].text, world, r->arena)});
        } else if (!has_ancestor_in(world, object, &selected)) {
            add_subtree(r, &copies, object);
        }
    }
    name_copies(r, &copies);
    if (!is_editing) add_owned_entries(r, &copies);
    ph_value *items = PH_ARENA_NEW(r->arena, ph_value, copies.count);
    for (uint32_t i = 0; i < copies.count; i++) {
        copy *c = copies.items[i];
        // While editing, the files have the table of every object except prefab members.
        const ph_value table = !is_editing ? get_running_table(r, c)
                               : c->parent ? (ph_value){0}
                                           : ph_object_as_table(world, c->object, r->arena);
        items[i] = TABLE(
            r->arena, MEMBER("source", ph_value_text(c->source)),
            MEMBER("target", ph_value_text(c->target)), MEMBER("pose", get_detached_pose(r, c)),
            MEMBER("parent",
                   text_or_null(c->parent ? parse_object_target(c->parent->target) : NULL)));
        items[i] = table_with(r->arena, items[i], (ph_member)MEMBER("table", table));
    }
    r->result = ph_value_array(items, copies.count);
    ARRAY_FREE(copies);
    ARRAY_FREE(selected);
    return PH_OK;
}

// outermost: the targets that are not descendants of another target

ph_status serve_outermost(session_request *r) {
    ph_world *world = ph_session_world(r->session);
    const ph_value targets = get_array(r->params, "targets");
    slot_set selected = slot_set_from_targets(world, targets);
    value_list outermost = {0};
    for (uint32_t i = 0; i < targets.count; i++) {
        const ph_object object = find_object(world, targets.items[i].text);
        if (ph_object_is_none(object) || !has_ancestor_in(world, object, &selected))
            ARRAY_PUSH(outermost, targets.items[i]);
    }
    ARRAY_FREE(selected);
    r->result = list_finish(&outermost, r->arena);
    return PH_OK;
}

// poses: edits that set the authored poses of the targets, and of their bodies, to the current ones

ph_status serve_poses(session_request *r) {
    static const char *const keys[] = {"at", "rotate"};
    ph_world *world = ph_session_world(r->session);
    const ph_value targets = get_array(r->params, "targets");
    edit_list edits = {0};
    for (uint32_t i = 0; i < targets.count; i++) {
        const ph_object root = find_object(world, targets.items[i].text);
        FOR_EACH_IN_SUBTREE (world, root, object) {
            if (!ph_object_equal(object, root) && !PH_HAS(world, object, ph_body) &&
                !PH_HAS(world, object, ph_character))
                continue;
            ph_edit edit = {.target =
                                format_object_target(r->arena, ph_object_name(world, object))};
            for (size_t k = 0; k < PH_COUNT(keys); k++) {
                edit.key = keys[k];
                ph_world_get(world, edit.target, edit.key, r->arena, &edit.value);
                ARRAY_PUSH(edits, edit);
            }
        }
    }
    const char *level = ph_scene_project(ph_session_level(r->session))->scene_file;
    r->result = TABLE(r->arena, MEMBER("level", ph_value_text(level)));
    r->result_edits = finish_edit_list(&edits, r->arena);
    return PH_OK;
}
