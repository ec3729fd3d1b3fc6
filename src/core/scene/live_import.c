#include "core/scene/live_import.h"

#include "base/qualified_targets.h"
#include "base/value_literals.h"
#include "core/scene/instantiation_plan.h"
#include "core/scene/node_materials.h"
#include "core/scene/scene_loader.h"
#include "core/scene/scene_revision.h"
#include "core/scene/shader_import.h"

#include <playhead/content.h>

// Returns SECTION_COUNT for a target such as "state".
static section_id find_section(const char *target) {
    section_id id = 0;
    while (id < SECTION_COUNT &&
           !text_relative_to(target, sections[id].target ? sections[id].target : sections[id].key,
                             ':'))
        id++;
    return id;
}

bool is_import_edit(const ph_edit *edit) {
    if (edit->key[0] || edit->value.kind != PH_VALUE_TABLE) return false;
    const section_id id = find_section(edit->target);
    return id == SECTION_MATERIAL || id == SECTION_MESH ||
           text_starts_with(edit->target, PREFAB_FILE_PREFIX);
}

// Returns NO_SLOT unless `edit` selects a mesh variant.
static uint32_t find_variant_object(const ph_scene *scene, const tables *t, const ph_edit *edit) {
    const char *name = parse_object_target(edit->target);
    const uint32_t slot = name ? tables_find_object(t, name, NULL) : NO_SLOT;
    return slot != NO_SLOT && is_node_material_key(scene, t, slot, edit->key) ? slot : NO_SLOT;
}

static bool contains_text(const ph_value *value) {
    for (uint32_t i = 0; i < value->count; i++) {
        if (contains_text(value->kind == PH_VALUE_ARRAY ? &value->items[i]
                                                        : &value->members[i].value))
            return true;
    }
    return value->kind == PH_VALUE_TEXT;
}

bool edit_may_import(const ph_scene *scene, const tables *t, const ph_edit *edit) {
    return contains_text(&edit->value) || is_import_edit(edit) ||
           find_variant_object(scene, t, edit) != NO_SLOT;
}

// A NULL `t` selects the tables of the new revision.
static void start_live_loader(loader *l, const ph_scene *base, tables *t,
                              const ph_scene_desc *files) {
    ph_scene *revision = scene_begin_revision(base);
    *l = (loader){.desc = files,
                  .importer = files->importer,
                  .location = {ph_scene_project(base)->root, .display_prefix = "", .hooks = files},
                  .scene = revision,
                  .source = revision->source,
                  .assets = revision->assets,
                  .tables = t ? t : &revision->tables,
                  .is_live = true};
    const char *fallback = scene_get_fallback(base);
    if (fallback) l->fallback.id = tables_find_entry(l->tables, ENTRY_MATERIAL, fallback, NULL) + 1;
}

static void import_prefab(loader *l, const char *path) {
    if (scene_check_prefab(l->scene, path, NULL) == PH_OK) return;
    ph_problems found = {0};
    pin_prefab(l, path, false, &found);
    for (uint32_t i = 0; i < found.count; i++)
        ph_problems_add(&l->problems, found.items[i].severity, &found.items[i].error);
    ph_problems_free(&found);
}

// Most errors show only in a spawn, so the scene may have a version of the file that can't be used.
static void add_prefab(loader *l, const char *path) {
    const source_unit *existing = source_find_prefab(l->source, path);
    ph_error err;
    if (existing && ph_scene_check_prefab(l->scene, path, &err) != PH_OK) {
        source_unit *failed = PH_ARENA_NEW(&l->source->arena, source_unit, 1);
        *failed = *existing;
        failed->load_error = loader_copy_error(l, &err);
        source_add_prefab(l->source, failed);
    }
    import_prefab(l, path);
}

// Returns {a = {b = value}} for the key "a.b".
static ph_value nest_value(const char *key, ph_value value, ph_arena *arena) {
    if (!key[0]) return value;
    const size_t length = strcspn(key, ".");
    const ph_member member = {ph_arena_text(arena, key, length),
                              .value = nest_value(key + length + (key[length] != 0), value, arena)};
    return table_with(arena, ph_value_table(NULL, 0), member);
}

// Returns the part of the target's table that `edit` sets.
static ph_value get_edited_table(loader *l, const ph_edit *edit) {
    const uint32_t slot = find_variant_object(l->scene, l->tables, edit);
    if (slot == NO_SLOT) return nest_value(edit->key, edit->value, &l->arena);
    return node_materials_edit(node_materials_get(l->scene, l->tables, slot, &l->arena), edit->key,
                               &edit->value, &l->arena);
}

static void import_table(loader *l, source_table *table) {
    const char *prefab =
        table->section == SECTION_OBJECT ? find_member_text(&table->table, "prefab") : NULL;
    if (prefab) import_prefab(l, prefab);
    if (l->problems.error_count > 0) return;
    plan p = {l->scene, l, &l->arena, .reader = make_reader(l, NULL)};
    plan_expand(&p, table, 1);
    plan_import_assets(&p);
}

