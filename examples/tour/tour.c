// A tour of play mode through the public API, with no window: play, pause, fifteen steps, resume,
// stop and play again. It writes an image at each stage and the mixed audio, and checks that Stop
// restored the scene and that the second Play repeated the first.
#include <playhead/render.h>
#include <playhead/session.h>
#include <playhead/wav.h>

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { WIDTH = 960, HEIGHT = 540 };

typedef struct tour {
    ph_session *session;
    ph_offscreen *offscreen;
    ph_wav *wav;
    const char *directory;
    ph_arena arena;
    ph_error err;
} tour;

typedef struct stage {
    uint64_t hash;
    ph_bytes pixels;
} stage;

static void check(tour *self, bool succeeded) {
    if (succeeded) return;
    char text[PH_ERROR_TEXT_SIZE];
    fprintf(stderr, "%s\n", ph_error_format(&self->err, PH_ERROR, text));
    exit(EXIT_FAILURE);
}

// What a window's loop would give to the sound device.
static void record_sound(tour *self) {
    ph_stereo frames[1024];
    for (uint32_t count; (count = ph_session_take_sound(self->session, frames, PH_COUNT(frames)));)
        ph_wav_append(self->wav, frames, count);
}

// What a window's loop would do: real time passes, and the session runs the ticks that fall due.
static void advance_frames(tour *self, int frames, int frames_per_second) {
    for (int i = 0; i < frames; i++) {
        check(self, !ph_session_advance(self->session, 1.0 / frames_per_second, NULL, &self->err));
        record_sound(self);
    }
}

static stage capture_stage(tour *self, const char *name) {
    const char *path = ph_arena_format(&self->arena, "%s/%s.png", self->directory, name);
    ph_buffer drawn = {0};
    check(self,
          !ph_offscreen_draw(self->offscreen, ph_session_frame(self->session),
                             &(ph_view){.width = WIDTH, .height = HEIGHT}, &drawn, &self->err));
    check(self, !ph_png_write(path, WIDTH, HEIGHT, drawn.data, &self->err));
    const stage taken = {
        ph_session_hash(self->session),
        {memcpy(ph_arena_alloc(&self->arena, drawn.size), drawn.data, drawn.size), drawn.size}};
    ph_buffer_free(&drawn);
    printf("tick %3" PRIu64 "  hash %016" PRIx64 "  %s\n",
           ph_session_get_status(self->session).tick, taken.hash, path);
    return taken;
}

static bool compare_stages(const char *label, stage a, stage b) {
    const bool same_hash = a.hash == b.hash;
    const bool same_image = memcmp(a.pixels.data, b.pixels.data, a.pixels.size) == 0;
    printf("%s: hash %s, picture %s\n", label, same_hash ? "matched" : "DIFFERED",
           same_image ? "matched" : "DIFFERED");
    return same_hash && same_image;
}

static bool run_tour(tour *self) {
    const stage authored = capture_stage(self, "1-editing");

    check(self, !ph_session_play(self->session, NULL, &self->err));
    advance_frames(self, 64, 64);
    const stage first_play = capture_stage(self, "2-playing");

    check(self, !ph_session_pause(self->session, &self->err));
    advance_frames(self, 64, 64); // which a pause ignores
    capture_stage(self, "3-paused");

    for (int i = 0; i < 15; i++) check(self, !ph_session_step(self->session, 1, &self->err));
    record_sound(self);
    capture_stage(self, "4-stepped");

    check(self, !ph_session_resume(self->session, &self->err));
    advance_frames(self, 128, 64);
    capture_stage(self, "5-resumed");

    check(self, !ph_session_stop(self->session, &self->err));
    const stage stopped = capture_stage(self, "6-stopped");

    check(self, !ph_session_play(self->session, NULL, &self->err));
    advance_frames(self, 32, 32); // the same second, at another frame rate
    const stage second_play = capture_stage(self, "7-playing-again");

    const bool restored = compare_stages("Stop against the scene before Play", stopped, authored);
    const bool repeated =
        compare_stages("The second Play against the first", second_play, first_play);
    return restored && repeated;
}

static ph_scene *load_scene(const char *path) {
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(path, &problems);
    for (uint32_t i = 0; i < problems.count; i++) {
        char text[PH_ERROR_TEXT_SIZE];
        const ph_problem *problem = &problems.items[i];
        fprintf(stderr, "%s\n", ph_error_format(&problem->error, problem->severity, text));
    }
    ph_problems_free(&problems);
    return scene;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("Usage: tour SCENE DIR\n"
              "Plays a scene or a project, and writes its images and sound into DIR.\n",
              stderr);
        return 2;
    }
    ph_scene *scene = load_scene(argv[1]);
    if (!scene) return EXIT_FAILURE;
    tour self = {.directory = argv[2]};
    self.session = ph_session_create(&(ph_session_desc){.scene = scene}, &self.err);
    ph_scene_release(scene);
    check(&self, self.session != NULL);
    self.offscreen = ph_offscreen_create(&self.err);
    check(&self, self.offscreen != NULL);
    if (mkdir(self.directory, 0777) != 0 && errno != EEXIST) perror(self.directory);
    const char *sound = ph_arena_format(&self.arena, "%s/sound.wav", self.directory);
    self.wav = ph_wav_open(sound, PH_USUAL_SOUND_RATE, &self.err);
    check(&self, self.wav != NULL);

    const bool matched = run_tour(&self);

    check(&self, !ph_wav_close(self.wav, &self.err));
    printf("The sound of both plays is in %s\n", sound);
    ph_offscreen_destroy(self.offscreen);
    ph_session_destroy(self.session);
    ph_arena_free(&self.arena);
    return matched ? EXIT_SUCCESS : EXIT_FAILURE;
}
