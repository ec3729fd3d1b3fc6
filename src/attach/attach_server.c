// The game's end of an attached editor. It speaks a host's messages and runs a host's requests, on
// the session of a player that owns the clock, the devices and the sound.
#include <playhead/attach.h>

#include "base/strings.h"
#include "platform/file_io.h"
#include "platform/real_time.h"
#include "platform/record_spool.h"
#include "platform/this_process.h"
#include "platform/unix_socket.h"
#include "protocol/frame_transfer.h"
#include "protocol/status_fields.h"
#include "requests/request_dispatch.h"

#include <playhead/content.h>
#include <playhead/describe.h>

// Log lines are dropped while the editor is this far behind.
enum { MAX_LOG_BACKLOG = 16 << 20 };

typedef struct editor_link {
    os_channel channel;
    os_mapping memory; // a host_memory, from the handshake on
    int levels;        // a spool
    ARRAY(uint64_t) sent_scene_ids;
    const ph_scene *presented_revision;
    frame_writer frames;
    bool changed, frame_consumed; // as in a host

    ph_arena message_arena, arena;
    request_state request_state;
    bool has_reply;
    host_reply reply;
    uint64_t remaining_steps;
} editor_link;

struct ph_attach_server {
    ph_attach_desc desc;
    int socket;
    ph_arena arena;
    editor_link *link; // NULL while no editor is attached
    bool was_playing;  // when the player last got control
};

static host_memory *get_memory(const editor_link *link) { return (host_memory *)link->memory.data; }

static void set_activity(const editor_link *link, host_activity activity) {
    if (!get_memory(link)) return;
    atomic_store(&get_memory(link)->status.activity, activity);
    atomic_fetch_add(&get_memory(link)->status.heartbeat, 1);
}

// Connecting

static void send_greeting(const ph_attach_desc *desc, os_channel *channel) {
    ph_buffer scene = {0}, types = {0};
    ph_scene_encode(desc->scene, NULL, &scene);
    if (desc->game) ph_game_encode(desc->game, &types);
    const int copy = os_sealed_copy("playhead-scene", ph_buffer_bytes(&scene));
    if (copy >= 0) os_channel_attach(channel, copy);
    message_send(channel,
                 MESSAGE(MESSAGE_GREETING, .greeting = {PH_VERSION, ph_buffer_bytes(&types)}));
    ph_buffer_free(&scene);
    ph_buffer_free(&types);
}

// A second editor is disconnected at once.
static void accept_editor(ph_attach_server *server) {
    const int socket = os_rendezvous_accept(server->socket, &(int){0});
    if (socket < 0 || server->link) {
        os_close(socket);
        return;
    }
    editor_link *link = server->link = HEAP_NEW(editor_link, 1);
    *link = (editor_link){.channel = os_channel_open(socket),
                          .levels = -1,
                          .frame_consumed = true,
                          .request_state.speed = 1};
    ARRAY_PUSH(link->sent_scene_ids, ph_scene_get_id(server->desc.scene));
    send_greeting(&server->desc, &link->channel);
}

static void receive_handshake(editor_link *link) {
    if (get_memory(link)) return;
    link->memory = message_map_attachment(&link->channel, true);
    os_close(os_channel_read_descriptor(&link->channel)); // the journal is not backed up
    link->levels = os_channel_read_descriptor(&link->channel);
    if (link->memory.size != HOST_MEMORY_BYTES) os_unmap(&link->memory);
    if (get_memory(link)) get_memory(link)->status.pid = os_get_process_id();
}

static void destroy_link(ph_attach_server *server) {
    editor_link *link = server->link;
    server->link = NULL;
    os_channel_close(&link->channel);
    os_unmap(&link->memory);
    os_close(link->levels);
    ARRAY_FREE(link->sent_scene_ids);
    frame_writer_free(&link->frames);
    outline_free(&link->request_state.outline);
    ph_arena_free(&link->message_arena);
    ph_arena_free(&link->arena);
    free(link);
}

