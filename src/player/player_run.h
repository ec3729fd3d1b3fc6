// The state of one run of the player, shared by its headless and windowed loops.
#ifndef PH_PLAYER_RUN_H
#define PH_PLAYER_RUN_H

#include "player/frame_stats.h"
#include "player/profile.h"
#include "player/recording/recording_controller.h"

#include <playhead/attach.h>
#include <playhead/wav.h>

enum { RUN_MAX_TICKS = 8 }; // in one frame

typedef struct player_run {
    ph_player_options options; // with the size filled in
    bool has_explicit_size;
    recording_controller recorder;
    ph_session *session;
    output dump;
    stats stats;
    ph_wav *wav;
    ARRAY(ph_stereo) sound; // of the latest ticks
    profile profile;
    double next_tick_seconds;
    ph_attach_server *server; // NULL unless it listens
    ph_attach_status attachment;
} player_run;

// Opens the outputs and starts the game.
ph_status run_start(player_run *r, ph_error *err);
// Call after running ticks: fills `sound` and writes the outputs.
void run_process_ticks(player_run *r);
// Returns `status`, the result of running ticks, unless it is a divergence from a recording of
// another simulation version. Then the rest of the input plays, and the run fails at its end.
ph_status run_defer_divergence(player_run *r, ph_status status, ph_error *err);
// Returns 0 once the game has quit, and UINT64_MAX for an unbounded run.
uint64_t run_ticks_left(const player_run *r);

// For a run in real time.

// A failed game stays open while an editor is attached.
bool run_continues(const player_run *r);
// Runs the ticks that become due in `seconds`, and counts them in `record`.
ph_status run_advance(player_run *r, double seconds, frame_record *record, ph_error *err);
// Call once a frame. Does nothing unless the run listens.
void run_serve_editor(player_run *r);

// Calls run_start, and plays to the end.
ph_status run_in_window(player_run *r, const char *title, ph_error *err);

#endif
