// Which prefab each instance came from, and which of its keys a `set` table overrides. Only live
// edits read these columns, so they are not hashed.
#ifndef PH_INSTANCE_ORIGINS_H
#define PH_INSTANCE_ORIGINS_H

#include "core/tables/tables.h"

// A row of COLUMN_INSTANCE. It is valid for a slot with RECORD_PREFAB_INSTANCE.
typedef struct instance_origin {
    uint64_t prefab_hash; // 0 if it has no prefab
    uint64_t spawn_tick;  // 0 if it existed when its level began
    uint64_t overrides;   // a row of COLUMN_OVERRIDES
} instance_origin;

// A row of COLUMN_OVERRIDES, a trie whose root is row 0. A node stands for the keys on its path, so
// instances with the same overrides share rows, however many are spawned.
typedef struct override_node {
    uint64_t key_hash;
    uint64_t parent, last_child, previous_sibling;
} override_node;

static inline const instance_origin *tables_get_origin(const tables *t, uint32_t instance) {
    return TABLES_READ(t, COLUMN_INSTANCE, instance_origin, instance);
}
static inline instance_origin *tables_write_origin(tables *t, uint32_t instance) {
    return TABLES_WRITE(t, COLUMN_INSTANCE, instance_origin, instance);
}

// `path` is normalized. Returns 0 for NULL.
uint64_t hash_prefab_path(const char *path);

// `member` is a name relative to the instance.
void tables_add_override(tables *t, uint32_t instance, const char *member, const char *key);
// Rebuilds the trie by slot and by hash, so that a scene's rows don't depend on its edits.
void tables_normalize_overrides(tables *t);
// Whether `key`, or a key that contains it, is overridden.
bool tables_has_override(const tables *t, uint32_t instance, const char *member, const char *key);

// Iterates over the prefab instances whose names prefix `name`, outermost first. `*member` starts
// as `name`, and becomes the name relative to the result. Returns NO_SLOT after the last.
uint32_t tables_next_enclosing_instance(const tables *t, const char *name, const char **member);

#endif