// Without an editor, nothing else could resume the game.
static void detach_editor(ph_attach_server *server) {
    destroy_link(server);
    const ph_session_status status = ph_session_get_status(server->desc.session);
    if (!status.failure && !status.quit) ph_session_resume(server->desc.session, NULL);
}

// Reporting

// The editor needs a level's assets to draw it. A revision follows its base.
static void send_level(editor_link *link, const ph_scene *level) {
    for (uint32_t i = 0; i < link->sent_scene_ids.count; i++) {
        if (link->sent_scene_ids.items[i] == ph_scene_get_id(level)) return;
    }
    ARRAY_PUSH(link->sent_scene_ids, ph_scene_get_id(level));
    ph_buffer encoded = {0};
    const ph_scene *base = ph_backup_encode_level(level, &encoded);
    if (base) send_level(link, base);
    link->channel.corrupt |= !os_spool_write(link->levels, ph_buffer_bytes(&encoded));
    ph_buffer_free(&encoded);
}

static void send_frame(editor_link *link, const ph_attach_desc *desc) {
    const ph_scene *revision = ph_session_get_revision(desc->session);
    send_level(link, revision);
    if (revision != link->presented_revision) frame_writer_invalidate(&link->frames);
    link->presented_revision = revision;

    const ph_session_status status = ph_session_get_status(desc->session);
    host_report report = {status_from_session(&status), status.failure,
                          .scene_id = revision == desc->scene ? 0 : ph_scene_get_id(revision)};
    report.status.hash = ph_session_hash(desc->session);
    report.status.captures_mouse = false; // the game's own window has the devices
    report.status.motors = (ph_motors){0};
    report.status.rumble = (ph_pad_rumble){0};
    report.frame_size =
        frame_write(&link->frames, ph_session_frame(desc->session), get_memory(link)->frame,
                    HOST_MEMORY_BYTES - sizeof(host_memory));
    link->channel.corrupt |= report.frame_size == 0;
    message_send(&link->channel, MESSAGE(MESSAGE_REPORT, .report = report));
    link->changed = link->frame_consumed = false;
}

// A reply follows the frame that shows what its request did.
static void publish_state(editor_link *link, const ph_attach_desc *desc) {
    if (link->changed && link->frame_consumed) send_frame(link, desc);
    if (!link->has_reply || link->changed) return;
    message_send(&link->channel, MESSAGE(MESSAGE_REPLY, .reply = link->reply));
    link->has_reply = false;
}

static void forward_log(ph_attach_server *server, const ph_log_entry *entry) {
    editor_link *link = server->link;
    if (link && link->presented_revision &&
        os_channel_get_backlog(&link->channel) < MAX_LOG_BACKLOG)
        message_send(&link->channel, MESSAGE(MESSAGE_LOG, .log = *entry));
}

// Requests

// REQUEST_PLAY finds the play running.
static void join_play(editor_link *link, ph_session *session, const ph_value *params) {
    if (get_bool(params, "options.paused")) ph_session_pause(session, NULL);
    const encoded_systems systems =
        system_descriptions_encode(ph_session_world(session), &link->arena);
    message_send(&link->channel, MESSAGE(MESSAGE_SYSTEM_TYPES, .systems = systems));
    link->changed = true;
}

static void handle_request(editor_link *link, ph_session *session, host_request request) {
    message_retain(&link->message_arena, &link->arena);
    link->reply = (host_reply){0};
    if (request.kind == REQUEST_STEP && ph_session_get_status(session).state == PH_PAUSED)
        link->remaining_steps = get_count_or(&request.params, "ticks", 1);
    link->has_reply = link->remaining_steps == 0;
    if (link->remaining_steps > 0) return;
    if (request.kind == REQUEST_PLAY) {
        join_play(link, session, &request.params);
    } else if (request_has_handler(request.kind)) {
        const bool changes_world = request_changes_world(request.kind);
        set_activity(link, changes_world ? ACTIVITY_CHANGING : ACTIVITY_QUERYING);
        link->reply = request_run(session, &link->request_state, &request, &link->arena);
        link->changed |= changes_world;
    } else {
        ph_error_set(&link->reply.error, PH_WRONG_STATE, "an attached game can't run this request");
    }
}

