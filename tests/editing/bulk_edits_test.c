// Long batches, and long runs of undo, give the same results as their steps do one by one.
#include "editing/editing_fixture.h"

#define FORMAT(...) ph_arena_format(test_arena(), __VA_ARGS__)

enum { OBJECT_COUNT = 60 };

static void open_flat_level(void) {
    const char *text = "";
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        text = FORMAT("%s" BOX("o%u", "%s"), text, i,
                      i % 20 == 5 ? FORMAT("[materials.m%u]", i)
                      : i % 3     ? "at = [1, 2, 3] # here"
                                  : "parent = 'root'");
    }
    open_test_level(FORMAT("%s" BOX("root", "") LAMP, text));
}

static const char *make_random_edit(uint64_t *seed, uint32_t object_count) {
    static const char *const values[][2] = {
        {"at", "[1, 2, 3]"}, {"at", "[10.5, 0, -200]"}, {"scale", "[2, 2, 2]"}, {"hidden", "true"},
        {"hidden", "false"}, {"parent", "'root'"},      {"tags", "['a', 'b']"}, {"tags", "[]"},
        {"trigger", "{}"}};
    const uint32_t object = test_random(seed, object_count);
    const char *const *value = values[test_random(seed, PH_COUNT(values))];
    if (test_random(seed, 40) == 0)
        return FORMAT("{'target': 'light:lamp', 'key': 'range', 'value': %u}", object + 1);
    return FORMAT("{'target': 'object:o%u', 'key': '%s', 'value': %s}", object, value[0], value[1]);
}

static const char *format_batch(const char *edits) {
    char *json = FORMAT("{'edits': [%s]}", edits);
    for (char *quote = json; (quote = strchr(quote, '\''));) *quote = '"';
    return json;
}

static const char *save_and_read(void) {
    call_command("save", NULL);
    return read_file_text("main.scene.toml");
}

TEST(a_long_batch_gives_the_same_scene_as_its_single_edits) {
    enum { EDIT_COUNT = 300 };
    uint64_t seed = 0;
    open_flat_level();
    const char *original = save_and_read(), *batch = "", *edits[EDIT_COUNT];
    for (uint32_t i = 0; i < EDIT_COUNT; i++) {
        edits[i] = make_random_edit(&seed, OBJECT_COUNT);
        batch = FORMAT("%s%s%s", batch, i > 0 ? ", " : "", edits[i]);
    }
    expect_rejection(
        PH_UNKNOWN_NAME, "edit",
        format_batch(FORMAT("%s, {'target': 'object:none', 'key': 'at', 'value': 0}", batch)));
    assert_false(get_status()->unsaved);
    call_command("edit", format_batch(batch));
    const uint64_t hash = get_status()->hash;
    const char *edited = save_and_read();
    call_command("undo", NULL);
    assert_string_equal(save_and_read(), original);
    call_command("redo", NULL);
    assert_string_equal(save_and_read(), edited);
    call_command("undo", NULL);
    for (uint32_t i = 0; i < EDIT_COUNT; i++) call_formatted("edit", "{'edits': [%s]}", edits[i]);
    assert_int_equal(get_status()->hash, hash);
}

TEST(tables_that_one_batch_adds_can_be_edited_in_it_and_kept) {
    static const char *const edits[][2] = {{"body", "{'kind': 'fixed'}"},
                                           {"tags", "['a']"},
                                           {"body.friction", "0.25"},
                                           {"hidden", "true"}};
    enum { EDIT_COUNT = PH_COUNT(edits) * OBJECT_COUNT };
    const char *batch = "";
    for (uint32_t i = 0; i < EDIT_COUNT; i++) {
        batch = FORMAT("%s%s{'target': 'object:o%u', 'key': '%s', 'value': %s}", batch,
                       i > 0 ? ", " : "", i % OBJECT_COUNT, edits[i / OBJECT_COUNT][0],
                       edits[i / OBJECT_COUNT][1]);
    }
    open_flat_level();
    call_command("edit", format_batch(batch));
    assert_value("object:o59", "body.friction", "0.25");
    const uint64_t hash = get_status()->hash;
    call_command("undo", NULL);

    call_formatted("play", "{'paused': true}");
    call_command("edit", format_batch(batch));
    call_command("stop", NULL);
    call_command("keep", NULL);
    assert_int_equal(get_status()->pending, 0);
    assert_int_equal(get_status()->hash, hash);
}

TEST(a_run_of_transforms_gives_the_same_text_and_scene_as_its_single_edits) {
    static const char *const keys[] = {"at", "rotate", "scale"};
    static const char *const values[] = {"[1, 1, 1]", "[1, 2, 3]", "[0, 0, 0]", "[0.1, 90, 2]"};
    uint64_t seed = 0;
    open_flat_level();
    set_key("object:o1", "body", "{'mass': 2}");
    const char *batch = "";
    uint32_t step_count = 0;
    for (uint32_t i = 0; i < 100; i++) {
        const uint32_t object = test_random(&seed, 12), key = test_random(&seed, PH_COUNT(keys));
        const char *value = values[test_random(&seed, key == 2 ? 2 : PH_COUNT(values))];
        const char *edit =
            FORMAT("{'target': 'object:o%u', 'key': '%s', 'value': %s}", object, keys[key], value);
        const uint64_t revision = get_status()->revision;
        call_command("edit", format_batch(edit));
        step_count += get_status()->revision != revision;
        batch = FORMAT("%s%s%s", batch, i > 0 ? ", " : "", edit);
    }
    const uint64_t hash = get_status()->hash;
    const char *text = save_and_read();
    while (step_count-- > 0) call_command("undo", NULL);
    call_command("edit", format_batch(batch));
    assert_int_equal(get_status()->hash, hash);
    assert_string_equal(save_and_read(), text);
}

static const char *format_pending_rows(void) { return format_json(*call_command("pending", NULL)); }

TEST(each_live_undo_and_redo_restores_the_pending_rows_of_that_step) {
    enum { STEP_COUNT = 80 };
    uint64_t seed = 0;
    open_flat_level();
    call_formatted("play", "{'paused': true}");
    const char *states[STEP_COUNT + 1] = {format_pending_rows()};
    for (uint32_t i = 1; i <= STEP_COUNT; i++) {
        if (i % 10 == 0) {
            call_formatted("create", "{'value': {'mesh': 'box'}}");
        } else if (i % 25 == 1) {
            call_formatted("delete", "{'targets': ['object:o%u']}", 20 + i / 25);
        } else {
            call_formatted("edit", "{'edits': [%s]}", make_random_edit(&seed, 6));
        }
        states[i] = format_pending_rows();
    }
    for (uint32_t done = STEP_COUNT; done > STEP_COUNT / 8;) {
        const bool redoes = done < STEP_COUNT && test_random(&seed, 3) == 0;
        call_command(redoes ? "redo" : "undo", NULL);
        done = redoes ? done + 1 : done - 1;
        assert_string_equal(format_pending_rows(), states[done]);
    }
    const uint32_t row_count = get_status()->pending;
    reopen_after_kill();
    assert_int_equal(get_status()->pending, row_count);
}
