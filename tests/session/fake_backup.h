// An in-memory ph_backup, in place of the editor's. It simulates a crash by ignoring further
// updates.
#ifndef PH_FAKE_BACKUP_H
#define PH_FAKE_BACKUP_H

#include "session/rewind_fixture.h"

// Resets the backup. The last update that it accepts is the journal patch sent before `crash_tick`
// runs.
const ph_backup *fake_backup_open(uint64_t crash_tick);
// Returns the desc of a play that recovers from the backup and then continues to update it.
ph_play_desc fake_backup_get_recovery(void);
void fake_backup_corrupt_latest(void);

#endif
