#include "workbench/document/entry_tables.h"

#include "base/text_map.h"
#include "workbench/document/table_location.h"

// A file's table of entries, such as `materials`.
typedef struct parsed_section {
    const open_file *file;
    const ph_value *table;
    text_map member_indices; // by name
    const struct parsed_section *next;
} parsed_section;

static const parsed_section *get_section(entry_reader *reader, const table_location *entry) {
    for (const parsed_section *section = reader->sections; section; section = section->next) {
        if (section->file == entry->file) return section;
    }
    const toml_path path = path_key((toml_path){0}, entry->table.parts[0].key);
    const ph_value *table = file_get_value(entry->file, &path, reader->arena);
    parsed_section *section = PH_ARENA_NEW(reader->arena, parsed_section, 1);
    *section = (parsed_section){entry->file, table, .next = reader->sections};
    for (uint32_t i = 0; table && table->kind == PH_VALUE_TABLE && i < table->count; i++)
        map_add(&section->member_indices, reader->arena, table->members[i].key, i);
    return reader->sections = section;
}

const ph_value *entry_reader_get_table(entry_reader *reader, const char *target) {
    table_location entry;
    if (locate_table(reader->doc, target, reader->arena, &entry, NULL) != PH_OK || entry.inner)
        return NULL;
    const parsed_section *section = get_section(reader, &entry);
    const uint32_t index = map_find(&section->member_indices, entry.name);
    return index == NOT_FOUND ? NULL : &section->table->members[index].value;
}
