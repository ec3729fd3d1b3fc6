// Replays and writes the recordings of one run.
#ifndef PH_RECORDING_CONTROLLER_H
#define PH_RECORDING_CONTROLLER_H

#include <playhead/history.h>
#include <playhead/player.h>
#include <playhead/recording.h>

// Initialize the first three members.
typedef struct recording_controller {
    const ph_player_options *options;
    const ph_scene *scene;
    const ph_game *game; // NULL after recorder_open if the recording has no game code

    ph_recording *input, *output;
    ph_journal *mirror; // filled only in the crash monitor's process
    bool has_crash_monitor;
} recording_controller;

// Call before any thread starts.
ph_status recorder_open(recording_controller *t, ph_error *err);
void recorder_prepare_play(const recording_controller *t, ph_play_desc *play);
// Call before Stop: reports the replay's result and writes the output recording.
ph_status recorder_finish(recording_controller *t, ph_session *session, bool succeeded,
                          ph_error *err);
void recorder_close(recording_controller *t);

#endif
