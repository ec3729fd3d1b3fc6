// `playhead mcp`, spoken to as a client does.
#include "base/value_literals.h"
#include "workbench/workbench_fixture.h"

#define META(version)                                                                              \
    "'_meta': {'io.modelcontextprotocol/protocolVersion': '" version "', "                         \
    "'io.modelcontextprotocol/clientCapabilities': {}}"

static const char *script = "";

static void add_line(const char *line) {
    script = ph_arena_format(test_arena(), "%s%s\n", script, to_double_quotes(line));
}

static void add_request(const char *id, const char *method, const char *params) {
    add_line(ph_arena_format(test_arena(),
                             "{'jsonrpc': '2.0', 'id': '%s', 'method': '%s', 'params': %s}", id,
                             method, params));
}

static void add_call(const char *id, const char *tool, const char *arguments) {
    add_request(id, "tools/call",
                ph_arena_format(test_arena(), "{'name': '%s', 'arguments': %s}", tool, arguments));
}

// Runs the script in the box project. Returns a table of the responses by id.
static ph_value run_script(void) {
    write_box_project(NULL);
    test_write("script", script);
    script = "";
    const char *line =
        "cd \"$1\" && mkdir -p tmp && TMPDIR=$1/tmp exec \"$2/bin/playhead\" mcp <script";
    assert_int_equal(
        child_wait(child_start("mcp", ARGV("sh", "-c", line, "sh", test_directory(), BINARY_DIR))),
        0);
    ph_value responses = ph_value_table(NULL, 0);
    for (const char *next = child_read_stdout("mcp"); *next; next = strchr(next, '\n') + 1) {
        const ph_value response = parse_json(next, strcspn(next, "\n"));
        responses = table_with(test_arena(), responses,
                               (ph_member)MEMBER(get_text(&response, "id"), response));
    }
    return responses;
}

static void assert_json_at(const ph_value *value, const char *key, const char *expected) {
    const ph_value actual = get_value(value, key);
    const ph_value parsed = parse_json(to_double_quotes(expected), strlen(expected));
    if (!ph_value_equal(&actual, &parsed))
        FAIL("%s: got %s, expected %s", key, format_json(actual), expected);
}

TEST(a_client_of_either_era_agrees_on_a_version) {
    add_request("known", "initialize", "{'protocolVersion': '2025-03-26', 'capabilities': {}}");
    add_line("{'jsonrpc': '2.0', 'method': 'notifications/initialized'}");
    add_request("unknown", "initialize", "{'protocolVersion': '1999-01-01', 'capabilities': {}}");
    add_request("ping", "ping", "{}");
    add_request("discover", "server/discover", "{" META("2026-07-28") "}");
    add_request("future", "tools/list", "{" META("2099-01-01") "}");
    add_request("command", "status", "{}");
    const ph_value responses = run_script();
    assert_int_equal(responses.count, 6);
    assert_json_at(&responses, "known.result.protocolVersion", "'2025-03-26'");
    assert_json_at(&responses, "known.result.capabilities", "{'tools': {}}");
    assert_json_at(&responses, "unknown.result.protocolVersion", "'2025-11-25'");
    assert_json_at(&responses, "ping.result", "{}");
    assert_json_at(&responses, "discover.result.supportedVersions.0", "'2026-07-28'");
    assert_json_at(&responses, "discover.result.resultType", "'complete'");
    assert_json_at(&responses, "future.error.code", "-32022");
    assert_json_at(&responses, "future.error.data.requested", "'2099-01-01'");
    assert_json_at(&responses, "command.error.code", "-32601");
}

TEST(each_command_is_a_tool_with_the_schema_of_its_parameters) {
    add_request("list", "tools/list", "{}");
    add_call("methods", "methods", "{}");
    const ph_value responses = run_script();
    const ph_value listed = get_array(&responses, "list.result.tools");
    ph_value tools = ph_value_table(NULL, 0);
    for (const ph_value *tool = listed.items; tool != listed.items + listed.count; tool++)
        tools = table_with(test_arena(), tools, (ph_member)MEMBER(get_text(tool, "name"), *tool));

    ph_value methods = get_value(&responses, "methods.result.structuredContent");
    methods = table_without(test_arena(), methods, "subscribe");
    methods = table_without(test_arena(), methods, "preferences");
    assert_int_equal(tools.count, methods.count);
    for (const ph_member *m = methods.members; m != methods.members + methods.count; m++) {
        const ph_value properties =
            get_value(ph_value_member(&tools, m->key), "inputSchema.properties");
        assert_int_equal(properties.count, m->value.count);
        for (uint32_t i = 0; i < properties.count; i++) {
            assert_string_equal(properties.members[i].key, m->value.items[i].text);
            assert_non_null(ph_value_member(&properties.members[i].value, "type"));
        }
    }
    assert_json_at(&tools, "step.inputSchema",
                   "{'type': 'object', 'required': [], 'additionalProperties': false, "
                   "'properties': {'ticks': {'type': 'integer', 'minimum': 0, 'default': 1}}}");
    assert_json_at(&tools, "set.inputSchema.required", "['target', 'value']");
    assert_json_at(&tools, "speed.inputSchema.properties.speed.maximum", "16");
    assert_json_at(&tools, "select.inputSchema.properties.mode.enum.1", "'add'");
    assert_json_at(&tools, "get.annotations.readOnlyHint", "true");
    assert_json_at(&tools, "save.annotations.readOnlyHint", "false");
}

