#include "core/scene/file_loader.h"

#include "base/strings.h"
#include "base/suggestions.h"
#include "core/scene/load_inputs.h"
#include "platform/descriptor_io.h"
#include "platform/file_query.h"

#include <errno.h>

static ph_status check_path_syntax(const char *path, ph_error *err) {
    if (!path[0]) return ph_error_set(err, PH_MALFORMED, "the path is empty");
    if (strlen(path) >= MAX_PATH_BYTES) {
        return ph_error_set(err, PH_TOO_BIG, "a path has at most %d bytes", MAX_PATH_BYTES - 1);
    }
    for (const char *at = path; *at; at++) {
        // TOML has already turned "\t" or "\b" into a control character.
        if (*at == '\\' || (uint8_t)*at < ' ') {
            return ph_error_set(err, PH_MALFORMED, "the path has a backslash; write it with /");
        }
    }
    if (path[0] == '/' || (path[1] == ':' && path[2] == '/')) {
        return ph_error_set(err, PH_MALFORMED,
                            "\"%.200s\" is absolute; write it relative to the project's root",
                            path);
    }
    return PH_OK;
}

ph_status path_normalize(const char *path, char normalized[MAX_PATH_BYTES], ph_error *err) {
    const ph_status status = check_path_syntax(path, err);
    if (status != PH_OK) return status;
    size_t used = 0;
    for (const char *part = path; *part; part += strspn(part, "/")) {
        const size_t length = strcspn(part, "/");
        if (length == 2 && part[0] == '.' && part[1] == '.') {
            if (used == 0) {
                return ph_error_set(err, PH_UNREADABLE,
                                    "\"%.200s\" leaves the project; paths start at its root and "
                                    "stay inside it",
                                    path);
            }
            const char *slash = memrchr(normalized, '/', used);
            used = slash ? (size_t)(slash - normalized) : 0;
        } else if (length != 1 || part[0] != '.') {
            if (used > 0) normalized[used++] = '/';
            memcpy(normalized + used, part, length);
            used += length;
        }
        part += length;
    }
    if (used == 0) normalized[used++] = '.';
    normalized[used] = '\0';
    return PH_OK;
}

// Returns `path` relative to `directory`, or NULL if it is outside. Both are absolute.
static const char *get_relative_path(const char *path, const char *directory) {
    return text_relative_to(path, text_equal(directory, "/") ? "" : directory, '/');
}

static bool directory_contains(const char *directory, const char *name) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", directory, name);
    return os_file_exists(path);
}

// Returns `root` relative to the working directory if `relative` and it is inside, else absolute.
static const char *get_display_prefix(const char *root, bool relative, ph_arena *arena) {
    const char *current = relative ? os_realpath(arena, ".") : NULL;
    const char *prefix = text_equal(root, "/") ? root : ph_arena_format(arena, "%s/", root);
    if (!current) return prefix;
    const char *inside = get_relative_path(prefix, current);
    return inside ? inside : prefix;
}

ph_status files_locate(const char *path, ph_arena *arena, project_location *location,
                       ph_error *err) {
    const char *real = os_realpath(arena, path);
    if (!real) {
        ph_error_set(err, PH_UNREADABLE, "can't be opened: %s", strerror(errno));
        ph_error_locate(err, path, (ph_place){0}, NULL);
        return PH_UNREADABLE;
    }
    const bool is_directory = os_is_directory(real);
    const char *directory = is_directory ? real : os_get_parent_directory(arena, real);
    const char *root = directory;
    while (!directory_contains(root, PROJECT_FILE) && !text_equal(root, "/"))
        root = os_get_parent_directory(arena, root);
    *location = (project_location){.has_project = directory_contains(root, PROJECT_FILE)};
    location->root = location->has_project ? root : directory;
    location->display_prefix = get_display_prefix(location->root, path[0] != '/', arena);
    const char *file = get_relative_path(real, location->root);
    if (!is_directory && !text_equal(file, PROJECT_FILE)) location->file = file;
    return PH_OK;
}

// Appends to `suggested` the entry of that directory whose name is closest to `part`.
static bool append_nearest(const char *root, const char *part, char suggested[PATH_MAX]) {
    char directory[PATH_MAX], nearest[NAME_MAX + 1] = "";
    text_format(directory, sizeof directory, "%s/%s", root, suggested);
    if (directory_contains(directory, part)) TEXT_COPY(nearest, part);
    os_directory *listing = nearest[0] ? NULL : os_directory_open(directory);
    suggestion search = {.input = part};
    for (const char *name;
         search.candidate_count < 4096 && (name = os_directory_read(listing, &(bool){0}));) {
        if (name[0] != '.') suggestion_add_candidate(&search, name);
        if (search.nearest != name) continue;
        TEXT_COPY(nearest, name);
        search.nearest = nearest;
    }
    os_directory_close(listing);
    text_append(suggested, PATH_MAX, "%s%s", suggested[0] ? "/" : "", nearest);
    return nearest[0];
}

static ph_status explain_missing(const project_location *where, const char *path, ph_error *err) {
    char parts[MAX_PATH_BYTES], suggested[PATH_MAX] = "";
    TEXT_COPY(parts, path);
    bool found = true;
    for (char *rest = parts; found && rest;) {
        found = append_nearest(where->root, strsep(&rest, "/"), suggested);
    }
    if (!found || text_equal(suggested, path)) {
        return ph_error_set(err, PH_UNREADABLE,
                            "there is no file \"%.200s\"; paths start at the project's root", path);
    }
    return ph_error_set(err, PH_UNREADABLE,
                        "there is no file \"%.150s\"; did you mean \"%.150s\"?%s", path, suggested,
                        strcasecmp(suggested, path) == 0
                            ? " Letter case matters"
                            : describe_invisible_difference(path, suggested));
}

