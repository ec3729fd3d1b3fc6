// The editor without a window. It opens a project, builds its game and plays it in another process.
// Every action is a command of the protocol, so whatever a window can do, a script can do too.
// Use a workbench from one thread. Only ph_workbench_wait and ph_workbench_close ever block.
#ifndef PLAYHEAD_WORKBENCH_H
#define PLAYHEAD_WORKBENCH_H

#include <playhead/frame.h>
#include <playhead/session.h>

typedef struct ph_workbench ph_workbench;

typedef enum ph_log_source {
    PH_FROM_EDITOR, // such as a host that died
    PH_FROM_FILES,  // a problem found by a load
    PH_FROM_BUILD,  // progress, and the compiler's diagnostics
    PH_FROM_GAME,   // ph_log, ph_warn and failed calls; these have a tick
    PH_FROM_OUTPUT, // the game's standard output and standard error
} ph_log_source;

typedef struct ph_log_line {
    ph_log_source source;
    ph_severity severity;
    uint64_t tick;
    const char *file; // "" when there is none
    ph_place place;
    const char *text; // one line of valid UTF-8, without the file and the place
} ph_log_line;

typedef struct ph_workbench_desc {
    const char *path;         // a project directory or a scene file; NULL: the current directory
    const char *host_program; // NULL: the playhead-host that was installed with the library
    uint32_t threads;         // for physics and spans; 0: one a core
    size_t history_bytes;     // a play's budget, its earlier code included; 0: 512 MiB
    bool watch;               // as after the `watch` command: saved code is reloaded during play
    void *context;
    void (*log)(void *context, const ph_log_line *line); // optional; called for each new line
    /// Models, images and sounds are decoded by `host_program`. This is the processor time that it
    /// may take for a file, and again for each 5 MiB of it; 0: 10 s.
    double import_timeout_seconds;
} ph_workbench_desc;

/// Builds and runs none of the project's code. Every problem in its files is added to `problems`;
/// the result is NULL if any is an error, and otherwise they are in the log too.
PH_API ph_workbench *ph_workbench_open(const ph_workbench_desc *desc, ph_problems *problems);
/// Stops any build or play, and ends every process that the workbench started. Accepts NULL.
PH_API void ph_workbench_close(ph_workbench *workbench);

// Commands. docs/protocol.md lists them.

/// A command's result, valid only during the callback.
typedef struct ph_reply {
    const ph_error *error; // NULL when it succeeded
    ph_value result;       // with an error: a table of further details, or none
} ph_reply;

typedef struct ph_command {
    const char *method;
    ph_value params; // a table, or none; copied
    void *context;
    /// Called exactly once, from ph_workbench_pump or ph_workbench_close, in the order sent. It may
    /// send commands. If NULL, an error is logged.
    void (*done)(void *context, const ph_reply *reply);
    bool logs_refusal; // also logs an error when `done` is set
} ph_command;

/// Queues a command, which starts in the next pump. Only `status`, `interrupt` and `stop` overtake
/// a slow one.
PH_API void ph_workbench_send(ph_workbench *workbench, const ph_command *command);

/// Also takes commands, as `playhead drive` does, on a Unix socket that only its owner can open.
/// Closing the workbench removes the socket.
PH_API ph_status ph_workbench_listen(ph_workbench *workbench, const char *path, ph_error *err);

// The loop: sleep until the descriptor is readable or the timeout has passed, then pump.

/// Processes the ready work. Returns true if the status, the frame or the log may have changed.
PH_API bool ph_workbench_pump(ph_workbench *workbench);
/// Constant for the workbench's lifetime. Any thread may poll it, and none may read it.
PH_API int ph_workbench_descriptor(const ph_workbench *workbench);
/// As poll takes it: 0 when there is work now, and -1 for no limit.
PH_API int ph_workbench_timeout_ms(const ph_workbench *workbench);
/// Runs one iteration of that loop, for a program that has nothing else to wait for.
PH_API void ph_workbench_wait(ph_workbench *workbench);

// Queries. Their results are valid until the next pump.

typedef enum ph_fault_kind {
    PH_FAULT_NONE,
    PH_FAULT_FAILED,  // ph_fail or PH_CHECK; the play is paused on that tick
    PH_FAULT_CRASH,   // a signal ended the host
    PH_FAULT_EXIT,    // the game called exit
    PH_FAULT_GARBLED, // the host sent an invalid message
    PH_FAULT_HANG,    // a callback does not return, or was interrupted
} ph_fault_kind;

