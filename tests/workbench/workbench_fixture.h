// A workbench on a project in the test's directory, with real processes and the real compiler.
#ifndef PH_WORKBENCH_FIXTURE_H
#define PH_WORKBENCH_FIXTURE_H

#include "player/child_process.h"
#include "support/test.h"

#include <playhead/workbench.h>

extern ph_workbench *workbench;

// The parts of a game's single source file. By default its state has a `count`, which `tick` can
// use as `s->count`.
typedef struct game_source_desc {
    const char *fields;  // NULL: PH_FIELD(int, count)
    const char *top;     // code after the state's declaration
    const char *tick;    // the body of its tick; NULL: s->count++;
    const char *members; // additional PH_GAME members; there is always an action "go"
} game_source_desc;

#define GAME(...) format_game_source((game_source_desc){__VA_ARGS__})
const char *format_game_source(game_source_desc text);
// Returns the number of the line of src/game.c that contains `text`.
int find_game_line(const char *text);

// Writes a project with a box that falls on a floor. `source` is its src/game.c, or NULL.
void write_box_project(const char *source);
void write_game_source(const char *source);

// Opens the test's directory, after closing any workbench that is open.
void workbench_fixture_open(ph_workbench_desc desc);
void workbench_fixture_close(void);
// Writes the project, opens it and starts a paused play.
void workbench_fixture_play(const char *source);

typedef struct command_response {
    bool is_received;
    uint32_t sequence; // order of arrival among all responses
    ph_error error;
    ph_value result;
} command_response;

// `params` is JSON, or NULL. The results are valid until the test ends.
const command_response *send_command(const char *method, const char *params);
const command_response *await_response(const command_response *a);
// These wait for the response, and require success or the error `code`, respectively.
const ph_value *call_command(const char *method, const char *params);
const command_response *expect_rejection(ph_status code, const char *method, const char *params);
const ph_value *step_ticks(int ticks);
// Writes `source` to src/game.c and reloads.
const ph_value *reload_source(const char *source);

const ph_workbench_status *get_status(void);
// Returns the number at `key` in the game's state.
double get_state_number(const char *key);
const char *require_text_at(const ph_value *value, const char *dotted_key);
// Returns the number of log lines that contain `text`.
uint32_t count_log_lines(const char *text);
bool process_exists(int pid);

// Pumps the workbench until `condition` is true. Fails the test after a timeout.
#define WAIT_UNTIL(condition)                                                                      \
    for (uint32_t idle_polls = 0; !(condition);)                                                   \
    workbench_fixture_poll(&idle_polls, #condition, __FILE__, __LINE__)
void workbench_fixture_poll(uint32_t *idle_polls, const char *condition, const char *file,
                            int line);

#endif
