#include "host/dump_diff.h"

#include "base/target_syntax.h"
#include "base/text_map.h"
#include "base/value_literals.h"
#include "memory/address_names.h"
#include "memory/global_access.h"

#include <playhead/field_history.h>

#include <inttypes.h>

// An array of at most this many scalars, such as a vector, is one field.
enum { MAX_VECTOR_LENGTH = 4 };
enum { MAX_BLOCK_BYTES = 1 << 20, MAX_HEAP_DIFFERENCES = 1000 };

// Threads and devices write the others.
static bool is_simulated(const debug_symbol *variable) {
    return variable->is_writable && !variable->is_external && !variable->is_volatile;
}

static ph_value dump_globals(ph_arena *arena) {
    variable_list variables = list_game_variables(NULL);
    ph_member *members = PH_ARENA_NEW(arena, ph_member, variables.count);
    uint32_t count = 0;
    for (const named_variable *v = name_writable_variables(&variables, arena); v->variable; v++) {
        members[count].key = get_name_part(v->target);
        count += v->is_unique && is_simulated(v->variable) &&
                 read_whole_variable(v->variable, arena, &members[count].value);
    }
    ARRAY_FREE(variables);
    return ph_value_table(members, count);
}

static size_t get_block_size(const reached_block *block) {
    return block->elements.count * block->elements.first.type->size;
}

// A string is already compared as the value of its pointer.
static bool is_compared(const reached_block *block) {
    return !block->elements.first.type->is_char && get_block_size(block) <= MAX_BLOCK_BYTES;
}

// Addresses differ between runs, so a block is named by the hash of its path.
static const char *format_block_name(const reached_block *block, ph_arena *arena) {
    return ph_arena_format(arena, "%" PRIx64, block->path_hash);
}

static ph_value dump_heap(ph_arena *arena) {
    address_namer namer = {0};
    reached_block_list blocks = list_reached_blocks(&namer);
    ph_member *members = PH_ARENA_NEW(arena, ph_member, blocks.count);
    uint32_t count = 0;
    for (const reached_block *block = blocks.items; block != blocks.items + blocks.count; block++) {
        if (is_compared(block))
            members[count++] = (ph_member)MEMBER(format_block_name(block, arena),
                                                 read_elements(&block->elements, arena));
    }
    ARRAY_FREE(blocks);
    ph_arena_free(&namer.arena);
    return ph_value_table(members, count);
}

static ph_value dump_without_heap(ph_session *session, ph_arena *arena) {
    return table_with(arena, ph_world_dump(ph_session_world(session), arena),
                      (ph_member)MEMBER("globals", dump_globals(arena)));
}

ph_value dump_create(ph_session *session, ph_arena *arena) {
    return table_with(arena, dump_without_heap(session, arena),
                      (ph_member)MEMBER("heap", dump_heap(arena)));
}

// A sum, since two builds may list their variables in different orders.
uint64_t dump_digest_globals(ph_arena *scratch) {
    uint64_t digest = 0;
    variable_list variables = list_game_variables(NULL);
    for (uint32_t i = 0; i < variables.count; i++) {
        const debug_symbol *variable = variables.items[i];
        if (!is_simulated(variable)) continue;
        const ph_bytes bytes = {locate_variable(variable, scratch).data, variable->size};
        digest += ph_sum_word_hashes(bytes, text_hash(variable->name));
    }
    ARRAY_FREE(variables);
    return digest;
}

typedef struct differ {
    ph_arena *arena;
    difference_list *differences;
} differ;

static bool is_nan(const ph_value *value) {
    return value->kind == PH_VALUE_NUMBER && isnan(value->number);
}

static bool is_vector(const ph_value *value) {
    return value->kind == PH_VALUE_ARRAY && value->count <= MAX_VECTOR_LENGTH &&
           (value->count == 0 || value->items[0].kind < PH_VALUE_ARRAY);
}

static bool is_address(const char *target, const ph_value *value) {
    return is_global_target(target) && text_starts_with(get_text(value, ""), "0x");
}

