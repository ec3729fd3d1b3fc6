// A game whose state is in statics, on the heap, in Lua and in the C library. Each tick folds all
// of it into the world, so the world's hash shows any part that does not rewind. The tunable "mode"
// selects a misbehaviour.
#include <playhead/playhead.h>

#include <dirent.h>
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#ifndef INCREMENT
#define INCREMENT 1
#define LOG_DIRECTORY "logs"
#endif

enum {
    MODE_OVERFLOW = 1,
    MODE_DOUBLE_FREE,
    MODE_EXHAUST,
    MODE_THREAD,
    MODE_UNREPEATABLE,
    MODE_ARCHIVE
};
enum { TABLE_SIZE = 2 << 20 };

PH_STRUCT(state, PH_FIELD(uint32_t, digest), PH_FIELD(int, calls), PH_FIELD(int, first_rand),
          PH_FIELD(int, seconds), PH_FIELD(int, system_total), PH_FIELD(bool, is_exhausted),
          PH_FIELD(int, archived_calls));

typedef struct enemy {
    struct enemy *next;
    char *name;
    int health;
} enemy;

int count_tracked_calls(void);
int count_external_calls(void);
int count_archived_calls(void);

static enemy *enemies;
static unsigned char *table;
static char *message; // allocated by a tick, and freed by a frame
static char *caption; // allocated by each frame
static lua_State *lua;
static ph_world *stored_world;
static size_t (*measure_text)(const char *text);
static char words[] = "a bb ccc dddd eeeee ffffff ggggggg";
static int hidden_input;
static char *external_handle; // outside game memory

// A table that is keyed by objects iterates in the order of their addresses.
static const char script[] = "local set = {}\n"
                             "step = coroutine.wrap(function()\n"
                             "  for i = 1, math.huge do\n"
                             "    set[{}] = i\n"
                             "    local first, value = next(set)\n"
                             "    if i % 3 == 0 then set[first] = nil end\n"
                             "    coroutine.yield(value)\n"
                             "  end\n"
                             "end)\n";

// It keeps streams open across ticks, and depends on the order of string keys.
static const char stream_script[] =
    "local names = {}\n"
    "for i = 1, 20 do names['name' .. i] = i end\n"
    "copy_line = coroutine.wrap(function()\n"
    "  for _, value in pairs(names) do coroutine.yield(value) end\n"
    "  while true do\n"
    "    local log = assert(io.open('" LOG_DIRECTORY "/lua.log', 'w'))\n"
    "    for line in io.lines('data/lines.txt') do\n"
    "      assert(log:write(line, '\\n'))\n"
    "      coroutine.yield(#line)\n"
    "    end\n"
    "    log:close()\n"
    "  end\n"
    "end)\n";

static FILE *tick_log, *error_log;
static struct listing {
    DIR *directory;
} *listing;

static void start(ph_world *world) {
    stored_world = world;
    measure_text = strlen;
    table = malloc(TABLE_SIZE);
    memset(table, 1, TABLE_SIZE);
    srand(42); // NOLINT(bugprone-random-generator-seed): the test expects this sequence
    PH_STATE(world, state)->first_rand = rand();
    strtok(words, " ");
    lua = luaL_newstate();
    luaL_openlibs(lua);
    if (luaL_dostring(lua, script) || luaL_dostring(lua, stream_script))
        ph_fail(world, "%s", lua_tostring(lua, -1));
    tick_log = fopen(LOG_DIRECTORY "/ticks.log", "w");
    error_log = stderr;
    listing = calloc(1, sizeof *listing);
}

// The worker is as docs/reload.md shows it, with a flag of its own.

static ph_lease *lease;
static pthread_t worker;
static bool is_working;
static atomic_bool should_exit;

static void *run_worker(void *unused) {
    for (; !should_exit; usleep(100)) free(calloc(1, 40));
    return unused;
}

