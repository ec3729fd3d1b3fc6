// Samples for the editor's timeline, from the host and from replay workers.
#include "base/strings.h"
#include "base/target_syntax.h"
#include "host/host_loop.h"
#include "host/host_timing.h"
#include "platform/real_time.h"
#include "player/stdio_redirect.h"
#include "requests/field_condition.h"

#include <playhead/object.h>

// A replay worker sends its samples at this interval, so that a long trail appears incrementally.
#define REPLAY_SLICE_SECONDS 0.03

static bool read_axis(const ph_value *value, float *axis) {
    double number = value->kind == PH_VALUE_BOOL && value->boolean;
    if (value->kind != PH_VALUE_BOOL && !ph_value_as_number(value, &number)) return false;
    *axis = (float)number;
    return isfinite(*axis);
}

static watch_value to_watch_value(const ph_value *value) {
    const bool is_vector = value->kind == PH_VALUE_ARRAY && value->count <= MAX_AXES;
    const ph_value *items = is_vector ? value->items : value;
    watch_value r = {.count = is_vector ? (uint8_t)value->count : 1};
    for (uint32_t i = 0; i < r.count; i++) {
        if (!read_axis(&items[i], &r.axes[i])) return (watch_value){0};
    }
    return r;
}

static watch_value read_watch(ph_session *session, const watch_expression *watch,
                              ph_arena *scratch) {
    ph_world *world = ph_session_world(session);
    const char *name = parse_object_target(watch->target);
    const ph_object object = name ? ph_object_try_find(world, name) : (ph_object){0};
    if (name && ph_object_is_none(object)) return (watch_value){0};
    // Reading "position" by key would build the object's whole table.
    if (name && text_equal(watch->key, "position")) {
        const ph_vec3 at = ph_object_position(world, object);
        return ph_vec3_finite(at) ? (watch_value){{at.x, at.y, at.z}, 3} : (watch_value){0};
    }
    ph_value value;
    ph_arena_reset(scratch);
    field_read_value(session, watch->target, watch->key, scratch, &value, NULL);
    return to_watch_value(&value);
}

void sampler_flush(sampler *s, os_channel *channel) {
    if (s->batch.samples.count > 0)
        message_send(channel, MESSAGE(MESSAGE_SAMPLES, .batch = s->batch));
    s->batch.samples.count = s->batch.cost_names.count = 0;
}

void sampler_add_tick(sampler *s, ph_session *session, const ph_tick_report *report,
                      os_channel *channel) {
    ph_world *world = ph_session_world(session);
    tick_sample sample = {.tick = ph_world_tick(world)};
    if (report) {
        sample.seconds = (float)report->seconds;
        sample.costs = timing_find_slowest(report, &s->batch.cost_names);
    }
    uint32_t count;
    const ph_event *events = ph_world_events(world, &count);
    for (uint32_t i = 0; i < count; i++) sample.events += events[i].kind != PH_TRIGGER_STAY;
    for (watch_id id = 0; id < WATCH_COUNT; id++) {
        if (s->watches[id].serial)
            sample.values[id] = read_watch(session, &s->watches[id], &s->scratch);
    }
    ARRAY_PUSH(s->batch.samples, sample);
    if (s->batch.samples.count == MAX_BATCH_SAMPLES) sampler_flush(s, channel);
}

void sampler_on_invalidated(void *context, uint64_t tick, bool is_new) {
    host *h = context;
    sampler_flush(&h->sampler, &h->channel);
    if (is_new) backup_send_replaced_journal(h);
    message_send(&h->channel, MESSAGE(MESSAGE_INVALIDATED, .invalidation = {tick, is_new}));
    h->changed = true; // the status must be reported, whatever the request
}

void sampler_set_watches(host *h, const watch_expression watches[WATCH_COUNT]) {
    sampler *s = &h->sampler;
    sampler_flush(s, &h->channel);
    message_retain(&h->message_arena, &s->arena);
    for (watch_id id = 0; id < WATCH_COUNT; id++) {
        s->watches[id] = watches[id];
        s->batch.serials[id] = watches[id].serial;
    }
}

// A loop is sampled as its next pass will run, with the newest code and values from its start.
static bool seek_clone(ph_session *clone, uint64_t tick) {
    const ph_session_status status = ph_session_get_status(clone);
    if (status.looping) {
        ph_session_loop(clone, status.loop_first, status.loop_last, NULL);
        ph_session_end_loop(clone);
    }
    return ph_session_seek(clone, PH_MAX(tick, status.first_tick), NULL) == PH_OK;
}

static void send_slice(sampler *s, os_channel *channel) {
    sampler_flush(s, channel);
    worker_flush_channel(channel);
}

// `clone` may be NULL.
static void send_range(sampler *s, ph_session *clone, tick_range range, os_channel *channel) {
    stdio_set_session(clone);
    if (!clone || !seek_clone(clone, range.first)) return;
    const uint64_t last = PH_MIN(range.last, ph_session_get_status(clone).last_tick);
    double sent_at = os_now();
    for (uint64_t tick = ph_session_get_status(clone).tick; !channel->disconnected; tick++) {
        sampler_add_tick(s, clone, NULL, channel);
        if (tick >= last) break;
        if (os_now() > sent_at + REPLAY_SLICE_SECONDS) {
            send_slice(s, channel);
            sent_at = os_now();
        }
        ph_session_step(clone, 1, NULL);
        if (ph_session_get_status(clone).tick == tick) break;
    }
    send_slice(s, channel);
}

void sampler_start_replay(host *h, tick_range range) {
    os_channel channel = os_channel_open(os_channel_read_descriptor(&h->channel));
    sampler_flush(&h->sampler, &h->channel);
    if (worker_fork(h, &h->sampler.worker_pids, &channel)) {
        send_range(&h->sampler, ph_session_clone(h->session, NULL), range, &channel);
        _Exit(EXIT_SUCCESS);
    }
    os_channel_close(&channel);
}

_Noreturn void sampler_run_isolated_replay(host *h, const ph_value *params) {
    os_channel channel = os_channel_open(os_channel_read_descriptor(&h->channel));
    const tick_range range = {get_count_or(params, "first", 0), get_count_or(params, "last", 0)};
    send_range(&h->sampler, worker_recover_clone(h, params), range, &channel);
    _Exit(EXIT_SUCCESS);
}
