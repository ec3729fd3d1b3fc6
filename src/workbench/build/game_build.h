// One asynchronous build of a project's game. It runs the project's build tool, unless a
// fingerprint shows that the tool has nothing to do, and restarts if a source changes meanwhile, so
// its result is never stale.
#ifndef PH_GAME_BUILD_H
#define PH_GAME_BUILD_H

#include "platform/event_loop.h"
#include "workbench/build/generations.h"
#include "workbench/log/log_buffer.h"

typedef struct build build;

typedef enum build_goal {
    BUILD_CONFIGURE_ONLY,
    BUILD_MODULE,
    BUILD_FOLLOW_UP, // after a quick build, the module with the preset's options; it logs only a
                     // failure
    BUILD_EXECUTABLE,
    BUILD_EXPORT, // a directory with the optimised executable and its libraries
} build_goal;

typedef struct build_desc {
    os_loop *loop;
    log_buffer *log;
    const ph_project *project; // must have a game target; copied
    build_goal goal;
    // The rest apply to BUILD_MODULE and BUILD_FOLLOW_UP.
    const char *host_program; // for the probe; must outlast the build
    generations *generations; // on success, its newest generation is the result
    bool may_be_quick;        // see quick_build.h
    bool is_reload;          // the newest generation is kept if it differs only in its optimization
    uint64_t sources_digest; // of the quick build; a follow-up does nothing for other sources
} build_desc;

typedef struct build_result {
    ph_error error;       // PH_OK on success; otherwise already logged
    ph_value diagnostics; // an array of log lines
    bool has_code;        // the goal was a module
    bool was_skipped;     // no input has changed since the newest generation
    bool is_quick;        // so a BUILD_FOLLOW_UP should come next
    const char *product;  // the executable or the export directory; else ""
    uint64_t sources_digest;
    double compile_seconds, probe_seconds;
} build_result;

build *build_start(const build_desc *desc);
// Returns NULL while the build runs. The result is valid until build_destroy.
const build_result *build_get_result(const build *b);
// Returns the digest of the sources that it is building, or 0 before it has scanned them.
uint64_t build_get_sources_digest(const build *b);
// Returns a finished build's errors and warnings. The caller frees them.
ph_problems build_move_problems(build *b);
// Returns the latest step's description, or NULL before the first step.
const char *build_progress(const build *b);
// Cancels the build if it is running. Accepts NULL.
void build_destroy(build **b);

// Returns the path of the playhead-host installed with this library.
const char *build_default_host_program(ph_arena *arena);

#endif
