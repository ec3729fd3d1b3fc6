// What a game draws by itself: text, lines and particles.
#include "render/render_fixture.h"

#include <playhead/history.h>

#define WHITE ((ph_color){1, 1, 1})

// The bounds and count of the pixels that are not black.
typedef struct extent {
    uint32_t left, right, top, bottom, count;
} extent;

static extent measure_extent(rendered_image p) {
    extent e = {.left = p.width, .top = p.height};
    for (uint32_t y = 0; y < p.height; y++) {
        for (uint32_t x = 0; x < p.width; x++) {
            if (get_pixel(p, x, y).g == 0) continue;
            e = (extent){x < e.left ? x : e.left, x > e.right ? x : e.right, y < e.top ? y : e.top,
                         y, e.count + 1};
        }
    }
    return e;
}

static rendered_image render_text(ph_text_style style, const char *text) {
    IN_TICK assert_ok(ph_draw_styled_text(world, &style, "%s", text));
    return render_srgb();
}

TEST(text_lies_at_its_anchor_and_lasts_one_tick) {
    play_scene(NO_LIGHTING);
    const extent centred = measure_extent(render_text(
        (ph_text_style){.at = {0.5f, 0.5f}, .anchor = {0.5f, 0.5f}, .size = 0.25f}, "HH"));
    assert_near(centred.left + centred.right, IMAGE_SIZE, 3);
    assert_near(centred.top + centred.bottom, IMAGE_SIZE, 3);
    const extent cornered = measure_extent(
        render_text((ph_text_style){.at = {1, 1}, .anchor = {1, 1}, .size = 0.25f}, "HH\nHH"));
    REQUIRE(cornered.right > IMAGE_SIZE - 5 && cornered.top > IMAGE_SIZE / 2 &&
            cornered.top < IMAGE_SIZE * 3 / 4);
    assert_int_equal(cornered.count, 2 * centred.count);
    step_session(1);
    assert_int_equal(measure_extent(render_srgb()).count, 0);
}

TEST(each_character_has_its_own_glyph_and_broken_bytes_show_as_one_sign) {
    play_scene(NO_LIGHTING);
    const ph_text_style style = {.size = 0.3f};
    const char *const texts[] = {"e", "é", "Ж", "Ω", "★", "😀", "\xef\xbf\xbd"};
    rendered_image images[PH_COUNT(texts)];
    for (size_t i = 0; i < PH_COUNT(texts); i++) {
        images[i] = render_text(style, texts[i]);
        REQUIRE(measure_extent(images[i]).count > 0);
        for (size_t n = 0; n < i; n++) REQUIRE(count_differing_pixels(images[i], images[n]) > 0);
    }
    assert_int_equal(
        count_differing_pixels(render_text(style, "\xe2"), images[PH_COUNT(texts) - 1]), 0);
}

TEST(text_is_the_same_after_the_glyph_cache_has_filled) {
    play_scene(NO_LIGHTING);
    const rendered_image first = render_text((ph_text_style){.size = 0.2f}, "Score");
    for (int i = 1; i < 6; i++)
        REQUIRE(measure_extent(
                    render_text((ph_text_style){.size = 0.7f * (float)i, .anchor = {0, 0.4f}},
                                "MWQ@#%&BDG"))
                    .count > 0);
    assert_int_equal(
        count_differing_pixels(first, render_text((ph_text_style){.size = 0.2f}, "Score")), 0);
}

