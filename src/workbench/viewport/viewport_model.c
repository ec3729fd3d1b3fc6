#include "workbench/viewport/viewport_model.h"

#include "base/screen_areas.h"
#include "platform/real_time.h"
#include "workbench/viewport/overlay_builder.h"
#include "workbench/workbench_state.h"

// Shapes and hierarchies seldom change, so a playing game is queried at most this often.
#define QUERY_INTERVAL_SECONDS 0.25

static const ph_color selection_color = {1, 0.36f, 0.03f};

const char *ph_overlay_name(ph_overlay overlay) {
    static const char *const names[PH_OVERLAY_COUNT] = {
        "grid", "lights", "colliders", "triggers", "contacts", "lines", "trail"};
    return names[overlay];
}

void viewport_open(viewport_state *v) {
    v->shows[PH_OVERLAY_GRID] = v->shows[PH_OVERLAY_LIGHTS] = v->shows[PH_OVERLAY_LINES] = true;
    v->shows[PH_OVERLAY_TRAIL] = true;
}

void viewport_close(viewport_state *v) {
    ARRAY_FREE(v->query_result.slots);
    ARRAY_FREE(v->query_result.shapes);
    ARRAY_FREE(v->query_result.contacts);
    ARRAY_FREE(v->query_result.lights);
    ARRAY_FREE(v->lines);
    ph_arena_free(&v->drag.arena);
}

// The camera

free_view *viewport_free_view(ph_workbench *workbench) {
    return play_is_running(workbench->play) ? play_get_view(workbench->play)
                                            : &workbench->viewport.edit_view;
}

bool ph_workbench_camera_is_free(const ph_workbench *workbench) {
    return play_is_running(workbench->play) ? play_get_view(workbench->play)->active
                                            : workbench->viewport.edit_view.active;
}

bool viewport_is_editing(ph_workbench *workbench) {
    return workbench->status.state == PH_EDITING || ph_workbench_camera_is_free(workbench);
}

bool viewport_shows_lights(ph_workbench *workbench) {
    return workbench->viewport.shows[PH_OVERLAY_LIGHTS] && viewport_is_editing(workbench);
}

ph_camera ph_workbench_camera(ph_workbench *workbench) {
    const free_view *view = viewport_free_view(workbench);
    return view->active ? view->camera : workbench_get_frame(workbench)->camera;
}

ph_ray viewport_get_ray_at(ph_workbench *workbench, float aspect, ph_vec2 at, ph_camera *camera) {
    const ph_frame *frame = workbench_get_frame(workbench);
    const uint32_t count = ph_workbench_camera_is_free(workbench) ? 0 : frame->camera_count;
    const ph_frame_camera *further = find_camera_at(frame->cameras, count, at);
    const ph_vec4 area = further ? further->area : (ph_vec4){0, 0, 1, 1};
    *camera = further ? further->camera : ph_workbench_camera(workbench);
    return ph_camera_ray(camera, aspect * area.z / area.w, area_from_screen(area, at));
}

void ph_workbench_set_camera(ph_workbench *workbench, ph_camera camera) {
    free_view *view = viewport_free_view(workbench);
    view->camera = camera;
    view->camera.fstop = 0; // the editor's camera has no depth of field
    view->is_initialized = view->active = true;
    workbench->viewport.serial++;
    workbench->has_changed = true;
}

// The viewport query

static view_cache_key make_cache_key(const ph_workbench *workbench, uint64_t settings) {
    return (view_cache_key){workbench->frame_serial, workbench->selection.serial, settings};
}

