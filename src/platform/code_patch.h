// Replaces the entries of a loaded binary's functions with jumps, reversibly.
#ifndef PH_CODE_PATCH_H
#define PH_CODE_PATCH_H

#include "platform/loaded_binary.h"

enum { OS_JUMP_SIZE = 6 };

typedef struct os_jump {
    uintptr_t source, target;
    uint8_t replaced_code[OS_JUMP_SIZE]; // set by os_code_patch_apply
} os_jump;

// Initialize with {0}.
typedef struct os_code_patch {
    os_jump *jumps; // mapped near the code, which reads each `target`
    size_t count;
} os_code_patch;

// `jumps` is sorted by `source`, and `patch` must be empty. Returns false, and changes nothing, if
// the system does not let the code be written.
bool os_code_patch_apply(os_code_patch *patch, const os_binary *binary, const os_jump *jumps,
                         size_t count);
// Restores the code. Accepts an empty patch.
void os_code_patch_remove(os_code_patch *patch);

// Returns the address that the instruction at `code` computes if it is a RIP-relative LEA, or 0.
// `code` is at the opcode, and `size` bytes can be read.
uintptr_t os_decode_address_load(const uint8_t *code, size_t size);

#endif
