// Pairs the variables, functions and structs of the old code with those of the new code, by name.
#include "memory/migration_state.h"

#include "base/text_map.h"

typedef struct keyed_symbol {
    const debug_symbol *symbol;
    size_t name_length; // without a number that the compiler appended
    const char *unit;   // "" while matching across units
    bool is_new;
} keyed_symbol;

typedef ARRAY(keyed_symbol) keyed_symbol_list;

// The number in "count.3" or "__compound_literal.7" shifts when the unit is edited.
static size_t get_stable_name_length(const char *name) {
    const char *dot = strrchr(name, '.');
    const bool is_numbered = dot && dot[1] && !dot[1 + strspn(dot + 1, "0123456789")];
    return is_numbered ? (size_t)(dot - name) : strlen(name);
}

static void list_symbols(const image_list *images, bool is_new, keyed_symbol_list *list) {
    for (uint32_t i = 0; i < images->count; i++) {
        const debug_info *info = program_image_get_debug_info(images->items[i]);
        for (uint32_t k = 0; k < info->symbols.count; k++) {
            const debug_symbol *symbol = &info->symbols.items[k];
            ARRAY_PUSH(*list, (keyed_symbol){symbol, get_stable_name_length(symbol->name),
                                             symbol->unit, is_new});
        }
    }
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const keyed_symbol *a, const keyed_symbol *b) {
    int order = COMPARE(a->name_length, b->name_length);
    if (order == 0) order = memcmp(a->symbol->name, b->symbol->name, a->name_length);
    if (order == 0) order = COMPARE(a->symbol->is_function, b->symbol->is_function);
    if (order == 0) order = strcmp(a->symbol->function, b->symbol->function);
    return order != 0 ? order : strcmp(a->unit, b->unit);
}

// Among equal keys the old symbols come first, and each side is in the order of its definitions.
static int compare_symbols(const void *left, const void *right) {
    const keyed_symbol *a = left, *b = right;
    int order = compare_keys(a, b);
    if (order == 0) order = COMPARE(a->is_new, b->is_new);
    if (order == 0) order = COMPARE(a->symbol->line, b->symbol->line);
    return order != 0 ? order : COMPARE(a->symbol->address, b->symbol->address);
}

// Pairs the symbols of each key that both sides have equally often, at most `max_count` times, and
// removes them from the list.
static void pair_equal_keys(memory_migration *m, keyed_symbol_list *list, uint32_t max_count) {
    if (list->count == 0) return;
    keyed_symbol *items = list->items;
    qsort(items, list->count, sizeof *items, compare_symbols);
    uint32_t unpaired_count = 0;
    for (uint32_t first = 0, end = 0; first < list->count; first = end) {
        uint32_t old_count = 0;
        for (; end < list->count && compare_keys(&items[first], &items[end]) == 0; end++)
            old_count += !items[end].is_new;
        if (end - first != 2 * old_count || old_count > max_count) {
            for (uint32_t i = first; i < end; i++) items[unpaired_count++] = items[i];
            continue;
        }
        for (uint32_t i = first; i < first + old_count; i++) {
            pair_map_add(
                &m->successors, &m->arena,
                (pair_map_bucket){items[i].symbol, NULL, (void *)items[i + old_count].symbol});
        }
    }
    list->count = unpaired_count;
}

// Structs

static int compare_structs(const void *left, const void *right) {
    const debug_type *a = ((const known_struct *)left)->from;
    const debug_type *b = ((const known_struct *)right)->from;
    return a->size != b->size ? COMPARE(a->size, b->size) : COMPARE(a->signature, b->signature);
}

static void remove_duplicate_structs(memory_migration *m) {
    if (m->structs.count == 0) return;
    known_struct *items = m->structs.items;
    qsort(items, m->structs.count, sizeof *items, compare_structs);
    uint32_t distinct_count = 1;
    for (uint32_t i = 1; i < m->structs.count; i++) {
        if (compare_structs(&items[distinct_count - 1], &items[i]) != 0)
            items[distinct_count++] = items[i];
    }
    m->structs.count = distinct_count;
}

static const char *format_struct_key(const debug_type *type, ph_arena *arena) {
    return ph_arena_format(arena, "%s %s", type->name, type->unit);
}

