#include "workbench/editing/shader_checks.h"

#include "base/text_map.h"
#include "workbench/workbench_state.h"

#include <playhead/content.h>
#include <playhead/editing.h>

ph_frame shader_checks_get_shaders(ph_workbench *workbench) {
    ph_frame frame = {0};
    frame.shaders = ph_scene_get_shaders(workbench->scene, &frame.shader_count);
    if (!workbench->play) return frame;
    const ph_frame *played = workbench_get_frame(workbench);
    frame.shaders = played->shaders;
    frame.shader_count = played->shader_count;
    return frame;
}

void shader_checks_update(ph_workbench *workbench) {
    shader_checks *checks = &workbench->shader_checks;
    const ph_frame frame = shader_checks_get_shaders(workbench);
    uint64_t digest = 0;
    for (uint32_t i = 0; i < frame.shader_count; i++) {
        const ph_shader *shader = &frame.shaders[i];
        digest += shader->digest * (text_hash(shader->path) | 1);
    }
    if (digest == checks->digest) return;
    checks->digest = digest;
    ph_problems_free(&checks->problems);
    // Screenshots use the same renderer, which thereby has each shader's last good version.
    ph_offscreen_check_shaders(&workbench->offscreen, &frame,
                               ph_scene_project(workbench->scene)->root, &checks->problems);
    workbench_log_problems(workbench, &checks->problems);
    workbench->has_changed = true;
}

const ph_problems *ph_workbench_shader_problems(const ph_workbench *workbench) {
    return &workbench->shader_checks.problems;
}
