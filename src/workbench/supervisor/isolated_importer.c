#include "workbench/supervisor/isolated_importer.h"

#include "platform/descriptor_io.h"
#include "platform/process_tree.h"
#include "protocol/import_payloads.h"
#include "workbench/build/game_build.h"
#include "workbench/supervisor/peer_connection.h"

#include <errno.h>
#include <math.h>
#include <xxhash.h>

enum { DEFAULT_TIMEOUT_SECONDS = 10 };

// Each multiple of this many input bytes adds one base timeout.
static const double BYTES_PER_TIMEOUT = 5 << 20;

typedef struct import_attempt {
    const ph_import_request *request;
    uint64_t file_digest;
    ARRAY(const char *) side_paths; // the files that it has read
    ph_arena arena;                 // for those paths
    payload_mappings payloads;
    uint64_t side_digest;
    size_t input_size;
    double start_cpu_seconds, checked_cpu_seconds;
    enum { ATTEMPT_RUNNING, ATTEMPT_ANSWERED, ATTEMPT_CRASHED, ATTEMPT_TIMED_OUT } state;
    ph_bytes encoded;
    ph_error error;
} import_attempt;

// Remembered, because every load retries a file that failed, and each would block as long again.
typedef struct timed_out_file {
    uint64_t file_digest, side_digest;
    const char **side_paths;
    uint32_t side_path_count;
    ph_error error;
} timed_out_file;

typedef struct isolated_importer {
    ph_importer hooks;
    ph_arena arena;
    const char *host_program;
    double timeout_seconds;
    ARRAY(timed_out_file) timed_out_files;

    // The worker. It has a loop to itself, so that no other callback runs during a load.
    os_loop *loop;
    os_process *process;
    peer peer;
    os_timer *timer;

    import_attempt attempt;
} isolated_importer;

// The worker's exit then ends the attempt.
static void on_worker_disconnect(void *context) {
    const isolated_importer *importer = context;
    if (importer->peer.channel.corrupt && importer->process)
        os_kill_child(os_process_id(importer->process));
}

static void stop_worker(isolated_importer *importer) {
    if (!importer->loop) return;
    if (importer->process) os_kill_child(os_process_id(importer->process));
    os_process_terminate(&importer->process);
    os_timer_destroy(&importer->timer);
    peer_close(&importer->peer);
    os_loop_destroy(importer->loop);
    importer->loop = NULL;
}

// Adds the file's content, or its absence, to `digest`.
static ph_status read_side_file(const ph_import_request *request, const char *path, ph_bytes *bytes,
                                uint64_t *digest, ph_error *err) {
    const ph_status status = request->read(request->context, path, bytes, err);
    if (status != PH_OK) *bytes = (ph_bytes){0};
    *digest = XXH3_64bits_withSeed(bytes->data, bytes->size, *digest + status);
    return status;
}

static void serve_read(isolated_importer *importer, const char *path) {
    import_attempt *attempt = &importer->attempt;
    ARRAY_PUSH(attempt->side_paths, ph_arena_format(&attempt->arena, "%s", path));
    ph_bytes file;
    ph_error err;
    if (read_side_file(attempt->request, path, &file, &attempt->side_digest, &err) != PH_OK ||
        import_send(&importer->peer.channel, MESSAGE_IMPORT_FILE, (import_message){0}, file,
                    &err) != PH_OK) {
        const import_message failure = {.status = err.code, .text = err.message};
        peer_send(&importer->peer, MESSAGE(MESSAGE_IMPORT_FILE, .import = failure));
    }
    attempt->input_size += file.size;
}

static bool on_worker_message(void *context, const host_message *message) {
    isolated_importer *importer = context;
    import_attempt *attempt = &importer->attempt;
    if (attempt->state != ATTEMPT_RUNNING) return true;
    if (message->kind == MESSAGE_IMPORT_READ) {
        serve_read(importer, message->import.text);
        return true;
    }
    attempt->encoded =
        import_map_payload(&importer->peer.channel, &message->import, &attempt->payloads);
    if (importer->peer.channel.corrupt) return false;
    attempt->state = ATTEMPT_ANSWERED;
    ph_error_set(&attempt->error, message->import.status, "%s", message->import.text);
    return true;
}

static void on_worker_exited(void *context, os_exit exit_status) {
    isolated_importer *importer = context;
    import_attempt *attempt = &importer->attempt;
    os_process_terminate(&importer->process);
    if (attempt->state != ATTEMPT_RUNNING) return;
    attempt->state = ATTEMPT_CRASHED;
    if (exit_status.signal) {
        ph_error_set(&attempt->error, PH_MALFORMED, "the decoder crashed on this file: %s",
                     os_describe_signal(exit_status.signal));
    } else {
        ph_error_set(&attempt->error, PH_MALFORMED,
                     "the decoder crashed on this file: %.150s exited with status %d",
                     importer->host_program, exit_status.status);
    }
}

// It counts processor time, so that a busy machine does not fail a good file. A worker that used
// none since the last check is blocked for good.
static void check_timeout(void *context) {
    isolated_importer *importer = context;
    import_attempt *attempt = &importer->attempt;
    if (attempt->state != ATTEMPT_RUNNING) return;
    const double limit =
        importer->timeout_seconds * (1 + (double)attempt->input_size / BYTES_PER_TIMEOUT);
    const double cpu_seconds = os_get_cpu_seconds(os_process_id(importer->process));
    const double remaining = limit - (cpu_seconds - attempt->start_cpu_seconds);
    if (remaining > 0 && cpu_seconds != attempt->checked_cpu_seconds) {
        attempt->checked_cpu_seconds = cpu_seconds;
        os_timer_set(importer->timer, fmax(remaining, 1));
        return;
    }
    attempt->state = ATTEMPT_TIMED_OUT;
    ph_error_set(&attempt->error, PH_MALFORMED, "the decoder timed out on this file after %.1f s",
                 limit);
}

