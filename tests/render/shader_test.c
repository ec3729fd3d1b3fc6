// Material shaders, screen effects, spot lights, bloom and vignette, checked in rendered pixels.
#include "render/render_fixture.h"

#include <playhead/history.h>

#define SHADED(file, more) MATERIAL("shaded", "unlit = true\nshader = '" file "'\n" more)
#define SHADED_BOX(name, at, more) MESH_OBJECT(name, "box", "shaded", at, more)
#define OVERHEAD_LIGHT(more) LIGHT("lamp", "0, 2, 0", "intensity = 12\nshadow = false\n" more)

// Its global names are also the renderer's, and a member of Surface.
static const char tint_source[] = "#version 330 core\n"
                                  "uniform vec3 tint = vec3(1, 0, 0); // color, in °\n"
                                  "uniform float base = 1.0, time;\n"
                                  "const float[2] lights = float[](1.0, 0.0);\n"
                                  "#define BASE (base * lights[0])\n"
                                  "struct Pair { float square, normal; };\n"
                                  "float square(float x) { return Pair(x * x, 0.0).square; }\n"
                                  "void shade(inout Surface s) {\n"
                                  "    s.base = tint * square(BASE) + vec3(0, 0, time);\n"
                                  "}\n";

TEST(an_objects_parameters_replace_its_ancestors_its_materials_and_the_initial_values) {
    test_write("tint.glsl", tint_source);
    play_scene(FRONT_VIEW NO_LIGHTING SHADED("tint.glsl", "parameters.base = 0.5")
                   SHADED_BOX("plain", "-3, 0, 0", "") SHADED_BOX(
                       "parent", "0, 0, 0", "parameters = {tint = [0, 1, 0], base = 1}")
                       SHADED_BOX("child", "3, 0, 0", CHILD_OF("parent") "parameters.base = 2"));
    const rendered_image image = render_linear();
    assert_color(sample_at(image, -3, 0, 0), 0.25, 0, 0, 1e-3);
    assert_color(sample_at(image, 0, 0, 0), 0, 1, 0, 1e-3);
    assert_color(sample_at(image, 3, 0, 0), 0, 4, 0, 1e-3);
}

TEST(parameters_that_a_game_sets_and_the_time_rewind) {
    test_write("tint.glsl", tint_source);
    test_write("enemy.prefab.toml", SHADED_BOX("body", "0, 0, 0", ""));
    play_scene(FRONT_VIEW NO_LIGHTING SHADED("tint.glsl", "")
                   OBJECT("first", "-2, 0, 0", "prefab = 'enemy.prefab.toml'")
                       OBJECT("second", "2, 0, 0", "prefab = 'enemy.prefab.toml'"));
    step_session(30);
    IN_TICK {
        assert_ok(ph_object_set_parameter(world, require_object("first"), "base", PH_VALUE(0.5f)));
        assert_ok(ph_material_set_parameter(world, "shaded", "tint", PH_XYZ(0, 1, 0)));
    }
    step_session(29);
    assert_color(sample_at(render_linear(), -2, 0, 0), 0, 0.25, 1, 1e-3);
    assert_color(sample_at(render_linear(), 2, 0, 0), 0, 1, 1, 1e-3);
    assert_near(get_world_value("object:first", "parameters.base").number, 0.5, 0);
    REQUIRE_OK(ph_session_seek(session, 30, &test_error));
    assert_color(sample_at(render_linear(), -2, 0, 0), 1, 0, 0.5, 1e-3);
}

TEST(invalid_parameters_are_rejected) {
    play_scene(PLAIN("crate", ""));
    IN_TICK {
        const ph_object crate = require_object("crate");
        assert_rejected(ph_object_set_parameter(world, crate, "a b", PH_VALUE(1)), PH_UNKNOWN_KEY,
                        "GLSL identifier");
        assert_rejected(ph_finish_set_parameter(world, "a", PH_VALUE((double)NAN)), PH_OUT_OF_RANGE,
                        "NaN");
        for (int i = 0; i < PH_MAX_PARAMETERS; i++)
            assert_ok(ph_object_set_parameter(world, crate, ph_arena_format(test_arena(), "p%d", i),
                                              PH_VALUE(i)));
        assert_rejected(ph_object_set_parameter(world, crate, "extra", PH_VALUE(1)), PH_TOO_BIG,
                        "at most 16");
        assert_ok(ph_object_set_parameter(world, crate, "p3", (ph_value){0}));
        assert_ok(ph_object_set_parameter(world, crate, "extra", PH_VALUE(1)));
    }
}

