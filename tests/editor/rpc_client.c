#include "editor/rpc_client.h"

#include "base/strings.h"
#include "player/child_process.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { TIMEOUT_MS = 60000 };

ph_value parse_quoted_json(const char *text) {
    return parse_json(to_double_quotes(text), strlen(text));
}

client client_open(const char *path, ph_workbench *workbench) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    TEXT_COPY(address.sun_path, path);
    const client c = {socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), workbench};
    REQUIRE(c.socket >= 0 &&
            connect(c.socket, (const struct sockaddr *)&address, sizeof address) == 0);
    return c;
}

void client_write(client c, const char *text) {
    REQUIRE(send(c.socket, to_double_quotes(text), strlen(text), MSG_NOSIGNAL) ==
            (ssize_t)strlen(text));
}

static void wait_until_readable(client c) {
    struct pollfd poll_entries[] = {
        {c.socket, POLLIN, 0},
        {c.workbench ? ph_workbench_descriptor(c.workbench) : -1, POLLIN, 0}};
    while (!poll_entries[0].revents) {
        if (c.workbench) ph_workbench_pump(c.workbench);
        const int timeout = c.workbench ? ph_workbench_timeout_ms(c.workbench) : -1;
        const int ready =
            poll(poll_entries, PH_COUNT(poll_entries), timeout < 0 ? TIMEOUT_MS : timeout);
        if (ready == 0 && timeout < 0) FAIL("the editor does not answer");
    }
}

ph_value client_read(client c) {
    ph_buffer line = {0};
    for (const char *newline = NULL; !newline;) {
        wait_until_readable(c);
        char bytes[4096];
        const ssize_t available = recv(c.socket, bytes, sizeof bytes, MSG_PEEK);
        if (available <= 0) FAIL("the editor closed the connection");
        newline = memchr(bytes, '\n', (size_t)available);
        const ssize_t size = newline ? newline - bytes + 1 : available;
        REQUIRE(read(c.socket, ph_buffer_extend(&line, (size_t)size), (size_t)size) == size);
    }
    const ph_value message = parse_json((const char *)line.data, line.size);
    ph_buffer_free(&line);
    return message;
}

ph_value client_request(client c, const char *method, const char *params) {
    client_write(c, ph_arena_format(test_arena(),
                                    "{'jsonrpc': '2.0', 'id': 1, 'method': '%s', 'params': %s}\n",
                                    method, params));
    const ph_value response = client_read(c);
    assert_json(&response, "id", "1");
    return response;
}

const ph_value *client_call(client c, const char *method, const char *params) {
    const ph_value response = client_request(c, method, params);
    const ph_value *error_message = ph_value_at(&response, "error.message");
    if (error_message) FAIL("%s %s: %s", method, params, error_message->text);
    return ph_value_member(&response, "result");
}

bool json_equals(const ph_value *value, const char *dotted_key, const char *expected) {
    const ph_value *found = ph_value_at(value, dotted_key),
                   expected_value = parse_quoted_json(expected);
    return found && ph_value_equal(found, &expected_value);
}

void check_json_at(const char *file, int line, const ph_value *value, const char *key,
                   const char *expected) {
    if (json_equals(value, key, expected)) return;
    const ph_value *found = ph_value_at(value, key);
    test_fail(file, line, "\"%s\" should be %s, and %s %s", key, expected,
              found ? "is" : "is missing from", format_json(found ? *found : *value));
}
