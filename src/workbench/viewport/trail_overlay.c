// The path of the selected object, in the viewport.
#include "base/target_syntax.h"
#include "workbench/viewport/overlay_builder.h"
#include "workbench/workbench_state.h"

enum {
    RANGE_SECONDS = 5, // on each side of the current tick, unless looping
    MAX_TICKS = 20000,
    TICKS_PER_MARKER = 6,
};

// As a fraction of the image's height.
#define MARKER_RADIUS 0.003f

static const ph_color past_color = {1, 0.5f, 0.05f};
static const ph_color future_color = {1, 0.08f, 0.75f};
static const ph_color old_color = {1, 1, 1};

watch_expression trail_get_watch(const ph_workbench *workbench) {
    uint32_t count;
    const char *const *targets = ph_workbench_selection(workbench, &count);
    const bool is_object = count > 0 && parse_object_target(targets[count - 1]);
    return (watch_expression){.target = is_object ? targets[count - 1] : "", .key = "position"};
}

static tick_range get_trail_range(ph_workbench *workbench) {
    const ph_workbench_status *status = &workbench->status;
    if (status->looping)
        return (tick_range){status->loop_first,
                            PH_MIN(status->loop_last, status->loop_first + MAX_TICKS)};
    const uint64_t radius_ticks =
        (uint64_t)(RANGE_SECONDS / ph_world_dt(ph_workbench_world(workbench)));
    return (tick_range){status->tick - PH_MIN(radius_ticks, status->tick - status->first_tick),
                        status->tick + radius_ticks};
}

static bool get_position(const track *k, uint64_t tick, ph_vec3 *position) {
    if (tick >= k->count || k->items[tick].reading.count != 3) return false;
    const float *axes = k->items[tick].reading.axes;
    *position = (ph_vec3){axes[0], axes[1], axes[2]};
    return true;
}

// Markers are at equal time intervals, so their spacing shows the speed.
static void add_marker(const overlay_builder *builder, ph_line style, ph_vec3 at) {
    const float radius = MARKER_RADIUS * get_view_height(builder->camera, at);
    const ph_vec3 arms[] = {{radius, 0, 0}, {0, radius, 0}, {0, 0, radius}};
    for (size_t i = 0; i < PH_COUNT(arms); i++) {
        style.from = ph_vec3_sub(at, arms[i]);
        style.to = ph_vec3_add(at, arms[i]);
        ARRAY_PUSH(*builder->lines, style);
    }
}

static void add_path(const overlay_builder *builder, const track *k, tick_range range,
                     ph_color color, bool is_old) {
    ph_line line = {.color = color, .fade = is_old ? 0.1f : 0, .on_top = true};
    for (uint64_t tick = range.first + 1; tick <= range.last && tick < k->count; tick++) {
        if (!get_position(k, tick - 1, &line.from) || !get_position(k, tick, &line.to) ||
            ph_vec3_equal(line.from, line.to))
            continue;
        if (!is_old || tick % 2 == 0) ARRAY_PUSH(*builder->lines, line);
        if (!is_old && tick % TICKS_PER_MARKER == 0) add_marker(builder, line, line.to);
    }
}

void overlay_add_trail(const overlay_builder *builder, ph_workbench *workbench) {
    const ph_workbench_status *status = &workbench->status;
    if (status->state == PH_EDITING) return;
    if (status->state == PH_PLAYING && !status->has_future && !status->looping) return;
    timeline *t = play_get_timeline(workbench->play);
    const tick_range range = get_trail_range(workbench);
    replay_request(t, WATCH_TRAIL, trail_get_watch(workbench), range);
    const uint64_t last = PH_MIN(range.last, status->last_tick), now = PH_MIN(status->tick, last);
    const track *path = &t->current.tracks[WATCH_TRAIL];
    add_path(builder, &t->replaced.tracks[WATCH_TRAIL],
             (tick_range){PH_MAX(range.first, t->branch_tick), range.last}, old_color, true);
    add_path(builder, path, (tick_range){now, last}, future_color, false);
    add_path(builder, path, (tick_range){range.first, now}, past_color, false);
}
