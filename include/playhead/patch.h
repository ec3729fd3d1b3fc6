// A pending patch: what the user's live edits add up to, ready to be kept. It holds the latest
// value of each key, in an order that can be applied to the scene. Seeking takes nothing out of it.
#ifndef PLAYHEAD_PATCH_H
#define PLAYHEAD_PATCH_H

#include <playhead/edit.h>

typedef struct ph_patch ph_patch;

PH_API ph_patch *ph_patch_create(void);
/// Accepts NULL.
PH_API void ph_patch_destroy(ph_patch *patch);

/// Copies in edits that were applied, and drops the rows that they outdate. An object that is
/// created and then deleted leaves nothing.
PH_API void ph_patch_add(ph_patch *patch, const ph_edit *edits, uint32_t count);
/// Drops the rows with these targets and keys. Their values don't count.
PH_API void ph_patch_remove(ph_patch *patch, const ph_edit *edits, uint32_t count);
/// Drops the rows that `scene` already agrees with.
PH_API void ph_patch_prune(ph_patch *patch, const ph_scene *scene);

/// A NULL `key` asks whether any row has the target.
PH_API bool ph_patch_has(const ph_patch *patch, const char *target, const char *key);
/// They are valid until the patch next changes.
PH_API const ph_edit *ph_patch_edits(const ph_patch *patch, uint32_t *count);

/// A target that is given by its id, spelled with its name; any other as it is.
PH_API const char *ph_target_by_name(const char *target, ph_world *world, ph_arena *arena);
/// Spells so the targets of a batch that `world` is about to take, so that a patch has one row for
/// a key. It stops at an edit that may change what a name means.
PH_API void ph_edits_by_name(ph_edit *edits, uint32_t count, ph_world *world, ph_arena *arena);

/// An edit that `world` has just taken, as a file would hold it: a mass becomes its density.
PH_API ph_edit ph_edit_in_file_form(ph_edit edit, ph_world *world, ph_arena *arena);

#endif
