// Pass order for each camera: shadows, opaque surfaces, sky, blended surfaces, post-processing and
// overlays. The cameras that draw images come first, and the UI is last.
#include "base/screen_areas.h"
#include "base/strings.h"
#include "player/render/bitmap_pass.h"
#include "player/render/blended_pass.h"
#include "player/render/gpu_cache.h"
#include "player/render/overlay_pass.h"
#include "player/render/post_processing.h"
#include "player/render/shader_cache.h"
#include "player/render/sky_uniforms.h"
#include "player/render/surface_pass.h"
#include "player/render/text_pass.h"
#include "player/render/tiled_lights.h"

#include <playhead/terrain.h>

#include <SDL_cpuinfo.h>

// Pixels that one software-rasteriser core shades at about 30 fps in low quality, and the relative
// cost of a full-quality pixel.
enum { PIXEL_BUDGET_PER_CORE = 160000, FULL_QUALITY_COST = 3 };

// What depends on a camera's pose or size. Each has its own, so that shadow maps stay cached.
typedef struct camera_resources {
    stream block;
    draw_list visible;
    shadows shadows;
    lights lights;
    depth_layers layers;
    finish finish;
    target scene;
    target output, image; // of a further camera: as drawn, and top row first for sampling
} camera_resources;

struct ph_renderer {
    gpu gpu;
    ph_mesher *mesher;
    gpu_cache cache;
    shader_cache shaders;
    objects objects;
    camera_resources main;
    ARRAY(camera_resources) further; // one for each of the frame's `cameras`
    blended blended;
    marks marks;
    labels *labels;
    stream ui_block;
    target output, bitmap;
    float pixel_budget;
};

ph_renderer *ph_renderer_create(ph_error *err) {
    const char *version = (const char *)glGetString(GL_VERSION);
    GLint major = 0, minor = 0;
    glGetIntegerv(GL_MAJOR_VERSION, &major);
    glGetIntegerv(GL_MINOR_VERSION, &minor);
    if (major * 10 + minor < 33) {
        ph_error_set(err, PH_UNAVAILABLE, "drawing needs OpenGL 3.3, and the current context is %s",
                     version ? version : "missing");
        return NULL;
    }
    labels *text = labels_create(err);
    if (!text) return NULL;
    ph_renderer *r = HEAP_NEW(ph_renderer, 1);
    r->labels = text;
    const bool software = strstr((const char *)glGetString(GL_RENDERER), "llvmpipe");
    r->pixel_budget = software ? (float)(PIXEL_BUDGET_PER_CORE * SDL_GetCPUCount()) : INFINITY;
    r->mesher = ph_mesher_create();
    glGenVertexArrays(1, &r->gpu.no_vertices);
    r->cache.anisotropy = software ? 1 : 8;
    return r;
}

static void free_camera_resources(camera_resources *c) {
    target_free(&c->image);
    target_free(&c->output);
    target_free(&c->scene);
    finish_free(&c->finish);
    depth_layers_free(&c->layers);
    lights_free(&c->lights);
    shadows_free(&c->shadows);
    draw_list_free(&c->visible);
    stream_free(&c->block);
}

static void resize_further_cameras(ph_renderer *r, uint32_t count) {
    while (r->further.count > count) free_camera_resources(&r->further.items[--r->further.count]);
    while (r->further.count < count) ARRAY_PUSH(r->further, (camera_resources){0});
}

void ph_renderer_destroy(ph_renderer *renderer) {
    ph_renderer *r = renderer;
    if (!r) return;
    target_free(&r->output);
    target_free(&r->bitmap);
    stream_free(&r->ui_block);
    labels_destroy(r->labels);
    marks_free(&r->marks);
    blended_free(&r->blended);
    free_camera_resources(&r->main);
    resize_further_cameras(r, 0);
    ARRAY_FREE(r->further);
    objects_free(&r->objects);
    gpu_cache_free(&r->cache);
    shader_cache_free(&r->shaders);
    ph_mesher_destroy(r->mesher);
    gpu_free(&r->gpu);
    free(r);
}

