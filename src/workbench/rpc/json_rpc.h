// One protocol client: JSON-RPC 2.0, one message per line. The owner of the transport supplies
// input bytes and receives output lines.
#ifndef PH_JSON_RPC_H
#define PH_JSON_RPC_H

#include <playhead/workbench.h>

enum { MAX_REQUEST_BYTES = 1 << 20 };

// JSON-RPC error codes. RPC_REJECTED is for a valid request whose command failed.
typedef enum rpc_code {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_REJECTED = -32000,
    RPC_UNSUPPORTED_MCP_VERSION = -32022,
} rpc_code;

typedef struct rpc_call rpc_call;
typedef struct request_batch request_batch;

// Finishes `call`, now or later, with rpc_succeed or rpc_fail. `request` is valid only until it
// returns.
typedef void rpc_handler(rpc_call *call, const ph_value *request);

// Initialize the first group of members. It must not move while requests are pending.
typedef struct connection {
    ph_workbench *workbench;
    void *context;
    void (*write)(void *context, ph_bytes line);
    rpc_handler *handle_call; // NULL: each method is a command

    uint32_t pending_count;
    ph_buffer line, out;
    bool is_too_long; // the rest of this line is dropped
} connection;

struct rpc_call {
    connection *connection;
    request_batch *batch; // NULL for a request on a line of its own
    ph_arena arena;
    ph_value id;
    bool is_notification; // it gets no response
    bool subscribes;
    rpc_code code; // if it fails
};

void connection_receive(connection *c, ph_bytes bytes);
// Call at end of input, where the last line may lack its newline.
void connection_end(connection *from);
void connection_notify(connection *to, const char *method, ph_value params);
void connection_free(connection *c);

// These send the response and free `c`.
void rpc_succeed(rpc_call *c, ph_value result);
void rpc_fail(rpc_call *c, const ph_reply *reply);
// Returns the error object for a `reply` that has an error, in the arena of `c`.
ph_value rpc_describe_error(rpc_call *c, const ph_reply *reply);

#endif
