#include "platform/file_watcher.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "platform/file_io.h"
#include "platform/file_query.h"

#include <errno.h>
#include <stdalign.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINK_COUNT = 40 }; // in one path, as in the kernel

// Through links, one directory may be watched under several paths, all with the same id.
typedef struct watched_directory {
    int id;
    char *path;
} watched_directory;

// An entry of a watched directory on which `reported_path` depends.
typedef struct watched_entry {
    int id;
    const char *path, *reported_path;
} watched_entry;

struct os_file_watcher {
    int descriptor;
    os_watch *watch;
    ARRAY(watched_directory) directories;
    ARRAY(watched_entry) entries;
    ph_arena entry_arena;
    os_change_callback *changed;
    void *context;
};

static void remove_directory(os_file_watcher *watcher, int id) {
    for (uint32_t i = watcher->directories.count; i-- > 0;) {
        if (watcher->directories.items[i].id != id) continue;
        free(watcher->directories.items[i].path);
        watcher->directories.items[i] = watcher->directories.items[--watcher->directories.count];
    }
}

// A new regular file is still empty, and counts once it is closed. A new link is never closed.
static bool is_being_written(const struct inotify_event *event, const char *path) {
    struct stat status;
    return event->mask & IN_CREATE && lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_nlink == 1;
}

static void handle_event(os_file_watcher *watcher, const struct inotify_event *event) {
    if (event->mask & IN_Q_OVERFLOW) watcher->changed(watcher->context, "");
    if (event->mask & IN_IGNORED) remove_directory(watcher, event->wd);
    if (event->len == 0) return;
    char path[PATH_MAX];
    for (uint32_t i = 0; i < watcher->directories.count; i++) {
        if (watcher->directories.items[i].id != event->wd) continue;
        text_format(path, sizeof path, "%s/%s", watcher->directories.items[i].path, event->name);
        if (is_being_written(event, path)) continue;
        if (event->mask & IN_ISDIR || os_is_directory(path)) text_append(path, sizeof path, "/");
        watcher->changed(watcher->context, path);
    }
    for (uint32_t i = 0; i < watcher->entries.count; i++) {
        const watched_entry entry = watcher->entries.items[i];
        if (entry.id != event->wd || !text_equal(strrchr(entry.path, '/') + 1, event->name))
            continue;
        if (!is_being_written(event, entry.path))
            watcher->changed(watcher->context, entry.reported_path);
    }
}

static void on_ready(void *context) {
    os_file_watcher *watcher = context;
    alignas(struct inotify_event) char bytes[16 << 10];
    const ssize_t size = read(watcher->descriptor, bytes, sizeof bytes);
    for (ssize_t offset = 0; offset < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + offset);
        handle_event(watcher, event);
        offset += (ssize_t)(sizeof *event + event->len);
    }
}

static const char *describe_errno(void) {
    const bool is_limit = errno == ENOSPC || errno == EMFILE;
    return is_limit ? "this user is at the machine's limit (sysctl fs.inotify)" : strerror(errno);
}

os_file_watcher *os_file_watcher_create(os_loop *loop, os_change_callback *changed, void *context,
                                        ph_error *err) {
    const int descriptor = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (descriptor < 0) {
        ph_error_set(err, PH_UNAVAILABLE, "files can't be watched: %s", describe_errno());
        return NULL;
    }
    os_file_watcher *watcher = HEAP_NEW(os_file_watcher, 1);
    *watcher = (os_file_watcher){.descriptor = descriptor, .changed = changed, .context = context};
    watcher->watch = os_watch_start(loop, descriptor, on_ready, watcher);
    return watcher;
}

// The watch's id, or -1.
static int watch_directory(os_file_watcher *watcher, const char *directory, ph_error *err) {
    const uint32_t events = IN_CLOSE_WRITE | IN_MOVE | IN_CREATE | IN_DELETE | IN_ONLYDIR;
    const int id = inotify_add_watch(watcher->descriptor, directory, events);
    if (id < 0)
        os_path_error(err, PH_UNAVAILABLE, directory, "can't be watched: %s", describe_errno());
    return id;
}

ph_status os_file_watcher_add(os_file_watcher *watcher, const char *directory, ph_error *err) {
    const int id = watch_directory(watcher, directory, err);
    if (id < 0) return PH_UNAVAILABLE;
    char *path =
        check_allocation(strndup(directory, strlen(directory) - text_ends_with(directory, "/")));
    for (uint32_t i = 0; i < watcher->directories.count; i++) {
        watched_directory *existing = &watcher->directories.items[i];
        if (!text_equal(existing->path, path)) continue;
        existing->id = id; // the path may lead to another directory now
        free(path);
        return PH_OK;
    }
    ARRAY_PUSH(watcher->directories, (watched_directory){id, path});
    return PH_OK;
}

// Resolves `path` as the kernel does, one component at a time.
ph_status os_file_watcher_add_path(os_file_watcher *watcher, const char *root, const char *path,
                                   ph_error *err) {
    ph_arena *arena = &watcher->entry_arena;
    const char *reported_path = ph_arena_format(arena, "%s", path);
    const char *relative_path = text_relative_to(path, root, '/');
    const char *directory = relative_path ? root : ""; // it has no links; "" is the top
    char *rest = ph_arena_format(arena, "%s", relative_path ? relative_path : path);
    for (int link_count = 0; rest && link_count < MAX_LINK_COUNT;) {
        const char *name = strsep(&rest, "/");
        if (!name[0] || text_equal(name, ".")) continue;
        if (text_equal(name, "..")) {
            const char *slash = strrchr(directory, '/');
            directory = ph_arena_text(arena, directory, slash ? (size_t)(slash - directory) : 0);
            continue;
        }
        const char *entry_path = ph_arena_format(arena, "%s/%s", directory, name);
        char target[PATH_MAX];
        const ssize_t target_length = readlink(entry_path, target, sizeof target);
        const bool is_link = target_length > 0, is_missing = !is_link && errno != EINVAL;
        if (is_missing && errno != ENOENT) break;
        if (is_link || is_missing || !rest || text_relative_to(directory, root, '/')) {
            const int id = watch_directory(watcher, directory[0] ? directory : "/", err);
            if (id < 0) return PH_UNAVAILABLE;
            ARRAY_PUSH(watcher->entries, (watched_entry){id, entry_path, reported_path});
        }
        if (is_missing) break;
        if (is_link) {
            link_count++;
            rest = ph_arena_format(arena, "%.*s%s%s", (int)target_length, target, rest ? "/" : "",
                                   rest ? rest : "");
            if (target[0] == '/') directory = "";
        } else {
            directory = entry_path;
        }
    }
    return PH_OK;
}

void os_file_watcher_clear_paths(os_file_watcher *watcher) {
    watcher->entries.count = 0;
    ph_arena_reset(&watcher->entry_arena);
}

void os_file_watcher_destroy(os_file_watcher **watcher) {
    os_file_watcher *target = *watcher;
    *watcher = NULL;
    if (!target) return;
    os_watch_stop(&target->watch);
    close(target->descriptor);
    for (uint32_t i = 0; i < target->directories.count; i++)
        free(target->directories.items[i].path);
    ARRAY_FREE(target->directories);
    ARRAY_FREE(target->entries);
    ph_arena_free(&target->entry_arena);
    free(target);
}
