#include "actors/skinned_model.h"
#include "render/render_fixture.h"

#include <playhead/edit.h>
#include <playhead/history.h>
#include <playhead/reload.h>

#define EVENTS                                                                                     \
    "events = [{name = \"first\", time = 0}, {name = \"tenth\", clip = \"slide\", time = 0.1}]\n"
// Its frames are red, green, blue and white.
#define SPRITE(more)                                                                               \
    OBJECT("puppet", "0, 0, 0", "scale = 4")                                                       \
    "[object.animation]\natlas = \"atlas.png\"\ngrid = [2, 2]\nfps = 10\n" more "\n"
#define CLIPS                                                                                      \
    "clips.walk = {from = 1, to = 3, loop = \"ping-pong\"}\n"                                      \
    "clips.die = {from = 2, to = 3, fps = 30, loop = \"once\"}\n"

static void write_files(void) {
    write_skinned_model(NULL, NULL);
    write_image("atlas.png", "rg/bw");
}

static void play_with_assets(const char *scene) {
    write_files();
    play_scene(scene);
}

static ph_object get_model(void) { return require_object("puppet"); }
static ph_animation_status get_animation_status(void) {
    return ph_animation_get_status(world, get_model());
}

static ph_vec3 get_knee_position(void) {
    const ph_affine joint = ph_animation_joint(world, get_model(), "knee");
    return ph_affine_position(&joint);
}

static void start_clip(ph_animate_desc desc) {
    IN_TICK assert_ok(ph_animate(world, get_model(), &desc));
}

static void edit_model(const char *key, ph_value value) {
    REQUIRE_OK(ph_session_edit(session, &(ph_edit){"object:puppet", key, value}, 1, &test_error));
}

static void trace_events(ph_world *w, const ph_animation_event *events, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        append_trace("%s %d", events[i].done ? "done" : events[i].name, (int)ph_world_tick(w));
}

static void play_and_trace_events(const char *scene, uint32_t ticks) {
    write_files();
    play_game(scene, GAME(.animated = trace_events));
    step_session(ticks);
}

static const char *get_load_error(const char *scene) {
    ph_problems problems = {0};
    REQUIRE(!ph_scene_load(test_write("bad.scene.toml", scene), &problems));
    char *text = ph_arena_alloc(test_arena(), PH_ERROR_TEXT_SIZE);
    ph_error_format(&problems.items[0].error, PH_ERROR, text);
    ph_problems_free(&problems);
    return text;
}

TEST(linear_step_and_cubic_channels_follow_their_curves) {
    play_with_assets(SKINNED_OBJECT("clip = \"slide\""));
    step_session(15);
    assert_vec3(get_knee_position(), 0.5, 1, 0, 1e-6);
    step_session(60);
    assert_vec3(get_knee_position(), 0.5, 1, 0, 1e-6);
    play_with_assets(SKINNED_OBJECT("clip = \"hop\""));
    step_session(29);
    assert_vec3(get_knee_position(), 0, 1, 0, 0);
    step_session(1);
    assert_vec3(get_knee_position(), 0, 3, 0, 0);
    play_with_assets(SKINNED_OBJECT("clip = \"swoop\""));
    step_session(30);
    assert_vec3(get_knee_position(), 1 + 6 * 0.125, 1, 0, 1e-6);
}

TEST(a_rotation_takes_the_short_way_at_an_even_speed) {
    play_with_assets(SKINNED_OBJECT("clip = \"bend\""));
    step_session(15);
    const ph_affine joint = ph_animation_joint(world, get_model(), "knee");
    assert_vec3(ph_quat_to_angles(ph_affine_to_transform(&joint).rotation), 0, 0, 22.5, 1e-3);
}

TEST(a_channel_finds_its_node_when_two_share_a_name_and_joints_are_in_the_world) {
    play_with_assets(SKINNED_OBJECT("clip = \"4\"\nstart = 0.25"));
    IN_TICK assert_ok(ph_object_move(world, get_model(), ph_v3(5, 0, 0)));
    step_session(14);
    assert_vec3(get_knee_position(), 5, 2, 0, 1e-6);
    const ph_affine flag = ph_animation_joint(world, get_model(), "flag");
    assert_vec3(ph_affine_position(&flag), 2, 1, 0, 1e-6);
    ph_animation_joint(world, get_model(), "kne");
    assert_rejected(true, PH_UNKNOWN_NAME, "knee");
}

