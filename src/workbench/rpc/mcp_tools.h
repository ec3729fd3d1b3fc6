// The commands as Model Context Protocol tools.
#ifndef PH_MCP_TOOLS_H
#define PH_MCP_TOOLS_H

#include "workbench/rpc/json_rpc.h"

// Finishes `call` with the result of a tool.
typedef void mcp_callback(rpc_call *call, ph_value result);

// Returns the array of every tool's description.
ph_value mcp_list_tools(ph_arena *arena);
// Queues the command that `params` names. Fails, without finishing `call`, if they are malformed or
// no tool has that name. A rejected command is a result with `isError`.
ph_status mcp_call_tool(rpc_call *call, const ph_value *params, mcp_callback *callback,
                        ph_error *err);
// Drops the response of the pending call with `id`, if any, and ends its command where possible.
void mcp_cancel_tool(ph_workbench *workbench, const ph_value *id);

#endif
