#include "workbench/build/types_cache.h"

#include "base/serialization.h"
#include "platform/file_io.h"

#include <playhead/describe.h>

#define CACHE_FILE "playhead-types"
enum { CACHE_FORMAT = 1 };

cached_types types_cache_read(const cmake_project *p) {
    ph_buffer bytes = {0};
    os_read_file(cmake_get_build_path(p, CACHE_FILE), &bytes, NULL);
    wire_reader in = {.remaining = ph_buffer_bytes(&bytes)};
    in.failed = wire_read_uint(&in) != CACHE_FORMAT;
    cached_types types = {0};
    WIRE_READ(&in, types.module_digest);
    WIRE_READ(&in, types.sources_digest);
    types.encoded = bytes_copy(p->arena, wire_read_bytes(&in));
    if (!in.failed) types.game = ph_game_decode(types.encoded, p->arena, NULL);
    ph_buffer_free(&bytes);
    return types;
}

ph_status types_cache_write(const cmake_project *p, const cached_types *types, ph_error *err) {
    ph_buffer bytes = {0};
    wire_write_uint(&bytes, CACHE_FORMAT);
    WIRE_WRITE(&bytes, types->module_digest);
    WIRE_WRITE(&bytes, types->sources_digest);
    wire_write_bytes(&bytes, types->encoded.data, types->encoded.size);
    const ph_status status =
        os_write_file(cmake_get_build_path(p, CACHE_FILE), ph_buffer_bytes(&bytes), err);
    ph_buffer_free(&bytes);
    return status;
}
