// What changed from one scene to another, as edits. Targets are matched by name.
#include "core/scene/scene_source.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "core/scene/height_tiles.h"

#include <playhead/embed.h>

typedef struct diff_side {
    const ph_scene *scene;
    tables view; // sealed, so nothing is written through it
} diff_side;

typedef struct diff_context {
    diff_side before, after;
    bool same_references; // an id means the same mesh, image, material or layer on both sides
    ph_arena *arena;
    ph_arena scratch;
    ARRAY(ph_edit) edits;
} diff_context;

static void add_edit(diff_context *d, const char *target, const char *key, const ph_value *value) {
    ARRAY_PUSH(d->edits, (ph_edit){ph_arena_format(d->arena, "%s", target),
                                   ph_arena_format(d->arena, "%s", key),
                                   value ? ph_value_copy(d->arena, value) : (ph_value){0}});
}

// Either value may be NULL.
static void compare_values(diff_context *d, const char *target, const char *key,
                           const ph_value *before, const ph_value *after) {
    if (!before || !after || before->kind != PH_VALUE_TABLE || after->kind != PH_VALUE_TABLE) {
        if (!before || !after || !ph_value_equal(before, after)) add_edit(d, target, key, after);
        return;
    }
    for (uint32_t i = 0; i < before->count + after->count; i++) {
        const bool is_old = i < before->count;
        const char *member_key =
            is_old ? before->members[i].key : after->members[i - before->count].key;
        if (!is_old && ph_value_member(before, member_key)) continue;
        compare_values(d, target,
                       ph_arena_format(&d->scratch, "%s%s%s", key, key[0] ? "." : "", member_key),
                       ph_value_member(before, member_key), ph_value_member(after, member_key));
    }
}

// Returns the target's table in file form, without an object's components.
static ph_value get_target_table(diff_side *s, const char *target, ph_arena *arena) {
    ph_value table = {0};
    PH_ASSERT(scene_get(s->scene, &s->view, target, "", arena, &table, NULL) == PH_OK);
    ph_member *members = PH_ARENA_NEW(arena, ph_member, table.count + 1);
    uint32_t count = 0;
    const bool is_object = parse_object_target(target) != NULL;
    for (const ph_member *m = table.members; m != table.members + table.count; m++) {
        if (m->value.kind != PH_VALUE_NONE && !(is_object && text_equal(m->key, "position")))
            members[count++] = *m;
    }
    return ph_value_table(members, count);
}

static bool is_same_row(const diff_context *d, uint32_t column, uint32_t before, uint32_t after) {
    const store *a = &d->before.view.store;
    return memcmp(store_read(a, column, before), store_read(&d->after.view.store, column, after),
                  a->columns.items[column]->row_size) == 0;
}

static const char *get_parent_name(const tables *t, uint32_t slot) {
    const uint32_t parent = tables_get_parent(t, slot);
    return parent == NO_SLOT ? "" : tables_get_name(t, parent);
}

// Whether equal bytes mean equal values in two scenes with the same references.
static bool is_self_contained(const ph_type *type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].is_list || !is_self_contained(type->fields[i].type)) return false;
    }
    return type->kind != PH_KIND_TEXT && type->kind != PH_KIND_OBJECT;
}

// Fast path for unchanged objects: compares rows without building values.
static bool is_trivially_equal(const diff_context *d, uint32_t before, uint32_t after) {
    static const uint32_t columns[] = {COLUMN_POSITION, COLUMN_ROTATION, COLUMN_SCALE,
                                       COLUMN_ANGLES, COLUMN_LOOK};
    const tables *a = &d->before.view, *b = &d->after.view;
    // Parameters hold text ids, which differ between scenes.
    bool same = d->same_references && !tables_get_parameters(a, before)->items[0].type &&
                !tables_get_parameters(b, after)->items[0].type;
    for (uint32_t i = 0; same && i < PH_COUNT(columns); i++)
        same = is_same_row(d, columns[i], before, after);
    for (uint32_t i = 0; same && i < BUILTIN_COMPONENT_COUNT; i++) {
        const uint32_t column = builtin_components[i]->column;
        same = is_same_row(d, column + 1, before, after);
        if (same && tables_get_flags(a, column, before))
            same = is_self_contained(builtin_components[i]->type) &&
                   is_same_row(d, column, before, after);
    }
    const object_label x = *TABLES_READ(a, COLUMN_LABEL, object_label, before);
    const object_label y = *TABLES_READ(b, COLUMN_LABEL, object_label, after);
    return same && text_equal(tables_get_text(a, x.id), tables_get_text(b, y.id)) &&
           text_equal(tables_get_text(a, x.tags), tables_get_text(b, y.tags)) &&
           text_equal(get_parent_name(a, before), get_parent_name(b, after));
}

static uint32_t count_rows(const diff_side *s, section_id id) {
    if (sections[id].form == FORM_SINGLE) return 1;
    return id == SECTION_OBJECT ? tables_slot_count(&s->view)
                                : tables_entry_count(&s->view, sections[id].entry);
}

// Matches names only, not ids.
static uint32_t find_row(const diff_side *s, section_id id, const char *name) {
    const uint32_t row = section_find_row(&sections[id], &s->view, name, NULL);
    return row != NO_ROW && text_equal(section_get_row_name(&sections[id], &s->view, row), name)
               ? row
               : NO_ROW;
}

