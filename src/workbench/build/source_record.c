#include "workbench/build/source_record.h"

#include "base/serialization.h"
#include "platform/file_io.h"

#include <errno.h>

#define RECORD_FILE "playhead-sources"
enum { RECORD_FORMAT = 2 };

typedef enum source_change {
    SOURCE_UNCHANGED,
    SOURCE_REWRITTEN, // the same content, but a compiler may have read another in between
    SOURCE_CHANGED,
} source_change;

source_record source_record_read(const cmake_project *p) {
    source_record record = {0};
    ph_buffer bytes = {0};
    os_read_file(cmake_get_build_path(p, RECORD_FILE), &bytes, NULL);
    wire_reader in = {.remaining = ph_buffer_bytes(&bytes)};
    in.failed = wire_read_uint(&in) != RECORD_FORMAT;
    if (!in.failed) record.written_ns = os_get_mtime(cmake_get_build_path(p, RECORD_FILE));
    while (!in.failed && in.remaining.size > 0) {
        source_file file = {.path = wire_read_text(&in, p->arena)};
        WIRE_READ(&in, file.digest);
        WIRE_READ(&in, file.stamp);
        if (!in.failed) ARRAY_PUSH(record.files, file);
    }
    ph_buffer_free(&bytes);
    return record;
}

static ph_status write_record(const sources *s, const cmake_project *p, ph_error *err) {
    ph_buffer bytes = {0};
    wire_write_uint(&bytes, RECORD_FORMAT);
    for (uint32_t i = 0; i < s->files.count; i++) {
        wire_write_text(&bytes, s->files.items[i].path);
        WIRE_WRITE(&bytes, s->files.items[i].digest);
        WIRE_WRITE(&bytes, s->files.items[i].stamp);
    }
    const ph_status status =
        os_write_file(cmake_get_build_path(p, RECORD_FILE), ph_buffer_bytes(&bytes), err);
    ph_buffer_free(&bytes);
    return status;
}

bool source_record_find_digest(const source_record *record, const source_file *file,
                               uint64_t *digest) {
    const source_file *recorded = sources_find_file(&record->files, file->path);
    if (!recorded || !os_file_stamps_equal(recorded->stamp, file->stamp) ||
        file->stamp.changed_ns > record->written_ns - TIMESTAMP_RESOLUTION_NS)
        return false;
    *digest = recorded->digest;
    return true;
}

static source_change detect_change(const source_record *record, const source_file *file) {
    const source_file *recorded = sources_find_file(&record->files, file->path);
    if (!recorded) { // such as a header that the last build was the first to read
        const int64_t changed_ns = file->stamp.changed_ns;
        const bool has_changed = changed_ns ? changed_ns >= record->written_ns : file->is_compiled;
        return has_changed ? SOURCE_CHANGED : SOURCE_UNCHANGED;
    }
    if (recorded->digest != file->digest) return SOURCE_CHANGED;
    const bool is_rewritten = !os_file_stamps_equal(recorded->stamp, file->stamp);
    return is_rewritten && file->is_compiled ? SOURCE_REWRITTEN : SOURCE_UNCHANGED;
}

// For a file with no known dependents, such as the input of a custom command.
static ph_status touch_file(source_file *file, ph_error *err) {
    if (!os_touch(file->path)) {
        return os_path_error(
            err, PH_UNWRITABLE, file->path,
            "has changed but is dated before the last build, and its time can't be set: %s",
            strerror(errno));
    }
    file->stamp = os_get_file_stamp(file->path);
    return PH_OK;
}

// Unlike touching their sources, this can't make a concurrent build of the same files start over.
static void remove_objects(const sources *s, const bool *is_changed) {
    for (uint32_t i = 0; i < s->dependencies.count; i++) {
        const dependency *edge = &s->dependencies.items[i];
        if (is_changed[sources_find_file(&s->files, edge->input) - s->files.items])
            os_remove(edge->object);
    }
}

ph_status source_record_update(sources *s, const cmake_project *p, record_update moment,
                               const char **changed_path, ph_error *err) {
    source_record record = source_record_read(p);
    // The build tool sees a modification time after this one by itself.
    const int64_t built_ns = moment == RECORD_AFTER_TOOL
                                 ? INT64_MAX
                                 : PH_MAX(record.written_ns, dependencies_get_last_output_time(p));
    bool *is_changed = PH_ARENA_NEW(p->arena, bool, s->files.count);
    ph_status status = PH_OK;
    *changed_path = NULL;
    for (uint32_t i = 0; status == PH_OK && i < s->files.count; i++) {
        source_file *file = &s->files.items[i];
        const source_change change = detect_change(&record, file);
        if (change == SOURCE_UNCHANGED) continue;
        if (moment == RECORD_AFTER_TOOL && dependencies_is_output(p, file->path)) continue;
        is_changed[i] = true;
        *changed_path = file->path;
        if (file->is_configuration_input) {
            if (change == SOURCE_CHANGED) status = cmake_invalidate_configuration(p, err);
        } else if (!file->is_compiled && file->stamp.changed_ns &&
                   file->stamp.modified_ns <= built_ns &&
                   sources_find_file(&record.files, file->path)) {
            status = touch_file(file, err);
        }
    }
    ARRAY_FREE(record.files);
    if (status != PH_OK) return status;
    if (*changed_path) remove_objects(s, is_changed);
    return write_record(s, p, err);
}
