// Edits change only their own bytes, and all of them can be undone.
#include "editing/editing_fixture.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char hut[] = BOX("wall", "") BOX("door", "body = {}") BOX("knob", "parent = 'door'");

static const char level[] = "# A level.\n"
                            "[camera]\n"
                            "at = [ 0, 2.50, 1e1 ]   # far back\n"
                            "\n"
                            "[materials.red]\n"
                            "base = [0.5, 0, 0]\n"
                            "\n"
                            "[[object]]  # the ground\n"
                            "name = \"floor\"\n"
                            "mesh = 'box'\n"
                            "body = { kind = 'fixed', friction = 0.50 }\n"
                            "\n"
                            "[[object]]\n"
                            "name = 'crate'\n"
                            "mesh = 'box'\n"
                            "at = [\n  1, # east\n  2,\n  3,\n]\n"
                            "[object.body]\n"
                            "density = 2\n"
                            "\n"
                            "[[object]]\n"
                            "name = 'lid'\n"
                            "parent = 'crate'\n"
                            "trigger.shape = 'sphere'\n"
                            "trigger.radius = 1\n"
                            "\n"
                            "[[object]]\n"
                            "name = 'hut'\n"
                            "prefab = 'hut.prefab.toml'\n"
                            "\n" LAMP;

static void open_level(const char *text) {
    test_write("hut.prefab.toml", hut);
    open_test_level(text);
}

static const char *replace_first(const char *text, const char *old, const char *replacement) {
    const char *at = strstr(text, old);
    REQUIRE(at);
    return ph_arena_format(test_arena(), "%.*s%s%s", (int)(at - text), text, replacement,
                           at + strlen(old));
}

// As Notepad saves it: a byte-order mark, CRLF, and no last newline.
static const char *to_windows_text(const char *text) {
    char *out = ph_arena_alloc(test_arena(), 2 * strlen(text) + 4),
         *at = stpcpy(out, "\xef\xbb\xbf");
    for (; text[1]; text++) {
        if (*text == '\n') *at++ = '\r';
        *at++ = *text;
    }
    return out;
}

static const char *save_and_read(void) {
    call_command("save", NULL);
    return read_file_text("main.scene.toml");
}

TEST(an_edit_changes_only_the_bytes_of_its_value) {
    static const struct {
        const char *target, *key, *value, *old, *replacement;
    } cases[] = {
        {"camera", "at", "[0, 2.5, 7]", "1e1 ]", "7.0 ]"},
        {"object:floor", "body.friction", "0.1", "0.50 }", "0.1 }"},
        {"object:crate", "at", "[1, 2.25, 3]", "  2,\n", "  2.25,\n"},
        {"object:crate", "hidden", "true", "3,\n]\n", "3,\n]\nhidden = true\n"},
        {"object:crate", "body.friction", "0.3", "density = 2\n", "density = 2\nfriction = 0.3\n"},
        {"object:floor", "body.friction", "0.5", "0.50", "0.50"},
        {"object:lid", "trigger.radius", "0.75", "radius = 1", "radius = 0.75"},
    };
    for (size_t i = 0; i < 2 * PH_COUNT(cases); i++) {
        const __typeof__(cases[0]) c = cases[i / 2];
        const char *expected = replace_first(level, c.old, c.replacement);
        open_level(i % 2 ? to_windows_text(level) : level);
        set_key(c.target, c.key, c.value);
        assert_value(c.target, c.key, c.value);
        assert_string_equal(save_and_read(), i % 2 ? to_windows_text(expected) : expected);
    }
}

TEST(an_edit_inside_a_prefab_becomes_an_override) {
    open_level(level);
    set_key("object:hut/door", "body.density", "0.5");
    assert_contains(save_and_read(), "\"door.body.density\" = 0.5");
    assert_string_equal(read_file_text("hut.prefab.toml"), hut);
}

#define TILES                                                                                      \
    "[[tiles]]\nname = 'map'\npalette = {h = 'hut.prefab.toml', 'é' = 'hut.prefab.toml'}\n"

