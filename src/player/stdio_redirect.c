#include "player/stdio_redirect.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "memory/library_selection.h"
#include "platform/file_interception.h"
#include "platform/file_query.h"
#include "platform/repeated_writes.h"
#include "platform/threading.h"

#include <playhead/file_hosting.h>
#include <playhead/program.h>

// Set only on the thread that runs it, since a session is not thread-safe.
static _Thread_local ph_session *thread_session;

// Shared with the game's own threads.
static struct {
    os_mutex mutex; // held while another thread uses `session`
    ph_session *session;
    ph_arena arena;
    const char *root; // NULL without a session
} shared;

static void record_write(const char *path) {
    if (thread_session) {
        ph_session_mark_file_written(thread_session, path);
        return;
    }
    os_mutex_lock(&shared.mutex);
    if (shared.session) ph_session_queue_file_write(shared.session, path);
    os_mutex_unlock(&shared.mutex);
}

static bool is_working_directory(const char *directory) {
    ph_arena arena = {0};
    const char *working_directory = os_realpath(&arena, ".");
    const bool is_same = working_directory && text_equal(working_directory, directory);
    ph_arena_free(&arena);
    return is_same;
}

static void resolve_disk_path(const char *path, ph_file_source kind, os_read_source *source) {
    if (kind == PH_FILE_UNPINNED)
        text_format(source->path, sizeof source->path, "%s/%s", shared.root, path);
    // Another working directory may have it, if the game wrote it in an earlier run.
    if (kind == PH_FILE_MISSING && is_working_directory(shared.root)) source->path[0] = '\0';
}

static void resolve_in_session(const char *path, os_read_source *source) {
    resolve_disk_path(path, ph_session_resolve_file(thread_session, path, &source->content),
                      source);
}

static void resolve_on_other_thread(const char *path, os_read_source *source) {
    os_mutex_lock(&shared.mutex);
    const ph_file_source kind = shared.session
                                    ? ph_session_copy_file(shared.session, path, &source->storage)
                                    : PH_FILE_EXTERNAL;
    resolve_disk_path(path, kind, source);
    os_mutex_unlock(&shared.mutex);
    if (kind != PH_FILE_PINNED) return;
    ph_buffer_append(&source->storage, "", 1); // so that an empty file has data too
    source->content = (ph_bytes){source->storage.data, source->storage.size - 1};
}

static void resolve_read(const char *path, os_read_source *source) {
    (thread_session ? resolve_in_session : resolve_on_other_thread)(path, source);
}

static bool is_repeating_tick(void) {
    return thread_session && ph_session_is_repeating_tick(thread_session);
}

static void record_discarded_write(const char *path) {
    if (path[0] != '/') record_write(path);
}

// An external library does not rewind, so its writes, such as a database's, are never repetitions.
static void filter_repeated_writes(const ph_game *game, const ph_project *project) {
    static const os_write_filter filter = {is_repeating_tick, record_discarded_write};
    ph_problems problems = {0};
    library_selection selection = libraries_select((uintptr_t)game, project, &problems);
    for (uint32_t i = 0; i < selection.tracked.count; i++)
        os_filter_writes(selection.tracked.items[i].binary, &filter);
    const uintptr_t copy = game->program ? (uintptr_t)game->program->get_library_address() : 0;
    if (copy) os_filter_writes(os_find_binary(&selection.binaries, copy), &filter);
    library_selection_free(&selection);
    ph_problems_free(&problems);
}

void stdio_redirect_game(const ph_game *game, const ph_project *project) {
    static const os_file_interceptor interceptor = {resolve_read, record_write};
    if (!game) return;
    os_intercept_files(game, &interceptor);
    if (game->program) os_intercept_files(game->program->get_library_address(), &interceptor);
    filter_repeated_writes(game, project);
}

void stdio_set_session(ph_session *session) {
    thread_session = session;
    os_mutex_lock(&shared.mutex);
    shared.session = session;
    ph_arena_free(&shared.arena);
    shared.root = session ? ph_arena_format(&shared.arena, "%s",
                                            ph_scene_project(ph_session_level(session))->root)
                          : NULL;
    os_mutex_unlock(&shared.mutex);
}
