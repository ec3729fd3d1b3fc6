// A glTF file's bytes: URIs, buffers, and buffer views with their meshopt compression.
#include "core/asset/gltf.h"

#include "base/strings.h"

#include <ctype.h>
#include <meshoptimizer.h>

// -1 for a character that is not a digit.
static int get_base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' ? 62 : c == '/' ? 63 : -1;
}

static ph_bytes decode_base64(gltf_object owner, const char *text) {
    const size_t length = strcspn(text, "=");
    uint8_t *data = ph_arena_alloc(&owner.builder->scratch, length / 4 * 3 + 2);
    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < length; i++) {
        const int digit = get_base64_digit(text[i]);
        if (digit < 0) {
            gltf_reject(owner, "uri has a character that is not base64");
            return (ph_bytes){0};
        }
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) data[size++] = (uint8_t)(bits >> (bit_count -= 8));
    }
    return (ph_bytes){data, size};
}

// The result is also terminated.
static ph_bytes decode_percent_escapes(ph_arena *arena, const char *text) {
    uint8_t *data = ph_arena_alloc(arena, strlen(text) + 1);
    size_t size = 0;
    for (; *text; text++) {
        if (text[0] == '%' && isxdigit((uint8_t)text[1]) && isxdigit((uint8_t)text[2])) {
            data[size++] = (uint8_t)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 2;
        } else {
            data[size++] = (uint8_t)*text;
        }
    }
    return (ph_bytes){data, size};
}

ph_bytes gltf_read_uri(gltf_reader *r, gltf_object owner, const char *uri) {
    static const char base64_marker[] = ";base64,";
    model_builder *b = r->builder;
    if (!builder_is_ok(b)) return (ph_bytes){0};
    const char *comma = text_starts_with(uri, "data:") ? strchr(uri, ',') : NULL;
    if (comma) {
        const bool is_base64 =
            memmem(uri, (size_t)(comma + 1 - uri), base64_marker, strlen(base64_marker));
        return is_base64 ? decode_base64(owner, comma + 1)
                         : decode_percent_escapes(&b->scratch, comma + 1);
    }
    const char *path = (const char *)decode_percent_escapes(&b->scratch, uri).data;
    ph_bytes bytes = {0};
    const bool is_read = b->request->read(b->request->context, path, &bytes, &b->error) == PH_OK;
    return is_read && builder_count_bytes(b, bytes.size) ? bytes : (ph_bytes){0};
}

static ph_bytes read_buffer(gltf_reader *r, gltf_object buffer) {
    ph_bytes *cached = &r->buffers[buffer.index];
    if (cached->data) return *cached;
    const uint32_t length = gltf_require_uint(buffer, "byteLength");
    ph_bytes bytes = {0};
    if (buffer.index == 0 && r->binary_chunk.data && !gltf_has(buffer, "uri")) {
        bytes = r->binary_chunk;
    } else if (gltf_require(buffer, "uri")) {
        bytes = gltf_read_uri(r, buffer, gltf_get_string(buffer, "uri", ""));
    }
    if (bytes.size >= length) return *cached = (ph_bytes){bytes.data, length};
    gltf_reject(buffer, "byteLength is %u, but the data has %zu bytes", length, bytes.size);
    return (ph_bytes){0};
}

// The range that a buffer view, or its meshopt extension, gives.
static ph_bytes read_buffer_range(gltf_reader *r, gltf_object range) {
    gltf_require(range, "buffer");
    const gltf_object buffer = gltf_follow(range, "buffer", r->root, "buffers");
    const uint64_t offset = gltf_get_uint(range, "byteOffset", 0);
    const uint32_t length = gltf_require_uint(range, "byteLength");
    const ph_bytes bytes = buffer.json ? read_buffer(r, buffer) : (ph_bytes){0};
    if (bytes.data && offset + length <= bytes.size) return (ph_bytes){bytes.data + offset, length};
    gltf_reject(range, "byteOffset and byteLength reach past the %zu bytes of the buffer",
                bytes.size);
    return (ph_bytes){0};
}

typedef enum meshopt_mode { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES } meshopt_mode;

typedef enum meshopt_filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
    FILTER_COLOR,
} meshopt_filter;

// meshoptimizer only asserts these.
static bool is_valid_layout(meshopt_mode mode, meshopt_filter filter, uint32_t count,
                            uint32_t stride) {
    if (mode != MODE_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4) &&
               (mode == MODE_INDICES || count % 3 == 0);
    if (filter == FILTER_QUATERNION) return stride == 8;
    if (filter == FILTER_OCTAHEDRAL || filter == FILTER_COLOR) return stride == 4 || stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

static ph_bytes decode_meshopt(gltf_reader *r, gltf_object extension) {
    static const char *const mode_names[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filter_names[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL",
                                               "COLOR"};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const filters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp,
        meshopt_decodeFilterColor};

    const meshopt_mode mode = gltf_get_option(extension, "mode", mode_names, PH_COUNT(mode_names));
    const meshopt_filter filter =
        gltf_get_option(extension, "filter", filter_names, PH_COUNT(filter_names));
    const uint32_t count = gltf_require_uint(extension, "count");
    const uint32_t stride = gltf_require_uint(extension, "byteStride");
    if (!is_valid_layout(mode, filter, count, stride))
        gltf_reject(extension,
                    "meshopt mode %s with filter %s does not allow count %u and "
                    "byteStride %u",
                    mode_names[mode], filter_names[filter], count, stride);
    const ph_bytes source = read_buffer_range(r, extension);
    const size_t size = (size_t)count * stride;
    uint8_t *data = BUILDER_NEW(r->builder, &r->builder->scratch, uint8_t, size);
    if (!data || decoders[mode](data, count, stride, source.data, source.size) != 0) {
        gltf_reject(extension, "its meshopt data can't be decoded");
        return (ph_bytes){0};
    }
    if (filter != FILTER_NONE) filters[filter](data, count, stride);
    return (ph_bytes){data, size};
}

ph_bytes gltf_read_view(gltf_reader *r, gltf_object view) {
    if (!view.json) return (ph_bytes){0};
    ph_bytes *cached = &r->views[view.index];
    if (cached->data) return *cached;
    gltf_object meshopt = gltf_get_extension(view, "KHR_meshopt_compression");
    if (!meshopt.json) meshopt = gltf_get_extension(view, "EXT_meshopt_compression");
    return *cached = meshopt.json ? decode_meshopt(r, meshopt) : read_buffer_range(r, view);
}
