// What the operations on prefabs have in common, and the open prefab.
#include "workbench/document/prefab_batch.h"

#include "base/file_kinds.h"
#include "base/qualified_targets.h"
#include "base/value_literals.h"

ph_status document_run_prefab_operation(document *doc, prefab_operation *operation,
                                        prefab_request *request, ph_error *err) {
    batch b = {doc, request->edits, request->edit_count, request->options, .err = err};
    ph_status status = step_begin_in_level(doc, b.options.level, err);
    if (status != PH_OK) return status;
    status = batch_apply_edits(&b);
    b.options = (edit_options){.types = b.options.types};
    ph_scene *before = ph_scene_retain(doc->scene);
    if (status == PH_OK) status = operation(&b, request);
    const bool changes = status == PH_OK && doc->open_step.splices.count > 0;
    if (changes) status = document_reload(doc, err);
    if (changes && status == PH_OK) status = batch_check_components(&b, before, doc->scene, NULL);
    ph_scene_release(before);
    if (step_leave_level(doc, err) != PH_OK) status = err->code;
    ph_arena_free(&b.arena);
    if (status == PH_OK) {
        step_commit(doc, false);
    } else {
        step_cancel(doc);
    }
    doc->may_merge = false;
    return status;
}

const char *find_outermost_instance(const ph_scene *scene, const char *target, ph_arena *arena,
                                    ph_error *err) {
    ph_origin origin;
    if (ph_scene_origin(scene, target, &origin, err) != PH_OK) return NULL;
    const char *name = origin.name;
    while (origin.placement) {
        name = origin.placement;
        ph_scene_origin(scene, format_object_target(arena, name), &origin, NULL);
    }
    if (origin.prefab) return ph_arena_format(arena, "%s", name);
    ph_error_set(err, PH_CONFLICT, "%.200s is not a prefab instance or a member of one", target);
    return NULL;
}

void define_target(batch *b, open_file *file, const char *target, const ph_value *table) {
    bool is_listed;
    toml_path path = path_key((toml_path){0}, find_section_key(target, &is_listed));
    ph_value copy = ph_value_copy(&b->arena, table);
    sort_by_position(&copy);
    if (is_listed) {
        append_table(b->doc, file, &path, &copy, &b->arena);
    } else {
        path = path_key(path, get_name_part(target));
        write_value(b->doc, file, &path, &copy, true, &b->arena);
    }
}

// Materials and meshes

static ph_value read_top_level(batch *b, open_file *file, const char *key) {
    const toml_path path = path_key((toml_path){0}, key);
    return get_value(file_get_value(file, &path, &b->arena), "");
}

static void list_library(batch *b, open_file *file, ph_value libraries, const char *library) {
    ph_value *items = PH_ARENA_NEW(&b->arena, ph_value, libraries.count + 1);
    for (uint32_t i = 0; i < libraries.count; i++) {
        items[i] = libraries.items[i];
        if (text_equal(items[i].text, library)) return;
    }
    items[libraries.count] = ph_value_text(library);
    const ph_value extended = ph_value_array(items, libraries.count + 1);
    const toml_path path = path_key((toml_path){0}, "materials");
    write_value(b->doc, file, &path, &extended, false, &b->arena);
}

// A scene's own material goes to project.toml. The scene's definition takes precedence over that
// one, so it still reaches the prefab's objects, which would not be so with a copy in the prefab.
static void export_material(batch *b, open_file *file, const char *target,
                            const table_location *source) {
    open_file *project = document_find(b->doc, "project.toml");
    if (source->file == project || source->file == file) return;
    const bool is_from_scene = is_scene_path(source->file->path);
    const bool is_from_library = !is_from_scene && !is_prefab_path(source->file->path);
    ph_value defined = read_top_level(b, file, "materials");
    if (is_from_library && defined.kind != PH_VALUE_TABLE) {
        list_library(b, file, defined, source->file->path);
        return;
    }
    if (is_from_scene && !is_prefab_path(file->path)) return;
    // A file that lists libraries can't define materials.
    if (project && (is_from_scene || defined.kind == PH_VALUE_ARRAY)) {
        file = project;
        defined = read_top_level(b, file, "materials");
    }
    const ph_value *table = file_get_value(source->file, &source->table, &b->arena);
    if (table && defined.kind != PH_VALUE_ARRAY &&
        !ph_value_member(&defined, get_name_part(target)))
        define_target(b, file, target, table);
}

static const char *export_reference(void *context, ph_reference found);

static void export_mesh(asset_export *export, const char *target, const table_location *source) {
    batch *b = export->batch;
    const ph_value defined = read_top_level(b, export->file, "mesh");
    const bool is_from_prefab = is_prefab_path(source->file->path);
    const ph_value *table = file_get_value(source->file, &source->table, &b->arena);
    if (!table || ph_value_member(&defined, get_name_part(target)) ||
        !(is_from_prefab || is_prefab_path(export->file->path)))
        return;
    define_target(b, export->file, target, table);
    export_used_assets(export, &(ph_edit){target, "", *table});
    // A model selects materials by their names, which no table spells.
    const ph_value materials = read_top_level(b, source->file, "materials");
    for (uint32_t i = 0; is_from_prefab && materials.kind == PH_VALUE_TABLE && i < materials.count;
         i++)
        export_reference(export, (ph_reference){"material", .name = materials.members[i].key});
}

static const char *export_reference(void *context, ph_reference found) {
    asset_export *export = context;
    batch *b = export->batch;
    if (found.is_untyped || text_equal(found.kind, "object")) return NULL;
    const char *target = ph_arena_format(&b->arena, "%s:%s", found.kind, found.name);
    if (!map_add(&export->exported, &b->arena, target, 0)) return NULL;
    table_location source;
    if (locate_table(b->doc, target, &b->arena, &source, NULL) != PH_OK) return NULL;
    if (text_equal(get_text(file_get_value(source.file, &source.table, &b->arena), "id"),
                   found.name))
        target = replace_target_name(target, source.name, &b->arena);
    if (text_equal(found.kind, "mesh")) {
        export_mesh(export, target, &source);
    } else {
        export_material(b, export->file, target, &source);
    }
    return NULL;
}

void export_used_assets(asset_export *export, const ph_edit *edit) {
    batch *b = export->batch;
    const ph_remap_desc desc = {b->options.types, export_reference, .context = export,
                                .scene = b->doc->scene};
    ph_references_remap(&desc, edit->target, edit->key, &edit->value, &b->arena);
}

// The open prefab

const char *document_get_shown_prefab(const document *doc) { return doc->shown_prefab; }

const char *document_get_scene_file(const document *doc) {
    return text_relative_to(doc->path, doc->root, '/');
}

ph_status document_show_prefab(document *doc, const char *path, ph_error *err) {
    ph_arena arena = {0};
    const char *file = path ? document_resolve_prefab_path(doc, path, &arena, err) : NULL;
    char *previous = doc->shown_prefab;
    doc->shown_prefab = file ? text_duplicate(file) : NULL;
    ph_arena_free(&arena);
    const ph_status status = path && !doc->shown_prefab ? err->code : document_reload(doc, err);
    if (status != PH_OK) {
        free(doc->shown_prefab);
        doc->shown_prefab = previous;
        return status;
    }
    free(previous);
    undo_stack_drop_scenes(doc);
    doc->may_merge = false;
    return PH_OK;
}
