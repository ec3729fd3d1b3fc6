// Converts DWARF type entries to debug_types.
#include "memory/dwarf_reader.h"

#include "base/text_map.h"

#include <xxhash.h>

// A value of one of these types is a handle.
static const char *const handle_names[] = {
    "pthread_t",
    "pthread_mutex_t",
    "pthread_cond_t",
    "pthread_rwlock_t",
    "pthread_key_t",
    "pthread_barrier_t",
    "pthread_spinlock_t",
    "sem_t",
    "thrd_t",
    "mtx_t",
    "cnd_t",
    "tss_t",
    "timer_t",
    "locale_t",
    "iconv_t",
    "mqd_t",
    "ph_arena",
    "ph_buffer",
    "ph_problems",
};
// A pointer to one of these types is a handle.
static const char *const handle_target_names[] = {
    "FILE",      "DIR",      "ph_lease",      "ph_relay_link", "SDL_Thread",    "SDL_mutex",
    "SDL_Mutex", "SDL_cond", "SDL_Condition", "SDL_semaphore", "SDL_Semaphore", "SDL_RWLock",
};

static bool is_listed(const char *const *names, size_t count, const char *name) {
    for (size_t i = 0; name && i < count; i++) {
        if (text_equal(names[i], name)) return true;
    }
    return false;
}

const char *read_entry_name(dwarf_reader *reader, Dwarf_Die *entry) {
    const char *name = dwarf_diename(entry);
    return name ? ph_arena_text(&reader->info->arena, name, strlen(name)) : "";
}

const char *read_unit_name(dwarf_reader *reader, Dwarf_CU *unit) {
    char *name = pair_map_find(&reader->unit_names, unit, NULL);
    if (name) return name;
    Dwarf_Die root;
    const char *path = dwarf_diename(dwarf_cu_die(unit, &root, NULL, NULL, NULL, NULL, NULL, NULL));
    name = ph_arena_format(&reader->info->arena, "%s", path ? path : "?");
    pair_map_add(&reader->unit_names, &reader->scratch, (pair_map_bucket){unit, NULL, name});
    return name;
}

uint64_t read_entry_number(Dwarf_Die *entry, unsigned attribute_name, uint64_t fallback) {
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(entry, attribute_name, &attribute), &number) == 0 ? number
                                                                                        : fallback;
}

static bool find_type_entry(Dwarf_Die *entry, Dwarf_Die *type_entry) {
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type_entry);
}

static bool is_alias(int tag) {
    return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
           tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
}

bool has_volatile_type(Dwarf_Die *entry) {
    for (Dwarf_Die type = *entry; find_type_entry(&type, &type) && is_alias(dwarf_tag(&type));) {
        if (dwarf_tag(&type) == DW_TAG_volatile_type || dwarf_tag(&type) == DW_TAG_atomic_type)
            return true;
    }
    return false;
}

static debug_type *create_type(dwarf_reader *reader, Dwarf_Die *entry, debug_kind kind) {
    debug_type *type = PH_ARENA_NEW(&reader->info->arena, debug_type, 1);
    *type = (debug_type){.kind = kind,
                         .name = read_entry_name(reader, entry),
                         .unit = read_unit_name(reader, entry->cu),
                         .size = read_entry_number(entry, DW_AT_byte_size, 0),
                         .alignment = read_entry_number(entry, DW_AT_alignment, 1),
                         .has_handles = kind == DEBUG_HANDLE};
    return type;
}

static uint64_t hash_named(uint64_t seed, const char *name, uint64_t first, uint64_t second) {
    const uint64_t numbers[] = {first, second};
    seed = XXH3_64bits_withSeed(numbers, sizeof numbers, seed);
    return XXH3_64bits_withSeed(name, strlen(name), seed);
}

