// What the generated games share. Their nodes are in a static array, a function's static, single
// heap blocks and a heap array, and form one list in an order that the seed selects.
#include "selected_case.h"

enum { NODE_COUNT = 8, POOL_COUNT = 2, ARRAY_COUNT = 3 };

#if VERSION
#define VERSION_TEXT "version 1"
#else
#define VERSION_TEXT "version 0"
#endif

static const char *const words[] = {"ox", "horse"};

static int act_first(void) { return VERSION * 10; }
static int act_second(void) { return VERSION * 10 + 1; }
static int (*const actions[])(void) = {act_first, act_second};

// Returns 1 to 100.
__attribute__((noinline)) static int get_value(long id, unsigned field) {
    return (int)((play_seed * 31 + (uint64_t)id * 1009 + field) * 0x9e3779b97f4a7c15u >> 40) % 100 +
           1;
}

__attribute__((noinline)) static int is_zero(const void *value, size_t size) {
    const char *bytes = value;
    while (size > 0 && bytes[size - 1] == 0) size--;
    return size == 0;
}

// The array follows a header that ends with its capacity.
static void *create_array(size_t capacity, size_t element_size) {
    size_t *header = calloc(1, 2 * sizeof *header + capacity * element_size);
    header[1] = capacity;
    return header + 2;
}

// Statics and functions that an optimizer shrinks, folds, inlines, clones or merges

#ifdef __clang__ // which before version 17 removes these, so that a reload is refused
static volatile int write_only_count, never_written = 7;
#else
static int write_only_count, never_written = 7;
#endif
static int stage = 3, corners[3];
static int (*only_callback)(int), (*twin_callbacks[2])(void);
static const short *selected_row;

static inline int count_inlined_call(void) {
    static int call_count;
    return ++call_count;
}

static const short *get_row(int index) {
    static const short rows[][2] = {{1, 2}, {3, 4}};
    return rows[index];
}

// Its callers pass a constant, and it has a cold part.
__attribute__((noinline)) static int scale(int factor) {
    if (__builtin_expect(factor < 0, 0)) abort();
    return factor * (VERSION + 2) + never_written;
}

static int get_left_twin(void) { return VERSION + 5; }
static int get_right_twin(void) { return VERSION + 5; }

static void build_optimized(void) {
    stage = 8;
    write_only_count++;
    corners[0] = get_value(0, 0);
    corners[2] = count_inlined_call();
    only_callback = scale;
    twin_callbacks[play_seed % 2] = get_left_twin;
    twin_callbacks[1 - play_seed % 2] = get_right_twin;
    selected_row = get_row(play_seed % 2);
}

static int check_optimized(void) {
    EXPECT(stage == 8 && corners[0] == get_value(0, 0) && corners[2] == 1);
    EXPECT(count_inlined_call() > 1 + VERSION && selected_row == get_row(play_seed % 2));
    EXPECT(only_callback == scale && only_callback(3) == scale(3) && scale(3) == 13 + 3 * VERSION);
    EXPECT(twin_callbacks[play_seed % 2] == get_left_twin && twin_callbacks[0]() == VERSION + 5);
    EXPECT(twin_callbacks[1 - play_seed % 2] == get_right_twin);
    return 1;
}

// `direct` never has its address stored, so an optimizer may split it.
#define DEFINE_CASE(k)                                                                             \
    static struct node_##k *head_##k, pool_##k[POOL_COUNT + VERSION], *array_##k;                  \
    static struct direct_##k direct_##k;                                                           \
    static struct node_##k *get_single_##k(void) {                                                 \
        static struct node_##k single;                                                             \
        return &single;                                                                            \
    }                                                                                              \
    static void build_##k(void) {                                                                  \
        array_##k = calloc(ARRAY_COUNT, sizeof *array_##k);                                        \
        struct node_##k *nodes[NODE_COUNT] = {get_single_##k(), &pool_##k[0],  &pool_##k[1],       \
                                              &array_##k[0],    &array_##k[1], &array_##k[2]};     \
        for (int i = 0; i < NODE_COUNT; i++) {                                                     \
            if (!nodes[i]) nodes[i] = calloc(1, sizeof **nodes);                                   \
        }                                                                                          \
        for (int i = 0; i < NODE_COUNT; i++) {                                                     \
            const int id = (i * (get_value(0, 0) | 1) + get_value(0, 1)) % NODE_COUNT;             \
            set_node_##k(nodes[id], id, nodes);                                                    \
            nodes[id]->next = head_##k;                                                            \
            head_##k = nodes[id];                                                                  \
        }                                                                                          \
        build_optimized();                                                                         \
        set_direct_##k(&direct_##k, 0);                                                            \
    }                                                                                              \
    static int check_##k(void) {                                                                   \
        struct node_##k *nodes[NODE_COUNT] = {0};                                                  \
        for (struct node_##k *n = head_##k; n; n = n->next) {                                      \
            EXPECT(n->id >= 0 && n->id < NODE_COUNT && !nodes[n->id]);                             \
            nodes[n->id] = n;                                                                      \
        }                                                                                          \
        EXPECT(nodes[0] == get_single_##k() && nodes[2] == &pool_##k[1]);                          \
        EXPECT(nodes[5] == &array_##k[2]);                                                         \
        for (int id = 0; id < NODE_COUNT; id++)                                                    \
            EXPECT(nodes[id] && check_node_##k(nodes[id], id, nodes));                             \
        return check_direct_##k(&direct_##k, 0) && check_optimized();                              \
    }
