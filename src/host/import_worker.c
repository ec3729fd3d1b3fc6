#include "host/import_worker.h"

#include "platform/this_process.h"
#include "protocol/import_payloads.h"

#include <math.h>

typedef struct import_worker {
    os_channel channel;
    ph_arena request_arena, file_arena;
    payload_mappings files; // of the current request
} import_worker;

static import_message await_message(import_worker *worker, ph_arena *arena, ph_bytes *payload) {
    host_message message;
    while (!message_receive(&worker->channel, TO_IMPORT_WORKER, arena, &message)) {
        if (worker->channel.disconnected || worker->channel.corrupt) _Exit(EXIT_FAILURE);
        os_channel_wait(&worker->channel, -1, (double)INFINITY);
    }
    *payload = import_map_payload(&worker->channel, &message.import, &worker->files);
    if (worker->channel.corrupt) _Exit(EXIT_FAILURE);
    return message.import;
}

static ph_status read_through_editor(void *context, const char *path, ph_bytes *bytes,
                                     ph_error *err) {
    import_worker *worker = context;
    message_send(&worker->channel, MESSAGE(MESSAGE_IMPORT_READ, .import.text = path));
    const import_message file = await_message(worker, &worker->file_arena, bytes);
    return file.status == PH_OK ? PH_OK : ph_error_set(err, file.status, "%s", file.text);
}

static void serve_request(import_worker *worker) {
    ph_bytes file;
    const import_message message = await_message(worker, &worker->request_arena, &file);
    const ph_import_request request = {message.asset_kind, message.text, file, worker,
                                       read_through_editor};
    ph_buffer encoded = {0};
    ph_error err;
    ph_status status = ph_asset_import(&request, &encoded, &err);
    if (status == PH_OK) {
        ph_buffer_append(&encoded, "", 1);
        status = import_send(&worker->channel, MESSAGE_IMPORT_RESULT, (import_message){0},
                             (ph_bytes){encoded.data, encoded.size - 1}, &err);
    }
    if (status != PH_OK) {
        const import_message failure = {.status = status, .text = err.message};
        message_send(&worker->channel, MESSAGE(MESSAGE_IMPORT_RESULT, .import = failure));
    }
    ph_buffer_free(&encoded);
    import_unmap_payloads(&worker->files);
}

void run_import_worker(void) {
    os_become_worker();
    import_worker worker = {.channel = os_channel_open(IMPORT_DESCRIPTOR)};
    for (;;) serve_request(&worker);
}
