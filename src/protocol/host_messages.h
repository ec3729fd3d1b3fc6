// The messages between the editor and its child processes: the fork server, a host, a replay worker
// and the import worker. The table in host_messages.c has one row for each. Game code shares a
// host's memory, so every message is validated when it is received.
#ifndef PH_HOST_MESSAGES_H
#define PH_HOST_MESSAGES_H

#include "platform/event_loop.h"
#include "platform/message_channel.h"
#include "platform/shared_memory.h"
#include "protocol/command_table.h"
#include "protocol/edit_values.h"
#include "protocol/shared_status.h"
#include "protocol/system_descriptions.h"
#include "protocol/tick_samples.h"

#include <playhead/import.h>
#include <playhead/workbench.h>

// The descriptor on which a child process finds its channel.
enum { FORK_SERVER_DESCRIPTOR = 3, IMPORT_DESCRIPTOR = 3 };
// The time limit for loading a module.
enum { PROBE_TIMEOUT_SECONDS = 5 };

static inline const char *generation_format_path(ph_arena *arena, const char *directory,
                                                 uint32_t number, const char *extension) {
    return ph_arena_format(arena, "%s/%u.%s", directory, number, extension);
}

// The other end is always the editor.
typedef enum message_direction {
    TO_FORK_SERVER = 1 << 0,
    FROM_FORK_SERVER = 1 << 1,
    TO_HOST = 1 << 2,
    FROM_HOST = 1 << 3,
    FROM_REPLAY_WORKER = 1 << 4,
    TO_IMPORT_WORKER = 1 << 5,
    FROM_IMPORT_WORKER = 1 << 6,
    FROM_QUERY_WORKER = 1 << 7,
    FROM_LISTENING_GAME = 1 << 8, // until the handshake, after which it counts as a host
} message_direction;

typedef enum message_kind {
    MESSAGE_SCENE, // attached: its difference from the previous scene
    MESSAGE_FORK,  // attached: the new host's channel and its output
    MESSAGE_KILL,
    MESSAGE_BREAK, // the host records its stack and exits
    MESSAGE_EXITED,
    MESSAGE_GREETING,   // attached: the scene that the game began in
    MESSAGE_HANDSHAKE,  // attached: the host_memory, and the spools for the journal and the levels
    MESSAGE_GAME_TYPES, // to a standby host, which reads the scene's components against them
    MESSAGE_REQUEST,    // one at a time; attached to a recovery: the journal, levels and keyframes
    MESSAGE_DEVICE,
    MESSAGE_SOUNDS, // attached: how a scene with newer sound files differs from the one played
    MESSAGE_FRAME_CONSUMED, // the host may write the next one
    MESSAGE_END_STEP,
    MESSAGE_STOP,
    MESSAGE_WATCHES,
    MESSAGE_REPLAY, // attached: the socket on which the replay worker sends its samples
    MESSAGE_QUERY,  // attached: the socket on which the query worker sends its progress and reply
    MESSAGE_QUERY_PROGRESS,
    MESSAGE_REPORT,
    MESSAGE_LOG,
    MESSAGE_REPLY,    // after the report that shows what the request did, except for a reload
    MESSAGE_KEYFRAME, // attached: a sealed copy
    MESSAGE_KEYFRAME_DROPPED,
    MESSAGE_REPLACED_JOURNAL, // of the future that was just replaced
    MESSAGE_RETIRED,
    MESSAGE_SAMPLES,
    MESSAGE_INVALIDATED,
    MESSAGE_SYSTEM_TYPES,
    MESSAGE_FORK_UNSAFE,    // sent in place of a worker: the game has threads
    MESSAGE_IMPORT_REQUEST, // answered with MESSAGE_IMPORT_RESULT
    MESSAGE_IMPORT_READ,    // answered with MESSAGE_IMPORT_FILE, since the worker opens no file
    MESSAGE_IMPORT_FILE,
    MESSAGE_IMPORT_RESULT,
    MESSAGE_KIND_COUNT,
} message_kind;

typedef struct game_greeting {
    const char *version;
    ph_bytes types; // from ph_game_encode; empty without game code
} game_greeting;

typedef struct host_handshake {
    const char *version;
    uint32_t threads;
    size_t history_bytes;
} host_handshake;

typedef struct host_request {
    request_kind kind;
    ph_value params;
    edit_span edits; // to apply
} host_request;

typedef struct host_reply {
    ph_error error; // its code is PH_OK on success
    ph_value result;
    edit_span edits; // that the request computed, offers to Keep or rejected
    edit_span undo;  // reverts the edits that it applied
} host_reply;

typedef struct host_report {
    ph_workbench_status status; // only the members in reported_status_fields
    const char *failure;        // as in ph_session_status
    uint64_t scene_id; // of that frame's level or revision; 0 for the scene that the play began in
    size_t frame_size; // bytes of a new frame in host_memory, or 0
} host_report;

typedef struct exit_notice {
    uint64_t serial;
    os_exit exit_status;
} exit_notice;

typedef struct import_message {
    ph_asset_kind asset_kind; // of a request
    ph_status status;         // of a file or a result
    const char *text;         // a path or, with a status other than PH_OK, the cause
    bool has_payload;         // attached: a file or an encoded asset, and a terminator
} import_message;

typedef struct host_message {
    message_kind kind;
    union { // the kind's row names its member
        uint64_t host_serial, keyframe_id, generation;
        exit_notice exited;
        game_greeting greeting;
        host_handshake handshake;
        host_request request;
        ph_device_event device;
        watch_expression watches[WATCH_COUNT];
        tick_range replay;
        ph_value query;
        float progress;
        host_report report;
        ph_log_entry log;
        host_reply reply;
        ph_bytes encoded_journal, game_types;
        sample_batch batch;
        tick_invalidation invalidation;
        encoded_systems systems;
        import_message import;
    };
} host_message;

#define MESSAGE(...) (&(const host_message){.kind = __VA_ARGS__})

void message_send(os_channel *channel, const host_message *message);
// Returns false if no complete message has arrived. One that is malformed, or does not travel in
// `direction`, also sets `channel->corrupt`. Each message resets `arena`, and then points into it.
bool message_receive(os_channel *channel, message_direction direction, ph_arena *arena,
                     host_message *message);
// Maps and closes the next attached descriptor. The result has no data on failure.
os_mapping message_map_attachment(os_channel *channel, bool is_writable);

// Keeps a received message alive without a copy: exchanges its arena for `retained`.
static inline void message_retain(ph_arena *arena, ph_arena *retained) {
    const ph_arena previous = *retained;
    *retained = *arena;
    *arena = previous;
}

#endif
