#include "workbench/viewport/picking.h"

#include "workbench/viewport/viewport_model.h"

// Sprites within this relative distance along the ray are coplanar, and sorted by `order`.
static const float coplanar_tolerance = 1e-4f;

typedef struct ray_search {
    const ph_frame *frame;
    ph_ray ray;
    ph_quat camera_rotation;
    float near;
    ph_affine pose; // of the object being tested
    pick best;
    int32_t best_order;
} ray_search;

// The direction is not normalized, so distances along the ray stay in world units.
static ph_ray ray_to_local(const ph_affine *pose, ph_ray ray) {
    const ph_affine inverse = ph_affine_inverse(pose);
    return (ph_ray){ph_affine_point(&inverse, ray.from),
                    ph_affine_direction(&inverse, ray.direction)};
}

// A bounding-sphere test, which rejects most objects without inverting their pose.
static bool may_hit_bounds(const ray_search *s, const ph_affine *pose, ph_bounds bounds) {
    float scale_squared = 0;
    for (int axis = 0; axis < 3; axis++)
        scale_squared += ph_vec3_dot(ph_affine_axis(pose, axis), ph_affine_axis(pose, axis));
    const ph_vec3 corner = {ph_max(-bounds.min.x, bounds.max.x),
                            ph_max(-bounds.min.y, bounds.max.y),
                            ph_max(-bounds.min.z, bounds.max.z)};
    const ph_vec3 perpendicular =
        ph_vec3_cross(ph_vec3_sub(ph_affine_position(pose), s->ray.from), s->ray.direction);
    return ph_vec3_dot(perpendicular, perpendicular) <= scale_squared * ph_vec3_dot(corner, corner);
}

static bool is_transparent_at(const ph_frame *frame, const ph_look *look, const ph_material *m,
                              ph_vec2 uv) {
    if (!m->texture.id || (m->alpha == PH_ALPHA_IGNORE && look->alpha_cutoff == 0)) return false;
    if (look->flip_x) uv.x = 1 - uv.x;
    if (look->flip_y) uv.y = 1 - uv.y;
    const ph_vec4 region = look->region;
    if (region.z != 0) uv = (ph_vec2){region.x + uv.x * region.z, region.y + uv.y * region.w};
    if (!isfinite(uv.x + uv.y)) return false;
    const ph_image *image = &frame->images[m->texture.id - 1];
    const uint32_t x = (uint32_t)((uv.x - floorf(uv.x)) * (float)image->width) % image->width;
    const uint32_t y = (uint32_t)((uv.y - floorf(uv.y)) * (float)image->height) % image->height;
    const float cutoff = look->alpha_cutoff > 0        ? look->alpha_cutoff
                         : m->alpha == PH_ALPHA_CUTOUT ? m->alpha_cutoff
                                                       : 0.05f;
    return (float)image->pixels[((size_t)y * image->width + x) * 4 + 3] < cutoff * 255;
}

// Möller-Trumbore intersection. Returns the distance, or INFINITY.
static float intersect_triangle(ph_ray ray, const ph_vertex *const v[3], bool two_sided,
                                ph_vec2 *uv) {
    const ph_vec3 first = ph_vec3_sub(v[1]->position, v[0]->position);
    const ph_vec3 second = ph_vec3_sub(v[2]->position, v[0]->position);
    const ph_vec3 offset = ph_vec3_sub(ray.from, v[0]->position);
    const ph_vec3 p = ph_vec3_cross(ray.direction, second);
    const ph_vec3 q = ph_vec3_cross(offset, first);
    const float determinant = ph_vec3_dot(first, p);
    if (determinant == 0 || (determinant < 0 && !two_sided)) return INFINITY;
    const float b = ph_vec3_dot(offset, p) / determinant;
    const float c = ph_vec3_dot(ray.direction, q) / determinant;
    const float a = 1 - b - c;
    const float tolerance = -1e-5f; // so that a ray can't miss both triangles at a shared edge
    if (!(a >= tolerance && b >= tolerance && c >= tolerance)) return INFINITY;
    *uv = (ph_vec2){a * v[0]->uv.x + b * v[1]->uv.x + c * v[2]->uv.x,
                    a * v[0]->uv.y + b * v[1]->uv.y + c * v[2]->uv.y};
    return ph_vec3_dot(second, q) / determinant;
}

static bool is_closer_hit(const ray_search *s, float distance, int32_t order) {
    const bool tied =
        s->best.found && fabsf(distance - s->best.distance) < coplanar_tolerance * s->best.distance;
    return distance >= s->near && (tied ? order > s->best_order : distance < s->best.distance);
}

static ph_vec3 get_facing_normal(const ray_search *s, const ph_affine *part_pose,
                                 const ph_vertex v[3]) {
    const ph_affine pose = part_pose ? ph_affine_mul(&s->pose, part_pose) : s->pose;
    const ph_vec3 normal =
        ph_vec3_cross(ph_affine_direction(&pose, ph_vec3_sub(v[1].position, v[0].position)),
                      ph_affine_direction(&pose, ph_vec3_sub(v[2].position, v[0].position)));
    return ph_vec3_scale(normal, ph_vec3_dot(normal, s->ray.direction) > 0 ? -1 : 1);
}

