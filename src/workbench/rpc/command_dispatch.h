// The jobs that run the commands of protocol/command_rows.h, and their handlers.
#ifndef PH_COMMAND_DISPATCH_H
#define PH_COMMAND_DISPATCH_H

#include "base/value_literals.h"
#include "protocol/command_table.h"

#include <playhead/workbench.h>

typedef struct command_job command_job;

// Finishes `job`, now or in a later iteration of the loop.
typedef void command_handler(ph_workbench *workbench, command_job *job);
#define COMMAND(ID, method, handler, ...) command_handler handler;
#include "protocol/command_rows.h"

struct command_job {
    command_job *next;
    const command_desc *command; // NULL if it was rejected outright
    ph_value params;             // with the defaults; base/value_literals.h has the readers
    ph_arena arena;              // for the parameters and the result
    void *context;
    void (*done)(void *context, const ph_reply *reply);

    double sent_time, start_time;
    bool has_overtaken, started, finished;
    bool is_repeat; // or was rejected as stale, so it did not run
    bool logs_error;
    bool is_logged; // its error is already in the log
    ph_error error;
    ph_value result;
    const struct host_reply *reply; // to its session request; valid during the play_callback
};

// Checks the job against its command's row, then calls the handler.
void job_dispatch(ph_workbench *workbench, command_job *job);
// Rejects `job` and returns false if its `revision` is not the latest. job_dispatch checks this
// first; a job that has waited for the host since then must be checked again.
bool job_check_revision(const ph_workbench *workbench, command_job *job);
// Rejects `job` and returns false if it has no `key`, unless its `target` is a global.
bool job_check_key(command_job *job);

// `result` must stay valid until the job is answered, which is before the next one starts.
void job_succeed(command_job *job, ph_value result);
void job_fail(command_job *job, const ph_error *err);
PH_PRINTF(3, 4) void job_reject(command_job *job, ph_status code, const char *format, ...);
// The same, naming the parameter or the key that is at fault.
PH_PRINTF(4, 5)
void job_reject_key(command_job *job, const char *key, ph_status code, const char *format, ...);
// Rejects a job that can wait no longer. Accepts NULL.
void job_cancel(command_job *job, const char *cause);

#endif
