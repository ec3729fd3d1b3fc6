#include "workbench/play/game_attachment.h"

#include "base/strings.h"
#include "platform/real_time.h"
#include "platform/unix_socket.h"
#include "workbench/play/play_internal.h"

#include <errno.h>

// A launched game listens only once it has loaded its scene.
#define RETRY_SECONDS 0.02
// It greets the editor between two frames.
#define GREETING_TIMEOUT_SECONDS 30.0

struct attachment {
    command_job *job;
    const char *socket_path;
    bool awaits_launched_game;
    os_timer *timer; // only wakes the event loop

    int pid; // 0 until it is connected
    double deadline;
    peer peer;
    ph_bytes types;  // from the greeting
    ph_scene *scene; // likewise
    ph_error error;
};

static void destroy_attachment(ph_workbench *workbench) {
    attachment *a = workbench->attachment;
    workbench->attachment = NULL;
    workbench->status.starting = workbench->play != NULL;
    workbench->has_changed = true;
    if (a->pid) peer_close(&a->peer);
    os_timer_destroy(&a->timer);
    ph_scene_release(a->scene);
    free(a);
}

void attach_cancel(ph_workbench *workbench) {
    if (!workbench->attachment) return;
    job_cancel(workbench->attachment->job, "the editor stopped waiting for the game");
    destroy_attachment(workbench);
}

static bool on_greeting(void *context, const host_message *message) {
    attachment *a = context;
    if (a->scene || a->error.code != PH_OK) return false;
    if (!text_equal(message->greeting.version, PH_VERSION)) {
        ph_error_set(&a->error, PH_CONFLICT, "the game has Playhead %.32s, expected " PH_VERSION,
                     message->greeting.version);
        return true;
    }
    a->types = bytes_copy(&a->job->arena, message->greeting.types);
    os_mapping encoded = message_map_attachment(&a->peer.channel, false);
    a->scene = ph_scene_decode((ph_bytes){encoded.data, encoded.size}, NULL, &a->error);
    os_unmap(&encoded);
    return true;
}

static void on_disconnect(void *context) {
    attachment *a = context;
    if (a->error.code != PH_OK) return;
    ph_error_set(&a->error, PH_BUSY,
                 "the game closed the connection; it has ended, or another editor is attached");
}

static void connect_to_game(ph_workbench *workbench, attachment *a) {
    int pid;
    const int socket = os_socket_connect(a->socket_path, &pid);
    if (socket >= 0) {
        const peer_desc desc = {workbench->loop, FROM_LISTENING_GAME, .context = a,
                                .on_message = on_greeting, .on_disconnect = on_disconnect};
        peer_adopt(&a->peer, &desc, socket);
        a->pid = pid;
        a->deadline = os_now() + GREETING_TIMEOUT_SECONDS;
        os_timer_set(a->timer, GREETING_TIMEOUT_SECONDS + RETRY_SECONDS);
    } else if (!a->awaits_launched_game) {
        ph_error_set(&a->error, PH_UNAVAILABLE,
                     "no game listens at %.200s (%s); start one with --listen", a->socket_path,
                     strerror(errno));
    } else if (workbench->status.launched_pid || workbench->launch.build) {
        os_timer_set(a->timer, RETRY_SECONDS);
    } else {
        ph_error_set(&a->error, PH_UNAVAILABLE, "the launched game is not running; see the log");
    }
}

// The play shows the game's scene and types, which may be older than the document and the sources.
static ph_status adopt_game(ph_workbench *workbench, attachment *a, ph_error *err) {
    const char *root = ph_scene_project(a->scene)->root;
    if (!text_equal(root, ph_scene_project(workbench->scene)->root)) {
        return ph_error_set(err, PH_CONFLICT,
                            "the game plays another project, %.200s; open that first", root);
    }
    code_cancel_build(workbench);
    ph_status status = workbench_set_scene(workbench, a->scene, err);
    if (status == PH_OK)
        status = supervisor_attach(workbench->supervisor, os_duplicate(a->peer.channel.socket),
                                   a->pid, err);
    if (status != PH_OK) {
        editing_synchronize(workbench); // returns to the document's scene
    } else if (a->types.size > 0) {
        generation described = {.digest = generation_get_digest(a->types)};
        ph_buffer_append(&described.types, a->types.data, a->types.size);
        code_publish_types(workbench, &described);
        ph_buffer_free(&described.types);
    }
    return status;
}

void attach_update(ph_workbench *workbench) {
    attachment *a = workbench->attachment;
    if (!a) return;
    if (!a->pid) {
        // While a launch is building, the socket is still that of the game that it will replace.
        if (a->awaits_launched_game)
            a->socket_path =
                workbench->launch.build ? "" : launch_get_socket(workbench, &a->job->arena);
        connect_to_game(workbench, a);
    } else if (!a->scene && a->error.code == PH_OK && os_now() > a->deadline) {
        ph_error_set(&a->error, PH_BUSY, "no game answered at %.200s within %g s", a->socket_path,
                     GREETING_TIMEOUT_SECONDS);
    }
    if (a->scene && a->error.code == PH_OK) adopt_game(workbench, a, &a->error);
    if (!a->scene && a->error.code == PH_OK) return;
    command_job *job = a->job;
    if (a->error.code != PH_OK) job_fail(job, &a->error);
    destroy_attachment(workbench);
    if (job->finished) return;
    workbench->status.attached = true;
    const ph_value options = table_without(&job->arena, job->params, "socket");
    play_start(workbench, job, &options, NULL);
}

static void on_wake(void *context) { (void)context; }

void handle_attach(ph_workbench *workbench, command_job *job) {
    const char *socket_path = get_text(&job->params, "socket");
    if (workbench->play) {
        job_reject(job, PH_WRONG_STATE, "a play is running; stop it before attaching");
    } else if (!socket_path[0] && !workbench->status.launched_pid && !workbench->launch.build) {
        job_reject_key(job, "socket", PH_MISSING,
                       "no launched game is running; `launch` one, or name the socket of a game "
                       "that was started with --listen");
    } else {
        attachment *a = workbench->attachment = HEAP_NEW(attachment, 1);
        *a = (attachment){job, socket_path, .awaits_launched_game = !socket_path[0],
                          .timer = os_timer_create(workbench->loop, on_wake, NULL)};
        workbench->status.starting = workbench->has_changed = true;
        attach_update(workbench);
    }
}

// These need the editor's generations, the host's history or its backup.
static bool needs_own_host(const command_desc *c) {
    const command_id id = (command_id)(c - command_table);
    return (c->requires_play && c->scheduling == SCHEDULE_LONG) || id == COMMAND_RELOAD ||
           id == COMMAND_RESTART || id == COMMAND_RECORD || id == COMMAND_SEEK ||
           id == COMMAND_STEP_BACK || id == COMMAND_LOOP || id == COMMAND_PAUSE_WHEN;
}

bool attach_check_command(const ph_workbench *workbench, command_job *job) {
    if (!workbench->status.attached || !needs_own_host(job->command)) return true;
    job_reject(job, PH_WRONG_STATE,
               "an attached game has no history and keeps its code; `%s` needs the editor's own "
               "play, and `stop` detaches",
               job->command->method);
    return false;
}
