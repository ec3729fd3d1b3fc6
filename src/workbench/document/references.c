// Applies <playhead/references.h> to the open files, and to the project's other files on disk.
#include "workbench/document/table_location.h"

#include "base/file_kinds.h"
#include "base/strings.h"
#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "platform/file_io.h"
#include "workbench/document/file_excerpt.h"

#include <playhead/references.h>

#include <ctype.h>

// With more labels, searching a file for each costs more than parsing it.
enum { MAX_SEARCHED_LABELS = 32 };
// A smaller file is parsed whole, which caches its values.
enum { MIN_EXCERPTED_OBJECTS = 64 };

typedef struct excerpted_file {
    const open_file *file;
    const uint32_t *indices;
} excerpted_file;

typedef struct project_reader {
    document *doc;
    file_list unopened; // read from disk
    ph_arena arena, scratch;
    // The names and ids of the objects concerned. A scene that has none of them is not parsed.
    ARRAY(const char *) labels;
    bool parses_all;
    const open_file *defining_file; // of every target, or NULL
    ARRAY(excerpted_file) excerpts;
    file_list malformed; // those that do not parse
} project_reader;

// NULL if it can't be read, or lies outside the root.
static open_file *read_project_file(const document *doc, const char *path) {
    ph_arena arena = {0};
    ph_buffer bytes = {0};
    const char *real_path = os_realpath(&arena, document_get_path(doc, path, &arena));
    const bool is_read =
        real_path && text_relative_to(real_path, doc->root, '/') &&
        os_read_regular_file(real_path, PH_MAX_TOML_BYTES, &bytes, &(ph_error){0}) == PH_OK;
    open_file *file = is_read ? file_create(path, ph_buffer_bytes(&bytes)) : NULL;
    ph_buffer_free(&bytes);
    ph_arena_free(&arena);
    return file;
}

open_file *document_open_other_scene(document *doc, const char *path) {
    open_file *file = is_scene_path(path) ? read_project_file(doc, path) : NULL;
    if (file) ARRAY_PUSH(doc->files, file);
    return file;
}

// A backslash may be an escape within a label, and an included file may define one.
static bool may_reference(const project_reader *reader, open_file *file) {
    const char *text = file_get_chars(file);
    bool found = reader->parses_all || !is_scene_path(file->path) || strchr(text, '\\') ||
                 strstr(text, "include");
    for (uint32_t i = 0; !found && i < reader->labels.count; i++)
        found = strstr(text, reader->labels.items[i]);
    return found;
}

// An object matters only if it spells a label, perhaps with an escape, or if a reference may pass
// through it into a prefab. One that leads to a target can't start in the target's own file.
static const ph_value *read_excerpt(project_reader *reader, open_file *file) {
    if (file->text.object_count < MIN_EXCERPTED_OBJECTS) return NULL;
    const char **words = PH_ARENA_NEW(&reader->arena, const char *, reader->labels.count + 2);
    uint32_t word_count = 0;
    bool needs_every_instance = file != reader->defining_file;
    for (uint32_t i = 0; i < reader->labels.count; i++) {
        const char *label = words[word_count++] = reader->labels.items[i];
        if (!label[0] || strchr(label, '\n')) return NULL;
        needs_every_instance |= strpbrk(label, "/[") != NULL;
    }
    words[word_count++] = "\\";
    if (needs_every_instance) words[word_count++] = "prefab";
    const file_excerpt excerpt = file_read_excerpt(file, words, word_count, &reader->arena);
    if (excerpt.root) ARRAY_PUSH(reader->excerpts, (excerpted_file){file, excerpt.indices});
    return excerpt.root;
}

static const ph_value *read_values(void *context, const char *path) {
    project_reader *reader = context;
    open_file *file = document_find(reader->doc, path);
    if (!file) {
        file = read_project_file(reader->doc, path);
        if (file) ARRAY_PUSH(reader->unopened, file);
        if (!file || !may_reference(reader, file)) return NULL;
        if (!reader->parses_all) file_index_unparsed(file);
    }
    if (file->is_heights) return NULL;
    const ph_value *excerpt = reader->parses_all ? NULL : read_excerpt(reader, file);
    const ph_value *root = excerpt ? excerpt : file_get_root(file, &(ph_error){0});
    if (!root) ARRAY_PUSH(reader->malformed, file);
    return root;
}

static void add_labels(project_reader *reader, const char *target) {
    reader->parses_all |=
        !parse_object_target(target) || reader->labels.count > MAX_SEARCHED_LABELS;
    table_location location = {0};
    const bool has_table =
        !reader->parses_all &&
        locate_table(reader->doc, target, &reader->arena, &location, NULL) == PH_OK &&
        !location.inner;
    const ph_value *table =
        has_table ? file_get_value(location.file, &location.table, &reader->arena) : NULL;
    reader->parses_all |= !table;
    reader->defining_file =
        reader->labels.count == 0 || reader->defining_file == location.file ? location.file : NULL;
    ARRAY_PUSH(reader->labels, get_text(table, "name"));
    if (ph_value_member(table, "id")) ARRAY_PUSH(reader->labels, get_text(table, "id"));
}

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '-'; }

