// A stroke is computed by the session that has the heights, then applied as an ordinary edit batch.
#include "workbench/workbench_state.h"

static void apply_stroke(ph_workbench *workbench, command_job *job, ph_value result) {
    (void)result;
    const edit_span edits = job->reply->edits;
    workbench_edit(
        workbench, job,
        (edit_batch){edits.items, edits.count, .merges = get_bool(&job->params, "merge")});
}

void handle_sculpt(ph_workbench *workbench, command_job *job) {
    static const char *const keys[] = {"brush", "at", "radius", "strength", "height"};
    ph_member members[PH_COUNT(keys)];
    uint32_t count = 0;
    for (size_t i = 0; i < PH_COUNT(keys); i++) {
        members[count] = (ph_member)MEMBER(keys[i], get_value(&job->params, keys[i]));
        count += members[count].value.kind != PH_VALUE_NONE;
    }
    const host_request request = {
        REQUEST_PLAN_STROKE,
        .params = TABLE(&job->arena, MEMBER("stroke", ph_value_table(members, count)),
                        MEMBER("terrain", get_value(&job->params, "terrain")))};
    play_request(workbench, job, &request, apply_stroke);
}
