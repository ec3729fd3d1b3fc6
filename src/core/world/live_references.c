// The references that a running world holds to some of its objects.
#include "core/world/world_runtime.h"

#include "core/scene/instantiation_plan.h"
#include "core/scene/reference_walk.h"

typedef struct reference_search {
    tables *tables;
    ph_arena *arena;
    const bool *is_target; // by slot
    bool is_found;         // in the field being searched
    PLAN_LIST(ph_edit) edits;
} reference_search;

static void match_reference(void *context, const reference *found) {
    reference_search *search = context;
    if (found->section != SECTION_OBJECT) return;
    const uint32_t slot = tables_find_object(search->tables, found->value->text, NULL);
    search->is_found |= slot != NO_SLOT && search->is_target[slot];
}

static bool can_name_objects(const ph_type *type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (can_name_objects(type->fields[i].type)) return true;
    }
    return type->kind == PH_KIND_OBJECT;
}

// One row of a column, with the target and key prefix that address it in an edit.
typedef struct searched_row {
    const char *target_prefix, *name, *key_prefix;
    uint32_t column, index;
} searched_row;

static void search_row(reference_search *search, searched_row row, ph_arena *scratch) {
    const ph_type *type = search->tables->store.columns.items[row.column]->type;
    const reference_walk walk = {NULL, match_reference, search};
    ph_arena_reset(scratch);
    const ph_value table = tables_row_to_value(search->tables, row.column, row.index, scratch);
    for (const ph_member *field = table.members; field != table.members + table.count; field++) {
        search->is_found = false;
        walk_type_references(&walk, type, field->key, &field->value, NULL);
        if (!search->is_found) continue;
        PLAN_PUSH(search->arena, search->edits,
                  (ph_edit){ph_arena_format(search->arena, "%s%s", row.target_prefix, row.name),
                            ph_arena_format(search->arena, "%s%s", row.key_prefix, field->key),
                            ph_value_copy(search->arena, &field->value)});
    }
}

static void search_components(reference_search *search, ph_world *world, ph_arena *scratch) {
    tables *t = search->tables;
    for (uint32_t column = FIXED_COLUMN_COUNT; column + 1 < t->store.columns.count; column++) {
        const ph_type *type = world_get_type(world, column);
        if (world_find_user_component(world, type->name, NULL) != column || !can_name_objects(type))
            continue;
        const char *prefix = ph_arena_format(search->arena, "components.%s.", type->name);
        FOR_EACH_COMPONENT (slot, t, column, PRESENT) {
            if (search->is_target[slot]) continue;
            search_row(search,
                       (searched_row){"object:", tables_get_name(t, slot), prefix, column, slot},
                       scratch);
        }
    }
}

static void search_entries(reference_search *search, const section *s, ph_arena *scratch) {
    tables *t = search->tables;
    const char *prefix = ph_arena_format(search->arena, "%s:", s->target);
    for (uint32_t row = 0; row < tables_entry_count(t, s->entry); row++) {
        const ph_object owner = tables_get_label(t, s->entry, row)->owner;
        const uint32_t slot = tables_find_slot(t, owner);
        // An entry is deleted with its prefab instance.
        if (!ph_object_is_none(owner) && (slot == NO_SLOT || search->is_target[slot])) continue;
        search_row(search,
                   (searched_row){prefix, tables_get_entry_name(t, s->entry, row), "",
                                  section_get_column(s), row},
                   scratch);
    }
}

// `prefix` and `name` are those of the state's target.
static void search_state(reference_search *search, ph_world *world, const char *prefix,
                         const char *name, ph_arena *scratch) {
    const uint32_t column =
        world_find_state_column(world, ph_arena_format(scratch, "%s%s", prefix, name), NULL);
    if (column == NO_COLUMN) return;
    search_row(search, (searched_row){prefix, name, "", column, 0}, scratch);
}

const ph_edit *ph_world_find_references(ph_world *world, const ph_object *objects,
                                        uint32_t object_count, ph_arena *arena,
                                        uint32_t *edit_count) {
    tables *t = &world->tables;
    bool *is_target = HEAP_NEW(bool, tables_slot_count(t));
    for (uint32_t i = 0; i < object_count; i++) {
        const uint32_t slot = tables_find_slot(t, objects[i]);
        if (slot != NO_SLOT) is_target[slot] = true;
    }
    reference_search search = {t, arena, .is_target = is_target};
    ph_arena scratch = {0};
    search_components(&search, world, &scratch);
    for (const section *s = sections; s != sections + SECTION_COUNT; s++) {
        if (s != &sections[SECTION_OBJECT] && s->target && s->form != FORM_SINGLE &&
            can_name_objects(s->type))
            search_entries(&search, s, &scratch);
    }
    search_state(&search, world, "state", "", &scratch);
    for (uint32_t i = 0; i < world->contributed.count; i++)
        search_state(&search, world, "system:", world->contributed.items[i]->name, &scratch);
    ph_arena_free(&scratch);
    free(is_target);
    *edit_count = search.edits.count;
    return search.edits.items;
}
