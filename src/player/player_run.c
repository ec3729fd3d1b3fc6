#include "player/player_run.h"

#include "base/strings.h"
#include "platform/entropy.h"
#include "platform/real_time.h"
#include "player/stdio_redirect.h"

#include <playhead/render.h>

#include <float.h>
#include <inttypes.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

// The time in each frame that goes to the editor while the game is paused or has no window.
#define SERVE_SECONDS 0.008

static void print_log(void *context, const ph_log_entry *entry) {
    static const char *const prefixes[] = {
        [PH_INFO] = "", [PH_WARNING] = "warning: ", [PH_ERROR] = "error: "};
    const player_run *r = context;
    if (r->server) r->options.attach_hooks->log(r->server, entry);
    // A divergence ends the run and is then printed as its error, so its log line is left out.
    const ph_error *divergence = ph_session_get_status(r->session).divergence;
    if (divergence && text_equal(entry->message, divergence->message)) return;
    fprintf(stderr, "tick %" PRIu64 ": %s%s\n", entry->tick, prefixes[entry->severity],
            entry->message);
}

static void print_problem(const ph_error *err, ph_severity severity) {
    char text[PH_ERROR_TEXT_SIZE];
    fprintf(stderr, "%s\n", ph_error_format(err, severity, text));
}

void ph_player_print_problems(const ph_problems *problems) {
    for (uint32_t i = 0; i < problems->count; i++) {
        print_problem(&problems->items[i].error, problems->items[i].severity);
    }
}

static ph_status read_save(void *context, const char *slot, ph_arena *arena, ph_value *table,
                           ph_error *err) {
    return profile_read_save(&((const player_run *)context)->profile, slot, arena, table, err);
}

static ph_status write_save(void *context, const char *slot, const ph_value *table, ph_error *err) {
    return profile_write_save(&((const player_run *)context)->profile, slot, table, err);
}

static void open_profile(player_run *r) {
    if (r->options.headless && !r->options.player_folder) return;
    ph_problems problems = {0};
    const profile_desc desc = {r->options.player_folder, r->options.is_shipped};
    profile_open(&r->profile, &desc, r->session, &problems);
    ph_player_print_problems(&problems);
    ph_problems_free(&problems);
}

static void store_settings(player_run *r, bool flush) {
    ph_error err;
    if (profile_store_settings(&r->profile, r->session, flush, &err) != PH_OK)
        print_problem(&err, PH_WARNING);
}

void run_process_ticks(player_run *r) {
    store_settings(r, false);
    if (r->options.headless && !r->wav) return;
    ARRAY_RESERVE(r->sound, (size_t)2 * PH_USUAL_SOUND_RATE);
    r->sound.count = ph_session_take_sound(r->session, r->sound.items, r->sound.capacity);
    ph_wav_append(r->wav, r->sound.items, r->sound.count);
}

static bool is_repeatable(const ph_player_options *options) {
    return options->has_seed || options->seed || options->headless;
}

static uint64_t choose_seed(const ph_player_options *options) {
    if (is_repeatable(options)) return options->seed;
    // Few enough bits that a JSON number holds the seed exactly.
    return os_get_entropy() >> (64 - DBL_MANT_DIG);
}

// A headless run that listens ticks in real time, so that there is something to attach to.
static bool runs_in_real_time(const ph_player_options *options) {
    return !options->headless || options->listen;
}

ph_status run_defer_divergence(player_run *r, ph_status status, ph_error *err) {
    if (status != PH_DIVERGED) return status;
    const ph_journal_info journal = ph_journal_get_info(ph_session_journal(r->session));
    if (journal.simulation_version == PH_SIMULATION_VERSION) return status;
    if (ph_session_get_status(r->session).failure) return status;
    return runs_in_real_time(&r->options) ? ph_session_resume(r->session, err) : PH_OK;
}

ph_status run_start(player_run *r, ph_error *err) {
    ph_status status = output_open(&r->dump, r->options.dump, err);
    if (status == PH_OK) status = output_open(&r->stats.out, r->options.stats, err);
    if (status != PH_OK) return status;
    if (r->options.audio) {
        r->wav = ph_wav_open(r->options.audio, PH_USUAL_SOUND_RATE, err);
        if (!r->wav) return err->code;
    }
    ph_play_desc play = {.seed = choose_seed(&r->options),
                         .paused = !runs_in_real_time(&r->options),
                         .start_time = is_repeatable(&r->options) ? 0 : os_get_unix_time()};
    recorder_prepare_play(&r->recorder, &play);
    status = ph_session_play(r->session, &play, err);
    const ph_session_status first = ph_session_get_status(r->session);
    if (play.replay && !r->options.has_ticks) {
        r->options.has_ticks = true;
        r->options.ticks = first.last_tick;
    }
    if (status != PH_OK || !first.divergence) return status;
    *err = *first.divergence;
    return run_defer_divergence(r, PH_DIVERGED, err);
}

