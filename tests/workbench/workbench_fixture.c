#include "workbench/workbench_fixture.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

enum { POLL_INTERVAL_MS = 20, MAX_IDLE_POLLS = 6000 };

ph_workbench *workbench;

static const char *text_or_default(const char *text, const char *fallback) {
    return text ? text : fallback;
}

const char *format_game_source(game_source_desc text) {
    return ph_arena_format(
        test_arena(),
        "#include <playhead/playhead.h>\n"
        "#include <stdio.h>\n"
        "#include <stdlib.h>\n"
        "#include <unistd.h>\n"
        "PH_STRUCT(state, %s);\n"
        "%s\n"
        "static void tick(ph_world *world) {\n"
        "    state *s = PH_STATE(world, state);\n"
        "    %s\n"
        "}\n"
        "PH_GAME(.state = &ph_type_state, .tick = tick, .actions = {{\"go\"}}, %s);\n",
        text_or_default(text.fields, "PH_FIELD(int, count)"), text_or_default(text.top, ""),
        text_or_default(text.tick, "s->count++;"), text_or_default(text.members, ""));
}

int find_game_line(const char *text) {
    const char *source = (const char *)test_read(test_path("src/game.c")).data;
    const char *found = strstr(source, text);
    REQUIRE(found);
    int line = 1;
    for (; source < found; source++) line += *source == '\n';
    return line;
}

void write_game_source(const char *source) { test_write("src/game.c", source); }

void write_box_project(const char *source) {
    test_write("project.toml",
               source ? "[project]\nscene = 'main.scene.toml'\n[game]\ntarget = 'game'\n"
                      : "[project]\nscene = 'main.scene.toml'\n");
    test_write("main.scene.toml",
               "[[object]]\nname = 'floor'\nmesh = 'box'\nat = [0, -1, 0]\n"
               "scale = [8, 1, 8]\nbody = {kind = 'fixed'}\n"
               "[[object]]\nname = 'box'\nmesh = 'box'\nat = [0, 1, 0]\nbody = {}\n");
    if (!source) return;
    test_write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\n"
                                 "project(game LANGUAGES C)\n"
                                 "find_package(playhead 0.1 REQUIRED)\n"
                                 "playhead_add_game(game src/game.c)\n"
                                 "target_compile_options(game PRIVATE -O0)\n");
    write_game_source(source);
}

// A sanitizer in a host reports only by printing, and a host's output goes to the log.
static bool sanitizer_reported;

static void on_line(void *context, const ph_log_line *line) {
    (void)context;
    sanitizer_reported |= strstr(line->text, "Sanitizer:") || strstr(line->text, "runtime error:");
    if (sanitizer_reported) fprintf(stderr, "%s\n", line->text);
}

void workbench_fixture_close(void) {
    ph_workbench_close(workbench);
    workbench = NULL;
    const bool reported = sanitizer_reported;
    sanitizer_reported = false;
    if (reported) FAIL("a sanitizer found a fault in a host");
}

// Identifies stale responses: a failed test leaves its workbench open, with commands pending.
static uint32_t open_count;

void workbench_fixture_open(ph_workbench_desc desc) {
    open_count++;
    workbench_fixture_close();
    ph_problems problems = {0};
    if (!desc.path) desc.path = test_directory();
    if (!desc.log) desc.log = on_line;
    if (!desc.threads) desc.threads = 1;
    workbench = ph_workbench_open(&desc, &problems);
    if (!workbench) FAIL("%s", problems.items[0].error.message);
    ph_problems_free(&problems);
}

void workbench_fixture_play(const char *source) {
    write_box_project(source);
    workbench_fixture_open((ph_workbench_desc){0});
    call_command("play", "{\"paused\": true}");
}

void workbench_fixture_poll(uint32_t *idle_polls, const char *condition, const char *file,
                            int line) {
    const int timeout_ms = ph_workbench_timeout_ms(workbench);
    struct pollfd poll_entry = {ph_workbench_descriptor(workbench), POLLIN, 0};
    if (timeout_ms != 0) ++*idle_polls;
    poll(&poll_entry, 1,
         timeout_ms < 0 || timeout_ms > POLL_INTERVAL_MS ? POLL_INTERVAL_MS : timeout_ms);
    ph_workbench_pump(workbench);
    if (*idle_polls < MAX_IDLE_POLLS) return;
    for (uint64_t i = 0; i < ph_workbench_log_end(workbench); i++) {
        if (ph_workbench_log_line(workbench, i)) puts(ph_workbench_log_line(workbench, i)->text);
    }
    test_fail(file, line, "gave up waiting for %s", condition);
}

typedef struct pending_command {
    command_response *response;
    uint32_t open_index;
} pending_command;

static void on_done(void *context, const ph_reply *reply) {
    static uint32_t response_count;
    const pending_command r = *(pending_command *)context;
    free(context);
    if (r.open_index != open_count) return;
    *r.response =
        (command_response){true, ++response_count, reply->error ? *reply->error : (ph_error){0},
                           ph_value_copy(test_arena(), &reply->result)};
}

const command_response *send_command(const char *method, const char *params) {
    pending_command *r = malloc(sizeof *r);
    REQUIRE(r);
    *r = (pending_command){PH_ARENA_NEW(test_arena(), command_response, 1), open_count};
    const ph_value parsed = params ? parse_json(params, strlen(params)) : (ph_value){0};
    ph_workbench_send(workbench, &(ph_command){method, parsed, r, .done = on_done});
    return r->response;
}

const command_response *await_response(const command_response *a) {
    WAIT_UNTIL(a->is_received);
    return a;
}

const ph_value *call_command(const char *method, const char *params) {
    const command_response *a = await_response(send_command(method, params));
    if (a->error.code != PH_OK) FAIL("%s: %s: %s", method, a->error.key, a->error.message);
    return &a->result;
}

const command_response *expect_rejection(ph_status code, const char *method, const char *params) {
    const command_response *a = await_response(send_command(method, params));
    if (a->error.code == code) return a;
    FAIL("%s: expected %s, got %s: %s", method, ph_status_name(code), ph_status_name(a->error.code),
         a->error.message);
}

const ph_value *step_ticks(int ticks) {
    return call_command("step", ph_arena_format(test_arena(), "{\"ticks\": %d}", ticks));
}

const ph_value *reload_source(const char *source) {
    write_game_source(source);
    return call_command("reload", NULL);
}

const ph_workbench_status *get_status(void) { return ph_workbench_get_status(workbench); }

double get_state_number(const char *key) {
    return require_number_at(call_command("get", "{\"target\": \"state\"}"), key);
}

const char *require_text_at(const ph_value *value, const char *dotted_key) {
    const ph_value *found = ph_value_at(value, dotted_key);
    if (!found || found->kind != PH_VALUE_TEXT) FAIL("there is no text at %s", dotted_key);
    return found->text;
}

uint32_t count_log_lines(const char *text) {
    uint32_t count = 0;
    for (uint64_t i = 0; i < ph_workbench_log_end(workbench); i++) {
        const ph_log_line *line = ph_workbench_log_line(workbench, i);
        count += line && strstr(line->text, text);
    }
    return count;
}

bool process_exists(int pid) {
    char path[32], line[256] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    FILE *file = fopen(path, "r");
    if (!file) return false;
    const bool is_alive = fgets(line, sizeof line, file) && !strstr(line, ") Z ");
    fclose(file);
    return is_alive;
}
