#include "memory/global_access.h"

#include "base/integer_values.h"
#include "base/target_syntax.h"
#include "base/utf8.h"
#include "base/value_literals.h"
#include "memory/game_heap.h"

enum { MAX_VALUE_BYTES = 1 << 20, MAX_TEXT_BYTES = 4096 };

static bool is_stored(const memory_location *location) { return get_storage(location).begin != 0; }

static bool is_char_array(const debug_type *type) {
    return type->kind == DEBUG_ARRAY && type->target->is_char;
}

bool is_editable(const memory_location *location) {
    return location->is_writable && is_stored(location) &&
           (debug_type_is_number(location->type) || is_char_array(location->type));
}

static debug_member describe_bit_field(const memory_location *location) {
    return (debug_member){"", location->type, 0, location->bit_offset, location->bit_count};
}

// Reading

static ph_value read_number(const memory_location *location, ph_arena *arena) {
    const debug_type *type = location->type;
    const debug_member bit_field = describe_bit_field(location);
    const uint64_t bits =
        location->bit_count ? debug_bit_field_read(&bit_field, location->data) : 0;
    const long double number =
        debug_number_read(type, location->bit_count ? (const uint8_t *)&bits : location->data);
    if (type->kind == DEBUG_BOOL) return ph_value_bool(number != 0);
    if (type->kind == DEBUG_FLOAT) {
        // JSON has no such numbers.
        if (!isfinite((double)number))
            return ph_value_text(isnan(number) ? "nan" : number > 0 ? "inf" : "-inf");
        return type->size == sizeof(float) ? ph_value_float((float)number)
                                           : ph_value_number((double)number);
    }
    if (number > INT64_MAX)
        return ph_value_text(ph_arena_format(arena, "%" PRIu64, (uint64_t)number));
    const debug_enumerator *enumerator =
        type->kind == DEBUG_ENUM ? debug_type_find_enumerator(type, (int64_t)number) : NULL;
    return enumerator ? ph_value_text(enumerator->name) : ph_value_integer((int64_t)number);
}

static bool is_control_byte(uint8_t byte) {
    return byte != 0 && byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
}

// Returns null unless the characters are terminated UTF-8, and the first `checked_size` of them
// have no control character either.
static ph_value read_text(const element_range *characters, size_t checked_size, ph_arena *arena) {
    const char *text = (const char *)characters->first.data;
    const char *end = text ? memchr(text, '\0', PH_MIN(characters->count, MAX_TEXT_BYTES)) : NULL;
    if (!end) return (ph_value){0};
    for (size_t i = 0; i < PH_MIN(checked_size, MAX_TEXT_BYTES); i++) {
        if (is_control_byte((uint8_t)text[i])) return (ph_value){0};
    }
    for (const char *next = text; next < end; next += utf8_get_length(next)) {
        if (utf8_get_length(next) == 0) return (ph_value){0};
    }
    return ph_value_text(ph_arena_text(arena, text, (size_t)(end - text)));
}

static ph_value read_pointer_value(const memory_location *pointer, ph_arena *arena) {
    const uintptr_t address = read_pointer(pointer);
    if (!address) return (ph_value){0};
    if (pointer->type->target->is_char) {
        const element_range characters = get_elements(pointer);
        const ph_value text = read_text(&characters, 0, arena);
        if (text.kind != PH_VALUE_NONE) return text;
    }
    const debug_symbol *symbol =
        pointer->type->target->kind == DEBUG_FUNCTION ? find_game_symbol(address) : NULL;
    return ph_value_text(symbol ? symbol->name : ph_arena_format(arena, "0x%" PRIxPTR, address));
}

ph_value read_scalar(const memory_location *location, ph_arena *arena) {
    const debug_type *type = location->type;
    if (!is_stored(location)) return (ph_value){0};
    if (debug_type_is_number(type)) return read_number(location, arena);
    if (type->kind == DEBUG_POINTER) return read_pointer_value(location, arena);
    if (!is_char_array(type)) return (ph_value){0};
    const element_range characters = get_elements(location);
    return read_text(&characters, characters.count, arena);
}

static ph_value read_value(const memory_location *location, ph_arena *arena);

typedef ARRAY(ph_member) member_list;

static void read_members(const memory_location *owner, member_list *members, ph_arena *arena) {
    for (size_t i = 0; i < owner->type->count; i++) {
        const debug_member *member = &owner->type->members[i];
        const memory_location location = locate_member(owner, member);
        if (member->name[0]) {
            ARRAY_PUSH(*members, (ph_member)MEMBER(member->name, read_value(&location, arena)));
        } else if (has_members(member->type)) {
            read_members(&location, members, arena);
        }
    }
}

static ph_value read_value(const memory_location *location, ph_arena *arena) {
    if (has_members(location->type)) {
        member_list members = {0};
        read_members(location, &members, arena);
        const ph_value table = table_create(arena, members.items, members.count);
        ARRAY_FREE(members);
        return table;
    }
    const ph_value scalar = read_scalar(location, arena);
    if (location->type->kind != DEBUG_ARRAY || scalar.kind != PH_VALUE_NONE) return scalar;
    const element_range elements = get_elements(location);
    return read_elements(&elements, arena);
}