uint64_t run_ticks_left(const player_run *r) {
    const ph_session_status status = ph_session_get_status(r->session);
    if (status.quit) return 0;
    return r->options.has_ticks ? r->options.ticks - PH_MIN(status.tick, r->options.ticks)
                                : UINT64_MAX;
}

bool run_continues(const player_run *r) {
    const bool has_failed = ph_session_get_status(r->session).failure;
    return (!has_failed || r->attachment.is_attached) && run_ticks_left(r) > 0;
}

// Near the last tick, advances one tick at a time, so that the run ends exactly on it.
ph_status run_advance(player_run *r, double seconds, frame_record *record, ph_error *err) {
    const double min_seconds = 1e-6;
    if (r->attachment.is_attached) seconds *= r->attachment.speed;
    if (ph_session_get_status(r->session).state != PH_PLAYING) return PH_OK;
    ph_status status = PH_OK;
    for (uint64_t remaining;
         status == PH_OK && seconds > 0 && (remaining = run_ticks_left(r)) > 0;) {
        const double one_tick = fmax(r->next_tick_seconds, min_seconds);
        const double slice = remaining >= RUN_MAX_TICKS ? seconds : fmin(seconds, one_tick);
        ph_advance_stats advanced = {0};
        status = ph_session_advance(r->session, slice, &advanced, err);
        status = run_defer_divergence(r, status, err);
        r->next_tick_seconds = advanced.next_tick_seconds;
        record->ticks += advanced.ticks;
        record->dropped_seconds += advanced.dropped_seconds;
        seconds -= slice;
    }
    return status == PH_GAME_FAILED && r->attachment.is_attached ? PH_OK : status;
}

void run_serve_editor(player_run *r) {
    if (!r->server) return;
    const bool waits = r->options.headless || ph_session_get_status(r->session).state == PH_PAUSED;
    r->attachment = r->options.attach_hooks->serve(r->server, waits ? SERVE_SECONDS : 0);
}

static ph_status run_headless_in_real_time(player_run *r, ph_error *err) {
    ph_status status = PH_OK;
    for (double previous = os_now(); status == PH_OK && run_continues(r);) {
        run_serve_editor(r);
        const double started = os_now();
        frame_record record = {0};
        status = run_advance(r, started - previous, &record, err);
        previous = started;
        record.tick = ph_session_get_status(r->session).tick;
        record.seconds[STAGE_SIMULATION] = os_now() - started;
        if (record.ticks > 0) stats_add(&r->stats, &record);
        run_process_ticks(r);
    }
    return status;
}

static ph_status run_verification(player_run *r, ph_error *err) {
    const ph_status status = ph_session_verify(r->session, run_ticks_left(r), err);
    if (status == PH_OK) {
        printf("Verified %" PRIu64 " ticks: each comes out the same when run again\n",
               ph_session_get_status(r->session).tick);
    }
    return status;
}

static ph_status run_headless(player_run *r, ph_error *err) {
    ph_status status = run_start(r, err);
    if (status == PH_OK && r->options.verify) return run_verification(r, err);
    if (status == PH_OK && r->options.listen) return run_headless_in_real_time(r, err);
    while (status == PH_OK && run_ticks_left(r) > 0) {
        const double started = os_now();
        status = run_defer_divergence(r, ph_session_step(r->session, 1, err), err);
        stats_add(&r->stats, &(frame_record){.tick = ph_session_get_status(r->session).tick,
                                             .ticks = 1,
                                             .seconds[STAGE_SIMULATION] = os_now() - started});
        run_process_ticks(r);
    }
    // The recorded run may have crashed while presenting its last frame.
    if (status == PH_OK && r->options.replay) ph_session_frame(r->session);
    return status;
}

static void write_dump(player_run *r) {
    ph_arena arena = {0};
    const ph_value dump = ph_world_dump(ph_session_world(r->session), &arena);
    output_write(&r->dump, &dump);
    ph_arena_free(&arena);
}

static ph_status write_screenshot(player_run *r, ph_error *err) {
    ph_offscreen *offscreen = ph_offscreen_create(err);
    if (!offscreen) return err->code;
    // Pausing disables interpolation, so the image does not depend on frame timing.
    ph_session_pause(r->session, NULL);
    const ph_view view = {.width = r->options.width, .height = r->options.height};
    // No tick follows, so this only gives the frame's UI the image's aspect ratio.
    const ph_device_event viewport = {PH_DEVICE_VIEWPORT,
                                      .value = {(float)view.width, (float)view.height}};
    ph_session_feed(r->session, &viewport, NULL);
    const ph_frame *frame = ph_session_frame(r->session);
    ph_problems problems = {0};
    ph_offscreen_check_shaders(&offscreen, frame,
                               ph_scene_project(ph_session_level(r->session))->root, &problems);
    ph_player_print_problems(&problems);
    ph_problems_free(&problems);
    const ph_status status = ph_offscreen_save(offscreen, frame, &view, r->options.screenshot, err);
    ph_offscreen_destroy(offscreen);
    return status;
}

