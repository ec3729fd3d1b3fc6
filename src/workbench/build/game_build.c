#include "workbench/build/game_build.h"

#include "base/strings.h"
#include "platform/file_io.h"
#include "platform/file_lock.h"
#include "platform/game_module.h"
#include "platform/process_tree.h"
#include "platform/real_time.h"
#include "protocol/host_messages.h"
#include "workbench/build/build_diagnostics.h"
#include "workbench/build/quick_build.h"
#include "workbench/build/source_record.h"
#include "workbench/build/types_cache.h"

#include <playhead/describe.h>

#include <errno.h>

#define LOCK_RETRY_SECONDS 0.01
enum { MAX_RESTARTS = 20 };

typedef ph_status build_step(build *b, ph_error *err);

struct build {
    build_desc desc;
    ph_arena arena;
    cmake_project project;
    diagnostics diagnostics;
    sources sources;
    cached_types cached;
    build_fingerprint *fingerprint; // from before the tool's run

    int lock; // concurrent builds in one directory would conflict
    os_timer *lock_timer;
    os_process *tool;
    bool has_tool_succeeded;
    build_step *next_step; // once the tool has exited
    uint32_t restart_count;
    bool has_set_quick_options;
    ARRAY(const char *) withheld_lines; // of a quick build or a follow-up, which may not be shown

    uint32_t number; // for the generation, if there is to be a new one
    generation *candidate;
    os_process *probe;
    int probe_gate; // closing it lets the probe load the candidate

    double start_time, compiled_time;
    bool is_finished;
    build_result result;
};

const char *build_default_host_program(ph_arena *arena) {
    return ph_arena_format(arena, "%s/bin/playhead-host", os_install_prefix(arena));
}

static void on_line(void *context, const char *line) {
    diagnostics_add_line(&((build *)context)->diagnostics, line);
}

static void withhold_line(void *context, const char *line) {
    build *b = context;
    ARRAY_PUSH(b->withheld_lines, ph_arena_format(&b->arena, "%s", line));
}

static void show_withheld_lines(build *b) {
    for (uint32_t i = 0; i < b->withheld_lines.count; i++) on_line(b, b->withheld_lines.items[i]);
    b->withheld_lines.count = 0;
}

static void end_tool(build *b) {
    os_process_terminate(&b->tool);
    if (b->has_set_quick_options) quick_build_end(&b->project);
    b->has_set_quick_options = false;
}

static void close_descriptor(int *descriptor) {
    os_close(*descriptor);
    *descriptor = -1;
}

static void drop_candidate(build *b) {
    if (b->candidate) b->candidate->in_play = false;
    b->candidate = NULL;
    if (b->desc.generations) generations_sweep(b->desc.generations);
}

static void release_resources(build *b) {
    end_tool(b);
    os_process_terminate(&b->probe);
    close_descriptor(&b->probe_gate);
    close_descriptor(&b->lock);
    os_timer_destroy(&b->lock_timer);
    build_fingerprint_destroy(&b->fingerprint);
    drop_candidate(b);
}

// The build finishes when a step fails or leaves nothing to wait for.
static void run_step(build *b, build_step *step) {
    ph_error err;
    if (step(b, &err) != PH_OK) {
        b->result.error = err;
        if (b->diagnostics.first_error.code == PH_OK) {
            log_error(b->desc.log, PH_FROM_BUILD, PH_ERROR, &err);
        }
    } else if (b->lock_timer || b->tool || (b->candidate && b->probe)) {
        return;
    }
    release_resources(b);
    b->is_finished = true;
    diagnostics *d = &b->diagnostics;
    if (b->result.error.code != PH_OK && d->problems.error_count == 0)
        ph_problems_add(&d->problems, PH_ERROR, &b->result.error);
    b->result.diagnostics = ph_value_array(d->found.items, d->found.count);
}

static ph_status report_failure(build *b, ph_error *err) {
    *err = b->diagnostics.first_error;
    if (err->code != PH_OK) return err->code;
    return ph_error_set(err, PH_BUILD_FAILED, "the game did not build; the log has the output");
}

