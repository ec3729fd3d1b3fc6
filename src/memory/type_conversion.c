#include "memory/type_conversion.h"

#include "base/strings.h"

static type_conversion *find_or_add(conversion_cache *cache, const debug_type *from,
                                    const debug_type *to);

const debug_enumerator *find_enumerator_named(const debug_type *type, const char *name) {
    for (size_t i = 0; i < type->count; i++) {
        if (text_equal(type->enumerators[i].name, name)) return &type->enumerators[i];
    }
    return NULL;
}

const debug_enumerator *find_new_enumerator(const type_conversion *c, const debug_enumerator *old) {
    const debug_enumerator *found = find_enumerator_named(c->to, old->name);
    if (found) return found;
    found = debug_type_find_enumerator(c->to, old->value);
    return found && !find_enumerator_named(c->from, found->name) ? found : NULL;
}

static bool has_changed_enumerators(const type_conversion *c) {
    if (c->from->kind != DEBUG_ENUM || c->to->kind != DEBUG_ENUM ||
        debug_types_match(c->from, c->to))
        return false;
    for (size_t i = 0; i < c->from->count; i++) {
        const debug_enumerator *found = find_new_enumerator(c, &c->from->enumerators[i]);
        if (!found || found->value != c->from->enumerators[i].value) return true;
    }
    return false;
}

static void plan_scalar(type_conversion *c) {
    const debug_type *from = c->from, *to = c->to;
    c->maps_enumerators = has_changed_enumerators(c);
    c->is_identical = from->kind == to->kind && from->size == to->size &&
                      from->is_signed == to->is_signed && !c->maps_enumerators;
    if (c->is_identical) {
        c->kind = CONVERSION_BYTES;
        c->may_hold_addresses = from->size >= sizeof(void *) && can_hold_address_bytes(from);
    } else if (debug_type_is_number(from) && debug_type_is_number(to)) {
        c->kind = CONVERSION_NUMBER;
    }
}

static void plan_array(conversion_cache *cache, type_conversion *c) {
    const type_conversion *element = find_or_add(cache, c->from->target, c->to->target);
    c->kind = CONVERSION_ARRAY;
    c->target = element;
    c->is_identical = element->is_identical && c->from->count == c->to->count;
    c->maps_enumerators = element->maps_enumerators;
    c->may_hold_addresses = element->may_hold_addresses || (c->from->size >= sizeof(void *) &&
                                                            can_hold_address_bytes(element->from));
}

// Anonymous unions all have the empty name, so they match in order.
static const debug_member *find_new_member(const type_conversion *c, size_t index) {
    const char *name = c->from->members[index].name;
    size_t ordinal = 0;
    for (size_t i = 0; !name[0] && i < index; i++) ordinal += !c->from->members[i].name[0];
    for (size_t i = 0; i < c->to->count; i++) {
        if (text_equal(c->to->members[i].name, name) && ordinal-- == 0) return &c->to->members[i];
    }
    return NULL;
}

static bool has_same_position(const debug_member *a, const debug_member *b) {
    return a->offset == b->offset && a->bit_offset == b->bit_offset && a->bit_count == b->bit_count;
}

static void plan_copied_ranges(conversion_cache *cache, type_conversion *c,
                               member_conversion *members) {
    copied_range *ranges = PH_ARENA_NEW(&cache->arena, copied_range, c->from->count), *last = NULL;
    for (member_conversion *m = members; m < members + c->from->count; m++) {
        m->is_plain = m->to && m->value->is_identical && !m->value->may_hold_addresses &&
                      m->from->bit_count == 0 && m->to->bit_count == 0;
        if (!m->is_plain) continue;
        if (!last || last->from_offset + last->size != m->from->offset ||
            last->to_offset + last->size != m->to->offset) {
            last = &ranges[c->copied_range_count++];
            *last = (copied_range){m->from->offset, m->to->offset, 0};
        }
        last->size += m->from->type->size;
    }
    c->copied_ranges = ranges;
}

static void plan_aggregate(conversion_cache *cache, type_conversion *c) {
    member_conversion *members = PH_ARENA_NEW(&cache->arena, member_conversion, c->from->count);
    bool keeps_members = true;
    for (size_t i = 0; i < c->from->count; i++) {
        member_conversion *member = &members[i];
        *member = (member_conversion){&c->from->members[i], .to = find_new_member(c, i)};
        if (!member->to) {
            keeps_members = false;
            continue;
        }
        member->value = find_or_add(cache, member->from->type, member->to->type);
        keeps_members &= member->value->is_identical && has_same_position(member->from, member->to);
        c->maps_enumerators |= member->value->maps_enumerators;
        c->may_hold_addresses |= member->value->may_hold_addresses;
    }
    c->members = members;
    c->is_identical = keeps_members && c->from->size == c->to->size;
    if (c->from->kind == DEBUG_STRUCT) {
        c->kind = CONVERSION_STRUCT;
        c->is_identical &= c->from->count == c->to->count;
        plan_copied_ranges(cache, c, members);
        const debug_member *last = debug_type_get_trailing_array(c->from);
        if (last && last->type->count == 0 && last->type->target->size > 0)
            c->flexible_member = &members[c->from->count - 1];
    } else if (keeps_members) {
        c->kind = CONVERSION_UNION;
    }
}

