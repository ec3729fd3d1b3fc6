// The imports of live edits: the revisions that they make, and the journal's copies of their files.
// The first version of a file that a play imports is the one that all its imports get.
#include "core/session/session_state.h"

#include "base/hash_functions.h"
#include "base/value_literals.h"
#include "core/scene/live_import.h"
#include "core/scene/scene_revision.h"
#include "core/session/file_set.h"
#include "core/session/journal_content.h"

typedef struct import_files {
    ph_journal *journal;
    file_set pinned, unpinned;
} import_files;

static const char *format_pin_name(const char *path, ph_arena *arena) {
    return ph_arena_format(arena, "import/%s", path);
}

static ph_bytes find_pinned_file(void *context, const char *path) {
    import_files *files = context;
    ph_arena *arena = &files->pinned.arena;
    ph_value id;
    if (!journal_find_pin(files->journal, format_pin_name(path, arena), arena, &id))
        return (ph_bytes){0};
    const ph_bytes content = journal_find_content(files->journal, get_count_or(&id, "", 0));
    return content.data ? file_set_add(&files->pinned, path, content) : content;
}

static void collect_file(void *context, const char *path, ph_bytes bytes) {
    import_files *files = context;
    if (!file_set_find(&files->pinned, path).data) file_set_add(&files->unpinned, path, bytes);
}

static void pin_files(import_files *files) {
    for (uint32_t i = 0; i < files->unpinned.files.count; i++) {
        const copied_file *file = &files->unpinned.files.items[i];
        const ph_value id = count_value(journal_add_content(files->journal, file->bytes));
        journal_pin(files->journal, format_pin_name(file->path, &files->unpinned.arena), &id);
    }
}

// Takes ownership of `revision`. Returns the play's equal revision, if it has one.
static const ph_scene *register_revision(ph_session *session, ph_scene *revision,
                                         const ph_scene *base) {
    ph_buffer difference = {0};
    ph_scene_encode(revision, base, &difference);
    const uint64_t id = hash_bytes(difference.data, difference.size, ph_scene_get_id(base));
    ph_buffer_free(&difference);
    const ph_scene *existing = session_find_level(session, id);
    if (existing) {
        ph_scene_release(revision);
        return existing;
    }
    scene_set_revision(revision, base, id);
    ARRAY_PUSH(session->play.levels, revision);
    session_back_up_level(session, revision);
    return revision;
}

ph_status session_import(ph_world *world, tables *t, const ph_edit *edit, ph_error *err) {
    if (!edit_may_import(world->scene, t, edit)) return PH_OK;
    ph_session *session = world->session;
    import_files files = {.journal = &session->play.journal};
    // The revision of the dry run is among the sources, so a file is decoded once.
    const ph_scene_desc hooks = {.context = &files,
                                 .asset_sources =
                                     (const ph_scene *const *)session->play.levels.items,
                                 .asset_source_count = session->play.levels.count,
                                 .held_file = find_pinned_file,
                                 .read_file = collect_file};
    ph_scene *revision = scene_import(world->scene, t, edit, &hooks, err);
    if (err->code == PH_OK) pin_files(&files);
    // The caller discards any other tables after a failure.
    if (revision && (err->code == PH_OK || t == &world->tables)) {
        world->scene = register_revision(session, revision, world->scene);
    } else {
        ph_scene_release(revision);
    }
    file_set_free(&files.pinned);
    file_set_free(&files.unpinned);
    return err->code;
}

const ph_scene *ph_session_get_revision(ph_session *session) {
    return ph_session_world(session)->scene;
}
