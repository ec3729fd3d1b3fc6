// The Model Context Protocol on a JSON-RPC connection. It serves both the versions that begin with
// `initialize` and those that name their version in each request, and stores nothing for either.
#ifndef PH_MCP_SERVER_H
#define PH_MCP_SERVER_H

#include "workbench/rpc/json_rpc.h"

rpc_handler mcp_handle_call;

#endif
