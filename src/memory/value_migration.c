// Converts one value to its new type. A static value is merged three ways: what still equals the
// old initializer is not written, so it keeps the new initializer.
#include "memory/migration_state.h"

static bool is_zero(const uint8_t *bytes, size_t size) {
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

bool is_unmodified(value_addresses value, size_t size) {
    return value.initial ? memcmp(value.from, value.initial, size) == 0 : is_zero(value.from, size);
}

bool is_plain_text(const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != 0 && !is_printable(bytes[i])) return false;
        if (i > 0 && bytes[i] == 0 && bytes[i - 1] == 0) return is_zero(bytes + i, size - i);
    }
    return true;
}

// A word that stays the same is not written, so that its page stays shared with history.
static void write_word(uint8_t *destination, uintptr_t word) {
    if (read_word(destination) != word) memcpy(destination, &word, sizeof word);
}

static bool map_words(memory_migration *m, value_addresses value, size_t size) {
    for (size_t i = get_first_word_offset(value.from); i + sizeof(uintptr_t) <= size;
         i += sizeof(uintptr_t)) {
        const uintptr_t old = read_word(value.from + i);
        if (!may_be_game_address(m, old)) continue;
        if (value.initial && old == read_word(value.initial + i) && read_word(value.to + i) != old)
            continue;
        uintptr_t word = old;
        if (!map_word(m, &word)) return false;
        write_word(value.to + i, word);
    }
    return true;
}

// Copies each modified unit of `unit_size` bytes.
static void merge_bytes(value_addresses value, size_t size, size_t unit_size) {
    enum { CHUNK_UNIT_COUNT = 512 };
    if (!value.initial) {
        if (value.to != value.from) memcpy(value.to, value.from, size);
        return;
    }
    for (size_t begin = 0, end; begin < size; begin = end) {
        end = PH_MIN(size, begin + CHUNK_UNIT_COUNT * unit_size);
        if (memcmp(value.from + begin, value.initial + begin, end - begin) == 0) continue;
        const bool has_same_initializer =
            memcmp(value.to + begin, value.initial + begin, end - begin) == 0;
        const size_t step = has_same_initializer ? end - begin : unit_size;
        for (size_t i = begin; i < end; i += step) {
            if (memcmp(value.from + i, value.initial + i, step) != 0)
                memcpy(value.to + i, value.from + i, step);
        }
    }
}

bool migrate_untyped(memory_migration *m, value_addresses value, size_t size) {
    merge_bytes(value, size, size);
    return map_words(m, value, size);
}

static bool migrate_number(memory_migration *m, const type_conversion *c, value_addresses value) {
    // An unmodified enum follows its enumerator's new number unless its initializer was edited.
    if (value.initial && is_unmodified(value, c->from->size) &&
        debug_number_read(c->from, value.initial) != debug_number_read(c->to, value.to))
        return true;
    if (convert_number(c, value.from, value.to) || is_unmodified(value, c->from->size)) return true;
    return migration_refuse(m, "its value %.17Lg does not fit the new type %s",
                            debug_number_read(c->from, value.from),
                            debug_type_format(c->to, &m->arena));
}

static uint64_t read_integer_member(const debug_member *member, const uint8_t *owner) {
    if (member->bit_count > 0) return debug_bit_field_read(member, owner);
    uint64_t bits = 0;
    memcpy(&bits, owner + member->offset, member->type->size);
    return bits;
}

// For a member that is a bit-field in either type.
static bool migrate_bit_field(memory_migration *m, const member_conversion *member,
                              value_addresses owner) {
    if (PH_MAX(member->from->type->size, member->to->type->size) > sizeof(uint64_t))
        return migration_refuse(m, "it is too large for a bit-field");
    const uint64_t from = read_integer_member(member->from, owner.from);
    const uint64_t initial = owner.initial ? read_integer_member(member->from, owner.initial) : 0;
    uint64_t to = read_integer_member(member->to, owner.to);
    if (!migrate_value(m, member->value,
                       (value_addresses){(const uint8_t *)&from,
                                         owner.initial ? (const uint8_t *)&initial : NULL,
                                         (uint8_t *)&to}))
        return false;
    if (member->to->bit_count == 0) {
        memcpy(owner.to + member->to->offset, &to, member->to->type->size);
    } else if (!debug_bit_field_write(member->to, owner.to, to)) {
        return migration_refuse(m, "its value does not fit in %d bits", member->to->bit_count);
    }
    return true;
}

static bool migrate_pointer(memory_migration *m, const type_conversion *c, const uint8_t *from,
                            uint8_t *to) {
    uintptr_t address = read_word(from);
    if (address && !map_pointer(m, c->target, &address)) return false;
    write_word(to, address);
    return true;
}

static bool migrate_member(memory_migration *m, const member_conversion *member,
                           value_addresses owner) {
    if (member->from->bit_count > 0 || member->to->bit_count > 0)
        return migrate_bit_field(m, member, owner);
    return migrate_value(m, member->value,
                         offset_addresses(owner, member->from->offset, member->to->offset));
}

