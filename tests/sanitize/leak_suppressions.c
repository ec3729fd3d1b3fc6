// Linked into each sanitized program. Graphics drivers hold memory until the process exits, and
// LeakSanitizer can attribute it to them only if they are still loaded at its check.
#include <dlfcn.h>
#include <link.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

// NOLINTBEGIN(bugprone-reserved-identifier)
EXPORTED const char *__lsan_default_suppressions(void);
EXPORTED const char *__lsan_default_options(void);

// Third-party leaks only. The last two are libsndfile's: when it rejects a corrupt file and returns
// no handle to close, and when a test encodes a Vorbis file.
const char *__lsan_default_suppressions(void) {
    return "leak:_dri.so\nleak:libgallium\nleak:libLLVM\nleak:libGLX_mesa\nleak:libEGL_mesa\n"
           "leak:libdbus-1\nleak:vorbis_info_init\nleak:vorbis_encode_setup_init\n";
}

// GCC 12's leak check intermittently misreads thread-local storage under a newer glibc, and
// crashes.
const char *__lsan_default_options(void) { return "print_suppressions=0:intercept_tls_get_addr=0"; }
// NOLINTEND(bugprone-reserved-identifier)

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
EXPORTED int dlclose(void *library) {
    static const char *const pinned[] = {"_dri.so", "libgallium", "libEGL",
                                         "libGLX",  "libdbus-1",  "libvulkan_"};
    for (size_t i = 0; i < sizeof pinned / sizeof pinned[0]; i++) {
        if (strstr(((const struct link_map *)library)->l_name, pinned[i])) return 0;
    }
    int (*real_dlclose)(void *);
    *(void **)&real_dlclose = dlsym(RTLD_NEXT, "dlclose");
    return real_dlclose(library);
}
