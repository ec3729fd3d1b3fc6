// Swaps a running world's code. The game's columns are staged beside the old ones: shared if a
// type's layout is unchanged, otherwise migrated row by row.
#include "core/world/world_memory.h"

#include "base/located_error.h"
#include "base/strings.h"
#include "core/reflect/migration.h"
#include "core/world/unknown_components.h"

// A migrated row whose migrate hook has not run yet.
typedef struct changed_row {
    uint32_t from_column, to_column;
    uint32_t slot;                 // 0 for the state
    const ph_behaviour *behaviour; // NULL for the state
    bool lossless;
} changed_row;

typedef struct swap_context {
    ph_world from, to; // tables and a game, with no run
    ARRAY(changed_row) changed;
    ph_problems *report;
    ph_error *err;
} swap_context;

static migration make_migration(swap_context *s, const ph_type *from, const ph_type *to) {
    return (migration){tables_make_heap(&s->from.tables), tables_make_heap(&s->to.tables), from,
                       .to = to};
}

static uint32_t find_list_column(const ph_world *world, const ph_type *item) {
    const store *columns = &world->tables.store;
    for (uint32_t i = 0; i < columns->columns.count; i++) {
        const store_column *c = columns->columns.items[i];
        if (c->role == COLUMN_LISTS && reflect_has_same_layout(c->type, item)) return i;
    }
    return NO_COLUMN;
}

static void share_lists(swap_context *s) {
    store *to = &s->to.tables.store;
    for (uint32_t column = s->to.first_game_column; column < to->columns.count; column++) {
        if (to->columns.items[column]->role != COLUMN_LISTS) continue;
        const uint32_t source = find_list_column(&s->from, world_get_type(&s->to, column));
        if (source != NO_COLUMN) store_share_column(to, column, &s->from.tables.store, source);
    }
}

// Frees the lists that a migrated or dropped row leaves in the shared columns.
static void release_lists(swap_context *s, const ph_type *type, const uint8_t *data) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        const uint8_t *items = data + field->offset;
        uint32_t count = PH_MAX(field->count, 1);
        if (field->is_list) {
            ph_list list = *(const ph_list *)items;
            const uint32_t column = list.id ? find_list_column(&s->to, field->type) : NO_COLUMN;
            if (column != NO_COLUMN) {
                tables_list_free(&s->to.tables, world_get_type(&s->to, column), &list);
                continue;
            }
            items = tables_list_read(&s->from.tables, field->type, list, &count);
        }
        for (size_t k = 0; field->type->kind == PH_KIND_STRUCT && k < count; k++)
            release_lists(s, field->type, items + k * field->type->size);
    }
}

static bool migrate_row(swap_context *s, tables *to, const changed_row *row, ph_error *err) {
    migration m = make_migration(s, world_get_type(&s->from, row->from_column),
                                 world_get_type(&s->to, row->to_column));
    m.to_heap = tables_make_heap(to);
    return reflect_migrate(&m, store_read(&s->from.tables.store, row->from_column, row->slot),
                           store_write(&to->store, row->to_column, row->slot), err);
}

static ph_status reject_row(swap_context *s, const changed_row *row) {
    migrate_row(s, &s->to.tables, row, s->err);
    if (row->behaviour) {
        text_append(s->err->message, sizeof s->err->message, " (on \"%s\")",
                    tables_get_name(&s->from.tables, row->slot));
    }
    text_append(s->err->message, sizeof s->err->message,
                "; restart the play, or convert it in a migrate hook");
    return PH_NEEDS_RESTART;
}

static ph_status transfer_row(swap_context *s, changed_row row) {
    row.lossless = migrate_row(s, &s->to.tables, &row, NULL);
    release_lists(s, world_get_type(&s->from, row.from_column),
                  store_read(&s->from.tables.store, row.from_column, row.slot));
    const bool has_hook =
        row.behaviour ? row.behaviour->migrate != NULL : s->to.game->migrate != NULL;
    if (has_hook) ARRAY_PUSH(s->changed, row);
    return row.lossless || has_hook ? PH_OK : reject_row(s, &row);
}

// Shares the component's flags column and its coroutine column.
static void share_flags_and_coroutines(swap_context *s, uint32_t from_column, uint32_t to_column) {
    store *staged = &s->to.tables.store;
    store_share_column(staged, to_column + 1, &s->from.tables.store, from_column + 1);
    const uint32_t from = get_coroutine_column(&s->from.tables, from_column);
    const uint32_t to = get_coroutine_column(&s->to.tables, to_column);
    if (from != NO_COLUMN && to != NO_COLUMN)
        store_share_column(staged, to, &s->from.tables.store, from);
}

