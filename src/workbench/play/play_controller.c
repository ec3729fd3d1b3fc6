#include "workbench/play/play_internal.h"

#include "platform/real_time.h"
#include "protocol/status_fields.h"
#include "workbench/document/tile_edits.h"

#include <playhead/tiles.h>

#include <time.h>

bool play_is_running(const play *p) { return p && p->phase == PLAY_RUNNING; }

timeline *play_get_timeline(play *p) { return &p->timeline; }

free_view *play_get_view(play *p) { return &p->view; }

void play_reply_status(ph_workbench *workbench, command_job *job, ph_value result) {
    (void)result;
    workbench_reply_status(workbench, job);
}

static void reply_result(ph_workbench *workbench, command_job *job, ph_value result) {
    (void)workbench;
    job_succeed(job, result);
}

// Stopping

static void destroy_play(play *p) {
    command_job *const jobs[] = {p->job, p->code.swap_job, p->track_job, p->query.job};
    for (size_t i = 0; i < PH_COUNT(jobs); i++) job_cancel(jobs[i], "the play was stopped");
    os_timer_destroy(&p->watchdog.timer);
    timeline_free(&p->timeline);
    query_state_free(&p->query);
    debug_remove_script(p);
    play_drop_preview(p);
    play_free_assets(p);
    content_free(&p->content);
    ph_recording_destroy(p->replay);
    ph_arena_free(&p->arena);
    free(p);
}

static void reset_status(ph_workbench_status *status, uint64_t authored_hash) {
    status_copy_reported(status, &(ph_workbench_status){.hash = authored_hash});
    status->host_pid = 0;
    status->session = 0;
    status->speed = 1;
    status->progress = status->level = NULL;
    status->starting = status->hung = status->in_debugger = status->needs_restart = false;
    status->querying = false;
    status->attached = false;
    status->fault = (ph_fault){0};
}

// Play never modifies the authored scene, so nothing needs restoring.
void play_stop(ph_workbench *workbench) {
    play *p = workbench->play;
    workbench->play = NULL;
    attach_cancel(workbench);
    supervisor_stop(workbench->supervisor);
    if (play_is_running(p)) workbench_frame_changed(workbench, true);
    code_cancel_build(workbench);
    if (p && p->code.running) {
        generations *all = &workbench->code.generations;
        if (p->code.running != all->newest) code_publish_types(workbench, all->newest);
        generations_release_all(all);
    }
    if (workbench->status.attached && workbench->code.generations.newest)
        code_publish_types(workbench, workbench->code.generations.newest);
    editing_leave_play(workbench);
    reset_status(&workbench->status,
                 workbench->authored ? ph_session_hash(workbench->authored) : 0);
    workbench->has_changed = true;
    if (p) destroy_play(p);
}

// Supervisor callbacks

static bool on_report(play *p, const host_report *report) {
    const ph_bytes frame = {supervisor_get_frame(p->supervisor), report->frame_size};
    if (frame.size > 0 && !play_receive_frame(p, report->scene_id, frame)) return false;
    p->phase = PLAY_RUNNING;
    status_copy_reported(p->status, &report->status);
    p->status->starting = false;
    p->status->host_pid = supervisor_get_status(p->supervisor)->pid;
    recovery_on_report(p, report->failure);
    timeline_on_report(&p->timeline);
    p->workbench->has_changed = true;
    return true;
}

static void finish_request(ph_workbench *workbench, command_job *job, const host_reply *reply,
                           play_callback *callback) {
    if (reply->error.code == PH_OK) {
        job->reply = reply;
        callback(workbench, job, reply->result);
    } else {
        job_fail(job, &reply->error);
    }
}

static void on_reply(play *p, const host_reply *reply) {
    const host_operation operation = p->operation;
    p->operation = OPERATION_NONE;
    if (operation == OPERATION_SWAP) {
        swap_finish(p, reply);
    } else if (operation == OPERATION_INPUT_REPLAY) {
        input_replay_finish(p, reply);
    } else if (operation == OPERATION_CONTENT) {
        content_finish(p, reply);
    } else if (operation != OPERATION_RECOVERY) {
        finish_request(p->workbench, job_detach(&p->job), reply, p->callback);
    } else if (reply->error.code != PH_OK) {
        recovery_abandon(p, &reply->error);
    }
}

