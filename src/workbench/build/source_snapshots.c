#include "workbench/build/source_snapshots.h"

#include "base/value_literals.h"
#include "platform/file_io.h"
#include "protocol/host_messages.h"

#include <playhead/json.h>

#include <inttypes.h>

static const char *format_copy_path(const char *directory, const char *path, uint64_t digest,
                                    ph_arena *arena) {
    return ph_arena_format(arena, "%s/sources/%016" PRIx64 "/%s", directory, digest,
                           basename(path));
}

void snapshots_store(const char *directory, const sources *s, ph_arena *arena) {
    ph_buffer content = {0};
    for (uint32_t i = 0; i < s->files.count; i++) {
        const source_file *file = &s->files.items[i];
        if (!file->is_compiled || file->is_sdk_file) continue;
        const char *copy_path = format_copy_path(directory, file->path, file->digest, arena);
        if (os_file_exists(copy_path) || !file->digest ||
            source_read_digest(file->path, &content) != file->digest)
            continue;
        if (os_write_file(copy_path, ph_buffer_bytes(&content), NULL) != PH_OK)
            os_remove(copy_path);
        os_make_read_only(copy_path);
    }
    ph_buffer_free(&content);
}

source_snapshot_list snapshots_list_outdated(const char *directory, uint32_t number,
                                             ph_arena *arena) {
    ph_buffer content = {0};
    ph_value manifest = {0};
    os_read_file(generation_format_path(arena, directory, number, "json"), &content, NULL);
    ph_json_read(ph_buffer_bytes(&content), arena, &manifest, NULL);
    const ph_value digests = get_value(&manifest, "sources");
    source_snapshot_list outdated = {0};
    for (uint32_t i = 0; digests.kind == PH_VALUE_TABLE && i < digests.count; i++) {
        const char *path = digests.members[i].key;
        const uint64_t digest = strtoull(get_text(&digests.members[i].value, ""), NULL, 16);
        const char *copy_path = format_copy_path(directory, path, digest, arena);
        if (os_file_exists(copy_path) && source_read_digest(path, &content) != digest)
            ARRAY_PUSH(outdated, (source_snapshot){path, copy_path});
    }
    ph_buffer_free(&content);
    return outdated;
}
