#include "platform/object_loader.h"

#include <dlfcn.h>

void *os_load_object(const char *path, int flags) { return dlopen(path, flags); }
