// Across frames, the renderer gives the same pixels and does no redundant work.
#include "render/render_fixture.h"

static const char busy_scene[] = "[camera]\nat = [3, 4, 9]\n" GROUND FLOOR RGB_MATERIALS LIGHT(
    "lamp", "2, 3, 2", "intensity = 20") BOX("a", "0, 3, 0", "") BALL("b", "0.3, 5, 0", "")
    MESH_OBJECT("ghost", "capsule", "red", "-2, 1, 0", "fade = 0.4")
        MESH_OBJECT("sign", "quad", "green", "2, 1, 0", "face_camera = true");

TEST(the_image_after_stop_equals_the_one_before_play) {
    ph_scene *scene = load_scene(busy_scene);
    ph_session *local_session = ph_session_create(&(ph_session_desc){.scene = scene}, &test_error);
    const ph_view view = {.width = IMAGE_SIZE, .height = IMAGE_SIZE};
    const rendered_image before =
        render_view(get_offscreen(), ph_session_frame(local_session), view);
    rendered_image played[2];
    for (int i = 0; i < 2; i++) {
        REQUIRE_OK(ph_session_play(local_session, &(ph_play_desc){.paused = true}, &test_error));
        REQUIRE_OK(ph_session_step(local_session, 45, &test_error));
        played[i] = render_view(get_offscreen(), ph_session_frame(local_session), view);
        REQUIRE_OK(ph_session_stop(local_session, &test_error));
        assert_int_equal(
            count_differing_pixels(
                before, render_view(get_offscreen(), ph_session_frame(local_session), view)),
            0);
    }
    REQUIRE(count_differing_pixels(before, played[0]) > 50);
    assert_int_equal(count_differing_pixels(played[0], played[1]), 0);
    ph_session_destroy(local_session);
    ph_scene_release(scene);
}

static void apply_random_change(uint64_t *seed, ph_camera *camera) {
    const float amount = (float)test_random(seed, 100) / 100;
    ph_material material = ph_material_get(world, "ground");
    ph_light light = ph_light_get(world, "lamp");
    switch (test_random(seed, 6)) {
    case 0: camera->at.x = 8 * amount - 4; break;
    case 1:
        assert_ok(ph_object_set_position(world, require_object("ghost"), ph_v3(-2, 1 + amount, 0)));
        break;
    case 2: assert_ok(ph_object_set_hidden(world, require_object("sign"), amount < 0.3f)); break;
    case 3: material.opacity = amount < 0.5f ? 0.3f : 1; break;
    case 4: light.position.z = 4 * amount; break;
    case 5:
        ph_spawn(world,
                 &(ph_spawn_desc){.mesh = "box", .material = "ground", .at = {amount, 2, 2}});
        break;
    }
    assert_ok(ph_material_set(world, "ground", material));
    assert_ok(ph_light_set(world, "lamp", light));
}

TEST(a_frame_gives_the_same_pixels_whatever_was_drawn_before_it) {
    play_scene(busy_scene);
    IN_TICK assert_ok(ph_world_freeze(world, true));
    ph_camera camera = ph_session_frame(session)->camera;
    const ph_view view = {.width = 64, .height = 48, .camera = &camera};
    ph_scene *other = load_scene(OBJECT("other", "0, 0, 0", "mesh = \"sphere\""));
    ph_session *other_session = ph_session_create(&(ph_session_desc){.scene = other}, &test_error);
    ph_offscreen *interleaved = ph_offscreen_create(&test_error);
    REQUIRE(interleaved);
    uint64_t seed = 4;
    for (int i = 0; i < 24; i++) {
        IN_TICK apply_random_change(&seed, &camera);
        render_view(interleaved, ph_session_frame(other_session),
                    (ph_view){.width = 8, .height = 8});
        const ph_frame *frame = ph_session_frame(session);
        assert_int_equal(count_differing_pixels(render_view(get_offscreen(), frame, view),
                                                render_view(interleaved, frame, view)),
                         0);
    }
    ph_offscreen_destroy(interleaved);
    ph_session_destroy(other_session);
    ph_scene_release(other);
}

// In a row along X, 0.002 m apart.
static void play_row(uint32_t count) {
    ph_buffer text = {0};
    ph_buffer_append(&text, FRONT_VIEW RGB_MATERIALS, strlen(FRONT_VIEW RGB_MATERIALS));
    for (uint32_t i = 0; i < count; i++) {
        const char *object = ph_arena_format(
            test_arena(), MESH_OBJECT("o%u", "quad", "%s", "%g, 0, 0", "scale = 0.001"), i,
            i * 0.002, i % 2 ? "red" : "green");
        ph_buffer_append(&text, object, strlen(object) + 1);
        text.size--;
    }
    play_scene((const char *)text.data);
    ph_buffer_free(&text);
}

TEST(draw_calls_follow_meshes_and_materials_and_not_objects) {
    play_row(10);
    render_srgb();
    const uint32_t baseline_calls = render_srgb().stats.draw_calls;
    play_row(3000);
    render_srgb();
    const ph_render_stats stats = render_srgb().stats;
    assert_int_equal(stats.draw_calls, baseline_calls);
    assert_near(stats.objects_drawn, 2001, 1); // the view ends at 4 m
    assert_int_equal(stats.objects_drawn + stats.objects_culled, 3000);
}

TEST(only_the_page_that_changed_is_uploaded) {
    play_row(3000);
    render_srgb();
    step_session(1);
    const ph_render_stats idle = render_srgb().stats;
    REQUIRE(idle.bytes_uploaded < 1024);
    assert_int_equal(idle.shadow_maps_drawn, 0);
    IN_TICK assert_ok(ph_object_turn(world, require_object("o700"), ph_quat_about(PH_UP, 10)));
    const ph_render_stats moved = render_srgb().stats;
    assert_near(moved.bytes_uploaded, PH_PAGE_SIZE * sizeof(ph_affine) + 1024, 1024);
    REQUIRE(moved.shadow_maps_drawn > 0);
}

