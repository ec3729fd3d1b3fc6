// Finds the type of each heap block by following typed pointers from the variables. A pointer
// claims a type for its block; the most convincing claims are examined first.
#include "memory/migration_state.h"

#include "base/strings.h"

typedef struct block_claim {
    migrated_block *block;
    const type_conversion *target;
    size_t offset;
    const char *unit; // of the pointer
} block_claim;

typedef ARRAY(block_claim) claim_list;
typedef ARRAY(migrated_block *) block_list;

typedef struct block_typing {
    memory_migration *migration;
    const debug_symbol *root; // of the value being scanned
    block_list typed_blocks;  // to scan by their type
    claim_list struct_claims; // to a struct at the start of a larger block
    claim_list other_claims;
    block_list reached_blocks; // to scan word by word, if they remain untyped

    bool is_refused;
    // The calls that allocated an untyped block which a library refers to.
    bool is_library_origin[HEAP_ORIGIN_COUNT];
} block_typing;

static void scan_value(block_typing *t, const type_conversion *c, const uint8_t *value);

migrated_block *find_block(memory_migration *m, uintptr_t address) {
    const uintptr_t *addresses = m->block_addresses.items;
    const uint32_t count = m->blocks.count;
    // Pointers that are examined in sequence often lead to adjacent blocks.
    uint32_t index = m->last_found_index;
    if (index >= count || !is_heap_address(address)) return NULL;
    if (address < addresses[index]) {
        index -= index > 0;
    } else if (index + 1 < count && address >= addresses[index + 1]) {
        index++;
    }
    if (address - addresses[index] > m->blocks.items[index].size) {
        LOWER_BOUND(next, count, addresses[next] <= address);
        index = next - (next > 0);
    }
    m->last_found_index = index;
    return address - addresses[index] <= m->blocks.items[index].size ? &m->blocks.items[index]
                                                                     : NULL;
}

// Scanning

static bool has_changed_struct(const memory_migration *m, const char *unit) {
    for (uint32_t i = 0; i < m->changed_structs.count; i++) {
        if (m->changed_structs.items[i]->unit == unit) return true;
    }
    return false;
}

static void reach_block(block_typing *t, migrated_block *block, const char *unit) {
    if (block->element) return;
    const bool gains_unit = !block->unit && has_changed_struct(t->migration, unit);
    if (gains_unit) block->unit = unit;
    if (gains_unit || !block->root) ARRAY_PUSH(t->reached_blocks, block);
    if (!block->root) block->root = t->root;
}

static void scan_words(block_typing *t, const uint8_t *bytes, size_t size, const char *unit) {
    for (size_t i = get_first_word_offset(bytes); i + sizeof(uintptr_t) <= size;
         i += sizeof(uintptr_t)) {
        const uintptr_t word = remove_high_tag(read_word(bytes + i));
        migrated_block *block = is_heap_address(word) ? find_block(t->migration, word) : NULL;
        if (!block) continue;
        block->is_library_target |= !unit;
        reach_block(t, block, unit);
    }
}

static void add_untyped_range(block_typing *t, untyped_range range) {
    if (t->migration->changed_structs.count == 0 || is_plain_text(range.bytes, range.size)) return;
    range.root = t->root;
    ARRAY_PUSH(t->migration->untyped_ranges, range);
}

static void assign_type(block_typing *t, migrated_block *block, const type_conversion *element) {
    block->element = element;
    block->header_size = 0;
    block->is_ambiguous = block->is_hash_map = false;
    ARRAY_PUSH(t->typed_blocks, block);
}

static bool holds_type_at(const debug_symbol *variable, const debug_type *type, uintptr_t address) {
    return variable && variable->type &&
           contains_type_at(variable->type, type, address - variable->address);
}

// A pointer that keeps its initializer is not mapped, but it still shows what a variable holds.
static void check_static_target(block_typing *t, const debug_type *target, uintptr_t address) {
    memory_migration *m = t->migration;
    program_image *image = find_image(&m->old_images, address);
    if (!image || t->is_refused) return;
    const debug_info *info = program_image_get_debug_info(image);
    const debug_symbol *variable = debug_info_find_symbol(info, address);
    if (!variable || !variable->is_writable || holds_type_at(variable, target, address) ||
        holds_type_at(debug_info_find_symbol(info, address - 1), target, address))
        return;
    const uintptr_t initial = variable->address + program_image_get_initial_displacement(image);
    if (memcmp(os_to_pointer(variable->address), os_to_pointer(initial), variable->size) == 0)
        return;
    refuse_overlay(m, target, variable->name);
    migration_locate_error(m, t->root, NULL);
    t->is_refused = true;
}

