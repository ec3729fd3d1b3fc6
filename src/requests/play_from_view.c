#include "requests/play_from_view.h"

#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "protocol/viewport_rows.h"

#include <playhead/component.h>
#include <playhead/edit.h>
#include <playhead/object.h>
#include <playhead/parts.h>
#include <playhead/prefab.h>
#include <playhead/stage.h>

static ph_object find_player(ph_world *world) {
    ph_object player = ph_object_next_tagged(world, "player", (ph_object){0});
    if (ph_object_is_none(player)) player = ph_object_try_find(world, "player");
    return ph_object_is_none(player) ? PH_FIRST(world, ph_character) : player;
}

// A 2D game's player must stay in its plane, which the camera is far from.
static ph_vec3 project_to_player_plane(ph_world *world, ph_object player, ph_vec3 eye) {
    const ph_vec3 position = ph_object_position(world, player);
    if (PH_HAS(world, player, ph_character)) {
        const ph_character *c = PH_READ(world, player, ph_character);
        if (c->kind == PH_CHARACTER_2D)
            return c->plane == PH_GRID_YZ ? ph_v3(position.x, eye.y, eye.z)
                                          : ph_v3(eye.x, eye.y, position.z);
    }
    const bool is_planar = PH_HAS(world, player, ph_body)
                               ? PH_READ(world, player, ph_body)->plane == PH_PLANE_XY
                               : ph_world_camera(world).projection == PH_ORTHOGRAPHIC;
    return is_planar ? ph_v3(eye.x, eye.y, position.z) : eye;
}

ph_status play_from_view(ph_session *session, const ph_value *view, ph_error *err) {
    ph_world *world = ph_session_world(session);
    const ph_object player = find_player(world);
    // The move must not hold when the game enters this level again.
    const ph_edit log_undo = ph_world_get_edit_log_undo(world);
    if (ph_object_is_none(player)) {
        const ph_edit edits[] = {{"camera", "at", get_value(view, "at")},
                                 {"camera", "look_at", get_value(view, "look_at")},
                                 log_undo};
        return ph_session_edit(session, edits, PH_COUNT(edits), err);
    }
    ph_vec3 at = {0};
    ROW_READ(get_value(view, "at"), at);
    at = project_to_player_plane(world, player, at);
    const ph_object parent = ph_object_parent(world, player);
    if (!ph_object_is_none(parent)) {
        const ph_affine pose = ph_object_matrix(world, parent);
        const ph_affine inverse = ph_affine_inverse(&pose);
        at = ph_affine_point(&inverse, at);
    }
    ph_arena arena = {0};
    const ph_edit edits[] = {
        {format_object_target(&arena, ph_object_name(world, player)), "at", ROW_VALUE(&arena, at)},
        log_undo};
    const ph_status status = ph_session_edit(session, edits, PH_COUNT(edits), err);
    ph_arena_free(&arena);
    return status;
}
