// Real time, for pacing, timeouts and statistics.
#ifndef PH_REAL_TIME_H
#define PH_REAL_TIME_H

#include <stdint.h>
#include <time.h>

// Returns monotonic time in seconds.
double os_now(void);
// Returns the seconds since 1970.
int64_t os_get_unix_time(void);
// Returns nanoseconds since the Unix epoch. No file that is written later has an earlier time.
int64_t os_get_file_time(void);
void os_sleep(double seconds);
struct tm os_get_local_time(void);

#endif
