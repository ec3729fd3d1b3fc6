#include "workbench/document/table_location.h"

#include "base/file_kinds.h"
#include "base/located_error.h"
#include "base/text_map.h"
#include "base/value_literals.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"

#include <xxhash.h>

static uint64_t hash_contents(ph_bytes bytes) { return XXH3_64bits(bytes.data, bytes.size) | 1; }

// Returns 0 if the file can't be read.
static uint64_t hash_file(const char *path) {
    ph_bytes bytes;
    if (os_map_file(path, &bytes, &(ph_error){0}) != PH_OK) return 0;
    const uint64_t digest = hash_contents(bytes);
    os_unmap_file(bytes);
    return digest;
}

void file_version_list_free(file_version_list *versions) {
    for (uint32_t i = 0; i < versions->count; i++) {
        free(versions->items[i].path);
        ph_buffer_free(&versions->items[i].bytes);
    }
    ARRAY_FREE(*versions);
}

// Swapping

static void remove_created_directories(const document *doc, const file_version *version,
                                       ph_arena *arena) {
    const char *path = document_get_path(doc, version->path, arena);
    if (os_file_exists(path)) return;
    for (uint32_t i = 0; i < version->created_directory_count; i++) {
        path = os_get_parent_directory(arena, path);
        if (!os_glob(arena, path, "*")[0]) os_remove(path);
    }
}

// Removing such a file would break the project on disk.
static ph_status check_not_saved(const document *doc, const char *path, ph_error *err) {
    for (uint32_t i = 0; i < doc->files.count; i++) {
        const open_file *file = doc->files.items[i];
        if (file->is_heights || !file->unsaved || file->saved.size == 0 ||
            !memmem(file->saved.data, file->saved.size, path, strlen(path)))
            continue;
        return ph_error_set(err, PH_CONFLICT,
                            "this would remove %.150s, which the saved %.150s names; save first",
                            path, file->path);
    }
    return PH_OK;
}

// On success `swapped[i].path` is set for each version that was exchanged, and `swapped[i].bytes`
// has the replaced contents.
static ph_status write_versions(const document *doc, const file_version_list *versions,
                                file_version *swapped, ph_arena *arena, ph_error *err) {
    os_replacement *writes = PH_ARENA_NEW(arena, os_replacement, versions->count);
    uint32_t write_count = 0;
    for (uint32_t i = 0; i < versions->count; i++) {
        const file_version *version = &versions->items[i];
        const char *path = document_get_path(doc, version->path, arena);
        if (hash_file(path) != version->disk_digest) continue;
        const ph_bytes bytes = ph_buffer_bytes(&version->bytes);
        swapped[i] = (file_version){version->path, version->created_directory_count,
                                    .exists = version->disk_digest != 0,
                                    .disk_digest = version->exists ? hash_contents(bytes) : 0};
        if (swapped[i].exists && os_read_file(path, &swapped[i].bytes, err) != PH_OK)
            return err->code;
        if (!version->exists && check_not_saved(doc, version->path, err) != PH_OK) return err->code;
        if (version->exists) writes[write_count++] = (os_replacement){path, bytes, false};
    }
    return os_replace_files(writes, write_count, err);
}

ph_status file_versions_swap(const document *doc, file_version_list *versions, ph_error *err) {
    ph_arena arena = {0};
    file_version *swapped = PH_ARENA_NEW(&arena, file_version, versions->count);
    const ph_status status = write_versions(doc, versions, swapped, &arena, err);
    const char **removed_paths = PH_ARENA_NEW(&arena, const char *, versions->count);
    uint32_t removed_count = 0;
    for (uint32_t i = 0; i < versions->count; i++) {
        file_version *version = &versions->items[i];
        if (status != PH_OK || !swapped[i].path) {
            ph_buffer_free(&swapped[i].bytes);
            continue;
        }
        if (!version->exists)
            removed_paths[removed_count++] = document_get_path(doc, version->path, &arena);
        ph_buffer_free(&version->bytes);
        *version = swapped[i];
    }
    os_remove_files(removed_paths, removed_count);
    for (uint32_t i = 0; i < versions->count; i++)
        remove_created_directories(doc, &versions->items[i], &arena);
    ph_arena_free(&arena);
    return status;
}

