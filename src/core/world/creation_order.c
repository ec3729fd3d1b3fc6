#include "core/world/creation_order.h"

#include "base/qualified_targets.h"
#include "base/value_literals.h"
#include "core/scene/instantiation_plan.h"
#include "core/scene/reference_walk.h"
#include "core/world/world_runtime.h"

typedef struct creation_run {
    const ph_world *world;
    ph_arena *arena;
    text_map positions; // each created object's name and id to the index of its edit
    uint32_t position;  // of the edit being examined
    bool refers_forward;
    PLAN_LIST(ph_edit) deferred;
} creation_run;

static bool creates_object(const ph_edit *edit) {
    return !edit->key[0] && edit->value.kind == PH_VALUE_TABLE &&
           parse_object_target(strip_level(edit->target));
}

// A name such as "hut/door" is also created by the creation of "hut".
static void mark_forward_reference(void *context, const reference *found) {
    creation_run *run = context;
    if (found->section != SECTION_OBJECT) return;
    char *name = ph_arena_format(run->arena, "%s", found->value->text);
    for (char *end = name + strlen(name); end; end = strrchr(name, '/')) {
        *end = '\0';
        const uint32_t position = map_find(&run->positions, name);
        run->refers_forward |= position != NOT_FOUND && position > run->position;
    }
}

// Returns `edit` without the components that it defers.
static ph_edit defer_components(creation_run *run, ph_edit edit) {
    const reference_walk walk = {NULL, mark_forward_reference, run};
    const ph_value all = get_value(&edit.value, "components");
    ph_value rest = all;
    for (uint32_t i = 0; all.kind == PH_VALUE_TABLE && i < all.count; i++) {
        const ph_member *component = &all.members[i];
        const uint32_t column = world_find_user_component(run->world, component->key, NULL);
        run->refers_forward = false;
        if (column != NO_COLUMN)
            walk_type_references(&walk, world_get_type(run->world, column), "", &component->value,
                                 NULL);
        if (!run->refers_forward) continue;
        const char *key = ph_arena_format(run->arena, "components.%s", component->key);
        PLAN_PUSH(run->arena, run->deferred, (ph_edit){edit.target, key, component->value});
        rest = table_without(run->arena, rest, component->key);
        edit.value = table_with(run->arena, edit.value, (ph_member)MEMBER("components", rest));
    }
    return edit;
}

const ph_edit *defer_forward_references(const ph_world *world, const ph_edit *edits,
                                        uint32_t *count, ph_arena *arena) {
    if (*count < 2) return edits;
    PLAN_LIST(ph_edit) ordered = {0};
    for (uint32_t first = 0, end; first < *count; first = end) {
        creation_run run = {world, .arena = arena};
        for (end = first; end < *count && creates_object(&edits[end]); end++) {
            map_add(&run.positions, arena, parse_object_target(strip_level(edits[end].target)),
                    end);
            const char *id = find_member_text(&edits[end].value, "id");
            if (id) map_add(&run.positions, arena, id, end);
        }
        for (run.position = first; run.position < end; run.position++) {
            const ph_edit creation = defer_components(&run, edits[run.position]);
            PLAN_PUSH(arena, ordered, creation);
        }
        for (uint32_t i = 0; i < run.deferred.count; i++)
            PLAN_PUSH(arena, ordered, run.deferred.items[i]);
        if (end > first) continue;
        PLAN_PUSH(arena, ordered, edits[first]);
        end++;
    }
    *count = ordered.count;
    return ordered.items;
}