TEST(deleting_a_tile_empties_its_cell_and_drops_its_overrides) {
    static const char tiled[] =
        TILES "rows = [\n  \"éhé\", # top\n  \"h.h\",\n]\n"
              "[tiles.set]\n'[1,1]/door.at' = [0, 1, 0]\n'[0,0].hidden' = true\n"
              "[[object]]\nname = 'flag'\nparent = 'map[1,1]'\n";
    open_level(tiled);
    call_formatted("delete",
                   "{'targets': ['object:map[1,1]', 'object:map[2,1]', 'object:map[2,0]']}");
    assert_string_equal(save_and_read(), TILES "rows = [\n  \"é..\", # top\n  \"h..\",\n]\n"
                                               "[tiles.set]\n'[0,0].hidden' = true\n");
    call_command("undo", NULL);
    assert_string_equal(save_and_read(), tiled);
}

TEST(deleting_a_listed_tile_takes_its_cell_out) {
    open_level(TILES "cells = [{at = [0, 0], tile = 'h'}, {at = [-1, 2], tile = 'h'}]\n"
                     "set = {'[-1,2].hidden' = true}\n"
                     "[[tiles]]\nname = 'more'\npalette = {h = 'hut.prefab.toml'}\n"
                     "[[tiles.cells]]\nat = [5, 5]\ntile = 'h'\n");
    call_formatted("delete", "{'targets': ['object:map[-1,2]', 'object:more[5,5]']}");
    assert_string_equal(save_and_read(),
                        TILES "cells = [{at = [0, 0], tile = 'h'}]\n"
                              "[[tiles]]\nname = 'more'\npalette = {h = 'hut.prefab.toml'}\n");
}

TEST(a_duplicate_of_a_tile_or_of_a_nested_instance_has_the_same_prefab) {
    test_write("farm.prefab.toml", "[[object]]\nname = 'barn'\nprefab = 'hut.prefab.toml'\n"
                                   "set.door.body = {density = 3, friction = 0.1}\n" LAMP);
    open_level(TILES "rows = ['.h']\nset = {'[1,0]/door.body.density' = 7}\n"
                     "[[object]]\nname = 'farm'\nprefab = 'farm.prefab.toml'\n"
                     "set = {'barn/door.body.density' = 5}\n");
    assert_json(
        ph_value_member(
            call_formatted("duplicate", "{'targets': ['object:map[1,0]', 'object:farm/barn']}"),
            "targets"),
        "['object:map-2', 'object:barn-2']");
    assert_value("object:map-2", "prefab", "'hut.prefab.toml'");
    assert_value("object:map-2", "at", "[1, 0, 0]");
    assert_value("object:map-2/door", "body.density", "7");
    assert_value("object:barn-2", "parent", "'farm'");
    assert_value("object:barn-2/door", "body.density", "5");
    assert_value("object:barn-2/door", "body.friction", "0.1");
    expect_error(PH_CONFLICT, "duplicate", "{'targets': ['light:farm/lamp']}");
}

TEST(an_override_that_goes_by_id_is_the_one_that_an_edit_changes) {
    test_write("cart.prefab.toml", BOX("wheel", "id = 'w'\nbody = {mass = 4}"));
    static const char placed[] = "[[object]]\nname = 'cart'\nprefab = 'cart.prefab.toml'\n"
                                 "[object.set]\n'w.body.friction' = 0.25\n";
    open_level(placed);
    set_key("object:cart/wheel", "body.friction", "0.75");
    assert_string_equal(save_and_read(), replace_first(placed, "0.25", "0.75"));

    // The prefab sets a mass, which conflicts with a density.
    set_key("object:cart/wheel", "body.density", "2");
    call_command("save", NULL);
    call_formatted("open", "{'path': '%s'}", test_path("main.scene.toml"));
    assert_value("object:cart/wheel", "body.mass", "2");
}

TEST(a_key_that_an_include_gives_is_changed_there) {
    test_write("base.scene.toml", "[camera]\nfov = 30\n");
    static const char text[] = "include = ['base.scene.toml']\n[camera]\nnear = 1\n";
    open_level(text);
    set_key("camera", "fov", "50");
    assert_string_equal(save_and_read(), text);
    assert_string_equal(read_file_text("base.scene.toml"), "[camera]\nfov = 50\n");
}

TEST(authoring_values_keep_all_their_digits) {
    open_level(BOX("crate", ""));
    set_key("object:crate", "authoring.weight", "1.23456789012");
    assert_contains(save_and_read(), "1.23456789012");
}

TEST(a_bare_zero_is_a_vector) {
    open_level(BOX("crate", "at = 0\nrotate = 0") "[camera]\nlook_at = 0\n");
    assert_value("object:crate", "at", "[0, 0, 0]");
    expect_error(PH_WRONG_TYPE, "set", "{'target': 'object:crate', 'key': 'at', 'value': 1}");
}

