#include "core/scene/toml_slices.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "core/scene/scene_limits.h"
#include "core/scene/toml_bridge.h"
#include "platform/threading.h"

#define OBJECT_HEADER "[[object]]"
#define INNER_HEADER "[object."

enum { MIN_SLICE_BYTES = 4 << 10, MIN_SLICES_FOR_THREAD = 8 };

void slicer_add_header(toml_slicer *slicer, const char *header) {
    if (text_starts_with(header, INNER_HEADER)) return;
    const bool starts_line = header == (const char *)slicer->text.data || header[-1] == '\n';
    if (!starts_line || !text_starts_with(header, OBJECT_HEADER)) {
        slicer->run_start = NULL;
    } else if (!slicer->run_start) {
        slicer->run_start = header;
    } else if (header - slicer->run_start >= MIN_SLICE_BYTES) {
        ARRAY_PUSH(slicer->slices, (toml_slice){.start = slicer->run_start, .end = header});
        slicer->run_start = header;
    }
}

static ph_bytes make_byte_range(const char *start, const char *end) {
    return (ph_bytes){(const uint8_t *)start, (size_t)(end - start)};
}

// Returns the text outside the slices, padded with newlines to preserve line numbers.
static ph_buffer gather_rest(toml_slicer *slicer) {
    ph_buffer rest = {0};
    const char *done = (const char *)slicer->text.data;
    uint32_t lines = 0;
    for (uint32_t i = 0; i < slicer->slices.count; i++) {
        toml_slice *slice = &slicer->slices.items[i];
        const ph_bytes skipped = make_byte_range(done, slice->start);
        const uint32_t own_lines = text_count_lines(slice->start, slice->end);
        ph_buffer_append(&rest, skipped.data, skipped.size);
        memset(ph_buffer_extend(&rest, own_lines), '\n', own_lines);
        slice->lines_before = lines + text_count_lines(done, slice->start);
        lines = slice->lines_before + own_lines;
        done = slice->end;
    }
    const ph_bytes last =
        make_byte_range(done, (const char *)slicer->text.data + slicer->text.size);
    ph_buffer_append(&rest, last.data, last.size);
    return rest;
}

// One thread's slices.
typedef struct parse_task {
    const toml_slice *first, *end;
    ph_arena *arena;
    value_list objects;
    bool failed;
} parse_task;

static void *run_parse_task(void *context) {
    parse_task *s = context;
    for (const toml_slice *slice = s->first; slice != s->end && !s->failed; slice++) {
        ph_value root;
        s->failed = toml_parse(make_byte_range(slice->start, slice->end), slice->lines_before,
                               MAX_NESTING, s->arena, &root, &(ph_error){0}) != PH_OK;
        const ph_value *tables = s->failed ? NULL : ph_value_member(&root, "object");
        for (uint32_t i = 0; tables && i < tables->count; i++)
            ARRAY_PUSH(s->objects, tables->items[i]);
    }
    return NULL;
}

static bool parse_slices(const toml_slicer *slicer, ph_arena *arena, value_list *objects) {
    const toml_slice *first = slicer->slices.items, *end = first + slicer->slices.count;
    ph_arena other_arena = {0};
    const bool is_parallel = slicer->slices.count >= MIN_SLICES_FOR_THREAD;
    const toml_slice *middle = is_parallel ? first + slicer->slices.count / 2 : end;
    parse_task own = {first, middle, .arena = arena}, other = {middle, end, .arena = &other_arena};
    if (is_parallel) {
        os_run_in_parallel(run_parse_task, &own, &other);
    } else {
        run_parse_task(&own);
    }
    for (uint32_t i = 0; i < other.objects.count; i++)
        ARRAY_PUSH(own.objects, ph_value_copy(arena, &other.objects.items[i]));
    ARRAY_FREE(other.objects);
    ph_arena_free(&other_arena);
    *objects = own.objects;
    return !own.failed && !other.failed;
}

// Both lists are sorted by line.
static void merge_objects(ph_member *member, const value_list *sliced, ph_arena *arena) {
    const ph_value others = member->value;
    const uint32_t count = others.count + sliced->count;
    ph_value *all = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0, k = 0; i + k < count;) {
        const bool is_sliced =
            k < sliced->count &&
            (i == others.count || sliced->items[k].place.line < others.items[i].place.line);
        all[i + k] = is_sliced ? sliced->items[k] : others.items[i];
        ++*(is_sliced ? &k : &i);
    }
    member->place.line = member->value.place.line = all[0].place.line;
    member->value.items = all;
    member->value.count = count;
}

ph_status slicer_parse(toml_slicer *slicer, ph_arena *arena, ph_value *root, ph_error *err) {
    if (slicer->slices.count == 0)
        return toml_parse(slicer->text, 0, MAX_NESTING, arena, root, err);
    value_list objects;
    ph_buffer rest = gather_rest(slicer);
    const bool is_done =
        parse_slices(slicer, arena, &objects) &&
        toml_parse(ph_buffer_bytes(&rest), 0, MAX_NESTING, arena, root, &(ph_error){0}) == PH_OK;
    for (uint32_t i = 0; is_done && i < root->count; i++) {
        if (strcmp(root->members[i].key, "object") == 0)
            merge_objects((ph_member *)&root->members[i], &objects, arena);
    }
    ARRAY_FREE(objects);
    ph_buffer_free(&rest);
    // On failure, reparses the whole text to report its first error.
    return is_done ? PH_OK : toml_parse(slicer->text, 0, MAX_NESTING, arena, root, err);
}
