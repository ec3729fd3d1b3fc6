// A game's data files: reading them, and reloading them when they change on disk.
#include "core/session/session_state.h"

#include "core/scene/file_loader.h"
#include "core/session/journal_content.h"

#include <playhead/file_hosting.h>

// The disk

// A scene that was made in code without a directory has the root "/".
static project_location get_location(const ph_session *session) {
    const char *root = ph_scene_project(session->scene)->root;
    return (project_location){.root = root, .has_no_files = text_equal(root, "/")};
}

static void format_disk_path(const ph_session *session, const data_file *file,
                             char path[PATH_MAX]) {
    text_format(path, PATH_MAX, "%s/%s", get_location(session).root, file->path);
}

// Adds the content to `journal`, unless that is NULL.
static file_version read_from_disk(const ph_session *session, const data_file *file,
                                   ph_journal *journal) {
    ph_arena arena = {0};
    ph_bytes content;
    file_version version = {
        .status = data_file_read(get_location(session).root, file->path, &arena, &content)};
    if (version.status == PH_OK)
        version.content_id =
            journal ? journal_add_content(journal, content) : content_compute_id(content);
    ph_arena_free(&arena);
    return version;
}

// Reading

static void update_versions(session_play *play) {
    file_table_seek(&play->files, &play->journal, play_cursor(play));
}

// The world's logger is unusable while a world is being created, when a system may read a file.
PH_PRINTF(3, 4)
static void log_message(const ph_session *session, ph_severity severity, const char *format, ...) {
    if (!session->hooks.log) return;
    char message[PH_ERROR_TEXT_SIZE];
    WITH_ARGUMENTS(text_vformat(message, sizeof message, format, arguments));
    session->hooks.log(session->hooks.context,
                       &(ph_log_entry){session->play.journal.now.tick, severity, message});
}

static void pin_file(ph_session *session, data_file *file) {
    ph_journal *journal = &session->play.journal;
    file->is_pinned = true;
    file->origin = FROM_DISK;
    file->current = file->newest = shared_files_pin(&session->shared_files, file->path, journal);
    journal_pin_file_version(journal, file);
    session_back_up_journal(session);
}

// The version that a read gives now.
static file_version get_visible_version(const session_play *play, const data_file *file) {
    return file == play->incoming_file ? play->incoming_version : file->current;
}

// `content` is empty on failure.
static ph_status get_content(const session_play *play, file_version version, ph_bytes *content) {
    *content = version.status == PH_OK ? journal_find_content(&play->journal, version.content_id)
                                       : (ph_bytes){0};
    return version.status == PH_OK && !content->data ? PH_UNREADABLE : version.status;
}

// Pins the file if this is the play's first read of it. `content` is empty on failure.
static ph_status read_current_version(ph_session *session, data_file *file, ph_bytes *content) {
    session_play *play = &session->play;
    update_versions(play);
    if (!file->is_pinned) {
        pin_file(session, file);
    } else if (file->origin == FROM_RECORDING && !file->was_opened &&
               file->written_tick == NEVER_WRITTEN &&
               !file_versions_equal(file->newest, read_from_disk(session, file, NULL))) {
        log_message(session, PH_INFO,
                    "\"%.200s\" has changed since the recording, whose content is replayed",
                    file->path);
    }
    file->was_opened = true;
    return get_content(play, get_visible_version(play, file), content);
}

static uint64_t get_access_tick(const session_play *play) {
    return PH_MAX(play->files.running_tick, play->journal.now.tick);
}

static bool is_written(const session_play *play, const data_file *file) {
    const uint64_t tick = get_access_tick(play);
    return file->written_tick < tick ||
           (file->written_tick == tick && file->written_serial == play->files.tick_serial);
}

// A seek to before the first write makes the file a data file again.
static void publish_write(ph_session *session, data_file *file) {
    if (file->is_write_published == is_written(&session->play, file)) return;
    file->is_write_published = !file->is_write_published;
    shared_files_publish_write(&session->shared_files, file->path, file->is_write_published);
}

static void mark_written(ph_session *session, data_file *file) {
    session_play *play = &session->play;
    file->written_serial = play->files.tick_serial;
    if (file->written_tick > get_access_tick(play)) {
        file->written_tick = get_access_tick(play);
        journal_pin_file_write(&play->journal, file);
        session_back_up_journal(session);
    }
    publish_write(session, file);
}

static void mark_queued_writes(ph_session *session) {
    for (const char *path; (path = shared_files_pop_write(&session->shared_files));)
        mark_written(session, file_table_get_file(&session->play.files, path));
}

