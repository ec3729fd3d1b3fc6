#include "platform/simulated_clocks.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_PER_SECOND = 1000000000, NANOSECONDS_PER_MICROSECOND = 1000 };

static os_clock_source clock_source;

static struct timespec to_timespec(int64_t nanoseconds) {
    return (struct timespec){nanoseconds / NANOSECONDS_PER_SECOND,
                             nanoseconds % NANOSECONDS_PER_SECOND};
}

static int read_clock(clockid_t clock, struct timespec *now) {
    const bool is_calendar =
        clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    int64_t nanoseconds;
    if (!clock_source.read(is_calendar, &nanoseconds)) return clock_gettime(clock, now);
    *now = to_timespec(nanoseconds);
    return 0;
}

static time_t read_time(time_t *result) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    if (result) *result = now.tv_sec;
    return now.tv_sec;
}

static clock_t read_processor_time(void) {
    int64_t nanoseconds;
    return clock_source.read(false, &nanoseconds) ? nanoseconds / NANOSECONDS_PER_MICROSECOND
                                                  : clock();
}

static int read_time_of_day(struct timeval *result, struct timezone *zone) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    if (result) *result = (struct timeval){now.tv_sec, now.tv_nsec / NANOSECONDS_PER_MICROSECOND};
    if (zone) *zone = (struct timezone){0};
    return 0;
}

static int read_timespec(struct timespec *now, int base) {
    return base == TIME_UTC && read_clock(CLOCK_REALTIME, now) == 0 ? base : 0;
}

// Converts a deadline on a simulated clock to the real one, keeping the time that remains. A
// condition variable's clock can't be queried, so the nearer of the two is taken.
static struct timespec to_real_deadline(const struct timespec *deadline) {
    int64_t calendar, monotonic;
    if (!clock_source.read(true, &calendar) || !clock_source.read(false, &monotonic))
        return *deadline;
    const bool is_calendar = deadline->tv_sec > (calendar + monotonic) / 2 / NANOSECONDS_PER_SECOND;
    const struct timespec simulated = to_timespec(is_calendar ? calendar : monotonic);
    struct timespec real;
    clock_gettime(is_calendar ? CLOCK_REALTIME : CLOCK_MONOTONIC, &real);
    struct timespec converted =
        to_timespec(NANOSECONDS_PER_SECOND + real.tv_nsec + deadline->tv_nsec - simulated.tv_nsec);
    converted.tv_sec += PH_MIN(deadline->tv_sec - simulated.tv_sec, INT32_MAX) + real.tv_sec - 1;
    return converted;
}

static int wait_for_posix_condition(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    const struct timespec *deadline) {
    const struct timespec real = to_real_deadline(deadline);
    return pthread_cond_timedwait(condition, mutex, &real);
}

static int wait_for_c11_condition(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline) {
    const struct timespec real = to_real_deadline(deadline);
    return cnd_timedwait(condition, mutex, &real);
}

static int wait_for_semaphore(sem_t *semaphore, const struct timespec *deadline) {
    const struct timespec real = to_real_deadline(deadline);
    return sem_timedwait(semaphore, &real);
}

static bool advance_clock(const struct timespec *duration) {
    return duration->tv_sec >= 0 && duration->tv_sec <= INT32_MAX &&
           clock_source.advance(duration->tv_sec * NANOSECONDS_PER_SECOND +
                                (int32_t)duration->tv_nsec);
}

static int sleep_posix(const struct timespec *duration, struct timespec *remaining) {
    return advance_clock(duration) ? 0 : nanosleep(duration, remaining);
}

static int sleep_c11(const struct timespec *duration, struct timespec *remaining) {
    return advance_clock(duration) ? 0 : thrd_sleep(duration, remaining);
}

static int sleep_microseconds(useconds_t microseconds) {
    return clock_source.advance((int64_t)microseconds * NANOSECONDS_PER_MICROSECOND)
               ? 0
               : usleep(microseconds);
}

static unsigned sleep_seconds(unsigned seconds) {
    return advance_clock(&(struct timespec){.tv_sec = seconds}) ? 0 : sleep(seconds);
}

const os_import *os_get_clock_imports(os_clock_source source) {
    static const os_import imports[] = {
        OS_IMPORT("time", read_time),
        OS_IMPORT("clock", read_processor_time),
        OS_IMPORT("clock_gettime", read_clock),
        OS_IMPORT("gettimeofday", read_time_of_day),
        OS_IMPORT("timespec_get", read_timespec),
        OS_IMPORT("pthread_cond_timedwait", wait_for_posix_condition),
        OS_IMPORT("cnd_timedwait", wait_for_c11_condition),
        OS_IMPORT("sem_timedwait", wait_for_semaphore),
        OS_IMPORT("nanosleep", sleep_posix),
        OS_IMPORT("thrd_sleep", sleep_c11),
        OS_IMPORT("usleep", sleep_microseconds),
        OS_IMPORT("sleep", sleep_seconds),
        {0},
    };
    clock_source = source;
    return imports;
}
