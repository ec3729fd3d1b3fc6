#include "memory/system_statics.h"

#include "memory/memory_exclusions.h"

typedef struct system_static {
    uintptr_t address;
    size_t size;
    uint8_t original[sizeof(uintptr_t)];
} system_static;

static ARRAY(system_static) statics; // oldest first

void system_statics_add(uintptr_t address, size_t size, const uint8_t *original) {
    for (uint32_t i = 0; i < statics.count; i++) {
        if (statics.items[i].address == address && statics.items[i].size == size) return;
    }
    system_static added = {address, .size = size};
    memcpy(added.original, original, size);
    ARRAY_PUSH(statics, added);
    game_memory_exclude(address, size);
}

void system_statics_reset(address_range binary) {
    for (uint32_t i = statics.count; i-- > 0;) {
        const system_static *item = &statics.items[i];
        if (range_contains(binary, item->address))
            memcpy(os_to_pointer(item->address), item->original, item->size);
    }
}

void system_statics_remove_within(address_range binary) {
    for (uint32_t i = statics.count; i-- > 0;) {
        if (range_contains(binary, statics.items[i].address)) ARRAY_REMOVE(statics, i);
    }
}
