// The command that adds a table to objects, with the values that suit each one's mesh.
#include "workbench/editing/transform_commands.h"
#include "workbench/workbench_state.h"

// `mesh_id` is a ph_mesh_id's number. Sizes are fitted on load, so they need no key.
static ph_value create_initial_table(const ph_frame *frame, const char *key, uint64_t mesh_id,
                                     ph_arena *arena) {
    const bool has_mesh = mesh_id > 0 && mesh_id <= frame->mesh_count;
    const float feet = has_mesh ? round_position(frame->meshes[mesh_id - 1].bounds.min).y : 0;
    return text_equal(key, "character") && feet != 0
               ? TABLE(arena, MEMBER("feet", ph_value_float(feet)))
               : ph_value_table(NULL, 0);
}

static void add_tables(ph_workbench *workbench, command_job *job, ph_value result) {
    const ph_value targets = get_array(&job->params, "targets"), mesh_ids = get_array(&result, "");
    const char *key = get_text(&job->params, "key");
    ph_edit *edits = PH_ARENA_NEW(&job->arena, ph_edit, targets.count);
    for (uint32_t i = 0; i < targets.count; i++) {
        const uint64_t mesh_id = i < mesh_ids.count ? get_count_or(&mesh_ids.items[i], "", 0) : 0;
        edits[i] = (ph_edit){
            targets.items[i].text, key,
            create_initial_table(workbench_get_frame(workbench), key, mesh_id, &job->arena)};
    }
    workbench_edit(workbench, job, (edit_batch){edits, .count = targets.count});
}

void handle_add_component(ph_workbench *workbench, command_job *job) {
    if (!get_text(&job->params, "key")[0]) {
        job_reject_key(job, "key", PH_MISSING, "name a table, such as \"body\"");
        return;
    }
    play_request(workbench, job, &(host_request){REQUEST_MESH_IDS, .params = job->params},
                 add_tables);
}
