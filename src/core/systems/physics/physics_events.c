// Tracks contact pairs and trigger overlaps, and emits their events. Both sets persist between
// steps and only dirty pairs are retested, so sleeping bodies cause no events.
#include "core/systems/physics/physics_state.h"

static const removal_row *get_removal(const physics *p, uint32_t slot) {
    const uint32_t row = p->objects.items[slot].removal;
    return row == NO_ROW ? NULL : ROW(p, removals, removal_row, row);
}

// Returns true if the object in `slot` at the last step was destroyed. The slot may have been
// reused.
static bool is_destroyed(const physics *p, uint32_t slot) {
    const removal_row *removal = get_removal(p, slot);
    return removal &&
           tables_find_slot(p->tables, (ph_object){slot, removal->generation, 0}) == NO_SLOT;
}

static bool has_destroyed_member(const physics *p, uint64_t pair) {
    return is_destroyed(p, pair_first(pair)) || is_destroyed(p, pair_second(pair));
}

static void identify_object(const physics *p, uint32_t slot, bool is_end_event, ph_object *object,
                            ph_text *name) {
    if (is_end_event && is_destroyed(p, slot)) {
        const removal_row *removal = get_removal(p, slot);
        *object = (ph_object){slot, removal->generation, p->tables->session};
        *name = removal->name;
    } else {
        *object = tables_handle(p->tables, slot);
        *name = TABLES_READ(p->tables, COLUMN_LABEL, object_label, slot)->name;
    }
}

// `is_end_event` marks the end of a pair from an earlier step, whose objects may be destroyed.
static ph_event *push_event(physics *p, ph_event_kind kind, uint64_t pair, bool is_end_event) {
    ARRAY_PUSH(p->events, (ph_event){.kind = kind});
    ph_event *event = &p->events.items[p->events.count - 1];
    identify_object(p, pair_first(pair), is_end_event, &event->a, &event->a_name);
    identify_object(p, pair_second(pair), is_end_event, &event->b, &event->b_name);
    return event;
}

static ph_event *add_event(physics *p, ph_event_kind kind, uint64_t pair) {
    return push_event(p, kind, pair, kind == PH_CONTACT_END || kind == PH_TRIGGER_EXIT);
}

// Returns UINT64_MAX, which exceeds every pair key, if `index` is past the end.
static uint64_t get_key(const key_array *keys, uint32_t index) {
    return index < keys->count ? keys->items[index] : UINT64_MAX;
}

// Contacts

static bool is_dynamic(const physics *p, uint32_t collider_index) {
    return p->colliders.items[collider_index].role == ROLE_DYNAMIC;
}

static bool is_still_touching(const physics *p, const engine *e, uint64_t pair) {
    const physics_object *a = &p->objects.items[pair_first(pair)];
    const physics_object *b = &p->objects.items[pair_second(pair)];
    if (a->removal != NO_ROW || b->removal != NO_ROW) {
        if (has_destroyed_member(p, pair) || a->solid == NO_COLLIDER || b->solid == NO_COLLIDER)
            return false;
        if (!is_dynamic(p, a->solid) && !is_dynamic(p, b->solid)) return false;
    }
    if (p->stepped_characters.count > 0 && !is_dynamic(p, a->solid) && !is_dynamic(p, b->solid))
        return false;
    return (!a->stepped && !b->stepped) || engine_had_contact(e, a->solid, b->solid);
}

static uint64_t contact_key(const engine_contact *contacts, uint32_t count, uint32_t index) {
    if (index == count) return UINT64_MAX;
    return pair_key(contacts[index].owners[0], contacts[index].owners[1]);
}

static uint64_t touch_key(const engine_contact *touch) {
    return pair_key(PH_MIN(touch->owners[0], touch->owners[1]),
                    PH_MAX(touch->owners[0], touch->owners[1]));
}

void events_touch(physics *p, engine_contact touch) {
    const uint32_t count = p->touches.count;
    if (count == 0 || p->touches.items[count - 1].owners[0] != touch.owners[0])
        p->objects.items[touch.owners[0]].first_touch = count;
    ARRAY_PUSH(p->touches, touch);
}

// Returns NULL if the object in `slot` reported no contact for `pair`.
static const engine_contact *find_reported_touch(const physics *p, uint32_t slot, uint64_t pair) {
    for (uint32_t i = p->objects.items[slot].first_touch;
         i < p->touches.count && p->touches.items[i].owners[0] == slot; i++) {
        if (touch_key(&p->touches.items[i]) == pair) return &p->touches.items[i];
    }
    return NULL;
}

static const engine_contact *find_touch(const physics *p, uint64_t pair) {
    const engine_contact *touch = find_reported_touch(p, pair_first(pair), pair);
    return touch ? touch : find_reported_touch(p, pair_second(pair), pair);
}

