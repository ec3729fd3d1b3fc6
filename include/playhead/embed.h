// For a custom editor around a session: scene reloads during play, and the results of Stop.
#ifndef PLAYHEAD_EMBED_H
#define PLAYHEAD_EMBED_H

#include <playhead/history.h>
#include <playhead/patch.h>

/// Takes the result of a ph_scene_load. A `scene` is applied as by ph_session_set_scene, and clears
/// the accumulated errors. With a NULL `scene`, the errors in `problems` are accumulated.
PH_API ph_status ph_session_queue_reload(ph_session *session, const ph_scene *scene,
                                         const ph_problems *problems, ph_error *err);

/// What this play's live edits add up to, less what the scene says already. None while editing.
/// They are valid until the session next changes.
PH_API const ph_edit *ph_session_pending(ph_session *session, uint32_t *count);
/// For an editor that tracks the pending edits itself: from now on the session adds none.
PH_API void ph_session_disable_pending(ph_session *session);
/// The batches in the journal, its recorded future included, for ph_play_desc's `edits`.
PH_API const ph_stamped_edits *ph_session_edits(const ph_session *session, ph_arena *arena,
                                                uint32_t *count);

/// The values that differ, with targets matched by name. The key "" has the whole table of one that
/// is new, and no value for one that is gone. The content of models, images and sounds is left out.
PH_API const ph_edit *ph_scene_diff(const ph_scene *before, const ph_scene *after, ph_arena *arena,
                                    uint32_t *count);

typedef struct ph_stopped {
    ph_scene *scene;     // the latest valid scene, which the session now shows
    const ph_edit *diff; // from the scene that was played to that one
    const ph_edit *pending;
    const ph_stamped_edits *edits;
    uint32_t diff_count, pending_count, edit_count;
    ph_problems errors; // of the reloads since that scene
    ph_arena arena;
} ph_stopped;

/// ph_session_stop, which also fills `stopped`. Free `stopped` whatever the result.
PH_API ph_status ph_session_stop_into(ph_session *session, ph_stopped *stopped, ph_error *err);
PH_API void ph_stopped_free(ph_stopped *stopped);

#endif
