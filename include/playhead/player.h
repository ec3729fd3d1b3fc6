// The player runs a scene to its end, in a window or headless. It is `playhead run`, and the main
// of a game's own executable. Unlike the core, it reads the clock, writes files and prints.
#ifndef PLAYHEAD_PLAYER_H
#define PLAYHEAD_PLAYER_H

#include <playhead/game.h>
#include <playhead/scene.h>

/// A process exit status.
typedef enum ph_exit_status {
    PH_EXIT_DONE,
    PH_EXIT_FAILED, // bad input, or a failed game or check
    PH_EXIT_USAGE,
} ph_exit_status;

/// {0} plays in a window until it is closed. The strings are borrowed.
typedef struct ph_player_options {
    const char *path; // the project or scene that the command line names, or NULL
    bool help;        // --help was given; the caller prints it and does not play
    bool headless;    // no window, and as fast as the machine goes
    bool has_ticks;   // ends after `ticks`, which may be 0
    uint64_t ticks;
    uint64_t seed;          // 0 without `has_seed`: a new seed in a window, and 0 headless
    uint32_t threads;       // 0: one a core
    uint32_t width, height; // of the window or the screenshot; 0: 1280 by 720
    const char *dump;       // the last state, as JSON; "-" is standard output
    const char *screenshot; // the last frame, as a PNG
    const char *stats;      // a JSON line a frame, then a summary; "-" is standard output
    const char *audio;      // all that was mixed, as a WAV file
    /// For settings and saved games. NULL: the game's usual one or, headless, none at all.
    const char *player_folder;

    const char *record;   // a recording of the run, however it ends
    const char *replay;   // a recording to play, with its seed, to its end unless `has_ticks`
    bool input_only;      // its hashes are not checked
    bool update;          // they are recorded again, in the same file
    bool verify;          // headless, as ph_session_verify runs; of `replay` only the input counts
    bool records_crashes; // without `record`, a crash leaves one in the user's state directory
    bool has_seed;        // `seed` is used as given, 0 included
    bool is_shipped;      // its saves do not depend on where the project is; see docs/shipping.md
    const struct ph_memory_hooks *memory; // as in ph_session_desc; ph_player_main supplies them
    bool current_data;  // a replay reads the project's data files, not the recorded ones
    const char *listen; // a socket for the editor to attach to; it needs `attach_hooks`
    const struct ph_attach_hooks *attach_hooks; // see <playhead/attach.h>
} ph_player_options;

/// Parses `arguments`, which exclude the program and command names. A failure is a usage error.
PH_API ph_status ph_player_parse(int count, char *const *arguments, ph_player_options *options,
                                 ph_error *err);
/// Appends a line of help for each option.
PH_API void ph_player_describe_options(ph_buffer *out);

/// Loads the scene at `path` or, to replay, the recording's scene from that project. It prints any
/// problem, and gives NULL for an error.
PH_API ph_scene *ph_player_load(const char *path, const ph_player_options *options);

/// Plays until the game quits or fails, the ticks have run or the window is closed. `game` may be
/// NULL. The game's log and any error go to standard error. To record, it forks a process
/// and handles the signals that end this one, until it returns.
PH_API ph_exit_status ph_player_run(const ph_scene *scene, const ph_game *game,
                                    const ph_player_options *options);

/// The whole main of a game's executable. It plays the PATH on its command line, else the project
/// in the executable's directory, else the one in `source_folder`, which may be NULL.
PH_API ph_exit_status ph_player_main(int argc, char *const *argv, const ph_game *game,
                                     const char *source_folder);

/// Prints each problem on standard error.
PH_API void ph_player_print_problems(const ph_problems *problems);

#endif
