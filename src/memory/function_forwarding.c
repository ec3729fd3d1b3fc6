#include "memory/function_forwarding.h"

#include "memory/migration_state.h"

// `is_taken` is indexed like the symbols.
static void mark_address_taken(const debug_info *info, uintptr_t address, bool *is_taken) {
    for (uint32_t i = address ? debug_info_get_upper_bound(info, address) : 0;
         i > 0 && info->symbols.items[i - 1].address == address; i--)
        is_taken[i - 1] = true;
}

// A compiler may give any other function a calling convention of its own, so a jump would be wrong.
static const bool *find_address_taken_symbols(program_image *image, ph_arena *arena) {
    const debug_info *info = program_image_get_debug_info(image);
    bool *is_taken = PH_ARENA_NEW(arena, bool, info->symbols.count);
    for (uint32_t i = 0; i < info->symbols.count; i++) {
        const debug_symbol *symbol = &info->symbols.items[i];
        is_taken[i] |= !symbol->unit[0];
        if (!symbol->address) continue;
        // The current value of a variable may have replaced the address in its initializer.
        const uint8_t *bytes = os_to_pointer(
            symbol->address +
            (symbol->is_writable ? program_image_get_initial_displacement(image) : 0));
        for (size_t k = 0; symbol->is_function && k < symbol->size; k++)
            mark_address_taken(info, os_decode_address_load(bytes + k, symbol->size - k), is_taken);
        for (size_t k = 0; !symbol->is_function && k + sizeof(uintptr_t) <= symbol->size;
             k += sizeof(uintptr_t))
            mark_address_taken(info, read_word(bytes + k), is_taken);
    }
    return is_taken;
}

// Includes the padding after the function.
static size_t get_available_size(const debug_info *info, const debug_symbol *function) {
    const uint32_t next = debug_info_get_upper_bound(info, function->address);
    const bool precedes_function =
        next < info->symbols.count && info->symbols.items[next].is_function;
    return precedes_function ? info->symbols.items[next].address - function->address
                             : function->size;
}

static bool forward_image(memory_migration *m, program_image *image) {
    if (image->forwarding.count > 0) return true;
    const debug_info *info = program_image_get_debug_info(image);
    const bool *is_taken = find_address_taken_symbols(image, &m->arena);
    os_jump *jumps = PH_ARENA_NEW(&m->arena, os_jump, info->symbols.count);
    size_t count = 0;
    for (uint32_t i = 0; i < info->symbols.count; i++) {
        const debug_symbol *from = &info->symbols.items[i], *to = find_successor(m, from);
        const bool is_alias = count > 0 && jumps[count - 1].source == from->address;
        if (from->is_function && to && is_taken[i] && !is_alias &&
            get_available_size(info, from) >= OS_JUMP_SIZE)
            jumps[count++] = (os_jump){.source = from->address, .target = to->address};
    }
    return os_code_patch_apply(&image->forwarding, &image->layout, jumps, count);
}

bool forward_functions(const image_list *from, const image_list *to) {
    memory_migration m = {0};
    filter_images(from, to, false, &m.old_images);
    filter_images(to, from, false, &m.new_images);
    match_symbols(&m);
    bool is_forwarded = true;
    for (uint32_t i = 0; is_forwarded && i < m.old_images.count; i++)
        is_forwarded = forward_image(&m, m.old_images.items[i]);
    ARRAY_FREE(m.old_images);
    ARRAY_FREE(m.new_images);
    ph_arena_free(&m.arena);
    return is_forwarded;
}
