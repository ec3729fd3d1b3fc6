#include "platform/thread_storage.h"

#include "platform/virtual_memory.h"

#include <link.h>

typedef struct storage_search {
    const os_binary *binary;
    os_thread_storage found;
} storage_search;

// The x86-64 ABI's accessor, which allocates a thread's instance on first use.
typedef struct tls_index {
    size_t module_id, offset;
} tls_index;
void *get_tls_address(tls_index *index) __asm__("__tls_get_addr");

static int find_storage(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    storage_search *search = context;
    if (info->dlpi_addr != search->binary->load_bias) return 0;
    for (const Elf64_Phdr *s = info->dlpi_phdr; s != info->dlpi_phdr + info->dlpi_phnum; s++) {
        if (s->p_type != PT_TLS) continue;
        search->found =
            (os_thread_storage){get_tls_address(&(tls_index){info->dlpi_tls_modid, 0}),
                                s->p_memsz,
                                {os_to_pointer(info->dlpi_addr + s->p_vaddr), s->p_filesz}};
    }
    return 1;
}

os_thread_storage os_get_thread_storage(const os_binary *binary) {
    storage_search search = {.binary = binary};
    dl_iterate_phdr(find_storage, &search);
    return search.found;
}
