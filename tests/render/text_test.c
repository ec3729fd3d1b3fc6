// A project's fonts: loading, shaping, fallback, line breaking and measurement.
#include "render/render_fixture.h"

#include <playhead/content.h>
#include <playhead/history.h>
#include <playhead/text_layout.h>

#define FONT_SKIN MATERIAL("skin", "font = \"runes.ttf\"")

enum { MAX_GLYPHS = 64 };

static ph_bytes read_font(void) { return test_read(TRUETYPE_FONT); }

typedef struct shaped_text {
    uint32_t glyph_count, line_count;
    uint32_t indices[MAX_GLYPHS];
    bool is_project_font[MAX_GLYPHS];
    ph_vec2 size; // in UI units
} shaped_text;

static shaped_text shape_label(const ph_frame *frame, uint32_t label_index) {
    ph_shaper *shaper = ph_shaper_create();
    const ph_text_layout layout =
        ph_shaper_layout_label(shaper, frame, &frame->labels[label_index], 16.0f / 9);
    shaped_text shaped = {layout.glyph_count, layout.line_count,
                          .size = {layout.size.x * PH_UI_HEIGHT, layout.size.y * PH_UI_HEIGHT}};
    for (uint32_t i = 0; i < layout.glyph_count && i < MAX_GLYPHS; i++) {
        shaped.indices[i] = layout.glyphs[i].index;
        shaped.is_project_font[i] = layout.glyphs[i].font == frame->fonts;
    }
    ph_shaper_destroy(shaper);
    return shaped;
}

static shaped_text shape_in_box(const char *text, float width, ph_ui_style style) {
    IN_TICK assert_ok(ph_ui_text(world, (ph_ui_box){.size = {width, 0}}, &style, "%s", text));
    return shape_label(ph_session_frame(session), 0);
}

static shaped_text shape_text(const char *text) { return shape_in_box(text, 0, (ph_ui_style){0}); }

static uint32_t get_glyph(const char *character) { return shape_text(character).indices[0]; }

static shaped_text wrap_text(const char *text, float width) {
    return shape_in_box(text, width, (ph_ui_style){.overflow = PH_OVERFLOW_WRAP});
}

// `expected` lists the characters from left to right.
static void assert_visual_order(const char *text, const char *const *expected) {
    const shaped_text shaped = shape_text(text);
    uint32_t count = 0;
    for (; expected[count]; count++)
        assert_int_equal(shaped.indices[count], get_glyph(expected[count]));
    assert_int_equal(shaped.glyph_count, count);
}

TEST(right_to_left_text_is_reordered_and_its_numbers_and_brackets_stay_readable) {
    play_scene("");
    const char *const alef = "א", *const bet = "ב";
    assert_visual_order("aאבb", (const char *[]){"a", bet, alef, "b", NULL});
    assert_visual_order("א 12 ב!", (const char *[]){"!", bet, " ", "1", "2", " ", alef, NULL});
    assert_visual_order("א(ב)", (const char *[]){"(", bet, ")", alef, NULL});
}

TEST(shaping_joins_arabic_letters_and_kerns_pairs) {
    play_scene("");
    // Three times beh, which has the final, medial and initial forms U+FE90, U+FE92 and U+FE91.
    assert_visual_order("\u0628\u0628\u0628", (const char *[]){"\ufe90", "\ufe92", "\ufe91", NULL});
    const float unkerned_width = shape_text("A").size.x + shape_text("V").size.x;
    REQUIRE(shape_text("AV").size.x < unkerned_width - 1);
}

TEST(a_character_that_a_font_lacks_comes_from_the_next_font) {
    test_write_bytes("runes.ttf", read_font());
    play_scene(FONT_SKIN);
    const shaped_text shaped =
        shape_in_box("aאb", 0, (ph_ui_style){.material = ph_material_find(world, "skin")});
    REQUIRE(shaped.is_project_font[0] && !shaped.is_project_font[1] && shaped.is_project_font[2]);
    assert_int_equal(shaped.indices[1], get_glyph("א"));
}

TEST(lines_break_between_words_and_inside_only_a_word_that_does_not_fit) {
    play_scene("");
    const float width = shape_text("one two").size.x;
    assert_int_equal(wrap_text("one two", width).line_count, 1);
    const shaped_text wrapped = wrap_text("one two", width - 1);
    assert_int_equal(wrapped.line_count, 2);
    assert_int_equal(wrapped.glyph_count, 6);
    assert_near(wrapped.size.y, 64, 1e-3);
    assert_int_equal(wrap_text("one two\n\none two one", width).line_count, 4);
    assert_int_equal(wrap_text("abc", 1).line_count, 3);
    assert_int_equal(wrap_text("e\u0301\u0323x", 1).line_count, 2);
    assert_int_equal(wrap_text("", 1).line_count, 1);
    // The first word of a right-to-left paragraph is on the first line.
    const uint32_t alef = get_glyph("א");
    assert_int_equal(wrap_text("אא בב", shape_text("אא ב").size.x).indices[0], alef);
}