TEST(a_rejected_edit_names_its_key_and_changes_nothing) {
    open_level(level);
    const uint64_t revision = get_status()->revision;
    assert_string_equal(
        expect_error(PH_WRONG_TYPE, "set", "{'target': 'object:crate', 'key': 'at', 'value': 'up'}")
            ->key,
        "at");
    assert_string_equal(expect_error(PH_OUT_OF_RANGE, "set",
                                     "{'target': 'tunable:jump', 'key': 'value', 'value': 11}")
                            ->key,
                        "value");
    expect_error(PH_UNKNOWN_KEY, "set", "{'target': 'object:crate', 'key': 'sacle', 'value': 2}");
    expect_error(PH_UNKNOWN_NAME, "set",
                 "{'target': 'object:crat', 'key': 'hidden', 'value': true}");
    expect_error(PH_MISSING, "set", "{'target': 'object:crate', 'key': 'hidden'}");
    expect_error(PH_OUT_OF_RANGE, "edit",
                 "{'edits': [{'target': 'object:crate', 'key': 'hidden', 'value': true},"
                 "{'target': 'object:crate', 'key': 'body.friction', 'value': -1}]}");
    expect_error(PH_CONFLICT, "rename", "{'target': 'object:crate', 'name': 'floor'}");
    expect_error(PH_CONFLICT, "reparent", "{'targets': ['object:crate'], 'parent': 'lid'}");
    REQUIRE(!get_status()->unsaved && !get_status()->can_undo &&
            get_status()->revision == revision);

    call_formatted("set", "{'target': 'camera', 'key': 'fov', 'value': 50, 'revision': %d}",
                   (int)revision);
    const char *stale_params = ph_arena_format(
        test_arena(), "{'target': 'camera', 'key': 'fov', 'value': 60, 'revision': %d}",
        (int)revision);
    assert_string_equal(expect_error(PH_CONFLICT, "set", stale_params)->key, "revision");
    assert_value("camera", "fov", "50");
}

TEST(objects_are_made_copied_renamed_moved_and_deleted) {
    open_level(level);
    assert_json(
        ph_value_at(call_formatted("create", "{'name': 'crate', 'value': {'mesh': 'sphere'}}"),
                    "targets"),
        "['object:crate-2']");
    assert_json(
        ph_value_at(call_formatted(
                        "duplicate",
                        "{'targets': ['object:lid', 'object:crate', 'object:hut', 'light:lamp']}"),
                    "targets"),
        "['object:crate-3', 'object:hut-2', 'light:lamp-2']");
    assert_value("object:lid-2", "parent", "'crate-3'");
    assert_value("object:hut-2/knob", "parent", "'hut-2/door'");

    call_formatted("select", "{'targets': ['object:crate']}");
    call_formatted("rename", "{'target': 'object:crate', 'name': 'kiste ü'}");
    assert_value("object:lid", "parent", "'kiste ü'");
    assert_json(call_command("selection", NULL), "['object:kiste ü']");

    set_key("object:hut", "rotate", "[0, 90, 0]");
    call_formatted("reparent", "{'targets': ['object:lid'], 'parent': 'hut'}");
    assert_vector(get_vector("object:lid", "position"), 1, 2, 3);
    assert_value("object:lid", "at", "[-3, 2, 1]");

    call_formatted("delete", "{'targets': ['object:lid', 'object:hut']}");
    REQUIRE(!can_get_target("object:lid") && !can_get_target("object:hut/door") &&
            can_get_target("object:hut-2/door"));
    set_key("object:floor", "material", "'red'");
    assert_contains(expect_error(PH_CONFLICT, "delete", "{'targets': ['material:red']}")->message,
                    "still uses");
}

TEST(a_drag_is_measured_from_its_start_and_is_one_step) {
    open_level(level);
    call_formatted("select", "{'targets': ['object:lid', 'light:lamp', 'object:crate']}");
    call_formatted("transform", "{'move': [0, 0, 0]}");
    for (int i = 1; i <= 3; i++)
        call_formatted("transform", "{'move': [%d.1, 0, 0], 'continues': true}", i);
    assert_value("object:crate", "at", "[4.1, 2, 3]");
    assert_value("object:lid", "at", "[0, 0, 0]");
    assert_value("light:lamp", "position", "[6.1, 3, 0]");
    call_command("undo", NULL);
    REQUIRE(!get_status()->can_undo && !get_status()->unsaved);

    call_formatted("transform", "{'axis': [0, 0, 1], 'degrees': 90}");
    assert_value("object:crate", "rotate", "[0, 0, 90]");
    assert_value("light:lamp", "position", "[0, 4, 0]");
    call_formatted("transform", "{'scale': [2, 1, 1]}");
    assert_value("object:crate", "scale", "[2, 1, 1]");
}

