#include "workbench/document/start_scene.h"

#include "base/file_kinds.h"
#include "base/value_literals.h"
#include "workbench/document/prefab_operations.h"
#include "workbench/document/table_location.h"

ph_status document_set_start_scene(document *doc, const char *file, ph_error *err) {
    open_file *project = document_find(doc, "project.toml");
    if (!project)
        return ph_error_set(err, PH_MISSING, "a start scene needs a project.toml beside the scene");
    ph_problems problems = {0};
    document_get_level(doc, file, &problems);
    ph_status status = get_first_error(&problems, err);
    ph_problems_free(&problems);
    if (status != PH_OK) return status;

    ph_arena arena = {0};
    const toml_path path = path_key(path_key((toml_path){0}, "project"), "scene");
    const ph_value name = ph_value_text(file);
    step_begin(doc);
    write_value(doc, project, &path, &name, false, &arena);
    ph_arena_free(&arena);
    if (doc->open_step.splices.count > 0) status = document_reload(doc, err);
    if (status == PH_OK) {
        step_commit(doc, false);
        doc->may_merge = false;
    } else {
        step_cancel(doc);
    }
    return status;
}

bool document_is_start_scene(document *doc) {
    open_file *project = document_find(doc, "project.toml");
    const char *file =
        project ? get_text(file_get_root(project, &(ph_error){0}), "project.scene") : "";
    return text_equal(file[0] ? file : DEFAULT_SCENE_FILE, document_get_scene_file(doc));
}
