#include "workbench/document/name_history.h"

#include "base/qualified_targets.h"
#include "workbench/document/document_internal.h"
#include "workbench/document/prefab_operations.h"

#include <inttypes.h>
#include <time.h>

name_swap_list document_pop_name_swaps(document *doc) {
    const name_swap_list swaps = doc->names.unread;
    doc->names.unread = (name_swap_list){0};
    // The undo stack also has the steps of the scene that a shown prefab replaces.
    for (uint32_t i = 0; doc->shown_prefab && i < swaps.count; i++) {
        const level_target address = {document_get_scene_file(doc), .target = swaps.items[i].first};
        if (strip_level(address.target) == address.target)
            swaps.items[i].first = format_level_target(address, &doc->names.arena);
    }
    return swaps;
}

// The numbers start from the time in nanoseconds, because logs hold those of earlier documents.
static const char *create_tombstone(name_history *names) {
    if (names->last_tombstone == 0) {
        struct timespec now;
        timespec_get(&now, TIME_UTC);
        names->last_tombstone = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    }
    return ph_arena_format(&names->arena, TOMBSTONE_PREFIX "%" PRIx64, ++names->last_tombstone);
}

// The strings must be in the history's arena.
static void record_swap(document *doc, name_swap swap) {
    const char *level = doc->edited_level ? doc->edited_level : doc->shown_prefab;
    swap.first =
        format_level_target((level_target){level, .target = swap.first}, &doc->names.arena);
    ARRAY_PUSH(doc->open_step.name_swaps, swap);
}

void names_record_creation(document *doc, const char *target) {
    record_swap(doc, (name_swap){ph_arena_format(&doc->names.arena, "%s", target),
                                 create_tombstone(&doc->names)});
}

void names_record_rename(document *doc, const ph_edit *edit) {
    ph_arena *arena = &doc->names.arena;
    ph_value name; // the edit may give its target by `id`
    if (ph_scene_get(doc->scene, edit->target, "name", arena, &name, NULL) != PH_OK)
        name = ph_value_text(get_name_part(edit->target));
    if (text_equal(name.text, edit->value.text)) return;
    const name_swap swap = {replace_target_name(edit->target, name.text, arena),
                            replace_target_name(edit->target, edit->value.text, arena)};
    names_record_creation(doc, swap.second);
    record_swap(doc, swap);
}

void names_record_revert(document *doc) {
    names_append_swaps(&doc->open_step.name_swaps, &doc->names.unsaved, true);
}

void names_append_swaps(name_swap_list *list, const name_swap_list *swaps, bool backwards) {
    for (uint32_t i = 0; i < swaps->count; i++)
        ARRAY_PUSH(*list, swaps->items[backwards ? swaps->count - 1 - i : i]);
}

void names_apply_swaps(name_history *names, const name_swap_list *swaps, bool backwards) {
    names_append_swaps(&names->unsaved, swaps, backwards);
    names_append_swaps(&names->unread, swaps, backwards);
}

void names_free(name_history *names) {
    ARRAY_FREE(names->unsaved);
    ARRAY_FREE(names->unread);
    ph_arena_free(&names->arena);
}