static ph_status transfer_column(swap_context *s, const ph_type *from, const ph_type *to,
                                 const ph_behaviour *behaviour) {
    const column_role role = behaviour ? COLUMN_ROWS : COLUMN_SINGLE;
    changed_row row = {tables_find_column(&s->from.tables, from, role),
                       tables_find_column(&s->to.tables, to, role), .behaviour = behaviour};
    store *staged = &s->to.tables.store;
    if (behaviour) share_flags_and_coroutines(s, row.from_column, row.to_column);
    if (reflect_has_same_layout(from, to)) {
        store_share_column(staged, row.to_column, &s->from.tables.store, row.from_column);
        return PH_OK;
    }
    if (s->report) reflect_report_changes(from, to, s->report);
    if (!behaviour) return transfer_row(s, row);
    FOR_EACH_COMPONENT (slot, &s->from.tables, row.from_column, PRESENT) {
        row.slot = slot;
        const ph_status status = transfer_row(s, row);
        if (status != PH_OK) return status;
    }
    return PH_OK;
}

// Returns the new behaviour for the old component `type`, or NULL.
static const ph_behaviour *find_successor(const swap_context *s, const ph_type *type) {
    const ph_behaviour *same = game_find_behaviour(s->to.game, type->name, false);
    if (same) return same;
    const ph_behaviour *renamed = game_find_behaviour(s->to.game, type->name, true);
    return renamed && !game_find_behaviour(s->from.game, renamed->type->name, false) ? renamed
                                                                                     : NULL;
}

static void report_dropped(swap_context *s, const ph_type *type, const char *message) {
    ph_error line;
    set_key_error(&line, PH_OK, type->name, "%s", message);
    if (s->report) ph_problems_add(s->report, PH_WARNING, &line);
}

// The component of a queued add is stored as a one-item list.
static ph_status transfer_command(swap_context *s, world_command *command, const ph_type *from,
                                  const ph_behaviour *successor) {
    tables *t = &s->to.tables;
    if (successor) command->name = tables_intern(t, successor->type->name);
    if (command->kind == COMMAND_REMOVE) return PH_OK;
    uint32_t count;
    const void *old = tables_list_read(
        &s->from.tables, from, (ph_list){command->data_id, command->data_generation}, &count);
    ph_list payload = {0};
    if (successor) {
        const migration m = make_migration(s, from, successor->type);
        if (!reflect_migrate(&m, old, tables_list_resize(t, m.to, &payload, 1), s->err))
            return PH_NEEDS_RESTART;
    }
    const ph_field holder = {.type = from, .is_list = true};
    release_lists(s, &(ph_type){.fields = &holder, .field_count = 1},
                  (const uint8_t *)&(ph_list){command->data_id, command->data_generation});
    command->data_id = payload.id;
    command->data_generation = payload.generation;
    return PH_OK;
}

static ph_status transfer_queue(swap_context *s, ph_list queue, const ph_type *from,
                                const ph_behaviour *successor) {
    uint32_t count;
    const world_command *old =
        tables_list_read(&s->from.tables, &ph_type_world_command, queue, &count);
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < count; i++) {
        if ((old[i].kind != COMMAND_ADD && old[i].kind != COMMAND_ASSIGN &&
             old[i].kind != COMMAND_REMOVE) ||
            !text_equal(tables_get_text(&s->from.tables, old[i].name), from->name))
            continue;
        world_command *commands =
            tables_list_resize(&s->to.tables, &ph_type_world_command, &queue, count);
        status = transfer_command(s, &commands[i], from, successor);
    }
    return status;
}

static ph_status transfer_component(swap_context *s, const ph_type *type, ph_list queue) {
    const ph_behaviour *successor = find_successor(s, type);
    if (successor) {
        const ph_status status = transfer_column(s, type, successor->type, successor);
        if (status != PH_OK || reflect_has_same_layout(type, successor->type)) return status;
    } else {
        const uint32_t column = tables_find_column(&s->from.tables, type, COLUMN_ROWS);
        FOR_EACH_COMPONENT (slot, &s->from.tables, column, PRESENT) {
            release_lists(s, type, store_read(&s->from.tables.store, column, slot));
        }
        report_dropped(s, type, "dropped from every object, since the game no longer lists it");
    }
    return transfer_queue(s, queue, type, successor);
}

