#include "core/session/session_state.h"

enum { MIN_BASE_BYTES = 1 << 20 };

static void release_snapshot(const ph_session *session, memory_base *base) {
    if (base->snapshot) session->memory->release(base->snapshot);
    base->snapshot = NULL;
}

static memory_base *get_newest_base(session_play *play) {
    return play->memory_bases.count > 0 ? &play->memory_bases.items[play->memory_bases.count - 1]
                                        : NULL;
}

const memory_base *session_choose_memory_base(ph_session *session, const ph_keyframe *keyframe) {
    session_play *play = &session->play;
    const ph_memory_hooks *memory = session->memory;
    ph_memory_snapshot *snapshot = keyframe->snapshot.memory;
    play->memory_bytes = snapshot ? memory->get_unshared_size(snapshot, NULL) : 0;
    if (play->memory_bytes < MIN_BASE_BYTES) return NULL;
    memory_base *newest = get_newest_base(play);
    if (newest && newest->snapshot && newest->code_id == keyframe->label.code_id &&
        memory->get_unshared_size(snapshot, newest->snapshot) <= play->memory_bytes / 2)
        return newest;
    if (newest) release_snapshot(session, newest);
    ARRAY_PUSH(play->memory_bases,
               (memory_base){session_send_memory_base(session, keyframe), keyframe->label.code_id,
                             .snapshot = memory->retain(snapshot)});
    return get_newest_base(play);
}

void session_drop_unused_memory_bases(ph_session *session) {
    session_play *play = &session->play;
    uint32_t count = 0;
    for (uint32_t i = 0; i < play->memory_bases.count; i++) {
        memory_base *base = &play->memory_bases.items[i];
        bool is_used = false;
        for (uint32_t k = 0; !is_used && k < play->history.entries.count; k++) {
            const keyframe_entry *entry = &play->history.entries.items[k];
            is_used = entry->backup_id && entry->memory_base_id == base->id;
        }
        if (is_used) {
            play->memory_bases.items[count++] = *base;
            continue;
        }
        if (play->backup.drop) play->backup.drop(play->backup.context, base->id);
        release_snapshot(session, base);
    }
    play->memory_bases.count = count;
}

// Returns NULL if the base is missing or damaged.
static const ph_memory_snapshot *decode_base(ph_session *session, const ph_game *game,
                                             uint64_t id) {
    for (uint32_t i = 0; i < session->play.memory_bases.count; i++) {
        memory_base *base = &session->play.memory_bases.items[i];
        if (base->id != id) continue;
        const ph_bytes encoded = base->snapshot ? (ph_bytes){0} : backup_get_payload(base->stored);
        if (encoded.data) base->snapshot = session->memory->decode(game, encoded, NULL);
        return base->snapshot;
    }
    return NULL;
}

ph_status session_decode_memory(ph_session *session, const ph_game *game, uint64_t base_id,
                                ph_bytes encoded, world_snapshot *snapshot, ph_error *err) {
    if (!session->memory || !game) return PH_OK;
    const ph_memory_snapshot *base = base_id ? decode_base(session, game, base_id) : NULL;
    snapshot->memory_hooks = session->memory;
    if (base || !base_id) snapshot->memory = session->memory->decode(game, encoded, base);
    return snapshot->memory
               ? PH_OK
               : ph_error_set(err, PH_MALFORMED, "the game memory of a stored keyframe is damaged");
}

void session_free_memory_bases(ph_session *session) {
    memory_base_list *bases = &session->play.memory_bases;
    for (uint32_t i = 0; i < bases->count; i++) release_snapshot(session, &bases->items[i]);
    ARRAY_FREE(*bases);
}
