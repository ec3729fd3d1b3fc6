#include "memory/game_streams.h"

#include "base/strings.h"
#include "memory/game_heap.h"
#include "memory/memory_exclusions.h"
#include "platform/observed_streams.h"
#include "platform/process_id.h"
#include "platform/threading.h"

// An external library may have been given one, so they are closed only when a loop accumulates
// them.
enum { MAX_ABANDONED_STREAMS = 64 };

struct game_stream {
    uint32_t reference_count; // saved lists, and `streams.open`
    os_stream handle;
    int owner_pid; // 0 while it is closed. A fork must not move its parent's file offset
    char *path;    // "" if it can't be reopened
    char *mode;
    long position; // when it was last queried or restored
};

static struct {
    os_mutex lock; // since any thread may close a stream
    ARRAY(game_stream *) open;
} streams;

static game_stream *create_stream(os_stream handle, const char *path, const char *mode) {
    game_stream *stream = HEAP_NEW(game_stream, 1);
    *stream =
        (game_stream){.handle = handle, .path = text_duplicate(path), .mode = text_duplicate(mode)};
    return stream;
}

static void release_stream(game_stream *stream) {
    if (--stream->reference_count > 0) return;
    free(stream->path);
    free(stream->mode);
    free(stream);
}

static bool is_open(const game_stream *stream) { return stream->owner_pid == os_get_process_id(); }

bool stream_is_descriptor(const game_stream *stream) {
    return stream->handle.kind == OS_STREAM_DESCRIPTOR;
}

static bool is_read_only(const game_stream *stream) {
    return stream->mode[0] == 'r' && !strchr(stream->mode, '+');
}

static bool has_rewinding_position(const game_stream *stream) {
    return stream->path[0] && is_read_only(stream);
}

static void mark_open(game_stream *stream) {
    if (!stream->owner_pid) {
        stream->reference_count++;
        ARRAY_PUSH(streams.open, stream);
    }
    stream->owner_pid = os_get_process_id();
}

static void mark_closed(uint32_t index) {
    game_stream *stream = streams.open.items[index];
    ARRAY_REMOVE(streams.open, index);
    stream->owner_pid = 0;
    release_stream(stream);
}

// What another thread or an external system opens is kept in memory that does not rewind.
static bool is_in_rewinding_scope(void) {
    const ph_memory_scope *scope = game_heap_get_scope();
    return scope->phase != PH_MEMORY_IDLE && !scope->is_external;
}

static bool is_in_tick(void) { return game_heap_get_scope()->phase == PH_MEMORY_SIMULATING; }

// Returns the index of the open stream that has the reserved `number`, or the count of open
// streams.
static uint32_t find_descriptor(int number) {
    for (uint32_t i = 0; number != 0 && i < streams.open.count; i++) {
        if (streams.open.items[i]->handle.descriptor == number) return i;
    }
    return streams.open.count;
}

static const char *find_descriptor_path(int number) {
    const uint32_t index = find_descriptor(number);
    return index < streams.open.count ? streams.open.items[index]->path : "";
}

static void add_stream(os_stream handle, const char *path, const char *mode) {
    os_mutex_lock(&streams.lock);
    game_stream *stream =
        create_stream(handle, path ? path : find_descriptor_path(handle.descriptor), mode);
    // The C library then tracks the position itself, so a fork does not read a shared offset.
    if (has_rewinding_position(stream))
        os_stream_set_position(handle, os_stream_get_position(handle));
    mark_open(stream);
    os_mutex_unlock(&streams.lock);
}

static void remove_stream(uintptr_t address) {
    os_mutex_lock(&streams.lock);
    for (uint32_t i = streams.open.count; i-- > 0;) {
        if (streams.open.items[i]->handle.address == address) mark_closed(i);
    }
    os_mutex_unlock(&streams.lock);
}

void streams_start_observing(void) {
    static const os_stream_observer observer = {is_in_rewinding_scope, is_in_tick, add_stream,
                                                remove_stream};
    os_set_stream_observer(&observer);
}