static build_step acquire_lock, configure_and_compile, finish_configuring, finish_follow_up;

// What was built so far may mix two versions of `changed_path`, and so may its errors.
static ph_status restart_build(build *b, const char *changed_path, ph_error *err) {

    drop_candidate(b);
    diagnostics_free(&b->diagnostics);
    b->diagnostics = (diagnostics){.log = b->desc.log, .root = b->project.root};
    if (b->restart_count++ == MAX_RESTARTS) {
        return os_path_error(
            err, PH_CONFLICT, changed_path,
            "changed during each of %d builds; if the build writes it, list it in that "
            "command's BYPRODUCTS or write it to the build directory",
            MAX_RESTARTS + 1);
    }
    log_format(b->desc.log, PH_FROM_BUILD, PH_INFO, "%s changed during the build; building again",
               changed_path);
    cmake_project_read_presets(&b->project);
    return configure_and_compile(b, err);
}

// Probing

static ph_status accept_candidate(build *b, ph_bytes types, ph_error *err) {
    if (!ph_game_decode(types, &b->arena, err)) return err->code;
    if (b->candidate) {
        ph_buffer_append(&b->candidate->types, types.data, types.size);
        b->desc.generations->newest = b->candidate;
    }
    if (!build_progress(b)) { // the tool ran no command
        b->desc.generations->fingerprint = b->fingerprint;
        b->fingerprint = NULL;
    }
    b->result.probe_seconds = os_now() - b->compiled_time;
    const cached_types cached = {NULL, types, b->desc.generations->newest->digest,
                                 b->sources.digest};
    return types_cache_write(&b->project, &cached, err);
}

static ph_status finish_probe(build *b, ph_error *err) {
    const char *path = generations_get_path(b->desc.generations, b->number, "types", &b->arena);
    ph_buffer types = {0};
    ph_status status = os_read_file(path, &types, NULL);
    os_remove(path);
    const source_file *modified = sources_find_modified(&b->sources);
    if (modified) {
        status = restart_build(b, modified->path, err);
    } else if (status == PH_OK) {
        status = accept_candidate(b, ph_buffer_bytes(&types), err);
    } else {
        const ph_error *probe_error = &b->diagnostics.first_error;
        status = ph_error_set(err, PH_GAME_FAILED, "the new code was refused as it loaded: %s",
                              probe_error->code != PH_OK ? probe_error->message
                                                         : "it ended the process");
    }
    ph_buffer_free(&types);
    return status;
}

static ph_status report_probe_timeout(build *b, ph_error *err) {
    (void)b;
    return ph_error_set(err, PH_GAME_FAILED,
                        "the new code was refused: it had not loaded after %d s",
                        PROBE_TIMEOUT_SECONDS);
}

static void on_probe_exited(void *context, os_exit exit_status) {
    build *b = context;
    os_process_terminate(&b->probe);
    if (b->candidate)
        run_step(b, exit_status.signal == OS_SIGNAL_TIMEOUT ? report_probe_timeout : finish_probe);
}

static ph_status start_probe(build *b, ph_error *err) {
    if (b->probe) return PH_OK;
    close_descriptor(&b->probe_gate);
    int gate[2];
    if (!os_socket_pair(gate)) {
        return ph_error_set(err, PH_UNAVAILABLE, "can't build: %s", strerror(errno));
    }
    b->probe_gate = gate[0];
    const generations *g = b->desc.generations;
    const char *arguments[] = {b->desc.host_program,
                               PH_VERSION,
                               "--probe",
                               generations_get_path(g, b->number, "so", &b->arena),
                               generations_get_path(g, b->number, "types", &b->arena),
                               NULL};
    const os_process_desc desc = {.arguments = arguments,
                                  .extra_descriptor = gate[1],
                                  .on_line = on_line,
                                  .exited = on_probe_exited,
                                  .context = b};
    b->probe = os_process_start(b->desc.loop, &desc, err);
    os_close(gate[1]);
    return b->probe ? PH_OK : PH_UNAVAILABLE;
}