static void quiesce(ph_world *world) {
    (void)world;
    if (!is_working) return;
    should_exit = true;
    pthread_join(worker, NULL);
    ph_lease_end(lease);
    lease = NULL;
    is_working = false;
}

// NOLINTBEGIN(clang-analyzer-unix.Malloc): these faults are what the test provokes
static void misbehave(ph_world *world, int mode) {
    char *volatile block = mode == MODE_OVERFLOW || mode == MODE_DOUBLE_FREE ? malloc(16) : NULL;
    if (mode == MODE_OVERFLOW) memset(block, 'x', 1000);
    if (mode == MODE_DOUBLE_FREE) free(block), free(block);
    if (mode == MODE_EXHAUST) PH_STATE(world, state)->is_exhausted = !(block = malloc(64 << 20));
    if (mode == MODE_UNREPEATABLE) hidden_input = count_external_calls();
    if (mode == MODE_ARCHIVE) PH_STATE(world, state)->archived_calls = count_archived_calls();
    if (mode == MODE_THREAD && !is_working) {
        lease = ph_lease_take(world);
        is_working = true;
        should_exit = false;
        pthread_create(&worker, NULL, run_worker, NULL);
    }
}
// NOLINTEND(clang-analyzer-unix.Malloc)

static void fold(ph_world *world, uint64_t value) {
    state *s = PH_STATE(world, state);
    s->digest = s->digest * 31 + (uint32_t)value;
}

static void fold_lua_result(ph_world *world, const char *function) {
    lua_getglobal(lua, function);
    lua_call(lua, 0, 1);
    fold(world, (uint64_t)lua_tointeger(lua, -1));
    lua_pop(lua, 1);
}

static void use_streams(ph_world *world) {
    fold_lua_result(world, "copy_line");
    fold(world, fprintf(tick_log, "tick\n") + fileno(error_log));
    if (!listing->directory) listing->directory = opendir(LOG_DIRECTORY "/../data");
    if (!listing->directory) abort();
    if (readdir(listing->directory)) return;
    fold(world, closedir(listing->directory));
    listing->directory = NULL;
}

static void tick(ph_world *world) {
    static int calls;
    PH_STATE(stored_world, state)->calls = calls += INCREMENT;
    misbehave(world, (int)ph_tunable_int(world, "mode"));

    enemy *added = malloc(sizeof *added);
    *added = (enemy){enemies, strdup("orc"), rand() % 100 + ph_input(world, "go").held};
    enemies = added;
    for (enemy **link = &enemies; *link;) {
        enemy *e = *link;
        fold(world, (uintptr_t)e + measure_text(e->name));
        e->health -= 7;
        if (e->health > 0) {
            link = &e->next;
            continue;
        }
        *link = e->next;
        free(e->name);
        free(e);
    }
    fold(world, table[rand() % 64 * 32768]++);
    if (!external_handle)
        external_handle = mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    fold(world, external_handle[0]);
    message = strdup("for the frame");

    fold_lua_result(world, "step");
    use_streams(world);

    const char *word = calls % 10 == 0 ? strtok(NULL, " ") : NULL;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    fold(world, (word ? strlen(word) : 0) + now.tv_nsec + clock() + count_tracked_calls());
    PH_STATE(world, state)->seconds = (int)(time(NULL) - 946684800);
}

static void frame(ph_world *world, float seconds) {
    (void)world, (void)seconds;
    free(message);
    message = NULL;
    free(caption);
    caption = malloc(sizeof(enemy) + rand() % 2);
}

// A system as docs/systems.md shows it, whose `self` owns a block that its steps replace.

typedef struct counter {
    int *total;
} counter;

static void set_total(counter *c, int total) {
    free(c->total);
    *(c->total = malloc(sizeof total)) = total;
}

static ph_status attach_counter(ph_world *world, void **self, ph_error *err) {
    (void)world, (void)err;
    set_total(*self = calloc(1, sizeof(counter)), 0);
    return PH_OK;
}