static bool on_message(void *context, const host_message *message) {
    play *p = ((ph_workbench *)context)->play;
    switch (message->kind) {
    case MESSAGE_REPORT: return on_report(p, &message->report);
    case MESSAGE_REPLY: on_reply(p, &message->reply); break;
    case MESSAGE_RETIRED: swap_on_retired(p->workbench, message->generation); break;
    case MESSAGE_SAMPLES: timeline_add_samples(&p->timeline, &message->batch, false); break;
    case MESSAGE_INVALIDATED: timeline_invalidate(&p->timeline, message->invalidation); break;
    case MESSAGE_SYSTEM_TYPES:
        system_descriptions_decode(&p->workbench->types.systems, message->systems);
        code_set_types(p->workbench, p->workbench->types.built);
        break;
    default: return false;
    }
    return true;
}

// Starting

ph_value play_describe(const play *p, const generation *code, ph_arena *arena) {
    const ph_workbench_status *status = p->status;
    const ph_value backup =
        TABLE(arena, MEMBER("keyframes", count_value(supervisor_keyframe_count(p->supervisor))),
              MEMBER("has_replaced", ph_value_bool(status->can_restore_future)),
              MEMBER("loop_first", count_value(status->looping ? status->loop_first : 0)),
              MEMBER("loop_last", count_value(status->looping ? status->loop_last : 0)));
    return TABLE(arena, MEMBER("folder", text_or_null(p->workbench->code.generations.directory)),
                 MEMBER("generation", count_value(code ? code->number : 0)),
                 MEMBER("backup", backup));
}

static ph_status send_play_request(play *p, host_purpose purpose, const host_request *request,
                                   ph_error *err) {
    if (purpose == HOST_RECOVERS_PLAY) return supervisor_recover(p->supervisor, request, err);
    if (purpose == HOST_REPLAYS_INPUT) return supervisor_replay_input(p->supervisor, request, err);
    return supervisor_play(p->supervisor, request, p->replay ? p->replay->journal : NULL, err);
}

ph_status play_start_host(play *p, host_purpose purpose, ph_error *err) {
    static const host_operation operations[] = {[HOST_STARTS_PLAY] = OPERATION_JOB,
                                                [HOST_RECOVERS_PLAY] = OPERATION_RECOVERY,
                                                [HOST_REPLAYS_INPUT] = OPERATION_INPUT_REPLAY};
    const generation *code = purpose == HOST_REPLAYS_INPUT ? p->code.incoming : p->code.running;
    ph_status status = code ? generations_check(&p->workbench->code.generations, code, err) : PH_OK;
    if (status != PH_OK) return status;
    const ph_member members[] = {
        MEMBER("options", p->options),
        MEMBER("speed", ph_value_number(p->status->speed)),
        MEMBER("pause_when", p->query.pause_condition),
        MEMBER("recover", ph_value_bool(purpose == HOST_RECOVERS_PLAY)),
        MEMBER("replay", ph_value_bool(p->replay && purpose == HOST_STARTS_PLAY)),
        MEMBER("replay_input", ph_value_bool(purpose == HOST_REPLAYS_INPUT)),
        MEMBER("loop_first", count_value(p->status->looping ? p->status->loop_first : 0)),
        MEMBER("loop_last", count_value(p->status->looping ? p->status->loop_last : 0)),
        MEMBER("resume", ph_value_bool(p->recovery.resumes)),
        MEMBER("start_time", ph_value_integer(p->start_time_ns)),
        MEMBER("unsaved", content_collect_unsaved_texts(p, &p->arena)),
    };
    host_request request = {REQUEST_PLAY, .params = play_describe(p, code, &p->arena)};
    for (size_t i = 0; i < PH_COUNT(members); i++)
        request.params = table_with(&p->arena, request.params, members[i]);
    status = send_play_request(p, purpose, &request, err);
    if (status != PH_OK) return status;
    p->operation = operations[purpose];
    p->has_new_host = true;
    play_drop_preview(p);
    const ph_device_event *viewport = &p->workbench->play_resources.viewport;
    if (viewport->kind == PH_DEVICE_VIEWPORT) supervisor_feed(p->supervisor, viewport);
    watchdog_start(p);
    return PH_OK;
}

