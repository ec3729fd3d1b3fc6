// A cache file has a header, the core's cache entry, and the object index of each open file.
#include "workbench/document/disk_cache.h"

#include "base/serialization.h"
#include "platform/entropy.h"
#include "platform/file_io.h"
#include "platform/loaded_binary.h"

#include <playhead/scene_cache.h>

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

enum {
    MIN_INPUT_BYTES = 256 << 10, // a smaller scene loads in about a frame
    MAX_FILE_COUNT = 32,
    MAX_TOTAL_BYTES = 1 << 30,
};

typedef struct cache_header {
    uint64_t checksum; // of the rest of the file, seeded with the program's digest
    uint64_t entry_size;
} cache_header;

// The build ID identifies the code that is running, even if its file has since been replaced.
static uint64_t hash_binary(const os_binary *binary, uint64_t seed) {
    if (!binary) return seed;
    if (binary->build_id.size > 0)
        return XXH3_64bits_withSeed(binary->build_id.data, binary->build_id.size, seed);
    const os_file_stamp stamp = os_get_file_stamp(binary->path);
    return XXH3_64bits_withSeed(&stamp, sizeof stamp, seed);
}

// Identifies this library, the core, and the decoders that the core links.
static uint64_t hash_program(void) {
    os_binary_list binaries = os_list_binaries();
    const os_binary *core = os_find_binary(&binaries, (uintptr_t)ph_scene_load_from_cache);
    uint64_t digest = XXH3_64bits(PH_VERSION, sizeof PH_VERSION);
    digest = hash_binary(os_find_binary(&binaries, (uintptr_t)hash_program), digest);
    digest = hash_binary(core, digest);
    const char *name;
    for (uint32_t i = 0; (name = os_binary_get_dependency(core, i)); i++)
        digest = hash_binary(os_find_dependency(&binaries, name), digest);
    ARRAY_FREE(binaries);
    return digest;
}

static uint64_t compute_checksum(ph_bytes file) {
    const size_t offset = offsetof(cache_header, entry_size);
    return XXH3_64bits_withSeed(file.data + offset, file.size - offset, hash_program());
}

// Reading

static void open_toml_file(void *context, const char *path, ph_bytes text) {
    document *doc = context;
    if (!document_find(doc, path)) ARRAY_PUSH(doc->files, file_create(path, text));
}

static ph_scene *decode_cache_file(document *doc, const ph_scene_desc *desc, ph_bytes file,
                                   ph_problems *problems) {
    wire_reader in = {.remaining = file};
    cache_header header;
    WIRE_READ(&in, header);
    const ph_bytes entry = {wire_consume(&in, header.entry_size), header.entry_size};
    if (in.failed || header.checksum != compute_checksum(file)) return NULL;
    ph_scene *scene = ph_scene_load_from_cache(desc, entry, open_toml_file, problems);
    for (uint32_t i = 0; scene && i < doc->files.count; i++) {
        if (!doc->files.items[i]->is_heights) file_decode_index(doc->files.items[i], &in);
    }
    return scene;
}

static ph_scene *read_cache_file(document *doc, const ph_scene_desc *desc, const char *path,
                                 ph_problems *problems) {
    ph_bytes file;
    if (!os_is_regular_file(path) || os_map_file(path, &file, NULL) != PH_OK) return NULL;
    ph_scene *scene = decode_cache_file(doc, desc, file, problems);
    os_unmap_file(file);
    if (scene) os_touch(path); // for the eviction order
    return scene;
}

// Writing

typedef struct cache_file {
    const char *path;
    os_file_stamp stamp;
} cache_file;

static int compare_newest_first(const void *first, const void *second) {
    const cache_file *a = first, *b = second;
    return (a->stamp.modified_ns < b->stamp.modified_ns) -
           (a->stamp.modified_ns > b->stamp.modified_ns);
}

// Removes the least recently used files until one of `added_size` bytes fits within the limits.
static void evict_files(const char *directory, uint64_t added_size, ph_arena *arena) {
    ARRAY(cache_file) files = {0};
    for (const char **path = os_glob(arena, directory, "*"); *path; path++)
        ARRAY_PUSH(files, (cache_file){*path, os_get_file_stamp(*path)});
    if (files.count > 0) qsort(files.items, files.count, sizeof(cache_file), compare_newest_first);
    uint64_t total_size = added_size;
    for (uint32_t i = 0; i < files.count; i++) {
        total_size += files.items[i].stamp.size;
        if (i + 1 >= MAX_FILE_COUNT || total_size > MAX_TOTAL_BYTES) remove(files.items[i].path);
    }
    ARRAY_FREE(files);
}

// Another editor may have the old file mapped, so it is replaced and not overwritten. It is not
// synced, since the checksum detects an incomplete file.
static void write_cache_file(const char *path, ph_bytes file, ph_arena *arena) {
    if (file.size > MAX_TOTAL_BYTES) return;
    os_create_private_parents(path);
    remove(path);
    evict_files(os_get_parent_directory(arena, path), file.size, arena);
    const char *temporary = ph_arena_format(arena, "%s.%" PRIx64, path, os_get_entropy());
    if (os_write_file(temporary, file, NULL) != PH_OK || rename(temporary, path) != 0)
        remove(temporary);
}

static ph_scene *load_and_write(document *doc, const ph_scene_desc *desc, const char *path,
                                ph_arena *arena, ph_problems *problems) {
    ph_buffer file = {0};
    ph_buffer_extend(&file, sizeof(cache_header));
    ph_scene *scene = ph_scene_load_and_cache(desc, MIN_INPUT_BYTES, &file, problems);
    cache_header header = {.entry_size = file.size - sizeof header};
    if (header.entry_size > 0) {
        for (uint32_t i = 0; i < doc->files.count; i++) {
            if (!doc->files.items[i]->is_heights)
                block_text_encode_index(&doc->files.items[i]->text, &file);
        }
        memcpy(file.data, &header, sizeof header);
        header.checksum = compute_checksum(ph_buffer_bytes(&file));
        memcpy(file.data, &header, sizeof header);
        write_cache_file(path, ph_buffer_bytes(&file), arena);
    }
    ph_buffer_free(&file);
    return scene;
}

ph_scene *disk_cache_load_scene(document *doc, const ph_scene_desc *desc, ph_problems *problems) {
    ph_arena arena = {0};
    char directory[PATH_MAX];
    os_user_path(directory, "XDG_CACHE_HOME", ".cache", "scenes");
    const char *key = os_realpath(&arena, desc->path);
    const char *path = ph_arena_format(&arena, "%s/%016" PRIx64, directory,
                                       key ? XXH3_64bits(key, strlen(key)) : 0);
    ph_scene *scene = read_cache_file(doc, desc, path, problems);
    if (!scene) scene = load_and_write(doc, desc, path, &arena, problems);
    ph_arena_free(&arena);
    return scene;
}
