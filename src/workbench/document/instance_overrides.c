// Lists a prefab instance's overrides, and reverts or applies them.
#include "workbench/document/prefab_batch.h"

#include "base/qualified_targets.h"
#include "base/text_map.h"
#include "requests/subtree_walk.h"

#include <playhead/builtin.h>
#include <playhead/prefab.h>

static const char *get_stored_key(const char *key, ph_arena *arena) {
    const char *stored_key = ph_key_resolve_alias(key, arena);
    return stored_key ? stored_key : key;
}

bool is_override_selected(const ph_edit *edit, const char *target, const char *key,
                          ph_arena *arena) {
    if (text_equal(edit->target, target))
        return !key[0] ||
               text_relative_to(get_stored_key(edit->key, arena), get_stored_key(key, arena), '.');
    const char *instance = parse_object_target(target);
    const char *member =
        instance ? text_relative_to(get_name_part(edit->target), instance, '/') : NULL;
    return member && member[0] &&
           (!key[0] ||
            text_relative_to(ph_arena_format(arena, "%s.%s", member, edit->key), key, '.'));
}

static override_list read_overrides(document *doc, const char *instance, ph_arena *arena) {
    const ph_value table = document_get_instance(doc, instance, arena);
    uint32_t count;
    const ph_override *all = ph_prefab_list_overrides(doc->scene, &table, arena, &count);
    const override_list list = {PH_ARENA_NEW(arena, instance_override, count), count};
    for (uint32_t i = 0; i < count; i++) {
        const char *target =
            ph_arena_format(arena, "%s:%s/%s", all[i].kind, instance, all[i].member);
        list.items[i] = (instance_override){
            {target, all[i].key, all[i].value},
            format_prefab_target(target, get_text(&table, "prefab"), all[i].member, arena),
            all[i].label};
    }
    return list;
}

// `instance` is the outermost one around `target`, and `all` are its overrides.
static override_list select_overrides(const ph_scene *scene, const char *instance,
                                      override_list all, const char *target, const char *key,
                                      ph_arena *arena) {
    ph_origin origin;
    ph_scene_origin(scene, target, &origin, NULL);
    // The target may be given by its id.
    target = replace_target_name(
        target,
        origin.placement ? ph_arena_format(arena, "%s/%s", origin.placement, origin.name)
                         : instance,
        arena);
    override_list list = {0};
    for (const instance_override *o = all.items; o != all.items + all.count; o++) {
        if (!is_override_selected(&o->edit, target, key, arena)) continue;
        list.items = arena_grow_array(arena, list.items, list.count, sizeof *list.items);
        list.items[list.count++] = *o;
    }
    return list;
}

static override_list list_overrides(document *doc, const char *instance, const char *target,
                                    const char *key, ph_arena *arena) {
    return select_overrides(doc->scene, instance, read_overrides(doc, instance, arena), target, key,
                            arena);
}

override_list document_list_overrides(document *doc, const char *level, const char *target,
                                      const char *key, override_cache *cache, ph_arena *arena) {
    ph_scene *own = doc->scene, *scene = document_get_level(doc, level, NULL);
    const char *instance = scene ? find_outermost_instance(scene, target, arena, NULL) : NULL;
    if (!instance) return (override_list){0};
    uint32_t index = map_find(&cache->instance_indices, instance);
    if (index == NOT_FOUND) {
        index = cache->instance_indices.count;
        instance = ph_arena_format(&cache->arena, "%s", instance);
        map_add(&cache->instance_indices, &cache->arena, instance, index);
        cache->lists = arena_grow_array(&cache->arena, cache->lists, index, sizeof *cache->lists);
        doc->scene = scene;
        cache->lists[index] = read_overrides(doc, instance, &cache->arena);
        doc->scene = own;
    }
    return select_overrides(scene, instance, cache->lists[index], target, key, arena);
}

static bool prefab_has_key(batch *b, const instance_override *override, const char *key) {
    return ph_scene_get(b->doc->scene, override->prefab_target, key, &b->arena, &(ph_value){0},
                        NULL) == PH_OK;
}

// With `keeps_table`, a component that the instance adds outlasts the last override of its keys.
static void remove_instance_override(batch *b, const char *instance,
                                     const instance_override *override, bool keeps_table) {
    table_location location;
    locate_table(b->doc, format_object_target(&b->arena, instance), &b->arena, &location, NULL);
    location.inner = location.inner // of a tile, its cell
                         ? ph_arena_format(&b->arena, "%s/%s", location.inner, override->label)
                         : override->label;
    const char *table = get_parent_table_key(override->edit.key, &b->arena);
    keeps_table = keeps_table && table && !prefab_has_key(b, override, table);
    b->is_behind |= remove_override(b->doc, &location, override->edit.key, &b->arena);
    if (keeps_table)
        batch_write_key(b, &location,
                        &(ph_edit){override->edit.target, table, ph_value_table(NULL, 0)});
}

static bool is_whole_instance(const batch *b, const prefab_request *request, const char *target) {
    ph_origin origin;
    ph_scene_origin(b->doc->scene, target, &origin, NULL);
    return !request->key[0] && !origin.placement;
}

typedef ARRAY(ph_edit) deletion_list;

static ph_status delete_listed(batch *b, deletion_list *deletions, ph_status status) {
    if (status == PH_OK && deletions->count > 0)
        status = batch_delete_targets(b, deletions->items, deletions->count, true);
    ARRAY_FREE(*deletions);
    return status;
}

