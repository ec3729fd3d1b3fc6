#include "waves.h"

#include <lauxlib.h>
#include <lualib.h>

static lua_State *lua, *script; // the interpreter, and the coroutine that runs the script
static spawn_function *spawn_callback;
static int wave_number;

// Each tick stores the world in the coroutine's extra space, for the functions that it calls.
static ph_world **get_world_slot(lua_State *state) { return lua_getextraspace(state); }

static int call_spawn(lua_State *state) {
    spawn_callback(*get_world_slot(state), (float)luaL_checknumber(state, 1),
                   (float)luaL_checknumber(state, 2), (float)luaL_checknumber(state, 3));
    return 0;
}

static int call_announce(lua_State *state) {
    wave_number = (int)luaL_checkinteger(state, 1);
    return 0;
}

void start_waves(ph_world *world, spawn_function *spawn_wisp) {
    spawn_callback = spawn_wisp;
    if (lua) lua_close(lua);
    lua = luaL_newstate();
    luaL_openlibs(lua);
    lua_register(lua, "spawn", call_spawn);
    lua_register(lua, "announce", call_announce);
    // By default Lua seeds its generator from an address.
    PH_CHECK(world, !luaL_dostring(lua, lua_pushfstring(lua, "math.randomseed(%I)",
                                                        (lua_Integer)ph_random(world))));
    script = lua_newthread(lua);
    if (luaL_loadfile(script, "waves.lua") != LUA_OK)
        ph_fail(world, "%s", lua_tostring(script, -1));
}

void advance_waves(ph_world *world) {
    int result_count;
    *get_world_slot(script) = world;
    const int status = lua_resume(script, NULL, 0, &result_count);
    if (status != LUA_YIELD)
        ph_fail(world, "%s", status == LUA_OK ? "waves.lua ended" : lua_tostring(script, -1));
}

int get_wave_number(void) { return wave_number; }
