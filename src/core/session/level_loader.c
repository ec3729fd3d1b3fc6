#include "core/session/session_state.h"

#include "base/strings.h"
#include "core/scene/file_loader.h"
#include "core/session/pinned_levels.h"
#include "platform/threading.h"

// Holds all that a load uses, so that its thread never reads the session.
typedef struct level_load {
    level_files files;
    ARRAY(const ph_scene *) scenes; // the session's own, then its levels
    ph_backup backup;

    ph_scene *level; // NULL on failure
    ph_error error;
    ph_buffer encoded; // for the backup, unless it is stored already

    os_thread thread;
    bool has_thread;
    atomic_bool has_ended;
} level_load;

ph_status extract_first_error(ph_problems *problems, ph_error *err) {
    *err = (ph_error){0};
    for (uint32_t i = problems->count; i-- > 0;) {
        if (problems->items[i].severity == PH_ERROR) *err = problems->items[i].error;
    }
    ph_problems_free(problems);
    return err->code;
}

static const ph_scene *find_loaded_level(const ph_session *session, const char *path) {
    if (scene_has_path(session->scene, path)) return session->scene;
    for (uint32_t i = 0; i < session->play.levels.count; i++) {
        if (scene_has_path(session->play.levels.items[i], path))
            return session->play.levels.items[i];
    }
    return NULL;
}

static level_load *create_load(const ph_session *session, const char *path) {
    const session_play *play = &session->play;
    level_load *load = HEAP_NEW(level_load, 1);
    level_files_prepare(session, path, &load->files);
    load->backup = play->backup;
    ARRAY_PUSH(load->scenes, session->scene);
    for (uint32_t i = 0; i < play->levels.count; i++)
        ARRAY_PUSH(load->scenes, play->levels.items[i]);
    return load;
}

static void back_up_on_thread(level_load *load) {
    backup_encode_level(load->level, &load->encoded);
    if (!load->backup.keeps_levels_on_any_thread) return;
    backup_store(&load->backup, ph_buffer_bytes(&load->encoded));
    ph_buffer_free(&load->encoded);
}

static void *run_load(void *context) {
    level_load *load = context;
    ph_problems problems = {0};
    ph_scene_desc desc = level_files_describe(&load->files);
    desc.asset_sources = load->scenes.items;
    desc.asset_source_count = load->scenes.count;
    load->level = ph_scene_load_with(&desc, &problems);
    extract_first_error(&problems, &load->error);
    if (load->level && !text_equal(ph_scene_project(load->level)->root, load->files.root)) {
        ph_error_set(&load->error, PH_CONFLICT, "\"%s\" belongs to another project",
                     load->files.path);
        ph_scene_release(load->level);
        load->level = NULL;
    }
    if (load->level && load->backup.keep) back_up_on_thread(load);
    atomic_store(&load->has_ended, true);
    return NULL;
}

static void join_load(level_load *load) {
    if (load->has_thread) os_thread_join(load->thread);
}

static void destroy_load(level_load *load) {
    level_files_free(&load->files);
    ARRAY_FREE(load->scenes);
    ph_scene_release(load->level);
    ph_buffer_free(&load->encoded);
    free(load);
}

// Returns the play's level for a load that has ended, or NULL if it failed.
static const ph_scene *adopt_load(ph_session *session, level_load *load) {
    if (!load->level) return NULL;
    level_files_pin(session, &load->files, load->level);
    // Its path may be a link to a level that is already loaded.
    const ph_scene *loaded = find_loaded_level(session, ph_scene_project(load->level)->scene_file);
    if (loaded) return loaded;
    ARRAY_PUSH(session->play.levels, ph_scene_retain(load->level));
    if (!load->backup.keep) {
        session_back_up_level(session, load->level); // a recovery may have ended since it began
    } else if (!load->backup.keeps_levels_on_any_thread) {
        backup_store(&load->backup, ph_buffer_bytes(&load->encoded));
    }
    return load->level;
}

const ph_scene *session_load_level(ph_session *session, const char *path, ph_error *err) {
    char normalized[MAX_PATH_BYTES];
    if (path_normalize(path, normalized, err) != PH_OK ||
        session_find_level_failure(session, normalized, err) != PH_OK)
        return NULL;
    // Even the preload of another level is waited for, so that the two share their assets.
    if (!find_loaded_level(session, path)) session_collect_preload(session, true);
    const ph_scene *level = find_loaded_level(session, path);
    if (level) return level;
    level_load *load = create_load(session, normalized);
    run_load(load);
    level = adopt_load(session, load);
    *err = load->error;
    if (!level) session_pin_level_failure(session, normalized, err);
    destroy_load(load);
    return level;
}

bool session_is_preloaded(const ph_session *session, const char *path) {
    const level_loader *loader = &session->play.loader;
    for (uint32_t i = 0; i < loader->preloaded_paths.count; i++) {
        if (text_equal(loader->preloaded_paths.items[i], path)) return true;
    }
    return find_loaded_level(session, path) != NULL;
}

void session_start_preload(ph_session *session, const char *path) {
    level_loader *loader = &session->play.loader;
    if (loader->running || session_is_preloaded(session, path)) return;
    level_load *load = loader->running = create_load(session, path);
    load->has_thread = os_thread_start(&load->thread, run_load, load);
    if (!load->has_thread) run_load(load);
}

void session_collect_preload(ph_session *session, bool waits) {
    level_loader *loader = &session->play.loader;
    level_load *load = loader->running;
    if (!load || (!waits && !atomic_load(&load->has_ended))) return;
    join_load(load);
    loader->running = NULL;
    ARRAY_PUSH(loader->preloaded_paths, text_duplicate(load->files.path));
    char text[PH_ERROR_TEXT_SIZE];
    if (!adopt_load(session, load)) {
        world_log(session->play.world, PH_ERROR, "ph_level_preload: %s",
                  ph_error_format(&load->error, PH_ERROR, text));
    }
    destroy_load(load);
}

void level_loader_free(level_loader *loader) {
    if (loader->running) {
        join_load(loader->running);
        destroy_load(loader->running);
    }
    for (uint32_t i = 0; i < loader->preloaded_paths.count; i++)
        free(loader->preloaded_paths.items[i]);
    ARRAY_FREE(loader->preloaded_paths);
}
