#include "player/render/overlay_pass.h"

#include "player/render/surface_pass.h"

void marks_prepare(marks *m, const render_context *s) {
    m->outlined.visible.count = 0;
    for (uint32_t i = 0; i < s->view->outlined_count; i++) {
        const uint32_t slot = s->view->outlined[i];
        if (slot / PH_PAGE_SIZE >= s->objects->pages.count) continue;
        const object *o = objects_get(s->objects, slot);
        if (o->kind && is_object_visible(o, &s->frustum)) ARRAY_PUSH(m->outlined.visible, slot);
    }
    if (m->outlined.visible.count == 0) return;
    draw_list_batch(&m->outlined, s, &s->frustum);
    target_begin(&m->silhouette, s->view->width, s->view->height, GL_R8);
    glClearBufferfv(GL_COLOR, 0, (const float[4]){0});
    surfaces_draw_list(s, &s->frustum, PASS_SILHOUETTE, &m->outlined);
}

static void draw_outline(const marks *m, const render_context *s) {
    if (m->outlined.visible.count == 0) return;
    ph_bounds bounds = {0};
    bool is_unbounded = false;
    for (uint32_t i = 0; i < m->outlined.visible.count; i++) {
        const object *o = objects_get(s->objects, m->outlined.visible.items[i]);
        is_unbounded |= o->is_unbounded;
        const box b = o->bounds;
        const ph_bounds one = {ph_vec3_sub(b.centre, b.half), ph_vec3_add(b.centre, b.half)};
        bounds = i ? ph_bounds_union(bounds, one) : one;
    }
    const screen_area area = is_unbounded
                                 ? (screen_area){.max = {1, 1}}
                                 : frustum_project_box(&s->frustum, box_from_bounds(bounds));
    const ph_vec4 parameters[] = {
        vec4_from_color(s->view->outline_color, 1.6f * get_line_width(s)),
        {area.min.x, area.min.y, area.max.x, area.max.y},
    };
    gpu_bind(UNIT_SOURCE, GL_TEXTURE_2D, m->silhouette.color);
    gpu_use(s->gpu, SHADER_OUTLINE, 0, parameters, sizeof parameters);
    gpu_draw_quads(s->gpu, 0, 1);
}

static void add_lines(marks *m, const ph_line *lines, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const ph_line *l = &lines[i];
        const ph_vec4 color = vec4_from_color(l->color, ph_clamp(1 - l->fade, 0, 1));
        ARRAY_PUSH(m->lines, (line_item){l->from, l->on_top, vec4_from_vec3(l->to, 0), color});
    }
}

static void draw_lines(marks *m, const render_context *s) {
    m->lines.count = 0;
    add_lines(m, s->view->lines, s->view->line_count);
    add_lines(m, s->frame->lines, s->frame->line_count);
    if (m->lines.count == 0) return;
    stream_upload(s->gpu, &m->line_stream, m->lines.items, m->lines.count * sizeof(line_item));
    stream_bind(&m->line_stream, UNIT_ITEMS, GL_RGBA32F);
    const ph_vec4 parameters = vec4_from_vec3(s->camera->at, get_line_width(s));
    gpu_use(s->gpu, SHADER_LINE, get_sampling_feature(s), &parameters, sizeof parameters);
    gpu_draw_quads(s->gpu, 0, m->lines.count);
}

void marks_draw(marks *m, const render_context *s) {
    draw_lines(m, s);
    draw_outline(m, s);
}

void marks_free(marks *m) {
    ARRAY_FREE(m->lines);
    stream_free(&m->line_stream);
    draw_list_free(&m->outlined);
    target_free(&m->silhouette);
}
