// The state of a ph_shaper, shared by the stages of a layout. Lengths are in ems.
#ifndef PH_SHAPER_STATE_H
#define PH_SHAPER_STATE_H

#include "base/allocation.h"

#include <playhead/text_layout.h>

#include <fribidi.h>
#include <hb.h>

typedef struct parsed_font {
    ph_font source;
    hb_font_t *font;
} parsed_font;

// One font of the label's fallback chain.
typedef struct chain_font {
    const ph_font *source;
    hb_font_t *font;
    float ems_per_unit;
} chain_font;

typedef struct character_info {
    hb_script_t script;
    FriBidiLevel level; // odd is right to left
    uint8_t font;       // an index into the chain
    bool starts_cluster;
    float advance; // of the whole cluster, on its first character
} character_info;

// Characters that are shaped together: they have one font, script and level.
typedef struct text_run {
    uint32_t start, end;
} text_run;

struct ph_shaper {
    ph_font builtin_font;
    ARRAY(parsed_font) fonts;
    chain_font chain[PH_MAX_LABEL_FONTS + 1]; // the last is the built-in font
    uint32_t chain_length;
    hb_buffer_t *buffer;

    // The current paragraph, in logical order.
    ARRAY(uint32_t) code_points;
    ARRAY(character_info) characters;
    FriBidiLevel base_level;

    ARRAY(text_run) runs;
    ARRAY(ph_glyph) glyphs;
};

// font_chain.c

void shaper_select_fonts(ph_shaper *shaper, const ph_frame *frame, const ph_label *label);
// Returns the first font of the chain that covers the code points of one cluster.
uint8_t shaper_find_font(const ph_shaper *shaper, const uint32_t *code_points, uint32_t count);
void shaper_clear_fonts(ph_shaper *shaper);

// shaping.c

// Fills `characters` and `base_level` from `code_points`, except the clusters and advances.
void shaper_analyse_paragraph(ph_shaper *shaper);
// Appends the glyphs of the characters in `line`, from an origin of zero, and sets their clusters
// and advances. Returns the line's width.
float shaper_shape_line(ph_shaper *shaper, text_run line);

// line_breaking.c

// Both need the advances. This returns the line from `start` that fits `width`, with at least one
// cluster and without trailing spaces, and sets `next_start`.
text_run shaper_break_line(const ph_shaper *shaper, uint32_t start, float width,
                           uint32_t *next_start);
// Replaces the end of a paragraph that is wider than `width` with an ellipsis.
void shaper_truncate_paragraph(ph_shaper *shaper, float width);

#endif
