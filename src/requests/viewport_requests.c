// Read-only requests for the viewport.
#include "requests/request_dispatch.h"

#include "base/strings.h"
#include "base/target_syntax.h"
#include "protocol/viewport_rows.h"
#include "requests/subtree_walk.h"

#include <playhead/component.h>
#include <playhead/parts.h>
#include <playhead/physics.h>
#include <playhead/stage.h>

// More would obscure the scene, and take longer than a frame to send.
enum { MAX_SHAPES = 20000, MAX_CONTACTS = 20000 };

static ph_value list_lights(session_request *r) {
    ph_value names = {0};
    ph_world_names(ph_session_world(r->session), "light", r->arena, &names);
    return names;
}

static ph_affine get_light_space(ph_world *world, const char *name) {
    const ph_object instance = ph_light_placement(world, name);
    return ph_object_is_none(instance) ? PH_AFFINE_IDENTITY : ph_object_matrix(world, instance);
}

// Returns the light with its position and direction in world space.
static ph_light get_world_light(ph_world *world, const char *name) {
    ph_light light = ph_light_get(world, name);
    const ph_affine space = get_light_space(world, name);
    light.position = ph_affine_point(&space, light.position);
    light.direction = ph_affine_direction(&space, light.direction);
    return light;
}

// Checks `names` first, so that a missing target logs no error.
static bool find_light(ph_world *world, ph_value names, const char *target, ph_light *light) {
    const char *name = parse_light_target(target);
    for (uint32_t i = 0; name && i < names.count; i++) {
        if (!text_equal(names.items[i].text, name)) continue;
        *light = get_world_light(world, name);
        return true;
    }
    return false;
}

// Overlay data

typedef struct overlay_query {
    ph_world *world;
    ph_arena *arena;
    value_list slots, shapes, lights;
    ph_value pivot; // a slot, or a light's position
} overlay_query;

static void add_shape(overlay_query *s, ph_object object, shape_role role, ph_shape shape) {
    // The overlay applies every mirror in the object's matrix, but an offset ignores its own.
    const ph_vec3 scale = ph_object_transform(s->world, object).scale;
    shape.offset = ph_vec3_mul(
        shape.offset, ph_v3(copysignf(1, scale.x), copysignf(1, scale.y), copysignf(1, scale.z)));
    const shape_row row = {(float)object.slot, (float)role,  (float)shape.shape, shape.half,
                           shape.offset,       shape.radius, shape.half_height};
    if (s->shapes.count < MAX_SHAPES) ARRAY_PUSH(s->shapes, ROW_VALUE(s->arena, row));
}

static void add_colliders(overlay_query *s, ph_object object) {
    if (PH_HAS(s->world, object, ph_body)) {
        const ph_body *body = PH_READ(s->world, object, ph_body);
        add_shape(s, object, body->kind == PH_FIXED ? SHAPE_STATIC : SHAPE_MOVING, body->collider);
    } else if (PH_HAS(s->world, object, ph_character)) {
        const ph_character *c = PH_READ(s->world, object, ph_character);
        const ph_affine pose = ph_object_matrix(s->world, object);
        const float feet = c->feet * ph_vec3_length(ph_affine_axis(&pose, 1));
        add_shape(s, object, SHAPE_MOVING,
                  (ph_shape){.shape = PH_CAPSULE,
                             .radius = c->radius,
                             .half_height = ph_max(c->height / 2 - c->radius, 0),
                             .offset = {0, feet + c->height / 2, 0}});
    }
}

static void add_trigger(overlay_query *s, ph_object object) {
    if (PH_HAS(s->world, object, ph_trigger))
        add_shape(s, object, SHAPE_TRIGGER, PH_READ(s->world, object, ph_trigger)->collider);
}

// A selected object's shapes are included even when their overlay is off.
static void add_selection(overlay_query *s, session_request *r, bool all_colliders,
                          bool all_triggers) {
    const ph_value targets = get_array(r->params, "targets");
    const ph_value names = list_lights(r);
    slot_set selected = slot_set_from_targets(s->world, targets);
    for (uint32_t i = 0; i < targets.count; i++) {
        ph_light light;
        if (find_light(s->world, names, targets.items[i].text, &light)) {
            const light_row row = {light.position, light.direction, light.range, light.cone};
            ARRAY_PUSH(s->lights, ROW_VALUE(s->arena, row));
            s->pivot = ROW_VALUE(s->arena, light.position);
        }
        const ph_object root = find_object(s->world, targets.items[i].text);
        if (ph_object_is_none(root)) continue;
        s->pivot = count_value(root.slot);
        if (!all_colliders) add_colliders(s, root);
        if (!all_triggers) add_trigger(s, root);
        if (has_ancestor_in(s->world, root, &selected)) continue;
        FOR_EACH_IN_SUBTREE (s->world, root, o) ARRAY_PUSH(s->slots, count_value(o.slot));
    }
    ARRAY_FREE(selected);
}

