// A structural edit gives the same scene as loading the saved files, usually without a reload.
#include "editing/editing_fixture.h"

#include <playhead/describe.h>
#include <playhead/object.h>

#include <stdlib.h>

enum { OBJECT_COUNT = 270, EDIT_COUNT = 90 };

static const char first_tables[] =
    "include = ['part.scene.toml']\n[materials.clay]\n"
    "[[object]]\nname = 'hut'\nprefab = 'hut.prefab.toml'\nhidden = true\n"
    "[[object]]\nname = 'chest'\nprefab = 'chest.prefab.toml'\n"
    "[[object]]\nname = 'vault'\nprefab = 'vault.prefab.toml'\nscale = 2\n"
    "[[mover]]\nname = 'lift'\nobjects = ['o3', 'o260']\nkind = 'slide'\naxis = [0, 1, 0]\n"
    "travel = [0, 2]\n";

static const char last_tables[] =
    "\n[[object]]\nname = 'barn'\nprefab = 'hut.prefab.toml'\nset = { 'door.hidden' = true }\n" LAMP
    "object = 'o100'\n[[rig]]\nname = 'view'\nkind = 'follow'\ntarget = 'o200'\n";

static const char *format_object(uint32_t index, bool has_components) {
    static const char *const extras[] = {"tags = ['red']\n",
                                         "tags = ['red']\n",
                                         "rotate = [0, 30, 0]\n",
                                         "# A comment.\n",
                                         "scale = [1, 2, 1]\nmaterial = 'clay'\n",
                                         "",
                                         "[object.components.coin]\nworth = 2\n"};
    const char *parent =
        index % 10 == 0  ? "body = {}\n"
        : index % 10 > 6 ? ph_arena_format(test_arena(), "parent = 'o%u'\n", index / 10 * 10 + 6)
                         : "";
    if (index == 260) parent = "";
    return ph_arena_format(
        test_arena(), "\n[[object]]\nname = 'o%u'\n%smesh = 'box'\nat = [%u, 1, 0]\n%s%s", index,
        index % 9 == 0 ? ph_arena_format(test_arena(), "id = 'i%u'\n", index) : "", index, parent,
        extras[index % (PH_COUNT(extras) - !has_components)]);
}

static void open_large_level(bool has_components) {
    test_write("hut.prefab.toml", BOX("door", "tags = ['wood']\nbody = {}") LAMP);
    test_write("chest.prefab.toml",
               BOX("lid", "material = 'clay'\nbody = { mass = 2 }\ncomponents.coin.worth = 5")
                   BOX("hinge", "id = 'pin'\nparent = 'lid'\nhidden = true"));
    test_write("vault.prefab.toml", "[[object]]\nname = 'box'\nprefab = 'chest.prefab.toml'\n"
                                    "set = { 'lid.components.coin.worth' = 7 }\n");
    test_write("unplaced.prefab.toml", "[materials.gold]\n" BOX("ring", "material = 'gold'"));
    test_write("part.scene.toml", BOX("included", "") BOX("other", "parent = 'included'"));
    const char *text = first_tables;
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        text = ph_arena_format(test_arena(), "%s%s", text, format_object(i, has_components));
        if (i % 50 != 25) continue;
        text = ph_arena_format(test_arena(),
                               "%s\n[[object]]\nname = 'p%u'\nprefab = '%s.prefab.toml'\n", text, i,
                               i % 100 == 25 ? "chest" : "vault");
    }
    open_test_level(ph_arena_format(test_arena(), "%s%s", text, last_tables));
}

// Comparing

static const char *describe_origin(const ph_scene *scene, const char *target, ph_arena *arena) {
    ph_origin o;
    REQUIRE_OK(ph_scene_origin(scene, target, &o, &test_error));
    return ph_arena_format(arena, "%s: %s at %s:%u:%u, table %u, in %s", target, o.name, o.file,
                           o.place.line, o.place.column, o.index,
                           o.placement ? o.placement : "no instance");
}

