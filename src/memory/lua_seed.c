#include "memory/lua_seed.h"

#include "memory/game_generation.h"
#include "memory/game_heap.h"
#include "platform/fixed_addresses.h"

typedef struct lua_State lua_State;

typedef struct state_request {
    os_function constructor;
    os_function allocate; // NULL for luaL_newstate
    void *allocator_context;
    unsigned seed; // an argument from Lua 5.5 on
    lua_State *result;
} state_request;

static void call_constructor(void *context) {
    state_request *r = context;
    r->result = r->allocate ? ((lua_State * (*)(os_function, void *, unsigned))
                                   r->constructor)(r->allocate, r->allocator_context, r->seed)
                            : ((lua_State * (*)(void)) r->constructor)();
}

static lua_State *create_state(const char *constructor_name, state_request request) {
    const game_binary *game = game_memory_get_generation()->binaries.items[0];
    request.constructor = os_binary_find_function(&game->loaded, constructor_name);
    if (game_heap_get_scope()->phase == PH_MEMORY_SIMULATING) {
        os_call_on_fixed_stack(call_constructor, &request);
    } else {
        call_constructor(&request);
    }
    return request.result;
}

static lua_State *create_default_state(void) {
    return create_state("luaL_newstate", (state_request){0});
}

static lua_State *create_custom_state(os_function allocate, void *context, unsigned seed) {
    return create_state(
        "lua_newstate",
        (state_request){.allocate = allocate, .allocator_context = context, .seed = seed});
}

void lua_seed_redirect(const os_binary *binary) {
    if (!os_binary_find_function(binary, "lua_newstate")) return;
    const os_import imports[] = {
        OS_IMPORT("luaL_newstate", create_default_state),
        {"lua_newstate", os_get_fixed_thunk((os_function)create_custom_state),
         .includes_own_references = true},
        {0},
    };
    os_binary_redirect(binary, imports);
}