static ph_value list_contacts(session_request *r) {
    if (!get_bool(r->params, "contacts") || ph_session_get_status(r->session).state == PH_EDITING)
        return ph_value_array(NULL, 0);
    ph_contact *contacts = PH_ARENA_NEW(r->arena, ph_contact, MAX_CONTACTS);
    const uint32_t count = ph_world_contacts(ph_session_world(r->session), contacts, MAX_CONTACTS);
    ph_value *rows = PH_ARENA_NEW(r->arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++) {
        const contact_row row = {contacts[i].point, contacts[i].normal};
        rows[i] = ROW_VALUE(r->arena, row);
    }
    return ph_value_array(rows, count);
}

ph_status serve_overlay_query(session_request *r) {
    overlay_query s = {.world = ph_session_world(r->session), .arena = r->arena};
    const bool colliders = get_bool(r->params, "colliders");
    const bool triggers = get_bool(r->params, "triggers");
    add_selection(&s, r, colliders, triggers);
    if (triggers)
        PH_FOR_EACH (s.world, ph_trigger, object) add_trigger(&s, object);
    if (colliders) {
        PH_FOR_EACH (s.world, ph_character, object) add_colliders(&s, object);
        PH_FOR_EACH (s.world, ph_body, object) add_colliders(&s, object);
    }
    r->result = TABLE(r->arena, MEMBER("slots", list_finish(&s.slots, r->arena)),
                      MEMBER("shapes", list_finish(&s.shapes, r->arena)),
                      MEMBER("lights", list_finish(&s.lights, r->arena)),
                      MEMBER("contacts", list_contacts(r)), MEMBER("pivot", s.pivot));
    return PH_OK;
}

// identify: the candidate targets of a click, innermost first

static ph_value object_to_target(session_request *r, ph_object object) {
    const char *name = ph_object_name(ph_session_world(r->session), object);
    return ph_value_text(format_object_target(r->arena, name));
}

// Appends the target of the light at `position`, which is a row.
static void identify_light(session_request *r, ph_value names, ph_value position,
                           value_list *targets) {
    ph_vec3 point;
    for (uint32_t i = 0; ROW_READ(position, point) && i < names.count; i++) {
        const char *name = names.items[i].text;
        if (!ph_vec3_equal(get_world_light(ph_session_world(r->session), name).position, point))
            continue;
        ARRAY_PUSH(*targets, ph_value_text(ph_arena_format(r->arena, "light:%s", name)));
        return;
    }
}

// Whether a click on a descendant selects `object`.
static bool is_selection_unit(session_request *r, ph_object object) {
    ph_world *world = ph_session_world(r->session);
    return PH_HAS(world, object, ph_body) || PH_HAS(world, object, ph_character) ||
           (ph_object_is_placement(world, object) &&
            ph_session_get_status(r->session).state == PH_EDITING);
}

ph_status serve_identify(session_request *r) {
    ph_world *world = ph_session_world(r->session);
    value_list targets = {0};
    identify_light(r, list_lights(r), get_value(r->params, "light"), &targets);
    ph_value terrains = {0};
    const uint64_t terrain = get_count_or(r->params, "terrain", UINT32_MAX);
    ph_world_names(world, "terrain", r->arena, &terrains);
    if (terrain < terrains.count)
        ARRAY_PUSH(targets, ph_value_text(ph_arena_format(r->arena, "terrain:%s",
                                                          terrains.items[terrain].text)));
    for (ph_object o =
             ph_object_in_slot(world, (uint32_t)get_count_or(r->params, "slot", UINT32_MAX));
         !ph_object_is_none(o); o = ph_object_parent(world, o)) {
        if (targets.count == 0 || is_selection_unit(r, o))
            ARRAY_PUSH(targets, object_to_target(r, o));
    }
    r->result = list_finish(&targets, r->arena);
    return PH_OK;
}

// Returns the target that a first click selects, for each of `slots` and `lights`.
ph_status serve_identify_all(session_request *r) {
    ph_world *world = ph_session_world(r->session);
    const ph_value slots = get_array(r->params, "slots"), lights = get_array(r->params, "lights");
    const ph_value names = list_lights(r);
    value_list targets = {0};
    for (uint32_t i = 0; i < lights.count; i++) identify_light(r, names, lights.items[i], &targets);
    for (uint32_t i = 0; i < slots.count; i++) {
        ph_object unit =
            ph_object_in_slot(world, (uint32_t)get_count_or(&slots.items[i], "", UINT32_MAX));
        // The origin of a group says nothing of where its children are.
        if (ph_object_is_none(unit) || (!ph_object_is_none(ph_object_first_child(world, unit)) &&
                                        ph_object_look(world, unit).mesh.id == 0))
            continue;
        for (ph_object o = unit; !ph_object_is_none(o); o = ph_object_parent(world, o)) {
            if (is_selection_unit(r, o)) unit = o;
        }
        ARRAY_PUSH(targets, object_to_target(r, unit));
    }
    r->result = list_finish(&targets, r->arena);
    return PH_OK;
}