// Writing

static ph_status check_destination(const document *doc, const char *file, ph_arena *arena,
                                   ph_error *err) {
    const char *path = os_resolve_path(arena, document_get_path(doc, file, arena));
    const open_file *open = document_find(doc, file);
    if (!text_relative_to(path, doc->root, '/'))
        return ph_error_set(err, PH_UNWRITABLE, "%.200s is outside the project", path);
    if (os_file_exists(path) && !os_is_regular_file(path))
        return ph_error_set(err, PH_UNWRITABLE, "%.200s exists, and is not a regular file", file);
    if (open && (open->unsaved || document_uses(doc, file)))
        return ph_error_set(err, PH_CONFLICT, "%.200s is open; choose another name", file);
    return PH_OK;
}

static uint32_t count_missing_parents(const char *path, ph_arena *arena) {
    uint32_t count = 0;
    while (!os_file_exists(path = os_get_parent_directory(arena, path))) count++;
    return count;
}

// Lists the `writes` that change the disk.
static ph_status plan_writes(const document *doc, const file_write *writes, uint32_t count,
                             bool overwrite, file_version_list *versions, ph_error *err) {
    ph_arena arena = {0};
    text_map indices = {0};
    const char *replaced = NULL;
    uint32_t replaced_count = 0;
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < count; i++) {
        const file_write *write = &writes[i];
        const char *path = document_get_path(doc, write->path, &arena);
        const uint64_t digest = hash_contents(write->bytes);
        if (!map_add(&indices, &arena, write->path, i)) {
            if (digest != hash_contents(writes[map_find(&indices, write->path)].bytes))
                status = ph_error_set(err, PH_CONFLICT, "two different files would become %.200s",
                                      write->path);
            continue;
        }
        status = check_destination(doc, write->path, &arena, err);
        const uint64_t disk_digest = status == PH_OK ? hash_file(path) : 0;
        if (status != PH_OK || disk_digest == digest) continue;
        if (os_file_exists(path) && disk_digest == 0)
            status = ph_error_set(err, PH_UNREADABLE, "%.200s exists, and can't be read", path);
        if (disk_digest != 0 && replaced_count++ == 0) replaced = write->path;
        file_version version = {text_duplicate(write->path), count_missing_parents(path, &arena),
                                .exists = true, .disk_digest = disk_digest};
        ph_buffer_append(&version.bytes, write->bytes.data, write->bytes.size);
        ARRAY_PUSH(*versions, version);
    }
    if (status == PH_OK && replaced && !overwrite) {
        status = set_key_error(
            err, PH_CONFLICT, "overwrite", "%.200s%s already, with other contents", replaced,
            replaced_count > 1 ? ph_arena_format(&arena, " and %u more exist", replaced_count - 1)
                               : " exists");
    }
    ph_arena_free(&arena);
    return status;
}

ph_status document_write_files(document *doc, const file_write *writes, uint32_t count,
                               bool overwrite, ph_error *err) {
    step_begin(doc);
    file_version_list *versions = &doc->open_step.file_versions;
    ph_status status = plan_writes(doc, writes, count, overwrite, versions, err);
    if (status == PH_OK) status = file_versions_swap(doc, versions, err);
    if (status != PH_OK) {
        step_cancel(doc);
        return status;
    }
    step_commit(doc, false);
    doc->may_merge = false;
    return PH_OK;
}

// Copying a scene

typedef struct scene_copy {
    ARRAY(file_write) writes;
    file_list originals; // those that are open
    ph_arena arena;
} scene_copy;