static ph_status add_candidate(build *b, ph_bytes image, const private_library_list *libraries,
                               ph_error *err) {
    generations *g = b->desc.generations;
    const uint64_t digest = generation_get_digest(image);

    const bool is_newest =
        g->newest && (g->newest->digest == digest ||
                      (b->desc.is_reload && g->newest->optimized_digest == digest));
    if (is_newest && generations_check(g, g->newest, NULL) == PH_OK) {
        return accept_candidate(b, ph_buffer_bytes(&g->newest->types), err);
    }
    g->last_number = b->number;
    b->candidate = generations_add(g, b->number, image, libraries, &b->sources, &b->project, err);
    if (!b->candidate) return err->code;
    b->candidate->in_play = true;                              // protects it from generations_sweep
    if (b->cached.game && b->cached.module_digest == digest) { // it has been probed before
        os_process_terminate(&b->probe);
        return accept_candidate(b, b->cached.encoded, err);
    }
    const ph_status status = start_probe(b, err);
    close_descriptor(&b->probe_gate);
    return status;
}

static ph_status read_module(build *b, ph_buffer *image, private_library_list *libraries,
                             ph_error *err) {
    // Queries the module's path again, since the build may have rerun CMake.
    cmake_target module;
    ph_status status = cmake_find_target(&b->project, "_module", &module, err);
    if (status != PH_OK) return status;

    status = os_read_file(module.file, image, err);
    if (status == PH_OK) status = os_module_check(ph_buffer_bytes(image), err);
    if (status == PH_OK)
        return private_libraries_collect(image, module.shared_libraries, &b->arena, libraries, err);
    ph_error_locate(err, module.file, (ph_place){0}, NULL);
    return status;
}

static ph_status publish_module(build *b, ph_error *err) {
    b->compiled_time = os_now();
    b->result.compile_seconds = b->compiled_time - b->start_time;
    ph_buffer image = {0};
    private_library_list libraries = {0};
    ph_status status = read_module(b, &image, &libraries, err);

    if (status == PH_OK) status = add_candidate(b, ph_buffer_bytes(&image), &libraries, err);
    private_libraries_free(&libraries);
    ph_buffer_free(&image);
    return status;
}

// The project's own tools

static void on_tool_exited(void *context, os_exit exit_status) {
    build *b = context;
    end_tool(b);
    b->has_tool_succeeded = exit_status.status == 0 && exit_status.signal == 0;
    run_step(b, b->next_step);
}

static ph_status run_tool(build *b, const char *const *command, build_step *next_step,
                          ph_error *err) {
    b->next_step = next_step;
    const bool configures = next_step == finish_configuring;
    const bool is_silent = b->has_set_quick_options || next_step == finish_follow_up;
    b->withheld_lines.count = 0;
    const os_process_desc desc = {.arguments = command,
                                  .environment = cmake_get_environment(&b->project, configures),
                                  .directory = b->project.directory,
                                  .lock_descriptor = b->lock,
                                  .on_line = is_silent ? withhold_line : on_line,
                                  .exited = on_tool_exited,
                                  .context = b};
    b->tool = os_process_start(b->desc.loop, &desc, err);
    return b->tool ? PH_OK : PH_UNAVAILABLE;
}

static ph_status scan_sources(build *b, record_update moment, const char **changed_path,
                              ph_error *err) {
    sources_free(&b->sources);
    b->sources = sources_scan(&b->project);
    b->result.sources_digest = b->sources.digest;
    return source_record_update(&b->sources, &b->project, moment, changed_path, err);
}