static const char *describe_coin(const ph_scene *scene, const char *target, ph_arena *arena) {
    ph_value components = {0}, worth = {0};
    ph_scene_get(scene, target, "components.", arena, &components, NULL);
    ph_scene_get(scene, target, "components.coin.worth", arena, &worth, NULL);
    return ph_arena_format(
        arena, "%s: %u components, worth %d at line %u", target, components.count,
        worth.kind == PH_VALUE_INTEGER ? (int)worth.integer : 0, worth.place.line);
}

// A host has such a copy.
static ph_scene *encode_and_decode(const ph_scene *scene) {
    ph_buffer encoded = {0};
    ph_scene_encode(scene, NULL, &encoded);
    ph_scene *decoded = ph_scene_decode(ph_buffer_bytes(&encoded), NULL, NULL);
    ph_buffer_free(&encoded);
    REQUIRE(decoded);
    return decoded;
}

static void check_origins(const ph_scene *edited, const ph_scene *loaded, ph_world *world) {
    ph_arena arena = {0};
    ph_scene *decoded = encode_and_decode(edited);
    static const char *const entries[] = {"light:lamp", "light:barn/lamp", "mover:lift", "rig:view",
                                          "tiles:map"};
    for (size_t i = 0; i < PH_COUNT(entries); i++) {
        if (ph_scene_origin(loaded, entries[i], &(ph_origin){0}, NULL) != PH_OK) continue;
        assert_string_equal(describe_origin(edited, entries[i], &arena),
                            describe_origin(loaded, entries[i], &arena));
    }
    for (ph_object o = {0}; (o = ph_object_next(world, o)).generation != 0;) {
        const char *target = ph_arena_format(&arena, "object:%s", ph_object_name(world, o));
        assert_string_equal(describe_origin(edited, target, &arena),
                            describe_origin(loaded, target, &arena));
        assert_string_equal(describe_coin(edited, target, &arena),
                            describe_coin(loaded, target, &arena));
        assert_string_equal(describe_coin(decoded, target, &arena),
                            describe_coin(loaded, target, &arena));
    }
    ph_scene_release(decoded);
    ph_arena_free(&arena);
}

static size_t measure_difference(const ph_scene *scene, const ph_scene *base) {
    ph_buffer encoded = {0};
    ph_scene_encode(scene, base, &encoded);
    const size_t size = encoded.size;
    ph_buffer_free(&encoded);
    return size;
}

static ph_scene *load_saved_scene(const ph_scene *previous) {
    return ph_scene_load_with(&(ph_scene_desc){.path = test_directory(), .previous = previous},
                              NULL);
}

// The hash omits derived columns, such as the name index. A load shares every equal chunk with
// `previous`, so the encoded difference shows whether any other chunk differs.
static void check_against_files(const char *description) {
    enum { SMALLEST_CHUNK_BYTES = 256 };
    call_command("save", NULL);
    const ph_scene *edited = ph_workbench_scene(workbench);
    ph_scene *loaded = load_saved_scene(edited);
    if (!loaded) FAIL("the files do not load after %s", description);
    ph_scene *reloaded = load_saved_scene(loaded);
    ph_session *session = ph_session_create(&(ph_session_desc){.scene = loaded}, NULL);
    if (ph_session_hash(session) != get_status()->hash)
        FAIL("the hashes differ after %s", description);
    if (measure_difference(loaded, edited) >=
        measure_difference(reloaded, loaded) + SMALLEST_CHUNK_BYTES)
        FAIL("a derived column differs after %s", description);
    check_origins(edited, loaded, ph_session_world(session));
    ph_session_destroy(session);
    ph_scene_release(reloaded);
    ph_scene_release(loaded);
}

// Returns whether the command changed the scene without a load. It may be rejected.
static bool run_edit(const char *method, const char *params) {
    ph_scene *before = ph_scene_retain(ph_workbench_scene(workbench));
    await_response(send_command(method, params));
    const ph_scene *after = ph_workbench_scene(workbench);
    // Each load allocates the project's strings.
    const bool is_incremental =
        after != before && ph_scene_project(after)->root == ph_scene_project(before)->root;
    ph_scene_release(before);
    check_against_files(ph_arena_format(test_arena(), "%s %s", method, params));
    return is_incremental;
}

