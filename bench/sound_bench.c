// The mixer, with every voice resampled and placed in the world.
#include "bench.h"

#include <playhead/playhead.h>

#include <sndfile.h>
#include <stdio.h>

enum { FILE_RATE = 44100 };

static ph_scene *write_voices_scene(uint32_t voices) {
    const char *path = BINARY_DIR "/choir.scene.toml";
    SF_INFO format = {
        .samplerate = FILE_RATE, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
    SNDFILE *tone = sf_open(BINARY_DIR "/choir.wav", SFM_WRITE, &format);
    FILE *scene = fopen(path, "w");
    BENCH_REQUIRE(tone && scene);
    for (int i = 0; i < 2 * FILE_RATE; i++)
        sf_writef_float(tone, (const float[]){sinf((float)i * 0.05f), sinf((float)i * 0.07f)}, 1);
    for (uint32_t i = 0; i < voices; i++) {
        fprintf(scene,
                "[[object]]\nname = \"singer %u\"\nat = [%u, 0, 0]\n"
                "[sound.s%u]\nfile = \"choir.wav\"\nloop = true\npitch = 1.%03u\nvolume = 0.001\n"
                "object = \"singer %u\"\nrange = 100\n",
                i, i % 40, i, i, i);
    }
    BENCH_REQUIRE(sf_close(tone) == 0 && fclose(scene) == 0);
    return bench_load(path);
}

static void time_voices(uint32_t voices) {
    bench_alone(bench_ticking(NULL, (ph_session_desc){.scene = write_voices_scene(voices)}, NULL),
                15);
}

BENCH("voices-64", .about = "A tick that mixes 64 resampled stereo voices") { time_voices(64); }
BENCH("voices-640", .about = "The same with 640") { time_voices(640); }
