// Chooses the decoder for a file, and runs it here or through a ph_importer.
#ifndef PH_ASSET_IMPORTER_H
#define PH_ASSET_IMPORTER_H

#include "core/asset/asset_data.h"

#include <playhead/import.h>

// With a NULL `importer` it decodes in this process. On failure it returns NULL and fills `err`.
asset *asset_import(const ph_import_request *request, const ph_importer *importer, ph_error *err);

#endif
