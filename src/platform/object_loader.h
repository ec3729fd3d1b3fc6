// dlopen, for code that stands in for it.
#ifndef PH_OBJECT_LOADER_H
#define PH_OBJECT_LOADER_H

void *os_load_object(const char *path, int flags);

#endif
