// A document's files, and loading its scene from them.
#include "workbench/document/document_internal.h"

#include "base/strings.h"
#include "workbench/document/disk_cache.h"

open_file *file_list_find(const file_list *files, const char *path) {
    for (uint32_t i = 0; i < files->count; i++) {
        if (text_equal(files->items[i]->path, path)) return files->items[i];
    }
    return NULL;
}

open_file *document_find(const document *doc, const char *path) {
    file_index *index = doc->index;
    for (; index->file_count < doc->files.count; index->file_count++)
        map_add(&index->map, &index->arena, doc->files.items[index->file_count]->path,
                index->file_count);
    const uint32_t found = map_find(&index->map, path);
    return found == NOT_FOUND ? NULL : doc->files.items[found];
}

void document_clear_index(document *doc) {
    ph_arena_free(&doc->index->arena);
    *doc->index = (file_index){0};
}

// Files are saved in list order, so no saved scene names a file that does not exist yet.
void document_add_new_file(document *doc, open_file *file) {
    ARRAY_INSERT(doc->files, 0, file);
    document_clear_index(doc);
}

bool document_uses(const document *doc, const char *path) {
    uint32_t count;
    const char *const *files = ph_scene_files(doc->scene, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (text_equal(files[i], path)) return true;
    }
    return false;
}

const char *document_get_path(const document *doc, const char *path, ph_arena *arena) {
    return ph_arena_format(arena, "%s/%s", doc->root, path);
}

// Returns NULL for an open file that no longer parses, so that the loader reads it from disk.
static const ph_value *get_open_values(void *context, const char *path) {
    open_file *file = document_find(context, path);
    return file ? file_get_root(file, &(ph_error){0}) : NULL;
}

static const ph_value *parse_and_open_file(void *context, const char *path, ph_bytes text,
                                           ph_error *err) {
    document *doc = context;
    open_file *broken = document_find(doc, path);
    if (broken) return file_get_root(broken, err);
    open_file *file = file_create(path, text);
    const ph_value *values = file_get_root(file, err);
    if (values) {
        ARRAY_PUSH(doc->files, file);
    } else {
        file_free(file);
    }
    return values;
}

void document_set_scene(document *doc, ph_scene *scene) {
    ph_scene_release(doc->scene);
    doc->scene = scene;
}

ph_scene *document_load_file(document *doc, const char *file, const ph_scene *previous,
                             bool same_assets, ph_problems *problems) {
    const bool is_opening = !doc->root; // then `previous` is another document's
    const ph_scene_desc desc = {.path = doc->path,
                                .file = file,
                                .context = doc,
                                .held = get_open_values,
                                .parse = parse_and_open_file,
                                .held_heights = heights_get_open,
                                .read_heights = heights_add_open,
                                .previous = is_opening ? NULL : previous,
                                .same_assets = same_assets,
                                .asset_sources = &previous,
                                .asset_source_count = previous != NULL,
                                .importer = doc->importer};
    return is_opening ? disk_cache_load_scene(doc, &desc, problems)
                      : ph_scene_load_with(&desc, problems);
}

bool document_load(document *doc, bool same_assets, ph_problems *problems) {
    const char *file = doc->edited_level ? doc->edited_level : doc->shown_prefab;
    ph_scene *scene = document_load_file(doc, file, doc->scene, same_assets, problems);
    if (!scene) return false;
    document_set_scene(doc, scene);
    doc->open_step.loaded = true;
    return true;
}

ph_status get_first_error(const ph_problems *problems, ph_error *err) {
    for (uint32_t i = 0; i < problems->count; i++) {
        if (problems->items[i].severity != PH_ERROR) continue;
        *err = problems->items[i].error;
        return err->code;
    }
    return problems->error_count > 0 ? ph_error_set(err, PH_MALFORMED, "the scene has errors")
                                     : PH_OK;
}

ph_status document_reload(document *doc, ph_error *err) {
    ph_problems problems = {0};
    document_load(doc, true, &problems);
    const ph_status status = get_first_error(&problems, err);
    ph_problems_free(&problems);
    return status;
}

document *document_open(const char *path, const ph_importer *importer, const ph_scene *asset_source,
                        ph_problems *problems) {
    document *doc = HEAP_NEW(document, 1);
    doc->path = text_duplicate(path);
    doc->importer = importer;
    doc->index = HEAP_NEW(file_index, 1);
    doc->unsaved_log.kind = "unsaved";
    doc->scene = ph_scene_retain(asset_source);
    const bool loaded = document_load(doc, false, &doc->problems);
    for (uint32_t i = 0; i < doc->problems.count; i++) {
        ph_problems_add(problems, doc->problems.items[i].severity, &doc->problems.items[i].error);
    }
    if (!loaded) {
        document_close(doc);
        return NULL;
    }
    // Store the scene's absolute path, so that a later change of working directory or project.toml
    // has no effect.
    const ph_project *project = ph_scene_project(doc->scene);
    ph_arena arena = {0};
    doc->root = text_duplicate(project->root);
    free(doc->path);
    doc->path = text_duplicate(document_get_path(doc, project->scene_file, &arena));
    ph_arena_free(&arena);
    unsaved_log_recover(doc, problems);
    return doc;
}

void document_close(document *doc) {
    if (!doc) return;
    crash_log_close(&doc->unsaved_log);
    ph_buffer_free(&doc->unlogged);
    undo_stack_free(doc);
    levels_free(doc);
    for (uint32_t i = 0; i < doc->files.count; i++) file_free(doc->files.items[i]);
    ARRAY_FREE(doc->files);
    document_clear_index(doc);
    free(doc->index);
    ph_scene_release(doc->scene);
    ph_problems_free(&doc->problems);
    free(doc->shown_prefab);
    free(doc->root);
    free(doc->path);
    free(doc);
}

ph_scene *document_get_scene(const document *doc) { return doc->scene; }

const ph_problems *document_get_problems(const document *doc) { return &doc->problems; }

uint32_t document_count_files(const document *doc) { return doc->files.count; }

bool document_next_text(const document *doc, uint32_t *cursor, const char **path, ph_bytes *text) {
    if (*cursor == doc->files.count) return false;
    open_file *file = doc->files.items[(*cursor)++];
    *path = file->path;
    if (text) *text = file_get_bytes(file);
    return true;
}
