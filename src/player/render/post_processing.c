#include "player/render/post_processing.h"

#include "player/render/shader_cache.h"

enum { GLOW_ROWS = 90 };

// The `parameters` of focus.glsl and finish.glsl.
typedef struct camera_parameters {
    float exposure, focus;
    float blur;     // the radius, in pixels, to which the far distance is blurred
    float max_blur; // upper limit of the radius
} camera_parameters;

// A thin lens in front of 35 mm film.
static camera_parameters measure_camera(const render_context *s) {
    const float film_height = 0.024f;
    const ph_camera *camera = s->camera;
    const float height = (float)s->height;
    camera_parameters p = {.exposure = s->frame->finish.exposure, .max_blur = height / 50};
    if (!(camera->fstop > 0) || camera->projection != PH_PERSPECTIVE) return p;
    const float focal_length = film_height / 2 / s->block.up.w;
    p.focus = camera->focus > 0 ? camera->focus : ph_vec3_distance(camera->at, camera->look_at);
    const float on_film =
        focal_length * focal_length / (camera->fstop * ph_max(p.focus - focal_length, 1e-4f));
    p.blur = on_film / 2 / film_height * height;
    return p;
}

static void blur_out_of_focus(finish *f, const render_context *s, const camera_parameters *camera) {
    for (int pass = 0; pass < 2; pass++) {
        target_begin(&f->focus[pass], (s->width + 1) / 2, (s->height + 1) / 2, GL_RGBA16F);
        gpu_use(s->gpu, SHADER_FOCUS, pass ? WITH_BLUR : get_sampling_feature(s), camera,
                sizeof *camera);
        gpu_draw_fullscreen(s->gpu);
        gpu_bind(UNIT_SOURCE, GL_TEXTURE_2D, f->focus[pass].color);
    }
}

// The glow target has a fixed row count, so the glow covers the same fraction of the image at any
// size.
static void blur_glow(finish *f, const render_context *s) {
    const uint32_t width = PH_MIN(GLOW_ROWS * s->width / s->height + 1, s->width);
    const ph_finish *settings = &s->frame->finish;
    static const ph_vec2 directions[] = {{0, 0}, {1, 0}, {0, 1}};
    for (size_t pass = 0; pass < PH_COUNT(directions); pass++) {
        const ph_vec4 parameters[] = {
            {directions[pass].x, directions[pass].y, (float)width, GLOW_ROWS},
            {settings->bloom, settings->bloom_threshold / ph_max(settings->exposure, 1e-6f), 0, 0},
        };
        target_begin(&f->glow[pass % 2], width, GLOW_ROWS, GL_RGBA16F);
        gpu_use(s->gpu, SHADER_GLOW, pass ? WITH_BLUR : get_sampling_feature(s), parameters,
                sizeof parameters);
        gpu_draw_fullscreen(s->gpu);
        gpu_bind(UNIT_GLOW, GL_TEXTURE_2D, f->glow[pass % 2].color);
    }
}

static uint32_t get_tone_feature(ph_tone tone) {
    return tone == PH_TONE_ACES ? WITH_ACES : tone == PH_TONE_AGX ? WITH_AGX : WITH_NEUTRAL;
}

// Runs the current program into the effect's input, and makes the effect the current program.
static void apply_effect(finish *f, const render_context *s) {
    const uint32_t shader_id = s->frame->finish.shader_id;
    if (s->view->linear || !(shader_cache_get_flags(s->shaders, shader_id) & PH_SHADER_IS_EFFECT))
        return;
    target_begin(&f->effect_input, s->width, s->height, GL_RGBA8);
    gpu_draw_fullscreen(s->gpu);
    gpu_bind(UNIT_SOURCE, GL_TEXTURE_2D, f->effect_input.color);
    shader_cache_use(s, (shader_user){shader_id, PH_SCOPE_FINISH, 0},
                     WITH_EFFECT | get_sampling_feature(s), &s->area, sizeof s->area);
}

void finish_draw(finish *f, const render_context *s, GLuint framebuffer) {
    const camera_parameters camera = measure_camera(s);
    uint32_t features = s->view->linear ? 0 : get_tone_feature(s->frame->finish.tone);
    if (camera.blur > 0) {
        blur_out_of_focus(f, s, &camera);
        features |= WITH_BLUR;
    }
    if ((s->has_emission || s->frame->finish.bloom > 0) && !s->view->linear) {
        blur_glow(f, s);
        features |= WITH_GLOW;
    }
    const GLsizei width = (GLsizei)s->view->width, height = (GLsizei)s->view->height;
    const struct {
        camera_parameters camera;
        ph_vec4 vignette;
    } parameters = {camera, {.x = s->view->linear ? 0 : s->frame->finish.vignette}};
    gpu_use(s->gpu, SHADER_FINISH, features | get_sampling_feature(s), &parameters,
            sizeof parameters);
    apply_effect(f, s);
    if (s->width != s->view->width || s->height != s->view->height) {
        target_begin(&f->downscaled, s->width, s->height, GL_RGBA8);
        gpu_draw_fullscreen(s->gpu);
        gpu_bind(UNIT_SOURCE, GL_TEXTURE_2D, f->downscaled.color);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                        is_orthographic(s) ? GL_NEAREST : GL_LINEAR);
        gpu_use(s->gpu, SHADER_ENLARGE, 0, NULL, 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
    gpu_draw_fullscreen(s->gpu);
}

void finish_free(finish *f) {
    for (int i = 0; i < 2; i++) {
        target_free(&f->focus[i]);
        target_free(&f->glow[i]);
    }
    target_free(&f->downscaled);
    target_free(&f->effect_input);
}
