// A game made of cases, of which the play's seed selects one. `start` builds that case's data, and
// each tick checks it. VERSION is 0 in the old code and 1 in the new.
#include <playhead/game.h>
#include <playhead/world.h>

#include <stdlib.h>
#include <string.h>

#ifndef VERSION
#define VERSION 0
#endif

#if VERSION
#define BY_VERSION(old, new) new
#else
#define BY_VERSION(old, new) old
#endif

#ifndef GAME_STATE
#define GAME_STATE NULL
#endif

typedef struct game_case {
    void (*build)(void);
    int (*check)(void);
} game_case;

static uint64_t play_seed;
static int failed_line;
static ph_world *start_world;

#define EXPECT(condition)                                                                          \
    do {                                                                                           \
        if (!(condition)) return failed_line = failed_line ? failed_line : __LINE__, 0;            \
    } while (0)

// For a case whose reload is refused, and whose data must be intact afterwards.
#define REFUSED_CASE(name, statement, condition)                                                   \
    static void build_##name(void) { statement; }                                                  \
    static int check_##name(void) { return condition; }

#define CASE(name) {build_##name, check_##name}

#define DEFINE_GAME(...)                                                                           \
    static const game_case cases[] = {__VA_ARGS__};                                                \
    static void start(ph_world *world) {                                                           \
        start_world = world;                                                                       \
        play_seed = ph_random_get_seed(world);                                                     \
        cases[play_seed % PH_COUNT(cases)].build();                                                \
    }                                                                                              \
    static void tick(ph_world *world) {                                                            \
        if (!cases[ph_random_get_seed(world) % PH_COUNT(cases)].check())                           \
            ph_fail(world, "version %d failed its check in line %d", VERSION, failed_line);        \
    }                                                                                              \
    PH_GAME(.state = GAME_STATE, .start = start, .tick = tick)
