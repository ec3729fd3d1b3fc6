// The public list functions.
#include "core/world/world_runtime.h"

#include <playhead/list.h>

static ph_status check_list(ph_world *world, const char *call, const ph_list *list,
                            const ph_type *item) {
    if (tables_find_column(&world->tables, item, COLUMN_LISTS) == NO_COLUMN) {
        return world_fail(world, call, PH_UNKNOWN_NAME,
                          "neither the state nor a component has a list of %s", item->name);
    }
    if (tables_list_is_valid(&world->tables, item, *list)) return PH_OK;
    return world_fail(world, call, PH_STALE_HANDLE,
                      "the list was freed with the component that held it");
}

uint32_t ph_list_length(ph_world *world, const ph_list *list, const ph_type *item) {
    uint32_t count = 0;
    if (check_list(world, "PH_LENGTH", list, item) == PH_OK)
        tables_list_read(&world->tables, item, *list, &count);
    return count;
}

// Checks that the list is valid and writable, and sets `count` to its length.
static ph_status check_change(ph_world *world, const char *call, const ph_list *list,
                              const ph_type *item, uint32_t *count) {
    ph_status status = world_check_writable(world, call);
    if (status == PH_OK) status = check_list(world, call, list, item);
    if (status == PH_OK) tables_list_read(&world->tables, item, *list, count);
    return status;
}

const void *ph_list_read(ph_world *world, const ph_list *list, const ph_type *item) {
    if (check_list(world, "PH_ITEMS", list, item) != PH_OK) return NULL;
    uint32_t count;
    const void *items = tables_list_read(&world->tables, item, *list, &count);
    if (world->access != ACCESS_SIMULATE || count == 0) return items;
    return tables_list_borrow(&world->tables, item, *list);
}

void *ph_list_write(ph_world *world, ph_list *list, const ph_type *item) {
    uint32_t count;
    if (check_change(world, "PH_WRITE_ITEMS", list, item, &count) != PH_OK) return NULL;
    return tables_list_resize(&world->tables, item, list, count);
}

static ph_status check_index(ph_world *world, const char *call, const ph_list *list,
                             const ph_type *item, uint32_t index, uint32_t *count) {
    const ph_status status = check_change(world, call, list, item, count);
    if (status != PH_OK || index < *count) return status;
    return world_fail(world, call, PH_OUT_OF_RANGE, "got the index %u in a list of %u", index,
                      *count);
}

void *ph_list_write_item(ph_world *world, ph_list *list, const ph_type *item, uint32_t index) {
    uint32_t count;
    if (check_index(world, "PH_WRITE_ITEM", list, item, index, &count) != PH_OK) return NULL;
    uint8_t *items =
        tables_list_write_range(&world->tables, item, list, count, (slot_range){index, 1});
    return items + (size_t)index * item->size;
}

static ph_status check_length(ph_world *world, const char *call, const ph_type *item,
                              size_t length) {
    if (length * item->size <= MAX_LIST_BYTES) return PH_OK;
    return world_fail(world, call, PH_TOO_BIG, "a list holds at most %d MiB", MAX_LIST_BYTES >> 20);
}

ph_status ph_list_push(ph_world *world, ph_list *list, const ph_type *item, const void *data) {
    uint32_t count;
    ph_status status = check_change(world, "PH_PUSH", list, item, &count);
    if (status == PH_OK) status = check_length(world, "PH_PUSH", item, (size_t)count + 1);
    if (status != PH_OK) return status;
    uint8_t *items =
        tables_list_write_range(&world->tables, item, list, count + 1, (slot_range){count, 1});
    memcpy(items + (size_t)count * item->size, data, item->size);
    tables_clone_lists(&world->tables, item, items + (size_t)count * item->size);
    return PH_OK;
}

ph_status ph_list_erase(ph_world *world, ph_list *list, const ph_type *item, uint32_t index) {
    uint32_t count;
    const ph_status status = check_index(world, "PH_ERASE", list, item, index, &count);
    if (status != PH_OK) return status;
    const size_t size = item->size;
    uint8_t *items = tables_list_write_range(&world->tables, item, list, count,
                                             (slot_range){index, count - index});
    tables_free_lists(&world->tables, item, items + index * size);
    memmove(items + index * size, items + (index + 1) * size, (count - index - 1) * size);
    memset(items + (count - 1) * size, 0, size);
    tables_list_write_range(&world->tables, item, list, count - 1, (slot_range){0});
    return PH_OK;
}

ph_status ph_list_resize(ph_world *world, ph_list *list, const ph_type *item, uint32_t length) {
    uint32_t count;
    ph_status status = check_change(world, "PH_RESIZE", list, item, &count);
    if (status == PH_OK) status = check_length(world, "PH_RESIZE", item, length);
    if (status != PH_OK) return status;
    const slot_range added = {count, length - PH_MIN(count, length)};
    uint8_t *items = tables_list_write_range(&world->tables, item, list, length, added);
    for (size_t i = count; i < length; i++) ph_type_initialize(item, items + i * item->size);
    return PH_OK;
}