static bool check_status(ph_status status, const ph_error *err) {
    if (status != PH_OK) print_problem(err, PH_ERROR);
    return status == PH_OK;
}

// Outputs are written after a game failure too, since they show the failing tick.
static bool run_session(player_run *r, const char *title) {
    ph_error err = {0};
    open_profile(r);
    const ph_status status =
        r->options.headless ? run_headless(r, &err) : run_in_window(r, title, &err);
    // The game's own failure is in the log, and may also come from a frame callback.
    const ph_session_status last = ph_session_get_status(r->session);
    bool is_ok = !last.failure && check_status(status, &err);
    if (last.divergence && (is_ok || last.failure))
        is_ok = check_status(PH_DIVERGED, last.divergence);
    if (last.state != PH_EDITING) {
        is_ok = check_status(recorder_finish(&r->recorder, r->session, is_ok, &err), &err) && is_ok;
        if (r->options.dump) write_dump(r);
        if (r->options.screenshot) is_ok = check_status(write_screenshot(r, &err), &err) && is_ok;
    }
    // Before standard output is restored, since the game may print as it stops.
    is_ok = check_status(ph_session_stop(r->session, &err), &err) && is_ok;
    store_settings(r, true);
    ARRAY_FREE(r->sound);
    is_ok = check_status(ph_wav_close(r->wav, &err), &err) && is_ok;
    is_ok = check_status(stats_close(&r->stats, &err), &err) && is_ok;
    return check_status(output_close(&r->dump, &err), &err) && is_ok;
}

ph_scene *ph_player_load(const char *path, const ph_player_options *options) {
    ph_error err;
    ph_recording *recording = options->replay ? ph_recording_read(options->replay, &err) : NULL;
    if (options->replay && !recording) {
        print_problem(&err, PH_ERROR);
        return NULL;
    }
    ph_problems problems = {0};
    ph_scene *scene = recording ? ph_recording_load_scene(recording, path, &problems)
                                : ph_scene_load(path, &problems);
    ph_player_print_problems(&problems);
    ph_problems_free(&problems);
    ph_recording_destroy(recording);
    return scene;
}

static ph_status open_server(player_run *r, const ph_scene *scene, ph_error *err) {
    if (!r->options.listen) return PH_OK;
    if (!r->options.attach_hooks)
        return ph_error_set(err, PH_MISSING, "the option `listen` needs `attach_hooks`");
    r->server = r->options.attach_hooks->open(
        &(ph_attach_desc){r->options.listen, r->session, scene, r->recorder.game}, err);
    return r->server ? PH_OK : err->code;
}

ph_exit_status ph_player_run(const ph_scene *scene, const ph_game *game,
                             const ph_player_options *options) {
    if (options->headless && !options->has_ticks && !options->replay && !options->listen && !game) {
        fputs("error: with no game code to end it, a headless run needs --ticks N\n", stderr);
        return PH_EXIT_USAGE;
    }
    player_run r = {.options = *options, .has_explicit_size = options->width && options->height};
    r.recorder = (recording_controller){.options = &r.options, .scene = scene, .game = game};
    if (!r.has_explicit_size) {
        r.options.width = DEFAULT_WIDTH;
        r.options.height = DEFAULT_HEIGHT;
    }
    ph_error err = {0};
    const ph_session_desc desc = {
        .scene = scene,
        .load_plugins = true,
        .announces_systems = true,
        .threads = options->threads,
        .max_ticks = RUN_MAX_TICKS,
        .no_history = true,
        .memory = options->memory,
        .hooks = {
            .context = &r, .log = print_log, .read_save = read_save, .write_save = write_save}};
    if (recorder_open(&r.recorder, &err) == PH_OK) r.session = ph_session_create(&desc, &err);
    stdio_redirect_game(game, ph_scene_project(scene));
    stdio_set_session(r.session);
    const bool is_open = r.session && open_server(&r, scene, &err) == PH_OK;
    const bool is_ok =
        is_open ? run_session(&r, ph_scene_project(scene)->name) : check_status(err.code, &err);
    if (r.server) r.options.attach_hooks->close(r.server);
    r.server = NULL;
    stdio_set_session(NULL);
    ph_session_destroy(r.session);
    recorder_close(&r.recorder);
    return is_ok ? PH_EXIT_DONE : PH_EXIT_FAILED;
}
