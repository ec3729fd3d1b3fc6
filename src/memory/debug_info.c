#include "memory/debug_info.h"

#include "base/strings.h"
#include "memory/dwarf_reader.h"
#include "platform/descriptor_io.h"
#include "platform/elf_image.h"
#include "platform/file_query.h"

#include <gelf.h>

static int compare_addresses(const void *left, const void *right) {
    const debug_symbol *a = left, *b = right;
    if (a->address != b->address) return a->address < b->address ? -1 : 1;
    if (a->size != b->size) return a->size < b->size ? -1 : 1;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : strcmp(a->unit, b->unit);
}

static void sort_symbols(debug_info *info) {
    if (info->symbols.count > 1)
        qsort(info->symbols.items, info->symbols.count, sizeof(debug_symbol), compare_addresses);
}

static const char *get_section_name(Elf *elf, size_t index, GElf_Shdr *header) {
    size_t names_index;
    if (!gelf_getshdr(elf_getscn(elf, index), header) || elf_getshdrstrndx(elf, &names_index) != 0)
        return "";
    const char *name = elf_strptr(elf, names_index, header->sh_name);
    return name ? name : "";
}

static void add_symbol(debug_info *info, Elf *elf, const GElf_Sym *symbol, const char *name,
                       const char *unit, uintptr_t load_bias) {
    GElf_Shdr section = {0};
    const char *section_name = get_section_name(elf, symbol->st_shndx, &section);
    if (!(section.sh_flags & SHF_ALLOC)) return;
    const bool is_local = GELF_ST_BIND(symbol->st_info) == STB_LOCAL &&
                          GELF_ST_VISIBILITY(symbol->st_other) == STV_DEFAULT;
    ARRAY_PUSH(info->symbols, (debug_symbol){
                                  .name = ph_arena_text(&info->arena, name, strlen(name)),
                                  .function = "",
                                  .unit = is_local ? unit : "",
                                  .file = "",
                                  .is_function = GELF_ST_TYPE(symbol->st_info) == STT_FUNC,
                                  .is_writable = os_is_variable_section(
                                      section_name, section.sh_type, section.sh_flags),
                                  .is_external = text_equal(section_name, EXTERNAL_SECTION_NAME),
                                  .size = symbol->st_size,
                                  .address = load_bias + symbol->st_value,
                              });
}

static void read_symbol_table(debug_info *info, Elf *elf, Elf_Scn *table, const GElf_Shdr *header,
                              uintptr_t load_bias) {
    Elf_Data *data = elf_getdata(table, NULL);
    const char *unit = "";
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        const int kind = GELF_ST_TYPE(symbol.st_info);
        if (name && kind == STT_FILE) {
            unit = ph_arena_text(&info->arena, name, strlen(name));
            info->has_symbols |= name[0] != '\0';
        } else if (name && symbol.st_size > 0 && (kind == STT_OBJECT || kind == STT_FUNC)) {
            add_symbol(info, elf, &symbol, name, unit, load_bias);
        }
    }
}

static void read_sections(debug_info *info, Elf *elf, uintptr_t load_bias) {
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header = {0};
        if (text_equal(get_section_name(elf, elf_ndxscn(section), &header), ".rodata")) {
            info->constants_begin = load_bias + header.sh_addr;
            info->constants_end = info->constants_begin + header.sh_size;
        } else if (header.sh_type == SHT_SYMTAB) {
            read_symbol_table(info, elf, section, &header, load_bias);
        }
    }
    sort_symbols(info);
}

static void add_whole_pieces(debug_info *info) {
    for (uint32_t i = 0; i < info->symbols.count; i++) {
        debug_symbol *symbol = &info->symbols.items[i];
        if (symbol->is_function || !symbol->address) continue;
        debug_piece *piece = PH_ARENA_NEW(&info->arena, debug_piece, 1);
        *piece = (debug_piece){symbol->address, .size = symbol->size};
        symbol->pieces = piece;
        symbol->piece_count = 1;
    }
}

debug_info *debug_info_create(const char *path, uintptr_t load_bias) {
    debug_info *info = HEAP_NEW(debug_info, 1);
    int64_t size;
    const int file = os_open_for_reading(path, &size);
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
    read_sections(info, elf, load_bias);
    Dwarf *dwarf = info->has_symbols ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    if (dwarf) {
        read_dwarf_variables(info, dwarf, load_bias);
        sort_symbols(info);
    }
    add_whole_pieces(info);
    dwarf_end(dwarf);
    elf_end(elf);
    os_close(file);
    return info;
}
