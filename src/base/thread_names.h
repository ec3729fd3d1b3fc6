// The names of Playhead's own threads, by which a host distinguishes them from a game's.
#ifndef PH_THREAD_NAMES_H
#define PH_THREAD_NAMES_H

#define THREAD_NAME_PREFIX "ph-"
#define PHYSICS_THREAD_NAME THREAD_NAME_PREFIX "physics"
#define TICK_THREAD_NAME THREAD_NAME_PREFIX "tick"

#endif
