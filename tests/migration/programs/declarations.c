// Variables that optimizers split, shrink and inline, for the test of the DWARF reader.
#include <stdio.h>

typedef enum { ASLEEP = -1, AWAKE = 200 } mood;

typedef struct {
    int hit_points;
    unsigned level : 3;
    int bonus : 9;
    mood current_mood;
    double grid[2][3];
    FILE *log;
} creature;

static struct {
    int first;
    long second;
} split = {1, 2};
static int two_valued = 5;
creature hero = {.level = 5, .bonus = -7, .current_mood = ASLEEP};

static inline int count_call(void) {
    static int call_count;
    return ++call_count;
}

__attribute__((visibility("default"))) long advance(int amount);

long advance(int amount) {
    const long sum = split.first + split.second + two_valued;
    split.first += amount;
    split.second -= amount;
    if (amount > 3) two_valued = 9;
    return sum + count_call();
}
