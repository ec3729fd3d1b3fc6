// Starts the processes that replay history. Each is separate from the host, so it delays no tick,
// and nothing that game code does there, including a crash, affects the play.
#include "base/thread_names.h"
#include "host/host_loop.h"
#include "platform/process_tree.h"
#include "platform/this_process.h"
#include "player/stdio_redirect.h"

enum { WORKER_TIMEOUT_SECONDS = 60 };

// Detaches the process from the play, so that its output and its crash go unreported.
static void become_worker(host *h) {
    os_enter_background();
    os_record_crashes(NULL, NULL);
    os_unshare((os_mapping){(uint8_t *)h->shared, sizeof *h->shared});
    os_set_process_timeout(WORKER_TIMEOUT_SECONDS);
}

static void stop_workers(pid_list *pids) {
    uint32_t remaining = 0;
    for (uint32_t i = 0; i < pids->count; i++) {
        if (!os_reap_or_kill_child(pids->items[i])) pids->items[remaining++] = pids->items[i];
    }
    pids->count = remaining;
}

bool worker_fork(host *h, pid_list *pids, os_channel *channel) {
    stop_workers(pids);
    // A fork has only the calling thread, so a lock that another one holds is never released in it.
    // The session's own threads are idle between ticks.
    if (os_has_other_threads(THREAD_NAME_PREFIX)) {
        message_send(channel, MESSAGE(MESSAGE_FORK_UNSAFE));
        return false;
    }
    const int child = os_fork_child();
    if (child == 0) become_worker(h);
    if (child > 0) ARRAY_PUSH(*pids, child);
    return child == 0;
}

ph_session *worker_recover_clone(host *h, const ph_value *params) {
    become_worker(h);
    ph_code code;
    ph_recovery recovery;
    ph_error err;
    if (code_start(h, params, &code, &err) != PH_OK ||
        backup_receive(h, params, &recovery, &err) != PH_OK)
        return NULL;
    recovery.as_clone = true;
    const ph_session_desc desc = {.scene = h->scene,
                                  .load_plugins = true,
                                  .threads = 1,
                                  .history_bytes = h->history_bytes,
                                  .hooks = {.context = h, .find_code = code_find},
                                  .memory = &game_memory_hooks};
    const ph_play_desc play = {.game = code.game, .code_id = code.id, .recovery = &recovery};
    ph_session *clone = ph_session_create(&desc, NULL);
    stdio_set_session(clone);
    return clone && ph_session_play(clone, &play, NULL) == PH_OK ? clone : NULL;
}

void worker_flush_channel(os_channel *channel) {
    while (os_channel_get_backlog(channel) > 0 && !channel->disconnected)
        os_channel_wait(channel, -1, (double)INFINITY);
    os_set_process_timeout(WORKER_TIMEOUT_SECONDS);
}
