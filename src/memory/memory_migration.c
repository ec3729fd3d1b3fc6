#include "memory/memory_migration.h"

#include "base/strings.h"
#include "memory/libc_state.h"
#include "memory/migration_state.h"
#include "platform/thread_storage.h"

#define DEBUG_INFO_REMEDY "compile it with -g, and link it without -s"

static bool has_modified_image(const image_list *images) {
    for (uint32_t i = 0; i < images->count; i++) {
        program_image *image = images->items[i];
        if (program_image_is_modified(image) || os_get_thread_storage(&image->layout).size > 0)
            return true;
    }
    return false;
}

static bool check_debug_info(memory_migration *m, program_image *old_module,
                             program_image *new_module) {
    if (!program_image_get_debug_info(new_module)->has_types) {
        return migration_refuse(m, "the new module has no debug information, which a reload needs "
                                   "to carry over statics and the heap; " DEBUG_INFO_REMEDY);
    }
    if (!program_image_get_debug_info(old_module)->has_types) {
        return migration_refuse(m, "the running module was built without debug information (-g), "
                                   "which a reload needs to carry over statics and the heap");
    }
    for (uint32_t i = 0; i < m->old_images.count; i++) {
        program_image *image = m->old_images.items[i];
        if (program_image_is_modified(image) && !program_image_get_debug_info(image)->has_symbols) {
            return migration_refuse(m,
                                    "the library %s changed, and has no symbol table to find its "
                                    "state by; " DEBUG_INFO_REMEDY,
                                    image->data_symbol.name);
        }
    }
    return true;
}

// Variables

// The bytes that are not stored are taken from `filler`, which has the same size or is NULL.
static uint8_t *read_variable(memory_migration *m, const debug_symbol *variable,
                              uintptr_t displacement, const debug_symbol *filler) {
    if (variable->address) return os_to_pointer(variable->address + displacement);
    uint8_t *value = ph_arena_alloc(&m->arena, variable->size);
    if (filler) debug_variable_read(filler, 0, value);
    debug_variable_read(variable, displacement, value);
    return value;
}

static void report_optimized_out(memory_migration *m, const debug_symbol *variable,
                                 const char *extent) {
    report_memory_change(
        m->report, PH_WARNING, format_variable_name(variable, &m->arena),
        "%s value is dropped, since the new code never writes it or never reads it", extent);
}

static bool add_variable(memory_migration *m, const program_image *image,
                         const debug_symbol *from) {
    const debug_symbol *to = find_successor(m, from);
    const bool is_carried = to && to->is_writable;
    carried_variable v = {from, .to = to};
    if (is_carried && from->type && to->type)
        v.conversion = conversion_cache_get(&m->conversions, from->type, to->type);
    // The old code never changed a part that it does not store.
    const debug_symbol *filler = v.conversion && v.conversion->is_identical ? to : NULL;
    v.value = read_variable(m, from, 0, filler);
    v.initial = read_variable(m, from, program_image_get_initial_displacement(image), filler);
    v.is_modified = memcmp(v.value, v.initial, from->size) != 0;
    if (is_carried ? from->is_folded : to && to->is_folded && v.is_modified) {
        migration_refuse(m,
                         "the optimizer removed its storage from the %s code; compile with -O0, "
                         "or with Clang 17 or later",
                         is_carried ? "old" : "new");
        return migration_locate_error(m, from, NULL);
    }
    if (is_carried) {
        ARRAY_PUSH(m->variables, v);
    } else if (v.is_modified && to) {
        report_optimized_out(m, from, "its");
    } else if (v.is_modified) {
        report_memory_change(m->report, PH_WARNING, format_variable_name(from, &m->arena),
                             "dropped, with its value");
    }
    return true;
}

static bool list_variables(memory_migration *m) {
    for (uint32_t i = 0; i < m->old_images.count; i++) {
        program_image *image = m->old_images.items[i];
        const debug_info *info = program_image_get_debug_info(image);
        for (uint32_t k = 0; k < info->symbols.count; k++) {
            const debug_symbol *from = &info->symbols.items[k];
            if ((from->is_writable || from->is_folded) && !add_variable(m, image, from))
                return false;
        }
    }
    list_thread_variables(m);
    return true;
}

