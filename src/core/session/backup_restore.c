// Backs up a play outside its process, and recovers it in another. A stored keyframe is a checksum
// of the rest, which is also its id, then its label and snapshot. A level is stored the same way,
// with the scene instead of a snapshot, and so is a base of game memory.
// A level's label has its id, and as the digest the id of the scene that it revises.
#include "core/session/session_state.h"

#include "base/hash_functions.h"
#include "core/scene/scene_revision.h"

#include <playhead/attach.h>

enum { MIN_BACKUPS = 3, MAX_BACKUPS = 12 };

static const uint64_t LEVEL_TICK_MARKER = UINT64_MAX;
static const uint64_t MEMORY_BASE_TICK_MARKER = UINT64_MAX - 1;

void session_back_up_journal(ph_session *session) {
    session_play *play = &session->play;
    if (!play->backup.journal) return;
    play->outgoing.size = 0;
    journal_write_patch(&play->journal, &play->outgoing);
    play->backup.journal(play->backup.context, ph_buffer_bytes(&play->outgoing));
}

static uint64_t compute_checksum(ph_bytes stored) {
    return hash_bytes(stored.data + sizeof(uint64_t), stored.size - sizeof(uint64_t), 0) | 1;
}

static void encode_header(ph_buffer *out, const keyframe_label *label) {
    out->size = 0;
    ph_buffer_extend(out, sizeof(uint64_t));
    wire_write_uint(out, label->position.tick);
    wire_write_uint(out, label->position.entry_offset);
    wire_write_uint(out, label->code_id);
    wire_write_uint(out, label->active_additions);
    WIRE_WRITE(out, label->digest);
    WIRE_WRITE(out, label->scene_hash);
}

// Returns the id.
static uint64_t decode_header(wire_reader *in, keyframe_label *label) {
    uint64_t id;
    WIRE_READ(in, id);
    label->position.tick = wire_read_uint(in);
    label->position.entry_offset = wire_read_below(in, UINT32_MAX);
    label->code_id = wire_read_below(in, (uint64_t)UINT32_MAX + 1);
    label->active_additions = wire_read_below(in, UINT32_MAX);
    WIRE_READ(in, label->digest);
    WIRE_READ(in, label->scene_hash);
    return id;
}

bool ph_backup_is_level(ph_bytes kept) {
    wire_reader in = {.remaining = kept};
    keyframe_label label;
    decode_header(&in, &label);
    return !in.failed && label.position.tick == LEVEL_TICK_MARKER;
}

ph_backup_level ph_backup_describe_level(ph_bytes kept) {
    keyframe_label label;
    decode_header(&(wire_reader){.remaining = kept}, &label);
    return (ph_backup_level){label.scene_hash, label.digest};
}

ph_scene *ph_backup_decode_level(ph_bytes kept, const ph_scene *base) {
    if (!ph_backup_is_level(kept)) return NULL;
    wire_reader in = {.remaining = kept};
    keyframe_label label;
    if (decode_header(&in, &label) != compute_checksum(kept)) return NULL;
    ph_scene *level = ph_scene_decode(in.remaining, base, NULL);
    if (level && base) scene_set_revision(level, base, label.scene_hash);
    if (level && ph_scene_get_id(level) == label.scene_hash) return level;
    ph_scene_release(level);
    return NULL;
}

// Returns the id.
static uint64_t write_checksum(ph_buffer *stored) {
    const uint64_t id = compute_checksum(ph_buffer_bytes(stored));
    memcpy(stored->data, &id, sizeof id);
    return id;
}

void backup_store(const ph_backup *backup, ph_bytes stored) {
    uint64_t id;
    memcpy(&id, stored.data, sizeof id);
    if (backup->keep) backup->keep(backup->context, id, stored);
}

void backup_encode_level(const ph_scene *level, ph_buffer *out) {
    const ph_scene *base = scene_get_base(level);
    encode_header(out, &(keyframe_label){.position.tick = LEVEL_TICK_MARKER,
                                         .digest = base ? ph_scene_get_id(base) : 0,
                                         .scene_hash = ph_scene_get_id(level)});
    ph_scene_encode(level, base, out);
    write_checksum(out);
}

const ph_scene *ph_backup_encode_level(const ph_scene *level, ph_buffer *out) {
    backup_encode_level(level, out);
    return scene_get_base(level);
}

void session_back_up_level(ph_session *session, const ph_scene *level) {
    session_play *play = &session->play;
    if (!play->backup.keep) return;
    backup_encode_level(level, &play->outgoing);
    backup_store(&play->backup, ph_buffer_bytes(&play->outgoing));
}

