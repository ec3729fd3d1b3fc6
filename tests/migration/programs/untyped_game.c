// Values that are stored without their types, in the order of the enum in untyped_values_test.c.
#define GAME_STATE &ph_type_game_state

#include "pointer_map.h"
#include "selected_case.h"

#include <playhead/component.h>

#include <lauxlib.h>
#include <lualib.h>
#include <signal.h>

PH_STRUCT(game_state, PH_FIELD(uint64_t, callback));

typedef struct enemy {
#ifdef CHANGES_STRUCT
    double armor;
#endif
    int hit_points;
    float speed;
    struct enemy *next;
} enemy;

static inline enemy *to_enemy(uintptr_t address) {
    return (enemy *)address; // NOLINT(performance-no-int-to-ptr)
}

enum { ENEMY_COUNT = 12 };

static enemy *enemies;
static int counters[ENEMY_COUNT];

static int get_version(void) { return VERSION; }

static void create_enemies(void) {
    enemies = calloc(ENEMY_COUNT, sizeof *enemies);
    for (int i = 0; i < ENEMY_COUNT; i++) enemies[i].hit_points = 100 + i;
}

// Tags

#define NAN_TAG 0xfffc000000000000u
#define TYPE_TAG 0x0012000000000000u

static uint64_t boxed_values[4];
static double boxed_number;
static enemy *tagged_enemy;

static void build_tagged_pointers(void) {
    create_enemies();
    boxed_values[0] = NAN_TAG | (uintptr_t)get_version;
    boxed_values[1] = NAN_TAG | (uintptr_t)&counters[3];
    boxed_values[2] = TYPE_TAG | (uintptr_t)counters | 1;
    boxed_values[3] = NAN_TAG | (uintptr_t)&enemies[1].next;
    memcpy(&boxed_number, &boxed_values[1], sizeof boxed_number);
    tagged_enemy = to_enemy(TYPE_TAG | (uintptr_t)&enemies[2]);
}

static int check_tagged_pointers(void) {
    EXPECT(boxed_values[0] == (NAN_TAG | (uintptr_t)get_version));
    EXPECT(boxed_values[1] == (NAN_TAG | (uintptr_t)&counters[3]));
    EXPECT(boxed_values[2] == (TYPE_TAG | (uintptr_t)counters | 1));
    EXPECT(boxed_values[3] == (NAN_TAG | (uintptr_t)&enemies[1].next));
    EXPECT(memcmp(&boxed_number, &boxed_values[1], sizeof boxed_number) == 0);
    EXPECT((uintptr_t)tagged_enemy == (TYPE_TAG | (uintptr_t)&enemies[2]));
    return 1;
}

// Callbacks outside game memory

static _Thread_local int (*thread_callback)(void);
static _Thread_local int thread_limit = BY_VERSION(4, 6);
static int handled_version;

static void handle_signal(int number) { handled_version = number + VERSION; }

static void build_external_callbacks(void) {
    thread_callback = get_version;
    signal(SIGUSR2, handle_signal);
}

static int check_external_callbacks(void) {
    EXPECT(thread_callback == get_version && thread_limit == BY_VERSION(4, 6));
    handled_version = 0;
    raise(SIGUSR2);
    EXPECT(handled_version == SIGUSR2 + VERSION);
    return 1;
}

// Tables that hash addresses

static lua_State *lua;

static int call_nothing(lua_State *state) { return lua_gettop(state); }

static void open_lua(void) {
    create_enemies();
    luaL_openlibs(lua = luaL_newstate());
}

static void build_lua_keys(void) {
    open_lua();
    lua_pushcfunction(lua, call_nothing);
    lua_setglobal(lua, "f");
    (void)luaL_dostring(lua, "t = {[f] = 1, [true] = 2, [-7] = 3, [0.3] = 4, name = 5, [_G] = 6}");
    lua_getglobal(lua, "t");
    for (int i = 0; i < 2 * ENEMY_COUNT; i++) {
        lua_pushinteger(lua, i);
        lua_rawsetp(lua, 1, i % 2 ? (void *)&counters[i / 2] : &enemies[i / 2].next);
    }
}

