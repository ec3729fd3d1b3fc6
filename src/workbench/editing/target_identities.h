// The identities of edited targets. An identity stays with its object while the object's name
// changes, in the document or in the running world.
//
// An *encoded* edit has a token in place of each name: in its target, after the kind, and in the
// references of its value. A token is a marker, an identity's number and, for what a prefab
// instance or a tile map contains, the rest of the name, such as "/door". There, a name from a
// prefab's file is a token too, of an identity in that file, so it follows a rename in the file.
// The overrides of a created instance name its members by such a suffix alone. A prefab target has
// the token of "prefab:PATH".
//
// A row has a position as the document would, since a prefab that is created during play changes
// the origin of its members in the document alone.
//
// Names are looked up in one scene at a time, the *focus*: the document's, unless identities_focus
// has chosen a level.
#ifndef PH_TARGET_IDENTITIES_H
#define PH_TARGET_IDENTITIES_H

#include "base/allocation.h"
#include "base/target_syntax.h"
#include "base/text_multimap.h"
#include "protocol/system_descriptions.h"
#include "workbench/document/name_history.h"

#include <playhead/edit.h>
#include <playhead/game.h>

// The key of an encoded rename. A ph_patch would take "name" to change what the target denotes.
#define RENAME_KEY "new name"

// An index plus 1. 0 is none.
typedef uint32_t identity_id;
typedef ARRAY(identity_id) identity_list;

typedef enum name_scope {
    SCOPE_DOCUMENT,
    SCOPE_WORLD,
    SCOPE_PLAYED, // the scene that the play started from
    SCOPE_COUNT,
} name_scope;

typedef struct identity {
    const char *scene_file;           // "" for a tunable or a prefab, which all scenes share
    const char *targets[SCOPE_COUNT]; // NULL where it has no name
    const char *last_target;          // for display, and the name of a pending creation
    bool was_deleted_live;            // in this play, so undo may have given it another handle
    bool was_created_live;
    const char *level;       // the scene that can keep its rows even if it is not open, or NULL
    const char *prefab;      // that a live creation instantiated, or NULL
    ph_vec3 document_offset; // its position in the document less that in this play's world
} identity;

// The identities of one file.
typedef struct identity_index {
    const char *scene_file;
    text_map by_target[SCOPE_COUNT];
    ph_scene *played_scene; // retained; NULL unless this play has loaded the scene
} identity_index;

// Initialize with {0}. The owner keeps the first three members current.
typedef struct identity_table {
    document *document;
    const ph_game *types;
    const system_descriptions *systems;

    // The focus.
    const char *level; // NULL for the document's own scene
    const ph_scene *document_scene;
    const ph_scene *played_scene; // may be NULL

    ARRAY(identity) entries;
    ARRAY(identity_index) indices;
    // By get_outermost_name, each identity that has had a target with a slash in this play's world.
    text_multimap nested;
    identity_list unlogged; // changed since the log was written
    ph_arena arena;
} identity_table;

static inline bool is_encoded_rename(const ph_edit *row) {
    return text_equal(row->key, RENAME_KEY);
}
// Every scene has the targets that have no name, and the states of systems.
bool scene_has_target(const ph_scene *scene, const char *target);

// Copies `source`.
identity_id identity_add(identity_table *table, identity source);
// The same, unless an identity has its file and its target in the document already.
identity_id identity_intern(identity_table *table, identity source);
// The same for a target of the document, in the focus.
identity_id intern_document_target(identity_table *table, const char *target);
// The `scene_file` of a new identity for `target`.
const char *get_identity_file(const identity_table *table, const char *target);
const identity *identity_get(const identity_table *table, identity_id id);
identity_id identity_find(const identity_table *table, name_scope scope, const char *target);
// Gives `id` that target, or none for NULL. An identity that had the target loses it.
void identity_bind(identity_table *table, name_scope scope, identity_id id, const char *target);
bool identity_is_in_focus(const identity_table *table, identity_id id);
void identity_set_level(identity_table *table, identity_id id, const char *level);

// Focuses on a scene of the project or, for NULL, on the document's own. If it does not load, this
// focuses on the document's and returns false. Call it again after a change to the document.
bool identities_focus(identity_table *table, const char *level);
// The play has loaded `scene`. Does nothing if it has a scene of that file already.
void identities_add_played(identity_table *table, const ph_scene *scene);

// Follows the document's changes of names since the last call, and focuses on its scene. `created`
// has the identity, or 0, of each creation that those changes begin with.
void identities_follow_document(identity_table *table, identity_list created);
// The world calls an object of the played scene `world_target`, as after a seek across a rename.
void identities_locate(identity_table *table, const char *played_target, const char *world_target,
                       ph_arena *arena);
// The object at `world_target` has no handle of the played scene. If the game has spawned it under
// an authored object's name, it gets an identity of its own.
void identities_locate_spawned(identity_table *table, const char *world_target, ph_arena *arena);
// Forgets the played scenes, and the names in the world.
void identities_end_play(identity_table *table);
// Removes every identity, and keeps the first three members.
void identities_clear(identity_table *table);

// Whether `target` is a cell or a tile of one of the focus's maps, or lies within one.
bool is_in_tile_map(const identity_table *table, const char *target, ph_arena *arena);
// The document's target for the running world's `target`, or NULL if it has none.
const char *find_document_target(const identity_table *table, const char *target, ph_arena *arena);
// Whether the running world's `target` is a tile, or a member of a prefab instance that the
// document has or that a live edit created.
bool is_authored_member(const identity_table *table, const char *target, ph_arena *arena);

// Replaces each `former_key` and `former_name` in an edit, encoded or not, with the current one.
ph_edit migrate_edit(const identity_table *table, ph_edit edit, ph_arena *arena);
ph_edit encode_edit(identity_table *table, name_scope scope, ph_edit edit, ph_arena *arena);
// The id of a prefab instance's member starts with the instance's name. If the encoded `row`
// creates a member, this replaces that prefix with the instance's token.
ph_edit encode_member_id(const identity_table *table, ph_edit row, ph_arena *arena);
// If an encoded row sets a position, adds `factor` times its identity's `document_offset` to that.
ph_edit add_document_offset(const identity_table *table, ph_edit row, float factor,
                            ph_arena *arena);
// The encoded target of exactly that identity.
const char *format_encoded_target(const identity_table *table, identity_id id, ph_arena *arena);

// The name of the cell that an encoded target is or lies within, or NULL.
const char *get_encoded_cell(const identity_table *table, const char *target, ph_arena *arena);
// Whether an encoded target is a prefab target.
bool is_encoded_prefab_target(const identity_table *table, const char *target);

// The identity in an encoded target or reference, or 0 for other text. `suffix` receives what
// follows its number, and may be NULL.
identity_id parse_token(const identity_table *table, const char *text, const char **suffix);

typedef struct edit_decoder edit_decoder;
struct edit_decoder {
    const identity_table *table;
    ph_arena *arena;
    // The target to write for an identity. NULL sets `unresolved`.
    const char *(*resolve)(const edit_decoder *decoder, identity_id id);
    identity_id unresolved;
};
// A copy with names in place of tokens.
ph_edit decode_edit(edit_decoder *decoder, ph_edit row);
// The same with the names that the user sees: the running ones during play.
ph_edit decode_for_display(const identity_table *table, ph_edit row, ph_arena *arena);

#endif
