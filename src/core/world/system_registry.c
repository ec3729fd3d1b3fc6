// Attaches systems to a world and detaches them.
#include "core/world/world_runtime.h"

#include "base/strings.h"
#include "base/suggestions.h"
#include "core/world/world_memory.h"

// Systems that are sorted together: the session's, or the game's.
typedef struct system_batch {
    const ph_system *const *systems;
    uint32_t count;
    uint32_t *order;
    uint32_t first_report;
} system_batch;

ph_status world_check_system(const ph_system *system, ph_error *err) {
    if (!system || !system->name || !system->name[0])
        return ph_error_set(err, PH_MISSING, "a system has no name");
    if (system->save && !system->restore)
        return ph_error_set(err, PH_MISSING, "%s has a save and no restore", system->name);
    ph_status status = system->state ? ph_type_check(system->state, err) : PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < PH_MAX_SYSTEM_TYPES && system->components[i]; i++)
        status = ph_type_check(system->components[i], err);
    return status;
}

#define LAST_IS_OWNED(list, first)                                                                 \
    ((list).count > 0 && (list).items[(list).count - 1].owner >= (first))

// Detaches all but the first `count` systems.
static void detach_systems_from(system_registry *registry, uint32_t count) {
    while (LAST_IS_OWNED(registry->teardowns, count)) {
        const system_teardown teardown = registry->teardowns.items[--registry->teardowns.count];
        teardown.run(teardown.data);
    }
    while (LAST_IS_OWNED(registry->services, count))
        free(registry->services.items[--registry->services.count].name);
    for (ph_phase phase = 0; phase < PH_PHASE_COUNT; phase++) {
        while (LAST_IS_OWNED(registry->steps[phase], count)) registry->steps[phase].count--;
    }
    registry->running.count = count;
}

bool systems_is_contributed(const ph_world *world, const ph_system *system) {
    for (uint32_t i = 0; i < world->contributed.count; i++) {
        if (world->contributed.items[i] == system) return true;
    }
    return false;
}

static void check_needs(const system_registry *registry, const ph_system *system,
                        ph_system_report *report) {
    for (uint32_t i = 0; i < PH_MAX_SYSTEM_SERVICES && system->needs[i]; i++) {
        if (systems_find_service(registry, system->needs[i])) continue;
        suggestion search = {.input = system->needs[i]};
        for (uint32_t k = 0; k < registry->services.count; k++)
            suggestion_add_candidate(&search, registry->services.items[k].name);
        report->state = PH_SYSTEM_MISSING;
        system_report_error(report, "it needs the service \"%s\", which nothing provides",
                            search.input);
        if (search.nearest) system_report_error(report, "did you mean \"%s\"?", search.nearest);
    }
}

static void check_name(const system_registry *registry, const ph_system *system,
                       ph_system_report *report) {
    for (uint32_t i = 0; i < registry->running.count; i++) {
        if (!text_equal(registry->running.items[i].system->name, system->name)) continue;
        report->state = PH_SYSTEM_REFUSED;
        system_report_error(report, "another system has its name");
    }
}

static void check_provided_services(const system_registry *registry, const ph_system *system,
                                    ph_system_report *report) {
    for (uint32_t i = 0; i < PH_MAX_SYSTEM_SERVICES && system->provides[i]; i++) {
        bool provided = false;
        for (uint32_t k = 0; k < registry->services.count; k++) {
            const system_service *service = &registry->services.items[k];
            provided |= service->owner == registry->running.count - 1 &&
                        text_equal(service->name, system->provides[i]);
        }
        if (!provided)
            system_report_error(report, "it did not provide \"%s\" as promised",
                                system->provides[i]);
    }
}

static uint64_t count_external_allocations(const ph_world *world) {
    return world->runtime->memory ? world->runtime->memory->count_external_allocations() : 0;
}

static bool is_game_system(const ph_game *game, const ph_system *system) {
    for (size_t i = 0; game && i < PH_COUNT(game->systems); i++) {
        if (game->systems[i] == system) return true;
    }
    return false;
}

