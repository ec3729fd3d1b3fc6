#include "workbench/viewport/placement.h"

#include "base/target_syntax.h"
#include "workbench/editing/transform_commands.h"
#include "workbench/viewport/bounds_tree.h"
#include "workbench/viewport/picking.h"
#include "workbench/workbench_state.h"

#include <playhead/terrain.h>

static const float light_clearance = 2; // metres from the surface
static const float tolerance = 1e-3f;   // metres; bounds that only touch don't overlap
static const ph_vec3 down = {0, -1, 0};

// A target to move, with its descendants.
typedef struct subtree {
    const char *target;
    drag_start_row start;
    ph_value slots;   // empty for a light
    ph_bounds bounds; // of its meshes in world space, or else its origin
} subtree;

typedef struct subtree_set {
    subtree *items;
    uint32_t count;
    bool *has_slot; // for each slot of the frame
} subtree_set;

static ph_bounds translate_bounds(ph_bounds bounds, ph_vec3 offset) {
    return (ph_bounds){ph_vec3_add(bounds.min, offset), ph_vec3_add(bounds.max, offset)};
}

static uint32_t get_slot(const subtree *s, uint32_t index) {
    return (uint32_t)get_count_or(&s->slots.items[index], "", UINT32_MAX);
}

static ph_bounds compute_subtree_bounds(const ph_frame *frame, const subtree *s) {
    const ph_vec3 origin = ph_affine_position(&s->start.pose);
    ph_bounds total = {origin, origin}, bounds;
    bool has_mesh = false;
    for (uint32_t i = 0; i < s->slots.count; i++) {
        if (!frame_get_bounds(frame, get_slot(s, i), &bounds)) continue;
        total = has_mesh ? ph_bounds_union(total, bounds) : bounds;
        has_mesh = true;
    }
    const ph_affine *pose;
    const ph_look *look;
    if (!has_mesh || !frame_read_slot(frame, get_slot(s, 0), &pose, &look)) return total;
    // During play the frame's poses are older than `start`.
    return translate_bounds(total, ph_vec3_sub(origin, ph_affine_position(pose)));
}

// `result` is the reply to REQUEST_DRAG_START.
static subtree_set read_subtrees(const ph_frame *frame, ph_value result, ph_arena *arena) {
    const ph_value result_copy = ph_value_copy(arena, &result);
    const ph_value rows = get_array(&result_copy, "grips");
    const uint32_t slot_count = frame->page_count * PH_PAGE_SIZE;
    subtree_set set = {PH_ARENA_NEW(arena, subtree, rows.count), 0,
                       PH_ARENA_NEW(arena, bool, slot_count)};
    for (const ph_value *row = rows.items; row != rows.items + rows.count; row++) {
        subtree s = {get_text(row, "target"), .slots = get_array(row, "slots")};
        if (!ROW_READ(get_value(row, "row"), s.start)) continue;
        s.bounds = compute_subtree_bounds(frame, &s);
        for (uint32_t i = 0; i < s.slots.count; i++) {
            if (get_slot(&s, i) < slot_count) set.has_slot[get_slot(&s, i)] = true;
        }
        set.items[set.count++] = s;
    }
    return set;
}

static void request_subtrees(ph_workbench *workbench, command_job *job, play_callback *callback) {
    const ph_value params =
        TABLE(&job->arena, MEMBER("targets", get_value(&job->params, "targets")),
              MEMBER("slots", ph_value_bool(true)));
    play_request(workbench, job, &(host_request){REQUEST_DRAG_START, .params = params}, callback);
}

// The surface at a viewport position

typedef struct surface {
    ph_vec3 point;
    ph_vec3 normal; // the nearest world axis
    bool is_2d;     // the XY plane of a 2D view, in which objects keep their Z
} surface;

