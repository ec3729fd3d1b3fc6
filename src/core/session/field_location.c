// Maps a target and a key to extents of the store, and those to addresses.
#include "core/session/field_location.h"

#include "base/target_syntax.h"
#include "core/reflect/field.h"
#include "core/scene/builtin_components.h"
#include "core/scene/target_lookup.h"
#include "core/session/session_state.h"
#include "core/world/world_runtime.h"

#include <playhead/references.h>

typedef struct locator {
    ph_world *world;
    ph_arena *arena;
    ARRAY(field_extent) extents;
    bool is_complete;
} locator;

static field_extent make_extent(const locator *l, extent_role role, uint32_t column, uint32_t row) {
    const store *s = &l->world->tables.store;
    return (field_extent){.role = role,
                          .column = column,
                          .row = store_find(s, column, row),
                          .bytes.size = s->columns.items[column]->row_size};
}

static void add_row(locator *l, extent_role role, uint32_t column, uint32_t row) {
    ARRAY_PUSH(l->extents, make_extent(l, role, column, row));
}

// The field that the longest prefix of a key names.
typedef struct key_match {
    reflect_location location;
    const char *rest; // of the key, such as an index into a list or a vector
} key_match;

static key_match match_key(const locator *l, const ph_type *type, const char *key) {
    char *prefix = ph_arena_text(l->arena, key, strlen(key));
    key_match match;
    while (reflect_find(type, prefix, &match.location, NULL) != PH_OK) {
        char *dot = strrchr(prefix, '.');
        *(dot ? dot : prefix) = '\0';
    }
    match.rest = key + strlen(prefix);
    match.rest += *match.rest == '.';
    if (match.location.parameter) match.rest = key + (match.location.parameter - prefix);
    return match;
}

static byte_range get_matched_bytes(const key_match *match) {
    const ph_field *field = &match->location.field;
    const bool has_axes = field->type->kind == PH_KIND_VECTOR || field->type->kind == PH_KIND_COLOR;
    const uint32_t axis = (uint32_t)(match->rest[0] - '0');
    if (has_axes && !field_is_sequence(field) && axis < type_component_count(field->type))
        return (byte_range){match->location.offset + axis * (uint32_t)sizeof(float), sizeof(float)};
    return (byte_range){match->location.offset, field_get_size(field)};
}

// Whether a value of `type` shows data outside its bytes that a tick may change.
static bool has_indirection(const ph_type *type) {
    bool found = type->kind == PH_KIND_OBJECT;
    for (uint32_t i = 0; !found && i < type->field_count; i++)
        found = type->fields[i].is_list || has_indirection(type->fields[i].type);
    return found;
}

// `extent` is the row that holds `list`, and `key` is "" or starts with an index.
static void add_list(locator *l, field_extent extent, reflect_location list, const char *key) {
    const ph_type *item = list.field.type;
    extent.role = EXTENT_LIST;
    extent.bytes = (byte_range){list.offset, sizeof(ph_list)};
    extent.list_column = tables_find_column(&l->world->tables, item, COLUMN_LISTS);
    extent.item_size = item->size;
    if (key[0]) {
        char *end;
        const uint32_t index = (uint32_t)strtoul(key, &end, 10);
        const key_match match = match_key(l, item, end + (*end == '.'));
        extent.item_bytes = get_matched_bytes(&match);
        extent.item_bytes.offset += index * item->size;
    }
    l->is_complete &= !has_indirection(item);
    ARRAY_PUSH(l->extents, extent);
}

static void add_nested_lists(locator *l, field_extent extent, reflect_location outer) {
    const ph_type *type = outer.field.type;
    l->is_complete &= type->kind != PH_KIND_OBJECT;
    if (outer.field.is_list) {
        add_list(l, extent, outer, "");
        return;
    }
    for (uint32_t element = 0; element < field_element_count(&outer.field); element++) {
        for (const ph_field *f = type->fields; f && f != type->fields + type->field_count; f++)
            add_nested_lists(
                l, extent,
                (reflect_location){.field = *f,
                                   .offset = outer.offset + element * type->size + f->offset});
    }
}

static void add_field(locator *l, uint32_t column, uint32_t row, const char *key) {
    field_extent extent = make_extent(l, EXTENT_VALUE, column, row);
    const key_match match = match_key(l, world_get_type(l->world, column), key);
    if (match.location.field.is_list) {
        add_list(l, extent, match.location, match.rest);
        return;
    }
    // A key that names no field is computed, perhaps from other rows.
    l->is_complete &= !match.rest[0] || match.location.field.type->kind != PH_KIND_STRUCT;
    extent.bytes = get_matched_bytes(&match);
    ARRAY_PUSH(l->extents, extent);
    add_nested_lists(l, extent, match.location);
}

