// The overrides (`set`) of a prefab instance. Names may contain dots, so an override is linked to
// every name it could mean until a table with one of those names is found.
#include "core/scene/instantiation_plan.h"

#include "base/value_literals.h"
#include "core/reflect/field.h"
#include "core/scene/scene_limits.h"
#include "core/tables/instance_origins.h"

#include <playhead/prefab.h>

#define OVERRIDE_LINE (1u << 31)

typedef struct override_link {
    uint32_t override;
    uint32_t next; // the previous link for the same name, or NOT_FOUND
    const char *key;
} override_link;

static bool is_override_position(ph_place place) { return place.line & OVERRIDE_LINE; }

void plan_locate_problems(const plan *p, uint32_t first) {
    for (uint32_t i = first; i < p->reader.problems->count; i++) {
        ph_error *err = &p->reader.problems->items[i].error;
        if (!is_override_position(err->place)) continue;
        const override *o = &p->overrides.items[err->place.line & ~OVERRIDE_LINE];
        ph_error_locate(err, o->file, o->position, join_key(o->prefix, o->key).text);
    }
}

// Modifies `value` in place, so it must be a copy.
static void set_positions(ph_value *value, ph_place place, bool overwrite_all) {
    if (overwrite_all || is_override_position(value->place)) value->place = place;
    for (uint32_t i = 0; i < value->count; i++) {
        if (value->kind == PH_VALUE_ARRAY) {
            set_positions((ph_value *)&value->items[i], place, overwrite_all);
            continue;
        }
        ph_member *member = (ph_member *)&value->members[i];
        if (overwrite_all || is_override_position(member->place)) member->place = place;
        set_positions(&member->value, place, overwrite_all);
    }
}

ph_value copy_without_override_positions(ph_arena *arena, const ph_value *value,
                                         ph_place replacement) {
    ph_value copy = ph_value_copy(arena, value);
    set_positions(&copy, (ph_place){replacement.line, 0}, false);
    return copy;
}

bool is_from_override(ph_place place) { return place.line > 0 && place.column == 0; }

static void add_link(plan *p, const char *name, const char *key) {
    const override_link link = {p->overrides.count - 1, map_find(&p->overrides_by_name, name), key};
    map_set(&p->overrides_by_name, p->arena, name, p->override_links.count);
    PLAN_PUSH(p->arena, p->override_links, link);
}

// Tables are flattened, so `"a.b" = 1`, `a.b = 1` and `a = {b = 1}` are one override.
static void add_members(plan *p, override parent, const ph_value *table, const char *scope) {
    for (const ph_member *member = table->members; member != table->members + table->count;
         member++) {
        override o = parent;
        o.key =
            parent.key ? ph_arena_format(p->arena, "%s.%s", parent.key, member->key) : member->key;
        o.position = member->place;
        uint32_t dots = 0;
        for (const char *at = o.key; *at && at - o.key <= MAX_TEXT_BYTES * 2; at++)
            dots += *at == '.';
        if (dots > MAX_NESTING || strnlen(o.key, MAX_TEXT_BYTES * 2) == MAX_TEXT_BYTES * 2) {
            report_error(&p->reader, PH_TOO_BIG, o.position, o.prefix,
                         "an override's key has at most %d dots and %d bytes", MAX_NESTING,
                         MAX_TEXT_BYTES * 2 - 1);
        } else if (member->value.kind == PH_VALUE_TABLE && member->value.count > 0) {
            add_members(p, o, &member->value, scope);
        } else {
            o.value = ph_value_copy(p->arena, &member->value);
            set_positions(&o.value, (ph_place){OVERRIDE_LINE | p->overrides.count, 1}, true);
            PLAN_PUSH(p->arena, p->overrides, o);
            for (const char *dot = strchr(o.key, '.'); dot; dot = strchr(dot + 1, '.')) {
                add_link(p, ph_arena_format(p->arena, "%s%.*s", scope, (int)(dot - o.key), o.key),
                         dot + 1);
            }
        }
    }
}

void plan_add_overrides(plan *p, const source_table *owner, const ph_value *table,
                        const char *scope) {
    const ph_value *set = ph_value_member(table, "set");
    if (!set) return;
    p->reader.file = owner->text ? owner->text->display_path : NULL;
    const override shared = {.file = p->reader.file,
                             .prefix = owner->section == SECTION_TILES ? "tiles.set" : "object.set",
                             .first_instance = p->instances.count,
                             .scope_length = (uint32_t)strlen(scope)};
    if (expect_table(&p->reader, shared.prefix, set)) add_members(p, shared, set, scope);
}

// Splits `key` at no more than `split_count` dots.
static ph_value copy_with_value(ph_arena *arena, const ph_value *table, const char *key,
                                uint32_t split_count, const ph_value *value) {
    const size_t length = strcspn(key, split_count > 0 ? "." : "");
    ph_member member = {ph_arena_text(arena, key, length), value->place, *value};
    const ph_value *inner = ph_value_member(table, member.key);
    const bool into_table = inner && inner->kind == PH_VALUE_TABLE;
    if (key[length]) {
        const ph_value empty = {PH_VALUE_TABLE, .place = value->place};
        member.value = copy_with_value(arena, into_table ? inner : &empty, key + length + 1,
                                       split_count - 1, value);
    } else if (into_table && value->kind == PH_VALUE_TABLE) {
        return *table;
    }
    return sorted_table_with(arena, table, member);
}

