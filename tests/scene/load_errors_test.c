#include "scene/scene_fixture.h"

#include <sys/stat.h>
#include <unistd.h>

#define REJECTED(...) assert_load_error(MAIN, __VA_ARGS__)
#define BOX(more) OBJECT("a", "mesh = \"box\"\n" more)

// clang-format off

TEST(a_bad_value_is_named_at_its_location) {
    REJECTED("[camera]\nfov = ^\"wide\"", PH_WRONG_TYPE, "camera.fov", "expected a number");
    REJECTED("[camera]\nfov = ^200", PH_OUT_OF_RANGE, "camera.fov", "179");
    REJECTED("[camera]\nfov = ^nan", PH_OUT_OF_RANGE, "camera.fov", "NaN");
    REJECTED(BOX("at = [0, ^inf, 0]"), PH_OUT_OF_RANGE, "object.at", "inf");
    REJECTED(BOX("at = [0, ^1e39, 0]"), PH_OUT_OF_RANGE, "object.at", "1e+39");
    REJECTED(BOX("at = ^[0, 1]"), PH_WRONG_TYPE, "object.at", "an array of 3 numbers");
    REJECTED(BOX("hidden = ^1"), PH_WRONG_TYPE, "object.hidden", "true or false");
    REJECTED(BOX("body = ^true"), PH_WRONG_TYPE, "object.body", "a table");
    REJECTED(BOX("tags = ^\"x\""), PH_WRONG_TYPE, "object.tags", "an array");
    REJECTED("[physics]\nsubsteps = ^1.5", PH_WRONG_TYPE, "physics.substeps", "a whole number");
    REJECTED("[materials.\"né\"]\nroughness = ^-1", PH_OUT_OF_RANGE, "materials.né.roughness", "0 to 1");
    REJECTED("format = ^2\nnovelty = 1", PH_TOO_NEW, "format", "update Playhead");
    REJECTED("^[[object]]\nat = [0, 0, 0]", PH_MISSING, "object.name", "required");
    REJECTED("^[[light]]\nname = \"l\"\nintensity = 1", PH_MISSING, "light.position", "required");
}

TEST(an_unknown_key_or_name_suggests_the_nearest) {
    REJECTED("[^camra]", PH_UNKNOWN_KEY, "camra", "did you mean \"camera\"");
    REJECTED(BOX("body = { ^fricton = 1 }"), PH_UNKNOWN_KEY, "object.body.fricton", "\"friction\"");
    REJECTED(BOX("body.kind = ^\"static\""), PH_UNKNOWN_NAME, "object.body.kind", "dynamic, kinematic, fixed");
    REJECTED(OBJECT("a", "mesh = ^\"spere\""), PH_UNKNOWN_NAME, "object.mesh", "\"sphere\"");
    REJECTED("[materials.clay]\n" BOX("material = ^\"caly\""), PH_UNKNOWN_NAME, "object.material", "\"clay\"");
    REJECTED(OBJECT("table", "") BOX("parent = ^\"tabel\""), PH_UNKNOWN_NAME, "object.parent", "\"table\"");
    REJECTED(BOX("body.layer = ^\"red\""), PH_UNKNOWN_NAME, "object.body.layer", "none is defined");
    REJECTED("fallback = ^\"clay\"", PH_UNKNOWN_NAME, "fallback", "clay");
}

TEST(values_that_conflict_are_rejected) {
    REJECTED(OBJECT("a", "") "[[object]]\nname = ^\"a\"", PH_CONFLICT, "object.name", "\"a\"");
    REJECTED(OBJECT("a", "parent = \"b\"") OBJECT("b", "parent = ^\"a\""), PH_CONFLICT, "object.parent", "cycle");
    REJECTED(OBJECT("a", "parent = ^\"a\""), PH_CONFLICT, "object.parent", "cycle");
    REJECTED("[camera]\nnear = ^200", PH_CONFLICT, "camera.near", "less than far");
    REJECTED("[camera]\nlook_at = ^[0, 0, 5]", PH_CONFLICT, "camera.look_at", "itself");
    REJECTED(OBJECT("p", "body = {}") BOX("parent = \"p\"\nbody = ^{}"), PH_CONFLICT, "object.body", "\"p\" is above");
    REJECTED(BOX("body = { shape = ^\"mesh\" }"), PH_CONFLICT, "object.body.shape", "\"hull\"");
    REJECTED(BOX("body = { mass = ^1, density = 1 }"), PH_CONFLICT, "object.body.mass", "not both");
    REJECTED(BOX("body = { radius = ^1 }"), PH_CONFLICT, "object.body.radius", "takes no radius");
    REJECTED(BOX("scale = [1, 0, 1]\nbody = ^{}"), PH_OUT_OF_RANGE, "object.body", "zero on an axis");
    REJECTED(BOX("body = {}\ncharacter = ^{}"), PH_CONFLICT, "object.character", "both a body and a character");
    REJECTED(BOX("body = {}") "[[mover]]\nname = \"m\"\nobjects = ^[\"a\"]\nkind = \"turn\"\naxis = [0, 1, 0]\ntravel = [0, 1]",
            PH_CONFLICT, "mover.objects", "kinematic");
}

