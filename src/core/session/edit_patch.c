// The pending patch. Until it is compacted, a dropped row stays in the array with a NULL target.
#include "core/session/edit_patch.h"

#include "base/allocation.h"
#include "base/target_syntax.h"
#include "base/text_map.h"
#include "base/value_literals.h"
#include "base/value_match.h"
#include "core/scene/target_lookup.h"
#include "core/world/world_internal.h"

enum { COMPACTION_SLACK = 256 };

typedef struct row_link {
    const char *name; // may be NULL
    uint32_t earlier; // the previous row with that name, or NOT_FOUND
} row_link;

// Lists the rows that have each name, newest first.
typedef struct row_index {
    text_map latest;
    ARRAY(row_link) links; // by row
} row_index;

struct ph_patch {
    ARRAY(ph_edit) rows;
    row_index by_target, by_parent;
    uint32_t gap_count, first_gap;
    ph_arena arena, index_arena;
    uint32_t dropped; // rows whose memory is still in the arena
};

ph_patch *ph_patch_create(void) { return HEAP_NEW(ph_patch, 1); }

void ph_patch_destroy(ph_patch *patch) {
    if (!patch) return;
    ARRAY_FREE(patch->rows);
    ARRAY_FREE(patch->by_target.links);
    ARRAY_FREE(patch->by_parent.links);
    ph_arena_free(&patch->arena);
    ph_arena_free(&patch->index_arena);
    free(patch);
}

const ph_edit *ph_patch_edits(const ph_patch *patch, uint32_t *count) {
    *count = patch->rows.count;
    return patch->rows.items;
}

static ph_edit copy_edit(const ph_edit *edit, ph_arena *arena) {
    return (ph_edit){ph_arena_text(arena, edit->target, strlen(edit->target)),
                     ph_arena_text(arena, edit->key, strlen(edit->key)),
                     ph_value_copy(arena, &edit->value)};
}

// The name of the parent that a row gives its target, or NULL.
static const char *get_parent_name(const ph_edit *row) {
    const ph_value *parent = text_equal(row->key, "parent") ? &row->value : NULL;
    if (!row->key[0]) parent = ph_value_member(&row->value, "parent");
    return parent && parent->kind == PH_VALUE_TEXT ? parent->text : NULL;
}

// `name` may be NULL. The link skips dropped rows, so that a key which is set repeatedly does not
// lengthen its list.
static void index_next_row(ph_patch *patch, row_index *index, const char *name) {
    uint32_t earlier = name ? map_find(&index->latest, name) : NOT_FOUND;
    while (earlier != NOT_FOUND && !patch->rows.items[earlier].target)
        earlier = index->links.items[earlier].earlier;
    ARRAY_PUSH(index->links, (row_link){name, earlier});
    if (name) map_set(&index->latest, &patch->index_arena, name, index->links.count - 1);
}

static void truncate_index(row_index *index, uint32_t row_count, ph_arena *arena) {
    while (index->links.count > row_count) {
        const row_link link = index->links.items[--index->links.count];
        if (link.name) map_set(&index->latest, arena, link.name, link.earlier);
    }
}

static void index_row(ph_patch *patch, const ph_edit *row) {
    index_next_row(patch, &patch->by_target, row->target);
    index_next_row(patch, &patch->by_parent, get_parent_name(row));
}

// Keeps the index of the rows before `first`.
static void reindex_rows(ph_patch *patch, uint32_t first) {
    if (first == 0) {
        ph_arena_reset(&patch->index_arena);
        patch->by_target.latest = patch->by_parent.latest = (text_map){0};
        patch->by_target.links.count = patch->by_parent.links.count = 0;
    }
    truncate_index(&patch->by_target, first, &patch->index_arena);
    truncate_index(&patch->by_parent, first, &patch->index_arena);
    for (uint32_t i = first; i < patch->rows.count; i++) index_row(patch, &patch->rows.items[i]);
}

static void append_row(ph_patch *patch, const ph_edit *edit) {
    const ph_edit copy = copy_edit(edit, &patch->arena);
    ARRAY_PUSH(patch->rows, copy);
    index_row(patch, &copy);
}

static void drop_row(ph_patch *patch, uint32_t row) {
    patch->rows.items[row].target = NULL;
    patch->dropped++;
    patch->first_gap = patch->gap_count++ > 0 ? PH_MIN(patch->first_gap, row) : row;
}

