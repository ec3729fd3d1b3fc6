#include "workbench/name_set.h"

#include "base/strings.h"

static uint32_t find_index(const name_set *set, const char *name) {
    uint32_t index = 0;
    while (index < set->count && !text_equal(set->items[index], name)) index++;
    return index;
}

bool name_set_has(const name_set *set, const char *name) {
    return find_index(set, name) < set->count;
}

void name_set_assign(name_set *set, const char *name, bool is_member) {
    const uint32_t index = find_index(set, name);
    if (is_member && index == set->count) ARRAY_PUSH(*set, text_duplicate(name));
    if (is_member || index == set->count) return;
    free(set->items[index]);
    set->items[index] = set->items[--set->count];
}

void name_set_free(name_set *set) {
    for (uint32_t i = 0; i < set->count; i++) free(set->items[i]);
    ARRAY_FREE(*set);
}