// Does nothing if `pair` is already touching.
static void begin_contact(physics *p, uint64_t pair, const engine_contact *contact) {
    if (contacts_contain(p, pair)) return;
    contacts_add(p, pair);
    ph_event *event = add_event(p, PH_CONTACT_BEGIN, pair);
    event->point = contact->point;
    event->normal = ph_vec3_scale(contact->normal, contact->owners[0] == pair_first(pair) ? 1 : -1);
    event->impulse = contact->impulse;
}

// Adds the pairs of the object in `slot` that have separated to `ended`.
static void find_ended_contacts(physics *p, const engine *e, uint32_t slot) {
    const contact_link *links = p->touching.links.items;
    for (uint32_t link = p->objects.items[slot].first_link; link != NO_LINK;
         link = links[link].next) {
        const uint64_t pair = links[link].pair;
        // The first object's list has the pair too.
        if (slot != pair_first(pair) && p->objects.items[pair_first(pair)].stepped) continue;
        if (find_touch(p, pair) ? has_destroyed_member(p, pair) : !is_still_touching(p, e, pair))
            ARRAY_PUSH(p->touching.ended, pair);
    }
}

// Fills `ended`, and `touched` with the characters' pairs that may begin. Both are sorted.
static void find_contact_changes(physics *p, const engine *e) {
    contact_graph *graph = &p->touching;
    graph->ended.count = graph->touched.count = 0;
    for (uint32_t i = 0; i < p->dirty.count; i++) {
        const physics_object *object = &p->objects.items[p->dirty.items[i]];
        if (object->stepped || object->removal != NO_ROW)
            find_ended_contacts(p, e, p->dirty.items[i]);
    }
    for (uint32_t i = 0; i < p->stepped_characters.count; i++) {
        const uint32_t slot = p->stepped_characters.items[i];
        if (!p->objects.items[slot].stepped) find_ended_contacts(p, e, slot);
    }
    for (uint32_t i = 0; i < p->touches.count; i++) {
        const uint64_t pair = touch_key(&p->touches.items[i]);
        if (!contacts_contain(p, pair) || has_destroyed_member(p, pair))
            ARRAY_PUSH(graph->touched, pair);
    }
    keys_sort(&graph->ended);
    keys_sort(&graph->touched);
}

static void update_contacts(physics *p, const engine *e) {
    const contact_graph *graph = &p->touching;
    uint32_t count;
    const engine_contact *contacts = engine_get_new_contacts(e, &count);
    find_contact_changes(p, e);
    for (uint32_t end_index = 0, new_index = 0, touch_index = 0;;) {
        const uint64_t reported =
            PH_MIN(contact_key(contacts, count, new_index), get_key(&graph->touched, touch_index));
        const uint64_t pair = PH_MIN(get_key(&graph->ended, end_index), reported);
        if (pair == UINT64_MAX) break;
        if (get_key(&graph->ended, end_index) == pair) {
            end_index++;
            contacts_remove(p, pair);
            add_event(p, PH_CONTACT_END, pair);
        }
        if (get_key(&graph->touched, touch_index) == pair) {
            touch_index++;
            begin_contact(p, pair, find_touch(p, pair));
        }
        for (; contact_key(contacts, count, new_index) == pair; new_index++)
            begin_contact(p, pair, &contacts[new_index]);
    }
    p->touches.count = p->stepped_characters.count = 0;
}

// Triggers

static bool is_pair_dirty(const physics *p, uint64_t pair) {
    return p->objects.items[pair_first(pair)].dirty || p->objects.items[pair_second(pair)].dirty;
}

static void test_pair(physics *p, const engine *e, uint32_t sensor, uint32_t other) {
    const collider *a = &p->colliders.items[sensor], *b = &p->colliders.items[other];
    const uint64_t pair = pair_key(a->slot, b->slot);
    if ((a->sensed_layers >> b->body.layer.id & 1) && is_pair_dirty(p, pair) &&
        engine_encloses(e, sensor, other)) {
        ARRAY_PUSH(p->found, pair);
    }
}

static void find_sensor_overlaps(physics *p, engine *e, uint32_t sensor) {
    const collider *c = &p->colliders.items[sensor];
    const engine_filter filter = {VISIBLE_BODIES | 1 << ROLE_SENSOR, c->sensed_layers, c->slot};
    const collider_list near = engine_find_neighbours(e, sensor, filter);
    for (uint32_t i = 0; i < near.count; i++) test_pair(p, e, sensor, near.items[i]);
}

static void find_overlapping_sensors(physics *p, engine *e, uint32_t collider_index) {
    if (collider_index == NO_COLLIDER) return;
    const engine_filter filter = {1 << ROLE_SENSOR, UINT64_MAX,
                                  p->colliders.items[collider_index].slot};
    const collider_list near = engine_find_neighbours(e, collider_index, filter);
    for (uint32_t i = 0; i < near.count; i++) {
        // A dirty sensor runs its own search.
        const uint32_t slot = p->colliders.items[near.items[i]].slot;
        if (!p->objects.items[slot].dirty) test_pair(p, e, near.items[i], collider_index);
    }
}

