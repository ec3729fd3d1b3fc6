// Notes whether the game's `start` set a static. A tick that is saved as a scene has no statics and
// does not run `start`, so such a game would not work in it.
#ifndef PH_START_CHANGES_H
#define PH_START_CHANGES_H

// Call these before and after `start`. The second does nothing unless the first preceded it.
void start_changes_begin(void);
void start_changes_finish(void);

// Returns the name of one static that `start` changed in this play, or "".
const char *start_changes_get_variable(void);

#endif
