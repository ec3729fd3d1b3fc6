#include "core/world/frame_shaders.h"

#include "base/strings.h"
#include "core/reflect/parameter_table.h"

#include <playhead/content.h>

// The parameters of `owner` apply to `slot`, which is in its subtree.
typedef struct inheritance {
    uint32_t slot, owner, owner_depth;
} inheritance;

static void add_bindings(binding_list *bindings, const tables *t, ph_parameter_scope scope,
                         uint32_t index, const ph_parameters *parameters) {
    for (uint32_t i = 0, count = parameters_count(parameters); i < count; i++) {
        const ph_parameter *parameter = &parameters->items[i];
        ph_parameter_binding binding = {scope, index, .image = parameter->image,
                                        .value = parameter->value};
        const char *name = tables_get_text(t, parameter->name);
        memcpy(binding.name, name, strnlen(name, sizeof binding.name - 1));
        ARRAY_PUSH(*bindings, binding);
    }
}

static int compare_inheritances(const void *left, const void *right) {
    const inheritance *a = left, *b = right;
    return (a->slot != b->slot ? a->slot < b->slot : a->owner_depth < b->owner_depth) ? -1 : 1;
}

static void add_object_bindings(binding_list *bindings, const tables *t) {
    ARRAY(inheritance) found = {0};
    for (uint32_t owner = 0; (owner = tables_next_with_parameters(t, owner)) != NO_SLOT; owner++) {
        uint32_t depth = 0;
        for (uint32_t slot = owner; (slot = tables_get_parent(t, slot)) != NO_SLOT;) depth++;
        FOR_EACH_SUBTREE_SLOT (slot, t, owner) {
            if (ph_look_is_drawn(TABLES_READ(t, COLUMN_LOOK, ph_look, slot)))
                ARRAY_PUSH(found, (inheritance){slot, owner, depth});
        }
    }
    if (found.count > 0) qsort(found.items, found.count, sizeof(inheritance), compare_inheritances);
    for (uint32_t i = 0; i < found.count; i++) {
        add_bindings(bindings, t, PH_SCOPE_OBJECT, found.items[i].slot,
                     tables_get_parameters(t, found.items[i].owner));
    }
    ARRAY_FREE(found);
}

static uint32_t find_shader_id(const ph_scene *scene, const tables *t, ph_text path) {
    return path.id ? scene_find_shader(scene, tables_get_text(t, path)) : 0;
}

void frame_bind_shaders(ph_frame *frame, ph_material *materials, const ph_scene *scene,
                        const tables *t, binding_list *bindings) {
    frame->shaders = ph_scene_get_shaders(scene, &frame->shader_count);
    bindings->count = 0;
    frame->finish.shader_id = find_shader_id(scene, t, frame->finish.shader);
    add_bindings(bindings, t, PH_SCOPE_FINISH, 0, &frame->finish.parameters);
    for (uint32_t i = 0; i < frame->material_count; i++) {
        materials[i].shader_id = find_shader_id(scene, t, materials[i].shader);
        add_bindings(bindings, t, PH_SCOPE_MATERIAL, i, &materials[i].parameters);
    }
    if (frame->shader_count > 0) add_object_bindings(bindings, t);
    frame->bindings = bindings->items;
    frame->binding_count = bindings->count;
}
