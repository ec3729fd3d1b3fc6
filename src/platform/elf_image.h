// Reads the ELF image of a shared library without running it. An image is untrusted, and must be
// aligned to 8 bytes.
#ifndef PH_ELF_IMAGE_H
#define PH_ELF_IMAGE_H

#include <playhead/memory.h>

typedef enum os_image_state { OS_IMAGE_VALID, OS_IMAGE_FOREIGN, OS_IMAGE_TRUNCATED } os_image_state;

// An image is foreign unless it is a shared library for this platform.
os_image_state os_check_image(ph_bytes image);

// Offsets in the image of NUL-terminated names, which the caller may overwrite with shorter ones.
typedef struct os_library_names {
    size_t soname_offset, run_path_offset; // 0: it has none
    const size_t *needed_offsets;
    uint32_t needed_count;
} os_library_names;

// An invalid image has none.
os_library_names os_find_library_names(ph_bytes image, ph_arena *arena);

// Appends a record of `soname` to the image of a library that was renamed. Loaders ignore it.
void os_append_original_soname(ph_buffer *image, const char *soname);
// Returns NULL if the image has no such record.
const char *os_find_original_soname(ph_bytes image);

// Whether the program can write the section's symbols. The dynamic linker's tables and the
// relocated constants also have the writable flag, but become read-only as the binary loads.
bool os_is_variable_section(const char *name, uint32_t type, uint64_t flags);

typedef struct os_symbol {
    const char *name, *section;
    uint64_t address, size; // `address` is relative to the library's load address
    bool is_writable;
    ph_bytes initial_value; // empty if it is not stored in the image
} os_symbol;

// Returns the variables that the image defines, terminated by a NULL name.
const os_symbol *os_list_image_variables(ph_bytes image, bool exported_only, ph_arena *arena);

#endif