// Finds overlapping pairs with a dirty member, iterating over sensors or dirty objects, whichever
// are fewer.
static void find_overlaps(physics *p, engine *e) {
    p->found.count = 0;
    if (p->sensor_count <= p->dirty.count) {
        for (uint32_t i = 0; i < p->followers.count; i++) {
            const uint32_t collider_index = p->followers.items[i];
            if (p->colliders.items[collider_index].role == ROLE_SENSOR)
                find_sensor_overlaps(p, e, collider_index);
        }
    } else {
        for (uint32_t i = 0; i < p->dirty.count; i++) {
            const physics_object *object = &p->objects.items[p->dirty.items[i]];
            if (object->sensor != NO_COLLIDER) find_sensor_overlaps(p, e, object->sensor);
            find_overlapping_sensors(p, e, object->sensor);
            find_overlapping_sensors(p, e, get_query_collider(object));
        }
    }
    keys_sort(&p->found);
}

// Merges the previous pairs with the new ones. The PH_TRIGGER_ENTER pass also builds the next set.
static void report_overlaps(physics *p, ph_event_kind kind) {
    const key_array *before = &p->inside.keys;
    for (uint32_t old = 0, new_index = 0, crossing = 0;;) {
        const uint64_t reported =
            PH_MIN(get_key(&p->found, new_index), get_key(&p->crossed, crossing));
        const uint64_t pair = PH_MIN(get_key(before, old), reported);
        if (pair == UINT64_MAX) break;
        const bool was_inside = get_key(before, old) == pair;
        const bool found = get_key(&p->found, new_index) == pair;
        const bool crossed = get_key(&p->crossed, crossing) == pair;
        crossing += crossed;
        old += was_inside;
        new_index += found;
        const bool is_inside = found || !is_pair_dirty(p, pair);
        const bool stays = was_inside && is_inside && !has_destroyed_member(p, pair);
        if (kind == PH_TRIGGER_ENTER && is_inside) ARRAY_PUSH(p->inside.next, pair);
        const bool applies = kind == PH_TRIGGER_ENTER ? is_inside : was_inside;
        if (applies && stays == (kind == PH_TRIGGER_STAY)) add_event(p, kind, pair);
        const bool passed_through =
            crossed && !is_inside && (!was_inside || has_destroyed_member(p, pair));
        if (passed_through && kind != PH_TRIGGER_STAY) push_event(p, kind, pair, false);
    }
}

static void update_triggers(physics *p, engine *e) {
    find_overlaps(p, e);
    crossings_find(p, e);
    report_overlaps(p, PH_TRIGGER_ENTER);
    report_overlaps(p, PH_TRIGGER_STAY);
    report_overlaps(p, PH_TRIGGER_EXIT);
    pairs_commit(p->tables, &p->inside);
}

void events_update(physics *p, collider_list moved) {
    engine *e = solver_get_engine(p);
    for (uint32_t i = 0; i < moved.count; i++) {
        const uint32_t slot = p->colliders.items[moved.items[i]].slot;
        p->objects.items[slot].stepped = true;
        object_mark_dirty(p, slot);
    }
    p->events.count = 0;
    update_contacts(p, e);
    if (p->sensor_count > 0 || p->inside.keys.count > 0) update_triggers(p, e);
    if (p->events.count > 0) ph_world_emit(p->world, p->events.items, p->events.count);

    for (uint32_t i = 0; i < p->dirty.count; i++) {
        physics_object *object = &p->objects.items[p->dirty.items[i]];
        object->dirty = object->stepped = false;
        object->removal = NO_ROW;
    }
    p->dirty.count = 0;
    rows_truncate(p->tables, p->removals, 0);
}

ph_objects ph_trigger_inside(ph_world *world, ph_object trigger) {
    physics *p = physics_get(world, __func__);
    if (!p || world_check_object(world, __func__, trigger) != PH_OK) return (ph_objects){0};
    if (!(tables_get_flags(p->tables, COLUMN_TRIGGER, trigger.slot) & PRESENT)) {
        world_fail(world, __func__, PH_MISSING, "\"%s\" has no trigger",
                   tables_get_name(p->tables, trigger.slot));
        return (ph_objects){0};
    }
    const key_array *keys = &p->inside.keys;
    LOWER_BOUND(first, keys->count, pair_first(keys->items[first]) < trigger.slot);
    p->found.count = 0;
    for (uint32_t i = first; pair_first(get_key(keys, i)) == trigger.slot; i++) {
        if (!has_destroyed_member(p, keys->items[i]))
            ARRAY_PUSH(p->found, pair_second(keys->items[i]));
    }
    return copy_found_objects(p);
}
