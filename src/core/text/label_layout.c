// Lays a label out, paragraph by paragraph.
#include "core/text/shaper_state.h"

#include "base/utf8.h"

enum { REPLACEMENT_CHARACTER = 0xfffd, MAX_SHRINK_STEPS = 16 };

// In ems, so that text fits a box of its own measured size despite rounding.
static const float tolerance = 1e-3f;
static const float shrink_factor = 0.92f;

typedef struct layout_context {
    ph_shaper *shaper;
    const ph_label *label;
    float ascent, line_height, width_limit, width; // in ems
    uint32_t line_count;
} layout_context;

ph_shaper *ph_shaper_create(void) {
    ph_shaper *shaper = HEAP_NEW(ph_shaper, 1);
    shaper->buffer = hb_buffer_create();
    return shaper;
}

void ph_shaper_destroy(ph_shaper *shaper) {
    if (!shaper) return;
    shaper_clear_fonts(shaper);
    hb_buffer_destroy(shaper->buffer);
    ARRAY_FREE(shaper->fonts);
    ARRAY_FREE(shaper->code_points);
    ARRAY_FREE(shaper->characters);
    ARRAY_FREE(shaper->runs);
    ARRAY_FREE(shaper->glyphs);
    free(shaper);
}

// Fills `code_points` from `text[start]` up to a newline or `end`, and returns that index. Each
// byte that is not part of a character gives the replacement character.
static uint32_t decode_paragraph(ph_shaper *shaper, const char *text, uint32_t start,
                                 uint32_t end) {
    shaper->code_points.count = 0;
    while (start < end && text[start] != '\n') {
        char bytes[5] = {0};
        memcpy(bytes, text + start, PH_MIN(end - start, sizeof bytes - 1));
        uint32_t code_point;
        const uint32_t length = (uint32_t)utf8_decode(bytes, &code_point);
        start += PH_MAX(length, 1);
        if (length == 0) code_point = REPLACEMENT_CHARACTER;
        if (code_point == '\t') code_point = ' ';
        if (code_point >= ' ') ARRAY_PUSH(shaper->code_points, code_point);
    }
    return start;
}

// Aligns the line as the label is anchored.
static void add_line(layout_context *c, text_run line) {
    const uint32_t first = c->shaper->glyphs.count;
    const float width = shaper_shape_line(c->shaper, line);
    for (uint32_t i = first; i < c->shaper->glyphs.count; i++) {
        ph_vec2 *origin = &c->shaper->glyphs.items[i].origin;
        origin->x -= width * c->label->anchor.x;
        origin->y += c->ascent + (float)c->line_count * c->line_height;
    }
    c->width = ph_max(c->width, width);
    c->line_count++;
}

static void add_paragraph(layout_context *c) {
    ph_shaper *shaper = c->shaper;
    const ph_overflow overflow = c->label->overflow;
    const float width_limit = c->width_limit + tolerance;
    shaper_analyse_paragraph(shaper);
    if (overflow != PH_OVERFLOW_SHRINK) {
        // Only for the advances: each line is shaped again, so no ligature spans a break.
        const uint32_t glyph_count = shaper->glyphs.count;
        shaper_shape_line(shaper, (text_run){0, shaper->characters.count});
        shaper->glyphs.count = glyph_count;
    }
    if (overflow == PH_OVERFLOW_ELLIPSIS) shaper_truncate_paragraph(shaper, width_limit);
    if (overflow != PH_OVERFLOW_WRAP) {
        add_line(c, (text_run){0, shaper->characters.count});
        return;
    }
    uint32_t start = 0;
    do {
        add_line(c, shaper_break_line(shaper, start, width_limit, &start));
    } while (start < shaper->characters.count);
}

// The first font sets the line's metrics, and its fallbacks are drawn at the same em size.
static void read_line_metrics(layout_context *c) {
    const chain_font *font = &c->shaper->chain[0];
    hb_font_extents_t extents;
    hb_font_get_extents_for_direction(font->font, HB_DIRECTION_LTR, &extents);
    const float gap = (float)extents.line_gap, ascender = (float)extents.ascender;
    const float height = (ascender - (float)extents.descender + gap) * font->ems_per_unit;
    c->ascent = (ascender + gap / 2) * font->ems_per_unit;
    c->line_height = height > 0 ? height : 1;
}

// Replaces the glyphs. `width_limit` is in ems.
static void add_paragraphs(layout_context *c, const char *text, float width_limit) {
    c->width_limit = width_limit;
    c->width = 0;
    c->line_count = c->shaper->glyphs.count = 0;
    const uint32_t end = c->label->start + c->label->length;
    uint32_t index = c->label->start;
    do {
        index = decode_paragraph(c->shaper, text, index, end);
        add_paragraph(c);
    } while (index++ < end);
}

static bool is_too_tall(const layout_context *c, float em_size) {
    return c->label->max_height > 0 &&
           (float)c->line_count * c->line_height > c->label->max_height / em_size + tolerance;
}

ph_text_layout ph_shaper_layout_label(ph_shaper *shaper, const ph_frame *frame,
                                      const ph_label *label, float aspect) {
    if (!(label->size > 0)) return (ph_text_layout){0};
    layout_context c = {.shaper = shaper, .label = label};
    shaper_select_fonts(shaper, frame, label);
    read_line_metrics(&c);
    const bool has_width = label->width != 0 || label->stretch != 0;
    const float width = has_width ? ph_max(label->width + label->stretch * aspect, 0) : INFINITY;
    float em_size = label->size / c.line_height;
    add_paragraphs(&c, frame->text, width / em_size);
    for (int step = 0; step < MAX_SHRINK_STEPS && is_too_tall(&c, em_size); step++) {
        em_size *= shrink_factor;
        add_paragraphs(&c, frame->text, width / em_size);
    }
    if (label->overflow == PH_OVERFLOW_SHRINK && c.width > c.width_limit + tolerance)
        em_size *= c.width_limit / c.width;
    const float height = (float)c.line_count * c.line_height;
    for (uint32_t i = 0; i < shaper->glyphs.count; i++) {
        ph_vec2 *origin = &shaper->glyphs.items[i].origin;
        *origin = (ph_vec2){origin->x * em_size, (origin->y - label->anchor.y * height) * em_size};
    }
    return (ph_text_layout){shaper->glyphs.items,
                            shaper->glyphs.count,
                            c.line_count,
                            em_size,
                            {c.width * em_size, height * em_size}};
}
