// A small project in the test directory: a rotating red box under a blue sky.
#ifndef PH_PLAYER_FIXTURE_H
#define PH_PLAYER_FIXTURE_H

#include <stdbool.h>

typedef struct probe_desc {
    bool has_game;                          // builds probe/probe_game.c as src/game.c
    int warn_at, quit_at, fail_at, save_at; // ticks; 0: never
    bool has_sound;                         // hum.wav loops from the start, at amplitude 0.25
} probe_desc;

extern const char probe_scene[];
// probe/probe_game.c, built as a standalone game executable.
extern const char probe_program[];

// Returns the project's directory. The project is named "probe", and its scene main.scene.toml.
const char *write_probe_project(probe_desc desc);
// Writes 0.1 s at the constant amplitude `level` as a 16-bit WAV in the test directory.
void write_constant_sound(const char *name, float level);
// Applies to the programs started afterwards.
void use_file_as_sound_device(void);
bool device_has_played(float level);
// Returns everything that the game has traced so far.
const char *read_probe_trace(void);

#endif
