// The requests about a play's systems, and about its terrain.
#include "requests/request_dispatch.h"

#include "base/strings.h"

#include <playhead/terrain.h>

ph_status serve_systems(session_request *r) {
    static const char *const states[] = {[PH_SYSTEM_RUNNING] = "running",
                                         [PH_SYSTEM_REFUSED] = "refused",
                                         [PH_SYSTEM_MISSING] = "missing"};
    uint32_t count;
    const ph_system_report *reports = ph_world_systems(ph_session_world(r->session), &count);
    ph_value *items = PH_ARENA_NEW(r->arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *target = ph_arena_format(r->arena, "system:%s", reports[i].name);
        items[i] = TABLE(r->arena, MEMBER("name", ph_value_text(reports[i].name)),
                         MEMBER("state", ph_value_text(states[reports[i].state])),
                         MEMBER("of_game", ph_value_bool(reports[i].of_game)),
                         MEMBER("target", text_or_null(reports[i].is_target ? target : NULL)),
                         MEMBER("said", text_or_null(reports[i].said)),
                         MEMBER("problem", text_or_null(reports[i].problem)));
    }
    r->result = ph_value_array(items, count);
    return PH_OK;
}

// Returns the highest terrain at `at`, or else the scene's only terrain, or NULL.
static const char *find_terrain_at(session_request *r, ph_vec2 at) {
    ph_world *world = ph_session_world(r->session);
    ph_value names = {0};
    ph_world_names(world, "terrain", r->arena, &names);
    const char *found = names.count == 1 ? names.items[0].text : NULL;
    float highest = -INFINITY, y;
    for (uint32_t i = 0; i < names.count; i++) {
        if (!ph_terrain_height(world, names.items[i].text, at, &y) || y <= highest) continue;
        found = names.items[i].text;
        highest = y;
    }
    return found;
}

// The result is the stroke's edits.
ph_status serve_plan_stroke(session_request *r) {
    ph_world *world = ph_session_world(r->session);
    ph_stroke stroke = PH_DEFAULT(ph_stroke);
    const ph_status status = ph_stroke_read(get_value(r->params, "stroke"), &stroke, r->err);
    if (status != PH_OK) return status;
    const char *terrain = get_text(r->params, "terrain");
    if (!terrain[0]) terrain = find_terrain_at(r, stroke.at);
    if (!terrain) return ph_error_set(r->err, PH_MISSING, "there is no terrain at that position");
    const ph_edit *edits;
    uint32_t count;
    if (ph_terrain_plan(world, terrain, &stroke, r->arena, &edits, &count) != PH_OK) {
        *r->err = *ph_world_error(world);
        return r->err->code;
    }
    r->result_edits = copy_edits(r->arena, (edit_span){edits, count});
    return PH_OK;
}
