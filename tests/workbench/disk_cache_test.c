// A scene that is opened from the cache is the scene of its files.
#include "workbench/workbench_fixture.h"

#include <playhead/describe.h>
#include <playhead/scene_cache.h>

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT(...) ph_arena_format(test_arena(), __VA_ARGS__)
#define CACHE_DIRECTORY "cache/playhead/scenes"
#define SCENE_FILE "game/main.scene.toml"
#define OBJECTS                                                                                    \
    "include = ['extra.toml']\n"                                                                   \
    "[[object]]\nname = 'first'\nmesh = 'box'\n"                                                   \
    "[[object]]\nname = 'crate'\nprefab = 'crate.prefab.toml'\n"                                   \
    "[[object]]\nname = 'last'\nparent = 'first'\n"                                                \
    "[[terrain]]\nname = 'hills'\nsamples = 17\n"

enum { PADDING_BYTES = 256 << 10, MAX_CACHE_FILES = 32 };

// A comment makes the project large enough to cache.
static void write_project(void) {
    setenv("XDG_CACHE_HOME", test_path("cache"), true);
    test_write("game/project.toml", FORMAT("#%*s\n", PADDING_BYTES, ""));
    test_write(SCENE_FILE, OBJECTS);
    test_write("game/extra.toml", "[[object]]\nname = 'extra'\nat = [1, 0, 0]\n");
    test_write("game/crate.prefab.toml", "[[object]]\nname = 'lid'\nmesh = 'box'\n");
}

// Returns NULL unless the cache has exactly one file.
static const char *find_cache_file(void) {
    glob_t found = {0};
    glob(FORMAT("%s/*", test_path(CACHE_DIRECTORY)), 0, NULL, &found);
    const char *path = found.gl_pathc == 1 ? FORMAT("%s", found.gl_pathv[0]) : NULL;
    globfree(&found);
    return path;
}

// Returns whether it was a cache hit. A miss replaces the file, which unlinks it from `pinned`.
static bool open_project(void) {
    const char *pinned = test_path("pinned"), *cached = find_cache_file();
    remove(pinned);
    REQUIRE(!cached || link(cached, pinned) == 0);
    workbench_fixture_open((ph_workbench_desc){.path = test_path("game")});
    ph_problems problems = {0};
    ph_scene *loaded = ph_scene_load(test_path("game"), &problems);
    ph_session *session = ph_session_create(&(ph_session_desc){.scene = loaded}, NULL);
    assert_int_equal(get_status()->hash, ph_session_hash(session));
    ph_session_destroy(session);
    ph_scene_release(loaded);
    ph_problems_free(&problems);
    struct stat status;
    return stat(pinned, &status) == 0 && status.st_nlink == 2;
}

static void expect_miss_then_hit(void) {
    assert_false(open_project());
    assert_true(open_project());
}

TEST(a_change_to_any_input_is_a_miss) {
    write_project();
    expect_miss_then_hit();
    test_write(SCENE_FILE, OBJECTS);
    assert_true(open_project());
    test_write("game/extra.toml", "[[object]]\nname = 'extra'\nat = [2, 0, 0]\n");
    expect_miss_then_hit();
    test_write("game/pieces/new.prefab.toml", "[[object]]\nname = 'part'\n");
    expect_miss_then_hit();
    REQUIRE(remove(test_path("game/pieces/new.prefab.toml")) == 0);
    expect_miss_then_hit();
    for (int i = 0; i < 2; i++) { // the second stroke changes only the heights file
        call_command("sculpt", "{\"at\": [4, 4], \"radius\": 9, \"strength\": 2}");
        call_command("save", NULL);
        expect_miss_then_hit();
    }
    workbench_fixture_close();
}

static const char *edit_and_save(void) {
    call_command("set", "{\"target\": \"object:last\", \"key\": \"at\", \"value\": [1, 2, 3]}");
    call_command("set",
                 "{\"target\": \"object:crate/lid\", \"key\": \"at\", \"value\": [0, 1, 0]}");
    call_command("create", "{\"name\": \"added\"}");
    call_command("rename", "{\"target\": \"object:first\", \"name\": \"renamed\"}");
    call_command("delete", "{\"targets\": [\"object:crate\"]}");
    call_command("undo", NULL);
    call_command("save", NULL);
    return FORMAT("%llx\n%s", (unsigned long long)get_status()->hash,
                  (const char *)test_read(test_path(SCENE_FILE)).data);
}

TEST(edits_after_a_hit_give_the_same_scene_and_text) {
    write_project();
    assert_false(open_project());
    const char *expected = edit_and_save();
    workbench_fixture_close();
    write_project();
    assert_true(open_project());
    assert_string_equal(edit_and_save(), expected);
    workbench_fixture_close();
}

