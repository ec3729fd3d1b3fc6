// A game's per-user directory of settings and saved games, used by the player and the host. It is
// created on the first write.
#ifndef PH_PROFILE_H
#define PH_PROFILE_H

#include <playhead/session.h>

#include <limits.h>

// A zeroed profile has no directory, and neither reads nor writes.
typedef struct profile {
    char directory[PATH_MAX];
    char project_root[PATH_MAX]; // unless it is "", `directory` may belong to another project
    uint64_t stored_revision;
    double stored_at;
    bool has_invalid_settings; // the file is then renamed before it is replaced
} profile;

typedef struct profile_desc {
    const char *directory; // NULL: the default one of the session's project
    bool is_shipped;       // every copy of the project shares that one
} profile_desc;

// Gives the session the stored settings, and adds a warning for what it can't use.
void profile_open(profile *p, const profile_desc *desc, ph_session *session, ph_problems *problems);
// Writes the settings if they changed. Without `flush`, rapid changes are debounced.
ph_status profile_store_settings(profile *p, const ph_session *session, bool flush, ph_error *err);

// These implement the session's save hooks.
ph_status profile_read_save(const profile *p, const char *slot, ph_arena *arena, ph_value *table,
                            ph_error *err);
ph_status profile_write_save(const profile *p, const char *slot, const ph_value *table,
                             ph_error *err);

// profile_directory.c, for the other files of the profile.

void profile_locate(profile *p, const profile_desc *desc, const ph_project *project);
const char *profile_get_directory(const profile *p, ph_arena *arena);
// Before writing a file: no other project of the same name will then get that directory.
void profile_claim_directory(const profile *p, ph_arena *arena);

#endif
