// saves/SLOT.save: a magic string, a format version, a checksum, and the slot's table from
// ph_value_encode.
#include "player/profile.h"

#include "base/serialization.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"

#include <errno.h>
#include <xxhash.h>

enum { FORMAT = 1, MAX_SAVE_BYTES = 17 << 20 };

static const char magic[] = "playhead save\n";

static const char *get_save_path(const profile *p, const char *slot, ph_arena *arena) {
    return ph_arena_format(arena, "%s/saves/%s.save", profile_get_directory(p, arena), slot);
}

static ph_status decode_save(ph_bytes bytes, ph_arena *arena, ph_value *table, ph_error *err) {
    if (!bytes.data) return ph_error_set(err, PH_MALFORMED, "is empty");
    wire_reader in = {.remaining = bytes};
    const uint8_t *start = wire_consume(&in, sizeof magic - 1);
    const bool has_magic = start && memcmp(start, magic, sizeof magic - 1) == 0;
    if (has_magic && wire_read_uint(&in) > FORMAT)
        return ph_error_set(err, PH_TOO_NEW, "was saved by a later version");
    uint64_t checksum;
    WIRE_READ(&in, checksum);
    const bool is_complete = has_magic && !in.failed && bytes.size <= MAX_SAVE_BYTES &&
                             checksum == XXH3_64bits(in.remaining.data, in.remaining.size) &&
                             ph_value_decode(&in.remaining, arena, table, NULL) == PH_OK &&
                             table->kind == PH_VALUE_TABLE;
    return is_complete ? PH_OK : ph_error_set(err, PH_MALFORMED, "is damaged");
}

// The session shows only an error's message.
static ph_status prefix_error(const char *path, ph_status status, ph_error *err) {
    if (status == PH_OK) return PH_OK;
    const ph_error original = *err;
    return ph_error_set(err, status, "%s %s", path, original.message);
}

ph_status profile_read_save(const profile *p, const char *slot, ph_arena *arena, ph_value *table,
                            ph_error *err) {
    const char *path = get_save_path(p, slot, arena);
    if (!p->directory[0] || (!os_file_exists(path) && (errno == ENOENT || errno == ENOTDIR)))
        return PH_MISSING;
    ph_bytes bytes;
    ph_status status = os_map_file(path, &bytes, err);
    if (status == PH_OK) status = decode_save(bytes, arena, table, err);
    os_unmap_file(bytes);
    // Only the slot is named, since the message goes into recordings.
    return prefix_error("the file", status, err);
}

static ph_status store_save(const char *path, const ph_value *table, ph_error *err) {
    if (table->kind == PH_VALUE_NONE) {
        if (remove(path) == 0 || errno == ENOENT) return PH_OK;
        return ph_error_set(err, PH_UNWRITABLE, "can't be erased: %s", strerror(errno));
    }
    ph_buffer body = {0}, file = {0};
    ph_value_encode(table, &body);
    const uint64_t checksum = XXH3_64bits(body.data, body.size);
    ph_buffer_append(&file, magic, sizeof magic - 1);
    wire_write_uint(&file, FORMAT);
    WIRE_WRITE(&file, checksum);
    ph_buffer_append(&file, body.data, body.size);
    os_create_private_parents(path);
    const ph_status status = os_replace_file(path, ph_buffer_bytes(&file), err);
    ph_buffer_free(&file);
    ph_buffer_free(&body);
    return status;
}

ph_status profile_write_save(const profile *p, const char *slot, const ph_value *table,
                             ph_error *err) {
    if (!p->directory[0]) return PH_OK;
    ph_arena arena = {0};
    profile_claim_directory(p, &arena);
    const char *path = get_save_path(p, slot, &arena);
    const ph_status old = profile_read_save(p, slot, &arena, &(ph_value){0}, err);
    ph_status status = old == PH_OK || old == PH_MISSING ? PH_OK : os_rename_damaged(path, err);
    if (status == PH_OK) status = store_save(path, table, err);
    status = prefix_error(path, status, err);
    ph_arena_free(&arena);
    return status;
}