static ph_vec3 get_nearest_axis(ph_vec3 v) {
    if (fabsf(v.y) >= ph_max(fabsf(v.x), fabsf(v.z))) return ph_v3(0, copysignf(1, v.y), 0);
    return fabsf(v.x) >= fabsf(v.z) ? ph_v3(copysignf(1, v.x), 0, 0)
                                    : ph_v3(0, 0, copysignf(1, v.z));
}

static ph_vec3 get_ray_point(ph_ray ray, float distance) {
    return ph_vec3_add(ray.from, ph_vec3_scale(ray.direction, distance));
}

// `is_ignored` is as in pick_object.
static surface find_surface(ph_workbench *workbench, const command_job *job,
                            const bool *is_ignored) {
    const ph_frame *frame = workbench_get_frame(workbench);
    ph_camera camera;
    ph_vec2 at = {0};
    ROW_READ(get_value(&job->params, "drop_at"), at);
    const ph_ray ray = viewport_get_ray_at(
        workbench, (float)get_number_or(&job->params, "aspect", 1), at, &camera);
    if (camera.projection == PH_ORTHOGRAPHIC && fabsf(ray.direction.z) > 0.99f)
        return (surface){get_ray_point(ray, -ray.from.z / ray.direction.z), {0, 0, 1}, true};

    const pick hit = pick_object(frame, &camera, ray, is_ignored);
    float distance;
    if (ph_frame_cast_reliefs(frame, ray, &distance) && !(hit.found && hit.distance <= distance))
        return (surface){get_ray_point(ray, distance), PH_UP, false};
    if (hit.found)
        return (surface){get_ray_point(ray, hit.distance), get_nearest_axis(hit.normal), false};
    distance = -ray.from.y / ray.direction.y; // to the grid
    if (!(distance > 0 && distance < camera.far))
        distance = ph_vec3_distance(camera.at, camera.look_at);
    return (surface){get_ray_point(ray, distance), PH_UP, false};
}

// Rounds the two coordinates that are not along the normal to the `snap` parameter.
static ph_vec3 snap_on_surface(const command_job *job, surface s) {
    const double step = get_number_or(&job->params, "snap", 1);
    float point[] = {s.point.x, s.point.y, s.point.z};
    const float normal[] = {s.normal.x, s.normal.y, s.normal.z};
    for (int i = 0; i < 3; i++) {
        const double axis_step = normal[i] == 0 ? step : ROUNDING_STEP;
        point[i] = (float)(round((double)point[i] / axis_step) * axis_step) + 0; // + 0 avoids -0
    }
    return ph_v3(point[0], point[1], point[2]);
}

bool placement_is_requested(const command_job *job) {
    return get_value(&job->params, "drop_at").kind != PH_VALUE_NONE;
}

ph_vec3 placement_find_point(ph_workbench *workbench, const command_job *job) {
    return snap_on_surface(job, find_surface(workbench, job, NULL));
}

// New objects

// Returns the move that puts the set's origin over `point`, with its bounds touching the surface.
static ph_vec3 compute_placement_offset(const subtree_set *set, surface s, ph_vec3 point) {
    ph_bounds bounds = set->items[0].bounds;
    bool has_object = false;
    for (const subtree *item = set->items; item != set->items + set->count; item++) {
        bounds = ph_bounds_union(bounds, item->bounds);
        has_object |= item->slots.count > 0;
    }
    const ph_vec3 origin = set->count == 1 ? ph_affine_position(&set->items[0].start.pose)
                                           : ph_vec3_lerp(bounds.min, bounds.max, 0.5f);
    const ph_vec3 offset = ph_vec3_sub(point, origin);
    if (s.is_2d) return ph_v3(offset.x, offset.y, 0);
    const float depth = ph_vec3_dot(origin, s.normal) - ph_min(ph_vec3_dot(bounds.min, s.normal),
                                                               ph_vec3_dot(bounds.max, s.normal));
    return ph_vec3_add(offset, ph_vec3_scale(s.normal, has_object ? depth : light_clearance));
}

