// The document's unsaved changes, in a crash log.
//
// A batch is records, each a text and a record_kind. A file's first splice gives it the bytes that
// the disk had.
#include "workbench/document/document_internal.h"

#include "base/file_kinds.h"
#include "base/text_map.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"
#include "workbench/document/prefab_operations.h"
#include "workbench/document/unsaved_work.h"

typedef enum record_kind {
    RECORD_SPLICE,    // of the file at that path: an offset, a size to remove, the bytes to insert
    RECORD_SAVE,      // that file was saved with its content at that point
    RECORD_NAME_SWAP, // of that target and a second one
    RECORD_LEVEL,     // that scene is open as a level, with its files
} record_kind;

static void write_name_swaps(ph_buffer *out, const name_swap_list *swaps, bool backwards) {
    for (uint32_t i = 0; i < swaps->count; i++) {
        const name_swap *swap = &swaps->items[backwards ? swaps->count - 1 - i : i];
        wire_write_text(out, swap->first);
        wire_write_uint(out, RECORD_NAME_SWAP);
        wire_write_text(out, swap->second);
    }
}

static void write_record(ph_buffer *out, const open_file *file, span removed, ph_bytes inserted) {
    wire_write_text(out, file->path);
    wire_write_uint(out, RECORD_SPLICE);
    wire_write_uint(out, removed.start);
    wire_write_uint(out, removed.end - removed.start);
    wire_write_bytes(out, inserted.data, inserted.size);
}

static bool any_unsaved(const file_list *files) {
    for (uint32_t i = 0; i < files->count; i++) {
        if (files->items[i]->unsaved) return true;
    }
    return false;
}

static void write_levels(const document *doc, ph_buffer *batch) {
    for (uint32_t i = 0; i < doc->levels.count; i++) {
        wire_write_text(batch, doc->levels.items[i].file);
        wire_write_uint(batch, RECORD_LEVEL);
    }
}

static void write_new_files(document *doc, ph_buffer *batch) {
    for (uint32_t i = 0; i < doc->files.count; i++) {
        open_file *file = doc->files.items[i];
        if (file->logged || !file->unsaved) continue;
        ph_bytes inserted;
        const span removed =
            changed_span(ph_buffer_bytes(&file->saved), file_get_bytes(file), &inserted);
        if (!document_uses(doc, file->path)) write_levels(doc, batch);
        write_record(batch, file, (span){0, 0}, ph_buffer_bytes(&file->saved));
        write_record(batch, file, removed, inserted);
        file->logged = true;
    }
}

bool document_has_unlogged_changes(const document *doc) {
    return doc->unlogged.size > 0 || doc->needs_full_log;
}

void document_write_log(document *doc) {
    if (!document_has_unlogged_changes(doc)) return;
    ph_buffer *batch = &doc->unlogged;
    if (doc->needs_full_log || !crash_log_append(&doc->unsaved_log, ph_buffer_bytes(batch))) {
        for (uint32_t i = 0; i < doc->files.count; i++) doc->files.items[i]->logged = false;
        batch->size = 0;
        write_new_files(doc, batch);
        if (batch->size == 0) doc->names.unsaved.count = 0;
        write_name_swaps(batch, &doc->names.unsaved, false);
        ph_project project = *ph_scene_project(doc->scene);
        if (doc->shown_prefab) project.scene_file = document_get_scene_file(doc);
        crash_log_replace(&doc->unsaved_log, &project, ph_buffer_bytes(batch));
    }
    ph_buffer_free(batch);
    doc->needs_full_log = false;
}

uint32_t document_hash_text(const document *doc) {
    uint32_t hash = 0;
    for (uint32_t i = 0; i < doc->files.count; i++) {
        open_file *file = doc->files.items[i];
        if (!file->is_heights && (file->unsaved || document_uses(doc, file->path)))
            hash += text_hash(file_get_chars(file));
    }
    return hash;
}

void unsaved_log_add_step(document *doc, const undo_step *step, bool backwards) {
    for (uint32_t i = 0, count = step->splices.count; i < count; i++) {
        const splice *s = &step->splices.items[backwards ? count - 1 - i : i];
        const size_t removed = (backwards ? s->inserted : s->removed).size;
        if (!s->file->logged) continue;
        write_record(&doc->unlogged, s->file, (span){s->offset, s->offset + removed},
                     ph_buffer_bytes(backwards ? &s->removed : &s->inserted));
    }
    if (doc->unsaved_log.path) write_new_files(doc, &doc->unlogged);
    write_name_swaps(&doc->unlogged, &step->name_swaps, backwards);
    doc->needs_full_log |= !doc->unsaved_log.path || !any_unsaved(&doc->files);
}