static ph_status finish_compiling(build *b, ph_error *err) {
    // Some correct code builds only with the preset's options, so those decide what is an error.
    if (b->result.is_quick && !b->has_tool_succeeded) {
        b->desc.may_be_quick = false;
        return configure_and_compile(b, err);
    }

    show_withheld_lines(b);
    // Ninja prints each command that it runs. With none there is no new dependency to scan for.
    const bool was_idle = dependencies_get_last_output_time(&b->project) && !build_progress(b);
    const bool needs_scan = !was_idle || sources_find_modified(&b->sources);
    const char *changed_path = NULL;
    const ph_status status =
        needs_scan ? scan_sources(b, RECORD_AFTER_TOOL, &changed_path, err) : PH_OK;
    if (status != PH_OK) return status;
    if (changed_path) return restart_build(b, changed_path, err);
    if (!b->has_tool_succeeded) return report_failure(b, err);
    return b->desc.goal == BUILD_MODULE ? publish_module(b, err) : PH_OK;
}

static bool is_play_build(const build *b) {
    return b->desc.goal == BUILD_MODULE && !b->desc.is_reload;
}

static ph_status compile_target(build *b, ph_error *err) {
    static const char *const suffixes[] = {[BUILD_MODULE] = "_module",

                                           [BUILD_EXECUTABLE] = "",
                                           [BUILD_EXPORT] = "_export"};
    const build_goal goal = b->desc.goal;
    if (goal == BUILD_CONFIGURE_ONLY) return PH_OK;
    generations *g = b->desc.generations;
    cmake_target target;
    ph_status status = cmake_find_target(&b->project, suffixes[goal], &target, err);
    if (status == PH_OK && goal == BUILD_MODULE) status = generations_prepare(g, &b->project, err);
    if (status != PH_OK) return status;
    b->result.is_quick = b->has_set_quick_options =
        b->desc.may_be_quick && quick_build_begin(&b->project, &b->sources);
    if (!b->result.is_quick) quick_build_remove_objects(&b->project, &b->sources);
    build_fingerprint_destroy(&b->fingerprint);
    if (is_play_build(b)) b->fingerprint = build_fingerprint_create(&b->project, &b->sources);
    status = run_tool(b, target.command, finish_compiling, err);
    if (status != PH_OK) return status;
    if (goal != BUILD_MODULE) {
        b->result.product = goal == BUILD_EXPORT
                                ? cmake_get_build_path(&b->project, "playhead-export")
                                : target.file;
        return PH_OK;
    }
    b->number = g->last_number + 1;
    b->cached = types_cache_read(&b->project);
    // A failure here recurs, and is reported, when the probe is needed.
    if (b->cached.sources_digest != b->sources.digest) start_probe(b, NULL);
    return PH_OK;
}

static ph_status finish_configuring(build *b, ph_error *err) {
    if (!b->has_tool_succeeded) return report_failure(b, err);
    const char *changed_path = NULL;
    ph_status status = cmake_end_configure(&b->project, err);
    if (status == PH_OK) status = scan_sources(b, RECORD_BEFORE_TOOL, &changed_path, err);
    if (status != PH_OK) return status;
    if (changed_path && !cmake_is_configured(&b->project))
        return restart_build(b, changed_path, err);
    return compile_target(b, err);
}

static ph_status configure_and_compile(build *b, ph_error *err) {
    const ph_status status = scan_sources(b, RECORD_BEFORE_TOOL, &(const char *){NULL}, err);
    if (status != PH_OK) return status;

    // A missing target may have been added since the last configuration.
    if (cmake_is_configured(&b->project) && compile_target(b, err) == PH_OK) return PH_OK;
    diagnostics *d = &b->diagnostics;
    text_format(d->progress, sizeof d->progress, "Configuring %s", b->project.target);
    log_format(d->log, PH_FROM_BUILD, PH_INFO, "%s", d->progress);
    const char *const *command = cmake_begin_configure(&b->project, err);
    if (!command) return PH_UNWRITABLE;
    return run_tool(b, command, finish_configuring, err);
}

// The follow-up of a quick build. It is abandoned if the sources are no longer the generation's.

