// The state of one migration of game memory, shared by its steps.
#ifndef PH_MIGRATION_STATE_H
#define PH_MIGRATION_STATE_H

#include "memory/game_heap.h"
#include "memory/memory_migration.h"
#include "memory/offset_mapping.h"

// A writable variable of the old code that the new code also has.
typedef struct carried_variable {
    const debug_symbol *from, *to;
    const type_conversion *conversion; // NULL unless DWARF describes both
    const uint8_t *value, *initial;
    bool is_modified;
} carried_variable;

typedef struct migrated_block {
    size_t size;
    uintptr_t new_address;          // differs from the old one if the layout changes
    const type_conversion *element; // NULL if no typed pointer accounts for the block
    const debug_symbol *root;       // a variable that reaches it; NULL if none does
    // For a block without `element`: a unit whose code refers to it and that has a changed type.
    const char *unit;
    uint16_t origin;            // as in heap_block
    uint8_t header_size;        // of the untyped bytes before the first `element`
    bool is_library_target : 1; // untyped memory that no game code refers to points to it
    bool is_void_target : 1;    // a `void *` points to it
    bool is_ambiguous : 1;      // it may also be one struct that starts with an `element`
    bool may_be_edited : 1;     // as in heap_block
    bool is_hash_map : 1;       // its header is that of stb_ds, and a default element follows
    bool is_lua_object : 1;     // it is a lua_State, or a part of one
} migrated_block;

// A struct or union of the old code, whether or not a variable reaches it.
typedef struct known_struct {
    const debug_type *from;
    const debug_type *to; // of the same name; NULL if the new code has none
} known_struct;

// Bytes whose contents no type describes.
typedef struct untyped_range {
    const uint8_t *bytes;
    size_t size, new_size;
    const debug_symbol *root; // a variable that reaches them
    const char
        *unit; // one that refers to them and has a changed struct; NULL if only a library does
} untyped_range;

typedef struct memory_migration {
    image_list old_images, new_images; // without those in both generations
    image_list shared_images;
    ph_arena arena;
    conversion_cache conversions;
    pair_map successors; // from an old symbol to the new one
    pair_map literals;   // from the start of an old literal, or of a copied range, to the new one

    ARRAY(carried_variable) variables;
    ARRAY(known_struct) structs;               // distinct, sorted by old size
    ARRAY(const debug_type *) changed_structs; // once for each unit that describes it

    ARRAY(uintptr_t) block_addresses; // ascending
    ARRAY(migrated_block) blocks;     // at the same indices
    uint32_t last_found_index;
    uint32_t moved_block_count;
    ARRAY(untyped_range) untyped_ranges; // listed only if a struct changed

    bool has_lua_state;
    const world_word_list *world_words;

    ph_problems *report;
    ph_error error;
    char path[128]; // of the member that was refused, such as ".items[3].hp"
} memory_migration;

// migration_errors.c: each returns false

// Sets the reason for refusing the reload.
PH_PRINTF(2, 3) bool migration_refuse(memory_migration *m, const char *format, ...);
// Refuses a pointer to the changed type `target` in `storage`, which is not declared to hold it.
bool refuse_overlay(memory_migration *m, const debug_type *target, const char *storage);
// After a refusal, prepends a member or an index to the path of the refused value.
PH_PRINTF(2, 3) bool migration_prepend_path(memory_migration *m, const char *format, ...);
// After a refusal, names the variable that holds the value or, with `block`, that reaches it.
bool migration_locate_error(memory_migration *m, const debug_symbol *variable,
                            const migrated_block *block);
// Returns "name", or "function.name" for a function's static variable.
const char *format_variable_name(const debug_symbol *variable, ph_arena *arena);

// symbol_matching.c

// Fills `successors`.
void match_symbols(memory_migration *m);
// Fills `structs` and `changed_structs`.
void match_structs(memory_migration *m);
// Returns a function without debug information whose code differs in the new build, or NULL.
const debug_symbol *find_changed_undescribed_function(const memory_migration *m);

static inline const debug_symbol *find_successor(const memory_migration *m,
                                                 const debug_symbol *old) {
    return pair_map_find(&m->successors, old, NULL);
}

// block_typing.c

void list_heap_blocks(memory_migration *m);
// Follows pointers from the variables. Refuses if a changed type may be stored where no typed
// pointer accounts for it.
bool find_block_types(memory_migration *m);
// Returns NULL unless `address` is inside a block or one past its end.
migrated_block *find_block(memory_migration *m, uintptr_t address);

static inline uintptr_t get_block_address(const memory_migration *m, const migrated_block *block) {
    return m->block_addresses.items[block - m->blocks.items];
}

// The values in a typed block: `count` elements, or one that ends in a flexible array member.
typedef struct block_layout {
    size_t count;
    const member_conversion *tail; // the flexible array member, or NULL
    size_t tail_count;
} block_layout;

static inline block_layout get_block_layout(const migrated_block *block) {
    const member_conversion *tail = block->element->flexible_member;
    if (tail) {
        return (block_layout){1, tail,
                              (block->size - tail->from->offset) / tail->from->type->target->size};
    }
    const size_t size = block->element->from->size;
    return (block_layout){.count =
                              block->size == size ? 1 : (block->size - block->header_size) / size};
}

