#include "player/render/text_pass.h"

#include "player/render/sorted_map.h"
#include "player/render/ui_quads.h"

#include <playhead/text_layout.h>

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

enum { FIRST_ATLAS_SIDE = 512, MAX_ATLAS_SIDE = 8192, MAX_LINE_PIXELS = 1024, MAX_FACES = 64 };
// Em sizes are rounded to this fraction of a pixel.
enum { SIZE_STEPS_PER_PIXEL = 4 };

typedef struct glyph {
    uint64_t key;
    ph_vec2 texel, size, offset; // the offset is from the pen to its top left
    bool is_cached;
} glyph;

// The per-glyph data that glyph.glsl reads.
typedef struct glyph_item {
    ph_vec2 at, size;
    ph_vec2 texel, unused;
    ph_vec4 color;
} glyph_item;

typedef struct font_face {
    ph_font source;
    FT_Face face; // NULL if FreeType rejects the font
} font_face;

struct labels {
    FT_Library freetype;
    ph_shaper *shaper;
    ARRAY(font_face) faces;
    GLuint atlas;
    uint32_t side, x, y, row_height; // the atlas fills row by row
    bool full;
    ARRAY(glyph) glyphs;
    ARRAY(glyph_item) items;
    ARRAY(uint32_t) item_starts; // of each label, and then the end
    stream item_stream;
    panels panels;
};

static void reset_atlas(labels *l, uint32_t side) {
    gpu_bind(UNIT_SOURCE, GL_TEXTURE_2D, l->atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, (GLsizei)side, (GLsizei)side, 0, GL_RED, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    l->side = side;
    l->glyphs.count = l->x = l->y = l->row_height = 0;
}

labels *labels_create(ph_error *err) {
    labels *l = HEAP_NEW(labels, 1);
    if (FT_Init_FreeType(&l->freetype)) {
        ph_error_set(err, PH_UNAVAILABLE, "FreeType failed to start");
        labels_destroy(l);
        return NULL;
    }
    l->shaper = ph_shaper_create();
    glGenTextures(1, &l->atlas);
    reset_atlas(l, FIRST_ATLAS_SIDE);
    return l;
}

void labels_destroy(labels *l) {
    FT_Done_FreeType(l->freetype);
    glDeleteTextures(1, &l->atlas);
    ARRAY_FREE(l->glyphs);
    ph_shaper_destroy(l->shaper);
    ARRAY_FREE(l->faces);
    ARRAY_FREE(l->items);
    ARRAY_FREE(l->item_starts);
    stream_free(&l->item_stream);
    panels_free(&l->panels);
    free(l);
}

static uint32_t get_face_index(labels *l, const ph_font *font) {
    for (uint32_t i = 0; i < l->faces.count; i++) {
        if (ph_font_equal(&l->faces.items[i].source, font)) return i;
    }
    font_face added = {.source = *font};
    FT_New_Memory_Face(l->freetype, font->data, font->size, 0, &added.face);
    ARRAY_PUSH(l->faces, added);
    return l->faces.count - 1;
}

// Each saved version of a font adds a face.
static void limit_faces(labels *l) {
    if (l->faces.count <= MAX_FACES) return;
    while (l->faces.count > 0) FT_Done_Face(l->faces.items[--l->faces.count].face);
    reset_atlas(l, l->side);
}

static void add_to_atlas(labels *l, gpu *g, const FT_Bitmap *bitmap, glyph *out) {
    if (l->x + bitmap->width > l->side) {
        l->y += l->row_height;
        l->x = l->row_height = 0;
    }
    l->full |= bitmap->width > l->side || l->y + bitmap->rows > l->side;
    if (l->full) return;
    glPixelStorei(GL_UNPACK_ROW_LENGTH, bitmap->pitch);
    glTexSubImage2D(GL_TEXTURE_2D, 0, (GLint)l->x, (GLint)l->y, (GLsizei)bitmap->width,
                    (GLsizei)bitmap->rows, GL_RED, GL_UNSIGNED_BYTE, bitmap->buffer);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    g->stats.bytes_uploaded += (uint64_t)bitmap->width * bitmap->rows;
    out->texel = (ph_vec2){(float)l->x, (float)l->y};
    out->size = (ph_vec2){(float)bitmap->width, (float)bitmap->rows};
    out->is_cached = true;
    l->x += bitmap->width;
    l->row_height = PH_MAX(l->row_height, bitmap->rows);
}

// An outline is the emboldened glyph, drawn dark behind it to keep text readable on any background.
static const glyph *find_glyph(labels *l, gpu *g, const ph_glyph *shaped, uint32_t size_steps,
                               bool outline) {
    const uint32_t face_index = get_face_index(l, shaped->font);
    glyph *found = SORTED_ITEM(l->glyphs, (uint64_t)shaped->index << 32 | face_index << 16 |
                                              size_steps << 1 | outline);
    const FT_Face face = l->faces.items[face_index].face;
    if (found->is_cached || l->full || !face) return found;
    const FT_GlyphSlot slot = face->glyph;
    const FT_F26Dot6 em_size = 64L * size_steps / SIZE_STEPS_PER_PIXEL;
    FT_Set_Char_Size(face, 0, em_size, 0, 0);
    if (FT_Load_Glyph(face, shaped->index, FT_LOAD_NO_BITMAP | FT_LOAD_NO_HINTING)) return found;
    if (outline) {
        const FT_Pos width = 64 + em_size / 14;
        FT_Outline_Embolden(&slot->outline, width);
        FT_Outline_Translate(&slot->outline, -width / 2, -width * 2 / 3);
    }
    if (FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL)) return found;
    found->offset = (ph_vec2){(float)slot->bitmap_left, (float)-slot->bitmap_top};
    add_to_atlas(l, g, &slot->bitmap, found);
    return found;
}

