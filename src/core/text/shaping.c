// Splits a paragraph into runs, and shapes them in visual order.
#include "core/text/shaper_state.h"

enum { FIRST_RIGHT_TO_LEFT = 0x590, FIRST_MARK = 0x300, ZERO_WIDTH_JOINER = 0x200d };

static bool extends_cluster(uint32_t code_point) {
    if (code_point < FIRST_MARK) return false;
    const hb_unicode_general_category_t category =
        hb_unicode_general_category(hb_unicode_funcs_get_default(), code_point);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK ||
           code_point == ZERO_WIDTH_JOINER || code_point == ZERO_WIDTH_JOINER - 1;
}

static void assign_fonts(ph_shaper *shaper) {
    const uint32_t *code_points = shaper->code_points.items;
    for (uint32_t start = 0, end = 0; start < shaper->code_points.count; start = end) {
        end = start + 1;
        while (end < shaper->code_points.count && extends_cluster(code_points[end])) end++;
        const uint8_t font = shaper_find_font(shaper, code_points + start, end - start);
        for (uint32_t i = start; i < end; i++) shaper->characters.items[i].font = font;
    }
}

// Spaces, digits and marks take the script before them or, at the start, the first one after them.
static void assign_scripts(ph_shaper *shaper) {
    character_info *characters = shaper->characters.items;
    hb_script_t current = HB_SCRIPT_COMMON;
    for (uint32_t i = 0; i < shaper->characters.count; i++) {
        const hb_script_t script =
            hb_unicode_script(hb_unicode_funcs_get_default(), shaper->code_points.items[i]);
        if (script != HB_SCRIPT_COMMON && script != HB_SCRIPT_INHERITED) {
            for (uint32_t k = 0; current == HB_SCRIPT_COMMON && k < i; k++)
                characters[k].script = script;
            current = script;
        }
        characters[i].script = current;
    }
}

// The paragraph's direction is that of its first letter.
static void assign_levels(ph_shaper *shaper) {
    const uint32_t *code_points = shaper->code_points.items;
    const FriBidiStrIndex count = (FriBidiStrIndex)shaper->code_points.count;
    FriBidiCharType *types = HEAP_NEW(FriBidiCharType, count);
    FriBidiBracketType *brackets = HEAP_NEW(FriBidiBracketType, count);
    FriBidiLevel *levels = HEAP_NEW(FriBidiLevel, count);
    FriBidiParType direction = FRIBIDI_PAR_ON;
    fribidi_get_bidi_types(code_points, count, types);
    fribidi_get_bracket_types(code_points, count, types, brackets);
    if (fribidi_get_par_embedding_levels_ex(types, brackets, count, &direction, levels)) {
        for (FriBidiStrIndex i = 0; i < count; i++) shaper->characters.items[i].level = levels[i];
        shaper->base_level = FRIBIDI_IS_RTL(direction) ? 1 : 0;
    }
    free(types);
    free(brackets);
    free(levels);
}

void shaper_analyse_paragraph(ph_shaper *shaper) {
    bool may_be_bidirectional = false;
    shaper->characters.count = 0;
    shaper->base_level = 0;
    for (uint32_t i = 0; i < shaper->code_points.count; i++) {
        ARRAY_PUSH(shaper->characters, (character_info){0});
        may_be_bidirectional |= shaper->code_points.items[i] >= FIRST_RIGHT_TO_LEFT;
    }
    assign_fonts(shaper);
    assign_scripts(shaper);
    if (may_be_bidirectional) assign_levels(shaper);
}

static void split_into_runs(ph_shaper *shaper, text_run line) {
    shaper->runs.count = 0;
    for (uint32_t i = line.start; i < line.end; i++) {
        const character_info *c = &shaper->characters.items[i];
        if (i == line.start || c->font != c[-1].font || c->script != c[-1].script ||
            c->level != c[-1].level)
            ARRAY_PUSH(shaper->runs, (text_run){.start = i});
        shaper->runs.items[shaper->runs.count - 1].end = i + 1;
    }
}

static int get_run_level(const ph_shaper *shaper, uint32_t index) {
    return shaper->characters.items[shaper->runs.items[index].start].level;
}

// Rule L2 of the Unicode bidirectional algorithm: from the highest level down to 1, reverse each
// sequence of runs at that level or higher.
static void reorder_runs(ph_shaper *shaper) {
    text_run *runs = shaper->runs.items;
    int level = 0;
    for (uint32_t i = 0; i < shaper->runs.count; i++)
        level = PH_MAX(level, get_run_level(shaper, i));
    for (; level > 0; level--) {
        for (uint32_t start = 0, end = 0; start < shaper->runs.count; start = ++end) {
            while (end < shaper->runs.count && get_run_level(shaper, end) >= level) end++;
            for (uint32_t low = start, high = end; low + 1 < high; low++, high--) {
                const text_run swapped = runs[low];
                runs[low] = runs[high - 1];
                runs[high - 1] = swapped;
            }
        }
    }
}

// Returns the pen's position after the run.
static float shape_run(ph_shaper *shaper, text_run line, text_run run, float pen) {
    const character_info *first = &shaper->characters.items[run.start];
    const chain_font *font = &shaper->chain[first->font];
    hb_buffer_t *buffer = shaper->buffer;
    hb_buffer_clear_contents(buffer);
    hb_buffer_add_codepoints(buffer, shaper->code_points.items + line.start,
                             (int)(line.end - line.start), run.start - line.start,
                             (int)(run.end - run.start));
    hb_buffer_set_direction(buffer, first->level & 1 ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, first->script);
    hb_shape(font->font, buffer, NULL, 0);

    unsigned count = 0;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    for (unsigned i = 0; i < count; i++) {
        const ph_vec2 origin = {pen + (float)positions[i].x_offset * font->ems_per_unit,
                                -(float)positions[i].y_offset * font->ems_per_unit};
        const float advance = (float)positions[i].x_advance * font->ems_per_unit;
        ARRAY_PUSH(shaper->glyphs, (ph_glyph){font->source, infos[i].codepoint, origin});
        character_info *character = &shaper->characters.items[line.start + infos[i].cluster];
        character->starts_cluster = true;
        character->advance += advance;
        pen += advance;
    }
    return pen;
}

float shaper_shape_line(ph_shaper *shaper, text_run line) {
    for (uint32_t i = line.start; i < line.end; i++) shaper->characters.items[i].advance = 0;
    split_into_runs(shaper, line);
    reorder_runs(shaper);
    float pen = 0;
    for (uint32_t i = 0; i < shaper->runs.count; i++)
        pen = shape_run(shaper, line, shaper->runs.items[i], pen);
    return pen;
}
