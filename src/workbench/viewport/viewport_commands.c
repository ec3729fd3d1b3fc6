// Commands that control the viewport. None changes the world.
#include "base/strings.h"
#include "workbench/viewport/overlay_builder.h"
#include "workbench/viewport/picking.h"
#include "workbench/workbench_state.h"

#include <playhead/terrain.h>

static const float framing_margin = 1.25f;

static float get_aspect(const command_job *job) {
    return (float)get_number_or(&job->params, "aspect", 0);
}

// view

static void reply_view(ph_workbench *workbench, command_job *job) {
    const ph_viewport *state = viewport_get_exact(workbench);
    const ph_camera *camera = state->view.camera;
    ph_arena *arena = &job->arena;
    job_succeed(
        job,
        TABLE(
            arena, MEMBER("free", ph_value_bool(ph_workbench_camera_is_free(workbench))),
            MEMBER("at", vector_value(arena, camera->at)),
            MEMBER("look_at", vector_value(arena, camera->look_at)),
            MEMBER("projection", ph_value_text(ph_type_ph_projection.options[camera->projection])),
            MEMBER("pivot", state->has_pivot ? vector_value(arena, state->pivot) : (ph_value){0})));
}

static void finish_view(ph_workbench *workbench, command_job *job, ph_value result) {
    viewport_set_query_result(workbench, result);
    reply_view(workbench, job);
}

static bool has_parameter(const command_job *job, const char *key) {
    return get_value(&job->params, key).kind != PH_VALUE_NONE;
}

// Keeps the apparent size of what is at `look_at`.
static void set_projection(ph_camera *camera, ph_projection projection) {
    // Zooming doesn't move an orthographic camera, so it is kept clear of the scene.
    const float min_orthographic_distance = 50;
    if (camera->projection == projection) return;
    const ph_vec3 offset = ph_vec3_sub(camera->at, camera->look_at);
    camera->height = get_view_height(camera, camera->look_at);
    camera->projection = projection;
    const float distance = projection == PH_ORTHOGRAPHIC
                               ? ph_max(ph_vec3_length(offset), min_orthographic_distance)
                               : camera->height / 2 / ph_tan_deg(camera->fov / 2);
    camera->at = ph_vec3_add(camera->look_at, ph_vec3_scale(ph_vec3_normalize(offset), distance));
    camera->far = ph_max(camera->far, 4 * distance);
}

static void set_axis(ph_camera *camera, view_axis axis) {
    static const struct {
        ph_vec3 back, up;
    } bases[] = {
        [VIEW_FRONT] = {{0, 0, 1}, {0, 1, 0}}, [VIEW_BACK] = {{0, 0, -1}, {0, 1, 0}},
        [VIEW_LEFT] = {{-1, 0, 0}, {0, 1, 0}}, [VIEW_RIGHT] = {{1, 0, 0}, {0, 1, 0}},
        [VIEW_TOP] = {{0, 1, 0}, {0, 0, -1}},  [VIEW_BOTTOM] = {{0, -1, 0}, {0, 0, 1}},
    };
    const float distance = ph_vec3_distance(camera->at, camera->look_at);
    camera->at = ph_vec3_add(camera->look_at, ph_vec3_scale(bases[axis].back, distance));
    camera->up = bases[axis].up;
}

// Returns false if the job has neither `axis` nor `projection`.
static bool orient_camera(ph_camera *camera, const command_job *job) {
    const char *axis = get_text(&job->params, "axis");
    const char *projection = get_text(&job->params, "projection");
    if (!axis[0] && !projection[0]) return false;
    if (axis[0]) set_axis(camera, (view_axis)option_find(&ph_type_view_axis, axis));
    set_projection(camera, projection[0]
                               ? (ph_projection)option_find(&ph_type_ph_projection, projection)
                               : PH_ORTHOGRAPHIC);
    return true;
}

