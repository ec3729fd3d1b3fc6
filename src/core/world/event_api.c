// The events of the latest physics step.
#include "core/world/world_runtime.h"

#include "base/value_literals.h"

const ph_event *ph_world_events(ph_world *world, uint32_t *count) {
    return tables_list_read(&world->tables, &ph_type_ph_event, world_read_state(world)->events.list,
                            count);
}

ph_status ph_world_emit(ph_world *world, const ph_event *events, uint32_t count) {
    const ph_status status = world_check_writable(world, __func__);
    if (status != PH_OK || count == 0) return status;
    uint32_t before;
    ph_world_events(world, &before);
    if (((size_t)before + count) * sizeof *events > MAX_LIST_BYTES) {
        return world_fail(world, __func__, PH_TOO_BIG, "a tick holds at most %d MiB of events",
                          MAX_LIST_BYTES >> 20);
    }
    ph_event *all = tables_list_resize(&world->tables, &ph_type_ph_event,
                                       &world_write_state(world)->events.list, before + count);
    memcpy(all + before, events, count * sizeof *events);
    return PH_OK;
}

static ph_value event_to_value(ph_world *world, const ph_event *event, ph_arena *arena) {
    const bool contact = event->kind == PH_CONTACT_BEGIN || event->kind == PH_CONTACT_END;
    const ph_member members[] = {
        {.key = "kind", .value = ph_value_text(contact ? "contact" : "trigger")},
        {.key = "phase", .value = ph_value_text(ph_type_ph_event_kind.options[event->kind])},
        {.key = "a", .value = ph_value_text(tables_get_text(&world->tables, event->a_name))},
        {.key = "b", .value = ph_value_text(tables_get_text(&world->tables, event->b_name))},
        {.key = "point", .value = vector_value(arena, event->point)},
        {.key = "normal", .value = vector_value(arena, event->normal)},
        {.key = "impulse", .value = ph_value_float(event->impulse)},
    };
    const ph_value table = ph_value_table(members, event->kind == PH_CONTACT_BEGIN ? 7 : 4);
    return ph_value_copy(arena, &table);
}

ph_value ph_world_dump_events(ph_world *world, ph_arena *arena) {
    uint32_t count;
    const ph_event *events = ph_world_events(world, &count);
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) items[i] = event_to_value(world, &events[i], arena);
    return ph_value_array(items, count);
}
