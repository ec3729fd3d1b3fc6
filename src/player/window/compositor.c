// libwayland-client is loaded at run time, as SDL loads it: a machine with only X11 need not have
// it, and a copy of ours would replace the one that the graphics driver was built for.
#include "player/window/compositor.h"

#include "base/strings.h"

#include <SDL.h>

enum { DISPLAY_GET_REGISTRY = 1 }; // the opcode of wl_display.get_registry

typedef struct wl_proxy wl_proxy; // a display or a registry
typedef struct wl_interface wl_interface;

typedef struct registry_listener {
    void (*add_global)(void *context, wl_proxy *registry, uint32_t name, const char *interface,
                       uint32_t version);
    void (*remove_global)(void *context, wl_proxy *registry, uint32_t name);
} registry_listener;

// Each member is the symbol of that name with the prefix "wl_".
typedef struct wayland_client {
    wl_proxy *(*display_connect)(const char *name);
    int (*display_roundtrip)(wl_proxy *display);
    void (*display_disconnect)(wl_proxy *display);
    wl_proxy *(*proxy_marshal_constructor)(wl_proxy *proxy, uint32_t opcode,
                                           const wl_interface *interface, ...);
    int (*proxy_add_listener)(wl_proxy *proxy, const registry_listener *listener, void *context);
    void (*proxy_destroy)(wl_proxy *proxy);
    const wl_interface *registry_interface;
} wayland_client;

static bool load_symbol(void *library, const char *name, void *member) {
    const void *address = SDL_LoadFunction(library, name);
    memcpy(member, (const void *)&address, sizeof address);
    return address != NULL;
}

static bool load_client(void *library, wayland_client *client) {
#define LOAD(name) load_symbol(library, "wl_" #name, (void *)&client->name)
    return LOAD(display_connect) && LOAD(display_roundtrip) && LOAD(display_disconnect) &&
           LOAD(proxy_marshal_constructor) && LOAD(proxy_add_listener) && LOAD(proxy_destroy) &&
           LOAD(registry_interface);
#undef LOAD
}

static void add_global(void *context, wl_proxy *registry, uint32_t name, const char *interface,
                       uint32_t version) {
    (void)registry, (void)name, (void)version;
    bool *decorates = context;
    *decorates |= text_equal(interface, "zxdg_decoration_manager_v1");
}

static void remove_global(void *context, wl_proxy *registry, uint32_t name) {
    (void)context, (void)registry, (void)name;
}

static bool find_decoration_manager(const wayland_client *client) {
    static const registry_listener listener = {add_global, remove_global};
    wl_proxy *display = client->display_connect(NULL);
    if (!display) return false;
    bool decorates = false;
    wl_proxy *registry = client->proxy_marshal_constructor(display, DISPLAY_GET_REGISTRY,
                                                           client->registry_interface, NULL);
    if (registry) {
        client->proxy_add_listener(registry, &listener, &decorates);
        client->display_roundtrip(display);
        client->proxy_destroy(registry);
    }
    client->display_disconnect(display);
    return decorates;
}

bool compositor_decorates_windows(void) {
    void *library = SDL_LoadObject("libwayland-client.so.0");
    if (!library) return false;
    wayland_client client;
    const bool decorates = load_client(library, &client) && find_decoration_manager(&client);
    SDL_UnloadObject(library);
    return decorates;
}