// A number's name is left out: compilers spell it differently, as in "long" and "long int".
static debug_type *finish_type(debug_type *type) {
    const bool is_named = type->kind == DEBUG_ENUM || type->kind >= DEBUG_STRUCT;
    uint64_t hash = hash_named(type->kind, is_named ? type->name : "", type->size, type->count);
    if (type->kind == DEBUG_ARRAY) hash = hash_named(hash, "", type->target->signature, 0);
    for (size_t i = 0; type->members && i < type->count; i++) {
        const debug_member *member = &type->members[i];
        const uint64_t position =
            member->offset << 16 | member->bit_offset << 8 | member->bit_count;
        hash = hash_named(hash, member->name, member->type->signature, position);
    }
    for (size_t i = 0; type->enumerators && i < type->count; i++)
        hash = hash_named(hash, type->enumerators[i].name, (uint64_t)type->enumerators[i].value, 0);
    type->signature = hash;
    return type;
}

static debug_type *create_named_type(dwarf_reader *reader, Dwarf_Die *entry, debug_kind kind,
                                     const char *name, size_t size) {
    debug_type *type = create_type(reader, entry, kind);
    type->name = name;
    type->size = size;
    return finish_type(type);
}

static debug_type *read_base_type(dwarf_reader *reader, Dwarf_Die *entry) {
    debug_type *type = create_type(reader, entry, DEBUG_OPAQUE);
    const bool is_integer_size = type->size > 0 && type->size <= sizeof(uint64_t);
    switch (read_entry_number(entry, DW_AT_encoding, 0)) {
    case DW_ATE_boolean: type->kind = DEBUG_BOOL; break;
    case DW_ATE_signed:
    case DW_ATE_signed_char: type->kind = DEBUG_SIGNED; break;
    case DW_ATE_unsigned:
    case DW_ATE_unsigned_char:
    case DW_ATE_UTF: type->kind = DEBUG_UNSIGNED; break;
    case DW_ATE_float:
        if (type->size == sizeof(float) || type->size == sizeof(double) ||
            text_equal(type->name, "long double"))
            type->kind = DEBUG_FLOAT;
        break;
    }
    if (type->kind != DEBUG_FLOAT && !is_integer_size) type->kind = DEBUG_OPAQUE;
    type->is_signed = type->kind == DEBUG_SIGNED;
    type->is_char = text_equal(type->name, "char");
    return finish_type(type);
}

static debug_type *read_enum(dwarf_reader *reader, Dwarf_Die *entry) {
    debug_type *type = create_type(reader, entry, DEBUG_ENUM);
    type->is_signed = read_type_attribute(reader, entry)->is_signed;
    FOR_EACH_CHILD(child, entry) type->count++;
    debug_enumerator *next = PH_ARENA_NEW(&reader->info->arena, debug_enumerator, type->count);
    type->enumerators = next;
    // A negative value has a signed form, which libdw extends.
    FOR_EACH_CHILD(child, entry) {
        *next++ = (debug_enumerator){read_entry_name(reader, &child),
                                     (int64_t)read_entry_number(&child, DW_AT_const_value, 0)};
    }
    if (type->size == 0 || type->size > sizeof(uint64_t)) type->kind = DEBUG_OPAQUE;
    ARRAY_PUSH(reader->info->enums, type);
    return finish_type(type);
}

static debug_type *read_pointer(dwarf_reader *reader, Dwarf_Die *entry) {
    Dwarf_Die target = *entry;
    for (bool has_next = true; has_next && find_type_entry(&target, &target);) {
        has_next = is_alias(dwarf_tag(&target));
        const char *name = dwarf_diename(&target);
        if (!is_listed(handle_target_names, PH_COUNT(handle_target_names), name)) continue;
        return create_named_type(reader, entry, DEBUG_HANDLE,
                                 ph_arena_format(&reader->info->arena, "%s *", name),
                                 sizeof(void *));
    }
    debug_type *type = create_named_type(reader, entry, DEBUG_POINTER, "", sizeof(void *));
    ARRAY_PUSH(reader->pointers, (unresolved_pointer){type, *entry});
    return type;
}