TEST(shadows_follow_discarded_fragments_and_displaced_vertices) {
    test_write("shape.glsl", "uniform bool is_cut; uniform float shift;\n"
                             "void displace(inout Vertex v) { v.position.z += shift; }\n"
                             "void shade(inout Surface s) {\n"
                             "    s.base.r = fwidth(gl_FragCoord.x);\n"
                             "    if (is_cut && s.local_position.z > 0.0) discard;\n"
                             "}\n");
    play_scene(TOP_VIEW BLACK_SKY SUN("-1, 1, 0") GROUND SHADED(
        "shape.glsl", "max_displacement = 2") SHADED_BOX("block", "0, 2, 0", ""));
    assert_near(sample_at(render_linear(), 2, 0, 0.25f).g, 0, 0.005);
    IN_TICK {
        ph_object_set_parameter(world, require_object("block"), "is_cut", ph_value_bool(true));
    }
    assert_near(sample_at(render_linear(), 2, 0, 0.25f).g, 0.3536, 0.005);
    assert_near(sample_at(render_linear(), 2, 0, -0.25f).g, 0, 0.005);
    IN_TICK { ph_material_set_parameter(world, "shaded", "shift", PH_VALUE(2)); }
    assert_near(sample_at(render_linear(), 2, 0, -0.25f).g, 0.3536, 0.005);
    assert_near(sample_at(render_linear(), 2, 0, 1.75f).g, 0, 0.005);
    assert_int_equal(render_linear().stats.shadow_maps_drawn, 0);
}

TEST(a_displaced_object_is_drawn_and_casts_a_shadow_without_a_declared_bound) {
    test_write("move.glsl", "void displace(inout Vertex v) { v.position -= vec3(0, -98, 200); }\n"
                            "void shade(inout Surface s) { s.base = vec3(1, 0, 0); }\n");
    play_scene(TOP_VIEW BLACK_SKY SUN("-1, 1, 0") GROUND SHADED("move.glsl", "")
                   SHADED_BOX("block", "0, -96, 200", ""));
    const rendered_image image = render_linear();
    assert_color(sample_at(image, 0, 2.5f, 0), 1, 0, 0, 0.005);
    assert_near(sample_at(image, 2, 0, 0).g, 0, 0.005);
    assert_near(sample_at(image, 2, 0, 2).g, 0.3536, 0.005);
}

TEST(a_shader_reads_images_and_its_alpha_is_blended) {
    write_image("green.png", "g");
    test_write("film.glsl",
               "uniform sampler2D film;\n"
               "void shade(inout Surface s) { s.base = texture(film, s.uv).rgb; s.alpha = 0.25; }");
    play_scene(
        FRONT_VIEW NO_LIGHTING RGB_MATERIALS SHADED("film.glsl", "parameters.film = 'green.png'")
            SHADED_BOX("front", "0, 0, 2", "") MESH_OBJECT("back", "box", "red", "0, 0, 0", ""));
    assert_color(sample_at(render_linear(), 0, 0, 0), 0.75, 0.25, 0, 0.005);
}