// A fork shares a descriptor's offset with its parent, so it uses the `position` that is stored
// here.
static void flush_stream(game_stream *stream) {
    if (!is_open(stream)) return;
    if (stream_is_descriptor(stream)) {
        stream->position = os_stream_get_position(stream->handle);
    } else if (stream->path[0] && !is_read_only(stream)) {
        fflush(os_to_pointer(stream->handle.address));
    }
}

void streams_flush(void) {
    os_mutex_lock(&streams.lock);
    for (uint32_t i = 0; i < streams.open.count; i++) flush_stream(streams.open.items[i]);
    os_mutex_unlock(&streams.lock);
}

static void add_saved_stream(saved_stream_list *list, saved_stream saved) {
    saved.stream->reference_count++;
    ARRAY_PUSH(*list, saved);
}

saved_stream_list streams_save(void) {
    saved_stream_list list = {0};
    os_mutex_lock(&streams.lock);
    for (uint32_t i = 0; i < streams.open.count; i++) {
        game_stream *stream = streams.open.items[i];
        flush_stream(stream);
        if (stream->path[0] && !stream_is_descriptor(stream))
            stream->position = os_stream_get_position(stream->handle);
        add_saved_stream(&list, (saved_stream){stream, stream->handle.address,
                                               stream->handle.descriptor, stream->position});
    }
    os_mutex_unlock(&streams.lock);
    return list;
}

void saved_streams_free(saved_stream_list *list) {
    if (list->count == 0) return;
    os_mutex_lock(&streams.lock);
    for (uint32_t i = 0; i < list->count; i++) release_stream(list->items[i].stream);
    os_mutex_unlock(&streams.lock);
    ARRAY_FREE(*list);
}

// Never truncates the file or leaves a gap in it. Only a stream that also reads needs `position`,
// since the ticks that follow do not write again.
static FILE *reopen_for_writing(const game_stream *stream, long position) {
    FILE *file = fopen(stream->path, stream->mode[0] == 'a' ? stream->mode : "r+");
    if (file && fseek(file, 0, SEEK_END) == 0 && strchr(stream->mode, '+') &&
        ftell(file) > position)
        fseek(file, position, SEEK_SET);
    return file;
}

static os_stream reopen_stream(const game_stream *stream, long position, bool discards_writes) {
    if (stream->handle.kind == OS_STREAM_DIRECTORY) return os_open_directory_stream(stream->path);
    FILE *file = NULL;
    if (has_rewinding_position(stream)) {
        file = stream_is_descriptor(stream) ? os_open_descriptor_stream(stream->path)
                                            : os_open_file_stream(stream->path, stream->mode);
    } else if (stream->path[0] && !discards_writes) {
        file = reopen_for_writing(stream, position);
    }
    return file ? (os_stream){.address = (uintptr_t)file} : os_open_null_stream();
}

// Whether memory that does not rewind has `expected` in a word of `word_size` bytes. A word may
// extend past a variable, into bytes that a sanitizer has poisoned.
__attribute__((no_sanitize_address)) static bool has_external_word(uintptr_t expected,
                                                                   size_t word_size) {
    address_range_list excluded = exclusions_list_all();
    bool is_found = false;
    for (uint32_t i = 0; i < excluded.count; i++) {
        const address_range range = excluded.items[i];
        for (uintptr_t word = range.begin & -word_size; word < range.end; word += word_size) {
            const void *value = os_to_pointer(word);
            is_found |= (word_size == sizeof(int) ? *(const unsigned *)value
                                                  : *(const uintptr_t *)value) == expected;
        }
    }
    ARRAY_FREE(excluded);
    return is_found;
}

static bool is_descriptor_held_externally(const game_stream *stream) {
    return has_external_word((uintptr_t)stream->handle.descriptor, sizeof(int));
}

static bool is_held_externally(const game_stream *stream) {
    return stream_is_descriptor(stream) ? is_descriptor_held_externally(stream)
                                        : has_external_word(stream->handle.address, sizeof(void *));
}

static void close_stream(uint32_t index) {
    os_stream_close(streams.open.items[index]->handle);
    mark_closed(index);
}

// Frees the reserved number of an open stream. A FILE stays open, since a static may refer to it.
static void release_descriptor(uint32_t index) {
    game_stream *stream = streams.open.items[index];
    if (stream_is_descriptor(stream)) {
        close_stream(index);
    } else {
        os_stream_set_descriptor(&stream->handle, 0);
    }
}

