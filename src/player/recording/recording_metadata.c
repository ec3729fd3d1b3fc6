// A recording's project metadata: creating it, loading its scene, and reporting what has changed
// since.
#include <playhead/recording.h>

#include "base/allocation.h"
#include "base/file_kinds.h"
#include "base/serialization.h"
#include "base/strings.h"
#include "platform/file_io.h"

#include <inttypes.h>
#include <limits.h>
#include <xxhash.h>

#define PROJECT_FILE "project.toml"

enum { MAX_FILES_NAMED = 5 };

static uint64_t hash_content(ph_bytes bytes) { return XXH3_64bits(bytes.data, bytes.size) | 1; }

uint64_t ph_fingerprint_file(const char *path) {
    ph_bytes bytes;
    const uint64_t result = os_map_file(path, &bytes, NULL) == PH_OK ? hash_content(bytes) : 0;
    os_unmap_file(bytes);
    return result;
}

static uint64_t fingerprint_project_file(const ph_scene *scene, const char *file) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", ph_scene_project(scene)->root, file);
    return ph_fingerprint_file(path);
}

ph_recording *ph_recording_create(const ph_scene *scene, uint64_t code) {
    ph_recording *r = HEAP_NEW(ph_recording, 1);
    r->version = PH_VERSION;
    r->project = ph_arena_format(&r->arena, "%s", ph_scene_project(scene)->name);
    r->scene_file = ph_arena_format(&r->arena, "%s", ph_scene_project(scene)->scene_file);
    r->code = code;
    const char *const *files = ph_scene_files(scene, &r->file_count);
    r->files = PH_ARENA_NEW(&r->arena, ph_recorded_file, r->file_count);
    for (uint32_t i = 0; i < r->file_count; i++) {
        r->files[i].path = ph_arena_format(&r->arena, "%s", files[i]);
        r->files[i].fingerprint = fingerprint_project_file(scene, files[i]);
    }
    return r;
}

static ph_recorded_file *find_file(const ph_recording *r, const char *path) {
    for (uint32_t i = 0; i < r->file_count; i++) {
        if (text_equal(r->files[i].path, path)) return &r->files[i];
    }
    return NULL;
}

void ph_recording_carry(ph_recording *recording, const char *path, ph_bytes played) {
    ph_recorded_file *file = find_file(recording, path);
    if (!file || !played.data || file->fingerprint == hash_content(played)) return;
    file->played = bytes_copy(&recording->arena, played);
}

void ph_recording_destroy(ph_recording *recording) {
    if (!recording) return;
    ph_journal_destroy(recording->journal);
    ph_arena_free(&recording->arena);
    free(recording);
}

// Loading its scene

typedef struct load_context {
    const ph_recording *recording;
    ph_arena arena;
    ph_error error; // in an embedded file
} load_context;

static ph_bytes get_embedded_bytes(void *context, const char *path) {
    const ph_recorded_file *file = find_file(((const load_context *)context)->recording, path);
    return file ? file->played : (ph_bytes){0};
}

static const ph_value *parse_embedded(load_context *l, const char *path) {
    const ph_bytes text = get_embedded_bytes(l, path);
    if (!text.data) return NULL;
    ph_value *root = PH_ARENA_NEW(&l->arena, ph_value, 1);
    if (ph_toml_parse(text, &l->arena, root, NULL) == PH_OK) return root;
    ph_error_set(&l->error, PH_MALFORMED, "the recording is damaged: its %.200s is not TOML", path);
    return NULL;
}

static const ph_value *get_embedded_table(void *context, const char *path) {
    return text_equal(path, PROJECT_FILE) ? NULL : parse_embedded(context, path);
}

static bool is_played(const ph_member *member) {
    return text_equal(member->key, "tunables") || text_equal(member->key, "layers") ||
           text_equal(member->key, "materials") || text_equal(member->key, "sound");
}

// The other keys of project.toml identify the project and its code, so they always come from disk.
static ph_value with_played_tables(const ph_value *on_disk, const ph_value *embedded,
                                   ph_arena *arena) {
    ph_member *members = PH_ARENA_NEW(arena, ph_member, on_disk->count + embedded->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < on_disk->count; i++) {
        if (!is_played(&on_disk->members[i])) members[count++] = on_disk->members[i];
    }
    for (uint32_t i = 0; i < embedded->count; i++) {
        if (is_played(&embedded->members[i])) members[count++] = embedded->members[i];
    }
    return ph_value_table(members, count);
}

static const ph_value *parse_file(void *context, const char *path, ph_bytes text, ph_error *err) {
    load_context *l = context;
    ph_value *root = PH_ARENA_NEW(&l->arena, ph_value, 1);
    if (ph_toml_parse(text, &l->arena, root, err) != PH_OK) return NULL;
    const ph_value *embedded = text_equal(path, PROJECT_FILE) ? parse_embedded(l, path) : NULL;
    if (embedded) *root = with_played_tables(root, embedded, &l->arena);
    return root;
}

// Only the scene's own file list determines what is opened.
static bool has_changed(const ph_recording *r, const ph_scene *scene, const char *path) {
    const ph_recorded_file *file = find_file(r, path);
    return file && file->fingerprint != fingerprint_project_file(scene, path);
}

// An unnamed project takes its directory's name, which may differ in a copy.
static bool is_same_project(const ph_recording *r, const ph_scene *scene) {
    if (text_equal(r->project, ph_scene_project(scene)->name)) return true;
    uint32_t count;
    const char *const *files = ph_scene_files(scene, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (has_changed(r, scene, files[i])) return false;
    }
    return find_file(r, ph_scene_project(scene)->scene_file);
}