ph_value read_elements(const element_range *elements, ph_arena *arena) {
    ph_value *items = PH_ARENA_NEW(arena, ph_value, elements->count);
    for (size_t i = 0; i < elements->count; i++) {
        const memory_location element = locate_element(elements, i);
        items[i] = read_value(&element, arena);
    }
    return ph_value_array(items, (uint32_t)elements->count);
}

static ph_status reject_removed(const memory_location *location, ph_error *err) {
    const debug_symbol *variable = location->split_variable;
    ph_error_set(err, PH_UNAVAILABLE,
                 "the optimizer removed all or part of \"%.80s\"; declare the variable volatile, "
                 "or build with -O0",
                 variable->name);
    ph_error_locate(err, variable->file, (ph_place){variable->line, 0}, NULL);
    return PH_UNAVAILABLE;
}

// Like locate_global, but for a value that is small enough to convert.
static ph_status check_readable(const memory_location *location, ph_error *err) {
    const debug_symbol *variable = location->split_variable;
    const bool is_aggregate = has_members(location->type) || location->type->kind == DEBUG_ARRAY;
    if (variable && (is_aggregate ? variable->piece_count == 0 : !is_stored(location)))
        return reject_removed(location, err);
    if (location->size <= MAX_VALUE_BYTES) return PH_OK;
    return ph_error_set(err, PH_TOO_BIG,
                        "the value has %zu bytes, and the limit is %d; give a key such as [0]",
                        location->size, MAX_VALUE_BYTES);
}

static ph_status locate_value(const char *target, const char *key, ph_arena *arena,
                              memory_location *location, ph_error *err) {
    const ph_status status = locate_global(target, key, arena, location, NULL, err);
    return status == PH_OK ? check_readable(location, err) : status;
}

bool read_whole_variable(const debug_symbol *variable, ph_arena *arena, ph_value *value) {
    const memory_location location = locate_variable(variable, arena);
    if (check_readable(&location, &(ph_error){0}) != PH_OK) return false;
    *value = read_value(&location, arena);
    return true;
}

ph_status global_get_value(const char *target, const char *key, ph_arena *arena, ph_value *value,
                           ph_error *err) {
    memory_location location;
    const ph_status status = locate_value(target, key, arena, &location, err);
    if (status == PH_OK) *value = read_value(&location, arena);
    return status;
}

// Writing

static bool parse_text_number(const debug_type *type, const ph_value *text, long double *number) {
    if (type->kind == DEBUG_FLOAT) {
        char *end;
        *number = strtold(text->text, &end);
        return !*end && !isfinite(*number);
    }
    for (size_t i = 0; type->kind == DEBUG_ENUM && i < type->count; i++) {
        *number = (long double)type->enumerators[i].value;
        if (text_equal(type->enumerators[i].name, text->text)) return true;
    }
    *number = (long double)parse_large_integer(text);
    return *number != 0;
}

static ph_status parse_number(const debug_type *type, const ph_value *value, long double *number,
                              ph_error *err) {
    if (type->kind == DEBUG_BOOL) {
        if (value->kind != PH_VALUE_BOOL)
            return ph_error_set(err, PH_WRONG_TYPE, "expected true or false");
        *number = value->boolean;
    } else if (value->kind == PH_VALUE_INTEGER) {
        *number = (long double)value->integer;
    } else if (value->kind == PH_VALUE_NUMBER) {
        *number = (long double)value->number;
    } else if (value->kind != PH_VALUE_TEXT || !parse_text_number(type, value, number)) {
        char names[256] = "";
        for (size_t i = 0; type->kind == DEBUG_ENUM && i < type->count; i++)
            text_append(names, sizeof names, "%s%s", i ? ", " : " or one of ",
                        type->enumerators[i].name);
        return ph_error_set(err, PH_WRONG_TYPE, "expected a number%s", names);
    }
    return PH_OK;
}

// A number that is too large stays as it is, so that the write fails.
static long double round_to_type(const debug_type *type, long double number) {
    if (type->kind != DEBUG_FLOAT || type->size > sizeof(double)) return number;
    if (type->size == sizeof(double)) return (long double)(double)number;
    const float rounded = (float)(double)number;
    return isinf(rounded) ? number : (long double)rounded;
}

static ph_status write_number(const memory_location *location, const ph_value *value,
                              ph_error *err) {
    const debug_type *type = location->type;
    long double number = 0;
    if (parse_number(type, value, &number, err) != PH_OK) return err->code;
    const debug_member bit_field = describe_bit_field(location);
    uint64_t bits = 0;
    const bool fits = location->bit_count
                          ? debug_number_write(type, &bits, number) &&
                                debug_bit_field_write(&bit_field, location->data, bits)
                          : debug_number_write(type, location->data, round_to_type(type, number));
    if (fits) return PH_OK;
    if (type->kind != DEBUG_FLOAT && truncl(number) != number)
        return ph_error_set(err, PH_WRONG_TYPE, "got %Lg, expected a whole number", number);
    return ph_error_set(err, PH_OUT_OF_RANGE, "got %.15Lg, which does not fit in %zu bit(s) of %s",
                        number, location->bit_count ? location->bit_count : type->size * 8,
                        type->name[0] ? type->name : "an enum");
}