static void add_component_field(locator *l, uint32_t column, uint32_t slot, const char *key) {
    const bool is_flag = text_equal(key, "enabled");
    add_row(l, is_flag || !key[0] ? EXTENT_VALUE : EXTENT_GUARD, column + 1, slot);
    if (!is_flag) add_field(l, column, slot, key);
}

static void add_transform(locator *l, uint32_t slot) {
    add_row(l, EXTENT_VALUE, COLUMN_POSITION, slot);
    add_row(l, EXTENT_VALUE, COLUMN_ROTATION, slot);
    add_row(l, EXTENT_VALUE, COLUMN_SCALE, slot);
    add_row(l, EXTENT_VALUE, COLUMN_PARENT, slot);
}

static void add_world_position(locator *l, uint32_t slot, const char *axis) {
    const tables *t = &l->world->tables;
    uint32_t ancestor = tables_get_parent(t, slot);
    add_field(l, COLUMN_POSITION, slot, ancestor == NO_SLOT ? axis : "");
    add_row(l, EXTENT_VALUE, COLUMN_PARENT, slot);
    for (; ancestor != NO_SLOT; ancestor = tables_get_parent(t, ancestor))
        add_transform(l, ancestor);
}

static void add_whole_object(locator *l, uint32_t slot, uint32_t first_column) {
    const store *s = &l->world->tables.store;
    if (first_column == 0) {
        add_transform(l, slot);
        add_row(l, EXTENT_VALUE, COLUMN_LOOK, slot);
        add_row(l, EXTENT_VALUE, COLUMN_PARAMETERS, slot);
    }
    for (uint32_t column = first_column; column + 1 < s->columns.count; column++) {
        if (s->columns.items[column + 1]->role == COLUMN_FLAGS &&
            tables_get_flags(&l->world->tables, column, slot))
            add_component_field(l, column, slot, "");
    }
    l->is_complete = false;
}

// Returns the first part of `key`.
static const char *split_key(const locator *l, const char *key, const char **rest) {
    const size_t length = strcspn(key, ".");
    *rest = key + length + (key[length] == '.');
    return ph_arena_text(l->arena, key, length);
}

static void add_user_component_field(locator *l, uint32_t slot, const char *key) {
    const char *inner;
    const uint32_t column = world_find_component(l->world, split_key(l, key, &inner), NULL);
    if (column == NO_COLUMN) {
        add_whole_object(l, slot, FIXED_COLUMN_COUNT);
    } else {
        add_component_field(l, column, slot, inner);
    }
}

static void add_object_field(locator *l, uint32_t slot, const char *key) {
    const char *inner, *head = split_key(l, key, &inner);
    const bool is_label = text_equal(head, "name") || text_equal(head, "tags");
    add_row(l, EXTENT_GUARD, COLUMN_RECORD, slot);
    add_row(l, is_label ? EXTENT_VALUE : EXTENT_GUARD, COLUMN_LABEL, slot);
    const component_descriptor *component = component_find(key, NULL);
    if (component) {
        add_component_field(l, component->column, slot, inner);
    } else if (text_equal(head, "components")) {
        add_user_component_field(l, slot, inner);
    } else if (text_equal(head, "position")) {
        add_world_position(l, slot, inner);
    } else if (text_equal(head, "at")) {
        add_field(l, COLUMN_POSITION, slot, inner);
    } else if (text_equal(head, "scale")) {
        add_field(l, COLUMN_SCALE, slot, inner);
    } else if (text_equal(head, "parameters")) {
        add_field(l, COLUMN_PARAMETERS, slot, inner);
    } else if (text_equal(head, "rotate")) {
        add_row(l, EXTENT_VALUE, COLUMN_ROTATION, slot);
        add_row(l, EXTENT_VALUE, COLUMN_ANGLES, slot);
    } else if (text_equal(key, "parent")) {
        add_row(l, EXTENT_VALUE, COLUMN_PARENT, slot);
        l->is_complete = false; // the parent may be renamed
    } else if (!key[0]) {
        add_whole_object(l, slot, 0);
    } else if (!is_label) {
        add_field(l, COLUMN_LOOK, slot, key);
    }
}