// Random edits

#define FORMAT(...) ph_arena_format(test_arena(), __VA_ARGS__)

static const char *choose_object(uint64_t *seed) {
    static const char *const special[] = {
        "hut",  "hut/door", "barn",  "other",   "included",    "i9",
        "o3",   "o100",     "chest", "vault",   "p25",         "p75",
        "p125", "p175",     "p225",  "p25/lid", "p75/box/lid", "p125/hinge"};
    if (test_random(seed, 4) == 0) return special[test_random(seed, PH_COUNT(special))];
    ph_world *world = ph_workbench_world(workbench);
    const ph_object object = ph_object_in_slot(world, test_random(seed, OBJECT_COUNT + 10));
    return ph_object_is_none(object) ? "missing" : FORMAT("%s", ph_object_name(world, object));
}

// Long labels make a page of labels overflow its block.
static const char *make_label(uint64_t *seed) {
    if (test_random(seed, 10) == 0) return choose_object(seed);
    const int width = test_random(seed, 3) ? 1 : 900;
    return FORMAT("n%0*u", width, test_random(seed, 1000));
}

static const char *make_creation(uint64_t *seed) {
    static const char *const tables[] = {"\"mesh\": \"sphere\", \"at\": [1, 2.5, 3]",
                                         "\"mesh\": \"box\", \"body\": {\"mass\": 2}",
                                         "\"mesh\": \"box\", \"trigger\": {}",
                                         "\"mesh\": \"box\", \"material\": \"gold\"",
                                         "\"material\": \"clay\", \"rotate\": [0, 0, 45]",
                                         "\"tags\": [\"red\", \"blue\", \"red\"]",
                                         "\"mesh\": \"capsule\", \"character\": {}",
                                         "\"prefab\": \"chest.prefab.toml\", \"hidden\": true",
                                         "\"prefab\": \"vault.prefab.toml\"",
                                         "\"prefab\": \"hut.prefab.toml\"",
                                         "\"prefab\": \"unplaced.prefab.toml\"",
                                         "\"components\": {\"coin\": {\"worth\": 1}}"};
    const char *name = make_label(seed), *table = tables[test_random(seed, PH_COUNT(tables))];
    if (test_random(seed, 2)) table = FORMAT("%s, \"parent\": \"%s\"", table, choose_object(seed));
    if (test_random(seed, 4) == 0) table = FORMAT("%s, \"id\": \"%s\"", table, make_label(seed));
    return FORMAT("{\"name\": \"%s\", \"value\": {%s}}", name, table);
}

static bool set_object_key(const char *name, const char *key, const char *value) {
    return run_edit("set", FORMAT("{\"target\": \"object:%s\", \"key\": \"%s\", \"value\": %s}",
                                  name, key, value));
}

typedef struct key_value {
    const char *key, *value;
} key_value;

static const key_value body_edits[] = {{"body", "{}"},
                                       {"body", "null"},
                                       {"body", "{\"mass\": 3}"},
                                       {"body.shape", "\"sphere\""},
                                       {"body.mass", "null"},
                                       {"trigger", "{}"},
                                       {"trigger", "null"},
                                       {"character", "{}"}};
static const key_value component_edits[] = {{"components.coin", "{\"worth\": 8}"},
                                            {"components.coin", "null"},
                                            {"components.coin.worth", "6"},
                                            {"components.coin.label", "\"gold\""},
                                            {"components.axe", "{}"},
                                            {"components.zone", "{\"size\": 1}"}};
static const key_value value_edits[] = {
    {"rotate", "[0, 10, 0]"}, {"hidden", "true"}, {"scale", "2"}};

static bool set_random_key(const char *name, const key_value *edits, uint32_t count,
                           uint64_t *seed) {
    const key_value *edit = &edits[test_random(seed, count)];
    return set_object_key(name, edit->key, edit->value);
}