static void move_to_surface(ph_workbench *workbench, command_job *job, ph_value result) {
    const subtree_set set = read_subtrees(workbench_get_frame(workbench), result, &job->arena);
    edit_list edits = {0};
    if (set.count > 0) {
        const surface s = find_surface(workbench, job, set.has_slot);
        const ph_vec3 offset = compute_placement_offset(&set, s, snap_on_surface(job, s));
        for (const subtree *item = set.items; item != set.items + set.count; item++)
            transform_add_translation(&edits, item->target, &item->start, offset, &job->arena);
    }
    const ph_value created = get_value(&job->params, "targets");
    job->params = ph_value_table(NULL, 0); // `revision` and `drop_at` were for the creation
    workbench_edit(workbench, job,
                   (edit_batch){edits.items, edits.count, .merges = true, .created = created});
    ARRAY_FREE(edits);
}

static void on_created_frame(ph_workbench *workbench, command_job *job, ph_value unused) {
    (void)unused;
    request_subtrees(workbench, job, move_to_surface);
}

// The bounds of a model or a prefab are known only from a frame that has it.
void placement_move_created(ph_workbench *workbench, command_job *job, ph_value created) {
    job->params = table_with(&job->arena, job->params, (ph_member)MEMBER("targets", created));
    play_request(workbench, job, &(host_request){.kind = REQUEST_FRAME}, on_created_frame);
}

// drop_to_floor

// An object that another can rest on.
typedef struct support {
    uint32_t slot;
    ph_bounds bounds; // in the frame
    float offset;     // along Y, if this command has moved it
} support;

typedef struct support_set {
    bounds_tree tree;       // of the objects that may be below a target; each id is a slot
    const bool *is_unmoved; // by slot: it belongs to a target that has not had its turn
    const float *offsets;   // by slot
} support_set;

static bounds_tree build_support_tree(const ph_frame *frame, const subtree_set *set,
                                      ph_arena *arena) {
    if (set->count == 0) return (bounds_tree){0};
    ph_bounds total = set->items[0].bounds;
    for (uint32_t i = 1; i < set->count; i++) total = ph_bounds_union(total, set->items[i].bounds);
    ARRAY(bounds_node) leaves = {0};
    for (bounds_node leaf = {0}; leaf.id < frame->page_count * PH_PAGE_SIZE; leaf.id++) {
        if (frame_get_bounds(frame, leaf.id, &leaf.bounds) &&
            bounds_overlap_in_xz(leaf.bounds, total))
            ARRAY_PUSH(leaves, leaf);
    }
    const bounds_tree tree = bounds_tree_build(leaves.items, leaves.count, arena);
    ARRAY_FREE(leaves);
    return tree;
}

// Returns the highest Y of `s` that is below `start_y` and under `bounds`, or -INFINITY.
static float find_support_height(const ph_frame *frame, const support *s, ph_bounds bounds,
                                 float start_y) {
    const bool is_2d = s->bounds.max.z - s->bounds.min.z < tolerance;
    const float z_inset = is_2d || bounds.max.z - bounds.min.z < tolerance ? 0 : tolerance;
    const float xs[] = {ph_max(bounds.min.x, s->bounds.min.x + tolerance),
                        ph_min(bounds.max.x, s->bounds.max.x - tolerance)};
    const float zs[] = {ph_max(bounds.min.z, s->bounds.min.z + z_inset),
                        ph_min(bounds.max.z, s->bounds.max.z - z_inset)};
    start_y -= s->offset;
    if (xs[0] > xs[1] || zs[0] > zs[1] || s->bounds.min.y > start_y) return -INFINITY;
    // A vertical ray is parallel to a sprite.
    if (is_2d) return s->bounds.max.y <= start_y ? s->bounds.max.y + s->offset : -INFINITY;

    static const ph_vec2 samples[] = {{0.5f, 0.5f}, {0, 0}, {0, 1}, {1, 0}, {1, 1}};
    float height = -INFINITY;
    for (size_t i = 0; i < PH_COUNT(samples); i++) {
        const ph_vec3 from = {ph_lerp(xs[0], xs[1], samples[i].x), start_y,
                              ph_lerp(zs[0], zs[1], samples[i].y)};
        height = ph_max(height, start_y - pick_cast_at_slot(frame, s->slot, (ph_ray){from, down}));
    }
    return height + s->offset;
}

