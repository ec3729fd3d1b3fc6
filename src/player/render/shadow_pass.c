#include "player/render/shadow_pass.h"

#include "player/render/gpu_cache.h"
#include "player/render/shader_cache.h"
#include "player/render/surface_pass.h"

// A cube face covers slightly more than 90 degrees, so filtering stays inside it. Must match
// lighting.glsl.
static const float face_zoom = 0.98f;

static void reserve_maps(shadow_maps *maps, texture_unit unit, uint32_t side, uint32_t count) {
    if (!maps->texture) glGenTextures(1, &maps->texture);
    gpu_bind(unit, GL_TEXTURE_2D_ARRAY, maps->texture);
    if (maps->side == side && maps->count >= count) return;
    maps->side = side;
    maps->count = count;
    for (size_t i = 0; i < PH_COUNT(maps->cache_keys); i++) maps->cache_keys[i].size = 0;
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, (GLsizei)side, (GLsizei)side,
                 (GLsizei)count, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static void build_cache_key(const render_context *s, const frustum *l, ph_buffer *cache_key) {
    cache_key->size = 0;
    ph_buffer_append(cache_key, l, sizeof *l);
    const uint64_t revisions[] = {s->cache->asset_revision, s->cache->material_revision};
    ph_buffer_append(cache_key, revisions, sizeof revisions);
    for (uint32_t i = 0; i < s->objects->pages.count; i++) {
        const object_page *page = &s->objects->pages.items[i];
        if (!is_page_visible(page, ROLE_CASTER, l)) continue;
        const uint64_t versions[] = {page->pose_version, page->look_version, page->joint_version};
        ph_buffer_append(cache_key, versions, sizeof versions);
        if (page->has_shaped_objects)
            ph_buffer_append(cache_key, &s->shaders->shadow_revision, sizeof(uint64_t));
        if (page->has_billboards) ph_buffer_append(cache_key, &s->block.to_clip, sizeof(ph_mat4));
    }
}

static void draw_map(shadows *sh, const render_context *s, shadow_maps *maps, uint32_t index,
                     frustum l) {
    build_cache_key(s, &l, &sh->cache_key);
    if (!update_cached_copy(&maps->cache_keys[index], sh->cache_key.data, sh->cache_key.size))
        return;
    if (!sh->framebuffer) glGenFramebuffers(1, &sh->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, sh->framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps->texture, 0, (GLint)index);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glViewport(0, 0, (GLsizei)maps->side, (GLsizei)maps->side);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 4);
    draw_list_cull(&sh->casters, s->objects, ROLE_CASTER, &l);
    draw_list_batch(&sh->casters, s, &l);
    surfaces_draw_list(s, &l, PASS_SHADOW, &sh->casters);
    glDisable(GL_POLYGON_OFFSET_FILL);
    s->gpu->stats.shadow_maps_drawn++;
}

// The sun's cascades

// A square region in the sun's view space.
typedef struct cascade {
    ph_vec2 corner;
    float size;
} cascade;

typedef struct sun_view {
    ph_affine from_world; // a rotation
    ph_bounds casters;    // in its own space
    uint32_t side;        // of a map, in texels
    cascade cascades[MAX_CASCADES];
    uint32_t count;
} sun_view;

// Quantized, so that shadows stay stable while the camera and objects move.
static float quantize_length(float length) {
    return exp2f(ceilf(log2f(ph_max(length, 1e-3f)) * 3) / 3);
}

// Returns the radius of the smallest sphere around the view frustum up to `far`. It is invariant
// under camera rotation.
static float get_view_sphere(const render_context *s, float near, float far, ph_vec3 *centre) {
    const float corner = hypotf(s->block.right.w, s->block.up.w);
    const bool flat = s->camera->projection == PH_ORTHOGRAPHIC;
    const float depth = flat ? (near + far) / 2 : far * ph_min((1 + corner * corner) / 2, 1);
    *centre = ph_vec3_add(s->camera->at, ph_vec3_scale(s->forward, depth));
    return flat ? hypotf(corner, far - depth) : ph_max(depth, corner * far);
}

// Returns a cascade's start on one axis: centred on `centre`, clamped to the casters and snapped to
// a texel.
static float align_cascade(float centre, float size, float low, float high, uint32_t side) {
    const float texel = size / (float)side;
    const float margin = size * 0.02f;
    const float start = ph_max(ph_min(centre - size / 2, high + margin - size), low - margin);
    return floorf(start / texel) * texel;
}

// Skips a cascade that has no casters, or little more resolution than the previous one.
static void add_cascade(sun_view *sun, ph_vec3 world_centre, float radius) {
    const ph_vec3 centre = ph_affine_point(&sun->from_world, world_centre);
    const box casters = box_from_bounds(sun->casters);
    if (fabsf(centre.x - casters.centre.x) > radius + casters.half.x ||
        fabsf(centre.y - casters.centre.y) > radius + casters.half.y)
        return;
    const float size =
        quantize_length(2.1f * ph_min(radius, ph_max(casters.half.x, casters.half.y)));
    if (sun->count > 0 && size > sun->cascades[sun->count - 1].size * 0.55f) return;
    const ph_bounds b = sun->casters;
    sun->cascades[sun->count++] =
        (cascade){{align_cascade(centre.x, size, b.min.x, b.max.x, sun->side),
                   align_cascade(centre.y, size, b.min.y, b.max.y, sun->side)},
                  size};
}

