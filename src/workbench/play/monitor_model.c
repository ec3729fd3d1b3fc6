// A play's details and timing, read from the host's shared status.
#include "base/strings.h"
#include "platform/file_io.h"
#include "workbench/play/play_internal.h"

static float sanitize_seconds(float seconds) {
    return isfinite(seconds) && seconds > 0 ? seconds : 0;
}

void ph_workbench_timing(const ph_workbench *workbench, ph_timing *timing) {
    *timing = (ph_timing){0};
    const shared_status *host_status = supervisor_get_status(workbench->supervisor);
    if (!host_status) return;
    const ph_timing shared = host_status->timing;
    timing->target_seconds = sanitize_seconds(shared.target_seconds);
    timing->dropped_seconds = sanitize_seconds(shared.dropped_seconds);
    timing->frame_count = PH_MIN(shared.frame_count, PH_TIMED_FRAMES);
    for (uint32_t i = 0; i < timing->frame_count; i++) {
        const ph_timed_frame *frame =
            &shared.frames[(shared.frame_count - timing->frame_count + i) % PH_TIMED_FRAMES];
        timing->frames[i] = (ph_timed_frame){
            sanitize_seconds(frame->interval_seconds), sanitize_seconds(frame->late_seconds),
            sanitize_seconds(frame->work_seconds), sanitize_seconds(frame->dropped_seconds),
            frame->ticks};
    }
    timing->system_count = PH_MIN(shared.system_count, PH_TIMED_SYSTEMS);
    for (uint32_t i = 0; i < timing->system_count; i++) {
        ph_timed_system *system = &timing->systems[i];
        memcpy(system->name, shared.systems[i].name, sizeof system->name - 1);
        system->seconds = sanitize_seconds(shared.systems[i].seconds);
    }
}

void handle_timing(ph_workbench *workbench, command_job *job) {
    ph_timing timing;
    ph_workbench_timing(workbench, &timing);
    ph_value frames[PH_TIMED_FRAMES];
    for (uint32_t i = 0; i < timing.frame_count; i++) {
        const ph_timed_frame *frame = &timing.frames[i];
        frames[i] = TABLE(&job->arena, MEMBER("interval", ph_value_float(frame->interval_seconds)),
                          MEMBER("late", ph_value_float(frame->late_seconds)),
                          MEMBER("work", ph_value_float(frame->work_seconds)),
                          MEMBER("dropped", ph_value_float(frame->dropped_seconds)),
                          MEMBER("ticks", count_value(frame->ticks)));
    }
    ph_member systems[PH_TIMED_SYSTEMS];
    for (uint32_t i = 0; i < timing.system_count; i++) {
        const ph_timed_system *system = &timing.systems[i];
        systems[i] = (ph_member)MEMBER(system->name, ph_value_float(system->seconds));
    }
    job_succeed(job, TABLE(&job->arena, MEMBER("target", ph_value_float(timing.target_seconds)),
                           MEMBER("dropped", ph_value_float(timing.dropped_seconds)),
                           MEMBER("frames", ph_value_array(frames, timing.frame_count)),
                           MEMBER("systems", ph_value_table(systems, timing.system_count))));
}

static ph_value usage_to_value(heap_usage usage, ph_arena *arena) {
    return TABLE(arena, MEMBER("blocks", count_value(usage.blocks)),
                 MEMBER("bytes", count_value(usage.bytes)));
}

static ph_value phases_to_value(const code_phases *phases, ph_arena *arena) {
    return TABLE(arena, MEMBER("compile", ph_value_float((float)phases->compile)),
                 MEMBER("probe", ph_value_float((float)phases->probe)),
                 MEMBER("load", ph_value_float((float)phases->load)),
                 MEMBER("swap", ph_value_float((float)phases->swap)));
}

ph_value ph_workbench_details(const ph_workbench *workbench, ph_arena *arena) {
    static const shared_status none;
    const shared_status *host_status = supervisor_get_status(workbench->supervisor);
    if (!host_status) host_status = &none;
    const code_state *code = &workbench->code;
    const char *const *argv = supervisor_command_line(workbench->supervisor, arena);
    uint32_t argc = 0;
    while (argv[argc]) argc++;
    const generation *running = workbench->play ? workbench->play->code.running : NULL;
    const char *module =
        running ? generations_get_path(&code->generations, running->number, "so", arena) : "";
    return TABLE(arena, MEMBER("version", ph_value_text(PH_VERSION)),
                 MEMBER("sdk", ph_value_text(os_install_prefix(arena))),
                 MEMBER("project", ph_value_text(ph_scene_project(workbench->scene)->root)),
                 MEMBER("session", integer_or_null((int64_t)workbench->status.session)),
                 MEMBER("host_pid", integer_or_null(host_status->pid)),
                 MEMBER("command_line", texts_value(argv, argc, arena)),
                 MEMBER("folder", text_or_null(os_realpath(arena, "."))),
                 MEMBER("generation", count_value(workbench->status.generation)),
                 MEMBER("module", text_or_null(module)),
                 MEMBER("generations_kept", count_value(code->generations.list.count)),
                 MEMBER("phases", phases_to_value(&code->phases, arena)),
                 MEMBER("leases", count_value(host_status->leases)),
                 MEMBER("allocated", usage_to_value(host_status->allocated, arena)));
}

static void reply_details(ph_workbench *workbench, command_job *job, ph_value unused) {
    (void)unused;
    job_succeed(job, ph_workbench_details(workbench, &job->arena));
}

void handle_details(ph_workbench *workbench, command_job *job) {
    watchdog_check_host(workbench->play);
    if (workbench->status.hung || workbench->status.in_debugger) {
        reply_details(workbench, job, (ph_value){0});
    } else { // a paused host counts its leases only when it is woken
        play_request(workbench, job, &(host_request){.kind = REQUEST_FRAME}, reply_details);
    }
}