static const char *pick_random_object(uint64_t *seed) {
    const ph_value *rows =
        ph_value_at(call_formatted("outline", "{'search': 'l', 'count': 50}"), "rows");
    static const char *const fixed_names[] = {"crate", "hut", "hut/door", "hut/wall"};
    const uint32_t pick = test_random(seed, rows->count + (uint32_t)PH_COUNT(fixed_names));
    return pick < rows->count ? require_text_at(&rows->items[pick], "name")
                              : fixed_names[pick - rows->count];
}

// Some edits are rejected, and must then change nothing.
static void edit_at_random(uint64_t *seed) {
    static const char *const keys[][2] = {
        {"at", "[%u.5, 0, 1]"},
        {"scale", "%u"},
        {"hidden", "true"},
        {"material", "\"red\""},
        {"material", "null"},
        {"body", "{}"},
        {"body", "null"},
        {"body.friction", "0.%u"},
        {"body.mass", "%u"},
        {"trigger", "null"},
        {"body.shape", "\"sphere\""},
        {"tags", "[\"t%u\"]"},
        {"trigger", "{\"half\": [1, 1, %u]}"},
        {"mesh", "\"sphere\""},
        {"id", "\"id%u\""},
        {"rotate", "null"},
    };
    ph_arena *arena = test_arena();
    const char *name = pick_random_object(seed), *other = pick_random_object(seed), *method = "set",
               *params;
    const uint32_t n = test_random(seed, 10), choice = test_random(seed, PH_COUNT(keys) + 7);
    if (choice < PH_COUNT(keys)) {
        const char *value_format = keys[choice][1];
        const char *value = strstr(value_format, "%u")
                                ? replace_first(value_format, "%u", ph_arena_format(arena, "%u", n))
                                : value_format;
        params = ph_arena_format(
            arena, "{\"target\": \"object:%s\", \"key\": \"%s\", \"value\": %s, \"merge\": %s}",
            name, keys[choice][0], value, n < 3 ? "true" : "false");
    } else {
        static const char *const methods[] = {"duplicate", "delete", "reparent", "rename",
                                              "create",    "undo",   "redo"};
        const uint32_t which = choice - (uint32_t)PH_COUNT(keys);
        method = methods[which];
        params =
            which < 2 ? ph_arena_format(arena, "{\"targets\": [\"object:%s\"]}", name)
            : which == 2
                ? ph_arena_format(arena, "{\"targets\": [\"object:%s\"], \"parent\": \"%s\"}", name,
                                  other)
            : which == 3
                ? ph_arena_format(arena, "{\"target\": \"object:%s\", \"name\": \"l'%u\"}", name, n)
            : which == 4 ? "{\"name\": \"pole\", \"value\": {\"mesh\": \"box\", \"body\": {}}}"
                         : "{}";
    }
    await_response(send_command(method, params));
}

TEST(any_edits_load_as_they_were_shown_and_all_undone_give_back_the_same_bytes) {
    for (uint64_t round = 0; round < 12; round++) {
        uint64_t seed = round;
        const char *original = round % 2 ? to_windows_text(level) : level;
        open_level(original);
        const uint64_t first_hash = get_status()->hash;
        for (int i = 0; i < 60; i++) edit_at_random(&seed);
        while (get_status()->can_redo) call_command("redo", NULL);
        const char *edited = save_and_read();
        const ph_value *before_reopen = ph_value_at(call_command("dump", NULL), "objects");

        while (get_status()->can_undo) call_command("undo", NULL);
        assert_string_equal(save_and_read(), original);
        REQUIRE(get_status()->hash == first_hash);
        while (get_status()->can_redo) call_command("redo", NULL);
        assert_string_equal(save_and_read(), edited);

        workbench_fixture_open((ph_workbench_desc){0});
        if (!ph_value_equal(before_reopen, ph_value_at(call_command("dump", NULL), "objects")))
            FAIL("round %d loads differently:\n%s", (int)round, edited);
    }
}

