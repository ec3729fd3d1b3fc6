#include "core/tables/authored_labels.h"

#include "base/strings.h"
#include "core/tables/tables_internal.h"

static object_label read_label(const tables *t, uint32_t slot) {
    return *TABLES_READ(t, COLUMN_LABEL, object_label, slot);
}

static const char *get_optional_text(const tables *t, ph_text text) {
    return text.id ? tables_get_text(t, text) : NULL;
}

label_texts labels_get(const tables *t, uint32_t slot) {
    const object_label label = read_label(t, slot);
    return (label_texts){tables_get_text(t, label.name), get_optional_text(t, label.id),
                         get_optional_text(t, label.tags)};
}

// Returns the offset after the strings of the slots before `slot`.
static uint32_t get_end_offset(const tables *t, uint32_t slot) {
    // A slot has no label if its name was invalid.
    while (slot-- > 0) {
        const object_label label = read_label(t, slot);
        const ph_text last = {PH_MAX(label.name.id, PH_MAX(label.id.id, label.tags.id))};
        if (last.id) return last.id + (uint32_t)strlen(tables_get_text(t, last)) + 1;
    }
    return TEXT_BLOCK_SIZE + 1;
}

static void clear_block_from(tables *t, uint32_t offset) {
    const uint32_t start = offset % TEXT_BLOCK_SIZE;
    store_chunk *block = store_open_chunk(&t->store, COLUMN_TEXT, offset / TEXT_BLOCK_SIZE);
    memset(block->data + start, 0, TEXT_BLOCK_SIZE - start);
}

static ph_text write_optional_text(tables *t, uint32_t *offset, const char *text) {
    return text && text[0] ? texts_write(t, offset, text) : (ph_text){0};
}

// Writes the labels of consecutive slots.
typedef struct label_writer {
    tables *tables;
    uint32_t slot;
    uint32_t end_offset; // of the strings before `slot`
} label_writer;

static label_writer create_writer(tables *t, uint32_t slot) {
    return (label_writer){t, slot, get_end_offset(t, slot)};
}

static uint32_t get_start_offset(const label_writer *w) {
    const bool starts_page = w->slot > 0 && w->slot % PH_PAGE_SIZE == 0;
    return starts_page ? texts_skip_block(w->end_offset) : w->end_offset;
}

// Consecutive objects share equal tags, which a search by tag then compares once.
static void write_label(label_writer *w, label_texts texts) {
    tables *t = w->tables;
    const ph_text previous_tags =
        texts.tags && w->slot % PH_PAGE_SIZE ? read_label(t, w->slot - 1).tags : (ph_text){0};
    const bool shares_tags =
        previous_tags.id && text_equal(texts.tags, tables_get_text(t, previous_tags));
    w->end_offset = get_start_offset(w);
    object_label label = {.name = texts_write(t, &w->end_offset, texts.name)};
    label.id = write_optional_text(t, &w->end_offset, texts.id);
    label.tags = shares_tags ? previous_tags : write_optional_text(t, &w->end_offset, texts.tags);
    *TABLES_WRITE(t, COLUMN_LABEL, object_label, w->slot) = label;
    w->slot++;
}

static void index_label(tables *t, uint32_t slot) {
    names_insert_label(t, SPACE_OBJECT, slot);
    if (read_label(t, slot).id.id) names_insert_label(t, SPACE_OBJECT + 1, slot);
}

void labels_unindex(tables *t, const tables *before, uint32_t slot) {
    const label_texts texts = labels_get(before, slot);
    names_remove(t, SPACE_OBJECT, texts.name);
    if (texts.id) names_remove(t, SPACE_OBJECT + 1, texts.id);
}

ph_status labels_append(tables *t, uint32_t slot, label_texts texts, ph_error *err) {
    const ph_status status = names_check(t, SPACE_OBJECT, "object", slot,
                                         (const char *[]){texts.name, texts.id}, true, err);
    if (status != PH_OK) return status;
    label_writer writer = create_writer(t, slot);
    write_label(&writer, texts);
    index_label(t, slot);
    return PH_OK;
}

static void clear_unused_blocks(tables *t, const tables *before) {
    const uint32_t old_end = get_end_offset(before, tables_slot_count(before));
    for (uint32_t offset = get_end_offset(t, tables_slot_count(t));
         (offset = texts_skip_block(offset)) < old_end;)
        clear_block_from(t, offset);
}

void labels_replace(tables *t, const tables *before, slot_range slots, const label_texts *texts) {
    for (uint32_t i = 0; i < slots.count; i++) labels_unindex(t, before, slots.first + i);
    label_writer writer = create_writer(t, slots.first);
    clear_block_from(t, writer.end_offset);
    for (uint32_t i = 0; i < slots.count; i++) write_label(&writer, texts[i]);
    // The remaining pages are unchanged once one starts at its previous offset.
    while (writer.slot < tables_slot_count(t) &&
           (writer.slot % PH_PAGE_SIZE ||
            get_start_offset(&writer) != read_label(before, writer.slot).name.id))
        write_label(&writer, labels_get(before, writer.slot));
    if (writer.slot == tables_slot_count(t)) clear_unused_blocks(t, before);
    for (uint32_t i = 0; i < slots.count; i++) index_label(t, slots.first + i);
}

void labels_renumber(tables *t, const tables *before, const slot_map *map) {
    label_writer writer = create_writer(t, map->first);
    clear_block_from(t, writer.end_offset);
    for (uint32_t slot = map->first; slot < tables_slot_count(before); slot++) {
        if (slot_map_apply(map, slot) != NO_SLOT) write_label(&writer, labels_get(before, slot));
    }
    clear_unused_blocks(t, before);
}
