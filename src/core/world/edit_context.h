// The files that apply live edits share this.
#ifndef PH_EDIT_CONTEXT_H
#define PH_EDIT_CONTEXT_H

#include "core/world/live_overrides.h"
#include "core/world/world_runtime.h"

// What the edits of one batch share. Initialize with {0}.
typedef struct batch_cache {
    live_overrides overrides;
    text_map imported_prefabs; // by path
    ph_arena arena;
} batch_cache;

typedef struct edit_context {
    ph_world *world;
    tables *tables;
    // It notifies nothing: `tables` is a copy, or the systems don't know the targets yet.
    bool is_dry_run;
    ph_error *err;
    bool continues;     // the next edit has the same target
    batch_cache *cache; // route_edit and reapply_prefab_edits require it
} edit_context;

// live_edit.c

void batch_cache_free(batch_cache *cache);
// Applies an edit of one target in the running level.
ph_status apply_edit(const edit_context *e, const ph_edit *edit);
// The same for an edit that was validated elsewhere. It changes nothing if it does not apply here.
void try_edit(const edit_context *e, const ph_edit *edit);

// level_edits.c

// Applies an edit with any kind of target, and logs it for the level.
ph_status route_edit(const edit_context *e, const ph_edit *addressed);

// prefab_edits.c

// The member of a creation's table that holds an instance_origin.
#define ORIGIN_KEY "instance origin"
// Gives the object in `slot` the origin that `table` has, if any.
void restore_instance_origin(tables *t, uint32_t slot, const ph_value *table);

// Validates an edit of a prefab target. `e->tables` must be a copy.
ph_status check_prefab_edit(const edit_context *e, const ph_edit *edit);
// Stores an edit of a prefab target, and applies it to the instances.
void apply_prefab_edit(const edit_context *e, const ph_edit *edit);
// Removes the stored edits of the target and key of `nested`, a prefab target in a nested instance,
// and applies those of the nested prefabs in their place.
void end_nested_override(const edit_context *e, const ph_edit *nested);
// Applies the stored prefab edits to the target and key of `member` or, for NULL, to every
// instance.
void reapply_prefab_edits(const edit_context *e, const ph_edit *member);
// Tells the systems that component_refit_subtree has changed sizes in the subtree of `root`.
void world_notify_refitted(ph_world *world, uint32_t root);

#endif