static void compact_rows(ph_patch *patch) {
    if (patch->gap_count == 0) return;
    patch->gap_count = 0;
    const bool reallocates = patch->dropped > patch->rows.count + COMPACTION_SLACK;
    ph_arena new_arena = {0};
    const uint32_t first = reallocates ? 0 : patch->first_gap;
    uint32_t live_count = first;
    for (uint32_t i = first; i < patch->rows.count; i++) {
        const ph_edit row = patch->rows.items[i];
        if (!row.target) continue;
        patch->rows.items[live_count++] = reallocates ? copy_edit(&row, &new_arena) : row;
    }
    patch->rows.count = live_count;
    reindex_rows(patch, first);
    if (!reallocates) return;
    ph_arena_free(&patch->arena);
    patch->arena = new_arena;
    patch->dropped = 0;
}

// Returns the last row with `target` before `end`, which is such a row or the row count.
static uint32_t find_earlier_row(const ph_patch *patch, const char *target, uint32_t end) {
    const row_link *links = patch->by_target.links.items;
    uint32_t i =
        end == patch->rows.count ? map_find(&patch->by_target.latest, target) : links[end].earlier;
    while (i != NOT_FOUND && !patch->rows.items[i].target) i = links[i].earlier;
    return i;
}

bool ph_patch_has(const ph_patch *patch, const char *target, const char *key) {
    for (uint32_t i = patch->rows.count; (i = find_earlier_row(patch, target, i)) != NOT_FOUND;) {
        if (!key || text_equal(patch->rows.items[i].key, key)) return true;
    }
    return false;
}

static bool is_removal(const ph_edit *edit) { return edit->value.kind == PH_VALUE_NONE; }

static bool deletes_target(const ph_edit *edit) { return !edit->key[0] && is_removal(edit); }

// Whether `row` renames or deletes its target, so that later rows refer to another object.
static bool frees_name(const ph_edit *row) {
    return text_equal(row->key, "name") || deletes_target(row);
}

static bool is_within(const char *key, const char *outer) {
    return !outer[0] || text_relative_to(key, outer, '.');
}

// A table value merges into the existing table and may create it, so it supersedes only the keys it
// has.
static bool supersedes_row(const ph_edit *edit, const ph_edit *row) {
    if (edit->value.kind != PH_VALUE_TABLE) return is_within(row->key, edit->key);
    if (text_equal(row->key, edit->key) || !is_within(row->key, edit->key)) return false;
    return ph_value_at(&edit->value, row->key + strlen(edit->key) + (edit->key[0] != '\0'));
}

typedef ARRAY(const char *) target_list;

// Appends to `deleted` the targets that the patch parented to the deleted object `name`.
static void collect_children(ph_patch *patch, const char *name, target_list *deleted) {
    if (!name) return;
    for (uint32_t i = map_find(&patch->by_parent.latest, name); i != NOT_FOUND;
         i = patch->by_parent.links.items[i].earlier) {
        ph_edit *row = &patch->rows.items[i];
        if (!row->target || !get_parent_name(row)) continue;
        // So that it is found only once.
        row->value = row->key[0] ? (ph_value){0} : ph_value_table(NULL, 0);
        ARRAY_PUSH(*deleted, row->target);
    }
}

static void add_edit(ph_patch *patch, const ph_edit *edit) {
    bool undoes_creation = false;
    for (uint32_t i = patch->rows.count;
         (i = find_earlier_row(patch, edit->target, i)) != NOT_FOUND;) {
        ph_edit *row = &patch->rows.items[i];
        // Nothing has created it since it was deleted, so this deletion replaces that one.
        if (deletes_target(row) && deletes_target(edit) && !undoes_creation) drop_row(patch, i);
        if (frees_name(row)) break;
        const bool creates = !row->key[0];
        // Removes the original parent of an object that the patch created, since it may be deleted
        // later.
        if (creates && text_equal(edit->key, "parent"))
            row->value = table_without(&patch->arena, row->value, "parent");
        if (!supersedes_row(edit, row)) continue;
        undoes_creation |= creates;
        drop_row(patch, i);
    }
    if (!undoes_creation) append_row(patch, edit);
}

// Deletes children before their parents, as a scene requires.
static void add_with_children(ph_patch *patch, ph_edit edit) {
    target_list deleted = {0};
    if (deletes_target(&edit)) collect_children(patch, parse_object_target(edit.target), &deleted);
    for (uint32_t i = 0; i < deleted.count; i++)
        collect_children(patch, parse_object_target(deleted.items[i]), &deleted);
    while (deleted.count > 0)
        add_edit(patch, &(ph_edit){.target = deleted.items[--deleted.count], .key = ""});
    ARRAY_FREE(deleted);
    add_edit(patch, &edit);
}

