// Parses a label's fonts, and chooses among them for each cluster.
#include "core/text/shaper_state.h"

extern const char builtin_font_data[];
extern const size_t builtin_font_data_size;

enum { MAX_PARSED_FONTS = 64 };

void shaper_clear_fonts(ph_shaper *shaper) {
    for (uint32_t i = 0; i < shaper->fonts.count; i++) hb_font_destroy(shaper->fonts.items[i].font);
    shaper->fonts.count = 0;
}

// An entry may outlive its font's bytes, so it is used only for the same bytes at the same address.
static const parsed_font *get_parsed_font(ph_shaper *shaper, const ph_font *source) {
    for (uint32_t i = 0; i < shaper->fonts.count; i++) {
        const parsed_font *parsed = &shaper->fonts.items[i];
        if (ph_font_equal(&parsed->source, source)) return parsed;
    }
    hb_blob_t *blob = hb_blob_create((const char *)source->data, source->size,
                                     HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, 0);
    ARRAY_PUSH(shaper->fonts, (parsed_font){*source, hb_font_create(face)});
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    return &shaper->fonts.items[shaper->fonts.count - 1];
}

static void append_to_chain(ph_shaper *shaper, const ph_font *source) {
    hb_font_t *font = get_parsed_font(shaper, source)->font;
    shaper->chain[shaper->chain_length++] =
        (chain_font){source, font, 1 / (float)hb_face_get_upem(hb_font_get_face(font))};
}

void shaper_select_fonts(ph_shaper *shaper, const ph_frame *frame, const ph_label *label) {
    if (shaper->fonts.count > MAX_PARSED_FONTS) shaper_clear_fonts(shaper);
    shaper->chain_length = 0;
    for (uint32_t i = 0; i < PH_MAX_LABEL_FONTS; i++) {
        if (label->fonts[i]) append_to_chain(shaper, &frame->fonts[label->fonts[i] - 1]);
    }
    shaper->builtin_font =
        (ph_font){(const uint8_t *)builtin_font_data, (uint32_t)builtin_font_data_size, 0};
    append_to_chain(shaper, &shaper->builtin_font);
}

// Joiners and variation selectors need no glyph.
static bool is_invisible(uint32_t code_point) {
    return (code_point >= 0x200b && code_point <= 0x200f) ||
           (code_point >= 0xfe00 && code_point <= 0xfe0f) || code_point >= 0xe0000;
}

static bool has_glyphs(hb_font_t *font, const uint32_t *code_points, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!is_invisible(code_points[i]) &&
            !hb_font_get_nominal_glyph(font, code_points[i], &(hb_codepoint_t){0}))
            return false;
    }
    return true;
}

uint8_t shaper_find_font(const ph_shaper *shaper, const uint32_t *code_points, uint32_t count) {
    for (uint32_t i = 0; shaper->chain_length > 1 && i < shaper->chain_length; i++) {
        if (has_glyphs(shaper->chain[i].font, code_points, count)) return (uint8_t)i;
    }
    // The built-in font shows a missing glyph as a box, where another font may show nothing.
    return count > 1 ? shaper_find_font(shaper, code_points, 1)
                     : (uint8_t)(shaper->chain_length - 1);
}