TEST(a_table_in_the_wrong_form_says_how_to_write_it) {
    REJECTED("^[object]\nname = \"a\"", PH_WRONG_TYPE, "object", "[[object]], in double brackets");
    REJECTED("^[[camera]]", PH_WRONG_TYPE, "camera", "[camera], in single brackets");
    REJECTED("[sound]\n^file = \"a.wav\"", PH_WRONG_TYPE, "sound.file", "[sound.NAME]");
    REJECTED("[camera]\nfov = 1\nfov = ^2", PH_MALFORMED, "fov", "redefine");
}

TEST(a_common_mistake_reports_its_cause) {
    test_write("parts/Base.scene.toml", "");
    REJECTED("include = [^\"parts/base.scene.toml\"]", PH_UNREADABLE, "include", "\"parts/Base.scene.toml\"? Letter case matters");
    REJECTED("include = [^'parts\\Base.scene.toml']", PH_MALFORMED, "include", "backslash; write it with /");
    REJECTED("include = [^\"parts\\base.scene.toml\"]", PH_MALFORMED, "include", "backslash; write it with /");
    REJECTED("include = [\"parts\\^Base.scene.toml\"]", PH_MALFORMED, "include", "write paths with /");
    test_write("caf\xc3\xa9.scene.toml", "");
    REJECTED("include = [^\"cafe\xcc\x81.scene.toml\"]", PH_UNREADABLE, "include", "accents as separate characters");
    REJECTED(OBJECT("caf\xc3\xa9", "") BOX("parent = ^\"cafe\xcc\x81\""), PH_UNKNOWN_NAME, "object.parent", "accents as separate");
    test_write("\u1112\u1161\u11ab.scene.toml", "");
    REJECTED("include = [^\"\ud55c.scene.toml\"]", PH_UNREADABLE, "include", "Unicode normalization");
    REJECTED(OBJECT("\u30ac", "") OBJECT("\u30ab\u309a", "") BOX("parent = ^\"\u30ab\u3099\""), PH_UNKNOWN_NAME, "object.parent", "\"\u30ac\"? (they differ only in Unicode normalization");
    REJECTED(OBJECT("\u1ec7", "") BOX("parent = ^\"e\u0302\u0323\""), PH_UNKNOWN_NAME, "object.parent", "Unicode normalization");
    REJECTED(OBJECT("old tree", "") BOX("parent = ^\"old\xc2\xa0tree\""), PH_UNKNOWN_NAME, "object.parent", "no-break space");
    REJECTED("^```toml", PH_MALFORMED, "", "Markdown fence");
    REJECTED("[^Camera]", PH_UNKNOWN_KEY, "Camera", "\"camera\"");
    REJECTED("[camera]\n^look-at = [0, 0, 0]", PH_UNKNOWN_KEY, "camera.look-at", "\"look_at\"");
    REJECTED(BOX("body.kind = ^\"Fixed\""), PH_UNKNOWN_NAME, "object.body.kind", "\"fixed\"");
    REJECTED("[camera]\nfov = 40^,5", PH_MALFORMED, "fov", "decimal comma");
    REJECTED("camera = { fov = 40,5 ^}", PH_MALFORMED, "camera", "decimal comma");
    REJECTED(BOX("at = ^[0, 1,5, 0]"), PH_WRONG_TYPE, "object.at", "decimals take a point");
    REJECTED("[camera]\nfov = ^\"40,5\"", PH_WRONG_TYPE, "camera.fov", "no quotes");
    REJECTED("[camera]\nnear = ^.5", PH_MALFORMED, "near", "as in 0.5");
    REJECTED("[camera]\nnear = 0.5^f", PH_MALFORMED, "near", "no unit or suffix");
    REJECTED("[camera]\nfov = 40^°", PH_MALFORMED, "fov", "no unit or suffix");
    REJECTED("[camera]\nat = ^(0, 1, 2)", PH_MALFORMED, "at", "square brackets");
    REJECTED("[camera]\nat = [^−1, 0, 0]", PH_MALFORMED, "at", "plain -");
    REJECTED("[camera]\nfov^: 40", PH_MALFORMED, "", "joined by =");
    REJECTED("^// the level", PH_MALFORMED, "", "starts with #");
    REJECTED("^<<<<<<< HEAD", PH_MALFORMED, "", "merge conflict");
    REJECTED("[[object]]\nname = ^“a”", PH_MALFORMED, "name", "curly quotes");
    REJECTED("[[object]]\nname = ^crate", PH_MALFORMED, "name", "needs quotes");
    REJECTED(BOX("hidden = ^True"), PH_MALFORMED, "hidden", "lower case");
    REJECTED("[materials.^é]", PH_MALFORMED, "", "in quotes");
    REJECTED("[materials.old ^wood]", PH_MALFORMED, "", "in quotes");
    REJECTED("^\xff\xfe[", PH_MALFORMED, "", "UTF-16");
    REJECTED("[[object]]\nname = \"ca^f\xe9\"", PH_MALFORMED, "name", "save it as UTF-8");
    REJECTED("[materials.m]\nbase = ^\"#ff8000\"", PH_WRONG_TYPE, "materials.m.base", "array of 3 numbers");
}

