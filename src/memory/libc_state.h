// The C library's hidden state, as the simulation sees it: random generators, strtok, clocks and
// signal actions.
#ifndef PH_LIBC_STATE_H
#define PH_LIBC_STATE_H

#include "memory/tracked_region.h"
#include "platform/observed_signals.h"

enum { START_VARIABLE_SIZE = 64 };

// Returns false if its address is unavailable.
bool libc_state_create(void);
tracked_region *libc_state_get_region(void);
// Returns the address of strtok's pointer, which a reload must map.
char **libc_state_get_next_token(void);
// Returns the actions that a recovery installs again, and whose handlers a reload must map.
os_signal_actions *libc_state_get_signal_actions(void);
// Returns the buffer of start_changes.h, which is here so that a recovery restores it.
char *libc_state_get_start_variable(void);
// Sets the calendar time of tick 0. For 0 it is a fixed date, so that plays repeat.
void libc_state_set_start_time(int64_t unix_seconds);
// Call when a frame begins.
void libc_state_reset_frame_clock(void);
void libc_state_redirect(const os_binary *binary);

#endif
