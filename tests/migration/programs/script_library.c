#include "script_library.h"

#include <stdlib.h>

struct script {
    int (**callbacks)(void);
    const long *sentinel;
    void *blocks[2];
};

static const long sentinel = 7;

#ifdef REORDERS_TOTALS
static struct {
    int call_count, script_count;
} totals;
#else
static struct {
    int script_count, call_count;
} totals;
#endif

script *script_create(int (*callback)(void)) {
    script *created = malloc(sizeof *created);
    *created = (script){calloc(12, sizeof *created->callbacks), &sentinel, {0}};
    created->callbacks[5] = callback;
    totals.script_count++;
    return created;
}

void *script_allocate(script *owner, unsigned size) {
    owner->blocks[1] = owner->blocks[0];
    return owner->blocks[0] = malloc(size);
}

int script_call(const script *called) {
    if (called->sentinel != &sentinel || totals.script_count == 0) return -1;
    return called->callbacks[5]() + 100 * ++totals.call_count;
}