static void choose_size(render_context *s, float pixel_budget) {
    const ph_view *view = s->view;
    const float pixels = (float)(view->width * view->height);
    s->low_quality =
        view->quick && !view->linear && pixels * (float)FULL_QUALITY_COST > pixel_budget;
    float scale = s->low_quality ? sqrtf(ph_min(pixel_budget / pixels, 1)) : 1;
    if (is_orthographic(s)) scale = 1 / ceilf(1 / scale);
    s->width = (uint32_t)ceilf((float)view->width * scale);
    s->height = (uint32_t)ceilf((float)view->height * scale);
}

static void set_up_view(render_context *s) {
    const ph_camera *camera = s->camera;
    const float width = (float)s->view->width, height = (float)s->view->height;
    ph_affine turn = ph_camera_view(camera);
    turn.m[0][3] = turn.m[1][3] = turn.m[2][3] = 0;
    const ph_mat4 view = ph_mat4_from_affine(&turn);
    const ph_mat4 projection = ph_camera_projection(camera, width / height);
    s->frustum = frustum_create(camera->at, ph_mat4_mul(&projection, &view), s->height);
    s->forward = ph_v3(-turn.m[2][0], -turn.m[2][1], -turn.m[2][2]);
    s->block = (view_uniforms){
        .to_clip = s->frustum.to_clip,
        .right = {turn.m[0][0], turn.m[0][1], turn.m[0][2], 1 / projection.m[0][0]},
        .up = {turn.m[1][0], turn.m[1][1], turn.m[1][2], 1 / projection.m[1][1]},
        .back = vec4_from_vec3(ph_vec3_scale(s->forward, -1), camera->projection == PH_PERSPECTIVE),
        .screen = {(float)s->width, (float)s->height, camera->near, camera->far},
        .viewport = {width, height, 0, 0},
    };
}

// Resets state that other users of the context may have changed.
static void reset_state(void) {
    static const GLenum off[] = {GL_BLEND,
                                 GL_SCISSOR_TEST,
                                 GL_STENCIL_TEST,
                                 GL_FRAMEBUFFER_SRGB,
                                 GL_DITHER,
                                 GL_DEPTH_CLAMP,
                                 GL_POLYGON_OFFSET_FILL,
                                 GL_PRIMITIVE_RESTART,
                                 GL_RASTERIZER_DISCARD,
                                 GL_SAMPLE_ALPHA_TO_COVERAGE};
    for (size_t i = 0; i < PH_COUNT(off); i++) glDisable(off[i]);
    for (GLuint unit = 0; unit < UNIT_COUNT; unit++) glBindSampler(unit, 0);
    glEnable(GL_MULTISAMPLE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glClearDepth(1);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glBlendEquation(GL_FUNC_ADD);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

static void remove_hidden_objects(draw_list *list, const ph_frame *frame) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->visible.count; i++) {
        const uint32_t slot = list->visible.items[i];
        const uint32_t layer =
            frame->pages[slot / PH_PAGE_SIZE].looks[slot % PH_PAGE_SIZE].view_layer;
        if (!(frame->hidden_layers >> layer % 32 & 1)) list->visible.items[count++] = slot;
    }
    list->visible.count = count;
}

static void cull_objects(draw_list *list, render_context *s) {
    draw_list_cull(list, s->objects, ROLE_VISIBLE, &s->frustum);
    if (s->frame->hidden_layers) remove_hidden_objects(list, s->frame);
    draw_list_batch(list, s, &s->frustum);
    for (uint32_t i = 0; i < list->batches.count; i++)
        s->has_emission |= kind_may_glow(s, list->batches.items[i].key);
    for (uint32_t i = 0; i < s->frame->sprite_count; i++)
        s->has_emission |= s->frame->sprites[i].glows;
    ph_render_stats *stats = &s->gpu->stats;
    for (uint32_t i = 0; i < s->objects->pages.count; i++)
        stats->objects_culled += s->objects->pages.items[i].counts[ROLE_VISIBLE];
    stats->objects_drawn += list->visible.count;
    stats->objects_culled -= list->visible.count;
}

