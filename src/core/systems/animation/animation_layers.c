// Maps ticks to clip time and frames, and counts event crossings.
#include "core/systems/animation/animator.h"

#include "core/world/tick_schedule.h"

// 0.1 s as a float is slightly more than six ticks, and must still be reached on the sixth.
static const double epsilon = 1e-5;

enum { MAX_PASSES_PER_TICK = 64 };

double layer_get_time(const ph_world *world, const animation_layer *layer, double tick) {
    const double ticks = fmax(tick - (double)layer->since, 0);
    const double time = layer->seconds + ticks * (double)layer->speed / world_get_tick_rate(world);
    return layer->loop == PH_ONCE ? fmin(fmax(time, 0), (double)layer->length) : time;
}

static double get_period(const animation_layer *layer) {
    return (layer->loop == PH_PING_PONG ? 2.0 : 1.0) * (double)layer->length;
}

float layer_get_seconds(const animation_layer *layer, double time) {
    const double period = get_period(layer);
    if (layer->loop == PH_ONCE || period == 0) return ph_min((float)fmax(time, 0), layer->length);
    time = fmax(time - floor((time + epsilon) / period) * period, 0);
    return (float)(time > (double)layer->length ? period - time : time);
}

static double get_direction(const animation_layer *layer) { return layer->speed < 0 ? -1 : 1; }

// The frame number before looping. Going backward, a frame shows once its end is reached.
static double get_frame_step(const animation_layer *layer, double time) {
    return floor((time + get_direction(layer) * epsilon) * (double)layer->fps);
}

// In frames; 0 if the clip does not repeat.
static double get_frame_period(const animation_layer *layer) {
    if (layer->loop == PH_ONCE) return 0;
    return layer->loop == PH_PING_PONG ? 2.0 * (layer->frames - 1) : layer->frames;
}

uint32_t layer_get_frame(const animation_layer *layer, double time) {
    const double step = get_frame_step(layer, time);
    const double last = layer->frames - 1;
    const double period = get_frame_period(layer);
    if (period == 0) return layer->index + (uint32_t)fmin(fmax(step, 0), last);
    const double within = fmin(fmax(step - floor(step / period) * period, 0), period - 1);
    return layer->index + (uint32_t)(within > last ? period - within : within);
}

bool layer_is_done(const animation_layer *layer, double time) {
    if (layer->loop != PH_ONCE) return false;
    return layer->speed < 0 ? time <= epsilon : time >= (double)layer->length - epsilon;
}

// Counts the times mark + n * period in (from, to].
static double count_crossings(double from, double to, double mark, double period) {
    if (to < from) return count_crossings(-from, -to, -mark, period);
    if (period == 0) return from + epsilon < mark && mark <= to + epsilon;
    return floor((to + epsilon - mark) / period) - floor((from + epsilon - mark) / period);
}

uint32_t layer_count_crossings(const animation_layer *layer, double from, double to, double mark) {
    const double length = (double)layer->length;
    if (mark > length + epsilon) return 0;
    double count = count_crossings(from, to, mark, layer->loop == PH_ONCE ? 0 : get_period(layer));
    if (layer->loop == PH_PING_PONG && mark > epsilon && mark < length - epsilon)
        count += count_crossings(from, to, -mark, get_period(layer));
    count += layer->is_new && fabs(from - mark) <= epsilon;
    return (uint32_t)fmin(count, MAX_PASSES_PER_TICK);
}

uint32_t layer_count_frame_entries(const animation_layer *layer, double from, double to,
                                   uint32_t frame) {
    if (frame >= layer->frames) return 0;
    // A clip that starts on a frame's boundary enters that frame on its first tick.
    if (layer->is_new) from -= 2 * epsilon * get_direction(layer);
    const double from_step = get_frame_step(layer, from);
    const double to_step = get_frame_step(layer, to);
    const double period = get_frame_period(layer);
    double count = count_crossings(from_step, to_step, frame, period);
    if (layer->loop == PH_PING_PONG && frame > 0 && frame < layer->frames - 1)
        count += count_crossings(from_step, to_step, -(double)frame, period);
    return (uint32_t)fmin(count, MAX_PASSES_PER_TICK);
}

float animator_get_weight(const animator *a, const animation_layer *layer, double tick) {
    const double ticks = tick - (double)a->fade_start;
    if (a->fade_ticks == 0 || ticks >= a->fade_ticks) return layer->weight;
    return ph_lerp(layer->weight_before, layer->weight, (float)(fmax(ticks, 0) / a->fade_ticks));
}

const animation_layer *animator_get_dominant(const animator *a) {
    const animation_layer *lead = NULL;
    for (const animation_layer *layer = a->layers; layer < a->layers + a->layer_count; layer++) {
        if (layer->is_active && (!lead || layer->weight > lead->weight)) lead = layer;
    }
    return lead;
}
