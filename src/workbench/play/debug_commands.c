// `compare` and `debug_tick`: queries that need more from the editor than their parameters.
#include "base/strings.h"
#include "platform/file_io.h"
#include "workbench/build/source_snapshots.h"
#include "workbench/external_tools.h"
#include "workbench/play/play_internal.h"

#include <ctype.h>
#include <inttypes.h>

// The template's launch configuration for VS Code has these paths too.
#define SCRIPT_PATH "build/debug-tick.gdb"
#define PROGRAM_LINK_PATH "build/debug-tick.program"

static void add_parameter(command_job *job, const char *name, uint64_t count) {
    job->params = table_with(&job->arena, job->params, (ph_member)MEMBER(name, count_value(count)));
}

void handle_compare(ph_workbench *workbench, command_job *job) {
    if (!workbench->status.can_restore_future) {
        job_reject(job, PH_MISSING,
                   "there is no old run to compare with; seek back, and then reload or edit");
        return;
    }
    add_parameter(job, "branch_tick",
                  PH_MAX(workbench->play->timeline.branch_tick, workbench->status.first_tick));
    handle_query(workbench, job);
}

// The GDB script

static const char *format_project_path(const ph_workbench *workbench, const char *path,
                                       ph_arena *arena) {
    const char *root = os_resolve_path(arena, ph_scene_project(workbench->scene)->root);
    return ph_arena_format(arena, "%s/%s", root, path);
}

// Whether `text` can be a GDB command's argument between double quotes, as it is. Some of these
// texts come from the game's process, and none may end the argument or the line.
static bool is_quotable(const char *text) {
    for (const char *c = text; *c; c++) {
        if (iscntrl((unsigned char)*c) || strchr("\"\\", *c)) return false;
    }
    return text[0] != '\0';
}

PH_PRINTF(2, 3) static void add_line(ph_buffer *script, const char *format, ...) {
    char line[3 * PATH_MAX];
    WITH_ARGUMENTS(text_vformat(line, sizeof line, format, arguments));
    ph_buffer_append(script, line, strlen(line));
    ph_buffer_append(script, "\n", 1);
}

static void add_source_substitutions(ph_buffer *script, const generations *all, uint32_t number,
                                     ph_arena *arena) {
    source_snapshot_list outdated = snapshots_list_outdated(all->directory, number, arena);
    for (uint32_t i = 0; i < outdated.count; i++) {
        const source_snapshot *source = &outdated.items[i];
        if (!is_quotable(source->path) || !is_quotable(source->copy_path)) continue;
        add_line(script, "set substitute-path \"%s\" \"%s\"", source->path, source->copy_path);
    }
    ARRAY_FREE(outdated);
}

// The first one that is hit deletes them all.
static void add_breakpoints(ph_buffer *script, ph_value breakpoints) {
    for (uint32_t i = 0; i < breakpoints.count; i++) {
        const ph_value *breakpoint = &breakpoints.items[i];
        const char *file = get_text(breakpoint, "file");
        const char *function = get_text(breakpoint, "function");
        if (is_quotable(file) && is_quotable(function)) {
            add_line(script, "break -source \"%s\" -function \"%s\"", file, function);
        } else {
            add_line(script, "break *0x%" PRIx64, get_count_or(breakpoint, "address", 0));
        }
        if (i == 0) add_line(script, "set $playhead_first = $bpnum");
    }
    add_line(script, "set $playhead_last = $bpnum\n"
                     "commands $playhead_first-$playhead_last\n"
                     "delete $playhead_first-$playhead_last\n"
                     "end");
}

