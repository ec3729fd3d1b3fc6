#include "host/host_loop.h"

#include "requests/field_condition.h"
#include "requests/play_from_view.h"

#include "base/strings.h"
#include "host/field_storage.h"
#include "host/host_timing.h"
#include "host/query_worker.h"
#include "memory/game_heap.h"
#include "platform/real_time.h"
#include "platform/this_process.h"
#include "player/stdio_redirect.h"
#include "protocol/status_fields.h"

#include <playhead/content.h>
#include <playhead/describe.h>
#include <playhead/embed.h>
#include <playhead/reload.h>

#include <inttypes.h>

// The interval of interpolated frames between ticks, if the editor keeps up.
#define FRAME_SECONDS (1.0 / 120)

// A standby host warms up once the scene has been unchanged for this long.
#define WARM_UP_DELAY_SECONDS 0.05

enum { MAX_LOG_BACKLOG = 16 << 20 };

_Noreturn void host_exit_with_error(const char *message) {
    fprintf(stderr, "playhead-host: %s\n", message);
    _Exit(EXIT_FAILURE);
}

static ph_session_status get_status(const host *h) { return ph_session_get_status(h->session); }

void host_set_activity(host *h, host_activity activity) {
    atomic_store(&h->shared->status.activity, activity);
    atomic_fetch_add(&h->shared->status.heartbeat, 1);
}

// The session's hooks

// Sent immediately, so that a crash loses no earlier line.
static void forward_log(void *context, const ph_log_entry *entry) {
    host *h = context;
    if (!h->shared) return;
    os_channel_flush(&h->channel);
    if (os_channel_get_backlog(&h->channel) > MAX_LOG_BACKLOG) {
        h->lines_dropped++;
        return;
    }
    if (h->lines_dropped > 0) {
        char text[80];
        text_format(text, sizeof text, "%" PRIu64 " lines came too fast to keep", h->lines_dropped);
        message_send(&h->channel, MESSAGE(MESSAGE_LOG, .log = {entry->tick, PH_WARNING, text}));
        h->lines_dropped = 0;
    }
    message_send(&h->channel, MESSAGE(MESSAGE_LOG, .log = *entry));
}

void host_warn(host *h, const char *format, ...) {
    char text[PH_ERROR_TEXT_SIZE];
    WITH_ARGUMENTS(text_vformat(text, sizeof text, format, arguments));
    forward_log(h, &(ph_log_entry){get_status(h).tick, PH_WARNING, text});
}

static double read_clock(void *context) {
    (void)context;
    return os_now();
}

// A seek passes the condition without pausing.
static void check_pause_condition(host *h, uint64_t tick) {
    pause_condition *condition = &h->request_state.pause_condition;
    const bool is_running = get_status(h).state == PH_PLAYING || h->remaining_steps > 0;
    if (!pause_condition_update(condition, h->session) || !is_running) return;
    ph_session_pause_after_tick(h->session);
    h->remaining_steps = PH_MIN(h->remaining_steps, 1);
    const char *text = ph_arena_format(
        &condition->scratch, "paused, since the condition on %s %s holds",
        get_text(&condition->params, "target"), get_text(&condition->params, "key"));
    forward_log(h, &(ph_log_entry){tick, PH_INFO, text});
}

static void take_sound(host *h) {
    ARRAY_RESERVE(h->sound, (size_t)2 * PH_USUAL_SOUND_RATE);
    h->sound.count = ph_session_take_sound(h->session, h->sound.items, h->sound.capacity);
}

static void publish_step_sound(host *h) {
    take_sound(h);
    sound_ring_write(&h->shared->sound, h->sound.items, h->sound.count);
}

static void publish_paced_sound(host *h, double seconds, ph_advance_stats stats) {
    take_sound(h);
    const double tick_seconds = (double)ph_world_dt(ph_session_world(h->session));
    time_stretch_process(&h->stretcher, h->sound.items, h->sound.count,
                         (stretch_interval){seconds, tick_seconds, stats});
    sound_ring_write(&h->shared->sound, h->stretcher.output.items, h->stretcher.output.count);
}

