#include "workbench/editing/pending_patch.h"

#include "base/qualified_targets.h"
#include "base/value_match.h"
#include "workbench/document/prefab_operations.h"
#include "workbench/editing/form_model.h"

void pending_init(pending_patch *pending) {
    *pending = (pending_patch){.rows = ph_patch_create(),
                               .applied = ph_patch_create(),
                               .view = HEAP_NEW(pending_view, 1),
                               .log.kind = "pending"};
}

static const identity *get_row_identity(const pending_patch *pending, const ph_edit *row) {
    return identity_get(&pending->identities, parse_token(&pending->identities, row->target, NULL));
}

const char *pending_get_level(const pending_patch *pending, const ph_edit *row) {
    const char *level = get_row_identity(pending, row)->level;
    return document_is_open_scene(pending->identities.document, level) ? NULL : level;
}

bool pending_is_available(const pending_patch *pending, const ph_edit *row) {
    const identity *entry = get_row_identity(pending, row);
    return entry->level || !entry->scene_file[0] ||
           document_is_open_scene(pending->identities.document, entry->scene_file);
}

bool pending_has_unavailable_rows(const pending_patch *pending) {
    const edit_span rows = get_patch_rows(pending->rows);
    for (uint32_t i = 0; i < rows.count; i++) {
        if (!pending_is_available(pending, &rows.items[i])) return true;
    }
    return false;
}

void pending_free(pending_patch *pending, bool retains_log) {
    pending_write_log(pending);
    pending->log.is_retained |= retains_log || pending_has_unavailable_rows(pending);
    crash_log_close(&pending->log);
    pending_invalidate_view(pending);
    free(pending->view);
    ph_patch_destroy(pending->rows);
    ph_patch_destroy(pending->applied);
    identities_clear(&pending->identities);
    ph_buffer_free(&pending->unlogged);
}

// Patches

ph_patch *create_patch_from(edit_span rows) {
    ph_patch *patch = ph_patch_create();
    ph_patch_add(patch, rows.items, rows.count);
    return patch;
}

text_multimap index_rows_by_target(edit_span rows, ph_arena *arena) {
    text_multimap indices = {0};
    for (uint32_t i = 0; i < rows.count; i++)
        multimap_add(&indices, arena, rows.items[i].target, i);
    return indices;
}

edit_span migrate_rows(const identity_table *table, edit_span rows, ph_arena *arena) {
    ph_edit *migrated = PH_ARENA_NEW(arena, ph_edit, rows.count);
    for (uint32_t i = 0; i < rows.count; i++)
        migrated[i] = migrate_edit(table, rows.items[i], arena);
    return (edit_span){migrated, rows.count};
}

void migrate_patch(ph_patch **patch, const identity_table *table) {
    ph_arena arena = {0};
    ph_patch *replacement = create_patch_from(migrate_rows(table, get_patch_rows(*patch), &arena));
    ph_patch_destroy(*patch);
    *patch = replacement;
    ph_arena_free(&arena);
}

// Live edits

static const char *resolve_in_document(const edit_decoder *decoder, identity_id id) {
    const char *target = identity_get(decoder->table, id)->targets[SCOPE_DOCUMENT];
    return target && !is_tombstone(target) && identity_is_in_focus(decoder->table, id) ? target
                                                                                       : NULL;
}

// NULL if the document has no name for it.
static const char *decode_document_target(const identity_table *table, const char *encoded_target,
                                          ph_arena *arena) {
    edit_decoder decoder = {table, arena, resolve_in_document, 0};
    const ph_edit edit = decode_edit(&decoder, (ph_edit){.target = encoded_target, .key = ""});
    return decoder.unresolved ? NULL : edit.target;
}

ph_edit encode_live_edit(identity_table *table, ph_edit edit, ph_arena *arena) {
    identity created = {.scene_file = get_identity_file(table, edit.target),
                        .last_target = edit.target,
                        .was_created_live = true};
    if (is_creation(&edit)) {
        const char *prefab = get_text(&edit.value, "prefab");
        created.prefab = prefab[0] ? prefab : NULL;
        edit.target = format_encoded_target(table, identity_add(table, created), arena);
        return encode_edit(table, SCOPE_WORLD, edit, arena);
    }
    ph_edit row = encode_edit(table, SCOPE_WORLD, edit, arena);
    const char *suffix;
    parse_token(table, row.target, &suffix);
    if (is_encoded_rename(&row) && suffix[0]) {
        // Its container's name no longer identifies it.
        created.targets[SCOPE_DOCUMENT] = decode_document_target(table, row.target, arena);
        const identity_id id = identity_add(table, created);
        identity_bind(table, SCOPE_WORLD, id, edit.target);
        row.target = format_encoded_target(table, id, arena);
    }
    return row;
}