static float find_floor_height(const ph_frame *frame, const support_set *supports, ph_bounds bounds,
                               float start_y) {
    const ph_vec3 centre = ph_vec3_lerp(bounds.min, bounds.max, 0.5f);
    float distance;
    const bool is_over_terrain =
        ph_frame_cast_reliefs(frame, (ph_ray){{centre.x, start_y, centre.z}, down}, &distance);
    float height = is_over_terrain ? start_y - distance : -INFINITY;
    uint32_t cursor = 0;
    for (const bounds_node *leaf;
         (leaf = bounds_tree_find_next(&supports->tree, bounds, &cursor));) {
        const support s = {leaf->id, leaf->bounds, supports->offsets[leaf->id]};
        if (!supports->is_unmoved[s.slot] && s.bounds.max.y + s.offset > height)
            height = ph_max(height, find_support_height(frame, &s, bounds, start_y));
    }
    return height;
}

// Returns the move along Y that rests `bounds` on a surface, or -INFINITY if there is none. The
// search starts at the centre, so that a ceiling which the top penetrates is not a floor.
static float compute_floor_offset(const ph_frame *frame, const support_set *supports,
                                  ph_bounds bounds) {
    const float centre_y = (bounds.min.y + bounds.max.y) / 2;
    float height = find_floor_height(frame, supports, bounds, centre_y + tolerance);
    if (!isfinite(height)) height = find_floor_height(frame, supports, bounds, bounds.max.y);
    return height - bounds.min.y;
}

static int compare_bottoms(const void *a, const void *b) {
    const float first = ((const subtree *)a)->bounds.min.y;
    const float second = ((const subtree *)b)->bounds.min.y;
    return (first > second) - (first < second);
}

// The lowest object moves first, so that a stack stays a stack.
static void move_to_floor(ph_workbench *workbench, command_job *job, ph_value result) {
    const ph_frame *frame = workbench_get_frame(workbench);
    const subtree_set set = read_subtrees(frame, result, &job->arena);
    if (set.count > 1) qsort(set.items, set.count, sizeof *set.items, compare_bottoms);
    const uint32_t slot_count = frame->page_count * PH_PAGE_SIZE;
    float *offsets = PH_ARENA_NEW(&job->arena, float, slot_count);
    const support_set supports = {build_support_tree(frame, &set, &job->arena), set.has_slot,
                                  offsets};
    edit_list edits = {0};
    bool has_floor = false;
    for (const subtree *s = set.items; s != set.items + set.count; s++) {
        if (!parse_object_target(s->target)) continue;
        float offset = compute_floor_offset(frame, &supports, s->bounds);
        has_floor |= isfinite(offset);
        if (!isfinite(offset)) offset = 0;
        transform_add_translation(&edits, s->target, &s->start, ph_v3(0, offset, 0), &job->arena);
        for (uint32_t i = 0; i < s->slots.count; i++) {
            if (get_slot(s, i) >= slot_count) continue;
            set.has_slot[get_slot(s, i)] = false;
            offsets[get_slot(s, i)] = offset;
        }
    }
    if (has_floor) {
        workbench_edit(workbench, job, (edit_batch){edits.items, .count = edits.count});
    } else {
        job_reject_key(job, "targets", PH_MISSING,
                       "no target is an object with a surface below it");
    }
    ARRAY_FREE(edits);
}

static void on_floor_frame(ph_workbench *workbench, command_job *job, ph_value unused) {
    (void)unused;
    request_subtrees(workbench, job, move_to_floor);
}

void handle_drop_to_floor(ph_workbench *workbench, command_job *job) {
    play_request(workbench, job, &(host_request){.kind = REQUEST_FRAME}, on_floor_frame);
}