TEST(a_line_hides_behind_objects_unless_it_is_on_top) {
    play_scene(FRONT_VIEW NO_LIGHTING RGB_MATERIALS MESH_OBJECT("wall", "quad", "red", "0, 0, 0",
                                                                "scale = 4"));
    const float y = 4.0f / (float)IMAGE_SIZE; // the middle of a row
    IN_TICK assert_ok(ph_draw_line(world, ph_v3(-4, y, -1), ph_v3(4, y, -1), (ph_color){0, 1, 0}));
    const ph_line lines[] = {{{-4, y + 1, -1}, {4, y + 1, -1}, {0, 1, 0}, .on_top = true},
                             {{-4, y - 1, 0}, {4, y - 1, 0}, {0, 1, 0}, .on_top = false}};
    const rendered_image p =
        render_view(get_offscreen(), ph_session_frame(session),
                    (ph_view){IMAGE_SIZE, IMAGE_SIZE, .lines = lines, .line_count = 2});
    assert_color(sample_at(p, 3, y, 0), 0, 1, 0, 0);
    REQUIRE(sample_at(p, 0, y, 0).g < 0.2f);
    assert_color(sample_at(p, 0, y + 1, 0), 0, 1, 0, 0);
    assert_color(sample_at(p, 0, y - 1, 0), 0, 1, 0, 0); // it lies on the wall
}

TEST(an_arrow_is_a_line_with_a_head_at_its_end) {
    play_scene(NO_LIGHTING);
    const ph_vec3 tip = {0, 4, 0};
    IN_TICK assert_ok(ph_draw_arrow(world, (ph_vec3){0}, tip, (ph_color){0, 1, 0}));
    const ph_frame *frame = ph_session_frame(session);
    REQUIRE(frame->line_count > 2);
    for (const ph_line *line = frame->lines; line != frame->lines + frame->line_count; line++) {
        REQUIRE(ph_vec3_equal(line->from, tip) != ph_vec3_equal(line->to, tip));
        REQUIRE(line->from.y + line->to.y < 2 * tip.y);
    }
}

TEST(a_box_is_its_twelve_edges_and_a_sphere_lies_at_its_radius) {
    play_scene(NO_LIGHTING);
    const ph_vec3 centre = {1, 2, 3};
    IN_TICK assert_ok(ph_draw_box(world, centre, ph_v3(1, 2, 2), (ph_quat){0}, WHITE));
    const ph_frame *frame = ph_session_frame(session);
    assert_int_equal(frame->line_count, 12);
    float length = 0;
    for (uint32_t i = 0; i < frame->line_count; i++) {
        assert_near(ph_vec3_distance(frame->lines[i].from, centre), 3, 1e-5);
        length += ph_vec3_distance(frame->lines[i].from, frame->lines[i].to);
    }
    assert_near(length, 4 * (2 + 4 + 4), 1e-4);

    IN_TICK assert_ok(ph_draw_sphere(world, centre, 5, WHITE));
    frame = ph_session_frame(session);
    REQUIRE(frame->line_count > 12);
    for (uint32_t i = 0; i < frame->line_count; i++)
        assert_near(ph_vec3_distance(frame->lines[i].to, centre), 5, 1e-5);
}

TEST(a_line_that_passes_the_camera_is_cut_and_not_mirrored) {
    play_scene(NO_LIGHTING);
    IN_TICK assert_ok(ph_draw_line(world, ph_v3(0, -1, -50), ph_v3(0, -1, 50), WHITE));
    const extent e = measure_extent(render_srgb());
    REQUIRE(e.top >= IMAGE_SIZE / 2 && e.bottom == IMAGE_SIZE - 1 && e.right - e.left < 3);
}

TEST(an_outline_goes_round_an_object_even_behind_another) {
    play_scene(
        FRONT_VIEW NO_LIGHTING RGB_MATERIALS MESH_OBJECT("a", "quad", "red", "0, 0, 0", "scale = 2")
            MESH_OBJECT("cover", "quad", "blue", "2, 0, 1", "scale = 4"));
    const uint32_t slots[] = {require_object("a").slot, UINT32_MAX};
    const rendered_image p =
        render_view(get_offscreen(), ph_session_frame(session),
                    (ph_view){IMAGE_SIZE, IMAGE_SIZE, .outlined = slots, .outlined_count = 2,
                              .outline_color = {0, 1, 0}});
    REQUIRE(sample_at(p, -1.04f, 0, 0).g > 0.9f && sample_at(p, 1.04f, 0, 0).g > 0.9f);
    REQUIRE(sample_at(p, -0.5f, 0, 0).g < 0.2f && sample_at(p, 1.5f, 0, 0).g < 0.2f);
}