TEST(a_change_of_speed_keeps_time_continuous) {
    play_with_assets(SKINNED_OBJECT("clip = \"slide\""));
    step_session(12);
    edit_model("animation.speed", ph_value_float(2));
    assert_near(get_animation_status().seconds, 0.2, 1e-6);
    step_session(6);
    assert_near(get_animation_status().seconds, 0.4, 1e-6);
    IN_TICK assert_ok(ph_animation_set_speed(world, get_model(), -1));
    step_session(29);
    assert_near(get_animation_status().seconds, 0.9, 1e-6);
    IN_TICK assert_ok(ph_world_freeze(world, true));
    step_session(10);
    assert_near(get_animation_status().seconds, 0.9, 1e-6);
}

TEST(a_clip_that_plays_once_holds_its_end_and_reports_it_once) {
    play_and_trace_events(SKINNED_OBJECT("clip = \"slide\"\nloop = \"once\""), 59);
    assert_false(get_animation_status().done);
    step_session(100);
    assert_true(get_animation_status().done);
    assert_vec3(get_knee_position(), 2, 1, 0, 0);
    assert_trace("done 60");
    play_and_trace_events(SKINNED_OBJECT("clip = \"slide\"\nloop = \"once\"\nspeed = -2"), 100);
    assert_vec3(get_knee_position(), 0, 1, 0, 0);
    assert_trace("done 30");
}

TEST(blends_mix_by_weight_and_keep_their_time) {
    play_with_assets(SKINNED_OBJECT("blend = [{clip = \"slide\", weight = 3}, {clip = \"hop\"}]"));
    step_session(30);
    assert_vec3(get_knee_position(), 0.75, 1.5, 0, 1e-6);
    const ph_clip_weight mix[] = {{"slide", 0.5f}, {"4", 1}};
    IN_TICK assert_ok(ph_animate_blend(world, get_model(), mix, 2, 0));
    step_session(14);
    assert_vec3(get_knee_position(), 0.75, 1.5, 0, 1e-6);
    assert_string_equal(get_animation_status().clip, "4");
}

TEST(a_fade_lasts_whole_ticks_and_asking_again_does_not_restart_it) {
    play_with_assets(SKINNED_OBJECT("clip = \"hop\"\nstart = 0.5\nspeed = 0"));
    for (int tick = 1; tick <= 12; tick++) {
        start_clip((ph_animate_desc){.clip = "slide", .fade_seconds = 0.17f});
        const double fraction = fmin(tick / 10.0, 1);
        assert_vec3(get_knee_position(), fraction * tick / 30, 3 - 2 * fraction, 0, 1e-5);
    }
    start_clip((ph_animate_desc){.clip = "slide", .restart = true});
    assert_near(get_animation_status().seconds, 1.0 / 60, 1e-6);
    step_session(29);
    IN_TICK assert_ok(ph_animation_stop(world, get_model(), 0.5f));
    step_session(14);
    assert_vec3(get_knee_position(), 0.75, 1, 0, 1e-5);
    step_session(15);
    assert_vec3(get_knee_position(), 0, 1, 0, 0);
    assert_true(get_animation_status().done);
}

TEST(no_run_of_fades_makes_a_pose_jump) {
    play_with_assets(SKINNED_MESH PLAIN("puppet", "mesh = \"puppet\""));
    const char *const clips[] = {"slide", "swoop", "bend", "4"};
    uint64_t seed = 1;
    for (int tick = 0; tick < 400; tick++) {
        const ph_vec3 before = get_knee_position();
        const ph_animate_desc desc = {clips[test_random(&seed, 4)], 0.5f, 0.2f,
                                      .loop = PH_PING_PONG, .restart = tick % 3 == 0};
        start_clip(desc);
        assert_true(ph_vec3_distance(before, get_knee_position()) < 0.2f);
    }
}

