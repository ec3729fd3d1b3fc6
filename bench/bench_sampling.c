// Runs one row in a child process, and takes its samples.
#include "bench_result.h"

#include "base/strings.h"

#include <err.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

ph_error bench_error;
static const bench_row *current_row;
static bench_result *result; // shared with the parent
static ph_arena arena;

double bench_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

ph_arena *bench_arena(void) { return &arena; }

PH_PRINTF(1, 0) static void add_note(const char *format, va_list arguments) {
    char line[sizeof result->notes];
    text_vformat(line, sizeof line, format, arguments);
    text_append(result->notes, sizeof result->notes, "    %s\n", line);
}

void bench_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_note(format, arguments);
    va_end(arguments);
}

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_note(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

ph_scene *bench_load(const char *path) {
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(path, &problems);
    if (!scene) {
        char text[PH_ERROR_TEXT_SIZE];
        bench_fail("%s", ph_error_format(&problems.items[0].error, PH_ERROR, text));
    }
    ph_problems_free(&problems);
    return scene;
}

static int compare_samples(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double to_row_unit(double sample) { return current_row->unit ? sample : sample * 1000; }

static double summarise(double *samples, uint32_t count, double percentile) {
    qsort(samples, count, sizeof *samples, compare_samples);
    const double fraction = percentile > 0 ? percentile / 100 : 0.5;
    return samples[(uint32_t)ceil(fraction * count) - 1];
}

bench_pair bench_sample(bench_side ours, bench_side baseline, uint32_t repeats) {
    BENCH_REQUIRE(repeats > 0);
    ours.measure(ours.context);
    const bool has_baseline = baseline.measure && !isnan(baseline.measure(baseline.context));

    double *our_samples = PH_ARENA_NEW(&arena, double, repeats);
    double *baseline_samples = PH_ARENA_NEW(&arena, double, repeats);
    for (uint32_t i = 0; i < repeats; i++) {
        our_samples[i] = ours.measure(ours.context);
        if (has_baseline) baseline_samples[i] = baseline.measure(baseline.context);
    }
    return (bench_pair){summarise(our_samples, repeats, current_row->percentile),
                        has_baseline ? summarise(baseline_samples, repeats, 0) : (double)NAN};
}

void bench_compare(bench_side ours, bench_side baseline, uint32_t repeats) {
    const bench_pair pair = bench_sample(ours, baseline, repeats);
    result->ours = to_row_unit(pair.ours);
    result->baseline = to_row_unit(pair.baseline);
    if (baseline.name) TEXT_COPY(result->baseline_name, baseline.name);
}

void bench_alone(bench_side ours, uint32_t repeats) {
    bench_compare(ours, (bench_side){0}, repeats);
}

void bench_report(double ours) { result->ours = to_row_unit(ours); }

bench_result bench_run(const bench_row *row) {
    current_row = row;
    result = mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (result == MAP_FAILED) err(EXIT_FAILURE, "mmap");
    *result = (bench_result){.ours = NAN, .baseline = NAN};

    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        row->run();
        if (isnan(result->ours)) bench_fail("the row measured nothing");
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) err(EXIT_FAILURE, "can't run %s", row->name);
    if (WIFSIGNALED(status)) bench_note("%s", strsignal(WTERMSIG(status)));

    bench_result copy = *result;
    munmap(result, sizeof *result);
    copy.failed = status != 0;
    if (copy.failed) copy.ours = copy.baseline = NAN;
    return copy;
}