static int check_lua_keys(void) {
    for (int i = 0; i < 2 * ENEMY_COUNT; i++) {
        lua_rawgetp(lua, 1, i % 2 ? (void *)&counters[i / 2] : &enemies[i / 2].next);
        EXPECT(lua_isinteger(lua, -1) && lua_tointeger(lua, -1) == i);
        lua_pop(lua, 1);
    }
    // The insertions move colliding nodes, and then grow the table.
    EXPECT(!luaL_dostring(lua,
                          "for i = 1, 2 do t[{}] = 0\n"
                          "assert(t[f] + t[true] + t[-7] + t[0.3] + t.name + t[_G] == 21) end"));
    return 1;
}

static map_entry *map;

static void build_hash_map(void) {
    create_enemies();
    map = create_map();
    for (int i = 0; i < ENEMY_COUNT; i++) {
        *find_value(map, &counters[i]) = 1 + i;
        *find_value(map, &enemies[i].next) = 50 + i;
    }
}

static int check_hash_map(void) {
    for (int i = 0; i < ENEMY_COUNT; i++)
        EXPECT(*find_value(map, &counters[i]) == 1 + i &&
               *find_value(map, &enemies[i].next) == 50 + i);
    return 1;
}

// Enums

#ifdef RENUMBERS
enum { CALM, AFRAID, ANGRY, MOOD_COUNT };
enum { MAX_SCORE = 80 };
typedef enum { RED = 20, GREEN, BLUE, COLOR_COUNT } color;
typedef enum { FROZEN = 256, BURNING = 512, SLOW = 1024 } effects;
#else
enum { CALM, ANGRY, MOOD_COUNT };
enum { MAX_SCORE = 70 };
typedef enum { RED = 20, GREEN, COLOR_COUNT } color;
typedef enum { BURNING = 256, SLOW = 512 } effects;
#endif

static effects status;
static color tint;
static int score, color_count;

static void build_constants_and_flags(void) {
    status = BURNING | SLOW;
    tint = GREEN;
    score = MAX_SCORE;
    color_count = COLOR_COUNT;
}

static int check_constants_and_flags(void) {
    return status == (BURNING | SLOW) && tint == GREEN && score == 70 && color_count == 22;
}

// Each of the rest is refused after some change.

REFUSED_CASE(world_pointer, PH_STATE(start_world, game_state)->callback = (uintptr_t)get_version,
             VERSION == 0)

static map_entry slots[5];
#define OWN_SLOT slots[(uintptr_t)counters / 4 % PH_COUNT(slots)]
REFUSED_CASE(own_hash_table, OWN_SLOT.key = counters, OWN_SLOT.key == counters)

static enemy *initialize_enemy(enemy *storage) {
    *storage = (enemy){.hit_points = 7, .speed = 1.5f};
    return storage;
}

static int is_initialized(const enemy *stored) { return stored->hit_points == 7; }

REFUSED_CASE(tagged_block,
             boxed_values[0] = NAN_TAG | (uintptr_t)initialize_enemy(malloc(sizeof(enemy))),
             is_initialized(to_enemy(boxed_values[0] - NAN_TAG)))
REFUSED_CASE(userdata, (open_lua(), initialize_enemy(lua_newuserdata(lua, sizeof(enemy)))),
             is_initialized(lua_touserdata(lua, 1)))
REFUSED_CASE(light_userdata,
             (open_lua(), lua_pushlightuserdata(lua, initialize_enemy(malloc(sizeof(enemy))))),
             is_initialized(lua_touserdata(lua, 1)))

// The payload follows a header of three words.
static struct opaque_list *container;
#define PAYLOAD ((enemy *)((void **)container + 3))
REFUSED_CASE(container_node,
             (container = calloc(1, 3 * sizeof(void *) + sizeof(enemy)), initialize_enemy(PAYLOAD)),
             is_initialized(PAYLOAD))

static int mood;
REFUSED_CASE(enum_in_integer, mood = ANGRY, mood == ANGRY)

static float durations[MOOD_COUNT];
REFUSED_CASE(enum_as_index, durations[ANGRY] = 2, durations[ANGRY] == 2)

static unsigned effect_bits;
REFUSED_CASE(flags_in_integer, effect_bits = BURNING | SLOW, effect_bits == (BURNING | SLOW))

DEFINE_GAME(CASE(tagged_pointers), CASE(external_callbacks), CASE(lua_keys), CASE(hash_map),
            CASE(constants_and_flags), CASE(world_pointer), CASE(own_hash_table),
            CASE(tagged_block), CASE(userdata), CASE(light_userdata), CASE(container_node),
            CASE(enum_in_integer), CASE(enum_as_index), CASE(flags_in_integer));