static ph_status start_worker(isolated_importer *importer, ph_error *err) {
    importer->peer.channel = os_channel_open(-1);
    importer->loop = os_loop_create();
    int sockets[2];
    if (!importer->loop || !os_socket_pair(sockets))
        return ph_error_set(err, PH_UNAVAILABLE, "can't start the decoder: %s", strerror(errno));
    const peer_desc connection = {importer->loop, FROM_IMPORT_WORKER, .context = importer,
                                  .on_message = on_worker_message,
                                  .on_disconnect = on_worker_disconnect};
    peer_adopt(&importer->peer, &connection, sockets[0]);
    importer->timer = os_timer_create(importer->loop, check_timeout, importer);
    const char *const arguments[] = {importer->host_program, PH_VERSION, "--import", NULL};
    const os_process_desc desc = {.arguments = arguments,
                                  .extra_descriptor = sockets[1],
                                  .exited = on_worker_exited,
                                  .context = importer};
    importer->process = os_process_start(importer->loop, &desc, err);
    os_close(sockets[1]);
    return importer->process ? PH_OK : PH_UNAVAILABLE;
}

static void clear_attempt(isolated_importer *importer) {
    ARRAY_FREE(importer->attempt.side_paths);
    ph_arena_free(&importer->attempt.arena);
    import_unmap_payloads(&importer->attempt.payloads);
}

static void run_attempt(isolated_importer *importer, const ph_import_request *request,
                        uint64_t file_digest) {
    clear_attempt(importer);
    import_attempt *attempt = &importer->attempt;
    *attempt = (import_attempt){request, file_digest, .input_size = request->bytes.size};
    const import_message message = {request->kind, .text = request->path};
    ph_status status = importer->process ? PH_OK : start_worker(importer, &attempt->error);
    if (status == PH_OK) {
        attempt->start_cpu_seconds = os_get_cpu_seconds(os_process_id(importer->process));
        attempt->checked_cpu_seconds = -1;
        os_timer_set(importer->timer, importer->timeout_seconds);
        status = import_send(&importer->peer.channel, MESSAGE_IMPORT_REQUEST, message,
                             request->bytes, &attempt->error);
        peer_flush(&importer->peer);
    }
    while (status == PH_OK && attempt->state == ATTEMPT_RUNNING) os_loop_run(importer->loop, true);
    if (attempt->state != ATTEMPT_ANSWERED || !importer->process) stop_worker(importer);
}

static void remember_timeout(isolated_importer *importer) {
    const import_attempt *attempt = &importer->attempt;
    const uint32_t count = attempt->side_paths.count;
    const char **paths = PH_ARENA_NEW(&importer->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++)
        paths[i] = ph_arena_format(&importer->arena, "%s", attempt->side_paths.items[i]);
    ARRAY_PUSH(
        importer->timed_out_files,
        (timed_out_file){attempt->file_digest, attempt->side_digest, paths, count, attempt->error});
}

// NULL unless this file timed out before, and the files that it read then are unchanged.
static const ph_error *find_timeout(const isolated_importer *importer,
                                    const ph_import_request *request, uint64_t file_digest) {
    for (uint32_t i = 0; i < importer->timed_out_files.count; i++) {
        const timed_out_file *file = &importer->timed_out_files.items[i];
        if (file->file_digest != file_digest) continue;
        uint64_t digest = 0;
        for (uint32_t k = 0; k < file->side_path_count; k++)
            read_side_file(request, file->side_paths[k], &(ph_bytes){0}, &digest, &(ph_error){0});
        if (digest == file->side_digest) return &file->error;
    }
    return NULL;
}

static ph_status import_in_worker(void *context, const ph_import_request *request,
                                  ph_bytes *encoded, ph_error *err) {
    isolated_importer *importer = context;
    const import_attempt *attempt = &importer->attempt;
    const uint64_t digest =
        XXH3_64bits_withSeed(request->bytes.data, request->bytes.size, request->kind);
    const ph_error *outcome = find_timeout(importer, request, digest);
    if (!outcome) {
        const bool is_worker_used = importer->process != NULL;
        run_attempt(importer, request, digest);
        // An earlier file may have corrupted the worker's heap.
        if (attempt->state == ATTEMPT_CRASHED && is_worker_used)
            run_attempt(importer, request, digest);
        if (attempt->state == ATTEMPT_TIMED_OUT) remember_timeout(importer);
        *encoded = attempt->encoded;
        outcome = &attempt->error;
    }
    return outcome->code == PH_OK ? PH_OK
                                  : ph_error_set(err, outcome->code, "%s", outcome->message);
}

static void finish_load(void *context) {
    stop_worker(context);
    clear_attempt(context);
}

ph_importer *isolated_importer_create(const char *host_program, double timeout_seconds) {
    isolated_importer *importer = HEAP_NEW(isolated_importer, 1);
    importer->hooks = (ph_importer){importer, import_in_worker, finish_load};
    importer->host_program = host_program ? ph_arena_format(&importer->arena, "%s", host_program)
                                          : build_default_host_program(&importer->arena);
    importer->timeout_seconds = timeout_seconds > 0 ? timeout_seconds : DEFAULT_TIMEOUT_SECONDS;
    return &importer->hooks;
}

void isolated_importer_destroy(ph_importer *importer) {
    if (!importer) return;
    isolated_importer *self = importer->context;
    finish_load(self);
    ARRAY_FREE(self->timed_out_files);
    ph_arena_free(&self->arena);
    free(self);
}