// Without a type, equal size and unchanged code are the evidence that the layout is the same.
static bool check_undescribed_variables(memory_migration *m) {
    bool has_compared_code = false;
    for (uint32_t i = 0; i < m->variables.count; i++) {
        const carried_variable *v = &m->variables.items[i];
        if (v->conversion || !v->is_modified) continue;
        const debug_symbol *function =
            has_compared_code ? NULL : find_changed_undescribed_function(m);
        has_compared_code = true;
        if (v->from->size == v->to->size && !function) continue;
        migration_refuse(m,
                         "it has no debug information, and %s%s changed; compile its file with -g",
                         function ? "the function " : "its size", function ? function->name : "");
        return migration_locate_error(m, v->from, NULL);
    }
    return true;
}

// Addresses differ between generations, so words that hold one are not compared.
static bool has_new_initializer(const memory_migration *m, const carried_variable *v) {
    if (!v->conversion->is_identical || !v->from->address || !v->to->address) return false;
    const uint8_t *initial = os_to_pointer(v->to->address);
    if (memcmp(v->initial, initial, v->from->size) == 0) return false;
    for (size_t i = 0; i < v->from->size; i += sizeof(uintptr_t)) {
        const size_t size = PH_MIN(v->from->size - i, sizeof(uintptr_t));
        if (memcmp(v->initial + i, initial + i, size) != 0 &&
            (size < sizeof(uintptr_t) || !find_image(&m->old_images, read_word(v->initial + i))))
            return true;
    }
    return false;
}

static void report_variable(memory_migration *m, const carried_variable *v) {
    const char *key = format_variable_name(v->to, &m->arena);
    const char *old_name = debug_type_format(v->from->type, &m->arena);
    const char *new_name = debug_type_format(v->to->type, &m->arena);
    if (!v->conversion->is_identical && !text_equal(old_name, new_name)) {
        report_memory_change(m->report, PH_INFO, key, "converted from %s to %s", old_name,
                             new_name);
    } else if (has_new_initializer(m, v)) {
        report_memory_change(m->report, PH_INFO, key, "its new initializer applies%s",
                             v->is_modified ? " only where the game had not changed it" : "");
    }
}

static void report_variables(memory_migration *m) {
    pair_map is_carried = {0};
    for (uint32_t i = 0; i < m->variables.count; i++) {
        carried_variable *v = &m->variables.items[i];
        pair_map_add(&is_carried, &m->arena, (pair_map_bucket){v->to, NULL, v});
        if (v->conversion) report_variable(m, v);
    }
    for (uint32_t i = 0; i < m->new_images.count; i++) {
        const debug_info *info = program_image_get_debug_info(m->new_images.items[i]);
        for (uint32_t k = 0; k < info->symbols.count; k++) {
            const debug_symbol *to = &info->symbols.items[k];
            if (to->type && to->is_writable && !pair_map_find(&is_carried, to, NULL)) {
                report_memory_change(m->report, PH_INFO, format_variable_name(to, &m->arena),
                                     "starts from its initializer");
            }
        }
    }
}

static bool write_split_variable(memory_migration *m, const debug_symbol *variable,
                                 const uint8_t *value) {
    if (!debug_variable_write(variable, value)) {
        return migration_refuse(m, "the optimizer reduced it to the two values that the new code "
                                   "gives it, and it has another; compile with -O0");
    }
    if (memcmp(read_variable(m, variable, 0, NULL), value, variable->size) != 0)
        report_optimized_out(m, variable, "a part of its");
    return true;
}

static bool migrate_variable(memory_migration *m, const carried_variable *v) {
    if (!v->is_modified && !(v->conversion && v->conversion->maps_enumerators)) return true;
    const value_addresses value = {v->value, v->initial, read_variable(m, v->to, 0, NULL)};
    const bool is_migrated = v->conversion ? migrate_value(m, v->conversion, value)
                                           : migrate_untyped(m, value, v->from->size);
    return is_migrated && (v->to->address || write_split_variable(m, v->to, value.to));
}

// The heap

