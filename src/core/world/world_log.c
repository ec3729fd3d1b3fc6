// API error reporting and logging.
#include "core/world/world_runtime.h"

#include "base/hash_functions.h"
#include "base/strings.h"

enum { MAX_LOGGED_ERRORS = 1000, LOG_LINE_SIZE = 2048 };

static ph_world *get_running_world(ph_world *world) { return world->owner ? world->owner : world; }

PH_PRINTF(3, 0)
static void log_line(ph_world *world, ph_severity severity, const char *format, va_list arguments) {
    const world_runtime *run = get_running_world(world)->runtime;
    if (!run || run->silent || !run->logger.log) return;
    char line[LOG_LINE_SIZE];
    text_vformat(line, sizeof line, format, arguments);
    const ph_log_entry entry = {ph_world_tick(get_running_world(world)), severity, line};
    run->logger.log(run->logger.context, &entry);
}

void world_log(ph_world *world, ph_severity severity, const char *format, ...) {
    WITH_ARGUMENTS(log_line(world, severity, format, arguments));
}

void world_set_silent(ph_world *world, bool silent) { world->runtime->silent = silent; }

void ph_log(ph_world *world, const char *format, ...) {
    WITH_ARGUMENTS(log_line(world, PH_INFO, format, arguments));
}

void ph_warn(ph_world *world, const char *format, ...) {
    WITH_ARGUMENTS(log_line(world, PH_WARNING, format, arguments));
}

void ph_quit(ph_world *world) {
    if (get_running_world(world)->runtime) get_running_world(world)->runtime->outcome.quit = true;
}

void ph_fail(ph_world *world, const char *format, ...) {
    world_runtime *run = get_running_world(world)->runtime;
    if (!run || run->outcome.failed) return;
    WITH_ARGUMENTS(
        text_vformat(run->outcome.failure, sizeof run->outcome.failure, format, arguments));
    run->outcome.failed = true;
    world_log(world, PH_ERROR, "%s", run->outcome.failure);
}

const ph_error *ph_world_error(ph_world *world) { return &world->error; }

// Ignores digits, so that an error repeated each tick with another value is logged once. Unknown
// names are hashed in full.
static uint64_t hash_error(const char *call, const ph_error *err) {
    uint64_t hash =
        hash_bytes(call, strlen(call), hash_bytes(err->key, strlen(err->key), err->code));
    for (const char *c = err->message; *c; c++) {
        if (err->code == PH_UNKNOWN_NAME || !strchr("0123456789.-+e", *c))
            hash = hash_combine(hash, (uint8_t)*c);
    }
    return hash;
}

static bool record_if_new(world_runtime *run, uint64_t identity) {
    for (uint32_t i = 0; i < run->logged.count; i++) {
        if (run->logged.items[i] == identity) return false;
    }
    if (run->logged.count == MAX_LOGGED_ERRORS) return false;
    ARRAY_PUSH(run->logged, identity);
    return true;
}

ph_status world_report(ph_world *world, const char *call, const ph_error *err) {
    const ph_error copy = *err;
    world->error = get_running_world(world)->error = copy;
    // Outside a callback the caller is a tool, which reads the error itself.
    if (get_running_world(world)->access != ACCESS_READ &&
        record_if_new(get_running_world(world)->runtime, hash_error(call, err))) {
        world_log(world, PH_ERROR, "%s: %s%s%s", call, copy.key, copy.key[0] ? ": " : "",
                  copy.message);
    }
    return copy.code;
}

ph_status world_fail(ph_world *world, const char *call, ph_status code, const char *format, ...) {
    ph_error err;
    WITH_ARGUMENTS(ph_error_vset(&err, code, format, arguments));
    return world_report(world, call, &err);
}

ph_status world_reject_write(ph_world *world, const char *call) {
    const char *reason = !world->runtime ? "the authored scene never changes"
                         : world->runtime->systems.attaching
                             ? "a game's system attaches at each reload; change the world in start"
                         : world->access == ACCESS_READ
                             ? "the world changes only in the game's callbacks"
                             : "a frame callback can't change the simulation; do it in a tick";
    return world_fail(world, call, PH_WRONG_STATE, "%s", reason);
}

ph_status world_reject_object(ph_world *world, const char *call, ph_object object) {
    const object_record *record = tables_record(&world->tables, object.slot);
    const char *reason = "the object was destroyed";
    if (ph_object_is_none(object)) {
        reason = "the handle is empty";
    } else if (object.session != world->tables.session) {
        reason =
            "the handle is from another play; keep handles in the game's state, not in statics";
    } else if (world->owner) {
        reason = "the object is not in the authored scene";
    } else if (record->generation == object.generation && (record->flags & RECORD_RESERVED)) {
        reason = "the object is spawned when the next tick starts";
    }
    return world_fail(world, call, PH_STALE_HANDLE, "%s", reason);
}

ph_status world_check_finite(ph_world *world, const char *call, const char *parameter,
                             ph_vec3 value) {
    if (world_is_in_range(value)) return PH_OK;
    if (ph_vec3_finite(value)) {
        return world_fail(world, call, PH_OUT_OF_RANGE, "%s is (%g, %g, %g), past the limit of %g",
                          parameter, (double)value.x, (double)value.y, (double)value.z,
                          (double)WORLD_MAX_MAGNITUDE);
    }
    const bool nan = isnan(value.x) || isnan(value.y) || isnan(value.z);
    return world_fail(world, call, PH_OUT_OF_RANGE, "%s: got %s, expected finite numbers",
                      parameter, nan ? "NaN" : "infinity");
}

ph_status world_check_rotation(ph_world *world, const char *call, ph_quat *rotation) {
    const float square = ph_quat_dot(*rotation, *rotation);
    // Leaves a nearly unit quaternion unchanged, so that writing back a value is a no-op.
    if (fabsf(square - 1) < 1e-6f) return PH_OK;
    if (square > 1e-12f && isfinite(square)) {
        *rotation = ph_quat_normalize(*rotation);
        return PH_OK;
    }
    return world_fail(world, call, PH_OUT_OF_RANGE, "rotation: got %s, expected a length of 1",
                      isnan(square)   ? "NaN"
                      : isinf(square) ? "infinity"
                                      : "zero");
}

ph_status world_check_text(ph_world *world, const char *call, const char *parameter,
                           const char *text) {
    if (!text) return world_fail(world, call, PH_MISSING, "the %s is NULL", parameter);
    if (strnlen(text, MAX_TEXT_BYTES + 1) <= MAX_TEXT_BYTES) return PH_OK;
    return world_fail(world, call, PH_TOO_BIG, "the %s is over %d bytes", parameter,
                      MAX_TEXT_BYTES);
}

ph_status world_check_data(ph_world *world, const char *call, const ph_type *type,
                           const void *data) {
    ph_error err;
    if (ph_type_check_data(type, data, &err) == PH_OK &&
        tables_check_references(&world->tables, type, data, &err) == PH_OK) {
        return PH_OK;
    }
    return world_report(world, call, &err);
}