// Reads the dimensions from `subrange` on.
static debug_type *read_dimensions(dwarf_reader *reader, Dwarf_Die *entry, Dwarf_Die subrange) {
    debug_type *type = create_type(reader, entry, DEBUG_ARRAY);
    const uint64_t last_index = read_entry_number(&subrange, DW_AT_upper_bound, UINT64_MAX);
    type->count = read_entry_number(&subrange, DW_AT_count, last_index + 1);
    type->target = dwarf_siblingof(&subrange, &subrange) == 0
                       ? read_dimensions(reader, entry, subrange)
                       : read_type_attribute(reader, entry);
    type->size = type->count * type->target->size;
    type->alignment = dwarf_hasattr(entry, DW_AT_GNU_vector) ? type->size : type->target->alignment;
    type->has_handles = type->target->has_handles;
    return finish_type(type);
}

static debug_member read_member(dwarf_reader *reader, Dwarf_Die *entry) {
    debug_member member = {.name = read_entry_name(reader, entry),
                           .type = read_type_attribute(reader, entry),
                           .bit_count = (uint8_t)read_entry_number(entry, DW_AT_bit_size, 0)};
    if (dwarf_tag(entry) == DW_TAG_inheritance) member.name = member.type->name;
    uint64_t bits = read_entry_number(entry, DW_AT_data_member_location, 0) * 8 +
                    read_entry_number(entry, DW_AT_data_bit_offset, 0);
    // The older attribute counts from the most significant bit of the storage unit.
    if (dwarf_hasattr(entry, DW_AT_bit_offset)) {
        bits += read_entry_number(entry, DW_AT_byte_size, member.type->size) * 8 -
                read_entry_number(entry, DW_AT_bit_offset, 0) - member.bit_count;
    }
    member.offset = bits / 8;
    member.bit_offset = bits % 8;
    return member;
}

