// Table literals, and typed lookup by key. Header-only, so every library can use it.
#ifndef PH_VALUE_LITERALS_H
#define PH_VALUE_LITERALS_H

#include "base/allocation.h"

#include <playhead/math.h>
#include <playhead/value.h>

#include <string.h>

static inline ph_value table_create(ph_arena *arena, const ph_member *members, uint32_t count) {
    const ph_value table = ph_value_table(members, count);
    return ph_value_copy(arena, &table);
}

// TABLE(arena, MEMBER("tick", ph_value_integer(3))) is a deep copy, in the arena.
#define MEMBER(name, ...) {.key = (name), .value = __VA_ARGS__}
#define TABLE(arena, ...)                                                                          \
    table_create(arena, (const ph_member[]){__VA_ARGS__},                                          \
                 sizeof((const ph_member[]){__VA_ARGS__}) / sizeof(ph_member))

// Returns a shallow copy of `table` with `member` added, replacing any with the same key.
static inline ph_value table_with(ph_arena *arena, ph_value table, ph_member member) {
    ph_member *members = PH_ARENA_NEW(arena, ph_member, table.count + 1);
    uint32_t index = table.count;
    for (uint32_t i = 0; i < table.count; i++) {
        members[i] = table.members[i];
        if (strcmp(members[i].key, member.key) == 0) index = i;
    }
    if (index < table.count) member.place = members[index].place;
    members[index] = member;
    return ph_value_table(members, table.count + (index == table.count));
}

static inline ph_value table_without(ph_arena *arena, ph_value table, const char *key) {
    ph_member *members = PH_ARENA_NEW(arena, ph_member, table.count);
    ph_value rest = {PH_VALUE_TABLE, .place = table.place, .members = members};
    for (uint32_t i = 0; i < table.count; i++) {
        if (strcmp(table.members[i].key, key) != 0) members[rest.count++] = table.members[i];
    }
    return rest;
}

// These map "" and 0 to null.
static inline ph_value text_or_null(const char *text) {
    return text && text[0] ? ph_value_text(text) : (ph_value){0};
}
static inline ph_value integer_or_null(int64_t integer) {
    return integer ? ph_value_integer(integer) : (ph_value){0};
}

static inline ph_value count_value(uint64_t count) { return ph_value_integer((int64_t)count); }

// Returns an array value that borrows the strings.
static inline ph_value texts_value(const char *const *texts, uint32_t count, ph_arena *arena) {
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) items[i] = ph_value_text(texts[i]);
    return ph_value_array(items, count);
}

typedef ARRAY(ph_value) value_list;

// Moves the items to the arena.
static inline ph_value list_finish(value_list *list, ph_arena *arena) {
    const uint32_t count = list->count;
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) items[i] = list->items[i];
    ARRAY_FREE(*list);
    return ph_value_array(items, count);
}

static inline ph_value vector_value(ph_arena *arena, ph_vec3 v) {
    return ph_value_floats(arena, (const float[]){v.x, v.y, v.z}, 3);
}

// These look up a dotted key in `value`, which may be NULL. If it is missing or has another type,
// they return null, "", false or `fallback`.

static inline ph_value get_value(const ph_value *value, const char *key) {
    const ph_value *found = value ? ph_value_at(value, key) : NULL;
    return found ? *found : (ph_value){0};
}

static inline const char *get_text(const ph_value *value, const char *key) {
    const ph_value found = get_value(value, key);
    return found.kind == PH_VALUE_TEXT ? found.text : "";
}

static inline bool get_bool_or(const ph_value *value, const char *key, bool fallback) {
    const ph_value found = get_value(value, key);
    return found.kind == PH_VALUE_BOOL ? found.boolean : fallback;
}

static inline bool get_bool(const ph_value *value, const char *key) {
    return get_bool_or(value, key, false);
}

static inline double get_number_or(const ph_value *value, const char *key, double fallback) {
    const ph_value found = get_value(value, key);
    double number;
    return ph_value_as_number(&found, &number) ? number : fallback;
}

static inline ph_value get_array(const ph_value *value, const char *key) {
    const ph_value found = get_value(value, key);
    return found.kind == PH_VALUE_ARRAY ? found : ph_value_array(NULL, 0);
}

static inline uint64_t get_count_or(const ph_value *value, const char *key, uint64_t fallback) {
    const ph_value found = get_value(value, key);
    if (found.kind == PH_VALUE_INTEGER) return (uint64_t)found.integer;
    const bool fits = found.kind == PH_VALUE_NUMBER && found.number >= 0 && found.number < 0x1p64;
    return fits ? (uint64_t)found.number : fallback;
}

#endif
