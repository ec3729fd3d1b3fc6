#include "core/session/shared_files.h"

#include "core/scene/file_loader.h"
#include "core/session/journal_content.h"

#include <playhead/data_file.h>

ph_status data_file_read(const char *root, const char *path, ph_arena *arena, ph_bytes *content) {
    *content = (ph_bytes){0};
    if (text_equal(root, "/") || !os_file_exists(ph_arena_format(arena, "%s/%s", root, path)))
        return PH_MISSING;
    return files_read(&(project_location){.root = root}, path, PH_MAX_DATA_FILE_BYTES, arena,
                      content, NULL);
}

void shared_files_open(shared_files *shared, const char *root) {
    os_mutex_lock(&shared->mutex);
    shared->root = ph_arena_format(&shared->arena, "%s", root);
    os_mutex_unlock(&shared->mutex);
}

void shared_files_close(shared_files *shared) {
    os_mutex_lock(&shared->mutex);
    for (uint32_t i = 0; i < shared->files.count; i++)
        ph_arena_free(&shared->files.items[i].storage);
    ARRAY_FREE(shared->files);
    ARRAY_FREE(shared->unpinned_paths);
    ARRAY_FREE(shared->unreported_writes);
    ph_arena_free(&shared->arena);
    shared->index_by_path = shared->is_written_by_path = (text_map){0};
    shared->root = NULL;
    os_mutex_unlock(&shared->mutex);
}

static const char *pop_path(shared_files *shared, shared_path_list *paths) {
    os_mutex_lock(&shared->mutex);
    const char *path = paths->count > 0 ? paths->items[--paths->count] : NULL;
    os_mutex_unlock(&shared->mutex);
    return path;
}

// The caller of each following static function holds the mutex.

static bool is_marked_written(const shared_files *shared, const char *path) {
    return map_find(&shared->is_written_by_path, path) == true;
}

// Returns a copy of `path` that lasts until shared_files_close.
static const char *set_written(shared_files *shared, const char *path, bool is_written) {
    path = ph_arena_format(&shared->arena, "%s", path);
    map_set(&shared->is_written_by_path, &shared->arena, path, is_written);
    return path;
}

static shared_file *find_file(const shared_files *shared, const char *path) {
    const uint32_t index = map_find(&shared->index_by_path, path);
    return index == NOT_FOUND ? NULL : &shared->files.items[index];
}

static shared_file *add_file(shared_files *shared, const char *path, shared_file file) {
    file.path = ph_arena_format(&shared->arena, "%s", path);
    map_add(&shared->index_by_path, &shared->arena, file.path, shared->files.count);
    ARRAY_PUSH(shared->files, file);
    return &shared->files.items[shared->files.count - 1];
}

// Releases the mutex while it reads, so that no tick waits for the disk. Of two threads that read
// one file, the first to finish decides its content. Returns NULL outside a play.
static shared_file *load_file(shared_files *shared, const char *path) {
    shared_file *file = find_file(shared, path);
    if (file || !shared->root) return file;
    shared_file loaded = {0};
    const char *root = ph_arena_format(&loaded.storage, "%s", shared->root);
    os_mutex_unlock(&shared->mutex);
    loaded.status = data_file_read(root, path, &loaded.storage, &loaded.content);
    os_mutex_lock(&shared->mutex);
    file = find_file(shared, path);
    if (file || !shared->root) {
        ph_arena_free(&loaded.storage);
        return file;
    }
    file = add_file(shared, path, loaded);
    ARRAY_PUSH(shared->unpinned_paths, file->path);
    return file;
}

static void replace_content(shared_file *file, ph_bytes content) {
    ph_arena_free(&file->storage);
    file->content = content;
}

ph_status shared_files_read(shared_files *shared, const char *path, ph_buffer *content) {
    os_mutex_lock(&shared->mutex);
    const shared_file *file = is_marked_written(shared, path) ? NULL : load_file(shared, path);
    const ph_status status = file ? file->status : PH_WRONG_STATE;
    if (status == PH_OK) ph_buffer_append(content, file->content.data, file->content.size);
    os_mutex_unlock(&shared->mutex);
    return status;
}

const char *shared_files_pop_unpinned(shared_files *shared) {
    return pop_path(shared, &shared->unpinned_paths);
}

file_version shared_files_pin(shared_files *shared, const char *path, ph_journal *journal) {
    os_mutex_lock(&shared->mutex);
    shared_file *file = load_file(shared, path);
    file_version version = {.status = file ? file->status : PH_MISSING};
    if (version.status == PH_OK) {
        version.content_id = journal_add_content(journal, file->content);
        replace_content(file, journal_find_content(journal, version.content_id));
    }
    os_mutex_unlock(&shared->mutex);
    return version;
}

void shared_files_publish(shared_files *shared, const char *path, ph_status status,
                          ph_bytes content) {
    os_mutex_lock(&shared->mutex);
    shared_file *file = find_file(shared, path);
    if (!file) file = add_file(shared, path, (shared_file){0});
    file->status = status;
    replace_content(file, content);
    os_mutex_unlock(&shared->mutex);
}

void shared_files_queue_write(shared_files *shared, const char *path) {
    os_mutex_lock(&shared->mutex);
    if (shared->root && !is_marked_written(shared, path)) {
        path = set_written(shared, path, true);
        ARRAY_PUSH(shared->unreported_writes, path);
    }
    os_mutex_unlock(&shared->mutex);
}

const char *shared_files_pop_write(shared_files *shared) {
    return pop_path(shared, &shared->unreported_writes);
}

void shared_files_publish_write(shared_files *shared, const char *path, bool is_written) {
    os_mutex_lock(&shared->mutex);
    set_written(shared, path, is_written);
    os_mutex_unlock(&shared->mutex);
}
