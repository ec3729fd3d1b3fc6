// Refuses a migration if bytes that no type describes are likely to hold a changed struct, which
// would keep its old layout there.
#include "memory/migration_state.h"

enum {
    MAX_INSTANCE_COUNT = 4096,
    // Fewer are equal by chance, as with a tile map and a struct of small integers.
    MIN_EQUAL_BYTES = 6,
};

// A nonzero 32-bit word of a typed value whose layout changed.
typedef struct instance_word {
    const debug_type *type;
    const uint8_t *instance;
    size_t offset;
} instance_word;

typedef struct instance_index {
    ph_arena *arena;
    pair_map words; // from a value to the first instance_word that has it
    uint32_t instance_count;
} instance_index;

static uint32_t read_half_word(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static void index_instance(instance_index *index, const debug_type *type, const uint8_t *value) {
    index->instance_count++;
    for (size_t offset = 0; offset + sizeof(uint32_t) <= type->size; offset += sizeof(uint32_t)) {
        const void *key = os_to_pointer(read_half_word(value + offset));
        if (!key || pair_map_find(&index->words, key, NULL)) continue;
        instance_word *word = PH_ARENA_NEW(index->arena, instance_word, 1);
        *word = (instance_word){type, value, offset};
        pair_map_add(&index->words, index->arena, (pair_map_bucket){key, NULL, word});
    }
}

// The innermost structs come first, since a copy of an outer one contains them.
static void index_values(instance_index *index, const type_conversion *c, const uint8_t *first,
                         size_t count) {
    if (!c || c->is_identical) return;
    for (size_t i = 0; i < count && index->instance_count < MAX_INSTANCE_COUNT; i++) {
        const uint8_t *value = first + i * c->from->size;
        if (c->kind == CONVERSION_ARRAY) index_values(index, c->target, value, c->from->count);
        if (c->kind != CONVERSION_STRUCT) continue;
        for (const member_conversion *m = c->members; m < c->members + c->from->count; m++)
            index_values(index, m->value, value + m->from->offset, 1);
        index_instance(index, c->from, value);
    }
}

static instance_index index_instances(memory_migration *m) {
    instance_index index = {.arena = &m->arena};
    for (uint32_t i = 0; i < m->variables.count; i++)
        index_values(&index, m->variables.items[i].conversion, m->variables.items[i].value, 1);
    for (uint32_t i = 0; i < m->blocks.count; i++) {
        const migrated_block *block = &m->blocks.items[i];
        if (!block->element) continue;
        index_values(&index, block->element,
                     os_to_pointer(get_block_address(m, block) + block->header_size),
                     get_block_layout(block).count);
    }
    return index;
}

// Compares the instance's nonzero words with `candidate`, taking a pointer as one word.
static bool resembles_instance(const instance_word *word, const uint8_t *candidate,
                               bool may_differ) {
    const size_t size = word->type->size;
    size_t equal_count = 0, different_count = 0, equal_byte_count = 0;
    for (size_t offset = 0, width; offset + sizeof(uint32_t) <= size; offset += width) {
        const uint8_t *expected = word->instance + offset;
        const bool is_pointer = has_pointer_at(word->instance, size, offset);
        width = is_pointer ? sizeof(uintptr_t) : sizeof(uint32_t);
        if (memcmp(expected, candidate + offset, width) != 0) {
            if (!may_differ) return false;
            different_count++;
        } else if (is_pointer || read_half_word(expected) != 0) {
            equal_count++;
            for (size_t i = 0; i < width; i++) equal_byte_count += expected[i] != 0;
        }
    }
    return equal_count > PH_MAX(different_count, 1) && equal_byte_count >= MIN_EQUAL_BYTES;
}

// A copy may be older than its original. But a library also receives single members, such as a
// position, so its copy must be exact unless it ends the block, as Lua's userdata does.
static const debug_type *find_copied_struct(const instance_index *index,
                                            const untyped_range *range) {
    for (size_t i = 0; index->words.count > 0 && i + sizeof(uint32_t) <= range->size; i++) {
        const void *key = os_to_pointer(read_half_word(range->bytes + i));
        const instance_word *word = key ? pair_map_find(&index->words, key, NULL) : NULL;
        if (!word || word->offset > i) continue;
        const size_t start = i - word->offset, end = start + word->type->size;
        if (end <= range->size &&
            resembles_instance(word, range->bytes + start, range->unit || end == range->size))
            return word->type;
    }
    return NULL;
}

// As in `char saved[8 * sizeof(enemy)]`.
static bool is_sized_by_struct(const memory_migration *m, const untyped_range *range) {
    for (uint32_t i = 0; range->new_size != range->size && i < m->structs.count; i++) {
        const known_struct *s = &m->structs.items[i];
        if (!s->to || s->from->size == 0) continue;
        const size_t count = range->size / s->from->size;
        if (range->new_size - range->size == count * (s->to->size - s->from->size)) return true;
    }
    return false;
}

static bool is_likely_number(uint32_t word) {
    const uint32_t exponent = word >> 23 & 0xff;
    return word + 0x10000 < 0x20000 || (exponent > 127 - 20 && exponent < 127 + 24);
}

// Whether the bytes hold integers, floats and pointers, as a pool of structs does and pixels or
// tiles do not.
static bool holds_wider_values(const untyped_range *range) {
    size_t likely_count = 0, unlikely_count = 0;
    for (size_t i = 0; i + sizeof(uint32_t) <= range->size; i += sizeof(uint32_t)) {
        const uint32_t word = read_half_word(range->bytes + i);
        const bool is_pointer = has_pointer_at(range->bytes, range->size, i);
        likely_count += is_pointer || (word != 0 && is_likely_number(word));
        unlikely_count += !is_pointer && !is_likely_number(word);
    }
    return likely_count > 3 * unlikely_count;
}

static const debug_type *find_pooled_struct(const memory_migration *m, const untyped_range *range) {
    for (uint32_t i = 0; range->unit && i < m->changed_structs.count; i++) {
        const debug_type *type = m->changed_structs.items[i];
        if (type->unit == range->unit && type->size <= range->size && !is_world_type(m, type))
            return holds_wider_values(range) ? type : NULL;
    }
    return NULL;
}

static bool is_reachable_type(const memory_migration *m, const debug_type *type) {
    for (uint32_t i = 0; i < m->conversions.conversions.count; i++) {
        if (debug_types_match(m->conversions.conversions.items[i]->from, type)) return true;
    }
    return false;
}

// A struct that no variable's type leads to can only be stored through a cast.
static bool check_unmentioned_structs(memory_migration *m) {
    const untyped_range *largest = m->untyped_ranges.items;
    for (uint32_t i = 0; i < m->untyped_ranges.count; i++) {
        if (m->untyped_ranges.items[i].size > largest->size) largest = &m->untyped_ranges.items[i];
    }
    for (uint32_t i = 0; i < m->changed_structs.count; i++) {
        const debug_type *type = m->changed_structs.items[i];
        if (type->size > largest->size || is_reachable_type(m, type) || is_world_type(m, type))
            continue;
        migration_refuse(m,
                         "it leads to untyped bytes that may hold %s, whose layout changed and "
                         "which no variable's type mentions",
                         type->name);
        return migration_locate_error(m, largest->root, NULL);
    }
    return true;
}

bool check_untyped_ranges(memory_migration *m) {
    if (m->untyped_ranges.count == 0) return true;
    if (!check_unmentioned_structs(m)) return false;
    const instance_index index = index_instances(m);
    for (uint32_t i = 0; i < m->untyped_ranges.count; i++) {
        const untyped_range *range = &m->untyped_ranges.items[i];
        const debug_type *copied = find_copied_struct(&index, range);
        const debug_type *pooled = find_pooled_struct(m, range);
        if (copied) {
            migration_refuse(
                m,
                "it leads to untyped bytes that appear to hold a copy of %s, whose layout changed",
                debug_type_format(copied, &m->arena));
        } else if (is_sized_by_struct(m, range)) {
            migration_refuse(
                m, "an array of bytes in it was resized together with a struct, which it may hold");
        } else if (pooled) {
            migration_refuse(m,
                             "it leads to untyped bytes that hold numbers or pointers, and so may "
                             "hold %s, whose layout changed",
                             pooled->name);
        } else {
            continue;
        }
        return migration_locate_error(m, range->root, NULL);
    }
    return true;
}
