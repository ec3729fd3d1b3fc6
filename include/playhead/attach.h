// Attaching the editor to a game that runs in a process of its own. The server is part of
// playhead::workbench, which an exported game does not link, so that one can't listen.
#ifndef PLAYHEAD_ATTACH_H
#define PLAYHEAD_ATTACH_H

#include <playhead/player.h>
#include <playhead/session.h>

typedef struct ph_attach_server ph_attach_server;

typedef struct ph_attach_desc {
    const char *socket;    // the path of a Unix socket, which only its owner can open
    ph_session *session;   // these outlast the server
    const ph_scene *scene; // that the play begins in
    const ph_game *game;   // may be NULL
} ph_attach_desc;

typedef struct ph_attach_status {
    bool is_attached;
    double speed; // the factor for the time that is passed to ph_session_advance
} ph_attach_status;

/// The server's functions. The player calls them through this table, since it can't link them.
typedef struct ph_attach_hooks {
    /// Returns NULL on failure.
    ph_attach_server *(*open)(const ph_attach_desc *desc, ph_error *err);
    /// Call once a frame during play. It runs the editor's requests, and waits for more of them
    /// until `wait_seconds` have passed.
    ph_attach_status (*serve)(ph_attach_server *server, double wait_seconds);
    /// Call from the session's `log` hook.
    void (*log)(ph_attach_server *server, const ph_log_entry *entry);
    /// Removes the socket.
    void (*close)(ph_attach_server *server);
} ph_attach_hooks;

/// Part of playhead::workbench.
PH_API const ph_attach_hooks *ph_attach_get_hooks(void);

// These are the functions of <playhead/player.h> with the option --listen SOCKET, which they offer
// unless `hooks` is NULL.

PH_API ph_status ph_player_parse_attachable(int count, char *const *arguments,
                                            const ph_attach_hooks *hooks,
                                            ph_player_options *options, ph_error *err);
PH_API void ph_player_describe_attachable_options(const ph_attach_hooks *hooks, ph_buffer *out);
PH_API ph_exit_status ph_player_main_attachable(int argc, char *const *argv, const ph_game *game,
                                                const char *source_directory,
                                                const ph_attach_hooks *hooks);

/// Replaces `out` with what ph_backup_decode_level reads. Returns the scene that decoding it needs,
/// or NULL. Part of playhead::core.
PH_API const ph_scene *ph_backup_encode_level(const ph_scene *level, ph_buffer *out);

#endif
