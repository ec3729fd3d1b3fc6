// The project's other scenes that a play has entered. They are loaded from the open files, so their
// files share the document's undo stack, crash log and saves.
#include "workbench/document/document_internal.h"

#include "base/strings.h"
#include "workbench/document/prefab_operations.h"

// It grows with every change to the text of the scene's files.
static uint64_t sum_revisions(const document *doc, const ph_scene *scene) {
    uint32_t count;
    const char *const *paths = ph_scene_files(scene, &count);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        const open_file *file = document_find(doc, paths[i]);
        if (file) sum += file->revision;
    }
    return sum;
}

static open_level *find_or_add_level(document *doc, const char *file) {
    for (uint32_t i = 0; i < doc->levels.count; i++) {
        if (text_equal(doc->levels.items[i].file, file)) return &doc->levels.items[i];
    }
    ARRAY_PUSH(doc->levels, (open_level){.file = text_duplicate(file)});
    return &doc->levels.items[doc->levels.count - 1];
}

static void load_level(document *doc, open_level *level, const ph_scene *previous,
                       ph_problems *problems) {
    ph_scene *scene =
        document_load_file(doc, level->file, previous, !level->assets_changed, problems);
    level->is_current = scene != NULL;
    if (!scene) return;
    ph_scene_release(level->scene);
    level->scene = scene;
    level->assets_changed = false;
    level->revision = sum_revisions(doc, scene);
}

ph_scene *document_get_level(document *doc, const char *file, ph_problems *problems) {
    if (document_is_open_scene(doc, file)) return doc->scene;
    open_level *level = find_or_add_level(doc, file);
    const bool may_have_changed = level->checked_with != doc->scene;
    if (may_have_changed && level->is_current)
        level->is_current = level->revision == sum_revisions(doc, level->scene);
    if (!level->is_current && (may_have_changed || problems))
        load_level(doc, level, level->scene, problems);
    ph_scene_release(level->checked_with);
    level->checked_with = ph_scene_retain(doc->scene);
    return level->is_current || !problems ? level->scene : NULL;
}

void document_open_level(document *doc, const ph_scene *played) {
    const char *file = ph_scene_project(played)->scene_file;
    if (document_is_open_scene(doc, file)) return;
    open_level *level = find_or_add_level(doc, file);
    if (!level->scene) load_level(doc, level, played, NULL);
}

bool document_is_open_scene(const document *doc, const char *file) {
    return !file || text_equal(file, ph_scene_project(doc->scene)->scene_file);
}

void levels_invalidate(document *doc) {
    for (uint32_t i = 0; i < doc->levels.count; i++) doc->levels.items[i].is_current = false;
}

void levels_report_errors(document *doc, ph_problems *problems) {
    for (uint32_t i = 0; i < doc->levels.count; i++) {
        ph_problems found = {0};
        document_get_level(doc, doc->levels.items[i].file, &found);
        for (uint32_t k = 0; k < found.count; k++) {
            if (found.items[k].severity == PH_ERROR)
                ph_problems_add(problems, PH_ERROR, &found.items[k].error);
        }
        ph_problems_free(&found);
    }
}

void levels_free(document *doc) {
    for (uint32_t i = 0; i < doc->levels.count; i++) {
        ph_scene_release(doc->levels.items[i].scene);
        ph_scene_release(doc->levels.items[i].checked_with);
        free(doc->levels.items[i].file);
    }
    ARRAY_FREE(doc->levels);
}

static ph_status check_level(document *doc, const char *file, ph_error *err) {
    ph_problems problems = {0};
    document_get_level(doc, file, &problems);
    const ph_status status = get_first_error(&problems, err);
    ph_problems_free(&problems);
    return status;
}

ph_status step_begin_in_level(document *doc, const char *file, ph_error *err) {
    const ph_status status = check_level(doc, file, err);
    if (status != PH_OK) return status;
    step_begin(doc);
    if (document_is_open_scene(doc, file)) return PH_OK;
    document_set_scene(doc, ph_scene_retain(document_get_level(doc, file, NULL)));
    doc->edited_level = file;
    return PH_OK;
}

// The two scenes may share files.
ph_status step_leave_level(document *doc, ph_error *err) {
    // A value that needed no load, as in a drag, does not cost a load of the whole scene either.
    if (!doc->edited_level && doc->shown_prefab && doc->open_step.loaded &&
        doc->open_step.splices.count > 0)
        return check_level(doc, document_get_scene_file(doc), err);
    if (!doc->edited_level) return PH_OK;
    doc->edited_level = NULL;
    document_set_scene(doc, ph_scene_retain(doc->open_step.scene));
    return doc->open_step.splices.count > 0 ? document_reload(doc, err) : PH_OK;
}
