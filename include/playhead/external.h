// Statics that refer to something outside the game.
#ifndef PLAYHEAD_EXTERNAL_H
#define PLAYHEAD_EXTERNAL_H

/// Keeps a global or static variable out of history: a seek leaves its value as it is, and a reload
/// carries it over. Files, threads, mutexes and leases are recognized by their types without it.
///
///     PH_EXTERNAL static int server_socket = -1;
#define PH_EXTERNAL __attribute__((section(".ph_external"), used))

#endif