void assign_row_level(identity_table *table, const ph_edit *row) {
    const identity_id id = parse_token(table, row->target, NULL);
    if (is_encoded_prefab_target(table, row->target) ||
        (table->level && identity_get(table, id)->scene_file[0]))
        identity_set_level(table, id, ph_scene_project(table->document_scene)->scene_file);
}

bool get_target_after(const ph_edit *row, const ph_edit *edit, ph_arena *arena,
                      const char **target) {
    *target = is_encoded_rename(row) ? replace_target_name(edit->target, edit->value.text, arena)
              : is_creation(row)     ? edit->target
                                     : NULL;
    return *target || is_deletion(row);
}

// Authored values

static const ph_type *find_component_type(const ph_game *types, const char *name) {
    for (uint32_t i = 0; types && i < PH_MAX_COMPONENT_TYPES && types->components[i].type; i++) {
        if (text_equal(types->components[i].type->name, name)) return types->components[i].type;
    }
    return NULL;
}

// `key` is "components.TYPE.FIELD", and may continue into the field.
static bool get_initial_value(const identity_table *table, const char *target, const char *key,
                              ph_arena *arena, ph_value *value) {
    const char *type_name = text_strip_prefix(key, "components.");
    const char *dot = type_name ? strchr(type_name, '.') : NULL;
    if (!dot) return false;
    const ph_type *type = find_component_type(
        table->types, ph_arena_text(arena, type_name, (size_t)(dot - type_name)));
    ph_edit components = {target, "components", {0}};
    ph_scene_get(table->document_scene, target, "components.", arena, &components.value, NULL);
    // The file may still have the component or the field under its former name.
    components = migrate_edit(table, components, arena);
    const ph_value *written = type ? ph_value_member(&components.value, type->name) : NULL;
    if (!written) return false;
    const ph_value initial = table_with(arena, form_create_initial_table(type, arena),
                                        (ph_member)MEMBER("enabled", ph_value_bool(true)));
    const ph_value *found = ph_value_at(written, dot + 1);
    if (!found) found = ph_value_at(&initial, dot + 1);
    if (found) *value = *found;
    return found != NULL;
}

static bool get_authored_in_focus(identity_table *table, const ph_edit *row, ph_arena *arena,
                                  ph_value *value) {
    const char *target = decode_document_target(table, row->target, arena);
    const char *key = is_encoded_rename(row) ? "name" : row->key;
    if (!target || !key[0] ||
        (ph_scene_get(table->document_scene, target, key, arena, value, NULL) != PH_OK &&
         !get_initial_value(table, target, key, arena, value)))
        return false;
    *value = qualify_references(table->document_scene, table->types, (ph_edit){target, key, *value},
                                arena);
    *value = encode_edit(table, SCOPE_DOCUMENT, (ph_edit){row->target, key, *value}, arena).value;
    return true;
}

bool pending_get_authored(pending_patch *pending, const ph_edit *row, ph_arena *arena,
                          ph_value *value) {
    identity_table *table = &pending->identities;
    const char *previous = table->level;
    identities_focus(table, pending_get_level(pending, row));
    const bool is_authored = get_authored_in_focus(table, row, arena, value);
    identities_focus(table, previous);
    return is_authored;
}

// Whether a row of `patch` sets the table that holds the key, and so overrides the authored value.
static bool has_enclosing_row(const ph_patch *patch, const ph_edit *row, ph_arena *arena) {
    for (const char *dot = row->key; (dot = strchr(dot, '.')); dot++) {
        if (ph_patch_has(patch, row->target,
                         ph_arena_text(arena, row->key, (size_t)(dot - row->key))))
            return true;
    }
    return false;
}

// Whether the row removes the override of a prefab member that has none in its file.
static bool removes_absent_override(const identity_table *table, const ph_edit *row,
                                    override_cache *cache, ph_arena *arena) {
    const char *target =
        row->value.kind == PH_VALUE_NONE ? decode_document_target(table, row->target, arena) : NULL;
    ph_origin origin;
    return target && ph_scene_origin(table->document_scene, target, &origin, NULL) == PH_OK &&
           origin.placement &&
           document_list_overrides(table->document, table->level, target, row->key, cache, arena)
                   .count == 0;
}

