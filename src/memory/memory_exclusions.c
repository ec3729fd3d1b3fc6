#include "memory/memory_exclusions.h"

#include "base/strings.h"
#include "memory/debug_info.h"
#include "memory/game_heap.h"
#include "platform/elf_image.h"
#include "platform/file_io.h"
#include "platform/observed_threads.h"
#include "platform/threading.h"

static struct {
    os_mutex lock;
    address_range_list statics;
    ARRAY(const os_thread_origin *) threads;
    address_range_list observed_data; // the writable pages of the binaries that create threads
} exclusions;

static void add_static_range(address_range added) {
    for (uint32_t i = 0; i < exclusions.statics.count; i++) {
        address_range *range = &exclusions.statics.items[i];
        if (added.begin > range->end || added.end < range->begin) continue;
        *range = (address_range){PH_MIN(range->begin, added.begin), PH_MAX(range->end, added.end)};
        return;
    }
    ARRAY_PUSH(exclusions.statics, added);
}

void game_memory_exclude(uintptr_t address, size_t size) {
    os_mutex_lock(&exclusions.lock);
    add_static_range((address_range){address, address + size});
    os_mutex_unlock(&exclusions.lock);
}

void exclusions_add_annotated(const os_binary *binary) {
    ph_bytes image = {0};
    if (os_map_file(binary->path, &image, NULL) != PH_OK) return;
    ph_arena arena = {0};
    for (const os_symbol *s = os_list_image_variables(image, false, &arena); s->name; s++) {
        if (text_equal(s->section, EXTERNAL_SECTION_NAME))
            game_memory_exclude(binary->load_bias + s->address, s->size);
    }
    ph_arena_free(&arena);
    os_unmap_file(image);
}

static void remove_ranges_within(address_range_list *list, address_range outer) {
    for (uint32_t i = list->count; i-- > 0;) {
        if (range_contains(outer, list->items[i].begin))
            list->items[i] = list->items[--list->count];
    }
}

void exclusions_remove_within(address_range binary) {
    os_mutex_lock(&exclusions.lock);
    remove_ranges_within(&exclusions.statics, binary);
    remove_ranges_within(&exclusions.observed_data, binary);
    os_mutex_unlock(&exclusions.lock);
}

address_range_list exclusions_list_statics(void) {
    address_range_list list = {0};
    os_mutex_lock(&exclusions.lock);
    for (uint32_t i = 0; i < exclusions.statics.count; i++)
        ARRAY_PUSH(list, exclusions.statics.items[i]);
    os_mutex_unlock(&exclusions.lock);
    return list;
}

static void add_containing_block(address_range_list *list, const void *pointer) {
    heap_block block;
    if (game_heap_find_block((uintptr_t)pointer, &block))
        ARRAY_PUSH(*list, (address_range){block.address, block.address + block.size});
}

address_range_list exclusions_list_all(void) {
    address_range_list list = exclusions_list_statics();
    os_mutex_lock(&exclusions.lock);
    for (uint32_t i = 0; i < exclusions.threads.count; i++) {
        add_containing_block(&list, exclusions.threads.items[i]->handle);
        add_containing_block(&list, exclusions.threads.items[i]->argument);
    }
    os_mutex_unlock(&exclusions.lock);
    return list;
}

static void add_thread(const os_thread_origin *origin) {
    const uintptr_t handle = (uintptr_t)origin->handle;
    os_mutex_lock(&exclusions.lock);
    ARRAY_PUSH(exclusions.threads, origin);
    if (range_list_contains(&exclusions.observed_data, handle))
        add_static_range((address_range){handle, handle + origin->handle_size});
    os_mutex_unlock(&exclusions.lock);
}

static void remove_thread(const os_thread_origin *origin) {
    os_mutex_lock(&exclusions.lock);
    const os_thread_origin **item = exclusions.threads.items;
    while (*item != origin) item++;
    *item = exclusions.threads.items[--exclusions.threads.count];
    os_mutex_unlock(&exclusions.lock);
}

bool exclusions_observe_threads(const os_binary *binary) {
    static const os_thread_observer observer = {add_thread, remove_thread};
    if (!os_binary_redirect(binary, os_get_thread_imports(&observer))) return false;
    os_mutex_lock(&exclusions.lock);
    ARRAY_PUSH(exclusions.observed_data, (address_range){binary->data_begin, binary->data_end});
    os_mutex_unlock(&exclusions.lock);
    return true;
}

bool exclusions_has_running_thread(void) {
    os_mutex_lock(&exclusions.lock);
    const bool has_any = exclusions.threads.count > 0;
    os_mutex_unlock(&exclusions.lock);
    return has_any;
}