typedef enum edit_kind {
    CREATE,
    DUPLICATE,
    DELETE,
    RENAME,
    REPARENT,
    TAG,
    SET_ID,
    SET_BODY,
    SET_COMPONENT,
    SET_VALUE,
    UNDO,
    KIND_COUNT
} edit_kind;

static bool run_random_edit(edit_kind kind, uint64_t *seed) {
    const char *name = choose_object(seed);
    const bool removes_key = test_random(seed, 4) == 0;
    switch (kind) {
    case CREATE: return run_edit("create", make_creation(seed));
    case DUPLICATE: return run_edit("duplicate", FORMAT("{\"targets\": [\"object:%s\"]}", name));
    case DELETE:
        return run_edit("delete", FORMAT("{\"targets\": [\"object:%s\", \"object:%s\"]}", name,
                                         test_random(seed, 2) ? name : choose_object(seed)));
    case RENAME: return set_object_key(name, "name", FORMAT("\"%s\"", make_label(seed)));
    case REPARENT:
        return set_object_key(name, "parent",
                              removes_key ? "null" : FORMAT("\"%s\"", choose_object(seed)));
    case TAG:
        return set_object_key(name, "tags",
                              removes_key            ? "null"
                              : test_random(seed, 3) ? FORMAT("[\"%s\", \"a\"]", make_label(seed))
                                                     : "[\"red\"]");
    case SET_ID:
        return set_object_key(name, "id",
                              removes_key ? "null" : FORMAT("\"%s\"", make_label(seed)));
    case SET_BODY: return set_random_key(name, body_edits, PH_COUNT(body_edits), seed);
    case SET_COMPONENT:
        return set_random_key(name, component_edits, PH_COUNT(component_edits), seed);
    case SET_VALUE: return set_random_key(name, value_edits, PH_COUNT(value_edits), seed);
    default: return run_edit(removes_key ? "redo" : "undo", "{}");
    }
}

static void run_random_edits(uint64_t seed, bool has_components) {
    open_large_level(has_components);
    uint32_t incremental_counts[KIND_COUNT] = {0};
    for (int i = 0; i < EDIT_COUNT; i++) {
        const edit_kind kind = (edit_kind)test_random(&seed, KIND_COUNT);
        incremental_counts[kind] += run_random_edit(kind, &seed);
    }
    for (edit_kind kind = 0; kind < KIND_COUNT; kind++) assert_true(incremental_counts[kind] > 0);
}

TEST(random_structural_edits_give_the_scene_of_the_saved_files) { run_random_edits(1, false); }

TEST(random_structural_edits_also_move_the_components) { run_random_edits(2, true); }

TEST(renaming_a_parent_and_deleting_its_subtree_need_no_load) {
    open_large_level(true);
    assert_true(set_object_key("o16", "name", "\"group\""));
    assert_value("object:o17", "parent", "'group'");
    assert_true(run_edit("delete", "{\"targets\": [\"object:group\"]}"));
    assert_false(can_get_target("object:o17"));
}

static bool create_object(const char *name, const char *members) {
    char *params = FORMAT("{'name': '%s', 'value': {%s}}", name, members);
    for (char *quote; (quote = strchr(params, '\''));) *quote = '"';
    return run_edit("create", params);
}

TEST(another_instance_of_a_placed_prefab_needs_no_load) {
    open_large_level(true);
    assert_true(
        create_object("a", "'prefab': 'chest.prefab.toml', 'parent': 'o4', 'hidden': true"));
    assert_true(create_object("b", "'prefab': 'vault.prefab.toml', 'at': [1, 2, 3]"));
    assert_true(create_object("c", "'prefab': 'chest.prefab.toml',"
                                   " 'set': {'lid.components.coin.worth': 9, 'pin.scale': 2}"));
    assert_true(run_edit("duplicate", "{\"targets\": [\"object:c\", \"object:vault\"]}"));
    assert_true(run_edit("delete", "{\"targets\": [\"object:o1\"]}"));
    assert_true(set_object_key("c/lid", "components.coin.worth", "3"));
    call_formatted("play", "{'paused': true}");
    assert_value("object:b/box/hinge", "parent", "'b/box/lid'");
}