static type_conversion *find_or_add(conversion_cache *cache, const debug_type *from,
                                    const debug_type *to) {
    type_conversion *c = pair_map_find(&cache->by_types, from, to);
    if (c) return c;
    c = PH_ARENA_NEW(&cache->arena, type_conversion, 1);
    *c = (type_conversion){.from = from, .to = to};
    switch (from->kind == to->kind ? from->kind : DEBUG_OPAQUE) {
    case DEBUG_POINTER:
        c->kind = CONVERSION_POINTER;
        c->is_identical = c->may_hold_addresses = true;
        break;
    case DEBUG_ARRAY: plan_array(cache, c); break;
    case DEBUG_STRUCT:
    case DEBUG_UNION: plan_aggregate(cache, c); break;
    default: plan_scalar(c); break;
    }
    pair_map_add(&cache->by_types, &cache->arena, (pair_map_bucket){from, to, c});
    ARRAY_PUSH(cache->conversions, c);
    return c;
}

const type_conversion *conversion_cache_get(conversion_cache *cache, const debug_type *from,
                                            const debug_type *to) {
    const type_conversion *found = find_or_add(cache, from, to);
    while (cache->resolved_count < cache->conversions.count) {
        type_conversion *c = cache->conversions.items[cache->resolved_count++];
        if (c->kind == CONVERSION_POINTER && c->from->target->size > 0 && c->to->target->size > 0)
            c->target = find_or_add(cache, c->from->target, c->to->target);
    }
    return found;
}

void conversion_cache_free(conversion_cache *cache) {
    ARRAY_FREE(cache->conversions);
    ph_arena_free(&cache->arena);
}

// Numbers

// A value that is no enumerator is taken as a set of flags.
static bool map_enumerators(const type_conversion *c, int64_t value, int64_t *mapped) {
    const debug_enumerator *old = debug_type_find_enumerator(c->from, value);
    if (old) {
        const debug_enumerator *found = find_new_enumerator(c, old);
        if (found) *mapped |= found->value;
        return found != NULL;
    }
    for (uint64_t bits = (uint64_t)value; bits != 0; bits &= bits - 1) {
        const int64_t flag = (int64_t)(bits & -bits);
        if (!debug_type_find_enumerator(c->from, flag) || !map_enumerators(c, flag, mapped))
            return false;
    }
    return true;
}

bool convert_number(const type_conversion *conversion, const void *from, void *to) {
    long double number = debug_number_read(conversion->from, from);
    if (conversion->maps_enumerators) {
        int64_t mapped = 0;
        if (number > (long double)INT64_MAX ||
            !map_enumerators(conversion, (int64_t)number, &mapped))
            return false;
        number = (long double)mapped;
    }
    return debug_number_write(conversion->to, to, number);
}

// Reporting

void report_memory_change(ph_problems *report, ph_severity severity, const char *key,
                          const char *format, ...) {
    if (!report) return;
    ph_error line;
    WITH_ARGUMENTS(ph_error_vset(&line, PH_OK, format, arguments));
    ph_error_locate(&line, NULL, (ph_place){0}, key);
    ph_problems_add(report, severity, &line);
}

static const char *format_member_key(const debug_type *owner, const debug_member *member,
                                     ph_arena *arena) {
    return ph_arena_format(arena, "%s.%s", debug_type_format(owner, arena),
                           member->name[0] ? member->name : "union");
}

static void report_members(const type_conversion *c, ph_arena *arena, ph_problems *report) {
    bool *is_retained = PH_ARENA_NEW(arena, bool, c->to->count);
    const debug_member *previous = NULL;
    bool is_reordered = false;
    for (const member_conversion *m = c->members; m < c->members + c->from->count; m++) {
        const char *key = format_member_key(c->from, m->from, arena);
        if (!m->to) {
            report_memory_change(report, PH_WARNING, key, "dropped, with its value");
            continue;
        }
        is_retained[m->to - c->to->members] = true;
        is_reordered |= previous && m->to < previous;
        previous = m->to;
        const char *old_name = debug_type_format(m->from->type, arena);
        const char *new_name = debug_type_format(m->to->type, arena);
        if (!m->value->is_identical && !text_equal(old_name, new_name))
            report_memory_change(report, PH_INFO, key, "converted from %s to %s", old_name,
                                 new_name);
    }
    for (size_t i = 0; i < c->to->count; i++) {
        const char *key = format_member_key(c->to, &c->to->members[i], arena);
        if (!is_retained[i]) report_memory_change(report, PH_INFO, key, "added");
    }
    if (is_reordered)
        report_memory_change(report, PH_INFO, debug_type_format(c->to, arena), "members reordered");
}

// Each unit has its own description of a type.
static bool has_earlier_duplicate(const conversion_cache *cache, uint32_t index) {
    const type_conversion *c = cache->conversions.items[index];
    for (uint32_t i = 0; i < index; i++) {
        const type_conversion *other = cache->conversions.items[i];
        if (debug_types_match(other->from, c->from) && debug_types_match(other->to, c->to))
            return true;
    }
    return false;
}

void conversion_cache_report(conversion_cache *cache, ph_problems *report) {
    for (uint32_t i = 0; report && i < cache->conversions.count; i++) {
        const type_conversion *c = cache->conversions.items[i];
        if (c->is_identical || has_earlier_duplicate(cache, i)) continue;
        if (c->kind == CONVERSION_STRUCT) {
            report_members(c, &cache->arena, report);
        } else if (c->kind == CONVERSION_NUMBER && c->maps_enumerators) {
            report_memory_change(report, PH_INFO, debug_type_format(c->to, &cache->arena),
                                 "mapped to the new enumerators by name");
        }
    }
}
