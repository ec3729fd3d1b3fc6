#include "core/scene/project_index.h"

#include "base/strings.h"
#include "core/scene/file_loader.h"
#include "core/scene/tile_layers.h"

// Building

static void add_definitions(project_index *index, indexed_file *file, section_id id) {
    const ph_value *listed = ph_value_member(file->root, sections[id].key);
    const bool is_listed = sections[id].form == FORM_LISTED;
    if (!listed || listed->kind != (is_listed ? PH_VALUE_ARRAY : PH_VALUE_TABLE)) return;
    for (uint32_t i = 0; i < listed->count; i++) {
        const ph_value *table = is_listed ? &listed->items[i] : &listed->members[i].value;
        const char *name = is_listed ? find_member_text(table, "name") : listed->members[i].key;
        if (!name) continue;
        PLAN_PUSH(&index->arena, file->definitions,
                  (definition){id, i, name, find_member_text(table, "id"), .table = table});
    }
}

// NULL if the file is skipped or `written_path` is invalid.
static indexed_file *get_file(project_index *index, const char *written_path) {
    char path[MAX_PATH_BYTES];
    if (!written_path || path_normalize(written_path, path, NULL) != PH_OK) return NULL;
    uint32_t known = map_find(&index->file_indices, path);
    if (known == NOT_FOUND) {
        indexed_file *file = PH_ARENA_NEW(&index->arena, indexed_file, 1);
        file->path = ph_arena_text(&index->arena, path, strlen(path));
        file->root = index->desc->read_file(index->desc->context, file->path);
        for (section_id id = 0; id < SECTION_COUNT; id++) {
            if (sections[id].form != FORM_SINGLE) add_definitions(index, file, id);
        }
        known = index->files.count;
        map_add(&index->file_indices, &index->arena, file->path, known);
        PLAN_PUSH(&index->arena, index->files, file);
    }
    PH_ASSERT(index->files.items);
    return index->files.items[known]->root ? index->files.items[known] : NULL;
}

static void add_file_to_scope(project_index *index, name_scope *scope, indexed_file *file) {
    for (uint32_t i = 0; i < scope->files.count; i++) {
        if (scope->files.items[i] == file) return;
    }
    PLAN_PUSH(&index->arena, scope->files, file);
    for (uint32_t i = 0; i < file->definitions.count; i++) {
        definition *d = &file->definitions.items[i];
        map_add(&scope->names[d->section], &index->arena, d->name, scope->definitions.count);
        if (d->id) map_add(&scope->ids[d->section], &index->arena, d->id, scope->definitions.count);
        PLAN_PUSH(&index->arena, scope->definitions, d);
    }
}

static const char *get_text(const ph_value *value) {
    return value->kind == PH_VALUE_TEXT ? value->text : NULL;
}

static void add_listed_files(project_index *index, name_scope *scope, const ph_value *paths) {
    for (uint32_t i = 0; paths && paths->kind == PH_VALUE_ARRAY && i < paths->count; i++) {
        indexed_file *file = get_file(index, get_text(&paths->items[i]));
        if (file) add_file_to_scope(index, scope, file);
    }
}

// NULL if the file is skipped.
static name_scope *get_scope(project_index *index, const char *path) {
    indexed_file *root = get_file(index, path);
    if (!root || root->scope) return root ? root->scope : NULL;
    name_scope *scope = root->scope = PH_ARENA_NEW(&index->arena, name_scope, 1);
    scope->path = root->path;
    scope->is_prefab = text_ends_with(root->path, PREFAB_SUFFIX);
    PLAN_PUSH(&index->arena, index->scopes, scope);
    add_file_to_scope(index, scope, root);
    for (uint32_t i = 0; i < scope->files.count; i++) {
        const ph_value *values = scope->files.items[i]->root;
        add_listed_files(index, scope, ph_value_member(values, "include"));
        add_listed_files(index, scope, ph_value_member(values, "materials"));
    }
    // It comes last, since a scene's own definition hides a shared one.
    indexed_file *project = scope->is_prefab ? NULL : get_file(index, PROJECT_FILE);
    if (project) add_file_to_scope(index, scope, project);
    return scope;
}

static name_scope *link_prefab(project_index *index, name_scope *user, const char *path) {
    name_scope *prefab = get_scope(index, path);
    if (!prefab) return NULL;
    prefab->is_prefab = true;
    if (prefab->users.count == 0 || prefab->users.items[prefab->users.count - 1] != user)
        PLAN_PUSH(&index->arena, prefab->users, user);
    return prefab;
}

