#include "platform/absent_threads.h"

#include <playhead/api.h>

#include <setjmp.h>

static const char *const ignored_names[] = {"pthread_join",         "pthread_detach",
                                            "pthread_cancel",       "pthread_kill",
                                            "pthread_mutex_lock",   "pthread_mutex_unlock",
                                            "pthread_cond_signal",  "pthread_cond_broadcast",
                                            "pthread_cond_destroy", "thrd_join",
                                            "thrd_detach",          "mtx_lock",
                                            "mtx_unlock",           "cnd_signal",
                                            "cnd_broadcast",        "cnd_destroy",
                                            "SDL_WaitThread"};

static const char *const waiting_names[] = {"pthread_cond_wait",
                                            "pthread_cond_timedwait",
                                            "pthread_barrier_wait",
                                            "sem_wait",
                                            "cnd_wait",
                                            "sched_yield",
                                            "thrd_yield",
                                            "thrd_sleep",
                                            "sleep",
                                            "usleep",
                                            "nanosleep"};

enum { IMPORT_COUNT = PH_COUNT(ignored_names) + PH_COUNT(waiting_names) + 1 };

typedef struct replaced_imports {
    os_import items[IMPORT_COUNT + 1]; // with the original functions
} replaced_imports;

static jmp_buf task_exit;

static int return_success(void) { return 0; }
static _Noreturn void exit_task(void) { longjmp(task_exit, 1); }

static void replace_imports(const os_binary *binary, const char *ignored_name,
                            replaced_imports *originals) {
    os_import imports[IMPORT_COUNT + 1] = {OS_IMPORT(ignored_name, return_success)};
    size_t count = 1;
    for (size_t i = 0; i < PH_COUNT(ignored_names); i++)
        imports[count++] = (os_import)OS_IMPORT(ignored_names[i], return_success);
    for (size_t i = 0; i < PH_COUNT(waiting_names); i++)
        imports[count++] = (os_import)OS_IMPORT(waiting_names[i], exit_task);
    for (size_t i = 0; i < count; i++) {
        originals->items[i].name = imports[i].name;
        imports[i].previous = &originals->items[i].replacement;
    }
    os_binary_redirect(binary, imports);
}

static void run_until_wait(void (*task)(void *context), void *context) {
    if (setjmp(task_exit) == 0) task(context);
}

void os_call_without_threads(const os_binary_list *binaries, const char *ignored_name,
                             void (*task)(void *context), void *context) {
    replaced_imports *originals = HEAP_NEW(replaced_imports, binaries->count);
    for (uint32_t i = 0; i < binaries->count; i++)
        replace_imports(&binaries->items[i], ignored_name, &originals[i]);
    run_until_wait(task, context);
    for (uint32_t i = 0; i < binaries->count; i++)
        os_binary_redirect(&binaries->items[i], originals[i].items);
    free(originals);
}
