// A heights file: a header, then a record for each patch that was ever sculpted, in order of Z and
// then X. It does not depend on the terrain's size, so tiles can be added and taken away without
// loss. docs/terrain.md has the layout.
#include "core/scene/height_tiles.h"

#include "base/hash_functions.h"
#include "base/strings.h"
#include "core/scene/file_loader.h"
#include "core/scene/target_lookup.h"

#define MAGIC "PHHEIGHT"

enum { HEIGHTS_VERSION = 1 };

typedef struct file_header {
    char magic[sizeof MAGIC - 1];
    uint32_t version, record_count;
} file_header;

typedef struct file_record {
    height_patch patch;
    uint64_t checksum;
} file_record;

_Static_assert(sizeof(file_header) == 16 && sizeof(file_record) == 1040, "no padding is written");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the file is little-endian");

static uint64_t compute_checksum(const height_patch *patch) {
    return hash_bytes(patch, sizeof *patch, 0);
}

static size_t get_record_offset(size_t index) {
    return sizeof(file_header) + index * sizeof(file_record);
}

static uint64_t make_sort_key(uint32_t x, uint32_t z) { return (uint64_t)z << 32 | x; }

static uint64_t read_sort_key(ph_bytes file, size_t index) {
    uint32_t coordinates[2];
    memcpy(coordinates, file.data + get_record_offset(index), sizeof coordinates);
    return make_sort_key(coordinates[0], coordinates[1]);
}

static ph_status read_header(const char *path, ph_bytes file, file_header *header, ph_error *err) {
    if (file.size >= sizeof *header) memcpy(header, file.data, sizeof *header);
    if (file.size < sizeof *header || memcmp(header->magic, MAGIC, sizeof header->magic) != 0)
        return ph_error_set(err, PH_MALFORMED, "\"%.200s\" is not a heights file", path);
    if (header->version != HEIGHTS_VERSION) {
        return ph_error_set(err, PH_TOO_NEW,
                            "\"%.200s\" has version %u, and this Playhead reads version %d", path,
                            header->version, HEIGHTS_VERSION);
    }
    if (file.size == get_record_offset(header->record_count)) return PH_OK;
    return ph_error_set(err, PH_MALFORMED, "\"%.200s\" is damaged: it has %zu bytes, not %zu", path,
                        file.size, get_record_offset(header->record_count));
}

static bool is_valid_record(const file_record *record) {
    bool valid = record->checksum == compute_checksum(&record->patch);
    for (uint32_t i = 0; i < PH_PATCH_SAMPLES; i++)
        valid &= fabsf(record->patch.heights[i]) <= MAX_HEIGHT;
    return valid;
}

ph_status heights_load(tables *t, uint32_t row, const char *path, ph_bytes file, ph_error *err) {
    file_header header = {0};
    const ph_status status = read_header(path, file, &header, err);
    for (uint32_t i = 0; status == PH_OK && i < header.record_count; i++) {
        file_record record;
        memcpy(&record, file.data + get_record_offset(i), sizeof record);
        if (!is_valid_record(&record) ||
            (i > 0 && read_sort_key(file, i - 1) >= read_sort_key(file, i))) {
            return ph_error_set(err, PH_MALFORMED,
                                "\"%.200s\" is damaged in the record that starts at byte %zu", path,
                                get_record_offset(i));
        }
        patch_write(t, row, &record.patch);
    }
    return status;
}

const char *ph_scene_heights_file(const ph_scene *scene, const char *target) {
    const tables *t = scene_get_tables(scene);
    resolved_target found;
    char normalized[MAX_PATH_BYTES];
    if (resolve_target(t, target, &found, NULL) != PH_OK || found.id != SECTION_TERRAIN ||
        path_normalize(tables_get_text(t, get_terrain(t, found.row)->heights), normalized, NULL) !=
            PH_OK)
        return NULL;
    uint32_t count;
    const char *const *files = ph_scene_files(scene, &count);
    while (count > 0 && !text_equal(files[count - 1], normalized)) count--;
    return count > 0 ? files[count - 1] : NULL;
}

ph_bytes ph_heights_blank(void) {
    static const uint8_t blank[sizeof(file_header)] = MAGIC "\1";
    _Static_assert(HEIGHTS_VERSION == 1, "the byte after the magic");
    return (ph_bytes){blank, sizeof blank};
}

bool ph_heights_owns(const char *target, const char *key) {
    return text_starts_with(target, "terrain:") && is_patch_key(key);
}

// Returns the index of the first record that does not sort before `patch`.
static size_t find_record(ph_bytes file, size_t count, const height_patch *patch) {
    LOWER_BOUND(first, count, read_sort_key(file, first) < make_sort_key(patch->x, patch->z));
    return first;
}

static ph_bytes copy_to_arena(ph_arena *arena, const void *data, size_t size) {
    return (ph_bytes){memcpy(ph_arena_alloc(arena, size), data, size), size};
}

ph_status ph_heights_write(ph_bytes file, const char *key, ph_value value, ph_arena *arena,
                           ph_heights_splice splices[2], uint32_t *count, ph_error *err) {
    file_header header = {0};
    file_record record = {0};
    ph_status status = patch_parse(key, &value, &record.patch, err);
    if (status == PH_OK) status = read_header("the file", file, &header, err);
    if (status != PH_OK) return status;
    record.checksum = compute_checksum(&record.patch);

    const size_t index = find_record(file, header.record_count, &record.patch);
    const bool replaces =
        index < header.record_count &&
        read_sort_key(file, index) == make_sort_key(record.patch.x, record.patch.z);
    *count = 0;
    if (!replaces) {
        header.record_count++;
        splices[(*count)++] =
            (ph_heights_splice){0, sizeof header, copy_to_arena(arena, &header, sizeof header)};
    }
    splices[(*count)++] =
        (ph_heights_splice){get_record_offset(index), replaces ? sizeof record : 0,
                            copy_to_arena(arena, &record, sizeof record)};
    return PH_OK;
}
