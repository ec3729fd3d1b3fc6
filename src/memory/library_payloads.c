// Refuses a migration if a block without a type has room for exactly a changed struct, or an array
// of them, and its contents do not rule that out. Examples are Lua's userdata, a node of a generic
// container, and a block of the game's that only a library points to.
#include "memory/migration_state.h"

#include <math.h>

enum { MAX_HEADER_SIZE = 64, MAX_EXAMINED_ELEMENTS = 16 };

// The result of reading bytes as some type.
typedef struct reading {
    bool is_impossible;
    size_t likely_count, unlikely_count; // of the nonzero values
} reading;

static void count_number(reading *r, const debug_type *type, const uint8_t *value) {
    const long double magnitude = fabsl(debug_number_read(type, value));
    if (magnitude == 0) return;
    const bool is_likely =
        type->kind == DEBUG_BOOL ? magnitude == 1 : magnitude > 0x1p-20L && magnitude < 0x1p24L;
    r->likely_count += is_likely;
    // An unsigned integer may be a color, a hash or a seed.
    r->unlikely_count += !is_likely && type->kind != DEBUG_UNSIGNED;
}

static void read_elements_as(reading *r, const debug_type *type, const uint8_t *first,
                             size_t count);

static void read_as(reading *r, const debug_type *type, const uint8_t *value) {
    if (type->kind == DEBUG_POINTER) {
        const uintptr_t address = read_word(value);
        r->likely_count += address != 0;
        r->is_impossible |= address && !os_is_likely_pointer(remove_high_tag(address));
    } else if (type->kind == DEBUG_ARRAY) {
        read_elements_as(r, type->target, value, type->count);
    } else if (debug_type_is_number(type)) {
        count_number(r, type, value);
    }
    for (size_t i = 0; type->kind == DEBUG_STRUCT && i < type->count; i++) {
        const debug_member *member = &type->members[i];
        if (member->bit_count == 0) read_as(r, member->type, value + member->offset);
    }
}

static void read_elements_as(reading *r, const debug_type *type, const uint8_t *first,
                             size_t count) {
    for (size_t i = 0; i < PH_MIN(count, MAX_EXAMINED_ELEMENTS); i++)
        read_as(r, type, first + i * type->size);
}

static bool is_game_data(const memory_migration *m, uintptr_t address) {
    program_image *image = find_image(&m->old_images, address);
    const debug_symbol *symbol =
        image ? debug_info_find_symbol(program_image_get_debug_info(image), address) : NULL;
    return is_heap_address(address) || (symbol && !symbol->is_function);
}

// Whether the member or element of `type` at `offset` is one that can hold `address`.
static bool can_hold_pointer(const memory_migration *m, const debug_type *type, size_t offset,
                             uintptr_t address) {
    if (type->kind == DEBUG_ARRAY && type->target->size > 0)
        return can_hold_pointer(m, type->target, offset % type->target->size, address);
    for (size_t i = 0; type->kind == DEBUG_STRUCT && i < type->count; i++) {
        const debug_member *member = &type->members[i];
        if (offset - member->offset < member->type->size)
            return can_hold_pointer(m, member->type, offset - member->offset, address);
    }
    if (type->kind == DEBUG_POINTER && type->target->kind == DEBUG_STRUCT)
        return is_game_data(m, address);
    return type->size >= sizeof(uintptr_t) && type->kind != DEBUG_FLOAT;
}

// `is_delimited` if a size or a count says that the bytes are one value or array.
static bool may_hold(const memory_migration *m, const debug_type *type, ph_bytes bytes,
                     bool is_delimited) {
    const bool has_tail = is_delimited && debug_type_get_trailing_array(type);
    if (bytes.size < type->size || (bytes.size % type->size != 0 && !has_tail)) return false;
    const size_t count = bytes.size % type->size == 0 ? bytes.size / type->size : 1;
    reading r = {0};
    read_elements_as(&r, type, bytes.data, count);
    const size_t examined_size = PH_MIN(count, MAX_EXAMINED_ELEMENTS) * type->size;
    for (size_t i = 0; !r.is_impossible && i < examined_size; i += sizeof(uintptr_t)) {
        r.is_impossible = has_pointer_at(bytes.data, examined_size, i) &&
                          !can_hold_pointer(m, type, i % type->size, read_word(bytes.data + i));
    }
    if (r.is_impossible) return false;
    return is_delimited ? r.unlikely_count <= PH_MAX(r.likely_count, 1)
                        : r.likely_count > r.unlikely_count;
}

// Whether a word of the header is the size of the rest of the block, or its number of elements.
static bool is_counted(ph_bytes block, size_t header_size, size_t element_size) {
    const size_t size = block.size - header_size;
    for (size_t i = 0; i < header_size; i += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, block.data + i, sizeof word);
        if (word == size || word * element_size == size) return true;
    }
    return false;
}

static bool is_string_block(ph_bytes block) {
    return strnlen((const char *)block.data, block.size) + 1 == block.size &&
           is_plain_text(block.data, block.size);
}

static bool may_block_hold(const memory_migration *m, const migrated_block *block,
                           const debug_type *type) {
    if (block->is_lua_object) return may_hold(m, type, get_userdata_payload(m, block), true);
    const ph_bytes bytes = {os_to_pointer(get_block_address(m, block)), block->size};
    if (block->element || is_string_block(bytes)) return false;
    if (may_hold(m, type, bytes, bytes.size == type->size)) return true;
    for (size_t size = sizeof(uintptr_t); size <= MAX_HEADER_SIZE && size < bytes.size;
         size += sizeof(uintptr_t)) {
        const ph_bytes payload = {bytes.data + size, bytes.size - size};
        const bool is_delimited = is_counted(bytes, size, type->size);
        if ((is_delimited || payload.size == type->size) &&
            may_hold(m, type, payload, is_delimited))
            return true;
    }
    return false;
}

static bool check_struct(memory_migration *m, const debug_type *type) {
    for (uint32_t i = 0; i < m->blocks.count; i++) {
        const migrated_block *block = &m->blocks.items[i];
        if (!block->root || !may_block_hold(m, block, type)) continue;
        migration_refuse(m, "%s, and its size and contents fit %s, whose layout changed",
                         block->is_lua_object ? "it is a Lua userdata" : "it has no type",
                         type->name);
        return migration_locate_error(m, block->root, block);
    }
    return true;
}

bool check_library_payloads(memory_migration *m) {
    if (m->changed_structs.count > 0 && m->has_lua_state) mark_lua_objects(m);
    for (uint32_t i = 0; i < m->changed_structs.count; i++) {
        const debug_type *type = m->changed_structs.items[i];
        if (!is_world_type(m, type) && !check_struct(m, type)) return false;
    }
    return true;
}
