#include "world/session_fixture.h"

#include "base/strings.h"

#include <playhead/embed.h>
#include <playhead/json.h>

#include <malloc.h>

#define BASE_SCENE FLOOR BOX("crate", "0, 3, 0", "") BALL("ball", "0.3, 6, 0", "")

static void replace_session(ph_scene *scene) {
    REQUIRE(scene);
    ph_session_destroy(session);
    session = ph_session_create(&(ph_session_desc){scene, .threads = 1}, &test_error);
    ph_scene_release(scene);
}

static void start_play(ph_play_desc desc) {
    desc.paused = true;
    REQUIRE_OK(ph_session_play(session, &desc, &test_error));
    world = ph_session_world(session);
}

static ph_status try_edit(const char *target, const char *key, ph_value value) {
    return ph_session_edit(session, &(ph_edit){target, key, value}, 1, &test_error);
}

// Returns text such as `object:a at [1,2,3]; object:b  null`. Tables and patches appear as "...".
static const char *format_edits(const ph_edit *edits, uint32_t count) {
    char text[2048] = "";
    for (const ph_edit *edit = edits; edit != edits + count; edit++) {
        ph_buffer json = {0};
        const bool is_long = edit->value.kind == PH_VALUE_TABLE || edit->value.count > 4;
        if (!is_long) ph_json_write(&edit->value, &json);
        text_append(text, sizeof text, "%s%s %s %.*s", text[0] ? "; " : "", edit->target, edit->key,
                    is_long ? 3 : (int)json.size, is_long ? "..." : (const char *)json.data);
        ph_buffer_free(&json);
    }
    return ph_arena_format(test_arena(), "%s", text);
}

TEST(a_scene_made_in_code_plays_as_its_file_does) {
    replace_session(load_scene(FLOOR BOX("crate", "0, 3.5, 0", "")));
    start_play((ph_play_desc){0});
    step_session(40);
    const ph_vec3 from_file = get_position("crate");
    const ph_value floor = PH_TABLE(PH_KEY("kind", "fixed"), PH_KEY("half", PH_XYZ(50, 0.5, 50)));
    const ph_value objects = PH_VALUES(
        PH_TABLE(PH_KEY("name", "floor"), PH_KEY("at", PH_XYZ(0, -0.5, 0)), PH_KEY("body", floor)),
        PH_TABLE(PH_KEY("name", "crate"), PH_KEY("mesh", "box"), PH_KEY("at", PH_XYZ(0, 3.5f, 0)),
                 PH_KEY("body", ph_value_table(NULL, 0))));
    const ph_value project = PH_TABLE(
        PH_KEY("tunables",
               PH_TABLE(PH_KEY("lives", PH_TABLE(PH_KEY("type", "int"), PH_KEY("default", 9))))));
    replace_session(ph_scene_build(
        &(ph_build_desc){PH_TABLE(PH_KEY("object", objects)), .project = project}, NULL));
    start_play((ph_play_desc){0});
    step_session(40);
    assert_true(from_file.y < 2 && ph_vec3_equal(get_position("crate"), from_file));
    assert_int_equal(get_world_value("tunable:lives", "value").integer, 9);
}

static void expect_build_error(ph_value scene, const char *directory, ph_status code,
                               const char *cause) {
    ph_problems problems = {0};
    assert_null(ph_scene_build(&(ph_build_desc){scene, .folder = directory}, &problems));
    test_error = problems.items[0].error;
    ph_problems_free(&problems);
    assert_error(test_error.code, code, cause);
}

