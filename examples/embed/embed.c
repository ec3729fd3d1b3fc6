// Play mode inside another program. It has its own loop, draws in a terminal, and links only
// playhead::core. Type keys and Enter, or pipe them in: `echo 'p....psgr.xq' | embed`.
#include "rain.h"

#include <playhead/embed.h>
#include <playhead/playhead.h>

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { COLUMNS = 64, ROWS = 14, FRAME_MS = 33 };

static const char help[] =
    "p play/pause  s step  r rewind  g gravity  w wind  b ball  x stop  q quit";

static ph_scene *build_scene(ph_problems *problems) {
    const ph_value fixed = PH_TABLE(PH_KEY("kind", "fixed"));
    const ph_value bouncy = PH_TABLE(PH_KEY("shape", "sphere"), PH_KEY("restitution", 0.9));
    const ph_value objects[] = {
        PH_TABLE(PH_KEY("name", "floor"), PH_KEY("mesh", "box"), PH_KEY("at", PH_XYZ(0, -0.5, 0)),
                 PH_KEY("scale", PH_XYZ(30, 1, 4)), PH_KEY("body", fixed)),
        PH_TABLE(PH_KEY("name", "ramp"), PH_KEY("mesh", "box"), PH_KEY("at", PH_XYZ(-8, 4, 0)),
                 PH_KEY("scale", PH_XYZ(10, 1, 4)), PH_KEY("rotate", PH_XYZ(0, 0, -20)),
                 PH_KEY("body", fixed)),
        PH_TABLE(PH_KEY("name", "ball"), PH_KEY("mesh", "sphere"), PH_KEY("at", PH_XYZ(-11, 11, 0)),
                 PH_KEY("scale", 2), PH_KEY("body", bouncy)),
    };
    const ph_value scene = PH_TABLE(PH_KEY("object", ph_value_array(objects, PH_COUNT(objects))));
    return ph_scene_build(&(ph_build_desc){.scene = scene}, problems);
}

// A cell is half a metre wide and a metre high, and shows the object whose bounds hold its centre.
static char get_glyph(const ph_frame *frame, ph_vec3 point) {
    for (uint32_t slot = 0; slot < frame->page_count * PH_PAGE_SIZE; slot++) {
        const ph_page *page = &frame->pages[slot / PH_PAGE_SIZE];
        const ph_look *look = &page->looks[slot % PH_PAGE_SIZE];
        if (!ph_look_is_drawn(look)) continue;
        const ph_affine to_mesh = ph_affine_inverse(&page->poses[slot % PH_PAGE_SIZE]);
        const ph_vec3 at = ph_affine_point(&to_mesh, point);
        const ph_bounds box = frame->meshes[look->mesh.id - 1].bounds;
        if (at.x >= box.min.x && at.x <= box.max.x && at.y >= box.min.y && at.y <= box.max.y)
            return slot < 2 ? '#' : 'o';
    }
    return rain_covers(&engine_rain, point) ? ',' : ' ';
}

static void draw(ph_session *session) {
    static const char *const states[] = {"editing", "playing", "paused"};
    const ph_frame *frame = ph_session_frame(session);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++)
            putchar(get_glyph(frame, ph_v3((float)column / 2 - 16, (float)(ROWS - row) - 1.5f, 0)));
        putchar('\n');
    }
    const ph_session_status status = ph_session_get_status(session);
    printf("%s at tick %" PRIu64 "\n%s\n", states[status.state], status.tick, help);
    fflush(stdout);
}

static ph_status add_ball(ph_session *session, ph_error *err) {
    const ph_value body = PH_TABLE(PH_KEY("shape", "sphere"));
    return ph_session_spawn(session,
                            PH_TABLE(PH_KEY("mesh", "sphere"), PH_KEY("at", PH_XYZ(-9, 12, 0)),
                                     PH_KEY("scale", 1.5), PH_KEY("body", body)),
                            err);
}

// Stop returns the live edits. To keep them, apply each to the scene or to the engine's storage.
static ph_status stop_and_keep(ph_session *session, ph_error *err) {
    ph_stopped stopped;
    ph_status status = ph_session_stop_into(session, &stopped, err);
    for (uint32_t i = 0; status == PH_OK && i < stopped.pending_count; i++) {
        const ph_edit *edit = &stopped.pending[i];
        if (strcmp(edit->target, "system:rain") == 0) {
            engine_rain.wind = (float)edit->value.number;
            continue;
        }
        ph_scene *edited = ph_scene_set(stopped.scene, edit->target, edit->key, edit->value, err);
        ph_scene_release(stopped.scene);
        stopped.scene = edited;
        status = edited ? ph_session_set_scene(session, edited, err) : err->code;
        if (edited) printf("kept %s %s\n", edit->target, edit->key);
    }
    ph_stopped_free(&stopped);
    return status;
}

static ph_status handle_key(ph_session *session, char key, ph_error *err) {
    const ph_session_status now = ph_session_get_status(session);
    const double gravity =
        ph_world_physics(ph_session_world(session)).gravity.y < -5 ? -1.6 : -9.81;
    const double wind = engine_rain.wind > 0 ? -4 : 4;
    switch (key) {
    case 'p':
        if (now.state == PH_EDITING) return ph_session_play(session, NULL, err);
        return (now.state == PH_PLAYING ? ph_session_pause : ph_session_resume)(session, err);
    case 's': return ph_session_step(session, 1, err);
    case 'r': return ph_session_seek(session, now.tick > 60 ? now.tick - 60 : 0, err);
    case 'g':
        return ph_session_edit(session, &(ph_edit){"physics", "gravity", PH_XYZ(0, gravity, 0)}, 1,
                               err);
    case 'w':
        return ph_session_edit(session, &(ph_edit){"system:rain", "wind", PH_VALUE(wind)}, 1, err);
    case 'b': return add_ball(session, err);
    case 'x': return stop_and_keep(session, err);
    case '.': return ph_session_advance(session, 0.1, NULL, err); // for scripts: time passes
    default: return PH_OK;
    }
}

static double get_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// The session reads no clock, so a script's run is the same every time.
static void run(ph_session *session, bool live) {
    ph_error err = {0};
    char key = 0;
    for (double last = get_seconds(); key != 'q';) {
        const bool typed = poll(&(struct pollfd){.events = POLLIN}, 1, live ? FRAME_MS : -1) > 0;
        if (typed && read(STDIN_FILENO, &key, 1) != 1) return;
        if (typed && key == '\n') continue;
        if (typed && handle_key(session, key, &err) == PH_OK) err.message[0] = '\0';
        const double now = get_seconds();
        if (live) ph_session_advance(session, now - last, NULL, &err);
        last = now;
        if (live) printf("\033[H\033[J");
        draw(session);
        if (err.message[0]) printf("%s\n", err.message);
    }
}

int main(void) {
    char text[PH_ERROR_TEXT_SIZE];
    ph_problems problems = {0};
    ph_scene *scene = build_scene(&problems);
    for (uint32_t i = 0; i < problems.count; i++)
        fprintf(stderr, "%s\n", ph_error_format(&problems.items[i].error, PH_ERROR, text));
    ph_problems_free(&problems);
    rain_scatter(&engine_rain);
    const ph_system *const systems[] = {&rain_system};
    const ph_session_desc desc = {.scene = scene, .systems = systems, .system_count = 1};
    ph_session *session = ph_session_create(&desc, NULL);
    ph_scene_release(scene);
    if (!session) return 1;
    run(session, isatty(STDIN_FILENO));
    ph_session_destroy(session);
    return 0;
}
