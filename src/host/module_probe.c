// Loads a new build in a disposable process. It starts in parallel with the compiler, so that its
// start-up adds nothing to a reload.
#include "base/strings.h"
#include "host/host_loop.h"
#include "platform/file_io.h"
#include "platform/this_process.h"

#include <playhead/describe.h>

#include <stdlib.h>

int probe_run(const char *module, const char *types) {
    while (os_read(FORK_SERVER_DESCRIPTOR, &(char){0}, 1) > 0) continue;
    static ph_arena arena;
    os_report_crashes(os_get_parent_directory(&arena, module));
    os_set_process_timeout(PROBE_TIMEOUT_SECONDS);

    os_module loaded;
    ph_error err;
    ph_status status = os_module_load(module, &loaded, &err);
    if (status == PH_OK) status = ph_game_check(loaded.game, &err);
    if (status == PH_OK) {
        ph_buffer bytes = {0};
        ph_game_encode(loaded.game, &bytes);
        status = os_write_file(types, ph_buffer_bytes(&bytes), &err);
        ph_buffer_free(&bytes);
    }
    if (status == PH_OK) return EXIT_SUCCESS;
    char text[PH_ERROR_TEXT_SIZE];
    fprintf(stderr, "%s\n", ph_error_format(&err, PH_ERROR, text));
    return EXIT_FAILURE;
}