TEST(a_scene_made_in_code_is_checked_as_a_file_is) {
    expect_build_error(PH_TABLE(PH_KEY("camera", PH_TABLE(PH_KEY("fvo", 3)))), NULL, PH_UNKNOWN_KEY,
                       "fov");
    assert_string_equal(test_error.key, "camera.fvo");
    expect_build_error(PH_TABLE(PH_KEY("format", 1), PH_KEY("format", 1)), NULL, PH_CONFLICT,
                       "twice");
    expect_build_error(PH_TABLE(PH_KEY("fallback", (const char *)NULL)), NULL, PH_MISSING,
                       "missing");
    expect_build_error(ph_value_integer(1), NULL, PH_WRONG_TYPE, "table");
    ph_value cyclic = {0};
    cyclic = ph_value_array(&cyclic, 1);
    expect_build_error(PH_TABLE(PH_KEY("authoring", cyclic)), NULL, PH_TOO_BIG, "nest");

    test_write("yard.scene.toml", BASE_SCENE);
    const ph_value including = PH_TABLE(PH_KEY("include", PH_VALUES(PH_VALUE("yard.scene.toml"))));
    expect_build_error(including, NULL, PH_UNREADABLE, "needs a scene directory");
    replace_session(ph_scene_build(&(ph_build_desc){including, .folder = test_directory()}, NULL));
    world = ph_session_world(session);
    assert_true(has_named_object("crate"));
}

TEST(tunables_that_are_given_on_play_replace_the_projects_for_that_play) {
    replace_session(load_scene(""));
    const ph_value luck =
        PH_TABLE(PH_KEY("type", "float"), PH_KEY("default", 0.5), PH_KEY("max", 1));
    start_play((ph_play_desc){.tunables = PH_TABLE(PH_KEY("lives", 7), PH_KEY("luck", luck))});
    step_session(5);
    REQUIRE_OK(ph_session_seek(session, 0, &test_error));
    assert_int_equal(get_world_value("tunable:lives", "value").integer, 7);
    assert_near(get_world_value("tunable:luck", "value").number, 0.5, 0);
    assert_error(try_edit("tunable:luck", "value", PH_VALUE(2)), PH_OUT_OF_RANGE, "1");
    REQUIRE_OK(ph_session_stop(session, &test_error));

    const ph_play_desc none_left = {.tunables = PH_TABLE(PH_KEY("lives", 0))};
    assert_error(ph_session_play(session, &none_left, &test_error), PH_OUT_OF_RANGE, "got 0");
    const ph_play_desc misspelt = {.tunables = PH_TABLE(PH_KEY("livs", 2))};
    assert_error(ph_session_play(session, &misspelt, &test_error), PH_UNKNOWN_NAME, "lives");
    start_play((ph_play_desc){0});
    assert_int_equal(get_world_value("tunable:lives", "value").integer, 3);
}

// Returns the hash at tick 90.
static uint64_t play_with_edits(void) {
    replace_session(load_scene(BASE_SCENE));
    start_play((ph_play_desc){0});
    REQUIRE_OK(try_edit("object:ball", "body.restitution", PH_VALUE(0.2)));
    step_session(20);
    REQUIRE_OK(try_edit("object:ball", "body.restitution", PH_VALUE(0.75)));
    REQUIRE_OK(try_edit("object:crate", "body.mass", PH_VALUE(12)));
    step_session(30);
    REQUIRE_OK(try_edit("physics", "gravity", PH_XYZ(1, -3, 0)));
    step_session(40);
    return ph_session_hash(session);
}

TEST(stop_returns_the_pending_patch_and_edits_that_replay_bit_for_bit) {
    const uint64_t hash = play_with_edits();
    ph_stopped stopped;
    REQUIRE_OK(ph_session_stop_into(session, &stopped, &test_error));
    assert_string_equal(format_edits(stopped.pending, stopped.pending_count),
                        "object:ball body.restitution 0.75; object:crate body.density 12.0; "
                        "physics gravity [1,-3,0]");
    assert_int_equal(stopped.diff_count, 0);
    assert_int_equal(stopped.edit_count, 4);
    assert_int_equal(stopped.edits[3].tick, 50);

    start_play((ph_play_desc){.edits = stopped.edits, .edit_count = stopped.edit_count});
    ph_stopped_free(&stopped);
    assert_error(try_edit("camera", "fov", PH_VALUE(50)), PH_WRONG_STATE, "a list of edits");
    assert_error(ph_session_despawn(session, "ball", &test_error), PH_WRONG_STATE, "a list of");
    step_session(35);
    REQUIRE_OK(ph_session_seek(session, 20, &test_error));
    step_session(70);
    assert_int_equal(ph_session_hash(session), hash);
    REQUIRE_OK(ph_session_branch(session, &test_error));
    REQUIRE_OK(try_edit("camera", "fov", PH_VALUE(50)));

    REQUIRE_OK(ph_session_stop(session, &test_error));
    start_play((ph_play_desc){0});
    uint32_t count;
    ph_session_pending(session, &count);
    assert_int_equal(count, 0);
    ph_session_disable_pending(session);
    REQUIRE_OK(try_edit("camera", "fov", PH_VALUE(50)));
    ph_session_pending(session, &count);
    assert_int_equal(count, 0);
}

