#include "player/render/skin_matrices.h"

void joints_update(joint_set *set, const render_context *s) {
    const ph_frame *frame = s->frame;
    set->rest_offsets.count = 0;
    set->rest_end = (joint_offsets){0};
    set->matrices.size = set->morph_weights.size = 0;
    for (uint32_t i = 0; i < frame->mesh_count; i++) {
        const ph_mesh *mesh = &frame->meshes[i];
        ARRAY_PUSH(set->rest_offsets, set->rest_end);
        if (mesh->joint_count == 0) continue;
        ph_buffer_append(&set->matrices, mesh->joints, mesh->joint_count * sizeof(ph_affine));
        ph_buffer_append(&set->morph_weights, mesh->morph_weights,
                         mesh->morph_weight_count * sizeof(float));
        set->rest_end.joint += mesh->joint_count;
        set->rest_end.morph_weight += mesh->morph_weight_count;
    }
    ph_buffer_append(&set->matrices, frame->joints, frame->joint_count * sizeof(ph_affine));
    ph_buffer_append(&set->morph_weights, frame->morph_weights,
                     frame->morph_weight_count * sizeof(float));
    const uint64_t uploaded = s->gpu->stats.bytes_uploaded;
    stream_upload(s->gpu, &set->uploaded, set->matrices.data, set->matrices.size);
    stream_upload(s->gpu, &set->sent_morph_weights, set->morph_weights.data,
                  set->morph_weights.size);
    const bool regrouped =
        update_cached_copy(&set->known_posed, frame->posed, frame->posed_count * sizeof(ph_posed));
    set->revision += regrouped || s->gpu->stats.bytes_uploaded != uploaded;
    stream_bind(&set->uploaded, UNIT_JOINTS, GL_RGBA32F);
    stream_bind(&set->sent_morph_weights, UNIT_MORPH_WEIGHTS, GL_R32F);
}

joint_offsets joints_get_offsets(const joint_set *set, ph_mesh_id mesh, const ph_posed *posed) {
    if (!posed) return mesh.id ? set->rest_offsets.items[mesh.id - 1] : (joint_offsets){0};
    return (joint_offsets){set->rest_end.joint + posed->first_joint,
                           set->rest_end.morph_weight + posed->first_morph_weight};
}

void joints_free(joint_set *set) {
    ARRAY_FREE(set->rest_offsets);
    ph_buffer_free(&set->matrices);
    ph_buffer_free(&set->morph_weights);
    ph_buffer_free(&set->known_posed);
    stream_free(&set->uploaded);
    stream_free(&set->sent_morph_weights);
}

const ph_affine *find_object_joints(const ph_frame *frame, const ph_mesh *mesh, uint32_t slot) {
    if (mesh->joint_count == 0) return NULL;
    LOWER_BOUND(index, frame->posed_count, frame->posed[index].slot < slot);
    const bool is_posed = index < frame->posed_count && frame->posed[index].slot == slot;
    return is_posed ? &frame->joints[frame->posed[index].first_joint] : mesh->joints;
}

posed_run posed_in_page(const ph_frame *frame, posed_run before, uint32_t page) {
    if (frame->posed_count == 0) return before;
    posed_run run = {before.items + before.count, 0};
    const ph_posed *end = frame->posed + frame->posed_count;
    while (run.items + run.count < end && run.items[run.count].slot / PH_PAGE_SIZE == page)
        run.count++;
    return run;
}