// `copy` is the worker's result.
static ph_status write_script(const ph_workbench *workbench, const char *path, const ph_value *copy,
                              ph_arena *arena, ph_error *err) {
    const uint32_t number = (uint32_t)get_count_or(copy, "generation", 0);
    ph_buffer script = {0};
    add_line(&script, "# Written by Playhead, for tick %" PRIu64 " in generation %u.",
             get_count_or(copy, "tick", 0), number);
    add_source_substitutions(&script, &workbench->code.generations, number, arena);
    add_line(&script, "attach %" PRIu64, get_count_or(copy, "pid", 0));
    add_breakpoints(&script, get_array(copy, "breakpoints"));
    os_remove(path); // so that a symbolic link is not followed
    const ph_status status = os_write_file(path, ph_buffer_bytes(&script), err);
    ph_buffer_free(&script);
    return status;
}

// VS Code needs the path of an executable, although GDB finds it by itself.
static void link_host_program(const ph_workbench *workbench, ph_arena *arena) {
    const char *path = format_project_path(workbench, PROGRAM_LINK_PATH, arena);
    os_remove(path);
    os_create_symlink(os_resolve_path(arena, workbench->code.host_program), path);
}

void debug_finish_query(play *p) {
    query_state *query = &p->query;
    ph_arena *arena = &query->arena;
    const char *path = format_project_path(p->workbench, SCRIPT_PATH, arena);
    query->error.code = write_script(p->workbench, path, &query->result, arena, &query->error);
    if (query->error.code != PH_OK) return;
    p->has_debug_script = true;
    link_host_program(p->workbench, arena);
    query->result = table_with(arena, table_without(arena, query->result, "breakpoints"),
                               (ph_member)MEMBER("script", ph_value_text(path)));
    log_format(&p->workbench->log, PH_FROM_EDITOR, PH_INFO,
               "A copy of tick %" PRIu64 " waits for: gdb -x %s -ex continue",
               get_count_or(&query->result, "tick", 0), path);
}

// Its pid is about to become stale.
void debug_remove_script(play *p) {
    if (!p->has_debug_script) return;
    ph_arena arena = {0};
    os_remove(format_project_path(p->workbench, SCRIPT_PATH, &arena));
    ph_arena_free(&arena);
    p->has_debug_script = false;
}

// After a crash or a hang, the play shows the tick before the one that failed.
static uint64_t get_default_tick(const ph_workbench_status *status) {
    if (status->fault.kind && status->fault.tick == status->tick + 1) return status->fault.tick;
    return PH_MAX(status->tick, status->first_tick + 1);
}

void handle_debug_tick(ph_workbench *workbench, command_job *job) {
    const ph_workbench_status *status = &workbench->status;
    play *p = workbench->play;
    if (!p->code.running) {
        job_reject(job, PH_WRONG_STATE, "this play runs no game code");
        return;
    }
    if (!get_text(&job->params, "target")[0]) {
        const uint64_t tick = get_count_or(&job->params, "tick", get_default_tick(status));
        if (tick <= status->first_tick || tick > status->last_tick + 1) {
            job_reject_key(job, "tick", PH_OUT_OF_RANGE,
                           "got tick %" PRIu64 ", expected %" PRIu64 " to %" PRIu64, tick,
                           status->first_tick + 1, status->last_tick + 1);
            return;
        }
        add_parameter(job, "tick", tick);
        add_parameter(job, "newest_generation", p->code.running->number);
    }
    debug_remove_script(p);
    handle_query(workbench, job);
}

void handle_open_debugger(ph_workbench *workbench, command_job *job) {
    const char *script = format_project_path(workbench, SCRIPT_PATH, &job->arena);
    const char *const arguments[] = {"gdb", "-q", "-x", script, "-ex", "continue", NULL};
    const char *search_path = getenv("PATH");
    ph_error err;
    if (!workbench->play->has_debug_script) {
        job_reject(job, PH_WRONG_STATE, "no copy waits for a debugger; send `debug_tick` first");
    } else if (!os_find_program(&job->arena, "gdb", search_path ? search_path : "")) {
        job_reject(job, PH_UNAVAILABLE, "gdb is not in PATH; install it");
    } else if (tools_run_in_terminal((tool_launcher){workbench->loop, &workbench->log}, arguments,
                                     &err) != PH_OK) {
        job_fail(job, &err);
    } else {
        workbench_reply_status(workbench, job);
    }
}
