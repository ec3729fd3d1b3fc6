// The log of a document's unsaved changes. Those recovered from a killed editor outlast the
// document, until they are saved, undone, reverted or abandoned.
#ifndef PH_UNSAVED_WORK_H
#define PH_UNSAVED_WORK_H

#include "workbench/document/crash_log.h"
#include "workbench/document/document.h"

// A change reaches the log only at document_write_log, so that another log can be written first.
bool document_has_unlogged_changes(const document *doc);
void document_write_log(document *doc);
// Returns NULL if nothing is unsaved.
const crash_log *document_get_unsaved_log(const document *doc);
// A hash of the TOML text that the scene is loaded from, and of any other that is unsaved.
uint32_t document_hash_text(const document *doc);

// Treats the present unsaved changes as recovered ones.
void document_retain_unsaved(document *doc);
bool document_retains_unsaved(const document *doc);
// Call it just before document_close. It queues the name swaps that lead back to the saved files.
void document_abandon_unsaved(document *doc);

#endif
