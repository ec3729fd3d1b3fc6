#include "workbench/supervisor/fault_report.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "platform/process_tree.h"
#include "protocol/query_values.h"

host_activity fault_get_activity(const shared_status *status) {
    const uint32_t activity = atomic_load(&status->activity);
    return activity < ACTIVITY_COUNT ? activity : ACTIVITY_TICKING;
}

static void add_stack(ph_fault *fault, const os_crash *crash, const char *directory,
                      ph_arena *arena) {
    const os_source_location *locations =
        os_symbolize_crash(crash, directory, arena, &fault->stack_count);
    ph_stack_frame *stack = PH_ARENA_NEW(arena, ph_stack_frame, fault->stack_count);
    for (uint32_t i = 0; i < fault->stack_count; i++) {
        stack[i] = (ph_stack_frame){locations[i].function, locations[i].file, locations[i].line};
    }
    fault->stack = stack;
}

ph_fault fault_from_exit(const host_exit *ended, const char *code_directory, ph_arena *arena) {
    const os_crash *crash = &ended->status->crash;
    const int recorded = crash->signal > 0 && crash->signal < OS_SIGNAL_LIMIT ? crash->signal : 0;
    ph_fault fault = {.kind = PH_FAULT_CRASH};
    const size_t size = sizeof fault.message;
    if (ended->interrupted && (recorded == 0 || recorded == OS_SIGNAL_QUIT)) {
        fault.kind = PH_FAULT_HANG;
        text_format(fault.message, size, "the game hung, and was interrupted");
    } else if (recorded) {
        fault.signal = recorded;
        text_format(fault.message, size, "the game crashed: %s", os_describe_crash(crash));
    } else if (ended->corrupt) {
        fault.kind = PH_FAULT_GARBLED;
        text_format(fault.message, size, "the game damaged its host's link to the editor");
    } else if (ended->exit_status.signal) {
        fault.signal = ended->exit_status.signal;
        text_format(fault.message, size, "the game's process ended: %s",
                    os_describe_signal(fault.signal));
    } else {
        fault.kind = PH_FAULT_EXIT;
        text_format(fault.message, size, "the game exited with status %d",
                    ended->exit_status.status);
    }
    add_stack(&fault, crash, code_directory, arena);
    return fault;
}

void fault_log(log_buffer *log, const char *prefix, const ph_fault *fault) {
    log_format(log, PH_FROM_EDITOR, PH_ERROR, "%s, %s", prefix, fault->message);
    for (uint32_t i = 0; i < fault->stack_count; i++) {
        const ph_stack_frame *frame = &fault->stack[i];
        char text[256];
        text_format(text, sizeof text, "in %s", frame->function);
        log_add(log, (ph_log_line){.file = frame->file, .place.line = frame->line, .text = text});
    }
}

ph_value fault_to_value(const ph_fault *fault, ph_arena *arena) {
    static const char *const kinds[] = {[PH_FAULT_FAILED] = "failed",
                                        [PH_FAULT_CRASH] = "crash",
                                        [PH_FAULT_EXIT] = "exit",
                                        [PH_FAULT_GARBLED] = "garbled",
                                        [PH_FAULT_HANG] = "hang"};
    if (fault->kind == PH_FAULT_NONE) return (ph_value){0};
    ph_value *stack = PH_ARENA_NEW(arena, ph_value, fault->stack_count);
    for (uint32_t i = 0; i < fault->stack_count; i++)
        stack[i] = stack_frame_to_value(fault->stack[i], arena);
    const char *name = fault->signal ? os_get_signal_name(fault->signal) : NULL;
    return TABLE(arena, MEMBER("kind", ph_value_text(kinds[fault->kind])),
                 MEMBER("tick", count_value(fault->tick)),
                 MEMBER("signal", text_or_null(name ? ph_arena_format(arena, "SIG%s", name) : "")),
                 MEMBER("stack", ph_value_array(stack, fault->stack_count)),
                 MEMBER("message", ph_value_text(fault->message)));
}
