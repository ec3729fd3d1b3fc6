// Commands that build, reload and watch the game's code, and diagnose the build setup.
#include "workbench/play/play_internal.h"

bool code_check_present(ph_workbench *workbench, command_job *job) {
    if (ph_scene_project(workbench->scene)->game_target) return true;
    job_reject_key(job, "game.target", PH_MISSING,
                   "the project has no game code; project.toml would name its target");
    return false;
}

void handle_reload(ph_workbench *workbench, command_job *job) {
    if (!code_check_present(workbench, job)) return;
    if (!get_bool(&job->params, "wait")) {
        code_build(workbench, NULL, NULL);
        workbench_reply_status(workbench, job);
    } else if (watchdog_check_debugger(workbench->play, job)) {
        code_build(workbench, job, swap_await);
    }
}

void handle_cancel_build(ph_workbench *workbench, command_job *job) {
    launch_cancel(workbench);
    code_cancel_build(workbench);
    workbench_reply_status(workbench, job);
}

void handle_watch(ph_workbench *workbench, command_job *job) {
    ph_error err;
    const bool watches = get_bool(&job->params, "on");
    if (watches && source_watch_check(workbench, &err) != PH_OK) {
        job_fail(job, &err);
        return;
    }
    workbench->status.watching = watches;
    workbench_reply_status(workbench, job);
}

static void reply_diagnosis(ph_workbench *workbench, command_job *job) {
    build_diagnosis *d = &workbench->code.setup;
    doctor_diagnose(ph_scene_project(workbench->scene), d);
    if (job->finished) return;
    ph_value *items = PH_ARENA_NEW(&job->arena, ph_value, d->problems.count);
    for (uint32_t i = 0; i < d->problems.count; i++) {
        const ph_problem *problem = &d->problems.items[i];
        const char *severity = problem->severity == PH_ERROR ? "error" : "warning";
        items[i] = TABLE(&job->arena, MEMBER("severity", ph_value_text(severity)),
                         MEMBER("file", text_or_null(problem->error.file)),
                         MEMBER("message", ph_value_text(problem->error.message)));
    }
    job_succeed(job,
                TABLE(&job->arena, MEMBER("problems", ph_value_array(items, d->problems.count)),
                      MEMBER("can_repair", ph_value_bool(doctor_can_repair(d)))));
}

void handle_doctor(ph_workbench *workbench, command_job *job) {
    const ph_project *project = ph_scene_project(workbench->scene);
    code_state *code = &workbench->code;
    if (!get_bool(&job->params, "repair") || !project->game_target) {
        reply_diagnosis(workbench, job);
        return;
    }
    if (workbench->play || code->build) {
        job_reject(job, PH_WRONG_STATE, "nothing is repaired during a play or a build; stop first");
        return;
    }
    ph_error err;
    doctor_diagnose(project, &code->setup);
    if (doctor_repair(project, &code->setup, &err) != PH_OK) {
        job_fail(job, &err);
        return;
    }
    code->only_configures = true;
    code_build(workbench, job, reply_diagnosis);
}

const ph_problems *ph_workbench_setup(const ph_workbench *workbench, bool *can_repair) {
    *can_repair = doctor_can_repair(&workbench->code.setup);
    return &workbench->code.setup.problems;
}
