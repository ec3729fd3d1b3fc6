// Undo and redo. Steps near the current one cache their scenes, which avoids a reload.
#include "workbench/document/document_internal.h"

#include <playhead/scene_structure.h>

enum { MAX_CACHED_SCENES = 64, MAX_CACHED_LOADS = 2, MAX_CACHED_BYTES = 256 << 20 };

static void splice_free(splice *s) {
    ph_buffer_free(&s->removed);
    ph_buffer_free(&s->inserted);
}

static void step_free(undo_step *step) {
    for (uint32_t i = 0; i < step->splices.count; i++) splice_free(&step->splices.items[i]);
    ARRAY_FREE(step->splices);
    ARRAY_FREE(step->name_swaps);
    file_version_list_free(&step->file_versions);
    ph_scene_release(step->scene);
    *step = (undo_step){0};
}

static void splice_apply(const splice *s, bool backwards) {
    const ph_buffer *out = backwards ? &s->inserted : &s->removed;
    file_splice(s->file, (span){s->offset, s->offset + out->size},
                ph_buffer_bytes(backwards ? &s->removed : &s->inserted));
}

static void step_apply(const undo_step *step, bool backwards) {
    const uint32_t count = step->splices.count;
    for (uint32_t i = 0; i < count; i++)
        splice_apply(&step->splices.items[backwards ? count - 1 - i : i], backwards);
}

void step_begin(document *doc) {
    doc->open_step = (undo_step){.scene = ph_scene_retain(doc->scene)};
}

void document_splice(document *doc, open_file *file, span removed, ph_bytes inserted) {
    splice s = {file, .offset = removed.start};
    block_text_read(&file->text, removed, &s.removed);
    ph_buffer_append(&s.inserted, inserted.data, inserted.size);
    if (!file->is_heights)
        s.line_delta =
            (int32_t)(count_newlines(inserted) - count_newlines(ph_buffer_bytes(&s.removed)));
    if (s.line_delta != 0) {
        const bool ends_within_line =
            removed.end > 0 && block_text_get_byte(&file->text, removed.end - 1) != '\n';
        s.first_moved_line =
            block_text_count_lines(&file->text, removed.end) + 1 + ends_within_line;
    }
    splice_apply(&s, false);
    ARRAY_PUSH(doc->open_step.splices, s);
}

span changed_span(ph_bytes old, ph_bytes updated, ph_bytes *inserted) {
    enum { BLOCK = 512 };
    const size_t shorter = PH_MIN(old.size, updated.size);
    size_t head = 0, tail = 0;
    while (head + BLOCK <= shorter && memcmp(old.data + head, updated.data + head, BLOCK) == 0)
        head += BLOCK;
    while (head < shorter && old.data[head] == updated.data[head]) head++;
    while (head + tail + BLOCK <= shorter &&
           memcmp(old.data + old.size - tail - BLOCK, updated.data + updated.size - tail - BLOCK,
                  BLOCK) == 0)
        tail += BLOCK;
    while (head + tail < shorter &&
           old.data[old.size - 1 - tail] == updated.data[updated.size - 1 - tail])
        tail++;
    *inserted =
        (ph_bytes){head > 0 ? updated.data + head : updated.data, updated.size - head - tail};
    return (span){head, old.size - tail};
}

void document_replace(document *doc, open_file *file, ph_bytes bytes) {
    ph_bytes inserted;
    const span removed = changed_span(file_get_bytes(file), bytes, &inserted);
    if (removed.end > removed.start || inserted.size > 0)
        document_splice(doc, file, removed, inserted);
}

void step_rewind(document *doc, step_position position) {
    doc->open_step.name_swaps.count = position.swap_count;
    while (doc->open_step.splices.count > position.splice_count) {
        splice *last = &doc->open_step.splices.items[--doc->open_step.splices.count];
        splice_apply(last, true);
        splice_free(last);
    }
}

void step_cancel(document *doc) {
    step_rewind(doc, (step_position){0});
    document_set_scene(doc, ph_scene_retain(doc->open_step.scene));
    step_free(&doc->open_step);
}

