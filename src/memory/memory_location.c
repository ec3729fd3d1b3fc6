#include "memory/memory_location.h"

#include "base/located_error.h"
#include "base/target_syntax.h"
#include "memory/game_generation.h"
#include "memory/game_heap.h"

#include <ctype.h>
#include <inttypes.h>

enum { MAX_MEMBER_REPEATS = 1 << 24 };

// Returns NULL if the binary has none.
static const debug_info *get_debug_info(game_binary *binary) {
    const game_memory_observer *observer = generation_get_observer();
    return observer->get_debug_info ? observer->get_debug_info(binary) : NULL;
}

static const debug_info *find_debug_info(uintptr_t address) {
    const game_generation *generation = game_memory_get_generation();
    for (uint32_t i = 0; i < generation->binaries.count; i++) {
        game_binary *binary = generation->binaries.items[i];
        if (range_contains((address_range){binary->loaded.begin, binary->loaded.end}, address))
            return get_debug_info(binary);
    }
    return NULL;
}

variable_list list_game_variables(const char *name) {
    const game_generation *generation = game_memory_get_generation();
    variable_list variables = {0};
    for (uint32_t i = 0; generation && i < generation->binaries.count; i++) {
        const debug_info *info = get_debug_info(generation->binaries.items[i]);
        if (info) list_variables(info, name, &variables);
    }
    return variables;
}

const debug_symbol *find_game_symbol(uintptr_t address) {
    const debug_info *info = find_debug_info(address);
    return info ? debug_info_find_symbol(info, address) : NULL;
}

// Steps

memory_location locate_variable(const debug_symbol *variable, ph_arena *arena) {
    memory_location location = {variable->type, os_to_pointer(variable->address), variable->size,
                                .is_writable = variable->is_writable && !variable->is_external};
    if (variable->address) return location;
    location.split_variable = variable;
    location.data = location.copy = PH_ARENA_NEW(arena, uint8_t, variable->size + 1);
    debug_variable_read(variable, 0, location.copy);
    return location;
}

static bool is_flexible(const debug_type *type) {
    const debug_member *trailing = debug_type_get_trailing_array(type);
    if (trailing) type = trailing->type;
    return type->kind == DEBUG_ARRAY && type->count == 0;
}

static memory_location locate_part(memory_location whole, const debug_type *type, size_t offset) {
    whole.type = type;
    whole.data += offset;
    whole.size = is_flexible(type) ? whole.size - offset : type->size;
    return whole;
}

memory_location locate_member(const memory_location *owner, const debug_member *member) {
    memory_location location = locate_part(*owner, member->type, member->offset);
    location.bit_offset = member->bit_offset;
    location.bit_count = member->bit_count;
    if (member->bit_count > 0) location.size = (member->bit_offset + member->bit_count + 7u) / 8;
    return location;
}

memory_location locate_element(const element_range *elements, size_t index) {
    const debug_type *type = elements->first.type;
    return locate_part(elements->first, type, index * type->size);
}

bool find_member(const memory_location *owner, const char *name, size_t name_length,
                 memory_location *member) {
    for (size_t i = 0; has_members(owner->type) && i < owner->type->count; i++) {
        const debug_member *candidate = &owner->type->members[i];
        const memory_location location = locate_member(owner, candidate);
        if (!candidate->name[0] && find_member(&location, name, name_length, member)) return true;
        if (name_length == 0 || strncmp(candidate->name, name, name_length) != 0 ||
            candidate->name[name_length])
            continue;
        *member = location;
        return true;
    }
    return false;
}

uintptr_t read_pointer(const memory_location *pointer) {
    uintptr_t address;
    memcpy(&address, pointer->data, sizeof address);
    return address;
}