static void on_tick(void *context, const ph_tick_report *report) {
    host *h = context;
    atomic_fetch_add(&h->shared->status.heartbeat, 1);
    h->tick_seconds = timing_smooth(h->tick_seconds, report->seconds);
    timing_add_tick(&h->shared->status.timing, report);
    if (get_status(h).state != PH_PLAYING) publish_step_sound(h);
    sampler_add_tick(&h->sampler, h->session, report, &h->channel);
    ph_change_index_add_tick(h->changes, h->session, storage_get_statics());
    previews_add_tick(h, report);
    check_pause_condition(h, report->tick);
}

static ph_session *create_session(host *h, ph_error *err) {
    const ph_hooks hooks = {.context = h,
                            .log = forward_log,
                            .ticked = on_tick,
                            .outdated = sampler_on_invalidated,
                            .clock = read_clock,
                            .retire = code_retire,
                            .find_code = code_find,
                            .read_save = player_read_save,
                            .write_save = player_write_save};
    return ph_session_create(&(ph_session_desc){.scene = h->scene,
                                                .load_plugins = true,
                                                .announces_systems = true,
                                                .threads = h->threads,
                                                .history_bytes = h->history_bytes,
                                                .hooks = hooks,
                                                .memory = &game_memory_hooks},
                             err);
}

static ph_scene *decode_scene(const host *h, os_channel *channel) {
    ph_error err;
    os_mapping bytes = message_map_attachment(channel, false);
    ph_scene *scene = ph_scene_decode((ph_bytes){bytes.data, bytes.size}, h->scene, &err);
    os_unmap(&bytes);
    if (!scene) host_exit_with_error(err.message);
    return scene;
}

static void receive_sounds(host *h) {
    ph_scene *scene = decode_scene(h, &h->channel);
    if (get_status(h).state != PH_EDITING) ph_session_set_scene(h->session, scene, NULL);
    ph_scene_release(scene);
    h->changed = true; // a font may have changed
}

static void receive_game_types(host *h, ph_bytes types) {
    h->game_types.size = 0;
    ph_buffer_append(&h->game_types, types.data, types.size);
    h->needs_warm_up = true;
}

void host_receive_scene(host *h, os_channel *channel) {
    ph_error err;
    ph_scene *scene = decode_scene(h, channel);
    ph_scene_release(h->scene);
    h->scene = scene;
    h->needs_warm_up = true;
    if (!h->session) {
        h->session = create_session(h, &err);
        if (!h->session) host_exit_with_error(err.message);
        ph_session_disable_pending(h->session); // the workbench owns the pending edits
    } else if (ph_session_set_scene(h->session, scene, &err) != PH_OK) {
        host_exit_with_error(err.message);
    }
    // Precomputed, so that Play costs only what it changes.
    ph_session_hash(h->session);
    frame_writer_reset(&h->frames, ph_session_frame(h->session));
    preview_writer_reset(&h->previews, ph_session_frame(h->session));
}

// Reporting to the editor

static void report_status(host *h, size_t frame_size) {
    const ph_session_status status = get_status(h);
    host_report report = {status_from_session(&status), status.failure, .frame_size = frame_size};
    report.status.hash = ph_session_hash(h->session);
    report.status.tick_seconds = h->tick_seconds;
    if (h->presented_revision) report.scene_id = ph_scene_get_id(h->presented_revision);
    sampler_flush(&h->sampler, &h->channel);
    message_send(&h->channel, MESSAGE(MESSAGE_REPORT, .report = report));
}

static void send_reply(host *h) {
    message_send(&h->channel, MESSAGE(MESSAGE_REPLY, .reply = h->reply));
    h->has_reply = false;
}

static void update_level(host *h) {
    const ph_scene *revision = ph_session_get_revision(h->session);
    if (revision == h->scene) revision = NULL;
    if (revision != h->presented_revision) frame_writer_invalidate(&h->frames);
    h->presented_revision = revision;
}

