// Tells the host what the project's files have gained, and which of them have unsaved changes.
#include "workbench/play/play_internal.h"

#include <playhead/content.h>

void content_init(play *p) {
    ARRAY_PUSH(p->content.levels,
               ph_scene_retain(document_get_scene(p->workbench->editing.document)));
}

static bool scene_uses_file(const ph_scene *scene, const char *path) {
    uint32_t count;
    const char *const *files = ph_scene_files(scene, &count);
    while (count > 0 && !text_equal(files[count - 1], path)) count--;
    return count > 0;
}

static ph_value encode_heights(ph_bytes file, ph_arena *arena) {
    const uint32_t word_count = (uint32_t)(file.size / sizeof(uint32_t));
    ph_value *words = PH_ARENA_NEW(arena, ph_value, word_count);
    for (uint32_t i = 0; i < word_count; i++) {
        uint32_t word;
        memcpy(&word, file.data + i * sizeof word, sizeof word);
        words[i] = ph_value_integer(word);
    }
    return ph_value_array(words, word_count);
}

// Omits the scene that the play began in and its heights, which the host has and may be large.
ph_value content_collect_unsaved_texts(play *p, ph_arena *arena) {
    const document *doc = p->workbench->editing.document;
    const ph_scene *start = p->workbench->scene;
    ph_scene_release(p->content.texts_scene);
    p->content.texts_scene = ph_scene_retain(document_get_scene(doc));
    ph_value texts = ph_value_table(NULL, 0);
    const char *path;
    ph_bytes text;
    for (uint32_t cursor = 0; document_next_text(doc, &cursor, &path, &text);) {
        if (!document_differs_from_disk(doc, path)) continue;
        const bool is_toml = text_ends_with(path, ".toml");
        if (is_toml ? text_equal(path, ph_scene_project(start)->scene_file)
                    : scene_uses_file(start, path))
            continue;
        const ph_value copy =
            is_toml
                ? ph_value_text(
                      text.size > 0 ? ph_arena_text(arena, (const char *)text.data, text.size) : "")
                : encode_heights(text, arena);
        texts = table_with(arena, texts, (ph_member)MEMBER(path, copy));
    }
    return texts;
}

bool play_has_imported(const play *p, const char *file) {
    for (uint32_t i = 0; p && !text_ends_with(file, ".toml") && i < p->scenes.decoded.count; i++) {
        if (scene_uses_file(p->scenes.decoded.items[i], file)) return true;
    }
    return false;
}

void play_note_file_change(play *p) {
    if (p) p->content.has_changed_files = true;
}

static bool contains_target(const edit_list *edits, const char *target) {
    for (uint32_t i = 0; i < edits->count; i++) {
        if (text_equal(edits->items[i].target, target)) return true;
    }
    return false;
}

// Several levels may report the same shared content, which is queued once.
static void queue_batch(content_queue *queue, const ph_scene *before, const ph_scene *after,
                        bool is_shared, edit_list *added) {
    if (before == after) return;
    uint32_t count;
    const ph_edit *found = ph_scene_list_additions(before, after, is_shared, &queue->arena, &count);
    const uint32_t first = added->count;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_shared || !contains_target(added, found[i].target)) ARRAY_PUSH(*added, found[i]);
    }
    if (added->count == first) return;
    const char *level = ph_arena_format(&queue->arena, "%s", ph_scene_project(after)->scene_file);
    const edit_span creations = {added->items + first, added->count - first};
    ARRAY_PUSH(queue->batches,
               (content_batch){is_shared ? NULL : level, copy_edits(&queue->arena, creations)});
}

// Replaces `*level` with the document's version, if that loads. Returns the former.
static ph_scene *advance_level(const play *p, ph_scene **level) {
    ph_scene *former = *level;
    const ph_scene *current = document_get_level(p->workbench->editing.document,
                                                 ph_scene_project(former)->scene_file, NULL);
    *level = ph_scene_retain(current ? current : former);
    return former;
}

// The level's files may have gained something since the host read them.
void content_watch_level(play *p, const ph_scene *played) {
    content_queue *queue = &p->content;
    document_open_level(p->workbench->editing.document, played);
    ph_scene *level = ph_scene_retain(played);
    ph_scene_release(advance_level(p, &level));
    ARRAY_PUSH(queue->levels, level);
    edit_list added = {0};
    if (!p->replay) queue_batch(queue, played, level, false, &added);
    ARRAY_FREE(added);
    file_watch_sync_directories(p->workbench);
}

void play_begin_file_changes(play *p) {
    content_queue *queue = &p->content;
    for (uint32_t i = 0; i < queue->levels.count; i++)
        ph_scene_release(advance_level(p, &queue->levels.items[i]));
}

// A new prefab may name a level's materials, so it may be valid in only one level, and the shared
// content comes last.
edit_span play_add_content(play *p, bool has_changed_assets, ph_arena *arena) {
    content_queue *queue = &p->content;
    ph_scene **levels = queue->levels.items;
    ph_scene **former = PH_ARENA_NEW(arena, ph_scene *, queue->levels.count);
    edit_list added = {0};
    for (uint32_t i = 0; i < queue->levels.count; i++) {
        former[i] = advance_level(p, &levels[i]);
        queue_batch(queue, former[i], levels[i], false, &added);
        if (has_changed_assets) play_reload_assets(p, levels[i]);
    }
    for (uint32_t i = 0; i < queue->levels.count; i++) {
        queue_batch(queue, former[i], levels[i], true, &added);
        ph_scene_release(former[i]);
    }
    return finish_edit_list(&added, arena);
}

void content_update(play *p) {
    content_queue *queue = &p->content;
    if (p->operation != OPERATION_NONE) return;
    const bool has_batch = queue->sent_count < queue->batches.count;
    if (!has_batch && !queue->has_changed_files &&
        queue->texts_scene == document_get_scene(p->workbench->editing.document))
        return;
    if (!has_batch) ARRAY_PUSH(queue->batches, (content_batch){0});
    queue->has_changed_files = false;
    const content_batch *batch = &queue->batches.items[queue->sent_count];
    ph_arena arena = {0};
    const ph_member members[] = {MEMBER("level", text_or_null(batch->level)),
                                 MEMBER("unsaved", content_collect_unsaved_texts(p, &arena))};
    p->operation = OPERATION_CONTENT;
    supervisor_request(p->supervisor, &(host_request){REQUEST_ADD_CONTENT,
                                                      ph_value_table(members, PH_COUNT(members)),
                                                      batch->creations});
    ph_arena_free(&arena);
}

void content_finish(play *p, const host_reply *reply) {
    content_queue *queue = &p->content;
    if (reply && reply->error.code != PH_OK)
        log_error(&p->workbench->log, PH_FROM_FILES, PH_WARNING, &reply->error);
    p->status->revision += queue->batches.items[queue->sent_count].creations.count > 0;
    p->workbench->has_changed = true;
    if (++queue->sent_count < queue->batches.count) return;
    queue->sent_count = queue->batches.count = 0;
    ph_arena_reset(&queue->arena);
}

void content_free(content_queue *queue) {
    for (uint32_t i = 0; i < queue->levels.count; i++) ph_scene_release(queue->levels.items[i]);
    ARRAY_FREE(queue->levels);
    ARRAY_FREE(queue->batches);
    ph_scene_release(queue->texts_scene);
    ph_arena_free(&queue->arena);
}
