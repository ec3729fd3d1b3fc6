#include "platform/elf_image.h"

#include "base/strings.h"

#include <elf.h>
#include <string.h>

// Returns an empty range with NULL data if `bytes` does not contain the range.
static ph_bytes get_range(ph_bytes bytes, uint64_t offset, uint64_t size) {
    const bool is_inside = bytes.data && offset <= bytes.size && size <= bytes.size - offset;
    return is_inside ? (ph_bytes){bytes.data + offset, size} : (ph_bytes){0};
}

// Returns NULL if the table is misaligned or out of bounds.
static const void *get_table(ph_bytes image, uint64_t offset, uint64_t size) {
    return offset % sizeof(uint64_t) == 0 ? get_range(image, offset, size).data : NULL;
}

os_image_state os_check_image(ph_bytes image) {
    const Elf64_Ehdr *header = get_table(image, 0, sizeof *header);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 ||
        header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_type != ET_DYN ||
        header->e_machine != EM_X86_64)
        return OS_IMAGE_FOREIGN;
    const Elf64_Phdr *segments =
        get_table(image, header->e_phoff, header->e_phnum * sizeof *segments);
    bool is_complete =
        segments && get_table(image, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr));
    for (size_t i = 0; is_complete && i < header->e_phnum; i++)
        is_complete = get_range(image, segments[i].p_offset, segments[i].p_filesz).data;
    return is_complete ? OS_IMAGE_VALID : OS_IMAGE_TRUNCATED;
}

// `image` is valid. Returns an empty section if `index` is out of range.
static Elf64_Shdr get_section(ph_bytes image, size_t index) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image.data;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image.data + header->e_shoff);
    return index < header->e_shnum ? sections[index] : (Elf64_Shdr){0};
}

// Returns an empty section if there is no intact table of that type.
static Elf64_Shdr find_table_section(ph_bytes image, Elf64_Word type) {
    const bool is_valid = os_check_image(image) == OS_IMAGE_VALID;
    for (size_t i = 0; is_valid && i < ((const Elf64_Ehdr *)image.data)->e_shnum; i++) {
        const Elf64_Shdr section = get_section(image, i);
        if (section.sh_type == type && get_table(image, section.sh_offset, section.sh_size))
            return section;
    }
    return (Elf64_Shdr){0};
}

static ph_bytes get_contents(ph_bytes image, Elf64_Shdr section) {
    return get_range(image, section.sh_offset, section.sh_type == SHT_NOBITS ? 0 : section.sh_size);
}

// Returns "" if the string is out of bounds or unterminated.
static const char *get_string(ph_bytes image, size_t section_index, uint64_t offset) {
    const ph_bytes strings = get_contents(image, get_section(image, section_index));
    const bool is_valid =
        offset < strings.size && memchr(strings.data + offset, '\0', strings.size - offset);
    return is_valid ? (const char *)strings.data + offset : "";
}

os_library_names os_find_library_names(ph_bytes image, ph_arena *arena) {
    const Elf64_Shdr section = find_table_section(image, SHT_DYNAMIC);
    const Elf64_Dyn *entries = get_table(image, section.sh_offset, section.sh_size);
    const size_t entry_count = section.sh_size / sizeof *entries;
    size_t *offsets = PH_ARENA_NEW(arena, size_t, entry_count);
    os_library_names names = {.needed_offsets = offsets};
    for (size_t i = 0; i < entry_count; i++) {
        const Elf64_Sxword tag = entries[i].d_tag;
        const bool is_run_path = tag == DT_RUNPATH || tag == DT_RPATH;
        if (tag != DT_NEEDED && tag != DT_SONAME && !is_run_path) continue;
        const char *name = get_string(image, section.sh_link, entries[i].d_un.d_val);
        if (!name[0]) continue;
        size_t *offset = is_run_path        ? &names.run_path_offset
                         : tag == DT_SONAME ? &names.soname_offset
                                            : &offsets[names.needed_count++];
        *offset = (size_t)((const uint8_t *)name - image.data);
    }
    return names;
}

typedef struct soname_record {
    char soname[240];
    char signature[16];
} soname_record;

#define SONAME_SIGNATURE "playhead soname"

void os_append_original_soname(ph_buffer *image, const char *soname) {
    soname_record record = {.signature = SONAME_SIGNATURE};
    memccpy(record.soname, soname, '\0', sizeof record.soname - 1);
    ph_buffer_append(image, &record, sizeof record);
}

const char *os_find_original_soname(ph_bytes image) {
    const soname_record *record =
        (const soname_record *)get_range(image, image.size - sizeof *record, sizeof *record).data;
    const bool is_valid =
        record && memcmp(record->signature, SONAME_SIGNATURE, sizeof record->signature) == 0 &&
        !record->soname[sizeof record->soname - 1];
    return is_valid ? record->soname : NULL;
}

bool os_is_variable_section(const char *name, uint32_t type, uint64_t flags) {
    return flags & SHF_WRITE && (type == SHT_PROGBITS || type == SHT_NOBITS) &&
           !text_starts_with(name, ".data.rel.ro") && !text_starts_with(name, ".got");
}

const os_symbol *os_list_image_variables(ph_bytes image, bool exported_only, ph_arena *arena) {
    const Elf64_Shdr table = find_table_section(image, exported_only ? SHT_DYNSYM : SHT_SYMTAB);
    const Elf64_Sym *symbols = get_table(image, table.sh_offset, table.sh_size);
    const size_t symbol_count = table.sh_size / sizeof *symbols;
    os_symbol *variables = PH_ARENA_NEW(arena, os_symbol, symbol_count + 1), *next = variables;
    for (size_t i = 0; i < symbol_count; i++) {
        const Elf64_Sym *symbol = &symbols[i];
        if (ELF64_ST_TYPE(symbol->st_info) != STT_OBJECT || symbol->st_shndx == SHN_UNDEF) continue;
        const Elf64_Shdr section = get_section(image, symbol->st_shndx);
        const char *section_name =
            get_string(image, ((const Elf64_Ehdr *)image.data)->e_shstrndx, section.sh_name);
        *next++ = (os_symbol){
            .name = get_string(image, table.sh_link, symbol->st_name),
            .section = section_name,
            .address = symbol->st_value,
            .size = symbol->st_size,
            .is_writable = os_is_variable_section(section_name, section.sh_type, section.sh_flags),
            .initial_value = get_range(get_contents(image, section),
                                       symbol->st_value - section.sh_addr, symbol->st_size)};
    }
    return variables;
}
