// An edit changes the same bytes wherever its table is in a file of many blocks.
#include "editing/editing_fixture.h"

enum { OBJECT_COUNT = 70, COMMENT_BYTES = 1500, LIGHT_INTERVAL = 23 };

#define FORMAT(...) ph_arena_format(test_arena(), __VA_ARGS__)

typedef struct file_model {
    const char *objects[OBJECT_COUNT], *lights[OBJECT_COUNT];
} file_model;

static const char *format_object(uint32_t index, const char *name, const char *last_lines) {
    return FORMAT("\r\n[[object]]\r\nname = \"%s\"\r\n# %0*u\r\nmesh = \"box\"\r\n%s", name,
                  COMMENT_BYTES, index, last_lines);
}

static const char *format_light(uint32_t index, int intensity) {
    return FORMAT("\r\n[[light]]\r\nname = \"l%u\"\r\nposition = [0, 0, 0]\r\nintensity = %d\r\n",
                  index, intensity);
}

static const char *format_file(const file_model *model) {
    ph_buffer text = {0};
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        ph_buffer_append(&text, model->objects[i], strlen(model->objects[i]));
        ph_buffer_append(&text, model->lights[i], strlen(model->lights[i]));
    }
    const char *file = FORMAT("format = 1\r\n%.*s", (int)text.size, (const char *)text.data);
    ph_buffer_free(&text);
    return file;
}

static file_model open_large_file(void) {
    file_model model;
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        model.objects[i] = format_object(i, FORMAT("Crate (%u)", i), "");
        model.lights[i] = i % LIGHT_INTERVAL == LIGHT_INTERVAL - 1 ? format_light(i, 1) : "";
    }
    open_test_level(format_file(&model));
    return model;
}

static void check_saved_file(const file_model *model) {
    call_command("save", NULL);
    assert_true(strcmp(read_file_text("main.scene.toml"), format_file(model)) == 0);
}

// Visits every object once, in no order.
static uint32_t scramble_index(uint32_t index) { return index * 29 % OBJECT_COUNT; }

TEST(edits_in_any_order_change_only_their_tables_and_are_undone) {
    const file_model original = open_large_file();
    file_model model = original;
    for (uint32_t step = 0; step < OBJECT_COUNT; step++) {
        const uint32_t i = scramble_index(step);
        set_key(FORMAT("object:Crate (%u)", i), "hidden", "true");
        model.objects[i] = format_object(i, FORMAT("Crate (%u)", i), "hidden = true\r\n");
        if (!model.lights[i][0]) continue;
        set_key(FORMAT("light:l%u", i), "intensity", "25");
        model.lights[i] = format_light(i, 25);
    }
    check_saved_file(&model);
    for (uint32_t step = 0; step < OBJECT_COUNT; step++) {
        const uint32_t i = scramble_index(step);
        call_formatted("delete", "{'targets': ['object:Crate (%u)']}", i);
        model.objects[i] = "";
        if (step % 16 == 0) check_saved_file(&model);
    }
    check_saved_file(&model);
    while (get_status()->can_undo) call_command("undo", NULL);
    check_saved_file(&original);
}

TEST(a_rename_finds_its_references_in_other_blocks_after_they_change) {
    file_model model = open_large_file();
    const char *name = "Crate (7)";
    for (uint32_t step = 0; step < OBJECT_COUNT; step += 8) {
        const uint32_t child = scramble_index(step);
        set_key(FORMAT("object:Crate (%u)", child), "parent", FORMAT("'%s'", name));
        const char *new_name = FORMAT("Caf\xc3\xa9 %u-%u", step, step);
        set_key(FORMAT("object:%s", name), "name", FORMAT("'%s'", new_name));
        name = new_name;
    }
    model.objects[7] = format_object(7, name, "");
    for (uint32_t step = 0; step < OBJECT_COUNT; step += 8) {
        const uint32_t child = scramble_index(step);
        model.objects[child] =
            format_object(child, FORMAT("Crate (%u)", child), FORMAT("parent = \"%s\"\r\n", name));
    }
    check_saved_file(&model);
}

TEST(a_prefab_placed_in_a_large_file_keeps_its_reference_to_a_renamed_object) {
    test_write("lamp.prefab.toml", BOX("post", "") LAMP "object = 'Crate (40)'\n");
    open_large_file();
    call_formatted("create", "{'name': 'a', 'value': {'prefab': 'lamp.prefab.toml'}}");
    call_formatted("create", "{'name': 'b', 'value': {'prefab': 'lamp.prefab.toml'}}");
    expect_error(PH_CONFLICT, "delete", "{'targets': ['object:Crate (40)']}");
    set_key("object:Crate (40)", "name", "'barrel'");
    assert_value("light:b/lamp", "object", "'barrel'");
}

TEST(a_rename_changes_a_large_scene_that_is_not_open) {
    file_model model = open_large_file();
    test_write("lamp.prefab.toml", BOX("post", ""));
    model.objects[3] = "\r\n[[object]]\r\nname = \"a\"\r\nprefab = \"lamp.prefab.toml\"\r\n";
    model.objects[30] = "\r\n[[object]]\r\nname = \"b\"\r\nprefab = \"lamp.prefab.toml\"\r\n";
    model.objects[60] = format_object(60, "flag", "parent = \"b/post\"\r\n");
    test_write("other.scene.toml", format_file(&model));
    call_formatted("open_prefab", "{'path': 'lamp.prefab.toml'}");
    set_key("object:post", "name", "'pole'");
    call_command("save", NULL);
    model.objects[60] = format_object(60, "flag", "parent = \"b/pole\"\r\n");
    assert_true(strcmp(read_file_text("other.scene.toml"), format_file(&model)) == 0);
}
