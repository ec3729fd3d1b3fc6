#include "requests/queued_edits.h"

#include "base/qualified_targets.h"
#include "base/queued_entries.h"

#include <playhead/edit_undo.h>
#include <playhead/patch.h>

text_map list_queued_names(session_request *r) {
    const uint64_t tick = ph_session_get_status(r->session).tick;
    const ph_journal *journal = ph_session_journal(r->session);
    const uint32_t first = ph_journal_find(journal, tick), end = ph_journal_find(journal, tick + 1);
    const text_map cancellations = map_cancellations(journal, first, end, r->arena);
    text_map names = {0};
    for (uint32_t i = first; i < end; i++) {
        if (!is_structural_entry(ph_journal_read(journal, i, NULL).kind)) continue;
        const ph_journal_entry entry = ph_journal_read(journal, i, r->arena);
        if (!is_cancelled(&cancellations, &entry, i))
            map_set(&names, r->arena, get_entry_object_name(&entry), i);
    }
    return names;
}

static bool is_in_queued_subtree(ph_world *world, const text_map *queued_names, const char *name) {
    for (ph_object object = ph_object_try_find(world, name); !ph_object_is_none(object);
         object = ph_object_parent(world, object)) {
        if (map_has(queued_names, ph_object_name(world, object))) return true;
    }
    return false;
}

bool joins_queued_object(ph_world *world, const text_map *queued_names, const ph_edit *joint) {
    return is_in_queued_subtree(world, queued_names, get_text(&joint->value, "a")) ||
           is_in_queued_subtree(world, queued_names, get_text(&joint->value, "b"));
}

void cancel_queued_edits(session_request *r, edit_span edits, bool *is_applied,
                         edit_list *reversed_undo) {
    // Listing the names reads every entry of this tick, so a batch that only sets keys skips it.
    uint32_t first = 0;
    while (first < edits.count && edits.items[first].key[0]) first++;
    if (first == edits.count) return;
    const text_map queued_names = list_queued_names(r);
    for (uint32_t i = first; queued_names.count > 0 && i < edits.count; i++) {
        const ph_edit *edit = &edits.items[i];
        if (edit->key[0]) continue;
        const char *target =
            ph_target_by_name(edit->target, ph_session_world(r->session), r->arena);
        const char *name = parse_object_target(target);
        if (!name || !map_has(&queued_names, name) ||
            ph_session_cancel_queued(r->session, name, NULL) != PH_OK)
            continue;
        const bool is_deletion = edit->value.kind == PH_VALUE_NONE;
        if (ph_object_is_none(ph_object_try_find(ph_session_world(r->session), name))) {
            is_applied[i] = is_deletion;
            const ph_journal_entry cancelled = ph_journal_read(
                ph_session_journal(r->session), map_find(&queued_names, name), r->arena);
            if (is_deletion && reversed_undo && cancelled.kind == PH_ENTRY_SPAWN)
                ARRAY_PUSH(*reversed_undo,
                           (ph_edit){target, "", table_without(r->arena, cancelled.value, "name")});
        } else if (!is_deletion) {
            ph_session_edit(r->session, &(ph_edit){target, .key = ""}, 1, NULL);
        }
    }
}