// Reverting

static void list_added_children(batch *b, ph_world *world, const char *instance,
                                deletion_list *deletions) {
    const ph_object root = ph_object_find(world, instance);
    FOR_EACH_IN_SUBTREE (world, root, object) {
        const char *target = format_object_target(&b->arena, ph_object_name(world, object));
        ph_origin origin;
        ph_scene_origin(b->doc->scene, target, &origin, NULL);
        if (!ph_object_equal(object, root) && !origin.placement)
            ARRAY_PUSH(*deletions, (ph_edit){target, .key = ""});
    }
}

// The scene may be behind the text, since no table changes its index before the deletions.
ph_status prefab_revert(batch *b, prefab_request *request) {
    ph_session *session = ph_session_create(&(ph_session_desc){.scene = b->doc->scene}, b->err);
    ph_status status = session ? PH_OK : b->err->code;
    deletion_list deletions = {0};
    for (uint32_t i = 0; status == PH_OK && i < request->targets.count; i++) {
        const char *target = request->targets.items[i].text;
        const char *instance = find_outermost_instance(b->doc->scene, target, &b->arena, b->err);
        if (!instance) {
            status = b->err->code;
            break;
        }
        const override_list list =
            list_overrides(b->doc, instance, target, request->key, &b->arena);
        for (const instance_override *o = list.items; o != list.items + list.count; o++)
            remove_instance_override(b, instance, o, text_equal(o->edit.key, request->key));
        if (is_whole_instance(b, request, target))
            list_added_children(b, ph_session_world(session), instance, &deletions);
    }
    ph_session_destroy(session);
    return delete_listed(b, &deletions, status);
}

// Applying

// Lists the prefab's own members that the overrides in `removals` remove, with their descendants.
static void list_removed_members(batch *b, const char *path, ph_value removals,
                                 deletion_list *deletions) {
    const ph_value plain = TABLE(&b->arena, MEMBER("prefab", ph_value_text(path)));
    const ph_value reduced = table_with(&b->arena, plain, (ph_member)MEMBER("set", removals));
    uint32_t count, remaining_count;
    const ph_edit *all = ph_prefab_list_members(b->doc->scene, &plain, &b->arena, &count);
    const ph_edit *remaining =
        ph_prefab_list_members(b->doc->scene, &reduced, &b->arena, &remaining_count);
    for (uint32_t i = 0, next = 0; i < count; i++) {
        if (next < remaining_count && text_equal(all[i].target, remaining[next].target)) {
            next++;
        } else {
            ARRAY_PUSH(*deletions, (ph_edit){all[i].target, .key = ""});
        }
    }
}

static ph_status apply_overrides(batch *b, const char *instance, override_list list) {
    ph_value removals = ph_value_table(NULL, 0);
    for (const instance_override *o = list.items; o != list.items + list.count; o++) {
        table_location location;
        if (!get_prefab_member(o->prefab_target))
            return ph_error_set(b->err, PH_CONFLICT,
                                "the override of %.200s can be applied only in the prefab's file",
                                o->edit.target);
        if (locate_table(b->doc, o->prefab_target, &b->arena, &location, b->err) != PH_OK)
            return b->err->code;
        remove_instance_override(b, instance, o, false);
        if (text_equal(o->edit.key, PH_REMOVED_KEY) && !location.inner) {
            const char *key = ph_arena_format(&b->arena, "%s." PH_REMOVED_KEY, o->label);
            removals = table_with(&b->arena, removals, (ph_member)MEMBER(key, o->edit.value));
            continue;
        }
        const ph_instance_member member = {o->prefab_target, .instance = instance};
        const ph_edit edit = ph_prefab_convert_edit(&member, o->edit, &b->arena);
        export_used_assets(&(asset_export){b, .file = location.file}, &edit);
        if (batch_write_prefab_key(b, &location, &edit) != PH_OK) return b->err->code;
    }
    deletion_list deletions = {0};
    if (removals.count > 0)
        list_removed_members(b, get_prefab_path(list.items[0].prefab_target, &b->arena), removals,
                             &deletions);
    return delete_listed(b, &deletions, PH_OK);
}

static bool has_removal(override_list list) {
    for (const instance_override *o = list.items; o != list.items + list.count; o++) {
        if (text_equal(o->edit.key, PH_REMOVED_KEY)) return true;
    }
    return false;
}

// The next target needs only the scene's structure, so changed values wait for one reload.
static ph_status apply_target(batch *b, const prefab_request *request, const char *target) {
    const char *instance = find_outermost_instance(b->doc->scene, target, &b->arena, b->err);
    if (!instance) return b->err->code;
    const uint32_t splice_count = b->doc->open_step.splices.count;
    ph_status status =
        is_whole_instance(b, request, target) ? move_added_children(b, instance) : PH_OK;
    if (status == PH_OK && b->doc->open_step.splices.count > splice_count)
        status = batch_update_scene(b);
    if (status != PH_OK) return status;
    const override_list list = list_overrides(b->doc, instance, target, request->key, &b->arena);
    status = apply_overrides(b, instance, list);
    return status == PH_OK && has_removal(list) ? batch_update_scene(b) : status;
}

ph_status prefab_apply(batch *b, prefab_request *request) {
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < request->targets.count; i++)
        status = apply_target(b, request, request->targets.items[i].text);
    return status;
}