static uint32_t get_component_line(void) {
    ph_problems problems = {0};
    ph_game_check_scene(&(ph_game){.version = PH_GAME_VERSION}, ph_workbench_scene(workbench),
                        &problems);
    REQUIRE(problems.count == 1); // its type is unknown
    const uint32_t line = problems.items[0].error.place.line;
    ph_problems_free(&problems);
    return line;
}

TEST(an_edit_after_a_hit_moves_the_lines_of_later_components) {
    write_project();
    test_write(SCENE_FILE, "[[object]]\nname = 'first'\n"
                           "[[object]]\nname = 'last'\n[object.components.coin]\n");
    expect_miss_then_hit();
    assert_int_equal(get_component_line(), 5);
    call_command("set", "{\"target\": \"object:first\", \"key\": \"tags\", \"value\": [\"new\"]}");
    assert_int_equal(get_component_line(), 6);
    workbench_fixture_close();
}

TEST(a_damaged_truncated_or_foreign_file_is_ignored) {
    write_project();
    assert_false(open_project());
    const char *name = find_cache_file() + strlen(test_directory()) + 1;
    const ph_bytes valid = test_read(test_path(name));
    const size_t sizes[] = {0, 12, valid.size - 1};
    for (size_t i = 0; i < PH_COUNT(sizes); i++) {
        test_write_bytes(name, (ph_bytes){valid.data, sizes[i]});
        assert_false(open_project());
    }
    ((uint8_t *)valid.data)[valid.size / 2] ^= 1;
    test_write_bytes(name, valid);
    expect_miss_then_hit();

    // An entry of an equal project at another path has the wrong root.
    REQUIRE(rename(test_path("game"), test_path("moved")) == 0 && remove(test_path(name)) == 0);
    workbench_fixture_open((ph_workbench_desc){.path = test_path("moved")});
    workbench_fixture_close();
    REQUIRE(rename(find_cache_file(), test_path(name)) == 0);
    write_project();
    expect_miss_then_hit();
    workbench_fixture_close();
}

TEST(the_cache_is_bounded_and_optional_and_leaves_the_project_alone) {
    write_project();
    for (int i = 0; i < MAX_CACHE_FILES + 5; i++) test_write(FORMAT(CACHE_DIRECTORY "/%d", i), "");
    const uint32_t file_count = count_all_files(test_path("game"));
    open_project();
    assert_int_equal(count_files(test_path(CACHE_DIRECTORY)), MAX_CACHE_FILES);
    assert_int_equal(count_all_files(test_path("game")), file_count);
    setenv("XDG_CACHE_HOME", test_path(SCENE_FILE), true); // not a directory
    open_project();
    workbench_fixture_close();
}

static void compare_scenes(const ph_scene *actual, const ph_scene *expected) {
    ph_buffer encoded[2] = {0};
    ph_scene_encode(actual, NULL, &encoded[0]);
    ph_scene_encode(expected, NULL, &encoded[1]);
    assert_true(bytes_are_equal(ph_buffer_bytes(&encoded[0]), ph_buffer_bytes(&encoded[1])));
    ph_buffer_free(&encoded[0]);
    ph_buffer_free(&encoded[1]);
}

static ph_status reject_import(void *context, const ph_import_request *request, ph_bytes *out,
                               ph_error *err) {
    (void)context;
    (void)out;
    return ph_error_set(err, PH_CONFLICT, "%s was imported again", request->path);
}

TEST(an_examples_entry_has_its_scene_its_problems_and_what_a_reload_shares) {
    static const char *const examples[] = {"acorn", "dungeon", "hills", "playground"};
    for (size_t i = 0; i < PH_COUNT(examples); i++) {
        ph_scene_desc desc = {.path = FORMAT(SOURCE_DIR "/examples/%s", examples[i])};
        ph_buffer entry = {0};
        ph_problems expected = {0}, actual = {0};
        ph_scene *loaded = ph_scene_load_and_cache(&desc, 0, &entry, &expected);
        ph_scene *cached = ph_scene_load_from_cache(&desc, ph_buffer_bytes(&entry), NULL, &actual);
        REQUIRE(loaded && cached);
        compare_scenes(cached, loaded);
        assert_int_equal(actual.count, expected.count);
        assert_null(
            ph_scene_load_from_cache(&desc, (ph_bytes){entry.data, entry.size - 1}, NULL, NULL));

        desc.previous = cached;
        desc.same_assets = true;
        desc.importer = &(ph_importer){.import = reject_import};
        ph_scene *reloaded = ph_scene_load_with(&desc, &actual);
        assert_non_null(reloaded);
        ph_scene_release(reloaded);
        ph_scene_release(cached);
        ph_scene_release(loaded);
        ph_problems_free(&actual);
        ph_problems_free(&expected);
        ph_buffer_free(&entry);
    }
}
