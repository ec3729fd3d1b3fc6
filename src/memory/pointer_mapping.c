// Maps an address in the old generation, or in a block that moves, to its new address.
#include "memory/migration_state.h"

#include "base/strings.h"

static bool is_unchanged(const type_conversion *target) { return !target || target->is_identical; }

// `storage` describes the object that was searched.
static bool finish_search(memory_migration *m, const offset_search *search, const char *storage,
                          uintptr_t *address) {
    if (search->is_found && !search->is_removed && !search->is_ambiguous) {
        *address = search->address;
        return true;
    }
    if (search->is_removed)
        return migration_refuse(m, "it points to a part of %s that was removed or retyped",
                                storage);
    if (search->is_ambiguous) {
        return migration_refuse(m,
                                "it may point to either of two parts of %s that shared an "
                                "address and no longer do",
                                storage);
    }
    if (search->target && !search->target->is_identical)
        return refuse_overlay(m, search->target->from, storage);
    return migration_refuse(m, "it points into %s, whose layout changed, at no member of its type",
                            storage);
}

// The heap

static void search_block(offset_search *search, const migrated_block *block, size_t offset) {
    const block_layout layout = get_block_layout(block);
    const member_conversion *tail = layout.tail;
    if (offset < block->header_size) {
        search->is_found = is_unchanged(search->target);
        search->address = block->new_address + offset;
    } else if (!tail || offset < tail->from->offset) {
        search_elements(search,
                        (element_range){block->element, layout.count, layout.count,
                                        block->new_address + block->header_size},
                        offset - block->header_size);
    } else if (tail->value && tail->value->kind == CONVERSION_ARRAY) {
        search_elements(search,
                        (element_range){tail->value->target, layout.tail_count, layout.tail_count,
                                        block->new_address + tail->to->offset},
                        offset - tail->from->offset);
    }
}

static bool map_heap_pointer(memory_migration *m, const type_conversion *target,
                             uintptr_t *address) {
    if (m->moved_block_count == 0 && is_unchanged(target)) return true;
    const migrated_block *block = find_block(m, *address);
    if (!block) return true; // a dangling pointer
    const uintptr_t old_address = get_block_address(m, block);
    const size_t offset = *address - old_address;
    if (target && target == block->element && offset == block->header_size) {
        *address = block->new_address + offset;
        return true;
    }
    if (block->new_address == old_address && is_unchanged(target)) return true;
    if (!block->element)
        return finish_search(m, &(offset_search){.target = target}, "a heap block", address);
    offset_search search = {.target = target};
    if (!target && offset == block->size) search.target = block->element;
    search_block(&search, block, offset);
    return finish_search(m, &search, "a heap block", address);
}

// Literals

static size_t count_equal_bytes(ph_bytes a, ph_bytes b) {
    size_t count = 0;
    while (count < a.size && count < b.size && a.data[count] == b.data[count]) count++;
    return count;
}

// Returns the address of the string at the start of `old` in the new code, or 0. The occurrence
// that agrees furthest is the same literal, even if that contains a null byte.
static uintptr_t find_new_literal(memory_migration *m, ph_bytes old, size_t string_size) {
    uintptr_t best_address = 0;
    size_t best_score = 0;
    for (uint32_t i = 0; i < m->new_images.count; i++) {
        const debug_info *info = program_image_get_debug_info(m->new_images.items[i]);
        const uint8_t *begin = os_to_pointer(info->constants_begin);
        const uint8_t *end = os_to_pointer(info->constants_end);
        for (const uint8_t *next = begin;
             next < end && (next = memmem(next, (size_t)(end - next), old.data, string_size));
             next++) {
            const bool starts_string = next == begin || !is_printable(next[-1]);
            const size_t score = count_equal_bytes(old, (ph_bytes){next, (size_t)(end - next)}) +
                                 starts_string * old.size;
            if (score > best_score) best_address = (uintptr_t)next;
            best_score = PH_MAX(best_score, score);
        }
    }
    return best_address;
}

// The old code is unloaded later, so constants that the new code lacks are copied to the heap.
static uint8_t *copy_constants(memory_migration *m, ph_bytes constants) {
    enum { ALIGNMENT = 16 };
    const uint8_t *end = constants.data + constants.size;
    uint8_t *copy = pair_map_find(&m->literals, constants.data, end);
    if (copy) return copy;
    const size_t padding = (uintptr_t)constants.data % ALIGNMENT;
    copy = game_heap_allocate_like(NULL, padding + constants.size, ALIGNMENT);
    if (!copy) return NULL;
    copy = memcpy(copy + padding, constants.data, constants.size);
    pair_map_add(&m->literals, &m->arena, (pair_map_bucket){constants.data, end, copy});
    return copy;
}

