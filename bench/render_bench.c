// Draw calls and uploads per frame of crowd-100k, and the cost of picking.
#include "bench.h"
#include "spinning.h"

#include <playhead/viewport.h>

enum { CROWD_SIZE = 100000, WIDTH = 640, HEIGHT = 360 };

// Above the crowd, with all of it in view.
static ph_camera make_overview_camera(void) {
    const ph_vec3 corner = crowd_position(CROWD_SIZE - CROWD_GROUP_SIZE);
    const float size = ph_vec3_distance(crowd_position(0), corner);
    ph_camera camera = PH_DEFAULT(ph_camera);
    camera.look_at = ph_vec3_lerp(crowd_position(0), corner, 0.5f);
    camera.at = ph_vec3_add(camera.look_at, ph_v3(0, 2 * size, size));
    camera.far = 10 * size;
    return camera;
}

// Returns the statistics of a frame one tick after the previous frame.
static ph_render_stats draw_crowd(uint32_t count, bool spinning) {
    const workload crowd = {WORKLOAD_CROWD, count, spinning ? "spinner" : NULL, NULL};
    const ph_session_desc desc = {.scene = bench_load(workload_write(bench_arena(), crowd))};
    ph_session *session = ph_session_create(&desc, &bench_error);
    ph_offscreen *offscreen = session ? ph_offscreen_create(&bench_error) : NULL;
    if (!offscreen) bench_fail("%s", bench_error.message);
    const ph_play_desc play = {.game = spinning ? &spin_by_spans : NULL, .paused = true};
    BENCH_OK(ph_session_play(session, &play, &bench_error));
    const ph_camera camera = make_overview_camera();
    const ph_view view = {.width = WIDTH, .height = HEIGHT, .camera = &camera};
    for (int frame = 0; frame < 2; frame++) {
        BENCH_OK(ph_session_step(session, 1, &bench_error));
        BENCH_OK(
            ph_offscreen_draw(offscreen, ph_session_frame(session), &view, NULL, &bench_error));
    }
    const ph_render_stats stats = ph_offscreen_stats(offscreen);
    BENCH_REQUIRE(stats.objects_drawn == count);
    ph_offscreen_destroy(offscreen);
    ph_session_destroy(session);
    return stats;
}

static void report_draw_calls(bool spinning) {
    const uint32_t for_few = draw_crowd(1000, spinning).draw_calls;
    const ph_render_stats stats = draw_crowd(CROWD_SIZE, spinning);
    bench_note("crowd-1k takes %u; %u shadow maps were drawn", for_few, stats.shadow_maps_drawn);
    bench_report(stats.draw_calls);
}

BENCH("draw-calls-idle", .about = "Draw calls a frame, idle crowd-100k", .unit = "calls") {
    report_draw_calls(false);
}

BENCH("draw-calls-spinning", .about = "Draw calls a frame, spinning crowd-100k", .unit = "calls") {
    report_draw_calls(true);
}

BENCH("upload-idle", .about = "Uploaded a frame, idle crowd-100k", .unit = "bytes") {
    bench_report((double)draw_crowd(CROWD_SIZE, false).bytes_uploaded);
}

BENCH("upload-spinning", .about = "Uploaded a frame, spinning crowd-100k", .unit = "bytes") {
    bench_note("the matrices alone are %zu", CROWD_SIZE * sizeof(ph_affine));
    bench_report((double)draw_crowd(CROWD_SIZE, true).bytes_uploaded);
}

typedef struct click {
    ph_workbench *workbench;
    bool has_reply;
} click;

static void on_picked(void *context, const ph_reply *reply) {
    BENCH_REQUIRE(!reply->error &&
                  ph_value_member(&reply->result, "target")->kind == PH_VALUE_TEXT);
    ((click *)context)->has_reply = true;
}

static double time_click(void *context) {
    const ph_value middle[] = {ph_value_number(0.5), ph_value_number(0.5)};
    const ph_member params[] = {{"at", .value = ph_value_array(middle, 2)},
                                {"select", .value = ph_value_text("replace")}};
    click c = {.workbench = context};
    const double start = bench_now();
    ph_workbench_send(c.workbench,
                      &(ph_command){"pick", ph_value_table(params, 2), &c, .done = on_picked});
    while (!c.has_reply) ph_workbench_wait(c.workbench);
    return bench_now() - start;
}

BENCH("pick", .about = "Click to select, crowd-100k") {
    ph_problems problems = {0};
    const workload crowd = {WORKLOAD_CROWD, CROWD_SIZE, NULL, NULL};
    ph_workbench *workbench = ph_workbench_open(
        &(ph_workbench_desc){.path = workload_write(bench_arena(), crowd)}, &problems);
    BENCH_REQUIRE(workbench);
    ph_camera camera = make_overview_camera();
    camera.look_at = crowd_position(CROWD_SIZE / 2);
    ph_workbench_set_camera(workbench, camera);
    bench_alone((bench_side){.measure = time_click, .context = workbench}, 21);
    ph_workbench_close(workbench);
}
