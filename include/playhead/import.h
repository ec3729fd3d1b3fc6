// Decoding a model, an image, a sound or a font. A load normally runs the decoders in its own
// process. With an importer it can run them in another, so that a crash on a bad file is only an
// error.
#ifndef PLAYHEAD_IMPORT_H
#define PLAYHEAD_IMPORT_H

#include <playhead/error.h>
#include <playhead/memory.h>

typedef enum ph_asset_kind {
    PH_ASSET_MODEL,
    PH_ASSET_IMAGE,
    PH_ASSET_SOUND,
    PH_ASSET_FONT,
} ph_asset_kind;

/// All bytes here have a terminator after them, and last until the import returns.
typedef struct ph_import_request {
    ph_asset_kind kind;
    const char *path; // from the project root; the import does not open it
    ph_bytes bytes;
    void *context;
    /// Reads a file that a model refers to. `path` is as the model spells it.
    ph_status (*read)(void *context, const char *path, ph_bytes *bytes, ph_error *err);
} ph_import_request;

/// Decodes a file in this process, and appends the result to `encoded`, in a form that only the
/// same build reads. On failure `err` gives the cause, without the file's name.
PH_API ph_status ph_asset_import(const ph_import_request *request, ph_buffer *encoded,
                                 ph_error *err);

typedef struct ph_importer {
    void *context;
    /// Gives the result of ph_asset_import. `encoded` must stay valid until the next call of either
    /// hook.
    ph_status (*import)(void *context, const ph_import_request *request, ph_bytes *encoded,
                        ph_error *err);
    /// Called at the end of each load. May be NULL.
    void (*finish)(void *context);
} ph_importer;

#endif