static bool has_word(open_file *file, const char *word) {
    const char *text = file_get_chars(file);
    for (const char *at = word[0] ? strstr(text, word) : NULL; at; at = strstr(at + 1, word)) {
        if ((at == text || !is_word_character(at[-1])) && !is_word_character(at[strlen(word)]))
            return true;
    }
    return false;
}

static bool has_dependent_with_word(const file_list *files, const open_file *dependency,
                                    const char *word) {
    for (uint32_t i = 0; i < files->count; i++) {
        open_file *file = files->items[i];
        if (!file->is_heights && has_word(file, dependency->path) && has_word(file, word))
            return true;
    }
    return false;
}

// A reference may be in the text of `malformed`, or resolve through a file that it names. A scene
// that names no other file can refer only to its own objects.
static bool may_hide_reference(const project_reader *reader, open_file *malformed,
                               const char *target, const char *label) {
    if (!strstr(file_get_chars(malformed), ".toml")) {
        return has_word(malformed, label) &&
               !(parse_object_target(target) && has_file_kind(malformed->path, PROJECT_FILE_SCENE));
    }
    return has_word(malformed, label) ||
           has_dependent_with_word(&reader->unopened, malformed, label) ||
           has_dependent_with_word(&reader->doc->files, malformed, label);
}

// Fails with PH_CONFLICT, at the syntax error, if a file that did not parse may refer to a target.
static ph_status check_malformed_files(project_reader *reader, const char *const *targets,
                                       uint32_t target_count, ph_error *err) {
    for (uint32_t t = 0; reader->malformed.count > 0 && t < target_count; t++) {
        const char *colon = strchr(targets[t], ':'), *name = colon ? colon + 1 : "";
        const char *id =
            get_text(document_get_table(reader->doc, targets[t], &reader->arena), "id");
        for (uint32_t i = 0; i < reader->malformed.count; i++) {
            open_file *file = reader->malformed.items[i];
            if (!may_hide_reference(reader, file, targets[t], name) &&
                !may_hide_reference(reader, file, targets[t], id))
                continue;
            ph_error syntax = {0};
            file_get_root(file, &syntax);
            ph_error_set(
                err, PH_CONFLICT,
                "this file may refer to \"%.100s\" and does not parse; fix it first: %.200s", name,
                syntax.message);
            ph_error_locate(err, file->path, syntax.place, syntax.key);
            return PH_CONFLICT;
        }
    }
    return PH_OK;
}

static void free_reader(project_reader *reader) {
    for (uint32_t i = 0; i < reader->unopened.count; i++) {
        open_file *file = reader->unopened.items[i];
        if (document_find(reader->doc, file->path) != file) file_free(file);
    }
    ARRAY_FREE(reader->unopened);
    ARRAY_FREE(reader->malformed);
    ARRAY_FREE(reader->labels);
    ARRAY_FREE(reader->excerpts);
    ph_arena_free(&reader->arena);
    ph_arena_free(&reader->scratch);
}

// The parser's nesting limit is below MAX_PATH_PARTS.
static toml_path convert_path(const ph_value_path *path) {
    if (!path) return (toml_path){0};
    return path->key ? path_key(convert_path(path->parent), path->key)
                     : path_index(convert_path(path->parent), path->index);
}

// An excerpt numbers only its own objects.
static toml_path get_file_path(const project_reader *reader, const open_file *file,
                               const ph_value_path *changed) {
    toml_path path = convert_path(changed);
    for (uint32_t i = 0; text_equal(path.parts[0].key, "object") && i < reader->excerpts.count;
         i++) {
        const excerpted_file *excerpt = &reader->excerpts.items[i];
        if (excerpt->file == file) path.parts[1].index = excerpt->indices[path.parts[1].index];
    }
    return path;
}

static void apply_change(project_reader *reader, const ph_reference_change *change) {
    document *doc = reader->doc;
    open_file *file = document_find(doc, change->file);
    if (!file) {
        file = file_list_find(&reader->unopened, change->file);
        ARRAY_PUSH(doc->files, file);
    }
    const toml_path path = get_file_path(reader, file, change->path);
    const ph_value text = ph_value_text(change->text);
    ph_arena_reset(&reader->scratch);
    if (change->is_key) {
        rename_key(doc, file, &path, change->text, &reader->scratch);
    } else {
        write_value(doc, file, &path, &text, false, &reader->scratch);
    }
}