static void upload_view_uniforms(stream *block, const render_context *s) {
    stream_upload(s->gpu, block, &s->block, sizeof s->block);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, block->buffer);
}

static void draw_scene(ph_renderer *r, camera_resources *c, const render_context *s) {
    upload_view_uniforms(&c->block, s);
    target_begin_scene(&c->scene, s->width, s->height, !s->low_quality);
    const ph_sky *sky = &s->frame->sky;
    const bool is_plain = sky->kind == PH_SKY_COLOR;
    glClearColor(sky->color.r, sky->color.g, sky->color.b, 0);
    glClear(GL_DEPTH_BUFFER_BIT | (is_plain ? GL_COLOR_BUFFER_BIT : 0));
    surfaces_draw_list(s, &s->frustum, PASS_SOLID, &c->visible);
    glDepthMask(GL_FALSE);
    if (!is_plain) {
        gpu_use(s->gpu, SHADER_SKY, 0, NULL, 0);
        gpu_draw_fullscreen(s->gpu);
    }
    blended_draw(&r->blended, &c->layers, s, &c->visible);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    gpu_bind(UNIT_SCENE_COLOR, c->scene.kind, c->scene.color);
    gpu_bind(UNIT_SCENE_DEPTH, c->scene.kind, c->scene.depth);
}

static void begin_overlay_blending(void) {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
}

// Returns `frame` as one camera sees it. Sprites and lines are in layer 0.
static ph_frame select_camera(const ph_frame *frame, const ph_camera *camera,
                              uint32_t hidden_layers) {
    ph_frame seen = *frame;
    seen.camera = *camera;
    seen.hidden_layers = hidden_layers;
    if (hidden_layers & 1) seen.sprite_count = seen.line_count = 0;
    return seen;
}

static render_context make_context(ph_renderer *r, const ph_frame *frame, const ph_view *view,
                                   float pixel_budget) {
    render_context s = {.frame = frame,
                        .view = view,
                        .camera = &frame->camera,
                        .gpu = &r->gpu,
                        .cache = &r->cache,
                        .shaders = &r->shaders,
                        .objects = &r->objects,
                        .area = {0, 0, 1, 1}};
    choose_size(&s, pixel_budget);
    set_up_view(&s);
    sky_fill_uniforms(&frame->sun, &frame->sky, &s.block);
    return s;
}

// Runs every pass but the UI.
static void draw_camera(ph_renderer *r, camera_resources *c, render_context *s,
                        GLuint framebuffer) {
    reset_state();
    cull_objects(&c->visible, s);
    shadows_draw_sun(&c->shadows, s, &c->visible);
    lights_prepare(&c->lights, &c->shadows, s);
    draw_scene(r, c, s);
    marks_prepare(&r->marks, s);
    finish_draw(&c->finish, s, framebuffer);
    if (s->view->linear) return;
    begin_overlay_blending();
    marks_draw(&r->marks, s);
    glDisable(GL_BLEND);
}

// Draws into the camera's `output`. It gets the share of the pixel budget that it has of `screen`.
static void draw_further_camera(ph_renderer *r, const render_context *screen, uint32_t index,
                                const ph_view *view) {
    const ph_frame_camera *camera = &screen->frame->cameras[index];
    camera_resources *c = &r->further.items[index];
    ph_frame seen = select_camera(screen->frame, &camera->camera, camera->hidden_layers);
    // Otherwise an object that shows the image would have these twice.
    if (camera->image.id) {
        seen.finish.shader_id = 0;
        seen.finish.vignette = 0;
    }
    const float share =
        (float)(view->width * view->height) / (float)(screen->view->width * screen->view->height);
    render_context s = make_context(r, &seen, view, r->pixel_budget * ph_min(share, 1));
    s.area = camera->area;
    target_begin(&c->output, view->width, view->height, view->linear ? GL_RGBA32F : GL_RGBA8);
    draw_camera(r, c, &s, c->output.framebuffer);
}