// Returns the constants around `address` that belong to no symbol.
static ph_bytes get_anonymous_constants(const debug_info *info, uintptr_t address) {
    const debug_symbol *symbols = info->symbols.items;
    const uint32_t next = debug_info_get_upper_bound(info, address);
    uintptr_t begin = info->constants_begin, end = info->constants_end;
    if (next > 0) begin = PH_MAX(begin, symbols[next - 1].address + symbols[next - 1].size);
    if (next < info->symbols.count) end = PH_MIN(end, symbols[next].address);
    return (ph_bytes){os_to_pointer(begin), end - begin};
}

static bool map_literal(memory_migration *m, const debug_info *info, uintptr_t *address) {
    const ph_bytes constants = get_anonymous_constants(info, *address);
    const uint8_t *pointer = os_to_pointer(*address), *start = pointer;
    while (start > constants.data && is_printable(start[-1])) start--;
    uint8_t *found = pair_map_find(&m->literals, start, NULL);
    if (!found) {
        const ph_bytes rest = {start, (size_t)(constants.data + constants.size - start)};
        const size_t length = strnlen((const char *)start, rest.size);
        // A wide string looks like a string of one character.
        if (length > 1 && length < rest.size)
            found = os_to_pointer(find_new_literal(m, rest, length + 1));
        uint8_t *copy = found ? NULL : copy_constants(m, constants);
        if (copy) found = copy + (start - constants.data);
        if (!found) return migration_refuse(m, "the heap is too full to copy its string literal");
        pair_map_add(&m->literals, &m->arena, (pair_map_bucket){start, NULL, found});
    }
    *address = (uintptr_t)(found + (pointer - start));
    return true;
}

// Variables and functions

static bool map_function_pointer(memory_migration *m, const debug_symbol *function,
                                 uintptr_t *address) {
    if (*address != function->address) {
        return migration_refuse(m,
                                "it points into the middle of the function %s, as a return "
                                "address or a label does",
                                function->name);
    }
    const debug_symbol *successor = find_successor(m, function);
    if (!successor) {
        return migration_refuse(m, "it points to the function %s, which the new code lacks",
                                function->name);
    }
    *address = successor->address;
    return true;
}

// Adds the readings of `address`, which is in `variable` or one past its end.
static void search_variable(memory_migration *m, offset_search *search,
                            const debug_symbol *variable, uintptr_t address) {
    const debug_symbol *to = find_successor(m, variable);
    const size_t offset = address - variable->address;
    const bool is_inside = offset < variable->size;
    if (!to || !to->address) {
        if (is_inside) search->is_found = search->is_removed = true;
        return;
    }
    const type_conversion *c = variable->type && to->type
                                   ? conversion_cache_get(&m->conversions, variable->type, to->type)
                                   : NULL;
    const bool keeps_layout = c ? c->is_identical : variable->size == to->size;
    if (is_inside && keeps_layout && is_unchanged(search->target)) {
        search->is_found = true;
        search->address = to->address + offset;
    } else if (c) {
        search_value(search, c, to->address, offset);
    }
}

// Returns the variable that ends at `address`, if a pointer to `target` could be its end.
static const debug_symbol *find_ended_variable(const debug_info *info,
                                               const type_conversion *target, uintptr_t address) {
    const debug_symbol *variable = debug_info_find_symbol(info, address - 1);
    if (!variable || !variable->type || variable->address + variable->size != address) return NULL;
    const debug_type *type = variable->type;
    const bool holds_bytes = type->kind == DEBUG_ARRAY && debug_type_is_byte(type->target);
    // A string literal may follow a constant, and only a buffer's end is likely to be untyped.
    const bool is_likely = holds_bytes ? variable->is_writable : target != NULL;
    return is_likely && type->kind != DEBUG_POINTER ? variable : NULL;
}

