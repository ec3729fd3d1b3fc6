// Commands that create, duplicate, rename and delete targets. Each becomes one edit batch.
#include "base/file_kinds.h"
#include "base/strings.h"
#include "base/target_syntax.h"
#include "workbench/editing/duplication.h"
#include "workbench/viewport/placement.h"
#include "workbench/workbench_state.h"

// spawn and destroy

void handle_spawn(ph_workbench *workbench, command_job *job) {
    const ph_value name = get_value(&job->params, "object.name");
    if (name.kind != PH_VALUE_TEXT) {
        job_reject_key(job, "name", name.kind == PH_VALUE_NONE ? PH_MISSING : PH_WRONG_TYPE,
                       "an object needs a name, as a string");
        return;
    }
    const ph_edit edit = {format_object_target(&job->arena, name.text), "",
                          get_value(&job->params, "object")};
    workbench_edit(workbench, job, (edit_batch){&edit, 1, .at_tick = true});
}

void handle_destroy(ph_workbench *workbench, command_job *job) {
    const char *target = format_object_target(&job->arena, get_text(&job->params, "name"));
    const ph_edit edit = {target, .key = ""};
    workbench_edit(workbench, job, (edit_batch){&edit, 1, .at_tick = true});
}

// create

// A prefab's mesh is not reused, since the scene's file may not refer to it.
static const char *find_reusable_mesh(ph_workbench *workbench, ph_value meshes) {
    const ph_scene *scene =
        document_get_level(workbench->editing.document, workbench->status.level, NULL);
    for (uint32_t i = 0; i < meshes.count; i++) {
        const char *target = get_text(&meshes.items[i], "");
        ph_origin origin;
        if (!scene || ph_scene_origin(scene, target, &origin, NULL) != PH_OK ||
            !is_prefab_path(origin.file))
            return target;
    }
    return NULL;
}

static void create_with_name(ph_workbench *workbench, command_job *job, ph_value result) {
    const ph_value names = ph_value_copy(&job->arena, &result);
    const char *target = get_text(&names, "target"), *model = get_text(&job->params, "model");
    ph_value table = get_value(&job->params, "value");
    table.kind = PH_VALUE_TABLE;
    ph_edit *edits = PH_ARENA_NEW(&job->arena, ph_edit, 2);
    uint32_t count = 0;
    if (model[0]) {
        const char *mesh = find_reusable_mesh(workbench, get_array(&names, "meshes"));
        if (!mesh) {
            mesh = get_text(&names, "mesh");
            edits[count++] =
                (ph_edit){mesh, "", TABLE(&job->arena, MEMBER("file", ph_value_text(model)))};
        }
        table = table_with(&job->arena, table,
                           (ph_member)MEMBER("mesh", ph_value_text(get_name_part(mesh))));
    }
    // A running game would otherwise have the object at the origin until it is moved.
    if (placement_is_requested(job) && parse_object_target(target)) {
        const ph_value at = vector_value(&job->arena, placement_find_point(workbench, job));
        table = table_with(&job->arena, table, (ph_member)MEMBER("at", at));
    }
    edits[count++] = (ph_edit){target, "", table};
    workbench_edit(workbench, job,
                   (edit_batch){edits, count, .created = texts_value(&target, 1, &job->arena)});
}

void handle_create(ph_workbench *workbench, command_job *job) {
    const char *kind = get_text(&job->params, "kind"), *name = get_text(&job->params, "name");
    const char *target = ph_arena_format(&job->arena, "%s:%s", kind, name[0] ? name : kind);
    const ph_value params = TABLE(&job->arena, MEMBER("target", ph_value_text(target)),
                                  MEMBER("model", get_value(&job->params, "model")));
    play_request(workbench, job, &(host_request){REQUEST_UNIQUE_TARGET, .params = params},
                 create_with_name);
}

// duplicate

void handle_duplicate(ph_workbench *workbench, command_job *job) {
    play_request(workbench, job, &(host_request){REQUEST_COPIES, .params = job->params},
                 create_copies);
}

// delete and rename

static void delete_all(ph_workbench *workbench, command_job *job, ph_value result) {
    const ph_value result_copy = ph_value_copy(&job->arena, &result),
                   targets = get_array(&result_copy, "");
    ph_edit *edits = PH_ARENA_NEW(&job->arena, ph_edit, targets.count);
    for (uint32_t i = 0; i < targets.count; i++)
        edits[i] = (ph_edit){.target = get_text(&targets.items[i], ""), .key = ""};
    workbench_edit(workbench, job, (edit_batch){.edits = edits, .count = targets.count});
}

void handle_delete(ph_workbench *workbench, command_job *job) {
    play_request(workbench, job, &(host_request){REQUEST_OUTERMOST, .params = job->params},
                 delete_all);
}

void handle_rename(ph_workbench *workbench, command_job *job) {
    const ph_edit edit = {get_text(&job->params, "target"), "name",
                          get_value(&job->params, "name")};
    workbench_edit(workbench, job, (edit_batch){&edit, .count = 1});
}