static void evict_distant_scenes(document *doc, int direction) {
    uint32_t loads = 0;
    size_t bytes = 0;
    uint32_t index = direction < 0 ? doc->undo_count - 1 : doc->undo_count;
    for (uint32_t distance = 0; index < doc->steps.count && distance <= MAX_CACHED_SCENES;
         distance++, index += direction) {
        undo_step *step = &doc->steps.items[index];
        loads += step->loaded;
        bytes += distance > 0 ? step->scene_bytes : 0;
        if (loads <= MAX_CACHED_LOADS && bytes <= MAX_CACHED_BYTES && distance < MAX_CACHED_SCENES)
            continue;
        ph_scene_release(step->scene);
        step->scene = NULL;
    }
}

void undo_stack_drop_scenes(document *doc) {
    for (uint32_t i = 0; i < doc->steps.count; i++) {
        ph_scene_release(doc->steps.items[i].scene);
        doc->steps.items[i].scene = NULL;
    }
}

// A drag rewrites the same range repeatedly, so only the last text is stored.
static void merge_splice(undo_step *step, splice s) {
    splice *last = &step->splices.items[step->splices.count - 1];
    if (last->file != s.file || last->offset != s.offset || last->inserted.size != s.removed.size) {
        ARRAY_PUSH(step->splices, s);
        return;
    }
    ph_buffer_free(&last->inserted);
    ph_buffer_free(&s.removed);
    last->inserted = s.inserted;
}

void step_commit(document *doc, bool merge) {
    undo_step *open = &doc->open_step;
    if (open->splices.count == 0 && open->file_versions.count == 0) {
        step_free(open);
        return;
    }
    open->scene_bytes = ph_scene_measure_unshared(open->scene, doc->scene);
    names_apply_swaps(&doc->names, &open->name_swaps, false);
    unsaved_log_add_step(doc, open, false);
    while (doc->steps.count > doc->undo_count) step_free(&doc->steps.items[--doc->steps.count]);
    if (merge && doc->may_merge) {
        undo_step *last = &doc->steps.items[doc->undo_count - 1];
        for (uint32_t i = 0; i < open->splices.count; i++)
            merge_splice(last, open->splices.items[i]);
        names_append_swaps(&last->name_swaps, &open->name_swaps, false);
        last->loaded |= open->loaded;
        last->scene_bytes = PH_MAX(last->scene_bytes, open->scene_bytes);
        open->splices.count = 0;
        step_free(open);
        return;
    }
    ARRAY_PUSH(doc->steps, *open);
    *open = (undo_step){0};
    doc->undo_count++;
    evict_distant_scenes(doc, -1);
}

static ph_status undo_or_redo(document *doc, bool backwards, ph_error *err) {
    undo_step *step = &doc->steps.items[doc->undo_count - backwards];
    if (file_versions_swap(doc, &step->file_versions, err) != PH_OK) return err->code;
    ph_scene *previous = ph_scene_retain(doc->scene);
    step_apply(step, backwards);
    if (step->scene) {
        document_set_scene(doc, step->scene);
    } else if (document_reload(doc, err) == PH_OK) {
        step->loaded = true;
    } else {
        // A file that the scene needs has been removed or changed since.
        step_apply(step, !backwards);
        ph_scene_release(previous);
        return err->code;
    }
    step->scene = previous;
    doc->undo_count += backwards ? -1 : 1;
    doc->may_merge = false;
    names_apply_swaps(&doc->names, &step->name_swaps, backwards);
    unsaved_log_add_step(doc, step, backwards);
    evict_distant_scenes(doc, backwards ? 1 : -1);
    return PH_OK;
}

bool document_can_undo(const document *doc) { return doc->undo_count > 0; }
bool document_can_redo(const document *doc) { return doc->undo_count < doc->steps.count; }

ph_status document_undo(document *doc, ph_error *err) {
    return document_can_undo(doc) ? undo_or_redo(doc, true, err) : PH_OK;
}

ph_status document_redo(document *doc, ph_error *err) {
    return document_can_redo(doc) ? undo_or_redo(doc, false, err) : PH_OK;
}

void undo_stack_free(document *doc) {
    for (uint32_t i = 0; i < doc->steps.count; i++) step_free(&doc->steps.items[i]);
    ARRAY_FREE(doc->steps);
    names_free(&doc->names);
}