void handle_view(ph_workbench *workbench, command_job *job) {
    free_view *view = viewport_free_view(workbench);
    const bool orients = has_parameter(job, "axis") || has_parameter(job, "projection");
    const bool resets =
        get_bool(&job->params, "reset") || !view->is_initialized || (orients && !view->active);
    ph_camera camera = resets ? workbench_get_frame(workbench)->camera : view->camera;
    ROW_READ(get_value(&job->params, "at"), camera.at);
    ROW_READ(get_value(&job->params, "look_at"), camera.look_at);
    const bool moves = has_parameter(job, "at") || has_parameter(job, "look_at");
    if (moves && ph_vec3_equal(camera.at, camera.look_at)) {
        job_reject(job, PH_CONFLICT, "a camera can't look at its own position");
        return;
    }
    if (orient_camera(&camera, job) || moves || get_bool(&job->params, "reset") ||
        get_bool(&job->params, "free"))
        ph_workbench_set_camera(workbench, camera);
    if (has_parameter(job, "free")) view->active = get_bool(&job->params, "free");
    viewport_send_query(workbench, job, finish_view);
}

// overlays

void handle_overlays(ph_workbench *workbench, command_job *job) {
    viewport_state *v = &workbench->viewport;
    ph_member members[PH_OVERLAY_COUNT];
    for (ph_overlay overlay = 0; overlay < PH_OVERLAY_COUNT; overlay++) {
        const char *name = ph_overlay_name(overlay);
        if (has_parameter(job, name)) v->shows[overlay] = get_bool(&job->params, name);
        members[overlay] = (ph_member)MEMBER(name, ph_value_bool(v->shows[overlay]));
    }
    v->settings_serial++;
    job_succeed(job, table_create(&job->arena, members, PH_OVERLAY_COUNT));
}

// frame_selection

// Returns false if no selected target has a position.
static bool get_selection_bounds(const viewport_query_result *s, const ph_frame *frame,
                                 ph_bounds *bounds) {
    for (uint32_t i = 0; i < s->lights.count; i++) {
        const ph_bounds point = {s->lights.items[i].position, s->lights.items[i].position};
        *bounds = i ? ph_bounds_union(*bounds, point) : point;
    }
    bool any = s->lights.count > 0;
    for (uint32_t i = 0; i < s->slots.count; i++) {
        const ph_affine *pose;
        const ph_look *look;
        if (!frame_read_slot(frame, s->slots.items[i], &pose, &look)) continue;
        const ph_bounds own = ph_affine_bounds(
            pose, look->mesh.id ? frame->meshes[look->mesh.id - 1].bounds : (ph_bounds){0});
        *bounds = any ? ph_bounds_union(*bounds, own) : own;
        any = true;
    }
    return any && isfinite(ph_vec3_distance(bounds->min, bounds->max));
}

static ph_camera frame_bounds(ph_camera camera, ph_bounds bounds, float aspect) {
    const float half_diagonal = ph_vec3_distance(bounds.min, bounds.max) / 2;
    const float radius = framing_margin * (half_diagonal > 0 ? half_diagonal : 1);
    const float min_aspect = ph_min(aspect, 1);
    const float slope = ph_tan_deg(camera.fov / 2) * min_aspect;
    const ph_vec3 back = ph_vec3_normalize(ph_vec3_sub(camera.at, camera.look_at));
    const float distance = radius * hypotf(1, slope) / slope;
    camera.look_at = ph_vec3_lerp(bounds.min, bounds.max, 0.5f);
    camera.at = ph_vec3_add(camera.look_at, ph_vec3_scale(back, distance));
    camera.height = 2 * radius / min_aspect;
    camera.near = ph_min(camera.near, distance / 10);
    camera.far = ph_max(camera.far, 4 * distance);
    return camera;
}

static void finish_framing(ph_workbench *workbench, command_job *job, ph_value result) {
    viewport_set_query_result(workbench, result);
    ph_bounds bounds = {0};
    if (!get_selection_bounds(&workbench->viewport.query_result, workbench_get_frame(workbench),
                              &bounds)) {
        job_reject(job, PH_MISSING, "select an object or a light to frame");
        return;
    }
    ph_workbench_set_camera(workbench,
                            frame_bounds(ph_workbench_camera(workbench), bounds, get_aspect(job)));
    reply_view(workbench, job);
}

