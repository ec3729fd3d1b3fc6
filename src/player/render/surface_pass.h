// Drawing meshes with their materials.
#ifndef PH_SURFACE_PASS_H
#define PH_SURFACE_PASS_H

#include "player/render/object_buffers.h"

typedef enum surface_pass {
    PASS_SOLID,
    PASS_BLENDED, // alpha-blended parts
    PASS_SHADOW,
    PASS_SILHOUETTE,
} surface_pass;

bool is_part_in_pass(const render_context *s, surface_pass pass, object_kind kind,
                     const ph_part *part);
// The number of consecutive parts from `first_part` that are its instances, counting itself.
uint32_t count_part_instances(const ph_mesh *mesh, uint32_t first_part);
bool kind_may_glow(const render_context *s, object_kind kind);

// The batch's range indexes the currently bound slot buffer.
void surfaces_draw_part(const render_context *s, const frustum *l, surface_pass pass,
                        const batch *b, const ph_part *part, uint32_t instance_count);
void surfaces_draw_list(const render_context *s, const frustum *l, surface_pass pass,
                        const draw_list *list);

#endif