static ph_status stage_swap(swap_context *s, ph_list queue) {
    store_drop_columns(&s->to.tables.store, s->from.first_game_column);
    world_add_game_types(&s->to);
    share_lists(s);
    const ph_game *old = s->from.game;
    ph_status status = PH_OK;
    if (old->state && s->to.game->state) {
        status = transfer_column(s, old->state, s->to.game->state, NULL);
    } else if (old->state) {
        const uint32_t column = tables_find_column(&s->from.tables, old->state, COLUMN_SINGLE);
        release_lists(s, old->state, store_read(&s->from.tables.store, column, 0));
        report_dropped(s, old->state, "dropped, since the game no longer has a state");
    }
    for (uint32_t i = 0; status == PH_OK && i < PH_MAX_COMPONENT_TYPES && old->components[i].type;
         i++)
        status = transfer_component(s, old->components[i].type, queue);
    tables_seal(&s->to.tables, NULL);
    return status;
}

static ph_status call_hook(swap_context *s, ph_world *world, const changed_row *row,
                           ph_arena *arena) {
    const ph_value before =
        tables_row_to_value(&s->from.tables, row->from_column, row->slot, arena);
    const bool accepted =
        row->behaviour
            ? row->behaviour->migrate(world, tables_handle(&world->tables, row->slot), &before)
            : world->game->migrate(world, &before);
    const world_outcome *outcome = &world->runtime->outcome;
    if (outcome->failed)
        return ph_error_set(s->err, PH_NEEDS_RESTART, "a migrate hook failed: %s",
                            outcome->failure);
    return row->lossless || accepted ? PH_OK : reject_row(s, row);
}

static ph_status call_hooks(swap_context *s, ph_world *world) {
    ph_arena arena = {0};
    ph_status status = PH_OK;
    world->runtime->outcome = (world_outcome){0};
    world_open(world);
    for (uint32_t i = 0; status == PH_OK && i < s->changed.count; i++) {
        status = call_hook(s, world, &s->changed.items[i], &arena);
        ph_arena_reset(&arena);
    }
    world_close(world);
    ph_arena_free(&arena);
    return status;
}

// The memory migrates after the old systems have detached, and before the new ones attach.
static ph_status adopt_staged_game(swap_context *s, ph_world *world) {
    const ph_memory_hooks *memory = world->runtime->memory;
    systems_detach_game(&world->runtime->systems);
    world_set_memory_scope(world, PH_MEMORY_IDLE, false); // gives the hook the world
    const ph_status status = memory ? memory->swap_game(s->to.game, s->report, s->err) : PH_OK;
    world->game = NULL; // so that a rollback attaches the old systems again
    if (status != PH_OK) return status;
    tables_assign(&world->tables, &s->to.tables);
    world_adopt_game(world, s->to.game);
    return PH_OK;
}

// A hook can change anything that a tick can, so rollback needs a full snapshot.
static ph_status commit_swap(swap_context *s, ph_world *world) {
    world_snapshot before = {0};
    const world_outcome outcome = world->runtime->outcome;
    const bool has_system_state = systems_game_saves(world);
    if (s->changed.count > 0 || has_system_state || world->runtime->memory)
        world_save(world, &before);
    ph_status status = adopt_staged_game(s, world);
    if (status == PH_OK && has_system_state)
        status = systems_transfer_state(world, ph_buffer_bytes(&before.systems), s->err);
    if (status == PH_OK && s->changed.count > 0) status = call_hooks(s, world);
    if (status != PH_OK) {
        world_restore(world, &before, s->from.game, NULL);
        world->runtime->outcome = outcome;
    }
    world_snapshot_free(&before);
    return status;
}

ph_status world_swap(ph_world *world, const ph_game *game, ph_problems *report, ph_error *err) {
    swap_context s = {
        .from = {.game = world->game, .first_game_column = world->first_game_column},
        .to = {.game = game, .tables.store.pool = world->tables.store.pool},
        .report = report,
        .err = err,
    };
    tables_assign(&s.from.tables, &world->tables);
    tables_assign(&s.to.tables, &world->tables);
    ph_status status = stage_swap(&s, world_read_state(world)->commands.list);
    if (status == PH_OK) status = commit_swap(&s, world);
    if (status == PH_OK) world_read_new_components(world, s.from.game, report);
    tables_free(&s.from.tables);
    tables_free(&s.to.tables);
    ARRAY_FREE(s.changed);
    return status;
}
