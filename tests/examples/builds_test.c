// Siege's demo scene plays itself, so the standalone executable needs no input to win it.
#include "example_fixture.h"

#define TICKS "2400"

TEST(an_unoptimised_module_and_the_optimised_executable_win_with_the_same_hash) {
    require_command_output(
        "mkdir siege && cd siege && cp \"$SOURCE/templates/game/CMakePresets.json\" . &&"
        "for part in \"$SOURCE\"/examples/siege/*; do"
        "  [ \"${part##*/}\" = build ] || cp -R \"$part\" . || exit;"
        "done && sed -i '/^target = /a preset = \"debug\"' project.toml");
    test_write("requests",
               "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"play\",\"params\":{\"paused\":true}}\n"
               "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"step\",\"params\":{\"ticks\":" TICKS
               "}}\n"
               "{\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"dump\"}\n");
    const char *responses =
        require_command_output("\"$BUILD/bin/playhead\" drive siege/demo.scene.toml <requests");
    const char *last = responses + strlen(responses) - 1;
    while (last > responses && last[-1] != '\n') last--;
    const ph_value driven = parse_json(last, strlen(last));
    if (!ph_value_at(&driven, "result.hash")) FAIL("%s", responses);
    require_command_output(
        "grep -r --include=compile_commands.json -h '\"command\"' siege/build >commands &&"
        "! grep -e ' -O[^0]' commands");

    const command_result run = run_command("\"$BUILD/bin/siege\" siege/demo.scene.toml --headless "
                                           "--ticks " TICKS " --dump -");
    assert_int_equal(run.status, 0);
    assert_contains(run.errors, "Won with");
    const ph_value shipped = parse_json(run.output, strlen(run.output));
    assert_string_equal(ph_value_at(&driven, "result.hash")->text,
                        ph_value_at(&shipped, "hash")->text);
}
