// The scene that a project starts with: the key `project.scene` of project.toml.
#ifndef PH_START_SCENE_H
#define PH_START_SCENE_H

#include "workbench/document/document.h"

// `file` is relative to the project root. It is one undo step, and changes nothing if it fails.
ph_status document_set_start_scene(document *doc, const char *file, ph_error *err);
// Whether project.toml names the document's scene or, if it names none, that is the default.
bool document_is_start_scene(document *doc);

#endif
