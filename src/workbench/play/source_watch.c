// Rebuilds when a source file is saved. A notification is only a hint: the contents' digest
// decides.
#include "platform/file_io.h"
#include "workbench/play/play_internal.h"

// Bounded, since a build that rewrites a source would otherwise cancel itself forever.
enum { MAX_CANCELLED_BUILDS = 3 };

static void on_debounced(void *context) { ((source_watch *)context)->has_changes = true; }

static void on_change(void *context, const char *path) {
    source_watch *watch = context;
    const bool is_file = path[0] && path[strlen(path) - 1] != '/';
    if (is_file && !sources_may_include(path) && !sources_find_file(&watch->watched.files, path))
        return;
    watch->has_changes = os_get_mtime(path) != 0;
    if (!watch->has_changes) os_timer_set(watch->debounce_timer, OS_DEBOUNCE_SECONDS);
}

static ph_status watch_directories(ph_workbench *workbench, const sources *found, ph_error *err) {
    source_watch *watch = &workbench->code.watch;
    if (!watch->watcher) {
        watch->watcher = os_file_watcher_create(workbench->loop, on_change, watch, err);
        if (!watch->watcher) return PH_UNAVAILABLE;
        watch->debounce_timer = os_timer_create(workbench->loop, on_debounced, watch);
    }
    ph_status status = PH_OK;
    for (uint32_t i = 0; i < found->directories.count && status == PH_OK; i++) {
        status = os_file_watcher_add(watch->watcher, found->directories.items[i], err);
    }
    os_file_watcher_clear_paths(watch->watcher);
    const char *root = ph_scene_project(workbench->scene)->root;
    for (uint32_t i = 0; i < found->files.count && status == PH_OK; i++) {
        const source_file *file = &found->files.items[i];
        if (!file->is_sdk_file)
            status = os_file_watcher_add_path(watch->watcher, root, file->path, err);
    }
    // A file may have been written between the scan and the start of its watch.
    if (found->directories.count != watch->watched.directories.count ||
        sources_find_modified(found))
        os_timer_set(watch->debounce_timer, 0);
    return status;
}

static ph_status scan_project(ph_workbench *workbench, ph_arena *arena, sources *found,
                              ph_error *err) {
    cmake_project project;
    const ph_status status =
        cmake_project_open(&project, ph_scene_project(workbench->scene), arena, err);
    if (status == PH_OK) *found = sources_scan(&project);
    return status;
}

// On failure, the watches that could be added stay active.
static ph_status scan_and_watch(ph_workbench *workbench, uint64_t *digest, ph_error *err) {
    source_watch *watch = &workbench->code.watch;
    ph_arena_reset(&watch->arena);
    sources found = {0};
    ph_status status = scan_project(workbench, &watch->arena, &found, err);
    if (status == PH_OK) {
        *digest = found.digest;
        status = watch_directories(workbench, &found, err);
        if (found.error.code != PH_OK) status = (*err = found.error).code;
    }
    sources_free(&watch->watched);
    watch->watched = found;
    return status;
}

// Decides the usual case, a save of a known file, without a scan.
static bool is_known_outdated(const source_watch *watch, uint64_t digest) {
    return watch->watched.digest == digest && sources_are_outdated(&watch->watched);
}

bool source_watch_has_digest(ph_workbench *workbench, uint64_t digest) {
    if (is_known_outdated(&workbench->code.watch, digest)) return false;
    ph_arena arena = {0};
    sources found = {0};
    scan_project(workbench, &arena, &found, NULL);
    sources_free(&found);
    ph_arena_free(&arena);
    return found.digest == digest;
}

ph_status source_watch_check(ph_workbench *workbench, ph_error *err) {
    workbench->code.watch.has_changes = true;
    const bool has_code = ph_scene_project(workbench->scene)->game_target;
    return has_code ? scan_and_watch(workbench, &(uint64_t){0}, err) : PH_OK;
}

// Scans unless a build, after which the watches are updated, is certain to follow.
static bool has_other_sources(ph_workbench *workbench, uint64_t previous_digest) {
    source_watch *watch = &workbench->code.watch;
    if (is_known_outdated(watch, previous_digest)) return true;
    uint64_t digest = previous_digest;
    ph_error err;
    const ph_status status = scan_and_watch(workbench, &digest, &err);
    if (status != PH_OK && status != watch->problem) {
        log_error(&workbench->log, PH_FROM_EDITOR, PH_WARNING, &err);
    }
    watch->problem = status;
    return digest != previous_digest;
}

void source_watch_update(ph_workbench *workbench) {
    code_state *code = &workbench->code;
    source_watch *watch = &code->watch;
    const play *p = workbench->play;
    const bool is_enabled = workbench->status.watching && play_is_running(p) && p->code.running;
    // A save makes the running build useless, so it is cancelled unless a command waits for it.
    const bool is_busy = code->build && (code->job || watch->cancel_count == MAX_CANCELLED_BUILDS);
    if (!is_enabled || !watch->has_changes || is_busy || p->code.incoming) return;
    watch->has_changes = false;
    const uint64_t previous_digest =
        code->build ? build_get_sources_digest(code->build) : code->sources_digest;
    if (!has_other_sources(workbench, previous_digest)) return;
    watch->cancel_count = code->build ? watch->cancel_count + 1 : 0;
    build_destroy(&code->build);
    code_build(workbench, NULL, NULL);
}

void source_watch_stop(source_watch *watch) {
    os_file_watcher_destroy(&watch->watcher);
    os_timer_destroy(&watch->debounce_timer);
    sources_free(&watch->watched);
    ph_arena_free(&watch->arena);
    *watch = (source_watch){0};
}
