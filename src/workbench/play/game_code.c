#include "workbench/play/game_code.h"

#include "base/strings.h"
#include "workbench/build/types_cache.h"
#include "workbench/play/play_internal.h"
#include "workbench/play/program_detection.h"

#include <playhead/describe.h>
#include <playhead/monitor.h>

#define MAX_QUICK_TICK_SECONDS 0.003
// The follow-up and the watcher's scan would delay the swap and the new code's first frame.
#define FOLLOW_UP_DELAY_SECONDS 0.05
enum { SAMPLED_TICK_COUNT = 60 };

static void cancel_follow_up(code_state *code) {
    build_destroy(&code->follow_up);
    os_timer_destroy(&code->follow_up_timer);
    code->needs_follow_up = false;
}

void code_close(ph_workbench *workbench) {
    code_state *code = &workbench->code;
    build_destroy(&code->build);
    cancel_follow_up(code);
    source_watch_stop(&code->watch);
    generations_close(&code->generations);
    ph_problems_free(&code->setup.problems);
    ph_problems_free(&code->problems);
    ph_arena_free(&code->types_arena);
    system_descriptions_free(&workbench->types.systems);
    free(code->project);
    free(code->host_program);
}

void code_set_types(ph_workbench *workbench, const ph_game *built) {
    user_types *types = &workbench->types;
    types->built = built;
    types->combined = built ? *built : (ph_game){.version = PH_GAME_VERSION};
    system_descriptions_add_components(&types->systems, &types->combined);
    workbench->game_types = built || types->systems.all.count > 0 ? &types->combined : NULL;
}

bool workbench_has_sdl_game(const ph_workbench *workbench) {
    const ph_game *built = workbench->types.built;
    return workbench->code.setup.is_sdl_game ||
           (built && built->state && text_equal(built->state->name, "sdl_program"));
}

void code_publish_types(ph_workbench *workbench, const generation *published) {
    code_state *code = &workbench->code;
    // An edit prepared against other code may refer to a different field. A project's first Play
    // replaces no code.
    const bool is_first_play =
        !code->shown_digest && workbench->play && workbench->play->phase == PLAY_BUILDING;
    if (published->digest != code->shown_digest && !is_first_play) workbench->status.revision++;
    code->shown_digest = published->digest;
    ph_arena *arena = &code->types_arena;
    ph_arena_reset(arena);
    code_set_types(workbench, ph_game_decode(ph_buffer_bytes(&published->types), arena, NULL));
    editing_follow_types(workbench);
}

static void switch_project(ph_workbench *workbench, const ph_project *project) {
    code_state *code = &workbench->code;
    code_cancel_build(workbench);
    cancel_follow_up(code);
    source_watch_stop(&code->watch);
    generations_close(&code->generations);
    doctor_diagnose(project, &code->setup);
    for (uint32_t i = 0; i < code->setup.problems.count; i++) {
        const ph_problem *problem = &code->setup.problems.items[i];
        log_error(&workbench->log, PH_FROM_BUILD, problem->severity, &problem->error);
    }
    ph_arena_reset(&code->types_arena);
    cmake_project opened;
    const bool has_code = project->game_target &&
                          cmake_project_open(&opened, project, &code->types_arena, NULL) == PH_OK;
    const cached_types cached = has_code ? types_cache_read(&opened) : (cached_types){0};
    code_set_types(workbench, cached.game);
    code->shown_digest = cached.module_digest;
}

void code_update_project(ph_workbench *workbench) {
    if (workbench->play) return;
    const ph_project *project = ph_scene_project(workbench->scene);
    code_state *code = &workbench->code;
    ph_arena arena = {0};
    const char *name = ph_arena_format(&arena, "%s\n%s\n%s", project->root,
                                       project->game_target ? project->game_target : "",
                                       project->game_preset ? project->game_preset : "");
    if (!code->project || !text_equal(code->project, name)) {
        free(code->project);
        code->project = text_duplicate(name);
        switch_project(workbench, project);
    }
    ph_arena_free(&arena);
}

// Building

static void update_build_status(ph_workbench *workbench) {
    const build *b = workbench->code.build ? workbench->code.build : workbench->launch.build;
    ph_workbench_status *status = &workbench->status;
    if (b || status->building) status->progress = b ? build_progress(b) : NULL;
    workbench->has_changed |= status->building != (b != NULL);
    status->building = b != NULL;
}

static void run_build_callback(ph_workbench *workbench) {
    command_job *job = job_detach(&workbench->code.job);
    if (job) workbench->code.callback(workbench, job);
}

void code_cancel_build(ph_workbench *workbench) {
    code_state *code = &workbench->code;
    build_destroy(&code->build);
    code->needs_build = code->only_configures = false;
    update_build_status(workbench);
    job_cancel(code->job, "the build was cancelled");
    run_build_callback(workbench);
}

static void accept_build_result(ph_workbench *workbench, const build_result *result) {
    code_state *code = &workbench->code;
    code->phases.compile = result->compile_seconds;
    code->phases.probe = result->probe_seconds;
    play *p = workbench->play;
    if (p && p->code.running) {
        p->code.needs_swap = true;
        p->code.swap_sources_digest = result->sources_digest;
    } else {
        code_publish_types(workbench, code->generations.newest);
    }
}

