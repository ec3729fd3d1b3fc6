// Corrupts the content of a host's well-framed messages, as game code can: it shares the host's
// memory.
#include "fuzz/mutate.h"
#include "protocol/host_messages.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
void __real_message_send(os_channel *channel, const host_message *message);
void __wrap_message_send(os_channel *channel, const host_message *message);

static void corrupt_ticks(ph_workbench_status *status) {
    static const uint64_t ticks[] = {0, 1, 1000, (uint64_t)1 << 40, INT64_MAX, UINT64_MAX};
    uint64_t *const tick_fields[] = {&status->tick,      &status->first_tick,
                                     &status->last_tick, &status->loop_first,
                                     &status->loop_last, &status->diverged_tick};
    if (fuzz_random(4) == 0) *FUZZ_PICK(tick_fields) = FUZZ_PICK(ticks);
}

static edit_span corrupt_edits(edit_span edits, ph_arena *arena) {
    const ph_value mutated = mutate_value(edits_to_value(arena, edits.items, edits.count), arena);
    const ph_value array = get_array(&mutated, "");
    return (edit_span){edits_from_value(arena, array), array.count};
}

void __wrap_message_send(os_channel *channel, const host_message *message) {
    host_message corrupted = *message;
    ph_arena arena = {0};
    if (message->kind == MESSAGE_REPLY) {
        corrupted.reply.result = mutate_value(message->reply.result, &arena);
        corrupted.reply.edits = corrupt_edits(message->reply.edits, &arena);
        corrupted.reply.undo = corrupt_edits(message->reply.undo, &arena);
    }
    if (message->kind == MESSAGE_REPORT) corrupt_ticks(&corrupted.report.status);
    __real_message_send(channel, &corrupted);
    ph_arena_free(&arena);
}
// NOLINTEND(bugprone-reserved-identifier)
