// Converts between described structs and ph_value, for loading, edits and dumps.
#ifndef PH_REFLECT_H
#define PH_REFLECT_H

#include <playhead/type.h>
#include <playhead/value.h>

enum { MAX_LIST_BYTES = 1 << 28 };

// Strings, names and lists are stored in tables, which a higher layer defines.
typedef struct tables tables;

typedef struct reflect_heap {
    tables *tables;
    // Resolves `name` to a ph_text, ph_object or reference. Only validates if `data` is NULL.
    ph_status (*resolve)(tables *t, const ph_type *type, const char *name, void *data,
                         ph_error *err);
    // Returns NULL for a null or stale handle or reference.
    const char *(*get_name)(const tables *t, const ph_type *type, const void *data);
    const void *(*list_read)(const tables *t, const ph_type *item, ph_list list, uint32_t *count);
    // Replaces the list's contents with `count` default-initialized items.
    void *(*list_replace)(tables *t, const ph_type *item, ph_list *list, uint32_t count);
    // Name lookup scope, or NULL. "outer/inner/" searches that prefix, then "outer/", then the
    // root.
    const char *scope;
} reflect_heap;

typedef struct reflect_reader {
    reflect_heap heap;
    ph_problems *problems;
    const char *file; // named in diagnostics; may be NULL
} reflect_reader;

// Sets the fields present in `table`. Reports every error, with `prefix` before its key, and
// returns true if there was none. `other_keys` (NULL-terminated, or NULL) lists keys that the
// caller reads: they are skipped here, and suggested for misspelled keys.
bool reflect_read(const reflect_reader *reader, const char *prefix, const ph_type *type, void *data,
                  const ph_value *table, const char *const *other_keys);

// Reads one value. `data` points to the member itself, so `field` may be a temporary.
bool reflect_read_field(const reflect_reader *reader, const char *key, const ph_field *field,
                        void *data, const ph_value *value);

// Reads a table written by an older version of the type: accepts former keys, and skips keys and
// names that no longer exist. Only validates if `data` is NULL; otherwise a failure leaves `data`
// partly written.
ph_status reflect_read_stored(const reflect_heap *heap, const ph_type *type, void *data,
                              const ph_value *table, ph_error *err);

// Returns a table of all fields. Its strings point into the tables, until the next write to them.
ph_value reflect_write(const reflect_heap *heap, const ph_type *type, const void *data,
                       ph_arena *arena);
ph_value reflect_write_field(const reflect_heap *heap, const ph_field *field, const void *data,
                             ph_arena *arena);

// The field that a dotted key resolves to. For an index into a fixed array, it describes one
// element.
typedef struct reflect_location {
    ph_field field;
    uint32_t offset;       // from the start of the outermost struct
    const char *parameter; // if the key continues into a ph_parameters, the rest of it
} reflect_location;

ph_status reflect_find(const ph_type *type, const char *key, reflect_location *location,
                       ph_error *err);

// The key "" selects the whole struct.
ph_status reflect_get(const reflect_heap *heap, const ph_type *type, const void *data,
                      const char *key, ph_arena *arena, ph_value *value, ph_error *err);

// Validates, then stores; a failure changes nothing. With `live`, rejects PH_NOT_LIVE keys.
ph_status reflect_set(const reflect_heap *heap, const ph_type *type, void *data, const char *key,
                      const ph_value *value, bool live, ph_error *err);

#endif