TEST(tools_play_inspect_and_rewind) {
    add_call("play", "play", "{'paused': true}");
    add_call("early", "step", "{'ticks': 10}");
    add_call("late", "step", "{'ticks': 50}");
    add_call("back", "seek", "{'tick': 10}");
    add_call("scale", "get", "{'target': 'object:floor', 'key': 'scale'}");
    add_call("rejected", "seek", "{'tick': 99}");
    add_call("mistyped", "step", "{'ticks': 'x'}");
    add_call("unknown", "fly", "{}");
    add_call("malformed", "step", "[1]");
    const ph_value responses = run_script();
    assert_json_at(&responses, "late.result.structuredContent.tick", "60");
    assert_json_at(&responses, "back.result.isError", "false");
    assert_string_equal(require_text_at(&responses, "back.result.structuredContent.hash"),
                        require_text_at(&responses, "early.result.structuredContent.hash"));
    const char *scale = require_text_at(&responses, "scale.result.content.0.text");
    const ph_value parsed_scale = parse_json(scale, strlen(scale));
    assert_json_at(&parsed_scale, "", "[8, 1, 8]");
    assert_null(ph_value_at(&responses, "scale.result.structuredContent"));
    assert_json_at(&responses, "rejected.result.isError", "true");
    assert_json_at(&responses, "rejected.result.structuredContent.code", "'out_of_range'");
    assert_contains(require_text_at(&responses, "mistyped.result.content.0.text"), "whole number");
    assert_json_at(&responses, "unknown.error.code", "-32602");
    assert_json_at(&responses, "malformed.error.code", "-32602");
}

TEST(a_screenshot_is_an_image_and_leaves_only_a_file_that_was_named) {
    add_call("unnamed", "screenshot", "{'width': 64, 'height': 48}");
    add_call("named", "screenshot", "{'path': 'named.png', 'width': 64, 'height': 48}");
    add_call("rejected", "screenshot", "{'width': 0}");
    const ph_value responses = run_script();
    assert_json_at(&responses, "unnamed.result.content.1.mimeType", "'image/png'");
    assert_int_equal(get_array(&responses, "rejected.result.content").count, 1);
    assert_int_equal(count_all_files(test_path("tmp")), 0);
    assert_int_equal(
        child_wait(child_start("encoded", ARGV("base64", "-w0", test_path("named.png")))), 0);
    assert_string_equal(require_text_at(&responses, "named.result.content.1.data"),
                        child_read_stdout("encoded"));
    assert_string_equal(require_text_at(&responses, "unnamed.result.content.1.data"),
                        child_read_stdout("encoded"));
}

TEST(a_cancelled_call_does_not_run_and_gets_no_response) {
    add_call("play", "play", "{'paused': true}");
    add_call("cancelled", "step", "{'ticks': 5}");
    add_line("{'jsonrpc': '2.0', 'method': 'notifications/cancelled', "
             "'params': {'requestId': 'cancelled'}}");
    add_call("step", "step", "{}");
    const ph_value responses = run_script();
    assert_int_equal(responses.count, 2);
    assert_json_at(&responses, "step.result.structuredContent.tick", "1");
}

TEST(unsaved_changes_and_pending_edits_outlast_a_client_that_exits) {
    add_call("set", "set", "{'target': 'object:box', 'key': 'hidden', 'value': true}");
    add_call("play", "play", "{'paused': true}");
    add_call("live", "set", "{'target': 'object:box', 'key': 'scale', 'value': 2}");
    run_script();
    add_call("status", "status", "{}");
    add_call("get", "get", "{'target': 'object:box', 'key': 'hidden'}");
    const ph_value responses = run_script();
    assert_json_at(&responses, "status.result.structuredContent.pending", "1");
    assert_json_at(&responses, "get.result.content.0.text", "'true'");
}
