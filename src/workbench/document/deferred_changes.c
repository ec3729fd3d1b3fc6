#include "workbench/document/deferred_changes.h"

#include "base/qualified_targets.h"

#include <playhead/builtin.h>
#include <playhead/prefab.h>

bool changes_one_object(const ph_edit *edit) {
    return parse_object_target(edit->target) && edit->key[0] && !text_equal(edit->key, "name") &&
           !text_equal(edit->key, "id");
}

// Whether `edit` leaves the scene's objects and their hierarchy as they are.
static bool keeps_structure(const ph_edit *edit) {
    static const char *const structural_keys[] = {"parent", "prefab", "set", "placement",
                                                  PH_REMOVED_KEY};
    bool keeps = changes_one_object(edit) && !get_prefab_member(edit->target);
    for (size_t i = 0; keeps && i < PH_COUNT(structural_keys); i++)
        keeps = !text_relative_to(edit->key, structural_keys[i], '.');
    return keeps;
}

static const char *format_table_label(const ph_edit *edit, ph_arena *arena) {
    return ph_arena_format(arena, "%s\n%.*s", edit->target, (int)strcspn(edit->key, "."),
                           edit->key);
}

void deferred_changes_add(deferred_changes *deferred, const ph_edit *edit) {
    deferred->has_others |= !keeps_structure(edit);
    if (edit->value.kind == PH_VALUE_TABLE || edit->value.kind == PH_VALUE_NONE)
        map_add(&deferred->tables, &deferred->arena, format_table_label(edit, &deferred->arena), 0);
}

void deferred_changes_clear(deferred_changes *deferred) {
    ph_arena_reset(&deferred->arena);
    *deferred = (deferred_changes){.arena = deferred->arena};
}

// An alias is converted to its stored key with the object's current values.
bool deferred_changes_affect(deferred_changes *deferred, const ph_edit *edit) {
    return deferred->has_others || !keeps_structure(edit) ||
           ph_key_resolve_alias(edit->key, &deferred->arena) ||
           map_has(&deferred->tables, format_table_label(edit, &deferred->arena));
}