// Returns the mesh id of each target, or 0.
ph_status serve_mesh_ids(session_request *r) {
    ph_world *world = ph_session_world(r->session);
    const ph_value targets = get_array(r->params, "targets");
    ph_value *ids = PH_ARENA_NEW(r->arena, ph_value, targets.count);
    for (uint32_t i = 0; i < targets.count; i++) {
        const ph_object object = find_object(world, targets.items[i].text);
        ids[i] = count_value(ph_object_is_none(object) ? 0 : ph_object_look(world, object).mesh.id);
    }
    r->result = ph_value_array(ids, targets.count);
    return PH_OK;
}

// The start poses of a drag, for the targets that are not descendants of another target

static ph_vec3 get_vector(session_request *r, const char *target, const char *key) {
    ph_value value = {0};
    ph_world_get(ph_session_world(r->session), target, key, r->arena, &value);
    ph_vec3 vector = {0};
    ROW_READ(value, vector);
    return vector;
}

static drag_start_row get_drag_start(session_request *r, const char *target, ph_object object) {
    ph_world *world = ph_session_world(r->session);
    const ph_object parent = ph_object_parent(world, object);
    const ph_transform transform = ph_object_transform(world, object);
    return (drag_start_row){
        .at = transform.at,
        .rotate = get_vector(r, target, "rotate"),
        .scale = transform.scale,
        .parent = ph_object_is_none(parent) ? PH_AFFINE_IDENTITY : ph_object_matrix(world, parent),
        .pose = ph_object_matrix(world, object),
        .is_dynamic =
            PH_HAS(world, object, ph_body) && PH_READ(world, object, ph_body)->kind == PH_DYNAMIC,
    };
}

static ph_value list_subtree_slots(session_request *r, ph_object root) {
    value_list slots = {0};
    FOR_EACH_IN_SUBTREE (ph_session_world(r->session), root, o)
        ARRAY_PUSH(slots, count_value(o.slot));
    return list_finish(&slots, r->arena);
}

ph_status serve_drag_start(session_request *r) {
    ph_world *world = ph_session_world(r->session);
    const ph_value targets = get_array(r->params, "targets");
    const ph_value names = list_lights(r);
    slot_set selected = slot_set_from_targets(world, targets);
    value_list starts = {0};
    ph_affine pivot = PH_AFFINE_IDENTITY;
    for (uint32_t i = 0; i < targets.count; i++) {
        const char *target = targets.items[i].text;
        const ph_object object = find_object(world, target);
        drag_start_row start = {.parent = PH_AFFINE_IDENTITY};
        ph_light light;
        if (find_light(world, names, target, &light)) {
            const ph_light local = ph_light_get(world, parse_light_target(target));
            start.at = local.position;
            if (local.cone > 0) start.direction = local.direction;
            start.parent = get_light_space(world, parse_light_target(target));
            pivot = start.pose = ph_affine_from_transform(
                (ph_transform){light.position, PH_QUAT_IDENTITY, {1, 1, 1}});
        } else if (!ph_object_is_none(object)) {
            start = get_drag_start(r, target, object);
            pivot = start.pose;
            if (has_ancestor_in(world, object, &selected)) continue;
        } else {
            continue;
        }
        const ph_value slots =
            get_bool(r->params, "slots") ? list_subtree_slots(r, object) : (ph_value){0};
        // TABLE would copy the row, and below every row.
        const ph_value grip =
            TABLE(r->arena, MEMBER("target", targets.items[i]), MEMBER("slots", slots));
        ARRAY_PUSH(starts, table_with(r->arena, grip,
                                      (ph_member)MEMBER("row", ROW_VALUE(r->arena, start))));
    }
    ARRAY_FREE(selected);
    // The new parent, when reparenting.
    const ph_object parent = ph_object_try_find(world, get_text(r->params, "parent"));
    const ph_affine new_parent =
        ph_object_is_none(parent) ? PH_AFFINE_IDENTITY : ph_object_matrix(world, parent);
    const ph_value matrices = TABLE(r->arena, MEMBER("pivot", ROW_VALUE(r->arena, pivot)),
                                    MEMBER("adopter", ROW_VALUE(r->arena, new_parent)));
    r->result =
        table_with(r->arena, matrices, (ph_member)MEMBER("grips", list_finish(&starts, r->arena)));
    return PH_OK;
}
