// Where the tables of a structurally edited scene are written: the origins of its source, overlaid
// with its edits.
#ifndef PH_EDITED_ORIGINS_H
#define PH_EDITED_ORIGINS_H

#include "core/scene/scene_source.h"
#include "core/tables/slot_removal.h"

// The result has a NULL `text` if no file defines the row.
source_origin scene_get_origin(const ph_scene *scene, section_id id, uint32_t row);
// Returns the present position of one that the source has.
ph_place scene_shift_position(const ph_scene *scene, const source_text *text, ph_place position);
// The same for a line of the file whose `display_path` is given.
uint32_t scene_shift_line(const ph_scene *scene, const char *display_path, uint32_t line);

// `overlay` is empty.
void overlay_copy(source_overlay *overlay, const source_overlay *from);
void overlay_free(source_overlay *overlay);

// The effect of a change to one file on the positions of its tables.
typedef struct relocation {
    const line_shift *shifts;    // sorted by line; each `delta` includes those before it
    uint32_t shift_count;        // at least 1
    slot_map slots;              // only objects of that file are removed
    removal_list removed_tables; // the slots of their [[object]] tables
} relocation;

// Returns a copy of `table` whose positions are moved so that it starts at `line`.
ph_value copy_to_line(const ph_value *table, uint32_t line, ph_arena *arena);
// components_splice, which also keeps the overlay short and the component types listed.
void scene_replace_components(ph_scene *scene, uint32_t first, uint32_t removed_count,
                              const scene_component *added, uint32_t added_count);

// Updates the origins and the components of `scene`, which is not sealed yet. Returns false if the
// lines of its [moment] would move.
bool scene_relocate(ph_scene *scene, const relocation *change);

#endif