void patch_add_uncompacted(ph_patch *patch, const ph_edit *edits, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        add_with_children(
            patch, (ph_edit){edits[i].target, edits[i].key ? edits[i].key : "", edits[i].value});
    if (patch->gap_count > patch->rows.count / 2) compact_rows(patch);
}

void ph_patch_add(ph_patch *patch, const ph_edit *edits, uint32_t count) {
    patch_add_uncompacted(patch, edits, count);
    compact_rows(patch);
}

void ph_patch_remove(ph_patch *patch, const ph_edit *edits, uint32_t count) {
    // Copied, because the edits may be the patch's own rows.
    ph_edit *copies = HEAP_NEW(ph_edit, count);
    for (uint32_t k = 0; k < count; k++) copies[k] = edits[k];
    for (const ph_edit *edit = copies; edit != copies + count; edit++) {
        for (uint32_t i = patch->rows.count;
             (i = find_earlier_row(patch, edit->target, i)) != NOT_FOUND;)
            if (text_equal(patch->rows.items[i].key, edit->key)) drop_row(patch, i);
    }
    free(copies);
    compact_rows(patch);
}

// Whether an earlier row sets the value that this one would be compared with.
static bool depends_on_earlier_row(const ph_patch *patch, uint32_t index) {
    const ph_edit *edit = &patch->rows.items[index];
    for (uint32_t i = index; (i = find_earlier_row(patch, edit->target, i)) != NOT_FOUND;) {
        const ph_edit *row = &patch->rows.items[i];
        if (frees_name(row) || is_within(edit->key, row->key)) return true;
    }
    return false;
}

void ph_patch_prune(ph_patch *patch, const ph_scene *scene) {
    compact_rows(patch);
    ph_arena arena = {0};
    for (uint32_t i = 0; i < patch->rows.count; i++) {
        const ph_edit *row = &patch->rows.items[i];
        ph_value authored;
        if (ph_scene_get(scene, row->target, row->key, &arena, &authored, NULL) == PH_OK &&
            values_match(&authored, &row->value) && !depends_on_earlier_row(patch, i))
            drop_row(patch, i);
        ph_arena_reset(&arena);
    }
    ph_arena_free(&arena);
    compact_rows(patch);
}

const char *ph_target_by_name(const char *target, ph_world *world, ph_arena *arena) {
    const tables *t = &world->tables;
    resolved_target found;
    if (resolve_target(t, target, &found, NULL) != PH_OK || found.section->form == FORM_SINGLE)
        return target;
    return ph_arena_format(arena, "%s:%s", found.section->target,
                           section_get_row_name(found.section, t, found.row));
}

void ph_edits_by_name(ph_edit *edits, uint32_t count, ph_world *world, ph_arena *arena) {
    for (ph_edit *edit = edits; edit != edits + count; edit++) {
        if (!edit->key[0] && !is_removal(edit)) return;
        edit->target = ph_target_by_name(edit->target, world, arena);
        if (text_equal(edit->key, "name") || text_equal(edit->key, "id")) return;
    }
}

// A file has no key for an item, so an edit of one becomes an edit of its outermost array.
static ph_edit widen_to_array(ph_edit edit, ph_world *world, ph_arena *arena) {
    for (const char *dot = edit.key; (dot = strchr(dot + 1, '.'));) {
        if (dot[1] < '0' || dot[1] > '9') continue;
        ph_edit whole = {edit.target,
                         .key = ph_arena_text(arena, edit.key, (size_t)(dot - edit.key))};
        const ph_status status = ph_world_get(world, whole.target, whole.key, arena, &whole.value);
        return status == PH_OK ? whole : edit;
    }
    return edit;
}

ph_edit ph_edit_in_file_form(ph_edit edit, ph_world *world, ph_arena *arena) {
    if (text_starts_with(edit.key, "components.")) return widen_to_array(edit, world, arena);
    const char *inner = NULL;
    const component_descriptor *component = component_find(edit.key, &inner);
    const char *alias = component ? component_get_alias(component) : NULL;
    if (!alias ||
        !(inner[0] ? text_equal(inner, alias) : ph_value_member(&edit.value, alias) != NULL))
        return edit;
    ph_member stored = {.key = component->alias.stored_key};
    const char *key = ph_arena_format(arena, "%s.%s", component->key, stored.key);
    if (ph_world_get(world, edit.target, key, arena, &stored.value) != PH_OK) return edit;
    if (inner[0]) return (ph_edit){edit.target, key, stored.value};
    const ph_value others =
        table_without(arena, table_without(arena, edit.value, alias), stored.key);
    edit.value = table_create(arena, &stored, 1);
    for (uint32_t i = 0; i < others.count; i++)
        edit.value = table_with(arena, edit.value, others.members[i]);
    return edit;
}