// Does nothing, and returns false, if `source` can't be read.
static bool add_copy(document *doc, scene_copy *copy, const char *source, const char *path) {
    open_file *original = document_find(doc, source);
    ph_buffer disk = {0};
    const bool is_read =
        original || os_read_regular_file(document_get_path(doc, source, &copy->arena),
                                         PH_MAX_TOML_BYTES, &disk, &(ph_error){0}) == PH_OK;
    const ph_bytes bytes = original ? file_get_bytes(original) : ph_buffer_bytes(&disk);
    if (is_read) ARRAY_PUSH(copy->writes, (file_write){path, bytes_copy(&copy->arena, bytes)});
    if (original) ARRAY_PUSH(copy->originals, original);
    ph_buffer_free(&disk);
    return is_read;
}

// Sculpting a terrain of the copy must not change the original.
static void plan_scene_copy(document *doc, open_file *scene, const char *path, scene_copy *copy) {
    ph_arena *arena = &copy->arena;
    const toml_path section = path_key((toml_path){0}, "terrain");
    const ph_value terrains = get_array(file_get_value(scene, &section, arena), "");
    const int stem_length = (int)(strlen(path) - strlen(SCENE_SUFFIX));
    step_begin(doc);
    for (uint32_t i = 0; i < terrains.count; i++) {
        const char *source = get_text(&terrains.items[i], "heights");
        while (text_starts_with(source, "./")) source += 2;
        const ph_value heights =
            ph_value_text(ph_arena_format(arena, "%.*s-%s", stem_length, path, basename(source)));
        const toml_path key = path_key(path_index(section, i), "heights");
        if (source[0] && !strstr(source, "../") && add_copy(doc, copy, source, heights.text))
            write_value(doc, scene, &key, &heights, false, arena);
    }
    add_copy(doc, copy, scene->path, path);
    step_cancel(doc);
}

static void free_scene_copy(scene_copy *copy) {
    ARRAY_FREE(copy->writes);
    ARRAY_FREE(copy->originals);
    ph_arena_free(&copy->arena);
}

ph_status document_duplicate_scene(document *doc, const char *source, const char *path,
                                   bool overwrite, ph_error *err) {
    open_file *scene = document_find(doc, source);
    if (!scene) scene = document_open_other_scene(doc, source);
    if (!scene) return set_key_error(err, PH_UNREADABLE, "source", "%.200s can't be read", source);
    scene_copy copy = {0};
    plan_scene_copy(doc, scene, path, &copy);
    const ph_status status =
        document_write_files(doc, copy.writes.items, copy.writes.count, overwrite, err);
    free_scene_copy(&copy);
    return status;
}

// Saves every file but `originals`, provided that the scene loads with those as they were saved.
static ph_status save_other_files(document *doc, const file_list *originals, ph_error *err) {
    step_begin(doc);
    for (uint32_t i = 0; i < originals->count; i++)
        document_replace(doc, originals->items[i], ph_buffer_bytes(&originals->items[i]->saved));
    ph_error cause;
    const ph_status status =
        document_reload(doc, &cause) == PH_OK
            ? document_save(doc, false, err)
            : ph_error_set(err, PH_CONFLICT,
                           "the saved scene would not load with the other unsaved files; save it "
                           "first: %s",
                           cause.message);
    step_cancel(doc);
    doc->needs_full_log = true;
    return status;
}

ph_status document_save_as(document *doc, const char *path, bool overwrite, ph_error *err) {
    scene_copy copy = {0};
    plan_scene_copy(doc, document_find(doc, ph_scene_project(doc->scene)->scene_file), path, &copy);
    file_version_list versions = {0};
    ph_status status =
        plan_writes(doc, copy.writes.items, copy.writes.count, overwrite, &versions, err);
    if (status == PH_OK) status = save_other_files(doc, &copy.originals, err);
    if (status == PH_OK) status = file_versions_swap(doc, &versions, err);
    file_version_list_free(&versions);
    free_scene_copy(&copy);
    return status;
}