static void scan_pointer(block_typing *t, const type_conversion *pointer, uintptr_t address) {
    migrated_block *block = find_block(t->migration, address);
    const type_conversion *target = pointer->target;
    if (!block && target && !target->is_identical) check_static_target(t, target->from, address);
    if (!block || (target && block->element && block->element->from->size >= target->from->size))
        return;
    const size_t offset = address - get_block_address(t->migration, block);
    const bool starts_with_struct = target && offset == 0 && target->from->kind == DEBUG_STRUCT;
    if (starts_with_struct && block->size == target->from->size) {
        block->root = t->root;
        assign_type(t, block, target);
        return;
    }
    if (text_equal(pointer->from->target->name, "lua_State"))
        t->migration->has_lua_state = block->is_lua_object = true;
    if (target) {
        reach_block(t, block, NULL);
        claim_list *claims = starts_with_struct ? &t->struct_claims : &t->other_claims;
        ARRAY_PUSH(*claims, (block_claim){block, target, offset, target->from->unit});
    } else {
        // Only the library that defines an incomplete type knows what its block holds.
        const bool is_opaque = pointer->from->target->kind == DEBUG_INCOMPLETE;
        block->is_void_target |= !is_opaque;
        reach_block(t, block, is_opaque ? NULL : pointer->from->unit);
    }
}

static void scan_elements(block_typing *t, const type_conversion *element, const uint8_t *first,
                          size_t count, size_t new_count) {
    const debug_type *type = element->from;
    const size_t kept_count = PH_MIN(count, new_count);
    if (element->kind == CONVERSION_BYTES) {
        if (!can_hold_address_bytes(type)) return;
        if (debug_type_is_byte(type) || type->kind == DEBUG_OPAQUE)
            add_untyped_range(
                t, (untyped_range){first, count * type->size, new_count * type->size,
                                   .unit = has_changed_struct(t->migration, type->unit) ? type->unit
                                                                                        : NULL});
        scan_words(t, first, kept_count * type->size, type->unit);
        return;
    }
    for (size_t i = 0; element->may_hold_addresses && i < kept_count; i++)
        scan_value(t, element, first + i * type->size);
}

static void scan_value(block_typing *t, const type_conversion *c, const uint8_t *value) {
    if (c->kind == CONVERSION_POINTER) {
        scan_pointer(t, c, remove_high_tag(read_word(value)));
    } else if (c->kind == CONVERSION_ARRAY) {
        scan_elements(t, c->target, value, c->from->count, c->to->count);
    } else if (c->kind == CONVERSION_STRUCT) {
        for (const member_conversion *m = c->members; m < c->members + c->from->count; m++) {
            if (!m->is_plain && m->value && m->from->bit_count == 0 && m->value->may_hold_addresses)
                scan_value(t, m->value, value + m->from->offset);
        }
    } else {
        scan_words(t, value, c->from->size, c->from->unit);
    }
}

static void scan_typed_block(block_typing *t, const migrated_block *block) {
    const uint8_t *header = os_to_pointer(get_block_address(t->migration, block));
    const uint8_t *first = header + block->header_size;
    const block_layout layout = get_block_layout(block);
    t->root = block->root;
    if (block->header_size > 0) scan_words(t, header, block->header_size, NULL);
    scan_elements(t, block->element, first, layout.count, layout.count);
    const type_conversion *tail = layout.tail ? layout.tail->value : NULL;
    if (tail && tail->kind == CONVERSION_ARRAY)
        scan_elements(t, tail->target, first + layout.tail->from->offset, layout.tail_count,
                      layout.tail_count);
}

// Claims

// The structs of exactly the block's size that contain the claimed type at the claimed offset, as
// with a base struct or an intrusive list's link.
typedef struct enclosing_structs {
    uint32_t count;
    const known_struct *last;
    bool has_changed;
} enclosing_structs;

