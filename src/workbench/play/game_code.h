// The game's code: building it in the background, and watching its sources.
#ifndef PH_GAME_CODE_H
#define PH_GAME_CODE_H

#include "platform/file_watcher.h"
#include "protocol/system_descriptions.h"
#include "workbench/build/build_checks.h"
#include "workbench/build/game_build.h"
#include "workbench/rpc/command_dispatch.h"

// If the build failed or was cancelled, the job has been finished with that error.
typedef void build_callback(ph_workbench *workbench, command_job *job);

typedef struct source_watch {
    os_file_watcher *watcher; // from the first play that is watched
    os_timer *debounce_timer;
    bool has_changes;
    ph_arena arena;
    sources watched;       // of the latest scan
    ph_status problem;     // the last one that was logged
    uint32_t cancel_count; // of consecutive builds that a save has cancelled
} source_watch;

// Of the latest build and the latest swap, in seconds.
typedef struct code_phases {
    double compile, probe, load, swap;
} code_phases;

// The parts of the workbench's `game_types`.
typedef struct user_types {
    const ph_game *built;        // NULL until a build has described the game
    system_descriptions systems; // of the latest play's plugins
    ph_game combined;
} user_types;

typedef struct code_state {
    char *host_program;
    char *project; // the root, target and preset that identify the open project
    build_diagnosis setup;
    generations generations;
    ph_arena types_arena;

    build *build;
    build *follow_up; // of a quick build; another build waits for it, unless a source has changed
    os_timer *follow_up_timer; // from the end of a quick build until its follow-up is due
    ph_problems problems;      // of the last one that finished
    bool needs_build;          // after the current one, if any
    bool only_configures, needs_follow_up;
    command_job *job; // waiting for a build
    build_callback *callback;
    uint64_t sources_digest; // as the latest build found them

    uint64_t shown_digest; // of the module whose types are shown; 0: none

    source_watch watch;
    code_phases phases;
} code_state;

// game_code.c

void code_close(ph_workbench *workbench);
// Call when the scene changes. For another project it examines the set-up and reads cached types.
void code_update_project(ph_workbench *workbench);
// Starts and finishes builds.
void code_update_build(ph_workbench *workbench);

// Requests a build that starts after this call. During play its result is swapped in. `job` and
// `callback` may be NULL.
void code_build(ph_workbench *workbench, command_job *job, build_callback *callback);
void code_cancel_build(ph_workbench *workbench);
// Fails `job` with `err`, which is already logged, and the build's diagnostics.
void code_fail_build_job(command_job *job, const ph_error *err, const build_result *result);
// Sets the workbench's `game_types`. `built` may be NULL, and must stay valid until the next call.
void code_set_types(ph_workbench *workbench, const ph_game *built);
void code_publish_types(ph_workbench *workbench, const generation *published);

// code_commands.c

// False, once it has rejected the job, if the project has no game code.
bool code_check_present(ph_workbench *workbench, command_job *job);

// source_watch.c

// Whether the project can be watched.
ph_status source_watch_check(ph_workbench *workbench, ph_error *err);
// Whether the sources on disk have that digest.
bool source_watch_has_digest(ph_workbench *workbench, uint64_t digest);
// Requests a build if the sources differ from the latest build's.
void source_watch_update(ph_workbench *workbench);
void source_watch_stop(source_watch *watch);

#endif
