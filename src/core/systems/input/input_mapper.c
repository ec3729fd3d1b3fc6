#include "core/systems/input/input_mapper.h"

#include "base/strings.h"
#include "core/systems/input/binds.h"

// Capacity of an action's queue of presses and releases. On overflow the newest press and release
// are both dropped.
enum { MAX_EDGES = 16 };

typedef struct mapped_action {
    bind binds[PH_MAX_BINDS];
    uint32_t bind_count;
    ph_vec2 scripted;
    bool is_latched; // by mapper_latch, so no device sets it
    // [0] is the last tick's value. Later entries alternate between down and up, and each tick
    // consumes one.
    ph_vec2 edges[MAX_EDGES];
    uint32_t edge_count;
} mapped_action;

struct input_mapper {
    const ph_game *game;
    const settings *settings;
    uint64_t settings_revision;
    uint32_t player, action_count;
    bool has_devices, has_changes;
    float levels[CONTROL_COUNT];
    ph_vec2 pointer, viewport, devices;
    mapped_action actions[];
};

static ph_status map_action(const ph_game *game, uint32_t index, mapped_action *mapped,
                            ph_error *err) {
    const ph_action *action = &game->actions[index];
    if (input_find_action(game, action->name, NULL) != index || action->name[0] == '@') {
        return ph_error_set(err, PH_CONFLICT, "the name is used twice, or starts with @");
    }
    if ((unsigned)action->kind > PH_STICK || !(action->dead_zone < 1) ||
        !isfinite(action->sensitivity)) {
        return ph_error_set(err, PH_OUT_OF_RANGE,
                            "expected a known kind, a dead zone below 1 and a finite sensitivity");
    }
    for (uint32_t i = 0, player; i < PH_MAX_BINDS && action->binds[i]; i++) {
        ph_status status =
            bind_parse(action, strip_player_prefix(action->binds[i], &player), &(bind){0}, err);
        if (status == PH_OK && player != ANY_PLAYER) status = input_check_player(game, player, err);
        if (status != PH_OK) return status;
    }
    mapped->edge_count = 1;
    return PH_OK;
}

input_mapper *mapper_create(const ph_game *game, uint32_t player, ph_error *err) {
    const uint32_t count = input_action_count(game);
    input_mapper *mapper =
        check_allocation(calloc(1, sizeof *mapper + count * sizeof(mapped_action)));
    mapper->game = game;
    mapper->player = player;
    mapper->action_count = count;
    for (uint32_t i = 0; i < count; i++) {
        if (map_action(game, i, &mapper->actions[i], err) == PH_OK) continue;
        if (err) text_format(err->key, sizeof err->key, "actions.%s", game->actions[i].name);
        free(mapper);
        return NULL;
    }
    return mapper;
}

void mapper_destroy(input_mapper *mapper) { free(mapper); }

static float get_length(ph_vec2 v) { return sqrtf(v.x * v.x + v.y * v.y); }
static bool is_down(ph_vec2 v) { return v.x != 0 || v.y != 0; }
// Adding zero turns -0 into 0, which would otherwise hash differently.
static ph_vec2 scale_vector(ph_vec2 v, float factor) {
    return (ph_vec2){v.x * factor + 0.0f, v.y * factor + 0.0f};
}

static ph_vec2 get_bind_levels(const input_mapper *mapper, bind b) {
    const float *level = mapper->levels;
    return (ph_vec2){level[b.positive[0]] - level[b.negative[0]],
                     level[b.positive[1]] - level[b.negative[1]]};
}

static bool is_relative(bind b) {
    return b.positive[0] >= CONTROL_MOTION_X || b.negative[0] >= CONTROL_MOTION_X;
}

// The dead zone is radial, and the remainder is rescaled to the full range.
static ph_vec2 bind_value(const input_mapper *mapper, const ph_action *action, bind b) {
    const ph_vec2 raw = get_bind_levels(mapper, b);
    const float length = get_length(raw);
    const float dead = action->dead_zone == 0 ? 0.2f : ph_max(action->dead_zone, 0);
    if (length <= dead) return (ph_vec2){0};
    if (action->kind == PH_BUTTON) return (ph_vec2){raw.x > 0 ? 1 : 0, 0};
    return scale_vector(raw, ph_min((length - dead) / (1 - dead), 1) / length);
}

