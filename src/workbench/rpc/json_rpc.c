#include "workbench/rpc/json_rpc.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "workbench/workbench_state.h"

#include <playhead/json.h>

// More than the number of well-formed requests that fit in MAX_REQUEST_BYTES.
enum { MAX_BATCH_REQUESTS = 1 << 16 };

// The responses to an array of requests, which are sent as one array.
struct request_batch {
    uint32_t pending_count;
    ph_buffer responses; // the JSON array so far, without its closing bracket
};

ph_value rpc_describe_error(rpc_call *c, const ph_reply *reply) {
    const ph_error *error = reply->error;
    const ph_member known[] = {
        MEMBER("code", ph_value_text(ph_status_name(error->code))),
        MEMBER("file", text_or_null(error->file)),
        MEMBER("line", integer_or_null(error->place.line)),
        MEMBER("column", integer_or_null(error->place.column)),
        MEMBER("key", text_or_null(error->key)),
    };
    const uint32_t detail_count = reply->result.kind == PH_VALUE_TABLE ? reply->result.count : 0;
    ph_member *data = PH_ARENA_NEW(&c->arena, ph_member, PH_COUNT(known) + detail_count);
    uint32_t count = 0;
    for (size_t i = 0; i < PH_COUNT(known); i++) {
        if (known[i].value.kind != PH_VALUE_NONE) data[count++] = known[i];
    }
    for (uint32_t i = 0; i < detail_count; i++) data[count++] = reply->result.members[i];

    char message[PH_ERROR_TEXT_SIZE];
    text_format(message, sizeof message, "%s%s%s", error->key, error->key[0] ? ": " : "",
                error->message);
    return TABLE(&c->arena, MEMBER("code", ph_value_integer(c->code)),
                 MEMBER("message", ph_value_text(message)),
                 MEMBER("data", ph_value_table(data, count)));
}

static void write_line(connection *to, ph_buffer *line) {
    ph_buffer_append(line, "\n", 1);
    to->write(to->context, ph_buffer_bytes(line));
}

static void write_message(connection *to, const ph_member members[3]) {
    const ph_value message = ph_value_table(members, 3);
    to->out.size = 0;
    ph_json_write(&message, &to->out);
    write_line(to, &to->out);
}

void connection_notify(connection *to, const char *method, ph_value params) {
    write_message(to, (const ph_member[]){MEMBER("jsonrpc", ph_value_text("2.0")),
                                          MEMBER("method", ph_value_text(method)),
                                          MEMBER("params", params)});
}

static void write_response(rpc_call *c, ph_member outcome) {
    const ph_member members[] = {MEMBER("jsonrpc", ph_value_text("2.0")), MEMBER("id", c->id),
                                 outcome};
    if (!c->batch) {
        write_message(c->connection, members);
        return;
    }
    ph_buffer *responses = &c->batch->responses;
    const ph_value response = ph_value_table(members, PH_COUNT(members));
    ph_buffer_append(responses, responses->size == 0 ? "[" : ",", 1);
    ph_json_write(&response, responses);
}

// A batch of notifications has no response, not even an empty array.
static void finish_batch(connection *to, request_batch *batch) {
    if (batch->responses.size > 0) {
        ph_buffer_append(&batch->responses, "]", 1);
        write_line(to, &batch->responses);
    }
    ph_buffer_free(&batch->responses);
    free(batch);
}

static void finish_call(rpc_call *c, ph_member outcome) {
    if (!c->is_notification) write_response(c, outcome);
    if (c->batch && --c->batch->pending_count == 0) finish_batch(c->connection, c->batch);
    c->connection->pending_count--;
    ph_arena_free(&c->arena);
    free(c);
}

void rpc_succeed(rpc_call *c, ph_value result) {
    finish_call(c, (ph_member)MEMBER("result", result));
}

void rpc_fail(rpc_call *c, const ph_reply *reply) {
    finish_call(c, (ph_member)MEMBER("error", rpc_describe_error(c, reply)));
}

static void on_done(void *context, const ph_reply *reply) {
    rpc_call *c = context;
    // Notifications of a command's changes precede its response.
    subscriptions_notify(c->connection->workbench);
    if (reply->error) {
        if (c->is_notification)
            log_error(&c->connection->workbench->log, PH_FROM_EDITOR, PH_ERROR, reply->error);
        rpc_fail(c, reply);
        return;
    }
    if (c->subscribes) subscription_set(c->connection, ph_value_member(&reply->result, "topics"));
    rpc_succeed(c, reply->result);
}

