// Compiled into every program that loads the core. The physics library uses AVX2 even as it is
// loaded, so this check must run before any library's own start-up.
#include <sys/platform/x86.h>
#include <unistd.h>

static void check_processor(void) {
    static const char message[] =
        "error: this processor lacks AVX2, FMA or BMI, which Playhead's physics needs. Most made "
        "since 2013 have them, but a virtual machine may hide them\n";
    if (CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA) && CPU_FEATURE_ACTIVE(BMI1)) return;
    _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? 2 : 1);
}

__attribute__((used, section(".preinit_array"))) static void (*const first)(void) = check_processor;