static void import_edit(loader *l, const ph_edit *edit) {
    source_table table = {find_section(edit->target), .name = get_name_part(edit->target),
                          .table = get_edited_table(l, edit)};
    if (table.table.kind != PH_VALUE_TABLE) return;
    table.id = find_member_text(&table.table, "id");
    if (text_starts_with(edit->target, PREFAB_FILE_PREFIX)) {
        add_prefab(l, table.name);
    } else if (is_import_edit(edit)) {
        catalogue_add_table(l, &table);
    } else if (table.section == SECTION_MATERIAL) {
        const reflect_reader r = make_reader(l, NULL);
        catalogue_import_images(l, &r, "", &ph_type_ph_material, &table.table);
        import_shader_keys(l, &r, "", table.section, &table.table);
    } else if (table.section == SECTION_OBJECT || table.section == SECTION_SOUND ||
               table.section == SECTION_FINISH) {
        import_table(l, &table);
    } else if (table.section == SECTION_COUNT) {
        catalogue_import_image_paths(l, &table.table);
    }
}

// Each count only grows.
static uint32_t count_contents(const ph_scene *scene) {
    const scene_assets *assets = scene->assets;
    return assets->meshes.count + assets->images.count + assets->sounds.count +
           assets->fonts.count + assets->shaders.count + scene->source->texts.count;
}

ph_scene *scene_import(const ph_scene *scene, tables *t, const ph_edit *edit,
                       const ph_scene_desc *files, ph_error *err) {
    loader l;
    start_live_loader(&l, scene, t, files);
    // A material that names no file adds no asset, so its revision will be discarded.
    if (find_section(edit->target) != SECTION_MATERIAL || contains_text(&edit->value))
        assets_add_placeholders(l.assets, tables_entry_count(l.tables, ENTRY_MESH),
                                tables_entry_count(l.tables, ENTRY_IMAGE));
    const uint32_t count_before = count_contents(l.scene);
    import_edit(&l, edit);
    *err = (ph_error){0};
    for (uint32_t i = l.problems.count; i-- > 0;) {
        if (l.problems.items[i].severity == PH_ERROR) *err = l.problems.items[i].error;
    }
    ph_scene *revision = count_contents(l.scene) > count_before ? ph_scene_retain(l.scene) : NULL;
    loader_finish(&l, NULL);
    return revision;
}

// Returns the path of the asset `index` of `played` if `newest` lacks that file, else NULL.
static const char *get_missing_path(const scene_assets *played, uint32_t index,
                                    const scene_assets *newest) {
    const char *path = index == NO_ASSET ? NULL : played->retained_paths.items[index];
    for (uint32_t i = 0; path && i < newest->retained_paths.count; i++) {
        if (text_equal(newest->retained_paths.items[i], path)) return NULL;
    }
    return path;
}

static uint32_t import_path(loader *l, const char *path, ph_asset_kind kind) {
    const reflect_reader r = make_reader(l, NULL);
    const ph_value text = ph_value_text(path);
    return import_asset(l, (path_reference){&r, "", &text}, kind);
}

ph_scene *ph_scene_reload_imports(const ph_scene *newest, const ph_scene *revision,
                                  const ph_importer *importer, ph_problems *problems) {
    const scene_assets *played = revision->assets;
    const ph_scene_desc files = {.importer = importer};
    loader l;
    start_live_loader(&l, newest, NULL, &files);
    for (uint32_t i = 0; i < played->sounds.count; i++) {
        const sound_source sound = played->sounds.items[i];
        if (scene_get_sound(newest, sound.file)) continue;
        const uint32_t index = import_path(&l, sound.file, PH_ASSET_SOUND);
        if (index != NO_ASSET) assets_add_sound(l.assets, sound.file, index);
    }
    for (uint32_t i = 0; i < played->fonts.count; i++) {
        const char *file = played->font_sources.items[i].file;
        if (scene_find_font(newest, file)) continue;
        const uint32_t index = import_path(&l, file, PH_ASSET_FONT);
        if (index != NO_ASSET) assets_add_font(l.assets, file, index);
    }
    for (uint32_t i = 0; i < played->shaders.count; i++) {
        const reflect_reader r = make_reader(&l, NULL);
        const ph_value path = ph_value_text(played->shaders.items[i].path);
        import_shader(&l, (path_reference){&r, "", &path});
    }
    for (uint32_t i = 0; i < played->images.count; i++) {
        const uint32_t index = played->image_sources.items[i].asset;
        const char *path = get_missing_path(played, index, newest->assets);
        if (path && played->retained.items[index]->node_count == 0)
            import_path(&l, path, PH_ASSET_IMAGE);
    }
    for (uint32_t row = 0; row < played->meshes.count; row++) {
        const mesh_source *source = &played->mesh_sources.items[row];
        if (source->variant[0] || !get_missing_path(played, source->asset, newest->assets))
            continue;
        // Nothing looks the mesh up by name, so any unused name serves.
        const source_table table = {
            SECTION_MESH, .name = ph_arena_format(&l.arena, "(import %u)", l.assets->meshes.count),
            .table = scene_get_mesh_table(revision, (ph_mesh_id){row + 1})};
        catalogue_add_table(&l, &table);
    }
    const bool has_imports = l.assets->retained.count > newest->assets->retained.count ||
                             l.assets->shaders.count > newest->assets->shaders.count;
    if (has_imports) scene_seal(l.scene, newest);
    ph_scene *result = ph_scene_retain(has_imports ? l.scene : newest);
    loader_finish(&l, problems);
    return result;
}