static bool map_variable_pointer(memory_migration *m, const debug_info *info,
                                 const type_conversion *target, uintptr_t *address) {
    const debug_symbol *variable = debug_info_find_symbol(info, *address);
    const debug_symbol *ended = find_ended_variable(info, target, *address);
    offset_search search = {.target = target}, end = {.target = target};
    if (variable) search_variable(m, &search, variable, *address);
    const debug_symbol *ended_successor = ended ? find_successor(m, ended) : NULL;
    if (!target && ended_successor && ended_successor->type)
        end.target =
            conversion_cache_get(&m->conversions, ended->type->target, ended->type->target);
    if (end.target && ended) search_variable(m, &end, ended, *address);

    const bool is_only_end = !variable || (target && variable->type &&
                                           !contains_type_at(variable->type, target->from, 0));
    if (end.is_found && is_only_end) {
        search = end;
        variable = ended;
    } else if (end.is_found && search.is_found && end.address != search.address) {
        return migration_refuse(m,
                                "it may point to %s or to the end of %s, which shared an address "
                                "and no longer do",
                                variable->name, ended->name);
    } else if (!variable && *address >= info->constants_begin && *address < info->constants_end) {
        return map_literal(m, info, address);
    } else if (!variable) {
        return migration_refuse(m, "it points to a part of the old code that has no symbol");
    }
    if (!find_successor(m, variable)) {
        return migration_refuse(m, "it points to the variable %s, which the new code lacks",
                                variable->name);
    }
    return finish_search(m, &search, variable->name, address);
}

bool is_world_type(const memory_migration *m, const debug_type *type) {
    for (uint32_t i = 0; i < m->old_images.count; i++) {
        const debug_info *info = program_image_get_debug_info(m->old_images.items[i]);
        for (uint32_t k = 0; k < info->symbols.count; k++) {
            const char *name = text_strip_prefix(info->symbols.items[k].name, "ph_type_");
            if (name && text_equal(name, type->name)) return true;
        }
    }
    return false;
}

static bool map_tagged_pointer(memory_migration *m, const type_conversion *target,
                               uintptr_t *pointer) {
    uintptr_t address = remove_high_tag(*pointer);
    const uintptr_t tag = *pointer - address;
    if (!map_pointer(m, target, &address)) return false;
    *pointer = tag | address;
    return true;
}

bool map_pointer(memory_migration *m, const type_conversion *target, uintptr_t *address) {
    if (is_heap_address(*address)) return map_heap_pointer(m, target, address);
    if (*address != remove_high_tag(*address) && may_be_game_address(m, *address))
        return map_tagged_pointer(m, target, address);
    program_image *image = find_image(&m->old_images, *address);
    if (image) {
        const debug_info *info = program_image_get_debug_info(image);
        const debug_symbol *symbol = debug_info_find_symbol(info, *address);
        return symbol && symbol->is_function ? map_function_pointer(m, symbol, address)
                                             : map_variable_pointer(m, info, target, address);
    }
    // An address that is not mapped is a sentinel, or is uninitialized.
    if (!target || target->is_identical || !os_is_likely_pointer(*address) ||
        is_world_type(m, target->from))
        return true;
    return migration_refuse(m,
                            "it points to %s, whose layout changed, outside the game's statics "
                            "and heap",
                            debug_type_format(target->from, &m->arena));
}

// Untyped words

static bool is_quiet_nan(uintptr_t word) { return (word >> 51 & 0xfff) == 0xfff; }

static bool is_element_start(const debug_type *type, size_t offset) {
    while (type && type->kind == DEBUG_ARRAY) type = type->target;
    return offset == 0 ||
           (type && type->kind == DEBUG_STRUCT && offset % PH_MAX(type->size, 1) == 0);
}

// Whether a block, a symbol or a struct in an array starts at `address`.
static bool is_object_start(memory_migration *m, uintptr_t address) {
    const migrated_block *block = find_block(m, address);
    if (block) {
        return is_element_start(block->element ? block->element->from : NULL,
                                address - get_block_address(m, block) - block->header_size);
    }
    program_image *image = find_image(&m->old_images, address);
    const debug_symbol *symbol =
        image ? debug_info_find_symbol(program_image_get_debug_info(image), address) : NULL;
    return symbol && is_element_start(symbol->type, address - symbol->address);
}

// The low bits of a random number sometimes fall within the game's memory, so a tag that is not a
// NaN's needs more evidence.
bool map_word(memory_migration *m, uintptr_t *word) {
    if (!may_be_game_address(m, *word)) return true;
    const uintptr_t address = remove_high_tag(*word);
    const bool is_pointer = address == *word || is_quiet_nan(*word) ||
                            is_object_start(m, address) ||
                            is_object_start(m, address & -sizeof(uintptr_t));
    return !is_pointer || map_pointer(m, NULL, word);
}

bool is_relocated_word(memory_migration *m, uintptr_t word) {
    uintptr_t mapped = word;
    return !map_word(m, &mapped) || mapped != word;
}
