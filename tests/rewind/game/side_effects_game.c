// A game that has effects outside its memory: each tick writes its number to files in DIRECTORY and
// raises a signal. It reads the next byte of letters.txt, through a descriptor and a FILE. It also
// keeps a list, which the tunable `change` extends or shortens.
#include <playhead/playhead.h>

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef VERSION // the test defines both
#define VERSION 1
#define DIRECTORY "."
#endif

PH_STRUCT(state, PH_FIELD(int, handled_version), PH_FIELD(int, letter), PH_FIELD(int, input),
          PH_FIELD(int, adopted), PH_FIELD(int, adopted_letter));

typedef struct node {
#if VERSION > 1
    double added;
#endif
    int weight;
    struct node *next;
} node;

static node *list;
static FILE *static_log, **heap_log, *adopted_file;
static int handled_version, log_descriptor, frame_descriptor;

static void handle_signal(int number) { handled_version = number - SIGURG + VERSION; }

static void push_node(int weight) {
    node *added = malloc(sizeof *added);
    *added = (node){.weight = weight, .next = list};
    list = added;
}

static void pop_node(void) {
    node *removed = list;
    list = list->next;
    free(removed);
}

static FILE *create_file(const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) abort();
    return file;
}

static void start(ph_world *world) {
    (void)world;
    push_node(100);
    static_log = create_file(DIRECTORY "/static.log");
    log_descriptor = open(DIRECTORY "/descriptor.log", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    signal(SIGURG, handle_signal);
}

static void write_files(int tick) {
    fprintf(static_log, "%d ", tick);
    dprintf(log_descriptor, "%d ", tick);
    if (tick == 1) *(heap_log = malloc(sizeof *heap_log)) = create_file(DIRECTORY "/heap.log");
    fprintf(*heap_log, "%d ", tick);
    const int descriptor = open(DIRECTORY "/appended.log", O_WRONLY | O_CREAT | O_APPEND, 0600);
    dprintf(descriptor, "%d ", tick);
    close(descriptor);
    FILE *saved = create_file(DIRECTORY "/latest.tmp");
    fprintf(saved, "%d", tick);
    fclose(saved);
    rename(DIRECTORY "/latest.tmp", DIRECTORY "/latest.log");
}

// Ticks 1, 6, 11 and so on open the file again.
static void read_letter(state *s, uint64_t tick) {
    if (tick % 5 == 1) {
        if (tick > 1) close(s->input);
        s->input = open("letters.txt", O_RDONLY);
    }
    char letter;
    s->letter = read(s->input, &letter, 1) == 1 ? letter : -1;
}

// Tick 2 opens a descriptor after that of a temporary file, and a FILE adopts it from tick 6 to 11.
static void read_adopted_letter(state *s, uint64_t tick) {
    if (tick == 2) {
        const int temporary = open(DIRECTORY "/removed.tmp", O_WRONLY | O_CREAT, 0600);
        s->adopted = open("alphabet.txt", O_RDONLY);
        close(temporary);
        unlink(DIRECTORY "/removed.tmp");
    }
    if (tick == 6) adopted_file = fdopen(s->adopted, "r");
    if (tick == 6 && !adopted_file) abort();
    if (tick < 2 || tick > 11) return;
    char letter = 0;
    if (tick >= 6) {
        s->adopted_letter = fileno(adopted_file) == s->adopted ? fgetc(adopted_file) : -1;
    } else {
        s->adopted_letter = read(s->adopted, &letter, 1) == 1 ? letter : -1;
    }
    if (tick == 11) fclose(adopted_file);
}

static void tick(ph_world *world) {
    read_adopted_letter(PH_STATE(world, state), ph_world_tick(world));
    read_letter(PH_STATE(world, state), ph_world_tick(world));
    write_files((int)ph_world_tick(world));
    handled_version = 0;
    raise(SIGURG);
    PH_STATE(world, state)->handled_version = handled_version;
    const int64_t change = ph_tunable_int(world, "change");
    if (change < 0) pop_node();
    if (change != 0) push_node((int)ph_world_tick(world));
}

static void frame(ph_world *world, float seconds) {
    (void)world;
    (void)seconds;
    if (!frame_descriptor) frame_descriptor = open("alphabet.txt", O_RDONLY);
}

PH_GAME(.state = &ph_type_state, .start = start, .tick = tick, .frame = frame);