TEST(a_path_stays_inside_the_project_and_names_a_plain_file) {
    REJECTED("include = [^\"../x.scene.toml\"]", PH_UNREADABLE, "include", "leaves the project");
    REJECTED("include = [^\"/x.scene.toml\"]", PH_MALFORMED, "include", "absolute");
    REJECTED("include = [^\"C:/x.scene.toml\"]", PH_MALFORMED, "include", "absolute");
    REJECTED("include = [^\"\"]", PH_MALFORMED, "include", "empty");
    REJECTED("[mesh.m]\nfile = ^\"gone.glb\"", PH_UNREADABLE, "mesh.m.file", "there is no file");
    REQUIRE(symlink(SOURCE_DIR "/LICENSE", test_path("link.toml")) == 0);
    REJECTED("materials = [^\"link.toml\"]", PH_UNREADABLE, "materials", "symbolic link");
    REQUIRE(mkfifo(test_path("pipe.toml"), 0600) == 0);
    REJECTED("materials = [^\"pipe.toml\"]", PH_UNREADABLE, "materials", "not a file");
}

TEST(a_problem_in_an_include_or_a_prefab_is_named_in_that_file_and_once) {
    test_write(MAIN, "include = [\"a.scene.toml\"]");
    assert_load_error("a.scene.toml", "\n[camera]\nfov = ^0", PH_OUT_OF_RANGE, "camera.fov", "got 0");
    assert_load_error("a.scene.toml", "include = [^\"main.scene.toml\"]", PH_CONFLICT, "include", "cycle");
    test_write(MAIN, PREFAB_INSTANCE("one", "p", "") PREFAB_INSTANCE("two", "p", ""));
    assert_load_error("p.prefab.toml", BOX("scale = ^\"big\""), PH_WRONG_TYPE, "object.scale", "a number or");
    assert_load_error("p.prefab.toml", "[[object]]\nname = ^\"\"", PH_MISSING, "object.name", "empty");
    assert_load_error("p.prefab.toml", "^[camera]", PH_CONFLICT, "camera", "a prefab holds no camera");
    assert_load_error("p.prefab.toml", OBJECT("a", "prefab = ^\"p.prefab.toml\""), PH_CONFLICT, "object.prefab", "cycle");
}

