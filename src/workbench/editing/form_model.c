#include "workbench/editing/form_model.h"

#include "base/field_shape.h"
#include "base/file_kinds.h"
#include "base/integer_values.h"
#include "base/strings.h"
#include "base/value_literals.h"

#include <playhead/builtin.h>
#include <playhead/look.h>
#include <playhead/parts.h>
#include <playhead/shader.h>

#include <float.h>

enum { MAX_VISIBLE_ITEMS = 64, MAX_ROW_MEMBERS = 16 };

// An array item is set through its whole array, so it has the array's `key` and a `path` into its
// value.
typedef struct row_location {
    const char *target; // NULL: the form's targets
    const char *key, *path, *label;
    uint32_t depth;
    bool is_read_only;     // during play
    const char *file_kind; // of the path that a text holds, or NULL
    ph_value suggested;    // for a key that may be absent: the value that adding it writes
} row_location;

typedef struct row_builder {
    ph_member members[MAX_ROW_MEMBERS];
    uint32_t count;
} row_builder;

static void add_row_member(row_builder *row, const char *key, ph_value value) {
    if (value.kind != PH_VALUE_NONE) row->members[row->count++] = (ph_member)MEMBER(key, value);
}

static bool has_word(const char *list, const char *word) {
    char spaced[64];
    text_format(spaced, sizeof spaced, " %s ", word);
    return strstr(list, spaced) != NULL;
}

static ph_value get_initial_value(const ph_field *field, ph_arena *arena);

typedef ARRAY(ph_member) member_list;

static void add_initial_members(const ph_type *type, member_list *members, ph_arena *arena) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field->flags & PH_RUNTIME) continue;
        if (field->flags & PH_INLINE) {
            add_initial_members(field->type, members, arena);
            continue;
        }
        const ph_member member = MEMBER(field->key, get_initial_value(field, arena));
        if (member.value.kind != PH_VALUE_NONE) ARRAY_PUSH(*members, member);
    }
}

ph_value form_create_initial_table(const ph_type *type, ph_arena *arena) {
    member_list members = {0};
    add_initial_members(type, &members, arena);
    const ph_value table = table_create(arena, members.items, members.count);
    ARRAY_FREE(members);
    return table;
}

static ph_value get_initial_value(const ph_field *field, ph_arena *arena) {
    const ph_type *type = field->type;
    const double *initial = field->initial;
    if (field_is_sequence(field)) {
        const ph_field element = field_get_item(field);
        const uint32_t length = field_get_length(field);
        ph_value *items = PH_ARENA_NEW(arena, ph_value, length);
        for (uint32_t i = 0; i < length; i++) {
            items[i] = i == 0 ? get_initial_value(&element, arena) : items[0];
        }
        return ph_value_array(items, length);
    }
    switch (type->kind) {
    case PH_KIND_BOOL: return ph_value_bool(initial[0] != 0);
    case PH_KIND_INT:
    case PH_KIND_UINT: return integer_to_value(type, integer_from_number(initial[0]), arena);
    case PH_KIND_FLOAT: return ph_value_number(initial[0]);
    case PH_KIND_VECTOR:
    case PH_KIND_COLOR:
    case PH_KIND_ROTATION: {
        const float axes[] = {(float)initial[0], (float)initial[1], (float)initial[2],
                              (float)initial[3]};
        return ph_value_floats(arena, axes,
                               type->kind == PH_KIND_ROTATION ? 3 : type->size / sizeof(float));
    }
    case PH_KIND_ENUM: return ph_value_text(type->options[(uint32_t)initial[0]]);
    case PH_KIND_CHAR:
    case PH_KIND_TEXT: return ph_value_text(field->initial_text ? field->initial_text : "");
    case PH_KIND_OBJECT:
    case PH_KIND_REFERENCE: return (ph_value){0};
    case PH_KIND_STRUCT: break;
    }
    return form_create_initial_table(type, arena);
}

static const char *get_kind_name(const ph_field *field) {
    static const char *const names[] = {
        [PH_KIND_BOOL] = "bool",       [PH_KIND_INT] = "integer",   [PH_KIND_UINT] = "integer",
        [PH_KIND_FLOAT] = "number",    [PH_KIND_VECTOR] = "vector", [PH_KIND_COLOR] = "color",
        [PH_KIND_ROTATION] = "vector", [PH_KIND_ENUM] = "option",   [PH_KIND_CHAR] = "text",
        [PH_KIND_TEXT] = "text",       [PH_KIND_OBJECT] = "name",   [PH_KIND_REFERENCE] = "name",
        [PH_KIND_STRUCT] = "table"};
    if (field_is_sequence(field)) return field->is_list ? "list" : "array";
    return names[field->type->kind];
}

// The type of a reference to a material is ph_material_id, and so on.
static ph_value get_reference_kind(const ph_type *type, ph_arena *arena) {
    if (type->kind == PH_KIND_OBJECT) return ph_value_text("object");
    if (type->kind != PH_KIND_REFERENCE) return (ph_value){0};
    return ph_value_text(
        ph_arena_text(arena, type->name + strlen("ph_"), strlen(type->name) - strlen("ph__id")));
}