// Registers the system before calling attach, so that lookups find it. Its own steps are registered
// first and get their `self` afterwards.
static ph_status call_attach(ph_world *world, const ph_system *system, uint32_t report,
                             ph_error *err) {
    system_registry *registry = &world->runtime->systems;
    const uint32_t owner = registry->running.count;
    ARRAY_PUSH(registry->running, (running_system){system, system->self, .report = report});
    uint32_t own_steps[PH_PHASE_COUNT];
    for (ph_phase phase = 0; phase < PH_PHASE_COUNT; phase++) {
        own_steps[phase] = registry->steps[phase].count;
        if (system->phases[phase])
            ARRAY_PUSH(registry->steps[phase], (system_step){owner, system->phases[phase], NULL});
    }
    void **self = &registry->running.items[owner].self;
    const uint64_t allocation_count = count_external_allocations(world);
    const bool sets_statics = system->attach && is_game_system(world->game, system);
    registry->attaching = true;
    if (sets_statics) world_set_memory_scope(world, world->runtime->memory_scope.phase, true);
    const ph_status status = system->attach ? system->attach(world, self, err) : PH_OK;
    world_leave_system(world, sets_statics);
    registry->attaching = false;
    registry->running.items[owner].owns_heap = count_external_allocations(world) > allocation_count;
    if (status != PH_OK) {
        detach_systems_from(registry, owner);
        return status;
    }
    for (ph_phase phase = 0; phase < PH_PHASE_COUNT; phase++) {
        if (system->phases[phase]) registry->steps[phase].items[own_steps[phase]].self = *self;
    }
    if (system->detach)
        ARRAY_PUSH(registry->teardowns, (system_teardown){owner, system->detach, *self});
    return PH_OK;
}

static ph_system_report *get_report(ph_world *world, const system_batch *b, uint32_t position) {
    return &world->runtime->systems.reports.items[b->first_report + position];
}

// Returns false if the attach callback ran and failed.
static bool attach_system(ph_world *world, const system_batch *b, uint32_t position) {
    const system_registry *registry = &world->runtime->systems;
    const ph_system *system = b->systems[b->order[position]];
    ph_system_report *report = get_report(world, b, position);
    report->is_target = system->state && systems_is_contributed(world, system);
    if (report->state == PH_SYSTEM_RUNNING) check_name(registry, system, report);
    if (report->state == PH_SYSTEM_RUNNING) check_needs(registry, system, report);
    if (report->state != PH_SYSTEM_RUNNING) return true;
    ph_error err = {0};
    world->error = err;
    const ph_status status = call_attach(world, system, b->first_report + position, &err);
    if (status == PH_OK) {
        check_provided_services(registry, system, report);
        report->is_target |=
            registry->running.items[registry->running.count - 1].storage.get != NULL;
        return true;
    }
    const char *reason = err.message[0] ? err.message : world->error.message;
    report->state = PH_SYSTEM_REFUSED;
    report->said[0] = '\0';
    system_report_error(report, "it failed to attach: %s",
                        reason[0] ? reason : ph_status_name(status));
    return false;
}

static system_batch sort_batch(system_registry *registry, const ph_system *const *systems,
                               uint32_t count) {
    const system_batch b = {systems, count, HEAP_NEW(uint32_t, count), registry->reports.count};
    ARRAY_RESERVE(registry->reports, (size_t)b.first_report + count + 1);
    systems_sort(systems, count, registry, b.order, registry->reports.items + b.first_report);
    registry->reports.count += count;
    return b;
}

static void log_problems(ph_world *world, uint32_t first) {
    const system_registry *registry = &world->runtime->systems;
    for (uint32_t i = first; i < registry->reports.count; i++) {
        const ph_system_report *report = &registry->reports.items[i];
        if (report->state != PH_SYSTEM_RUNNING) {
            world_log(world, PH_ERROR, "playing without %s: %s", report->name, report->problem);
        } else if (report->problem[0]) {
            world_log(world, PH_WARNING, "the system %s: %s", report->name, report->problem);
        }
    }
}

// Returns the position of a system that failed after modifying the world, or else `b->count`.
static uint32_t attach_in_order(ph_world *world, const system_batch *b) {
    for (uint32_t position = 0; position < b->count; position++) {
        world_close(world);
        world_open(world);
        if (!attach_system(world, b, position) && world->tables.store.open) return position;
    }
    return b->count;
}

// If a system fails after modifying the world, the earlier ones have been notified of its changes,
// so all are attached again without it.
static void attach_contributions(ph_world *world, const system_batch *b) {
    system_registry *registry = &world->runtime->systems;
    const size_t size = b->count * sizeof(ph_system_report);
    ph_system_report *sorted = HEAP_NEW(ph_system_report, b->count);
    memcpy(sorted, get_report(world, b, 0), size);
    tables backup = {0};
    world_close(world);
    tables_assign(&backup, &world->tables);
    for (uint32_t failed; (failed = attach_in_order(world, b)) < b->count;) {
        world_validate_borrowed(world);
        for (uint32_t position = 0; position <= failed; position++) {
            const ph_system_report *report = get_report(world, b, position);
            if (report->state == PH_SYSTEM_REFUSED) sorted[position] = *report;
        }
        memcpy(get_report(world, b, 0), sorted, size);
        detach_systems_from(registry, 0);
        tables_assign(&world->tables, &backup);
    }
    tables_free(&backup);
    free(sorted);
}