void session_share_files(ph_session *session) {
    session_play *play = &session->play;
    update_versions(play);
    for (const char *path; (path = shared_files_pop_unpinned(&session->shared_files));) {
        data_file *file = file_table_get_file(&play->files, path);
        if (!file->is_pinned) pin_file(session, file);
    }
    mark_queued_writes(session);
    for (uint32_t i = 0; i < play->files.files.count; i++) {
        data_file *file = play->files.files.items[i];
        publish_write(session, file);
        const file_version version = get_visible_version(play, file);
        if (!file->is_pinned || file_versions_equal(version, file->published)) continue;
        file->published = version;
        ph_bytes content;
        const ph_status status = get_content(play, version, &content);
        shared_files_publish(&session->shared_files, file->path, status, content);
    }
}

static ph_session *get_session(const ph_world *world) {
    return (world->owner ? world->owner : world)->session;
}

// Reports an error and returns NULL if `path` is not a valid path in the project.
static data_file *get_requested_file(ph_world *world, const char *call, const char *path) {
    if (world_check_text(world, call, "path", path) != PH_OK) return NULL;
    char normalized[MAX_PATH_BYTES];
    ph_error err;
    if (!get_session(world)) {
        ph_error_set(&err, PH_WRONG_STATE, "data files can be read only during play");
    } else if (path_normalize(path, normalized, &err) == PH_OK) {
        return file_table_get_file(&get_session(world)->play.files, normalized);
    }
    world_report(world, call, &err);
    return NULL;
}

ph_status ph_file_read(ph_world *world, const char *path, ph_bytes *content) {
    if (!content) return world_fail(world, __func__, PH_MISSING, "`content` is NULL");
    *content = (ph_bytes){0};
    data_file *file = get_requested_file(world, __func__, path);
    if (!file) return world->error.code;
    const ph_status status = read_current_version(get_session(world), file, content);
    if (status == PH_OK) return PH_OK;
    // The journal has only the status, so the message comes from the disk.
    const project_location location = get_location(get_session(world));
    ph_error err;
    if (files_read(&location, file->path, PH_MAX_DATA_FILE_BYTES, NULL, NULL, &err) != PH_OK)
        return world_fail(world, __func__, status, "%s", err.message);
    return world_fail(world, __func__, status, "\"%.200s\" was %s at this point of the play",
                      file->path, status == PH_MISSING ? "missing" : "unreadable");
}

bool ph_file_exists(ph_world *world, const char *path) {
    data_file *file = get_requested_file(world, __func__, path);
    return file && read_current_version(get_session(world), file, &(ph_bytes){0}) != PH_MISSING;
}

// Returns NULL outside the game's callbacks, and for a path that is not in the project.
static data_file *get_accessed_file(ph_session *session, const char *path) {
    char normalized[MAX_PATH_BYTES];
    if (!session->busy || !session->play.files.is_open ||
        path_normalize(path, normalized, NULL) != PH_OK)
        return NULL;
    return file_table_get_file(&session->play.files, normalized);
}

static ph_file_source get_file_source(ph_status read_status) {
    if (read_status == PH_OK) return PH_FILE_PINNED;
    return read_status == PH_MISSING ? PH_FILE_MISSING : PH_FILE_UNPINNED;
}

ph_file_source ph_session_resolve_file(ph_session *session, const char *path, ph_bytes *content) {
    *content = (ph_bytes){0};
    data_file *file = get_accessed_file(session, path);
    if (!file) return PH_FILE_EXTERNAL;
    mark_queued_writes(session);
    if (is_written(&session->play, file)) return PH_FILE_EXTERNAL;
    const bool is_first_open = !file->was_opened;
    const ph_status status = read_current_version(session, file, content);
    if (status == PH_TOO_BIG && is_first_open) {
        log_message(session, PH_WARNING,
                    "\"%.200s\" is larger than %d MiB, so it is read from disk: its content is not "
                    "rewound, recorded or reloaded",
                    file->path, PH_MAX_DATA_FILE_BYTES >> 20);
    }
    return get_file_source(status);
}

ph_file_source ph_session_copy_file(ph_session *session, const char *path, ph_buffer *content) {
    char normalized[MAX_PATH_BYTES];
    if (path_normalize(path, normalized, NULL) != PH_OK) return PH_FILE_EXTERNAL;
    const ph_status status = shared_files_read(&session->shared_files, normalized, content);
    return status == PH_WRONG_STATE ? PH_FILE_EXTERNAL : get_file_source(status);
}

void ph_session_mark_file_written(ph_session *session, const char *path) {
    data_file *file = get_accessed_file(session, path);
    if (file) mark_written(session, file);
}

void ph_session_queue_file_write(ph_session *session, const char *path) {
    char normalized[MAX_PATH_BYTES];
    if (path_normalize(path, normalized, NULL) == PH_OK)
        shared_files_queue_write(&session->shared_files, normalized);
}

uint32_t ph_session_count_files(const ph_session *session) {
    return session->play.files.files.count;
}

// Reloading

