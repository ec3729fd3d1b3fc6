// The writable variables of an executable and their types, in a form that needs no DWARF reader. An
// export ships it, so that it can replay a recording's edits of globals.
#ifndef PH_VARIABLE_TABLE_H
#define PH_VARIABLE_TABLE_H

#include "memory/debug_info.h"

// Relative to the directory of the executable.
#define VARIABLE_TABLE_PATH "lib/variables.bin"

// `info` was read with a load bias of 0. `fingerprint` identifies the executable.
void variable_table_encode(const debug_info *info, uint64_t fingerprint, ph_buffer *out);
// Returns NULL if `encoded` is damaged, or is for another executable. Release the result with
// debug_info_destroy.
debug_info *variable_table_decode(ph_bytes encoded, uint64_t fingerprint, uintptr_t load_bias);

#endif