// The log is not removed, or the next edit would have to write the whole file into a new one.
void unsaved_log_add_save(document *doc) {
    if (!any_unsaved(&doc->files)) {
        doc->names.unsaved.count = 0;
        doc->unsaved_log.is_retained = false;
    }
    for (uint32_t i = 0; i < doc->files.count; i++) {
        const open_file *file = doc->files.items[i];
        if (!file->logged || file->unsaved) continue;
        wire_write_text(&doc->unlogged, file->path);
        wire_write_uint(&doc->unlogged, RECORD_SAVE);
    }
    document_write_log(doc);
}

bool document_pop_warning(document *doc, ph_error *warning) {
    return crash_log_pop_warning(&doc->unsaved_log, warning);
}

const crash_log *document_get_unsaved_log(const document *doc) {
    return any_unsaved(&doc->files) ? &doc->unsaved_log : NULL;
}

void document_retain_unsaved(document *doc) {
    doc->unsaved_log.is_retained |= any_unsaved(&doc->files);
}

bool document_retains_unsaved(const document *doc) { return doc->unsaved_log.is_retained; }

void document_abandon_unsaved(document *doc) {
    doc->unsaved_log.is_retained = false;
    names_append_swaps(&doc->names.unread, &doc->names.unsaved, true);
}

// Recovery

typedef struct lost_work {
    file_list files;
    name_swap_list name_swaps; // from the saved files to these
    ARRAY(const char *) levels;
} lost_work;

static void replay_record(wire_reader *in, lost_work *recovered, ph_arena *arena) {
    file_list *files = &recovered->files;
    const char *path = wire_read_text(in, arena);
    const uint64_t kind = wire_read_uint(in);
    const char *second_target = kind == RECORD_NAME_SWAP ? wire_read_text(in, arena) : NULL;
    if (in->failed) return;
    if (second_target) {
        ARRAY_PUSH(recovered->name_swaps, (name_swap){path, second_target});
        return;
    }
    if (kind == RECORD_LEVEL) {
        ARRAY_PUSH(recovered->levels, path);
        return;
    }
    open_file *file = file_list_find(files, path);
    if (kind == RECORD_SAVE) {
        if (file) file_set_saved(file, file_get_bytes(file));
        if (!any_unsaved(files)) recovered->name_swaps.count = 0;
        return;
    }
    const uint64_t offset = wire_read_uint(in), removed = wire_read_uint(in);
    const ph_bytes inserted = wire_read_bytes(in);
    in->failed |= file && (offset > file->text.size || removed > file->text.size - offset);
    if (in->failed) return;
    if (file) {
        file_splice(file, (span){offset, offset + removed}, inserted);
    } else {
        ARRAY_PUSH(*files, file_create(path, inserted));
    }
}

static void replay_batches(wire_reader *batches, lost_work *recovered, ph_arena *arena) {
    while (!batches->failed && batches->remaining.size > 0) {
        wire_reader batch = {.remaining = wire_read_bytes(batches)};
        while (!batch.failed && batch.remaining.size > 0) replay_record(&batch, recovered, arena);
        batches->failed |= batch.failed;
    }
}

static void add_warning(ph_problems *problems, const char *file, const char *message) {
    ph_error err;
    os_path_error(&err, PH_CONFLICT, file, "%s", message);
    ph_problems_add(problems, PH_WARNING, &err);
}

