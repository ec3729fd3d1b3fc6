// Declares the meshes that game code makes, in the file of each edit that names one.
#include "workbench/document/prefab_batch.h"

#include "base/qualified_targets.h"
#include "base/value_literals.h"

typedef struct declaration_search {
    batch *batch;
    text_map created; // the targets of the meshes that the batch itself defines
    const ph_edit *edit;
} declaration_search;

// A target that the batch creates goes to the scene's file.
static open_file *find_edited_file(batch *b, const ph_edit *edit) {
    table_location location;
    return locate_table(b->doc, edit->target, &b->arena, &location, NULL) == PH_OK
               ? location.file
               : document_find(b->doc, ph_scene_project(b->doc->scene)->scene_file);
}

// A declaration in another file, such as a prefab that the scene does not place, may be out of
// scope.
static bool is_generated_mesh(batch *b, const char *target) {
    table_location location;
    const ph_status status = locate_table(b->doc, target, &b->arena, &location, NULL);
    return status == PH_UNKNOWN_NAME ||
           (status == PH_OK &&
            get_bool(file_get_value(location.file, &location.table, &b->arena), "generated"));
}

static const char *declare_mesh(void *context, ph_reference found) {
    const declaration_search *search = context;
    batch *b = search->batch;
    if (found.is_untyped || !text_equal(found.kind, "mesh") || !found.name[0]) return NULL;
    const char *target = ph_arena_format(&b->arena, "mesh:%s", found.name);
    if (map_has(&search->created, target) || !is_generated_mesh(b, target)) return NULL;
    open_file *file = find_edited_file(b, search->edit);
    const toml_path path = path_key(path_key((toml_path){0}, "mesh"), found.name);
    if (file_get_value(file, &path, &b->arena)) return NULL;
    const ph_value table = TABLE(&b->arena, MEMBER("generated", ph_value_bool(true)));
    define_target(b, file, target, &table);
    b->is_behind = b->has_new_names = true;
    return NULL;
}

void batch_declare_meshes(batch *b, const ph_edit *edits, uint32_t count) {
    declaration_search search = {.batch = b};
    for (uint32_t i = 0; i < b->count; i++) {
        if (text_starts_with(b->edits[i].target, "mesh:"))
            map_add(&search.created, &b->arena, b->edits[i].target, 0);
    }
    const ph_remap_desc desc = {b->options.types, declare_mesh, &search, .scene = b->doc->scene};
    for (search.edit = edits; search.edit != edits + count; search.edit++) {
        const ph_edit *edit = search.edit;
        ph_references_remap(&desc, edit->target, edit->key, &edit->value, &b->arena);
    }
}
