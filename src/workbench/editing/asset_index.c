#include "workbench/editing/asset_index.h"

#include "base/strings.h"
#include "platform/file_io.h"
#include "workbench/workbench_state.h"

enum { MAX_FILES_VISITED = 100000 };

// Scanning

typedef struct file_search {
    ph_arena *arena;
    size_t root_length;
    uint32_t visited_count;
    asset_path_list *found;
} file_search;

// A directory that is being searched, and those that contain it.
typedef struct directory_chain {
    const char *real_path;
    const struct directory_chain *parent;
} directory_chain;

static bool chain_has_directory(const directory_chain *chain, const char *real_path) {
    while (chain && !text_equal(chain->real_path, real_path)) chain = chain->parent;
    return chain != NULL;
}

// Follows symbolic links, except one that leads back into `parents`.
static void search_directory(file_search *s, const char *directory,
                             const directory_chain *parents) {
    const directory_chain chain = {os_realpath(s->arena, directory), parents};
    if (!chain.real_path || chain_has_directory(parents, chain.real_path) ||
        (parents && os_get_mtime(ph_arena_format(s->arena, "%s/CMakeCache.txt", directory))))
        return;
    for (const char **path = os_glob(s->arena, directory, "[!.]*"); *path; path++) {
        if (++s->visited_count > MAX_FILES_VISITED) return;
        if (text_ends_with(*path, "/"))
            search_directory(s, ph_arena_text(s->arena, *path, strlen(*path) - 1), &chain);
        if (find_file_extension(*path)) ARRAY_PUSH(*s->found, *path + s->root_length + 1);
    }
}

ph_status list_supported_files(const char *directory, ph_arena *arena, asset_path_list *paths,
                               ph_error *err) {
    file_search s = {arena, strlen(directory), .found = paths};
    search_directory(&s, directory, NULL);
    if (paths->count > 0) qsort((void *)paths->items, paths->count, sizeof(char *), text_compare);
    if (s.visited_count <= MAX_FILES_VISITED) return PH_OK;
    return ph_error_set(err, PH_TOO_BIG, "the directory %.200s has over %d files", directory,
                        MAX_FILES_VISITED);
}

// The index

static void clear_matches(asset_index *index) {
    free(index->kind);
    free(index->search);
    index->kind = index->search = NULL;
    ARRAY_FREE(index->matches);
}

void asset_index_free(asset_index *index) {
    clear_matches(index);
    ARRAY_FREE(index->paths);
    ph_arena_free(&index->arena);
    index->is_current = false;
}

void assets_note_change(ph_workbench *workbench, const char *path) {
    if (path[0] && !text_ends_with(path, "/") && !find_file_extension(path)) return;
    workbench->editing.watch.assets.is_current = false;
    workbench->editing.watch.assets.serial++;
    workbench->has_changed = true;
}

uint64_t assets_get_serial(const ph_workbench *workbench) {
    return workbench->editing.watch.assets.serial;
}

static const char *get_project_root(const ph_workbench *workbench) {
    return ph_scene_project(workbench->scene)->root;
}

// Returns false, and fails `job`, if the project has too many files.
static bool scan_project(ph_workbench *workbench, command_job *job) {
    asset_index *index = &workbench->editing.watch.assets;
    asset_index_free(index);
    index->is_current = list_supported_files(get_project_root(workbench), &index->arena,
                                             &index->paths, &job->error) == PH_OK;
    job->finished = !index->is_current;
    return index->is_current;
}

bool is_importable(const char *path) {
    return find_file_extension(path) && !has_file_kind(path, PROJECT_FILE_SCENE) &&
           !has_file_kind(path, PROJECT_FILE_PREFAB);
}

const char *get_asset_kind(const char *asset) {
    return text_starts_with(asset, "material:")
               ? "material"
               : ph_type_project_file_kind.options[find_file_extension(asset)->kind];
}

// Each word of the job's `search` must occur in `asset`.
static bool matches_job(const char *asset, const command_job *job) {
    const char *kind = get_text(&job->params, "kind");
    if (kind[0] && !text_equal(kind, get_asset_kind(asset))) return false;
    for (const char *rest = get_text(&job->params, "search"); *rest; rest += *rest == ' ') {
        char word[256];
        const size_t length = strcspn(rest, " ");
        text_format(word, sizeof word, "%.*s", (int)length, rest);
        if (!strcasestr(asset, word)) return false;
        rest += length;
    }
    return true;
}