TEST(random_text_wraps_and_truncates_within_its_width) {
    static const char *const pieces[] = {"a",      "ffi", " ", "-", "\n",   "א",      "\u0628",
                                         "\u0301", "日",  "(", "7", "\xff", "\u200d", "\t"};
    play_scene("");
    uint64_t seed = 22;
    for (int i = 0; i < 100; i++) {
        const char *text = "";
        for (uint32_t remaining = test_random(&seed, 40); remaining > 0; remaining--)
            text = ph_arena_format(test_arena(), "%s%s", text,
                                   pieces[test_random(&seed, PH_COUNT(pieces))]);
        const float width = 80 + (float)test_random(&seed, 200);
        // A letter that loses its neighbour at a break can take a wider form.
        const float tolerance = 20;
        for (ph_overflow overflow = 0; overflow <= PH_OVERFLOW_ELLIPSIS; overflow++)
            REQUIRE(shape_in_box(text, width, (ph_ui_style){.overflow = overflow}).size.x <=
                    width + tolerance);
    }
}

TEST(an_ellipsis_replaces_what_does_not_fit) {
    play_scene("");
    const ph_ui_style style = {.overflow = PH_OVERFLOW_ELLIPSIS};
    const shaped_text cut = shape_in_box("mmmmmmmm", shape_text("mmm…").size.x, style);
    assert_int_equal(cut.glyph_count, 4);
    assert_int_equal(cut.indices[3], get_glyph("…"));
    assert_int_equal(shape_in_box("mmmm", shape_text("mmmm").size.x, style).indices[3],
                     get_glyph("m"));
}

TEST(a_frame_callback_measures_what_is_drawn_and_a_tick_can_not) {
    test_write_bytes("runes.ttf", read_font());
    play_scene(FONT_SKIN);
    const ph_ui_style style = {.material = ph_material_find(world, "skin"),
                               .overflow = PH_OVERFLOW_WRAP};
    const ph_ui_box box = {.size = {150, 40}};
    ph_vec2 size = {0};
    IN_FRAME size = ph_ui_measure_text(world, box, &style, "%s", "A sword of fire");
    IN_TICK {
        assert_rejected(ph_ui_measure_text(world, box, &style, "A").x == 0, PH_WRONG_STATE,
                        "frame callback");
        ph_ui_text(world, box, &style, "A sword of fire");
    }
    const shaped_text shaped = shape_label(ph_session_frame(session), 0);
    assert_near(size.y, 80, 1e-3);
    assert_near(size.x, shaped.size.x, 1e-3);
}

TEST(wrapped_text_in_a_column_keeps_its_measured_height_on_a_narrower_screen) {
    play_scene("");
    IN_TICK {
        ph_ui_begin(world, PH_UI_FILL, &(ph_ui_group){.layout = PH_LAYOUT_COLUMN});
        ph_ui_text(world, (ph_ui_box){.fill = {0.1f, 0}},
                   &(ph_ui_style){.overflow = PH_OVERFLOW_WRAP}, "one two six ten");
        ph_ui_end(world);
    }
    const ph_frame *frame = ph_session_frame(session);
    assert_near(shape_label(frame, 0).size.y, 64, 1e-3);
    ph_shaper *shaper = ph_shaper_create();
    const ph_vec2 size = ph_shaper_layout_label(shaper, frame, frame->labels, 1).size;
    ph_shaper_destroy(shaper);
    REQUIRE(size.x <= 0.1f && size.y * PH_UI_HEIGHT <= 64);
}

static void draw_sample(void) {
    ph_ui_text(world, (ph_ui_box){.size = {0, 400}},
               &(ph_ui_style){.material = ph_material_find(world, "skin")}, "Ag");
}

TEST(a_live_edit_loads_a_font_and_a_seek_takes_it_back) {
    play_scene(NO_LIGHTING MATERIAL("skin", ""));
    test_write_bytes("runes.ttf", read_font());
    step_with_callback(1, draw_sample);
    const rendered_image builtin = render_srgb();
    step_with_callback(1, draw_sample);
    const ph_edit edit = {"material:skin", "fallback_font", ph_value_text("runes.ttf")};
    REQUIRE_OK(ph_session_edit(session, &edit, 1, &test_error));
    REQUIRE(count_differing_pixels(builtin, render_srgb()) > 100);
    REQUIRE_OK(ph_session_seek(session, 0, &test_error));
    world = ph_session_world(session);
    step_with_callback(1, draw_sample);
    assert_int_equal(count_differing_pixels(builtin, render_srgb()), 0);
}

