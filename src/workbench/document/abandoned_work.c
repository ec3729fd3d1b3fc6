// A file is named TIME-PROJECT. It has the scene's file name, then each log's name and contents.
#include "workbench/document/abandoned_work.h"

#include "base/strings.h"
#include "platform/file_io.h"
#include "platform/real_time.h"
#include "workbench/document/prefab_operations.h"
#include "workbench/document/unsaved_work.h"

#include <inttypes.h>
#include <xxhash.h>

enum { MAX_STORED_COUNT = 100 }; // of all projects together

static const char *get_directory(ph_arena *arena) {
    char path[PATH_MAX];
    os_user_path(path, "XDG_STATE_HOME", ".local/state", "abandoned-work");
    return ph_arena_format(arena, "%s", path);
}

static const char *format_name(const char *time, const ph_project *project, ph_arena *arena) {
    return ph_arena_format(arena, "%s-%016" PRIx64, time,
                           XXH3_64bits(project->root, strlen(project->root)));
}

// The oldest comes first.
static const char **list_files(const char *pattern, ph_arena *arena, uint32_t *count) {
    const char **paths = os_glob(arena, get_directory(arena), pattern);
    for (*count = 0; paths[*count];) ++*count;
    return paths;
}

static void append_log(ph_buffer *out, const crash_log *log) {
    ph_buffer bytes = {0};
    if (log && log->path && !log->is_retained && os_read_file(log->path, &bytes, NULL) == PH_OK) {
        wire_write_text(out, basename(log->path));
        wire_write_bytes(out, bytes.data, bytes.size);
    }
    ph_buffer_free(&bytes);
}

static ph_status write_stored_file(const ph_project *project, ph_bytes contents, ph_error *err) {
    ph_arena arena = {0};
    uint32_t count;
    const char **paths = list_files("*", &arena, &count);
    for (uint32_t i = 0; i + MAX_STORED_COUNT <= count; i++) remove(paths[i]);
    const char *time = ph_arena_format(&arena, "%020" PRId64, os_get_file_time());
    const char *path =
        ph_arena_format(&arena, "%s/%s", get_directory(&arena), format_name(time, project, &arena));
    os_create_private_parents(path);
    const ph_status status = os_write_file(path, contents, err);
    ph_arena_free(&arena);
    return status;
}

ph_status abandoned_work_store(document *doc, const crash_log *pending_log, ph_error *err) {
    const ph_project *project = ph_scene_project(document_get_scene(doc));
    ph_buffer contents = {0};
    wire_write_text(&contents, document_get_scene_file(doc));
    const size_t header_size = contents.size;
    append_log(&contents, document_get_unsaved_log(doc));
    append_log(&contents, pending_log);
    const ph_status status = contents.size > header_size
                                 ? write_stored_file(project, ph_buffer_bytes(&contents), err)
                                 : PH_MISSING;
    ph_buffer_free(&contents);
    return status;
}

static ph_status restore_logs(wire_reader *in, const char *path, const ph_project *project,
                              ph_arena *arena, ph_error *err) {
    ph_status status = PH_OK;
    do {
        const char *name = wire_read_text(in, arena);
        const ph_bytes log = wire_read_bytes(in);
        if (in->failed || strchr(name, '/'))
            return os_path_error(err, PH_MALFORMED, path, "is truncated or corrupt");
        status = os_write_file(
            ph_arena_format(arena, "%s/" CRASH_LOG_DIRECTORY "/%s", project->root, name), log, err);
    } while (status == PH_OK && in->remaining.size > 0);
    return status;
}

ph_status abandoned_work_restore(const ph_project *project, ph_arena *arena,
                                 const char **scene_file, ph_error *err) {
    uint32_t count;
    const char **paths = list_files(format_name("*", project, arena), arena, &count);
    if (count == 0)
        return ph_error_set(err, PH_MISSING, "no script has left unsaved work in this project");
    const char *path = paths[count - 1];
    ph_buffer contents = {0};
    ph_status status = os_read_file(path, &contents, err);
    if (status == PH_OK) {
        wire_reader in = {.remaining = ph_buffer_bytes(&contents)};
        *scene_file = wire_read_text(&in, arena);
        status = restore_logs(&in, path, project, arena, err);
    }
    if (status == PH_OK) remove(path);
    ph_buffer_free(&contents);
    return status;
}