// Overriding an alias removes the key that stores it, and the reverse.
static ph_value remove_conflicting_key(ph_arena *arena, const ph_value *table, const char *key) {
    const char *inner = NULL;
    const component_descriptor *component = component_find(key, &inner);
    const char *synonym = component_find_synonym(component, inner);
    const ph_value *keys = synonym ? ph_value_member(table, component->key) : NULL;
    if (!keys || !ph_value_member(keys, synonym)) return *table;
    return sorted_table_with(
        arena, table,
        (ph_member){component->key, keys->place, table_without(arena, *keys, synonym)});
}

// These keys select the prefab and its name, and are resolved before overrides apply.
static bool is_fixed_key(const char *key) {
    for (const char *const *fixed = KEYS("name", "id", "prefab", "set", "palette", "rows", "cells");
         *fixed; fixed++) {
        if (key_starts_with(key, *fixed)) return true;
    }
    return false;
}

// The innermost instance's links were added last and apply first, so the outermost wins.
static void apply_links(plan *p, planned_table *in, const section *s, const char *name) {
    uint32_t applied = 0;
    for (uint32_t i = map_find(&p->overrides_by_name, name); i != NOT_FOUND;
         i = p->override_links.items[i].next) {
        const override_link c = p->override_links.items[i];
        override *o = &p->overrides.items[c.override];
        if (o->used) continue;
        o->nearest = s;
        o->nearest_key = c.key;
        if (!section_has_key(s, c.key) || is_fixed_key(c.key)) continue;
        o->used = true;
        o->applied_name = in->name;
        o->applied_instance = in->parent_instance;
        if (text_equal(c.key, PH_REMOVED_KEY)) {
            reflect_read_field(&p->reader, c.key, &(ph_field){.type = &ph_type_bool},
                               &in->is_removed, &o->value);
            p->has_removals = true;
            continue;
        }
        if (++applied > MAX_OVERRIDES) {
            report_error(&p->reader, PH_TOO_BIG, o->value.place, "",
                         "one table takes at most %d overrides", MAX_OVERRIDES);
            continue;
        }
        ph_value *table = PH_ARENA_NEW(p->arena, ph_value, 1);
        const ph_value base = remove_conflicting_key(p->arena, in->table, c.key);
        // A node's name may contain dots.
        const uint32_t split_count = key_starts_with(c.key, "materials") ? 1 : MAX_NESTING;
        *table = copy_with_value(p->arena, &base, c.key, split_count, &o->value);
        in->table = table;
    }
}

void plan_apply_overrides(plan *p, planned_table *in, section_id kind) {
    if (p->overrides_by_name.count == 0) return;
    apply_links(p, in, &sections[kind], in->name);
    if (in->id) apply_links(p, in, &sections[kind], in->id);
}

// An override belongs to the instance that has the `set` table or, for tiles, to the tile.
void plan_record_overrides(const plan *p, tables *t) {
    for (const override *o = p->overrides.items; o != p->overrides.items + p->overrides.count;
         o++) {
        const planned_table *owner = NULL;
        for (uint32_t i = o->applied_name ? o->applied_instance : NO_INSTANCE;
             i != NO_INSTANCE && strlen(p->instances.items[i].name) + 1 >= o->scope_length;
             i = p->instances.items[i].parent_instance)
            owner = &p->instances.items[i];
        if (owner && owner->row != NO_SLOT)
            tables_add_override(t, owner->row, o->applied_name + strlen(owner->name) + 1,
                                o->nearest_key);
    }
}

static void explain_unused(const plan *p, const override *o, ph_error *err) {
    const char *key = o->nearest ? o->nearest_key : o->key;
    suggestion search = {.input = ph_arena_text(p->arena, key, strcspn(key, "."))};
    if (!strchr(o->key, '.')) {
        ph_error_set(err, PH_UNKNOWN_KEY,
                     "expected a name in the prefab and one of its keys, as in \"box.at\"");
    } else if (!o->nearest) {
        for (uint32_t i = o->first_instance;
             i < p->instances.count && search.candidate_count < 2000; i++) {
            suggestion_add_candidate(&search, p->instances.items[i].name + o->scope_length);
        }
        suggestion_error(&search, PH_UNKNOWN_NAME, "name in the prefab", err);
    } else if (is_fixed_key(key)) {
        ph_error_set(err, PH_CONFLICT, "%s can't be overridden; change it in the prefab",
                     search.input);
    } else {
        type_suggest_keys(o->nearest->type, &search);
        for (const char *const *other = o->nearest->other_keys; *other; other++)
            suggestion_add_candidate(&search, *other);
        suggestion_error(&search, PH_UNKNOWN_KEY, "key", err);
    }
}

void plan_report_unused(plan *p, uint32_t first) {
    for (uint32_t i = first; i < p->overrides.count && !is_problem_limit_reached(&p->reader); i++) {
        override *o = &p->overrides.items[i];
        if (o->used) continue;
        o->used = true;
        ph_error err;
        explain_unused(p, o, &err);
        report_problem(&p->reader, &err, o->value.place, "");
    }
}
