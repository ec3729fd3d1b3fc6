// A JSON-RPC client for the editor's socket. JSON arguments use ' in place of ".
#ifndef PH_RPC_CLIENT_H
#define PH_RPC_CLIENT_H

#include "support/test.h"

#include <playhead/workbench.h>

typedef struct client {
    int socket;
    ph_workbench *workbench; // pumped while waiting; NULL if it is in another process
} client;

client client_open(const char *path, ph_workbench *workbench);
void client_write(client c, const char *text);
// Returns the next message, allocated in the test arena.
ph_value client_read(client c);
// Sends a request and returns the whole response, which must be the next message.
ph_value client_request(client c, const char *method, const char *params);
// Sends a request and returns its result. Fails the test on an error.
const ph_value *client_call(client c, const char *method, const char *params);

ph_value parse_quoted_json(const char *text);
bool json_equals(const ph_value *value, const char *dotted_key, const char *expected);
#define assert_json(value, key, expected) check_json_at(__FILE__, __LINE__, value, key, expected)
void check_json_at(const char *file, int line, const ph_value *value, const char *key,
                   const char *expected);

#endif