// The callback runs before the change is journaled, so that a recovery does not repeat its crash.
static void notify_game(ph_session *session, const data_file *file, file_version version) {
    session_play *play = &session->play;
    ph_world *world = play->world;
    play->has_preview = false;
    world_log(world, version.status == PH_OK ? PH_INFO : PH_WARNING, "\"%.200s\" %s", file->path,
              version.status == PH_OK        ? "changed"
              : version.status == PH_MISSING ? "was deleted"
              : version.status == PH_TOO_BIG ? "is now too big for the journal"
                                             : "can no longer be read");
    if (!world->game || !world->game->file_changed) return;
    play->incoming_file = file;
    play->incoming_version = version;
    session_share_files(session);
    world_open(world);
    world->game->file_changed(world, file->path);
    world_close(world);
    play->incoming_file = NULL;
}

void session_replay_file_change(ph_session *session, const ph_journal_entry *entry) {
    const data_file *file = get_accessed_file(session, entry->name);
    file_version version;
    if (file && file_version_from_value(&entry->value, &version))
        notify_game(session, file, version);
}

static bool is_outdated(const data_file *file) {
    return !file_versions_equal(file->current, file->newest);
}

bool play_has_outdated_files(session_play *play) {
    update_versions(play);
    for (uint32_t i = 0; i < play->files.files.count; i++) {
        if (is_outdated(play->files.files.items[i])) return true;
    }
    return false;
}

void session_preview_newest_files(ph_session *session) {
    session_play *play = &session->play;
    update_versions(play);
    world_set_silent(play->world, true);
    for (uint32_t i = 0; i < play->files.files.count; i++) {
        const data_file *file = play->files.files.items[i];
        if (is_outdated(file)) notify_game(session, file, file->newest);
    }
    world_set_silent(play->world, false);
}

static void activate_file(ph_session *session, const data_file *file) {
    session_play *play = &session->play;
    play->is_first_run = !play->is_replay && !session->is_clone;
    notify_game(session, file, file->newest);
    play->is_first_run = false;
    ph_arena arena = {0};
    session_insert(session,
                   (ph_journal_entry){PH_ENTRY_FILE, file->path,
                                      .value = file_version_to_value(file->newest, &arena)});
    ph_arena_free(&arena);
    update_versions(play);
}

void session_activate_newest_files(ph_session *session) {
    const file_table *table = &session->play.files;
    update_versions(&session->play);
    for (uint32_t i = 0; i < table->files.count; i++) {
        if (is_outdated(table->files.items[i])) activate_file(session, table->files.items[i]);
    }
}

// Timestamps are coarse, so a stamp identifies a version only once it has been stable for an
// interval.
static bool poll_needs_read(const ph_session *session, data_file *file, ph_refresh_mode mode) {
    char path[PATH_MAX];
    format_disk_path(session, file, path);
    const os_file_stamp stamp = os_get_file_stamp(path);
    if (file->is_settled && os_file_stamps_equal(stamp, file->settled_stamp)) return false;
    file->is_settled = false;
    if (mode == PH_REFRESH_IMMEDIATE) return true;
    file->is_settled = file->is_polled && os_file_stamps_equal(stamp, file->polled_stamp);
    file->is_polled = !file->is_settled;
    file->settled_stamp = file->polled_stamp = stamp;
    return file->is_settled;
}

// Updates `newest`, and returns true if it must be activated now. A difference from a recording
// waits until the play leaves the recorded ticks. One found after a recovery may have caused the
// crash, so it waits for an immediate refresh.
static bool poll_file(ph_session *session, data_file *file, ph_refresh_mode mode) {
    if (!file->is_pinned || file->written_tick != NEVER_WRITTEN) return false;
    bool is_due = false;
    if (poll_needs_read(session, file, mode)) {
        const file_version previous = file->newest;
        file->newest = read_from_disk(session, file, &session->play.journal);
        const bool differs = !file_versions_equal(previous, file->newest);
        is_due = differs && file->origin == FROM_DISK;
        file->is_deferred |= differs && file->origin == FROM_RECOVERY;
        file->origin = FROM_DISK;
    }
    is_due |= file->is_deferred && mode == PH_REFRESH_IMMEDIATE;
    file->is_deferred &= !is_due;
    return is_due;
}

uint32_t ph_session_refresh_files(ph_session *session, ph_refresh_mode mode) {
    if (session_check_running(session, NULL) != PH_OK) return 0;
    session_share_files(session);
    const file_table *table = &session->play.files;
    uint32_t change_count = 0;
    for (uint32_t i = 0; i < table->files.count; i++)
        change_count += poll_file(session, table->files.items[i], mode);
    if (change_count == 0) return 0;
    session_enter(session, NULL);
    ph_error err;
    if (session_activate_newest(session, &err) != PH_OK)
        world_log(session->play.world, PH_ERROR, "data files were not reloaded: %s", err.message);
    session_leave(session, PH_OK);
    return change_count;
}
