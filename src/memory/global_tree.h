// The rows of the `globals` command: the game's variables and, below an open row, its members, its
// elements or the nodes of its list.
#ifndef PH_GLOBAL_TREE_H
#define PH_GLOBAL_TREE_H

#include <playhead/value.h>

// `params` are the command's. Returns `total`, `first` and `rows`.
ph_value list_global_rows(const ph_value *params, ph_arena *arena);

#endif
