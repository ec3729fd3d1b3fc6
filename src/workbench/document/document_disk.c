// Saving files, and reloading those that changed on disk.
#include "workbench/document/document_internal.h"

#include "base/file_kinds.h"
#include "base/strings.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"
#include "platform/file_lock.h"

#include <playhead/content.h>

// Whether the document has created the file, and no save has written it.
static bool is_new_file(const open_file *file) { return file->is_created && file->saved.size == 0; }

static bool needs_saving(const document *doc, const open_file *file) {
    return file->unsaved || (file->missing && document_uses(doc, file->path));
}

bool document_next_file(const document *doc, uint32_t *cursor, ph_file_state *state) {
    while (*cursor < doc->files.count) {
        const open_file *file = doc->files.items[(*cursor)++];
        if (!needs_saving(doc, file)) continue;
        *state = (ph_file_state){file->path, .unsaved = true, .conflict = file->conflict};
        return true;
    }
    return false;
}

bool document_differs_from_disk(const document *doc, const char *path) {
    const open_file *file = document_find(doc, path);
    return file->unsaved || file->conflict || file->missing;
}

// Reads the file into `bytes`, and updates its `missing` and `conflict` flags.
static ph_status read_from_disk(const document *doc, open_file *file, ph_buffer *bytes,
                                ph_error *err) {
    ph_arena arena = {0};
    const ph_status status = os_read_regular_file(document_get_path(doc, file->path, &arena),
                                                  PH_MAX_TOML_BYTES, bytes, err);
    ph_arena_free(&arena);
    file->missing = status == PH_MISSING;
    file->conflict = status == PH_OK && !has_same_content(bytes, &file->saved);
    return file->missing ? PH_OK : status;
}

static ph_status check_unchanged(const document *doc, open_file *file, ph_error *err) {
    ph_buffer bytes = {0};
    ph_status status = read_from_disk(doc, file, &bytes, err);
    if (status == PH_OK && file->conflict &&
        !block_text_equals(&file->text, ph_buffer_bytes(&bytes), 0)) {
        status = ph_error_set(err, PH_CONFLICT,
                              "it has changed on disk too; save with overwrite to replace that, or "
                              "revert to take it");
        ph_error_locate(err, file->path, (ph_place){0}, NULL);
    }
    ph_buffer_free(&bytes);
    return status;
}

ph_status document_save(document *doc, bool overwrite, ph_error *err) {
    ph_arena arena = {0};
    os_replacement *writes = PH_ARENA_NEW(&arena, os_replacement, doc->files.count);
    open_file **written = PH_ARENA_NEW(&arena, open_file *, doc->files.count);
    uint32_t count = 0;
    // The lock keeps another editor from saving between the check and the write.
    const int lock = os_lock_directory(doc->root);
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < doc->files.count; i++) {
        open_file *file = doc->files.items[i];
        if (!needs_saving(doc, file)) continue;
        if (!overwrite) status = check_unchanged(doc, file, err);
        written[count] = file;
        writes[count++] = (os_replacement){document_get_path(doc, file->path, &arena),
                                           file_get_bytes(file), false};
        if (file->is_created && status == PH_OK)
            os_create_parent_directories(writes[count - 1].path);
    }
    if (status == PH_OK) status = os_replace_files(writes, count, err);
    os_close(lock);
    for (uint32_t i = 0; i < count; i++) {
        if (!writes[i].done) continue;
        file_set_saved(written[i], writes[i].bytes);
        written[i]->missing = written[i]->conflict = false;
        document_remove_if_uncreated(doc, written[i], writes[i].path);
        doc->may_merge = false;
    }
    if (count > 0 && writes[0].done) unsaved_log_add_save(doc);
    ph_arena_free(&arena);
    return status;
}

// Whether `path`, as in document_mark_changed, covers a file that `scene` uses and is not open.
static bool has_asset_at(const document *doc, const ph_scene *scene, const char *path,
                         bool is_prefix) {
    uint32_t count = 0;
    const char *const *used = scene ? ph_scene_files(scene, &count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        if ((is_prefix ? text_starts_with(used[i], path) : text_equal(used[i], path)) &&
            !document_find(doc, used[i]))
            return true;
    }
    return false;
}

