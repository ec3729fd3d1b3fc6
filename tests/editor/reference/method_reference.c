// Copies docs/protocol.md from standard input up to MARK, then prints the method reference.
#include "base/strings.h"
#include "protocol/command_table.h"

#include <stdio.h>

#define MARK "<!-- `make docs` writes all that follows, from the command table. -->\n"

// Returns "number" for "a number".
static const char *strip_article(const char *phrase) {
    const bool has_article = text_starts_with(phrase, "a ") || text_starts_with(phrase, "an ");
    return has_article ? strchr(phrase, ' ') + 1 : phrase;
}

static void print_parameter(const parameter_desc *p) {
    printf(p->required ? "**`%s`**: " : "`%s`: ", p->name);
    if (!p->options) {
        printf("%s", p->kind == PARAMETER_BOOL ? "bool"
                                               : strip_article(parameter_describe_kind(p->kind)));
    } else if (p->kind == PARAMETER_TEXTS) {
        printf("array of ");
    }
    for (uint32_t i = 0; p->options && i < p->options->option_count; i++)
        printf("%s`%s`", i > 0 ? ", " : "", p->options->options[i]);
    if (p->range.bounded) printf(", %g to %g", p->range.min, p->range.max);
    if (p->default_json) printf(" (%s)", p->default_json);
}

static void print_command(const command_desc *c) {
    printf("| `%s` | ", c->method);
    const parameter_desc *p;
    for (uint32_t i = 0; (p = command_get_parameter(c, i)); i++) {
        if (i > 0) printf("; ");
        print_parameter(p);
    }
    printf(" | %s%s%s |\n", c->summary, c->requires_play ? ". Only during play" : "",
           c->mutates == MUTATES_NOTHING ? ". Read-only" : "");
}

static void print_scheduled(const char *title, scheduling_policy first, scheduling_policy last) {
    printf("| %s |", title);
    const char *separator = " ";
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        if (command_table[id].scheduling < first || command_table[id].scheduling > last) continue;
        printf("%s`%s`", separator, command_table[id].method);
        separator = ", ";
    }
    printf(" |\n");
}

int main(void) {
    char line[1024] = "";
    while (!text_equal(line, MARK) && fgets(line, sizeof line, stdin)) fputs(line, stdout);
    if (!text_equal(line, MARK)) return 1;
#define SECTION(title) printf("\n### %s\n\n| Method | Parameters | Does |\n|---|---|---|\n", title);
#define COMMAND(ID, ...) print_command(&command_table[COMMAND_##ID]);
#include "protocol/command_rows.h"
    printf("\n### Scheduling\n\n| Class | Methods |\n|---|---|\n");
    print_scheduled("Overtaking", SCHEDULE_OVERTAKES, SCHEDULE_INTERRUPTS);
    print_scheduled("Long", SCHEDULE_LONG, SCHEDULE_LONG);
    print_scheduled("Cancellable", SCHEDULE_CANCELLABLE, SCHEDULE_CANCELLABLE);
    return 0;
}
