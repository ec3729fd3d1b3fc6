#include "memory/start_changes.h"

#include "base/strings.h"
#include "memory/libc_state.h"
#include "memory/memory_location.h"
#include "memory/memory_snapshot.h"

#include <limits.h>

static ph_memory_snapshot *statics_before;

void start_changes_begin(void) {
    libc_state_get_start_variable()[0] = '\0';
    // Without that, the process can't write a scene, and may keep no history to share pages with.
    if (generation_get_observer()->migrate)
        statics_before = snapshot_save_statics(game_memory_get_generation());
}

static bool is_stored_at(const debug_symbol *variable, uintptr_t address) {
    for (uint32_t i = 0; i < variable->piece_count; i++) {
        const debug_piece *piece = &variable->pieces[i];
        if (address - piece->address < (piece->is_flag ? 1 : piece->size)) return true;
    }
    return false;
}

// `context` is a variable_list.
static void note_changed_word(void *context, uintptr_t address, uint64_t before, uint64_t after) {
    const variable_list *variables = context;
    char *name = libc_state_get_start_variable();
    address += (uintptr_t)__builtin_ctzll(before ^ after) / CHAR_BIT;
    for (uint32_t i = 0; !name[0] && i < variables->count; i++) {
        if (is_stored_at(variables->items[i], address))
            text_format(name, START_VARIABLE_SIZE, "%s", variables->items[i]->name);
    }
}

void start_changes_finish(void) {
    if (!statics_before) return;
    const game_generation *generation = statics_before->generation;
    ph_memory_snapshot *after = snapshot_save_statics(generation);
    const bool has_changes = snapshot_get_unshared_size(after, statics_before) > 0;
    variable_list variables = has_changes ? list_game_variables(NULL) : (variable_list){0};
    for (uint32_t i = REGION_FIRST_BINARY; i < after->region_count; i++) {
        region_visit_changed_words(generation_get_region(generation, i), statics_before->regions[i],
                                   after->regions[i], note_changed_word, &variables);
    }
    ARRAY_FREE(variables);
    snapshot_release(after);
    snapshot_release(statics_before);
    statics_before = NULL;
}

const char *start_changes_get_variable(void) {
    return game_memory_get_generation() ? libc_state_get_start_variable() : "";
}
