// The commands behind the panels, through the socket, with no window.
#include "base/value_literals.h"
#include "editor/rpc_client.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static const char project[] =
    "[project]\nscene = 'main.scene.toml'\n"
    "[tunables.jump]\ntype = 'float'\ndefault = 2\nmin = 1\nmax = 4\ngroup = 'moves'\n"
    "[tunables.lives]\ntype = 'int'\ndefault = 3\n"
    "[tunables.dash]\ntype = 'bool'\ndefault = true\ngroup = 'moves'\n";

static const char scene[] =
    "[materials.clay]\nroughness = 0.9\n"
    "[[object]]\nname = 'tree'\n"
    "[[object]]\nname = 'ball'\nmesh = 'sphere'\nat = [0, 9, 0]\ntags = ['toy']\n"
    "body = { shape = 'sphere' }\ncomponents.coin = { worth = 5 }\n"
    "[[object]]\nname = 'bough'\nparent = 'tree'\nmesh = 'box'\nat = [1, 2, 3]\n"
    "[[object]]\nname = 'leaf'\nparent = 'bough'\nhidden = true\n"
    "[[object]]\nname = 'root'\nparent = 'tree'\n"
    "[[object]]\nname = 'hut'\nprefab = 'pieces/hut.prefab.toml'\n";

static ph_workbench *open_workbench(void) {
    test_write("project.toml", project);
    test_write("main.scene.toml", scene);
    test_write("pieces/hut.prefab.toml", "[[object]]\nname = 'door'\n");
    ph_problems problems = {0};
    ph_workbench *workbench =
        ph_workbench_open(&(ph_workbench_desc){.path = test_directory()}, &problems);
    if (!workbench) FAIL("%s", problems.items[0].error.message);
    ph_problems_free(&problems);
    return workbench;
}

static client open_client(void) {
    ph_workbench *workbench = open_workbench();
    REQUIRE_OK(ph_workbench_listen(workbench, test_path("socket"), &test_error));
    return client_open(test_path("socket"), workbench);
}

static void close_client(client c) {
    ph_workbench_close(c.workbench);
    close(c.socket);
}

// Returns the rows' names, each prefixed with one dot per level of depth.
static const char *format_outline(client c, const char *params) {
    const ph_value rows = get_array(client_call(c, "outline", params), "rows");
    const char *text = "";
    for (uint32_t i = 0; i < rows.count; i++) {
        text = ph_arena_format(test_arena(), "%s%s%.*s%s", text, i ? " " : "",
                               (int)get_count_or(&rows.items[i], "depth", 0), "...",
                               get_text(&rows.items[i], "name"));
    }
    return text;
}

// Returns NULL if no row matches.
static const ph_value *find_row(const ph_value *form, const char *key, const char *path) {
    const ph_value sections = get_array(form, "sections");
    for (uint32_t s = 0; s < sections.count; s++) {
        const ph_value rows = get_array(&sections.items[s], "rows");
        for (const ph_value *row = rows.items; row < rows.items + rows.count; row++) {
            if (!strcmp(get_text(row, "key"), key) && !strcmp(get_text(row, "path"), path))
                return row;
        }
    }
    return NULL;
}

static void assert_rejected(client c, const char *method, const char *params, const char *code) {
    const ph_value response = client_request(c, method, params);
    assert_string_equal(get_text(&response, "error.data.code"), code);
}

TEST(an_outline_gives_the_rows_requested_of_what_is_open) {
    const client c = open_client();
    assert_string_equal(format_outline(c, "{}"), "tree ball hut");
    assert_string_equal(format_outline(c, "{'open': ['bough', 'gone']}"), "tree ball hut");
    assert_string_equal(format_outline(c, "{'open': ['hut', 'bough', 'tree']}"),
                        "tree .bough ..leaf .root ball hut .hut/door");
    assert_string_equal(format_outline(c, "{'open': ['tree'], 'first': 2, 'count': 2}"),
                        ".root ball");
    assert_string_equal(format_outline(c, "{'first': 99}"), "");
    assert_string_equal(format_outline(c, "{'search': 'OO'}"), "root hut/door");
    assert_string_equal(format_outline(c, "{'search': 'tag:toy'}"), "ball");

    const ph_value *revealed = client_call(c, "outline", "{'reveal': 'leaf'}");
    assert_json(revealed, "total", "6");
    assert_json(revealed, "revealed", "{'row': 2, 'ancestors': ['bough', 'tree']}");
    assert_json(revealed, "rows.2",
                "{'name': 'leaf', 'depth': 2, 'kind': 'empty', 'open': null, 'hidden': true}");
    assert_json(revealed, "rows.4.kind", "'body'");
    assert_json(revealed, "rows.5.kind", "'prefab'");
    assert_rejected(c, "outline", "{'open': [1]}", "wrong_type");
    close_client(c);
}

