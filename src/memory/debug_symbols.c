// The part of debug_info.h that reads no file, so that a shipped game can link it.
#include "memory/debug_info.h"

void debug_info_destroy(debug_info *info) {
    if (!info) return;
    ARRAY_FREE(info->symbols);
    ARRAY_FREE(info->structs);
    ARRAY_FREE(info->enums);
    ARRAY_FREE(info->thread_variables);
    ph_arena_free(&info->arena);
    free(info);
}

uint32_t debug_info_get_upper_bound(const debug_info *info, uintptr_t address) {
    LOWER_BOUND(index, info->symbols.count, info->symbols.items[index].address <= address);
    return index;
}

const debug_symbol *debug_info_find_symbol(const debug_info *info, uintptr_t address) {
    const uint32_t index = debug_info_get_upper_bound(info, address);
    const debug_symbol *symbol = index > 0 ? &info->symbols.items[index - 1] : NULL;
    return symbol && symbol->address && address - symbol->address < symbol->size ? symbol : NULL;
}

void debug_variable_read(const debug_symbol *variable, uintptr_t displacement, uint8_t *value) {
    for (uint32_t i = 0; i < variable->piece_count; i++) {
        const debug_piece *piece = &variable->pieces[i];
        const uint8_t *stored = os_to_pointer(piece->address + displacement);
        if (piece->is_flag) stored = (const uint8_t *)&piece->flag_values[*stored & 1];
        memcpy(value + piece->offset, stored, piece->size);
    }
}

static bool has_flag_value(const debug_piece *piece, const uint8_t *value, bool is_set) {
    return memcmp(value + piece->offset, &piece->flag_values[is_set], piece->size) == 0;
}

bool debug_variable_can_hold(const debug_symbol *variable, const uint8_t *value) {
    for (uint32_t i = 0; i < variable->piece_count; i++) {
        const debug_piece *piece = &variable->pieces[i];
        if (piece->is_flag && !has_flag_value(piece, value, false) &&
            !has_flag_value(piece, value, true))
            return false;
    }
    return true;
}

bool debug_variable_write(const debug_symbol *variable, const uint8_t *value) {
    if (!debug_variable_can_hold(variable, value)) return false;
    for (uint32_t i = 0; i < variable->piece_count; i++) {
        const debug_piece *piece = &variable->pieces[i];
        uint8_t *stored = os_to_pointer(piece->address);
        if (piece->is_flag) {
            *stored = !has_flag_value(piece, value, false);
        } else {
            memcpy(stored, value + piece->offset, piece->size);
        }
    }
    return true;
}
