// The examples' own recordings, through the command as a user would run it.
#include "example_fixture.h"

#include <stdlib.h>

#define PLAYHEAD "\"$BUILD/bin/playhead\" "

static void copy_example(const char *name) {
    setenv("GAME", name, 1);
    require_command_output(
        "mkdir game && tar -C \"$SOURCE/examples/$GAME\" --exclude=./build -cf - . | tar -C "
        "game -xf -");
}

static void assert_won(const char *command) {
    const command_result result = run_command(command);
    if (result.status != 0 || !strstr(result.errors, "Won "))
        FAIL("%s did not win; if play has changed, run `make recordings`:\n%s", command,
             result.errors);
    assert_null(strstr(result.errors, "error"));
    assert_null(strstr(result.errors, "warning"));
}

static bool has_sound(ph_bytes wav) {
    uint32_t loud = 0;
    for (size_t i = wav.size / 2 | 1; i < wav.size; i += 2) loud += abs((int8_t)wav.data[i]) > 4;
    return loud > wav.size / 100;
}

// The recording's hashes are updated first, so that only a change of gameplay invalidates it.
static void assert_module_and_export_win(const char *name) {
    copy_example(name);
    assert_won(PLAYHEAD "replay game/win.recording --project game --update");
    assert_won(PLAYHEAD "run game --headless --replay game/win.recording --audio module.wav");
    assert_true(has_sound(test_read(test_path("module.wav"))));
#ifdef __SANITIZE_ADDRESS__ // a sanitized build can't be exported, and verifies slowly
    require_command_output(PLAYHEAD "verify game --replay game/win.recording --ticks 500");
#else
    require_command_output(PLAYHEAD "verify game --replay game/win.recording");
    require_command_output(PLAYHEAD
                           "export game --to shipped && mv game/win.recording . && rm -r game");
    assert_won("\"shipped/$GAME\" --headless --replay win.recording --audio shipped.wav");
    require_command_output("cmp module.wav shipped.wav");
#endif
}

TEST(lighthouse_is_won_with_the_same_hashes_and_sound_when_shipped) {
    assert_module_and_export_win("lighthouse");
}

TEST(acorn_is_won_with_the_same_hashes_and_sound_when_shipped) {
    assert_module_and_export_win("acorn");
}

TEST(dungeon_is_won_with_the_same_hashes_and_sound_when_shipped) {
    assert_module_and_export_win("dungeon");
}

TEST(the_pilot_records_a_route_and_names_an_order_that_it_cannot_carry_out) {
#define PILOT                                                                                      \
    "\"$BUILD/bin/pilot\" \"$BUILD/lib/acorn_module.so\" \"$SOURCE/examples/acorn\" route made"
    test_write("route", "go 10.5\ngo 14 # a step is in the way\n");
    assert_contains(run_command(PILOT).errors, "go 14 : it is stuck");
    test_write("route", "go 10.5\njump 14\n");
    assert_contains(require_command_output("test ! -e made && " PILOT), ", 3.0, 0.0");
    assert_contains(require_command_output("\"$BUILD/bin/acorn\" --headless --replay made"),
                    "each matches");
}

TEST(every_other_example_passes_verify) {
    require_command_output("for scene in playground hills gallery gallery/night.scene.toml "
                           "gallery/sprites.scene.toml; do " PLAYHEAD
                           "verify \"$SOURCE/examples/$scene\" --ticks 120 || exit; done");
    require_command_output(
        "\"$BUILD/bin/siege\" \"$SOURCE/examples/siege/demo.scene.toml\" --verify --ticks 400");
}
