// Sends the journal and keyframes out of a host, and receives them in its replacement.
#include "base/serialization.h"
#include "host/host_loop.h"
#include "platform/record_spool.h"

static void write_journal(void *context, ph_bytes patch) {
    const host *h = context;
    if (!os_spool_write(h->journal, patch)) host_exit_with_error("the journal can't be written");
}

// A level goes through a spool, since a descriptor for each would limit their number.
static void store_keyframe(void *context, uint64_t id, ph_bytes keyframe) {
    host *h = context;
    if (ph_backup_is_level(keyframe)) {
        if (!os_spool_write(h->levels, keyframe))
            host_exit_with_error("a level can't be backed up");
        return;
    }
    // If the copy fails, recovery starts from an earlier keyframe, which only takes longer.
    const int copy = os_sealed_copy("playhead-keyframe", keyframe);
    if (copy < 0) return;
    os_channel_attach(&h->channel, copy);
    message_send(&h->channel, MESSAGE(MESSAGE_KEYFRAME, .keyframe_id = id));
}

static void drop_keyframe(void *context, uint64_t id) {
    message_send(&((host *)context)->channel, MESSAGE(MESSAGE_KEYFRAME_DROPPED, .keyframe_id = id));
}

void backup_send_replaced_journal(host *h) {
    ph_buffer encoded = {0};
    ph_journal_encode(ph_session_get_replaced_journal(h->session), &encoded);
    message_send(&h->channel,
                 MESSAGE(MESSAGE_REPLACED_JOURNAL, .encoded_journal = ph_buffer_bytes(&encoded)));
    ph_buffer_free(&encoded);
}

ph_backup backup_make_hooks(host *h) {
    return (ph_backup){h, write_journal, store_keyframe, drop_keyframe,
                       .keeps_levels_on_any_thread = true};
}

ph_status backup_receive_journal(host *h, ph_journal **journal, ph_error *err) {
    os_mapping patch = message_map_attachment(&h->channel, false);
    *journal = ph_journal_create();
    const ph_status status = ph_journal_patch(*journal, (ph_bytes){patch.data, patch.size}, err);
    os_unmap(&patch);
    return status;
}

ph_status backup_receive(host *h, const ph_value *params, ph_recovery *recovery, ph_error *err) {
    ph_journal *journal, *replaced;
    const ph_status status = backup_receive_journal(h, &journal, err);
    if (backup_receive_journal(h, &replaced, NULL) != PH_OK ||
        !get_bool(params, "backup.has_replaced")) {
        ph_journal_destroy(replaced);
        replaced = NULL;
    }
    const os_mapping levels = message_map_attachment(&h->channel, false);
    for (wire_reader in = {.remaining = {levels.data, levels.size}};
         in.remaining.size > 0 && !in.failed;)
        ARRAY_PUSH(h->keyframes, wire_read_bytes(&in));
    for (uint64_t remaining = get_count_or(params, "backup.keyframes", 0); remaining > 0;
         remaining--) {
        const os_mapping keyframe = message_map_attachment(&h->channel, false);
        if (keyframe.data) ARRAY_PUSH(h->keyframes, (ph_bytes){keyframe.data, keyframe.size});
    }
    *recovery = (ph_recovery){.journal = journal,
                              .keyframes = h->keyframes.items,
                              .keyframe_count = h->keyframes.count,
                              .loop_first = get_count_or(params, "backup.loop_first", 0),
                              .loop_last = get_count_or(params, "backup.loop_last", 0),
                              .replaced_journal = replaced};
    return status;
}
