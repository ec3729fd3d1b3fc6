// A game's types apart from its code, so that an editor can know them without loading the game.
#ifndef PLAYHEAD_DESCRIBE_H
#define PLAYHEAD_DESCRIBE_H

#include <playhead/game.h>
#include <playhead/scene.h>
#include <playhead/system.h>

struct ph_session;

/// Validates a descriptor's version and types.
PH_API ph_status ph_game_check(const ph_game *game, ph_error *err);

/// Appends the types, and the names and kinds of the actions, of a game that passes that check.
PH_API void ph_game_encode(const ph_game *game, ph_buffer *out);
/// Decodes untrusted bytes. Returns a validated game with no callbacks or binds, or NULL.
PH_API const ph_game *ph_game_decode(ph_bytes bytes, ph_arena *arena, ph_error *err);

/// Like ph_session_warm_up: reads the scene's components against `types`, from ph_game_encode, so
/// that the next Play is quicker if its game has the same types. It changes no result.
PH_API void ph_session_warm_up_components(struct ph_session *session, ph_bytes types);

/// The systems that a running world got from its session's desc and from plugins. Their types are
/// used as the game's are, and a system's state is the target "system:NAME".
PH_API const ph_system *const *ph_world_contributed_systems(const ph_world *world, uint32_t *count);

/// Adds every problem in a scene's `[object.components.Type]` tables. It runs none of the game. If
/// the project names plugins, a type that `game` lacks may be theirs, and is skipped.
PH_API void ph_game_check_scene(const ph_game *game, const ph_scene *scene, ph_problems *problems);
/// Like ph_game_check_scene, for the object with that name or id.
PH_API void ph_game_check_object(const ph_game *game, const ph_scene *scene, const char *name,
                                 ph_problems *problems);

#endif
