#include "workbench/editing/file_watch.h"

#include "base/qualified_targets.h"
#include "workbench/workbench_state.h"

#include <playhead/content.h>

static const char *get_project_root(const ph_workbench *workbench) {
    return ph_scene_project(document_get_scene(workbench->editing.document))->root;
}

// Watching

static void on_debounced(void *context) { ((file_watch *)context)->has_changes = true; }

// Ignores hidden paths and build/, which hold our logs and builds and other programs' temporary
// files, unless the scene uses them.
static bool is_ignored(const ph_scene *scene, const char *file) {
    if (file[0] != '.' && !strstr(file, "/.") && !text_equal(file, "build/")) return false;
    uint32_t count;
    const char *const *used = ph_scene_files(scene, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (text_ends_with(file, "/") ? text_starts_with(used[i], file) : text_equal(used[i], file))
            return false;
    }
    return true;
}

static void on_change(void *context, const char *path) {
    ph_workbench *workbench = context;
    file_watch *watch = &workbench->editing.watch;
    const char *file = path[0] ? path + strlen(get_project_root(workbench)) + 1 : path;
    document *doc = workbench->editing.document;
    if (is_ignored(document_get_scene(doc), file)) return;
    play_note_file_change(workbench->play);
    assets_note_change(workbench, file);
    if (!document_mark_changed(doc, file) && !play_has_imported(workbench->play, file)) return;
    watch->watched_files = NULL; // a directory or symlink may now resolve differently
    if (text_ends_with(file, "/")) os_file_watcher_add(watch->watcher, path, NULL);
    name_set_assign(&watch->changed, file, true);
    watch->has_changes = os_get_mtime(path) != 0;
    if (!watch->has_changes) os_timer_set(watch->debounce_timer, OS_DEBOUNCE_SECONDS);
}

// Watches every ancestor directory of `file`, since replacing one replaces the file.
static ph_status watch_parent_directories(ph_workbench *workbench, const char *file,
                                          ph_arena *arena, ph_error *err) {
    char *path = ph_arena_format(arena, "%s/%s", get_project_root(workbench), file);
    ph_status status = PH_OK;
    for (char *slash = path + strlen(get_project_root(workbench)); slash && status == PH_OK;
         slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (os_get_mtime(path) != 0)
            status = os_file_watcher_add(workbench->editing.watch.watcher, path, err);
        *slash = '/';
    }
    return status;
}

static ph_status watch_symlinks(ph_workbench *workbench, const char *file, ph_arena *arena,
                                ph_error *err) {
    const char *path = ph_arena_format(arena, "%s/%s", get_project_root(workbench), file);
    const char *real_path = os_realpath(arena, path);
    if (real_path && text_equal(real_path, path)) return PH_OK;
    return os_file_watcher_add_path(workbench->editing.watch.watcher, get_project_root(workbench),
                                    path, err);
}

static bool in_same_directory(const char *first, const char *second) {
    const size_t length = strrchr(first, '/') ? (size_t)(strrchr(first, '/') + 1 - first) : 0;
    return strncmp(first, second, length) == 0 && !strchr(second + length, '/');
}

// A file that fails to load is in no scene, but must be watched so that a fix is detected.
static void watch_problem_directories(ph_workbench *workbench, ph_arena *arena) {
    const ph_problems *problems = ph_workbench_problems(workbench);
    const char *root = ph_arena_format(arena, "%s/", get_project_root(workbench));
    for (uint32_t i = 0; i < problems->count; i++) {
        const char *real = os_realpath(arena, problems->items[i].error.file);
        if (real && text_starts_with(real, root))
            watch_parent_directories(workbench, real + strlen(root), arena, NULL);
    }
}

// A level, or a rename, may have opened files that the scene does not use.
static void watch_other_open_files(ph_workbench *workbench, ph_arena *arena) {
    const char *file, *previous = "";
    for (uint32_t cursor = 0;
         document_next_text(workbench->editing.document, &cursor, &file, NULL);) {
        if (!in_same_directory(previous, file))
            watch_parent_directories(workbench, file, arena, NULL);
        previous = file;
    }
}

// A prefab or a level may be added to any of them.
static void watch_project_directories(ph_workbench *workbench, ph_arena *arena, ph_error *err) {
    uint32_t count;
    const char *const *directories =
        ph_scene_get_directories(document_get_scene(workbench->editing.document), &count);
    for (uint32_t i = 0; err->code == PH_OK && i < count; i++)
        watch_parent_directories(workbench, directories[i], arena, err);
}