// Returns false if the target is not in the tables.
static bool add_target_field(locator *l, const char *target, const char *key) {
    ph_error err;
    if (storage_find_accessors(l->world, target)) return false;
    if (world_is_state_target(target)) {
        const uint32_t column = world_find_state_column(l->world, target, &err);
        if (column != NO_COLUMN) add_field(l, column, 0, key);
        return column != NO_COLUMN;
    }
    resolved_target found;
    if (resolve_target(&l->world->tables, target, &found, &err) != PH_OK) return false;
    if (found.id == SECTION_OBJECT) {
        add_object_field(l, found.row, ph_game_migrate_key(l->world->game, key, l->arena));
        return true;
    }
    const uint32_t column = section_get_column(found.section);
    if (found.section->form != FORM_SINGLE) add_row(l, EXTENT_GUARD, column - 1, found.row);
    // A tunable's keys are not those of its row.
    add_field(l, column, found.row, found.id == SECTION_TUNABLE ? "" : key);
    return true;
}

const ph_field_location *ph_session_locate_field(ph_session *session, const char *target,
                                                 const char *key, ph_arena *arena) {
    locator l = {session->play.world, arena, .is_complete = true};
    const bool is_found = l.world && add_target_field(&l, target, key);
    field_extent *extents = PH_ARENA_NEW(arena, field_extent, l.extents.count);
    for (uint32_t i = 0; i < l.extents.count; i++) extents[i] = l.extents.items[i];
    ph_field_location *location = PH_ARENA_NEW(arena, ph_field_location, 1);
    *location = (ph_field_location){extents, l.extents.count, is_found && l.is_complete};
    ARRAY_FREE(l.extents);
    return location;
}

const ph_field_location *ph_locate_memory(const ph_bytes *parts, uint32_t count, bool is_complete,
                                          ph_arena *arena) {
    field_extent *extents = PH_ARENA_NEW(arena, field_extent, count);
    for (uint32_t i = 0; i < count; i++)
        extents[i] = (field_extent){.role = EXTENT_MEMORY, .memory = parts[i]};
    ph_field_location *location = PH_ARENA_NEW(arena, ph_field_location, 1);
    *location = (ph_field_location){extents, count, is_complete};
    return location;
}

// Addresses. These run between any two instructions of the store's code, when a column or a chunk
// may be back in its pool. The pool overwrites only members that are not read here.

#define UNINSTRUMENTED __attribute__((no_sanitize_address))

typedef struct field_visitor {
    const store *store;
    ph_memory_visitor *visit;
    void *context;
} field_visitor;

// Returns NULL for an all-zero chunk.
UNINSTRUMENTED static const uint8_t *visit_chunk_path(const field_visitor *v, uint32_t column,
                                                      uint32_t index) {
    store_column *const *slot = &v->store->columns.items[column];
    const store_column *c = *slot;
    v->visit(v->context, (const void *)slot, sizeof(store_column *), false);
    v->visit(v->context, &c->chunk_count, sizeof c->chunk_count, false);
    if (index >= c->chunk_count) return NULL;
    v->visit(v->context, (const void *)&c->chunks[index], sizeof(store_chunk *), false);
    return c->chunks[index] ? c->chunks[index]->data : NULL;
}

UNINSTRUMENTED static void visit_list(const field_visitor *v, const field_extent *extent,
                                      const ph_list *list) {
    if (list) v->visit(v->context, list, sizeof *list, false);
    const uint8_t *data =
        list && list->id ? visit_chunk_path(v, extent->list_column, list->id) : NULL;
    const uint32_t *count = (const uint32_t *)data; // the first member of a list's header
    const uint32_t size = count ? *count * extent->item_size : 0;
    const bool is_whole = extent->item_bytes.size == 0;
    const byte_range bytes = is_whole ? (byte_range){0, size} : extent->item_bytes;
    v->visit(v->context, count, sizeof *count, is_whole);
    if (bytes.offset < size)
        v->visit(v->context, data + STORE_LIST_HEADER + bytes.offset, bytes.size, true);
}

UNINSTRUMENTED bool ph_session_visit_field(const ph_session *session,
                                           const ph_field_location *location,
                                           ph_memory_visitor *visit, void *context) {
    if (session->play.is_changing_level) return false;
    const field_visitor v = {&session->play.world->tables.store, visit, context};
    for (uint32_t i = 0; i < location->extent_count; i++) {
        const field_extent *extent = &location->extents[i];
        if (extent->role == EXTENT_MEMORY)
            visit(context, extent->memory.data, extent->memory.size, true);
        if (extent->role == EXTENT_MEMORY || extent->role == EXTENT_GUARD) continue;
        const uint8_t *data = visit_chunk_path(&v, extent->column, extent->row.index);
        if (data) data += extent->row.offset + extent->bytes.offset;
        if (extent->role == EXTENT_LIST) {
            visit_list(&v, extent, (const ph_list *)data);
        } else {
            visit(context, data, extent->bytes.size, true);
        }
    }
    return true;
}