static ph_status write_value(const memory_location *location, const ph_value *value, ph_error *err);

static ph_status write_members(const memory_location *owner, const ph_value *table, ph_error *err) {
    if (table->kind != PH_VALUE_TABLE)
        return ph_error_set(err, PH_WRONG_TYPE, "expected a table of members");
    for (const ph_member *m = table->members; m != table->members + table->count; m++) {
        memory_location member;
        if (!find_member(owner, m->key, strlen(m->key), &member))
            return ph_error_set(err, PH_UNKNOWN_KEY, "there is no member \"%.64s\"", m->key);
        if (write_value(&member, &m->value, err) != PH_OK) return err->code;
    }
    return PH_OK;
}

static ph_status write_elements(const memory_location *array, const ph_value *value,
                                ph_error *err) {
    const element_range elements = get_elements(array);
    if (value->kind == PH_VALUE_TEXT && is_char_array(array->type)) {
        const size_t size = strlen(value->text) + 1;
        if (size > elements.count) {
            return ph_error_set(err, PH_TOO_BIG, "got %zu bytes with the terminator, but %zu fit",
                                size, elements.count);
        }
        memcpy(array->data, value->text, size);
        return PH_OK;
    }
    if (value->kind != PH_VALUE_ARRAY || value->count != elements.count)
        return ph_error_set(err, PH_WRONG_TYPE, "expected an array of %zu", elements.count);
    for (size_t i = 0; i < elements.count; i++) {
        const memory_location element = locate_element(&elements, i);
        if (write_value(&element, &value->items[i], err) != PH_OK) return err->code;
    }
    return PH_OK;
}

// Skips pointers and handles, so that a table or an array from `get` can be written back.
static ph_status write_value(const memory_location *location, const ph_value *value,
                             ph_error *err) {
    if (has_members(location->type)) return write_members(location, value, err);
    if (location->type->kind == DEBUG_ARRAY) return write_elements(location, value, err);
    if (!debug_type_is_number(location->type)) return PH_OK;
    if (is_stored(location)) return write_number(location, value, err);
    return value->kind == PH_VALUE_NONE ? PH_OK : reject_removed(location, err);
}

static ph_status check_writable(const memory_location *location, const ph_value *value,
                                ph_arena *arena, ph_error *err) {
    const debug_type *type = location->type;
    if (!location->is_writable)
        return ph_error_set(err, PH_CONFLICT, "the value is a constant, or is PH_EXTERNAL");
    if (debug_type_is_number(type) || has_members(type) || type->kind == DEBUG_ARRAY) return PH_OK;
    const ph_value current = read_scalar(location, arena);
    if (ph_value_equal(&current, value)) return PH_OK;
    return ph_error_set(
        err, PH_WRONG_TYPE, "a value of the type %s can't be set%s", debug_type_format(type, arena),
        type->kind == DEBUG_POINTER ? "; give a member or an index as the key" : "");
}

// The value is written to a copy first, so that a failure changes nothing.
static ph_status commit_value(const memory_location *location, const ph_value *value,
                              bool is_dry_run, ph_arena *arena, ph_error *err) {
    const debug_symbol *variable = location->split_variable;
    memory_location staged = *location;
    if (!variable) {
        staged.data = memcpy(PH_ARENA_NEW(arena, uint8_t, location->size + 1), location->data,
                             location->size);
    }
    if (write_value(&staged, value, err) != PH_OK) return err->code;
    if (variable && !debug_variable_can_hold(variable, staged.copy))
        return reject_removed(location, err);
    if (is_dry_run) return PH_OK;
    if (variable) {
        debug_variable_write(variable, staged.copy);
    } else {
        memcpy(location->data, staged.data, location->size);
        game_heap_mark_edited((uintptr_t)location->data);
    }
    return PH_OK;
}

ph_status global_set_value(const char *target, const char *key, ph_value value, bool is_dry_run,
                           ph_error *err) {
    ph_arena arena = {0};
    memory_location location;
    ph_status status = locate_value(target, key, &arena, &location, err);
    if (status == PH_OK) status = check_writable(&location, &value, &arena, err);
    if (status == PH_OK) status = commit_value(&location, &value, is_dry_run, &arena, err);
    key = strip_leading_dots(key);
    if (status != PH_OK && !err->key[0])
        ph_error_locate(err, NULL, err->place, key[0] ? key : "value");
    ph_arena_free(&arena);
    return status;
}

ph_status global_find_storage(const char *target, const char *key, address_range *storage,
                              address_range_list *pointers, ph_error *err) {
    ph_arena arena = {0};
    memory_location location;
    ph_status status = locate_global(target, key, &arena, &location, pointers, err);
    if (status == PH_OK && !is_stored(&location)) status = reject_removed(&location, err);
    if (status == PH_OK) *storage = get_storage(&location);
    ph_arena_free(&arena);
    return status;
}
