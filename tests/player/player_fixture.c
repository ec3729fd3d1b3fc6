#include "player/player_fixture.h"

#include "support/test.h"

#include <playhead/wav.h>

#include <stdlib.h>
#include <unistd.h>

const char probe_program[] = BINARY_DIR "/tests/probe";

const char probe_scene[] = "[sky]\n"
                           "kind = 'color'\n"
                           "color = [0, 0, 0.5]\n"
                           "[materials.red]\n"
                           "base = [0.5, 0, 0]\n"
                           "emission = [0.4, 0, 0]\n"
                           "[[object]]\n"
                           "name = 'box'\n"
                           "mesh = 'box'\n"
                           "material = 'red'\n"
                           "[[mover]]\n"
                           "name = 'turn'\n"
                           "objects = ['box']\n"
                           "kind = 'turn'\n"
                           "axis = [0, 0, 1]\n"
                           "travel = [0, 80]\n"
                           "period = 40\n"
                           "motion = 'loop'\n";

static const char *format_tunable(const char *name, int value) {
    return ph_arena_format(test_arena(), "[tunables.%s]\ntype = 'int'\ndefault = %d\n", name,
                           value);
}

void write_constant_sound(const char *name, float level) {
    ph_wav *wav = ph_wav_open(test_write(name, ""), PH_USUAL_SOUND_RATE, &test_error);
    for (int i = 0; i < PH_USUAL_SOUND_RATE / 10; i++)
        ph_wav_append(wav, &(ph_stereo){level, level}, 1);
    REQUIRE_OK(ph_wav_close(wav, &test_error));
}

const char *write_probe_project(probe_desc desc) {
    const char *hum =
        desc.has_sound ? "[sound.hum]\nfile = 'hum.wav'\nloop = true\nbus = 'music'\n" : "";
    test_write("probe/main.scene.toml", ph_arena_format(test_arena(), "%s%s", probe_scene, hum));
    if (desc.has_sound) write_constant_sound("probe/hum.wav", 0.25f);
    setenv("XDG_DATA_HOME", test_path("data"), true);
    test_write("probe/project.toml",
               ph_arena_format(
                   test_arena(), "[project]\nscene = 'main.scene.toml'\n%s%s%s%s%s",
                   format_tunable("warn_at", desc.warn_at), format_tunable("quit_at", desc.quit_at),
                   format_tunable("fail_at", desc.fail_at), format_tunable("save_at", desc.save_at),
                   desc.has_game ? "[game]\ntarget = 'game'\n" : ""));
    if (desc.has_game) {
        test_write_bytes("probe/src/game.c",
                         test_read(SOURCE_DIR "/tests/player/probe/probe_game.c"));
        test_write("probe/CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\n"
                                           "project(probe LANGUAGES C)\n"
                                           "find_package(playhead REQUIRED)\n"
                                           "playhead_add_game(game src/game.c)\n");
    }
    setenv("PROBE_NOTES", test_write("notes", ""), true);
    return test_path("probe");
}

const char *read_probe_trace(void) { return (const char *)test_read(test_path("notes")).data; }

void use_file_as_sound_device(void) {
    setenv("SDL_AUDIODRIVER", "disk", true);
    setenv("SDL_DISKAUDIOFILE", test_path("device.raw"), true);
}

bool device_has_played(float level) {
    if (access(test_path("device.raw"), F_OK) != 0) return false;
    const ph_bytes raw = test_read(test_path("device.raw"));
    for (size_t at = 0; at + sizeof(float) <= raw.size; at += sizeof(float)) {
        float sample;
        memcpy(&sample, raw.data + at, sizeof sample);
        if (fabsf(sample - level) < 1e-3f) return true;
    }
    return false;
}