static void start_isolated_worker(void *context, tick_range range, int socket) {
    const play *p = context;
    ph_arena arena = {0};
    ph_value params = play_describe(p, p->code.running, &arena);
    params = table_with(&arena, params, (ph_member)MEMBER("first", count_value(range.first)));
    params = table_with(&arena, params, (ph_member)MEMBER("last", count_value(range.last)));
    supervisor_start_replay_worker(p->supervisor, WORKER_TIMELINE, p->timeline.watches,
                                   &(host_request){REQUEST_ISOLATED_REPLAY, .params = params},
                                   socket);
    ph_arena_free(&arena);
}

static void fail_to_start(play *p, const ph_error *err) {
    job_fail(job_detach(&p->job), err);
    play_stop(p->workbench);
}

static void start_when_ready(play *p) {
    ph_workbench *workbench = p->workbench;
    // The previous game must exit first: its stop may write a file that this one's start reads.
    if (p->code.running && supervisor_is_stopping(p->supervisor)) return;
    if (get_bool(&p->options, "debugger") && !supervisor_has_external(p->supervisor)) return;
    ph_error err;
    if (play_start_host(p, HOST_STARTS_PLAY, &err) != PH_OK) {
        fail_to_start(p, &err);
        return;
    }
    p->phase = PLAY_STARTING;
    timeline_init(&p->timeline, &(timeline_desc){workbench->loop, &workbench->log, p->supervisor,
                                                 p->status, p, start_isolated_worker});
    editing_enter_play(workbench);
    for (uint32_t i = 0; p->replay && i < p->replay->bookmark_count; i++) {
        const ph_bookmark *bookmark = &p->replay->bookmarks[i];
        annotation_set(&p->timeline.current.bookmarks, bookmark->tick, bookmark->name);
    }
    p->status->progress = NULL;
    p->status->session = ++workbench->play_resources.last_session_id;
    frame_reader_reset(&workbench->play_resources.frames, &workbench->authored_frame);
}

static ph_status listen_for_debugger(play *p, ph_error *err) {
    const char *root = ph_scene_project(p->workbench->scene)->root;
    const ph_status status = supervisor_accept_external(p->supervisor, root, err);
    if (status != PH_OK) return status;
    p->status->progress = ph_arena_format(&p->arena, "Waiting for: gdb --args %s --join %s",
                                          p->workbench->code.host_program, root);
    log_format(&p->workbench->log, PH_FROM_EDITOR, PH_INFO, "%s", p->status->progress);
    return PH_OK;
}

static void wait_for_host(play *p, command_job *job) {
    p->phase = PLAY_WAITING;
    p->job = job;
    p->callback = play_reply_status;
    p->request = (host_request){.kind = REQUEST_PLAY};
    ph_error err;
    if (get_bool(&p->options, "debugger") && listen_for_debugger(p, &err) != PH_OK) {
        fail_to_start(p, &err);
    } else {
        start_when_ready(p);
    }
}

static void on_built(ph_workbench *workbench, command_job *job) {
    if (job->finished) {
        play_stop(workbench);
        return;
    }
    play *p = workbench->play;
    p->code.running = workbench->code.generations.newest;
    p->code.running->in_play = true;
    p->status->generation = p->code.running->number;
    workbench->code.phases.load = workbench->code.phases.swap = 0;
    wait_for_host(p, job);
}

void play_start(ph_workbench *workbench, command_job *job, const ph_value *options,
                ph_recording *replay) {
    if (!replay && !workbench->status.attached && ph_scene_is_painted(workbench->scene)) {
        if (document_normalize_scene(workbench->editing.document, &job->error) != PH_OK) {
            job->finished = true;
            return;
        }
        editing_synchronize(workbench);
    }
    play *p = workbench->play = HEAP_NEW(play, 1);
    *p = (play){workbench, workbench->supervisor, &workbench->status, .replay = replay};
    // `options` may point into the resources' arena, so this copy comes first.
    p->options = ph_value_copy(&p->arena, options);
    play_resources *resources = &workbench->play_resources;
    ph_arena_reset(&resources->options_arena);
    resources->options = ph_value_copy(&resources->options_arena, &p->options);
    p->status->speed = get_number_or(&p->options, "speed", 1);
    p->status->starting = true;
    p->start_time_ns = os_get_file_time();
    content_init(p);
    recovery_clear_fault(p);
    if (ph_scene_project(workbench->scene)->game_target && !get_bool(&p->options, "simulate") &&
        !p->status->attached) {
        code_build(workbench, job, on_built);
    } else {
        wait_for_host(p, job);
    }
}