// A struct matches the one of its name in the same unit or, failing that, in any unit.
void match_structs(memory_migration *m) {
    ARRAY(const debug_type *) new_structs = {0};
    text_map indices = {0};
    for (uint32_t i = 0; i < m->new_images.count; i++) {
        const debug_info *info = program_image_get_debug_info(m->new_images.items[i]);
        for (uint32_t k = 0; k < info->structs.count; k++) {
            const debug_type *type = info->structs.items[k];
            map_add(&indices, &m->arena, type->name, new_structs.count);
            map_add(&indices, &m->arena, format_struct_key(type, &m->arena), new_structs.count);
            ARRAY_PUSH(new_structs, type);
        }
    }
    conversion_cache scratch = {0};
    for (uint32_t i = 0; i < m->old_images.count; i++) {
        const debug_info *info = program_image_get_debug_info(m->old_images.items[i]);
        for (uint32_t k = 0; k < info->structs.count; k++) {
            const debug_type *from = info->structs.items[k];
            uint32_t index = map_find(&indices, format_struct_key(from, &m->arena));
            if (index == NOT_FOUND) index = map_find(&indices, from->name);
            const debug_type *to = index < new_structs.count ? new_structs.items[index] : NULL;
            ARRAY_PUSH(m->structs, (known_struct){from, to});
            if (to && from->size > 0 && !debug_types_match(from, to) &&
                !conversion_cache_get(&scratch, from, to)->is_identical)
                ARRAY_PUSH(m->changed_structs, from);
        }
    }
    remove_duplicate_structs(m);
    conversion_cache_free(&scratch);
    ARRAY_FREE(new_structs);
}

void match_symbols(memory_migration *m) {
    keyed_symbol_list list = {0};
    list_symbols(&m->old_images, false, &list);
    list_symbols(&m->new_images, true, &list);
    pair_equal_keys(m, &list, UINT32_MAX);
    // What remains may have moved to another file, or gained or lost `static`.
    for (uint32_t i = 0; i < list.count; i++) list.items[i].unit = "";
    pair_equal_keys(m, &list, 1);
    ARRAY_FREE(list);
}

// Code without debug information

// Returns the address that a 32-bit relative operand at `offset` in `function` would refer to.
static uintptr_t read_relative_operand(const debug_symbol *function, size_t offset) {
    int32_t displacement;
    memcpy(&displacement, os_to_pointer(function->address + offset), sizeof displacement);
    return function->address + offset + sizeof displacement + (uintptr_t)(intptr_t)displacement;
}

// Whether the operands at `offset` could be one reference that the linker resolved twice.
static bool is_relocated_operand(const memory_migration *m, const debug_symbol *from,
                                 const debug_symbol *to, size_t offset) {
    const uintptr_t old_target = read_relative_operand(from, offset);
    const uintptr_t new_target = read_relative_operand(to, offset);
    program_image *image = find_image(&m->old_images, old_target);
    if (!image || !find_image(&m->new_images, new_target)) return false;
    const debug_symbol *old =
        debug_info_find_symbol(program_image_get_debug_info(image), old_target);
    const debug_symbol *successor = old && old->is_writable ? find_successor(m, old) : NULL;
    return !successor || new_target - successor->address >= successor->size ||
           new_target - successor->address == old_target - old->address;
}

static bool has_same_code(const memory_migration *m, const debug_symbol *from,
                          const debug_symbol *to) {
    enum { OPERAND_SIZE = sizeof(int32_t) };
    if (from->size != to->size) return false;
    const uint8_t *old_code = os_to_pointer(from->address);
    const uint8_t *new_code = os_to_pointer(to->address);
    for (size_t i = 0; i < from->size; i++) {
        bool matches = old_code[i] == new_code[i];
        for (size_t k = 0; !matches && k < OPERAND_SIZE && k <= i; k++)
            matches =
                i - k + OPERAND_SIZE <= from->size && is_relocated_operand(m, from, to, i - k);
        if (!matches) return false;
    }
    return true;
}

const debug_symbol *find_changed_undescribed_function(const memory_migration *m) {
    for (uint32_t i = 0; i < m->old_images.count; i++) {
        const debug_info *info = program_image_get_debug_info(m->old_images.items[i]);
        for (uint32_t k = 0; k < info->symbols.count; k++) {
            const debug_symbol *from = &info->symbols.items[k];
            const debug_symbol *to = from->is_function ? find_successor(m, from) : NULL;
            if (to && !(from->is_described && to->is_described) && !has_same_code(m, from, to))
                return from;
        }
    }
    return NULL;
}
