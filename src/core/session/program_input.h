// The device events of a ph_program, which are journaled as they are instead of as actions.
#ifndef PH_PROGRAM_INPUT_H
#define PH_PROGRAM_INPUT_H

#include "base/allocation.h"

#include <playhead/program.h>

typedef ARRAY(ph_device_event) device_event_list;

// Initialize with {0}.
typedef struct program_input {
    device_event_list queued;         // for the next tick
    device_event_list held;           // what the real devices hold
    uint32_t pad_ids[PH_MAX_PLAYERS]; // plus 1; a program knows a pad by its index here
    ph_vec2 viewport;
    bool has_devices, is_out_of_sync;
} program_input;

// `is_real` is false for an event from a script.
void program_input_feed(program_input *input, const ph_program *program, ph_device_event event,
                        bool is_real);
// Call after a restore or a replayed tick. Real devices take over at the next new tick; without
// any, what the game holds stays held.
void program_input_resynchronize(program_input *input);
// Moves the queued events to the journal, at its current tick.
void program_input_record(program_input *input, ph_journal *journal);
// Passes a PH_ENTRY_INPUT to the world's program. Returns false if it is not a device event.
bool program_input_apply(ph_world *world, const ph_journal_entry *entry);
void program_input_free(program_input *input);

bool program_has_external_state(const ph_world *world);

#endif
