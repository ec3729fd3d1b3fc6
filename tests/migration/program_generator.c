#include "migration/program_generator.h"

#include "base/allocation.h"
#include "support/test.h"

#include <stdio.h>

enum { OLD, NEW, VERSION_COUNT, MAX_FIELD_COUNT = 12, SIZE_CHOICE_COUNT = 4 };

// In the templates, $ is the field's name, @ its expected value, # the case's index, ~ the field's
// size or type, and ^ the node that it refers to. `n` is the struct.
typedef struct field_kind {
    const char *declaration, *assignment, *condition;
    const char *sizes[SIZE_CHOICE_COUNT];
} field_kind;

#define SCALAR "n->$ = @", "n->$ == @"

// The value kinds come first, and the hazardous kinds last.
static const field_kind field_kinds[] = {
    {"~ $", SCALAR, {"signed char", "unsigned short", "int", "unsigned long long"}},
    {"~ $", SCALAR, {"float", "double", "long double", "unsigned"}},
    {"~ $", "n->$ = -@", "n->$ == -@", {"signed char", "short", "long long", "float"}},
    {"unsigned $~", SCALAR, {" : 7", " : 11", " : 30", ""}},
    {"int $~", "n->$ = -@", "n->$ == -@", {" : 8", " : 13", " : 29", ""}},
    {"enum state_# $", "n->$ = states_#[@ % 3]", "n->$ == states_#[@ % 3]", {""}},
    {"int $[~][2]",
     "n->$[0][1] = n->$[1][0] = @",
     "n->$[0][1] == @ && n->$[1][0] == @",
     {"2", "3", "4", "5"}},
    {"char $[~]",
     "strcpy(n->$, words[@ % 2])",
     "!strcmp(n->$, words[@ % 2])",
     {"6", "9", "16", "21"}},
    {"const char *$",
     "n->$ = @ % 2 ? \"in both\" : VERSION_TEXT",
     "!strcmp(n->$, @ % 2 ? \"in both\" : \"version 0\")",
     {""}},
    {"int (*$)(void)", "n->$ = actions[@ % 2]", "n->$() == VERSION * 10 + @ % 2", {""}},

    {"struct node_# *$", "n->$ = ^", "n->$ == ^", {""}},
    {"struct node_# **$", "n->$ = &^->next", "n->$ == &^->next", {""}},
    {"long *$", "n->$ = &^->id", "n->$ == &^->id", {""}},
    {"struct part_# *$", "n->$ = &^->part", "n->$ == &^->part", {""}},
    {"struct { struct part_# *begin, *end; } $",
     "n->$.begin = calloc(2, sizeof *n->$.begin), n->$.end = n->$.begin + 2, set_part_#(n->$.begin "
     "+ 1, @)",
     "n->$.end - n->$.begin == 2 && check_part_#(n->$.begin + 1, @)",
     {""}},
    {"struct { int count; struct part_# items[]; } *$",
     "n->$ = calloc(1, sizeof *n->$ + 3 * sizeof *n->$->items), set_part_#(&n->$->items[2], @)",
     "check_part_#(&n->$->items[2], @)",
     {""}},
    {"struct part_# *$",
     "set_part_#((n->$ = create_array(2, sizeof *n->$)) + 1, @)",
     "((size_t *)n->$)[-1] == 2 && check_part_#(n->$ + 1, @)",
     {""}},

    {"~ $", "n->$ = @ * 3", "n->$ == @ * 3", {"short", "int", "long long", "unsigned char"}},
    {"void *$", "n->$ = ^", "n->$ == ^", {""}},
    {"void *$", "n->$ = &^->part", "n->$ == &^->part", {""}},
    {"uintptr_t $", "n->$ = (uintptr_t)&^->id", "n->$ == (uintptr_t)&^->id", {""}},
    {"void *$",
     "set_part_#(n->$ = calloc(1, sizeof(struct part_#)), @)",
     "check_part_#(n->$, @)",
     {""}},
    {"union { long number; struct node_# *node; } $", "n->$.node = ^", "n->$.node == ^", {""}},
    {"union { char tag; struct part_# part; } $",
     "set_part_#(&n->$.part, @)",
     "check_part_#(&n->$.part, @)",
     {""}},
    {"struct part_# *$",
     "set_part_#(n->$ = (void *)((char *)calloc(1, 32 + sizeof *n->$) + 32), @)",
     "check_part_#(n->$, @)",
     {""}},
};
enum { VALUE_KIND_COUNT = 10, SAFE_KIND_COUNT = 17 };

