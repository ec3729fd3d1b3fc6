#include "protocol/host_messages.h"

#include "platform/descriptor_io.h"
#include "protocol/status_fields.h"

#include <limits.h>

#define FIELD(...) WIRE_FIELD(host_message, __VA_ARGS__)
#define EDITS_FIELD(member) WIRE_LIST_FIELD(host_message, member, ph_edit, edit_fields, UINT32_MAX)

static const wire_field edit_fields[] = {
    WIRE_FIELD(ph_edit, target), WIRE_FIELD(ph_edit, key), WIRE_FIELD(ph_edit, value), {0}};
static const wire_field watch_fields[] = {WIRE_FIELD(watch_expression, serial),
                                          WIRE_FIELD(watch_expression, target),
                                          WIRE_FIELD(watch_expression, key),
                                          {0}};
static const wire_field watch_value_fields[] = {
    WIRE_FIELD(watch_value, count, .max = MAX_AXES), WIRE_FIELD(watch_value, axes), {0}};
static const wire_field sample_fields[] = {
    WIRE_FIELD(tick_sample, tick, TICK_RANGE),
    WIRE_FIELD(tick_sample, seconds),
    WIRE_FIELD(tick_sample, events),
    WIRE_STRUCTS_FIELD(tick_sample, values, watch_value, watch_value_fields),
    {WIRE_RAW, WIRE_EXTENT_(tick_sample, costs)},
    {0}};
static const wire_field cost_name_fields[] = {WIRE_FIELD(cost_name, text), {0}};
static const wire_field system_fields[] = {
    WIRE_FIELD(encoded_system, name), WIRE_FIELD(encoded_system, types), {0}};
static const wire_field import_fields[] = {FIELD(import.asset_kind, .max = PH_ASSET_FONT),
                                           FIELD(import.status, .max = PH_STATUS_COUNT - 1),
                                           FIELD(import.text),
                                           FIELD(import.has_payload),
                                           {0}};

