// Hash tables whose keys hold addresses. One of stb_ds is rehashed, and any other is refused.
#include "memory/migration_state.h"

#include "base/strings.h"

// The layout of stb_ds.
enum { BUCKET_LENGTH = 8, HASH_EMPTY = 0, MIN_USED_HASH = 2, INDEX_EMPTY = -1 };

typedef struct map_bucket {
    size_t hashes[BUCKET_LENGTH];
    ptrdiff_t indices[BUCKET_LENGTH]; // of the elements after the default one
} map_bucket;

typedef struct map_index {
    char *temporary_key;
    size_t slot_count, used_count, used_thresholds[2], tombstone_count, tombstone_threshold;
    size_t seed, slot_count_log2, string_arena[3];
    map_bucket *buckets;
} map_index;

typedef struct map_header {
    size_t length, capacity;
    map_index *index;
    ptrdiff_t temporary;
} map_header;

typedef size_t hash_function(const void *key, size_t size, size_t seed);

// Returns the first member of the struct `element` whose name starts with `prefix`, or NULL.
static const member_conversion *find_member_by_prefix(const type_conversion *element,
                                                      const char *prefix) {
    for (size_t i = 0; element->kind == CONVERSION_STRUCT && i < element->from->count; i++) {
        const member_conversion *member = &element->members[i];
        if (member->to && text_starts_with(member->from->name, prefix)) return member;
    }
    return NULL;
}

// A string's text is hashed, and not its address.
static bool is_string(const member_conversion *key) {
    return key->from->type->kind == DEBUG_POINTER && key->from->type->target->is_char;
}

static bool has_relocated_key(memory_migration *m, const type_conversion *element,
                              const member_conversion *key, value_addresses first, size_t count) {
    const size_t key_size = key->value->may_hold_addresses ? key->from->type->size : 0;
    for (size_t i = 0; i < count; i++) {
        const size_t begin = i * element->from->size + key->from->offset;
        for (size_t k = begin; k + sizeof(uintptr_t) <= begin + key_size; k += sizeof(uintptr_t)) {
            const uintptr_t word = read_word(first.from + k);
            const bool is_assigned = !first.initial || word != read_word(first.initial + k);
            if (is_assigned && is_relocated_word(m, word)) return true;
        }
    }
    return false;
}

static bool refuse_address_key(memory_migration *m) {
    return migration_refuse(m, "it may be a hash table, and a `key` holds an address that changes");
}

bool check_address_keys(memory_migration *m, const type_conversion *element, const uint8_t *first,
                        const uint8_t *initial, size_t count) {
    const member_conversion *key = count > 1 ? find_member_by_prefix(element, "key") : NULL;
    if (!key || is_string(key) || !find_member_by_prefix(element, "val")) return true;
    return !has_relocated_key(m, element, key, (value_addresses){first, .initial = initial},
                              count) ||
           refuse_address_key(m);
}

// stb_ds

static hash_function *find_hash_function(const image_list *images) {
    for (uint32_t i = 0; i < images->count; i++) {
        const debug_info *info = program_image_get_debug_info(images->items[i]);
        for (uint32_t k = 0; k < info->symbols.count; k++) {
            const debug_symbol *symbol = &info->symbols.items[k];
            if (symbol->is_function && text_equal(symbol->name, "stbds_hash_bytes"))
                return __extension__(hash_function *) os_to_pointer(symbol->address);
        }
    }
    return NULL;
}

// The keys of a map, in either layout.
typedef struct map_keys {
    const map_header *header;
    hash_function *hash;
    const uint8_t *first;
    size_t stride, size;
} map_keys;

static map_keys get_keys(const memory_migration *m, uintptr_t address, const debug_type *element,
                         const debug_member *key) {
    const map_header *header = os_to_pointer(address);
    hash_function *hash = find_hash_function(&m->old_images);
    return (map_keys){header, hash ? hash : find_hash_function(&m->shared_images),
                      (const uint8_t *)(header + 1) + element->size + key->offset, element->size,
                      key->type->size};
}

static size_t hash_key(const map_keys *keys, size_t index) {
    const size_t hash =
        keys->hash(keys->first + index * keys->stride, keys->size, keys->header->index->seed);
    return hash < MIN_USED_HASH ? hash + MIN_USED_HASH : hash;
}

// Whether the index lies in one block, and has the hash of each key's bytes.
static bool has_expected_index(memory_migration *m, const map_keys *keys) {
    const map_index *index = keys->header->index;
    const migrated_block *block = find_block(m, (uintptr_t)index);
    if (!keys->hash || !block || find_block(m, (uintptr_t)index + sizeof *index) != block ||
        index->slot_count < BUCKET_LENGTH || index->slot_count > block->size ||
        find_block(m, (uintptr_t)index->buckets) != block ||
        find_block(m, (uintptr_t)(index->buckets + index->slot_count / BUCKET_LENGTH)) != block)
        return false;
    size_t key_count = 0;
    for (size_t slot = 0; slot < index->slot_count; slot++) {
        const map_bucket *bucket = &index->buckets[slot / BUCKET_LENGTH];
        const ptrdiff_t element = bucket->indices[slot % BUCKET_LENGTH];
        if (element < 0) continue;
        if ((size_t)element + 1 >= keys->header->capacity ||
            bucket->hashes[slot % BUCKET_LENGTH] != hash_key(keys, (size_t)element))
            return false;
        key_count++;
    }
    return key_count + 1 == keys->header->length;
}

bool check_hash_map(memory_migration *m, const migrated_block *block, bool *needs_rehash) {
    const member_conversion *key = find_member_by_prefix(block->element, "key");
    const uintptr_t address = get_block_address(m, block);
    const value_addresses first = {.from = os_to_pointer(address + block->header_size)};
    if (!key || !has_relocated_key(m, block->element, key, first, get_block_layout(block).count))
        return true;
    const map_keys keys = get_keys(m, address, block->element->from, key->from);
    *needs_rehash = block->header_size == sizeof(map_header) && has_expected_index(m, &keys);
    return *needs_rehash || is_string(key) || refuse_address_key(m);
}

// A search goes round the bucket of its position, and then probes quadratically.
static void insert_slot(const map_index *index, size_t hash, size_t element) {
    for (size_t position = hash, step = BUCKET_LENGTH;; position += step, step += BUCKET_LENGTH) {
        map_bucket *bucket = &index->buckets[position % index->slot_count / BUCKET_LENGTH];
        for (size_t i = 0; i < BUCKET_LENGTH; i++) {
            const size_t slot = (position + i) % BUCKET_LENGTH;
            if (bucket->hashes[slot] != HASH_EMPTY) continue;
            bucket->hashes[slot] = hash;
            bucket->indices[slot] = (ptrdiff_t)element;
            return;
        }
    }
}

void rehash_hash_map(const memory_migration *m, const migrated_block *block) {
    const map_keys keys = get_keys(m, block->new_address, block->element->to,
                                   find_member_by_prefix(block->element, "key")->to);
    map_index *index = keys.header->index;
    PH_ASSERT(keys.hash && index->slot_count > 0);
    for (size_t slot = 0; slot < index->slot_count; slot++) {
        index->buckets[slot / BUCKET_LENGTH].hashes[slot % BUCKET_LENGTH] = HASH_EMPTY;
        index->buckets[slot / BUCKET_LENGTH].indices[slot % BUCKET_LENGTH] = INDEX_EMPTY;
    }
    index->tombstone_count = 0;
    for (size_t i = 0; i + 1 < keys.header->length; i++) insert_slot(index, hash_key(&keys, i), i);
}
