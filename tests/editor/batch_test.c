// JSON-RPC batches, through the socket.
#include "editor/rpc_client.h"

#include <unistd.h>

#define REQUEST(id, method) "{'jsonrpc': '2.0', 'id': " id ", 'method': '" method "'}"
#define NOTIFICATION(method) "{'jsonrpc': '2.0', 'method': '" method "'}"

static client open_client(void) {
    const ph_workbench_desc desc = {.path = test_write("main.scene.toml", "")};
    ph_problems problems = {0};
    ph_workbench *workbench = ph_workbench_open(&desc, &problems);
    ph_problems_free(&problems);
    REQUIRE(workbench);
    REQUIRE_OK(ph_workbench_listen(workbench, test_path("socket"), &test_error));
    return client_open(test_path("socket"), workbench);
}

static void close_client(client c) {
    ph_workbench_close(c.workbench);
    close(c.socket);
}

static ph_value exchange_line(client c, const char *line) {
    client_write(c, ph_arena_format(test_arena(), "%s\n", line));
    return client_read(c);
}

TEST(a_batch_runs_in_order_and_gets_one_array_without_its_notifications) {
    const client c = open_client();
    // clang-format off
    const ph_value responses = exchange_line(c,
        "[" NOTIFICATION("play") "," REQUEST("'a'", "pause") ", 1, " NOTIFICATION("unknown") ","
        REQUEST("7", "unknown") ", [], " REQUEST("null", "stop") "]");
    // clang-format on
    REQUIRE(responses.kind == PH_VALUE_ARRAY);
    assert_int_equal(responses.count, 5);
    assert_json(&responses, "0.id", "'a'");
    assert_json(&responses, "0.result.state", "'paused'");
    assert_json(&responses, "1.id", "null");
    assert_json(&responses, "1.error.code", "-32600");
    assert_json(&responses, "2.id", "7");
    assert_json(&responses, "2.error.code", "-32601");
    assert_json(&responses, "3.error.code", "-32600");
    assert_json(&responses, "4.result.state", "'editing'");
    close_client(c);
}

TEST(an_empty_or_malformed_batch_gets_a_single_error) {
    const client c = open_client();
    const ph_value empty = exchange_line(c, "[]");
    assert_json(&empty, "error.code", "-32600");
    assert_json(&empty, "id", "null");
    const ph_value malformed = exchange_line(c, "[" REQUEST("1", "status") ", {");
    assert_json(&malformed, "error.code", "-32700");
    close_client(c);
}

TEST(a_batch_of_notifications_gets_no_response) {
    const client c = open_client();
    client_write(c, "[" NOTIFICATION("play") "," NOTIFICATION("pause") "]\n");
    assert_json(client_call(c, "get", "{'target': 'camera', 'key': 'fov'}"), "", "40");
    assert_json(client_call(c, "status", "{}"), "state", "'paused'");
    close_client(c);
}
