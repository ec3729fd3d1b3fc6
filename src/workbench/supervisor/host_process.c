// The editor's side of one host process: its messages and its exit.
#include "workbench/supervisor/supervisor_internal.h"

#include "platform/descriptor_io.h"
#include "platform/process_tree.h"
#include "protocol/preview_ring.h"

// Delay before forking the standby host, so that the fork does not compete for a CPU core with the
// first frame.
#define STANDBY_DELAY_SECONDS 0.001

void host_process_signal(const host_process *h, message_kind kind) {
    peer_send(&h->owner->fork_server_peer, MESSAGE(kind, .host_serial = h->serial));
}

static void kill_host(void *context) {
    host_process *h = context;
    if (h->is_attached) { // closing the connection detaches the game
        host_process_on_exit(h, (os_exit){0});
        return;
    }
    h->killed = !h->external_pid || !h->peer.channel.disconnected;
    if (!h->external_pid) {
        host_process_signal(h, MESSAGE_KILL);
        return;
    }
    // Only its parent can get an external host's exit status.
    if (h->killed) os_kill_child(h->external_pid);
    host_process_on_exit(h, (os_exit){.signal = h == h->owner->playing ? OS_SIGNAL_KILL : 0});
}

void host_process_kill_after(host_process *h, double seconds) {
    if (h->deadline && seconds > 0) return;
    if (!h->deadline) h->deadline = os_timer_create(h->owner->desc.loop, kill_host, h);
    os_timer_set(h->deadline, seconds);
}

static void release_frame(host_process *h) {
    message_send(&h->peer.channel, MESSAGE(MESSAGE_FRAME_CONSUMED));
    if (!h->has_drawn) os_timer_set(h->owner->standby_timer, STANDBY_DELAY_SECONDS);
    h->has_drawn = true;
}

static bool on_host_message(void *context, const host_message *message) {
    host_process *h = context;
    supervisor *s = h->owner;
    if (h != s->playing && message->kind != MESSAGE_LOG) return true;
    switch (message->kind) {
    case MESSAGE_LOG:
        log_add(s->desc.log, (ph_log_line){.source = PH_FROM_GAME,
                                           .severity = message->log.severity,
                                           .tick = message->log.tick,
                                           .text = message->log.message});
        return true;
    case MESSAGE_KEYFRAME:
        return backup_add_keyframe(&s->backup, message->keyframe_id,
                                   os_channel_read_descriptor(&h->peer.channel));
    case MESSAGE_KEYFRAME_DROPPED:
        backup_remove_keyframe(&s->backup, message->keyframe_id);
        return true;
    case MESSAGE_REPLACED_JOURNAL:
        return backup_set_replaced_journal(&s->backup, message->encoded_journal);
    case MESSAGE_REPORT:
        if (!backup_read_journal(&s->backup, &h->journal) ||
            !s->desc.on_message(s->desc.context, message))
            return false;
        if (message->report.frame_size > 0) release_frame(h);
        return true;
    case MESSAGE_REPLY:
        if (!s->awaits_reply) return false;
        s->awaits_reply = false;
        message_retain(&h->peer.arena, &s->reply_arena);
        return s->desc.on_message(s->desc.context, message);
    default: return s->desc.on_message(s->desc.context, message);
    }
}

// A crashed host is already exiting, and its exit notice will report the cause.
static void on_host_disconnect(void *context) {
    host_process *h = context;
    host_process_kill_after(h, h->peer.channel.corrupt || h->external_pid ? 0 : STOP_GRACE_SECONDS);
}

void host_process_free(host_process *h) {
    peer_close(&h->peer);
    os_timer_destroy(&h->deadline);
    os_unmap(&h->memory);
    os_close(h->journal.spool);
    os_close(h->levels.spool);
    free(h);
}

static void log_exit(const host_process *h, const host_exit *end) {
    const supervisor_desc *desc = &h->owner->desc;
    if (h->killed) {
        log_format(desc->log, PH_FROM_EDITOR, PH_WARNING,
                   "the game had not stopped after %g s, and was killed", STOP_GRACE_SECONDS);
    } else if (end->exit_status.signal || end->exit_status.status) {
        ph_arena arena = {0};
        const ph_fault fault = fault_from_exit(end, desc->generations->directory, &arena);
        fault_log(desc->log, "while it stopped", &fault);
        ph_arena_free(&arena);
    }
}

void host_process_update_backup(host_process *h) {
    backup_read_journal(&h->owner->backup, &h->journal);
    backup_read_levels(&h->owner->backup, &h->levels);
}

void host_process_on_exit(host_process *h, os_exit exit_status) {
    supervisor *s = h->owner;
    host_process **link = &s->hosts;
    while (*link != h) link = &(*link)->next;
    *link = h->next;
    peer_drain(&h->peer);
    const host_exit end = {&host_process_memory(h)->status, exit_status,
                           h->peer.channel.corrupt || h->killed, h->interrupted};
    if (h == s->playing) {
        host_process_update_backup(h);
        s->playing = NULL;
        s->awaits_reply = false;
        s->desc.on_exit(s->desc.context, &end);
    } else if (h == s->standby || h == s->external) {
        *(h == s->standby ? &s->standby : &s->external) = NULL;
    } else if (h->worker_kind == WORKER_NONE) {
        log_exit(h, &end);
    }
    host_process_free(h);
}

void host_process_stop(host_process *h) {
    if (!h) return;
    host_process_kill_after(h, h->is_attached ? 0 : STOP_GRACE_SECONDS);
    peer_send(&h->peer, MESSAGE(MESSAGE_STOP));
}

preview_ring *supervisor_get_previews(supervisor *s) {
    return s->playing ? (preview_ring *)(s->playing->memory.data + PREVIEW_RING_OFFSET) : NULL;
}

peer_desc host_process_peer_desc(host_process *h) {
    const supervisor_desc *desc = &h->owner->desc;
    return (peer_desc){desc->loop, FROM_HOST,       desc->log,         PH_FROM_OUTPUT,
                       h,          on_host_message, on_host_disconnect};
}

host_process *host_process_create(supervisor *s) {
    host_process *h = HEAP_NEW(host_process, 1);
    *h = (host_process){
        .owner = s, .serial = ++s->last_serial, .journal.spool = -1, .levels.spool = -1};
    h->peer.channel = os_channel_open(-1);
    return h;
}

// Returns false, with errno set, on failure.
static bool attach_new_spool(host_process *h, os_spool_reader *reader, const char *label) {
    reader->spool = os_spool_create(label);
    const int copy = os_duplicate(reader->spool);
    if (copy >= 0) os_channel_attach(&h->peer.channel, copy);
    return copy >= 0;
}

bool host_process_handshake(host_process *h) {
    supervisor *s = h->owner;
    const int memory = os_shared_create("playhead-frames", HOST_MEMORY_BYTES);
    if (memory < 0) return false;
    os_channel_attach(&h->peer.channel, memory);
    h->memory = os_map(memory, true);
    if (!h->memory.data || !attach_new_spool(h, &h->journal, "playhead-journal") ||
        !attach_new_spool(h, &h->levels, "playhead-levels"))
        return false;
    const host_handshake handshake = {PH_VERSION, s->desc.threads, s->desc.history_bytes};
    peer_send(&h->peer, MESSAGE(MESSAGE_HANDSHAKE, .handshake = handshake));
    h->next = s->hosts;
    s->hosts = h;
    return true;
}
