// Loads a scene from tables built in code, through virtual files.
#include "core/scene/file_loader.h"

#include "base/strings.h"

#include <playhead/scene.h>

#define VIRTUAL_FILE "(code)" SCENE_SUFFIX

typedef struct virtual_files {
    ph_value scene, project;
} virtual_files;

static int compare_members(const void *a, const void *b) {
    return strcmp(((const ph_member *)a)->key, ((const ph_member *)b)->key);
}

static ph_status check_value(const ph_value *value, uint32_t depth, ph_error *err) {
    if (depth > MAX_NESTING)
        return ph_error_set(err, PH_TOO_BIG, "values nest more than %d deep", MAX_NESTING);
    if (value->kind == PH_VALUE_NONE || (value->kind == PH_VALUE_TEXT && !value->text))
        return ph_error_set(err, PH_MISSING, "a value is missing; leave its key out instead");
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && value->kind == PH_VALUE_ARRAY && i < value->count; i++)
        status = check_value(&value->items[i], depth + 1, err);
    for (uint32_t i = 0; status == PH_OK && value->kind == PH_VALUE_TABLE && i < value->count;
         i++) {
        const ph_member *member = &value->members[i];
        if (!member->key) return ph_error_set(err, PH_MISSING, "a key is NULL");
        status = check_value(&member->value, depth + 1, err);
        if (status != PH_OK && !err->key[0]) ph_error_locate(err, NULL, (ph_place){0}, member->key);
    }
    return status;
}

// Sorts members by key, as the TOML parser does, and gives each value a unique line, since problems
// are deduplicated by position. Modifies `value` in place.
static ph_status normalize_value(ph_value *value, uint32_t *line, ph_error *err) {
    value->place = (ph_place){++*line, 1};
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && value->kind == PH_VALUE_ARRAY && i < value->count; i++)
        status = normalize_value((ph_value *)&value->items[i], line, err);
    if (value->kind != PH_VALUE_TABLE || value->count == 0) return status;
    ph_member *members = (ph_member *)value->members;
    for (uint32_t i = 0; status == PH_OK && i < value->count; i++) {
        status = normalize_value(&members[i].value, line, err);
        members[i].place = members[i].value.place;
    }
    qsort(members, value->count, sizeof *members, compare_members);
    for (uint32_t i = 1; status == PH_OK && i < value->count; i++) {
        if (text_equal(members[i - 1].key, members[i].key))
            status =
                ph_error_set(err, PH_CONFLICT, "the key %.200s is given twice", members[i].key);
    }
    return status;
}

static ph_status copy_input(const ph_value *input, ph_arena *arena, ph_value *copy, ph_error *err) {
    if (input->kind != PH_VALUE_TABLE)
        return ph_error_set(err, PH_WRONG_TYPE, "expected a table of a file's top-level keys");
    const ph_status status = check_value(input, 0, err);
    if (status != PH_OK) return status;
    *copy = ph_value_copy(arena, input);
    return normalize_value(copy, &(uint32_t){0}, err);
}

static const ph_value *get_virtual_file(void *context, const char *file) {
    const virtual_files *files = context;
    if (text_equal(file, VIRTUAL_FILE)) return &files->scene;
    return text_equal(file, PROJECT_FILE) && files->project.kind ? &files->project : NULL;
}

ph_scene *ph_scene_build(const ph_build_desc *desc, ph_problems *problems) {
    virtual_files files = {0};
    ph_arena arena = {0};
    ph_error err = {0};
    ph_scene *scene = NULL;
    if (copy_input(&desc->scene, &arena, &files.scene, &err) == PH_OK &&
        (!desc->project.kind ||
         copy_input(&desc->project, &arena, &files.project, &err) == PH_OK)) {
        const ph_scene_desc load = {.path = desc->folder,
                                    .file = VIRTUAL_FILE,
                                    .context = &files,
                                    .held = get_virtual_file};
        scene = ph_scene_load_with(&load, problems);
    } else if (problems) {
        ph_problems_add(problems, PH_ERROR, &err);
    }
    ph_arena_free(&arena);
    return scene;
}