static ph_value get_options(const ph_type *type, ph_arena *arena) {
    if (type->kind != PH_KIND_ENUM) return (ph_value){0};
    return texts_value(type->options, type->option_count, arena);
}

static ph_value make_bound(bool is_bounded, double number) {
    return is_bounded && fabs(number) < (double)FLT_MAX ? ph_value_number(number) : (ph_value){0};
}

static void add_element_metadata(row_builder *row, const ph_field *field, ph_arena *arena) {
    const ph_type *type = field->type;
    const ph_range range = field->range;
    add_row_member(row, "unit", text_or_null(type->kind == PH_KIND_ROTATION ? "°" : field->unit));
    add_row_member(row, range.excludes_min ? "above" : "min",
                   make_bound(range.bounded || type->kind == PH_KIND_UINT, range.min));
    add_row_member(row, "max", make_bound(range.bounded, range.max));
    add_row_member(row, "options", get_options(type, arena));
    add_row_member(row, "refers_to", get_reference_kind(type, arena));
}

// Returns the kind of file that a built-in text field names, or NULL.
static const char *find_file_kind(const ph_type *owner, const ph_field *field) {
    if (owner == &ph_type_ph_sound && text_equal(field->key, "file")) return "sound";
    const bool is_text = field->type == &ph_type_ph_text &&
                         (owner == &ph_type_ph_material || owner == &ph_type_ph_finish);
    for (uint32_t i = 0; is_text && i < ph_type_project_file_kind.option_count; i++) {
        if (strstr(field->key, ph_type_project_file_kind.options[i]))
            return ph_type_project_file_kind.options[i];
    }
    return NULL;
}

static void add_row(form *f, row_location location, const ph_field *field, const ph_value *values,
                    uint32_t count) {
    row_builder row = {0};
    add_row_member(&row, "target", text_or_null(location.target));
    add_row_member(&row, "key", ph_value_text(location.key));
    add_row_member(&row, "path", text_or_null(location.path));
    add_row_member(&row, "label", ph_value_text(location.label));
    add_row_member(&row, "depth", ph_value_integer(location.depth));
    add_row_member(&row, "kind", ph_value_text(location.file_kind ? "name" : get_kind_name(field)));
    add_row_member(&row, "refers_to", text_or_null(location.file_kind));
    add_row_member(&row, "live", ph_value_bool(!location.is_read_only));
    const ph_field element = field_get_item(field);
    if (field->is_list) add_row_member(&row, "item", get_initial_value(&element, f->arena));
    if (field->is_list)
        add_row_member(&row, "refers_to", get_reference_kind(field->type, f->arena));
    if (!field_is_sequence(field)) add_element_metadata(&row, field, f->arena);
    if (!(field->flags & PH_REQUIRED))
        add_row_member(&row, "initial", get_initial_value(field, f->arena));
    add_row_member(&row, "suggested", location.suggested);
    add_row_member(&row, "values", ph_value_array(values, count));
    ARRAY_PUSH(f->rows, table_create(f->arena, row.members, row.count));
}

static void add_field(form *f, row_location location, const ph_field *field, const ph_value *values,
                      uint32_t count);

static const char *join_key(ph_arena *arena, const char *before, const char *key) {
    return ph_arena_format(arena, "%s%s%s", before, before[0] ? "." : "", key);
}

// Returns the value at `key` in each of `parents`, or the field's initial value.
static const ph_value *get_values_at(const ph_value *parents, uint32_t count, const char *key,
                                     const ph_field *field, ph_arena *arena) {
    ph_value *parts = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) {
        const ph_value *part = ph_value_at(&parents[i], key);
        parts[i] = part ? *part : get_initial_value(field, arena);
    }
    return parts;
}

static void add_members(form *f, row_location owner, const ph_type *type, const ph_value *tables,
                        uint32_t count) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field->flags & PH_RUNTIME || !ph_key_applies(type, field->key, &tables[count - 1]))
            continue;
        if (field->type == &ph_type_ph_parameters) continue; // see parameter_rows.h
        if (f->only && owner.depth == 0 && !has_word(f->only, field->key)) continue;
        if (f->except && owner.depth == 0 && has_word(f->except, field->key)) continue;
        if (field->flags & PH_INLINE) {
            add_members(f, owner, field->type, tables, count);
            continue;
        }
        row_location location = owner;
        location.label = field->key;
        location.file_kind = find_file_kind(type, field);
        location.is_read_only |= (field->flags & PH_NOT_LIVE) != 0;
        if (owner.path) {
            location.path = join_key(f->arena, owner.path, field->key);
        } else {
            location.key = join_key(f->arena, owner.key, field->key);
        }
        add_field(f, location, field, get_values_at(tables, count, field->key, field, f->arena),
                  count);
    }
}