TEST(a_file_that_changed_on_disk_is_never_overwritten_silently) {
    open_level(level);
    set_key("camera", "fov", "50");
    const char *external_text = replace_first(level, "# A level.", "# Theirs.");
    test_write("main.scene.toml", external_text);
    assert_string_equal(expect_error(PH_CONFLICT, "save", "{}")->file, "main.scene.toml");
    assert_string_equal(read_file_text("main.scene.toml"), external_text);
    REQUIRE(get_status()->conflicts == 1);
    expect_error(PH_CONFLICT, "open", "{}");

    call_command("revert", NULL);
    REQUIRE(!get_status()->unsaved && get_status()->conflicts == 0);
    call_command("undo", NULL);
    assert_value("camera", "fov", "50");
    test_write("main.scene.toml", level);
    call_formatted("save", "{'overwrite': true}");
    assert_contains(read_file_text("main.scene.toml"), "fov = 50");
}

TEST(a_failed_write_leaves_every_file_whole) {
    open_level(level);
    set_key("tunable:jump", "value", "3");
    set_key("camera", "fov", "50");
    const char *project = read_file_text("project.toml");
    // The size limit admits the project file, but not the scene.
    struct rlimit original_limit;
    getrlimit(RLIMIT_FSIZE, &original_limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){strlen(project) + 8, original_limit.rlim_max});
    const command_response *failed = await_response(send_command("save", NULL));
    setrlimit(RLIMIT_FSIZE, &original_limit);
    REQUIRE(failed->error.code == PH_UNWRITABLE && get_status()->unsaved);
    assert_string_equal(read_file_text("main.scene.toml"), level);
    assert_string_equal(read_file_text("project.toml"), project);

    chmod(test_path("main.scene.toml"), 0640);
    assert_contains(save_and_read(), "fov = 50");
    struct stat info;
    REQUIRE(stat(test_path("main.scene.toml"), &info) == 0 && (info.st_mode & 0777) == 0640);
    assert_int_equal(count_files(test_directory()), 3);
}

TEST(unsaved_work_survives_a_killed_editor_and_not_a_closed_one) {
    open_level(level);
    workbench_fixture_close();
    test_write("script", "{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"set\", \"params\": "
                         "{\"target\": \"camera\", \"key\": \"fov\", \"value\": 50}}\n");
    const char *line =
        "mkfifo \"$2/.in\" \"$2/.out\"; \"$1\" drive \"$2\" <\"$2/.in\" >\"$2/.out\" & "
        "exec 3>\"$2/.in\"; cat \"$2/script\" >&3; head -n 1 \"$2/.out\"; kill -9 $!; wait";
    child_wait(child_start(
        ".killed", ARGV("sh", "-c", line, "sh", BINARY_DIR "/bin/playhead", test_directory())));
    assert_contains(child_read_stdout(".killed"), "\"unsaved\":true");

    workbench_fixture_open((ph_workbench_desc){0});
    assert_value("camera", "fov", "50");
    REQUIRE(get_status()->unsaved && count_log_lines("was killed") == 1);
    assert_string_equal(read_file_text("main.scene.toml"), level);
    call_command("undo", NULL);
    set_key("camera", "fov", "60");
    workbench_fixture_open((ph_workbench_desc){0});
    REQUIRE(!get_status()->unsaved && access(test_path(".playhead"), F_OK) != 0);
}

TEST(a_new_scene_replaces_no_file_and_no_unsaved_work) {
    open_level(level);
    const char *second =
        ph_arena_format(test_arena(), "{'path': '%s'}", test_path("levels/second.scene.toml"));
    set_key("camera", "fov", "50");
    expect_error(PH_CONFLICT, "new", second);
    call_command("undo", NULL);
    call_formatted("new", "%s", second);
    REQUIRE(!can_get_target("object:floor") && can_get_target("tunable:jump"));
    expect_error(PH_CONFLICT, "new", second);
    call_formatted("create", "{'kind': 'material'}");
    call_formatted("create", "{'value': {'prefab': 'hut.prefab.toml'}, 'name': 'hut'}");
    call_command("save", NULL);
    assert_contains(read_file_text("levels/second.scene.toml"),
                    "[[object]]\nname = \"hut\"\nprefab = \"hut.prefab.toml\"\n");
}