static bool restores_authored_value(pending_patch *pending, const ph_edit *row,
                                    override_cache *cache, ph_arena *arena) {
    if (!row->key[0] || row->value.kind == PH_VALUE_TABLE ||
        has_enclosing_row(pending->rows, row, arena))
        return false;
    ph_value authored;
    if (pending_get_authored(pending, row, arena, &authored))
        return values_match(&row->value, &authored) ||
               (authored.kind != PH_VALUE_TABLE &&
                removes_absent_override(&pending->identities, row, cache, arena));
    // It removes a table or a key that the authored object lacks.
    const char *target = decode_document_target(&pending->identities, row->target, arena);
    return row->value.kind == PH_VALUE_NONE && target && text_starts_with(target, "object:") &&
           scene_has_target(pending->identities.document_scene, target);
}

// Whether `target` is the member `prefab_target` of an instance of that prefab.
static bool is_instance_member(const ph_scene *scene, const char *target, const char *prefab_target,
                               ph_arena *arena) {
    const char *name = get_name_part(target);
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        const char *instance = ph_arena_text(arena, name, (size_t)(slash - name));
        ph_origin origin;
        if (text_equal(target, format_member_target(prefab_target, instance, arena)) &&
            ph_scene_origin(scene, format_object_target(arena, instance), &origin, NULL) == PH_OK)
            return origin.prefab &&
                   text_equal(origin.prefab, get_prefab_path(prefab_target, arena));
    }
    return false;
}

// Whether one of `prefab_rows` sets the key of `row` in a prefab that has its target as a member.
static bool overrides_prefab_row(const identity_table *table, const ph_edit *row,
                                 const edit_list *prefab_rows, ph_arena *arena) {
    for (uint32_t i = 0; i < prefab_rows->count; i++) {
        const ph_edit *other = &prefab_rows->items[i];
        if (!text_relative_to(row->key, other->key, '.')) continue;
        const char *target = decode_document_target(table, row->target, arena);
        const char *prefab_target = decode_document_target(table, other->target, arena);
        if (target && prefab_target &&
            is_instance_member(table->document_scene, target, prefab_target, arena))
            return true;
    }
    return false;
}

// A member's authored value is an override once a pending row gives its prefab another. Removes
// such rows from `restored`.
static void exclude_overrides(const pending_patch *pending, edit_list *restored, ph_arena *arena) {
    if (restored->count == 0) return;
    const identity_table *table = &pending->identities;
    const edit_span rows = get_patch_rows(pending->rows);
    edit_list prefab_rows = {0};
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        if (is_encoded_prefab_target(table, row->target)) ARRAY_PUSH(prefab_rows, *row);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < restored->count; i++) {
        const ph_edit row = restored->items[i];
        if (row.value.kind == PH_VALUE_NONE ||
            !overrides_prefab_row(table, &row, &prefab_rows, arena))
            restored->items[count++] = row;
    }
    restored->count = count;
    ARRAY_FREE(prefab_rows);
}

// Changes

// The contents of a created prefab instance are removed with it.
static void remove_contained_rows(pending_patch *pending, const text_map *deleted,
                                  ph_arena *arena) {
    const edit_span rows = get_patch_rows(pending->rows);
    edit_list removed = {0};
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        const char *suffix;
        const identity_id id = parse_token(&pending->identities, row->target, &suffix);
        if (suffix[0] && map_has(deleted, format_encoded_target(&pending->identities, id, arena)))
            ARRAY_PUSH(removed, *row);
    }
    pending_remove(pending, (edit_span){removed.items, removed.count});
    ARRAY_FREE(removed);
}

// A stroke replaces the tiles of its cells, and so the edits to them.
static void remove_replaced_tile_rows(pending_patch *pending, edit_span added, ph_arena *arena) {
    text_map cells = {0};
    for (const ph_edit *row = added.items; row != added.items + added.count; row++) {
        if (is_cell_row(row)) map_add(&cells, arena, get_name_part(row->target), 0);
    }
    if (cells.count == 0) return;
    const edit_span rows = get_patch_rows(pending->rows);
    edit_list removed = {0};
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        const char *cell =
            is_cell_row(row) ? NULL : get_encoded_cell(&pending->identities, row->target, arena);
        if (cell && map_has(&cells, cell)) ARRAY_PUSH(removed, *row);
    }
    pending_remove(pending, finish_edit_list(&removed, arena));
}