TEST(keys_that_are_set_repeatedly_are_pending_once_in_the_order_of_their_last_edits) {
    play_with_edits();
    REQUIRE_OK(ph_session_stop(session, &test_error));
    start_play((ph_play_desc){0});
    static const char *const keys[] = {"fov", "near", "far"};
    static const int bases[] = {1, 1, 5000};
    for (int turn = 0; turn < 1000; turn++) {
        const int index = turn < 3 || turn % 2 ? turn % 3 : 1;
        REQUIRE_OK(try_edit("camera", keys[index], ph_value_number(bases[index] + turn / 8.0)));
    }
    uint32_t count;
    const ph_edit *rows = ph_session_pending(session, &count);
    assert_int_equal(count, 3);
    assert_string_equal(rows[0].key, "far");
    assert_string_equal(rows[1].key, "near");
    assert_string_equal(rows[2].key, "fov");
    assert_near(rows[2].value.number, 1 + 999 / 8.0, 0);
}

TEST(a_recording_rejects_live_edits_and_a_list_replaces_its_own) {
    const uint64_t hash = play_with_edits();
    ph_journal *journal = ph_session_copy_journal(session);
    REQUIRE_OK(ph_session_stop(session, &test_error));
    start_play((ph_play_desc){.replay = journal});
    assert_error(try_edit("camera", "fov", PH_VALUE(50)), PH_WRONG_STATE, "a recording");
    step_session(90);
    assert_int_equal(ph_session_hash(session), hash);
    REQUIRE_OK(ph_session_stop(session, &test_error));

    const ph_edit zoom = {"camera", "fov", PH_VALUE(20)};
    const ph_stamped_edits list[] = {{60, &zoom, 1}, {10, &zoom, 1}};
    ph_play_desc desc = {.edits = list, .edit_count = 2, .replay = journal, .ignore_hashes = true};
    assert_error(ph_session_play(session, &desc, &test_error), PH_CONFLICT, "tick 10 follow");
    desc.edit_count = 1;
    start_play(desc);
    ph_journal_destroy(journal);
    step_session(60);
    assert_near(get_world_value("camera", "fov").number, 40, 0);
    step_session(1);
    assert_near(get_world_value("camera", "fov").number, 20, 0);
    assert_near(ph_world_physics(world).gravity.x, 0, 0);
}

static void save_and_queue(const char *text) {
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(test_write("main.scene.toml", text), &problems);
    REQUIRE_OK(ph_session_queue_reload(session, scene, &problems, &test_error));
    ph_scene_release(scene);
    ph_problems_free(&problems);
}

TEST(reloads_wait_for_stop_which_returns_the_latest_good_scene_and_the_errors_since) {
    replace_session(load_scene(BASE_SCENE));
    start_play((ph_play_desc){0});
    save_and_queue("[camera]\nfov = \"early\"");
    save_and_queue(FLOOR);
    save_and_queue(FLOOR BOX("crate", "5, 3, 0", ""));
    save_and_queue("\n[camera]\nfvo = 3");
    step_session(1);
    assert_true(has_named_object("ball"));

    ph_stopped stopped;
    REQUIRE_OK(ph_session_stop_into(session, &stopped, &test_error));
    assert_string_equal(format_edits(stopped.diff, stopped.diff_count),
                        "object:crate at [5.0,3.0,0.0]; object:ball  null");
    assert_int_equal(stopped.errors.count, 1);
    assert_string_equal(stopped.errors.items[0].error.key, "camera.fvo");
    assert_ptr_equal(ph_session_level(session), stopped.scene);
    ph_stopped_free(&stopped);
    world = ph_session_world(session);
    assert_false(has_named_object("ball"));
}

static const char *format_diff(ph_scene *before, ph_scene *after) {
    uint32_t count;
    const ph_edit *edits = ph_scene_diff(before, after, test_arena(), &count);
    ph_scene_release(before);
    ph_scene_release(after);
    return format_edits(edits, count);
}

