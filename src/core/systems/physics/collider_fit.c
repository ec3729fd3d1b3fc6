#include "core/systems/physics/collider_fit.h"

#include "core/scene/generated_assets.h"

// Half extent used along an axis on which the mesh is flat.
#define MIN_HALF_EXTENT 0.005f

enum { MAX_ANCESTORS = 256 };

// Returns NULL if the object has no mesh parts, unless game code made its mesh and may add some.
static const ph_mesh *get_mesh(const component_context *c, generated_mesh *storage) {
    const ph_mesh_id id = TABLES_READ(c->tables, COLUMN_LOOK, ph_look, c->slot)->mesh;
    const ph_mesh *mesh = scene_find_mesh(c->scene, c->tables, id, storage);
    return mesh && (mesh->part_count > 0 || mesh->is_generated) ? mesh : NULL;
}

static bool is_uniform(ph_vec3 scale) { return scale.x == scale.y && scale.y == scale.z; }

static ph_vec3 get_world_scale(tables *t, uint32_t slot) {
    ph_vec3 scale = *TABLES_READ(t, COLUMN_SCALE, ph_vec3, slot);
    // Multiplying scales is exact; a rotated matrix would give 0.5 as 0.49999997.
    uint32_t ancestor = tables_get_parent(t, slot);
    for (uint32_t depth = 0; ancestor != NO_SLOT && depth < MAX_ANCESTORS; depth++) {
        const ph_vec3 factor = *TABLES_READ(t, COLUMN_SCALE, ph_vec3, ancestor);
        if (!is_uniform(factor)) break;
        scale = ph_vec3_scale(scale, fabsf(factor.x));
        ancestor = tables_get_parent(t, ancestor);
    }
    if (ancestor == NO_SLOT) return scale;
    const ph_affine *matrix = tables_get_matrix(t, slot);
    return ph_v3(copysignf(ph_vec3_length(ph_affine_axis(matrix, 0)), scale.x),
                 copysignf(ph_vec3_length(ph_affine_axis(matrix, 1)), scale.y),
                 copysignf(ph_vec3_length(ph_affine_axis(matrix, 2)), scale.z));
}

static bool is_sheared(const ph_affine *matrix) {
    const float max_cosine = 1e-3f;
    for (int i = 0; i < 3; i++) {
        const ph_vec3 axis = ph_vec3_normalize(ph_affine_axis(matrix, i));
        const ph_vec3 next = ph_vec3_normalize(ph_affine_axis(matrix, (i + 1) % 3));
        if (fabsf(ph_vec3_dot(axis, next)) > max_cosine) return true;
    }
    return false;
}

// Whether a rotation that the body is free to make would shear it under this parent.
static bool is_sheared_by_rotation(const ph_body *body, const ph_affine *parent) {
    const ph_vec3 angles = body->plane == PH_PLANE_XY ? ph_v3(0, 0, 45) : ph_v3(30, 30, 30);
    const ph_affine rotation = ph_affine_from_transform(
        (ph_transform){.rotation = ph_quat_from_angles(angles), {1, 1, 1}});
    const ph_affine rotated = ph_affine_mul(parent, &rotation);
    return body->kind == PH_DYNAMIC && is_sheared(&rotated);
}

ph_status collider_check_shear(tables *t, uint32_t slot, uint32_t column, ph_error *err) {
    const uint32_t parent = tables_get_parent(t, slot);
    if (parent == NO_SLOT || (column != COLUMN_BODY && column != COLUMN_TRIGGER)) return PH_OK;
    const bool is_sheared_now = is_sheared(tables_get_matrix(t, slot));
    if (!is_sheared_now && (column != COLUMN_BODY ||
                            !is_sheared_by_rotation(TABLES_READ(t, COLUMN_BODY, ph_body, slot),
                                                    tables_get_matrix(t, parent)))) {
        return PH_OK;
    }
    return ph_error_set(err, PH_CONFLICT,
                        "a non-uniform scale above \"%s\" shears it%s, and a collider can't follow "
                        "shear; make that scale uniform, and scale the object itself",
                        tables_get_name(t, slot), is_sheared_now ? "" : " when it rotates");
}

