// Pairs the `_Thread_local` variables of the old code with those of the new code. Only the thread
// that runs ticks has instances to carry over, since a reload ends the game's own threads.
#include "memory/migration_state.h"

#include "base/strings.h"
#include "platform/thread_storage.h"

static const debug_symbol *locate_instance(memory_migration *m, const debug_symbol *variable,
                                           const os_thread_storage *storage) {
    debug_symbol *instance = PH_ARENA_NEW(&m->arena, debug_symbol, 1);
    *instance = *variable;
    instance->address += (uintptr_t)storage->data;
    return instance;
}

// Returns NULL if the new code lacks `old`.
static const debug_symbol *find_new_instance(memory_migration *m, const debug_symbol *old) {
    for (uint32_t i = 0; i < m->new_images.count; i++) {
        program_image *image = m->new_images.items[i];
        const debug_info *info = program_image_get_debug_info(image);
        for (uint32_t k = 0; k < info->thread_variables.count; k++) {
            const debug_symbol *variable = &info->thread_variables.items[k];
            if (!text_equal(variable->name, old->name) || !text_equal(variable->unit, old->unit) ||
                !text_equal(variable->function, old->function))
                continue;
            const os_thread_storage storage = os_get_thread_storage(&image->layout);
            return locate_instance(m, variable, &storage);
        }
    }
    return NULL;
}

static void add_thread_variable(memory_migration *m, const debug_symbol *variable,
                                const os_thread_storage *storage) {
    carried_variable v = {locate_instance(m, variable, storage),
                          .to = find_new_instance(m, variable)};
    if (!v.to) return;
    uint8_t *initial = ph_arena_alloc(&m->arena, variable->size);
    if (variable->address + variable->size <= storage->initial.size)
        memcpy(initial, storage->initial.data + variable->address, variable->size);
    v.conversion = conversion_cache_get(&m->conversions, variable->type, v.to->type);
    v.value = os_to_pointer(v.from->address);
    v.initial = initial;
    v.is_modified = memcmp(v.value, initial, variable->size) != 0;
    ARRAY_PUSH(m->variables, v);
}

void list_thread_variables(memory_migration *m) {
    for (uint32_t i = 0; i < m->old_images.count; i++) {
        program_image *image = m->old_images.items[i];
        const debug_info *info = program_image_get_debug_info(image);
        const os_thread_storage storage = os_get_thread_storage(&image->layout);
        for (uint32_t k = 0; k < info->thread_variables.count; k++)
            add_thread_variable(m, &info->thread_variables.items[k], &storage);
    }
}
