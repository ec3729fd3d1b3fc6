// Refuses a migration if an enumerator was renumbered and its old number may be stored without the
// enum's type: in an integer, as an array's index, or in an untyped block.
#include "memory/migration_state.h"

#include "base/strings.h"

typedef struct renumbered_enumerator {
    const debug_enumerator *old;
    int64_t max_value; // in its old enum
    int64_t flag_mask; // the union of that enum's values if they are flags, or else 0
} renumbered_enumerator;

typedef struct enum_check {
    memory_migration *migration;
    ARRAY(renumbered_enumerator) enumerators;
} enum_check;

// Finding the enumerators

// Prefers the same unit. An anonymous enum has no other identity than its enumerators.
static const debug_type *find_new_enum(const memory_migration *m, const debug_type *old) {
    const debug_type *found = NULL;
    for (uint32_t i = 0; i < m->new_images.count; i++) {
        const debug_info *info = program_image_get_debug_info(m->new_images.items[i]);
        for (uint32_t k = 0; k < info->enums.count; k++) {
            const debug_type *type = info->enums.items[k];
            if (found && !text_equal(type->unit, old->unit)) continue;
            for (size_t n = 0; type != found && n < old->count; n++) {
                if (find_enumerator_named(type, old->enumerators[n].name)) found = type;
            }
        }
    }
    return found;
}

// As in `enum { RED, GREEN, COLOR_COUNT }`, where appending an enumerator changes no other.
static bool is_enumerator_count(const debug_type *type, const debug_enumerator *enumerator) {
    static const char *const words[] = {"count", "num", "max", "last", "end", "total", "size"};
    const bool is_last = enumerator == &type->enumerators[type->count - 1];
    for (size_t i = 0; is_last && i < PH_COUNT(words); i++) {
        if (strcasestr(enumerator->name, words[i])) return true;
    }
    return false;
}

// An anonymous enum may only define constants, so its number must have gained another meaning.
static bool is_renumbered(const type_conversion *c, const debug_enumerator *old) {
    const debug_enumerator *successor = find_new_enumerator(c, old);
    return (!successor || successor->value != old->value) && !is_enumerator_count(c->from, old) &&
           (c->from->name[0] || debug_type_find_enumerator(c->to, old->value));
}

static void add_renumbered_enumerators(enum_check *check, const debug_type *from) {
    const type_conversion c = {.from = from, .to = find_new_enum(check->migration, from)};
    renumbered_enumerator added = {0};
    bool are_flags = true;
    for (size_t i = 0; i < from->count; i++) {
        const uint64_t value = (uint64_t)from->enumerators[i].value;
        are_flags &= (value & (value - 1)) == 0;
        added.flag_mask |= (int64_t)value;
        added.max_value = PH_MAX(added.max_value, (int64_t)value);
    }
    // 0, 1 and 2 are more likely the start of a sequence.
    if (!are_flags || (added.max_value <= 2 && debug_type_find_enumerator(from, 0)))
        added.flag_mask = 0;
    for (size_t i = 0; c.to && i < from->count; i++) {
        added.old = &from->enumerators[i];
        if (is_renumbered(&c, added.old)) ARRAY_PUSH(check->enumerators, added);
    }
}

// Returns true the first time that it gets an enum, in any unit or build.
static bool insert_signature(pair_map *signatures, ph_arena *arena, const debug_type *type) {
    void *key = os_to_pointer(type->signature | 1);
    if (pair_map_find(signatures, key, NULL)) return false;
    pair_map_add(signatures, arena, (pair_map_bucket){key, NULL, key});
    return true;
}

static void list_renumbered_enumerators(enum_check *check) {
    memory_migration *m = check->migration;
    pair_map signatures = {0};
    for (uint32_t i = 0; i < m->new_images.count; i++) {
        const debug_info *info = program_image_get_debug_info(m->new_images.items[i]);
        for (uint32_t k = 0; k < info->enums.count; k++)
            insert_signature(&signatures, &m->arena, info->enums.items[k]);
    }
    for (uint32_t i = 0; i < m->old_images.count; i++) {
        const debug_info *info = program_image_get_debug_info(m->old_images.items[i]);
        for (uint32_t k = 0; k < info->enums.count; k++) {
            if (insert_signature(&signatures, &m->arena, info->enums.items[k]))
                add_renumbered_enumerators(check, info->enums.items[k]);
        }
    }
}

// Checking values. `value.to` is not used.

static bool check_value(const enum_check *check, const debug_type *type, value_addresses value);

