// The set of touching pairs. Its rows are unordered, so that adding or removing a pair writes at
// most two of them, and each object has a linked list of its own pairs.
#include "core/systems/physics/physics_state.h"

static uint32_t get_link_slot(const physics *p, uint32_t link) {
    const uint64_t pair = p->touching.links.items[link].pair;
    return link % 2 ? pair_second(pair) : pair_first(pair);
}

static void link_row(physics *p, uint32_t row, uint64_t pair) {
    contact_link *links = p->touching.links.items;
    for (uint32_t link = 2 * row; link < 2 * row + 2; link++) {
        links[link] = (contact_link){.pair = pair, .previous = NO_LINK};
        physics_object *object = physics_write_object(p, get_link_slot(p, link));
        links[link].next = object->first_link;
        if (object->first_link != NO_LINK) links[object->first_link].previous = link;
        object->first_link = link;
    }
}

static void unlink_row(physics *p, uint32_t row) {
    contact_link *links = p->touching.links.items;
    for (uint32_t link = 2 * row; link < 2 * row + 2; link++) {
        const contact_link removed = links[link];
        if (removed.next != NO_LINK) links[removed.next].previous = removed.previous;
        if (removed.previous != NO_LINK) {
            links[removed.previous].next = removed.next;
        } else {
            p->objects.items[get_link_slot(p, link)].first_link = removed.next;
        }
    }
}

static void append_links(physics *p, uint64_t pair) {
    ARRAY_PUSH(p->touching.links, (contact_link){0});
    ARRAY_PUSH(p->touching.links, (contact_link){0});
    link_row(p, p->touching.links.count / 2 - 1, pair);
}

// Searches both objects' lists in step, since a floor's list can hold every pair.
static uint32_t find_row(const physics *p, uint64_t pair) {
    const contact_link *links = p->touching.links.items;
    uint32_t a = p->objects.items[pair_first(pair)].first_link;
    uint32_t b = p->objects.items[pair_second(pair)].first_link;
    for (; a != NO_LINK && b != NO_LINK; a = links[a].next, b = links[b].next) {
        if (links[a].pair == pair) return a / 2;
        if (links[b].pair == pair) return b / 2;
    }
    return NO_ROW;
}

bool contacts_contain(const physics *p, uint64_t pair) { return find_row(p, pair) != NO_ROW; }

void contacts_add(physics *p, uint64_t pair) {
    *(touching_row *)rows_append(p->tables, p->touching.column) = (touching_row){pair};
    append_links(p, pair);
}

void contacts_remove(physics *p, uint64_t pair) {
    const uint32_t row = find_row(p, pair);
    const uint32_t last_row = ROW_COUNT(p, touching.column) - 1;
    unlink_row(p, row);
    if (row != last_row) {
        const touching_row last = *ROW(p, touching.column, touching_row, last_row);
        unlink_row(p, last_row);
        link_row(p, row, last.pair);
        *WRITE_ROW(p, touching.column, touching_row, row) = last;
    }
    p->touching.links.count -= 2;
    rows_truncate(p->tables, p->touching.column, last_row);
}

void contacts_load(physics *p) {
    p->touching.links.count = 0;
    for (uint32_t row = 0; row < ROW_COUNT(p, touching.column); row++)
        append_links(p, ROW(p, touching.column, touching_row, row)->pair);
}