static size_t get_new_size(const migrated_block *block) {
    const block_layout layout = get_block_layout(block);
    const size_t size = block->header_size + layout.count * block->element->to->size;
    if (!layout.tail || !layout.tail->to || layout.tail->value->kind != CONVERSION_ARRAY)
        return size;
    return PH_MAX(size, layout.tail->to->offset +
                            layout.tail_count * layout.tail->to->type->target->size);
}

// An array keeps the alignment that the game may have requested for it.
static size_t get_new_alignment(const migrated_block *block, uintptr_t address) {
    enum { MAX_KEPT_ALIGNMENT = 64 };
    const bool is_array = block->size > block->element->from->size;
    const size_t kept = is_array ? PH_MIN(address & -address, MAX_KEPT_ALIGNMENT) : 0;
    return PH_MAX(kept, PH_MAX(block->element->to->alignment, _Alignof(max_align_t)));
}

static bool allocate_changed_blocks(memory_migration *m) {
    for (uint32_t i = 0; i < m->blocks.count; i++) {
        migrated_block *block = &m->blocks.items[i];
        if (!block->element || block->element->is_identical) continue;
        const uintptr_t address = m->block_addresses.items[i];
        void *moved = game_heap_allocate_like(os_to_pointer(address), get_new_size(block),
                                              get_new_alignment(block, address));
        if (!moved) {
            migration_refuse(m, "the heap has no room for its new layout");
            return migration_locate_error(m, block->root, block);
        }
        block->new_address = (uintptr_t)moved;
        if (block->may_be_edited) game_heap_mark_edited(block->new_address);
        m->moved_block_count++;
    }
    return true;
}

static bool migrate_tail(memory_migration *m, block_layout layout, value_addresses owner) {
    const member_conversion *tail = layout.tail;
    if (!tail || !tail->to || layout.tail_count == 0) return true;
    if (tail->value->kind != CONVERSION_ARRAY)
        return migration_refuse(m, "it is no longer an array");
    const size_t new_count = tail->to->type->count > 0 ? tail->to->type->count : layout.tail_count;
    const value_addresses first = {owner.from + tail->from->offset,
                                   .to = owner.to + tail->to->offset};
    return migrate_elements(m, tail->value->target, first, layout.tail_count, new_count) ||
           migration_prepend_path(m, ".%s", tail->from->name);
}

static bool migrate_block(memory_migration *m, const migrated_block *block) {
    const value_addresses value = {os_to_pointer(get_block_address(m, block)),
                                   .to = os_to_pointer(block->new_address)};
    if (!block->root) {
        // No variable reaches the block, so a pointer that can't be mapped is no reason to refuse.
        for (size_t i = 0; i + sizeof(uintptr_t) <= block->size; i += sizeof(uintptr_t))
            migrate_untyped(m, (value_addresses){value.from + i, .to = value.to + i},
                            sizeof(uintptr_t));
        return true;
    }
    if (!block->element) return migrate_untyped(m, value, block->size);
    if (block->element->kind == CONVERSION_STRUCT && block->size == block->element->from->size &&
        !block->element->flexible_member)
        return migrate_struct(m, block->element, value.from, NULL, value.to);
    const block_layout layout = get_block_layout(block);
    const value_addresses first = {value.from + block->header_size,
                                   .to = value.to + block->header_size};
    bool needs_rehash = false;
    const bool is_migrated =
        (block->is_hash_map
             ? check_hash_map(m, block, &needs_rehash)
             : check_address_keys(m, block->element, first.from, NULL, layout.count)) &&
        (block->header_size == 0 || migrate_untyped(m, value, block->header_size)) &&
        migrate_elements(m, block->element, first, layout.count, layout.count) &&
        migrate_tail(m, layout, value);
    if (is_migrated && needs_rehash) rehash_hash_map(m, block);
    return is_migrated;
}

// The world is not rewritten, since its hashes are in the journal.
static bool check_world_words(memory_migration *m) {
    for (uint32_t i = 0; i < m->world_words->count; i++) {
        const world_word *word = &m->world_words->items[i];
        if (!is_relocated_word(m, word->value)) continue;
        migration_refuse(m, "it holds the address of a function, a static or a heap block that "
                            "moves, and the world can't hold pointers; keep it in a static");
        return migration_locate_error(m, &word->field, NULL);
    }
    return true;
}

