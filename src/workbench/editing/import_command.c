// The command that copies outside files into the project. It decodes every file before it writes
// any.
#include "base/strings.h"
#include "base/text_map.h"
#include "platform/file_io.h"
#include "workbench/document/file_writes.h"
#include "workbench/editing/asset_index.h"
#include "workbench/workbench_state.h"

enum { MAX_IMPORT_BYTES = 1 << 30 };

typedef struct imported_file {
    const char *path; // absolute
    ph_buffer bytes;
    const char *destination; // relative to the project root
    bool is_listed;          // in the result; false for a file that only a model names
} imported_file;

typedef struct import_plan {
    ph_workbench *workbench;
    command_job *job;
    const char *root;
    ARRAY(imported_file) files;
    uint32_t group_start; // the first of `files` that belongs to the current item of `paths`
    const char *model_directory;
    text_map side_files; // the absolute paths that the models name
} import_plan;

// Removes the `.` and `..` components of an absolute path without following links, as the loader
// does for the paths in a model.
static const char *normalize_path(ph_arena *arena, const char *path) {
    char *normalized = ph_arena_alloc(arena, strlen(path) + 2);
    for (char *rest = ph_arena_format(arena, "%s", path); rest;) {
        const char *part = strsep(&rest, "/");
        if (text_equal(part, "..") && normalized[0]) *strrchr(normalized, '/') = '\0';
        if (part[0] && !text_equal(part, ".") && !text_equal(part, ".."))
            text_append(normalized, strlen(path) + 2, "/%s", part);
    }
    return normalized;
}

// Reading

// Adds a file to the current group, unless it is there. The result is valid until the next call.
static imported_file *add_source(import_plan *plan, const char *path, ph_error *err) {
    for (uint32_t i = plan->group_start; i < plan->files.count; i++) {
        if (text_equal(plan->files.items[i].path, path)) return &plan->files.items[i];
    }
    imported_file file = {.path = path};
    ph_error cause;
    const ph_status status = os_read_regular_file(path, MAX_IMPORT_BYTES, &file.bytes, &cause);
    if (status != PH_OK) {
        ph_buffer_free(&file.bytes);
        ph_error_set(err, PH_UNREADABLE, "\"%.200s\" %s", path,
                     status == PH_MISSING ? "does not exist" : cause.message);
        return NULL;
    }
    ph_buffer_append(&file.bytes, "", 1); // the terminator that decoders expect
    file.bytes.size--;
    ARRAY_PUSH(plan->files, file);
    return &plan->files.items[plan->files.count - 1];
}

// A downloaded model must not bring a user's hidden files, such as keys, into the project.
static bool is_allowed_side_path(const char *path) {
    for (const char *part = path; *part; part += strspn(part, "/")) {
        const size_t length = strcspn(part, "/");
        if (part[0] == '.' && strspn(part, ".") < length) return false;
        part += length;
    }
    return path[0] != '/' && !strchr(path, '\\');
}

static ph_status read_side_file(void *context, const char *path, ph_bytes *bytes, ph_error *err) {
    import_plan *plan = context;
    ph_arena *arena = &plan->job->arena;
    if (!is_allowed_side_path(path))
        return ph_error_set(err, PH_MALFORMED,
                            "the path \"%.200s\" is absolute or hidden, or has a backslash", path);
    const char *absolute =
        normalize_path(arena, ph_arena_format(arena, "%s/%s", plan->model_directory, path));
    const imported_file *file = add_source(plan, absolute, err);
    if (!file) return PH_UNREADABLE;
    map_add(&plan->side_files, arena, absolute, 0);
    *bytes = ph_buffer_bytes(&file->bytes);
    return PH_OK;
}

// Returns false for a kind of file that has no decoder.
static bool get_decoder_kind(project_file_kind kind, ph_asset_kind *decoder) {
    switch (kind) {
    case PROJECT_FILE_MODEL: *decoder = PH_ASSET_MODEL; return true;
    case PROJECT_FILE_IMAGE: *decoder = PH_ASSET_IMAGE; return true;
    case PROJECT_FILE_SOUND: *decoder = PH_ASSET_SOUND; return true;
    case PROJECT_FILE_FONT: *decoder = PH_ASSET_FONT; return true;
    default: return false;
    }
}

static ph_status reject_extension(const char *path, ph_error *err) {
    char supported[sizeof err->message] = "";
    for (size_t i = 0; i < PH_COUNT(file_extensions); i++) {
        if (is_importable(file_extensions[i].suffix))
            text_append(supported, sizeof supported, " %s", file_extensions[i].suffix);
    }
    return ph_error_set(err, PH_UNSUPPORTED, "\"%.100s\" has none of the extensions%s",
                        basename(path), supported);
}

// Adds a file, and the files that it names, to the current group.
static ph_status add_asset(import_plan *plan, const char *path) {
    ph_error *err = &plan->job->error;
    if (!is_importable(path)) return reject_extension(path, err);
    imported_file *file = add_source(plan, path, err);
    if (!file) return err->code;
    file->is_listed = true;
    ph_import_request request = {.path = basename(path),
                                 .bytes = ph_buffer_bytes(&file->bytes),
                                 .context = plan,
                                 .read = read_side_file};
    if (!get_decoder_kind(find_file_extension(path)->kind, &request.kind)) return PH_OK;
    plan->model_directory = os_get_parent_directory(&plan->job->arena, path);
    const ph_importer *importer = plan->workbench->importer;
    ph_error cause;
    if (importer->import(importer->context, &request, &(ph_bytes){0}, &cause) == PH_OK)
        return PH_OK;
    return ph_error_set(err, cause.code, "\"%.100s\" was not imported: %s", request.path,
                        cause.message);
}