static ph_status finish_follow_up(build *b, ph_error *err) {
    const char *changed_path = NULL;
    ph_status status = scan_sources(b, RECORD_AFTER_TOOL, &changed_path, err);
    if (status != PH_OK || changed_path) return status;
    if (!b->has_tool_succeeded) {
        show_withheld_lines(b);
        return report_failure(b, err);
    }
    ph_buffer image = {0};
    private_library_list libraries = {0};
    generation *newest = b->desc.generations->newest;
    status = read_module(b, &image, &libraries, err);
    if (status == PH_OK && newest)
        newest->optimized_digest = generation_get_digest(ph_buffer_bytes(&image));
    private_libraries_free(&libraries);
    ph_buffer_free(&image);
    return status;
}

static ph_status start_follow_up(build *b, ph_error *err) {
    ph_status status = scan_sources(b, RECORD_BEFORE_TOOL, &(const char *){NULL}, err);
    if (status != PH_OK || b->sources.digest != b->desc.sources_digest) return status;
    cmake_target target;
    status = cmake_find_target(&b->project, "_quick", &target, err);
    if (status != PH_OK) return status;
    quick_build_remove_objects(&b->project, &b->sources);
    return run_tool(b, target.command, finish_follow_up, err);
}

// Starting

static void on_lock_timer(void *context) { run_step(context, acquire_lock); }

static ph_status acquire_lock(build *b, ph_error *err) {
    b->lock = os_try_lock_directory(b->project.directory);
    const int error_number = errno;
    os_timer_destroy(&b->lock_timer);
    if (b->lock >= 0)
        return (b->desc.goal == BUILD_FOLLOW_UP ? start_follow_up : configure_and_compile)(b, err);
    if (error_number != EWOULDBLOCK) {
        return os_path_error(err, PH_UNWRITABLE, b->project.directory, "can't be built in: %s",
                             strerror(error_number));
    }
    TEXT_COPY(b->diagnostics.progress, "Waiting for another build of this project");
    b->lock_timer = os_timer_create(b->desc.loop, on_lock_timer, b);
    os_timer_set(b->lock_timer, LOCK_RETRY_SECONDS);
    return PH_OK;
}

// Completes the result if the newest generation is up to date.
static bool skip_build(build *b) {
    generations *g = b->desc.generations;
    if (b->desc.goal != BUILD_MODULE) return false;
    b->result.was_skipped = is_play_build(b) && build_fingerprint_matches(g->fingerprint) &&
                            cmake_is_configured(&b->project) &&
                            generations_check(g, g->newest, NULL) == PH_OK;
    if (b->result.was_skipped) {
        b->result.sources_digest = build_fingerprint_get_sources_digest(g->fingerprint);
    } else {
        build_fingerprint_destroy(&g->fingerprint);
    }
    return b->result.was_skipped;
}

static ph_status open_project(build *b, ph_error *err) {
    const ph_status status = cmake_project_open(&b->project, b->desc.project, &b->arena, err);
    b->diagnostics.root = b->project.root;
    if (b->desc.goal == BUILD_EXPORT) cmake_project_for_export(&b->project);
    return status == PH_OK && !skip_build(b) ? acquire_lock(b, err) : status;
}

build *build_start(const build_desc *desc) {
    build *b = HEAP_NEW(build, 1);
    *b = (build){.desc = *desc, .diagnostics.log = desc->log, .lock = -1, .probe_gate = -1};
    b->start_time = os_now();
    b->result.has_code = desc->goal == BUILD_MODULE;
    b->result.product = "";
    run_step(b, open_project);
    return b;
}

const build_result *build_get_result(const build *b) { return b->is_finished ? &b->result : NULL; }

uint64_t build_get_sources_digest(const build *b) { return b->result.sources_digest; }

ph_problems build_move_problems(build *b) {
    const ph_problems problems = b->diagnostics.problems;
    b->diagnostics.problems = (ph_problems){0};
    return problems;
}

const char *build_progress(const build *b) {
    return b->diagnostics.progress[0] ? b->diagnostics.progress : NULL;
}

void build_destroy(build **b) {
    build *target = *b;
    *b = NULL;
    if (!target) return;
    release_resources(target);
    ARRAY_FREE(target->withheld_lines);
    sources_free(&target->sources);
    diagnostics_free(&target->diagnostics);
    ph_arena_free(&target->arena);
    free(target);
}
