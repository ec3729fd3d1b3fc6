// Receives the host's frames, and gives them the editor's own copies of the assets.
#include "base/serialization.h"
#include "base/strings.h"
#include "workbench/play/play_internal.h"

#include <playhead/content.h>
#include <playhead/history.h>

static const char *get_scene_file(const ph_scene *scene) {
    return ph_scene_project(scene)->scene_file;
}

// Returns NULL if the play has no such scene.
static const ph_scene *find_scene(const play *p, uint64_t id) {
    for (uint32_t i = p->scenes.decoded.count; i-- > 0;) {
        if (ph_scene_get_id(p->scenes.decoded.items[i]) == id) return p->scenes.decoded.items[i];
    }
    return ph_scene_get_id(p->workbench->scene) == id ? p->workbench->scene : NULL;
}

static void decode_new_levels(play *p) {
    wire_reader in = {.remaining = supervisor_get_levels(p->supervisor)};
    const size_t size = in.remaining.size;
    if (p->has_new_host) p->scenes.decoded_size = 0; // it may have a new backup
    if (size == p->scenes.decoded_size) return;
    wire_consume(&in, p->scenes.decoded_size);
    p->scenes.decoded_size = size;
    while (in.remaining.size > 0 && !in.failed) {
        const ph_bytes stored = wire_read_bytes(&in);
        const ph_backup_level ids = ph_backup_describe_level(stored);
        if (find_scene(p, ids.id)) continue;
        ph_scene *level =
            ph_backup_decode_level(stored, ids.base_id ? find_scene(p, ids.base_id) : NULL);
        if (level) ARRAY_PUSH(p->scenes.decoded, level);
        if (level && !ids.base_id) content_watch_level(p, level);
    }
}

static const ph_scene *get_presented_scene(const play *p) {
    return p->scenes.presented ? p->scenes.presented : p->workbench->scene;
}

// Returns the entry for the level of `scene`, or NULL.
static ph_scene **find_reloaded(const play *p, const ph_scene *scene) {
    for (uint32_t i = 0; i < p->scenes.reloaded.count; i++) {
        if (text_equal(get_scene_file(p->scenes.reloaded.items[i]), get_scene_file(scene)))
            return &p->scenes.reloaded.items[i];
    }
    return NULL;
}

// Returns false if a model that changed on disk can't be shown.
static bool fill_assets(play *p, frame_reader *reader) {
    ph_scene *const *reloaded = find_reloaded(p, get_presented_scene(p));
    ph_arena_reset(&p->scenes.arena);
    const bool is_complete = ph_scene_fill_frame_assets(
        get_presented_scene(p), reloaded ? *reloaded : NULL, &p->scenes.arena, &reader->frame);
    asset_reader_set_scene(&reader->assets, &reader->frame);
    return is_complete;
}

// A frame must have every material that a mesh uses.
static void update_assets(play *p, frame_reader *reader) {
    const ph_frame *frame = &reader->frame;
    fill_assets(p, reader);
    reader->authored_materials = 0;
    for (const ph_mesh *mesh = frame->meshes; mesh != frame->meshes + frame->mesh_count; mesh++) {
        for (uint32_t i = 0; i < mesh->part_count; i++) {
            const uint32_t id = mesh->parts[i].material.id;
            reader->authored_materials = PH_MAX(reader->authored_materials, id ? id : UINT32_MAX);
        }
    }
}

// Also sets the status's `level`. Returns false if the backup lacks the scene.
static bool present_scene(play *p, uint64_t id) {
    p->scenes.presented = id ? find_scene(p, id) : NULL;
    const char *file = get_scene_file(get_presented_scene(p));
    const char *start_file = get_scene_file(p->workbench->scene);
    if (!text_equal(file, p->status->level ? p->status->level : start_file)) {
        p->status->level = text_equal(file, start_file) ? NULL : file;
        editing_enter_level(p->workbench);
    }
    return !id || p->scenes.presented;
}

bool play_receive_frame(play *p, uint64_t scene_id, ph_bytes frame) {
    frame_reader *reader = &p->workbench->play_resources.frames;
    const ph_frame *authored = &p->workbench->authored_frame;
    const ph_scene *previous = p->scenes.presented;
    decode_new_levels(p);
    bool is_valid = present_scene(p, scene_id);
    const bool needs_reset = p->scenes.presented != previous || p->has_new_host;
    // After a change of scene, the host sends every page.
    if (needs_reset) frame_reader_reset(reader, p->scenes.presented ? &(ph_frame){0} : authored);
    if (needs_reset && (p->scenes.presented || p->scenes.reloaded.count > 0))
        update_assets(p, reader);
    is_valid = is_valid && frame_read(reader, frame);
    if (!is_valid) frame_reader_reset(reader, authored);
    if (!is_valid) present_scene(p, 0);
    workbench_frame_changed(p->workbench, needs_reset || reader->frame.cut);
    p->has_new_host = false;
    return is_valid;
}

// Returns `level` with the current files of the assets that only live edits have named.
static ph_scene *reload_imports(play *p, const ph_scene *level) {
    ph_scene *scene = ph_scene_retain(level);
    for (uint32_t i = p->scenes.decoded.count; i-- > 0;) {
        const ph_scene *revision = p->scenes.decoded.items[i];
        if (!text_equal(get_scene_file(revision), get_scene_file(level))) continue;
        ph_problems problems = {0};
        ph_scene *extended =
            ph_scene_reload_imports(scene, revision, p->workbench->importer, &problems);
        for (uint32_t k = 0; revision == p->scenes.presented && k < problems.count; k++)
            log_error(&p->workbench->log, PH_FROM_FILES, PH_WARNING, &problems.items[k].error);
        ph_problems_free(&problems);
        ph_scene_release(scene);
        scene = extended;
    }
    return scene;
}

// The simulation keeps using the old images and meshes.
void play_reload_assets(play *p, const ph_scene *scene) {
    ph_workbench *workbench = p->workbench;
    ph_scene *reloaded = reload_imports(p, scene);
    ph_scene **entry = find_reloaded(p, scene);
    ph_scene *previous = entry ? *entry : NULL;
    if (entry) *entry = reloaded;
    if (!entry) ARRAY_PUSH(p->scenes.reloaded, reloaded);
    if (text_equal(get_scene_file(scene), get_scene_file(get_presented_scene(p)))) {
        supervisor_update_sounds(p->supervisor, reloaded);
        if (!fill_assets(p, &workbench->play_resources.frames)) {
            log_format(&workbench->log, PH_FROM_FILES, PH_INFO,
                       "a model has other materials or joints now, so its new look waits for Stop");
        }
        workbench_frame_changed(workbench, true);
    }
    ph_scene_release(previous);
}

void play_free_assets(play *p) {
    play_scenes *scenes = &p->scenes;
    for (uint32_t i = 0; i < scenes->decoded.count; i++) ph_scene_release(scenes->decoded.items[i]);
    for (uint32_t i = 0; i < scenes->reloaded.count; i++)
        ph_scene_release(scenes->reloaded.items[i]);
    ARRAY_FREE(scenes->decoded);
    ARRAY_FREE(scenes->reloaded);
    ph_arena_free(&scenes->arena);
}
