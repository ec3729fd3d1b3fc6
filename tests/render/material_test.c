// Materials, textures, sprites, and the draw order of transparent objects.
#include "render/render_fixture.h"

#define BASE_SCENE FRONT_VIEW NO_LIGHTING RGB_MATERIALS
#define CARD(name, material, z, more)                                                              \
    MESH_OBJECT(name, "quad", material, "0, 0, " z, "scale = 4\n" more)
#define TEXTURED(more) MATERIAL("painted", "unlit = true\nbase = 1\ntexture = \"a.png\"\n" more)
#define NEAREST_TEXTURED TEXTURED("filter = \"nearest\"")

TEST(emission_needs_no_light_and_glows_when_it_is_bright) {
    play_scene(BASE_SCENE MATERIAL("lamp", "emission = [8, 0.5, 0]") CARD("a", "lamp", "0", ""));
    assert_color(sample_at(render_linear(), 0, 0, 0), 8, 0.5, 0, 0);
    REQUIRE(sample_at(render_srgb(), 2.2f, 0, 0).r > 0.1f);
    play_scene(BASE_SCENE MATERIAL("lamp", "emission = [1, 0.5, 0]") CARD("a", "lamp", "0", ""));
    assert_color(sample_at(render_srgb(), 2.2f, 0, 0), 0, 0, 0, 0);
}

TEST(a_smooth_metal_has_a_tighter_highlight_in_its_own_colour) {
#define METAL(roughness)                                                                           \
    FRONT_VIEW BLACK_SKY SUN("0, 0, 1") MESH_OBJECT("a", "sphere", "m", "0, 0, 0", "scale = 6")    \
        MATERIAL("m", "base = [1, 0.5, 0]\nmetalness = 1\nroughness = " roughness)
    play_scene(METAL("0.25"));
    const rendered_image smooth = render_linear();
    play_scene(METAL("0.8"));
    const rendered_image rough = render_linear();
    REQUIRE(sample_at(smooth, 0, 0, 0).r > 10 * sample_at(rough, 0, 0, 0).r);
    REQUIRE(sample_at(smooth, 1.8f, 0, 0).r < sample_at(rough, 1.8f, 0, 0).r / 10);
    const ph_color highlight = sample_at(smooth, 0, 0, 0);
    assert_color(highlight, highlight.r, highlight.r / 2, 0, highlight.r / 100);
}

TEST(glass_shows_what_is_behind_it_through_its_own_colour) {
    play_scene(BASE_SCENE FLAT("white", "1, 1, 1") CARD("behind", "white", "-1", "")
                   MATERIAL("glass", "base = [1, 0.5, 0]\ntransmission = 1\nroughness = 0")
                       MESH_OBJECT("pane", "box", "glass", "2, 0, 0", "scale = [3, 3, 0.1]"));
    const rendered_image p = render_linear();
    assert_color(sample_at(p, 1, 0, 0), 0.92, 0.46, 0, 0.01); // two faces reflect 4% each
    assert_color(sample_at(p, 3, 0, 0), 0, 0, 0, 0);
}

TEST(fades_are_drawn_back_to_front_whatever_their_order_in_the_scene) {
#define NEAR_RED CARD("near", "red", "1", "fade = 0.5")
#define FAR_GREEN CARD("far", "green", "0", "fade = 0.5")
#define SOLID_BLUE CARD("solid", "blue", "-1", "") CARD("buried", "red", "-2", "fade = 0.1")
    play_scene(BASE_SCENE NEAR_RED FAR_GREEN SOLID_BLUE);
    assert_color(sample_at(render_linear(), 0, 0, 0), 0.5, 0.25, 0.25, 0.001);
    play_scene(BASE_SCENE SOLID_BLUE FAR_GREEN NEAR_RED);
    assert_color(sample_at(render_linear(), 0, 0, 0), 0.5, 0.25, 0.25, 0.001);
}

TEST(a_sprite_sorts_among_faded_objects) {
    play_scene(BASE_SCENE NEAR_RED CARD("far", "green", "-1", "fade = 0.5"));
    IN_TICK assert_ok(
        ph_draw_sprite(world, &(ph_sprite){.size = {8, 8}, .color = {0, 0, 1}, .fade = 0.5f}));
    assert_color(sample_at(render_linear(), 0, 0, 0), 0.5, 0.125, 0.25, 0.003);
}

