#include "session/fake_backup.h"

typedef struct fake_backup {
    ph_journal *journal;
    uint64_t ids[32];
    ph_bytes keyframes[32];
    uint32_t count;
    uint64_t crash_tick;
    bool is_disconnected;
} fake_backup;

static fake_backup store;

static void apply_journal_patch(void *context, ph_bytes patch) {
    fake_backup *v = context;
    if (v->is_disconnected) return;
    REQUIRE_OK(ph_journal_patch(v->journal, patch, &test_error));
    v->is_disconnected = ph_journal_get_info(v->journal).last_tick == v->crash_tick;
}

static void store_keyframe(void *context, uint64_t id, ph_bytes keyframe) {
    fake_backup *v = context;
    if (v->is_disconnected) return;
    REQUIRE(v->count < PH_COUNT(v->ids));
    v->ids[v->count] = id;
    v->keyframes[v->count++] = (ph_bytes){
        memcpy(ph_arena_alloc(test_arena(), keyframe.size), keyframe.data, keyframe.size),
        keyframe.size};
}

static void drop_keyframe(void *context, uint64_t id) {
    fake_backup *v = context;
    if (v->is_disconnected) return;
    uint32_t index = 0;
    while (v->ids[index] != id) REQUIRE(++index < v->count);
    v->ids[index] = v->ids[--v->count];
    v->keyframes[index] = v->keyframes[v->count];
}

static const ph_backup backup = {&store, apply_journal_patch, store_keyframe,
                                 .drop = drop_keyframe};

const ph_backup *fake_backup_open(uint64_t crash_tick) {
    ph_journal_destroy(store.journal);
    store = (fake_backup){.journal = ph_journal_create(), .crash_tick = crash_tick};
    return &backup;
}

ph_play_desc fake_backup_get_recovery(void) {
    store.is_disconnected = false;
    store.crash_tick = UINT64_MAX;
    ph_bytes *keyframes = PH_ARENA_NEW(test_arena(), ph_bytes, PH_COUNT(store.keyframes));
    ph_recovery *recovery = PH_ARENA_NEW(test_arena(), ph_recovery, 1);
    *recovery =
        (ph_recovery){.journal = store.journal,
                      .keyframes = memcpy(keyframes, store.keyframes, sizeof store.keyframes),
                      .keyframe_count = store.count};
    return (ph_play_desc){.backup = &backup, .recovery = recovery};
}

void fake_backup_corrupt_latest(void) {
    REQUIRE(store.count > 1);
    ph_bytes *latest = &store.keyframes[store.count - 1];
    uint8_t *corrupted =
        memcpy(ph_arena_alloc(test_arena(), latest->size), latest->data, latest->size);
    corrupted[latest->size / 2] ^= 1;
    latest->data = corrupted;
}
