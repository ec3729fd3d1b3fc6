#include "cli/cli.h"

#include "base/strings.h"

#include <playhead/attach.h>

static const cli_command *const commands[] = {
    &new_command,   &init_command,   &edit_command,   &run_command,
    &check_command, &replay_command, &verify_command, &export_command,
    &drive_command, &mcp_command,    &doctor_command,
};

#define PATH_HELP "PATH is a project directory or a scene file, by default the current directory.\n"

static void print_rows(FILE *out, ph_buffer *rows) {
    fwrite(rows->data, 1, rows->size, out);
    ph_buffer_free(rows);
}

static void print_overview(FILE *out) {
    fputs("Usage: playhead COMMAND [OPTION...]\nPlay mode for games written in C.\n\n", out);
    ph_buffer rows = {0};
    for (size_t i = 0; i < PH_COUNT(commands); i++) {
        option_describe(
            (option_spec){commands[i]->name, commands[i]->operand, commands[i]->summary}, &rows);
    }
    option_describe((option_spec){"--version", NULL, "Show the version"}, &rows);
    print_rows(out, &rows);
    fputs("\n" PATH_HELP "`playhead COMMAND --help` lists a command's options.\n", out);
}

static void print_help(const cli_command *c) {
    printf("Usage: playhead %s %s [OPTION...]\n%s.\n%s\n", c->name, c->operand, c->summary,
           strstr(c->operand, "PATH") ? PATH_HELP : "");
    ph_buffer rows = {0};
    if (c->takes_player_options) {
        ph_player_describe_attachable_options(ph_attach_get_hooks(), &rows);
    } else {
        options_describe(c->options, &rows);
    }
    print_rows(stdout, &rows);
}

static const cli_command *find_command(const char *name) {
    for (size_t i = 0; i < PH_COUNT(commands); i++) {
        if (text_equal(commands[i]->name, name)) return commands[i];
    }
    return NULL;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return PH_EXIT_USAGE;
    }
    const char *name = argv[1];
    if (text_equal(name, "--version")) {
        puts("playhead " PH_VERSION);
        return PH_EXIT_DONE;
    }
    if (text_equal(name, "--help") || text_equal(name, "-h") || text_equal(name, "help")) {
        print_overview(stdout);
        return PH_EXIT_DONE;
    }
    const cli_command *command = find_command(name);
    if (!command) {
        fprintf(stderr, "error: there is no command \"%s\"; `playhead --help` lists them\n", name);
        return PH_EXIT_USAGE;
    }
    cli_arguments arguments;
    ph_error err;
    if (cli_parse(command, argc - 2, argv + 2, &arguments, &err) != PH_OK) {
        cli_fail(&err);
        return PH_EXIT_USAGE;
    }
    if (!arguments.line.help) return command->run(&arguments);
    print_help(command);
    return PH_EXIT_DONE;
}
