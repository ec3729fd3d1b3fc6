// File format: a header with MAGIC and the scene's file name, then size-prefixed batches.
//
// Replacing one file and removing another is not atomic. So a log that has merged others starts
// with MERGE_MAGIC and a size-prefixed list of their file names, and recovery removes those first.
#include "workbench/document/crash_log.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "platform/file_io.h"
#include "platform/file_lock.h"

#include <errno.h>
#include <limits.h>

#define MAGIC "Playhead unsaved work 1"
#define MERGE_MAGIC "Playhead merged logs 1"
// A log is named KIND-XXXXXX, and its replacement KIND.XXXXXX until that is complete.
#define TEMPORARY_SEPARATOR '.'

enum { GROWTH_ALLOWANCE_BYTES = 1 << 20 };

static bool record_write_result(crash_log *log, bool written) {
    if (!written && !log->error_number) log->error_number = errno;
    log->write_failed = !written;
    return written;
}

static bool write_batch(int descriptor, ph_buffer header, ph_bytes batch) {
    wire_write_uint(&header, batch.size);
    const bool written =
        os_write_all(descriptor, ph_buffer_bytes(&header)) && os_write_all(descriptor, batch);
    ph_buffer_free(&header);
    return written;
}

bool crash_log_append(crash_log *log, ph_bytes batch) {
    log->size += batch.size;
    return log->path && !log->write_failed &&
           log->size <= 2 * log->first_size + GROWTH_ALLOWANCE_BYTES &&
           record_write_result(log, write_batch(log->descriptor, (ph_buffer){0}, batch));
}

static void release_file(crash_log *log, bool removes) {
    log->write_failed = false;
    if (!log->path) return;
    if (removes) os_remove_and_prune(log->path);
    os_close(log->descriptor);
    free(log->path);
    log->path = NULL;
}

static void release_merged_logs(crash_log *log, bool removes) {
    for (uint32_t i = 0; i < log->merged.count; i++) {
        if (removes) os_remove_and_prune(log->merged.items[i].path);
        os_close(log->merged.items[i].descriptor);
        free(log->merged.items[i].path);
    }
    ARRAY_FREE(log->merged);
}

void crash_log_close(crash_log *log) {
    release_merged_logs(log, false);
    release_file(log, !log->is_retained);
}

static void write_merged_names(const crash_log *log, ph_buffer *header) {
    if (log->merged.count == 0) return;
    ph_buffer names = {0};
    for (uint32_t i = 0; i < log->merged.count; i++)
        wire_write_text(&names, basename(log->merged.items[i].path));
    wire_write_text(header, MERGE_MAGIC);
    wire_write_bytes(header, names.data, names.size);
    ph_buffer_free(&names);
}

void crash_log_replace(crash_log *log, const ph_project *project, ph_bytes batch) {
    if (batch.size == 0) {
        log->is_retained = false;
        release_merged_logs(log, true);
        release_file(log, true);
        return;
    }
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/" CRASH_LOG_DIRECTORY "/%s%c", project->root, log->kind,
                log->path ? TEMPORARY_SEPARATOR : '-');
    const int descriptor = os_create_locked(path, sizeof path);
    if (!record_write_result(log, descriptor >= 0)) return;
    ph_buffer header = {0};
    write_merged_names(log, &header);
    wire_write_text(&header, MAGIC);
    wire_write_text(&header, project->scene_file);
    if (!record_write_result(log, write_batch(descriptor, header, batch) &&
                                      (!log->path || rename(path, log->path) == 0))) {
        os_remove_and_prune(path);
        os_close(descriptor);
        return;
    }
    if (log->path) {
        os_close(log->descriptor);
    } else {
        log->path = text_duplicate(path);
    }
    log->descriptor = descriptor;
    log->first_size = log->size = batch.size;
    release_merged_logs(log, true);
}

bool crash_log_pop_warning(crash_log *log, ph_error *warning) {
    if (!log->error_number || log->has_warned) return false;
    ph_error_set(warning, PH_UNWRITABLE,
                 "%s work would not survive a crash, since " CRASH_LOG_DIRECTORY
                 " can't be written in the project: %s",
                 log->kind, strerror(log->error_number));
    return log->has_warned = true;
}

