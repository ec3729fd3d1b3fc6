// The identity of the calling process, which changes in a child of fork.
#ifndef PH_PROCESS_ID_H
#define PH_PROCESS_ID_H

int os_get_process_id(void);

#endif
