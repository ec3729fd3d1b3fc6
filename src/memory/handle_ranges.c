#include "memory/handle_ranges.h"

#include "base/text_map.h"
#include "platform/module_placement.h"

// Adds the stored parts of `size` bytes at `offset` in `variable`.
static void add_range(handle_list *list, const debug_symbol *variable, const char *name,
                      size_t offset, size_t size) {
    for (uint32_t i = 0; i < variable->piece_count; i++) {
        const debug_piece *piece = &variable->pieces[i];
        const size_t begin = PH_MAX(offset, piece->offset);
        const size_t end =
            PH_MIN(offset + size, piece->offset + (piece->is_flag ? 1 : piece->size));
        if (begin >= end) continue;
        ARRAY_PUSH(list->ranges,
                   (handle_range){ph_arena_format(&list->arena, "%s+%zu", name, begin - offset),
                                  piece->address + begin - piece->offset, end - begin});
    }
}

static void add_handles(handle_list *list, const debug_symbol *variable, const char *name,
                        const debug_type *type, size_t offset) {
    if (type->kind == DEBUG_HANDLE) add_range(list, variable, name, offset, type->size);
    // A union's other members may be in use, and must rewind.
    if (!type->has_handles || type->kind == DEBUG_UNION) return;
    for (size_t i = 0; i < type->count; i++) {
        if (type->kind == DEBUG_ARRAY) {
            add_handles(list, variable, ph_arena_format(&list->arena, "%s[%zu]", name, i),
                        type->target, offset + i * type->target->size);
        } else if (type->members[i].type->has_handles) {
            const debug_member *member = &type->members[i];
            add_handles(list, variable, ph_arena_format(&list->arena, "%s.%s", name, member->name),
                        member->type, offset + member->offset);
        }
    }
}

handle_list find_handle_ranges(program_image *image, bool has_threads) {
    handle_list list = {0};
    // Reading DWARF would delay the Play of a game that has no variables of its own.
    if (!os_has_writable_variables(image->layout.path)) return list;
    const debug_info *info = program_image_get_debug_info(image);
    for (uint32_t i = 0; i < info->symbols.count; i++) {
        const debug_symbol *variable = &info->symbols.items[i];
        if (!variable->is_writable) continue;
        const char *name = ph_arena_format(&list.arena, "%s:%s:%s", variable->unit,
                                           variable->function, variable->name);
        if (variable->is_external || (has_threads && variable->is_volatile)) {
            add_range(&list, variable, name, 0, variable->size);
        } else if (variable->type) {
            add_handles(&list, variable, name, variable->type, 0);
        }
    }
    return list;
}

void handle_list_free(handle_list *list) {
    ARRAY_FREE(list->ranges);
    ph_arena_free(&list->arena);
}

void copy_handles(const handle_list *from, const handle_list *to) {
    ph_arena arena = {0};
    text_map indices = {0};
    for (uint32_t i = 0; i < from->ranges.count; i++)
        map_add(&indices, &arena, from->ranges.items[i].name, i);
    for (uint32_t i = 0; i < to->ranges.count; i++) {
        const handle_range *range = &to->ranges.items[i];
        const uint32_t index = map_find(&indices, range->name);
        if (index == NOT_FOUND || from->ranges.items[index].size != range->size) continue;
        memmove(os_to_pointer(range->address), os_to_pointer(from->ranges.items[index].address),
                range->size);
    }
    ph_arena_free(&arena);
}
