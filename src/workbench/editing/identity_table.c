// Stores the identities, by file and name.
#include "workbench/editing/target_identities.h"

#include "base/qualified_targets.h"

bool scene_has_target(const ph_scene *scene, const char *target) {
    ph_arena arena = {0};
    const bool has_target = !strchr(target, ':') || text_starts_with(target, "system:") ||
                            text_starts_with(target, "prefab:") || is_global_target(target) ||
                            ph_scene_origin(scene, target, &(ph_origin){0}, NULL) == PH_OK ||
                            ph_scene_get(scene, target, "", &arena, &(ph_value){0}, NULL) == PH_OK;
    ph_arena_free(&arena);
    return has_target;
}

static const char *copy_text(identity_table *table, const char *text) {
    return text ? ph_arena_text(&table->arena, text, strlen(text)) : NULL;
}

// Indices

static identity_index *find_index(const identity_table *table, const char *scene_file) {
    for (uint32_t i = 0; i < table->indices.count; i++) {
        if (text_equal(table->indices.items[i].scene_file, scene_file))
            return &table->indices.items[i];
    }
    return NULL;
}

// The result is valid until the next call.
static identity_index *intern_index(identity_table *table, const char *scene_file) {
    if (!find_index(table, scene_file))
        ARRAY_PUSH(table->indices, (identity_index){.scene_file = copy_text(table, scene_file)});
    return find_index(table, scene_file);
}

static identity_id find_in_file(const identity_table *table, const char *scene_file,
                                name_scope scope, const char *target) {
    const identity_index *index = find_index(table, scene_file);
    const uint32_t id = index ? map_find(&index->by_target[scope], target) : NOT_FOUND;
    return id == NOT_FOUND ? 0 : id;
}

static const char *get_focus_file(const identity_table *table) {
    return ph_scene_project(table->document_scene)->scene_file;
}

// Identities

const identity *identity_get(const identity_table *table, identity_id id) {
    return &table->entries.items[id - 1];
}

identity_id identity_find(const identity_table *table, name_scope scope, const char *target) {
    const identity_id id = find_in_file(table, get_focus_file(table), scope, target);
    return id ? id : find_in_file(table, "", scope, target);
}

bool identity_is_in_focus(const identity_table *table, identity_id id) {
    const char *scene_file = identity_get(table, id)->scene_file;
    return !scene_file[0] || text_equal(scene_file, get_focus_file(table));
}

void identity_bind(identity_table *table, name_scope scope, identity_id id, const char *target) {
    identity *entry = &table->entries.items[id - 1];
    const identity_id holder = target ? find_in_file(table, entry->scene_file, scope, target) : 0;
    if (holder == id) return;
    if (holder) identity_bind(table, scope, holder, NULL);
    text_map *index = &intern_index(table, entry->scene_file)->by_target[scope];
    if (entry->targets[scope] && map_find(index, entry->targets[scope]) == id)
        map_set(index, &table->arena, entry->targets[scope], 0);
    entry->targets[scope] = copy_text(table, target);
    if (target) map_set(index, &table->arena, entry->targets[scope], id);
    if (target && scope == SCOPE_WORLD && strchr(target, '/'))
        multimap_add(&table->nested, &table->arena, get_outermost_name(target, &table->arena), id);
    if (target && !is_tombstone(target)) entry->last_target = entry->targets[scope];
    ARRAY_PUSH(table->unlogged, id);
}

void identity_set_level(identity_table *table, identity_id id, const char *level) {
    identity *entry = &table->entries.items[id - 1];
    if (entry->level && text_equal(entry->level, level)) return;
    entry->level = copy_text(table, level);
    ARRAY_PUSH(table->unlogged, id);
}

identity_id identity_add(identity_table *table, identity source) {
    const char *target = copy_text(table, source.targets[SCOPE_DOCUMENT]);
    const identity copy = {.scene_file = copy_text(table, source.scene_file),
                           .targets[SCOPE_DOCUMENT] = target,
                           .last_target = copy_text(table, source.last_target),
                           .was_created_live = source.was_created_live,
                           .level = copy_text(table, source.level),
                           .prefab = copy_text(table, source.prefab)};
    ARRAY_PUSH(table->entries, copy);
    const identity_id id = table->entries.count;
    if (target) {
        map_set(&intern_index(table, copy.scene_file)->by_target[SCOPE_DOCUMENT], &table->arena,
                target, id);
    }
    ARRAY_PUSH(table->unlogged, id);
    return id;
}

