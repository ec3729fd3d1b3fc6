#include "workbench/rpc/mcp_server.h"

#include "base/located_error.h"
#include "base/strings.h"
#include "base/value_literals.h"
#include "workbench/rpc/mcp_tools.h"

#define META_PREFIX "io.modelcontextprotocol/"

// Newest first. Those from FIRST_HANDSHAKE_VERSION on begin with `initialize`.
static const char *const versions[] = {"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26",
                                       "2024-11-05"};
enum { FIRST_HANDSHAKE_VERSION = 1 };

// Neither the tools nor the versions change while the program runs.
enum { CACHE_TTL_MS = 60 * 60 * 1000 };

static const char instructions[] =
    "Plays, inspects and rewinds a Playhead game. Start with `play` and `paused: true`, hold "
    "controls with `input`, `key` or `pointer`, and advance with `step`. `screenshot` shows the "
    "game, `outline` lists its objects, `get` and `inspect` read values, and `log` has the game's "
    "and the compiler's output. `seek` returns to any earlier tick, with identical results. After "
    "changing C code, `reload` swaps it into the play. A target is \"object:NAME\", "
    "\"material:NAME\", \"light:NAME\", \"tunable:NAME\", \"camera\", \"physics\" or \"state\" "
    "(the "
    "game's own). A key is dotted as in the scene file, such as \"at\" or \"body.friction\"; a "
    "tunable's is \"value\". `set` during play is a live edit, which reaches the files only "
    "through "
    "`keep` and `save`. A tool returns the status unless its description names another result.";

typedef ph_status method_handler(rpc_call *call, const ph_value *params, ph_error *err);

static bool is_listed(const char *version, size_t first_index) {
    for (size_t i = first_index; i < PH_COUNT(versions); i++) {
        if (text_equal(versions[i], version)) return true;
    }
    return false;
}

static ph_value describe_server(ph_arena *arena) {
    return TABLE(arena, MEMBER("name", ph_value_text("playhead")),
                 MEMBER("version", ph_value_text(PH_VERSION)));
}

static ph_value describe_capabilities(ph_arena *arena) {
    return TABLE(arena, MEMBER("tools", ph_value_table(NULL, 0)));
}

// Adds the members that version 2026-07-28 requires. Earlier versions allow any in a result.
static void send_result(rpc_call *call, ph_value result) {
    ph_arena *arena = &call->arena;
    const ph_value meta = TABLE(arena, MEMBER(META_PREFIX "serverInfo", describe_server(arena)));
    result = table_with(arena, result, (ph_member)MEMBER("resultType", ph_value_text("complete")));
    rpc_succeed(call, table_with(arena, result, (ph_member)MEMBER("_meta", meta)));
}

static void send_cacheable_result(rpc_call *call, ph_value result) {
    ph_arena *arena = &call->arena;
    result = table_with(arena, result, (ph_member)MEMBER("ttlMs", ph_value_integer(CACHE_TTL_MS)));
    send_result(
        call, table_with(arena, result, (ph_member)MEMBER("cacheScope", ph_value_text("public"))));
}

// Methods. Each finishes `call` only if it succeeds.

static ph_status handle_initialize(rpc_call *call, const ph_value *params, ph_error *err) {
    const char *requested = get_text(params, "protocolVersion");
    if (!requested[0])
        return set_key_error(err, PH_MISSING, "protocolVersion", "expected a string");
    const char *version = is_listed(requested, FIRST_HANDSHAKE_VERSION)
                              ? requested
                              : versions[FIRST_HANDSHAKE_VERSION];
    ph_arena *arena = &call->arena;
    rpc_succeed(call, TABLE(arena, MEMBER("protocolVersion", ph_value_text(version)),
                            MEMBER("capabilities", describe_capabilities(arena)),
                            MEMBER("serverInfo", describe_server(arena)),
                            MEMBER("instructions", ph_value_text(instructions))));
    return PH_OK;
}