uint64_t session_send_memory_base(ph_session *session, const ph_keyframe *keyframe) {
    session_play *play = &session->play;
    // The label's digest makes the id unique, also for equal memory.
    const uint64_t digest = hash_combine(keyframe->label.digest, keyframe->label.position.tick);
    encode_header(&play->outgoing,
                  &(keyframe_label){.position.tick = MEMORY_BASE_TICK_MARKER, .digest = digest});
    session->memory->encode(keyframe->snapshot.memory, NULL, &play->outgoing);
    const uint64_t id = write_checksum(&play->outgoing);
    backup_store(&play->backup, ph_buffer_bytes(&play->outgoing));
    return id;
}

ph_bytes backup_get_payload(ph_bytes stored) {
    wire_reader in = {.remaining = stored};
    const uint64_t id = decode_header(&in, &(keyframe_label){0});
    return !in.failed && compute_checksum(stored) == id ? in.remaining : (ph_bytes){0};
}

// Evicts one backup if there are too many. Their spacing grows with age, as in the history.
static void evict_backup(ph_session *session) {
    session_play *play = &session->play;
    history *h = &play->history;
    uint32_t count = 0;
    for (uint32_t i = 0; i < h->entries.count; i++) count += h->entries.items[i].backup_id != 0;
    // Each may need its own copy of the game memory.
    const size_t affordable_count = session->history_budget / PH_MAX(play->memory_bytes, 1);
    if (count <= PH_MAX(PH_MIN(affordable_count, MAX_BACKUPS), MIN_BACKUPS)) return;
    const history_focus focus = {play->journal.now.tick, play->journal.last_tick, 1};
    const uint32_t index = history_find_eviction_index(h, focus, true);
    keyframe_entry *m = &h->entries.items[index];
    if (m->keyframe) {
        play->backup.drop(play->backup.context, m->backup_id);
        m->backup_id = 0;
        session_drop_unused_memory_bases(session);
    } else {
        session_remove_keyframe(session, index);
    }
}

void session_back_up(ph_session *session, uint32_t index) {
    session_play *play = &session->play;
    play->since_backup = (replay_cost){0};
    if (!play->backup.keep || play->history.entries.items[index].backup_id) return;
    const double started = session_now(session);
    keyframe_entry *m = &play->history.entries.items[index];
    const memory_base *base = session_choose_memory_base(session, m->keyframe);
    m->memory_base_id = base ? base->id : 0;
    encode_header(&play->outgoing, &m->label);
    WIRE_WRITE(&play->outgoing, m->memory_base_id);
    world_encode_snapshot(play->world, session_find_level(session, m->label.scene_hash),
                          session->prebuilt_components, &m->keyframe->snapshot, &play->outgoing);
    ph_memory_snapshot *memory = m->keyframe->snapshot.memory;
    if (memory) session->memory->encode(memory, base ? base->snapshot : NULL, &play->outgoing);
    m->backup_id = write_checksum(&play->outgoing);
    backup_store(&play->backup, ph_buffer_bytes(&play->outgoing));
    if (index > 1) evict_backup(session);
    play->backup_seconds = session_now(session) - started;
}

ph_status session_decode_keyframe(ph_session *session, uint32_t index, ph_error *err) {
    history *h = &session->play.history;
    keyframe_entry *m = &h->entries.items[index];
    if (m->keyframe) return PH_OK;
    if (compute_checksum(m->stored) != m->backup_id)
        return ph_error_set(err, PH_MALFORMED, "a stored keyframe is damaged");
    const ph_game *game;
    if (session_find_game(session, m->label.code_id, &game, err) != PH_OK) return PH_UNAVAILABLE;
    ph_keyframe *keyframe = HEAP_NEW(ph_keyframe, 1);
    keyframe->reference_count = 1;
    wire_reader in = {.remaining = m->stored};
    decode_header(&in, &keyframe->label);
    WIRE_READ(&in, m->memory_base_id);
    const ph_scene *level = session_find_level(session, m->label.scene_hash);
    if (world_decode_snapshot(session->play.world, level, game, &in, &keyframe->snapshot, err) !=
            PH_OK ||
        session_decode_memory(session, game, m->memory_base_id, in.remaining, &keyframe->snapshot,
                              err) != PH_OK) {
        keyframe_release(keyframe, NULL);
        return err->code;
    }
    m->keyframe = keyframe;
    m->stored = (ph_bytes){0};
    history_update_size(h, index);
    return PH_OK;
}

// Returns false unless `stored` is a new level, or a new revision of one that the play has.
static bool adopt_level(ph_session *session, ph_bytes stored) {
    if (!ph_backup_is_level(stored)) return false;
    const ph_backup_level ids = ph_backup_describe_level(stored);
    const ph_scene *base = ids.base_id ? session_find_level(session, ids.base_id) : NULL;
    if (session_find_level(session, ids.id) || (ids.base_id && !base)) return false;
    ph_scene *level = ph_backup_decode_level(stored, base);
    if (level) ARRAY_PUSH(session->play.levels, level);
    return level;
}

