#include "workbench/document/entry_sharing.h"

#include "workbench/document/edit_batch.h"

static ph_status move_to_project(document *doc, const char *target, ph_arena *arena,
                                 ph_error *err) {
    table_location location;
    const ph_status status = locate_table(doc, target, arena, &location, err);
    if (status != PH_OK) return status;
    open_file *project = document_find(doc, "project.toml");
    if (!project)
        return ph_error_set(err, PH_MISSING, "sharing needs a project.toml beside the scene");
    if (location.file == project) return PH_OK;
    if (location.inner ||
        (!text_starts_with(target, "material:") && !text_starts_with(target, "sound:")))
        return ph_error_set(err, PH_CONFLICT,
                            "%.200s is neither a material nor a sound of the scene", target);
    if (file_get_value(project, &location.table, arena))
        return ph_error_set(err, PH_CONFLICT,
                            "project.toml defines another \"%.200s\"; rename this one first",
                            location.name);
    ph_value table = ph_value_copy(arena, file_get_value(location.file, &location.table, arena));
    if (ph_value_member(&table, "object"))
        return ph_error_set(err, PH_CONFLICT, "%.200s has an `object`, which other scenes may lack",
                            target);
    sort_by_position(&table);
    write_value(doc, project, &location.table, &table, false, arena);
    remove_value(doc, location.file, &location.table, arena);
    return document_reload(doc, err);
}

ph_status document_share(document *doc, ph_value targets, ph_error *err) {
    ph_arena arena = {0};
    ph_status status = PH_OK;
    step_begin(doc);
    for (uint32_t i = 0; status == PH_OK && i < targets.count; i++)
        status = move_to_project(doc, targets.items[i].text, &arena, err);
    ph_arena_free(&arena);
    if (status == PH_OK) {
        step_commit(doc, false);
        doc->may_merge = false;
    } else {
        step_cancel(doc);
    }
    return status;
}
