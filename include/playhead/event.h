// What physics reports about a tick: contacts first, then trigger enters, stays and exits, each
// sorted by object. Sleep is invisible here, and every begin or enter has exactly one end or exit.
#ifndef PLAYHEAD_EVENT_H
#define PLAYHEAD_EVENT_H

#include <playhead/world.h>

// clang-format off

PH_BUILTIN_ENUM(ph_event_kind,
    PH_OPTION(PH_CONTACT_BEGIN, "begin"),
    PH_OPTION(PH_CONTACT_END, "end"),
    PH_OPTION(PH_TRIGGER_ENTER, "enter"),
    PH_OPTION(PH_TRIGGER_STAY, "stay"),
    PH_OPTION(PH_TRIGGER_EXIT, "exit"));

/// In an end or an exit either object may be destroyed already; its name is still here.
PH_BUILTIN_STRUCT(ph_event,
    PH_FIELD(ph_event_kind, kind),
    PH_FIELD(ph_object, a), // the trigger, in a trigger's event
    PH_FIELD(ph_object, b),
    PH_FIELD(ph_text, a_name),
    PH_FIELD(ph_text, b_name),
    PH_FIELD(ph_vec3, point, .unit = "m"),    // these three are set when a contact begins
    PH_FIELD(ph_vec3, normal),                // from a toward b
    PH_FIELD(float, impulse, .unit = "N·s")); // an estimate

// clang-format on

/// The events of the latest physics step. They are valid until the callback returns.
PH_API const ph_event *ph_world_events(ph_world *world, uint32_t *count);
/// The same as an array of tables, each with `kind`, `phase` and the names `a` and `b`.
PH_API ph_value ph_world_dump_events(ph_world *world, ph_arena *arena);

#endif
