// The commands that serve a workbench on standard input and output.
#include "cli/cli.h"

#include "platform/file_io.h"
#include "platform/this_process.h"
#include "workbench/editing/retained_work.h"
#include "workbench/rpc/mcp_server.h"

#include <errno.h>
#include <string.h>

// Input is not read beyond MAX_PENDING_REQUESTS, which bounds the memory that a long script uses.
enum { MAX_PENDING_REQUESTS = 4096, READ_BYTES = 64 << 10 };

typedef struct driver {
    connection client;
    bool input_ended;
    int write_errno;
} driver;

static void write_line(void *context, ph_bytes line) {
    driver *d = context;
    if (!d->write_errno && !os_write_all(OS_STANDARD_OUTPUT, line)) d->write_errno = errno;
}

static void read_input(driver *d) {
    uint8_t bytes[READ_BYTES];
    const ptrdiff_t size = os_read(OS_STANDARD_INPUT, bytes, sizeof bytes);
    if (size > 0) {
        connection_receive(&d->client, (ph_bytes){bytes, (size_t)size});
    } else if (size == 0 || errno != EAGAIN) {
        connection_end(&d->client);
        d->input_ended = true;
    }
}

// Standard input may be a regular file, which the workbench's event loop can't watch.
static void serve_requests(driver *d) {
    ph_workbench *workbench = d->client.workbench;
    while (!d->write_errno && (!d->input_ended || d->client.pending_count > 0)) {
        const bool reads = !d->input_ended && d->client.pending_count < MAX_PENDING_REQUESTS;
        if (os_wait_readable(reads ? OS_STANDARD_INPUT : -1, ph_workbench_descriptor(workbench),
                             ph_workbench_timeout_ms(workbench)))
            read_input(d);
        ph_workbench_pump(workbench);
    }
}

static ph_exit_status run_server(const char *path, rpc_handler *handle_call) {
    os_ignore_broken_pipes();
    ph_problems problems = {0};
    ph_workbench *workbench =
        ph_workbench_open(&(ph_workbench_desc){.path = path, .log = cli_print_log_line}, &problems);
    if (!workbench) ph_player_print_problems(&problems);
    ph_problems_free(&problems);
    if (!workbench) return PH_EXIT_FAILED;

    driver d = {.client = {.workbench = workbench,
                           .context = &d,
                           .write = write_line,
                           .handle_call = handle_call}};
    serve_requests(&d);
    // Only a script that ran to its end has chosen not to save. An MCP client closes its servers'
    // input whenever it exits.
    if (handle_call == mcp_handle_call || d.write_errno) {
        editing_retain_work(workbench);
    } else {
        editing_abandon_work(workbench);
    }
    ph_workbench_close(workbench);
    connection_free(&d.client);
    if (!d.write_errno) return PH_EXIT_DONE;
    ph_error err;
    ph_error_set(&err, PH_UNWRITABLE, "can't write a response: %s", strerror(d.write_errno));
    return cli_fail(&err);
}

static ph_exit_status run_drive(const cli_arguments *arguments) {
    return run_server(arguments->path, NULL);
}

static ph_exit_status run_mcp(const cli_arguments *arguments) {
    return run_server(arguments->path, mcp_handle_call);
}

const cli_command drive_command = {
    .name = "drive",
    .operand = "[PATH]",
    .summary = "Run the editor without a window, on JSON-RPC lines from standard input",
    .run = run_drive,
};

const cli_command mcp_command = {
    .name = "mcp",
    .operand = "[PATH]",
    .summary = "Serve the editor's commands as Model Context Protocol tools",
    .run = run_mcp,
};