// The editor never delays a tick: no new frame is written until it has consumed the last.
static void publish_state(host *h) {
    if (h->changed && h->frame_consumed) {
        host_set_activity(h, ACTIVITY_PRESENTING);
        update_level(h);
        const size_t size = frame_write(&h->frames, ph_session_frame(h->session), h->shared->frame,
                                        PREVIEW_RING_OFFSET - sizeof(host_memory));
        if (size == 0) host_exit_with_error("the frame is too big to share");
        report_status(h, size);
        h->changed = h->frame_consumed = false;
        h->frame_time = os_now();
    }
    if (h->session) h->shared->status.leases = get_status(h).leases;
    const heap_totals allocated = game_heap_get_totals();
    h->shared->status.allocated = (heap_usage){allocated.block_count, allocated.byte_count};
    if (h->has_reply && !h->changed) send_reply(h);
}

// Time

static void advance_session(host *h, double seconds) {
    host_set_activity(h, ACTIVITY_TICKING);
    const double start = os_now(), speed = h->request_state.speed;
    ph_advance_stats stats = {0};
    ph_session_advance(h->session, seconds * speed, &stats, NULL); // a failure shows in the status
    publish_paced_sound(h, seconds * speed, stats);
    if (stats.ticks > 0) {
        const ph_timed_frame frame = {.interval_seconds =
                                          h->ticked_time > 0 ? (float)(start - h->ticked_time) : 0,
                                      .late_seconds = (float)fmax(start - h->next_tick_time, 0),
                                      .work_seconds = (float)(os_now() - start),
                                      .dropped_seconds = (float)stats.dropped_seconds,
                                      .ticks = stats.ticks};
        timing_add_frame(&h->shared->status.timing, frame);
        h->ticked_time = start;
    }
    h->advance_time = start;
    h->next_tick_time = start + stats.next_tick_seconds / speed;
    h->changed = true;
}

// Time spent paused is not caught up.
static void restart_pacing(host *h) {
    h->ticked_time = 0;
    time_stretch_reset(&h->stretcher);
    if (get_status(h).state == PH_PLAYING) advance_session(h, 0);
}

static void step_slice(host *h) {
    host_set_activity(h, ACTIVITY_TICKING);
    h->reply = request_run_steps(h->session, &h->remaining_steps);
    h->changed = true;
    h->has_reply = h->remaining_steps == 0;
}

static double seconds_until_work(const host *h) {
    if (h->remaining_steps > 0) return 0;
    if (!h->session || get_status(h).state != PH_PLAYING) return (double)INFINITY;
    const double next_frame = h->frame_consumed ? h->frame_time + FRAME_SECONDS : (double)INFINITY;
    return fmin(h->next_tick_time, next_frame) - os_now();
}

// Requests

// A replay that halted early stays on that tick.
static void restore_loop(host *h, const ph_value *params) {
    const ph_session_status status = get_status(h);
    const uint64_t first = get_count_or(params, "loop_first", 0);
    const uint64_t last = get_count_or(params, "loop_last", 0);
    if (first < last && !status.failure && !status.quit &&
        ph_session_loop(h->session, first, last, NULL) == PH_OK)
        ph_session_seek(h->session, status.tick, NULL);
}

static ph_status start_session(host *h, const ph_value *params, ph_error *err) {
    const bool recovers = get_bool(params, "recover");
    const bool replays_input = get_bool(params, "replay_input");
    ph_recovery recovery = {0};
    ph_code code;
    stdio_set_session(h->session);
    ph_status status = code_start(h, params, &code, err);
    if (get_bool(params, "options.saves")) player_open_profile(h);
    ph_session_pin_levels(h->session, (int64_t)get_count_or(params, "start_time", 0));
    ph_session_set_unsaved_texts(h->session, get_value(params, "unsaved"));
    ph_journal *replay = NULL;
    if (status == PH_OK && recovers) status = backup_receive(h, params, &recovery, err);
    if (status == PH_OK && (replays_input || get_bool(params, "replay")))
        status = backup_receive_journal(h, &replay, err);
    if (status == PH_OK) {
        const ph_backup backup = backup_make_hooks(h);
        const ph_play_desc desc = {.game = code.game,
                                   .code_id = code.id,
                                   .code_bytes = code.bytes,
                                   .seed = get_count_or(params, "options.seed", 0),
                                   .paused = get_bool(params, "options.paused"),
                                   .replay = replay,
                                   .ignore_hashes =
                                       replays_input || get_bool(params, "options.input_only"),
                                   .edits_branch = true,
                                   .backup = &backup,
                                   .recovery = recovers ? &recovery : NULL};
        status = ph_session_play(h->session, &desc, err);
    }
    const ph_value *view = ph_value_at(params, "options.view");
    if (status == PH_OK && replays_input) {
        host_set_activity(h, ACTIVITY_TICKING);
        status = ph_session_catch_up(h->session, replay, err);
        if (status == PH_OK) restore_loop(h, params);
    } else if (status == PH_OK && view && !recovers) {
        status = play_from_view(h->session, view, err);
    }
    ph_journal_destroy((ph_journal *)recovery.journal);
    ph_journal_destroy((ph_journal *)recovery.replaced_journal);
    ph_journal_destroy(replay);
    return request_filter_status(h->session, status);
}