static bool is_same_key(view_cache_key a, view_cache_key b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

static host_request begin_query(ph_workbench *workbench, ph_arena *arena) {
    viewport_state *v = &workbench->viewport;
    v->query_key = make_cache_key(workbench, v->settings_serial);
    v->queried_at = os_now();
    const ph_member members[] = {
        MEMBER("targets", selection_to_value(&workbench->selection, arena)),
        MEMBER("colliders", ph_value_bool(v->shows[PH_OVERLAY_COLLIDERS])),
        MEMBER("triggers", ph_value_bool(v->shows[PH_OVERLAY_TRIGGERS])),
        MEMBER("contacts", ph_value_bool(v->shows[PH_OVERLAY_CONTACTS])),
    };
    return (host_request){REQUEST_OVERLAY_QUERY,
                          .params = table_create(arena, members, PH_COUNT(members))};
}

void viewport_send_query(ph_workbench *workbench, command_job *job, play_callback *callback) {
    const host_request request = begin_query(workbench, &job->arena);
    play_request(workbench, job, &request, callback);
}

#define READ_ROWS(array, rows)                                                                     \
    do {                                                                                           \
        const ph_value row_values = (rows);                                                        \
        (array).count = 0;                                                                         \
        ARRAY_RESERVE(array, row_values.count);                                                    \
        for (uint32_t row = 0; row < row_values.count; row++)                                      \
            (array).count += ROW_READ(row_values.items[row], (array).items[(array).count]);        \
    } while (0)

void viewport_set_query_result(ph_workbench *workbench, ph_value result) {
    viewport_query_result *s = &workbench->viewport.query_result;
    READ_ROWS(s->shapes, get_array(&result, "shapes"));
    READ_ROWS(s->contacts, get_array(&result, "contacts"));
    READ_ROWS(s->lights, get_array(&result, "lights"));
    const ph_value slots = get_array(&result, "slots");
    s->slots.count = 0;
    for (uint32_t i = 0; i < slots.count; i++) {
        if (slots.items[i].kind == PH_VALUE_INTEGER)
            ARRAY_PUSH(s->slots, (uint32_t)slots.items[i].integer);
    }
    const ph_value pivot = get_value(&result, "pivot");
    s->pivot_slot = (uint32_t)get_count_or(&result, "pivot", 0);
    s->pivot_kind = pivot.kind == PH_VALUE_INTEGER    ? PIVOT_SLOT
                    : ROW_READ(pivot, s->pivot_point) ? PIVOT_POINT
                                                      : PIVOT_NONE;
    workbench->viewport.serial++;
}

static void query_authored_scene(ph_workbench *workbench) {
    ph_arena arena = {0};
    const host_request request = begin_query(workbench, &arena);
    viewport_set_query_result(
        workbench,
        request_run(workbench->authored, &workbench->request_state, &request, &arena).result);
    ph_arena_free(&arena);
}

static void on_query_done(void *context, const ph_reply *reply) {
    (void)reply;
    ((viewport_state *)context)->is_querying = false;
}

static void refresh_query(ph_workbench *workbench) {
    viewport_state *v = &workbench->viewport;
    view_cache_key now = make_cache_key(workbench, v->settings_serial);
    if (is_same_key(now, v->query_key)) return;
    if (!play_is_running(workbench->play)) {
        query_authored_scene(workbench);
        return;
    }
    if (v->is_querying) return;
    if (workbench->selection.targets.count == 0 && !v->shows[PH_OVERLAY_COLLIDERS] &&
        !v->shows[PH_OVERLAY_TRIGGERS] && !v->shows[PH_OVERLAY_CONTACTS]) {
        v->query_key = now;
        viewport_set_query_result(workbench, (ph_value){0});
        return;
    }
    const bool has_points = v->shows[PH_OVERLAY_CONTACTS] || v->query_result.lights.count > 0;
    const bool can_wait = workbench->status.state == PH_PLAYING && !has_points &&
                          os_now() < v->queried_at + QUERY_INTERVAL_SECONDS;
    if (can_wait) now.frame = v->query_key.frame;
    if (is_same_key(now, v->query_key)) return;
    v->is_querying = true;
    ph_workbench_send(workbench,
                      &(ph_command){.method = "view", .context = v, .done = on_query_done});
}

// The view

static void find_pivot(ph_viewport *state, const viewport_query_result *s) {
    const ph_affine *pose;
    const ph_look *look;
    ph_transform transform = {.at = s->pivot_point, .rotation = PH_QUAT_IDENTITY};
    state->has_pivot = s->pivot_kind == PIVOT_POINT;
    if (s->pivot_kind == PIVOT_SLOT && frame_read_slot(state->frame, s->pivot_slot, &pose, &look)) {
        transform = ph_affine_to_transform(pose);
        state->has_pivot = ph_vec3_finite(transform.at);
    }
    state->pivot = transform.at;
    state->pivot_rotation = transform.rotation;
}

static void build_overlays(ph_workbench *workbench) {
    viewport_state *v = &workbench->viewport;
    const overlay_builder builder = {&v->lines, &v->frame, &v->camera};
    v->lines.count = 0;
    if (viewport_is_editing(workbench)) {
        if (v->shows[PH_OVERLAY_GRID]) overlay_add_grid(&builder);
        if (v->shows[PH_OVERLAY_LIGHTS]) overlay_add_lights(&builder);
    }
    overlay_add_query_result(&builder, &v->query_result);
    if (v->shows[PH_OVERLAY_TRAIL]) overlay_add_trail(&builder, workbench);
}

static const ph_viewport *build_viewport(ph_workbench *workbench, const ph_frame *frame) {
    viewport_state *v = &workbench->viewport;
    refresh_query(workbench);
    const view_cache_key now = make_cache_key(workbench, v->serial + v->settings_serial +
                                                             workbench->status.timeline_serial);
    const bool is_same_frame = v->presented.frame && v->frame.pages == frame->pages;
    v->frame = *frame;
    if (!v->shows[PH_OVERLAY_LINES]) v->frame.line_count = 0;
    // The game's UI is laid out for its own camera.
    if (ph_workbench_camera_is_free(workbench)) v->frame.label_count = v->frame.panel_count = 0;
    if (is_same_frame && is_same_key(now, v->presented_key)) return &v->presented;
    v->presented_key = now;
    v->camera =
        ph_workbench_camera_is_free(workbench) ? ph_workbench_camera(workbench) : frame->camera;
    build_overlays(workbench);
    v->presented = (ph_viewport){
        .frame = &v->frame,
        .view = {.camera = ph_workbench_camera_is_free(workbench) ? &v->camera : &v->frame.camera,
                 .lines = v->lines.items,
                 .line_count = v->lines.count,
                 .outlined = v->query_result.slots.items,
                 .outlined_count = v->query_result.slots.count,
                 .outline_color = selection_color},
        .serial = v->presented.serial + 1,
        .grid_cell = get_cell_size(&v->camera),
    };
    memcpy(v->presented.shows, v->shows, sizeof v->shows);
    find_pivot(&v->presented, &v->query_result);
    return &v->presented;
}

const ph_viewport *viewport_get_exact(ph_workbench *workbench) {
    return build_viewport(workbench, workbench_get_frame(workbench));
}

const ph_viewport *ph_workbench_viewport(ph_workbench *workbench) {
    const ph_frame *preview = play_get_preview(workbench->play);
    return preview ? build_viewport(workbench, preview) : viewport_get_exact(workbench);
}