static bool check_integer(const enum_check *check, int64_t number) {
    for (uint32_t i = 0; i < check->enumerators.count; i++) {
        const renumbered_enumerator *e = &check->enumerators.items[i];
        const bool has_flag = (number & e->old->value) != 0 && (number & ~e->flag_mask) == 0;
        if (number != e->old->value && !has_flag) continue;
        return migration_refuse(check->migration,
                                "it is an integer that may hold %s, which was renumbered; add "
                                "enumerators at the end",
                                e->old->name);
    }
    return true;
}

// The enum may index an array that has an element for each value, and uses no element beyond those.
static bool check_indices(const enum_check *check, const debug_type *element, value_addresses first,
                          size_t count) {
    for (uint32_t i = 0; count > 1 && i < check->enumerators.count; i++) {
        const renumbered_enumerator *e = &check->enumerators.items[i];
        const size_t index = (size_t)e->old->value;
        const size_t used_count = PH_MIN((size_t)e->max_value + 1, count);
        if (index >= count || count < (size_t)e->max_value ||
            is_unmodified(offset_addresses(first, index * element->size, 0), element->size) ||
            !is_unmodified(offset_addresses(first, used_count * element->size, 0),
                           (count - used_count) * element->size))
            continue;
        return migration_refuse(check->migration,
                                "it is an array that may be indexed by %s, which was renumbered; "
                                "add enumerators at the end",
                                e->old->name);
    }
    return true;
}

static bool check_elements(const enum_check *check, const debug_type *element,
                           value_addresses first, size_t count) {
    // A string is no array of numbers.
    if (element->is_char && count > 1 && is_printable(first.from[0]) &&
        is_plain_text(first.from, count))
        return true;
    for (size_t i = 0; i < count; i++) {
        if (!check_value(check, element, offset_addresses(first, i * element->size, 0)))
            return count > 1 && migration_prepend_path(check->migration, "[%zu]", i);
    }
    return check_indices(check, element, first, count);
}

static bool is_integer(const debug_type *type) {
    return type->kind == DEBUG_SIGNED || type->kind == DEBUG_UNSIGNED;
}

static bool check_member(const enum_check *check, const debug_member *member,
                         value_addresses owner) {
    if (member->bit_count == 0)
        return check_value(check, member->type, offset_addresses(owner, member->offset, 0));
    return !is_integer(member->type) ||
           check_integer(check, (int64_t)debug_bit_field_read(member, owner.from));
}

static bool check_value(const enum_check *check, const debug_type *type, value_addresses value) {
    // The new initializer applies to it.
    if (value.initial && is_unmodified(value, type->size)) return true;
    if (is_integer(type)) {
        const long double number = debug_number_read(type, value.from);
        return number > INT64_MAX || check_integer(check, (int64_t)number);
    }
    if (type->kind == DEBUG_ARRAY) return check_elements(check, type->target, value, type->count);
    for (size_t i = 0; type->members && i < type->count; i++) {
        const debug_member *member = &type->members[i];
        if (!check_member(check, member, value))
            return member->name[0] && migration_prepend_path(check->migration, ".%s", member->name);
    }
    return true;
}

static bool check_block(const enum_check *check, const migrated_block *block) {
    const uint8_t *bytes = os_to_pointer(get_block_address(check->migration, block));
    if (!block->element) {
        return is_plain_text(bytes, block->size) ||
               migration_refuse(check->migration,
                                "it has no type, and may hold %s, which was renumbered; add "
                                "enumerators at the end",
                                check->enumerators.items[0].old->name);
    }
    const block_layout layout = get_block_layout(block);
    const value_addresses first = {.from = bytes + block->header_size};
    return check_elements(check, block->element->from, first, layout.count) &&
           (!layout.tail || check_elements(check, layout.tail->from->type->target,
                                           offset_addresses(first, layout.tail->from->offset, 0),
                                           layout.tail_count));
}

static bool check_memory(const enum_check *check) {
    memory_migration *m = check->migration;
    for (uint32_t i = 0; i < m->variables.count; i++) {
        const carried_variable *v = &m->variables.items[i];
        if (v->conversion &&
            !check_value(check, v->from->type, (value_addresses){v->value, .initial = v->initial}))
            return migration_locate_error(m, v->from, NULL);
    }
    for (uint32_t i = 0; i < m->blocks.count; i++) {
        const migrated_block *block = &m->blocks.items[i];
        if (block->root && !check_block(check, block))
            return migration_locate_error(m, block->root, block);
    }
    return true;
}

bool check_renumbered_enums(memory_migration *m) {
    enum_check check = {.migration = m};
    list_renumbered_enumerators(&check);
    const bool is_safe = check.enumerators.count == 0 || check_memory(&check);
    ARRAY_FREE(check.enumerators);
    return is_safe;
}