identity_id identity_intern(identity_table *table, identity source) {
    const char *target = source.targets[SCOPE_DOCUMENT];
    const identity_id id =
        target ? find_in_file(table, source.scene_file, SCOPE_DOCUMENT, target) : 0;
    if (id && source.level) identity_set_level(table, id, source.level);
    return id ? id : identity_add(table, source);
}

// For a name that neither the document nor the world has changed since the play loaded the scene.
static void bind_played_name(identity_table *table, identity_id id) {
    const char *target = identity_get(table, id)->targets[SCOPE_DOCUMENT];
    if (!table->played_scene || !target || identity_find(table, SCOPE_PLAYED, target) ||
        !scene_has_target(table->played_scene, target))
        return;
    identity_bind(table, SCOPE_PLAYED, id, target);
    if (!identity_find(table, SCOPE_WORLD, target)) identity_bind(table, SCOPE_WORLD, id, target);
}

const char *get_identity_file(const identity_table *table, const char *target) {
    const bool is_shared = text_starts_with(target, "tunable:") ||
                           text_starts_with(target, "layer:") ||
                           text_starts_with(target, "prefab:") || is_global_target(target);
    return is_shared ? "" : get_focus_file(table);
}

identity_id intern_document_target(identity_table *table, const char *target) {
    identity_id id = identity_find(table, SCOPE_DOCUMENT, target);
    if (id) return id;
    id = identity_add(table, (identity){get_identity_file(table, target),
                                        {[SCOPE_DOCUMENT] = target},
                                        .last_target = target});
    bind_played_name(table, id);
    return id;
}

// The focus

bool identities_focus(identity_table *table, const char *level) {
    const ph_scene *scene = document_get_level(table->document, level, NULL);
    table->document_scene = scene ? scene : document_get_scene(table->document);
    const identity_index *index = intern_index(table, get_focus_file(table));
    table->level =
        document_is_open_scene(table->document, index->scene_file) ? NULL : index->scene_file;
    table->played_scene = index->played_scene;
    return scene != NULL;
}

void identities_add_played(identity_table *table, const ph_scene *scene) {
    identity_index *index = intern_index(table, ph_scene_project(scene)->scene_file);
    if (index->played_scene) return;
    index->played_scene = ph_scene_retain(scene);
    const char *previous = table->level;
    const bool has_focus = identities_focus(table, index->scene_file);
    for (identity_id id = 1; has_focus && id <= table->entries.count; id++) {
        if (identity_is_in_focus(table, id)) bind_played_name(table, id);
    }
    identities_focus(table, previous);
}

// The world keeps the old name, so an object in it needs its identity before the name changes.
static identity_id find_before_swap(identity_table *table, const char *target) {
    return table->played_scene && scene_has_target(table->played_scene, target)
               ? intern_document_target(table, target)
               : identity_find(table, SCOPE_DOCUMENT, target);
}

void identities_follow_document(identity_table *table, identity_list created) {
    name_swap_list swaps = document_pop_name_swaps(table->document);
    ph_arena arena = {0};
    for (uint32_t i = 0; i < swaps.count; i++) {
        const level_target address = parse_level_target(swaps.items[i].first, &arena);
        const name_swap swap = {address.target, swaps.items[i].second};
        if (!identities_focus(table, address.level)) continue;
        const identity_id first = find_before_swap(table, swap.first);
        const identity_id second =
            i < created.count ? created.items[i] : find_before_swap(table, swap.second);
        if (first) identity_bind(table, SCOPE_DOCUMENT, first, swap.second);
        if (second) identity_bind(table, SCOPE_DOCUMENT, second, swap.first);
    }
    identities_focus(table, NULL);
    ph_arena_free(&arena);
    ARRAY_FREE(swaps);
}

void identities_end_play(identity_table *table) {
    table->nested = (text_multimap){0};
    table->played_scene = NULL;
    for (uint32_t i = 0; i < table->indices.count; i++) {
        identity_index *index = &table->indices.items[i];
        index->by_target[SCOPE_WORLD] = index->by_target[SCOPE_PLAYED] = (text_map){0};
        ph_scene_release(index->played_scene);
        index->played_scene = NULL;
    }
    for (uint32_t i = 0; i < table->entries.count; i++) {
        identity *entry = &table->entries.items[i];
        entry->targets[SCOPE_WORLD] = entry->targets[SCOPE_PLAYED] = NULL;
        entry->was_deleted_live = false;
        entry->document_offset = (ph_vec3){0};
    }
}

void identities_clear(identity_table *table) {
    identities_end_play(table);
    ARRAY_FREE(table->indices);
    ARRAY_FREE(table->entries);
    ARRAY_FREE(table->unlogged);
    ph_arena_free(&table->arena);
}