// Returns the heap block, the variable or the constants that contain `address`, or an empty range.
static address_range find_storage(uintptr_t address, bool *is_writable) {
    heap_block block;
    *is_writable = game_heap_find_block(address, &block);
    if (*is_writable) return (address_range){block.address, block.address + block.size};
    const debug_info *info = find_debug_info(address);
    if (!info) return (address_range){0};
    const debug_symbol *symbol = debug_info_find_symbol(info, address);
    if (!symbol) return (address_range){info->constants_begin, info->constants_end};
    *is_writable = symbol->is_writable && !symbol->is_external;
    return (address_range){symbol->address, symbol->address + symbol->size};
}

static bool has_known_size(const debug_type *type) {
    return type->size > 0 && type->kind != DEBUG_VOID && type->kind != DEBUG_FUNCTION &&
           type->kind != DEBUG_INCOMPLETE;
}

element_range get_elements(const memory_location *location) {
    const debug_kind kind = location->type->kind;
    const debug_type *type = location->type->target;
    if ((kind != DEBUG_ARRAY && kind != DEBUG_POINTER) || !has_known_size(type))
        return (element_range){0};
    element_range elements = {*location, .is_whole = true};
    if (kind == DEBUG_POINTER) {
        const uintptr_t address = read_pointer(location);
        bool is_writable;
        const address_range storage = find_storage(address, &is_writable);
        if (!range_contains(storage, address)) return (element_range){0};
        elements.first = (memory_location){
            .data = os_to_pointer(address), storage.end - address, .is_writable = is_writable};
        elements.is_whole = address == storage.begin && elements.first.size % type->size == 0;
    }
    elements.first.type = type;
    elements.count = PH_MIN(elements.first.size / type->size, is_flexible(type) ? 1 : SIZE_MAX);
    return elements;
}

address_range get_storage(const memory_location *location) {
    const debug_symbol *variable = location->split_variable;
    if (!variable)
        return (address_range){(uintptr_t)location->data,
                               (uintptr_t)location->data + location->size};
    const size_t offset = (size_t)(location->data - location->copy);
    for (uint32_t i = 0; i < variable->piece_count; i++) {
        const debug_piece *piece = &variable->pieces[i];
        if (offset < piece->offset || offset + location->size > piece->offset + piece->size)
            continue;
        const uintptr_t address = piece->address + (piece->is_flag ? 0 : offset - piece->offset);
        return (address_range){address, address + (piece->is_flag ? 1 : location->size)};
    }
    return (address_range){0};
}

// Paths

typedef struct path_parser {
    const char *name, *key, *next;
    memory_location location;
    ph_arena *arena;
    address_range_list *pointers; // may be NULL
    ph_error *err;
} path_parser;

// Returns the C expression for the path so far.
static const char *format_prefix(const path_parser *p) {
    const int length = (int)PH_MIN(p->next - p->key, 100);
    return ph_arena_format(p->arena, "%.80s%s%.*s", p->name,
                           length > 0 && p->key[0] != '[' ? "." : "", length, p->key);
}

static ph_status reject_syntax(const path_parser *p) {
    return ph_error_set(p->err, PH_UNKNOWN_KEY,
                        "expected a member path such as items[3].hp, but got \"%.64s\" after %s",
                        p->next, format_prefix(p));
}

static ph_status reject_pointer(const path_parser *p) {
    const uintptr_t address = read_pointer(&p->location);
    if (!address) return ph_error_set(p->err, PH_MISSING, "%s is NULL", format_prefix(p));
    if (!has_known_size(p->location.type->target)) {
        return ph_error_set(p->err, PH_WRONG_TYPE, "%s is a %s, whose target has no known layout",
                            format_prefix(p), debug_type_format(p->location.type, p->arena));
    }
    return ph_error_set(p->err, PH_STALE_HANDLE,
                        "%s is 0x%" PRIxPTR ", which is in no live heap block or variable",
                        format_prefix(p), address);
}

