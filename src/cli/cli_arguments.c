#include "cli/cli.h"

#include <playhead/attach.h>

ph_status cli_parse(const cli_command *command, int argc, char *const *argv,
                    cli_arguments *arguments, ph_error *err) {
    *arguments = (cli_arguments){.command = command};
    command_line *line = &arguments->line;
    const ph_status status =
        command->takes_player_options
            ? ph_player_parse_attachable(argc, argv, ph_attach_get_hooks(), &arguments->player, err)
            : command_line_read(command->options, argc, argv, line, err);
    if (command->takes_player_options)
        *line = (command_line){.path = arguments->player.path, .help = arguments->player.help};
    if (status != PH_OK || line->help) return status;
    arguments->path = line->path ? line->path : ".";
    if (line->path || command->operand[0] == '[') return PH_OK;
    return ph_error_set(err, PH_MISSING, "expected `playhead %s %s`", command->name,
                        command->operand);
}

const char *cli_get_option(const cli_arguments *arguments, const char *option) {
    const option_spec *options = arguments->command->options;
    const option_spec *found = option_find(options, option, strlen(option));
    return found->name ? arguments->line.values[found - options] : NULL;
}
