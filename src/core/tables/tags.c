// An object's tags are one string, which its label refers to.
#include "core/tables/authored_labels.h"

#include "base/strings.h"

static const char *get_tags(const tables *t, uint32_t slot) {
    return tables_get_text(t, TABLES_READ(t, COLUMN_LABEL, object_label, slot)->tags);
}

static const char *find_tag(const char *tags, const char *tag) {
    const size_t length = strlen(tag);
    for (const char *end; (end = strchr(tags, '\n')) != NULL; tags = end + 1) {
        if ((size_t)(end - tags) == length && memcmp(tags, tag, length) == 0) return tags;
    }
    return NULL;
}

bool tables_has_tag(const tables *t, uint32_t slot, const char *tag) {
    return find_tag(get_tags(t, slot), tag) != NULL;
}

ph_status tables_check_tag(const char *tag, ph_error *err) {
    if (tag[0] && !strchr(tag, '\n')) return PH_OK;
    return ph_error_set(err, PH_MALFORMED, "a tag can't be empty or hold a line break");
}

ph_status tags_add(char tags[static MAX_TEXT_BYTES + 1], const char *tag, ph_error *err) {
    if (tables_check_tag(tag, err) != PH_OK) return PH_MALFORMED;
    if (find_tag(tags, tag)) return PH_OK;
    if (strlen(tags) + strlen(tag) + 1 > MAX_TEXT_BYTES) {
        return ph_error_set(err, PH_TOO_BIG, "an object's tags take at most %d bytes",
                            MAX_TEXT_BYTES);
    }
    text_append(tags, MAX_TEXT_BYTES + 1, "%s\n", tag);
    return PH_OK;
}

ph_status tables_set_tag(tables *t, uint32_t slot, const char *tag, bool on, ph_error *err) {
    if (tables_check_tag(tag, err) != PH_OK) return PH_MALFORMED;
    const char *tags = get_tags(t, slot);
    const char *found = find_tag(tags, tag);
    if ((found != NULL) == on) return PH_OK;
    char changed[MAX_TEXT_BYTES + 1];
    if (found) {
        text_format(changed, sizeof changed, "%.*s%s", (int)(found - tags), tags,
                    found + strlen(tag) + 1);
    } else {
        TEXT_COPY(changed, tags);
        if (tags_add(changed, tag, err) != PH_OK) return PH_TOO_BIG;
    }
    const ph_text text = tables_intern(t, changed);
    TABLES_WRITE(t, COLUMN_LABEL, object_label, slot)->tags = text;
    return PH_OK;
}

ph_value tables_get_tags(const tables *t, uint32_t slot, ph_arena *arena) {
    const char *tags = get_tags(t, slot);
    uint32_t count = 0;
    for (const char *c = tags; *c; c++) count += *c == '\n';
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) {
        const size_t length = strcspn(tags, "\n");
        items[i] = ph_value_text(ph_arena_text(arena, tags, length));
        tags += length + 1;
    }
    return ph_value_array(items, count);
}
