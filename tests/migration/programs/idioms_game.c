// Common ways to keep state in C, in the order of the enum in idioms_test.c.
#include "script_library.h"
#include "selected_case.h"

#include <stdio.h>
#include <sys/mman.h>

typedef struct enemy {
    BY_VERSION(, int armor;)
    int hit_points;
    float speed;
    struct enemy *next;
} enemy;

static int get_version(void) { return VERSION; }

// Initializers

static struct {
    int lives, gravity;
    char title[8], label[8];
} settings = {BY_VERSION(3, 5), BY_VERSION(10, 20), BY_VERSION("old", "newest"),
              BY_VERSION("a", "bcd")};
BY_VERSION(static int dropped;, )

static int count_call(void) {
    static BY_VERSION(short, long) call_count = 40;
    return ++call_count;
}

static void build_initializers(void) {
    settings.lives--;
    strcpy(settings.label, "x");
    BY_VERSION(dropped++, (void)0);
}

static int check_initializers(void) {
    static int tick_count;
    tick_count++;
    EXPECT(count_call() == 40 + tick_count && tick_count > VERSION && BY_VERSION(dropped, 1));
    EXPECT(settings.lives == 2 && settings.gravity == BY_VERSION(10, 20));
    EXPECT(!strcmp(settings.title, BY_VERSION("old", "newest")) && !strcmp(settings.label, "x"));
    return 1;
}

// A library without debug information, beside a list that gains a field

static script *behaviour;
static enemy *volatile enemies;

static void build_library(void) {
    behaviour = script_create(get_version);
    enemies = malloc(sizeof *enemies);
    *enemies = (enemy){.hit_points = 9};
}

static int check_library(void) {
    static int call_count;
    call_count++;
    EXPECT(script_call(behaviour) == VERSION + 100 * call_count && call_count > VERSION);
    EXPECT(enemies->hit_points == 9 && !enemies->next);
    return 1;
}

// An intrusive list, whose links are in the middle of their nodes

typedef struct list_link {
    struct list_link *next;
} list_link;

typedef struct bullet {
    BY_VERSION(int range;, double damage; int range;)
    list_link link;
} bullet;

static list_link bullets;
static bullet *volatile aimed_bullet;

static void build_intrusive_list(void) {
    for (int i = 1; i <= 2; i++) {
        bullet *added = malloc(sizeof *added);
        *added = (bullet){.range = i, .link = bullets};
        bullets.next = &added->link;
    }
}

static int check_intrusive_list(void) {
    const bullet *last = (bullet *)((char *)bullets.next->next - offsetof(bullet, link));
    EXPECT(last->range == 1 && !last->link.next && !aimed_bullet);
    return 1;
}

// A pool whose free elements hold a link in place of their first members

static enemy pool[4], *first_free;

static void build_free_list(void) {
    pool[0].hit_points = 6;
    first_free = &pool[1];
    memcpy(first_free, &(enemy *){&pool[3]}, sizeof(uintptr_t));
}

static int check_free_list(void) {
    EXPECT(first_free == &pool[1] && pool[0].hit_points == 6);
    EXPECT(memcmp(first_free, &(enemy *){&pool[3]}, sizeof(uintptr_t)) == 0);
    return 1;
}

// Constants, handles, and an arena whose contents keep their layout

typedef struct weapon {
    BY_VERSION(, int weight;)
    int damage;
} weapon;
typedef struct timer {
    int (*callback)(void);
} timer;

static const weapon weapons[] = {{.damage = 1}, {.damage = BY_VERSION(2, 8)}};
static const char *state_names[] = {"idle", "attacking"};
static const weapon *held;
static const char *state_name;
static _Alignas(16) char arena[64], *arena_end;
static timer *alarm_timer;
static FILE *output;

static void build_constants(void) {
    memset(arena, 0x9a, sizeof arena); // data that looks like no struct
    held = &weapons[1];
    state_name = state_names[play_seed < 100];
    alarm_timer = (timer *)(arena + 16);
    alarm_timer->callback = get_version;
    arena_end = arena + sizeof arena;
    output = stderr;
}

static int check_constants(void) {
    EXPECT(held == &weapons[1] && state_name == state_names[1]);
    EXPECT(alarm_timer == (timer *)(arena + 16) && alarm_timer->callback() == VERSION);
    EXPECT(arena_end == arena + sizeof arena && output == stderr);
    return 1;
}

// Each of the rest is refused.

static void *user_data;
REFUSED_CASE(void_pointer, ((enemy *)(user_data = calloc(1, sizeof(enemy))))->hit_points = 4,
             ((enemy *)user_data)->hit_points == 4)

static enemy *stretchy;

static void build_header(void) {
    enemy *allocated = calloc(3, sizeof *allocated);
    stretchy = allocated + 1;
    stretchy->hit_points = 4;
}