// For a scalar or a vector of `target`.
static bool leaves_equal(const char *target, const ph_value *a, const ph_value *b) {
    if (!is_vector(a) || !is_vector(b) || a->count != b->count) {
        return ph_value_equal(a, b) || (is_nan(a) && is_nan(b)) ||
               (is_address(target, a) && is_address(target, b));
    }
    for (uint32_t i = 0; i < a->count; i++) {
        if (!leaves_equal(target, &a->items[i], &b->items[i])) return false;
    }
    return true;
}

static bool is_game_struct(const field_difference *field) {
    return text_equal(field->target, "state") || is_global_target(field->target) ||
           text_starts_with(field->key, "components.");
}

static void compare_field(const differ *d, field_difference field);

// `old_value` and `new_value` may be NULL.
static void compare_part(const differ *d, const field_difference *parent, const char *name,
                         const ph_value *old_value, const ph_value *new_value) {
    if (old_value && new_value ? ph_value_equal(old_value, new_value) : is_game_struct(parent))
        return;
    const char *separator = parent->key[0] && name[0] != '[' ? "." : "";
    const char *key = ph_arena_format(d->arena, "%s%s%s", parent->key, separator, name);
    compare_field(d, (field_difference){parent->target, key, get_value(old_value, ""),
                                        get_value(new_value, "")});
}

static void compare_members(const differ *d, const field_difference *field) {
    const ph_value *old_table = &field->old_value, *new_table = &field->new_value;
    for (uint32_t i = 0; i < new_table->count; i++) {
        const ph_member *member = &new_table->members[i];
        // An object's world position follows from its other fields and those of its ancestors.
        if (!field->key[0] && parse_object_target(field->target) &&
            text_equal(member->key, "position"))
            continue;
        compare_part(d, field, member->key, ph_value_member(old_table, member->key),
                     &member->value);
    }
    for (uint32_t i = 0; i < old_table->count; i++) {
        const ph_member *member = &old_table->members[i];
        if (!ph_value_member(new_table, member->key))
            compare_part(d, field, member->key, &member->value, NULL);
    }
}

static void compare_elements(const differ *d, const field_difference *field) {
    for (uint32_t i = 0; i < PH_MIN(field->old_value.count, field->new_value.count); i++) {
        char index[16];
        text_format(index, sizeof index, is_global_target(field->target) ? "[%u]" : "%u", i);
        compare_part(d, field, index, &field->old_value.items[i], &field->new_value.items[i]);
    }
}

static void compare_field(const differ *d, field_difference field) {
    const ph_value *a = &field.old_value, *b = &field.new_value;
    if (a->kind == PH_VALUE_TABLE && b->kind == PH_VALUE_TABLE) {
        compare_members(d, &field);
    } else if (a->kind == PH_VALUE_ARRAY && b->kind == PH_VALUE_ARRAY && a->count == b->count &&
               !is_vector(a)) {
        compare_elements(d, &field);
    } else if (!leaves_equal(field.target, a, b)) {
        ARRAY_PUSH(*d->differences, field);
    }
}

// `entries` is the array of objects, or a table by name.
static ph_member get_entry(const ph_value *entries, uint32_t index) {
    if (entries->kind == PH_VALUE_TABLE) return entries->members[index];
    return (ph_member)MEMBER(get_text(&entries->items[index], "name"), entries->items[index]);
}

typedef struct dump_section {
    const char *name;
    const char *target_prefix; // of its entries; NULL if the section is itself a target
    const char *key;           // of each entry's value
    bool is_defined_by_code;   // so an entry that only one dump has is no difference
} dump_section;

// The game's own data comes first, being the likeliest cause of the rest.
static const dump_section sections[] = {
    {"state", NULL, .key = ""},
    {"globals", GLOBAL_TARGET_PREFIX, "", .is_defined_by_code = true},
    {"tunables", "tunable:", .key = "value"},
    {"systems", "system:", "", .is_defined_by_code = true},
    {"objects", "object:", .key = ""},
    {"materials", "material:", .key = ""},
    {"lights", "light:", .key = ""},
    {"camera", NULL, .key = ""},
    {"finish", NULL, .key = ""},
    {"sun", NULL, .key = ""},
    {"sky", NULL, .key = ""},
    {"physics", NULL, .key = ""},
};