static enclosing_structs find_enclosing_structs(const memory_migration *m, block_claim claim) {
    const known_struct *structs = m->structs.items;
    const debug_type *inner = claim.target->from;
    enclosing_structs found = {0};
    LOWER_BOUND(first, m->structs.count, structs[first].from->size < claim.block->size);
    for (uint32_t i = first; i < m->structs.count && structs[i].from->size == claim.block->size;
         i++) {
        if (!contains_type_at(structs[i].from, inner, claim.offset)) continue;
        found.count++;
        found.last = &structs[i];
        found.has_changed |= !structs[i].to || !debug_types_match(structs[i].from, structs[i].to);
    }
    return found;
}

static bool fits_as_array(block_claim claim) {
    if (claim.offset != 0) return false;
    const size_t size = claim.block->size, element_size = claim.target->from->size;
    if (claim.target->flexible_member) return size >= element_size;
    // A struct that ends in an array of one element is usually allocated with more of them.
    const debug_member *last = debug_type_get_trailing_array(claim.target->from);
    return size % element_size == 0 && !(last && last->type->count == 1 && size > element_size);
}

// Whether the elements follow a header of `header_size` bytes that holds their number.
static bool has_counting_header(const memory_migration *m, block_claim claim, size_t header_size) {
    enum { MAX_HEADER_SIZE = 64 };
    const size_t array_size = claim.block->size - header_size, size = claim.target->from->size;
    if (header_size > MAX_HEADER_SIZE || array_size == 0 || array_size % size != 0) return false;
    const uint32_t *header = os_to_pointer(get_block_address(m, claim.block));
    for (size_t i = 0; i < header_size / sizeof *header; i++) {
        if (header[i] == array_size / size) return true;
    }
    return false;
}

static bool keeps_first_member(const type_conversion *c) {
    return c->is_identical || (c->kind == CONVERSION_STRUCT && c->members[0].to &&
                               c->members[0].to->offset == 0 && c->members[0].value->is_identical);
}

// Recognizes a dynamic array as stb_ds makes it. Returns 0 for any other block.
static size_t find_header_size(const memory_migration *m, block_claim claim) {
    const debug_type *type = claim.target->from;
    if (debug_type_is_byte(type) || claim.target->flexible_member) return 0;
    // A hash map's pointer skips a default element, and its index hashes each first member.
    if (claim.offset > type->size && has_counting_header(m, claim, claim.offset - type->size))
        return keeps_first_member(claim.target) ? claim.offset - type->size : 0;
    return has_counting_header(m, claim, claim.offset) ? claim.offset : 0;
}

static void examine_claim(block_typing *t, block_claim claim) {
    memory_migration *m = t->migration;
    migrated_block *block = claim.block;
    const debug_type *type = claim.target->from;
    if (block->element && block->element->from->size >= type->size) return;
    const enclosing_structs enclosing =
        type->kind == DEBUG_STRUCT ? find_enclosing_structs(m, claim) : (enclosing_structs){0};
    const bool is_array = fits_as_array(claim);
    const size_t header_size = enclosing.count == 0 ? find_header_size(m, claim) : 0;
    if (is_array || header_size > 0) {
        assign_type(t, block, claim.target);
        block->header_size = (uint8_t)header_size;
        block->is_hash_map = header_size > 0 && header_size < claim.offset;
    } else if (enclosing.count == 1 && enclosing.last->to &&
               enclosing.last->from->kind == DEBUG_STRUCT) {
        assign_type(
            t, block,
            conversion_cache_get(&m->conversions, enclosing.last->from, enclosing.last->to));
        return;
    } else if (!debug_type_is_byte(type)) {
        reach_block(t, block, claim.unit);
    }
    if (enclosing.has_changed && (is_array || !block->element)) block->is_ambiguous = true;
}

static void follow_typed_pointers(block_typing *t) {
    for (;;) {
        claim_list *claims = t->struct_claims.count > 0 ? &t->struct_claims : &t->other_claims;
        if (t->typed_blocks.count > 0) {
            scan_typed_block(t, t->typed_blocks.items[--t->typed_blocks.count]);
        } else if (claims->count > 0) {
            examine_claim(t, claims->items[--claims->count]);
        } else {
            return;
        }
    }
}

static void follow_untyped_words(block_typing *t) {
    while (t->reached_blocks.count > 0) {
        const migrated_block *block = t->reached_blocks.items[--t->reached_blocks.count];
        if (block->element) continue;
        const uint8_t *bytes = os_to_pointer(get_block_address(t->migration, block));
        t->root = block->root;
        add_untyped_range(t, (untyped_range){bytes, block->size, block->size, .unit = block->unit});
        scan_words(t, bytes, block->size, block->unit);
    }
}

