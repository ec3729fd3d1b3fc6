#include "example_fixture.h"

#include "base/strings.h"

#include <playhead/edit.h>

#include <stdlib.h>
#include <sys/wait.h>

static void record_log_entry(void *context, const ph_log_entry *entry) {
    example_run *self = context;
    text_append(entry->severity == PH_INFO ? self->log : self->problem_log, sizeof self->log,
                "%s\n", entry->message);
}

example_run *example_start(const char *path, const ph_game *game) {
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(path, &problems);
    char text[PH_ERROR_TEXT_SIZE];
    if (problems.count) FAIL("%s", ph_error_format(&problems.items[0].error, PH_ERROR, text));

    example_run *self = PH_ARENA_NEW(test_arena(), example_run, 1);
    self->session =
        ph_session_create(&(ph_session_desc){.scene = scene,
                                             .no_history = true,
                                             .hooks = {.context = self, .log = record_log_entry}},
                          &test_error);
    ph_scene_release(scene);
    REQUIRE(self->session);
    REQUIRE_OK(
        ph_session_play(self->session, &(ph_play_desc){.game = game, .paused = true}, &test_error));
    self->world = ph_session_world(self->session);
    return self;
}

void example_step(example_run *self, uint32_t ticks) {
    REQUIRE_OK(ph_session_step(self->session, ticks, &test_error));
    ph_session_frame(self->session);
    assert_string_equal(self->problem_log, "");
}

void example_tap_action(example_run *self, const char *action) {
    REQUIRE_OK(ph_session_input(self->session, action, ph_value_bool(true), &test_error));
    example_step(self, 1);
    REQUIRE_OK(ph_session_input(self->session, action, ph_value_bool(false), &test_error));
    example_step(self, 1);
}

void example_set_position(example_run *self, const char *target, ph_vec3 at) {
    const ph_edit edit = {target, "at",
                          ph_value_floats(test_arena(), (const float[]){at.x, at.y, at.z}, 3)};
    REQUIRE_OK(ph_session_edit(self->session, &edit, 1, &test_error));
}

void example_stop(example_run *self) {
    ph_session_destroy(self->session);
    assert_string_equal(self->problem_log, "");
}

command_result run_command(const char *command) {
    setenv("SOURCE", SOURCE_DIR, 1);
    setenv("BUILD", BINARY_DIR, 1);
    setenv("FOLDER", test_directory(), 1);
    const char *line =
        ph_arena_format(test_arena(), "cd \"$FOLDER\" && (%s) >stdout 2>stderr", command);
    const int status = system(line); // NOLINT(bugprone-command-processor): the text is the test's
    return (command_result){WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                            (const char *)test_read(test_path("stdout")).data,
                            (const char *)test_read(test_path("stderr")).data};
}

const char *require_command_output(const char *command) {
    const command_result result = run_command(command);
    if (result.status != 0)
        FAIL("%s gave %d: %s%s", command, result.status, result.errors, result.output);
    return result.output;
}
