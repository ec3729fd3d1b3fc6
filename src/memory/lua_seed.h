// Lua 5.3 and 5.4 seed their string hashes, and so the order of `pairs`, from the addresses of a
// local variable and of `lua_newstate`. For a shared library this makes both repeat in every
// process. Lua that is compiled with the game gets a constant seed from the SDK instead.
#ifndef PH_LUA_SEED_H
#define PH_LUA_SEED_H

#include "platform/loaded_binary.h"

void lua_seed_redirect(const os_binary *binary);

#endif