static void link_tiles(project_index *index, name_scope *user, definition *layer) {
    ph_problems ignored = {0};
    const tile_layer tiles =
        tiles_read(&(reflect_reader){.problems = &ignored}, layer->table, &index->arena);
    ph_problems_free(&ignored);
    layer->palette = PH_ARENA_NEW(&index->arena, name_scope *, tiles.palette.count);
    for (uint32_t i = 0; i < tiles.palette.count; i++)
        layer->palette[i] = link_prefab(index, user, get_text(&tiles.palette.members[i].value));
    for (const tile *cell = tiles.tiles; cell != tiles.tiles + tiles.tile_count; cell++) {
        const char *key = ph_arena_format(&index->arena, "[%d,%d]", cell->i, cell->j);
        map_add(&layer->cells, &index->arena, key, cell->palette_index);
    }
}

static void link_scope(project_index *index, name_scope *scope) {
    for (uint32_t i = 0; i < scope->definitions.count; i++) {
        definition *d = scope->definitions.items[i];
        if (d->section == SECTION_TILES) link_tiles(index, scope, d);
        if (d->section == SECTION_OBJECT)
            d->prefab = link_prefab(index, scope, find_member_text(d->table, "prefab"));
    }
}

static void add_project_scopes(project_index *index, ph_error *err) {
    const ph_project *project = ph_scene_project(index->desc->scene);
    const indexed_file *settings = get_file(index, PROJECT_FILE);
    const ph_value *ignore = settings ? ph_value_at(settings->root, "project.ignore") : NULL;
    path_list ignored = {0}, paths = {0};
    for (uint32_t i = 0; ignore && ignore->kind == PH_VALUE_ARRAY && i < ignore->count; i++) {
        char *path = ph_arena_alloc(&index->arena, MAX_PATH_BYTES);
        const char *written = get_text(&ignore->items[i]);
        if (written && path_normalize(written, path, NULL) == PH_OK) ARRAY_PUSH(ignored, path);
    }
    const project_location where = {project->root, .display_prefix = "",
                                    .has_project = settings != NULL};
    if (!files_list(&where, SCENE_SUFFIX, &ignored, &index->arena, &paths, NULL)) {
        ph_error_set(err, PH_TOO_BIG,
                     "can't find every reference, since the search covers only %d files, %d "
                     "directories deep; add big ones to project.ignore",
                     MAX_SEARCHED_ENTRIES, MAX_DIRECTORY_DEPTH);
    }
    files_list(&where, PREFAB_SUFFIX, &ignored, &index->arena, &paths, NULL);
    get_scope(index, project->scene_file);
    for (uint32_t i = 0; i < paths.count; i++) get_scope(index, paths.items[i]);
    ARRAY_FREE(paths);
    ARRAY_FREE(ignored);
}

void project_index_build(project_index *index, const ph_project_desc *desc, ph_error *err) {
    *index = (project_index){.desc = desc};
    add_project_scopes(index, err);
    for (uint32_t i = 0; i < index->scopes.count; i++) link_scope(index, index->scopes.items[i]);
    // The game may spawn an unplaced prefab in any scene.
    for (uint32_t i = 0; i < index->scopes.count; i++) {
        name_scope *prefab = index->scopes.items[i];
        if (!prefab->is_prefab || prefab->users.count > 0) continue;
        for (uint32_t k = 0; k < index->scopes.count; k++) {
            name_scope *scene = index->scopes.items[k];
            if (!scene->is_prefab) PLAN_PUSH(&index->arena, prefab->users, scene);
        }
    }
}

void project_index_free(project_index *index) { ph_arena_free(&index->arena); }

const definition *project_index_find_target(project_index *index, const char *target,
                                            const char **cell) {
    ph_origin defined;
    *cell = "";
    if (ph_scene_origin(index->desc->scene, target, &defined, NULL) != PH_OK || !defined.name)
        return NULL;
    const bool is_tile = text_equal(defined.table, sections[SECTION_TILES].key);
    const section_id id = is_tile ? SECTION_TILES : find_section_of_target(target);
    if (is_tile && text_starts_with(target, "object:")) *cell = strrchr(defined.name, '[');
    indexed_file *file = get_file(index, defined.file);
    if (!file) return NULL;
    // By name, since the desc may give only some of a file's objects.
    text_map *names = &file->names[id];
    for (uint32_t i = 0, count = names->count == 0 ? file->definitions.count : 0; i < count; i++) {
        const definition *d = &file->definitions.items[i];
        if (d->section == id) map_add(names, &index->arena, d->name, i);
    }
    const char *name = is_tile && **cell ? ph_arena_text(&index->arena, defined.name,
                                                         (size_t)(*cell - defined.name))
                                         : defined.name;
    const uint32_t found = map_find(names, name);
    return found == NOT_FOUND ? NULL : &file->definitions.items[found];
}