void crash_log_adopt(crash_log *log, orphaned_log *orphan) {
    if (log->path || !text_starts_with(basename(orphan->path), log->kind)) {
        ARRAY_PUSH(log->merged, (merged_log){text_duplicate(orphan->path), orphan->descriptor});
    } else {
        log->path = text_duplicate(orphan->path);
        log->descriptor = orphan->descriptor;
    }
    orphan->descriptor = -1;
}

static bool is_temporary(const char *path) {
    return path[strlen(path) - strlen("-XXXXXX")] == TEMPORARY_SEPARATOR;
}

typedef struct log_header {
    bool is_known;
    const char *scene_file;
    ph_bytes merged_names;
} log_header;

static log_header read_header(wire_reader *in, ph_arena *arena) {
    log_header header = {0};
    const char *magic = wire_read_text(in, arena);
    if (text_equal(magic, MERGE_MAGIC)) {
        header.merged_names = wire_read_bytes(in);
        magic = wire_read_text(in, arena);
    }
    header.is_known = text_equal(magic, MAGIC);
    if (header.is_known) header.scene_file = wire_read_text(in, arena);
    return header;
}

// Removes the logs that the one at `path` has merged, provided that its first batch is complete. It
// takes no lock, since another editor may be recovering that log at the same time.
static void remove_merged_logs(const char *directory, const char *path, ph_arena *arena) {
    ph_buffer bytes = {0};
    if (!is_temporary(path)) os_read_regular_file(path, SIZE_MAX, &bytes, NULL);
    wire_reader in = {.remaining = ph_buffer_bytes(&bytes)};
    wire_reader names = {.remaining = read_header(&in, arena).merged_names};
    wire_read_bytes(&in);
    while (!in.failed && !names.failed && names.remaining.size > 0) {
        const char *name = wire_read_text(&names, arena);
        if (!names.failed && !strchr(name, '/'))
            remove(ph_arena_format(arena, "%s/%s", directory, name));
    }
    ph_buffer_free(&bytes);
}

// Returns true if the log can be deleted. One that is truncated within its header has no data.
static bool process_orphaned_log(orphaned_log *orphan, const char *scene_file,
                                 orphaned_log_handler *handler, void *context, ph_arena *arena) {
    if (is_temporary(orphan->path)) return true;
    const log_header header = read_header(&orphan->batches, arena);
    orphan->matches_scene = header.is_known && text_equal(header.scene_file, scene_file);
    return orphan->batches.failed || (header.is_known && handler(context, orphan));
}

void crash_log_recover(const char *kind, const ph_project *project, orphaned_log_handler *handler,
                       void *context) {
    ph_arena arena = {0};
    // `handler` may replace the scene that owns `project`.
    const char *directory = ph_arena_format(&arena, "%s/" CRASH_LOG_DIRECTORY, project->root);
    const char *scene_file = ph_arena_format(&arena, "%s", project->scene_file);
    const char *pattern = ph_arena_format(&arena, "%s[-%c]??????", kind, TEMPORARY_SEPARATOR);
    const char **paths = os_glob(&arena, directory, pattern);
    for (const char **path = paths; *path; path++) remove_merged_logs(directory, *path, &arena);
    for (const char **path = paths; *path; path++) {
        orphaned_log orphan = {*path, .descriptor = os_try_lock_file(*path)};
        ph_buffer bytes = {0};
        if (orphan.descriptor >= 0 &&
            os_read_regular_file(*path, SIZE_MAX, &bytes, NULL) == PH_OK) {
            orphan.batches.remaining = ph_buffer_bytes(&bytes);
            if (process_orphaned_log(&orphan, scene_file, handler, context, &arena) &&
                orphan.descriptor >= 0)
                remove(*path);
        }
        ph_buffer_free(&bytes);
        os_close(orphan.descriptor);
    }
    remove(directory); // fails unless it is empty
    ph_arena_free(&arena);
}