static ph_status check_envelope(rpc_call *c, const ph_value *message, ph_error *err) {
    if (message->kind != PH_VALUE_TABLE) {
        return ph_error_set(err, PH_WRONG_TYPE, "a request is a JSON object");
    }
    const ph_value *id = ph_value_member(message, "id");
    if (id && (id->kind == PH_VALUE_BOOL || id->kind >= PH_VALUE_ARRAY)) {
        return ph_error_set(err, PH_WRONG_TYPE, "an id is a number or a string");
    }
    if (id) c->id = ph_value_copy(&c->arena, id);
    if (!text_equal(get_text(message, "jsonrpc"), "2.0")) {
        return ph_error_set(err, PH_MISSING, "a request needs \"jsonrpc\": \"2.0\"");
    }
    if (!get_text(message, "method")[0]) {
        return ph_error_set(err, PH_MISSING, "a request needs a \"method\", which is a string");
    }
    c->is_notification = !id;
    return PH_OK;
}

// On failure returns NULL, and `c->code` identifies the stage that failed.
static const command_desc *parse_request(rpc_call *c, const ph_value *message, ph_command *request,
                                         ph_error *err) {
    c->code = RPC_METHOD_NOT_FOUND;
    const command_desc *command = command_find_method(get_text(message, "method"), err);
    if (!command) return NULL;
    c->subscribes = command == &command_table[COMMAND_SUBSCRIBE];
    c->code = RPC_INVALID_PARAMS;
    request->params = get_value(message, "params");
    if (command_check_types(command, &request->params, err) != PH_OK) return NULL;
    c->code = RPC_REJECTED;
    return command;
}

static rpc_call *create_call(connection *from, request_batch *batch, rpc_code code) {
    rpc_call *c = HEAP_NEW(rpc_call, 1);
    *c = (rpc_call){.connection = from, .batch = batch, .code = code};
    from->pending_count++;
    return c;
}

static void queue_request(connection *from, request_batch *batch, const ph_value *message) {
    rpc_call *c = create_call(from, batch, RPC_INVALID_REQUEST);
    ph_command request = {.context = c, .done = on_done};
    ph_error err;
    const bool is_request = check_envelope(c, message, &err) == PH_OK;
    if (is_request && from->handle_call) {
        from->handle_call(c, message);
        return;
    }
    const command_desc *command = is_request ? parse_request(c, message, &request, &err) : NULL;
    if (command) {
        queue_add(from->workbench, &request, command);
    } else {
        queue_add_rejected(from->workbench, &request, &err);
    }
}

static void reject_line(connection *from, rpc_code code, const ph_error *err) {
    rpc_call *c = create_call(from, NULL, code);
    queue_add_rejected(from->workbench, &(ph_command){.context = c, .done = on_done}, err);
}

static void queue_batch(connection *from, const ph_value *requests) {
    if (requests->count == 0 || requests->count > MAX_BATCH_REQUESTS) {
        ph_error err;
        ph_error_set(&err, requests->count ? PH_TOO_BIG : PH_MISSING,
                     "got a batch of %u requests, expected 1 to %d", requests->count,
                     MAX_BATCH_REQUESTS);
        reject_line(from, RPC_INVALID_REQUEST, &err);
        return;
    }
    request_batch *batch = HEAP_NEW(request_batch, 1);
    batch->pending_count = requests->count;
    for (uint32_t i = 0; i < requests->count; i++) queue_request(from, batch, &requests->items[i]);
}

static void queue_line(connection *from) {
    ph_arena arena = {0};
    ph_value message;
    ph_error err;
    if (from->is_too_long) {
        ph_error_set(&err, PH_TOO_BIG, "a line may have %d bytes at most", MAX_REQUEST_BYTES);
        reject_line(from, RPC_INVALID_REQUEST, &err);
    } else if (ph_json_read(ph_buffer_bytes(&from->line), &arena, &message, &err) != PH_OK) {
        reject_line(from, RPC_PARSE_ERROR, &err);
    } else if (message.kind == PH_VALUE_ARRAY) {
        queue_batch(from, &message);
    } else {
        queue_request(from, NULL, &message);
    }
    ph_arena_free(&arena);
}

// Drops white space and a byte-order mark from the start of the line.
static void trim_start(ph_buffer *line) {
    size_t start = line->size >= 3 && memcmp(line->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (start < line->size && memchr(" \t\r", line->data[start], 3)) start++;
    if (start == 0) return;
    line->size -= start;
    memmove(line->data, line->data + start, line->size);
}

void connection_end(connection *from) {
    trim_start(&from->line);
    if (from->line.size == 0 && !from->is_too_long) return;
    queue_line(from);
    from->line.size = 0;
    from->is_too_long = false;
}

void connection_receive(connection *c, ph_bytes bytes) {
    for (size_t start = 0; start < bytes.size;) {
        const uint8_t *text = bytes.data + start;
        const uint8_t *newline = memchr(text, '\n', bytes.size - start);
        const size_t size = newline ? (size_t)(newline - text) : bytes.size - start;
        c->is_too_long |= c->line.size + size > MAX_REQUEST_BYTES;
        if (!c->is_too_long) ph_buffer_append(&c->line, text, size);
        if (newline) connection_end(c);
        start += size + 1;
    }
}

void connection_free(connection *c) {
    ph_buffer_free(&c->line);
    ph_buffer_free(&c->out);
}
