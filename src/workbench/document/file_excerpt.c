#include "workbench/document/file_excerpt.h"

#include "base/value_literals.h"

#include <ctype.h>
#include <xxhash.h>

enum { FILTER_BITS = 1 << 15 };

typedef struct prefab_instance {
    uint64_t path_hash; // of the text of its `prefab` value
    uint32_t index;     // among the objects of its block
} prefab_instance;

typedef ARRAY(prefab_instance) instance_list;
typedef ARRAY(uint32_t) index_list;

// What a search needs to know to skip a block. One allocation.
typedef struct block_summary {
    uint64_t filter[FILTER_BITS / 64]; // a Bloom filter of its tokens and pairs of adjacent tokens
    uint32_t instance_count;
    prefab_instance instances[]; // the first of each prefab
} block_summary;

// Tokens

static bool is_word_byte(char c) { return isalnum((uint8_t)c) || (uint8_t)c >= 0x80; }

// A token is a run of word bytes, or a backslash. Returns its hash and advances `text` past it, or
// returns 0 at the end.
static uint64_t read_token(const char **text) {
    const char *cursor = *text;
    while (*cursor && *cursor != '\\' && !is_word_byte(*cursor)) cursor++;
    if (!*cursor) return 0;
    uint64_t hash = (uint8_t)*cursor++;
    for (const bool is_word = hash != '\\'; is_word && is_word_byte(*cursor); cursor++)
        hash = hash * 131 + (uint8_t)*cursor;
    *text = cursor;
    return hash * 2 + 1;
}

// Two bits of one word of the filter, so that a test costs one cache miss.
typedef struct filter_key {
    uint32_t index;
    uint64_t mask;
} filter_key;

// `previous` is 0 for a single token.
static filter_key make_filter_key(uint64_t previous, uint64_t token) {
    const uint64_t hash = XXH3_64bits((const uint64_t[]){previous, token}, 2 * sizeof token);
    return (filter_key){(uint32_t)(hash >> 32) % (FILTER_BITS / 64),
                        UINT64_C(1) << (hash % 64) | UINT64_C(1) << (hash / 64 % 64)};
}

static void add_to_filter(block_summary *summary, filter_key key) {
    summary->filter[key.index] |= key.mask;
}

static bool may_contain(const block_summary *summary, const char *word) {
    for (uint64_t previous = 0, token; (token = read_token(&word)) != 0; previous = token) {
        const filter_key key = make_filter_key(previous, token);
        if ((summary->filter[key.index] & key.mask) != key.mask) return false;
    }
    return true;
}

// Searching one block

// Appends the index in the block of each object that has `word`, in ascending order.
static void find_objects(const text_block *block, const char *word, index_list *indices) {
    const char *text = get_block_chars(block);
    const size_t length = strlen(word);
    for (const char *found = text; (found = strstr(found, word)); found++) {
        if ((is_word_byte(word[length - 1]) && is_word_byte(found[length])) ||
            (is_word_byte(word[0]) && found > text && is_word_byte(found[-1])))
            continue;
        const uint32_t count = block_count_objects_before(block, (size_t)(found - text) + 1);
        if (count > 0) ARRAY_PUSH(*indices, count - 1);
    }
}

// Returns 0 unless the object is a prefab instance.
static uint64_t hash_prefab_value(const text_block *block, uint32_t index) {
    const char *text = get_block_chars(block);
    span rest = block->objects.items[index].range, part;
    statement s;
    next_statement(text, &rest, &s); // its header
    while (next_statement(text, &rest, &s) && s.kind == STATEMENT_PAIR) {
        if (next_key_part(text, &s.key, &part) && key_part_equals(text, part, "prefab"))
            return XXH3_64bits(text + s.value.start, s.value.end - s.value.start) | 1;
    }
    return 0;
}

// `instances` is sorted by hash. Returns false if it has that prefab already.
static bool add_instance(instance_list *instances, prefab_instance added) {
    LOWER_BOUND(position, instances->count, instances->items[position].path_hash < added.path_hash);
    if (position < instances->count && instances->items[position].path_hash == added.path_hash)
        return false;
    ARRAY_INSERT(*instances, position, added);
    return true;
}

static block_summary *summarize_block(const text_block *block) {
    index_list candidates = {0};
    instance_list instances = {0};
    find_objects(block, "prefab", &candidates);
    for (uint32_t i = 0; i < candidates.count; i++) {
        const uint32_t index = candidates.items[i];
        const uint64_t hash =
            i == 0 || index != candidates.items[i - 1] ? hash_prefab_value(block, index) : 0;
        if (hash) add_instance(&instances, (prefab_instance){hash, index});
    }
    block_summary *summary =
        check_allocation(calloc(1, sizeof *summary + instances.count * sizeof(prefab_instance)));
    for (; summary->instance_count < instances.count; summary->instance_count++)
        summary->instances[summary->instance_count] = instances.items[summary->instance_count];
    ARRAY_FREE(instances);
    ARRAY_FREE(candidates);

    const char *text = get_block_chars(block);
    for (uint64_t previous = 0, token; (token = read_token(&text)) != 0; previous = token) {
        add_to_filter(summary, make_filter_key(0, token));
        add_to_filter(summary, make_filter_key(previous, token));
    }
    return summary;
}

// Searching the file

static int compare_indices(const void *first, const void *second) {
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

// Returns their indices in the file, in ascending order.
static index_list select_objects(block_text *text, const char *const *words, uint32_t word_count) {
    index_list selected = {0}, found = {0};
    instance_list instances = {0};
    block_text_split(text);
    for (text_block *block = text->blocks.items; block != text->blocks.items + text->blocks.count;
         block++) {
        if (!block->summary) block->summary = summarize_block(block);
        const block_summary *summary = block->summary;
        found.count = 0;
        for (uint32_t i = 0; i < summary->instance_count; i++) {
            if (add_instance(&instances, summary->instances[i]))
                ARRAY_PUSH(found, summary->instances[i].index);
        }
        for (uint32_t i = 0; i < word_count; i++) {
            if (may_contain(summary, words[i])) find_objects(block, words[i], &found);
        }
        if (found.count > 1) qsort(found.items, found.count, sizeof *found.items, compare_indices);
        for (uint32_t i = 0; i < found.count; i++) {
            if (i == 0 || found.items[i] != found.items[i - 1])
                ARRAY_PUSH(selected, block->objects_before + found.items[i]);
        }
    }
    ARRAY_FREE(instances);
    ARRAY_FREE(found);
    return selected;
}

file_excerpt file_read_excerpt(open_file *file, const char *const *words, uint32_t word_count,
                               ph_arena *arena) {
    index_list selected = select_objects(&file->text, words, word_count);
    const uint32_t count = selected.count;
    uint32_t *indices = PH_ARENA_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) indices[i] = selected.items[i];
    ARRAY_FREE(selected);
    ph_value *root = PH_ARENA_NEW(arena, ph_value, 1);
    ph_value *tables = PH_ARENA_NEW(arena, ph_value, count);
    if (!file_parse_non_objects(file, arena, root) ||
        !file_parse_objects(file, indices, count, arena, tables))
        return (file_excerpt){0};
    *root = table_with(arena, *root, (ph_member){"object", .value = ph_value_array(tables, count)});
    return (file_excerpt){root, indices};
}