static ph_status read_open_file(int file, int64_t file_size, const char *path, size_t limit,
                                ph_arena *arena, ph_bytes *bytes, ph_error *err) {
    if (file_size < 0) {
        return ph_error_set(err, PH_UNREADABLE,
                            "\"%.200s\" is a directory, a pipe or a device, not a file", path);
    }
    const size_t size = (size_t)file_size;
    if (size > limit) {
        return ph_error_set(err, PH_TOO_BIG, "\"%.200s\" is larger than the limit of %zu MiB", path,
                            limit >> 20);
    }
    if (!bytes) return PH_OK;
    uint8_t *data = ph_arena_alloc(arena, size + 1);
    *bytes = (ph_bytes){data, 0};
    for (ptrdiff_t read_count = 1; read_count != 0 && bytes->size < size;) {
        read_count = os_read(file, data + bytes->size, size - bytes->size);
        if (read_count < 0) {
            return ph_error_set(err, PH_UNREADABLE, "can't read \"%.200s\": %s", path,
                                strerror(errno));
        }
        bytes->size += (size_t)read_count;
    }
    return PH_OK;
}

static ph_status read_disk_file(const project_location *location, const char *path, size_t limit,
                                ph_arena *arena, ph_bytes *bytes, ph_error *err) {
    if (location->has_no_files)
        return ph_error_set(err, PH_UNREADABLE, "\"%.200s\" needs a scene directory", path);
    ph_arena scratch = {0};
    const char *real =
        os_realpath(&scratch, ph_arena_format(&scratch, "%s/%s", location->root, path));
    const bool is_outside = real && !get_relative_path(real, location->root);
    int64_t file_size;
    const int file = real && !is_outside ? os_open_for_reading(real, &file_size) : -1;
    ph_arena_free(&scratch); // free preserves errno
    if (is_outside) {
        return ph_error_set(err, PH_UNREADABLE,
                            "\"%.200s\" leaves the project through a symbolic link", path);
    }
    if (file < 0) {
        if (errno == ENOENT) return explain_missing(location, path, err);
        return ph_error_set(err, PH_UNREADABLE, "can't open \"%.200s\": %s", path, strerror(errno));
    }
    const ph_status status = read_open_file(file, file_size, path, limit, arena, bytes, err);
    os_close(file);
    return status;
}

ph_status files_read(const project_location *location, const char *path, size_t limit,
                     ph_arena *arena, ph_bytes *bytes, ph_error *err) {
    const ph_scene_desc *hooks = location->hooks;
    const ph_bytes held =
        hooks && hooks->held_file ? hooks->held_file(hooks->context, path) : (ph_bytes){0};
    if (held.data && bytes) *bytes = held;
    const ph_status status =
        held.data ? PH_OK : read_disk_file(location, path, limit, arena, bytes, err);
    if (status == PH_OK && bytes && hooks && hooks->read_file)
        hooks->read_file(hooks->context, path, *bytes);
    if (location->inputs)
        input_log_add_read(location->inputs, path, limit, bytes, status == PH_OK ? NULL : err);
    return status;
}

typedef struct file_search {
    const project_location *where;
    const char *suffix;
    const path_list *ignored;
    ph_arena *arena;
    path_list *found, *searched;
    uint32_t entry_count;
    bool truncated;
} file_search;

static bool is_ignored(const file_search *s, const char *path) {
    for (uint32_t i = 0; i < s->ignored->count; i++) {
        if (text_equal(path, s->ignored->items[i])) return true;
    }
    return false;
}

static bool is_build_or_project_directory(const char *absolute, const char *path) {
    return text_equal(path, "build/") || directory_contains(absolute, "CMakeCache.txt") ||
           directory_contains(absolute, "CACHEDIR.TAG") ||
           directory_contains(absolute, PROJECT_FILE);
}

// `directory` is "" or ends with a slash.
static void search_directory(file_search *s, const char *directory, uint32_t depth) {
    const char *absolute = ph_arena_format(s->arena, "%s/%s", s->where->root, directory);
    if (depth > 0 && (!s->where->has_project || is_build_or_project_directory(absolute, directory)))
        return;
    s->truncated = s->truncated || depth > MAX_DIRECTORY_DEPTH;
    os_directory *listing = depth > MAX_DIRECTORY_DEPTH ? NULL : os_directory_open(absolute);
    if (listing && s->searched) ARRAY_PUSH(*s->searched, directory);
    bool is_directory;
    for (const char *name; s->entry_count <= MAX_SEARCHED_ENTRIES &&
                           (name = os_directory_read(listing, &is_directory));) {
        s->entry_count++;
        if (name[0] == '.' || !(is_directory || text_ends_with(name, s->suffix))) continue;
        const char *path = ph_arena_format(s->arena, "%s%s", directory, name);
        if (is_ignored(s, path)) continue;
        if (is_directory) {
            search_directory(s, ph_arena_format(s->arena, "%s/", path), depth + 1);
        } else {
            ARRAY_PUSH(*s->found, path);
        }
    }
    os_directory_close(listing);
}

bool files_list(const project_location *location, const char *suffix, const path_list *ignored,
                ph_arena *arena, path_list *found, path_list *searched) {
    file_search s = {location, suffix, ignored, arena, found, searched, 0, false};
    if (!location->has_no_files) search_directory(&s, "", 0);
    if (found->count > 0) qsort((void *)found->items, found->count, sizeof(char *), text_compare);
    const bool is_complete = !s.truncated && s.entry_count <= MAX_SEARCHED_ENTRIES;
    if (location->inputs)
        input_log_add_listing(location->inputs, suffix, ignored, found, searched, is_complete);
    return is_complete;
}
