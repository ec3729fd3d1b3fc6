// The variables and functions of one loaded binary, from its DWARF and its symbol table.
#ifndef PH_DEBUG_INFO_H
#define PH_DEBUG_INFO_H

#include "base/allocation.h"
#include "memory/debug_types.h"
#include "platform/virtual_memory.h"

// The section in which PH_EXTERNAL places a variable.
#define EXTERNAL_SECTION_NAME ".ph_external"

// The bytes of a variable from `offset` on, which are stored at `address`.
typedef struct debug_piece {
    uintptr_t address;
    size_t offset, size;
    // An optimizer may store only which of two values the piece has, in one byte.
    bool is_flag;
    uint64_t flag_values[2];
} debug_piece;

typedef struct debug_symbol {
    const char *name;
    const char *function; // that declares this static variable, or ""
    const char *unit;     // the translation unit, or "" if the symbol has external linkage
    const char *file;     // of the definition, or ""
    uint32_t line;

    bool is_function;
    bool is_described;      // DWARF covers it
    bool is_writable;       // in .data, .bss or the external section
    bool is_external;       // declared with PH_EXTERNAL
    bool is_volatile;       // or _Atomic
    bool is_folded;         // the code uses it, but the optimizer removed its storage
    const debug_type *type; // of a described variable, or else NULL
    size_t size;

    // 0 unless it is stored whole: an optimizer may remove a variable, or split it into pieces.
    uintptr_t address;
    const debug_piece *pieces;
    uint32_t piece_count;
} debug_symbol;

typedef struct debug_info {
    ph_arena arena;
    bool has_symbols; // the symbol table, local symbols included, was not stripped
    bool has_types;   // it has symbols, and at least one unit describes its types
    uintptr_t constants_begin, constants_end; // the section that holds string literals

    ARRAY(debug_symbol) symbols;       // sorted by `address`
    ARRAY(const debug_type *) structs; // the named structs and unions of every unit
    ARRAY(const debug_type *) enums;   // of every unit
    // The `address` of each is an offset in the binary's thread-local storage.
    ARRAY(debug_symbol) thread_variables;
} debug_info;

// Reads the file at `path`, which is loaded at `load_bias`. An unreadable file has no symbols.
debug_info *debug_info_create(const char *path, uintptr_t load_bias);
// Accepts NULL.
void debug_info_destroy(debug_info *info);

// Returns the index of the first symbol whose `address` is greater than `address`.
uint32_t debug_info_get_upper_bound(const debug_info *info, uintptr_t address);
// Returns the symbol that is stored whole and contains `address`, or NULL.
const debug_symbol *debug_info_find_symbol(const debug_info *info, uintptr_t address);

// Copies the variable's pieces to `value`, from their addresses plus `displacement`. The bytes that
// are not stored are left as they are.
void debug_variable_read(const debug_symbol *variable, uintptr_t displacement, uint8_t *value);
// False if a piece is a flag that can't represent its part of `value`.
bool debug_variable_can_hold(const debug_symbol *variable, const uint8_t *value);
// Returns false, and writes nothing, unless it can hold `value`. Bytes that are not stored are
// ignored.
bool debug_variable_write(const debug_symbol *variable, const uint8_t *value);

#endif
