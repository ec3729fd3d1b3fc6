// Moving a material or a sound to project.toml, where every scene has it.
#ifndef PH_ENTRY_SHARING_H
#define PH_ENTRY_SHARING_H

#include "workbench/document/document.h"

// `targets` is an array of strings. It is one undo step, and changes nothing if it fails.
ph_status document_share(document *doc, ph_value targets, ph_error *err);

#endif
