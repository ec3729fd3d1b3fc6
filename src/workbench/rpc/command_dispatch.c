#include "workbench/rpc/command_dispatch.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "workbench/workbench_state.h"

#include <inttypes.h>

static command_handler *const handlers[COMMAND_COUNT] = {
#define COMMAND(ID, method, handler, ...) [COMMAND_##ID] = (handler),
#include "protocol/command_rows.h"
};

bool job_check_revision(const ph_workbench *workbench, command_job *job) {
    const uint64_t latest = workbench->status.revision;
    const uint64_t expected = get_count_or(&job->params, "revision", latest);
    if (expected == latest) return true;
    job_reject_key(job, "revision", PH_CONFLICT,
                   "got %" PRIu64 ", but the revision is %" PRIu64 " now", expected, latest);
    return false;
}

bool job_check_key(command_job *job) {
    if (get_value(&job->params, "key").kind != PH_VALUE_NONE ||
        is_global_target(get_text(&job->params, "target")))
        return true;
    job_reject_key(job, "key", PH_MISSING, "this parameter is required, except for a global");
    return false;
}

// Such a command first returns from an open prefab.
static bool requires_scene(const command_desc *c) {
    const command_id id = (command_id)(c - command_table);
    return id == COMMAND_PLAY || id == COMMAND_RESTART || id == COMMAND_REPLAY ||
           id == COMMAND_ATTACH || id == COMMAND_SAVE_AS || id == COMMAND_DUPLICATE_SCENE;
}

void job_dispatch(ph_workbench *workbench, command_job *job) {
    const command_desc *c = job->command;
    if (c->requires_play && !play_is_running(workbench->play)) {
        job_reject(job, PH_WRONG_STATE, "nothing is playing; `%s` needs a play", c->method);
    } else if (command_check_values(c, &job->params, &job->error) != PH_OK) {
        job->finished = true;
    } else if (attach_check_command(workbench, job) &&
               (!requires_scene(c) || editing_close_prefab(workbench, job)) &&
               (c->mutates != MUTATES_SCENE || job_check_revision(workbench, job))) {
        handlers[c - command_table](workbench, job);
    }
}

void handle_methods(ph_workbench *workbench, command_job *job) {
    (void)workbench;
    ph_member methods[COMMAND_COUNT];
    uint32_t count = 0;
    for (const command_desc *c = command_table + 1; c != command_table + COMMAND_COUNT; c++) {
        value_list names = {0};
        for (const parameter_desc *p; (p = command_get_parameter(c, names.count));)
            ARRAY_PUSH(names, ph_value_text(p->name));
        methods[count++] = (ph_member)MEMBER(c->method, list_finish(&names, &job->arena));
    }
    job_succeed(job, table_create(&job->arena, methods, count));
}

void job_succeed(command_job *job, ph_value result) {
    job->result = result;
    job->finished = true;
}

void job_fail(command_job *job, const ph_error *err) {
    job->error = *err;
    job->finished = true;
}

void job_reject(command_job *job, ph_status code, const char *format, ...) {
    WITH_ARGUMENTS(ph_error_vset(&job->error, code, format, arguments));
    job->finished = true;
}

void job_reject_key(command_job *job, const char *key, ph_status code, const char *format, ...) {
    WITH_ARGUMENTS(ph_error_vset(&job->error, code, format, arguments));
    ph_error_locate(&job->error, NULL, (ph_place){0}, key);
    job->finished = true;
}

void job_cancel(command_job *job, const char *cause) {
    if (!job) return;
    job_reject(job, PH_WRONG_STATE, "%s before this %s was done", cause, job->command->method);
    job->result = (ph_value){0};
    job->is_logged = true;
}
