// The executable and the shared libraries of this process.
#ifndef PH_LOADED_BINARY_H
#define PH_LOADED_BINARY_H

#include "base/allocation.h"

#include <playhead/memory.h>

// Valid while the binary is loaded.
typedef struct os_binary {
    const char *path;
    uintptr_t load_bias;
    uintptr_t begin, end;           // of all its segments
    uintptr_t data_begin, data_end; // the pages that stay writable after relocation
    uintptr_t dynamic_section;
    ph_bytes build_id; // empty if the linker wrote none
} os_binary;

typedef ARRAY(os_binary) os_binary_list;

typedef void (*os_function)(void);

// The executable is first. The caller frees the list.
os_binary_list os_list_binaries(void);
// Returns the item of `list` that contains `address`, or NULL.
const os_binary *os_find_binary(const os_binary_list *list, uintptr_t address);
// Returns the name of the library at `index` among those that `binary` needs, or NULL.
const char *os_binary_get_dependency(const os_binary *binary, uint32_t index);
// Returns the item of `list` that satisfies a dependency on `name`, or NULL.
const os_binary *os_find_dependency(const os_binary_list *list, const char *name);
// Whether `binary`, or a library that it needs, defines `name`.
bool os_binary_has_export(const os_binary *binary, const char *name);
// Returns that definition, or NULL.
os_function os_binary_find_function(const os_binary *binary, const char *name);
bool os_has_address_sanitizer(void);

typedef struct os_import {
    const char *name; // NULL ends a table
    os_function replacement;
    bool includes_own_references; // also those of the binary that defines `name`
    os_function *previous;        // optional; receives the function that is replaced
} os_import;

#define OS_IMPORT(name, replacement) {name, (os_function)(replacement), false, NULL}

// Redirects the binary's references to `imports`, without affecting other binaries. Returns whether
// it has any.
bool os_binary_redirect(const os_binary *binary, const os_import *imports);

// Returns what replaces the import `name`, or {0} to leave it.
typedef os_import os_import_resolver(void *context, const char *name);
// As os_binary_redirect, with a function in place of the table.
bool os_binary_rebind(const os_binary *binary, os_import_resolver *resolve, void *context);

#endif
