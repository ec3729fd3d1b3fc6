// Session queries, which never change the simulation.
#include "core/session/session_state.h"

#include "core/session/ui_queries.h"

#include "core/scene/scene_revision.h"
#include "core/session/diverged_bitmap.h"
#include "core/world/world_runtime.h"

ph_world *ph_session_world(ph_session *session) {
    return session->state == PH_EDITING ? session->authored : session->play.world;
}

const ph_scene *ph_session_level(ph_session *session) {
    return scene_get_original(ph_session_world(session)->scene);
}

ph_session_status ph_session_get_status(const ph_session *session) {
    if (session->state == PH_EDITING) return (ph_session_status){.state = PH_EDITING};
    const session_play *play = &session->play;
    const world_outcome *outcome = world_get_outcome(play->world);
    return (ph_session_status){
        .state = session->state,
        .tick = ph_world_tick(play->world),
        .first_tick = session_get_first_tick(session),
        .last_tick = play->journal.last_tick,
        .quit = outcome->quit,
        .captures_mouse = session->state == PH_PLAYING && input_captures_mouse(play->world),
        .motors = session_get_motors(session, 0),
        .rumble = session_get_pad_rumble(session),
        .failure = outcome->failed ? outcome->failure : NULL,
        .divergence = play->divergence.code != PH_OK ? &play->divergence : NULL,
        .diverged_tick = play->divergence.code != PH_OK ? play->diverged_tick : 0,
        .has_future = play_has_future(play),
        .can_restore_future = play->has_replaced && session->history_budget > 0,
        .looping = play->loop.enabled,
        .loop_first = play->loop.first,
        .loop_last = play->loop.last,
        .history_bytes = session_get_history_size(session),
        .keyframe_count = play->history.entries.count,
        .code_id = play->code_id,
        .leases = world_lease_count(play->world),
    };
}

uint64_t ph_session_hash(ph_session *session) {
    const store *s = &ph_session_world(session)->tables.store;
    if (!s->open) session->play.hash = store_hash(s);
    return session->play.hash;
}

const ph_frame *ph_session_frame(ph_session *session) {
    if (session->busy && session->state != PH_EDITING) return NULL;
    if (!session->frame) {
        session_play *play = &session->play;
        ph_world *world = ph_session_world(session);
        const float alpha = session->state == PH_PLAYING ? clock_get_alpha(&play->clock) : 1;
        const double seconds = ph_world_seconds(world) - (double)((1 - alpha) * ph_world_dt(world));
        const float elapsed = (float)fmax(seconds - play->presented_seconds, 0);
        play->presented_seconds = fmax(seconds, play->presented_seconds);
        const bool was_busy = session->busy;
        session->busy = true;
        if (session->state != PH_EDITING) menu_begin_frame(&play->menu, world, session->next_scene);
        session->frame = world_get_frame(world, alpha, elapsed);
        session->frame->bitmap = mark_diverged_bitmap(play, session->frame->bitmap);
        if (session->state != PH_EDITING) {
            const menu_target target = session_get_menu_target(session, 0);
            menu_present(&play->menu, &target, session->frame);
            play->menu.is_partial = world->runtime->frames_suspended;
        }
        session->busy = was_busy;
    }
    session->frame->cut = session->cut;
    session->cut = false;
    return session->frame;
}

uint32_t ph_session_take_sound(ph_session *session, ph_stereo *frames, uint32_t capacity) {
    return speaker_read(&session->speaker, frames, capacity);
}