static int check_header(void) { return stretchy->hit_points == 4; }

static struct {
    union {
        enemy as_enemy;
        int as_number;
    } payload;
} events[2];
REFUSED_CASE(union_member, events[play_seed < 100].payload.as_enemy.hit_points = 4,
             events[1].payload.as_enemy.hit_points == 4)

static int BY_VERSION(wander, patrol)(void) { return 4; }
static int (*volatile think)(void);
REFUSED_CASE(removed_function, think = BY_VERSION(wander, patrol), think() == 4)

static struct tally {
    BY_VERSION(int, char) points;
} *volatile score;
REFUSED_CASE(narrowed, (score = malloc(sizeof *score))->points = (int)play_seed + 1000,
             score->points > 1000)

static int history[BY_VERSION(8, 4)];
REFUSED_CASE(shrunk, history[PH_COUNT(history) - (play_seed < 100)] = 4,
             history[PH_COUNT(history) - 1] == 4)

static _Alignas(16) unsigned char storage[64];
static enemy *volatile stored = (enemy *)storage;
REFUSED_CASE(overlay, stored->hit_points = 4, stored->hit_points == 4)

static enemy *mapped;
REFUSED_CASE(foreign_memory,
             mapped = mmap(NULL, sizeof *mapped, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
             mapped->hit_points == 0)

static enemy *volatile last_target;

static void build_dangling(void) {
    script_allocate(behaviour = script_create(get_version), 100);
    free(last_target = malloc(sizeof(enemy)));
    script_allocate(behaviour, sizeof(enemy));
}

static int check_dangling(void) { return script_call(behaviour) > 0; }

#ifdef HIDES_TYPE
typedef struct particle {
    BY_VERSION(int age;, int size; int age;)
} particle;
#else
typedef struct particle {
    int age;
} particle;
#endif
static unsigned char *particle_bytes;
REFUSED_CASE(cast, ((particle *)(particle_bytes = calloc(64, 1)))[1].age = 4,
             ((particle *)particle_bytes)[1].age == 4)

// Only the new code reads it, so Clang gives it no storage in the old.
static int unread_count;

static void build_unread(void) { unread_count = (int)play_seed; }

static int check_unread(void) {
#ifdef READS_COUNT
    EXPECT(unread_count == (int)play_seed);
#endif
    return 1;
}

// Copies without a type, of a struct that a variable's type also leads to

static const enemy *create_original(void) {
    enemies = malloc(sizeof *enemies);
    *enemies = (enemy){.hit_points = 1234, .speed = 0.3f, .next = enemies};
    return enemies;
}

static bool holds_copy(const void *bytes) {
    enemy copy;
    memcpy(&copy, bytes, sizeof copy);
    return copy.hit_points == 1234;
}

static unsigned char packet[100];
REFUSED_CASE(stale_copy,
             (memcpy(packet + 3, create_original(), sizeof(enemy)), enemies->hit_points--),
             holds_copy(packet + 3))

static unsigned char checkpoint[2 * sizeof(enemy)];
REFUSED_CASE(sized_copy,
             memcpy(checkpoint, &(enemy){.hit_points = 1234 * (play_seed < 100)}, sizeof(enemy)),
             holds_copy(checkpoint))

static void build_library_copy(void) {
    behaviour = script_create(get_version);
    memcpy((char *)script_allocate(behaviour, 200) + 8, create_original(), sizeof(enemy));
}

static int check_library_copy(void) { return script_call(behaviour) > 0; }

static _Alignas(enemy) unsigned char byte_pool[64];
REFUSED_CASE(pooled,
             *(enemy *)byte_pool = ((enemy){.hit_points = (int)play_seed + 200, .speed = 2}),
             ((enemy *)byte_pool)->speed == 2)

// Bytes that only happen to equal a struct of small numbers are no copy.
static void build_tile_map(void) {
    enemies = malloc(sizeof *enemies);
    *enemies = (enemy){.hit_points = 1};
    for (size_t i = 0; i < sizeof packet; i++) packet[i] = (i * i + play_seed) % 7 < 3;
    packet[8] = 1;
}

static int check_tile_map(void) { return enemies->hit_points == packet[8]; }

DEFINE_GAME(CASE(initializers), CASE(library), CASE(intrusive_list), CASE(free_list),
            CASE(constants), CASE(void_pointer), CASE(header), CASE(union_member),
            CASE(removed_function), CASE(narrowed), CASE(shrunk), CASE(overlay),
            CASE(foreign_memory), CASE(dangling), CASE(cast), CASE(unread), CASE(stale_copy),
            CASE(sized_copy), CASE(library_copy), CASE(pooled), CASE(tile_map));