// The game may have finished with these, so one that can't be mapped is no reason to refuse.
static void migrate_libc_pointers(memory_migration *m) {
    uint8_t *token = (uint8_t *)libc_state_get_next_token();
    migrate_untyped(m, (value_addresses){token, .to = token}, sizeof(char *));
    for (int number = 1; number < OS_SIGNAL_COUNT; number++) {
        uint8_t *handler = (uint8_t *)&libc_state_get_signal_actions()->handlers[number];
        migrate_untyped(m, (value_addresses){handler, .to = handler}, sizeof(uintptr_t));
    }
}

static bool migrate_contents(memory_migration *m) {
    for (uint32_t i = 0; i < m->variables.count; i++) {
        const carried_variable *variable = &m->variables.items[i];
        if (!migrate_variable(m, variable)) return migration_locate_error(m, variable->from, NULL);
    }
    for (uint32_t i = 0; i < m->shared_images.count; i++) {
        const debug_symbol *data = &m->shared_images.items[i]->data_symbol;
        uint8_t *bytes = os_to_pointer(data->address);
        if (!migrate_untyped(m, (value_addresses){bytes, .to = bytes}, data->size))
            return migration_locate_error(m, data, NULL);
    }
    for (uint32_t i = 0; i < m->blocks.count; i++) {
        const migrated_block *block = &m->blocks.items[i];
        if (!rehash_lua_table(m, block) || !migrate_block(m, block))
            return migration_locate_error(m, block->root, block);
    }
    migrate_libc_pointers(m);
    return true;
}

static void release_moved_blocks(const memory_migration *m) {
    for (uint32_t i = 0; i < m->blocks.count; i++) {
        const uintptr_t address = m->block_addresses.items[i];
        if (m->blocks.items[i].new_address != address) game_heap_release(os_to_pointer(address));
    }
    if (m->moved_block_count == 0) return;
    report_memory_change(m->report, PH_INFO, "heap", "%u block%s reallocated for the new layout",
                         m->moved_block_count, m->moved_block_count == 1 ? "" : "s");
}

static bool run_migration(memory_migration *m) {
    match_symbols(m);
    match_structs(m);
    if (!list_variables(m) || !check_undescribed_variables(m) || !find_block_types(m) ||
        !check_renumbered_enums(m) || !allocate_changed_blocks(m) || !check_world_words(m))
        return false;
    conversion_cache_report(&m->conversions, m->report);
    if (m->report) report_variables(m);
    if (!migrate_contents(m)) return false;
    release_moved_blocks(m);
    return true;
}

static void free_migration(memory_migration *m) {
    ARRAY_FREE(m->old_images);
    ARRAY_FREE(m->new_images);
    ARRAY_FREE(m->shared_images);
    ARRAY_FREE(m->variables);
    ARRAY_FREE(m->structs);
    ARRAY_FREE(m->changed_structs);
    ARRAY_FREE(m->block_addresses);
    ARRAY_FREE(m->blocks);
    ARRAY_FREE(m->untyped_ranges);
    conversion_cache_free(&m->conversions);
    ph_arena_free(&m->arena);
}

ph_status migrate_memory(const image_list *from, const image_list *to,
                         const world_word_list *world_words, ph_problems *report, ph_error *err) {
    memory_migration m = {.world_words = world_words, .report = report};
    filter_images(from, to, false, &m.old_images);
    filter_images(to, from, false, &m.new_images);
    filter_images(from, to, true, &m.shared_images);
    list_heap_blocks(&m);
    // A game that keeps no state here needs no debug information, and does not wait for it.
    const bool has_state = m.blocks.count > 0 || world_words->count > 0 ||
                           has_modified_image(from) ||
                           os_has_signal_handlers(libc_state_get_signal_actions());
    const bool succeeded =
        !has_state || (check_debug_info(&m, from->items[0], to->items[0]) && run_migration(&m));
    if (!succeeded) *err = m.error;
    free_migration(&m);
    return succeeded ? PH_OK : PH_NEEDS_RESTART;
}
