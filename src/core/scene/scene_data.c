// A loaded scene: reference counting, accessors, and copies with one value changed.
#include "core/scene/scene_source.h"

#include "base/qualified_targets.h"
#include "core/scene/component_edits.h"
#include "core/scene/edited_origins.h"
#include "core/scene/prefab_targets.h"
#include "core/scene/scene_assets.h"
#include "core/scene/target_lookup.h"
#include "core/scene/tile_targets.h"
#include "core/tables/instance_origins.h"

ph_scene *scene_create(scene_source *source, scene_assets *assets) {
    ph_scene *scene = HEAP_NEW(ph_scene, 1);
    scene->source = source;
    scene->assets = assets;
    return ph_scene_retain(scene);
}

ph_scene *scene_copy(const ph_scene *scene) {
    ph_scene *copy = scene_create(source_retain(scene->source), assets_retain(scene->assets));
    tables_assign(&copy->tables, &scene->tables);
    overlay_copy(&copy->overlay, &scene->overlay);
    copy->instance_value_count = scene->instance_value_count;
    copy->is_painted = scene->is_painted;
    return copy;
}

void scene_seal(ph_scene *scene, const ph_scene *before) {
    tables_seal(&scene->tables, before ? &before->tables : NULL);
    const store *old = before ? &before->tables.store : NULL;
    store_deduplicate(&scene->tables.store, old);
    store_hash_from(&scene->tables.store, old);
}

ph_scene *ph_scene_retain(const ph_scene *scene) {
    ph_scene *retained = (ph_scene *)scene;
    if (retained) atomic_fetch_add(&retained->reference_count, 1);
    return retained;
}

void ph_scene_release(ph_scene *scene) {
    if (!scene || atomic_fetch_sub(&scene->reference_count, 1) > 1) return;
    tables_free(&scene->tables);
    overlay_free(&scene->overlay);
    source_release(scene->source);
    assets_release(scene->assets);
    ph_scene_release(scene->base);
    free(scene);
}

const tables *scene_get_tables(const ph_scene *scene) { return &scene->tables; }

const asset *scene_get_sound(const ph_scene *scene, const char *file) {
    const scene_assets *assets = scene->assets;
    const uint32_t index = map_find(&assets->sound_files, file);
    return index == NOT_FOUND ? NULL : assets->retained.items[assets->sounds.items[index].asset];
}

const asset *scene_find_asset(const ph_scene *scene, uint64_t digest) {
    return assets_find_by_digest(scene->assets, digest);
}

const ph_mesh *scene_get_meshes(const ph_scene *scene, uint32_t *count) {
    *count = scene->assets->meshes.count;
    return scene->assets->meshes.items;
}

const ph_image *scene_get_images(const ph_scene *scene, uint32_t *count) {
    *count = scene->assets->images.count;
    return scene->assets->images.items;
}

const ph_value *scene_get_moment(const ph_scene *scene) { return &scene->source->moment; }

const char *scene_get_fallback(const ph_scene *scene) { return scene->source->fallback; }

ph_value scene_get_mesh_table(const ph_scene *scene, ph_mesh_id mesh) {
    const bool is_listed = mesh.id > 0 && mesh.id <= scene->source->mesh_tables.count;
    const ph_value table =
        is_listed ? scene->source->mesh_tables.items[mesh.id - 1] : (ph_value){0};
    return table.count > 0 ? table : (ph_value){0};
}

const ph_project *ph_scene_project(const ph_scene *scene) { return &scene->source->project; }

const char *const *ph_scene_files(const ph_scene *scene, uint32_t *count) {
    *count = scene->source->files.count;
    return scene->source->files.items;
}

ph_status ph_scene_get(const ph_scene *scene, const char *target, const char *key, ph_arena *arena,
                       ph_value *value, ph_error *err) {
    if (get_prefab_member(target))
        return prefab_get(scene, target, key ? key : "", arena, value, err ? err : &(ph_error){0});
    // Sealed tables have no dirty matrices, so nothing is written through this view.
    tables view = {.store = scene->tables.store};
    ph_value found;
    const ph_status status = scene_get(scene, &view, target, key ? key : "", arena, &found, err);
    if (status == PH_OK) *value = ph_value_copy(arena, &found);
    return status;
}

// A file gives a member its value as an override in the outermost instance.
static bool add_override(ph_scene *scene, const char *target, const char *key) {
    tables *t = &scene->tables;
    resolved_target found;
    if (resolve_target(t, target, &found, &(ph_error){0}) != PH_OK ||
        found.section->form == FORM_SINGLE)
        return false;
    uint32_t instance = NO_SLOT;
    for (source_origin origin = scene_get_origin(scene, found.id, found.row);
         origin.text && origin.instance != NO_SLOT;
         origin = scene_get_origin(scene, SECTION_OBJECT, instance))
        instance = origin.instance;
    if (instance == NO_SLOT) return false;
    const char *member = section_get_row_name(found.section, t, found.row) +
                         strlen(tables_get_name(t, instance)) + 1;
    if (tables_has_override(t, instance, member, key)) return false;
    tables_add_override(t, instance, member, key);
    return true;
}

ph_status scene_set_authored(ph_scene *scene, const ph_edit *edit, bool *has_new_override,
                             ph_error *err) {
    const char *inner = edit->key ? text_relative_to(edit->key, "components", '.') : NULL;
    const ph_status status = inner ? components_set(scene, edit->target, inner, edit->value, err)
                                   : scene_set(scene, &scene->tables, edit->target, edit->key,
                                               &edit->value, false, &(scene_edit_effect){0}, err);
    if (status == PH_OK) *has_new_override |= add_override(scene, edit->target, edit->key);
    return status;
}

ph_scene *ph_scene_set(const ph_scene *scene, const char *target, const char *key, ph_value value,
                       ph_error *err) {
    ph_scene *copy = scene_copy(scene);
    bool has_new_override = false;
    if (scene_set_authored(copy, &(ph_edit){target, key, value}, &has_new_override, err) != PH_OK) {
        ph_scene_release(copy);
        return NULL;
    }
    if (has_new_override) tables_normalize_overrides(&copy->tables);
    scene_seal(copy, scene);
    return copy;
}

ph_status ph_scene_origin(const ph_scene *scene, const char *target, ph_origin *result,
                          ph_error *err) {
    if (get_prefab_member(target)) return prefab_get_origin(scene, target, result, err);
    if (is_tile_map_target(target)) return tile_map_get_origin(scene, target, result, err);
    const tables *t = &scene->tables;
    resolved_target found;
    const ph_status status = resolve_defined_target(t, target, &found, err);
    if (status != PH_OK) return status;
    const source_origin where = scene_get_origin(scene, found.id, found.row);
    if (!where.text) return ph_error_set(err, PH_MISSING, "no file defines %.200s", target);
    const char *name = NULL;
    if (found.section->form != FORM_SINGLE) {
        name = section_get_row_name(found.section, t, found.row);
        name += strnlen(name, where.instance == NO_SLOT
                                  ? where.scope_length
                                  : strlen(tables_get_name(t, where.instance)) + 1);
    }
    *result = (ph_origin){
        .file = where.text->path,
        .place = where.position,
        .table = sections[where.is_tile ? SECTION_TILES : found.id].key,
        .index = where.index,
        .placement = where.instance == NO_SLOT ? NULL : tables_get_name(t, where.instance),
        .name = name,
        .prefab = where.prefab ? where.prefab->path : NULL,
    };
    return PH_OK;
}
