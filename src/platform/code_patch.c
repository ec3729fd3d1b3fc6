#include "platform/code_patch.h"

#include "platform/virtual_memory.h"

#include <string.h>
#include <sys/mman.h>

// The code stays executable, since another thread may be running it.
static bool set_code_writable(const os_code_patch *patch, bool is_writable) {
    const uintptr_t begin = patch->jumps[0].source & -(uintptr_t)OS_PAGE_SIZE;
    const uintptr_t end = patch->jumps[patch->count - 1].source + OS_JUMP_SIZE;
    return mprotect(os_to_pointer(begin), end - begin,
                    PROT_READ | PROT_EXEC | (is_writable ? PROT_WRITE : 0)) == 0;
}

static void unmap_jumps(os_code_patch *patch) {
    munmap(patch->jumps, patch->count * sizeof *patch->jumps);
    *patch = (os_code_patch){0};
}

// Returns the highest free pages below `binary` that a 32-bit displacement reaches, or NULL.
static os_jump *map_jumps(const os_binary *binary, size_t size) {
    for (size_t distance = size; distance < INT32_MAX - (binary->end - binary->begin);
         distance += PH_MAX(distance / 8, OS_PAGE_SIZE)) {
        const uintptr_t address = (binary->begin - distance) & -(uintptr_t)OS_PAGE_SIZE;
        if (os_reserve_pages(address, size) && os_commit_pages(address, size))
            return os_to_pointer(address);
    }
    return NULL;
}

// jmp *target(%rip)
static void write_jump(os_jump *jump) {
    const int32_t displacement =
        (int32_t)((intptr_t)&jump->target - (intptr_t)(jump->source + OS_JUMP_SIZE));
    uint8_t code[OS_JUMP_SIZE] = {0xff, 0x25};
    memcpy(code + 2, &displacement, sizeof displacement);
    memcpy(jump->replaced_code, os_to_pointer(jump->source), OS_JUMP_SIZE);
    memcpy(os_to_pointer(jump->source), code, OS_JUMP_SIZE);
}

bool os_code_patch_apply(os_code_patch *patch, const os_binary *binary, const os_jump *jumps,
                         size_t count) {
    if (count == 0) return true;
    os_jump *mapped = map_jumps(binary, count * sizeof *jumps);
    if (!mapped) return false;
    *patch = (os_code_patch){memcpy(mapped, jumps, count * sizeof *jumps), count};
    if (!set_code_writable(patch, true)) {
        unmap_jumps(patch);
        return false;
    }
    for (size_t i = 0; i < count; i++) write_jump(&mapped[i]);
    set_code_writable(patch, false);
    return true;
}

void os_code_patch_remove(os_code_patch *patch) {
    if (patch->count == 0 || !set_code_writable(patch, true)) return;
    for (const os_jump *jump = patch->jumps; jump != patch->jumps + patch->count; jump++)
        memcpy(os_to_pointer(jump->source), jump->replaced_code, OS_JUMP_SIZE);
    set_code_writable(patch, false);
    unmap_jumps(patch);
}

uintptr_t os_decode_address_load(const uint8_t *code, size_t size) {
    enum { LEA_OPCODE = 0x8d, ADDRESSING_MASK = 0xc7, RIP_RELATIVE = 0x05, LEA_SIZE = 6 };
    if (size < LEA_SIZE || code[0] != LEA_OPCODE || (code[1] & ADDRESSING_MASK) != RIP_RELATIVE)
        return 0;
    int32_t displacement;
    memcpy(&displacement, code + 2, sizeof displacement);
    return (uintptr_t)code + LEA_SIZE + (uintptr_t)(intptr_t)displacement;
}