TEST(an_event_fires_each_time_it_is_passed_in_either_direction) {
    play_and_trace_events(SKINNED_OBJECT("clip = \"slide\"\n" EVENTS), 126);
    assert_trace("first 1; tenth 6; first 60; tenth 66; first 120; tenth 126");
    play_and_trace_events(SKINNED_OBJECT("clip = \"slide\"\nloop = \"ping-pong\"\n" EVENTS), 126);
    assert_trace("first 1; tenth 6; tenth 114; first 120; tenth 126");
    play_and_trace_events(SKINNED_OBJECT("clip = \"slide\"\nspeed = -1\n" EVENTS), 60);
    assert_trace("tenth 54; first 60");
    play_and_trace_events(SKINNED_OBJECT("clip = \"hop\"\nspeed = 120\nstart = 0.5\n" EVENTS), 1);
    assert_trace("first 1; first 1");
}

PH_STRUCT(dancer, PH_FIELD(int, steps));

static void count_step(ph_world *w, ph_object self, const ph_animation_event *event) {
    PH_WRITE(w, self, dancer)->steps += strcmp(event->name, "tenth") == 0;
}

TEST(a_behaviour_receives_its_own_events) {
    write_files();
    play_game(SKINNED_OBJECT("clip = \"slide\"\n" EVENTS) "[object.components.dancer]\n",
              GAME(.components = {{.type = &ph_type_dancer, .animated = count_step}}));
    step_session(130);
    assert_int_equal(PH_READ(world, get_model(), dancer)->steps, 3);
}

TEST(an_unknown_clip_names_the_known_ones_and_changes_nothing) {
    play_with_assets(SKINNED_OBJECT("clip = \"slide\""));
    IN_TICK {
        assert_rejected(ph_animate(world, get_model(), &(ph_animate_desc){.clip = "run"}),
                        PH_UNKNOWN_NAME, "slide, hop, swoop, bend, 4");
        assert_rejected(
            ph_animate(world, get_model(), &(ph_animate_desc){.clip = "hop", .speed = NAN}),
            PH_OUT_OF_RANGE, "finite");
    }
    assert_string_equal(get_animation_status().clip, "slide");
    assert_contains(get_load_error(SKINNED_OBJECT("clip = \"run\"")), "slide, hop");
    assert_contains(
        get_load_error(SKINNED_OBJECT("events = [{name = \"x\", clip = \"hop\", time = 2}]")),
        "past the end");
}

TEST(a_corrupt_clip_or_skin_is_an_error_at_the_line_that_uses_it) {
    write_skinned_model("'input':5,'output':10", "'input':5,'output':14");
    assert_contains(get_load_error(SKINNED_OBJECT("")), "bad.scene.toml:2:");
    assert_contains(get_load_error(SKINNED_OBJECT("")), "four floats");
    write_skinned_model("'input':6", "'input':15");
    assert_contains(get_load_error(SKINNED_OBJECT("")), "puppet.gltf");
    write_skinned_model("'WEIGHTS_0':2", "'WEIGHTS_0':1");
    assert_contains(get_load_error(SKINNED_OBJECT("")), "weights are not floats");
    write_skinned_model("'children':[1,3,4]", "'children':[3,4]");
    assert_contains(get_load_error(SKINNED_OBJECT("")), "puppet.gltf");
}

TEST(the_clip_and_its_fade_are_live) {
    play_with_assets(SKINNED_OBJECT("clip = \"slide\"\nfade = 0.5"));
    edit_model("animation.clip", ph_value_text("4"));
    step_session(15);
    assert_vec3(get_knee_position(), 0.25, 1.25, 0, 1e-5);
    edit_model("animation", (ph_value){0});
    assert_vec3(get_knee_position(), 0, 1, 0, 0);
}

static const char *collect_frames(const char *scene, uint32_t ticks_each) {
    play_with_assets(scene);
    char *frames = ph_arena_alloc(test_arena(), 9);
    for (int i = 0; i < 8; i++, step_session(ticks_each))
        frames[i] = (char)('0' + get_animation_status().frame);
    return frames;
}

