// A recording: one file with a play's journal and the identity of its scene, but no code. Part of
// playhead::player. docs/rewind.md has the format.
#ifndef PLAYHEAD_RECORDING_H
#define PLAYHEAD_RECORDING_H

#include <playhead/journal.h>
#include <playhead/scene.h>

enum {
    PH_RECORDING_FORMAT = 2,
    PH_MAX_RECORDING_BYTES = 256 << 20, // once unpacked
    PH_MAX_RECORDING_TICKS = 1 << 24,
    PH_MAX_BOOKMARKS = 1000,
};

/// One of the files that the scene was made from.
typedef struct ph_recorded_file {
    const char *path;     // from the project root
    uint64_t fingerprint; // of what was on disk; 0 if nothing was
    ph_bytes played; // null-terminated contents that replaced the file's, such as unsaved changes;
                     // or none
} ph_recorded_file;

typedef struct ph_bookmark {
    uint64_t tick;
    const char *name;
} ph_bookmark;

/// It owns its journal and its arena, and the rest may point anywhere.
typedef struct ph_recording {
    const char *version; // of the Playhead that made it
    const char *project; // its name
    const char *scene_file;
    uint64_t code;  // the fingerprint of the game's module or executable; 0 if there was none
    bool simulated; // the project's game code was left out
    ph_recorded_file *files;
    const ph_bookmark *bookmarks;
    uint32_t file_count, bookmark_count;
    ph_journal *journal;
    ph_arena arena;
} ph_recording;

/// Returns a hash of the file's contents, or 0 if it can't be read.
PH_API uint64_t ph_fingerprint_file(const char *path);

/// Creates a recording of `scene`, and fingerprints its files. The caller sets its journal.
PH_API ph_recording *ph_recording_create(const ph_scene *scene, uint64_t code);
/// Records the contents that the play read for a TOML or heights file. They are embedded unless
/// they match the disk.
PH_API void ph_recording_carry(ph_recording *recording, const char *path, ph_bytes played);
/// Accepts NULL.
PH_API void ph_recording_destroy(ph_recording *recording);

/// Replaces the file atomically.
PH_API ph_status ph_recording_write(const ph_recording *recording, const char *path, ph_error *err);
/// The file may be untrusted. Returns NULL if it is truncated, damaged, newer or past a limit.
PH_API ph_recording *ph_recording_read(const char *path, ph_error *err);

/// Loads the recording's scene from the project at `path`, with the strings that it carries. Those
/// never decide which code is built. NULL, with PH_CONFLICT among `problems`, for another project.
PH_API ph_scene *ph_recording_load_scene(const ph_recording *recording, const char *path,
                                         ph_problems *problems);
/// The same, with an `importer` as in ph_scene_desc.
PH_API ph_scene *ph_recording_load_scene_with_importer(const ph_recording *recording,
                                                       const char *path,
                                                       const ph_importer *importer,
                                                       ph_problems *problems);

/// Adds a note for each known reason why it may play differently with this scene and this code.
PH_API void ph_recording_compare(const ph_recording *recording, const ph_scene *scene,
                                 uint64_t code, ph_problems *notes);

#endif