static void check_project(const ph_recording *r, const ph_scene *scene, ph_error *err) {
    if (!scene || is_same_project(r, scene)) return;
    ph_error_set(err, PH_CONFLICT,
                 "the recording is of another project, \"%.100s\", and this is \"%.100s\"; if they "
                 "are the same, give this one that name in " PROJECT_FILE,
                 r->project, ph_scene_project(scene)->name);
}

static bool has_added_content(const ph_journal *journal) {
    for (uint32_t i = 0; journal && i < ph_journal_get_info(journal).entry_count; i++) {
        if (ph_journal_read(journal, i, NULL).kind == PH_ENTRY_CONTENT) return true;
    }
    return false;
}

// If prefabs were added or deleted during the play, the scene gets only those that it had then.
static void list_played_prefabs(load_context *l, ph_scene_desc *desc) {
    const ph_recording *r = l->recording;
    const char **prefabs = PH_ARENA_NEW(&l->arena, const char *, r->file_count + 1);
    bool has_changed = has_added_content(r->journal);
    for (const ph_recorded_file *file = r->files; file != r->files + r->file_count; file++) {
        if (!is_prefab_path(file->path)) continue;
        prefabs[desc->prefab_count++] = file->path;
        has_changed |= file->played.data && file->fingerprint == 0;
    }
    desc->prefabs = has_changed ? prefabs : NULL;
}

ph_scene *ph_recording_load_scene(const ph_recording *recording, const char *path,
                                  ph_problems *problems) {
    return ph_recording_load_scene_with_importer(recording, path, NULL, problems);
}

ph_scene *ph_recording_load_scene_with_importer(const ph_recording *recording, const char *path,
                                                const ph_importer *importer,
                                                ph_problems *problems) {
    load_context l = {.recording = recording};
    ph_problems found = {0};
    ph_scene_desc desc = {.path = path,
                          .file = recording->scene_file,
                          .context = &l,
                          .held = get_embedded_table,
                          .parse = parse_file,
                          .held_heights = get_embedded_bytes,
                          .importer = importer};
    list_played_prefabs(&l, &desc);
    ph_scene *scene = ph_scene_load_with(&desc, &found);
    // Another project rarely has a scene of that name, so its default scene identifies it.
    const ph_scene_desc main_scene = {.path = path, .importer = importer};
    ph_scene *any = scene ? ph_scene_retain(scene) : ph_scene_load_with(&main_scene, NULL);
    check_project(recording, any, &l.error);
    ph_scene_release(any);
    if (l.error.code != PH_OK) {
        ph_problems_free(&found);
        ph_problems_add(problems, PH_ERROR, &l.error);
        ph_scene_release(scene);
        scene = NULL;
    }
    if (found.error_count > 0) {
        ph_error context_error;
        ph_error_set(&context_error, PH_OK, "the recording is of %.150s, in the project \"%.150s\"",
                     recording->scene_file, recording->project);
        ph_problems_add(&found, PH_INFO, &context_error);
    }
    for (uint32_t i = 0; i < found.count; i++)
        ph_problems_add(problems, found.items[i].severity, &found.items[i].error);
    ph_problems_free(&found);
    ph_arena_free(&l.arena);
    return scene;
}

// Comparing

PH_PRINTF(2, 3) static void add_note(ph_problems *notes, const char *format, ...) {
    ph_error err;
    WITH_ARGUMENTS(ph_error_vset(&err, PH_OK, format, arguments));
    ph_problems_add(notes, PH_INFO, &err);
}

static void report_changed_files(const ph_recording *r, const ph_scene *scene, ph_problems *notes) {
    uint32_t count, named = 0;
    const char *const *files = ph_scene_files(scene, &count);
    for (uint32_t i = 0; i < count && named < MAX_FILES_NAMED; i++) {
        const ph_recorded_file *file = find_file(r, files[i]);
        if (file && (file->played.data || !has_changed(r, scene, files[i]))) continue;
        add_note(notes, "the scene has changed since the recording: %.200s %s", files[i],
                 file ? "differs" : "is new");
        named++;
    }
}

static void report_last_reload(const ph_journal *journal, ph_problems *notes) {
    for (uint32_t i = ph_journal_get_info(journal).entry_count; i-- > 0;) {
        const ph_journal_entry entry = ph_journal_read(journal, i, NULL);
        if (entry.kind != PH_ENTRY_CODE) continue;
        add_note(notes,
                 "the code was reloaded at tick %" PRIu64 ", so the ticks before ran other code",
                 entry.tick);
        return;
    }
}

void ph_recording_compare(const ph_recording *recording, const ph_scene *scene, uint64_t code,
                          ph_problems *notes) {
    const uint32_t simulation = ph_journal_get_info(recording->journal).simulation_version;
    if (simulation != PH_SIMULATION_VERSION) {
        add_note(
            notes,
            "it was recorded with simulation version %u, not %d, so an unchanged game can give "
            "other hashes",
            simulation, PH_SIMULATION_VERSION);
    }
    report_changed_files(recording, scene, notes);
    if (code != recording->code) add_note(notes, "it was recorded with another build of the game");
    report_last_reload(recording->journal, notes);
    if (!text_equal(recording->version, PH_VERSION))
        add_note(notes, "it was recorded with Playhead %.32s, not " PH_VERSION, recording->version);
}
