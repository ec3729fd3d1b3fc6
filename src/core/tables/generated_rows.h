// The data of mesh and image entries. It is zero for those that the scene owns.
#ifndef PH_GENERATED_ROWS_H
#define PH_GENERATED_ROWS_H

#include "core/tables/tables.h"

// clang-format off
// Contents are stored in blocks, since freeing a list visits each item.
PH_BUILTIN_STRUCT(generated_block, PH_ARRAY(uint64_t, words, 32));

PH_BUILTIN_STRUCT(generated_row,
    PH_LIST(generated_block, contents), // pixels, or the packed arrays of base/generated_mesh.h
    PH_FIELD(uint64_t, digest),         // of the contents and their layout; 0 once destroyed
    PH_FIELD(uint32_t, vertex_count),
    PH_FIELD(uint32_t, index_count),
    PH_FIELD(ph_vec3, min),
    PH_FIELD(ph_vec3, max),
    PH_FIELD(uint32_t, width),
    PH_FIELD(uint32_t, height),
    PH_FIELD(bool, is_generated), // also once destroyed, when the row is free for reuse
    PH_FIELD(bool, has_colors),
    PH_FIELD(bool, is_translucent));
// clang-format on

// Of an asset that a file declares, until game code sets it. The digest of any contents is odd.
enum { DECLARED_ASSET_DIGEST = 2 };

// `kind` is ENTRY_MESH or ENTRY_IMAGE. The id 0, and one past the end, give a row of zeros.
static inline const generated_row *tables_get_generated(const tables *t, entry_kind kind,
                                                        uint32_t id) {
    return TABLES_READ(t, get_entry_column(kind), generated_row, id - 1);
}

static inline bool tables_has_generated(const tables *t) {
    for (entry_kind kind = ENTRY_MESH; kind <= ENTRY_IMAGE; kind++) {
        for (uint32_t id = tables_entry_count(t, kind); id > 0; id--) {
            if (tables_get_generated(t, kind, id)->is_generated) return true;
        }
    }
    return false;
}

#endif