static void report_missing_plugin(system_registry *registry, const ph_error *plugin) {
    const bool missing = plugin->code == PH_UNREADABLE;
    ph_system_report report = {.state = missing ? PH_SYSTEM_MISSING : PH_SYSTEM_REFUSED};
    text_format(report.name, sizeof report.name, "the plugin %s", plugin->file);
    TEXT_COPY(report.problem, plugin->message);
    ARRAY_PUSH(registry->reports, report);
}

void systems_start(ph_world *world, const world_desc *desc) {
    system_registry *registry = &world->runtime->systems;
    registry->in_clone = desc->is_clone;
    registry->storage = desc->storage;
    for (uint32_t i = 0; i < desc->system_count; i++)
        world_add_system_types(&world->tables, desc->systems[i]);
    world->contributed = (contributed_systems){
        desc->systems + desc->system_count - desc->contributed_count, desc->contributed_count};
    world->skips_unknown_components = desc->missing_plugins && desc->missing_plugins->count > 0;
    // Before they attach, so that they find their components as Playhead's own systems do.
    world_read_system_components(world, desc->game, &registry->component_problems);
    const system_batch b = sort_batch(registry, desc->systems, desc->system_count);
    for (uint32_t position = 0; desc->original && position < b.count; position++) {
        const ph_system_report *report = &desc->original->runtime->systems.reports.items[position];
        if (report->state != PH_SYSTEM_RUNNING) *get_report(world, &b, position) = *report;
    }
    attach_contributions(world, &b);
    free(b.order);
    registry->engine_count = registry->running.count;
    for (uint32_t i = 0; desc->missing_plugins && i < desc->missing_plugins->count; i++)
        report_missing_plugin(registry, &desc->missing_plugins->items[i].error);
    log_problems(world, 0);
    storage_save_initial(world);
}

void systems_detach_game(system_registry *registry) {
    detach_systems_from(registry, registry->engine_count);
}

void systems_adopt_game(ph_world *world) {
    system_registry *registry = &world->runtime->systems;
    systems_detach_game(registry);
    while (registry->reports.count > 0 &&
           registry->reports.items[registry->reports.count - 1].of_game)
        registry->reports.count--;
    const ph_system *systems[PH_MAX_GAME_SYSTEMS];
    uint32_t count = 0;
    for (uint32_t i = 0; world->game && i < PH_MAX_GAME_SYSTEMS; i++) {
        if (world->game->systems[i]) systems[count++] = world->game->systems[i];
    }
    if (count == 0) return;

    const system_batch b = sort_batch(registry, systems, count);
    const world_access access = world->access;
    world->access = ACCESS_UPDATE;
    for (uint32_t position = 0; position < count; position++) {
        get_report(world, &b, position)->of_game = true;
        attach_system(world, &b, position);
    }
    world->access = access;
    world->runtime->state_copy.copy = NULL;
    free(b.order);
    log_problems(world, b.first_report);
}

void systems_free(system_registry *registry) {
    detach_systems_from(registry, 0);
    ARRAY_FREE(registry->running);
    for (ph_phase phase = 0; phase < PH_PHASE_COUNT; phase++) ARRAY_FREE(registry->steps[phase]);
    ARRAY_FREE(registry->teardowns);
    ARRAY_FREE(registry->services);
    ARRAY_FREE(registry->reports);
    ph_problems_free(&registry->component_problems);
}

const ph_system_report *ph_world_systems(ph_world *world, uint32_t *count) {
    *count = world->runtime ? world->runtime->systems.reports.count : 0;
    return world->runtime ? world->runtime->systems.reports.items : NULL;
}

void *ph_system_self(ph_world *world, const ph_system *system) {
    for (uint32_t i = 0; world->runtime && i < world->runtime->systems.running.count; i++) {
        const running_system *running = &world->runtime->systems.running.items[i];
        if (running->system == system) return running->self;
    }
    return NULL;
}

bool ph_world_is_clone(ph_world *world) {
    return world->runtime && world->runtime->systems.in_clone;
}