#define assert_diff(before, after, expected)                                                       \
    assert_string_equal(format_diff(load_scene(before), load_scene(after)), expected)
#define MATERIALS(first, second) "[materials." first "]\n[materials." second "]\n"

TEST(a_diff_has_each_value_that_differs_and_no_other) {
    assert_diff(BASE_SCENE, BALL("ball", "0.3, 6, 0", "") FLOOR BOX("crate", "0, 3, 0", ""), "");
    assert_diff(BOX("a", "0, 0, 0", ""), BOX("a", "0, 0, 0", "ccd = true"),
                "object:a body.ccd true");
    assert_diff(BOX("a", "0, 0, 0", ""), PLAIN("a", "mesh = \"box\"") PLAIN("b", CHILD_OF("a")),
                "object:a body null; object:b  ...");
    assert_diff(PLAIN("a", "") PLAIN("b", CHILD_OF("a")),
                OBJECT("a", "1, 0, 0", "") PLAIN("b", "tags = [\"x\"]"),
                "object:a at [1.0,0.0,0.0]; object:b parent null; object:b tags [\"x\"]");
    assert_diff(PLAIN("a", "components.door = { open = true }"),
                PLAIN("a", "components.door = { open = false }"),
                "object:a components.door.open false");
    assert_diff(MATERIALS("b", "c") PLAIN("o", "material = \"b\""),
                MATERIALS("a", "b") PLAIN("o", "material = \"a\""),
                "object:o material \"a\"; material:a  ...; material:c  null");
    assert_diff(
        "", "[camera]\nfov = 50\n[[light]]\nname = \"lamp\"\nposition = [0, 1, 0]\nintensity = 2",
        "light:lamp  ...; camera fov 50.0");

    ph_scene *flat = load_scene("[[terrain]]\nname = \"hills\"");
    ph_value heights[PH_PATCH_SAMPLES];
    for (size_t i = 0; i < PH_COUNT(heights); i++) heights[i] = ph_value_number(i == 9);
    const ph_value patch = ph_value_array(heights, PH_COUNT(heights));
    assert_string_equal(
        format_diff(flat, ph_scene_set(flat, "terrain:hills", "patch.1.0", patch, NULL)),
        "terrain:hills patch.1.0 ...");
}

static ph_status attach_with_allocation(ph_world *w, void **self, ph_error *err) {
    (void)err;
    ph_spawn(w, &(ph_spawn_desc){.name = "buoy"});
    return ph_system_add_teardown(w, free, *self = malloc(4096));
}

// With a sanitizer the heap's size reads 0, and the sanitizer finds the leaks.
TEST(a_thousand_plays_and_stops_leak_nothing) {
    const ph_system allocating = {.name = "hoarder", .attach = attach_with_allocation};
    ph_scene *scene = load_scene(BASE_SCENE "[[terrain]]\nname = \"hills\"\nsamples = 3\n");
    ph_session_destroy(session);
    session = ph_session_create(
        &(ph_session_desc){scene, (const ph_system *[]){&allocating}, 1, .threads = 2},
        &test_error);
    ph_scene_release(scene);
    size_t heap = 0;
    uint32_t files = 0;
    for (int plays = 0; plays < 1300; plays++) {
        start_play((ph_play_desc){.tunables = PH_TABLE(PH_KEY("lives", 2))});
        REQUIRE_OK(try_edit("object:crate", "body.mass", PH_VALUE(2)));
        step_session(1);
        ph_stopped stopped;
        REQUIRE_OK(ph_session_stop_into(session, &stopped, &test_error));
        ph_stopped_free(&stopped);
        if (plays != 299) continue;
        files = count_files("/proc/self/fd");
        heap = mallinfo2().uordblks + mallinfo2().hblkhd;
    }
    // The smallest leak that there can be is 32 bytes a play. The allocator's caches take less.
    assert_uint_in_range(mallinfo2().uordblks + mallinfo2().hblkhd, 0, heap + 24 * 1000);
    assert_int_equal(count_files("/proc/self/fd"), files);
    ph_session_destroy(session);
    session = NULL;
}