// Uses the value of greatest magnitude among the binds and the scripted value.
static void refresh_action(input_mapper *mapper, uint32_t index) {
    mapped_action *mapped = &mapper->actions[index];
    ph_vec2 value = mapped->scripted;
    for (uint32_t i = 0; i < mapped->bind_count; i++) {
        if (is_relative(mapped->binds[i])) continue;
        const ph_vec2 bound = bind_value(mapper, &mapper->game->actions[index], mapped->binds[i]);
        if (get_length(bound) > get_length(value)) value = bound;
    }
    if (is_down(value) != is_down(mapped->edges[mapped->edge_count - 1])) {
        mapped->edge_count =
            mapped->edge_count < MAX_EDGES ? mapped->edge_count + 1 : MAX_EDGES - 1;
    }
    mapped->edges[mapped->edge_count - 1] = value;
    mapper->has_changes = true;
}

static void refresh_all(input_mapper *mapper) {
    for (uint32_t i = 0; i < mapper->action_count; i++) refresh_action(mapper, i);
}

void mapper_use_settings(input_mapper *mapper, const settings *s) {
    if (mapper->settings == s && mapper->settings_revision == s->revision) return;
    mapper->settings = s;
    mapper->settings_revision = s->revision;
    for (uint32_t i = 0; i < mapper->action_count; i++) {
        const ph_action *action = &mapper->game->actions[i];
        mapped_action *mapped = &mapper->actions[i];
        const char *texts[PH_MAX_BINDS];
        mapped->bind_count = settings_get_binds(s, mapper->game, mapper->player, action, texts);
        for (uint32_t k = 0; k < mapped->bind_count; k++)
            bind_parse(action, texts[k], &mapped->binds[k], NULL);
    }
    if (mapper->has_devices) refresh_all(mapper);
}

void mapper_inherit(input_mapper *mapper, const input_mapper *old) {
    memcpy(mapper->levels, old->levels, sizeof old->levels);
    mapper->has_devices = old->has_devices;
    mapper->pointer = old->pointer;
    mapper->viewport = old->viewport;
    for (uint32_t i = 0; i < mapper->action_count; i++) {
        const uint32_t from = input_find_action(old->game, mapper->game->actions[i].name, NULL);
        if (from == NO_CHANNEL) continue;
        mapped_action *mapped = &mapper->actions[i];
        mapped->scripted = old->actions[from].scripted;
        mapped->is_latched = old->actions[from].is_latched;
        mapped->edge_count = old->actions[from].edge_count;
        memcpy(mapped->edges, old->actions[from].edges, sizeof mapped->edges);
    }
    refresh_all(mapper);
    mapper->has_changes = true;
}

static void set_level(input_mapper *mapper, uint32_t control, float level) {
    if (control == CONTROL_NONE) return;
    mapper->levels[control] = level;
    refresh_all(mapper);
}

ph_status mapper_check_event(const ph_device_event *event, ph_error *err) {
    if (get_length(event->value) < 1e9f && (unsigned)event->kind <= PH_DEVICE_PAD_REMOVED &&
        event->pad < 1 << 24)
        return PH_OK;
    return ph_error_set(err, PH_OUT_OF_RANGE,
                        "a device event needs a known kind, a finite value and a pad below 2^24");
}

