#include "memory/address_names.h"

#include "base/strings.h"
#include "base/text_map.h"
#include "memory/game_heap.h"

enum { LONG_DOUBLE_VALUE_BYTES = 10, MAX_PATH_SEGMENTS = 16 };

// A variable, or the part of a heap block that a pointer reaches.
typedef struct reached_range {
    element_range elements;
    const char *variable_name;          // NULL in the heap
    const struct reached_range *parent; // which holds the pointer
    const uint8_t *pointer;
    uint64_t path_hash; // set by list_reached_blocks
} reached_range;

typedef struct heap_search {
    address_namer *namer;
    ARRAY(reached_range *) queue;
} heap_search;

static reached_range *reach_variable(const debug_symbol *variable, ph_arena *arena) {
    reached_range *range = PH_ARENA_NEW(arena, reached_range, 1);
    *range = (reached_range){{locate_variable(variable, arena), 1, true},
                             .variable_name = variable->name};
    return range;
}

// Searching the heap

static void follow_pointer(heap_search *s, const reached_range *parent,
                           const memory_location *pointer) {
    address_namer *namer = s->namer;
    heap_block block;
    if (!game_heap_find_block(read_pointer(pointer), &block)) return;
    const reached_range found = {get_elements(pointer), .parent = parent, .pointer = pointer->data};
    reached_range *range =
        pair_map_find(&namer->ranges_by_block, os_to_pointer(block.address), NULL);
    // An untyped pointer serves only until a typed one is found. It has no children.
    if (range && (range->elements.count > 0 || found.elements.count == 0)) return;
    if (!range) {
        range = PH_ARENA_NEW(&namer->arena, reached_range, 1);
        pair_map_add(&namer->ranges_by_block, &namer->arena,
                     (pair_map_bucket){os_to_pointer(block.address), NULL, range});
    }
    *range = found;
    if (!range->elements.is_whole) range->elements.count = PH_MIN(range->elements.count, 1);
    if (range->elements.count > 0) ARRAY_PUSH(s->queue, range);
}

// A union's pointers are not followed, since it may hold another member.
static void search_elements(heap_search *s, const reached_range *range,
                            const element_range *elements) {
    for (size_t i = 0; i < elements->count && !debug_type_is_number(elements->first.type); i++) {
        const memory_location element = locate_element(elements, i);
        const debug_type *type = element.type;
        if (type->kind == DEBUG_POINTER) follow_pointer(s, range, &element);
        if (type->kind == DEBUG_ARRAY) {
            const element_range inner = get_elements(&element);
            search_elements(s, range, &inner);
        }
        for (size_t k = 0; type->kind == DEBUG_STRUCT && k < type->count; k++)
            search_elements(s, range,
                            &(element_range){locate_member(&element, &type->members[k]), 1, true});
    }
}

// It is breadth-first, so each block gets a shortest path. The caller frees the queue.
static heap_search search_heap(address_namer *namer) {
    heap_search s = {.namer = namer};
    variable_list variables = list_game_variables(NULL);
    for (uint32_t i = 0; i < variables.count; i++) {
        if (variables.items[i]->is_writable)
            ARRAY_PUSH(s.queue, reach_variable(variables.items[i], &namer->arena));
    }
    for (uint32_t i = 0; i < s.queue.count; i++)
        search_elements(&s, s.queue.items[i], &s.queue.items[i]->elements);
    ARRAY_FREE(variables);
    namer->has_searched_heap = true;
    return s;
}

// Paths

static bool contains_byte(const memory_location *location, const uint8_t *byte) {
    return (uintptr_t)byte - (uintptr_t)location->data < location->size;
}

static size_t get_element_index(const element_range *elements, const uint8_t *byte) {
    const size_t index = (size_t)(byte - elements->first.data) / elements->first.type->size;
    return PH_MIN(index, elements->count - 1);
}