static void add_items(form *f, row_location owner, const ph_field *field, const ph_value *arrays,
                      uint32_t count) {
    uint32_t shared = MAX_VISIBLE_ITEMS;
    for (uint32_t i = 0; i < count; i++) shared = PH_MIN(shared, get_array(&arrays[i], "").count);
    const ph_field element = field_get_item(field);
    for (uint32_t i = 0; i < shared; i++) {
        row_location location = owner;
        location.label = ph_arena_format(f->arena, "%u", i);
        location.path = join_key(f->arena, owner.path ? owner.path : "", location.label);
        add_field(f, location, &element,
                  get_values_at(arrays, count, location.label, &element, f->arena), count);
    }
}

static void add_field(form *f, row_location location, const ph_field *field, const ph_value *values,
                      uint32_t count) {
    add_row(f, location, field, values, count);
    location.depth++;
    if (field_is_sequence(field)) {
        add_items(f, location, field, values, count);
    } else if (field->type->kind == PH_KIND_STRUCT) {
        add_members(f, location, field->type, values, count);
    }
}

void form_add_fields(form *f, const char *prefix, const ph_type *type, const ph_value *tables,
                     uint32_t table_count) {
    add_members(f, (row_location){.key = prefix}, type, tables, table_count);
}

// Returns NULL if no simple type matches `value`.
static const ph_type *infer_type(const ph_value *value) {
    static const ph_type *const vectors[] = {&ph_type_ph_vec2, &ph_type_ph_vec3, &ph_type_ph_vec4};
    if (value->kind == PH_VALUE_BOOL) return &ph_type_bool;
    if (value->kind == PH_VALUE_TEXT) return &ph_type_ph_text;
    if (value->kind == PH_VALUE_INTEGER || value->kind == PH_VALUE_NUMBER) return &ph_type_double;
    const bool is_vector = value->kind == PH_VALUE_ARRAY && value->count >= 2 &&
                           value->count <= 4 && !isnan(get_number_or(value, "0", (double)NAN));
    return is_vector ? vectors[value->count - 2] : NULL;
}

void form_add_undescribed(form *f, const char *prefix, const ph_value *tables, uint32_t table_count,
                          const char *skipped) {
    const ph_value *last = &tables[table_count - 1];
    for (uint32_t i = 0; i < last->count; i++) {
        const ph_member *member = &last->members[i];
        const ph_field field = {
            .key = member->key, .type = infer_type(&member->value), .flags = PH_REQUIRED};
        if (!field.type || text_equal(member->key, skipped)) continue;
        const ph_type wrapper = {.kind = PH_KIND_STRUCT, .fields = &field, .field_count = 1};
        form_add_fields(f, prefix, &wrapper, tables, table_count);
    }
}

void form_add_member(form *f, const char *prefix, const char *name, const ph_type *type,
                     const ph_value *tables, uint32_t table_count) {
    ph_value *values = PH_ARENA_NEW(f->arena, ph_value, table_count);
    for (uint32_t i = 0; i < table_count; i++) {
        const ph_value *value = ph_value_member(ph_value_member(&tables[i], prefix), name);
        if (value) values[i] = *value;
    }
    add_field(f, (row_location){.key = join_key(f->arena, prefix, name), .label = name},
              &(ph_field){.key = name, .type = type}, values, table_count);
}

void form_add_single(form *f, const char *target, const char *label, const ph_field *field,
                     const ph_value *table) {
    add_field(f, (row_location){.target = target, .key = field->key, .label = label}, field,
              get_values_at(table, 1, field->key, field, f->arena), 1);
}

void form_add_optional(form *f, const ph_field *field, ph_value suggested, const ph_value *table) {
    ph_value *value = PH_ARENA_NEW(f->arena, ph_value, 1);
    *value = get_value(table, field->key);
    const row_location location = {.key = field->key,
                                   .label = field->key,
                                   .is_read_only = (field->flags & PH_NOT_LIVE) != 0,
                                   .suggested = suggested};
    add_row(f, location, field, value, 1);
}

// Copies the array, but not what its items refer to.
static ph_value copy_shallow(const ph_value *items, uint32_t count, ph_arena *arena) {
    ph_value *copies = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) copies[i] = items[i];
    return ph_value_array(copies, count);
}

void form_end_section(form *f, const char *title, const char *key) {
    const ph_value header =
        TABLE(f->arena, MEMBER("title", ph_value_text(title)), MEMBER("key", text_or_null(key)));
    const ph_member rows = MEMBER("rows", copy_shallow(f->rows.items, f->rows.count, f->arena));
    ARRAY_PUSH(f->sections, table_with(f->arena, header, rows));
    f->rows.count = 0;
    f->only = f->except = NULL;
}

ph_value form_finish(form *f) {
    const ph_value sections = copy_shallow(f->sections.items, f->sections.count, f->arena);
    ARRAY_FREE(f->sections);
    ARRAY_FREE(f->rows);
    return sections;
}