static void apply_event(input_mapper *mapper, const ph_device_event *event) {
    const ph_vec2 value = event->value;
    const uint32_t control = control_from_event(event);
    switch (event->kind) {
    case PH_DEVICE_KEY:
    case PH_DEVICE_MOUSE_BUTTON:
    case PH_DEVICE_PAD_BUTTON: set_level(mapper, control, event->down ? 1 : 0); break;
    case PH_DEVICE_PAD_AXIS: {
        const float flip = event->code == 1 || event->code == 3 ? -1 : 1;
        set_level(mapper, control, ph_clamp(value.x * flip, -1, 1));
        break;
    }
    case PH_DEVICE_MOUSE_MOTION:
        mapper->levels[CONTROL_MOTION_X] += value.x;
        mapper->levels[CONTROL_MOTION_Y] -= value.y;
        break;
    case PH_DEVICE_WHEEL:
        mapper->levels[CONTROL_WHEEL] += value.y;
        set_level(mapper, control, 1);
        set_level(mapper, control, 0);
        break;
    case PH_DEVICE_POINTER: mapper->pointer = (ph_vec2){value.x - 0.5f, value.y - 0.5f}; break;
    case PH_DEVICE_VIEWPORT:
        if (value.x > 0 && value.y > 0) mapper->viewport.x = value.x / value.y;
        break;
    case PH_DEVICE_FOCUS_LOST:
        memset(mapper->levels, 0, sizeof mapper->levels);
        refresh_all(mapper);
        break;
    case PH_DEVICE_KEY_LAYOUT:
    case PH_DEVICE_PAD_REMOVED: return;
    }
    mapper->has_changes = true;
}

void mapper_feed(input_mapper *mapper, const ph_device_event *event) {
    mapper_use_real_devices(mapper);
    apply_event(mapper, event);
}

void mapper_use_real_devices(input_mapper *mapper) { mapper->has_devices = true; }

void mapper_set_devices(input_mapper *mapper, ph_vec2 devices) {
    mapper->has_changes |= devices.x != mapper->devices.x || devices.y != mapper->devices.y;
    mapper->devices = devices;
}

static bool axis_has_control(const bind *b, uint32_t axis, uint32_t control) {
    return b->negative[axis] == control || b->positive[axis] == control;
}

bool mapper_binds_control(const input_mapper *mapper, uint32_t control) {
    for (uint32_t i = 0; control != CONTROL_NONE && i < mapper->action_count; i++) {
        const mapped_action *mapped = &mapper->actions[i];
        for (const bind *b = mapped->binds; b != mapped->binds + mapped->bind_count; b++) {
            if (axis_has_control(b, 0, control) || axis_has_control(b, 1, control)) return true;
        }
    }
    return false;
}

static void release_scripted_axes(mapped_action *mapped, uint32_t control) {
    for (const bind *b = mapped->binds; b != mapped->binds + mapped->bind_count; b++) {
        if (axis_has_control(b, 0, control)) mapped->scripted.x = 0;
        if (axis_has_control(b, 1, control)) mapped->scripted.y = 0;
    }
}

void mapper_feed_scripted(input_mapper *mapper, const ph_device_event *event) {
    const uint32_t control = control_from_event(event);
    for (uint32_t i = 0; control != CONTROL_NONE && i < mapper->action_count; i++)
        release_scripted_axes(&mapper->actions[i], control);
    apply_event(mapper, event);
}

static bool read_axis(const ph_value *value, float limit, float *axis) {
    double number;
    if (!ph_value_as_number(value, &number) || !(fabs(number) <= (double)limit)) return false;
    *axis = (float)number + 0.0f;
    return true;
}

ph_status mapper_parse(const input_mapper *mapper, const char *action, ph_value value,
                       uint32_t *channel, ph_vec2 *parsed, ph_error *err) {
    *channel = input_find_action(mapper->game, action, err);
    if (*channel == NO_CHANNEL) return PH_UNKNOWN_NAME;
    const ph_action_kind kind = mapper->game->actions[*channel].kind;
    // An axis without binds is driven by UI buttons, which may send any value.
    float limit = kind == PH_AXIS && !mapper->game->actions[*channel].binds[0] ? 1e9f : 1;
    for (uint32_t i = 0; i < mapper->actions[*channel].bind_count; i++) {
        if (is_relative(mapper->actions[*channel].binds[i])) limit = 1e9f;
    }
    *parsed = (ph_vec2){0};
    if (value.kind == PH_VALUE_BOOL && (kind != PH_STICK || !value.boolean))
        value = ph_value_integer(value.boolean);
    const bool is_pair = value.kind == PH_VALUE_ARRAY && value.count == 2;
    const bool valid =
        is_pair ? kind == PH_STICK && read_axis(&value.items[0], limit, &parsed->x) &&
                      read_axis(&value.items[1], limit, &parsed->y)
                : read_axis(&value, limit, &parsed->x) && (kind != PH_STICK || parsed->x == 0);
    if (!valid) {
        static const char *const expected[] = {"a button: expected true or false",
                                               "an axis: expected a number from -1 to 1",
                                               "a stick: expected [x, y], each from -1 to 1"};
        return ph_error_set(err, PH_WRONG_TYPE, "\"%s\" is %s", action, expected[kind]);
    }
    if (kind == PH_BUTTON) parsed->x = parsed->x != 0 ? 1 : 0;
    if (get_length(*parsed) > limit) *parsed = scale_vector(*parsed, 1 / get_length(*parsed));
    return PH_OK;
}

