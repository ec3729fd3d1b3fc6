// A library with state of its own, which the tests build without debug information.
typedef struct script script;

script *script_create(int (*callback)(void));
// Returns a new block of `size` bytes that the script owns.
void *script_allocate(script *owner, unsigned size);
// Returns the callback's result plus 100 times the number of calls of any script, or -1 if the
// script's pointers to the library's data are stale.
int script_call(const script *called);
