// What a migration has to know about the heap of Lua 5.4 and 5.5: which bytes are the game's, and
// which tables hash an address.
#include "memory/migration_state.h"

#include <limits.h>
#include <math.h>

// Lua's type tags, with their variant bits.
enum {
    TAG_FALSE = 1,
    TAG_LIGHT_USERDATA = 2,
    TAG_INTEGER = 3,
    TAG_USERDATA = 7,
    TAG_TRUE = 17,
    TAG_FLOAT = 19,
    TAG_LIGHT_FUNCTION = 22,
    TAG_SHORT_STRING = 68,
    TAG_LONG_STRING = 84,
    TAG_EMPTY = 16,
    TAG_TYPE_MASK = 15,
};

// Offsets in a collectable object.
enum { OBJECT_TAG_OFFSET = 8, STRING_HASH_OFFSET = 12, MIN_USERDATA_HEADER_SIZE = 32 };

typedef struct table_node {
    uint64_t value;
    uint8_t value_tag, key_tag;
    int32_t next_offset; // in nodes; 0 ends the chain
    uintptr_t key;
} table_node;

// The payload's size is the first word of the header that can be one, in any version of Lua.
ph_bytes get_userdata_payload(const memory_migration *m, const migrated_block *block) {
    const uint8_t *bytes = os_to_pointer(get_block_address(m, block));
    if (block->size <= MIN_USERDATA_HEADER_SIZE || bytes[OBJECT_TAG_OFFSET] != TAG_USERDATA)
        return (ph_bytes){0};
    for (size_t i = 16; i <= MIN_USERDATA_HEADER_SIZE && i + sizeof(size_t) <= block->size;
         i += sizeof(size_t)) {
        const size_t size = read_word(bytes + i);
        if (size > 0 && size <= block->size - MIN_USERDATA_HEADER_SIZE)
            return (ph_bytes){bytes + block->size - size, size};
    }
    return (ph_bytes){0};
}

// Whether the word at `offset` is the value, or a node's key, with that tag.
static bool is_light_userdata(const uint8_t *bytes, size_t size, size_t offset) {
    const size_t key_distance = offsetof(table_node, key) - offsetof(table_node, key_tag);
    return (offset + sizeof(uintptr_t) < size &&
            bytes[offset + sizeof(uintptr_t)] == TAG_LIGHT_USERDATA) ||
           (offset % sizeof(table_node) == offsetof(table_node, key) &&
            bytes[offset - key_distance] == TAG_LIGHT_USERDATA);
}

void mark_lua_objects(memory_migration *m) {
    ARRAY(const migrated_block *) pending = {0};
    for (uint32_t i = 0; i < m->blocks.count; i++) {
        if (m->blocks.items[i].is_lua_object) ARRAY_PUSH(pending, &m->blocks.items[i]);
    }
    while (pending.count > 0) {
        const migrated_block *block = pending.items[--pending.count];
        const uint8_t *bytes = os_to_pointer(get_block_address(m, block));
        const size_t size = block->size - get_userdata_payload(m, block).size;
        for (size_t i = 0; i + sizeof(uintptr_t) <= size; i += sizeof(uintptr_t)) {
            migrated_block *target = find_block(m, read_word(bytes + i));
            if (!target || target->is_lua_object || is_light_userdata(bytes, size, i)) continue;
            target->is_lua_object = true;
            ARRAY_PUSH(pending, target);
        }
    }
    ARRAY_FREE(pending);
}

// Tables

static bool is_live(const table_node *node) { return (node->value_tag & TAG_TYPE_MASK) != 0; }

static bool has_address_key(const table_node *node) {
    return node->key_tag == TAG_LIGHT_USERDATA || node->key_tag == TAG_LIGHT_FUNCTION;
}

static uint32_t hash_float(uintptr_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    if (!isfinite(number)) return 0;
    int exponent;
    const double mantissa = frexp(number, &exponent) * -(double)INT_MIN;
    const uint32_t hash = (uint32_t)exponent + (uint32_t)(int64_t)mantissa;
    return hash <= INT_MAX ? hash : ~hash;
}

