// Structural edits of a scene, for an editor that has made the same change to the text of its file.
#ifndef PLAYHEAD_SCENE_STRUCTURE_H
#define PLAYHEAD_SCENE_STRUCTURE_H

#include <playhead/scene.h>

typedef enum ph_structure_operation {
    // In the file `target`, the lines from `line` on have moved by `line_delta`. Several changes
    // apply in order. Every other operation but a removal needs this one first.
    PH_STRUCTURE_MOVE_LINES,
    // `table`, whose header is at `line`, is the new last object of the scene's file, after
    // `target`.
    PH_STRUCTURE_APPEND,
    // `table` is gone, which moves lines as above. Several changes are in the order of their file,
    // and have its lines from before all of them.
    PH_STRUCTURE_REMOVE,
    PH_STRUCTURE_SET_VALUES, // each `table` of several changes has keys to set, as by ph_scene_set
    // `table` has a new value for `key`: a label, "parent" or a key of a component. A new name or
    // id has changed no reference other than the `parent` of objects.
    PH_STRUCTURE_SET_KEY,
} ph_structure_operation;

/// An [[object]] whose text has changed.
typedef struct ph_object_change {
    const char *target; // in the scene before the change
    ph_value table;     // as parsed from the file
    uint32_t line;
    int32_t line_delta;
    const char *key;
} ph_object_change;

/// Returns a scene with the same tables as a load of the changed text. Returns NULL unless that is
/// certain, also for invalid input; the caller then loads the scene.
PH_API ph_scene *ph_scene_edit_structure(const ph_scene *scene, ph_structure_operation operation,
                                         const ph_object_change *changes, uint32_t count);

/// Estimates the bytes that `scene` holds and does not share with `other`, without its assets.
PH_API size_t ph_scene_measure_unshared(const ph_scene *scene, const ph_scene *other);

#endif