// Returns the path from `location` to the scalar or union that contains `byte`, or NULL for
// padding.
static const char *format_inner_path(const memory_location *location, const uint8_t *byte,
                                     ph_arena *arena) {
    const debug_type *type = location->type;
    if (type->kind == DEBUG_FLOAT && byte - location->data >= LONG_DOUBLE_VALUE_BYTES) return NULL;
    const element_range elements =
        type->kind == DEBUG_ARRAY ? get_elements(location) : (element_range){0};
    if (elements.count > 0) {
        const size_t index = get_element_index(&elements, byte);
        const memory_location element = locate_element(&elements, index);
        const char *rest = format_inner_path(&element, byte, arena);
        return rest ? ph_arena_format(arena, "[%zu]%s", index, rest) : NULL;
    }
    if (type->kind != DEBUG_STRUCT) return "";
    for (const debug_member *m = type->members; m != type->members + type->count; m++) {
        const memory_location member = locate_member(location, m);
        if (!contains_byte(&member, byte)) continue;
        const char *rest = format_inner_path(&member, byte, arena);
        return rest && m->name[0] ? ph_arena_format(arena, ".%s%s", m->name, rest) : rest;
    }
    return NULL;
}

// The same, from the variable or from the pointer that reaches `range`.
static const char *format_segment(const reached_range *range, const uint8_t *byte,
                                  ph_arena *arena) {
    const size_t index = get_element_index(&range->elements, byte);
    const memory_location element = locate_element(&range->elements, index);
    const char *rest = format_inner_path(&element, byte, arena);
    if (!rest) return NULL;
    if (range->variable_name) return ph_arena_format(arena, "%s%s", range->variable_name, rest);
    if (range->elements.count == 1 && rest[0] == '.') return rest;
    return ph_arena_format(arena, "[%zu]%s", index, rest);
}

// Returns NULL for padding. A repeated member becomes "next{3}", and a long path loses its middle.
static const char *format_path(const reached_range *range, const uint8_t *byte, ph_arena *arena) {
    const char *path = "", *segment = format_segment(range, byte, arena);
    for (uint32_t segment_count = 1; segment && range->parent; segment_count++) {
        const bool can_repeat = segment[0] == '.' && !strpbrk(segment + 1, ".[");
        const char *previous;
        size_t repeat_count = 0;
        do {
            previous = format_segment(range->parent, range->pointer, arena);
            range = range->parent;
            repeat_count++;
        } while (can_repeat && text_equal(previous, segment));
        if (repeat_count > 1) segment = ph_arena_format(arena, "%s{%zu}", segment, repeat_count);
        if (segment_count <= MAX_PATH_SEGMENTS)
            path = ph_arena_format(arena, "%s%s", segment_count < MAX_PATH_SEGMENTS ? segment : "…",
                                   path);
        segment = previous;
    }
    return segment ? ph_arena_format(arena, "%s%s", segment, path) : NULL;
}

address_name find_address_name(address_namer *namer, uintptr_t address) {
    ph_arena *arena = &namer->arena;
    const uint8_t *byte = os_to_pointer(address);
    const debug_symbol *variable = find_game_symbol(address);
    const reached_range *range =
        variable && variable->type ? reach_variable(variable, arena) : NULL;
    heap_block block;
    if (game_heap_find_block(address, &block)) {
        if (!namer->has_searched_heap) free(search_heap(namer).queue.items);
        range = pair_map_find(&namer->ranges_by_block, os_to_pointer(block.address), NULL);
    }
    if (!range) return (address_name){0};
    if (!range->elements.is_whole && range->parent) {
        const memory_location first =
            range->elements.count > 0 ? locate_element(&range->elements, 0) : (memory_location){0};
        if (!contains_byte(&first, byte))
            return (address_name){format_path(range->parent, range->pointer, arena), true, false};
    }
    const char *path = format_path(range, byte, arena);
    return (address_name){path, .is_padding = !path};
}

reached_block_list list_reached_blocks(address_namer *namer) {
    heap_search s = search_heap(namer);
    reached_block_list blocks = {0};
    for (uint32_t i = 0; i < s.queue.count; i++) {
        reached_range *range = s.queue.items[i];
        if (!range->parent) continue;
        const char *segment = format_segment(range->parent, range->pointer, &namer->arena);
        range->path_hash =
            (range->parent->path_hash ^ text_hash(segment)) * 0x9e3779b97f4a7c15u + 1;
        if (!game_heap_is_external_block((uintptr_t)range->elements.first.data))
            ARRAY_PUSH(blocks, (reached_block){range->elements, range->path_hash, range});
    }
    ARRAY_FREE(s.queue);
    return blocks;
}

const char *format_pointer_path(address_namer *namer, const reached_block *block) {
    return format_path(block->range->parent, block->range->pointer, &namer->arena);
}