#define TURNED_CARD(material, degrees)                                                             \
    CARD(material, material, "0", "fade = 0.5\nrotate = [0, " degrees ", 0]")

TEST(translucent_parts_that_cross_are_sorted_in_each_pixel) {
    play_scene(BASE_SCENE TURNED_CARD("red", "30") TURNED_CARD("green", "-30")
                   CARD("blue", "blue", "0", "fade = 0.5"));
    const rendered_image cards = render_linear();
    assert_color(sample_at(cards, -1, 0, 0), 0.5, 0.125, 0.25, 0.003);
    assert_color(sample_at(cards, 1, 0, 0), 0.125, 0.5, 0.25, 0.003);

    // The small sphere is inside the large one, though its centre is nearer.
    play_scene(BASE_SCENE MESH_OBJECT("outer", "sphere", "red", "0, 0, 0", "scale = 6\nfade = 0.5")
                   MESH_OBJECT("inner", "sphere", "green", "0, 0, 1", "fade = 0.5"));
    IN_TICK assert_ok(ph_draw_sprite(
        world, &(ph_sprite){.at = {2, 0, 0.5f}, .size = {1, 1}, .color = {0, 0, 1}, .fade = 0.5f}));
    const rendered_image spheres = render_linear();
    assert_color(sample_at(spheres, 0, 0, 0), 0.5, 0.25, 0, 0.003);
    assert_color(sample_at(spheres, -2, 0, 0), 0.5, 0, 0, 0.003);
    assert_near(sample_at(spheres, 2, 0, 0).r, 0.25, 0.02); // the sprite is drawn once
}

TEST(translucent_parts_in_one_slanted_plane_keep_the_order_of_the_scene) {
    play_scene(BASE_SCENE TURNED_CARD("red", "30") //
               MESH_OBJECT("small", "quad", "green", "0, 0, 0",
                           "fade = 0.5\nscale = 3\nrotate = [0, 30, 0]"));
    const rendered_image image = render_linear();
    for (int i = -10; i <= 10; i++)
        assert_color(sample_at(image, 0.1f * (float)i, 0, 0), 0.25, 0.5, 0, 0.003);
}

TEST(order_decides_between_sprites_in_one_plane) {
    play_scene(BASE_SCENE CARD("over", "red", "0", "order = 2")
                   MESH_OBJECT("middle", "quad", "green", "1, 0, 0", "scale = 4")
                       MESH_OBJECT("under", "quad", "blue", "2, 0, 0", "scale = 4\norder = -1")
                           MESH_OBJECT("top", "quad", "blue", "-2, 0, 0", "order = 3"));
    const rendered_image p = render_linear();
    assert_color(sample_at(p, -1.8f, 0, 0), 0, 0, 1, 0);
    assert_color(sample_at(p, 1, 0, 0), 1, 0, 0, 0);
    assert_color(sample_at(p, 2.5f, 0, 0), 0, 1, 0, 0);
    assert_color(sample_at(p, 3.5f, 0, 0), 0, 0, 1, 0);
}

TEST(a_texture_stands_upright_and_flips) {
    write_image("a.png", "rg/bw");
    play_scene(BASE_SCENE NEAREST_TEXTURED CARD("a", "painted", "0", ""));
    assert_color(sample_at(render_linear(), -1, 1, 0), 1, 0, 0, 0);
    assert_color(sample_at(render_linear(), -1, -1, 0), 0, 0, 1, 0);
    play_scene(BASE_SCENE NEAREST_TEXTURED CARD("a", "painted", "0", "flip_x = true"));
    assert_color(sample_at(render_linear(), -1, 1, 0), 0, 1, 0, 0);
    play_scene(BASE_SCENE NEAREST_TEXTURED CARD("a", "painted", "0", "flip_y = true"));
    assert_color(sample_at(render_linear(), -1, 1, 0), 0, 0, 1, 0);
}

TEST(nearest_filtering_is_crisp_and_linear_is_not) {
    write_image("a.png", "rg");
    play_scene(BASE_SCENE NEAREST_TEXTURED CARD("a", "painted", "0", ""));
    assert_color(sample_at(render_linear(), -0.05f, 0, 0), 1, 0, 0, 0);
    play_scene(BASE_SCENE TEXTURED("") CARD("a", "painted", "0", ""));
    assert_color(sample_at(render_linear(), -0.05f, 0, 0), 0.5, 0.5, 0, 0.05);
}

