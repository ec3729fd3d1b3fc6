// Makes the old code's functions jump to the new code's. That updates the callbacks that a
// migration can't reach, such as a signal handler or one that an external library holds.
#ifndef PH_FUNCTION_FORWARDING_H
#define PH_FUNCTION_FORWARDING_H

#include "memory/program_image.h"

// Sets the `forwarding` of each image that is only in `from`. Returns false if the system forbids
// that.
bool forward_functions(const image_list *from, const image_list *to);

#endif
