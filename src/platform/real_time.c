#include "platform/real_time.h"

#include <unistd.h>

double os_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int64_t os_get_unix_time(void) { return time(NULL); }

void os_sleep(double seconds) { usleep((useconds_t)(seconds * 1e6)); }

struct tm os_get_local_time(void) {
    struct tm local = {0};
    localtime_r(&(time_t){time(NULL)}, &local);
    return local;
}

// The kernel stamps files with the coarse clock.
int64_t os_get_file_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