void handle_frame_selection(ph_workbench *workbench, command_job *job) {
    viewport_send_query(workbench, job, finish_framing);
}

// pick

// Chooses the outermost target or, if one is already selected, the next inner one, wrapping around.
static ph_value choose_target(const ph_workbench *workbench, ph_value targets, bool toggles) {
    for (uint32_t i = 0; i < targets.count; i++) {
        if (targets.items[i].kind != PH_VALUE_TEXT) return (ph_value){0};
        if (!ph_workbench_is_selected(workbench, targets.items[i].text)) continue;
        return targets.items[toggles ? i : (i + targets.count - 1) % targets.count];
    }
    return targets.count > 0 ? targets.items[targets.count - 1] : (ph_value){0};
}

// On entry, the job's result holds the hit point.
static void finish_pick(ph_workbench *workbench, command_job *job, ph_value targets) {
    const char *mode = get_text(&job->params, "select");
    if (targets.kind != PH_VALUE_ARRAY) targets.count = 0;
    const bool keeps = get_bool(&job->params, "keeps_selection");
    const ph_value target =
        choose_target(workbench, targets, keeps || (mode[0] && !text_equal(mode, "replace")));
    const ph_value selected = ph_value_array(&target, target.kind == PH_VALUE_TEXT);
    const bool is_kept =
        keeps && (selected.count == 0 || ph_workbench_is_selected(workbench, target.text));
    if (mode[0] && !is_kept) selection_change(&workbench->selection, mode, selected, &job->arena);
    job_succeed(job,
                TABLE(&job->arena, MEMBER("target", target),
                      MEMBER("innermost", get_value(&targets, "0")), MEMBER("point", job->result)));
}

// Lights are tried first, since their marks are drawn over everything else.
static const ph_light *pick_light(const ph_frame *frame, const ph_camera *camera, ph_ray ray) {
    const ph_light *best = NULL;
    float nearest = INFINITY;
    for (uint32_t i = 0; i < frame->light_count; i++) {
        const ph_light *light = &frame->lights[i];
        const ph_vec3 to = ph_vec3_sub(light->position, ray.from);
        const float along = ph_vec3_dot(to, ray.direction);
        const float ray_distance = ph_vec3_length(ph_vec3_cross(to, ray.direction));
        if (along <= 0 || along >= nearest ||
            ray_distance > light_mark_radius(camera, light->position))
            continue;
        best = light;
        nearest = along;
    }
    return best;
}

void handle_pick(ph_workbench *workbench, command_job *job) {
    ph_vec2 at = {0};
    ROW_READ(get_value(&job->params, "at"), at);
    const ph_frame *frame = workbench_get_frame(workbench);
    ph_camera camera;
    const ph_ray ray = viewport_get_ray_at(workbench, get_aspect(job), at, &camera);
    const ph_light *light =
        viewport_shows_lights(workbench) ? pick_light(frame, &camera, ray) : NULL;
    const pick hit = light ? (pick){0} : pick_object(frame, &camera, ray, NULL);
    float distance;
    const ph_relief *heightfield = light ? NULL : ph_frame_cast_reliefs(frame, ray, &distance);
    if (!heightfield || (hit.found && hit.distance <= distance)) {
        heightfield = NULL;
        distance = hit.distance;
    }
    if (!light && !heightfield && !hit.found) {
        finish_pick(workbench, job, (ph_value){0});
        return;
    }
    const ph_vec3 point =
        light ? light->position : ph_vec3_add(ray.from, ph_vec3_scale(ray.direction, distance));
    job->result = vector_value(&job->arena, point);
    const ph_value params =
        light ? TABLE(&job->arena, MEMBER("light", ROW_VALUE(&job->arena, point)))
        : heightfield
            ? TABLE(&job->arena, MEMBER("terrain", ph_value_integer(heightfield - frame->reliefs)))
            : TABLE(&job->arena, MEMBER("slot", count_value(hit.slot)));
    play_request(workbench, job, &(host_request){REQUEST_IDENTIFY, .params = params}, finish_pick);
}