TEST(a_shader_that_fails_is_located_and_the_last_good_one_draws_on) {
    static const struct {
        const char *source;
        uint32_t line;
        const char *cause; // only what every driver's message has
    } cases[] = {
        {"/* a\nb */ uniform float\nk;\nvoid shade(inout Surface s) {\ns.base = missing;\n}\n", 5,
         "missing"},
        {"float f(float x) { return x; }\nvoid shade(inout Surface s) { f(s); }\n", 2, ""},
        {"void displace(inout Vertex v) {\nv.position = v.uv;\n}\n", 2, ""},
        {"void shade(inout Surface s) {\n\ns.base = vec3(1);\n", 3, ""},
        {"\nuniform mat4 turn;\nvoid shade(inout Surface s) {}", 2, "mat4"},
        {"\n\nuniform float k = 1.0 / 3.0;\nvoid shade(inout Surface s) {}", 3, "literals"},
        {"void main() {}", 1, "void shade"},
        {"", 1, "void shade"},
    };
    static const char scene[] = FRONT_VIEW NO_LIGHTING SHADED("edited.glsl", "base = [0, 0, 1]")
        SHADED_BOX("box", "0, 0, 0", "");
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        test_write("edited.glsl", cases[i].source);
        play_scene(scene);
        ph_problems problems = {0};
        ph_offscreen_check_shaders(&(ph_offscreen *){get_offscreen()}, ph_session_frame(session),
                                   "root", &problems);
        assert_int_equal(problems.error_count, 1);
        assert_string_equal(problems.items[0].error.file, "root/edited.glsl");
        assert_contains(problems.items[0].error.message, cases[i].cause);
        REQUIRE(problems.items[0].error.message[0] &&
                !strstr(problems.items[0].error.message, "user0"));
        assert_int_equal(problems.items[0].error.place.line, cases[i].line);
        ph_problems_free(&problems);
        assert_color(sample_at(render_linear(), 0, 0, 0), i > 0, 0, i == 0, 1e-3);
        if (i > 0) continue;
        test_write("edited.glsl", tint_source);
        play_scene(scene);
        render_linear();
    }
}

TEST(a_file_with_a_byte_order_mark_and_any_line_endings_draws_and_has_its_hints) {
    test_write("saved.glsl", "\xef\xbb\xbf// uniform float commented_out;\r\n"
                             "#version 330 core\r"
                             "#define HALF 0.5\r\n"
                             "uniform /* linear */ vec3 tint = vec3(0, 1, 0); /* colour */\r\n"
                             "uniform vec3 edge; // range(0, 8), color\r\n"
                             "uniform vec3 axis; // not a color\r\n"
                             "void shade(inout Surface s) { s.base = tint * HALF; } // end");
    play_scene(FRONT_VIEW NO_LIGHTING SHADED("saved.glsl", "") SHADED_BOX("box", "0, 0, 0", ""));
    assert_color(sample_at(render_linear(), 0, 0, 0), 0, 0.5, 0, 1e-3);
    const ph_shader *shader = ph_session_frame(session)->shaders;
    assert_int_equal(shader->uniform_count, 3);
    REQUIRE(shader->uniforms[0].is_color && shader->uniforms[1].is_color);
    assert_near(shader->uniforms[1].range.max, 8, 0);
    REQUIRE(!shader->uniforms[2].is_color);
}

TEST(a_destroyed_image_is_removed_from_parameters) {
    test_write("film.glsl", "uniform sampler2D film;\n"
                            "void shade(inout Surface s) { s.base = texture(film, s.uv).rgb; }");
    play_scene(FRONT_VIEW NO_LIGHTING SHADED("film.glsl", "") SHADED_BOX("box", "0, 0, 0", ""));
    const ph_image_desc red = {1, 1, (const uint8_t[]){255, 0, 0, 255}};
    IN_TICK {
        assert_ok(ph_image_set(world, "first", &red));
        assert_ok(ph_material_set_parameter(world, "shaded", "film", PH_VALUE("first")));
    }
    assert_color(sample_at(render_linear(), 0, 0, 0), 1, 0, 0, 1e-3);
    IN_TICK {
        assert_ok(ph_image_destroy(world, "first"));
        assert_ok(ph_image_set(world, "second", &red));
    }
    assert_color(sample_at(render_linear(), 0, 0, 0), 1, 1, 1, 1e-3);
}

TEST(a_misspelled_parameter_is_a_warning) {
    test_write("tint.glsl", tint_source);
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(
        test_write("main.scene.toml", SHADED("tint.glsl", "parameters.tinnt = 1")), &problems);
    REQUIRE(scene && problems.count == 1);
    assert_string_equal(problems.items[0].error.key, "materials.shaded.parameters.tinnt");
    assert_contains(problems.items[0].error.message, "\"tint\"");
    ph_problems_free(&problems);
    ph_scene_release(scene);
}