void file_watch_sync_directories(ph_workbench *workbench) {
    file_watch *watch = &workbench->editing.watch;
    uint32_t count;
    const char *const *files =
        ph_scene_files(document_get_scene(workbench->editing.document), &count);
    const uint32_t open_file_count = document_count_files(workbench->editing.document);
    if (files == watch->watched_files && open_file_count == watch->open_file_count) return;
    watch->open_file_count = open_file_count;
    watch->watched_files = files;
    ph_error err = {0};
    if (!watch->debounce_timer)
        watch->debounce_timer = os_timer_create(workbench->loop, on_debounced, watch);
    if (!watch->watcher)
        watch->watcher = os_file_watcher_create(workbench->loop, on_change, workbench, &err);
    ph_arena arena = {0};
    if (watch->watcher) os_file_watcher_clear_paths(watch->watcher);
    for (uint32_t i = 0; err.code == PH_OK && i < count; i++) {
        watch_symlinks(workbench, files[i], &arena, &err);
        if (i == 0 || !in_same_directory(files[i - 1], files[i]))
            watch_parent_directories(workbench, files[i], &arena, &err);
    }
    watch_project_directories(workbench, &arena, &err);
    if (watch->watcher) watch_problem_directories(workbench, &arena);
    if (watch->watcher) watch_other_open_files(workbench, &arena);
    ph_arena_free(&arena);
    if (err.code != PH_OK && !watch->has_warned)
        log_error(&workbench->log, PH_FROM_EDITOR, PH_WARNING, &err);
    watch->has_warned |= err.code != PH_OK;
}

// Reloading

static edit_span diff_baseline(ph_workbench *workbench, ph_arena *arena) {
    return baseline_diff(&workbench->editing.watch.baseline,
                         &workbench->editing.live.pending.identities, workbench->status.level,
                         arena);
}

// A new material that `added` lacks comes with a new prefab.
static bool is_added(const ph_edit *edit, edit_span added, ph_arena *arena) {
    const char *target = parse_level_target(edit->target, arena).target;
    bool is_found = text_starts_with(target, "material:");
    for (uint32_t i = 0; !is_found && i < added.count; i++)
        is_found = text_equal(added.items[i].target, target);
    return is_found && is_creation(edit);
}

// Moves the queue's other changes to `earlier`, so that the next baseline has what was added.
static void dequeue_additions(ph_workbench *workbench, edit_span added, ph_arena *arena) {
    file_watch *watch = &workbench->editing.watch;
    const edit_span diff = copy_edits(&watch->earlier_arena, diff_baseline(workbench, arena));
    for (uint32_t i = 0; i < diff.count; i++) {
        if (!is_added(&diff.items[i], added, arena)) ARRAY_PUSH(watch->earlier, diff.items[i]);
    }
    baseline_free(&watch->baseline);
    if (watch->earlier.count == 0) file_watch_clear_queue(watch);
}

static void queue_changes(ph_workbench *workbench) {
    file_watch *watch = &workbench->editing.watch;
    bool has_assets = false;
    for (uint32_t i = 0; i < watch->changed.count; i++) {
        const char *file = watch->changed.items[i];
        const bool is_toml = text_ends_with(file, ".toml");
        if (is_toml) name_set_assign(&watch->queued, file, true);
        has_assets |= !is_toml;
    }
    ph_arena arena = {0};
    const edit_span added = play_add_content(workbench->play, has_assets, &arena);
    if (added.count > 0) dequeue_additions(workbench, added, &arena);
    ph_arena_free(&arena);
}

static bool has_changed_import(const ph_workbench *workbench) {
    const name_set *changed = &workbench->editing.watch.changed;
    for (uint32_t i = 0; i < changed->count; i++) {
        if (play_has_imported(workbench->play, changed->items[i])) return true;
    }
    return false;
}

void file_watch_update(ph_workbench *workbench) {
    file_watch *watch = &workbench->editing.watch;
    if (!watch->has_changes) return;
    watch->has_changes = false;
    // Before reading, so that no later write goes unreported.
    file_watch_sync_directories(workbench);
    document *doc = editing_get_document(workbench);
    ph_scene *before = ph_scene_retain(document_get_scene(doc));
    baseline_extend(&watch->baseline, &workbench->editing.live.pending.identities);
    if (workbench->play) play_begin_file_changes(workbench->play);
    const bool has_refreshed = document_refresh(doc, workbench->play != NULL);
    if (has_refreshed) workbench_log_problems(workbench, document_get_problems(doc));
    if (workbench->play && (document_get_scene(doc) != before || has_changed_import(workbench)))
        queue_changes(workbench);
    if (has_refreshed) {
        watch->watched_files = NULL;
        editing_synchronize(workbench);
    }
    ph_scene_release(before);
    if (watch->queued.count == 0) baseline_free(&watch->baseline);
    // Changed files stay recorded until the scene loads without errors.
    if (document_get_problems(doc)->error_count == 0) name_set_free(&watch->changed);
}

void file_watch_clear_queue(file_watch *watch) {
    name_set_free(&watch->queued);
    ARRAY_FREE(watch->earlier);
    ph_arena_free(&watch->earlier_arena);
    baseline_free(&watch->baseline);
}

edit_span file_watch_drain_queue(ph_workbench *workbench, ph_arena *arena) {
    file_watch *watch = &workbench->editing.watch;
    const edit_span diff = diff_baseline(workbench, arena);
    for (uint32_t i = 0; i < diff.count; i++) ARRAY_PUSH(watch->earlier, diff.items[i]);
    const edit_span edits = finish_edit_list(&watch->earlier, arena);
    file_watch_clear_queue(watch);
    editing_synchronize(workbench);
    return edits;
}

void file_watch_stop(file_watch *watch) {
    file_watch_clear_queue(watch);
    name_set_free(&watch->changed);
    asset_index_free(&watch->assets);
    os_file_watcher_destroy(&watch->watcher);
    os_timer_destroy(&watch->debounce_timer);
}
