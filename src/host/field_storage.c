#include "host/field_storage.h"

#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "memory/game_generation.h"
#include "memory/memory_location.h"
#include "platform/virtual_memory.h"

// Whether a value of `type` shows the text that a pointer points to.
static bool has_text_pointer(const debug_type *type) {
    if (type->kind == DEBUG_POINTER) return type->target->is_char;
    if (type->kind == DEBUG_ARRAY) return has_text_pointer(type->target);
    bool found = false;
    for (size_t i = 0; !found && has_members(type) && i < type->count; i++)
        found = has_text_pointer(type->members[i].type);
    return found;
}

// The pointers on the path count as part of the value, since a write to one replaces it.
static const ph_field_location *locate_global_field(const char *target, const char *key,
                                                    ph_arena *arena) {
    address_range_list ranges = {0};
    memory_location location;
    bool is_complete = false;
    if (locate_global(target, key, arena, &location, &ranges, &(ph_error){0}) == PH_OK) {
        ARRAY_PUSH(ranges, get_storage(&location));
        is_complete = !has_text_pointer(location.type);
        const element_range text = get_elements(&location);
        if (!is_complete && location.type->kind == DEBUG_POINTER && text.count > 0 &&
            text.first.is_writable) {
            const uintptr_t begin = (uintptr_t)text.first.data;
            const size_t length = strnlen((const char *)text.first.data, text.count - 1);
            ARRAY_PUSH(ranges, (address_range){begin, begin + length + 1});
        }
    }
    ph_bytes *parts = PH_ARENA_NEW(arena, ph_bytes, ranges.count);
    for (uint32_t i = 0; i < ranges.count; i++) {
        const address_range range = ranges.items[i];
        parts[i] = (ph_bytes){os_to_pointer(range.begin), range.end - range.begin};
    }
    const ph_field_location *found = ph_locate_memory(parts, ranges.count, is_complete, arena);
    ARRAY_FREE(ranges);
    return found;
}

const ph_field_location *storage_locate_field(ph_session *session, const ph_value *params,
                                              ph_arena *arena) {
    const char *target = get_text(params, "target"), *key = get_text(params, "key");
    return is_global_target(target) ? locate_global_field(target, key, arena)
                                    : ph_session_locate_field(session, target, key, arena);
}

ph_bytes storage_get_statics(void) {
    const game_generation *generation = game_memory_get_generation();
    if (!generation) return (ph_bytes){0};
    const tracked_region *statics = &generation->binaries.items[0]->statics;
    return (ph_bytes){os_to_pointer(statics->address), statics->size};
}