static void start_play(host *h, const ph_value *params) {
    host_set_activity(h, ACTIVITY_STARTING);
    h->request_state.speed = get_number_or(params, "speed", 1);
    pause_condition_set(&h->request_state.pause_condition, ph_value_member(params, "pause_when"));
    h->changes = ph_change_index_create();
    previews_start(h);
    h->reply = (host_reply){0};
    h->reply.error.code = start_session(h, params, &h->reply.error);
    if (get_status(h).state == PH_EDITING) return;
    h->shared->status.timing.target_seconds = ph_world_dt(ph_session_world(h->session));
    if (get_bool(params, "resume") && !get_status(h).failure) ph_session_resume(h->session, NULL);
    const encoded_systems systems =
        system_descriptions_encode(ph_session_world(h->session), &h->arena);
    message_send(&h->channel, MESSAGE(MESSAGE_SYSTEM_TYPES, .systems = systems));
    // The play has started, so from here on a crash is recoverable.
    report_status(h, 0);
    h->changed = get_status(h).state == PH_PAUSED;
    if (h->changed) return;
    // The first tick is due at once, and the first frame is that tick's.
    publish_state(h);
    restart_pacing(h);
    advance_session(h, h->next_tick_time - h->advance_time + 1e-6);
}

static void reload_module(host *h, const ph_value *params) {
    host_set_activity(h, ACTIVITY_RELOADING);
    h->reply = code_swap(h, params);
    // Replies immediately, so that a crash in the next frame or tick is attributed to the new code.
    send_reply(h);
    h->changed = true;
    restart_pacing(h);
}

static void handle_request(host *h, host_request request) {
    message_retain(&h->message_arena, &h->arena);
    if (request.kind == REQUEST_ISOLATED_REPLAY && ph_value_member(&request.params, "query"))
        query_run_isolated(h, &request.params);
    if (request.kind == REQUEST_ISOLATED_REPLAY) sampler_run_isolated_replay(h, &request.params);
    // A command sees every save that was made before it was sent.
    if (request_changes_world(request.kind)) files_refresh(h, PH_REFRESH_IMMEDIATE);
    const ph_play_state before = get_status(h).state;
    if (request.kind == REQUEST_STEP && before == PH_PAUSED) {
        h->remaining_steps = get_count_or(&request.params, "ticks", 1);
        if (h->remaining_steps > 0) return;
    }
    h->has_reply = true;
    if (request.kind == REQUEST_PLAY) {
        start_play(h, &request.params);
    } else if (request.kind == REQUEST_RELOAD) {
        reload_module(h, &request.params);
    } else {
        const bool changes_world = request_changes_world(request.kind);
        host_set_activity(h, changes_world ? ACTIVITY_CHANGING : ACTIVITY_QUERYING);
        h->reply = request_run(h->session, &h->request_state, &request, &h->arena);
        h->changed |= changes_world;
        if (before == PH_PAUSED) restart_pacing(h);
    }
}