static void assert_font_is_refused(ph_bytes bytes, const char *cause) {
    test_write_bytes("bad.ttf", bytes);
    const ph_edit edit = {"material:skin", "font", ph_value_text("bad.ttf")};
    assert_error(ph_session_edit(session, &edit, 1, &test_error), PH_MALFORMED, cause);
    assert_contains(test_error.message, "\"bad.ttf\"");
}

static size_t find_record(const uint8_t *font, const char *tag) {
    size_t offset = 12;
    while (memcmp(font + offset, tag, 4) != 0) offset += 16;
    return offset;
}

// Returns the offset of a table in the font.
static size_t find_table(const uint8_t *font, const char *tag) {
    const uint8_t *record = font + find_record(font, tag);
    return (size_t)record[9] << 16 | (size_t)record[10] << 8 | record[11];
}

TEST(a_damaged_font_is_refused_by_name) {
    play_scene(MATERIAL("skin", ""));
    const ph_bytes font = read_font();
    assert_font_is_refused((ph_bytes){font.data, 0}, "not a TrueType");
    assert_font_is_refused((ph_bytes){font.data + 1, 1000}, "not a TrueType");
    assert_font_is_refused((ph_bytes){font.data, 40}, "truncated");
    assert_font_is_refused((ph_bytes){font.data, font.size - 100}, "truncated");
    uint8_t *copy = memcpy(ph_arena_alloc(test_arena(), font.size), font.data, font.size);
    copy[find_table(copy, "hmtx") + 200] ^= 0x40;
    assert_font_is_refused((ph_bytes){copy, font.size}, "\"hmtx\" is damaged");
    memset(copy + find_table(copy, "glyf"), 0x7f, 4000);
    assert_font_is_refused((ph_bytes){copy, font.size}, "glyph 0 is damaged");
    memset(copy + find_table(copy, "head"), 0, 54);
    assert_font_is_refused((ph_bytes){copy, font.size}, "tables are damaged");
}

TEST(a_font_that_no_material_of_the_scene_names_is_reported) {
    play_scene(MATERIAL("skin", ""));
    IN_TICK {
        ph_material skin = ph_material_get(world, "skin");
        skin.font = ph_text_make(world, "other.ttf");
        assert_ok(ph_material_set(world, "skin", skin));
        const ph_ui_style style = {.material = ph_material_find(world, "skin")};
        assert_rejected(ph_ui_text(world, PH_UI_FILL, &style, "A"), PH_UNKNOWN_NAME, "other.ttf");
    }
}

static float measure_sample(void) {
    float width = 0;
    const ph_ui_style style = {.material = ph_material_find(world, "skin")};
    IN_FRAME width = ph_ui_measure_text(world, (ph_ui_box){0}, &style, "Ag").x;
    return width;
}

TEST(a_saved_font_is_drawn_and_measured_during_play) {
    const ph_bytes font = read_font();
    test_write_bytes("runes.ttf", font);
    play_scene(NO_LIGHTING FONT_SKIN);
    const float width_before = measure_sample();
    // A larger ascender makes the em a smaller part of the line.
    uint8_t *copy = memcpy(ph_arena_alloc(test_arena(), font.size), font.data, font.size);
    copy[find_table(copy, "hhea") + 4] += 8;
    memset(copy + find_record(copy, "hhea") + 4, 0, 4); // no checksum
    copy[find_table(copy, "OS/2") + 68] += 8;
    test_write_bytes("runes.ttf", (ph_bytes){copy, font.size});
    ph_scene *newest = load_scene(NO_LIGHTING FONT_SKIN);
    REQUIRE_OK(ph_session_set_scene(session, newest, &test_error));
    REQUIRE(measure_sample() < width_before - 1);

    step_with_callback(1, draw_sample);
    const rendered_image before = render_srgb();
    ph_frame frame = *ph_session_frame(session);
    ph_scene_fill_frame_assets(ph_session_get_revision(session), newest, test_arena(), &frame);
    const ph_view view = {.width = IMAGE_SIZE, .height = IMAGE_SIZE};
    REQUIRE(count_differing_pixels(before, render_view(get_offscreen(), &frame, view)) > 100);
    ph_scene_release(newest);
}
