#include <playhead/value.h>

#include "base/strings.h"

#include <math.h>
#include <stdlib.h>

// Powers of ten up to this are exact in a double, so scaling by one rounds only once.
enum { MAX_EXACT_POWER = 22 };

ph_value ph_value_float(float number) {
    const double exact = (double)number;
    double shortest = exact;
    double power = 1;
    if (fabs(exact) < 1 << 24) {
        for (int digits = 0; digits <= MAX_EXACT_POWER; digits++) {
            const double rounded = rint(exact * power) / power;
            if ((float)rounded == number) return ph_value_number(rounded);
            power *= 10;
        }
    } else {
        for (int zeros = 0; zeros <= MAX_EXACT_POWER; zeros++) {
            const double rounded = rint(exact / power) * power;
            if ((float)rounded == number) shortest = rounded;
            power *= 10;
        }
    }
    return ph_value_number(shortest);
}

ph_value ph_value_floats(ph_arena *arena, const float *numbers, uint32_t count) {
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) items[i] = ph_value_float(numbers[i]);
    return ph_value_array(items, count);
}

static const ph_value *find_member(const ph_value *table, const char *key, size_t length) {
    if (!table || table->kind != PH_VALUE_TABLE) return NULL;
    for (uint32_t i = 0; i < table->count; i++) {
        const char *candidate = table->members[i].key;
        if (length > 0 && candidate[0] != key[0]) continue;
        if (strncmp(candidate, key, length) == 0 && !candidate[length])
            return &table->members[i].value;
    }
    return NULL;
}

const ph_value *ph_value_member(const ph_value *table, const char *key) {
    for (uint32_t i = 0; table && table->kind == PH_VALUE_TABLE && i < table->count; i++) {
        const ph_member *member = &table->members[i];
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0) return &member->value;
    }
    return NULL;
}

const ph_value *ph_value_at(const ph_value *value, const char *dotted_key) {
    while (value && *dotted_key) {
        const size_t length = strcspn(dotted_key, ".");
        if (value->kind == PH_VALUE_ARRAY) {
            char *end;
            const unsigned long index = strtoul(dotted_key, &end, 10);
            const bool found = length > 0 && end == dotted_key + length && index < value->count;
            value = found ? &value->items[index] : NULL;
        } else {
            value = find_member(value, dotted_key, length);
        }
        dotted_key += length + (dotted_key[length] == '.');
    }
    return value;
}

bool ph_value_as_number(const ph_value *value, double *number) {
    if (!value || (value->kind != PH_VALUE_INTEGER && value->kind != PH_VALUE_NUMBER)) return false;
    *number = value->kind == PH_VALUE_INTEGER ? (double)value->integer : value->number;
    return true;
}

bool ph_value_equal(const ph_value *a, const ph_value *b) {
    if (!a || !b) return a == b;
    if (a->kind != b->kind) {
        double x, y;
        return ph_value_as_number(a, &x) && ph_value_as_number(b, &y) && x == y;
    }
    bool equal = a->count == b->count;
    switch (a->kind) {
    case PH_VALUE_NONE: return true;
    case PH_VALUE_BOOL: return a->boolean == b->boolean;
    case PH_VALUE_INTEGER: return a->integer == b->integer;
    case PH_VALUE_NUMBER: return a->number == b->number;
    case PH_VALUE_TEXT: return text_equal(a->text, b->text);
    case PH_VALUE_ARRAY:
        for (uint32_t i = 0; equal && i < a->count; i++) {
            equal = ph_value_equal(&a->items[i], &b->items[i]);
        }
        break;
    case PH_VALUE_TABLE:
        for (uint32_t i = 0; equal && i < a->count; i++) {
            equal = ph_value_equal(&a->members[i].value, ph_value_member(b, a->members[i].key));
        }
        break;
    }
    return equal;
}

ph_value ph_value_copy(ph_arena *arena, const ph_value *value) {
    ph_value copy = *value;
    if (value->kind == PH_VALUE_TEXT) {
        copy.text = ph_arena_text(arena, value->text, strlen(value->text));
    } else if (value->kind == PH_VALUE_ARRAY) {
        ph_value *items = PH_ARENA_NEW(arena, ph_value, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            items[i] = ph_value_copy(arena, &value->items[i]);
        }
        copy.items = items;
    } else if (value->kind == PH_VALUE_TABLE) {
        ph_member *members = PH_ARENA_NEW(arena, ph_member, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            const ph_member *member = &value->members[i];
            const char *key = ph_arena_text(arena, member->key, strlen(member->key));
            members[i] = (ph_member){key, member->place, ph_value_copy(arena, &member->value)};
        }
        copy.members = members;
    }
    return copy;
}
