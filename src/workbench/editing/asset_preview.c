#include "workbench/editing/asset_preview.h"

#include "base/file_kinds.h"
#include "base/strings.h"
#include "workbench/document/entry_tables.h"
#include "workbench/document/toml_format.h"
#include "workbench/supervisor/isolated_importer.h"
#include "workbench/workbench_state.h"

#include <xxhash.h>

#define PREVIEW_FILE ".preview" SCENE_SUFFIX
#define PREVIEW_NAME "(preview)"

static const char stage_text[] = "\n[sky]\nkind = 'color'\ncolor = [0.2, 0.22, 0.27]\nambient = 2\n"
                                 "[sun]\nmodel = 'authored'\ntoward = [-0.3, 0.8, 0.6]\n";

struct asset_preview {
    ph_arena arena;
    const char *root;
    ph_scene *open_scene; // for its decoded assets
    ph_value texts;       // by path: the preview's own scene, and the unsaved files
};

// Returns the tables of the scene's entries of `kind`, by name: all, or only the target `only`. A
// prefab brings its own, and project.toml those that are shared.
static ph_value copy_entries(ph_workbench *workbench, const char *kind, const char *only,
                             ph_arena *arena) {
    entry_reader reader = {workbench->editing.document, .arena = arena};
    ph_value names = {0};
    ph_world_names(ph_workbench_world(workbench), kind, arena, &names);
    ph_member *entries = PH_ARENA_NEW(arena, ph_member, names.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        const char *target = ph_arena_format(arena, "%s:%s", kind, names.items[i].text);
        ph_origin origin;
        if ((only && !text_equal(target, only)) ||
            ph_scene_origin(document_get_scene(reader.doc), target, &origin, NULL) != PH_OK ||
            text_equal(origin.file, "project.toml") ||
            (is_prefab_path(origin.file) && !text_equal(kind, "material")))
            continue;
        const ph_value *table = entry_reader_get_table(&reader, target);
        if (table) entries[count++] = (ph_member)MEMBER(names.items[i].text, *table);
    }
    return ph_value_table(entries, count);
}

// The preview's scene never reads another scene file, which may be very large.
static ph_value copy_unsaved_texts(const document *doc, ph_arena *arena) {
    ph_value texts = ph_value_table(NULL, 0);
    const char *path;
    ph_bytes text;
    for (uint32_t cursor = 0; document_next_text(doc, &cursor, &path, &text);) {
        const bool is_needed = text_equal(path, "project.toml") ||
                               (is_prefab_path(path) && document_differs_from_disk(doc, path));
        if (!is_needed) continue;
        const char *copy = ph_arena_text(arena, (const char *)text.data, text.size);
        texts =
            table_with(arena, texts,
                       (ph_member)MEMBER(ph_arena_format(arena, "%s", path), ph_value_text(copy)));
    }
    return texts;
}

static ph_value build_scene_table(ph_workbench *workbench, const char *asset, ph_arena *arena) {
    const ph_value name = ph_value_text(PREVIEW_NAME), path = ph_value_text(asset);
    const char *material = text_strip_prefix(asset, "material:");
    const bool is_prefab = !material && has_file_kind(asset, PROJECT_FILE_PREFAB);
    const bool is_model = !material && has_file_kind(asset, PROJECT_FILE_MODEL);
    ph_value materials =
        copy_entries(workbench, "material", is_prefab || is_model ? NULL : asset, arena);
    ph_value meshes = ph_value_table(NULL, 0), object;
    if (is_prefab) {
        meshes = copy_entries(workbench, "mesh", NULL, arena);
        object = TABLE(arena, MEMBER("name", name), MEMBER("prefab", path));
    } else if (is_model) {
        meshes = TABLE(arena, MEMBER(PREVIEW_NAME, TABLE(arena, MEMBER("file", path))));
        object = TABLE(arena, MEMBER("name", name), MEMBER("mesh", name));
    } else {
        if (!material)
            materials = TABLE(arena, MEMBER(PREVIEW_NAME, TABLE(arena, MEMBER("texture", path))));
        object = TABLE(arena, MEMBER("name", name), MEMBER("mesh", ph_value_text("sphere")),
                       MEMBER("material", material ? ph_value_text(material) : name));
    }
    return TABLE(arena, MEMBER("materials", materials), MEMBER("mesh", meshes),
                 MEMBER("object", ph_value_array(&object, 1)));
}

asset_preview *asset_preview_create(ph_workbench *workbench, const char *asset) {
    asset_preview *preview = HEAP_NEW(asset_preview, 1);
    ph_arena *arena = &preview->arena;
    const document *doc = workbench->editing.document;
    preview->open_scene = ph_scene_retain(document_get_scene(doc));
    preview->root = ph_scene_project(preview->open_scene)->root;
    const ph_value scene = build_scene_table(workbench, asset, arena);
    ph_buffer text = {0};
    format_file(&text, &scene);
    ph_buffer_append(&text, stage_text, strlen(stage_text));
    const char *copy = ph_arena_text(arena, (const char *)text.data, text.size);
    ph_buffer_free(&text);
    preview->texts = table_with(arena, copy_unsaved_texts(doc, arena),
                                (ph_member)MEMBER(PREVIEW_FILE, ph_value_text(copy)));
    return preview;
}

static ph_bytes get_held_text(void *context, const char *path) {
    const asset_preview *preview = context;
    const ph_value *text = ph_value_member(&preview->texts, path);
    return text ? (ph_bytes){(const uint8_t *)text->text, strlen(text->text)} : (ph_bytes){0};
}

ph_scene *asset_preview_load(asset_preview *preview, ph_error *err) {
    ph_importer *importer = isolated_importer_create(NULL, 0);
    const ph_scene *source = preview->open_scene;
    const char *const no_prefabs[] = {NULL}; // else the load would read all of the project's
    const ph_scene_desc desc = {.path = preview->root,
                                .file = PREVIEW_FILE,
                                .context = preview,
                                .importer = importer,
                                .asset_sources = &source,
                                .asset_source_count = 1,
                                .held_file = get_held_text,
                                .prefabs = no_prefabs};
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load_with(&desc, &problems);
    get_first_error(&problems, err);
    ph_problems_free(&problems);
    isolated_importer_destroy(importer);
    ph_scene_release(preview->open_scene);
    ph_arena_free(&preview->arena);
    free(preview);
    return scene;
}

uint64_t asset_preview_hash_inputs(ph_workbench *workbench) {
    ph_arena arena = {0};
    const ph_value inputs[] = {copy_entries(workbench, "material", NULL, &arena),
                               copy_entries(workbench, "mesh", NULL, &arena),
                               copy_unsaved_texts(workbench->editing.document, &arena)};
    ph_buffer text = {0};
    for (size_t i = 0; i < PH_COUNT(inputs); i++) format_value(&text, &inputs[i]);
    const uint64_t hash = XXH3_64bits(text.data, text.size);
    ph_buffer_free(&text);
    ph_arena_free(&arena);
    return hash;
}

uint64_t asset_preview_get_serial(const ph_workbench *workbench) {
    return workbench->scene_serial + workbench->status.revision;
}
