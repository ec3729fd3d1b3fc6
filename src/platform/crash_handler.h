// Crash records. A record is written in the signal handler and contains no pointers, so another
// process can symbolize it.
#ifndef PH_CRASH_HANDLER_H
#define PH_CRASH_HANDLER_H

#include <playhead/memory.h>

enum { OS_MAX_STACK_FRAMES = 32 };

typedef struct os_stack_frame {
    uint64_t address; // relative to `file`
    char file[1024];  // the executable or shared library
} os_stack_frame;

typedef struct os_crash {
    int signal; // 0 for a call to exit
    bool overflowed;
    uint32_t frame_count;
    os_stack_frame frames[OS_MAX_STACK_FRAMES]; // innermost first
} os_crash;

// Appends the frame at an address of this process, unless no binary is loaded there. `record` must
// have fewer than OS_MAX_STACK_FRAMES.
void os_add_stack_frame(os_crash *record, uintptr_t address);

// Installs handlers so that a crash, SIGQUIT or exit() fills `record`. After a signal, `callback`
// runs if non-NULL, and the process exits with status 1 and no core dump. A NULL `record` removes
// the handlers.
void os_record_crashes(os_crash *record, void (*callback)(const os_crash *crash));
// Makes `hook` run when this process calls exit(), crashes, or gets a terminating signal that has
// no handler. The signal then has its previous effect. A NULL `hook` removes the handlers.
void os_set_exit_hook(void (*hook)(bool crashed));

typedef struct os_source_location {
    const char *function, *file; // "" when unknown
    uint32_t line;
} os_source_location;

// `crash` is untrusted. If any frame is in a file under `directory`, the frames outside the
// outermost such frame are omitted.
const os_source_location *os_symbolize_crash(const os_crash *crash, const char *directory,
                                             ph_arena *arena, uint32_t *count);
// Returns a description such as "Segmentation fault".
const char *os_describe_crash(const os_crash *crash);

// Makes a crash of this process print its stack and exit with status 1. `directory` is as for
// os_symbolize_crash, and is borrowed.
void os_report_crashes(const char *directory);

#endif