static void update_matches(asset_index *index, const command_job *job) {
    const char *kind = get_text(&job->params, "kind"), *search = get_text(&job->params, "search");
    if (index->kind && text_equal(index->kind, kind) && text_equal(index->search, search)) return;
    clear_matches(index);
    index->kind = text_duplicate(kind);
    index->search = text_duplicate(search);
    for (uint32_t i = 0; i < index->paths.count; i++) {
        if (matches_job(index->paths.items[i], job))
            ARRAY_PUSH(index->matches, index->paths.items[i]);
    }
}

// Appends the matching files that exist only in the document.
static void add_unsaved_files(const ph_workbench *workbench, const command_job *job,
                              asset_path_list *assets) {
    const asset_path_list *paths = &workbench->editing.watch.assets.paths;
    ph_file_state state;
    for (uint32_t cursor = 0; document_next_file(workbench->editing.document, &cursor, &state);) {
        LOWER_BOUND(i, paths->count, strcmp(paths->items[i], state.file) < 0);
        const bool is_on_disk = i < paths->count && text_equal(paths->items[i], state.file);
        if (!is_on_disk && find_file_extension(state.file) && matches_job(state.file, job))
            ARRAY_PUSH(*assets, state.file);
    }
}

// Commands

// A game that crashes outside the editor writes its recording to the user's state directory.
static void add_crash_recordings(const char *project_name, ph_arena *arena,
                                 asset_path_list *paths) {
    char prefix[PATH_MAX];
    os_user_path(prefix, "XDG_STATE_HOME", ".local/state", project_name);
    const char *directory = os_get_parent_directory(arena, prefix);
    for (const char **path = os_glob(arena, directory, "*.recording"); *path; path++) {
        const char *timestamp = text_relative_to(*path, prefix, '-');
        if (timestamp && strspn(timestamp, "0123456789-") == strcspn(timestamp, "."))
            ARRAY_PUSH(*paths, *path);
    }
}

// It scans again, since not every directory is watched.
void handle_files(ph_workbench *workbench, command_job *job) {
    if (!scan_project(workbench, job)) return;
    asset_index *index = &workbench->editing.watch.assets;
    update_matches(index, job);
    asset_path_list paths = {0};
    add_unsaved_files(workbench, job, &paths);
    for (uint32_t i = 0; i < index->matches.count; i++) ARRAY_PUSH(paths, index->matches.items[i]);
    if (text_equal(get_text(&job->params, "kind"), "recording"))
        add_crash_recordings(ph_scene_project(workbench->scene)->name, &job->arena, &paths);
    job_succeed(job, texts_value(paths.items, paths.count, &job->arena));
    ARRAY_FREE(paths);
}

static void reply_assets(ph_workbench *workbench, command_job *job, ph_value materials) {
    asset_index *index = &workbench->editing.watch.assets;
    if (!index->is_current && !scan_project(workbench, job)) return;
    update_matches(index, job);
    asset_path_list leading = {0}; // precede the index's matches
    materials = get_array(&materials, "");
    for (uint32_t i = 0; i < materials.count; i++) {
        const char *target =
            ph_arena_format(&job->arena, "material:%s", get_text(&materials.items[i], ""));
        if (matches_job(target, job)) ARRAY_PUSH(leading, target);
    }
    add_unsaved_files(workbench, job, &leading);
    const uint64_t total = (uint64_t)leading.count + index->matches.count;
    const uint64_t first = PH_MIN(get_count_or(&job->params, "first", 0), total);
    const uint64_t end = first + PH_MIN(get_count_or(&job->params, "count", 0), total - first);
    value_list rows = {0};
    for (uint64_t i = first; i < end; i++) {
        const char *asset =
            i < leading.count ? leading.items[i] : index->matches.items[i - leading.count];
        ARRAY_PUSH(rows, TABLE(&job->arena, MEMBER("asset", ph_value_text(asset)),
                               MEMBER("kind", ph_value_text(get_asset_kind(asset)))));
    }
    ARRAY_FREE(leading);
    job_succeed(job, TABLE(&job->arena, MEMBER("total", count_value(total)),
                           MEMBER("first", count_value(first)),
                           MEMBER("rows", list_finish(&rows, &job->arena))));
}

void handle_assets(ph_workbench *workbench, command_job *job) {
    const char *kind = get_text(&job->params, "kind");
    if (kind[0] && !text_equal(kind, "material") && !is_file_kind_name(kind)) {
        job_reject_key(job, "kind", PH_UNKNOWN_NAME,
                       "got \"%.100s\", expected \"material\" or a kind of `files`", kind);
        return;
    }
    const ph_value params = TABLE(&job->arena, MEMBER("kind", ph_value_text("material")));
    play_request(workbench, job, &(host_request){REQUEST_NAMES, .params = params}, reply_assets);
}
