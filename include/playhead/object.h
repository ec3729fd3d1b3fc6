// Objects: lookup, transforms, spawning and destruction.
#ifndef PLAYHEAD_OBJECT_H
#define PLAYHEAD_OBJECT_H

#include <playhead/body.h>
#include <playhead/look.h>
#include <playhead/world.h>

// Handles

static inline bool ph_object_equal(ph_object a, ph_object b) {
    return a.slot == b.slot && a.generation == b.generation;
}
static inline bool ph_object_is_none(ph_object object) { return object.generation == 0; }
/// Whether it is in the world now. Never an error.
PH_API bool ph_object_exists(ph_world *world, ph_object object);

/// Finds an object by name or id. No match is an error, which suggests the closest name.
PH_API ph_object ph_object_find(ph_world *world, const char *name);
/// Like ph_object_find, but no match is not an error.
PH_API ph_object ph_object_try_find(ph_world *world, const char *name);
/// Finds a member of a prefab instance (a "placement") by its name within the prefab.
PH_API ph_object ph_object_inner(ph_world *world, ph_object placement, const char *name);
/// The result is valid until the callback returns.
PH_API const char *ph_object_name(ph_world *world, ph_object object);

/// Whether `object` is the root of a prefab instance, or a tile.
PH_API bool ph_object_is_placement(ph_world *world, ph_object object);

/// The next object after `previous`, or the first after {0}; none at the end. In slot order.
PH_API ph_object ph_object_next(ph_world *world, ph_object previous);
/// The object in a slot of a frame, or none. Never an error.
PH_API ph_object ph_object_in_slot(ph_world *world, uint32_t slot);
PH_API ph_object ph_object_parent(ph_world *world, ph_object object);
PH_API ph_object ph_object_first_child(ph_world *world, ph_object object);
PH_API ph_object ph_object_next_sibling(ph_world *world, ph_object object);

// Tags

PH_API bool ph_object_has_tag(ph_world *world, ph_object object, const char *tag);
PH_API ph_status ph_object_set_tag(ph_world *world, ph_object object, const char *tag, bool on);
/// Like ph_object_next, among the objects with that tag.
PH_API ph_object ph_object_next_tagged(ph_world *world, const char *tag, ph_object previous);
#define PH_FOR_EACH_TAGGED(world, tag, object)                                                     \
    for (ph_object object = PH_ZERO_;                                                              \
         ((object) = ph_object_next_tagged(world, tag, object)).generation != 0;)

// Transforms. Setters reject an object with a dynamic or fixed body: use ph_object_teleport.

/// Relative to its parent.
PH_API ph_transform ph_object_transform(ph_world *world, ph_object object);
PH_API ph_status ph_object_set_transform(ph_world *world, ph_object object, ph_transform transform);
/// Returns the object's authored transform. An error for a spawned object.
PH_API ph_transform ph_object_rest(ph_world *world, ph_object object);
/// Adds to its position, in its parent's space.
PH_API ph_status ph_object_move(ph_world *world, ph_object object, ph_vec3 by);
/// Turns it further about its own origin, in its parent's space.
PH_API ph_status ph_object_turn(ph_world *world, ph_object object, ph_quat by);

/// In world space.
PH_API ph_affine ph_object_matrix(ph_world *world, ph_object object);
PH_API ph_vec3 ph_object_position(ph_world *world, ph_object object);
PH_API ph_status ph_object_set_matrix(ph_world *world, ph_object object, ph_affine matrix);
PH_API ph_status ph_object_set_position(ph_world *world, ph_object object, ph_vec3 position);
/// Moves the object to a world pose without interpolation. A body keeps its velocity.
PH_API ph_status ph_object_teleport(ph_world *world, ph_object object, ph_vec3 position,
                                    ph_quat rotation);

// Appearance

PH_API ph_look ph_object_look(ph_world *world, ph_object object);
PH_API ph_status ph_object_set_look(ph_world *world, ph_object object, ph_look look);
/// Does not affect the object's children, unless it is a prefab instance.
PH_API ph_status ph_object_set_hidden(ph_world *world, ph_object object, bool hidden);
/// These three change this object alone, and leave the library's materials as they are.
PH_API ph_status ph_object_set_material(ph_world *world, ph_object object, const char *material);
PH_API ph_status ph_object_set_color(ph_world *world, ph_object object, ph_color color);
PH_API ph_status ph_object_set_emission(ph_world *world, ph_object object, ph_color emission);

// Structural changes. Each is checked now, queued, and applied in order as the next tick starts.
// One that fails then, such as a second spawn of one name, is skipped and logged.

enum { PH_MAX_SPAWN_COMPONENTS = 8 };

typedef struct ph_component_value {
    const ph_type *type;
    const void *data; // NULL: the initial values
} ph_component_value;

/// An item of a spawn's `components`, from a pointer to a T: PH_COMPONENT(enemy, &(enemy){.hp =
/// 30})
#define PH_COMPONENT(T, ...) {&ph_type_##T, 1 ? (__VA_ARGS__) : PH_CAST_(const T *, NULL)}

typedef struct ph_spawn_desc {
    const char *name;   // NULL: generated
    const char *prefab; // a path from the project root, in place of a mesh
    const char *mesh, *material;
    const char *tag;
    ph_object parent;
    ph_vec3 at;
    ph_quat rotation; // zero: none
    ph_vec3 scale;    // zero: 1
    const ph_body *body;
    const ph_trigger *trigger;
    /// Copied. Each replaces the component of its type on the prefab's first object that has one,
    /// and is otherwise added to the spawned object. Its behaviour starts with these values.
    ph_component_value components[PH_MAX_SPAWN_COMPONENTS];
    /// Copied. The prefab's overrides, as in a scene file: PH_TABLE(PH_KEY("body.scale", 2))
    ph_value set;
} ph_spawn_desc;

/// The handle can be stored, and passed to these queued calls, immediately. Other calls need the
/// object to exist.
PH_API ph_object ph_spawn(ph_world *world, const ph_spawn_desc *desc);
/// Also destroys the object's descendants. Calling it twice in one tick is harmless.
PH_API ph_status ph_destroy(ph_world *world, ph_object object);
/// Preserves the object's world transform. A `parent` of {0} makes it a root.
PH_API ph_status ph_reparent(ph_world *world, ph_object object, ph_object parent);

#endif