static void blit_target(const target *source, GLint left, GLint bottom, GLint right, GLint top) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    glBlitFramebuffer(0, 0, (GLint)source->width, (GLint)source->height, left, bottom, right, top,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void draw_to_image(ph_renderer *r, const render_context *screen, uint32_t index) {
    const ph_frame_camera *camera = &screen->frame->cameras[index];
    camera_resources *c = &r->further.items[index];
    const ph_view view = {camera->width, camera->height, .quick = screen->view->quick};
    draw_further_camera(r, screen, index, &view);
    target_begin(&c->image, view.width, view.height, GL_SRGB8_ALPHA8);
    blit_target(&c->output, 0, (GLint)view.height, (GLint)view.width, 0);
    gpu_bind(UNIT_SCRATCH, GL_TEXTURE_2D, c->image.color);
    glGenerateMipmap(GL_TEXTURE_2D);
    r->cache.drawn[r->cache.drawn_count++] = (drawn_image){camera->image, c->image.color};
}

// Edges are rounded, not sizes, so that adjacent areas leave no gap.
static GLint round_edge(float fraction, uint32_t side) {
    return (GLint)lroundf(fminf(fmaxf(fraction, 0), 1) * (float)side);
}

static void draw_to_area(ph_renderer *r, const render_context *screen, uint32_t index,
                         GLuint framebuffer) {
    const ph_vec4 area = screen->frame->cameras[index].area;
    ph_view view = *screen->view;
    const GLint left = round_edge(area.x, view.width);
    const GLint right = round_edge(area.x + area.z, view.width);
    const GLint top = (GLint)view.height - round_edge(area.y, view.height);
    const GLint bottom = (GLint)view.height - round_edge(area.y + area.w, view.height);
    if (right <= left || top <= bottom) return;
    view.width = (uint32_t)(right - left);
    view.height = (uint32_t)(top - bottom);
    draw_further_camera(r, screen, index, &view);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    blit_target(&r->further.items[index].output, left, bottom, right, top);
}

static void draw_cameras(ph_renderer *r, const render_context *screen, bool is_game_view,
                         GLuint framebuffer) {
    const ph_frame *frame = screen->frame;
    const uint32_t count = PH_MIN(frame->camera_count, PH_MAX_CAMERAS);
    resize_further_cameras(r, count);
    for (uint32_t i = 0; i < count; i++) {
        if (frame->cameras[i].image.id) draw_to_image(r, screen, i);
    }
    if (!is_game_view || !cameras_cover_screen(frame->cameras, count)) {
        const ph_frame seen = is_game_view
                                  ? select_camera(frame, &frame->camera, frame->hidden_layers)
                                  : select_camera(frame, screen->view->camera, 0);
        render_context s = make_context(r, &seen, screen->view, r->pixel_budget);
        draw_camera(r, &r->main, &s, framebuffer);
    }
    for (uint32_t i = 0; is_game_view && i < count; i++) draw_to_area(r, screen, i, framebuffer);
}

static void draw_ui(ph_renderer *r, const render_context *screen) {
    upload_view_uniforms(&r->ui_block, screen);
    begin_overlay_blending();
    labels_draw(r->labels, screen);
    glDisable(GL_BLEND);
}

static ph_status check_view(const ph_view *view, ph_error *err) {
    if (view->width - 1 < PH_MAX_VIEW_SIDE && view->height - 1 < PH_MAX_VIEW_SIDE) return PH_OK;
    return ph_error_set(err, PH_OUT_OF_RANGE,
                        "can't draw an image of %u by %u pixels; each side must be 1 to %d",
                        view->width, view->height, PH_MAX_VIEW_SIDE);
}

static ph_status check_gl_status(const gpu *g, ph_error *err) {
    const GLenum code = glGetError();
    if (g->error.code != PH_OK) return ph_error_set(err, g->error.code, "%s", g->error.message);
    if (code == GL_NO_ERROR) return PH_OK;
    if (code == GL_OUT_OF_MEMORY)
        return ph_error_set(err, PH_TOO_BIG, "the graphics driver ran out of memory");
    return ph_error_set(err, PH_UNAVAILABLE, "OpenGL failed with error 0x%04x", code);
}

ph_status ph_renderer_draw_to(ph_renderer *renderer, uint32_t framebuffer, const ph_frame *frame,
                              const ph_view *view, ph_error *err) {
    const ph_status status = check_view(view, err);
    if (status != PH_OK) return status;
    ph_renderer *r = renderer;
    const bool is_game_view = !view->camera || view->camera == &frame->camera;
    frame = ph_mesher_apply(r->mesher, frame);
    r->gpu.stats = (ph_render_stats){0};
    r->gpu.error.code = PH_OK;
    reset_state();
    while (glGetError() != GL_NO_ERROR) continue;
    if (frame->bitmap.pixels) {
        bitmap_draw(&r->bitmap, frame->bitmap, view, framebuffer);
        return check_gl_status(&r->gpu, err);
    }
    const render_context screen = make_context(r, frame, view, INFINITY);
    gpu_cache_update(&r->cache, frame);
    shader_cache_update(&r->shaders, &r->gpu, frame);
    objects_update(&r->objects, &screen);
    draw_cameras(r, &screen, is_game_view, framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, (GLsizei)view->width, (GLsizei)view->height);
    if (!view->linear) draw_ui(r, &screen);
    return check_gl_status(&r->gpu, err);
}

ph_status ph_renderer_draw(ph_renderer *renderer, const ph_frame *frame, const ph_view *view,
                           ph_error *err) {
    ph_status status = check_view(view, err);
    if (status != PH_OK) return status;
    target *output = &renderer->output;
    target_begin(output, view->width, view->height, view->linear ? GL_RGBA32F : GL_RGBA8);
    status = ph_renderer_draw_to(renderer, output->framebuffer, frame, view, err);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    return status;
}

void ph_renderer_check_shaders(ph_renderer *renderer, const ph_frame *frame, const char *root,
                               ph_problems *problems) {
    if (renderer) shader_cache_compile(&renderer->shaders, frame);
    for (uint32_t i = 0; i < frame->shader_count; i++) {
        ph_error err =
            renderer ? renderer->shaders.current.items[i]->error : frame->shaders[i].error;
        text_format(err.file, sizeof err.file, "%s/%s", root, frame->shaders[i].path);
        if (err.code != PH_OK) ph_problems_add(problems, PH_ERROR, &err);
    }
}

uint32_t ph_renderer_texture(const ph_renderer *renderer) { return renderer->output.color; }
ph_render_stats ph_renderer_stats(const ph_renderer *renderer) { return renderer->gpu.stats; }

void ph_renderer_read(ph_renderer *renderer, ph_buffer *pixels) {
    const target *output = &renderer->output;
    const bool linear = output->format == GL_RGBA32F;
    const size_t row_size = output->width * (linear ? sizeof(ph_vec4) : 4);
    pixels->size = 0;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, output->framebuffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    uint8_t *rows = ph_buffer_extend(pixels, row_size * (output->height + 1));
    glReadPixels(0, 0, (GLsizei)output->width, (GLsizei)output->height, GL_RGBA,
                 linear ? GL_FLOAT : GL_UNSIGNED_BYTE, rows);
    pixels->size -= row_size;
    uint8_t *scratch_row = rows + pixels->size;
    for (uint32_t row = 0; row < output->height / 2; row++) {
        uint8_t *top = rows + row * row_size, *bottom = scratch_row - (row + 1) * row_size;
        memcpy(scratch_row, top, row_size);
        memcpy(top, bottom, row_size);
        memcpy(bottom, scratch_row, row_size);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}
