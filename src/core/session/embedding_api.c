// Session state for an editor that does not use the workbench.
#include "core/session/session_state.h"

#include "base/strings.h"
#include "core/session/edit_patch.h"

#include <playhead/embed.h>
#include <playhead/prefab.h>

static void copy_errors(const ph_problems *from, ph_problems *to) {
    for (uint32_t i = 0; i < from->count; i++) {
        if (from->items[i].severity == PH_ERROR)
            ph_problems_add(to, PH_ERROR, &from->items[i].error);
    }
}

ph_status ph_session_queue_reload(ph_session *session, const ph_scene *scene,
                                  const ph_problems *problems, ph_error *err) {
    const ph_status status =
        scene ? ph_session_set_scene(session, scene, err) : session_check_idle(session, err);
    if (status != PH_OK) return status;
    if (scene) {
        ph_problems_free(&session->reload_errors);
    } else if (problems) {
        copy_errors(problems, &session->reload_errors);
    }
    return PH_OK;
}

void session_add_pending(ph_session *session, const ph_edit *edits, uint32_t count) {
    session_play *play = &session->play;
    // Edits in another level refer to another scene's files, so they are not pending.
    if (session->is_pending_disabled || ph_session_level(session) != session->scene) return;
    ph_edit *converted = PH_ARENA_NEW(&play->scratch, ph_edit, count);
    uint32_t converted_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (text_equal(edits[i].target, PH_EDIT_LOG_TARGET) ||
            text_equal(edits[i].key, PH_INHERIT_KEY))
            continue;
        converted[converted_count++] = ph_edit_in_file_form(edits[i], play->world, &play->scratch);
    }
    if (!play->pending) play->pending = ph_patch_create();
    patch_add_uncompacted(play->pending, converted, converted_count);
}

void ph_session_disable_pending(ph_session *session) { session->is_pending_disabled = true; }

const ph_edit *ph_session_pending(ph_session *session, uint32_t *count) {
    *count = 0;
    if (!session->play.pending) return NULL;
    ph_patch_prune(session->play.pending, session->scene);
    return ph_patch_edits(session->play.pending, count);
}

const ph_stamped_edits *ph_session_edits(const ph_session *session, ph_arena *arena,
                                         uint32_t *count) {
    const ph_journal *journal = &session->play.journal;
    uint32_t total = 0;
    for (uint32_t i = 0; i < journal->marks.count; i++)
        total += journal_get_kind(journal, i) == PH_ENTRY_EDIT;
    ph_stamped_edits *batches = PH_ARENA_NEW(arena, ph_stamped_edits, total);
    *count = 0;
    for (uint32_t i = 0; i < journal->marks.count; i++) {
        if (journal_get_kind(journal, i) != PH_ENTRY_EDIT) continue;
        const ph_journal_entry entry = ph_journal_read(journal, i, arena);
        batches[(*count)++] =
            (ph_stamped_edits){entry.tick, get_entry_edits(&entry, arena), entry.value.count};
    }
    return batches;
}

ph_status ph_session_stop_into(ph_session *session, ph_stopped *stopped, ph_error *err) {
    *stopped = (ph_stopped){0};
    const ph_status status = session_check_idle(session, err);
    if (status != PH_OK) return status;
    ph_arena *arena = &stopped->arena;
    stopped->scene = ph_scene_retain(session->next_scene ? session->next_scene : session->scene);
    stopped->diff = ph_scene_diff(session->scene, stopped->scene, arena, &stopped->diff_count);
    stopped->edits = ph_session_edits(session, arena, &stopped->edit_count);
    const ph_edit *pending = ph_session_pending(session, &stopped->pending_count);
    const ph_journal_entry copy = make_edit_entry(pending, stopped->pending_count, arena);
    stopped->pending = get_entry_edits(&copy, arena);
    copy_errors(&session->reload_errors, &stopped->errors);
    return ph_session_stop(session, err);
}

void ph_stopped_free(ph_stopped *stopped) {
    ph_scene_release(stopped->scene);
    ph_problems_free(&stopped->errors);
    ph_arena_free(&stopped->arena);
    *stopped = (ph_stopped){0};
}
