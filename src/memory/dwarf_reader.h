// The state of reading one binary's DWARF into a debug_info.
#ifndef PH_DWARF_READER_H
#define PH_DWARF_READER_H

#include "memory/debug_info.h"
#include "memory/pair_map.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

// A pointer's target is read after the pointer, so that no type is used before it is complete.
typedef struct unresolved_pointer {
    debug_type *type;
    Dwarf_Die entry;
} unresolved_pointer;

typedef struct dwarf_reader {
    debug_info *info;
    ph_arena scratch;
    pair_map types;      // by entry
    pair_map unit_names; // by Dwarf_CU
    ARRAY(unresolved_pointer) pointers;
} dwarf_reader;

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (Dwarf_Die child, *next_##child = dwarf_child(parent, &child) == 0 ? &child : NULL;        \
         next_##child; next_##child = dwarf_siblingof(&child, &child) == 0 ? &child : NULL)

// dwarf_variables.c

// Replaces each of the info's ELF symbols that DWARF describes.
void read_dwarf_variables(debug_info *info, Dwarf *dwarf, uintptr_t load_bias);

// dwarf_types.c

// Returns the entry's DW_AT_name in the info's arena, or "".
const char *read_entry_name(dwarf_reader *reader, Dwarf_Die *entry);
const char *read_unit_name(dwarf_reader *reader, Dwarf_CU *unit);
// Returns `fallback` if the attribute is absent or is not a constant.
uint64_t read_entry_number(Dwarf_Die *entry, unsigned attribute_name, uint64_t fallback);
debug_type *read_type(dwarf_reader *reader, Dwarf_Die *entry);
// Reads the type that the entry's DW_AT_type refers to, which is void if it has none.
debug_type *read_type_attribute(dwarf_reader *reader, Dwarf_Die *entry);
// Whether the entry's type is qualified as volatile or _Atomic.
bool has_volatile_type(Dwarf_Die *entry);
// Call after all units were read. An incomplete target becomes another unit's definition.
void resolve_pointer_targets(dwarf_reader *reader);

#endif