// Widest first.
static void choose_cascades(sun_view *sun, const render_context *s, const draw_list *visible,
                            box casters) {
    float near = s->camera->far, far = s->camera->near;
    for (uint32_t i = 0; i < visible->visible.count; i++) {
        const box b = objects_get(s->objects, visible->visible.items[i])->bounds;
        near = ph_min(near, get_view_depth(s, b.centre) - box_project_radius(b, s->forward));
        far = ph_max(far, get_view_depth(s, b.centre) + box_project_radius(b, s->forward));
    }
    const float max_shadow = 2 * casters.half.y / ph_max(s->block.sun_toward.y, 0.05f);
    far = ph_min(far, get_view_depth(s, casters.centre) + box_project_radius(casters, s->forward) +
                          max_shadow);
    far = quantize_length(ph_min(far, s->camera->far));
    near = ph_max(near, 0);
    const float shrink = ph_max(3, s->low_quality ? far / 14 : cbrtf(far / 12));
    const int max_cascades = s->camera->projection == PH_ORTHOGRAPHIC ? 1
                             : s->low_quality                         ? 2
                                                                      : MAX_CASCADES;
    for (int i = 0; i < max_cascades && far >= near; i++) {
        ph_vec3 centre;
        const float radius = get_view_sphere(s, near, far, &centre);
        add_cascade(sun, centre, radius);
        far /= shrink;
    }
}

// Turns a row of a matrix into one that gives `scale * x + offset` where it gave x.
static void remap_row(float row[4], float scale, float offset) {
    for (int i = 0; i < 4; i++) row[i] *= scale;
    row[3] += offset;
}

void shadows_draw_sun(shadows *sh, render_context *s, const draw_list *visible) {
    const ph_vec4 light = s->block.sunlight;
    ph_bounds casters;
    if (light.x + light.y + light.z <= 0 || !objects_get_shadow_bounds(s->objects, &casters))
        return;
    const ph_vec4 toward = s->block.sun_toward;
    const ph_camera eye = {.look_at = {-toward.x, -toward.y, -toward.z}, .up = PH_UP};
    sun_view sun = {.from_world = ph_camera_view(&eye), .side = s->height > 540 ? 2048 : 1024};
    sun.casters = ph_affine_bounds(&sun.from_world, casters);
    choose_cascades(&sun, s, visible, box_from_bounds(casters));
    if (sun.count == 0) return;

    // Depth runs from 0 at the nearest caster to 1 past the farthest.
    const float step = quantize_length(sun.casters.max.z - sun.casters.min.z + 0.1f) / 4;
    const float top = (ceilf(sun.casters.max.z / step) + 1) * step;
    ph_mat4 to_sun = ph_mat4_from_affine(&sun.from_world);
    remap_row(to_sun.m[2], -1 / (7 * step), top / (7 * step));

    reserve_maps(&sh->sun, UNIT_SUN_SHADOWS, sun.side, sun.count);
    const ph_vec4 camera = ph_mat4_point(&to_sun, s->camera->at);
    glEnable(GL_DEPTH_CLAMP); // an unbounded caster may be nearer to the sun than `top`
    for (uint32_t i = 0; i < sun.count; i++) {
        const cascade c = sun.cascades[i];
        ph_mat4 to_clip = to_sun;
        remap_row(to_clip.m[0], 2 / c.size, -2 * c.corner.x / c.size - 1);
        remap_row(to_clip.m[1], 2 / c.size, -2 * c.corner.y / c.size - 1);
        remap_row(to_clip.m[2], 2, -1);
        draw_map(sh, s, &sh->sun, i, frustum_create(ph_v3(0, 0, 0), to_clip, sun.side));
        s->block.cascades[i] = (ph_vec4){(camera.x - c.corner.x) / c.size,
                                         (camera.y - c.corner.y) / c.size, 1 / c.size, 0};
    }
    glDisable(GL_DEPTH_CLAMP);
    s->block.to_sun = to_sun;
    s->block.to_sun.m[2][3] = camera.z;
    s->block.sunlight.w = 1 / (float)sun.side;
    s->lighting |= WITH_SUN_SHADOWS;
}

// Point lights

// Faces are ordered +X, -X, +Y, -Y, +Z, -Z. The next two axes, cyclically, are a face's X and Y.
static frustum get_face_frustum(const ph_light *light, uint32_t face, uint32_t side) {
    const uint32_t axis = face / 2;
    const float sign = face % 2 ? -1.0f : 1.0f;
    const float near = get_shadow_near(light);
    const float far = light->range;
    ph_mat4 to_clip = {0};
    to_clip.m[0][(axis + 1) % 3] = to_clip.m[1][(axis + 2) % 3] = face_zoom;
    to_clip.m[2][axis] = sign * (far + near) / (far - near);
    to_clip.m[2][3] = -2 * far * near / (far - near);
    to_clip.m[3][axis] = sign;
    return frustum_create(light->position, to_clip, side);
}

void shadows_draw_lights(shadows *sh, render_context *s, const ph_light *const *lights,
                         uint32_t count) {
    if (count == 0) return;
    const uint32_t side = s->height > 540 ? 1024 : 512;
    reserve_maps(&sh->lights, UNIT_LIGHT_SHADOWS, side, count * CUBE_FACES);
    for (uint32_t i = 0; i < count * CUBE_FACES; i++)
        draw_map(sh, s, &sh->lights, i,
                 get_face_frustum(lights[i / CUBE_FACES], i % CUBE_FACES, side));
    s->block.sun_toward.w = 1 / (float)side;
    s->lighting |= WITH_LIGHT_SHADOWS;
}

static void maps_free(shadow_maps *maps) {
    glDeleteTextures(1, &maps->texture);
    for (size_t i = 0; i < PH_COUNT(maps->cache_keys); i++) ph_buffer_free(&maps->cache_keys[i]);
}

void shadows_free(shadows *sh) {
    maps_free(&sh->sun);
    maps_free(&sh->lights);
    glDeleteFramebuffers(1, &sh->framebuffer);
    draw_list_free(&sh->casters);
    ph_buffer_free(&sh->cache_key);
}
