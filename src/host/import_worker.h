// playhead-host as the import worker: it runs the decoders for the editor.
#ifndef PH_IMPORT_WORKER_H
#define PH_IMPORT_WORKER_H

// Serves requests until the channel ends.
_Noreturn void run_import_worker(void);

#endif
