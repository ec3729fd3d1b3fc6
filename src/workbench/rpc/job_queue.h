// Runs jobs one at a time and replies in order, except for the few commands that may overtake a
// long step or a hung game.
#ifndef PH_JOB_QUEUE_H
#define PH_JOB_QUEUE_H

#include "platform/event_loop.h"
#include "workbench/rpc/command_dispatch.h"

typedef struct job_queue {
    command_job *first, **end;
    uint32_t count, overtaker_count;
    bool has_changes; // a job was added since the last run
    os_timer *wake;   // fires when an overtaking job's wait expires
} job_queue;

void queue_open(ph_workbench *workbench);
// Fails every remaining job.
void queue_close(ph_workbench *workbench);

// The parameters of `request` must have passed command_check_types.
void queue_add(ph_workbench *workbench, const ph_command *request, const command_desc *c);
// Queues a job that fails with `err` when it is reached.
void queue_add_rejected(ph_workbench *workbench, const ph_command *request, const ph_error *err);
// Starts and completes as many jobs as possible. Returns true if it made progress.
bool queue_run(ph_workbench *workbench);

#endif
