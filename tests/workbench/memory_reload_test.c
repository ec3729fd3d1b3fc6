// Reloads of a game's statics and heap in a real host: handles and history.
#include "workbench/workbench_fixture.h"

// Each tick adds a node, writes to a file, and counts in a static and in a PH_EXTERNAL static.
static const char *format_list_game(const char *new_member, int weight) {
    const char *top = ph_arena_format(test_arena(),
                                      "#include <stdio.h>\n"
                                      "#include <stdlib.h>\n"
                                      "typedef struct node { %s int (*weigh)(void); const char "
                                      "*label; struct node *next; } node;\n"
                                      "static node *head;\n"
                                      "static int weigh(void) { return %d; }\n"
                                      "static struct { FILE *file; int rewound; } output;\n"
                                      "PH_EXTERNAL static int run_count;\n",
                                      new_member, weight);
    const char *tick =
        ph_arena_format(test_arena(),
                        "node *added = malloc(sizeof *added);\n"
                        "*added = (node){.weigh = weigh, .label = \"%d points\", .next = head};\n"
                        "head = added;\n"
                        "s->count = s->labels = 0;\n"
                        "for (node *n = head; n; n = n->next) s->count += n->weigh(), s->labels += "
                        "atoi(n->label);\n"
                        "if (!output.file) output.file = tmpfile();\n"
                        "fputc('x', output.file);\n"
                        "ph_log(world, \"run %%d, byte %%ld, tick %%d\", ++run_count, "
                        "ftell(output.file), ++output.rewound);\n",
                        weight);
    return GAME(.fields = "PH_FIELD(int, count), PH_FIELD(int, labels)", .top = top, .tick = tick);
}

static void require_totals(int count, int labels) {
    assert_near(get_state_number("count"), count, 0);
    assert_near(get_state_number("labels"), labels, 0);
}

TEST(a_list_gains_a_field_and_handles_do_not_rewind) {
    workbench_fixture_play(format_list_game("", 1));
    step_ticks(3);
    reload_source(format_list_game("double armor;", 10));
    assert_int_equal(count_log_lines("node.armor: added"), 1);
    step_ticks(1);
    require_totals(40, 13);
    assert_int_equal(count_log_lines("run 4, byte 4, tick 4"), 1);

    // Ticks 1 to 4 run again, through the reload, and then tick 5 for the first time.
    call_command("seek", "{\"tick\": 0}");
    step_ticks(5);
    require_totals(50, 23);
    assert_int_equal(count_log_lines("run 9, byte 9, tick 5"), 1);
    workbench_fixture_close();
}
