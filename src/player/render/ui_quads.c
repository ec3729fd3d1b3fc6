#include "player/render/ui_quads.h"

#include "player/render/gpu_cache.h"

#include <playhead/ui.h>

ph_vec2 round_to_pixel(const render_context *s, ph_screen_point point) {
    const float width = (float)s->view->width, height = (float)s->view->height;
    return (ph_vec2){roundf(point.anchor.x * width + point.offset.x * height),
                     roundf((point.anchor.y + point.offset.y) * height)};
}

// Snaps edges to pixel boundaries, so that they are sharp and adjacent panels have no gap.
static pixel_rect round_to_pixels(const render_context *s, ph_screen_rect rect) {
    return (pixel_rect){round_to_pixel(s, rect.min), round_to_pixel(s, rect.max)};
}

pixel_rect get_clip_pixels(const render_context *s, const ph_screen_rect *clip) {
    return round_to_pixels(s, clip ? *clip : (ph_screen_rect){.max.anchor = {1, 1}});
}

static ph_screen_rect get_panel_rect(const ph_panel *panel) {
    const ph_vec2 anchor = panel->anchor, size = panel->size;
    const ph_vec2 min = {panel->offset.x - anchor.x * size.x, panel->offset.y - anchor.y * size.y};
    return (ph_screen_rect){{anchor, min},
                            {{anchor.x + panel->stretch.x, anchor.y + panel->stretch.y},
                             {min.x + size.x, min.y + size.y}}};
}

// The edges of three slices along one axis, on screen and in the texture.
typedef struct slice_edges {
    float pixels[4], uvs[4];
} slice_edges;

// `extent`, `window` and `border` each hold the start and the end, in pixels, UVs and texels.
static slice_edges slice_axis(ph_vec2 extent, ph_vec2 window, ph_vec2 border, uint32_t texel_count,
                              float pixels_per_texel) {
    const float uv_per_texel = copysignf(1 / (float)texel_count, window.y - window.x);
    const float inner_start = roundf(extent.x + border.x * pixels_per_texel);
    const float inner_end = fmaxf(roundf(extent.y - border.y * pixels_per_texel), inner_start);
    return (slice_edges){{extent.x, inner_start, inner_end, extent.y},
                         {window.x, window.x + border.x * uv_per_texel,
                          window.y - border.y * uv_per_texel, window.y}};
}

// The corners keep their proportions, and shrink only if the panel is smaller than its borders.
static void add_slices(panels *p, const render_context *s, panel_item whole,
                       const ph_material *skin) {
    const ph_image *image = &s->frame->images[skin->texture.id - 1];
    const ph_vec4 border = skin->border, window = whole.window;
    const float scale =
        fminf(skin->border_scale * (float)s->view->height / PH_UI_HEIGHT,
              fminf(whole.size.x / (border.x + border.z), whole.size.y / (border.y + border.w)));
    const slice_edges x = slice_axis((ph_vec2){whole.at.x, whole.at.x + whole.size.x},
                                     (ph_vec2){window.x, window.x + window.z},
                                     (ph_vec2){border.x, border.z}, image->width, scale);
    const slice_edges y = slice_axis((ph_vec2){whole.at.y, whole.at.y + whole.size.y},
                                     (ph_vec2){window.y, window.y + window.w},
                                     (ph_vec2){border.y, border.w}, image->height, scale);
    for (uint32_t i = 0; i < 9; i++) {
        const uint32_t column = i % 3, row = i / 3;
        const panel_item slice = {
            .at = {x.pixels[column], y.pixels[row]},
            .size = {x.pixels[column + 1] - x.pixels[column], y.pixels[row + 1] - y.pixels[row]},
            .color = whole.color,
            .window = {x.uvs[column], y.uvs[row], x.uvs[column + 1] - x.uvs[column],
                       y.uvs[row + 1] - y.uvs[row]},
            .clip = whole.clip};
        if (slice.size.x > 0 && slice.size.y > 0) ARRAY_PUSH(p->items, slice);
    }
}

static bool is_nine_slice(const ph_material *skin) {
    const ph_vec4 border = skin->border;
    return skin->texture.id && border.x + border.y + border.z + border.w > 0;
}

static void add_panel(panels *p, const render_context *s, const ph_panel *panel) {
    const pixel_rect rect = round_to_pixels(s, get_panel_rect(panel));
    const ph_vec2 size = {rect.max.x - rect.min.x, rect.max.y - rect.min.y};
    if (!(size.x > 0 && size.y > 0)) return;
    const panel_item item = {
        .at = rect.min,
        .size = size,
        .color = vec4_from_color(panel->color, ph_clamp(1 - panel->fade, 0, 1)),
        .window = get_uv_rect(panel->region, false, false),
        .radius = ph_clamp(panel->radius * (float)s->view->height, 0, ph_min(size.x, size.y) / 2),
        .clip = get_clip_pixels(s, panel->is_clipped ? &panel->clip : NULL),
    };
    const uint32_t id = panel->material.id;
    if (id && is_nine_slice(&s->frame->materials[id - 1])) {
        add_slices(p, s, item, &s->frame->materials[id - 1]);
    } else {
        ARRAY_PUSH(p->items, item);
    }
}

void panels_prepare(panels *p, const render_context *s) {
    p->items.count = p->item_starts.count = 0;
    for (uint32_t i = 0; i < s->frame->panel_count; i++) {
        ARRAY_PUSH(p->item_starts, p->items.count);
        add_panel(p, s, &s->frame->panels[i]);
    }
    ARRAY_PUSH(p->item_starts, p->items.count);
    stream_upload(s->gpu, &p->item_stream, p->items.items, p->items.count * sizeof(panel_item));
}

uint32_t panels_draw_run(panels *p, const render_context *s, uint32_t first) {
    const ph_panel *all = s->frame->panels;
    const uint32_t id = all[first].material.id;
    uint32_t end = first + 1;
    while (end < s->frame->panel_count && all[end].material.id == id &&
           all[end].labels_below == all[first].labels_below)
        end++;
    const uint32_t first_item = p->item_starts.items[first], end_item = p->item_starts.items[end];
    if (first_item == end_item) return end;
    const bool textured = id && s->frame->materials[id - 1].texture.id;
    if (textured) gpu_cache_bind_texture(s, &s->frame->materials[id - 1]);
    stream_bind(&p->item_stream, UNIT_ITEMS, GL_RGBA32F);
    gpu_use(s->gpu, SHADER_PANEL, textured ? WITH_TEXTURE : 0, NULL, 0);
    gpu_draw_quads(s->gpu, first_item, end_item - first_item);
    return end;
}

void panels_free(panels *p) {
    ARRAY_FREE(p->items);
    ARRAY_FREE(p->item_starts);
    stream_free(&p->item_stream);
}
