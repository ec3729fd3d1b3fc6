// A plugin that provides a service and moves a buoy. UNLINKED and NEWER build invalid variants.
#include <playhead/playhead.h>

#ifdef UNLINKED
void a_function_that_is_nowhere(void);
#endif

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)err;
#ifdef UNLINKED
    a_function_that_is_nowhere();
#endif
    ph_spawn(world, &(ph_spawn_desc){.name = "buoy"});
    ph_system_say(world, "a buoy");
    return ph_system_provide(world, "tide", *self);
}

static void raise_buoy(ph_world *world, void *self) {
    (void)self;
    ph_object_move(world, ph_object_find(world, "buoy"), ph_v3(0, 1, 0));
}

static const ph_system tide = {.name = "tide",
                               .provides = {"tide"},
                               .self = (char[]){"high"},
                               .attach = attach,
                               .phases[PH_PHASE_FIXED_UPDATE] = raise_buoy};

#ifdef NEWER
const ph_plugin ph_plugin_descriptor = {PH_PLUGIN_VERSION + 1, {&tide}};
#else
PH_PLUGIN(&tide);
#endif