TEST(the_panels_follow_the_running_world_and_change_no_hash) {
    const client c = open_client();
    client_call(c, "select", "{'targets': ['object:ball']}");
    client_call(c, "play", "{'paused': true}");
    assert_string_equal(format_outline(c, "{}"), "tree ball hut");
    client_call(c, "spawn", "{'object': {'name': 'new'}}");
    client_call(c, "destroy", "{'name': 'tree'}");
    const char *hash = get_text(client_call(c, "step", "{'ticks': 30}"), "hash");
    const uint64_t log_end = ph_workbench_log_end(c.workbench);

    assert_string_equal(format_outline(c, "{}"), "ball hut new");
    REQUIRE(get_number_or(find_row(client_call(c, "inspect", "{}"), "at", ""), "values.0.1", 9) <
            8);
    assert_json(client_call(c, "inspect", "{'targets': ['object:leaf', 'state']}"), "targets",
                "[]");
    client_call(c, "tunables", "{}");
    assert_string_equal(get_text(client_call(c, "status", "{}"), "hash"), hash);
    assert_int_equal(ph_workbench_log_end(c.workbench), log_end);

    client_call(c, "stop", "{}");
    assert_string_equal(format_outline(c, "{}"), "tree ball hut");
    assert_json(find_row(client_call(c, "inspect", "{}"), "at", ""), "values", "[[0, 9, 0]]");
    close_client(c);
}

TEST(an_inspection_describes_each_key_that_counts) {
    const client c = open_client();
    const ph_value *ball = client_call(c, "inspect", "{'targets': ['object:ball']}");
    assert_json(find_row(ball, "body.restitution", ""), "",
                "{'key': 'body.restitution', 'label': 'restitution', 'depth': 0, 'kind': 'number',"
                " 'live': true, 'min': 0, 'max': 1, 'initial': 0, 'values': [0]}");
    assert_json(find_row(ball, "body.kind", ""), "options", "['dynamic', 'kinematic', 'fixed']");
    assert_json(find_row(ball, "material", ""), "refers_to", "'material'");
    assert_json(find_row(ball, "tags", "0"), "values", "['toy']");
    assert_json(find_row(ball, "components.coin.worth", ""), "values", "[5]");
    REQUIRE(find_row(ball, "body.radius", "") && !find_row(ball, "body.half", ""));
    assert_json(ball, "addable.0", "{'title': 'trigger', 'key': 'trigger'}");

    const ph_value *both =
        client_call(c, "inspect", "{'targets': ['camera', 'object:ball', 'object:bough']}");
    assert_json(both, "targets", "['object:ball', 'object:bough']");
    assert_json(find_row(both, "at", ""), "values", "[[0, 9, 0], [1, 2, 3]]");
    REQUIRE(!find_row(both, "body.kind", ""));

    assert_json(
        find_row(client_call(c, "inspect", "{'targets': ['material:clay']}"), "roughness", ""),
        "values", "[0.9]");
    assert_json(find_row(client_call(c, "inspect", "{'targets': ['physics']}"), "rate", ""), "live",
                "false");
    close_client(c);
}

TEST(tunables_come_by_group) {
    const client c = open_client();
    const ph_value *tunables = client_call(c, "tunables", "{}");
    assert_json(tunables, "sections.0.title", "''");
    assert_json(tunables, "sections.0.rows.0.kind", "'integer'");
    assert_json(tunables, "sections.1.title", "'moves'");
    assert_json(tunables, "sections.1.rows.1",
                "{'target': 'tunable:jump', 'key': 'value', 'label': 'jump', 'depth': 0,"
                " 'kind': 'number', 'live': true, 'min': 1, 'max': 4, 'values': [2]}");
    assert_json(tunables, "sections.1.rows.0.values", "[true]");
    close_client(c);
}

TEST(a_selection_keeps_its_order_and_holds_each_target_once) {
    const client c = open_client();
    assert_json(client_call(c, "select", "{'targets': ['b', 'a', 'b']}"), "", "['b', 'a']");
    assert_json(client_call(c, "select", "{'targets': ['c', 'b'], 'mode': 'add'}"), "",
                "['a', 'c', 'b']");
    assert_json(client_call(c, "select", "{'targets': ['c', 'd'], 'mode': 'toggle'}"), "",
                "['a', 'b', 'd']");
    assert_json(client_call(c, "select", "{'targets': ['a', 'e'], 'mode': 'remove'}"), "",
                "['b', 'd']");
    assert_rejected(c, "select", "{'targets': [], 'mode': 'all'}", "unknown_name");
    REQUIRE(ph_workbench_is_selected(c.workbench, "d") &&
            !ph_workbench_is_selected(c.workbench, "a"));
    close_client(c);
}

