#include "workbench/editing/prefab_rows.h"

#include "base/value_literals.h"
#include "requests/subtree_walk.h"

#include <playhead/references.h>

typedef struct row_search {
    edit_decoder base;
    ph_world *world; // of the document's scene
    slot_set objects;
    bool *is_chosen; // by identity
    uint32_t chosen_count;
} row_search;

static void choose_identity(row_search *search, identity_id id);

static void choose_document_target(row_search *search, const char *target) {
    choose_identity(search, identity_find(search->base.table, SCOPE_DOCUMENT, target));
}

static const char *choose_material(void *context, ph_reference found) {
    row_search *search = context;
    if (text_equal(found.kind, "material"))
        choose_document_target(search,
                               ph_arena_format(search->base.arena, "material:%s", found.name));
    return NULL;
}

static void choose_subtree(row_search *search, ph_object root) {
    ph_arena *arena = search->base.arena;
    const ph_remap_desc desc = {search->base.table->types, choose_material, .context = search};
    FOR_EACH_IN_SUBTREE (search->world, root, object) {
        if (slot_set_has(&search->objects, object)) continue;
        slot_set_add(&search->objects, object);
        const char *target = format_object_target(arena, ph_object_name(search->world, object));
        ph_value table = {0};
        ph_world_get(search->world, target, "", arena, &table);
        ph_references_remap(&desc, target, "", &table, arena);
        choose_document_target(search, target);
    }
}

// Accepts 0.
static void choose_identity(row_search *search, identity_id id) {
    if (!id || search->is_chosen[id]) return;
    search->is_chosen[id] = true;
    search->chosen_count++;
    const char *authored = identity_get(search->base.table, id)->targets[SCOPE_DOCUMENT];
    const ph_object object = authored ? find_object(search->world, authored) : (ph_object){0};
    if (!ph_object_is_none(object) && !slot_set_has(&search->objects, object))
        choose_subtree(search, object);
}

// Another object that the document has already is no part of the prefab.
static const char *choose_reference(const edit_decoder *base, identity_id id) {
    const identity *entry = identity_get(base->table, id);
    if (!entry->targets[SCOPE_DOCUMENT] || !parse_object_target(entry->last_target))
        choose_identity((row_search *)base, id);
    return entry->last_target;
}

// Returns the name of an object's parent, or of the object of a mover or a sound, or "".
static const char *get_owner_name(const ph_value *table) {
    static const char *const keys[] = {"parent", "objects.0", "object"};
    const char *name = "";
    for (size_t i = 0; !name[0] && i < PH_COUNT(keys); i++) name = get_text(table, keys[i]);
    return name;
}

static bool has_chosen_owner(const row_search *search, const ph_edit *row, identity_id id) {
    const identity_table *table = search->base.table;
    const char *authored = identity_get(table, id)->targets[SCOPE_DOCUMENT];
    const char *name = text_equal(row->key, "parent") ? get_text(&row->value, "")
                       : is_creation(row)             ? get_owner_name(&row->value)
                                                      : "";
    if (search->is_chosen[parse_token(table, name, NULL)]) return true;
    ph_value entry = {0};
    if (authored && !parse_object_target(authored))
        ph_world_get(search->world, authored, "", search->base.arena, &entry);
    return slot_set_has(&search->objects,
                        ph_object_try_find(search->world, get_owner_name(&entry)));
}

edit_span list_prefab_rows(const pending_patch *pending, ph_value targets, ph_arena *arena) {
    const identity_table *table = &pending->identities;
    const edit_span rows = get_patch_rows(pending->rows);
    ph_session *session =
        rows.count > 0 ? ph_session_create(&(ph_session_desc){.scene = table->document_scene}, NULL)
                       : NULL;
    if (!session) return (edit_span){0};
    row_search search = {{table, arena, choose_reference, 0},
                         ph_session_world(session),
                         .is_chosen = PH_ARENA_NEW(arena, bool, table->entries.count + 1)};
    for (uint32_t i = 0; i < targets.count; i++)
        choose_identity(&search, parse_token(table, targets.items[i].text, NULL));
    edit_list chosen = {0};
    for (uint32_t previous_count = 0; previous_count < search.chosen_count;) {
        previous_count = search.chosen_count;
        chosen.count = 0;
        for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
            const identity_id id = parse_token(table, row->target, NULL);
            if (!identity_is_in_focus(table, id) ||
                !(search.is_chosen[id] || has_chosen_owner(&search, row, id)))
                continue;
            choose_identity(&search, id);
            decode_edit(&search.base, *row);
            ARRAY_PUSH(chosen, *row);
        }
    }
    ph_session_destroy(session);
    ARRAY_FREE(search.objects);
    return copy_edits(arena, finish_edit_list(&chosen, arena));
}