static bool is_data_member(Dwarf_Die *entry) {
    const int tag = dwarf_tag(entry);
    return (tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
           !dwarf_hasattr(entry, DW_AT_declaration);
}

static debug_type *read_aggregate(dwarf_reader *reader, Dwarf_Die *entry, debug_kind kind) {
    if (dwarf_hasattr(entry, DW_AT_declaration))
        return finish_type(create_type(reader, entry, DEBUG_INCOMPLETE));
    debug_type *type = create_type(reader, entry, kind);
    ARRAY(debug_member) members = {0};
    FOR_EACH_CHILD(child, entry) {
        if (!is_data_member(&child)) continue;
        const debug_member member = read_member(reader, &child);
        type->has_handles |= member.type->has_handles;
        type->alignment = PH_MAX(
            type->alignment, read_entry_number(&child, DW_AT_alignment, member.type->alignment));
        const bool is_inlined = !member.name[0] && member.type->kind == DEBUG_STRUCT;
        if (!is_inlined) ARRAY_PUSH(members, member);
        for (size_t i = 0; is_inlined && i < member.type->count; i++) {
            ARRAY_PUSH(members, member.type->members[i]);
            members.items[members.count - 1].offset += member.offset;
        }
    }
    debug_member *copy = PH_ARENA_NEW(&reader->info->arena, debug_member, members.count);
    for (uint32_t i = 0; i < members.count; i++) copy[i] = members.items[i];
    type->members = copy;
    type->count = members.count;
    ARRAY_FREE(members);
    if (type->name[0]) ARRAY_PUSH(reader->info->structs, type);
    return finish_type(type);
}

static debug_type *read_typedef(dwarf_reader *reader, Dwarf_Die *entry) {
    debug_type *type = read_type_attribute(reader, entry);
    const char *name = read_entry_name(reader, entry);
    if (is_listed(handle_names, PH_COUNT(handle_names), name))
        return create_named_type(reader, entry, DEBUG_HANDLE, name, type->size);
    // An array of these is raw storage, whose padding may hold data.
    if (text_equal(name, "max_align_t"))
        return create_named_type(reader, entry, DEBUG_OPAQUE, name, type->size);
    type->alignment = read_entry_number(entry, DW_AT_alignment, type->alignment);
    const bool is_aggregate = type->kind == DEBUG_STRUCT || type->kind == DEBUG_UNION;
    if (type->name[0] || !(is_aggregate || type->kind == DEBUG_ENUM)) return type;
    type->name = name;
    if (is_aggregate) ARRAY_PUSH(reader->info->structs, type);
    return finish_type(type);
}

static debug_type *read_uncached_type(dwarf_reader *reader, Dwarf_Die *entry) {
    const int tag = dwarf_tag(entry);
    Dwarf_Die subrange;
    if (tag == DW_TAG_array_type && dwarf_child(entry, &subrange) == 0)
        return read_dimensions(reader, entry, subrange);
    switch (tag) {
    case DW_TAG_base_type: return read_base_type(reader, entry);
    case DW_TAG_enumeration_type: return read_enum(reader, entry);
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type: return read_pointer(reader, entry);
    case DW_TAG_structure_type:
    case DW_TAG_class_type: return read_aggregate(reader, entry, DEBUG_STRUCT);
    case DW_TAG_union_type: return read_aggregate(reader, entry, DEBUG_UNION);
    case DW_TAG_subroutine_type:
        return create_named_type(reader, entry, DEBUG_FUNCTION, "function", 0);
    case DW_TAG_typedef: return read_typedef(reader, entry);
    default:
        return is_alias(tag) ? read_type_attribute(reader, entry)
                             : finish_type(create_type(reader, entry, DEBUG_OPAQUE));
    }
}

debug_type *read_type(dwarf_reader *reader, Dwarf_Die *entry) {
    debug_type *type = pair_map_find(&reader->types, entry->addr, NULL);
    if (type) return type;
    type = read_uncached_type(reader, entry);
    pair_map_add(&reader->types, &reader->scratch, (pair_map_bucket){entry->addr, NULL, type});
    return type;
}

debug_type *read_type_attribute(dwarf_reader *reader, Dwarf_Die *entry) {
    Dwarf_Die type_entry;
    return find_type_entry(entry, &type_entry)
               ? read_type(reader, &type_entry)
               : create_named_type(reader, entry, DEBUG_VOID, "void", 0);
}

// Maps each struct's name to its index, or to NOT_FOUND if units define it differently.
static text_map index_definitions(dwarf_reader *reader) {
    const debug_type **structs = reader->info->structs.items;
    text_map definitions = {0};
    for (uint32_t i = 0; i < reader->info->structs.count; i++) {
        if (map_add(&definitions, &reader->scratch, structs[i]->name, i)) continue;
        const uint32_t first = map_find(&definitions, structs[i]->name);
        if (first != NOT_FOUND && !debug_types_match(structs[first], structs[i]))
            map_set(&definitions, &reader->scratch, structs[i]->name, NOT_FOUND);
    }
    return definitions;
}

void resolve_pointer_targets(dwarf_reader *reader) {
    for (uint32_t i = 0; i < reader->pointers.count; i++) {
        unresolved_pointer pointer = reader->pointers.items[i];
        pointer.type->target = read_type_attribute(reader, &pointer.entry);
    }
    const text_map definitions = index_definitions(reader);
    for (uint32_t i = 0; i < reader->pointers.count; i++) {
        debug_type *pointer = reader->pointers.items[i].type;
        if (pointer->target->kind != DEBUG_INCOMPLETE) continue;
        const uint32_t index = map_find(&definitions, pointer->target->name);
        if (index != NOT_FOUND) pointer->target = reader->info->structs.items[index];
    }
}