static void scan_variables(block_typing *t) {
    const memory_migration *m = t->migration;
    for (uint32_t i = 0; i < m->variables.count; i++) {
        const carried_variable *variable = &m->variables.items[i];
        if (!variable->is_modified && m->changed_structs.count == 0) continue;
        t->root = variable->from;
        if (variable->conversion) {
            scan_value(t, variable->conversion, variable->value);
        } else {
            scan_words(t, variable->value, variable->from->size, NULL);
        }
    }
    for (uint32_t i = 0; i < m->shared_images.count; i++) {
        const program_image *image = m->shared_images.items[i];
        t->root = &image->data_symbol;
        scan_words(t, os_to_pointer(t->root->address), t->root->size, NULL);
    }
    for (uint32_t i = 0; i < m->world_words->count; i++) {
        const world_word *word = &m->world_words->items[i];
        t->root = &word->field;
        scan_words(t, (const uint8_t *)&word->value, sizeof word->value, NULL);
    }
}

// Checks

// Returns a changed struct that the untyped block is likely to hold, or NULL.
static const debug_type *find_suspected_struct(const memory_migration *m,
                                               const migrated_block *block) {
    if (!block->unit && !block->is_void_target) return NULL;
    for (uint32_t i = 0; i < m->changed_structs.count; i++) {
        const debug_type *type = m->changed_structs.items[i];
        const int evidence_count =
            block->is_void_target + (block->unit == type->unit) + (block->size % type->size == 0);
        if (block->size >= type->size && evidence_count >= 2) return type;
    }
    return NULL;
}

// A pointer to a freed block makes a library's block that reuses the address look typed.
static bool may_belong_to_library(const block_typing *t, const migrated_block *block) {
    return block->element && !block->element->is_identical && block->is_library_target &&
           block->origin != 0 && t->is_library_origin[block->origin];
}

static bool check_block(const block_typing *t, const migrated_block *block) {
    memory_migration *m = t->migration;
    const debug_type *suspected = block->element ? NULL : find_suspected_struct(m, block);
    if (block->is_ambiguous) {
        migration_refuse(m, "its size and its pointers fit several types, and one of them changed");
    } else if (may_belong_to_library(t, block)) {
        migration_refuse(
            m,
            "a library allocated it, so the pointer to %s, whose layout changed, may be dangling",
            debug_type_format(block->element->from, &m->arena));
    } else if (suspected) {
        migration_refuse(m,
                         "it may hold %s, whose layout changed, but no typed pointer to its start "
                         "says so; a `void *`, a union or a header before an array hides the type",
                         suspected->name);
    } else {
        return true;
    }
    return migration_locate_error(m, block->root, block);
}

static void add_block(void *context, heap_block block) {
    memory_migration *m = context;
    ARRAY_PUSH(m->block_addresses, block.address);
    ARRAY_PUSH(m->blocks, (migrated_block){.size = block.size,
                                           .new_address = block.address,
                                           .origin = block.origin,
                                           .may_be_edited = block.may_be_edited});
}

void list_heap_blocks(memory_migration *m) {
    const uint64_t max_count = game_heap_get_totals().block_count;
    ARRAY_RESERVE(m->block_addresses, max_count);
    ARRAY_RESERVE(m->blocks, max_count);
    game_heap_visit_blocks(add_block, m);
}

bool find_block_types(memory_migration *m) {
    block_typing t = {.migration = m};
    scan_variables(&t);
    follow_typed_pointers(&t);
    follow_untyped_words(&t);
    ARRAY_FREE(t.typed_blocks);
    ARRAY_FREE(t.struct_claims);
    ARRAY_FREE(t.other_claims);
    ARRAY_FREE(t.reached_blocks);
    if (t.is_refused) return false;
    for (uint32_t i = 0; i < m->blocks.count; i++) {
        const migrated_block *block = &m->blocks.items[i];
        if (!block->element && block->is_library_target) t.is_library_origin[block->origin] = true;
    }
    for (uint32_t i = 0; i < m->blocks.count; i++) {
        if (!check_block(&t, &m->blocks.items[i])) return false;
    }
    return check_untyped_ranges(m) && check_library_payloads(m);
}
