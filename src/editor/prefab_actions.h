// The window's actions on prefabs. Those without a parameter act on the selection.
#ifndef PH_PREFAB_ACTIONS_H
#define PH_PREFAB_ACTIONS_H

#include "editor/editor_state.h"

// The rows of action_list.h are enabled by these.
bool prefabs_can_create(const editor *e);
bool prefabs_can_close(const editor *e);
bool prefabs_can_apply(const editor *e);
bool prefabs_can_unpack(const editor *e);

// Asks for the prefab's name.
void prefabs_create(editor *e);
void prefabs_open(editor *e);
// `path` is relative to the project root.
void prefabs_open_file(editor *e, const char *path);
void prefabs_apply(editor *e);
void prefabs_revert(editor *e);
void prefabs_unpack(editor *e);

#endif
