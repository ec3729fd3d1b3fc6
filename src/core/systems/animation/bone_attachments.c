// Objects that follow a bone of their parent's model. Each gets a transform relative to that
// parent, so it needs no order of evaluation, and never lags when the parent moves.
#include "core/systems/animation/animator.h"

#include "base/located_error.h"
#include "core/tables/component_descriptor.h"

// Keeps the object's own scale, since many rigs scale their bones by 100 or by 0.01.
static ph_transform compute_attached_transform(const ph_attachment *attachment,
                                               const ph_affine *bone_matrix, ph_vec3 scale) {
    const ph_transform bone = ph_affine_to_transform(bone_matrix);
    return (ph_transform){ph_vec3_add(bone.at, ph_quat_rotate(bone.rotation, attachment->at)),
                          ph_quat_mul(bone.rotation, ph_quat_from_angles(attachment->rotate)),
                          scale};
}

static mesh_model get_parent_model(const ph_scene *scene, const tables *t, uint32_t slot) {
    const uint32_t parent = tables_get_parent(t, slot);
    if (parent == NO_SLOT) return (mesh_model){0};
    return get_mesh_model(scene, TABLES_READ(t, COLUMN_LOOK, ph_look, parent)->mesh);
}

// Also moves the object to the bone's rest pose, which is what the editor shows.
static ph_status finalize_attachment(const component_context *c, void *data, ph_error *err) {
    const ph_attachment *attachment = data;
    const mesh_model source = get_parent_model(c->scene, c->tables, c->slot);
    if (!source.model)
        return set_key_error(err, PH_MISSING, "bone", "the object needs a parent with a model");
    const uint32_t node =
        model_find_node(source.model, tables_get_text(c->tables, attachment->bone), err);
    if (node == NO_NODE) {
        ph_error_locate(err, NULL, (ph_place){0}, "bone");
        return PH_UNKNOWN_NAME;
    }
    if (c->source == SOURCE_CODE) return PH_OK;
    ph_affine rest = PH_AFFINE_IDENTITY;
    for (uint32_t i = node; i != NO_NODE; i = source.model->nodes[i].parent)
        rest = ph_affine_mul(&source.model->nodes[i].pose, &rest);
    rest = ph_affine_mul(&source.from_model, &rest);
    tables_set_transform(
        c->tables, c->slot,
        compute_attached_transform(attachment, &rest, tables_transform(c->tables, c->slot).scale));
    return PH_OK;
}

const component_descriptor attachment_component = {
    .key = "attachment",
    .file_key = "object.attachment",
    .type = &ph_type_ph_attachment,
    .column = COLUMN_ATTACHMENT,
    .finalize = finalize_attachment,
};

static void move_to_bone(ph_world *world, uint32_t slot, const ph_affine *bone_matrix) {
    const ph_attachment *attachment =
        TABLES_READ(&world->tables, COLUMN_ATTACHMENT, ph_attachment, slot);
    const ph_object object = tables_handle(&world->tables, slot);
    const bool is_shown = world->access == ACCESS_PRESENT;
    const ph_transform current =
        (is_shown ? ph_shown_transform : ph_object_transform)(world, object);
    const ph_transform next = compute_attached_transform(attachment, bone_matrix, current.scale);
    (is_shown ? ph_show_transform : ph_object_set_transform)(world, object, next);
}

void attachments_update(ph_world *world, animations *self, double tick) {
    const tables *t = &world->tables;
    uint32_t posed_slot = NO_SLOT;
    FOR_EACH_COMPONENT (slot, t, COLUMN_ATTACHMENT, ENABLED) {
        const mesh_model source = get_parent_model(world->scene, t, slot);
        const ph_text bone = TABLES_READ(t, COLUMN_ATTACHMENT, ph_attachment, slot)->bone;
        // The game may have changed the parent, or its mesh.
        const uint32_t node = model_find_node(source.model, tables_get_text(t, bone), NULL);
        if (node == NO_NODE) continue;
        const uint32_t parent = tables_get_parent(t, slot);
        if (parent != posed_slot) animator_pose(world, self, parent, &source, tick);
        posed_slot = parent;
        move_to_bone(world, slot, &self->skeleton.nodes.items[node]);
    }
}

// Either object may be a queued spawn, in which case finalize_attachment checks the bone.
ph_status ph_animation_attach(ph_world *world, ph_object object, ph_object model,
                              const char *bone) {
    tables *t = &world->tables;
    const bool detaches = ph_object_is_none(model);
    const uint32_t slot = tables_find_slot(t, object), model_slot = tables_find_slot(t, model);
    if (world_check_writable(world, __func__) != PH_OK ||
        (!detaches && world_check_text(world, __func__, "bone", bone) != PH_OK) ||
        (model_slot != NO_SLOT &&
         animation_find_node(world, __func__, model_slot, bone) == NO_NODE))
        return world->error.code;
    const bool is_attached = slot != NO_SLOT && tables_get_flags(t, COLUMN_ATTACHMENT, slot);
    ph_attachment attachment = {0};
    if (is_attached) attachment = *TABLES_READ(t, COLUMN_ATTACHMENT, ph_attachment, slot);
    if (is_attached && model_slot != NO_SLOT && tables_get_parent(t, slot) == model_slot &&
        text_equal(tables_get_text(t, attachment.bone), bone))
        return PH_OK;
    if (ph_reparent(world, object, model) != PH_OK) return world->error.code;
    if (is_attached) PH_REMOVE(world, object, ph_attachment);
    if (detaches) return PH_OK;
    attachment.bone = tables_intern(t, bone);
    return PH_ADD(world, object, ph_attachment, &attachment);
}
