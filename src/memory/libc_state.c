#include "memory/libc_state.h"

#include "memory/game_generation.h"
#include "memory/game_heap.h"
#include "platform/simulated_clocks.h"

#include <playhead/world.h>

#define STATE_ADDRESS (GAME_HEAP_BEGIN - 2 * ARENA_METADATA_OFFSET)

enum {
    DEFAULT_START_TIME = 946684800, // 1 January 2000
    NANOSECONDS_PER_SECOND = 1000000000,
    NANOSECONDS_PER_READ = 1000, // so that a loop that polls a clock ends
};

// The reentrant generators give the same sequences as the C library's global ones.
typedef struct libc_state {
    struct random_data random;
    int32_t random_table[32];
    struct drand48_data drand48;
    char *next_token;
    int64_t start_time;  // in seconds since 1970; 0 for the default
    int64_t nanoseconds; // the latest reading of the monotonic clock
    char start_variable[START_VARIABLE_SIZE];
    os_signal_actions signal_actions;
} libc_state;

_Static_assert(sizeof(libc_state) <= OS_PAGE_SIZE, "the state has one page");

static tracked_region state_region;
static int64_t frame_nanoseconds; // a frame's copy of the clock

static libc_state *get_state(void) { return os_to_pointer(state_region.address); }

bool libc_state_create(void) {
    if (!os_reserve_pages(STATE_ADDRESS, OS_PAGE_SIZE) ||
        !os_commit_pages(STATE_ADDRESS, OS_PAGE_SIZE))
        return false;
    state_region.address = STATE_ADDRESS;
    libc_state *state = get_state();
    initstate_r(1, (char *)state->random_table, sizeof state->random_table, &state->random);
    state_region = region_create(STATE_ADDRESS, OS_PAGE_SIZE, OS_PAGE_SIZE);
    return true;
}

tracked_region *libc_state_get_region(void) { return &state_region; }

char **libc_state_get_next_token(void) { return &get_state()->next_token; }

os_signal_actions *libc_state_get_signal_actions(void) { return &get_state()->signal_actions; }

char *libc_state_get_start_variable(void) { return get_state()->start_variable; }

void libc_state_set_start_time(int64_t unix_seconds) {
    get_state()->start_time = PH_MIN(PH_MAX(unix_seconds, 0), UINT32_MAX);
}

void libc_state_reset_frame_clock(void) { frame_nanoseconds = get_state()->nanoseconds; }

// Other callers get the C library's own state, so that they can't disturb the simulation's.
static bool is_simulating(void) { return game_heap_get_scope()->phase == PH_MEMORY_SIMULATING; }

static long draw_random(void) {
    if (!is_simulating()) return random();
    int32_t result;
    random_r(&get_state()->random, &result);
    return result;
}

static int draw_rand(void) { return (int)draw_random(); }

static void seed_random(unsigned seed) {
    if (is_simulating()) {
        srandom_r(seed, &get_state()->random);
    } else {
        srandom(seed);
    }
}

static double draw_drand48(void) {
    if (!is_simulating()) return drand48();
    double result;
    drand48_r(&get_state()->drand48, &result);
    return result;
}

static long draw_mrand48(void) {
    if (!is_simulating()) return mrand48();
    long result;
    mrand48_r(&get_state()->drand48, &result);
    return result;
}

static long draw_lrand48(void) { return (uint32_t)draw_mrand48() >> 1; }

static void seed_rand48(long seed) {
    if (is_simulating()) {
        srand48_r(seed, &get_state()->drand48);
    } else {
        srand48(seed);
    }
}

static char *find_next_token(char *text, const char *delimiters) {
    return is_simulating() ? strtok_r(text, delimiters, &get_state()->next_token)
                           : strtok(text, delimiters);
}

// Returns the advanced clock, which is game time unless reads and sleeps have taken it further.
// Frames read game time too, since they compare it with times that ticks stored.
static int64_t *advance_game_clock(int64_t nanoseconds) {
    const ph_memory_scope *scope = game_heap_get_scope();
    if (scope->phase == PH_MEMORY_IDLE) return NULL;
    int64_t *clock = is_simulating() ? &get_state()->nanoseconds : &frame_nanoseconds;
    const int64_t game_time = (int64_t)(ph_world_seconds(scope->world) * NANOSECONDS_PER_SECOND);
    *clock = PH_MAX(*clock, game_time) + nanoseconds;
    return clock;
}

static bool read_game_clock(bool is_calendar, int64_t *nanoseconds) {
    const int64_t *clock = advance_game_clock(NANOSECONDS_PER_READ);
    if (!clock) return false;
    const int64_t start_time =
        get_state()->start_time ? get_state()->start_time : DEFAULT_START_TIME;
    *nanoseconds = *clock + (is_calendar ? start_time * NANOSECONDS_PER_SECOND : 0);
    return true;
}

// A program sleeps to pace its frames, which the session does for it.
static bool add_sleep(int64_t nanoseconds) {
    return advance_game_clock(nanoseconds) && game_memory_get_generation()->game->program;
}

static os_signal_actions *get_simulated_signal_actions(void) {
    return is_simulating() ? libc_state_get_signal_actions() : NULL;
}

void libc_state_redirect(const os_binary *binary) {
    static const os_import imports[] = {
        OS_IMPORT("rand", draw_rand),         OS_IMPORT("srand", seed_random),
        OS_IMPORT("random", draw_random),     OS_IMPORT("srandom", seed_random),
        OS_IMPORT("drand48", draw_drand48),   OS_IMPORT("lrand48", draw_lrand48),
        OS_IMPORT("mrand48", draw_mrand48),   OS_IMPORT("srand48", seed_rand48),
        OS_IMPORT("strtok", find_next_token), {0},
    };
    os_binary_redirect(binary, imports);
    os_binary_redirect(binary, os_get_clock_imports((os_clock_source){read_game_clock, add_sleep}));
    os_binary_redirect(binary, os_get_signal_imports(get_simulated_signal_actions));
}