// `joints` is NULL if the mesh has none. It and `morph_weights` cover the whole mesh.
static void intersect_part(ray_search *s, uint32_t slot, const ph_look *look, const ph_part *part,
                           const ph_affine *joints, const float *morph_weights, ph_ray ray) {
    const ph_material material = ph_look_material(s->frame, look, part);
    const ph_material *m = &material;
    const bool two_sided = look->two_sided || part->two_sided || m->two_sided;
    const ph_geometry *g = part->geometry;
    const bool skinned = joints && g->influences;
    const float *weights = g->morph_deltas ? morph_weights + part->first_morph_weight : NULL;
    const ph_affine *part_pose = skinned ? NULL : joints ? &joints[part->joint] : &part->pose;
    if (part_pose) ray = ray_to_local(part_pose, ray);
    for (const uint32_t *i = g->indices; i < g->indices + g->index_count; i += 3) {
        ph_vertex v[] = {g->vertices[i[0]], g->vertices[i[1]], g->vertices[i[2]]};
        for (int k = 0; (skinned || weights) && k < 3; k++)
            v[k].position = ph_geometry_deform_position(g, i[k], weights, joints);
        const ph_vertex *const corners[] = {&v[0], &v[1], &v[2]};
        ph_vec2 uv = {0};
        const float distance = intersect_triangle(ray, corners, two_sided, &uv);
        if (!is_closer_hit(s, distance, look->order) || is_transparent_at(s->frame, look, m, uv))
            continue;
        s->best = (pick){true, slot, distance, get_facing_normal(s, part_pose, v)};
        s->best_order = look->order;
    }
}

static void intersect_object(ray_search *s, uint32_t slot, const ph_look *look, ph_affine pose,
                             const ph_posed *posed) {
    if (look->face_camera) {
        ph_transform billboard = ph_affine_to_transform(&pose);
        billboard.rotation = s->camera_rotation;
        pose = ph_affine_from_transform(billboard);
    }
    s->pose = pose;
    const ph_ray ray = ray_to_local(&pose, s->ray);
    const ph_mesh *mesh = &s->frame->meshes[look->mesh.id - 1];
    const ph_affine *joints = posed ? &s->frame->joints[posed->first_joint] : mesh->joints;
    if (mesh->joint_count == 0) joints = NULL;
    const float *morph_weights = posed && mesh->morph_weight_count > 0
                                     ? &s->frame->morph_weights[posed->first_morph_weight]
                                     : mesh->morph_weights;
    for (const ph_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++) {
        if (part->shadow != PH_SHADOW_ONLY &&
            !ph_look_hides_part(look, (uint32_t)(part - mesh->parts)))
            intersect_part(s, slot, look, part, joints, morph_weights, ray);
    }
}

static bool is_visible(const ph_look *look) {
    return ph_look_is_drawn(look) && look->shadow != PH_SHADOW_ONLY && look->fade < 1;
}

pick pick_object(const ph_frame *frame, const ph_camera *camera, ph_ray ray,
                 const bool *is_ignored) {
    const ph_vec3 forward = ph_vec3_normalize(ph_vec3_sub(camera->look_at, camera->at));
    const float cosine = ph_max(ph_vec3_dot(forward, ray.direction), 1e-3f);
    ray_search s = {.frame = frame,
                    .ray = ray,
                    .camera_rotation = ph_quat_facing(forward, camera->up),
                    .near = camera->near / cosine,
                    .best.distance = camera->far / cosine};
    for (uint32_t p = 0, next = 0; p < frame->page_count; p++) {
        const ph_page *page = &frame->pages[p];
        for (uint32_t i = 0; i < PH_PAGE_SIZE; i++) {
            const uint32_t slot = p * PH_PAGE_SIZE + i;
            const ph_look *look = &page->looks[i];
            const bool is_posed = next < frame->posed_count && frame->posed[next].slot == slot;
            const ph_posed *posed = is_posed ? &frame->posed[next++] : NULL;
            if (is_visible(look) && !(is_ignored && is_ignored[slot]) &&
                may_hit_bounds(&s, &page->poses[i],
                               posed ? posed->bounds : frame->meshes[look->mesh.id - 1].bounds))
                intersect_object(&s, slot, look, page->poses[i], posed);
        }
    }
    return s.best;
}

float pick_cast_at_slot(const ph_frame *frame, uint32_t slot, ph_ray ray) {
    ray_search s = {frame, ray, PH_QUAT_IDENTITY, .best.distance = INFINITY};
    const ph_affine *pose;
    const ph_look *look;
    if (frame_read_slot(frame, slot, &pose, &look) && is_visible(look))
        intersect_object(&s, slot, look, *pose, NULL);
    return s.best.distance;
}

bool frame_get_bounds(const ph_frame *frame, uint32_t slot, ph_bounds *bounds) {
    const ph_affine *pose;
    const ph_look *look;
    if (!frame_read_slot(frame, slot, &pose, &look) || !is_visible(look)) return false;
    *bounds = ph_affine_bounds(pose, frame->meshes[look->mesh.id - 1].bounds);
    return ph_vec3_finite(bounds->min) && ph_vec3_finite(bounds->max);
}