// Every node has these fields, at any position.
static const field_kind required_kinds[] = {
    {"long id", "n->id = id", "n->id == id", {""}},
    {"struct node_# *next", "(void)0", "1", {""}},
    {"struct part_# part", "set_part_#(&n->part, id)", "check_part_#(&n->part, id)", {""}},
};

typedef struct generated_field {
    const field_kind *kind;
    uint32_t number;
    bool is_present[VERSION_COUNT];
    const char *sizes[VERSION_COUNT];
} generated_field;

typedef struct generated_struct {
    generated_field fields[MAX_FIELD_COUNT];
    uint32_t field_count;
    uint32_t orders[VERSION_COUNT][MAX_FIELD_COUNT];
} generated_struct;

typedef struct generator {
    uint64_t random;
    ph_buffer sources[VERSION_COUNT];
    uint32_t case_index;
} generator;

static uint32_t pick(generator *g, uint32_t limit) { return test_random(&g->random, limit); }

static void shuffle(generator *g, uint32_t *order, uint32_t count) {
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t other = pick(g, i + 1), moved = order[i];
        order[i] = order[other];
        order[other] = moved;
    }
}

static void add_field(generator *g, generated_struct *s, const field_kind *kind,
                      bool may_be_absent) {
    generated_field *field = &s->fields[s->field_count];
    *field = (generated_field){kind, s->field_count, {true, true}, {"", ""}};
    if (may_be_absent && pick(g, 4) == 0) field->is_present[pick(g, VERSION_COUNT)] = false;
    if (kind->sizes[1]) {
        // A hazardous kind's last size is too small for some of its values.
        field->sizes[OLD] =
            kind->sizes[pick(g, SIZE_CHOICE_COUNT - (kind >= field_kinds + SAFE_KIND_COUNT))];
        field->sizes[NEW] =
            pick(g, 2) ? kind->sizes[pick(g, SIZE_CHOICE_COUNT)] : field->sizes[OLD];
    }
    s->orders[OLD][s->field_count] = s->field_count;
    s->field_count++;
}

// Adds `count` fields of the first `kind_count` kinds, and chooses the order in each version.
static void finish_struct(generator *g, generated_struct *s, uint32_t count, uint32_t kind_count) {
    for (uint32_t i = 0; i < count; i++)
        add_field(g, s, &field_kinds[pick(g, kind_count)], s->field_count > 0);
    shuffle(g, s->orders[OLD], s->field_count);
    memcpy(s->orders[NEW], s->orders[OLD], sizeof s->orders[OLD]);
    if (pick(g, 2)) shuffle(g, s->orders[NEW], s->field_count);
}

// `field` may be NULL if the template needs none.
static void emit(generator *g, int version, const char *template, const generated_field *field) {
    for (const char *next = template; *next; next++) {
        char text[64] = {*next};
        if (*next == '#') snprintf(text, sizeof text, "%u", g->case_index);
        if (field && *next == '$') snprintf(text, sizeof text, "field_%u", field->number);
        if (field && *next == '@') snprintf(text, sizeof text, "get_value(id, %u)", field->number);
        if (field && *next == '~') snprintf(text, sizeof text, "%s", field->sizes[version]);
        if (field && *next == '^')
            snprintf(text, sizeof text, "nodes[get_value(id, %u) %% NODE_COUNT]", field->number);
        ph_buffer_append(&g->sources[version], text, strlen(text));
    }
}

static void emit_members(generator *g, int version, const generated_struct *s) {
    for (uint32_t i = 0; i < s->field_count; i++) {
        const generated_field *field = &s->fields[s->orders[version][i]];
        if (!field->is_present[version]) continue;
        emit(g, version, field->kind->declaration, field);
        emit(g, version, ";\n", NULL);
    }
}

static void emit_assignments(generator *g, int version, const generated_struct *s) {
    for (const generated_field *field = s->fields; field < s->fields + s->field_count; field++) {
        if (!field->is_present[version]) continue;
        emit(g, version, field->kind->assignment, field);
        emit(g, version, ";\n", NULL);
    }
}