ph_status collider_compute_extent(const component_context *c, extent *e, ph_error *err) {
    generated_mesh storage;
    const ph_mesh *mesh = get_mesh(c, &storage);
    const ph_bounds bounds =
        mesh ? mesh->bounds : (ph_bounds){{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}};
    const ph_vec3 scale = get_world_scale(c->tables, c->slot);
    const ph_vec3 half =
        ph_vec3_mul(ph_vec3_scale(ph_vec3_sub(bounds.max, bounds.min), 0.5f), scale);
    e->centre = ph_vec3_mul(ph_vec3_scale(ph_vec3_add(bounds.min, bounds.max), 0.5f), scale);
    e->half = ph_v3(half.x != 0 ? fabsf(half.x) : MIN_HALF_EXTENT,
                    half.y != 0 ? fabsf(half.y) : MIN_HALF_EXTENT,
                    half.z != 0 ? fabsf(half.z) : MIN_HALF_EXTENT);
    const bool flattened = scale.x == 0 || scale.y == 0 || scale.z == 0;
    if (!flattened && ph_vec3_finite(e->half) && ph_vec3_finite(e->centre)) return PH_OK;
    return set_key_error(err, PH_OUT_OF_RANGE, "",
                         "the object's scale is %s, so its shape has no size",
                         flattened ? "zero on an axis" : "too large");
}

static bool is_upright(const ph_shape *s) {
    return s->shape == PH_CAPSULE || s->shape == PH_CYLINDER;
}
static const char *get_shape_name(const ph_shape *s) {
    return ph_type_ph_shape_kind.options[s->shape];
}

// Returns `s` without the sizes that are to be fitted again.
static ph_shape get_specified_shape(ph_shape s, uint8_t fitted_sizes) {
    if (fitted_sizes & 1 << FIT_HALF) s.half = (ph_vec3){0};
    if (fitted_sizes & 1 << FIT_RADIUS) s.radius = 0;
    if (fitted_sizes & 1 << FIT_HEIGHT) s.half_height = 0;
    if (fitted_sizes & 1 << FIT_OFFSET) s.offset = (ph_vec3){0};
    return s;
}

ph_status shape_fit(const component_context *c, ph_shape *s, extent e, ph_error *err) {
    generated_mesh storage;
    if (shape_uses_mesh(s) && !get_mesh(c, &storage)) {
        return set_key_error(err, PH_MISSING, "shape",
                             "the shape \"%s\" needs the object to have a mesh", get_shape_name(s));
    }
    const ph_vec3 zero = {0};
    const bool is_centred = c->source == SOURCE_CODE
                                ? ph_vec3_equal(s->half, zero) && s->radius == 0 &&
                                      s->half_height == 0 && ph_vec3_equal(s->offset, zero)
                                : c->fitted_sizes & 1 << FIT_OFFSET;
    const float horizontal_radius = ph_max(e.half.x, e.half.z);
    const ph_shape specified = get_specified_shape(*s, c->fitted_sizes);
    *s = (ph_shape){.shape = specified.shape, .offset = specified.offset};
    if (is_centred && !shape_uses_mesh(s)) s->offset = e.centre;
    if (s->shape == PH_BOX) {
        s->half = ph_v3(specified.half.x > 0 ? specified.half.x : e.half.x,
                        specified.half.y > 0 ? specified.half.y : e.half.y,
                        specified.half.z > 0 ? specified.half.z : e.half.z);
    } else if (s->shape == PH_SPHERE) {
        s->radius = specified.radius > 0 ? specified.radius : ph_max(horizontal_radius, e.half.y);
    } else if (is_upright(s)) {
        s->radius = specified.radius > 0 ? specified.radius : horizontal_radius;
        const float fitted = ph_max(e.half.y - (s->shape == PH_CAPSULE ? s->radius : 0), 0);
        s->half_height = specified.half_height > 0 ? specified.half_height : fitted;
    }
    return PH_OK;
}

