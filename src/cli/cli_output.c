#include "cli/cli.h"

#include <inttypes.h>
#include <stdio.h>

void cli_print_log_line(void *unused, const ph_log_line *line) {
    static const char *const prefixes[] = {
        [PH_INFO] = "", [PH_WARNING] = "warning: ", [PH_ERROR] = "error: "};
    (void)unused;
    if (line->source == PH_FROM_GAME) fprintf(stderr, "tick %" PRIu64 ": ", line->tick);
    if (line->file[0]) {
        fprintf(stderr, "%s:", line->file);
        if (line->place.line) fprintf(stderr, "%u:", line->place.line);
        if (line->place.column) fprintf(stderr, "%u:", line->place.column);
        fputc(' ', stderr);
    }
    const bool is_note = line->severity == PH_INFO && line->file[0];
    fprintf(stderr, "%s%s\n", is_note ? "note: " : prefixes[line->severity], line->text);
}

ph_exit_status cli_fail(const ph_error *err) {
    char text[PH_ERROR_TEXT_SIZE];
    fprintf(stderr, "%s\n", ph_error_format(err, PH_ERROR, text));
    return PH_EXIT_FAILED;
}

ph_scene *cli_load_scene(const char *path) {
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(path, &problems);
    ph_player_print_problems(&problems);
    ph_problems_free(&problems);
    return scene;
}
