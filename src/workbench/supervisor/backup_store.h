// The editor's copy of a play: its journal, its levels and some keyframes, from which a new host
// can take over.
#ifndef PH_BACKUP_STORE_H
#define PH_BACKUP_STORE_H

#include "platform/message_channel.h"
#include "platform/record_spool.h"

#include <playhead/journal.h>

typedef struct stored_keyframe {
    uint64_t id;
    int descriptor;
} stored_keyframe;

// Initialize with {0}.
typedef struct backup {
    ph_journal *journal;
    ph_journal *replaced_journal; // empty until a future has been replaced
    ph_buffer levels;             // each as wire_write_bytes writes it
    ARRAY(stored_keyframe) keyframes;
} backup;

// Clears the backup for a new play.
void backup_begin(backup *b);
void backup_free(backup *b);

// These return false, and leave the backup unchanged, if the host's data is invalid.
bool backup_read_journal(backup *b, os_spool_reader *spool);
bool backup_set_replaced_journal(backup *b, ph_bytes encoded);
// Takes ownership of `descriptor`.
bool backup_add_keyframe(backup *b, uint64_t id, int descriptor);
void backup_remove_keyframe(backup *b, uint64_t id);
// Appends the levels that are new in `spool`. The session that recovers validates them.
void backup_read_levels(backup *b, os_spool_reader *spool);

// These attach to the channel's next message. They return false and set errno on failure.

bool journal_attach(const ph_journal *journal, os_channel *channel);
// The two journals, the levels, and then each keyframe.
bool backup_attach(const backup *b, os_channel *channel);

#endif
