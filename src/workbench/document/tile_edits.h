// What the workbench needs from the document for tile maps, besides document_edit.
#ifndef PH_TILE_EDITS_H
#define PH_TILE_EDITS_H

#include "workbench/document/document.h"

// Writes a different character for each `index`.
void palette_format_key(uint32_t index, char key[4]);
// Returns `palette` with an entry for the prefab `path`, whose one-character key it stores in
// `key`. A new entry is last, and takes the first free character of the file's name, or else any
// free one.
ph_value palette_add_prefab(ph_value palette, const char *path, const char **key, ph_arena *arena);

struct batch;
// Returns how many of the first edits are of cells of one map.
uint32_t count_cell_edits(const ph_edit *edits, uint32_t count);
ph_status batch_paint_cells(struct batch *b, const ph_edit *edits, uint32_t count);

// Loads the scene again if ph_scene_paint made it, so that a play has the hashes of its files.
ph_status document_normalize_scene(document *doc, ph_error *err);
// Closes the files that a rejected edit has opened in `directory`, which is relative to the root.
void document_close_directory(document *doc, const char *directory);

#endif
