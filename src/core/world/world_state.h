// The world's own simulation state. It is stored in the tables, so it is hashed and rewound.
#ifndef PH_WORLD_STATE_H
#define PH_WORLD_STATE_H

#include <playhead/event.h>

// clang-format off

PH_ENUM(command_kind,
    PH_OPTION(COMMAND_SPAWN, "spawn"),
    PH_OPTION(COMMAND_DESTROY, "destroy"),
    PH_OPTION(COMMAND_REPARENT, "reparent"),
    PH_OPTION(COMMAND_ADD, "add"),
    PH_OPTION(COMMAND_REMOVE, "remove"),
    PH_OPTION(COMMAND_EQUIP, "equip"), // adds a spawn's body or trigger; on failure, cancels the spawn
    PH_OPTION(COMMAND_ASSIGN, "assign")); // likewise for one of a spawn's `components`

// A queued structural change.
PH_STRUCT(world_command,
    PH_FIELD(command_kind, kind),
    PH_FIELD(ph_object, object),
    PH_FIELD(ph_object, parent),
    PH_FIELD(ph_text, name), // of the object or component type; names survive a reload
    PH_FIELD(ph_text, prefab),
    PH_FIELD(ph_text, tag),
    PH_FIELD(ph_mesh_id, mesh),
    PH_FIELD(ph_material_id, material),
    PH_FIELD(ph_vec3, at),
    PH_FIELD(ph_quat, rotation),
    PH_FIELD(ph_vec3, scale),
    PH_FIELD(uint32_t, data_id), // a list that holds the one component to add, or a spawn's encoded `set`
    PH_FIELD(uint32_t, data_generation));

PH_STRUCT(world_state,
    PH_LIST(world_command, commands),
    PH_LIST(ph_event, events),
    PH_LIST(uint64_t, system_hashes), // of their state outside the world
    PH_FIELD(uint64_t, tick),
    PH_FIELD(uint64_t, unfrozen_ticks),
    PH_FIELD(uint64_t, random),
    PH_FIELD(bool, frozen),
    PH_FIELD(bool, has_framed_coroutines), // stays set once any existed; until then frames skip the search
    PH_FIELD(bool, has_fresh_components));

// A column of zeros is not hashed, so with seed 0 the hashes are those of simulation version 1.
PH_STRUCT(random_origin,
    PH_FIELD(uint64_t, seed));

// clang-format on

#endif