static bool delete_object(const char *name) {
    return run_edit("delete", FORMAT("{\"targets\": [\"object:%s\"]}", name));
}

TEST(a_later_instance_is_renamed_and_deleted_without_a_load) {
    open_large_level(true);
    assert_true(set_object_key("o31", "parent", "\"p75/box/lid\""));
    assert_true(set_object_key("p75", "name", "\"treasury\""));
    assert_value("object:treasury/box/pin", "parent", "'treasury/box/lid'");
    assert_value("object:o31", "parent", "'treasury/box/lid'");
    assert_true(delete_object("p25"));
    assert_true(delete_object("treasury"));
    assert_false(can_get_target("object:o31"));
    assert_false(delete_object("chest"));
    assert_false(delete_object("barn"));
}

TEST(an_id_a_body_and_a_component_are_added_and_removed_without_a_load) {
    open_large_level(true);
    static const key_value added[] = {{"id", "\"marker\""},
                                      {"body", "{}"},
                                      {"trigger", "{}"},
                                      {"components.axe", "{\"owner\": \"o1\"}"}};
    for (size_t i = 0; i < PH_COUNT(added); i++) {
        assert_true(set_object_key("o17", added[i].key, added[i].value));
        assert_true(set_object_key("o17", added[i].key, "null"));
    }
}

TEST(objects_before_a_tile_map_are_edited_without_a_load) {
    test_write("tile.prefab.toml", BOX("floor", ""));
    open_test_level(BOX("a", "") BOX(
        "b", "") "[[tiles]]\nname = 'map'\npalette = { x = 'tile.prefab.toml' }\nrows = ['xx']\n");
    assert_true(set_object_key("b", "rotate", "[0, 10, 0]"));
    assert_true(delete_object("a"));
}

TEST(an_override_made_while_editing_outlasts_a_live_edit_of_the_prefab) {
    open_large_level(false);
    assert_true(set_object_key("p125/lid", "scale", "2"));
    assert_true(set_object_key("p25/lid", "hidden", "true"));
    assert_true(delete_object("p25"));
    call_formatted("play", "{'paused': true}");
    set_key("object:chest.prefab.toml:lid", "scale", "[3, 3, 3]");
    assert_value("object:p225/lid", "scale", "[3, 3, 3]");
    assert_value("object:p125/lid", "scale", "[2, 2, 2]");
}

TEST(many_deletions_are_undone_without_a_load) {
    open_large_level(true);
    const char *root = ph_scene_project(ph_workbench_scene(workbench))->root;
    for (int i = 0; i < 8; i++)
        call_formatted("delete", "{'targets': ['object:o%d']}", 31 + 10 * i);
    for (int i = 0; i < 8; i++) call_command("undo", NULL);
    assert_ptr_equal(ph_scene_project(ph_workbench_scene(workbench))->root, root);
    check_against_files("the undos");
}

TEST(a_batch_that_adds_lines_in_any_order_gives_the_positions_of_a_load) {
    open_large_level(true);
    const char *edits = "";
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        edits = FORMAT("%s%s{\"target\": \"object:o%u\", \"key\": \"hidden\", \"value\": true}",
                       edits, i > 0 ? "," : "", i * 101 % OBJECT_COUNT);
    }
    assert_true(run_edit("edit", FORMAT("{\"edits\": [%s]}", edits)));
    assert_true(run_edit("delete", "{\"targets\": [\"object:o31\", \"object:o32\"]}"));
    assert_true(set_object_key("o33", "two_sided", "true"));
}

// clang-format off
PH_STRUCT(coin, PH_FIELD(ph_object, worth));
// clang-format on

static const char *describe_problems(const ph_scene *scene) {
    const ph_game game = {PH_GAME_VERSION, .components = {{.type = &ph_type_coin}}};
    ph_problems problems = {0};
    ph_game_check_scene(&game, scene, &problems);
    const char *text = "";
    for (uint32_t i = 0; i < problems.count; i++) {
        const ph_error *error = &problems.items[i].error;
        text = FORMAT("%s%s:%u: %s\n", text, error->file, error->place.line, error->message);
    }
    ph_problems_free(&problems);
    return text;
}

