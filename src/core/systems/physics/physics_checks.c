// The checks that the public physics calls start with.
#include "core/systems/physics/physics_state.h"

physics *physics_get(ph_world *world, const char *call) {
    world_flush_edits(world);
    physics *p = ph_system_self(world, &physics_system);
    if (!p) world_fail(world, call, PH_WRONG_STATE, "physics runs only in a world that is playing");
    return p;
}

physics *physics_get_writable(ph_world *world, const char *call) {
    return world_check_writable(world, call) == PH_OK ? physics_get(world, call) : NULL;
}

ph_status check_not_null(ph_world *world, const char *call, const char *parameter,
                         const void *pointer) {
    return pointer ? PH_OK : world_fail(world, call, PH_MISSING, "`%s` is NULL", parameter);
}

uint32_t check_body(physics *p, const char *call, ph_object object) {
    if (world_check_object(p->world, call, object) != PH_OK) return NO_COLLIDER;
    const uint32_t collider_index = physics_get_object(p, object.slot)->solid;
    if (collider_index != NO_COLLIDER && !is_character(p->tables, object.slot))
        return collider_index;
    const uint8_t flags = tables_get_flags(p->tables, COLUMN_BODY, object.slot);
    const char *cause = flags & PRESENT ? "a body that is disabled" : "no body";
    if (flags & ENABLED) cause = "a body that was left out, for the reason in the log";
    world_fail(p->world, call, PH_MISSING, "\"%s\" has %s", tables_get_name(p->tables, object.slot),
               cause);
    return NO_COLLIDER;
}
