#include "workbench/rpc/mcp_tools.h"

#include "base/located_error.h"
#include "base/strings.h"
#include "platform/file_io.h"
#include "protocol/command_schema.h"
#include "workbench/workbench_state.h"

#include <playhead/json.h>

typedef struct tool_call {
    rpc_call *call;
    mcp_callback *callback;
    const char *image_path;          // of a screenshot, or NULL
    const char *temporary_directory; // that holds the image if the call named no path, or NULL
} tool_call;

// The protocol has no place for the notifications that `subscribe` starts, and only the user
// may choose the programs that `preferences` names.
static bool is_tool(const command_desc *c) {
    return c != &command_table[COMMAND_SUBSCRIBE] && c != &command_table[COMMAND_PREFERENCES];
}

static bool returns_image(const command_desc *c) { return c == &command_table[COMMAND_SCREENSHOT]; }

// Descriptions

static ph_value describe_tool(const command_desc *c, ph_arena *arena) {
    ph_value schema = command_make_schema(c, arena);
    const char *note = c->requires_play ? " Needs a play." : "";
    if (returns_image(c)) {
        schema = table_with(arena, schema, (ph_member)MEMBER("required", ph_value_array(NULL, 0)));
        note = " Returns the image too; without `path` it keeps no file.";
    }
    const ph_value annotations =
        TABLE(arena, MEMBER("readOnlyHint", ph_value_bool(c->mutates == MUTATES_NOTHING)),
              MEMBER("openWorldHint", ph_value_bool(false)));
    return TABLE(
        arena, MEMBER("name", ph_value_text(c->method)),
        MEMBER("description", ph_value_text(ph_arena_format(arena, "%s.%s", c->summary, note))),
        MEMBER("inputSchema", schema), MEMBER("annotations", annotations));
}

ph_value mcp_list_tools(ph_arena *arena) {
    value_list tools = {0};
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        if (is_tool(&command_table[id]))
            ARRAY_PUSH(tools, describe_tool(&command_table[id], arena));
    }
    return list_finish(&tools, arena);
}

// Results

static const char *encode_base64(ph_bytes bytes, ph_arena *arena) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *const text = PH_ARENA_NEW(arena, char, (bytes.size + 2) / 3 * 4 + 1);
    char *out = text;
    for (size_t start = 0; start < bytes.size; start += 3) {
        const size_t count = PH_MIN(bytes.size - start, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++) group |= (uint32_t)bytes.data[start + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            *out++ = (char)(i <= count ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
    *out = '\0';
    return text;
}

static ph_status read_image_block(const char *path, ph_arena *arena, ph_value *block,
                                  ph_error *err) {
    ph_bytes png;
    const ph_status status = os_map_file(path, &png, err);
    if (status != PH_OK) return status;
    *block = TABLE(arena, MEMBER("type", ph_value_text("image")),
                   MEMBER("mimeType", ph_value_text("image/png")),
                   MEMBER("data", ph_value_text(encode_base64(png, arena))));
    os_unmap_file(png);
    return PH_OK;
}

static ph_value make_text_block(const ph_value *value, ph_arena *arena) {
    ph_buffer json = {0};
    ph_json_write(value, &json);
    const char *text = ph_arena_text(arena, (const char *)json.data, json.size);
    ph_buffer_free(&json);
    return TABLE(arena, MEMBER("type", ph_value_text("text")), MEMBER("text", ph_value_text(text)));
}

// The error object's `data`, with its `message`.
static ph_value describe_rejection(rpc_call *call, const ph_reply *reply) {
    const ph_value error = rpc_describe_error(call, reply);
    return table_with(&call->arena, get_value(&error, "data"),
                      (ph_member)MEMBER("message", get_value(&error, "message")));
}

static void on_done(void *context, const ph_reply *command_reply) {
    const tool_call *tool = context;
    ph_arena *arena = &tool->call->arena;
    ph_reply reply = *command_reply;
    ph_value blocks[2] = {0};
    ph_error err;
    if (tool->image_path && !reply.error &&
        read_image_block(tool->image_path, arena, &blocks[1], &err) != PH_OK)
        reply = (ph_reply){.error = &err};
    if (tool->temporary_directory) os_remove(tool->temporary_directory);

    const ph_value outcome = reply.error ? describe_rejection(tool->call, &reply) : reply.result;
    blocks[0] = make_text_block(&outcome, arena);
    const ph_member members[] = {
        MEMBER("content", ph_value_array(blocks, blocks[1].kind == PH_VALUE_NONE ? 1 : 2)),
        MEMBER("isError", ph_value_bool(reply.error != NULL)),
        MEMBER("structuredContent", outcome),
    };
    // Until version 2026-07-28, structured content must be an object.
    tool->callback(tool->call, ph_value_table(members, outcome.kind == PH_VALUE_TABLE ? 3 : 2));
}

// Calls

// Gives `arguments` a temporary `path` if they have none.
static ph_status choose_image_path(tool_call *tool, ph_value *arguments, ph_error *err) {
    ph_arena *arena = &tool->call->arena;
    if (get_value(arguments, "path").kind == PH_VALUE_NONE) {
        tool->temporary_directory = os_create_temporary_directory(arena, err);
        if (!tool->temporary_directory) return err->code;
        const char *path = ph_arena_format(arena, "%s/screenshot.png", tool->temporary_directory);
        *arguments = table_with(arena, *arguments, (ph_member)MEMBER("path", ph_value_text(path)));
    }
    tool->image_path = ph_arena_format(arena, "%s", get_text(arguments, "path"));
    return PH_OK;
}

ph_status mcp_call_tool(rpc_call *call, const ph_value *params, mcp_callback *callback,
                        ph_error *err) {
    const command_desc *c = command_find_method(get_text(params, "name"), NULL);
    if (!c || !is_tool(c)) {
        return set_key_error(err, PH_UNKNOWN_NAME, "name",
                             "no tool is named \"%.64s\"; tools/list lists them",
                             get_text(params, "name"));
    }
    ph_value arguments = get_value(params, "arguments");
    if (arguments.kind != PH_VALUE_NONE && arguments.kind != PH_VALUE_TABLE)
        return set_key_error(err, PH_WRONG_TYPE, "arguments", "expected an object");
    tool_call *tool = PH_ARENA_NEW(&call->arena, tool_call, 1);
    *tool = (tool_call){.call = call, .callback = callback};
    const ph_status status = returns_image(c) ? choose_image_path(tool, &arguments, err) : PH_OK;
    const ph_command command = {c->method, arguments, .context = tool, .done = on_done};
    if (status == PH_OK) {
        ph_workbench_send(call->connection->workbench, &command);
    } else {
        queue_add_rejected(call->connection->workbench, &command, err);
    }
    return PH_OK;
}

static void end_job(ph_workbench *workbench, command_job *job) {
    if (!job->started) {
        job_cancel(job, "the call was cancelled");
    } else if (job->command->scheduling == SCHEDULE_LONG) {
        ph_workbench_send(workbench, &(ph_command){.method = "interrupt"});
    } else if (job->command->scheduling == SCHEDULE_CANCELLABLE && workbench->status.starting) {
        ph_workbench_send(workbench, &(ph_command){.method = "stop"});
    }
}

void mcp_cancel_tool(ph_workbench *workbench, const ph_value *id) {
    for (command_job *job = workbench->queue.first; job; job = job->next) {
        rpc_call *call = job->done == on_done ? ((tool_call *)job->context)->call : NULL;
        if (!call || call->is_notification || !ph_value_equal(&call->id, id)) continue;
        call->is_notification = true;
        if (!job->finished) end_job(workbench, job);
    }
}