TEST(components_have_the_lines_and_the_scope_of_a_load_after_structural_edits) {
    test_write("safe.prefab.toml", BOX("key", "") BOX("lock", "components.coin.worth = 'key'"));
    open_test_level(BOX("a", "components.coin.worth = 1")
                        BOX("b", "") "[[object]]\nname = 'safe'\nprefab = 'safe.prefab.toml'\n" BOX(
                            "c", "components.coin.worth = 2"));
    assert_true(delete_object("a"));
    assert_true(set_object_key("b", "tags", "[\"x\"]"));
    assert_true(set_object_key("safe", "name", "\"bank\""));
    ph_scene *decoded = encode_and_decode(ph_workbench_scene(workbench));
    ph_scene *loaded = load_saved_scene(NULL);
    const char *actual = describe_problems(decoded), *expected = describe_problems(loaded);
    ph_scene_release(loaded);
    ph_scene_release(decoded);
    assert_contains(expected, "main.scene.toml:");
    assert_null(strstr(expected, "safe.prefab.toml"));
    assert_string_equal(actual, expected);
}

TEST(an_instance_that_would_renumber_entries_or_capture_a_name_is_loaded) {
    open_large_level(false);
    assert_false(create_object("a", "'prefab': 'hut.prefab.toml'"));
    assert_false(create_object("b", "'prefab': 'unplaced.prefab.toml'"));
    assert_true(create_object("c", "'prefab': 'unplaced.prefab.toml'"));
    call_formatted(
        "create",
        "{'kind': 'light', 'name': 'd/glow', 'value': {'intensity': 1, 'position': [0, 0, 0]}}");
    assert_false(create_object("d", "'prefab': 'chest.prefab.toml'"));
    create_object("plain", "'id': 'e/lid'");
    assert_false(create_object("e", "'prefab': 'chest.prefab.toml'"));
}

TEST(an_object_with_components_is_created_and_duplicated_without_a_load) {
    open_large_level(true);
    assert_true(create_object("a", "'components': {'coin': {'worth': 4}}"));
    assert_true(run_edit("duplicate", "{\"targets\": [\"object:a\", \"object:o6\"]}"));
    assert_value("object:a", "components.coin.worth", "4");
    assert_true(create_object("b", "'components': {'door': {'key': 'a'}}"));
    assert_true(set_object_key("o1", "tags", "null"));
    assert_value("object:b", "components.door.key", "'a'");
}

TEST(a_body_is_reparented_and_deleted_without_a_load) {
    open_large_level(false);
    assert_true(set_object_key("o10", "parent", "\"o18\""));
    assert_true(set_object_key("o20", "parent", "\"o17\""));
    assert_true(set_object_key("o10", "parent", "\"o4\""));
    assert_true(run_edit("delete", "{\"targets\": [\"object:o20\"]}"));
    assert_true(set_object_key("o10", "parent", "null"));
    expect_error(PH_CONFLICT, "reparent", "{'targets': ['object:o10'], 'parent': 'o30'}");
    expect_error(PH_CONFLICT, "reparent", "{'targets': ['object:o10'], 'parent': 'o3'}");
}

TEST(a_reference_from_another_object_of_a_large_file_prevents_a_deletion) {
    open_large_level(true);
    set_key("object:o250", "components.door", "{'key': 'o12'}");
    call_command("save", NULL);
    test_write("project.toml", "[project]\nscene = 'main.scene.toml'\n[game]\ntarget = 'game'\n");
    workbench_fixture_open((ph_workbench_desc){0});
    assert_contains(expect_error(PH_CONFLICT, "delete", "{'targets': ['object:o12']}")->message,
                    "\"o250\" may still use \"o12\"");
    call_command("delete", "{\"targets\": [\"object:o1\"]}");
}