static void emit_conditions(generator *g, int version, const generated_struct *s) {
    for (const generated_field *field = s->fields; field < s->fields + s->field_count; field++) {
        if (!field->is_present[version]) continue;
        const bool is_bit_field = strstr(field->kind->declaration, "$~") != NULL;
        const char *is_zero = is_bit_field ? "n->$ == 0" : "is_zero(&n->$, sizeof n->$)";
        emit(g, version, "EXPECT(", NULL);
        emit(g, version, field->is_present[OLD] ? field->kind->condition : is_zero, field);
        emit(g, version, ");\n", NULL);
    }
}

// Emits the struct `name`, with the functions set_`name` and check_`name`.
static void emit_struct(generator *g, int version, const generated_struct *s, const char *name,
                        const char *more_parameters) {
    char text[256];
    snprintf(text, sizeof text, "struct %s {\n", name);
    emit(g, version, text, NULL);
    emit_members(g, version, s);
    snprintf(text, sizeof text, "};\nstatic void set_%s(struct %s *n, long id%s) {\n", name, name,
             more_parameters);
    emit(g, version, text, NULL);
    emit_assignments(g, version, s);
    snprintf(text, sizeof text, "}\nstatic int check_%s(struct %s *n, long id%s) {\n", name, name,
             more_parameters);
    emit(g, version, text, NULL);
    emit_conditions(g, version, s);
    emit(g, version, "return 1;\n}\n", NULL);
}

static void generate_case(generator *g, bool is_hazardous) {
    // No integer field has one of these numbers, which would be a reason to refuse.
    static const char *const enums[] = {
        "enum state_# { IDLE_# = 1000, WALKING_#, DEAD_# };\n",
        "enum state_# { DEAD_# = 1000, FLYING_#, IDLE_#, WALKING_# };\n"};
    generated_struct part = {0}, direct = {0}, node = {0};
    finish_struct(g, &part, 1 + pick(g, 3), VALUE_KIND_COUNT);
    finish_struct(g, &direct, 2 + pick(g, 3), VALUE_KIND_COUNT);
    for (size_t i = 0; i < PH_COUNT(required_kinds); i++)
        add_field(g, &node, &required_kinds[i], false);
    if (is_hazardous) {
        const uint32_t index = SAFE_KIND_COUNT + pick(g, PH_COUNT(field_kinds) - SAFE_KIND_COUNT);
        add_field(g, &node, &field_kinds[index], false);
    }
    finish_struct(g, &node, 3 + pick(g, 6), SAFE_KIND_COUNT);
    const bool renumbers = pick(g, 2);
    for (int version = OLD; version < VERSION_COUNT; version++) {
        emit(g, version, enums[version == NEW && renumbers], NULL);
        emit(g, version, "static const enum state_# states_#[] = {IDLE_#, WALKING_#, DEAD_#};\n",
             NULL);
        emit_struct(g, version, &part, "part_#", "");
        emit_struct(g, version, &direct, "direct_#", "");
        emit_struct(g, version, &node, "node_#", ", struct node_# **nodes");
        emit(g, version, "DEFINE_CASE(#)\n", NULL);
    }
}

generated_program generate_program(uint64_t seed, ph_arena *arena) {
    generated_program program = {0};
    generator g = {.random = seed << 32};
    for (g.case_index = 0; g.case_index < GENERATED_CASE_COUNT; g.case_index++) {
        program.is_hazardous[g.case_index] = g.case_index % 2;
        generate_case(&g, program.is_hazardous[g.case_index]);
    }
    const char **sources[] = {&program.old_source, &program.new_source};
    for (int version = OLD; version < VERSION_COUNT; version++) {
        emit(&g, version, "DEFINE_GAME(", NULL);
        for (g.case_index = 0; g.case_index < GENERATED_CASE_COUNT; g.case_index++)
            emit(&g, version, "{build_#, check_#}, ", NULL);
        emit(&g, version, ");\n", NULL);
        *sources[version] =
            ph_arena_text(arena, (const char *)g.sources[version].data, g.sources[version].size);
        ph_buffer_free(&g.sources[version]);
    }
    return program;
}