static bool is_solid(const tables *t, uint32_t slot) {
    return tables_get_flags(t, COLUMN_BODY, slot) || tables_get_flags(t, COLUMN_CHARACTER, slot);
}

static bool is_moved_by_simulation(const tables *t, uint32_t slot) {
    return tables_get_flags(t, COLUMN_CHARACTER, slot) ||
           (tables_get_flags(t, COLUMN_BODY, slot) &&
            TABLES_READ(t, COLUMN_BODY, ph_body, slot)->kind == PH_DYNAMIC);
}

// The simulation would move the ancestor without the descendant's collider.
static ph_status reject_nesting(const tables *t, uint32_t ancestor, uint32_t descendant,
                                ph_error *err) {
    return set_key_error(err, PH_CONFLICT, "",
                         "a dynamic body or a character can't be the ancestor of a body or a "
                         "character, but \"%s\" is above \"%s\"",
                         tables_get_name(t, ancestor), tables_get_name(t, descendant));
}

// Also sets RECORD_BODY_GROUP, which spares every other object a search of its subtree.
static ph_status check_ancestors(tables *t, uint32_t slot, const char *noun, ph_error *err) {
    uint32_t depth = 0;
    for (uint32_t ancestor = tables_get_parent(t, slot); ancestor != NO_SLOT;
         ancestor = tables_get_parent(t, ancestor)) {
        if (is_moved_by_simulation(t, ancestor)) return reject_nesting(t, ancestor, slot, err);
        if (++depth > MAX_ANCESTORS) {
            return set_key_error(err, PH_TOO_BIG, "", "a %s can have at most %d ancestors", noun,
                                 MAX_ANCESTORS);
        }
        if (!tables_may_contain_bodies(t, ancestor))
            TABLES_WRITE(t, COLUMN_RECORD, object_record, ancestor)->flags |= RECORD_BODY_GROUP;
    }
    return PH_OK;
}

static ph_status check_descendants(const tables *t, uint32_t root, ph_error *err) {
    if (!tables_may_contain_bodies(t, root)) return PH_OK;
    FOR_EACH_SUBTREE_SLOT (slot, t, root) {
        if (slot != root && is_solid(t, slot)) return reject_nesting(t, root, slot, err);
    }
    return PH_OK;
}

static ph_status check_movers(const tables *t, uint32_t slot, const char *key, ph_error *err) {
    for (uint32_t row = 0; row < tables_entry_count(t, ENTRY_MOVER); row++) {
        const ph_mover *mover = TABLES_READ(t, get_entry_column(ENTRY_MOVER), ph_mover, row);
        uint32_t count = 0;
        const ph_object *moved =
            tables_list_read(t, &ph_type_ph_object, mover->objects.list, &count);
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t root = tables_find_slot(t, moved[i]);
            if (root == NO_SLOT || !tables_is_within(t, slot, root)) continue;
            return set_key_error(
                err, PH_CONFLICT, key,
                "the mover \"%s\" moves this object, and can carry only a body with "
                "kind = \"kinematic\"",
                tables_get_entry_name(t, ENTRY_MOVER, row));
        }
    }
    return PH_OK;
}

ph_status collider_check_solid(const component_context *c, const ph_body *body, ph_error *err) {
    const tables *t = c->tables;
    if (tables_get_flags(t, body ? COLUMN_CHARACTER : COLUMN_BODY, c->slot)) {
        return set_key_error(err, PH_CONFLICT, "",
                             "an object can't have both a body and a character");
    }
    if (body && body->collider.shape == PH_TRIANGLES && body->kind != PH_FIXED) {
        return set_key_error(
            err, PH_CONFLICT, "shape",
            "the shape \"mesh\" is for a body with kind = \"fixed\"; a moving one can "
            "use \"hull\"");
    }
    ph_status status = check_ancestors(c->tables, c->slot, body ? "body" : "character", err);
    if (status == PH_OK && (!body || body->kind == PH_DYNAMIC))
        status = check_descendants(t, c->slot, err);
    if (status != PH_OK || (body && body->kind == PH_KINEMATIC)) return status;
    return check_movers(t, c->slot, body ? "kind" : "", err);
}