// A journal's paths are trusted only as far as they name files that the scene itself opened, a
// terrain's first heights, a new prefab, the project's other scenes, which a rename may have
// changed, or the files of a level.
static bool restore_files(document *doc, const lost_work *work, orphaned_log *orphan) {
    const file_list *recovered = &work->files;
    ph_arena arena = {0};
    bool is_valid = true;
    for (uint32_t i = 0; any_unsaved(recovered) && i < work->levels.count; i++) {
        if (is_scene_path(work->levels.items[i]))
            document_get_level(doc, work->levels.items[i], NULL);
    }
    step_begin(doc);
    for (uint32_t i = 0; i < recovered->count; i++) {
        open_file *file = document_find(doc, recovered->items[i]->path);
        if (!file && recovered->items[i]->unsaved)
            file = heights_create_file(doc, recovered->items[i]->path);
        if (!file && recovered->items[i]->unsaved)
            file = document_open_other_scene(doc, recovered->items[i]->path);
        if (!file && recovered->items[i]->unsaved)
            file = document_recover_prefab_file(doc, recovered->items[i]->path);
        if (file) os_remove_temporary(document_get_path(doc, file->path, &arena));
        if (!recovered->items[i]->unsaved) continue;
        is_valid &= file != NULL;
        if (file) document_replace(doc, file, file_get_bytes(recovered->items[i]));
    }
    ph_arena_free(&arena);
    is_valid = is_valid &&
               (doc->open_step.splices.count == 0 || document_reload(doc, &(ph_error){0}) == PH_OK);
    if (!is_valid) {
        step_cancel(doc);
        return false;
    }
    for (uint32_t i = 0; i < recovered->count; i++) {
        open_file *file = document_find(doc, recovered->items[i]->path);
        if (!recovered->items[i]->unsaved || !file->unsaved ||
            has_same_content(&file->saved, &recovered->items[i]->saved))
            continue;
        file_set_saved(file, ph_buffer_bytes(&recovered->items[i]->saved));
        file->conflict = true;
    }
    if (doc->open_step.splices.count > 0) {
        names_append_swaps(&doc->open_step.name_swaps, &work->name_swaps, false);
        crash_log_adopt(&doc->unsaved_log, orphan);
        doc->needs_full_log = true;
    }
    const uint32_t unread_count = doc->names.unread.count;
    step_commit(doc, false);
    document_write_log(doc);
    doc->names.unread.count = unread_count; // the pending edits have followed them already
    return true;
}

// For changes that no longer load with the other files: writes their strings next to the log, for
// manual recovery.
static bool write_recovered_copies(const char *log_path, const file_list *recovered,
                                   ph_problems *problems, ph_arena *arena) {
    for (uint32_t i = 0; i < recovered->count; i++) {
        open_file *file = recovered->items[i];
        const char *slash = strrchr(file->path, '/');
        const char *path =
            ph_arena_format(arena, "%s-%u-%s", log_path, i, slash ? slash + 1 : file->path);
        if (!file->unsaved) continue;
        if (os_write_file(path, file_get_bytes(file), NULL) != PH_OK) return false;
        add_warning(
            problems, path,
            "this is unsaved work from an editor that was killed; it no longer fits the project");
    }
    return true;
}

typedef struct recovery_context {
    document *doc;
    ph_problems *problems;
} recovery_context;

// If several logs have unsaved changes, each open of the document recovers one.
static bool recover_log(void *context, orphaned_log *orphan) {
    const recovery_context *r = context;
    ph_arena arena = {0};
    lost_work recovered = {0};
    name_history *names = &r->doc->names;
    replay_batches(&orphan->batches, &recovered, &names->arena);
    bool can_delete = !any_unsaved(&recovered.files);
    if (orphan->matches_scene && !any_unsaved(&r->doc->files)) {
        if (restore_files(r->doc, &recovered, orphan)) {
            can_delete = !r->doc->unsaved_log.write_failed;
        } else {
            can_delete =
                write_recovered_copies(orphan->path, &recovered.files, r->problems, &arena);
            if (can_delete) names_append_swaps(&names->unread, &recovered.name_swaps, true);
        }
    }
    for (uint32_t i = 0; i < recovered.files.count; i++) file_free(recovered.files.items[i]);
    ARRAY_FREE(recovered.files);
    ARRAY_FREE(recovered.name_swaps);
    ARRAY_FREE(recovered.levels);
    ph_arena_free(&arena);
    return can_delete;
}

void unsaved_log_recover(document *doc, ph_problems *problems) {
    crash_log_recover(doc->unsaved_log.kind, ph_scene_project(doc->scene), recover_log,
                      &(recovery_context){doc, problems});
    document_retain_unsaved(doc);
    if (any_unsaved(&doc->files)) {
        add_warning(
            problems, ph_scene_project(doc->scene)->scene_file,
            "the unsaved work of an editor that was killed is back; save it, or undo to drop it");
    }
}
