// The command table, and the validation and the reference that are generated from it.
#include "editor/rpc_client.h"
#include "examples/example_fixture.h"
#include "protocol/command_builder.h"

#include <playhead/viewport.h>

#include <unistd.h>

#define PAGE SOURCE_DIR "/docs/protocol.md"

enum { RPC_INVALID_PARAMS = -32602, RPC_REJECTED = -32000 };

static client open_client(void) {
    test_write("main.scene.toml", "[[object]]\nname = 'ball'\n");
    ph_problems problems = {0};
    ph_workbench *workbench =
        ph_workbench_open(&(ph_workbench_desc){.path = test_path("main.scene.toml")}, &problems);
    if (!workbench) FAIL("%s", problems.items[0].error.message);
    ph_problems_free(&problems);
    REQUIRE_OK(ph_workbench_listen(workbench, test_path("socket"), &test_error));
    return client_open(test_path("socket"), workbench);
}

static void close_client(client c) {
    ph_workbench_close(c.workbench);
    close(c.socket);
}

TEST(the_method_reference_is_current) {
    const command_result difference = run_command("\"$BUILD/tests/method_reference\" < '" PAGE
                                                  "' > made.md && diff '" PAGE "' made.md");
    if (difference.status != 0) FAIL("run `make docs`:\n%.2000s", difference.output);
}

TEST(every_default_is_a_valid_value_of_its_parameter) {
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        for (const parameter_desc *p = command_table[id].parameters; p->name; p++) {
            if (!p->default_json) continue;
            const command_desc c = {p->name, .parameters = (const parameter_desc[]){*p, {0}}};
            const ph_value params = command_add_defaults(&c, &(ph_value){0}, test_arena());
            REQUIRE(!p->required && get_value(&params, p->name).kind != PH_VALUE_NONE);
            REQUIRE_OK(command_check_types(&c, &params, &test_error));
            REQUIRE_OK(command_check_values(&c, &params, &test_error));
        }
    }
}

// The editor names these parameters at run time, so the compiler can't check them.
TEST(overlays_has_one_parameter_for_each_overlay) {
    const parameter_desc *parameters = command_table[COMMAND_OVERLAYS].parameters;
    for (ph_overlay overlay = 0; overlay < PH_OVERLAY_COUNT; overlay++)
        assert_string_equal(parameters[overlay].name, ph_overlay_name(overlay));
    assert_null(parameters[PH_OVERLAY_COUNT].name);
}

TEST(a_built_command_has_only_the_given_parameters) {
    const ph_command built = BUILD_COMMAND(test_arena(), play, .speed = ph_value_number(0.5),
                                           .paused = ph_value_bool(true));
    assert_string_equal(built.method, "play");
    assert_json(&built.params, "", "{'paused': true, 'speed': 0.5}");
}

TEST(a_rejected_parameter_has_a_stable_code_and_key) {
    static const struct {
        const char *method, *params;
        int rpc_code;
        const char *code, *key;
    } cases[] = {
        {"step", "{'ticks': 1.5}", RPC_INVALID_PARAMS, "wrong_type", "ticks"},
        {"step", "{'ticks': -1}", RPC_INVALID_PARAMS, "out_of_range", "ticks"},
        {"step", "{'revision': 1}", RPC_INVALID_PARAMS, "unknown_key", "revision"},
        {"status", "{'session': 'a'}", RPC_INVALID_PARAMS, "wrong_type", "session"},
        {"seek", "{'tick': null}", RPC_INVALID_PARAMS, "missing", "tick"},
        {"select", "{'targets': [1]}", RPC_INVALID_PARAMS, "wrong_type", "targets"},
        {"view", "{'at': 1}", RPC_INVALID_PARAMS, "wrong_type", "at"},
        {"view", "{'at': [1, 2]}", RPC_REJECTED, "wrong_type", "at"},
        {"pick", "{'at': [0, 'a']}", RPC_REJECTED, "wrong_type", "at"},
        {"pick", "{'at': [0, 0], 'aspect': 0}", RPC_REJECTED, "out_of_range", "aspect"},
        {"play", "{'speed': 17}", RPC_REJECTED, "out_of_range", "speed"},
        {"speed", "{'speed': 17}", RPC_REJECTED, "wrong_state", ""},
        {"marks", "{}", RPC_REJECTED, "wrong_state", ""},
        {"screenshot", "{'path': 'a.png', 'height': 0}", RPC_REJECTED, "out_of_range", "height"},
        {"select", "{'targets': [], 'mode': 'xor'}", RPC_REJECTED, "unknown_name", "mode"},
        {"files", "{'kind': ''}", RPC_REJECTED, "unknown_name", "kind"},
        {"subscribe", "{'topics': ['log', 'x']}", RPC_REJECTED, "unknown_name", "topics"},
        {"set", "{'target': 'camera', 'key': 'fov'}", RPC_REJECTED, "missing", "value"},
        {"edit", "{'edits': [{'target': 'camera'}]}", RPC_REJECTED, "wrong_type", "edits.0"},
        {"undo", "{'revision': 99}", RPC_REJECTED, "conflict", "revision"},
    };
    const client c = open_client();
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        const ph_value response = client_request(c, cases[i].method, cases[i].params);
        const ph_value error = get_value(&response, "error");
        assert_string_equal(get_text(&error, "data.code"), cases[i].code);
        assert_string_equal(get_text(&error, "data.key"), cases[i].key);
        assert_int_equal(get_value(&error, "code").integer, cases[i].rpc_code);
    }
    close_client(c);
}

TEST(a_null_or_empty_parameter_takes_its_default) {
    const client c = open_client();
    assert_json(client_call(c, "subscribe", "{'topics': null}"), "topics",
                "['status', 'scene', 'selection', 'log']");
    client_call(c, "subscribe", "{'topics': []}");
    assert_json(client_call(c, "create", "{'kind': '', 'name': 'a'}"), "targets", "['object:a']");
    client_call(c, "select", "{'targets': ['object:ball']}");
    assert_json(client_call(c, "select", "{'targets': ['object:a'], 'mode': ''}"), "",
                "['object:a']");
    assert_json(client_call(c, "methods", "{}"), "rename", "['target', 'name', 'revision']");
    close_client(c);
}
