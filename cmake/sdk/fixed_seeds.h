// Included before each source of a game, and of a Lua library that is built with it. Lua otherwise
// seeds its string hashes from addresses, so the order of `pairs` would differ between runs.
#ifndef luai_makeseed
#define luai_makeseed(...) 0u
#endif
