// Commands that start, control and stop a play.
#include "workbench/play/play_internal.h"

#include <playhead/scripted_input.h>

void handle_speed(ph_workbench *workbench, command_job *job) {
    workbench->status.speed = get_number_or(&job->params, "speed", 0);
    workbench->has_changed = true;
    play_forward(workbench, job);
}

void handle_key(ph_workbench *workbench, command_job *job) {
    uint32_t code;
    ph_error err;
    if (ph_key_find_code(get_text(&job->params, "name"), &code, &err) != PH_OK) {
        job_reject_key(job, "name", err.code, "%s", err.message);
        return;
    }
    job->params =
        table_with(&job->arena, job->params, (ph_member)MEMBER("code", count_value(code)));
    play_forward(workbench, job);
}

// The options store the camera's pose, so that a restart reuses it.
static ph_value add_view_option(ph_workbench *workbench, command_job *job) {
    const ph_camera camera = ph_workbench_camera(workbench);
    const ph_value view = TABLE(&job->arena, MEMBER("at", ROW_VALUE(&job->arena, camera.at)),
                                MEMBER("look_at", ROW_VALUE(&job->arena, camera.look_at)));
    return table_with(&job->arena, job->params, (ph_member)MEMBER("view", view));
}

void handle_play(ph_workbench *workbench, command_job *job) {
    if (!workbench->play) {
        const ph_value options =
            get_bool(&job->params, "from_view") ? add_view_option(workbench, job) : job->params;
        play_start(workbench, job, &options, NULL);
    } else {
        workbench_reply_status(workbench, job);
    }
}

void handle_stop(ph_workbench *workbench, command_job *job) {
    launch_cancel(workbench);
    play_stop(workbench);
    workbench_reply_status(workbench, job);
}

void handle_restart(ph_workbench *workbench, command_job *job) {
    play_stop(workbench);
    play_start(workbench, job, &workbench->play_resources.options, NULL);
}

void handle_mute(ph_workbench *workbench, command_job *job) {
    workbench->status.muted = get_bool(&job->params, "on");
    workbench_reply_status(workbench, job);
}

void handle_status(ph_workbench *workbench, command_job *job) {
    watchdog_check_host(workbench->play);
    workbench_reply_status(workbench, job);
}

static void finish_interrupt(ph_workbench *workbench, command_job *job, ph_value unused) {
    if (workbench->play) workbench->play->watchdog.is_interrupting = false;
    play_reply_status(workbench, job, unused);
}

// Finishes when the host, or its replacement, replies again.
void handle_interrupt(ph_workbench *workbench, command_job *job) {
    watchdog_check_host(workbench->play);
    if (workbench->status.in_debugger) {
        workbench->play->watchdog.is_interrupting = false;
        job_reject(job, PH_BUSY, "the game is stopped in a debugger; continue it there, or stop");
        return;
    }
    if (!job->has_overtaken) watchdog_interrupt(workbench);
    play_request(workbench, job, &(host_request){.kind = REQUEST_FRAME}, finish_interrupt);
}