void mapper_set_scripted(input_mapper *mapper, uint32_t channel, ph_vec2 value) {
    mapper->actions[channel].scripted = value;
    refresh_action(mapper, channel);
}

void mapper_latch(input_mapper *mapper, uint32_t channel, float value) {
    mapper->actions[channel].is_latched = true;
    mapper->actions[channel].edge_count = 1;
    mapper_set_scripted(mapper, channel, (ph_vec2){value, 0});
}

void mapper_tap(input_mapper *mapper, uint32_t channel, float value) {
    const bool is_button = mapper->game->actions[channel].kind == PH_BUTTON;
    mapper->has_devices = true;
    mapper_set_scripted(mapper, channel, (ph_vec2){is_button ? 1 : value, 0});
    mapper_set_scripted(mapper, channel, (ph_vec2){0});
}

static void clear_motion(input_mapper *mapper) {
    for (uint32_t i = CONTROL_MOTION_X; i < CONTROL_COUNT; i++) mapper->levels[i] = 0;
}

void mapper_resynchronize(input_mapper *mapper, ph_world *world) {
    for (uint32_t i = 0; i < mapper->action_count; i++) {
        mapped_action *mapped = &mapper->actions[i];
        mapped->edges[0] = input_read_channel(world, mapper->player, i);
        mapped->edge_count = 1;
        mapped->scripted =
            mapper->has_devices && !mapped->is_latched ? (ph_vec2){0} : mapped->edges[0];
    }
    if (!mapper->has_devices) {
        memset(mapper->levels, 0, sizeof mapper->levels);
        mapper->pointer = input_read_channel(world, mapper->player, CHANNEL_POINTER);
        mapper->viewport = input_read_channel(world, mapper->player, CHANNEL_VIEWPORT);
    }
    clear_motion(mapper);
    refresh_all(mapper);
    mapper->has_changes = true;
}

static ph_vec2 consume_action(input_mapper *mapper, uint32_t index) {
    mapped_action *mapped = &mapper->actions[index];
    if (mapped->edge_count > 1) {
        memmove(mapped->edges, mapped->edges + 1, --mapped->edge_count * sizeof(ph_vec2));
    }
    ph_vec2 value = mapped->edges[0];
    const float sensitivity = mapper->game->actions[index].sensitivity;
    for (uint32_t i = 0; i < mapped->bind_count; i++) {
        if (!is_relative(mapped->binds[i])) continue;
        const ph_vec2 moved = scale_vector(get_bind_levels(mapper, mapped->binds[i]),
                                           sensitivity != 0 ? sensitivity : 1);
        value = (ph_vec2){value.x + moved.x, value.y + moved.y};
        // The next tick must receive the return to zero.
        mapper->has_changes |= is_down(moved);
    }
    mapper->has_changes |= mapped->edge_count > 1;
    return value;
}

bool mapper_read_values(input_mapper *mapper, ph_vec2 values[CHANNEL_COUNT]) {
    if (!mapper->has_changes) return false;
    mapper->has_changes = false;
    for (uint32_t i = 0; i < PH_MAX_ACTIONS; i++)
        values[i] = i < mapper->action_count ? consume_action(mapper, i) : (ph_vec2){0};
    values[CHANNEL_POINTER] = mapper->pointer;
    values[CHANNEL_VIEWPORT] = mapper->viewport;
    values[CHANNEL_DEVICES] = mapper->devices;
    clear_motion(mapper);
    return true;
}