static ph_status add_directory(import_plan *plan, const char *directory) {
    command_job *job = plan->job;
    asset_path_list paths = {0};
    ph_status status = list_supported_files(directory, &job->arena, &paths, &job->error);
    for (uint32_t i = 0; status == PH_OK && i < paths.count; i++) {
        if (is_importable(paths.items[i]))
            status =
                add_asset(plan, ph_arena_format(&job->arena, "%s/%s", directory, paths.items[i]));
    }
    ARRAY_FREE(paths);
    if (status != PH_OK || plan->files.count > plan->group_start) return status;
    return ph_error_set(&job->error, PH_MISSING, "the directory %.200s has no supported file",
                        directory);
}

// Destinations

// Returns the length of the deepest directory that has every file of the group, with its slash.
static size_t measure_common_directory(const import_plan *plan) {
    const char *first = plan->files.items[plan->group_start].path;
    size_t length = strlen(first);
    for (uint32_t i = plan->group_start; i < plan->files.count; i++) {
        while (first[length - 1] != '/' || strncmp(first, plan->files.items[i].path, length) != 0)
            length--;
    }
    return length;
}

// Several files get a directory named after `source`, and keep their relative paths. Files that
// are all in the project stay where they are.
static void assign_destinations(import_plan *plan, const char *source) {
    ph_arena *arena = &plan->job->arena;
    const size_t common_length = measure_common_directory(plan);
    const char *name = basename(source), *first = plan->files.items[plan->group_start].path;
    const bool is_in_project =
        text_relative_to(ph_arena_text(arena, first, common_length), plan->root, '/');
    const bool is_directory = os_is_directory(source);
    const char *directory = get_text(&plan->job->params, "directory");
    if (is_directory || plan->files.count - plan->group_start > 1) {
        const size_t length = is_directory ? strlen(name) : (size_t)(strrchr(name, '.') - name);
        directory = ph_arena_format(arena, "%s/%.*s", directory, (int)length, name);
    }
    for (uint32_t i = plan->group_start; i < plan->files.count; i++) {
        imported_file *file = &plan->files.items[i];
        const char *path = ph_arena_format(arena, "/%s/%s", directory, file->path + common_length);
        file->destination =
            is_in_project ? file->path + strlen(plan->root) + 1 : normalize_path(arena, path) + 1;
    }
}

// Models come first, so that a file that one of them names is not also imported by itself.
static ph_status add_sources(import_plan *plan, bool adds_models) {
    ph_arena *arena = &plan->job->arena;
    const ph_value paths = get_array(&plan->job->params, "paths");
    for (const ph_value *item = paths.items; item != paths.items + paths.count; item++) {
        if (has_file_kind(item->text, PROJECT_FILE_MODEL) != adds_models) continue;
        if (!os_file_exists(item->text))
            return ph_error_set(&plan->job->error, PH_UNREADABLE, "\"%.200s\" does not exist",
                                item->text);
        // A link to a file keeps its own name.
        const char *path =
            os_is_directory(item->text)
                ? os_realpath(arena, item->text)
                : ph_arena_format(arena, "%s/%s",
                                  os_realpath(arena, os_get_parent_directory(arena, item->text)),
                                  basename(item->text));
        if (map_has(&plan->side_files, path)) continue;
        plan->group_start = plan->files.count;
        const ph_status status = (os_is_directory(path) ? add_directory : add_asset)(plan, path);
        if (status != PH_OK) return status;
        assign_destinations(plan, path);
    }
    return PH_OK;
}

// Writing

static ph_status write_files(import_plan *plan) {
    command_job *job = plan->job;
    file_write *writes = PH_ARENA_NEW(&job->arena, file_write, plan->files.count);
    for (uint32_t i = 0; i < plan->files.count; i++) {
        const imported_file *file = &plan->files.items[i];
        writes[i] = (file_write){file->destination, ph_buffer_bytes(&file->bytes)};
    }
    return document_write_files(editing_get_document(plan->workbench), writes, plan->files.count,
                                get_bool(&job->params, "overwrite"), &job->error);
}

void handle_import(ph_workbench *workbench, command_job *job) {
    const char *directory = get_text(&job->params, "directory");
    if (directory[0] == '/' || strstr(ph_arena_format(&job->arena, "/%s/", directory), "/../")) {
        job_reject_key(
            job, "directory", PH_MALFORMED,
            "got \"%.200s\", expected a path from the project's root that stays inside it",
            directory);
        return;
    }
    import_plan plan = {workbench, job, .root = ph_scene_project(workbench->scene)->root};
    ph_status status = add_sources(&plan, true);
    if (status == PH_OK) status = add_sources(&plan, false);
    workbench->importer->finish(workbench->importer->context);
    if (status == PH_OK) status = write_files(&plan);
    value_list imported = {0};
    for (imported_file *file = plan.files.items; file != plan.files.items + plan.files.count;
         file++) {
        if (file->is_listed) ARRAY_PUSH(imported, ph_value_text(file->destination));
        ph_buffer_free(&file->bytes);
    }
    ARRAY_FREE(plan.files);
    const ph_value files = list_finish(&imported, &job->arena);
    assets_note_change(workbench, "");
    editing_finish_job(workbench, job, status);
    if (status == PH_OK)
        job->result = table_with(&job->arena, job->result, (ph_member)MEMBER("files", files));
}