// Returns the index at which the search for `key` starts. `count` is a power of two.
static size_t get_main_position(memory_migration *m, uint8_t tag, uintptr_t key, size_t count) {
    const size_t modulus = (count - 1) | 1;
    uint32_t hash = 0;
    switch (tag) {
    case TAG_FALSE: return 0;
    case TAG_TRUE: return 1 % count;
    case TAG_INTEGER: return key % modulus;
    case TAG_FLOAT: return hash_float(key) % modulus;
    case TAG_SHORT_STRING:
    case TAG_LONG_STRING:
        if (find_block(m, key + STRING_HASH_OFFSET + sizeof hash))
            memcpy(&hash, os_to_pointer(key + STRING_HASH_OFFSET), sizeof hash);
        return hash % count;
    default: return (uint32_t)key % modulus;
    }
}

// Whether a search finds each key, which shows that these are a table's nodes and hash functions.
static bool are_keys_reachable(memory_migration *m, const table_node *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!is_live(&nodes[i])) continue;
        size_t index = get_main_position(m, nodes[i].key_tag, nodes[i].key, count);
        for (size_t step_count = 0; index != i; step_count++) {
            if (index >= count || step_count == count || nodes[index].next_offset == 0)
                return false;
            index += (size_t)nodes[index].next_offset;
        }
    }
    return true;
}

// The keys keep their old addresses, which the migration of the block then maps.
static bool reorder_nodes(memory_migration *m, table_node *nodes, size_t count) {
    table_node *old =
        memcpy(PH_ARENA_NEW(&m->arena, table_node, count), nodes, count * sizeof *old);
    size_t *positions = PH_ARENA_NEW(&m->arena, size_t, count);
    for (size_t i = 0; i < count; i++) nodes[i] = (table_node){.value_tag = TAG_EMPTY};
    for (size_t i = 0; i < count; i++) {
        uintptr_t key = old[i].key;
        if (!is_live(&old[i])) continue;
        if (has_address_key(&old[i]) && !map_word(m, &key)) return false;
        positions[i] = get_main_position(m, old[i].key_tag, key, count);
        if (is_live(&nodes[positions[i]])) continue;
        nodes[positions[i]] = old[i];
        nodes[positions[i]].next_offset = 0;
        old[i].value_tag = TAG_EMPTY;
    }
    // Each remaining key collided, and follows the node at its main position.
    for (size_t i = 0, free_index = 0; i < count; i++) {
        if (!is_live(&old[i])) continue;
        while (is_live(&nodes[free_index])) free_index++;
        table_node *head = &nodes[positions[i]], *added = &nodes[free_index];
        *added = old[i];
        added->next_offset = head->next_offset ? (int32_t)(head + head->next_offset - added) : 0;
        head->next_offset = (int32_t)(added - head);
    }
    return true;
}

bool rehash_lua_table(memory_migration *m, const migrated_block *block) {
    // In Lua 5.5 a pointer may precede the nodes.
    const size_t count = block->size / sizeof(table_node),
                 offset = block->size % sizeof(table_node);
    if (count < 2 || (count & (count - 1)) != 0 || (offset != 0 && offset != sizeof(uintptr_t)) ||
        !block->root || block->new_address != get_block_address(m, block))
        return true;
    table_node *nodes = os_to_pointer(block->new_address + offset);
    bool has_relocated_key = false;
    for (const table_node *node = nodes; !has_relocated_key && node != nodes + count; node++)
        has_relocated_key =
            is_live(node) && has_address_key(node) && is_relocated_word(m, node->key);
    if (!has_relocated_key) return true;
    if (are_keys_reachable(m, nodes, count)) return reorder_nodes(m, nodes, count);
    return !m->has_lua_state ||
           migration_refuse(m, "it is a Lua table whose key is a C function or a light userdata "
                               "that moves, and only Lua 5.4.3 or later can be rehashed");
}
