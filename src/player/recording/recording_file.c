// A recording as a file: a header, then one Zstandard frame.
#include <playhead/recording.h>

#include "base/allocation.h"
#include "base/serialization.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"
#include "player/file_signatures.h"

#include <inttypes.h>
#include <xxhash.h>
#include <zstd.h>

enum { COMPRESSION_LEVEL = 6, MAX_RECORDED_FILES = 1 << 17 };

typedef struct header {
    uint32_t format, size, compressed_size;
    uint64_t checksum;
} header;

static uint64_t compute_checksum(const header *h, const uint8_t *compressed) {
    return XXH3_64bits_withSeed(compressed, h->compressed_size, h->size);
}

static ph_status check_ticks(const ph_journal *journal, ph_error *err) {
    const ph_journal_info info = ph_journal_get_info(journal);
    if (info.first_tick > 0) {
        return ph_error_set(err, PH_CONFLICT,
                            "the play's journal starts at tick %" PRIu64 ", and a replay needs it "
                            "from tick 0",
                            info.first_tick);
    }
    if (info.last_tick <= PH_MAX_RECORDING_TICKS) return PH_OK;
    return ph_error_set(err, PH_TOO_BIG, "a recording has at most %d ticks, not %" PRIu64,
                        PH_MAX_RECORDING_TICKS, info.last_tick);
}

static ph_status check_size(size_t size, ph_error *err) {
    if (size <= PH_MAX_RECORDING_BYTES) return PH_OK;
    return ph_error_set(err, PH_TOO_BIG, "a recording holds at most %d MiB unpacked, not %zu MiB",
                        PH_MAX_RECORDING_BYTES >> 20, (size >> 20) + 1);
}

// Writing

static void write_content(const ph_recording *r, ph_buffer *out) {
    wire_write_text(out, r->version);
    wire_write_text(out, r->project);
    wire_write_text(out, r->scene_file);
    WIRE_WRITE(out, r->code);
    wire_write_uint(out, r->simulated);
    wire_write_uint(out, r->file_count);
    for (const ph_recorded_file *file = r->files; file != r->files + r->file_count; file++) {
        wire_write_text(out, file->path);
        WIRE_WRITE(out, file->fingerprint);
        wire_write_uint(out, file->played.data != NULL);
        if (file->played.data) wire_write_bytes(out, file->played.data, file->played.size);
    }
    wire_write_uint(out, r->bookmark_count);
    for (uint32_t i = 0; i < r->bookmark_count; i++) {
        wire_write_uint(out, r->bookmarks[i].tick);
        wire_write_text(out, r->bookmarks[i].name);
    }
    ph_journal_encode(r->journal, out);
}

static void compress_content(ph_bytes content, ph_buffer *out) {
    const size_t capacity = ZSTD_compressBound(content.size);
    uint8_t *compressed = check_allocation(malloc(capacity));
    const size_t size =
        ZSTD_compress(compressed, capacity, content.data, content.size, COMPRESSION_LEVEL);
    PH_ASSERT(!ZSTD_isError(size));
    header h = {PH_RECORDING_FORMAT, (uint32_t)content.size, (uint32_t)size, 0};
    h.checksum = compute_checksum(&h, compressed);
    ph_buffer_append(out, RECORDING_SIGNATURE.data, RECORDING_SIGNATURE.size);
    WIRE_WRITE(out, h.format);
    WIRE_WRITE(out, h.size);
    WIRE_WRITE(out, h.compressed_size);
    WIRE_WRITE(out, h.checksum);
    ph_buffer_append(out, compressed, size);
    free(compressed);
}

ph_status ph_recording_write(const ph_recording *recording, const char *path, ph_error *err) {
    ph_buffer content = {0}, file = {0};
    write_content(recording, &content);
    ph_status status = check_ticks(recording->journal, err);
    if (status == PH_OK) status = check_size(content.size, err);
    if (status == PH_OK) {
        compress_content(ph_buffer_bytes(&content), &file);
        status = os_replace_file(path, ph_buffer_bytes(&file), err);
    }
    if (status != PH_OK) ph_error_locate(err, path, (ph_place){0}, NULL);
    ph_buffer_free(&content);
    ph_buffer_free(&file);
    return status;
}

// Reading

static ph_status set_corrupt_error(ph_error *err, const char *reason) {
    return ph_error_set(err, PH_MALFORMED, "the recording is damaged: %s", reason);
}

