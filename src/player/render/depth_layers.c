#include "player/render/depth_layers.h"

// Bounds the search, which is quadratic. Parts beyond it are sorted by their centres alone.
enum { MAX_COMPARISONS = 1 << 20 };

#define NO_DEPTH 1e30f // as in common.glsl

// A sprite that faces the camera has no depth, apart from rounding.
static bool has_depth(const part_extent *part) {
    return part->far - part->near > 1e-4f * (fabsf(part->far) + 1);
}

static screen_area intersect_areas(screen_area a, screen_area b) {
    return (screen_area){{ph_max(a.min.x, b.min.x), ph_max(a.min.y, b.min.y)},
                         {ph_min(a.max.x, b.max.x), ph_min(a.max.y, b.max.y)}};
}

static screen_area unite_areas(screen_area a, screen_area b) {
    return (screen_area){{ph_min(a.min.x, b.min.x), ph_min(a.min.y, b.min.y)},
                         {ph_max(a.max.x, b.max.x), ph_max(a.max.y, b.max.y)}};
}

static void add_overlaps(layer_plan *plan, const part_extent *part, const part_extent *extents,
                         uint32_t count) {
    uint32_t surface_count = part->surface_count;
    for (const part_extent *other = extents; other != extents + count; other++) {
        if (other == part || other->near >= part->far || other->far <= part->near) continue;
        const screen_area area = intersect_areas(part->area, other->area);
        if (area.min.x >= area.max.x || area.min.y >= area.max.y) continue;
        surface_count += other->surface_count;
        plan->first = PH_MIN(plan->first, PH_MIN(part->index, other->index));
        plan->end = PH_MAX(plan->end, PH_MAX(part->index, other->index) + 1);
        plan->layer_count = PH_MAX(plan->layer_count, PH_MIN(surface_count, MAX_DEPTH_LAYERS));
        plan->area = unite_areas(plan->area, area);
    }
}

layer_plan depth_layers_plan(const part_extent *extents, uint32_t count) {
    layer_plan plan = {.first = UINT32_MAX, .area = {{1, 1}, {0, 0}}};
    uint32_t comparison_count = 0;
    for (uint32_t i = count; i-- > 0 && comparison_count < MAX_COMPARISONS;) {
        if (!has_depth(&extents[i])) continue;
        add_overlaps(&plan, &extents[i], extents, count);
        comparison_count += count;
    }
    return plan;
}

static void set_scissor(const render_context *s, screen_area area) {
    area = intersect_areas(area, (screen_area){{0, 0}, {1, 1}});
    const GLint left = (GLint)(area.min.x * (float)s->width);
    const GLint bottom = (GLint)(area.min.y * (float)s->height);
    glScissor(left, bottom, PH_MAX((GLint)ceilf(area.max.x * (float)s->width) - left, 0),
              PH_MAX((GLint)ceilf(area.max.y * (float)s->height) - bottom, 0));
}

// Leaves the ends of all layers but the last bound to UNIT_SOURCE.
static void peel_layers(depth_layers *layers, render_context pass, const layer_plan *plan,
                        layer_drawer *draw, const void *context) {
    pass.layering = WITH_PEELING;
    glBlendEquation(GL_MIN);
    glBlendFunc(GL_ONE, GL_ONE);
    gpu_bind(UNIT_SOURCE, GL_TEXTURE_2D, 0);
    for (pass.depth_layer = 0; pass.depth_layer + 1 < plan->layer_count; pass.depth_layer++) {
        target *ends = &layers->ends[pass.depth_layer % 2];
        target_begin(ends, pass.width, pass.height, GL_RGBA32F);
        glDisable(GL_SCISSOR_TEST);
        glClearBufferfv(GL_COLOR, 0, (const float[]){NO_DEPTH, NO_DEPTH, NO_DEPTH, NO_DEPTH});
        glEnable(GL_SCISSOR_TEST);
        draw(&pass, context);
        gpu_bind(UNIT_SOURCE, GL_TEXTURE_2D, ends->color);
    }
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_ONE, GL_SRC1_COLOR);
}

void depth_layers_draw(depth_layers *layers, const render_context *s, const layer_plan *plan,
                       layer_drawer *draw, const void *context) {
    GLint scene_framebuffer;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &scene_framebuffer);
    set_scissor(s, plan->area);
    peel_layers(layers, *s, plan, draw, context);
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)scene_framebuffer);

    render_context pass = *s;
    pass.layering = WITH_LAYER;
    for (pass.depth_layer = plan->layer_count; pass.depth_layer-- > 0;) {
        // No layer ends outside the area, so all fragments there are in the first.
        if (pass.depth_layer == 0) glDisable(GL_SCISSOR_TEST);
        draw(&pass, context);
    }
}

void depth_layers_free(depth_layers *layers) {
    for (size_t i = 0; i < PH_COUNT(layers->ends); i++) target_free(&layers->ends[i]);
}