// Heap nodes are many, so their plain members are copied in ranges, and their pointers directly.
bool migrate_struct(memory_migration *m, const type_conversion *c, const uint8_t *from,
                    const uint8_t *initial, uint8_t *to) {
    for (size_t i = 0; !initial && from != to && i < c->copied_range_count; i++) {
        const copied_range *range = &c->copied_ranges[i];
        memcpy(to + range->to_offset, from + range->from_offset, range->size);
    }
    for (const member_conversion *member = c->members, *end = member + c->from->count; member < end;
         member++) {
        if (!member->to || (member->is_plain && !initial)) continue;
        const bool is_migrated =
            !initial && member->value->kind == CONVERSION_POINTER
                ? migrate_pointer(m, member->value, from + member->from->offset,
                                  to + member->to->offset)
                : migrate_member(m, member, (value_addresses){from, initial, to});
        if (!is_migrated)
            return member->from->name[0] && migration_prepend_path(m, ".%s", member->from->name);
    }
    return true;
}

// A pool may keep its free list in the first word of each unused element, whatever its type.
static bool is_free_list_link(const type_conversion *element, value_addresses first, size_t count,
                              size_t index) {
    const debug_type *type = element->from;
    if (element->kind != CONVERSION_STRUCT || type->size < sizeof(uintptr_t)) return false;
    const size_t offset = read_word(first.from + index * type->size) - (uintptr_t)first.from;
    return offset < count * type->size && offset % type->size == 0 &&
           debug_type_is_number(type->members[0].type);
}

static bool migrate_free_list_link(memory_migration *m, const type_conversion *element,
                                   value_addresses value) {
    uintptr_t link = read_word(value.from);
    if (element->to->size < sizeof link)
        return migration_refuse(m, "it holds a free list's link, which no longer fits");
    if (!map_pointer(m, element, &link)) return false;
    write_word(value.to, link);
    return true;
}

static bool migrate_scalars(memory_migration *m, const debug_type *type, value_addresses first,
                            size_t count) {
    const size_t size = count * type->size;
    // Merging a string by character would mix two texts.
    const bool is_string = type->is_char && first.initial && memchr(first.from, '\0', size);
    if (size > 0) merge_bytes(first, size, is_string ? size : type->size);
    return !can_hold_address_bytes(type) || map_words(m, first, size);
}

static bool can_truncate(const debug_type *type, value_addresses first, size_t old_count,
                         size_t new_count) {
    return is_unmodified(offset_addresses(first, new_count * type->size, 0),
                         (old_count - new_count) * type->size) ||
           (type->is_char && memchr(first.from, '\0', new_count) &&
            is_plain_text(first.from, old_count));
}

bool migrate_elements(memory_migration *m, const type_conversion *element, value_addresses first,
                      size_t old_count, size_t new_count) {
    if (new_count < old_count && !can_truncate(element->from, first, old_count, new_count)) {
        return migration_refuse(m,
                                "it shrinks from %zu to %zu elements, and the game has set some "
                                "of those that would be lost",
                                old_count, new_count);
    }
    const size_t count = PH_MIN(old_count, new_count);
    if (element->kind == CONVERSION_BYTES) return migrate_scalars(m, element->from, first, count);
    for (size_t i = 0; i < count; i++) {
        const value_addresses value =
            offset_addresses(first, i * element->from->size, i * element->to->size);
        const bool is_migrated = old_count > 1 && is_free_list_link(element, first, old_count, i)
                                     ? migrate_free_list_link(m, element, value)
                                     : migrate_value(m, element, value);
        if (!is_migrated) return old_count > 1 && migration_prepend_path(m, "[%zu]", i);
    }
    return true;
}

static bool refuse_conversion(memory_migration *m, const type_conversion *c) {
    if (c->from->kind == DEBUG_UNION && c->to->kind == DEBUG_UNION)
        return migration_refuse(m, "a member of this union changed, and the active one is unknown");
    return migration_refuse(m, "%s can't be converted to %s", debug_type_format(c->from, &m->arena),
                            debug_type_format(c->to, &m->arena));
}

bool migrate_value(memory_migration *m, const type_conversion *c, value_addresses value) {
    const size_t size = c->from->size;
    if (value.initial && !c->maps_enumerators && is_unmodified(value, size)) return true;
    switch (c->kind) {
    case CONVERSION_BYTES:
        if (c->may_hold_addresses) return migrate_untyped(m, value, size);
        if (value.to != value.from) memcpy(value.to, value.from, size);
        return true;
    case CONVERSION_UNION: return migrate_untyped(m, value, PH_MIN(size, c->to->size));
    case CONVERSION_NUMBER: return migrate_number(m, c, value);
    case CONVERSION_POINTER: return migrate_pointer(m, c, value.from, value.to);
    case CONVERSION_ARRAY:
        return check_address_keys(m, c->target, value.from, value.initial, c->from->count) &&
               migrate_elements(m, c->target, value, c->from->count, c->to->count);
    case CONVERSION_STRUCT: return migrate_struct(m, c, value.from, value.initial, value.to);
    case CONVERSION_IMPOSSIBLE: break;
    }
    return is_unmodified(value, size) || refuse_conversion(m, c);
}