// Resolving names

typedef struct name_search {
    section_id section;
    const relabeling *assumed;
    resolved_name *result;
} name_search;

static const definition *find_label(const name_scope *scope, section_id id, const char *label,
                                    bool is_id, const relabeling *assumed) {
    const uint32_t index = map_find(is_id ? &scope->ids[id] : &scope->names[id], label);
    const definition *found = index == NOT_FOUND ? NULL : scope->definitions.items[index];
    if (!assumed || assumed->definition->section != id) return found;
    if (found && found != assumed->definition) return found;
    const char *new_label = is_id ? assumed->id : assumed->name;
    const bool matches =
        new_label && text_equal(new_label, label) &&
        find_label(scope, id, assumed->definition->name, false, NULL) == assumed->definition;
    return matches ? assumed->definition : NULL;
}

static bool search_scope(const name_search *search, name_scope *scope, const char *name);

// `rest` follows the name of `outer`: "/door" for a prefab instance, "[1,2]" or "[1,2]/door" for
// tiles.
static bool search_inside(const name_search *search, name_part outer, const char *rest) {
    name_scope *prefab = outer.definition->prefab;
    if (outer.definition->section == SECTION_TILES) {
        char cell[32];
        outer.cell_length = strcspn(rest, "/");
        text_format(cell, sizeof cell, "%.*s", (int)outer.cell_length, rest);
        const uint32_t kind = map_find(&outer.definition->cells, cell);
        if (kind == NOT_FOUND) return false;
        prefab = outer.definition->palette[kind];
        rest += outer.cell_length;
    }
    resolved_name *result = search->result;
    result->parts[result->part_count++] = outer;
    const bool found = rest[0] ? prefab && search_scope(search, prefab, rest + 1)
                               : search->section == SECTION_OBJECT;
    result->part_count -= !found;
    return found;
}

static bool search_scope(const name_search *search, name_scope *scope, const char *name) {
    resolved_name *result = search->result;
    if (result->part_count == MAX_NAME_PARTS) return false;
    const definition *named = find_label(scope, search->section, name, false, search->assumed);
    const definition *found =
        named ? named : find_label(scope, search->section, name, true, search->assumed);
    if (found) {
        result->parts[result->part_count++] =
            (name_part){found, scope, name, strlen(name), 0, !named};
        return true;
    }
    for (const char *end = strpbrk(name, "/["); end && end - name <= MAX_TEXT_BYTES;
         end = strpbrk(end + 1, "/[")) {
        char prefix[MAX_TEXT_BYTES + 1];
        const size_t length = (size_t)(end - name);
        memcpy(prefix, name, length);
        prefix[length] = '\0';
        const definition *outer = find_label(scope, *end == '/' ? SECTION_OBJECT : SECTION_TILES,
                                             prefix, false, search->assumed);
        if (outer && search_inside(search, (name_part){outer, scope, name, .length = length}, end))
            return true;
    }
    return false;
}

bool resolve_name(name_scope *scope, section_id id, const char *name, const relabeling *assumed,
                  resolved_name *result) {
    result->part_count = 0;
    // The loader names a prefab's material or mesh "FILE:NAME" if the scene has one of that name.
    const bool is_asset = id == SECTION_MATERIAL || id == SECTION_MESH;
    const char *unqualified = is_asset ? text_relative_to(name, scope->path, ':') : NULL;
    return search_scope(&(name_search){id, assumed, result}, scope,
                        unqualified ? unqualified : name);
}

bool resolve_override_name(const definition *owner, section_id id, const char *name,
                           const relabeling *assumed, resolved_name *result) {
    const name_search search = {id, assumed, result};
    result->part_count = 0;
    if (owner->section == SECTION_TILES)
        return search_inside(&search, (name_part){owner, .text = name}, name);
    return owner->prefab && search_scope(&search, owner->prefab, name);
}