TEST(a_sprite_steps_through_its_frames) {
    assert_string_equal(collect_frames(SPRITE(""), 6), "01230123");
    assert_string_equal(collect_frames(SPRITE("speed = -1"), 6), "32103210");
    assert_string_equal(collect_frames(SPRITE(CLIPS "clip = \"walk\""), 6), "12321232");
    assert_string_equal(collect_frames(SPRITE(CLIPS "clip = \"die\""), 1), "22333333");
    play_and_trace_events(SPRITE(CLIPS "clip = \"walk\"\nevents = [{name = \"mid\", frame = 1}]"),
                          30);
    assert_trace("mid 6; mid 18; mid 30");
}

static void trace_event_frames(ph_world *w, const ph_animation_event *events, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!events[i].done)
            append_trace("%s%d", events[i].name,
                         ph_animation_get_status(w, events[i].object).frame);
    }
}

static void run_frame_events(const char *keys, uint32_t ticks) {
    write_files();
    play_game(ph_arena_format(test_arena(),
                              SPRITE("%s\nevents = [{name = \"a\", frame = 0}, {name = \"b\", "
                                     "frame = 1}, {name = \"d\", frame = 3}]"),
                              keys),
              GAME(.animated = trace_event_frames));
    step_session(ticks);
}

TEST(a_frame_event_fires_as_its_frame_appears_in_either_direction) {
    run_frame_events("", 30);
    assert_trace("a0; b1; d3; a0; b1");
    run_frame_events("speed = -1", 30);
    assert_trace("d3; b1; a0; d3");
    run_frame_events("speed = -1\nloop = \"once\"", 60);
    assert_trace("d3; b1; a0");
    run_frame_events("speed = -1\nloop = \"ping-pong\"", 42);
    assert_trace("b1; a0; b1; d3; b1");
}

TEST(reversing_on_a_frame_boundary_skips_no_event) {
    run_frame_events("", 6);
    edit_model("animation.speed", ph_value_number(-1));
    step_session(6);
    assert_trace("a0; b1; a0; d3");
}

TEST(a_sprite_shows_its_frame_also_while_editing) {
    play_with_assets(FRONT_VIEW NO_LIGHTING SPRITE(CLIPS "clip = \"walk\""));
    assert_color(sample_at(render_linear(), 1.5f, -1.5f, 0), 0, 1, 0, 0.01);
    step_session(6);
    assert_color(sample_at(render_linear(), -1.5f, 1.5f, 0), 0, 0, 1, 0.01);
    REQUIRE_OK(ph_session_stop(session, &test_error));
    assert_color(sample_at(render_linear(), 0, 0, 0), 0, 1, 0, 0.01);
}

#define RED_SKINNED_OBJECT(more)                                                                   \
    FRONT_VIEW NO_LIGHTING RGB_MATERIALS SKINNED_MESH MESH_OBJECT(                                 \
        "puppet", "puppet", "red", "0, 0, 0", "") "[object.animation]\n" more "\n"

TEST(skins_and_rigid_parts_are_drawn_where_their_joints_are) {
    play_with_assets(RED_SKINNED_OBJECT("clip = \"slide\"\nloop = \"once\""));
    step_session(60);
    rendered_image p = render_linear();
    assert_color(sample_at(p, 1.85f, 1.85f, 0), 1, 0, 0, 0.01);
    assert_color(sample_at(p, 0.2f, 0.2f, 0), 1, 0, 0, 0.01);
    assert_color(sample_at(p, 0, 1.85f, 0), 0, 0, 0, 0.01);
    start_clip((ph_animate_desc){.clip = "4", .start = 1, .loop = PH_ONCE});
    p = render_linear();
    assert_color(sample_at(p, -3, 3.5f, 0), 1, 0, 0, 0.01);
    assert_color(sample_at(p, -3, 1, 0), 0, 0, 0, 0.01);
    REQUIRE_OK(ph_session_stop(session, &test_error));
    p = render_linear();
    assert_color(sample_at(p, 0, 1.85f, 0), 1, 0, 0, 0.01);
    assert_color(sample_at(p, -3, 1, 0), 1, 0, 0, 0.01);
}

