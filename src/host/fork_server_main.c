// playhead-host starts as the fork server. It holds the scene in a session that is ready to play,
// and forks a host for each Play. It runs no game code and has one thread, so forking is safe. When
// the editor exits, it kills every host and their descendants.
#include "base/strings.h"
#include "host/host_loop.h"
#include "host/import_worker.h"
#include "platform/descriptor_io.h"
#include "platform/module_placement.h"
#include "platform/process_tree.h"
#include "platform/unix_socket.h"

#include <errno.h>

typedef struct child {
    uint64_t serial;
    int pid;
} child;

typedef struct fork_server {
    os_channel channel;
    int child_exit_descriptor;
    ARRAY(child) hosts;
    host next_host;
} fork_server;

static _Noreturn void become_host(fork_server *server, int socket, int output) {
    os_channel_close(&server->channel);
    os_close(server->child_exit_descriptor);
    os_redirect(OS_STANDARD_OUTPUT, output);
    os_redirect(OS_STANDARD_ERROR, output);
    os_close(output);
    setvbuf(stdout, NULL, _IOLBF, 0);
    os_prefault_dynamic_linker();
    host_serve(&server->next_host, socket);
}

static void fork_host(fork_server *server, uint64_t serial) {
    const int socket = os_channel_read_descriptor(&server->channel);
    const int output = os_channel_read_descriptor(&server->channel);
    const int pid = os_fork_child();
    if (pid == 0) become_host(server, socket, output);
    if (pid > 0) {
        ARRAY_PUSH(server->hosts, (child){serial, pid});
    } else {
        static const uint8_t message[] = "playhead-host: fork failed\n";
        os_write_all(output, (ph_bytes){message, sizeof message - 1});
        message_send(&server->channel,
                     MESSAGE(MESSAGE_EXITED, .exited = {serial, {.status = EXIT_FAILURE}}));
    }
    os_close(socket);
    os_close(output);
}

static child *find_host(const fork_server *server, int pid) {
    for (uint32_t i = 0; i < server->hosts.count; i++) {
        if (server->hosts.items[i].pid == pid) return &server->hosts.items[i];
    }
    return NULL;
}

static bool is_host(void *context, int pid) { return find_host(context, pid) != NULL; }

static void reap_hosts(fork_server *server) {
    os_exit exit_status;
    for (int pid; (pid = os_reap_child(server->child_exit_descriptor, &exit_status)) > 0;) {
        child *exited = find_host(server, pid);
        if (exited) {
            message_send(&server->channel,
                         MESSAGE(MESSAGE_EXITED, .exited = {exited->serial, exit_status}));
            *exited = server->hosts.items[--server->hosts.count];
        }
        // A live host adopts its own orphans, so any other child belonged to a dead host.
        os_kill_children(is_host, server);
    }
}

static void handle_message(fork_server *server, const host_message *message) {
    if (message->kind == MESSAGE_SCENE) host_receive_scene(&server->next_host, &server->channel);
    if (message->kind == MESSAGE_FORK) fork_host(server, message->host_serial);
    for (uint32_t i = 0; i < server->hosts.count; i++) {
        if (server->hosts.items[i].serial != message->host_serial) continue;
        if (message->kind == MESSAGE_KILL) os_kill_child(server->hosts.items[i].pid);
        if (message->kind == MESSAGE_BREAK) os_request_stack_dump(server->hosts.items[i].pid);
    }
}

static void run_fork_server(const char *threads, const char *history_bytes) {
    fork_server server = {.channel = os_channel_open(FORK_SERVER_DESCRIPTOR),
                          .child_exit_descriptor = os_become_subreaper(),
                          .next_host = {.threads = (uint32_t)strtoul(threads, NULL, 10),
                                        .history_bytes = strtoull(history_bytes, NULL, 10)}};
    while (!server.channel.disconnected && !server.channel.corrupt) {
        os_channel_wait(&server.channel, server.child_exit_descriptor, (double)INFINITY);
        host_message message;
        while (!server.channel.disconnected &&
               message_receive(&server.channel, TO_FORK_SERVER, &server.next_host.message_arena,
                               &message))
            handle_message(&server, &message);
        reap_hosts(&server);
    }
    os_kill_descendants();
    // Freeing a large scene would only delay the editor.
    _Exit(EXIT_SUCCESS);
}

// Runs a host that a debugger launched.
static int join_editor(const char *project) {
    const int socket = os_rendezvous_connect(project);
    if (socket >= 0) host_serve(&(host){0}, socket);
    fprintf(stderr,
            "error: no editor is waiting for a host for %s (%s); there, play with \"debugger\"\n",
            project, strerror(errno));
    return EXIT_FAILURE;
}

int main(int argc, char **argv) {
    if (argc == 3 && text_equal(argv[1], "--join")) return join_editor(argv[2]);
    if (argc == 3 && text_equal(argv[1], PH_VERSION) && text_equal(argv[2], "--import"))
        run_import_worker();
    if (argc == 5 && text_equal(argv[1], PH_VERSION)) {
        if (text_equal(argv[2], "--fork-server")) run_fork_server(argv[3], argv[4]);
        // _exit, so that the module's destructors can't affect the result.
        if (text_equal(argv[2], "--probe")) _Exit(probe_run(argv[3], argv[4]));
    }
    fputs("Usage: playhead-host --join PROJECT\n"
          "Plays for a Playhead " PH_VERSION
          " editor that waits for a debugger to launch a host.\n",
          stderr);
    return 2;
}