bool document_mark_changed(document *doc, const char *path) {
    const bool is_prefix = !path[0] || text_ends_with(path, "/");
    bool is_relevant = false;
    for (uint32_t i = 0; i < doc->files.count; i++) {
        open_file *file = doc->files.items[i];
        if (!(is_prefix ? text_starts_with(file->path, path) : text_equal(file->path, path)))
            continue;
        file->may_have_changed = is_relevant = true;
        if (!is_prefix) return true;
    }
    if (has_asset_at(doc, doc->scene, path, is_prefix))
        doc->assets_changed = doc->needs_load = is_relevant = true;
    for (uint32_t i = 0; i < doc->levels.count; i++) {
        open_level *level = &doc->levels.items[i];
        if (has_asset_at(doc, level->scene, path, is_prefix))
            level->assets_changed = doc->needs_load = is_relevant = true;
    }
    // After a failed load, any file may be the one that was missing.
    const bool is_new = doc->problems.error_count > 0 || is_prefix || is_prefab_path(path);
    doc->needs_load |= is_new;
    return is_relevant || is_new;
}

// A file's contents on disk.
typedef struct disk_copy {
    ph_buffer bytes;
    bool is_candidate; // it may replace the open text
    bool is_accepted;  // the scene has loaded with it
} disk_copy;

static void report_conflicts(const document *doc, ph_problems *problems) {
    for (uint32_t i = 0; i < doc->files.count; i++) {
        const open_file *file = doc->files.items[i];
        const bool is_missing =
            file->missing && !is_new_file(file) && document_uses(doc, file->path);
        if (!is_missing && !(file->conflict && file->unsaved)) continue;
        ph_error err;
        ph_error_set(&err, is_missing ? PH_MISSING : PH_CONFLICT,
                     is_missing ? "it is gone from the disk; saving writes it again"
                                : "it has changed on disk, and has unsaved changes here; save with "
                                  "overwrite, or revert");
        ph_error_locate(&err, file->path, (ph_place){0}, NULL);
        ph_problems_add(problems, PH_WARNING, &err);
    }
}

// Splices in the disk contents of each changed file, or of every file if `all`. Returns true if a
// conflict flag changed or there are problems.
static bool read_changed_files(document *doc, disk_copy *copies, bool all, ph_problems *problems) {
    bool has_changes = false;
    for (uint32_t i = 0; i < doc->files.count; i++) {
        open_file *file = doc->files.items[i];
        if (!all && !file->may_have_changed && !file->conflict) continue;
        const open_file before = *file;
        ph_error err;
        file->may_have_changed = false;
        if (read_from_disk(doc, file, &copies[i].bytes, &err) != PH_OK)
            ph_problems_add(problems, PH_WARNING, &err);
        doc->needs_load |= file->missing != before.missing;
        has_changes |= file->conflict != before.conflict;
        copies[i].is_candidate =
            all ? (!file->missing || is_new_file(file)) && problems->count == 0
                : file->conflict &&
                      (!file->unsaved ||
                       block_text_equals(&file->text, ph_buffer_bytes(&copies[i].bytes), 0));
        if (copies[i].is_candidate) document_replace(doc, file, ph_buffer_bytes(&copies[i].bytes));
    }
    return has_changes || problems->count > 0;
}

// A scene loads in spite of an invalid prefab that it does not place. An unknown name is no error
// here, since another level may define it. `problems` may be NULL.
static bool step_breaks_prefab(const document *doc, ph_problems *problems) {
    for (uint32_t i = 0; i < doc->open_step.splices.count; i++) {
        const char *path = doc->open_step.splices.items[i].file->path;
        ph_error err;
        if (!is_prefab_path(path) || ph_scene_check_prefab(doc->scene, path, &err) == PH_OK ||
            err.code == PH_UNKNOWN_NAME)
            continue;
        // It has no valid version, or the error is the scene's, such as a full table.
        if (ph_scene_check_prefab(doc->open_step.scene, path, NULL) == err.code) continue;
        if (!problems) return true;
        ph_problems_free(problems); // it may have the same problem as a warning
        ph_problems_add(problems, PH_ERROR, &err);
        return true;
    }
    return false;
}