void pending_add(pending_patch *pending, edit_span rows) {
    ph_arena arena = {0};
    remove_replaced_tile_rows(pending, rows, &arena);
    edit_list added = {0}, removed = {0};
    text_map deleted = {0};
    for (const ph_edit *row = rows.items; row != rows.items + rows.count; row++) {
        const identity_id id = parse_token(&pending->identities, row->target, NULL);
        const bool is_authored = identity_get(&pending->identities, id)->targets[SCOPE_DOCUMENT];
        // A pending creation has the latest name of its identity.
        if (is_encoded_rename(row) && !is_authored) continue;
        if (is_deletion(row) && !is_authored) map_add(&deleted, &arena, row->target, 0);
        ARRAY_PUSH(added, *row);
    }
    pending_log_rows(pending, RECORD_ADD, (edit_span){added.items, added.count});
    ph_patch_add(pending->rows, added.items, added.count);
    if (deleted.count > 0) remove_contained_rows(pending, &deleted, &arena);

    ph_patch *latest = create_patch_from((edit_span){added.items, added.count});
    const edit_span latest_rows = get_patch_rows(latest);
    override_cache cache = {0};
    for (uint32_t i = 0; i < latest_rows.count; i++, ph_arena_reset(&arena)) {
        if (restores_authored_value(pending, &latest_rows.items[i], &cache, &arena))
            ARRAY_PUSH(removed, latest_rows.items[i]);
    }
    exclude_overrides(pending, &removed, &arena);
    pending_remove(pending, (edit_span){removed.items, removed.count});
    ph_arena_free(&cache.arena);
    ph_patch_destroy(latest);
    ARRAY_FREE(added);
    ARRAY_FREE(removed);
    ph_arena_free(&arena);
}

void pending_remove(pending_patch *pending, edit_span rows) {
    pending_log_rows(pending, RECORD_REMOVE, rows);
    ph_patch_remove(pending->applied, rows.items, rows.count);
    ph_patch_remove(pending->rows, rows.items, rows.count);
}

void pending_assign(pending_patch *pending, edit_span rows) {
    ph_patch *replacement = create_patch_from(rows);
    ph_patch_destroy(pending->rows);
    ph_patch_destroy(pending->applied);
    pending->rows = replacement;
    pending->applied = ph_patch_create();
    pending->needs_full_log = true;
}

// The view

bool pending_is_unapplied(const pending_patch *pending, const ph_edit *row) {
    return pending_is_available(pending, row) &&
           !ph_patch_has(pending->applied, row->target, row->key);
}

bool pending_is_in_shown_level(const pending_patch *pending, uint32_t index) {
    const ph_edit *row = &get_patch_rows(pending->rows).items[index];
    const char *scene_file = get_row_identity(pending, row)->scene_file;
    if (!scene_file[0]) return true;
    return pending->running_level
               ? text_equal(scene_file, pending->running_level)
               : document_is_open_scene(pending->identities.document, scene_file);
}

const pending_view *pending_get_view(const pending_patch *pending) {
    pending_view *view = pending->view;
    if (view->is_current) return view;
    view->is_current = true;
    const edit_span rows = get_patch_rows(pending->rows);
    view->rows = PH_ARENA_NEW(&view->arena, ph_edit, rows.count);
    for (uint32_t i = 0; i < rows.count; i++) {
        view->rows[i] = decode_for_display(&pending->identities, rows.items[i], &view->arena);
        view->unapplied_count += pending_is_unapplied(pending, &rows.items[i]);
    }
    view->by_target = index_rows_by_target((edit_span){view->rows, rows.count}, &view->arena);
    return view;
}

void pending_invalidate_view(pending_patch *pending) {
    ph_arena_free(&pending->view->arena);
    *pending->view = (pending_view){0};
}

bool pending_has_row(const pending_patch *pending, const char *target, const char *key) {
    const pending_view *view = pending_get_view(pending);
    const index_span found = multimap_find(&view->by_target, target);
    for (uint32_t i = 0; i < found.count; i++) {
        if ((!key || text_equal(view->rows[found.items[i]].key, key)) &&
            pending_is_in_shown_level(pending, found.items[i]))
            return true;
    }
    return false;
}
