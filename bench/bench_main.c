// Picks the rows, runs them, and reports them as text and as JSON.
#include "bench_result.h"

#include "base/allocation.h"
#include "base/strings.h"

#include <err.h>
#include <fnmatch.h>
#include <getopt.h>
#include <jansson.h>

static const char usage[] = "Usage: bench [--json FILE] [--list] [ROW...]\n"
                            "A ROW is a name, or a pattern such as 'tick-*'.\n";

static ARRAY(const bench_row *) rows;

void bench_register(const bench_row *row) { ARRAY_PUSH(rows, row); }

typedef enum verdict { NO_TARGET, MET, MISSED, NO_BASELINE, FAILED } verdict;

static double get_ratio(const bench_row *row, const bench_result *result) {
    return row->goal == BENCH_FASTER ? result->baseline / result->ours
                                     : result->ours / result->baseline;
}

static verdict get_verdict(const bench_row *row, const bench_result *result) {
    if (result->failed) return FAILED;
    if (row->goal == BENCH_REPORT) return NO_TARGET;
    if (row->goal == BENCH_AT_MOST) return result->ours <= row->target ? MET : MISSED;
    if (isnan(result->baseline)) return NO_BASELINE;
    const double ratio = get_ratio(row, result);
    return (row->goal == BENCH_FASTER ? ratio >= row->target : ratio <= row->target) ? MET : MISSED;
}

static const char *get_unit(const bench_row *row) { return row->unit ? row->unit : "ms"; }

// Three figures, and no exponent.
static void print_number(const char *before, double number, const char *after) {
    const int decimals = number == floor(number) ? 0 : 2 - (int)floor(log10(fabs(number)));
    printf("%s%.*f%s", before, PH_MAX(decimals, 0), number, after);
}

static void print_figures(const bench_row *row, const bench_result *result) {
    const char *unit = get_unit(row);
    print_number("ours ", result->ours, " ");
    printf("%s", unit);
    if (!isnan(result->baseline)) {
        printf(", %s", result->baseline_name);
        print_number(" ", result->baseline, " ");
        printf("%s", unit);
        print_number(": ", get_ratio(row, result), row->goal == BENCH_FASTER ? "× faster" : "×");
    } else if (result->baseline_name[0]) {
        printf(", %s is not installed", result->baseline_name);
    }
    switch (row->goal) {
    case BENCH_REPORT: break;
    case BENCH_FASTER: printf(" (target: %g× faster)", row->target); break;
    case BENCH_WITHIN: printf(" (target: within %g×)", row->target); break;
    case BENCH_AT_MOST: printf(" (target: at most %g)", row->target); break;
    }
}

static void print_result(const bench_row *row, const bench_result *result) {
    static const char *const labels[] = {[NO_TARGET] = "",
                                         [MET] = "  met",
                                         [MISSED] = "  MISSED",
                                         [NO_BASELINE] = "  NO BASELINE",
                                         [FAILED] = "FAILED"};
    printf("    ");
    if (!result->failed) print_figures(row, result);
    printf("%s\n%s", labels[get_verdict(row, result)], result->notes);
}

static json_t *number_or_null(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *result_to_json(const bench_row *row, const bench_result *result) {
    static const char *const goals[] = {
        [BENCH_FASTER] = "faster", [BENCH_WITHIN] = "within", [BENCH_AT_MOST] = "at_most"};
    const verdict outcome = get_verdict(row, result);
    const bool has_verdict = outcome != NO_TARGET && outcome != NO_BASELINE;
    json_t *json = json_pack("{ss ss?}", "name", row->name, "goal", goals[row->goal]);
    json_object_set_new(json, "ours", number_or_null(result->ours));
    json_object_set_new(json, "baseline", number_or_null(result->baseline));
    json_object_set_new(json, "unit", json_string(get_unit(row)));
    json_object_set_new(json, "ratio", number_or_null(get_ratio(row, result)));
    json_object_set_new(json, "target", row->goal ? json_real(row->target) : json_null());
    json_object_set_new(json, "met", has_verdict ? json_boolean(outcome == MET) : json_null());
    return json;
}

static bool is_selected(const bench_row *row, char *const *patterns) {
    if (!*patterns) return !row->on_request;
    while (*patterns && fnmatch(*patterns, row->name, 0) != 0) patterns++;
    return *patterns != NULL;
}

static void check_pattern(char *pattern) {
    for (uint32_t i = 0; i < rows.count; i++)
        if (is_selected(rows.items[i], (char *[]){pattern, NULL})) return;
    errx(2, "no row is named %s; `bench --list` names them", pattern);
}

static void list_rows(void) {
    for (uint32_t i = 0; i < rows.count; i++) {
        const bench_row *row = rows.items[i];
        printf("%-28s %s%s\n", row->name, row->about, row->on_request ? " (only when named)" : "");
    }
}

static int run_rows(char *const *patterns, const char *json_path) {
    json_t *results = json_array();
    uint32_t counts[FAILED + 1] = {0};
    for (uint32_t i = 0; i < rows.count; i++) {
        const bench_row *row = rows.items[i];
        if (!is_selected(row, patterns)) continue;
        printf("%s: %s\n", row->name, row->about);
        const bench_result result = bench_run(row);
        print_result(row, &result);
        json_array_append_new(results, result_to_json(row, &result));
        counts[get_verdict(row, &result)]++;
    }
    printf("\n%u met, %u missed, %u without their baseline, %u failed\n", counts[MET],
           counts[MISSED], counts[NO_BASELINE], counts[FAILED]);
    if (json_path && json_dump_file(results, json_path, JSON_INDENT(2) | JSON_REAL_PRECISION(6)))
        err(EXIT_FAILURE, "can't write %s", json_path);
    json_decref(results);
    return counts[FAILED] ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    static const struct option options[] = {{"json", required_argument, NULL, 'j'},
                                            {"list", no_argument, NULL, 'l'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    const char *json_path = NULL;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        switch (option) {
        case 'j': json_path = optarg; break;
        case 'l': list_rows(); return EXIT_SUCCESS;
        case 'h': fputs(usage, stdout); return EXIT_SUCCESS;
        default: fputs(usage, stderr); return 2;
        }
    }
    for (int i = optind; i < argc; i++) check_pattern(argv[i]);
    return run_rows(argv + optind, json_path);
}
