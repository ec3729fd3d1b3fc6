// A game with one variable of each shape. Each tick copies some of them to the world, so that its
// hash shows an edit that was lost.
#include <playhead/playhead.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { NODE_COUNT = 20000, TABLE_SIZE = 1000000 };

PH_STRUCT(state, PH_FIELD(int, total), PH_FIELD(float, weight));

typedef enum mood { CALM, ANGRY = 5 } mood;

typedef struct node {
#ifdef HAS_NEW_FIELD
    double added;
#endif
    char tag;
    float weight;
    struct node *next;
} node;

int count_other_calls(void);

static int increment = 1; // no code writes it
static int calls;
static const int limit = 9;
static node *list, *dangling, *wild = (node *)16, *ring;
static int *table;
static int (*callback)(void) = count_other_calls;
static struct {
    char name[8];
    const char *title;
    mood mood;
    unsigned level : 3;
    int bias : 4;
    bool is_alive;
    uint64_t id;
    union {
        int whole;
        float real;
    };
    struct {
        short hp;
    } items[4];
    short grid[2][3];
} hero = {"ann", "queen", ANGRY, 5, -2, true, UINT64_MAX, {0x3f800000}, {{1}, {2}, {3}, {4}},
          {{0}}};
static int *runs; // outside game memory, so it differs each time that a tick runs

static void start(ph_world *world) {
    (void)world;
    for (int i = NODE_COUNT; i-- > 0;) {
        node *added = calloc(1, sizeof *added);
        added->weight = (float)i;
        added->next = list;
        list = added;
    }
    // Two nodes lead into a cycle of three.
    node *last = ring = calloc(1, sizeof *ring);
    for (int i = 1; i < 5; i++) {
        last->next = calloc(1, sizeof *last);
        last = last->next;
    }
    last->next = ring->next->next;
    table = calloc(TABLE_SIZE, sizeof *table);
    runs = mmap(NULL, sizeof *runs, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void tick(ph_world *world) {
    static int tick_count;
    tick_count++;
    state *s = PH_STATE(world, state);
    s->total += increment + hero.items[3].hp - 4;
    s->weight = list->next->weight;
    calls = 2 * tick_count;
    callback();
    const int64_t leak = ph_tunable_int(world, "leak");
    if (leak > 0) ++*runs;
    if (leak == 1) hero.grid[1][2] = (short)*runs;
    if (leak == 2) list->next->next->next->weight = (float)*runs;
    if (leak == 3) (&list->tag)[1] = (char)*runs; // padding
    if (leak == 4) free(dangling = malloc(sizeof *dangling));
    if (leak == 5) printf("%d %p %p\n", limit, (void *)wild, (void *)&hero);
}

PH_GAME(.state = &ph_type_state, .start = start, .tick = tick);