static void compare_entry(const differ *d, const dump_section *section, const char *name,
                          ph_value old_value, ph_value new_value) {
    if (ph_value_equal(&old_value, &new_value)) return;
    const char *target = ph_arena_format(d->arena, "%s%s", section->target_prefix, name);
    compare_field(d, (field_difference){target, section->key, old_value, new_value});
}

static text_map index_entries(const ph_value *entries, ph_arena *arena) {
    text_map indices = {0};
    for (uint32_t i = 0; i < entries->count; i++)
        map_add(&indices, arena, get_entry(entries, i).key, i);
    return indices;
}

static void compare_entries(const differ *d, const dump_section *section, ph_value old_entries,
                            ph_value new_entries) {
    const text_map old_indices = index_entries(&old_entries, d->arena);
    bool *is_matched = PH_ARENA_NEW(d->arena, bool, old_entries.count);

    for (uint32_t i = 0; i < new_entries.count; i++) {
        const ph_member entry = get_entry(&new_entries, i);
        const uint32_t old_index = map_find(&old_indices, entry.key);
        if (old_index == NOT_FOUND && section->is_defined_by_code) continue;
        if (old_index != NOT_FOUND) is_matched[old_index] = true;
        compare_entry(d, section, entry.key,
                      old_index == NOT_FOUND ? (ph_value){0}
                                             : get_entry(&old_entries, old_index).value,
                      entry.value);
    }
    for (uint32_t i = 0; !section->is_defined_by_code && i < old_entries.count; i++) {
        const ph_member entry = get_entry(&old_entries, i);
        if (!is_matched[i]) compare_entry(d, section, entry.key, entry.value, (ph_value){0});
    }
}

// `path` is that of the block's pointer, such as "enemies.next".
static void compare_block(const differ *d, const char *path, ph_value old_items,
                          ph_value new_items) {
    const int name_length = (int)strcspn(path, ".[");
    const field_difference pointer = {
        ph_arena_format(d->arena, GLOBAL_TARGET_PREFIX "%.*s", name_length, path),
        .key = ph_arena_format(d->arena, "%s", path + name_length + (path[name_length] == '.'))};
    if (new_items.count == 1 && new_items.items[0].kind == PH_VALUE_TABLE) {
        compare_field(d, (field_difference){pointer.target, pointer.key, old_items.items[0],
                                            new_items.items[0]});
    } else {
        compare_elements(d, &(field_difference){pointer.target, pointer.key, old_items, new_items});
    }
}

// A block that only one run has shows as a difference of its pointer.
static void compare_heaps(const differ *d, ph_value old_blocks) {
    const text_map old_indices = index_entries(&old_blocks, d->arena);
    address_namer namer = {0};
    reached_block_list blocks = list_reached_blocks(&namer);
    for (uint32_t i = 0; i < blocks.count && d->differences->count < MAX_HEAP_DIFFERENCES; i++) {
        const reached_block *block = &blocks.items[i];
        const uint32_t index = map_find(&old_indices, format_block_name(block, d->arena));
        if (index == NOT_FOUND || !is_compared(block)) continue;
        const ph_value old_items = old_blocks.members[index].value;
        const ph_value new_items = read_elements(&block->elements, d->arena);
        if (!ph_value_equal(&old_items, &new_items))
            compare_block(d, format_pointer_path(&namer, block), old_items, new_items);
    }
    ARRAY_FREE(blocks);
    ph_arena_free(&namer.arena);
}

void dump_find_differences(const ph_value *old_dump, ph_session *session, ph_arena *arena,
                           difference_list *differences) {
    const ph_value new_dump = dump_without_heap(session, arena);
    const differ d = {arena, differences};
    for (const dump_section *section = sections; section != sections + PH_COUNT(sections);
         section++) {
        const ph_value old_value = get_value(old_dump, section->name);
        const ph_value new_value = get_value(&new_dump, section->name);
        if (section->target_prefix) {
            compare_entries(&d, section, old_value, new_value);
        } else {
            compare_field(&d, (field_difference){section->name, "", old_value, new_value});
        }
    }
    compare_heaps(&d, get_value(old_dump, "heap"));
}
