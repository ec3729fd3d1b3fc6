#include "memory/global_anchors.h"

#include "base/target_syntax.h"
#include "base/value_literals.h"
#include "memory/address_names.h"
#include "memory/game_generation.h"
#include "memory/game_heap.h"
#include "memory/global_access.h"

// An index identifies an element of a dynamic array, also after `realloc` has moved the array.
static bool is_dynamic_array_path(const address_range_list *pointers, const ph_edit *edit,
                                  ph_arena *arena) {
    const char *index = strchr(edit->key, '[');
    memory_location array;
    if (pointers->count != 1 || !index ||
        locate_global(edit->target, ph_arena_text(arena, edit->key, (size_t)(index - edit->key)),
                      arena, &array, NULL, &(ph_error){0}) != PH_OK)
        return false;
    return array.type->kind == DEBUG_POINTER &&
           game_heap_contains(os_to_pointer(read_pointer(&array))) &&
           get_elements(&array).count > 1;
}

// Identifies the running generation, in a recovered host too.
static uintptr_t get_code_address(void) { return (uintptr_t)game_memory_get_generation()->game; }

ph_value create_global_anchor(const ph_edit *edit, ph_arena *arena) {
    address_range storage;
    address_range_list pointers = {0};
    const bool needs_anchor = is_global_target(edit->target) &&
                              global_find_storage(edit->target, edit->key, &storage, &pointers,
                                                  &(ph_error){0}) == PH_OK &&
                              pointers.count > 0 && !is_dynamic_array_path(&pointers, edit, arena);
    ARRAY_FREE(pointers);
    if (!needs_anchor) return (ph_value){0};
    return TABLE(arena, MEMBER("target", ph_value_text(edit->target)),
                 MEMBER("key", ph_value_text(strip_leading_dots(edit->key))),
                 MEMBER("code", count_value(get_code_address())),
                 MEMBER("address", count_value(storage.begin)),
                 MEMBER("size", count_value(storage.end - storage.begin)));
}

static bool is_stored_in(const ph_edit *edit, address_range expected) {
    address_range storage;
    return global_find_storage(edit->target, edit->key, &storage, NULL, &(ph_error){0}) == PH_OK &&
           storage.begin == expected.begin && storage.end == expected.end;
}

static bool has_value(const ph_edit *edit, ph_arena *arena) {
    ph_value current;
    return global_get_value(edit->target, edit->key, arena, &current, &(ph_error){0}) == PH_OK &&
           ph_value_equal(&current, &edit->value);
}

// A block that was freed and allocated again has lost its mark.
static bool is_edited_memory(uintptr_t address) {
    heap_block block;
    if (game_heap_find_block(address, &block)) return block.may_be_edited;
    return arena_contains(game_heap_get_arena(ARENA_EXTERNAL), address) ||
           find_game_symbol(address);
}

static bool reaches_edited_block(const ph_edit *edit) {
    address_range storage;
    return global_find_storage(edit->target, edit->key, &storage, NULL, &(ph_error){0}) == PH_OK &&
           is_edited_memory(storage.begin);
}

static const char *get_last_member(const char *key) {
    const char *dot = strrchr(key, '.'), *arrow = strrchr(key, '>');
    return arrow && (!dot || arrow > dot) ? arrow + 1 : dot ? dot + 1 : key;
}

// Returns `edit` with a path to `address`, if a member of the same name is there.
static ph_edit redirect_edit(ph_edit edit, uintptr_t address, ph_arena *arena) {
    address_namer namer = {0};
    const char *path = find_address_name(&namer, address).path;
    if (path && text_equal(get_last_member(path), get_last_member(edit.key))) {
        const int name_length = (int)strcspn(path, ".[");
        edit.target = ph_arena_format(arena, GLOBAL_TARGET_PREFIX "%.*s", name_length, path);
        edit.key =
            ph_arena_format(arena, "%s%s", path[name_length] == '.' ? "" : ".", path + name_length);
    }
    ph_arena_free(&namer.arena);
    return edit;
}

bool follow_global_anchor(const ph_value *anchors, ph_edit *edit, ph_arena *arena) {
    for (uint32_t i = 0; i < anchors->count; i++) {
        const ph_value *anchor = &anchors->items[i];
        if (!text_equal(get_text(anchor, "target"), edit->target) ||
            !text_equal(get_text(anchor, "key"), strip_leading_dots(edit->key)))
            continue;
        const uintptr_t address = get_count_or(anchor, "address", 0);
        const address_range storage = {address, address + get_count_or(anchor, "size", 0)};
        // Before the edit's tick the block has no mark, and the undo changes no value.
        if (!is_edited_memory(address)) {
            const bool may_have_moved = get_count_or(anchor, "code", 0) != get_code_address();
            return has_value(edit, arena) || (may_have_moved && reaches_edited_block(edit));
        }
        if (!is_stored_in(edit, storage)) *edit = redirect_edit(*edit, address, arena);
        return is_stored_in(edit, storage);
    }
    return true;
}
