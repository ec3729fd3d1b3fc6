#include "workbench/document/open_file.h"

#include "base/strings.h"
#include "base/value_literals.h"

#include <playhead/scene.h>

bool has_same_content(const ph_buffer *a, const ph_buffer *b) {
    return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
}

void file_set_saved(open_file *file, ph_bytes bytes) {
    file->saved.size = 0;
    ph_buffer_append(&file->saved, bytes.data, bytes.size);
    file->unsaved = !block_text_equals(&file->text, bytes, 0);
}

open_file *file_create(const char *path, ph_bytes bytes) {
    open_file *file = HEAP_NEW(open_file, 1);
    file->path = text_duplicate(path);
    file->text = block_text_create();
    file_splice(file, (span){0, 0}, bytes);
    file_set_saved(file, bytes);
    return file;
}

void file_free(open_file *file) {
    free(file->path);
    block_text_free(&file->text);
    ph_buffer_free(&file->saved);
    ph_arena_free(&file->tables_arena);
    ph_arena_free(&file->root_arena);
    free(file);
}

void file_decode_index(open_file *file, wire_reader *in) {
    block_text_decode_index(&file->text, in);
    file->is_unparsed = true;
    if (in->failed) file_get_root(file, NULL);
}

void file_index_unparsed(open_file *file) {
    block_text_reset_index(&file->text, true);
    file->is_unparsed = true;
}

void file_splice(open_file *file, span removed, ph_bytes inserted) {
    block_text_splice(&file->text, removed, inserted);
    file->unsaved = !block_text_equals(&file->text, ph_buffer_bytes(&file->saved), removed.start);
    file->revision++;
    file->root = (ph_value){0};
}

// Parts

typedef struct viewed_block {
    text_block *block;
    size_t view_offset, file_offset;
} viewed_block;

static void append_block(file_part *part, viewed_block *blocks, text_block *block) {
    blocks[part->block_count++] = (viewed_block){block, part->view.size, block->offset};
    part->blocks = blocks;
    part->view.size += block->text.size;
}

static const char *join_blocks(const file_part *part, ph_arena *arena) {
    if (part->block_count == 1) return get_block_chars(part->blocks->block);
    char *text = ph_arena_alloc(arena, part->view.size + 1);
    for (const viewed_block *b = part->blocks; b != part->blocks + part->block_count; b++)
        memcpy(text + b->view_offset, b->block->text.data, b->block->text.size + 1);
    return text;
}

// An offset between two blocks is the end of the first.
static const viewed_block *find_viewed_block(const file_part *part, size_t offset) {
    LOWER_BOUND(index, part->block_count - 1, part->blocks[index + 1].view_offset < offset);
    return &part->blocks[index];
}

span file_part_locate(const file_part *part, span range) {
    const viewed_block *viewed = find_viewed_block(part, range.start);
    const size_t start = viewed->file_offset + (range.start - viewed->view_offset);
    return (span){start, start + (range.end - range.start)};
}

// Returns the spans of the part's text that are outside all objects. The last may be empty.
static const span *list_gaps(const file_part *part, ph_arena *arena, uint32_t *count) {
    PH_ASSERT(part->blocks);
    ARRAY(span) gaps = {0};
    size_t start = skip_byte_order_mark(ph_buffer_bytes(&part->blocks->block->text));
    for (const viewed_block *b = part->blocks; b != part->blocks + part->block_count; b++) {
        for (uint32_t i = 0; i < b->block->objects.count; i++) {
            const span object = b->block->objects.items[i].range;
            if (b->view_offset + object.start > start)
                ARRAY_PUSH(gaps, (span){start, b->view_offset + object.start});
            start = b->view_offset + object.end;
        }
    }
    ARRAY_PUSH(gaps, (span){start, part->view.size});
    span *copy = PH_ARENA_NEW(arena, span, gaps.count);
    memcpy(copy, gaps.items, gaps.count * sizeof *copy);
    *count = gaps.count;
    ARRAY_FREE(gaps);
    return copy;
}

// A rewrite may insert at either end of the file, so the view has both.
static file_part view_non_objects(const block_text *text, ph_arena *arena) {
    file_part part = {0};
    viewed_block *blocks = PH_ARENA_NEW(arena, viewed_block, text->blocks.count);
    append_block(&part, blocks, text->blocks.items);
    for (uint32_t i = 1; i < text->blocks.count; i++) {
        if (i + 1 == text->blocks.count || text->blocks.items[i].has_other_text)
            append_block(&part, blocks, &text->blocks.items[i]);
    }
    part.view.text = join_blocks(&part, arena);
    part.view.parts = list_gaps(&part, arena, &part.view.part_count);
    return part;
}

