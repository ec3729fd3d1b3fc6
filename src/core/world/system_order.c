// Sorts systems by their service dependencies. Errors are reported, and never stop a play.
#include "core/world/system_registry.h"

#include "base/strings.h"
#include "base/suggestions.h"

#define NO_SYSTEM UINT32_MAX

typedef struct sort_state {
    const ph_system *const *systems;
    uint32_t count;
    bool *sorted;
    ph_system_report *reports; // by index in `systems`
} sort_state;

void system_report_error(ph_system_report *report, const char *format, ...) {
    char line[sizeof report->problem];
    WITH_ARGUMENTS(text_vformat(line, sizeof line, format, arguments));
    text_append(report->problem, sizeof report->problem, "%s%s", report->problem[0] ? "; " : "",
                line);
}

static bool contains_name(const char *const names[PH_MAX_SYSTEM_SERVICES], const char *name) {
    for (uint32_t i = 0; i < PH_MAX_SYSTEM_SERVICES && names[i]; i++) {
        if (text_equal(names[i], name)) return true;
    }
    return false;
}

static bool must_run_after(const ph_system *later, const ph_system *earlier) {
    for (uint32_t i = 0; i < PH_MAX_SYSTEM_SERVICES && earlier->provides[i]; i++) {
        const char *service = earlier->provides[i];
        if (contains_name(later->runs_after, service) || contains_name(later->needs, service))
            return true;
    }
    return false;
}

// Returns the first unsorted system that `index` depends on, or NO_SYSTEM.
static uint32_t find_dependency(const sort_state *s, uint32_t index) {
    for (uint32_t i = 0; i < s->count; i++) {
        if (i != index && !s->sorted[i] && must_run_after(s->systems[index], s->systems[i]))
            return i;
    }
    return NO_SYSTEM;
}

// Every remaining system has a dependency, so following them leads into a cycle. Returns its lowest
// index.
static uint32_t break_cycle(sort_state *s) {
    uint32_t member = 0;
    while (s->sorted[member]) member++;
    for (uint32_t i = 0; i < s->count; i++) member = find_dependency(s, member);
    uint32_t first = member;
    for (uint32_t i = find_dependency(s, member); i != member; i = find_dependency(s, i))
        first = PH_MIN(first, i);

    char chain[sizeof s->reports->problem] = "";
    uint32_t next = first;
    do {
        text_append(chain, sizeof chain, "%s after ", s->systems[next]->name);
    } while ((next = find_dependency(s, next)) != first);
    system_report_error(&s->reports[first], "it goes first, to break the cycle %s%s", chain,
                        s->systems[first]->name);
    return first;
}

static uint32_t select_next(sort_state *s) {
    for (uint32_t i = 0; i < s->count; i++) {
        if (!s->sorted[i] && find_dependency(s, i) == NO_SYSTEM) return i;
    }
    return break_cycle(s);
}

static void check_declared(const sort_state *s, const system_registry *provided,
                           const char *service, ph_system_report *report) {
    if (systems_find_service(provided, service)) return;
    suggestion nearest = {.input = service};
    for (uint32_t i = 0; i < s->count; i++) {
        const char *const *declared = s->systems[i]->provides;
        if (contains_name(declared, service)) return;
        for (uint32_t k = 0; k < PH_MAX_SYSTEM_SERVICES && declared[k]; k++)
            suggestion_add_candidate(&nearest, declared[k]);
    }
    for (uint32_t i = 0; i < provided->services.count; i++)
        suggestion_add_candidate(&nearest, provided->services.items[i].name);
    ph_error err;
    suggestion_error(&nearest, PH_UNKNOWN_NAME, "service", &err);
    system_report_error(report, "it runs after an %s", err.message);
}

void systems_sort(const ph_system *const *systems, uint32_t count, const system_registry *provided,
                  uint32_t *order, ph_system_report *reports) {
    sort_state s = {systems, count, HEAP_NEW(bool, count), HEAP_NEW(ph_system_report, count)};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t next = order[i] = select_next(&s);
        const ph_system *system = systems[next];
        s.sorted[next] = true;
        reports[i] = s.reports[next];
        TEXT_COPY(reports[i].name, system->name);
        for (uint32_t k = 0; k < PH_MAX_SYSTEM_SERVICES && system->runs_after[k]; k++)
            check_declared(&s, provided, system->runs_after[k], &reports[i]);
    }
    free(s.sorted);
    free(s.reports);
}