// Running

// New content goes first, so that a request sees every save that preceded it.
static void send_job(play *p) {
    content_update(p);
    if (p->operation != OPERATION_NONE || !p->job) return;
    p->operation = OPERATION_JOB;
    supervisor_request(p->supervisor, &p->request);
}

static void update_running_play(play *p) {
    send_job(p);
    // A replay worker exits with its host, so its remaining ticks must not be marked empty.
    if (p->operation >= OPERATION_REPLACEMENT) {
        p->timeline.worker_is_stale = true;
    } else {
        replay_update(&p->timeline);
        play_update_track_job(p);
        query_update(p);
    }
    p->workbench->has_changed |= p->timeline.has_changed;
    p->timeline.has_changed = false;
}

// Recovery and the build may each stop the play.
void play_update(ph_workbench *workbench) {
    if (workbench->play) input_replay_update(workbench->play);
    if (workbench->play && workbench->play->operation == OPERATION_REPLACEMENT)
        recovery_replace_host(workbench->play);
    code_update_build(workbench);
    play *p = workbench->play;
    if (!p) return;
    swap_update(p);
    source_watch_update(workbench);
    if (p->phase == PLAY_WAITING) {
        start_when_ready(p);
    } else if (p->phase == PLAY_RUNNING) {
        update_running_play(p);
    } else if (p->phase == PLAY_STARTING && p->operation == OPERATION_NONE) {
        play_stop(workbench); // the host replied without a session: the game failed to start
    }
}

void play_request(ph_workbench *workbench, command_job *job, const host_request *request,
                  play_callback *callback) {
    play *p = workbench->play;
    if (play_is_running(p)) {
        p->job = job;
        p->request = (host_request){request->kind, ph_value_copy(&job->arena, &request->params),
                                    request->edits};
        p->callback = callback;
        p->watchdog.max_edit_count = PH_MAX(p->watchdog.max_edit_count, request->edits.count);
        send_job(p);
    } else {
        const host_reply reply =
            request_run(workbench->authored, &workbench->request_state, request, &job->arena);
        finish_request(workbench, job, &reply, callback);
    }
}

// Sends the request of a FORWARDED row.
void play_forward(ph_workbench *workbench, command_job *job) {
    const command_desc *c = job->command;
    play_request(workbench, job, &(host_request){c->request, .params = job->params},
                 c->mutates == MUTATES_NOTHING ? reply_result : play_reply_status);
}

void ph_workbench_feed(ph_workbench *workbench, const ph_device_event *event) {
    if (event->kind == PH_DEVICE_VIEWPORT) workbench->play_resources.viewport = *event;
    supervisor_feed(workbench->supervisor, event);
}

uint32_t ph_workbench_take_sound(ph_workbench *workbench, ph_stereo *frames, uint32_t capacity) {
    supervisor *s = workbench->supervisor;
    if (!workbench->status.muted) return supervisor_read_sound(s, frames, capacity);
    for (uint32_t dropped = 0, count = 1; count > 0 && dropped < SOUND_RING_FRAMES;
         dropped += count)
        count = supervisor_read_sound(s, frames, capacity);
    return 0;
}

// The time in microseconds, so that ids differ from those of an earlier editor process.
static uint64_t make_first_session_id(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

void play_open(ph_workbench *workbench, const ph_workbench_desc *desc) {
    code_state *code = &workbench->code;
    code->host_program = text_duplicate(
        desc->host_program ? desc->host_program : build_default_host_program(&code->types_arena));
    workbench->status.watching = desc->watch;
    workbench->status.speed = 1;
    workbench->play_resources.last_session_id = make_first_session_id();
    workbench->supervisor =
        supervisor_create(&(supervisor_desc){.loop = workbench->loop,
                                             .log = &workbench->log,
                                             .generations = &code->generations,
                                             .host_program = code->host_program,
                                             .threads = desc->threads,
                                             .history_bytes = desc->history_bytes,
                                             .context = workbench,
                                             .on_message = on_message,
                                             .on_exit = recovery_on_exit});
}

void play_close(ph_workbench *workbench) {
    supervisor_destroy(workbench->supervisor);
    code_close(workbench);
    frame_reader_free(&workbench->play_resources.frames);
    ph_arena_free(&workbench->play_resources.options_arena);
    ph_arena_free(&workbench->play_resources.fault_arena);
}
