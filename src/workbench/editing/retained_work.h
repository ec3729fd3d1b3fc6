// For a server whose client is gone, and so can't choose between saving and discarding.
#ifndef PH_RETAINED_WORK_H
#define PH_RETAINED_WORK_H

#include <playhead/workbench.h>

// Leaves the present unsaved changes and pending edits for the next editor, as a kill would.
void editing_retain_work(ph_workbench *workbench);
// Stores them for the command `recover` instead, so that the next editor starts without them.
void editing_abandon_work(ph_workbench *workbench);

#endif
