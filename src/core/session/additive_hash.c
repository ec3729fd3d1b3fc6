#include <playhead/field_history.h>

#include "base/hash_functions.h"
#include "core/session/session_state.h"
#include "core/store/chunk.h"

uint64_t ph_sum_word_hashes(ph_bytes bytes, uint64_t seed) {
    uint64_t sum = 0;
    for (size_t offset = 0; offset < bytes.size; offset += sizeof(uint32_t)) {
        uint32_t word = 0;
        if (bytes.size - offset >= sizeof word) {
            memcpy(&word, bytes.data + offset, sizeof word);
        } else {
            memcpy(&word, bytes.data + offset, bytes.size - offset);
        }
        // Zeros add nothing, so a chunk that is not allocated needs no term.
        if (word != 0) sum += hash_combine(seed + offset, word);
    }
    return sum;
}

struct ph_additive_hash {
    store hashed; // shares the chunks that `value` covers
    uint64_t value;
};

ph_additive_hash *ph_additive_hash_create(void) { return HEAP_NEW(ph_additive_hash, 1); }

void ph_additive_hash_destroy(ph_additive_hash *hash) {
    if (hash) store_free(&hash->hashed);
    free(hash);
}

// Returns the sum of the terms that `s` does not share with `other`.
static uint64_t sum_unshared_terms(const store *s, const store *other) {
    uint64_t sum = 0;
    for (uint32_t column = 0; column < s->columns.count; column++) {
        const store_column *c = s->columns.items[column];
        const store_column *other_column = store_find_column(other, column);
        if (c == other_column || c->role == COLUMN_DERIVED) continue;
        sum += hash_combine(column, c->row_count);
        FOR_EACH_UNSHARED_CHUNK (index, c, other_column) {
            const store_chunk *chunk = c->chunks[index];
            if (chunk)
                sum += ph_sum_word_hashes((ph_bytes){chunk->data, chunk->size},
                                          hash_combine(index, column));
        }
    }
    return sum;
}

uint64_t ph_additive_hash_update(ph_additive_hash *hash, ph_session *session) {
    const store *current = &ph_session_world(session)->tables.store;
    if (current->open) return hash->value;
    hash->value +=
        sum_unshared_terms(current, &hash->hashed) - sum_unshared_terms(&hash->hashed, current);
    store_assign(&hash->hashed, current);
    return hash->value;
}