static ph_status read_header(wire_reader *in, header *h, ph_error *err) {
    const size_t file_size = in->remaining.size;
    if (file_size == 0)
        return ph_error_set(err, PH_MALFORMED, "the file is empty, not a recording");
    if (memcmp(in->remaining.data, RECORDING_SIGNATURE.data,
               PH_MIN(file_size, RECORDING_SIGNATURE.size)) != 0)
        return ph_error_set(err, PH_MALFORMED, "this is not a Playhead recording");
    wire_consume(in, RECORDING_SIGNATURE.size);
    WIRE_READ(in, h->format);
    if (h->format > PH_RECORDING_FORMAT) {
        return ph_error_set(err, PH_TOO_NEW,
                            "the recording has the newer format %u, and this Playhead reads format "
                            "%d; update Playhead",
                            h->format, PH_RECORDING_FORMAT);
    }
    WIRE_READ(in, h->size);
    WIRE_READ(in, h->compressed_size);
    WIRE_READ(in, h->checksum);
    if (in->failed || in->remaining.size < h->compressed_size) {
        return ph_error_set(err, PH_MALFORMED, "the recording is truncated after %zu bytes",
                            file_size);
    }
    if (in->remaining.size > h->compressed_size)
        return set_corrupt_error(err, "bytes follow its end");
    if (h->format == 0 || compute_checksum(h, in->remaining.data) != h->checksum)
        return set_corrupt_error(err, "its checksum does not match");
    return check_size(h->size, err);
}

static void read_lists(wire_reader *in, ph_recording *r) {
    r->file_count = wire_read_below(in, MAX_RECORDED_FILES);
    r->files = PH_ARENA_NEW(&r->arena, ph_recorded_file, r->file_count);
    for (ph_recorded_file *file = r->files; file != r->files + r->file_count; file++) {
        file->path = wire_read_text(in, &r->arena);
        WIRE_READ(in, file->fingerprint);
        if (wire_read_below(in, 2)) file->played = bytes_copy(&r->arena, wire_read_bytes(in));
    }
    r->bookmark_count = wire_read_below(in, PH_MAX_BOOKMARKS + 1);
    ph_bookmark *bookmarks = PH_ARENA_NEW(&r->arena, ph_bookmark, r->bookmark_count);
    for (uint32_t i = 0; i < r->bookmark_count; i++) {
        bookmarks[i].tick = wire_read_uint(in);
        bookmarks[i].name = wire_read_text(in, &r->arena);
    }
    r->bookmarks = bookmarks;
}

static ph_status read_content(ph_bytes content, ph_recording *r, ph_error *err) {
    wire_reader in = {.remaining = content};
    r->version = wire_read_text(&in, &r->arena);
    r->project = wire_read_text(&in, &r->arena);
    r->scene_file = wire_read_text(&in, &r->arena);
    WIRE_READ(&in, r->code);
    r->simulated = wire_read_below(&in, 2);
    read_lists(&in, r);
    r->journal = ph_journal_create();
    if (in.failed || ph_journal_patch(r->journal, in.remaining, NULL) != PH_OK)
        return set_corrupt_error(err, "its content can't be read");
    return check_ticks(r->journal, err);
}

static ph_status decompress_content(ph_bytes file, ph_recording *r, ph_error *err) {
    wire_reader in = {.remaining = file};
    header h = {0};
    ph_status status = read_header(&in, &h, err);
    if (status != PH_OK) return status;
    uint8_t *content = HEAP_NEW(uint8_t, h.size);
    status = ZSTD_decompress(content, h.size, in.remaining.data, in.remaining.size) == h.size
                 ? read_content((ph_bytes){content, h.size}, r, err)
                 : set_corrupt_error(err, "it can't be unpacked");
    free(content);
    return status;
}

ph_recording *ph_recording_read(const char *path, ph_error *err) {
    ph_recording *recording = HEAP_NEW(ph_recording, 1);
    ph_bytes file;
    ph_status status = os_map_file(path, &file, err);
    if (status == PH_OK) status = decompress_content(file, recording, err);
    os_unmap_file(file);
    if (status == PH_OK) return recording;
    ph_error_locate(err, path, (ph_place){0}, NULL);
    ph_recording_destroy(recording);
    return NULL;
}