static void add_clipped_item(labels *l, glyph_item item, pixel_rect clip) {
    const ph_vec2 min = {ph_max(item.at.x, clip.min.x), ph_max(item.at.y, clip.min.y)};
    item.size = (ph_vec2){ph_min(item.at.x + item.size.x, clip.max.x) - min.x,
                          ph_min(item.at.y + item.size.y, clip.max.y) - min.y};
    item.texel = (ph_vec2){item.texel.x + min.x - item.at.x, item.texel.y + min.y - item.at.y};
    item.at = min;
    if (item.size.x > 0 && item.size.y > 0) ARRAY_PUSH(l->items, item);
}

static void add_label(labels *l, const render_context *s, ph_label label) {
    const float height = (float)s->view->height;
    const float opacity = ph_min(1 - label.fade, 1);
    if (!(label.size * height >= 0.5f && opacity > 0)) return;
    label.size = ph_min(label.size, MAX_LINE_PIXELS / height);
    const ph_text_layout layout =
        ph_shaper_layout_label(l->shaper, s->frame, &label, (float)s->view->width / height);
    const float em_pixels = ph_min(layout.em_size * height, 2 * MAX_LINE_PIXELS);
    if (!(em_pixels >= 0.5f)) return;
    const uint32_t size_steps = (uint32_t)roundf(em_pixels * SIZE_STEPS_PER_PIXEL);
    const ph_vec2 origin = round_to_pixel(s, (ph_screen_point){label.at, label.offset});
    const pixel_rect clip = get_clip_pixels(s, label.is_clipped ? &label.clip : NULL);
    const float brightness = ph_max(label.color.r, ph_max(label.color.g, label.color.b));
    const ph_vec4 dark = {0, 0, 0, 0.55f * opacity * opacity * ph_min(4 * brightness, 1)};
    for (int outline = 1; outline >= 0; outline--) {
        for (uint32_t i = 0; i < layout.glyph_count; i++) {
            const ph_glyph *shaped = &layout.glyphs[i];
            const glyph *found = find_glyph(l, s->gpu, shaped, size_steps, outline);
            const glyph_item item = {
                .at = {origin.x + roundf(shaped->origin.x * height) + found->offset.x,
                       origin.y + roundf(shaped->origin.y * height) + found->offset.y},
                .size = found->size,
                .texel = found->texel,
                .color = outline ? dark : vec4_from_color(label.color, opacity),
            };
            add_clipped_item(l, item, clip);
        }
    }
}

static void add_labels(labels *l, const render_context *s) {
    l->items.count = l->item_starts.count = 0;
    l->full = false;
    for (uint32_t i = 0; i < s->frame->label_count; i++) {
        ARRAY_PUSH(l->item_starts, l->items.count);
        add_label(l, s, s->frame->labels[i]);
    }
    ARRAY_PUSH(l->item_starts, l->items.count);
}

static void draw_glyphs(labels *l, const render_context *s, uint32_t first_label,
                        uint32_t end_label) {
    const uint32_t first = l->item_starts.items[first_label], end = l->item_starts.items[end_label];
    if (first == end) return;
    stream_bind(&l->item_stream, UNIT_ITEMS, GL_RGBA32F);
    gpu_use(s->gpu, SHADER_GLYPH, 0, NULL, 0);
    gpu_draw_quads(s->gpu, first, end - first);
}

void labels_draw(labels *l, const render_context *s) {
    gpu_bind(UNIT_SOURCE, GL_TEXTURE_2D, l->atlas);
    limit_faces(l);
    add_labels(l, s);
    // Evict the glyphs of earlier frames first, and grow the atlas only if this frame needs it.
    for (uint32_t side = l->side; l->full && side <= MAX_ATLAS_SIDE; side *= 2) {
        reset_atlas(l, side);
        add_labels(l, s);
    }
    stream_upload(s->gpu, &l->item_stream, l->items.items, l->items.count * sizeof(glyph_item));
    panels_prepare(&l->panels, s);
    const ph_frame *frame = s->frame;
    uint32_t drawn = 0;
    for (uint32_t panel = 0; panel < frame->panel_count;) {
        const uint32_t below = PH_MIN(frame->panels[panel].labels_below, frame->label_count);
        if (below > drawn) draw_glyphs(l, s, drawn, below);
        drawn = PH_MAX(drawn, below);
        panel = panels_draw_run(&l->panels, s, panel);
    }
    draw_glyphs(l, s, drawn, frame->label_count);
}