TEST(names_and_files_list_what_can_be_chosen) {
    const client c = open_client();
    test_write("build/CMakeCache.txt", "");
    test_write("build/copy.prefab.toml", "");
    test_write(".hidden/old.prefab.toml", "");
    test_write("art/Rock.GLB", "");
    assert_json(client_call(c, "files", "{'kind': 'prefab'}"), "", "['pieces/hut.prefab.toml']");
    assert_json(client_call(c, "files", "{'kind': 'model'}"), "", "['art/Rock.GLB']");
    assert_json(client_call(c, "names", "{'kind': 'material'}"), "", "['clay']");
    assert_rejected(c, "files", "{'kind': 'song'}", "unknown_name");
    assert_rejected(c, "names", "{'kind': 'materal'}", "unknown_name");
    close_client(c);
}

TEST(a_speed_is_for_a_play_and_has_a_range) {
    const client c = open_client();
    assert_rejected(c, "speed", "{'speed': 2}", "wrong_state");
    assert_rejected(c, "play", "{'speed': 0}", "out_of_range");
    assert_json(client_call(c, "play", "{'speed': 0.25}"), "speed", "0.25");
    assert_rejected(c, "speed", "{'speed': 17}", "out_of_range");
    assert_json(client_call(c, "speed", "{'speed': 1.5}"), "speed", "1.5");
    assert_json(client_call(c, "speed", "{'speed': 16}"), "state", "'playing'");
    close_client(c);
}

static void assert_notified(client c, const char *method, const char *key, const char *expected) {
    const ph_value message = client_read(c);
    assert_string_equal(get_text(&message, "method"), method);
    assert_json(ph_value_member(&message, "params"), key, expected);
}

TEST(only_a_subscriber_receives_what_changed) {
    const client actor = open_client(),
                 subscriber = client_open(test_path("socket"), actor.workbench);
    assert_rejected(subscriber, "subscribe", "{'topics': ['weather']}", "unknown_name");
    client_call(actor, "play", "{'paused': true}");
    client_call(subscriber, "subscribe", "{'topics': ['selection', 'log']}");
    client_call(actor, "select", "{'targets': ['sky']}");
    assert_notified(subscriber, "selection", "targets", "['sky']");
    client_write(actor, "{'jsonrpc': '2.0', 'method': 'destroy', 'params': {'name': 'nobody'}}\n");
    assert_notified(subscriber, "log", "severity", "'error'");

    client_call(subscriber, "subscribe", "{'topics': ['status', 'tick']}");
    client_call(actor, "step", "{}");
    assert_notified(subscriber, "status", "tick", "1");
    assert_notified(subscriber, "tick", "tick", "1");
    client_call(actor, "stop", "{}");
    assert_notified(subscriber, "status", "state", "'editing'");
    assert_notified(subscriber, "tick", "tick", "0");

    client_call(subscriber, "subscribe", "{'topics': ['scene']}");
    client_call(actor, "open", "{}");
    assert_notified(subscriber, "scene", "file", "'main.scene.toml'");
    close(subscriber.socket);
    client_call(actor, "open", "{}");
    close_client(actor);
}

TEST(a_client_may_send_malformed_data_or_disconnect_at_any_time) {
    const client c = open_client(), disconnecting = client_open(test_path("socket"), c.workbench);
    client_write(
        disconnecting,
        "{'jsonrpc': '2.0', 'id': 1, 'method': 'select', 'params': {'targets': ['sun']}}\n{'js");
    close(disconnecting.socket);
    while (!ph_workbench_is_selected(c.workbench, "sun")) ph_workbench_wait(c.workbench);

    client_write(c, "not json\n{'jsonrpc': '2.0', 'id': 2, 'method': 'selection'}");
    shutdown(c.socket, SHUT_WR);
    const ph_value error_response = client_read(c), response = client_read(c);
    assert_json(&error_response, "error.code", "-32700");
    assert_json(&response, "result", "['sun']");
    close_client(c);
}

TEST(the_socket_is_its_owners_alone_and_replaces_only_a_dead_one) {
    const mode_t mask = umask(0);
    const client c = open_client();
    umask(mask);
    struct stat info;
    REQUIRE(stat(test_path("socket"), &info) == 0 && (info.st_mode & 0777) == 0600);

    ph_workbench *second = open_workbench();
    assert_int_equal(ph_workbench_listen(second, test_path("socket"), NULL), PH_CONFLICT);
    assert_int_equal(ph_workbench_listen(second, test_path("project.toml"), NULL), PH_CONFLICT);
    assert_string_equal((const char *)test_read(test_path("project.toml")).data, project);
    assert_int_equal(ph_workbench_listen(second, test_path("no/folder"), NULL), PH_UNWRITABLE);

    // The hard link remains as a stale socket, like that of a killed editor.
    REQUIRE(link(test_path("socket"), test_path("left")) == 0);
    close_client(c);
    REQUIRE(access(test_path("socket"), F_OK) != 0);
    REQUIRE_OK(ph_workbench_listen(second, test_path("left"), &test_error));
    ph_workbench_close(second);
}
