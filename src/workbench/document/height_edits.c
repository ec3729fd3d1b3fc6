// Sculpted heights. A heights file is an ordinary open file, so undo, the crash log, saving and
// watching all apply to it.
#include "workbench/document/document_internal.h"

#include "base/strings.h"
#include "platform/file_io.h"

#include <playhead/terrain.h>

#define SUFFIX ".heights"

ph_bytes heights_get_open(void *context, const char *path) {
    open_file *file = document_find(context, path);
    return file ? file_get_bytes(file) : (ph_bytes){0};
}

void heights_add_open(void *context, const char *path, ph_bytes bytes) {
    document *doc = context;
    if (document_find(doc, path)) return;
    open_file *file = file_create(path, bytes);
    file->is_heights = true;
    ARRAY_PUSH(doc->files, file);
}

open_file *heights_create_file(document *doc, const char *path) {
    if (strchr(path, '/') || !text_ends_with(path, SUFFIX)) return NULL;
    open_file *file = file_create(path, ph_heights_blank());
    file->is_heights = file->missing = true;
    document_add_new_file(doc, file);
    return file;
}

// Reuses a file that an undone stroke left blank.
static const char *create_unused_file(document *doc, const char *terrain, ph_arena *arena) {
    char stem[64];
    TEXT_COPY(stem, terrain);
    for (char *c = stem; *c; c++) {
        if ((uint8_t)*c <= ' ' || strchr("./\\:", *c)) *c = '-';
    }
    for (uint32_t number = 1;; number++) {
        const char *path = number == 1 ? ph_arena_format(arena, "%s" SUFFIX, stem)
                                       : ph_arena_format(arena, "%s-%u" SUFFIX, stem, number);
        const open_file *file = document_find(doc, path);
        if (!file && os_get_mtime(document_get_path(doc, path, arena)) == 0)
            return heights_create_file(doc, path)->path;
        if (file && file->missing && !document_uses(doc, path) &&
            file->text.size == ph_heights_blank().size)
            return path;
    }
}

const char *heights_choose_path(document *doc, const char *target, ph_arena *arena) {
    const char *name = strchr(target, ':') + 1;
    ph_value file;
    const bool exists = ph_scene_get(doc->scene, target, "heights", arena, &file, NULL) == PH_OK;
    return exists && !ph_scene_heights_file(doc->scene, target)
               ? create_unused_file(doc, name, arena)
               : NULL;
}

ph_status heights_write(document *doc, const ph_edit *edit, ph_arena *arena, ph_error *err) {
    ph_scene *changed = ph_scene_set(doc->scene, edit->target, edit->key, edit->value, err);
    if (!changed) return err->code;
    open_file *file = document_find(doc, ph_scene_heights_file(changed, edit->target));
    document_set_scene(doc, changed);
    ph_heights_splice splices[2];
    uint32_t count = 0;
    const ph_status status =
        ph_heights_write(file_get_bytes(file), edit->key, edit->value, arena, splices, &count, err);
    for (const ph_heights_splice *s = splices; s != splices + count; s++) {
        if (s->size != s->bytes.size ||
            memcmp(file_get_bytes(file).data + s->offset, s->bytes.data, s->size) != 0)
            document_splice(doc, file, (span){s->offset, s->offset + s->size}, s->bytes);
    }
    return status;
}