TEST(a_prefab_with_a_parameter_that_its_shader_lacks_still_spawns) {
    test_write("tint.glsl", tint_source);
    test_write("enemy.prefab.toml",
               SHADED("tint.glsl", "parameters.removed = 1") SHADED_BOX("body", "0, 0, 0", ""));
    play_scene(FRONT_VIEW NO_LIGHTING);
    IN_TICK { ph_spawn(world, &(ph_spawn_desc){.name = "enemy", .prefab = "enemy.prefab.toml"}); }
    step_session(1);
    IN_TICK {
        assert_ok(ph_object_set_parameter(world, require_object("enemy"), "base", PH_VALUE(0.5f)));
    }
    assert_near(sample_at(render_linear(), 0, 0, 0).r, 0.25, 1e-3);
}

TEST(a_screen_effect_reads_other_pixels_and_depth) {
    test_write("flip.glsl",
               "uniform float scale;\n"
               "void shade(inout Pixel p) {\n"
               "    p.color = sample_screen(vec2(p.uv.x, 1.0 - p.uv.y));\n"
               "    p.color.b = float(p.uv.y < 0.5 && abs(sample_depth(p.uv) - scale) < 0.1);\n"
               "}\n");
    play_scene(FRONT_VIEW NO_LIGHTING RGB_MATERIALS
               "[finish]\nshader = 'flip.glsl'\nparameters.scale = 9.5\n" MESH_OBJECT(
                   "box", "box", "red", "0, 2, 0", ""));
    assert_color(sample_at(render_srgb(), 0, -2, 0), 1, 0, 0, 0.01);
    assert_color(sample_at(render_srgb(), 0, 2, 0), 0, 0, 1, 0.01);
}

TEST(vignette_darkens_corners_and_bloom_spreads_bright_light) {
    play_scene(FRONT_VIEW
               "[sky]\nkind = 'color'\ncolor = [0.5, 0.5, 0.5]\n[finish]\nvignette = 1\n");
    assert_near(sample_at(render_srgb(), 0, 0, 0).g, 0.735, 0.01);
    assert_near(get_pixel(render_srgb(), 0, 0).g, 0, 0.01);
#define BRIGHT_BOX                                                                                 \
    FRONT_VIEW NO_LIGHTING FLAT("bright", "3, 3, 3")                                               \
        MESH_OBJECT("box", "box", "bright", "0, 0, 0", "")
    play_scene(BRIGHT_BOX "[finish]\nbloom = 1\n");
    REQUIRE(sample_at(render_srgb(), 0.7f, 0, 0).g > 0.3f);
    play_scene(BRIGHT_BOX "[finish]\nbloom = 1\nbloom_threshold = 3\n");
    assert_near(sample_at(render_srgb(), 0.7f, 0, 0).g, 0, 0.01);
    // Release 0.1 accepted any value.
    play_scene(BRIGHT_BOX "[finish]\nbloom = {strength = 1}\nvignette = -1\n");
    assert_near(sample_at(render_srgb(), 0.7f, 0, 0).g, 0, 0.01);
}

TEST(a_spot_light_follows_its_object_until_that_is_destroyed) {
    play_scene(TOP_VIEW NO_LIGHTING GROUND PLAIN("holder", "")
                   OVERHEAD_LIGHT("cone = 60\nobject = 'holder'"));
    REQUIRE(sample_at(render_linear(), 0.8f, 0, 0).g > 0.3f);
    assert_near(sample_at(render_linear(), 1.3f, 0, 0).g, 0, 0);
    IN_TICK { assert_ok(teleport_named("holder", 2, 0, 0)); }
    assert_near(sample_at(render_linear(), 0, 0, 0).g, 0, 0);
    REQUIRE(sample_at(render_linear(), 2, 0, 0).g > 0.3f);
    IN_TICK {
        assert_ok(ph_light_set(world, "lamp", ph_light_get(world, "lamp")));
        assert_ok(ph_destroy(world, require_object("holder")));
    }
    step_session(1);
    assert_near(sample_at(render_linear(), 2, 0, 0).g + sample_at(render_linear(), 0, 0, 0).g, 0,
                0);
    play_scene(TOP_VIEW NO_LIGHTING GROUND PLAIN("holder", "rotate = [0, 90, 0]")
                   OVERHEAD_LIGHT("cone = 30\nobject = 'holder'\ndirection = [0, -1, 1]"));
    REQUIRE(sample_at(render_linear(), 2, 0, 0).g > 0.1f);
    assert_near(sample_at(render_linear(), 0, 0, 2).g, 0, 0);
}
