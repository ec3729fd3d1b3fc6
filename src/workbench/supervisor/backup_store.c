#include "workbench/supervisor/backup_store.h"

#include "base/serialization.h"
#include "platform/descriptor_io.h"
#include "platform/shared_memory.h"

// A session keeps about a dozen, so only a corrupt host reaches this.
enum { MAX_KEYFRAMES = 48 };

void backup_begin(backup *b) {
    backup_free(b);
    b->journal = ph_journal_create();
    b->replaced_journal = ph_journal_create();
}

void backup_free(backup *b) {
    ph_journal_destroy(b->journal);
    ph_journal_destroy(b->replaced_journal);
    for (uint32_t i = 0; i < b->keyframes.count; i++) os_close(b->keyframes.items[i].descriptor);
    ARRAY_FREE(b->keyframes);
    ph_buffer_free(&b->levels);
    *b = (backup){0};
}

static bool apply_patch(void *journal, ph_bytes patch) {
    return ph_journal_patch(journal, patch, NULL) == PH_OK;
}

bool backup_read_journal(backup *b, os_spool_reader *spool) {
    return os_spool_read(spool, apply_patch, b->journal);
}

bool backup_set_replaced_journal(backup *b, ph_bytes encoded) {
    return apply_patch(b->replaced_journal, encoded);
}

static bool append_level(void *levels, ph_bytes level) {
    wire_write_bytes(levels, level.data, level.size);
    return true;
}

void backup_read_levels(backup *b, os_spool_reader *spool) {
    // Each read is limited in size.
    size_t previous_size;
    do {
        previous_size = b->levels.size;
        os_spool_read(spool, append_level, &b->levels);
    } while (b->levels.size > previous_size);
}

void backup_remove_keyframe(backup *b, uint64_t id) {
    uint32_t retained_count = 0;
    for (uint32_t i = 0; i < b->keyframes.count; i++) {
        const stored_keyframe keyframe = b->keyframes.items[i];
        if (keyframe.id == id) {
            os_close(keyframe.descriptor);
        } else {
            b->keyframes.items[retained_count++] = keyframe;
        }
    }
    b->keyframes.count = retained_count;
}

bool backup_add_keyframe(backup *b, uint64_t id, int descriptor) {
    if (descriptor < 0) return false;
    backup_remove_keyframe(b, id);
    if (b->keyframes.count == MAX_KEYFRAMES) backup_remove_keyframe(b, b->keyframes.items[0].id);
    ARRAY_PUSH(b->keyframes, (stored_keyframe){id, descriptor});
    return true;
}

static bool attach(os_channel *channel, int descriptor) {
    if (descriptor >= 0) os_channel_attach(channel, descriptor);
    return descriptor >= 0;
}

bool journal_attach(const ph_journal *journal, os_channel *channel) {
    ph_buffer bytes = {0};
    ph_journal_encode(journal, &bytes);
    const bool attached =
        attach(channel, os_sealed_copy("playhead-journal", ph_buffer_bytes(&bytes)));
    ph_buffer_free(&bytes);
    return attached;
}

bool backup_attach(const backup *b, os_channel *channel) {
    bool attached = journal_attach(b->journal, channel) &&
                    journal_attach(b->replaced_journal, channel) &&
                    attach(channel, os_sealed_copy("playhead-levels", ph_buffer_bytes(&b->levels)));
    for (uint32_t i = 0; attached && i < b->keyframes.count; i++) {
        attached = attach(channel, os_duplicate(b->keyframes.items[i].descriptor));
    }
    return attached;
}
