#include "player/recording/recording_controller.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "platform/atomic_replace.h"
#include "platform/crash_monitor.h"
#include "platform/file_io.h"
#include "platform/real_time.h"
#include "platform/shared_library.h"
#include "platform/this_process.h"

#include <errno.h>
#include <inttypes.h>

// Fingerprints the module or executable that contains `game`.
static uint64_t fingerprint_game(const ph_game *game) {
    const char *path = game ? os_find_binary_path(game) : NULL;
    return path ? ph_fingerprint_file(path) : 0;
}

static void begin_recording(recording_controller *t) {
    if (t->output) return;
    t->output = ph_recording_create(t->scene, fingerprint_game(t->game));
    const ph_recording *old = t->input;
    if (!old) return;
    t->output->simulated = old->simulated;
    t->output->bookmarks = old->bookmarks;
    t->output->bookmark_count = old->bookmark_count;
    for (uint32_t i = 0; i < old->file_count; i++)
        ph_recording_carry(t->output, old->files[i].path, old->files[i].played);
}

// Takes ownership of `journal`.
static ph_status write_recording(recording_controller *t, ph_journal *journal, const char *path,
                                 ph_error *err) {
    begin_recording(t);
    ph_journal_destroy(t->output->journal);
    t->output->journal = journal;
    return ph_recording_write(t->output, path, err);
}

// The path is in the user's state directory, which is created if missing.
static void choose_crash_path(const recording_controller *t, char path[PATH_MAX]) {
    os_user_path(path, "XDG_STATE_HOME", ".local/state", ph_scene_project(t->scene)->name);
    os_create_private_parents(path);
    char timestamp[32];
    const struct tm now = os_get_local_time();
    strftime(timestamp, sizeof timestamp, "%Y%m%d-%H%M%S", &now);
    text_append(path, PATH_MAX, "-%s-%d.recording", timestamp, os_get_process_id());
}

// For a run that ended abnormally. Takes ownership of `journal`.
static void write_crash_recording(recording_controller *t, ph_journal *journal) {
    char path[PATH_MAX], text[PH_ERROR_TEXT_SIZE];
    if (t->options->record) {
        TEXT_COPY(path, t->options->record);
    } else {
        choose_crash_path(t, path);
    }
    const uint64_t tick = ph_journal_get_info(journal).last_tick;
    ph_error err;
    if (write_recording(t, journal, path, &err) == PH_OK) {
        fprintf(stderr, "The run is recorded up to tick %" PRIu64 " in %s\n", tick, path);
    } else {
        fprintf(stderr, "%s\n", ph_error_format(&err, PH_ERROR, text));
    }
}

// These two run in the crash monitor's process.

static bool mirror_patch(void *context, ph_bytes patch) {
    ph_journal_patch(((recording_controller *)context)->mirror, patch, NULL);
    return true;
}

static void on_game_exit(void *context, bool crashed) {
    recording_controller *t = context;
    if (crashed || t->options->record) write_crash_recording(t, t->mirror);
}

static void send_patch(void *context, ph_bytes patch) {
    (void)context;
    os_monitor_send(patch);
}

// A crash during a replay is not recorded, since the replayed file reproduces it.
static bool records_crashes(const recording_controller *t) {
    return t->options->records_crashes && !t->input;
}

ph_status recorder_open(recording_controller *t, ph_error *err) {
    const ph_player_options *options = t->options;
    if (options->replay) {
        t->input = ph_recording_read(options->replay, err);
        if (!t->input) return err->code;
        if (options->current_data) ph_journal_drop_files(t->input->journal);
        if (t->input->simulated) t->game = NULL;
    }
    const char *destination = options->update ? options->replay : options->record;
    if (destination) {
        if (os_check_replaceable(destination, err) != PH_OK) return err->code;
        begin_recording(t); // now, since its files may be edited while it plays
    }
    if (!options->record && !records_crashes(t)) return PH_OK;
    t->mirror = ph_journal_create();
    t->has_crash_monitor = os_monitor_start(&(os_monitor_desc){t, mirror_patch, on_game_exit});
    if (t->has_crash_monitor || !options->record) return PH_OK;
    return ph_error_set(err, PH_UNAVAILABLE, "can't start a process to keep the recording: %s",
                        strerror(errno));
}

void recorder_prepare_play(const recording_controller *t, ph_play_desc *play) {
    static const ph_backup monitor_backup = {.journal = send_patch};
    play->game = t->game;
    play->replay = t->input ? t->input->journal : NULL;
    play->ignore_hashes = t->options->input_only || t->options->update || t->options->verify;
    play->backup = t->has_crash_monitor ? &monitor_backup : NULL;
}

static void explain_divergence(const recording_controller *t) {
    ph_problems notes = {0};
    ph_recording_compare(t->input, t->scene, fingerprint_game(t->game), &notes);
    ph_player_print_problems(&notes);
    if (t->options->current_data)
        fputs("note: the data files were the project's current ones\n", stderr);
    fputs(notes.count > 0 || t->options->current_data
              ? "note: if that is as intended, --input-only ignores the hashes and "
                "--update records them anew\n"
              : "note: the scene and the code are the same, so the game keeps state "
                "that does not rewind; `playhead verify` finds it\n",
          stderr);
    ph_problems_free(&notes);
}

static void report_replay(const recording_controller *t, uint64_t ticks) {
    const uint64_t hashed = ph_journal_get_info(t->input->journal).hashed_ticks;
    printf("Replayed %" PRIu64 " ticks", ticks);
    if (t->options->update) {
        printf(", and recorded their hashes anew in %s\n", t->options->replay);
    } else if (t->options->input_only) {
        puts(" of input");
    } else if (hashed > ticks) {
        puts(", and each matches the recording");
    } else {
        printf(". They match up to tick %" PRIu64 ", where the recording's hashes end\n",
               PH_MAX(hashed, 1) - 1);
    }
}

ph_status recorder_finish(recording_controller *t, ph_session *session, bool succeeded,
                          ph_error *err) {
    const ph_player_options *options = t->options;
    const ph_session_status last = ph_session_get_status(session);
    if (t->input && last.divergence && !options->verify) explain_divergence(t);
    const char *path = !options->update ? options->record : succeeded ? options->replay : NULL;
    ph_status status = PH_OK;
    if (path) {
        // A replay that ended early is truncated to the ticks that ran.
        if (!last.divergence && last.tick < last.last_tick) ph_session_branch(session, NULL);
        status = write_recording(t, ph_session_copy_journal(session), path, err);
    } else if (last.failure && records_crashes(t) && !options->headless) {
        write_crash_recording(t, ph_session_copy_journal(session));
    }
    if (t->input && succeeded && status == PH_OK && !options->verify) report_replay(t, last.tick);
    return status;
}

void recorder_close(recording_controller *t) {
    os_monitor_stop();
    ph_journal_destroy(t->mirror);
    ph_recording_destroy(t->output);
    ph_recording_destroy(t->input);
}
