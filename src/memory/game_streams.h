// The streams that the simulation opens. A FILE, a DIR or a descriptor is outside game memory, so a
// snapshot can refer to one that has been closed since, or that belonged to another process.
#ifndef PH_GAME_STREAMS_H
#define PH_GAME_STREAMS_H

#include "base/allocation.h"
#include "base/serialization.h"

typedef struct game_stream game_stream;

typedef struct saved_stream {
    game_stream *stream;
    uintptr_t address; // to which the snapshot's pointers refer
    int descriptor;    // as in os_stream
    long position;
} saved_stream;

typedef ARRAY(saved_stream) saved_stream_list;

void streams_start_observing(void);

// Call after each tick, since a recovery does not repeat the writes that a crash lost, and a fork
// needs the offsets of the descriptors.
void streams_flush(void);

// Lists the streams that are open.
saved_stream_list streams_save(void);
void saved_streams_free(saved_stream_list *list);

// Makes the stream usable as it was when it was saved, and returns its address, which changes if it
// has to be reopened. With `discards_writes` a reopened stream leaves its file unchanged.
uintptr_t stream_restore(const saved_stream *saved, bool discards_writes);
// A descriptor keeps its number, so there is no address to replace.
bool stream_is_descriptor(const game_stream *stream);
// Call after restoring `restored`, to limit the streams that only an abandoned future refers to.
void streams_close_abandoned(const saved_stream_list *restored);

void saved_streams_encode(const saved_stream_list *list, ph_buffer *out);
saved_stream_list saved_streams_decode(wire_reader *in);

#endif
