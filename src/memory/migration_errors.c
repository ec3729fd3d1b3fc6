// Builds the error of a refused migration: the variable, the member and the reason.
#include "memory/migration_state.h"

#include "base/strings.h"

bool migration_refuse(memory_migration *m, const char *format, ...) {
    WITH_ARGUMENTS(ph_error_vset(&m->error, PH_NEEDS_RESTART, format, arguments));
    m->path[0] = '\0';
    return false;
}

bool refuse_overlay(memory_migration *m, const debug_type *target, const char *storage) {
    return migration_refuse(
        m,
        "it points to %s, whose layout changed, inside %s, which does not have that "
        "type; an arena, a cast or a header before an array hides it",
        debug_type_format(target, &m->arena), storage);
}

bool migration_prepend_path(memory_migration *m, const char *format, ...) {
    char path[sizeof m->path];
    WITH_ARGUMENTS(text_vformat(path, sizeof path, format, arguments));
    text_append(path, sizeof path, "%s", m->path);
    TEXT_COPY(m->path, path);
    return false;
}

const char *format_variable_name(const debug_symbol *variable, ph_arena *arena) {
    if (!variable->function[0]) return variable->name;
    return ph_arena_format(arena, "%s.%s", variable->function, variable->name);
}

bool migration_locate_error(memory_migration *m, const debug_symbol *variable,
                            const migrated_block *block) {
    const char *key = format_variable_name(variable, &m->arena);
    const char *reason = ph_arena_format(&m->arena, "%s", m->error.message);
    if (!block) {
        key = ph_arena_format(&m->arena, "%s%s", key, m->path);
        ph_error_set(&m->error, PH_NEEDS_RESTART, "can't be migrated: %s", reason);
    } else if (block->element && m->path[0]) {
        ph_error_set(&m->error, PH_NEEDS_RESTART,
                     "%s%s, in a heap block that it reaches, can't be migrated: %s",
                     debug_type_format(block->element->from, &m->arena), m->path, reason);
    } else {
        ph_error_set(&m->error, PH_NEEDS_RESTART,
                     "a heap block of %zu bytes that it reaches can't be migrated: %s", block->size,
                     reason);
    }
    const debug_symbol *successor = find_successor(m, variable);
    if (successor) variable = successor;
    ph_error_locate(&m->error, variable->file, (ph_place){.line = variable->line}, key);
    return false;
}