static void handle_message(host *h, const host_message *message) {
    switch (message->kind) {
    case MESSAGE_SCENE: host_receive_scene(h, &h->channel); break;
    case MESSAGE_GAME_TYPES: receive_game_types(h, message->game_types); break;
    case MESSAGE_SOUNDS: receive_sounds(h); break;
    case MESSAGE_REQUEST: handle_request(h, message->request); break;
    case MESSAGE_DEVICE: ph_session_feed(h->session, &message->device, NULL); break;
    case MESSAGE_FRAME_CONSUMED: h->frame_consumed = true; break;
    case MESSAGE_END_STEP:
        h->has_reply |= h->remaining_steps > 0;
        h->remaining_steps = 0;
        break;
    case MESSAGE_WATCHES: sampler_set_watches(h, message->watches); break;
    case MESSAGE_REPLAY: sampler_start_replay(h, message->replay); break;
    case MESSAGE_QUERY: query_fork_worker(h, &message->query); break;
    case MESSAGE_STOP: h->stopping = true; break;
    default: host_exit_with_error("unexpected message kind");
    }
}

// Lifecycle

static void receive_handshake(host *h) {
    host_message message = {0};
    while (!message_receive(&h->channel, TO_HOST, &h->message_arena, &message) &&
           !h->channel.corrupt) {
        if (h->channel.disconnected) _Exit(EXIT_SUCCESS);
        os_channel_wait(&h->channel, -1, (double)INFINITY);
    }
    if (h->channel.corrupt || message.kind != MESSAGE_HANDSHAKE ||
        !text_equal(message.handshake.version, PH_VERSION))
        host_exit_with_error("the editor is of another version");
    h->threads = message.handshake.threads;
    h->history_bytes = message.handshake.history_bytes;
    h->shared = (host_memory *)message_map_attachment(&h->channel, true).data;
    h->journal = os_channel_read_descriptor(&h->channel);
    h->levels = os_channel_read_descriptor(&h->channel);
    if (!h->shared) host_exit_with_error("can't map the memory for frames");
    h->shared->status.pid = os_get_process_id();
}

static bool has_no_message(void *context) {
    os_channel *channel = context;
    return channel->in_consumed == channel->in.size && !os_channel_receive(channel) &&
           !channel->disconnected;
}

static void handle_messages(host *h) {
    host_message message;
    while (!h->stopping && message_receive(&h->channel, TO_HOST, &h->message_arena, &message))
        handle_message(h, &message);
    if (h->channel.corrupt) host_exit_with_error("a message from the editor is malformed");
    h->stopping |= h->channel.disconnected;
}

static void wait_for_work(host *h) {
    host_set_activity(h, ACTIVITY_WAITING);
    if (h->needs_warm_up && get_status(h).state == PH_EDITING) {
        os_channel_wait(&h->channel, -1, WARM_UP_DELAY_SECONDS);
        if (!has_no_message(&h->channel)) return;
        ph_session_warm_up(h->session);
        if (h->game_types.size > 0)
            ph_session_warm_up_components(h->session, ph_buffer_bytes(&h->game_types));
        os_prefault_heap(has_no_message, &h->channel);
        h->needs_warm_up = false;
        return; // to handle any message received meanwhile
    }
    os_channel_wait(&h->channel, -1, fmin(seconds_until_work(h), files_seconds_until_poll(h)));
}

_Noreturn void host_serve(host *h, int socket) {
    h->channel = os_channel_open(socket);
    h->frame_consumed = true;
    receive_handshake(h);
    os_allow_debuggers();
    os_record_crashes(&h->shared->status.crash, NULL);
    os_prefault_heap(has_no_message, &h->channel);

    for (handle_messages(h); !h->stopping; handle_messages(h)) {
        files_poll_if_due(h);
        publish_state(h);
        if (h->remaining_steps > 0) {
            step_slice(h);
        } else if (seconds_until_work(h) <= 0) {
            advance_session(h, os_now() - h->advance_time);
        }
        publish_state(h);
        player_store_settings(h, false);
        wait_for_work(h);
    }
    if (h->session) ph_session_stop(h->session, NULL);
    player_store_settings(h, true);
    while (os_channel_get_backlog(&h->channel) > 0 && !h->channel.disconnected) {
        os_channel_wait(&h->channel, -1, (double)INFINITY);
    }
    os_record_crashes(NULL, NULL);
    exit(EXIT_SUCCESS);
}