// Takes the number of `saved` from a later stream, or from that of a fork's parent.
static void free_descriptor_number(const saved_stream *saved) {
    os_mutex_lock(&streams.lock);
    const uint32_t index = find_descriptor(saved->descriptor);
    const game_stream *holder = index < streams.open.count ? streams.open.items[index] : NULL;
    if (holder && (!is_open(holder) || !is_descriptor_held_externally(holder)))
        release_descriptor(index);
    os_mutex_unlock(&streams.lock);
}

// Returns the FILE `handle` with the number of `saved`, or as the descriptor that `saved` is.
static os_stream restore_descriptor(os_stream handle, const saved_stream *saved) {
    free_descriptor_number(saved);
    if (stream_is_descriptor(saved->stream))
        return os_stream_convert_to_descriptor(handle, saved->descriptor);
    os_stream_set_descriptor(&handle, saved->descriptor);
    return handle;
}

uintptr_t stream_restore(const saved_stream *saved, bool discards_writes) {
    game_stream *stream = saved->stream;
    const bool was_open = is_open(stream);
    os_stream handle =
        was_open ? stream->handle : reopen_stream(stream, saved->position, discards_writes);
    if (handle.address && handle.descriptor != saved->descriptor)
        handle = restore_descriptor(handle, saved);
    if (!handle.address) return 0;
    const bool is_shared_with_thread =
        was_open && exclusions_has_running_thread() && is_held_externally(stream);
    if (has_rewinding_position(stream) && !is_shared_with_thread)
        os_stream_set_position(handle, saved->position);
    os_mutex_lock(&streams.lock);
    stream->handle = handle;
    stream->position = saved->position;
    mark_open(stream);
    os_mutex_unlock(&streams.lock);
    return handle.address;
}

static bool is_listed(const saved_stream_list *list, const game_stream *stream) {
    uint32_t index = 0;
    while (index < list->count && list->items[index].stream != stream) index++;
    return index < list->count;
}

void streams_close_abandoned(const saved_stream_list *restored) {
    const bool has_running_thread = exclusions_has_running_thread();
    uint32_t abandoned_count = 0;
    os_mutex_lock(&streams.lock);
    for (uint32_t i = streams.open.count; i-- > 0;) {
        game_stream *stream = streams.open.items[i];
        if (is_listed(restored, stream)) continue;
        // The tick that opens a descriptor again must get the same number.
        if (stream->handle.descriptor && !has_running_thread &&
            !is_descriptor_held_externally(stream)) {
            release_descriptor(i);
        } else if (!is_held_externally(stream)) {
            flush_stream(stream);
            if (is_open(stream) && ++abandoned_count > MAX_ABANDONED_STREAMS) close_stream(i);
        }
    }
    os_mutex_unlock(&streams.lock);
}

void saved_streams_encode(const saved_stream_list *list, ph_buffer *out) {
    wire_write_uint(out, list->count);
    for (const saved_stream *s = list->items; s != list->items + list->count; s++) {
        wire_write_uint(out, s->stream->handle.kind);
        wire_write_text(out, s->stream->path);
        wire_write_text(out, s->stream->mode);
        wire_write_uint(out, s->address);
        WIRE_WRITE(out, s->descriptor);
        WIRE_WRITE(out, s->position);
    }
}

saved_stream_list saved_streams_decode(wire_reader *in) {
    saved_stream_list list = {0};
    ph_arena arena = {0};
    for (uint32_t remaining = wire_read_count(in, 4); remaining > 0; remaining--) {
        const os_stream handle = {.kind = wire_read_below(in, OS_STREAM_KIND_COUNT)};
        const char *path = wire_read_text(in, &arena), *mode = wire_read_text(in, &arena);
        saved_stream saved = {create_stream(handle, path, mode), .address = wire_read_uint(in)};
        WIRE_READ(in, saved.descriptor);
        WIRE_READ(in, saved.position);
        add_saved_stream(&list, saved);
    }
    ph_arena_free(&arena);
    return list;
}
