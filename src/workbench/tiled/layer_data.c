// Decodes a tile layer's data: an array, CSV, or base64 with zlib, gzip, zstd or no compression.
#include "workbench/tiled/tiled_document.h"

#include "base/strings.h"
#include "base/value_literals.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#define WHITESPACE " \t\r\n"

static ph_status check_count(size_t found, uint32_t expected, ph_error *err) {
    if (found == expected) return PH_OK;
    return ph_error_set(err, PH_MALFORMED, "the data has %s tiles than its width × height of %u",
                        found < expected ? "fewer" : "more", expected);
}

static ph_status read_array(const ph_value *array, uint32_t *ids, uint32_t count, ph_error *err) {
    for (uint32_t i = 0; i < PH_MIN(array->count, count); i++) {
        const uint64_t id = get_count_or(&array->items[i], "", UINT64_MAX);
        if (id > UINT32_MAX)
            return ph_error_set(err, PH_MALFORMED, "item %u of the data is not a tile id", i);
        ids[i] = (uint32_t)id;
    }
    return check_count(array->count, count, err);
}

static ph_status read_csv(const char *text, uint32_t *ids, uint32_t count, ph_error *err) {
    uint32_t found = 0;
    for (char *end; *(text += strspn(text, "," WHITESPACE)); text = end, found++) {
        const unsigned long long id = strtoull(text, &end, 10);
        if (end == text || id > UINT32_MAX)
            return ph_error_set(err, PH_MALFORMED, "item %u of the CSV data is not a tile id",
                                found);
        if (found < count) ids[found] = (uint32_t)id;
    }
    return check_count(found, count, err);
}

static ph_status decode_base64(const char *text, ph_arena *arena, ph_bytes *bytes, ph_error *err) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t *data = ph_arena_alloc(arena, strlen(text));
    size_t size = 0;
    for (uint32_t bits = 0, bit_count = 0; *(text += strspn(text, "=" WHITESPACE)); text++) {
        const char *digit = strchr(digits, *text);
        if (!digit) return ph_error_set(err, PH_MALFORMED, "the data is not valid base64");
        bits = (bits & 0xff) << 6 | (uint32_t)(digit - digits);
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        data[size++] = (uint8_t)(bits >> bit_count);
    }
    *bytes = (ph_bytes){data, size};
    return PH_OK;
}

// Replaces `bytes` with at most `capacity` decompressed ones.
static ph_status decompress(const char *method, size_t capacity, ph_arena *arena, ph_bytes *bytes,
                            ph_error *err) {
    uint8_t *data = ph_arena_alloc(arena, capacity);
    size_t size;
    bool is_valid;
    if (text_equal(method, "zstd")) {
        size = ZSTD_decompress(data, capacity, bytes->data, bytes->size);
        is_valid = !ZSTD_isError(size);
    } else if (text_equal(method, "zlib") || text_equal(method, "gzip")) {
        enum { DETECT_HEADER = 32 };
        z_stream stream = {.next_in = bytes->data,
                           .avail_in = (uInt)bytes->size,
                           .next_out = data,
                           .avail_out = (uInt)capacity};
        is_valid = inflateInit2(&stream, MAX_WBITS + DETECT_HEADER) == Z_OK &&
                   inflate(&stream, Z_FINISH) == Z_STREAM_END;
        size = stream.total_out;
        inflateEnd(&stream);
    } else {
        return ph_error_set(err, PH_UNSUPPORTED,
                            "got the compression \"%.40s\", expected zlib, gzip or zstd", method);
    }
    *bytes = (ph_bytes){data, size};
    return is_valid ? PH_OK
                    : ph_error_set(err, PH_MALFORMED,
                                   "the %s data is corrupt, or larger than the layer", method);
}

static ph_status read_base64(const char *text, const char *compression, uint32_t *ids,
                             uint32_t count, ph_arena *arena, ph_error *err) {
    ph_bytes bytes = {0};
    ph_status status = decode_base64(text, arena, &bytes, err);
    if (status == PH_OK && compression[0])
        status = decompress(compression, count * sizeof *ids, arena, &bytes, err);
    if (status == PH_OK) status = check_count(bytes.size / sizeof *ids, count, err);
    for (uint32_t i = 0; status == PH_OK && i < bytes.size / sizeof *ids; i++) {
        const uint8_t *b = bytes.data + i * sizeof *ids;
        ids[i] = b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
    }
    return status;
}

const uint32_t *tiled_decode_data(const ph_value *layer, const ph_value *chunk, uint32_t count,
                                  ph_arena *arena, ph_error *err) {
    uint32_t *ids = PH_ARENA_NEW(arena, uint32_t, PH_MAX(count, 1));
    const ph_value data = get_value(chunk, "data");
    const char *text = get_text(&data, ""), *compression = get_text(layer, "compression");
    const ph_status status = data.kind == PH_VALUE_ARRAY ? read_array(&data, ids, count, err)
                             : text_equal(get_text(layer, "encoding"), "base64")
                                 ? read_base64(text, compression, ids, count, arena, err)
                                 : read_csv(text, ids, count, err);
    return status == PH_OK ? ids : NULL;
}
