#include "platform/loaded_binary.h"

#include "base/strings.h"
#include "platform/virtual_memory.h"

#include <dlfcn.h>
#include <link.h>

#define EXECUTABLE_PATH "/proc/self/exe"

static uintptr_t round_down_to_page(uintptr_t address) {
    return address & -(uintptr_t)OS_PAGE_SIZE;
}

static size_t align_size(size_t size, size_t alignment) {
    return (size + alignment - 1) & -alignment;
}

// Returns no bytes if the segment of notes at `address` has no build ID.
static ph_bytes find_build_id(uintptr_t address, const Elf64_Phdr *segment) {
    const uint8_t *notes = os_to_pointer(address);
    const size_t alignment = PH_MAX(segment->p_align, sizeof(Elf64_Word));
    for (size_t offset = 0; offset + sizeof(Elf64_Nhdr) <= segment->p_memsz;) {
        const Elf64_Nhdr *note = os_to_pointer(address + offset);
        const size_t start = align_size(offset + sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU)
            return (ph_bytes){notes + start, note->n_descsz};
        offset = align_size(start + note->n_descsz, alignment);
    }
    return (ph_bytes){0};
}

static int add_binary(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    os_binary binary = {.path = info->dlpi_name[0] ? info->dlpi_name : EXECUTABLE_PATH,
                        .load_bias = info->dlpi_addr,
                        .begin = UINTPTR_MAX};
    uintptr_t relro_end = 0;
    for (const Elf64_Phdr *s = info->dlpi_phdr; s != info->dlpi_phdr + info->dlpi_phnum; s++) {
        const uintptr_t begin = info->dlpi_addr + s->p_vaddr, end = begin + s->p_memsz;
        if (s->p_type == PT_DYNAMIC) binary.dynamic_section = begin;
        if (s->p_type == PT_NOTE && !binary.build_id.data)
            binary.build_id = find_build_id(begin, s);
        if (s->p_type == PT_GNU_RELRO) relro_end = round_down_to_page(end);
        if (s->p_type != PT_LOAD) continue;
        binary.begin = PH_MIN(binary.begin, begin);
        binary.end = PH_MAX(binary.end, end);
        if (!(s->p_flags & PF_W)) continue;
        // Some linkers put the relocated constants in a writable segment of their own.
        if (round_down_to_page(begin) > binary.data_end)
            binary.data_begin = round_down_to_page(begin);
        binary.data_end = round_down_to_page(end + OS_PAGE_SIZE - 1);
    }
    binary.data_begin = PH_MIN(PH_MAX(binary.data_begin, relro_end), binary.data_end);
    ARRAY_PUSH(*(os_binary_list *)context, binary);
    return 0;
}

os_binary_list os_list_binaries(void) {
    os_binary_list list = {0};
    dl_iterate_phdr(add_binary, &list);
    return list;
}

const os_binary *os_find_binary(const os_binary_list *list, uintptr_t address) {
    for (const os_binary *b = list->items; b != list->items + list->count; b++) {
        if (address >= b->begin && address < b->end) return b;
    }
    return NULL;
}

// Returns the value of the entry at `index` among those with `tag`, or 0.
static uintptr_t find_dynamic_entry(const os_binary *binary, Elf64_Sxword tag, uint32_t index) {
    for (const Elf64_Dyn *entry = os_to_pointer(binary->dynamic_section);
         entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag && index-- == 0) return entry->d_un.d_val;
    }
    return 0;
}

static const void *find_dynamic_table(const os_binary *binary, Elf64_Sxword tag) {
    return os_to_pointer(find_dynamic_entry(binary, tag, 0));
}

const char *os_binary_get_dependency(const os_binary *binary, uint32_t index) {
    const uintptr_t offset = find_dynamic_entry(binary, DT_NEEDED, index);
    return offset ? (const char *)find_dynamic_table(binary, DT_STRTAB) + offset : NULL;
}

const os_binary *os_find_dependency(const os_binary_list *list, const char *name) {
    struct link_map *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) return NULL;
    const os_binary *found = os_find_binary(list, (uintptr_t)library->l_ld);
    dlclose(library);
    return found;
}

static void *find_export(const os_binary *binary, const char *name) {
    const char *path = text_equal(binary->path, EXECUTABLE_PATH) ? NULL : binary->path;
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    void *definition = library ? dlsym(library, name) : NULL;
    if (library) dlclose(library);
    return definition;
}

bool os_binary_has_export(const os_binary *binary, const char *name) {
    return find_export(binary, name);
}

os_function os_binary_find_function(const os_binary *binary, const char *name) {
    return __extension__(os_function) find_export(binary, name);
}

bool os_has_address_sanitizer(void) { return dlsym(RTLD_DEFAULT, "__asan_init"); }

// Redirects the pointers that the dynamic linker set from one table of relocations.
static bool redirect_table(const os_binary *binary, Elf64_Sxword table_tag, Elf64_Sxword size_tag,
                           os_import_resolver *resolve, void *context) {
    const Elf64_Sym *symbols = find_dynamic_table(binary, DT_SYMTAB);
    const char *names = find_dynamic_table(binary, DT_STRTAB);
    const Elf64_Rela *table = find_dynamic_table(binary, table_tag);
    const size_t count = find_dynamic_entry(binary, size_tag, 0) / sizeof *table;
    // The C library imports its own allocator, so that a program can replace it.
    const bool is_libc = text_ends_with(binary->path, "/libc.so.6");
    bool has_any = false;
    for (size_t i = 0; symbols && names && table && i < count; i++) {
        const uint64_t kind = ELF64_R_TYPE(table[i].r_info);
        if (kind != R_X86_64_JUMP_SLOT && kind != R_X86_64_GLOB_DAT && kind != R_X86_64_64)
            continue;
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        const os_import import = resolve(context, names + symbol->st_name);
        if (symbol->st_shndx != SHN_UNDEF && !is_libc && !import.includes_own_references) continue;
        const uintptr_t slot = binary->load_bias + table[i].r_offset;
        if (!import.name || !os_commit_pages(round_down_to_page(slot), OS_PAGE_SIZE)) continue;
        os_function *function = os_to_pointer(slot);
        if (import.previous && *function != import.replacement) *import.previous = *function;
        *function = import.replacement;
        has_any = true;
    }
    return has_any;
}

bool os_binary_rebind(const os_binary *binary, os_import_resolver *resolve, void *context) {
    const bool has_calls = redirect_table(binary, DT_JMPREL, DT_PLTRELSZ, resolve, context);
    return redirect_table(binary, DT_RELA, DT_RELASZ, resolve, context) || has_calls;
}

static os_import find_import(void *imports, const char *name) {
    const os_import *import = *(const os_import **)imports;
    while (import->name && !text_equal(import->name, name)) import++;
    return *import;
}

bool os_binary_redirect(const os_binary *binary, const os_import *imports) {
    return os_binary_rebind(binary, find_import, (void *)&imports);
}