// A rewrite of a whole object reads the line before it, which may be in the previous block.
static file_part view_object(const block_text *text, uint32_t index, bool is_whole,
                             ph_arena *arena) {
    file_part part = {0};
    viewed_block *blocks = PH_ARENA_NEW(arena, viewed_block, 2);
    text_block *block = block_text_find_object(text, index);
    if (is_whole && block != text->blocks.items && index == block->objects_before)
        append_block(&part, blocks, block - 1);
    span *range = PH_ARENA_NEW(arena, span, 1);
    if (index < text->object_count) {
        const span local = block->objects.items[index - block->objects_before].range;
        *range = (span){part.view.size + local.start, part.view.size + local.end};
    }
    append_block(&part, blocks, block);
    part.view = (text_view){join_blocks(&part, arena), part.view.size, range, 1, NULL};
    return part;
}

static const statement_index *index_statements(const file_part *part, ph_arena *arena) {
    statement_index *indices = PH_ARENA_NEW(arena, statement_index, part->view.part_count);
    for (uint32_t i = 0; i < part->view.part_count; i++) {
        const span range = part->view.parts[i];
        const viewed_block *viewed = find_viewed_block(part, range.end);
        indices[i] = block_index_statements(viewed->block, shift_span(range, -viewed->view_offset));
    }
    return indices;
}

file_part file_find_part(const open_file *file, const toml_path *path, bool appends,
                         ph_arena *arena) {
    const block_text *text = &file->text;
    const bool is_object = text->object_count > 0 && text_equal(path->parts[0].key, "object");
    file_part part =
        is_object ? view_object(text, appends ? text->object_count - 1 : path->parts[1].index,
                                path->count <= 2, arena)
                  : view_non_objects(text, arena);
    part.view.indices = index_statements(&part, arena);
    part.path = *path;
    if (is_object) part.path.parts[1].index = 0;
    return part;
}

static bool parse_buffer(ph_buffer *text, ph_arena *arena, ph_value *root) {
    *ph_buffer_extend(text, 1) = '\0';
    return ph_toml_parse((ph_bytes){text->data, text->size - 1}, arena, root, NULL) == PH_OK;
}

static bool parse_view(const text_view *view, ph_arena *arena, ph_value *root) {
    ph_buffer text = {0};
    for (const span *part = view->parts; part != view->parts + view->part_count; part++) {
        ph_buffer_append(&text, view->text + part->start, part->end - part->start);
    }
    const bool parsed = parse_buffer(&text, arena, root);
    ph_buffer_free(&text);
    return parsed;
}

const ph_value *file_get_value(const open_file *file, const toml_path *path, ph_arena *arena) {
    ph_arena scratch = {0};
    const file_part part = file_find_part(file, path, false, &scratch);
    ph_buffer excerpt = {0};
    toml_path excerpt_path;
    ph_value *root = PH_ARENA_NEW(arena, ph_value, 1);
    const bool has_value = rewrite_extract_value(&part.view, &part.path, &excerpt, &excerpt_path) &&
                           parse_buffer(&excerpt, arena, root);
    ph_buffer_free(&excerpt);
    ph_arena_free(&scratch);
    return has_value ? path_follow(root, &excerpt_path) : NULL;
}

static bool test_path(const open_file *file, const toml_path *path,
                      bool (*predicate)(const text_view *view, const toml_path *path)) {
    ph_arena scratch = {0};
    const file_part part = file_find_part(file, path, false, &scratch);
    const bool result = predicate(&part.view, &part.path);
    ph_arena_free(&scratch);
    return result;
}

bool file_has_value(const open_file *file, const toml_path *path) {
    return test_path(file, path, rewrite_has_value);
}

bool file_has_elements(const open_file *file, const toml_path *path) {
    return test_path(file, path, rewrite_has_elements);
}

// Values

// Counts the lines before successive offsets, each from the last if it is in the same block.
typedef struct line_counter {
    const text_block *block;
    size_t offset;
    uint32_t line_count;
} line_counter;

static uint32_t count_lines_before(line_counter *counter, const text_block *block, size_t offset) {
    if (counter->block != block) *counter = (line_counter){block, 0, block->lines_before};
    counter->line_count += block_count_lines(block, (span){counter->offset, offset});
    counter->offset = offset;
    return counter->line_count;
}

// From line `first` of the view's text onward, add `shift` to get the file's line.
typedef struct line_shift {
    uint32_t first, shift;
} line_shift;

static void shift_position(ph_place *position, const line_shift *shifts, uint32_t count) {
    LOWER_BOUND(last, count - 1, shifts[last + 1].first <= position->line);
    position->line += shifts[last].shift;
}

// `value` was parsed here, so casting away const is safe.
static void shift_positions(ph_value *value, const line_shift *shifts, uint32_t count) {
    shift_position(&value->place, shifts, count);
    for (uint32_t i = 0; i < value->count; i++) {
        ph_member *member = value->kind == PH_VALUE_TABLE ? (ph_member *)&value->members[i] : NULL;
        if (member) shift_position(&member->place, shifts, count);
        shift_positions(member ? &member->value : (ph_value *)&value->items[i], shifts, count);
    }
}