TEST(a_sphere_is_round_whether_it_looks_large_or_small) {
    const float radii[] = {1, 3.9f};
    for (size_t i = 0; i < PH_COUNT(radii); i++) {
        play_scene(ph_arena_format(test_arena(),
                                   FRONT_VIEW NO_LIGHTING RGB_MATERIALS MESH_OBJECT(
                                       "a", "sphere", "red", "0, 0, 0", "scale = %g"),
                                   2 * (double)radii[i]));
        const rendered_image p = render_linear();
        float area = 0;
        for (uint32_t n = 0; n < IMAGE_SIZE * IMAGE_SIZE; n++) area += p.pixels[n].r;
        assert_near(sqrtf(area / (float)M_PI), radii[i] * (float)IMAGE_SIZE / 8, 0.3);
    }
}

TEST(a_scene_far_from_the_origin_looks_as_it_does_there) {
#define AROUND(x)                                                                                  \
    NO_LIGHTING RGB_MATERIALS "[camera]\nat = [" x ", 1, 5]\nlook_at = [" x                        \
                              ", 0, 0]\n" MESH_OBJECT("a", "sphere", "red", x ", 0, 0", "")
    play_scene(AROUND("0"));
    const rendered_image near = render_srgb();
    play_scene(AROUND("500000"));
    assert_int_equal(count_differing_pixels(near, render_srgb()), 0);
}

TEST(a_quick_view_shows_the_same_scene_with_text_just_as_sharp) {
    play_scene(FRONT_VIEW NO_LIGHTING RGB_MATERIALS MESH_OBJECT("a", "quad", "red", "2, -2, 0",
                                                                "scale = 2"));
    IN_TICK assert_ok(ph_draw_text(world, (ph_vec2){0}, "Sharp"));
    ph_view view = {.width = 1024, .height = 768};
    const rendered_image full = render_view(get_offscreen(), ph_session_frame(session), view);
    view.quick = true;
    const rendered_image quick = render_view(get_offscreen(), ph_session_frame(session), view);
    REQUIRE(sample_at(quick, 2.9f, -2.9f, 0).r > 0.9f && sample_at(quick, 3.1f, -2, 0).r == 0);
    for (uint32_t x = 0; x < view.width; x++) // with no blur at its edges
        assert_true(get_pixel(quick, x, 576).r == 0 || get_pixel(quick, x, 576).r > 0.9f);
    assert_memory_equal(full.pixels, quick.pixels, 100 * view.width * sizeof(ph_color));
}

TEST(a_quick_view_keeps_shadows_glow_blur_and_hidden_lines) {
    play_scene("[camera]\nat = [0, 8, 8]\nfstop = 2\n" BLACK_SKY SUN("0, 1, 0") GROUND MATERIAL(
        "lamp", "emission = 4") MESH_OBJECT("a", "box", "lamp", "0, 3, 0", ""));
    IN_TICK assert_ok(ph_draw_line(world, ph_v3(-9, -1, 0), ph_v3(9, -1, 0), (ph_color){0, 1, 0}));
    ph_view view = {.width = 1280, .height = 720};
    const rendered_image full = render_view(get_offscreen(), ph_session_frame(session), view);
    view.quick = true;
    const rendered_image quick = render_view(get_offscreen(), ph_session_frame(session), view);
    assert_true(sample_at(quick, 0, 0, 0).r < 0.1f);
    const ph_vec3 positions[] = {{0, 3, 0}, {0.7f, 3, 0}, {2, -1, 0}};
    for (const ph_vec3 *at = positions; at < positions + PH_COUNT(positions); at++) {
        const ph_color expected = sample_at(full, at->x, at->y, at->z);
        assert_color(sample_at(quick, at->x, at->y, at->z), expected.r, expected.g, expected.b,
                     0.04);
    }
}

TEST(a_size_or_a_path_that_cannot_work_is_rejected) {
    play_scene(NO_LIGHTING);
    const ph_frame *frame = ph_session_frame(session);
    assert_error(ph_offscreen_draw(get_offscreen(), frame, &(ph_view){.width = 0, .height = 5},
                                   NULL, &test_error),
                 PH_OUT_OF_RANGE, "0 by 5");
    assert_error(ph_offscreen_draw(get_offscreen(), frame, &(ph_view){.width = 5, .height = 8193},
                                   NULL, &test_error),
                 PH_OUT_OF_RANGE, "8192");
    const char *path = test_path("no/such/folder.png");
    assert_error(ph_offscreen_save(get_offscreen(), frame, &(ph_view){.width = 5, .height = 5},
                                   path, &test_error),
                 PH_UNWRITABLE, "No such file");
    assert_string_equal(test_error.file, path);
}

TEST(every_scene_of_the_gallery_draws) {
    const char *const names[] = {"main", "night", "sprites"};
    for (size_t i = 0; i < PH_COUNT(names); i++) {
        ph_problems problems = {0};
        ph_scene *scene = ph_scene_load(
            ph_arena_format(test_arena(), SOURCE_DIR "/examples/gallery/%s.scene.toml", names[i]),
            &problems);
        assert_int_equal(problems.count, 0);
        ph_session *local_session =
            ph_session_create(&(ph_session_desc){.scene = scene}, &test_error);
        REQUIRE(render_view(get_offscreen(), ph_session_frame(local_session),
                            (ph_view){.width = 64, .height = 36})
                    .stats.objects_drawn > 10);
        ph_session_destroy(local_session);
        ph_scene_release(scene);
    }
}
