// Prefab files that the document creates. Such a file starts empty, so its content is an ordinary
// splice, and it is on disk only while it is saved with some content.
#include "workbench/document/document_internal.h"

#include "base/file_kinds.h"
#include "base/strings.h"
#include "platform/file_io.h"

const char *document_resolve_prefab_path(const document *doc, const char *path, ph_arena *arena,
                                         ph_error *err) {
    const char *absolute = path[0] == '/' ? path : document_get_path(doc, path, arena);
    const char *file = text_relative_to(os_resolve_path(arena, absolute), doc->root, '/');
    if (!is_prefab_path(path) || basename(absolute)[0] == '.') {
        ph_error_set(err, PH_MALFORMED, "got \"%.200s\", expected NAME" PREFAB_SUFFIX, path);
    } else if (!file) {
        ph_error_set(err, PH_OUT_OF_RANGE, "%.200s is outside the project directory", path);
    } else {
        return document_find(doc, path) ? path : file;
    }
    ph_error_locate(err, NULL, (ph_place){0}, "path");
    return NULL;
}

open_file *document_create_file(document *doc, const char *path, ph_error *err) {
    open_file *file = document_find(doc, path);
    if (file) return file;
    ph_arena arena = {0};
    ph_buffer bytes = {0};
    const ph_status status =
        os_read_regular_file(document_get_path(doc, path, &arena), PH_MAX_TOML_BYTES, &bytes, err);
    if (status == PH_OK || status == PH_MISSING) {
        file = file_create(path, ph_buffer_bytes(&bytes));
        file->missing = file->is_created = status == PH_MISSING;
        document_add_new_file(doc, file);
    }
    ph_buffer_free(&bytes);
    ph_arena_free(&arena);
    return file;
}

open_file *document_recover_prefab_file(document *doc, const char *path) {
    ph_arena arena = {0};
    ph_error ignored;
    const char *resolved = document_resolve_prefab_path(doc, path, &arena, &ignored);
    const bool is_valid = resolved && text_equal(resolved, path);
    ph_arena_free(&arena);
    return is_valid ? document_create_file(doc, path, &ignored) : NULL;
}

void document_remove_if_uncreated(document *doc, open_file *file, const char *absolute_path) {
    if (!file->is_created || file->text.size > 0) return;
    os_remove(absolute_path);
    file->missing = doc->needs_load = true;
}
