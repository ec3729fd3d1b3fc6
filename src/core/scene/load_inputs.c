#include "core/scene/load_inputs.h"

#include "base/hash_functions.h"
#include "base/strings.h"

void input_log_free(input_log *log) {
    ARRAY_FREE(log->inputs);
    ph_arena_free(&log->arena);
}

static uint64_t hash_optional_text(const char *text, uint64_t seed) {
    return hash_bytes(text ? text : "", text ? strlen(text) + 1 : 0, seed);
}

static uint64_t hash_paths(const path_list *paths, uint64_t seed) {
    uint64_t sum = 0; // a directory's entries are in no order
    for (uint32_t i = 0; i < paths->count; i++) sum += hash_optional_text(paths->items[i], 0);
    return hash_combine(seed, sum);
}

uint64_t hash_location(const project_location *location, const char *file) {
    const char *const texts[] = {location->root, location->file, location->display_prefix, file};
    uint64_t digest = location->has_project;
    for (size_t i = 0; i < PH_COUNT(texts); i++) digest = hash_optional_text(texts[i], digest);
    return digest;
}

void input_log_add_read(input_log *log, const char *path, size_t size_limit, const ph_bytes *bytes,
                        const ph_error *err) {
    load_input input = {bytes ? INPUT_ASSET : INPUT_ACCESS_CHECK,
                        ph_arena_format(&log->arena, "%s", path), .size_limit = size_limit};
    if (err) {
        input.digest = hash_optional_text(err->message, err->code);
    } else if (bytes) {
        input.digest = hash_bytes(bytes->data, bytes->size, PH_OK);
        log->byte_count += bytes->size;
    }
    ARRAY_PUSH(log->inputs, input);
}

static path_list allocate_paths(input_log *log, uint32_t count) {
    return (path_list){.items = PH_ARENA_NEW(&log->arena, const char *, count), .count = count};
}

void input_log_add_listing(input_log *log, const char *suffix, const path_list *ignored,
                           const path_list *found, const path_list *searched, bool is_complete) {
    const load_input input = {INPUT_LISTING, suffix, .ignored = allocate_paths(log, ignored->count),
                              .digest = hash_paths(found, hash_paths(searched, is_complete))};
    for (uint32_t i = 0; i < ignored->count; i++)
        input.ignored.items[i] = ph_arena_format(&log->arena, "%s", ignored->items[i]);
    ARRAY_PUSH(log->inputs, input);
}

bool input_log_set_kind(input_log *log, const char *path, input_kind kind) {
    for (uint32_t i = 0; i < log->inputs.count; i++) {
        load_input *input = &log->inputs.items[i];
        if (input->kind < INPUT_ASSET || !text_equal(input->path, path)) continue;
        input->kind = kind;
        return true;
    }
    return false;
}

void input_log_encode(const input_log *log, ph_buffer *out) {
    WIRE_WRITE(out, log->location_digest);
    wire_write_uint(out, log->inputs.count);
    for (uint32_t i = 0; i < log->inputs.count; i++) {
        const load_input *input = &log->inputs.items[i];
        wire_write_uint(out, input->kind);
        wire_write_text(out, input->path);
        wire_write_uint(out, input->size_limit);
        WIRE_WRITE(out, input->digest);
        wire_write_uint(out, input->ignored.count);
        for (uint32_t k = 0; k < input->ignored.count; k++)
            wire_write_text(out, input->ignored.items[k]);
    }
}

input_log input_log_decode(wire_reader *in) {
    input_log log = {0};
    WIRE_READ(in, log.location_digest);
    for (uint32_t remaining = wire_read_count(in, 1); remaining > 0 && !in->failed; remaining--) {
        load_input input = {.kind = (input_kind)wire_read_below(in, INPUT_KIND_COUNT)};
        input.path = wire_read_text(in, &log.arena);
        input.size_limit = wire_read_uint(in);
        WIRE_READ(in, input.digest);
        input.ignored = allocate_paths(&log, wire_read_count(in, 1));
        for (uint32_t i = 0; i < input.ignored.count; i++)
            input.ignored.items[i] = wire_read_text(in, &log.arena);
        in->failed |= strlen(input.path) >= MAX_PATH_BYTES;
        ARRAY_PUSH(log.inputs, input);
    }
    return log;
}

// Adds the result to `location->inputs`. The contents that the caller needs go in `arena`.
static void repeat_access(load_input *input, const project_location *location, ph_arena *arena) {
    ph_arena scratch = {0};
    if (input->kind == INPUT_LISTING) {
        path_list found = {0}, searched = {0};
        files_list(location, input->path, &input->ignored, &scratch, &found, &searched);
        ARRAY_FREE(found);
        ARRAY_FREE(searched);
    } else {
        const bool is_retained = input->kind == INPUT_TOML || input->kind == INPUT_HEIGHTS;
        ph_bytes bytes = {0};
        files_read(location, input->path, input->size_limit, is_retained ? arena : &scratch,
                   input->kind == INPUT_ACCESS_CHECK ? NULL : &bytes, &(ph_error){0});
        if (is_retained) input->contents = bytes;
    }
    ph_arena_free(&scratch);
}

bool input_log_verify(input_log *log, project_location location) {
    input_log current = {0};
    location.inputs = &current;
    bool is_unchanged = true;
    for (uint32_t i = 0; is_unchanged && i < log->inputs.count; i++) {
        repeat_access(&log->inputs.items[i], &location, &log->arena);
        is_unchanged = current.inputs.items[i].digest == log->inputs.items[i].digest;
    }
    input_log_free(&current);
    return is_unchanged;
}