typedef struct ph_stack_frame {
    const char *function, *file; // "" when unknown
    uint32_t line;               // likewise 0
} ph_stack_frame;

/// When a host exits, a new one is paused at the last completed tick. The fault remains until the
/// play advances or reloads, or until the next Stop or Play.
typedef struct ph_fault {
    ph_fault_kind kind;
    uint64_t tick;               // the one that was running
    int signal;                  // of a crash
    const ph_stack_frame *stack; // the innermost call first
    uint32_t stack_count;
    char message[384];
} ph_fault;

typedef struct ph_workbench_status {
    ph_play_state state;
    uint64_t tick, first_tick, last_tick;
    uint64_t hash;
    float tick_seconds;      // what a tick takes the host, smoothed
    uint32_t generation;     // changes with the game's code
    uint32_t pending;        // keys edited live and not kept
    int host_pid;            // 0 while editing
    bool unsaved;            // the open files have changes
    bool can_undo, can_redo; // during play, of live edits
    uint64_t revision;       // rises with each edit, live or not, and each reload of the files
    uint32_t queued;         // files that changed on disk during this play
    uint32_t conflicts;      // files with unsaved changes that changed on disk too
    bool starting;           // a Play is building or loading the game; Stop cancels it
    bool captures_mouse;     // only while playing
    bool quit;               // the game asked to end, and is paused on that tick
    bool hung;               // it waits for `interrupt` or `stop`
    bool in_debugger;        // the host is stopped there; commands and reloads wait
    bool building;           // `cancel_build` ends that
    bool watching;           // saved code is reloaded
    bool needs_restart;      // the newest code was rejected, and `restart` would run it
    uint64_t session;        // this play's number; 0 while editing
    const char *progress;    // the running build's latest step, or NULL
    ph_fault fault;
    const char *level; // the file of the level being played, if it is not the open scene; or NULL
    bool muted;
    double speed;     // of this play's clock; 1 while editing
    int launched_pid; // of the game that `launch` started; 0 if none is running
    ph_motors motors; // player 0's
    ph_pad_rumble rumble;

    // As in ph_session_status.
    bool has_future, can_restore_future, looping, diverged;
    uint64_t loop_first, loop_last, diverged_tick;
    size_t history_bytes;
    uint64_t timeline_serial; // rises when a mark, a plot or a trail changes and the frame does not
    bool
        attached; // the play is a game's own process, which `attach` joined and Stop leaves running
    bool querying;         // a query of the history, such as `last_write`, is running
    double query_progress; // from 0 to 1
    const char *prefab;    // the file that `open_prefab` shows in place of the scene; or NULL
} ph_workbench_status;

PH_API const ph_workbench_status *ph_workbench_get_status(const ph_workbench *workbench);
PH_API const ph_scene *ph_workbench_scene(const ph_workbench *workbench);
/// The authored world, to read. It is the same during play.
PH_API ph_world *ph_workbench_world(ph_workbench *workbench);

/// The authored frame while editing, and the host's latest during play.
PH_API const ph_frame *ph_workbench_frame(ph_workbench *workbench);
/// Changes whenever that frame does.
PH_API uint64_t ph_workbench_frame_serial(const ph_workbench *workbench);

/// The targets that the `select` command chose, such as "object:crate". The last is the primary.
PH_API const char *const *ph_workbench_selection(const ph_workbench *workbench, uint32_t *count);
PH_API bool ph_workbench_is_selected(const ph_workbench *workbench, const char *target);

/// Lines are numbered from 0 as they come, and the latest PH_MAX_LOG_LINES are kept.
enum { PH_MAX_LOG_LINES = 10000 };
/// Adds a line of the window's own, such as that a device is missing.
PH_API void ph_workbench_note(ph_workbench *workbench, ph_severity severity, const char *text);
/// The number that the next line will have.
PH_API uint64_t ph_workbench_log_end(const ph_workbench *workbench);
/// Returns NULL for a line that was evicted or does not exist yet.
PH_API const ph_log_line *ph_workbench_log_line(const ph_workbench *workbench, uint64_t number);

/// Passes the viewport's keys, mouse and pads to the game. While editing only the viewport's size
/// is kept, for the next Play.
PH_API void ph_workbench_feed(ph_workbench *workbench, const ph_device_event *event);
/// As ph_session_take_sound, at PH_USUAL_SOUND_RATE. Only the latest third of a second is held, and
/// nothing while muted.
PH_API uint32_t ph_workbench_take_sound(ph_workbench *workbench, ph_stereo *frames,
                                        uint32_t capacity);

#endif
