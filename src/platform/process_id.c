#include "platform/process_id.h"

#include <unistd.h>

int os_get_process_id(void) { return getpid(); }