static void handle_message(editor_link *link, ph_session *session, const host_message *message) {
    if (message->kind == MESSAGE_HANDSHAKE) receive_handshake(link);
    link->channel.corrupt |= !get_memory(link);
    if (link->channel.corrupt) return;
    switch (message->kind) {
    case MESSAGE_REQUEST: handle_request(link, session, message->request); break;
    case MESSAGE_FRAME_CONSUMED: link->frame_consumed = true; break;
    case MESSAGE_STOP: link->channel.disconnected = true; break;
    case MESSAGE_END_STEP:
        link->has_reply |= link->remaining_steps > 0;
        link->remaining_steps = 0;
        break;
    default: // devices, sounds and the timeline, whose attachments are closed unread
        for (int attached; (attached = os_channel_read_descriptor(&link->channel)) >= 0;)
            os_close(attached);
    }
}

static bool is_broken(const editor_link *link) {
    return link->channel.disconnected || link->channel.corrupt;
}

static void serve_link(editor_link *link, const ph_attach_desc *desc, double deadline) {
    do {
        set_activity(link, ACTIVITY_WAITING);
        const bool has_work = link->remaining_steps > 0 || (link->changed && link->frame_consumed);
        os_channel_wait(&link->channel, -1, has_work ? 0 : fmax(deadline - os_now(), 0));
        host_message message;
        while (message_receive(&link->channel, TO_HOST, &link->message_arena, &message))
            handle_message(link, desc->session, &message);
        if (is_broken(link)) return;
        set_activity(link, ACTIVITY_TICKING);
        if (link->remaining_steps > 0) {
            link->reply = request_run_steps(desc->session, &link->remaining_steps);
            link->has_reply = link->remaining_steps == 0;
            link->changed = true;
        }
        publish_state(link, desc);
    } while (os_now() < deadline);
}

static void serve_attached_editor(ph_attach_server *server, double deadline) {
    editor_link *link = server->link;
    if (!link) return;
    // The player has advanced the session, which may also have paused it.
    link->changed |= link->presented_revision && server->was_playing;
    serve_link(link, &server->desc, deadline);
    if (is_broken(link)) detach_editor(server);
}

static ph_attach_status serve_editor(ph_attach_server *server, double wait_seconds) {
    const double deadline = os_now() + wait_seconds;
    const int timeout_ms = server->link ? 0 : (int)ceil(wait_seconds * 1000);
    if (os_wait_readable(server->socket, -1, timeout_ms)) {
        // An editor that attaches again has already sent its Stop.
        serve_attached_editor(server, 0);
        accept_editor(server);
    }
    serve_attached_editor(server, deadline);
    server->was_playing = ph_session_get_status(server->desc.session).state == PH_PLAYING;
    return (ph_attach_status){server->link != NULL,
                              server->link ? server->link->request_state.speed : 1};
}

static ph_attach_server *open_server(const ph_attach_desc *desc, ph_error *err) {
    const int socket = os_socket_listen(desc->socket, err);
    if (socket < 0) return NULL;
    ph_attach_server *server = HEAP_NEW(ph_attach_server, 1);
    *server = (ph_attach_server){.desc = *desc, .socket = socket};
    // The game may change its working directory.
    server->desc.socket = os_resolve_path(&server->arena, desc->socket);
    return server;
}

static void close_server(ph_attach_server *server) {
    if (server->link) destroy_link(server);
    remove(server->desc.socket);
    os_close(server->socket);
    ph_arena_free(&server->arena);
    free(server);
}

const ph_attach_hooks *ph_attach_get_hooks(void) {
    static const ph_attach_hooks hooks = {open_server, serve_editor, forward_log, close_server};
    return &hooks;
}