const ph_problems *ph_workbench_build_problems(const ph_workbench *workbench) {
    return &workbench->code.problems;
}

void code_fail_build_job(command_job *job, const ph_error *err, const build_result *result) {
    job_fail(job, err);
    job->result = TABLE(&job->arena, MEMBER("diagnostics", result->diagnostics));
    job->is_logged = true;
}

static void on_follow_up_timer(void *context) {
    code_state *code = context;
    os_timer_destroy(&code->follow_up_timer);
    code->needs_follow_up = code->watch.has_changes = true;
}

static void finish_build_if_done(ph_workbench *workbench) {
    code_state *code = &workbench->code;
    const build_result *result = code->build ? build_get_result(code->build) : NULL;
    if (!result) return;
    // If another build is queued, the job was submitted after this one started, and waits for that
    // one.
    command_job *job = code->needs_build ? NULL : code->job;
    ph_problems_free(&code->problems);
    code->problems = build_move_problems(code->build);
    code->sources_digest = result->sources_digest;
    const bool has_run = !result->was_skipped;
    if (result->is_quick && result->error.code == PH_OK) {
        code->follow_up_timer = os_timer_create(workbench->loop, on_follow_up_timer, code);
        os_timer_set(code->follow_up_timer, FOLLOW_UP_DELAY_SECONDS);
    } else {
        code->watch.has_changes |= has_run; // CMake may list new source files
    }
    if (result->error.code == PH_OK) {
        if (result->has_code) accept_build_result(workbench, result);
    } else if (job) {
        code_fail_build_job(job, &result->error, result);
    }
    build_destroy(&code->build);
    if (has_run && code->setup.problems.count > 0) {
        doctor_diagnose(ph_scene_project(workbench->scene), &code->setup);
    }
    update_build_status(workbench);
    if (job) run_build_callback(workbench);
}

// Unoptimized code must not slow the play, and `replay_input` runs all of its ticks again. Only a
// caller that watches expects a build that it did not request, which holds the lock until the loop
// runs.
static bool can_afford_quick_build(const ph_workbench *workbench) {
    const command_job *job = workbench->code.job;
    if (!workbench->status.watching ||
        (job && job->command == &command_table[COMMAND_REPLAY_INPUT]))
        return false;
    const timeline_branch *branch = &workbench->play->timeline.current;
    const uint32_t count = PH_MIN(branch->ticks.count, SAMPLED_TICK_COUNT);
    double seconds = 0;
    for (uint32_t i = branch->ticks.count - count; i < branch->ticks.count; i++)
        seconds += (double)branch->ticks.items[i].seconds;
    return seconds <= MAX_QUICK_TICK_SECONDS * count;
}

static build *start_build(ph_workbench *workbench, build_goal goal) {
    code_state *code = &workbench->code;
    const bool is_reload = goal == BUILD_MODULE && workbench->play && workbench->play->code.running;
    return build_start(&(build_desc){.loop = workbench->loop,
                                     .log = &workbench->log,
                                     .project = ph_scene_project(workbench->scene),
                                     .goal = goal,
                                     .host_program = code->host_program,
                                     .generations = &code->generations,
                                     .may_be_quick = is_reload && can_afford_quick_build(workbench),
                                     .is_reload = is_reload,
                                     .sources_digest = code->sources_digest});
}

static void finish_follow_up_if_done(ph_workbench *workbench) {
    code_state *code = &workbench->code;
    const build_result *result = code->follow_up ? build_get_result(code->follow_up) : NULL;
    if (!result) return;
    if (result->error.code != PH_OK) {
        ph_problems_free(&code->problems);
        code->problems = build_move_problems(code->follow_up);
        workbench->has_changed = true;
    }
    build_destroy(&code->follow_up);
}

void code_update_build(ph_workbench *workbench) {
    code_state *code = &workbench->code;
    finish_build_if_done(workbench);
    finish_follow_up_if_done(workbench);
    if (!code->build && !code->follow_up && code->needs_build) {
        cancel_follow_up(code);
        code->build =
            start_build(workbench, code->only_configures ? BUILD_CONFIGURE_ONLY : BUILD_MODULE);
        code->needs_build = code->only_configures = false;
        finish_build_if_done(workbench);
    }
    const play *p = workbench->play;
    if (code->needs_follow_up && !code->build && !(p && (p->code.needs_swap || p->code.incoming))) {
        code->needs_follow_up = false;
        code->follow_up = start_build(workbench, BUILD_FOLLOW_UP);
    }
    update_build_status(workbench);
}

void code_build(ph_workbench *workbench, command_job *job, build_callback *callback) {
    code_state *code = &workbench->code;
    if (code->follow_up && !source_watch_has_digest(workbench, code->sources_digest))
        build_destroy(&code->follow_up);
    code->needs_build = true;
    if (job) {
        code->job = job;
        code->callback = callback;
    }
    code_update_build(workbench);
}
