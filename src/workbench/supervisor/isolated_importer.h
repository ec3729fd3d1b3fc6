// An importer that runs the decoders in a worker process, where a crash or a hang is only an error.
// A load starts the worker with its first import and ends it when it finishes.
#ifndef PH_ISOLATED_IMPORTER_H
#define PH_ISOLATED_IMPORTER_H

#include <playhead/import.h>

// A NULL `host_program` is the installed one. `timeout_seconds` is as in ph_workbench_desc.
ph_importer *isolated_importer_create(const char *host_program, double timeout_seconds);
// Accepts NULL.
void isolated_importer_destroy(ph_importer *importer);

#endif