static ph_status enter_element(path_parser *p, size_t index) {
    const debug_type *type = p->location.type;
    const element_range elements = get_elements(&p->location);
    if (index < elements.count) {
        if (p->pointers && type->kind == DEBUG_POINTER)
            ARRAY_PUSH(*p->pointers, get_storage(&p->location));
        p->location = locate_element(&elements, index);
        return PH_OK;
    }
    if (type->kind == DEBUG_POINTER && elements.count == 0) return reject_pointer(p);
    if (type->kind != DEBUG_POINTER && type->kind != DEBUG_ARRAY) {
        return ph_error_set(p->err, PH_WRONG_TYPE, "%s has the type %s, which has no elements",
                            format_prefix(p), debug_type_format(type, p->arena));
    }
    return ph_error_set(p->err, PH_OUT_OF_RANGE, "got the index %zu, but %s has %zu element(s)",
                        index, format_prefix(p), elements.count);
}

static ph_status enter_member(path_parser *p, const char *name, size_t name_length) {
    // Two levels reach through a `node **`, and a limit ends a cycle of pointers.
    for (int level = 0; level < 2 && p->location.type->kind == DEBUG_POINTER; level++) {
        const ph_status status = enter_element(p, 0);
        if (status != PH_OK) return status;
    }
    const memory_location owner = p->location;
    if (find_member(&owner, name, name_length, &p->location)) return PH_OK;
    char known[160] = "";
    for (size_t i = 0; has_members(owner.type) && i < owner.type->count; i++) {
        const char *member = owner.type->members[i].name;
        if (member[0])
            text_append(known, sizeof known, "%s%s", known[0] ? ", " : "; it has ", member);
    }
    return ph_error_set(p->err, PH_UNKNOWN_KEY, "%s, of the type %s, has no member \"%.*s\"%s",
                        format_prefix(p), debug_type_format(owner.type, p->arena),
                        (int)PH_MIN(name_length, 64), name, known);
}

// Parses a decimal number and then `closer`. Returns the text after them, or NULL.
static const char *parse_bracketed(const char *text, char closer, size_t *number) {
    char *end;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == closer ? end + 1 : NULL;
}

static size_t get_identifier_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$' ||
           (unsigned char)text[length] >= 0x80)
        length++;
    return length;
}

static ph_status parse_step(path_parser *p) {
    size_t number = 1;
    const char *end;
    ph_status status = PH_OK;
    if (p->next[0] == '[') {
        end = parse_bracketed(p->next + 1, ']', &number);
        if (!end) return reject_syntax(p);
        status = enter_element(p, number);
    } else {
        const char *name = p->next + (text_starts_with(p->next, "->") ? 2 : p->next[0] == '.');
        const size_t length = get_identifier_length(name);
        end = name + length;
        if (*end == '{') end = parse_bracketed(end + 1, '}', &number);
        if (length == 0 || !end || number > MAX_MEMBER_REPEATS ||
            (name == p->next && name != p->key))
            return reject_syntax(p);
        while (status == PH_OK && number-- > 0) status = enter_member(p, name, length);
    }
    p->next = end;
    return status;
}

static ph_status check_generation(ph_error *err) {
    const game_generation *generation = game_memory_get_generation();
    if (!generation) return ph_error_set(err, PH_MISSING, "no game code is running");
    const debug_info *info = get_debug_info(generation->binaries.items[0]);
    if (info && info->has_types) return PH_OK;
    return ph_error_set(err, PH_UNAVAILABLE,
                        "this binary does not describe its variables; use `playhead replay`, an "
                        "export, or a module that is built with -g and not stripped");
}

ph_status locate_global(const char *target, const char *key, ph_arena *arena,
                        memory_location *location, address_range_list *pointers, ph_error *err) {
    ph_status status = check_generation(err);
    if (status != PH_OK) return status;
    variable_list candidates = list_game_variables(get_variable_name(target));
    const debug_symbol *variable = select_variable(&candidates, target, err);
    ARRAY_FREE(candidates);
    if (!variable) return err->code;
    key = strip_leading_dots(key);
    path_parser p = {variable->name, key,      key, locate_variable(variable, arena),
                     arena,          pointers, err};
    while (status == PH_OK && *p.next) status = parse_step(&p);
    if (status != PH_OK) ph_error_locate(err, NULL, (ph_place){0}, key);
    *location = p.location;
    return status;
}