static void compare_heights(diff_context *d, const char *target, uint32_t before, uint32_t after) {
    const ph_relief current = heights_make_view(&d->after.view, after, &d->scratch);
    const ph_relief old =
        before == NO_ROW ? current : heights_make_view(&d->before.view, before, &d->scratch);
    for (uint32_t z = 0; z * PH_PATCH_SIDE < heightfield_sample_count(&current, 1); z++) {
        for (uint32_t x = 0; x * PH_PATCH_SIDE < heightfield_sample_count(&current, 0); x++) {
            height_patch old_patch = {x, z, {0}}, new_patch = old_patch;
            if (before != NO_ROW) patch_read(&old, &old_patch);
            patch_read(&current, &new_patch);
            bool same = true;
            for (uint32_t i = 0; i < PH_PATCH_SAMPLES; i++)
                same &= old_patch.heights[i] == new_patch.heights[i];
            if (same) continue;
            const ph_value value = patch_to_value(&new_patch, &d->scratch);
            add_edit(d, target, format_patch_key(&new_patch, &d->scratch), &value);
        }
    }
}

// `before` is NO_ROW for an added row.
static void compare_rows(diff_context *d, section_id id, const char *target, uint32_t before,
                         uint32_t after) {
    const bool is_object = id == SECTION_OBJECT;
    const ph_value components =
        is_object ? scene_get_components(d->after.scene, after, &d->scratch) : (ph_value){0};
    if (before == NO_ROW) {
        ph_value table = get_target_table(&d->after, target, &d->scratch);
        if (components.count > 0)
            ((ph_member *)table.members)[table.count++] =
                (ph_member){"components", .value = components};
        add_edit(d, target, "", &table);
    } else if (!is_object || !is_trivially_equal(d, before, after)) {
        const ph_value old = get_target_table(&d->before, target, &d->scratch);
        const ph_value current = get_target_table(&d->after, target, &d->scratch);
        compare_values(d, target, "", &old, &current);
    }
    if (is_object && before != NO_ROW) {
        const ph_value old = scene_get_components(d->before.scene, before, &d->scratch);
        compare_values(d, target, "components", &old, &components);
    }
    if (id == SECTION_TERRAIN) compare_heights(d, target, before, after);
}

static const char *format_target(diff_context *d, section_id id, const char *name) {
    ph_arena_reset(&d->scratch);
    return ph_arena_format(&d->scratch, "%s:%s", sections[id].target, name);
}

static void compare_named(diff_context *d, section_id id) {
    for (uint32_t row = 0; row < count_rows(&d->after, id); row++) {
        const char *name = section_get_row_name(&sections[id], &d->after.view, row);
        if (find_row(&d->after, id, name) == row)
            compare_rows(d, id, format_target(d, id, name), find_row(&d->before, id, name), row);
    }
    for (uint32_t row = count_rows(&d->before, id); row-- > 0;) {
        const char *name = section_get_row_name(&sections[id], &d->before.view, row);
        if (find_row(&d->before, id, name) == row && find_row(&d->after, id, name) == NO_ROW)
            add_edit(d, format_target(d, id, name), "", NULL);
    }
}

static void compare_meshes(diff_context *d) {
    for (uint32_t row = 0; row < tables_entry_count(&d->after.view, ENTRY_MESH); row++) {
        const char *name = tables_get_entry_name(&d->after.view, ENTRY_MESH, row);
        const uint32_t old_row = find_row(&d->before, SECTION_MESH, name);
        if (old_row == NO_ROW || find_row(&d->after, SECTION_MESH, name) != row) continue;
        const ph_value old = scene_get_mesh_table(d->before.scene, (ph_mesh_id){old_row + 1});
        const ph_value current = scene_get_mesh_table(d->after.scene, (ph_mesh_id){row + 1});
        if (old.kind == PH_VALUE_TABLE && current.kind == PH_VALUE_TABLE)
            compare_values(d, ph_arena_format(&d->scratch, "mesh:%s", name), "", &old, &current);
    }
}

static bool have_same_references(const tables *a, const tables *b) {
    for (entry_kind kind = ENTRY_MESH; kind <= ENTRY_LAYER; kind++) {
        const uint32_t count = PH_MIN(tables_entry_count(a, kind), tables_entry_count(b, kind));
        for (uint32_t row = 0; row < count; row++) {
            if (!text_equal(tables_get_entry_name(a, kind, row),
                            tables_get_entry_name(b, kind, row)))
                return false;
        }
    }
    return true;
}

const ph_edit *ph_scene_diff(const ph_scene *before, const ph_scene *after, ph_arena *arena,
                             uint32_t *count) {
    diff_context d = {.before = {before, {.store = before->tables.store}},
                      .after = {after, {.store = after->tables.store}},
                      .same_references = have_same_references(&before->tables, &after->tables),
                      .arena = arena};
    for (section_id id = 0; before != after && id < SECTION_COUNT; id++) {
        if (sections[id].form == FORM_SINGLE) {
            compare_rows(&d, id, sections[id].target, 0, 0);
        } else if (sections[id].target) {
            compare_named(&d, id);
        }
    }
    compare_meshes(&d);
    *count = d.edits.count;
    ph_edit *edits = PH_ARENA_NEW(arena, ph_edit, *count);
    if (*count > 0) memcpy(edits, d.edits.items, *count * sizeof *edits);
    ARRAY_FREE(d.edits);
    ph_arena_free(&d.scratch);
    return edits;
}
