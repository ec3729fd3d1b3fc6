// Chooses a project's directory among those of the user's games.
//
// A `save_directory` in project.toml determines it. Without one, projects with the same name use
// NAME, NAME~2 and so on, and each directory records the root of the project that owns it.
// The directory that an export has named starts as a copy of the one that was used before.
#include "player/profile.h"

#include "base/strings.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"
#include "player/save_identity.h"

#include <stdio.h>

static const char *format_owner_path(const char *directory, ph_arena *arena) {
    return ph_arena_format(arena, "%s/project-root", directory);
}

// NULL if no project owns the directory.
static const char *read_owner(const char *directory, ph_arena *arena) {
    return os_read_text(arena, format_owner_path(directory, arena));
}

// A failure shows when the next file is written there.
static void write_owner(const char *directory, const char *root, ph_arena *arena) {
    const char *path = format_owner_path(directory, arena);
    os_create_private_parents(path);
    os_replace_file(path, (ph_bytes){(const uint8_t *)root, strlen(root)}, NULL);
}

// Among `base` and its numbered siblings, the one that the project owns. Failing that, if
// `accepts_vacant`, one that has no owner or whose owner has moved away. Otherwise NULL.
static const char *find_existing_directory(const char *base, uint32_t root_hash,
                                           bool accepts_vacant, ph_arena *arena) {
    const char *prefix = ph_arena_format(arena, "%s~", base);
    const char **numbered = os_glob(arena, os_get_parent_directory(arena, base), "*~[0-9]*");
    const char *vacant = NULL;
    for (const char *path = base; path; path = *numbered++) {
        if (path != base && !text_starts_with(path, prefix)) continue;
        const char *owner = read_owner(path, arena);
        if (owner && hash_project_root(owner) == root_hash) return path;
        if (accepts_vacant && !vacant && !(owner && os_get_mtime(owner))) vacant = path;
    }
    return vacant;
}

// Files from before `directory` had an owner were shared, so they may be any project's.
static int64_t get_shared_until(const char *directory, ph_arena *arena) {
    const int64_t owned_since = os_get_mtime(format_owner_path(directory, arena));
    return owned_since ? owned_since : INT64_MAX;
}

// Copies the settings and saved games that are older than `mtime_limit`. `to` appears complete or
// not at all, so an interrupted copy is repeated. Returns whether it has appeared.
static bool copy_files(const char *from, const char *to, int64_t mtime_limit, ph_arena *arena) {
    static const char *const patterns[][2] = {{"", "settings.toml"}, {"/saves", "*.save"}};
    const char *name = strrchr(to, '/') + 1;
    const char *partial = ph_arena_format(arena, "%.*s.%s", (int)(name - to), to, name);
    bool is_complete = true;
    for (size_t i = 0; i < PH_COUNT(patterns); i++) {
        const char *directory = ph_arena_format(arena, "%s%s", from, patterns[i][0]);
        for (const char **path = os_glob(arena, directory, patterns[i][1]); *path; path++) {
            if (os_get_mtime(*path) >= mtime_limit) continue;
            const char *copy =
                ph_arena_format(arena, "%s%s%s", partial, patterns[i][0], strrchr(*path, '/'));
            os_create_private_parents(copy);
            is_complete &= os_copy_file(*path, copy, NULL) == PH_OK;
        }
    }
    return is_complete && rename(partial, to) == 0;
}

static const char *choose_new_directory(const profile *p, ph_arena *arena) {
    for (uint32_t number = 2;; number++) {
        const char *directory = ph_arena_format(arena, "%s~%u", p->directory, number);
        if (os_get_mtime(directory)) continue;
        if (copy_files(p->directory, directory, get_shared_until(p->directory, arena), arena))
            write_owner(directory, p->project_root, arena);
        return directory;
    }
}

static void format_data_path(char path[PATH_MAX], const char *name) {
    os_user_path(path, "XDG_DATA_HOME", ".local/share", name);
}

// A shipped game can't tell a moved project from another game's, so it takes no vacant directory.
static void inherit_files(const profile *p, const ph_project *project, bool is_shipped) {
    uint32_t root_hash;
    if (!parse_save_identity(project->save_directory, &root_hash) || os_get_mtime(p->directory))
        return;
    ph_arena arena = {0};
    char base[PATH_MAX];
    format_data_path(base, project->name);
    const char *own = find_existing_directory(base, root_hash, !is_shipped, &arena);
    copy_files(own ? own : base, p->directory, own ? INT64_MAX : get_shared_until(base, &arena),
               &arena);
    ph_arena_free(&arena);
}

void profile_locate(profile *p, const profile_desc *desc, const ph_project *project) {
    if (desc->directory) {
        TEXT_COPY(p->directory, desc->directory);
        return;
    }
    format_data_path(p->directory,
                     project->save_directory ? project->save_directory : project->name);
    if (project->save_directory) inherit_files(p, project, desc->is_shipped);
    TEXT_COPY(p->project_root, project->save_directory || desc->is_shipped ? "" : project->root);
}

// Chosen at each use, since another project may take a directory while this one plays.
const char *profile_get_directory(const profile *p, ph_arena *arena) {
    if (!p->project_root[0]) return p->directory;
    const char *existing =
        find_existing_directory(p->directory, hash_project_root(p->project_root), true, arena);
    return existing ? existing : choose_new_directory(p, arena);
}

void profile_claim_directory(const profile *p, ph_arena *arena) {
    if (!p->project_root[0]) return;
    const char *directory = profile_get_directory(p, arena);
    const char *owner = read_owner(directory, arena);
    if (!owner || !text_equal(owner, p->project_root))
        write_owner(directory, p->project_root, arena);
}