static void apply_changes(project_reader *reader, const ph_reference_change *changes,
                          uint32_t count) {
    // Keys come last, because the paths of the values go through the old ones.
    for (uint32_t i = 0; i < count; i++) {
        if (!changes[i].is_key) apply_change(reader, &changes[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (changes[i].is_key) apply_change(reader, &changes[i]);
    }
}

static bool are_parents_in_own_file(const document *doc, const char *target,
                                    const ph_reference_change *changes, uint32_t count) {
    ph_origin origin;
    bool are_parents = ph_scene_origin(doc->scene, target, &origin, NULL) == PH_OK;
    for (uint32_t i = 0; are_parents && i < count; i++) {
        const toml_path path = convert_path(changes[i].path);
        are_parents = text_equal(changes[i].file, origin.file) && path.count == 3 &&
                      text_equal(path.parts[0].key, "object") && path.parts[2].key &&
                      text_equal(path.parts[2].key, "parent");
    }
    return are_parents;
}

ph_status rename_references(document *doc, const ph_edit *edit, const ph_game *types,
                            ph_arena *arena, bool *changes_only_parents, ph_error *err) {
    project_reader reader = {.doc = doc};
    add_labels(&reader, edit->target);
    if (edit->value.kind == PH_VALUE_TEXT) ARRAY_PUSH(reader.labels, edit->value.text);
    const ph_project_desc desc = {doc->scene, types, read_values, &reader};
    const ph_reference_change *changes;
    uint32_t count;
    ph_status status = ph_project_plan_rename(&desc, edit, arena, &changes, &count, err);
    if (status == PH_OK) status = check_malformed_files(&reader, &edit->target, 1, err);
    *changes_only_parents = are_parents_in_own_file(doc, edit->target, changes, count);
    if (status == PH_OK) apply_changes(&reader, changes, count);
    free_reader(&reader);
    return status;
}

ph_status prefix_references(document *doc, const char *const *targets, uint32_t target_count,
                            const char *prefix, const ph_game *types, ph_arena *arena,
                            ph_error *err) {
    project_reader reader = {.doc = doc};
    for (uint32_t i = 0; i < target_count; i++) add_labels(&reader, targets[i]);
    const ph_project_desc desc = {doc->scene, types, read_values, &reader};
    const ph_reference_change *changes;
    uint32_t count;
    ph_status status =
        ph_project_plan_prefix(&desc, targets, target_count, prefix, arena, &changes, &count, err);
    if (status == PH_OK) status = check_malformed_files(&reader, targets, target_count, err);
    if (status == PH_OK) apply_changes(&reader, changes, count);
    free_reader(&reader);
    return status;
}

ph_status check_unreferenced(document *doc, const char *const *targets, uint32_t target_count,
                             const char *ignored_file, const ph_game *types, ph_error *err) {
    project_reader reader = {.doc = doc};
    for (uint32_t i = 0; i < target_count; i++) add_labels(&reader, targets[i]);
    const ph_project_desc desc = {doc->scene, types, read_values, &reader};
    ph_status status = ph_project_check_unused(&desc, targets, target_count, ignored_file, err);
    if (status == PH_OK) status = check_malformed_files(&reader, targets, target_count, err);
    free_reader(&reader);
    return status;
}

// Names that are local to a prefab

const char *qualify_object_name(const ph_scene *scene, const char *scope, const char *name,
                                ph_arena *arena) {
    for (int length = (int)strlen(scope); length > 0; length--) {
        if (scope[length - 1] != '/') continue;
        const char *target = ph_arena_format(arena, "object:%.*s%s", length, scope, name);
        if (ph_scene_origin(scene, target, &(ph_origin){0}, NULL) == PH_OK)
            return parse_object_target(target);
    }
    return name;
}

typedef struct name_qualifier {
    const ph_scene *scene;
    const char *scope;
    ph_arena *arena;
} name_qualifier;

static const char *qualify_reference(void *context, ph_reference found) {
    const name_qualifier *q = context;
    if (found.is_untyped || !text_equal(found.kind, "object")) return NULL;
    return qualify_object_name(q->scene, q->scope, found.name, q->arena);
}

ph_value qualify_references(const ph_scene *scene, const ph_game *types, ph_edit edit,
                            ph_arena *arena) {
    ph_origin origin;
    if (!text_relative_to(edit.key, "components", '.') ||
        ph_scene_origin(scene, edit.target, &origin, NULL) != PH_OK || !origin.placement)
        return edit.value;
    name_qualifier qualifier = {scene, ph_arena_format(arena, "%s/", origin.placement), arena};
    const ph_remap_desc desc = {types, qualify_reference, .context = &qualifier};
    return ph_references_remap(&desc, edit.target, edit.key, &edit.value, arena);
}