// They are in any order, so a revision may precede its base.
static void adopt_levels(ph_session *session, const ph_recovery *recovery) {
    for (bool has_adopted = true; has_adopted;) {
        has_adopted = false;
        for (uint32_t i = 0; i < recovery->keyframe_count; i++)
            has_adopted |= adopt_level(session, recovery->keyframes[i]);
    }
}

// Drops a keyframe that the journal does not lead to: it was replaced just before the crash.
static void adopt_keyframe(ph_session *session, ph_bytes stored) {
    session_play *play = &session->play;
    wire_reader in = {.remaining = stored};
    keyframe_entry m = {.stored = stored};
    m.backup_id = decode_header(&in, &m.label);
    if (in.failed || m.backup_id == 0 || m.label.position.tick == LEVEL_TICK_MARKER) return;
    if (m.label.position.tick == MEMORY_BASE_TICK_MARKER) {
        // No game has this code id, so a later backup starts a base of its own.
        ARRAY_PUSH(play->memory_bases, (memory_base){m.backup_id, UINT32_MAX, .stored = stored});
        return;
    }
    WIRE_READ(&in, m.memory_base_id);
    if (session_find_level(session, m.label.scene_hash) &&
        journal_leads_to(&play->journal, m.label.position, m.label.digest)) {
        history_insert(&play->history, m);
        session_register_code(session, m.label.code_id);
    } else if (play->backup.drop) {
        play->backup.drop(play->backup.context, m.backup_id);
    }
}

static void register_reloads(ph_session *session, const ph_journal *journal) {
    session_play *play = &session->play;
    for (uint32_t i = journal_get_index(journal, play->history.entries.items[0].label.position);
         i < journal->marks.count; i++) {
        if (journal_get_kind(journal, i) != PH_ENTRY_CODE) continue;
        const ph_journal_entry entry = ph_journal_read(journal, i, &play->scratch);
        session_register_code(session, (uint32_t)entry.value.integer);
    }
}

static void restore_loop(ph_session *session, uint64_t first, uint64_t last) {
    session_play *play = &session->play;
    if (first < last && first >= session_get_first_tick(session) && last <= play->journal.last_tick)
        play->loop = (session_loop){.enabled = true, .stale = true, .first = first, .last = last};
}

// Runs `start` in the play's original code, for its side effects outside the world.
static ph_status rerun_start(ph_session *session, ph_error *err) {
    session_play *play = &session->play;
    const journal_position beginning = {0};
    if (position_is_before(beginning, play->history.entries.items[0].label.position)) return PH_OK;
    const ph_status status = session_seek_position(session, beginning, true, err);
    if (status != PH_OK) return status;
    session_replace_world(session, session->scene, play->world->game, false);
    world_start(play->world);
    return PH_OK;
}

ph_status session_recover(ph_session *session, const ph_recovery *recovery, ph_error *err) {
    session_play *play = &session->play;
    ph_journal *journal = &play->journal;
    journal_assign(journal, recovery->journal);
    play->logged_tick = journal->first_tick + PH_MAX(journal->checks.count, 1) - 1;
    adopt_levels(session, recovery);
    for (uint32_t i = 0; i < recovery->keyframe_count; i++)
        adopt_keyframe(session, recovery->keyframes[i]);
    if (play->history.entries.count == 0)
        return ph_error_set(err, PH_MISSING, "the backup has no keyframe of this play");
    register_reloads(session, journal);
    if (recovery->replaced_journal) {
        journal_assign(&play->replaced, recovery->replaced_journal);
        play->has_replaced = true;
        register_reloads(session, &play->replaced);
    }

    restore_loop(session, recovery->loop_first, recovery->loop_last);

    // Disables backups during recovery, so that a second crash finds the backup unchanged.
    const ph_backup backup = play->backup;
    play->backup = (ph_backup){0};
    const uint32_t stored_level_count = play->levels.count;
    const journal_position current = journal->now;
    ph_status status = recovery->as_clone ? rerun_start(session, err) : PH_OK;
    if (status == PH_OK) status = session_seek_position(session, current, true, err);
    play->backup = backup;
    for (uint32_t i = stored_level_count; i < play->levels.count; i++)
        session_back_up_level(session, play->levels.items[i]);
    journal->patched_marks = journal->marks.count;
    journal->patched_checks = recovery->journal->checks.count;
    world_suspend_frames(play->world);
    return status;
}
