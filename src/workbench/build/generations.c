#include "workbench/build/generations.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "platform/entropy.h"
#include "platform/file_io.h"
#include "platform/file_lock.h"
#include "protocol/host_messages.h"
#include "workbench/build/source_snapshots.h"

#include <playhead/json.h>

#include <errno.h>
#include <inttypes.h>
#include <xxhash.h>

enum { MANIFEST_FORMAT = 1 };

const char *generations_get_path(const generations *g, uint32_t number, const char *extension,
                                 ph_arena *arena) {
    return generation_format_path(arena, g->directory, number, extension);
}

static void remove_abandoned(const char *parent, ph_arena *arena) {
    for (const char **directory = os_glob(arena, parent, "*"); *directory; directory++) {
        const int lock = os_try_lock_directory(*directory);
        if (lock < 0) continue;
        os_remove(*directory);
        os_close(lock);
    }
}

ph_status generations_prepare(generations *g, const cmake_project *p, ph_error *err) {
    if (g->directory && os_get_mtime(g->directory)) return PH_OK;
    if (g->directory) { // the build directory was deleted; a host may still use this name
        os_close(g->lock);
    } else {
        const char *parent = cmake_get_build_path(p, "generations");
        remove_abandoned(parent, p->arena);
        const uint32_t name = (uint32_t)os_get_entropy();
        g->directory = text_duplicate(ph_arena_format(p->arena, "%s/%08x", parent, name));
    }
    g->lock = os_try_lock_directory(g->directory);
    if (g->lock >= 0) return PH_OK;
    return os_path_error(err, PH_UNWRITABLE, g->directory, "can't be made: %s", strerror(errno));
}

static bool is_library_used(const generations *g, const char *path) {
    for (uint32_t i = 0; i < g->list.count; i++) {
        const generation *user = g->list.items[i];
        for (uint32_t k = 0; k < user->library_paths.count; k++) {
            if (text_equal(user->library_paths.items[k], path)) return true;
        }
    }
    return false;
}

// `old` is no longer in `g`.
static void release_libraries(const generations *g, generation *old) {
    for (uint32_t i = 0; i < old->library_paths.count; i++) {
        char *path = old->library_paths.items[i];
        if (!is_library_used(g, path)) os_remove(path);
        free(path);
    }
    ARRAY_FREE(old->library_paths);
}

void generations_sweep(generations *g) {
    static const char *const extensions[] = {"so", "json", "types"};
    ph_arena arena = {0};
    for (uint32_t i = g->list.count; i-- > 0;) {
        generation *old = g->list.items[i];
        if (old->in_play || old == g->newest) continue;
        for (size_t k = 0; k < PH_COUNT(extensions); k++) {
            os_remove(generations_get_path(g, old->number, extensions[k], &arena));
        }
        g->list.items[i] = g->list.items[--g->list.count];
        release_libraries(g, old);
        ph_buffer_free(&old->types);
        free(old);
    }
    ph_arena_free(&arena);
}

void generations_release_all(generations *g) {
    for (uint32_t i = 0; i < g->list.count; i++) g->list.items[i]->in_play = false;
    generations_sweep(g);
}

void generations_close(generations *g) {
    if (!g->directory) return;
    g->newest = NULL;
    build_fingerprint_destroy(&g->fingerprint);
    generations_release_all(g);
    os_remove(g->directory);
    os_close(g->lock);
    free(g->directory);
    ARRAY_FREE(g->list);
    *g = (generations){.last_number = g->last_number};
}

uint64_t generation_get_digest(ph_bytes image) { return XXH3_64bits(image.data, image.size); }

static ph_value format_digest(uint64_t digest, ph_arena *arena) {
    return ph_value_text(ph_arena_format(arena, "%016" PRIx64, digest));
}

static ph_value describe_sdk(ph_arena *arena) {
    return TABLE(arena, MEMBER("version", ph_value_text(PH_VERSION)),
                 MEMBER("game_version", ph_value_integer(PH_GAME_VERSION)),
                 MEMBER("folder", ph_value_text(os_install_prefix(arena))));
}

static ph_status write_read_only(const char *path, ph_bytes bytes, ph_error *err) {
    const ph_status status = os_write_file(path, bytes, err);
    os_make_read_only(path);
    return status;
}

static ph_status write_manifest(const generations *g, generation *added, const sources *s,
                                ph_arena *arena, ph_error *err) {
    ph_member *files = PH_ARENA_NEW(arena, ph_member, s->files.count);
    for (uint32_t i = 0; i < s->files.count; i++) {
        const source_file *file = &s->files.items[i];
        files[i] = (ph_member)MEMBER(file->path, format_digest(file->digest, arena));
    }
    const ph_value manifest = TABLE(arena, MEMBER("format", ph_value_integer(MANIFEST_FORMAT)),
                                    MEMBER("generation", ph_value_integer(added->number)),
                                    MEMBER("sdk", describe_sdk(arena)),
                                    MEMBER("module", format_digest(added->digest, arena)),
                                    MEMBER("sources", ph_value_table(files, s->files.count)));
    ph_buffer text = {0};
    ph_json_write(&manifest, &text);
    ph_buffer_append(&text, "\n", 1);
    added->manifest_digest = generation_get_digest(ph_buffer_bytes(&text));
    const ph_status status = write_read_only(generations_get_path(g, added->number, "json", arena),
                                             ph_buffer_bytes(&text), err);
    ph_buffer_free(&text);
    return status;
}

generation *generations_add(generations *g, uint32_t number, ph_bytes image,
                            const private_library_list *libraries, const sources *s,
                            const cmake_project *p, ph_error *err) {
    generation *added = HEAP_NEW(generation, 1);
    *added = (generation){.number = number, .digest = generation_get_digest(image)};
    ARRAY_PUSH(g->list, added);
    for (uint32_t i = 0; i < libraries->count; i++) {
        const private_library *library = &libraries->items[i];
        const char *path = ph_arena_format(p->arena, "%s/%s", g->directory, library->name);
        const bool is_shared = is_library_used(g, path) && os_get_mtime(path);
        ARRAY_PUSH(added->library_paths, text_duplicate(path));
        if (!is_shared && write_read_only(path, ph_buffer_bytes(&library->image), err) != PH_OK)
            return NULL;
    }
    // Before the module, since GDB warns of a source that is newer than its binary.
    snapshots_store(g->directory, s, p->arena);
    const bool is_written =
        write_read_only(generations_get_path(g, number, "so", p->arena), image, err) == PH_OK &&
        write_manifest(g, added, s, p->arena, err) == PH_OK;
    return is_written ? added : NULL;
}

ph_status generations_check(const generations *g, const generation *checked, ph_error *err) {
    ph_arena arena = {0};
    ph_buffer image = {0}, text = {0};
    const char *module = generations_get_path(g, checked->number, "so", &arena);
    ph_status status = os_read_file(module, &image, err);
    if (status == PH_OK) {
        status = os_read_file(generations_get_path(g, checked->number, "json", &arena), &text, err);
    }
    if (status == PH_OK &&
        (generation_get_digest(ph_buffer_bytes(&image)) != checked->digest ||
         generation_get_digest(ph_buffer_bytes(&text)) != checked->manifest_digest)) {
        status = os_path_error(err, PH_MALFORMED, module, "does not match its manifest");
    }
    ph_buffer_free(&image);
    ph_buffer_free(&text);
    ph_arena_free(&arena);
    return status;
}