// Parses `object` unless it has its `table`, and brings its positions up to date.
static bool refresh_table(const text_block *block, object_text *object, line_counter *counter,
                          ph_arena *arena) {
    if (object->table.kind == PH_VALUE_NONE) {
        ph_value root;
        const text_view view = {get_block_chars(block), block->text.size, &object->range, 1, NULL};
        const ph_value *tables =
            parse_view(&view, arena, &root) ? ph_value_member(&root, "object") : NULL;
        if (!tables || root.count != 1 || tables->kind != PH_VALUE_ARRAY || tables->count != 1)
            return false;
        *object = (object_text){object->range, tables->items[0], 0};
    }
    const uint32_t line_count = count_lines_before(counter, block, object->range.start);
    if (line_count != object->lines_before)
        shift_positions(&object->table, &(line_shift){0, line_count - object->lines_before}, 1);
    object->lines_before = line_count;
    return true;
}

bool file_parse_objects(const open_file *file, const uint32_t *indices, uint32_t count,
                        ph_arena *arena, ph_value *tables) {
    line_counter counter = {0};
    for (uint32_t i = 0; i < count; i++) {
        const text_block *block = block_text_find_object(&file->text, indices[i]);
        object_text object = {.range =
                                  block->objects.items[indices[i] - block->objects_before].range};
        if (!refresh_table(block, &object, &counter, arena)) return false;
        tables[i] = object.table;
    }
    return true;
}

bool file_parse_non_objects(const open_file *file, ph_arena *arena, ph_value *root) {
    const file_part part = view_non_objects(&file->text, arena);
    if (!parse_view(&part.view, arena, root) || ph_value_member(root, "object")) return false;
    line_shift *shifts = PH_ARENA_NEW(arena, line_shift, part.view.part_count);
    line_counter counter = {0};
    for (uint32_t i = 0, view_line_count = 0; i < part.view.part_count; i++) {
        const span gap = part.view.parts[i];
        const viewed_block *viewed = find_viewed_block(&part, gap.start);
        const span local = {gap.start - viewed->view_offset, gap.end - viewed->view_offset};
        const uint32_t line_count = count_lines_before(&counter, viewed->block, local.start);
        shifts[i] = (line_shift){gap.start < gap.end ? view_line_count + 1 : UINT32_MAX,
                                 line_count - view_line_count};
        view_line_count += block_count_lines(viewed->block, local);
    }
    shift_positions(root, shifts, part.view.part_count);
    return true;
}

// Parsing in parts equals parsing the whole file if every part parses and the non-object text
// defines no objects.
static bool parse_in_parts(open_file *file) {
    const block_text *text = &file->text;
    ph_value rest;
    if (text->object_count == 0 || !file_parse_non_objects(file, &file->root_arena, &rest))
        return false;
    ph_value *tables = PH_ARENA_NEW(&file->root_arena, ph_value, text->object_count);
    line_counter counter = {0};
    for (const text_block *block = text->blocks.items;
         block != text->blocks.items + text->blocks.count; block++) {
        for (uint32_t i = 0; i < block->objects.count; i++) {
            object_text *object = &block->objects.items[i];
            if (!refresh_table(block, object, &counter, &file->tables_arena)) return false;
            tables[block->objects_before + i] = object->table;
        }
    }
    const ph_member objects = {"object", tables[0].place,
                               ph_value_array(tables, text->object_count)};
    file->root = table_with(&file->root_arena, rest, objects);
    return true;
}

// A file in which an object's subtable is separated from the object is never indexed.
static void index_parsed(open_file *file) {
    block_text_reset_index(&file->text, true);
    const file_part rest = view_non_objects(&file->text, &file->root_arena);
    const toml_path path = path_key((toml_path){0}, "object");
    if (rewrite_remove(&rest.view, &path, &(text_change){0}))
        block_text_reset_index(&file->text, false);
    const ph_value *tables = ph_value_member(&file->root, "object");
    object_text *objects = file->text.blocks.items->objects.items;
    for (uint32_t i = 0; i < file->text.object_count; i++) {
        objects[i].table = tables->items[i];
        objects[i].lines_before = tables->items[i].place.line - 1;
    }
}

const ph_value *file_get_root(open_file *file, ph_error *err) {
    if (file->root.kind != PH_VALUE_NONE) return &file->root;
    ph_arena_reset(&file->root_arena);
    if (!file->is_unparsed && parse_in_parts(file)) return &file->root;
    ph_arena arena = {0};
    ph_value root;
    if (ph_toml_parse(file_get_bytes(file), &arena, &root, err) != PH_OK) {
        ph_arena_free(&arena);
        return NULL;
    }
    ph_arena_free(&file->tables_arena);
    file->tables_arena = arena;
    file->root = root;
    file->is_unparsed = false;
    index_parsed(file);
    return &file->root;
}