// untyped_copies.c

bool check_untyped_ranges(memory_migration *m);

// library_payloads.c

// Refuses if a block that a library manages has the size and the contents of a changed struct.
bool check_library_payloads(memory_migration *m);

// lua_blocks.c

// Extends `is_lua_object` from each lua_State to the blocks that it owns.
void mark_lua_objects(memory_migration *m);
// Returns the game's bytes in a Lua userdata, or no data if `block` is not one.
ph_bytes get_userdata_payload(const memory_migration *m, const migrated_block *block);
// If `block` holds the nodes of a Lua table, reorders them for the new addresses of their keys.
// Call before migrating it.
bool rehash_lua_table(memory_migration *m, const migrated_block *block);

// address_keys.c

// Refuses if the elements look like a hash table's, and a key holds an address that changes.
bool check_address_keys(memory_migration *m, const type_conversion *element, const uint8_t *first,
                        const uint8_t *initial, size_t count);
// For a block that `is_hash_map`, before it is migrated. Sets `*needs_rehash` if a key changes, or
// refuses if the index can't be rebuilt then.
bool check_hash_map(memory_migration *m, const migrated_block *block, bool *needs_rehash);
void rehash_hash_map(const memory_migration *m, const migrated_block *block);

// renumbered_enums.c

// Refuses if an integer, an array's index or an untyped block may hold a renumbered enumerator.
bool check_renumbered_enums(memory_migration *m);

// thread_variables.c

// Adds the calling thread's `_Thread_local` variables to `variables`.
void list_thread_variables(memory_migration *m);

// pointer_mapping.c

// Sets `*address` to the address of the same data or function after the reload. `target` is NULL
// for an untyped word, which is left unchanged unless it points into game memory.
bool map_pointer(memory_migration *m, const type_conversion *target, uintptr_t *address);
// The same for a word without a type, which may be a pointer with a tag in its high bits.
bool map_word(memory_migration *m, uintptr_t *word);
// Whether the reload changes `word`, or is refused because of it.
bool is_relocated_word(memory_migration *m, uintptr_t word);
// Whether `type` is declared with PH_STRUCT, so that the world migrates its own values of it.
bool is_world_type(const memory_migration *m, const debug_type *type);

// value_migration.c

// `initial` is the old initializer of a static value, or NULL in the heap. `to` holds the new
// initializer or zeros, or equals `from`.
typedef struct value_addresses {
    const uint8_t *from, *initial;
    uint8_t *to;
} value_addresses;

static inline value_addresses offset_addresses(value_addresses value, size_t from_offset,
                                               size_t to_offset) {
    return (value_addresses){value.from + from_offset,
                             value.initial ? value.initial + from_offset : NULL,
                             value.to ? value.to + to_offset : NULL};
}

// Whether the old value equals its initializer, or in the heap is zero.
bool is_unmodified(value_addresses value, size_t size);
bool migrate_value(memory_migration *m, const type_conversion *conversion, value_addresses value);
// The same for a struct, with the addresses as separate arguments.
bool migrate_struct(memory_migration *m, const type_conversion *c, const uint8_t *from,
                    const uint8_t *initial, uint8_t *to);
bool migrate_elements(memory_migration *m, const type_conversion *element, value_addresses first,
                      size_t old_count, size_t new_count);
// Copies `size` bytes as one value, and maps each aligned word that points into game memory.
bool migrate_untyped(memory_migration *m, value_addresses value, size_t size);
// Whether the bytes look like one string, with unused or cleared bytes after it.
bool is_plain_text(const uint8_t *bytes, size_t size);

static inline bool is_printable(uint8_t byte) {
    return byte >= ' ' || (byte >= '\t' && byte <= '\r');
}

static inline uintptr_t read_word(const uint8_t *bytes) {
    uintptr_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// Returns the offset of the first aligned word at or after `bytes`.
static inline size_t get_first_word_offset(const uint8_t *bytes) {
    return -(uintptr_t)bytes % sizeof(uintptr_t);
}

static inline bool is_heap_address(uintptr_t address) {
    return address >= GAME_HEAP_BEGIN && address < GAME_HEAP_END;
}

// An address has 47 bits, and a game may keep a tag in the others.
static inline uintptr_t remove_high_tag(uintptr_t word) { return word << 17 >> 17; }

// Whether the reload may change `word`, which can have a tag.
static inline bool may_be_game_address(const memory_migration *m, uintptr_t word) {
    const uintptr_t address = remove_high_tag(word);
    return is_heap_address(address) || find_image(&m->old_images, address);
}

// Whether the word at `offset` in the `size` bytes at `bytes` is aligned and is a mapped address.
static inline bool has_pointer_at(const uint8_t *bytes, size_t size, size_t offset) {
    return offset % sizeof(uintptr_t) == 0 && offset + sizeof(uintptr_t) <= size &&
           os_is_likely_pointer(read_word(bytes + offset));
}

#endif