// Like document_load, but also fails if the open step has broken a prefab.
static bool load_with_prefabs(document *doc, bool same_assets, ph_problems *problems) {
    ph_scene *previous = ph_scene_retain(doc->scene);
    const bool is_valid =
        document_load(doc, same_assets, problems) && !step_breaks_prefab(doc, problems);
    if (!is_valid) document_set_scene(doc, ph_scene_retain(previous));
    ph_scene_release(previous);
    return is_valid;
}

// After the changes have failed to load together, applies each that loads. Returns false if none
// does.
static bool accept_valid_changes(document *doc, disk_copy *copies, uint32_t count) {
    step_rewind(doc, (step_position){0});
    if (doc->assets_changed) doc->assets_changed = !load_with_prefabs(doc, false, NULL);
    if (doc->needs_load && doc->scene == doc->open_step.scene) load_with_prefabs(doc, true, NULL);
    // One file may need the change in another.
    for (bool has_progress = true; has_progress;) {
        has_progress = false;
        for (uint32_t i = 0; i < count; i++) {
            if (!copies[i].is_candidate || copies[i].is_accepted) continue;
            const step_position position = step_get_position(doc);
            document_replace(doc, doc->files.items[i], ph_buffer_bytes(&copies[i].bytes));
            copies[i].is_accepted = load_with_prefabs(doc, true, NULL);
            has_progress |= copies[i].is_accepted;
            if (!copies[i].is_accepted) step_rewind(doc, position);
        }
    }
    return doc->scene != doc->open_step.scene;
}

typedef enum reload_mode {
    RELOAD_CHANGED, // the changed files, all or none
    RELOAD_VALID,   // those of the changed files that load
    RELOAD_ALL,
} reload_mode;

static bool reload_from_disk(document *doc, reload_mode mode) {
    const uint32_t count = doc->files.count;
    disk_copy *copies = HEAP_NEW(disk_copy, count);
    ph_problems problems = {0};
    step_begin(doc);
    const bool has_changes = read_changed_files(doc, copies, mode == RELOAD_ALL, &problems);
    const bool loads = doc->open_step.splices.count > 0 || doc->needs_load || doc->is_broken;
    doc->is_broken = loads && !(mode == RELOAD_VALID ? load_with_prefabs : document_load)(
                                  doc, !doc->assets_changed, &problems);
    doc->assets_changed &= doc->is_broken;
    const bool commits =
        !doc->is_broken || (mode == RELOAD_VALID && accept_valid_changes(doc, copies, count));
    bool accepted_any = false;
    for (uint32_t i = 0; i < count; i++) {
        if (doc->is_broken ? copies[i].is_accepted : copies[i].is_candidate) {
            file_set_saved(doc->files.items[i], ph_buffer_bytes(&copies[i].bytes));
            doc->files.items[i]->conflict = false;
            accepted_any = true;
        }
        ph_buffer_free(&copies[i].bytes);
    }
    free(copies);
    if (commits) {
        doc->may_merge &= !accepted_any;
        if (mode == RELOAD_ALL) names_record_revert(doc);
        step_commit(doc, false);
        doc->needs_full_log |= accepted_any;
        if (doc->needs_load) {
            undo_stack_drop_scenes(doc);
            levels_invalidate(doc);
        }
        doc->needs_load = doc->assets_changed;
    } else {
        step_cancel(doc);
    }
    if (!loads && !has_changes) return false;
    if (commits || mode == RELOAD_VALID) levels_report_errors(doc, &problems);
    report_conflicts(doc, &problems);
    ph_problems_free(&doc->problems);
    doc->problems = problems;
    return true;
}

bool document_refresh(document *doc, bool isolates_errors) {
    return reload_from_disk(doc, isolates_errors ? RELOAD_VALID : RELOAD_CHANGED);
}

ph_status document_revert(document *doc, ph_error *err) {
    reload_from_disk(doc, RELOAD_ALL);
    return doc->is_broken ? get_first_error(&doc->problems, err) : PH_OK;
}