static ph_status handle_discover(rpc_call *call, const ph_value *params, ph_error *err) {
    (void)params, (void)err;
    ph_arena *arena = &call->arena;
    send_cacheable_result(
        call,
        TABLE(arena, MEMBER("supportedVersions", texts_value(versions, PH_COUNT(versions), arena)),
              MEMBER("capabilities", describe_capabilities(arena)),
              MEMBER("instructions", ph_value_text(instructions))));
    return PH_OK;
}

static ph_status handle_ping(rpc_call *call, const ph_value *params, ph_error *err) {
    (void)params, (void)err;
    rpc_succeed(call, ph_value_table(NULL, 0));
    return PH_OK;
}

static ph_status handle_list_tools(rpc_call *call, const ph_value *params, ph_error *err) {
    if (get_value(params, "cursor").kind != PH_VALUE_NONE)
        return set_key_error(err, PH_OUT_OF_RANGE, "cursor", "expected none; the list is one page");
    send_cacheable_result(call, TABLE(&call->arena, MEMBER("tools", mcp_list_tools(&call->arena))));
    return PH_OK;
}

static ph_status handle_call_tool(rpc_call *call, const ph_value *params, ph_error *err) {
    return mcp_call_tool(call, params, send_result, err);
}

static method_handler *find_handler(const char *method) {
    static const struct {
        const char *method;
        method_handler *handler;
    } handlers[] = {
        {"initialize", handle_initialize},
        {"server/discover", handle_discover},
        {"ping", handle_ping},
        {"tools/list", handle_list_tools},
        {"tools/call", handle_call_tool},
    };
    for (size_t i = 0; i < PH_COUNT(handlers); i++) {
        if (text_equal(handlers[i].method, method)) return handlers[i].handler;
    }
    return NULL;
}

// A request that names no version is of one that begins with `initialize`.
static ph_status check_version(rpc_call *call, const ph_value *params, ph_value *details,
                               ph_error *err) {
    const ph_value *meta = ph_value_member(params, "_meta");
    const ph_value *version = ph_value_member(meta, META_PREFIX "protocolVersion");
    if (!version) return PH_OK;
    if (version->kind != PH_VALUE_TEXT)
        return set_key_error(err, PH_WRONG_TYPE, META_PREFIX "protocolVersion",
                             "expected a string");
    if (!is_listed(version->text, 0)) {
        call->code = RPC_UNSUPPORTED_MCP_VERSION;
        *details =
            TABLE(&call->arena, MEMBER("requested", *version),
                  MEMBER("supported", texts_value(versions, PH_COUNT(versions), &call->arena)));
        return ph_error_set(err, PH_UNSUPPORTED, "protocol version \"%.64s\" is not supported",
                            version->text);
    }
    if (ph_value_member(meta, META_PREFIX "clientCapabilities")) return PH_OK;
    return set_key_error(err, PH_MISSING, META_PREFIX "clientCapabilities",
                         "`_meta` needs this member");
}

void mcp_handle_call(rpc_call *call, const ph_value *request) {
    const char *method = get_text(request, "method");
    const ph_value params = get_value(request, "params");
    if (call->is_notification) {
        const ph_value id = get_value(&params, "requestId");
        if (text_equal(method, "notifications/cancelled"))
            mcp_cancel_tool(call->connection->workbench, &id);
        rpc_succeed(call, (ph_value){0});
        return;
    }
    method_handler *handler = find_handler(method);
    call->code = handler ? RPC_INVALID_PARAMS : RPC_METHOD_NOT_FOUND;
    ph_error err;
    ph_reply failure = {.error = &err};
    ph_status status = check_version(call, &params, &failure.result, &err);
    if (status == PH_OK) {
        status = handler
                     ? handler(call, &params, &err)
                     : ph_error_set(&err, PH_UNKNOWN_NAME, "no method is named \"%.64s\"", method);
    }
    if (status != PH_OK) rpc_fail(call, &failure);
}
