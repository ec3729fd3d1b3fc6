// Tunables, by their C types.
#include "core/world/world_runtime.h"

#include "base/strings.h"

// On failure, reports an error and returns zeros.
static const double *read_value(ph_world *world, const char *call, const char *name,
                                ph_tunable_type type) {
    static const double none[3];
    const uint32_t row = world_find_entry(world, call, ENTRY_TUNABLE, name);
    if (row == NO_ROW) return none;
    const ph_tunable *tunable =
        TABLES_READ(&world->tables, get_entry_column(ENTRY_TUNABLE), ph_tunable, row);
    if (tunable->type == type || (tunable->type == PH_TUNABLE_INT && type == PH_TUNABLE_FLOAT)) {
        return tunable->value;
    }
    const char *const *types = ph_type_ph_tunable_type.options;
    world_fail(world, call, PH_WRONG_TYPE, "the tunable \"%s\" has the type %s, not %s", name,
               types[tunable->type], types[type]);
    return none;
}

float ph_tunable_float(ph_world *world, const char *name) {
    return (float)read_value(world, __func__, name, PH_TUNABLE_FLOAT)[0];
}

int64_t ph_tunable_int(ph_world *world, const char *name) {
    return (int64_t)read_value(world, __func__, name, PH_TUNABLE_INT)[0];
}

bool ph_tunable_bool(ph_world *world, const char *name) {
    return read_value(world, __func__, name, PH_TUNABLE_BOOL)[0] != 0;
}

ph_vec3 ph_tunable_vector(ph_world *world, const char *name) {
    const double *value = read_value(world, __func__, name, PH_TUNABLE_VECTOR);
    return ph_v3((float)value[0], (float)value[1], (float)value[2]);
}

static ph_status set_value(ph_world *world, const char *call, const char *name, ph_value value) {
    ph_status status = world_check_writable(world, call);
    if (status == PH_OK) status = world_check_text(world, call, "name", name);
    if (status != PH_OK) return status;
    const char *target = ph_arena_format(&world->scratch, "tunable:%s", name);
    ph_error err;
    scene_edit_effect edited;
    if (scene_set(world->scene, &world->tables, target, "value", &value, true, &edited, &err) ==
        PH_OK) {
        return PH_OK;
    }
    TEXT_COPY(err.key, name);
    return world_report(world, call, &err);
}

ph_status ph_tunable_set_float(ph_world *world, const char *name, float value) {
    return set_value(world, __func__, name, ph_value_float(value));
}

ph_status ph_tunable_set_int(ph_world *world, const char *name, int64_t value) {
    return set_value(world, __func__, name, ph_value_integer(value));
}

ph_status ph_tunable_set_bool(ph_world *world, const char *name, bool value) {
    return set_value(world, __func__, name, ph_value_bool(value));
}

ph_status ph_tunable_set_vector(ph_world *world, const char *name, ph_vec3 value) {
    const ph_value axes[] = {ph_value_float(value.x), ph_value_float(value.y),
                             ph_value_float(value.z)};
    return set_value(world, __func__, name, ph_value_array(axes, 3));
}
