// Chooses where a paragraph's lines end.
#include "core/text/shaper_state.h"

enum { ZERO_WIDTH_SPACE = 0x200b, IDEOGRAPHIC_SPACE = 0x3000, ELLIPSIS = 0x2026 };

static bool is_space(uint32_t c) {
    return c == ' ' || c == ZERO_WIDTH_SPACE || c == IDEOGRAPHIC_SPACE;
}

// Chinese and Japanese have no spaces between words.
static bool is_ideographic(uint32_t c) {
    return (c >= 0x2e80 && c <= 0x9fff) || (c >= 0xf900 && c <= 0xfaff) ||
           (c >= 0xff00 && c <= 0xffef) || (c >= 0x20000 && c <= 0x3ffff);
}

static hb_unicode_general_category_t get_category(uint32_t c) {
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), c);
}

static bool allows_break(uint32_t before, uint32_t after) {
    if (is_space(before)) return true;
    const hb_unicode_general_category_t next = get_category(after);
    if (get_category(before) == HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION ||
        next == HB_UNICODE_GENERAL_CATEGORY_CLOSE_PUNCTUATION ||
        next == HB_UNICODE_GENERAL_CATEGORY_OTHER_PUNCTUATION ||
        next == HB_UNICODE_GENERAL_CATEGORY_MODIFIER_LETTER)
        return false;
    const bool is_dash = before == '-' || (before >= 0x2012 && before <= 0x2014);
    return (is_dash && next != HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER) ||
           is_ideographic(before) || is_ideographic(after);
}

// Returns the start of the first cluster from `start` that overflows `width`, or the paragraph's
// end. Spaces never overflow, since a line drops its trailing ones.
static uint32_t find_overflow(const ph_shaper *shaper, uint32_t start, float width) {
    float pen = 0;
    for (uint32_t i = start; i < shaper->characters.count; i++) {
        const character_info *c = &shaper->characters.items[i];
        pen += c->advance;
        if (pen > width && i > start && c->starts_cluster &&
            !is_space(shaper->code_points.items[i]))
            return i;
    }
    return shaper->characters.count;
}

static uint32_t trim_spaces(const ph_shaper *shaper, uint32_t start, uint32_t end) {
    while (end > start && is_space(shaper->code_points.items[end - 1])) end--;
    return end;
}

text_run shaper_break_line(const ph_shaper *shaper, uint32_t start, float width,
                           uint32_t *next_start) {
    const uint32_t *code_points = shaper->code_points.items;
    // A word that is wider than the line breaks where it overflows.
    *next_start = find_overflow(shaper, start, width);
    for (uint32_t i = *next_start; i > start && i < shaper->characters.count; i--) {
        if (!shaper->characters.items[i].starts_cluster ||
            !allows_break(code_points[i - 1], code_points[i]))
            continue;
        *next_start = i;
        break;
    }
    return (text_run){start, trim_spaces(shaper, start, *next_start)};
}

void shaper_truncate_paragraph(ph_shaper *shaper, float width) {
    if (find_overflow(shaper, 0, width) == shaper->characters.count) return;
    const uint8_t font_index = shaper_find_font(shaper, &(uint32_t){ELLIPSIS}, 1);
    const chain_font *font = &shaper->chain[font_index];
    hb_codepoint_t glyph = 0;
    hb_font_get_nominal_glyph(font->font, ELLIPSIS, &glyph);
    const float advance =
        (float)hb_font_get_glyph_h_advance(font->font, glyph) * font->ems_per_unit;
    const uint32_t end = trim_spaces(shaper, 0, find_overflow(shaper, 0, width - advance));
    shaper->code_points.count = shaper->characters.count = end;
    ARRAY_PUSH(shaper->code_points, ELLIPSIS);
    ARRAY_PUSH(shaper->characters,
               (character_info){HB_SCRIPT_COMMON, shaper->base_level, .font = font_index});
}
