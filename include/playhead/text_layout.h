// Turns a frame's labels into positioned glyphs, for a renderer: bidirectional ordering, font
// fallback, shaping and line breaking. A game measures text with ph_ui_measure_text instead.
#ifndef PLAYHEAD_TEXT_LAYOUT_H
#define PLAYHEAD_TEXT_LAYOUT_H

#include <playhead/frame.h>

/// Caches parsed fonts, and owns the latest layout. For one thread at a time.
typedef struct ph_shaper ph_shaper;

typedef struct ph_glyph {
    const ph_font *font; // one of the frame's, or the built-in font
    uint32_t index;      // in that font
    ph_vec2 origin;      // on the baseline, from the label's `at` plus its `offset`
} ph_glyph;

/// Its lengths are in heights of the screen, so line breaks do not depend on the resolution.
typedef struct ph_text_layout {
    const ph_glyph *glyphs; // line by line, from left to right
    uint32_t glyph_count, line_count;
    float em_size;
    ph_vec2 size;
} ph_text_layout;

PH_API ph_shaper *ph_shaper_create(void);
/// Accepts NULL.
PH_API void ph_shaper_destroy(ph_shaper *shaper);
/// Reads only the `text` and the `fonts` of `frame`. `aspect` is the screen's width over its
/// height. The result is valid until the next call.
PH_API ph_text_layout ph_shaper_layout_label(ph_shaper *shaper, const ph_frame *frame,
                                             const ph_label *label, float aspect);

#endif
