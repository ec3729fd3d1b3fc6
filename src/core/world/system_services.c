// What a system can add while it attaches: steps, teardowns, services and relays.
#include "core/world/world_runtime.h"

#include "base/strings.h"

// Reports an error and returns NULL if no system is attaching or `arguments_valid` is false.
static system_registry *get_attaching_registry(ph_world *world, const char *call,
                                               bool arguments_valid) {
    if (!world->runtime || !world->runtime->systems.attaching) {
        world_fail(world, call, PH_WRONG_STATE, "it works only inside a system's attach");
        return NULL;
    }
    if (arguments_valid) return &world->runtime->systems;
    world_fail(world, call, PH_MISSING, "an argument is NULL or out of range");
    return NULL;
}

static uint32_t get_last_system(const system_registry *registry) {
    return registry->running.count - 1;
}

running_system *systems_get_attaching(ph_world *world, const char *call) {
    system_registry *registry = get_attaching_registry(world, call, true);
    return registry ? &registry->running.items[get_last_system(registry)] : NULL;
}

ph_status ph_system_add_step(ph_world *world, ph_phase phase, ph_step *step, void *self) {
    system_registry *registry =
        get_attaching_registry(world, __func__, step && phase < PH_PHASE_COUNT);
    if (!registry) return world->error.code;
    ARRAY_PUSH(registry->steps[phase], (system_step){get_last_system(registry), step, self});
    return PH_OK;
}

ph_status ph_system_add_teardown(ph_world *world, void (*teardown)(void *data), void *data) {
    system_registry *registry = get_attaching_registry(world, __func__, teardown != NULL);
    if (!registry) return world->error.code;
    ARRAY_PUSH(registry->teardowns, (system_teardown){get_last_system(registry), teardown, data});
    return PH_OK;
}

void ph_system_say(ph_world *world, const char *format, ...) {
    system_registry *registry = get_attaching_registry(world, __func__, true);
    if (!registry) return;
    ph_system_report *report =
        &registry->reports.items[registry->running.items[get_last_system(registry)].report];
    if (report->said[0]) text_append(report->said, sizeof report->said, "; ");
    const size_t used = strlen(report->said);
    WITH_ARGUMENTS(
        text_vformat(report->said + used, sizeof report->said - used, format, arguments));
}

static const system_service *find_service(const system_registry *registry, const char *name) {
    for (uint32_t i = 0; i < registry->services.count; i++) {
        if (text_equal(registry->services.items[i].name, name)) return &registry->services.items[i];
    }
    return NULL;
}

void *systems_find_service(const system_registry *registry, const char *name) {
    const system_service *service = find_service(registry, name);
    return service ? service->implementation : NULL;
}

ph_status ph_system_provide(ph_world *world, const char *service, void *implementation) {
    system_registry *registry = get_attaching_registry(world, __func__, service && implementation);
    if (!registry) return world->error.code;
    const system_service *existing = find_service(registry, service);
    if (existing) {
        return world_fail(world, __func__, PH_CONFLICT, "%s already provides \"%s\"",
                          registry->running.items[existing->owner].system->name, service);
    }
    ARRAY_PUSH(registry->services, (system_service){get_last_system(registry),
                                                    text_duplicate(service), implementation});
    return PH_OK;
}

void *ph_world_service(ph_world *world, const char *service) {
    return world->runtime && service ? systems_find_service(&world->runtime->systems, service)
                                     : NULL;
}

// Relays. Sessions on other threads may share one, and each holds its lock for a few instructions.

typedef struct ph_relay_link {
    ph_relay *relay;
    void *implementation;
    struct ph_relay_link *next;
} ph_relay_link;

static void lock_relay(ph_relay *relay) {
    while (__atomic_test_and_set(&relay->locked, __ATOMIC_ACQUIRE)) continue;
}

static void unlock_relay(ph_relay *relay) { __atomic_clear(&relay->locked, __ATOMIC_RELEASE); }

static void unlink_relay(void *data) {
    ph_relay_link *link = data;
    lock_relay(link->relay);
    ph_relay_link **cursor = &link->relay->links;
    while (*cursor != link) cursor = &(*cursor)->next;
    *cursor = link->next;
    unlock_relay(link->relay);
    free(link);
}

ph_status ph_relay_point(ph_world *world, ph_relay *relay, void *implementation) {
    const system_registry *registry = get_attaching_registry(world, __func__, relay != NULL);
    if (!registry) return world->error.code;
    if (registry->in_clone) return PH_OK;
    ph_relay_link *link = HEAP_NEW(ph_relay_link, 1);
    lock_relay(relay);
    *link = (ph_relay_link){relay, implementation, relay->links};
    relay->links = link;
    unlock_relay(relay);
    return ph_system_add_teardown(world, unlink_relay, link);
}

void *ph_relay_get(ph_relay *relay) {
    lock_relay(relay);
    void *implementation = relay->links ? relay->links->implementation : relay->idle;
    unlock_relay(relay);
    return implementation;
}