// clang-format off
static const struct {
    unsigned directions; // of message_direction
    const wire_field *fields;
} message_types[MESSAGE_KIND_COUNT] = {
    [MESSAGE_SCENE] = {TO_FORK_SERVER | TO_HOST, NULL},
    [MESSAGE_FORK] = {TO_FORK_SERVER, WIRE_FIELDS(FIELD(host_serial))},
    [MESSAGE_KILL] = {TO_FORK_SERVER, WIRE_FIELDS(FIELD(host_serial))},
    [MESSAGE_BREAK] = {TO_FORK_SERVER, WIRE_FIELDS(FIELD(host_serial))},
    [MESSAGE_EXITED] = {FROM_FORK_SERVER, WIRE_FIELDS(
        FIELD(exited.serial), FIELD(exited.exit_status.status, .max = INT_MAX),
        FIELD(exited.exit_status.signal, .max = INT_MAX))},
    [MESSAGE_GREETING] = {FROM_LISTENING_GAME, WIRE_FIELDS(FIELD(greeting.version), FIELD(greeting.types))},
    [MESSAGE_HANDSHAKE] = {TO_HOST, WIRE_FIELDS(
        FIELD(handshake.version), FIELD(handshake.threads), FIELD(handshake.history_bytes))},
    [MESSAGE_REQUEST] = {TO_HOST, WIRE_FIELDS(
        FIELD(request.kind, .max = REQUEST_COUNT - 1), FIELD(request.params), EDITS_FIELD(request.edits))},
    [MESSAGE_DEVICE] = {TO_HOST, WIRE_FIELDS( // ph_session_feed validates it
        FIELD(device.kind), FIELD(device.code), FIELD(device.down), FIELD(device.value),
        FIELD(device.character), FIELD(device.pad))},
    [MESSAGE_GAME_TYPES] = {TO_HOST, WIRE_FIELDS(FIELD(game_types))},
    [MESSAGE_SOUNDS] = {TO_HOST, NULL},
    [MESSAGE_FRAME_CONSUMED] = {TO_HOST, NULL},
    [MESSAGE_END_STEP] = {TO_HOST, NULL},
    [MESSAGE_STOP] = {TO_HOST, NULL},
    [MESSAGE_WATCHES] = {TO_HOST, WIRE_FIELDS(
        WIRE_STRUCTS_FIELD(host_message, watches, watch_expression, watch_fields))},
    [MESSAGE_REPLAY] = {TO_HOST, WIRE_FIELDS(FIELD(replay.first), FIELD(replay.last))},
    [MESSAGE_QUERY] = {TO_HOST, WIRE_FIELDS(FIELD(query))},
    [MESSAGE_QUERY_PROGRESS] = {FROM_QUERY_WORKER, WIRE_FIELDS(FIELD(progress))},
    [MESSAGE_REPORT] = {FROM_HOST, WIRE_FIELDS(
        WIRE_STRUCTS_FIELD(host_message, report.status, ph_workbench_status, reported_status_fields),
        FIELD(report.failure, .is_optional = true), FIELD(report.scene_id),
        FIELD(report.frame_size, .max = HOST_MEMORY_BYTES - sizeof(host_memory)))},
    [MESSAGE_LOG] = {FROM_HOST, WIRE_FIELDS(
        FIELD(log.tick, TICK_RANGE), FIELD(log.severity, .max = PH_ERROR), FIELD(log.message))},
    [MESSAGE_REPLY] = {FROM_HOST | FROM_QUERY_WORKER, WIRE_FIELDS(
        FIELD(reply.error.code, .max = PH_STATUS_COUNT - 1), FIELD(reply.error.place.line),
        FIELD(reply.error.place.column), FIELD(reply.error.file), FIELD(reply.error.key),
        FIELD(reply.error.message), FIELD(reply.result), EDITS_FIELD(reply.edits),
        EDITS_FIELD(reply.undo))},
    [MESSAGE_KEYFRAME] = {FROM_HOST, WIRE_FIELDS(FIELD(keyframe_id))},
    [MESSAGE_KEYFRAME_DROPPED] = {FROM_HOST, WIRE_FIELDS(FIELD(keyframe_id))},
    [MESSAGE_REPLACED_JOURNAL] = {FROM_HOST, WIRE_FIELDS(FIELD(encoded_journal))},
    [MESSAGE_RETIRED] = {FROM_HOST, WIRE_FIELDS(FIELD(generation))},
    [MESSAGE_SAMPLES] = {FROM_HOST | FROM_REPLAY_WORKER, WIRE_FIELDS(
        FIELD(batch.serials),
        WIRE_LIST_FIELD(host_message, batch.samples, tick_sample, sample_fields, MAX_BATCH_SAMPLES),
        WIRE_LIST_FIELD(host_message, batch.cost_names, cost_name, cost_name_fields, MAX_COST_NAMES))},
    [MESSAGE_INVALIDATED] = {FROM_HOST, WIRE_FIELDS(
        FIELD(invalidation.tick, TICK_RANGE), FIELD(invalidation.is_new))},
    [MESSAGE_SYSTEM_TYPES] = {FROM_HOST, WIRE_FIELDS(
        WIRE_LIST_FIELD(host_message, systems, encoded_system, system_fields, UINT16_MAX))},
    [MESSAGE_FORK_UNSAFE] = {FROM_REPLAY_WORKER | FROM_QUERY_WORKER, NULL},
    [MESSAGE_IMPORT_REQUEST] = {TO_IMPORT_WORKER, import_fields},
    [MESSAGE_IMPORT_READ] = {FROM_IMPORT_WORKER, import_fields},
    [MESSAGE_IMPORT_FILE] = {TO_IMPORT_WORKER, import_fields},
    [MESSAGE_IMPORT_RESULT] = {FROM_IMPORT_WORKER, import_fields},
};
// clang-format on

void message_send(os_channel *channel, const host_message *message) {
    ph_buffer *out = os_channel_begin(channel, message->kind);
    wire_encode(message_types[message->kind].fields, message, out);
    os_channel_finish(channel);
}

bool message_receive(os_channel *channel, message_direction direction, ph_arena *arena,
                     host_message *message) {
    uint32_t kind;
    wire_reader in = {0};
    if (channel->corrupt || !os_channel_read_message(channel, &kind, &in.remaining)) return false;
    ph_arena_reset(arena);
    memset(message, 0, sizeof *message);
    message->kind = (message_kind)kind;
    in.failed = kind >= MESSAGE_KIND_COUNT || !(message_types[kind].directions & direction);
    if (!in.failed) wire_decode(message_types[kind].fields, message, &in, arena);
    channel->corrupt = in.failed || in.remaining.size > 0;
    return !channel->corrupt;
}

os_mapping message_map_attachment(os_channel *channel, bool is_writable) {
    const int descriptor = os_channel_read_descriptor(channel);
    const os_mapping mapping = os_map(descriptor, is_writable);
    os_close(descriptor);
    return mapping;
}
