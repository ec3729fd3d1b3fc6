// What the user's Wayland compositor offers.
#ifndef PH_COMPOSITOR_H
#define PH_COMPOSITOR_H

#include <stdbool.h>

// Whether it can draw a window's title bar. False for GNOME's and Weston, and without a compositor.
bool compositor_decorates_windows(void);

#endif