// Exact for a closed mesh, and for its hull if it is convex.
static double compute_mesh_volume(const ph_mesh *mesh) {
    double volume = 0;
    for (uint32_t p = 0; p < mesh->part_count; p++) {
        const ph_part *part = &mesh->parts[p];
        const ph_geometry *geometry = part->geometry;
        double sum = 0;
        for (uint32_t i = 0; i + 2 < geometry->index_count; i += 3) {
            ph_vec3 corners[3];
            for (uint32_t k = 0; k < 3; k++) {
                const ph_vertex *vertex = &geometry->vertices[geometry->indices[i + k]];
                corners[k] = ph_affine_point(&part->pose, vertex->position);
            }
            sum += (double)ph_vec3_dot(corners[0], ph_vec3_cross(corners[1], corners[2]));
        }
        volume += fabs(sum) / 6;
    }
    return volume;
}

static double compute_box_volume(ph_vec3 half) {
    return fabs(8 * (double)half.x * (double)half.y * (double)half.z);
}

double shape_compute_volume(const component_context *c, const ph_shape *s) {
    const double radius = (double)s->radius;
    const double sphere = 4 * M_PI / 3 * radius * radius * radius;
    const double cylinder = 2 * M_PI * radius * radius * (double)s->half_height;
    if (s->shape == PH_BOX) return compute_box_volume(s->half);
    if (!shape_uses_mesh(s)) return s->shape == PH_CYLINDER ? cylinder : sphere + cylinder;
    generated_mesh storage;
    const ph_mesh *mesh = get_mesh(c, &storage);
    const double volume = mesh ? compute_mesh_volume(mesh) *
                                     compute_box_volume(get_world_scale(c->tables, c->slot)) / 8
                               : 0;
    extent e;
    collider_compute_extent(c, &e, NULL);
    return volume > 0 ? volume : compute_box_volume(e.half);
}

ph_status collider_check_size(const component_context *c, const char *key, float size,
                              ph_error *err) {
    if (size > 0 || !c->specified || !ph_value_member(c->specified, key)) return PH_OK;
    return set_key_error(err, PH_OUT_OF_RANGE, key,
                         "got 0, expected a size above 0; leave it out to fit the mesh");
}

static ph_status check_shape_size(const component_context *c, const ph_shape *s, const char *key,
                                  ph_vec3 size, bool is_used, ph_error *err) {
    if (is_used) return collider_check_size(c, key, ph_min(size.x, ph_min(size.y, size.z)), err);
    if (ph_vec3_equal(size, (ph_vec3){0}) || !ph_value_member(c->specified, key)) return PH_OK;
    return set_key_error(err, PH_CONFLICT, key,
                         "the shape \"%s\" takes no %s; set shape to one that does",
                         get_shape_name(s), key);
}

ph_status shape_check_specified(const component_context *c, const ph_shape *s, ph_error *err) {
    if (!c->specified) return PH_OK;
    const ph_vec3 radius = {s->radius, s->radius, s->radius};
    const ph_vec3 height = {s->half_height, s->half_height, s->half_height};
    const bool is_round = s->shape == PH_SPHERE || is_upright(s);
    ph_status status = check_shape_size(c, s, "half", s->half, s->shape == PH_BOX, err);
    if (status == PH_OK) status = check_shape_size(c, s, "radius", radius, is_round, err);
    if (status == PH_OK) status = check_shape_size(c, s, "half_height", height, is_upright(s), err);
    return status;
}