TEST(a_region_never_shows_its_neighbours_in_the_atlas) {
    write_image("a.png", "rggb");
    play_scene(BASE_SCENE TEXTURED("")
                   CARD("a", "painted", "0", "region = [0.25, 0, 0.5, 1]\nrotate = [0, 0, 10]"));
    const rendered_image p = render_linear();
    assert_color(sample_at(p, 0, 0, 0), 0, 1, 0, 0);
    for (uint32_t i = 0; i < IMAGE_SIZE * IMAGE_SIZE; i++)
        assert_near(p.pixels[i].r + p.pixels[i].b, 0, 0.005);
}

TEST(clear_texels_leave_no_fringe_of_their_colour) {
    write_image("a.png", "g.");
    play_scene(BASE_SCENE TEXTURED("") CARD("a", "painted", "0", ""));
    const ph_color edge = sample_at(render_linear(), 0, 0, 0);
    assert_color(edge, 0, 0.5, 0, 0.05);
}

TEST(a_cut_out_has_holes_and_so_has_its_shadow) {
    write_image("a.png", "g.");
    play_scene(
        TOP_VIEW BLACK_SKY SUN("0, 1, 1") GROUND TEXTURED("filter = \"nearest\"")
            MESH_OBJECT("leaf", "plane", "painted", "0, 2, 1", "scale = 2\nalpha_cutoff = 0.5"));
    const rendered_image p = render_linear();
    assert_color(sample_at(p, -0.5f, 0, 1), 0, 1, 0, 0);
    assert_near(sample_at(p, 0.5f, 0, 1).r, 0.3536, 0.005);
    assert_near(sample_at(p, -0.5f, 0, -1).r, 0, 0.005);
    assert_near(sample_at(p, 0.5f, 0, -1).r, 0.3536, 0.005);
}

TEST(a_normal_map_leans_the_surface_toward_or_away_from_the_light) {
    write_image("a.png", "<>/^^");
#define NORMAL_MAPPED(toward)                                                                      \
    FRONT_VIEW BLACK_SKY SUN(toward) CARD("a", "m", "0", "")                                       \
        MATERIAL("m", "base = 1\nspecular = 0\nnormal_map = \"a.png\"\nfilter = \"nearest\"")
    play_scene(NORMAL_MAPPED("1, 0, 1"));
    assert_near(sample_at(render_linear(), 1, 1, 0).r, 1, 0.02);
    assert_near(sample_at(render_linear(), -1, 1, 0).r, 0, 0.02);
    play_scene(NORMAL_MAPPED("0, 1, 1"));
    assert_near(sample_at(render_linear(), 1, -1, 0).r, 1, 0.02);
}

TEST(a_back_face_shows_only_when_two_sided_and_a_mirror_is_no_back_face) {
    play_scene(
        BASE_SCENE MESH_OBJECT("back", "quad", "red", "-2, 0, 0", "rotate = [0, 180, 0]")
            MESH_OBJECT("both", "quad", "red", "0, 0, 0", "rotate = [0, 180, 0]\ntwo_sided = true")
                MESH_OBJECT("mirrored", "quad", "red", "2, 0, 0", "scale = [-1, 1, 1]"));
    const rendered_image p = render_linear();
    assert_color(
        ((ph_color){sample_at(p, -2, 0, 0).r, sample_at(p, 0, 0, 0).r, sample_at(p, 2, 0, 0).r}), 0,
        1, 1, 0);
}

TEST(a_billboard_faces_any_camera) {
    play_scene(TOP_VIEW NO_LIGHTING RGB_MATERIALS CARD("a", "red", "0", "face_camera = true"));
    assert_color(sample_at(render_linear(), 1.8f, 0, 1.8f), 1, 0, 0, 0);
    assert_color(sample_at(render_linear(), 2.2f, 0, 0), 0, 0, 0, 0);
}

TEST(a_game_can_recolour_one_object) {
    play_scene(BASE_SCENE MESH_OBJECT("a", "quad", "red", "-1, 0, 0", "")
                   MESH_OBJECT("b", "quad", "red", "1, 0, 0", ""));
    render_linear();
    IN_TICK assert_ok(ph_object_set_color(world, require_object("a"), (ph_color){0, 0.5f, 0}));
    assert_color(sample_at(render_linear(), -1, 0, 0), 0, 0.5, 0, 0);
    assert_color(sample_at(render_linear(), 1, 0, 0), 1, 0, 0, 0);
}
