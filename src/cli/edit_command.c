#include "cli/cli.h"

#include "editor/editor_loop.h"

static ph_exit_status run_edit(const cli_arguments *arguments) {
    return editor_run(
        &(editor_desc){.path = arguments->path, .socket = cli_get_option(arguments, "--listen")});
}

const cli_command edit_command = {
    .name = "edit",
    .operand = "[PATH]",
    .summary = "Open the editor",
    .options = {{"--listen", "SOCKET", "Also accept protocol commands on this Unix socket"}},
    .run = run_edit,
};
