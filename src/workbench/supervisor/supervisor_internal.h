// Internal to the supervisor.
#ifndef PH_SUPERVISOR_INTERNAL_H
#define PH_SUPERVISOR_INTERNAL_H

#include "workbench/supervisor/backup_store.h"
#include "workbench/supervisor/supervisor.h"

#define STOP_GRACE_SECONDS 1.0

typedef struct host_process {
    supervisor *owner;
    struct host_process *next;
    uint64_t serial;  // identifies it to the fork server
    int external_pid; // 0 unless launched externally
    bool is_attached; // an external host that is a game's own process, and is never signalled
    peer peer;
    os_mapping memory;
    os_spool_reader journal, levels;
    os_timer *deadline; // the kill timeout, once it is stopping
    uint64_t sound_position;
    uint32_t types_generation; // whose types a standby host has; 0: none
    bool has_drawn, interrupted, killed;
    worker_kind worker_kind;
} host_process;

struct supervisor {
    supervisor_desc desc;
    ph_scene *scene;        // the one that the fork server has
    ph_scene *unsent_scene; // a later one, or NULL
    os_timer *scene_timer;  // sends `unsent_scene`

    os_process *fork_server; // started on demand, and again after it exits
    peer fork_server_peer;

    host_process *hosts, *standby, *external, *playing;
    uint64_t last_serial;
    os_timer *standby_timer;
    int rendezvous;
    os_watch *rendezvous_watch; // NULL unless waiting for an external host

    ph_scene *played_scene;
    backup backup;
    backup suspended_backup; // of the play whose input is being replayed
    bool awaits_reply;
    ph_arena reply_arena;
};

// host_process.c

static inline const host_memory *host_process_memory(const host_process *h) {
    return (const host_memory *)h->memory.data;
}

host_process *host_process_create(supervisor *s);
peer_desc host_process_peer_desc(host_process *h);
// Sends the shared memory and adds the host to the list. Returns false and sets errno on failure.
bool host_process_handshake(host_process *h);
// Brings the backup up to date with what the playing host has written to its spools.
void host_process_update_backup(host_process *h);
// Frees a host that was never added to the list.
void host_process_free(host_process *h);
void host_process_signal(const host_process *h, message_kind kind);
void host_process_kill_after(host_process *h, double seconds);
// Requests a stop. Accepts NULL.
void host_process_stop(host_process *h);
// Call after its process has exited. Frees `h`.
void host_process_on_exit(host_process *h, os_exit exit_status);

// fork_server.c

// Builds the message from errno.
ph_status set_resource_error(ph_error *err);
// Sends the difference of `scene` from `base` to `p` and `second`. `base` and `second` may be NULL.
// Returns false and sets errno on failure.
bool peer_send_scene(peer *p, peer *second, message_kind kind, const ph_scene *scene,
                     const ph_scene *base);
// Also sends it to the standby host. Both must already have `base`.
ph_status fork_server_send_scene(supervisor *s, const ph_scene *base, ph_error *err);
// Sends the newest generation's types to the standby host, if there is one that lacks them.
void standby_update_types(supervisor *s);
// Starts the fork server if needed.
ph_status fork_server_ensure_standby(supervisor *s, ph_error *err);

#endif
