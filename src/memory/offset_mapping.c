#include "memory/offset_mapping.h"

// A value in the old object. `conversion` is NULL if the new object lacks it.
typedef struct subobject {
    const debug_type *type;
    const type_conversion *conversion;
    uintptr_t new_address;
} subobject;

static void search_subobject(offset_search *search, subobject object, size_t offset);

static bool can_point_to(const debug_type *target, const debug_type *type) {
    return debug_types_match(target, type) ||
           (debug_type_is_byte(target) && debug_type_is_byte(type));
}

static void add_reading(offset_search *search, subobject object, size_t offset) {
    const type_conversion *target = search->target;
    if (target && !can_point_to(target->from, object.type)) return;
    if (!object.conversion || (target && !can_point_to(target->to, object.conversion->to))) {
        search->is_removed = true;
    } else {
        search->is_ambiguous |= search->address && search->address != object.new_address + offset;
        search->address = object.new_address + offset;
    }
    search->is_found = true;
}

// `first` is the element at index 0.
static void search_array(offset_search *search, subobject first, size_t old_count, size_t new_count,
                         size_t offset) {
    const size_t size = first.type->size;
    if (size == 0) return;
    const size_t new_size = first.conversion ? first.conversion->to->size : 0;
    // At the start of an element, the offset is also the end of the element before it.
    for (size_t i = offset > 0 ? (offset - 1) / size : 0; i <= offset / size && i <= old_count;
         i++) {
        subobject element = {first.type, first.conversion, first.new_address + i * new_size};
        const bool is_end = i == old_count;
        if (i >= new_count + is_end) element.conversion = NULL;
        if (!is_end) {
            search_subobject(search, element, offset - i * size);
        } else if (search->target && offset == i * size) {
            add_reading(search, element, 0);
        }
    }
}

static void search_members(offset_search *search, subobject owner, size_t offset) {
    const type_conversion *c = owner.conversion;
    for (size_t i = 0; i < owner.type->count; i++) {
        const debug_member *member = &owner.type->members[i];
        if (member->bit_count > 0 || offset - member->offset > member->type->size) continue;
        subobject object = {.type = member->type};
        if (c && c->members[i].to && c->members[i].to->bit_count == 0) {
            object.conversion = c->members[i].value;
            object.new_address = owner.new_address + c->members[i].to->offset;
        }
        search_subobject(search, object, offset - member->offset);
    }
}

static void search_subobject(offset_search *search, subobject object, size_t offset) {
    const debug_type *type = object.type;
    if (object.conversion && object.conversion->kind == CONVERSION_IMPOSSIBLE)
        object.conversion = NULL;
    const type_conversion *c = object.conversion;
    // An untyped pointer may point inside an unchanged value, or have a tag in its low bits.
    const bool accepts_offset = !search->target && offset < type->size &&
                                (offset < sizeof(void *) || (c && c->is_identical));
    if ((offset == 0 && type->size > 0) || accepts_offset) add_reading(search, object, offset);
    if (type->kind == DEBUG_ARRAY && type->count > 0) {
        search_array(search, (subobject){type->target, c ? c->target : NULL, object.new_address},
                     type->count, c ? c->to->count : 0, offset);
    } else if (type->kind == DEBUG_STRUCT || type->kind == DEBUG_UNION) {
        search_members(search, object, offset);
    }
}

void search_elements(offset_search *search, element_range range, size_t offset) {
    search_array(search, (subobject){range.element->from, range.element, range.new_address},
                 range.old_count, range.new_count, offset);
}

void search_value(offset_search *search, const type_conversion *conversion, uintptr_t new_address,
                  size_t offset) {
    search_subobject(search, (subobject){conversion->from, conversion, new_address}, offset);
}

bool contains_type_at(const debug_type *outer, const debug_type *inner, size_t offset) {
    offset_search search = {.target = &(type_conversion){.from = inner}};
    search_subobject(&search, (subobject){.type = outer}, offset);
    return search.is_found;
}
