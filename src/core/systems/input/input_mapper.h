// Maps one player's device events and scripted input to one value per channel per tick. It is
// outside the simulation, and its output is journaled.
#ifndef PH_INPUT_MAPPER_H
#define PH_INPUT_MAPPER_H

#include "core/systems/input/action_state.h"
#include "core/systems/input/settings_data.h"

typedef struct input_mapper input_mapper;

// Returns NULL, naming the action, if the game's actions or binds are invalid. `game` may be NULL.
input_mapper *mapper_create(const ph_game *game, uint32_t player, ph_error *err);
// After a reload, copies the device state of `old`, and each action's queued input by name.
void mapper_inherit(input_mapper *mapper, const input_mapper *old);
void mapper_destroy(input_mapper *mapper);

// Applies the player's binds if they changed. Call it before any input.
void mapper_use_settings(input_mapper *mapper, const settings *s);

ph_status mapper_check_event(const ph_device_event *event, ph_error *err);
bool mapper_binds_control(const input_mapper *mapper, uint32_t control);
void mapper_feed(input_mapper *mapper, const ph_device_event *event);
// Counts as an event of a real device in mapper_resynchronize.
void mapper_use_real_devices(input_mapper *mapper);
// Sets the value of CHANNEL_DEVICES.
void mapper_set_devices(input_mapper *mapper, ph_vec2 devices);
// The event replaces the scripted value of each axis that its control is bound to. It does not
// count as a real device in mapper_resynchronize.
void mapper_feed_scripted(input_mapper *mapper, const ph_device_event *event);
// Holds an axis at `value` in place of its queued input. It keeps the world's value through
// mapper_resynchronize.
void mapper_latch(input_mapper *mapper, uint32_t channel, float value);
// Activates an action for one tick, as an on-screen button does.
void mapper_tap(input_mapper *mapper, uint32_t channel, float value);
// Parses a scripted value for an action, without applying it.
ph_status mapper_parse(const input_mapper *mapper, const char *action, ph_value value,
                       uint32_t *channel, ph_vec2 *parsed, ph_error *err);
void mapper_set_scripted(input_mapper *mapper, uint32_t channel, ph_vec2 value);

// Call after a restore or a replayed tick has changed the world's input. With real devices their
// current state takes over; otherwise the world's values hold until changed.
void mapper_resynchronize(input_mapper *mapper, ph_world *world);

// Fills the values for the next tick. Returns false, without filling them, if they are unchanged.
bool mapper_read_values(input_mapper *mapper, ph_vec2 values[CHANNEL_COUNT]);

#endif