TEST(a_bad_override_is_named_where_it_is_written) {
    test_write("p.prefab.toml", OBJECT("box", "mesh = \"box\"\nbody = {}"));
    REJECTED(PREFAB_INSTANCE("a", "p", "[object.set]\n^\"box.body.density\" = -1"), PH_OUT_OF_RANGE, "object.set.box.body.density", "-1");
    REJECTED(PREFAB_INSTANCE("a", "p", "[object.set]\n^\"bax.at\" = [0, 0, 0]"), PH_UNKNOWN_NAME, "object.set.bax.at", "\"box\"");
    REJECTED(PREFAB_INSTANCE("a", "p", "[object.set]\n^\"box.hiden\" = true"), PH_UNKNOWN_KEY, "object.set.box.hiden", "\"hidden\"");
    REJECTED(PREFAB_INSTANCE("a", "p", "[object.set]\n^\"box.name\" = \"b\""), PH_CONFLICT, "object.set.box.name", "can't be overridden");
    REJECTED(PREFAB_INSTANCE("a", "p", "^mesh = \"box\""), PH_CONFLICT, "object.mesh", "[object.set]");
    REJECTED(BOX("^set = {}"), PH_CONFLICT, "object.set", "only an object with a prefab");
}

#define TILES(more) "[[tiles]]\nname = \"t\"\npalette = { x = \"p.prefab.toml\" }\n" more

TEST(a_bad_tile_is_named_at_its_cell) {
    test_write("p.prefab.toml", "");
    REJECTED(TILES("rows = [\"xx\", \"x.^X\"]"), PH_UNKNOWN_NAME, "tiles.rows", "no \"X\"; it has x");
    REJECTED(TILES("rows = ^\"xx\""), PH_WRONG_TYPE, "tiles.rows", "one for each row");
    REJECTED(TILES("rows = [\"x\"]\ncells = ^[{ at = [0, 0], tile = \"x\" }]"), PH_CONFLICT, "tiles.cells", "not both");
    REJECTED(TILES("cells = [{ at = [0, 0], tile = \"x\" }, ^{ at = [0, 0], tile = \"x\" }]"), PH_CONFLICT, "tiles.name", "t[0,0]");
}

#define REJECTED_IN_PROJECT(...) assert_load_error("project.toml", __VA_ARGS__)
#define TUNABLE(more) "[tunables.t]\ntype = \"float\"\n" more

TEST(a_bad_project_is_named_at_its_location) {
    test_write(MAIN, "");
    REJECTED_IN_PROJECT("[layers]\na = ^[\"b\"]\nb = []", PH_CONFLICT, "layers.a", "both sides");
    REJECTED_IN_PROJECT("[layers]\nworld = [^\"wrld\"]", PH_UNKNOWN_NAME, "layers.world", "\"world\"");
    REJECTED_IN_PROJECT(TUNABLE("default = ^5\nmax = 4"), PH_OUT_OF_RANGE, "tunables.t.default", "at most 4");
    REJECTED_IN_PROJECT(TUNABLE("default = 1\nmin = ^2\nmax = 0"), PH_CONFLICT, "tunables.t.min", "above max");
    REJECTED_IN_PROJECT("^" TUNABLE(""), PH_MISSING, "tunables.t.default", "required");
    REJECTED_IN_PROJECT("[tunables.t]\ntype = \"bool\"\ndefault = true\nmin = ^0", PH_CONFLICT, "tunables.t.min", "a bool has no min");
    REJECTED_IN_PROJECT("[game]\ntarget = ^\"--help\"", PH_MALFORMED, "game.target", "a CMake name");
    REJECTED_IN_PROJECT("[game]\ntarget = \"g\"\npreset = ^\"a; b\"", PH_MALFORMED, "game.preset", "a CMake name");
    REJECTED_IN_PROJECT("[game]\nplugins = [^\"../x.so\"]", PH_UNREADABLE, "game.plugins", "leaves the project");
}

// clang-format on

TEST(a_load_reports_every_problem_in_the_order_of_the_files) {
    test_write("a.scene.toml", "[sun]\nhour = 25");
    test_write(MAIN, "include = [\"a.scene.toml\"]\n[camera]\nfov = 0\n" BOX(
                         "colour = 1\nparent = \"%s%n\""));
    ph_problems problems = {0};
    assert_null(ph_scene_load(test_path(MAIN), &problems));
    static const char *const keys[] = {"sun.hour", "camera.fov", "object.colour", "object.parent"};
    assert_int_equal(problems.count, PH_COUNT(keys));
    for (size_t i = 0; i < PH_COUNT(keys); i++)
        assert_string_equal(problems.items[i].error.key, keys[i]);
    assert_contains(drain_problems(&problems),
                    "main.scene.toml:8:10: error: object.parent: unknown object \"%s%n\"");
}