static void detach_counter(void *self) {
    free(((counter *)self)->total);
    free(self);
}

static void step_counter(ph_world *world, void *self) {
    set_total(self, PH_STATE(world, state)->system_total = *((counter *)self)->total + 2);
}

static void save_counter(ph_world *world, void *self, ph_buffer *out) {
    (void)world;
    ph_buffer_append(out, ((counter *)self)->total, sizeof(int));
}

static ph_status restore_counter(ph_world *world, void *self, ph_bytes saved, ph_error *err) {
    (void)world, (void)err;
    int total;
    memcpy(&total, saved.data, sizeof total);
    set_total(self, total);
    return PH_OK;
}

static const ph_system counter_system = {.name = "counter",
                                         .attach = attach_counter,
                                         .detach = detach_counter,
                                         .phases[PH_PHASE_FIXED_UPDATE] = step_counter,
                                         .save = save_counter,
                                         .restore = restore_counter};

// A system whose `attach` allocates an array that statics describe.

static int *items, item_count, item_capacity;

static void push_item(int item) {
    (void)item;
    if (item_count == item_capacity) {
        item_capacity = 2 * item_capacity + 1;
        int *grown = realloc(items, item_capacity * sizeof *items);
        if (!grown) abort();
        items = grown;
    }
    items[item_count++] = item;
}

static ph_status attach_list(ph_world *world, void **self, ph_error *err) {
    (void)world, (void)self, (void)err;
    push_item(0);
    return PH_OK;
}

static void detach_list(void *self) {
    (void)self;
    free(items);
    items = NULL;
    item_count = item_capacity = 0;
}

static void step_list(ph_world *world, void *self) {
    (void)self;
    push_item(item_count);
    fold(world, items[item_count / 2]);
}

static void save_list(ph_world *world, void *self, ph_buffer *out) {
    (void)world, (void)self;
    ph_buffer_append(out, &item_count, sizeof item_count);
}

static ph_status restore_list(ph_world *world, void *self, ph_bytes saved, ph_error *err) {
    (void)world, (void)self, (void)err;
    int count;
    memcpy(&count, saved.data, sizeof count);
    for (item_count = 0; item_count < count;) push_item(item_count);
    return PH_OK;
}

static const ph_system list_system = {.name = "list",
                                      .attach = attach_list,
                                      .detach = detach_list,
                                      .phases[PH_PHASE_FIXED_UPDATE] = step_list,
                                      .save = save_list,
                                      .restore = restore_list};

// A system that relies on new code starting with new statics, so its `detach` clears none.

static int *scratch;
static bool has_scratch;

static ph_status attach_scratch(ph_world *world, void **self, ph_error *err) {
    (void)world, (void)self, (void)err;
    if (!has_scratch) scratch = calloc(1, sizeof *scratch);
    has_scratch = true;
    return PH_OK;
}

static void detach_scratch(void *self) {
    (void)self;
    free(scratch);
}

static const ph_system scratch_system = {
    .name = "scratch", .attach = attach_scratch, .detach = detach_scratch};

// A system whose `attach` allocates nothing, so that its heap rewinds with no `save`.

static void step_tally(ph_world *world, void *self) {
    (void)self;
    static int *tally;
    if (!tally) tally = calloc(1, sizeof *tally);
    fold(world, ++*tally);
}

static ph_status attach_tally(ph_world *world, void **self, ph_error *err) {
    (void)self, (void)err;
    return ph_system_add_step(world, PH_PHASE_FIXED_UPDATE, step_tally, NULL);
}

static const ph_system tally_system = {.name = "tally", .attach = attach_tally};

PH_GAME(.state = &ph_type_state, .actions = {{.name = "go"}},
        .systems = {&counter_system, &list_system, &scratch_system, &tally_system}, .start = start,
        .tick = tick, .frame = frame, .quiesce = quiesce, .stop = quiesce);