TEST(a_pose_that_reaches_into_view_is_not_culled) {
    play_with_assets(FRONT_VIEW NO_LIGHTING RGB_MATERIALS SKINNED_MESH MESH_OBJECT(
        "puppet", "puppet", "red", "-5.5, 0, 0",
        "") "[object.animation]\nclip = \"slide\"\nloop = \"once\"\n");
    render_linear();
    step_session(60);
    assert_color(sample_at(render_linear(), -3.6f, 1.9f, 0), 1, 0, 0, 0.01);
}

TEST(a_shadow_follows_the_pose) {
    play_with_assets(TOP_VIEW BLACK_SKY SUN("0, 1, 1")
                         GROUND SKINNED_OBJECT("clip = \"slide\"\nloop = \"once\""));
    const rendered_image before = render_linear();
    step_session(60);
    const rendered_image after = render_linear();
    assert_true(sample_at(before, 0, 0, -1.8f).r < 0.1f &&
                sample_at(before, 1.8f, 0, -1.8f).r > 0.3f);
    assert_true(sample_at(after, 0, 0, -1.8f).r > 0.3f &&
                sample_at(after, 1.8f, 0, -1.8f).r < 0.1f);
}

TEST(a_frame_between_ticks_poses_between_them_in_a_decoded_scene_too) {
    write_files();
    ph_scene *loaded = load_scene(SKINNED_OBJECT("clip = \"slide\""));
    ph_buffer bytes = {0};
    ph_scene_encode(loaded, NULL, &bytes);
    ph_scene *decoded = ph_scene_decode(ph_buffer_bytes(&bytes), NULL, &test_error);
    REQUIRE(decoded != NULL);
    ph_session *other = start_session(decoded, NULL, 1);
    REQUIRE_OK(ph_session_resume(other, &test_error));
    REQUIRE_OK(ph_session_advance(other, 4.5 / 60, NULL, &test_error));
    const ph_frame *frame = ph_session_frame(other);
    assert_int_equal(frame->posed_count, 1);
    assert_near(frame->posed[0].bounds.max.x, 0.5 + 2 * 3.5 / 60, 1e-4);
    ph_session_destroy(other);
    ph_scene_release(decoded);
    ph_scene_release(loaded);
    ph_buffer_free(&bytes);
}

static void animate_randomly(ph_world *w) {
    const char *const clips[] = {"slide", "hop", "bend"};
    const ph_object self = ph_object_find(w, "puppet");
    ph_animate_desc desc = {.clip = clips[ph_random(w) % 3], .fade_seconds = 0.3f};
    desc.speed = ph_random_float(w, -2, 2);
    if (ph_random(w) % 9 == 0) ph_animate(w, self, &desc);
    ph_object_set_matrix(w, ph_object_find(w, "hat"), ph_animation_joint(w, self, "knee"));
}

TEST(animation_rewinds_exactly) {
    write_files();
    play_game(SKINNED_OBJECT(EVENTS) PLAIN("hat", ""), GAME(.tick = animate_randomly));
    REQUIRE_OK(ph_session_verify(session, 200, &test_error));
    assert_string_equal(get_log_text(), "");
}

static void animate_and_move(ph_world *w) {
    animate_randomly(w);
    const uint64_t tick = ph_world_tick(w);
    ph_character_drive(w, ph_object_find(w, "puppet"), ph_v3(ph_sin_deg((float)tick * 5), 0, 0),
                       tick % 50 < 9);
}

TEST(a_reload_disturbs_no_clip_character_or_rig) {
    const ph_game *game = GAME(.tick = animate_and_move);
    uint64_t hashes[2];
    write_files();
    for (int reloads = 0; reloads < 2; reloads++) {
        play_game(FLOOR PLAIN("hat", "") SKINNED_OBJECT(
                      EVENTS) "[object.character]\nradius = 0.3\nheight = 2\n"
                              "[[rig]]\nname = \"arm\"\nkind = \"third-person\"\ntarget = "
                              "\"puppet\"\ndamping = 0.3\n",
                  game);
        for (uint32_t id = 1; id <= 12; id++) {
            step_session(11);
            if (reloads)
                REQUIRE_OK(ph_session_reload(session, (ph_code){.game = game, .id = id}, NULL,
                                             &test_error));
        }
        step_session(5);
        hashes[reloads] = ph_session_hash(session);
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_null(strstr(get_log_text(), "error"));
}