TEST(a_burst_flies_as_specified_ends_on_time_and_leaves_the_hash_alone) {
    play_scene(FRONT_VIEW NO_LIGHTING);
    step_session(31);
    const uint64_t hash = ph_session_hash(session);
    play_scene(FRONT_VIEW NO_LIGHTING);
    const ph_particles sparks = {
        .velocity = {4, 0, 0}, .gravity = {0, -8, 0}, .size = 0.5f, .glows = true};
    IN_TICK assert_ok(ph_particles_burst(world, &sparks, 20));
    step_session(30);
    assert_int_equal(ph_session_hash(session), hash);
    assert_int_equal(ph_session_frame(session)->sprite_count, 20);
    REQUIRE(sample_at(render_linear(), 2, -1, 0).g > 5); // their light adds up
    assert_color(sample_at(render_linear(), 0, 0, 0), 0, 0, 0, 0);
    step_session(31);
    assert_int_equal(ph_session_frame(session)->sprite_count, 0);
}

static void emit_smoke(void) {
    assert_ok(ph_particles_emit(world, &(ph_particles){.speed = 3, .seconds = 10}, 45));
}

TEST(an_emitter_keeps_its_rate_and_gives_the_same_image_each_play) {
    play_scene(FRONT_VIEW NO_LIGHTING);
    step_with_callback(60, emit_smoke);
    assert_near(ph_session_frame(session)->sprite_count, 45, 1);
    const rendered_image first = render_srgb();
    REQUIRE(measure_extent(first).count > 20);
    play_scene(FRONT_VIEW NO_LIGHTING);
    step_with_callback(60, emit_smoke);
    assert_int_equal(count_differing_pixels(first, render_srgb()), 0);
}

static void draw_everything(ph_world *w) {
    const float tick = (float)ph_world_tick(w);
    ph_draw_text(w, (ph_vec2){0}, "%g", (double)tick);
    ph_draw_line(w, ph_v3(0, 0, 0), ph_v3(tick / 10, 2, 0), WHITE);
    ph_particles_emit(w, &(ph_particles){.speed = 3, .size = 0.3f}, 90);
}

TEST(a_seek_shows_what_that_tick_showed) {
    enum { TICKS = 40 };
    play_game(FRONT_VIEW NO_LIGHTING, GAME(.tick = draw_everything));
    rendered_image first[TICKS + 1];
    for (uint32_t tick = 0; tick <= TICKS; tick++) {
        first[tick] = render_srgb();
        REQUIRE_OK(ph_session_step(session, 1, &test_error));
    }
    REQUIRE(ph_session_get_status(session).keyframe_count > 1);
    for (uint32_t tick = TICKS + 1; tick-- > 0;) {
        REQUIRE_OK(ph_session_seek(session, tick, &test_error));
        assert_int_equal(count_differing_pixels(first[tick], render_srgb()), 0);
    }
}

TEST(what_cannot_be_drawn_is_rejected_with_the_cause) {
    play_scene(NO_LIGHTING);
    IN_TICK {
        assert_rejected(ph_draw_line(world, ph_v3(NAN, 0, 0), PH_UP, WHITE), PH_OUT_OF_RANGE,
                        "finite");
        assert_rejected(ph_draw_sprite(world, &(ph_sprite){.material = {99}}), PH_UNKNOWN_NAME,
                        "99");
        assert_rejected(ph_draw_text(world, (ph_vec2){0}, "%5000d", 1), PH_TOO_BIG, "4095");
        assert_rejected(ph_particles_burst(world, &(ph_particles){0}, 1 << 20), PH_OUT_OF_RANGE,
                        "65536");
    }
    assert_int_equal(measure_extent(render_srgb()).count, 0);
}
