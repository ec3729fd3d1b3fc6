// project.toml: the project's name and game, its layers and its tunables.
#include "core/scene/scene_loader.h"

#include "core/scene/tunable_values.h"
#include "core/tables/generated_rows.h"

enum { DEFAULT_HEAP_MIB = 1024, MAX_HEAP_MIB = 16384 };

static const char *copy_text(loader *l, const ph_value *text) {
    return text ? ph_arena_format(&l->source->arena, "%s", text->text) : NULL;
}

// Returns normalized paths, allocated in the scene's arena.
static const char *const *read_paths(loader *l, const reflect_reader *r, const char *prefix,
                                     const ph_value *table, const char *key, uint32_t *count) {
    const ph_value written = read_optional_texts(r, prefix, table, key);
    const char **paths = PH_ARENA_NEW(&l->source->arena, const char *, written.count);
    for (uint32_t i = 0; i < written.count; i++) {
        char normalized[MAX_PATH_BYTES];
        ph_error err;
        if (path_normalize(written.items[i].text, normalized, &err) == PH_OK) {
            paths[(*count)++] = ph_arena_format(&l->source->arena, "%s", normalized);
        } else {
            report_problem(r, &err, written.items[i].place, join_key(prefix, key).text);
        }
    }
    return paths;
}

// These reach a build tool's command line, where a leading dash would make them options.
static const char *read_build_name(loader *l, const reflect_reader *r, const ph_value *name,
                                   const char *key) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-";
    if (name &&
        (!name->text[0] || name->text[0] == '-' || name->text[strspn(name->text, allowed)])) {
        report_error(r, PH_MALFORMED, name->place, key,
                     "expected a CMake name: letters, digits and _ . + -, with no - at the start");
    }
    return copy_text(l, name);
}

static void read_heap_limit(loader *l, const reflect_reader *r, const ph_value *limit) {
    if (!limit) return;
    if (limit->kind == PH_VALUE_INTEGER && limit->integer >= 1 && limit->integer <= MAX_HEAP_MIB) {
        l->source->project.heap_limit_mib = (uint32_t)limit->integer;
    } else {
        report_error(r, PH_OUT_OF_RANGE, limit->place, "game.heap_limit_mib",
                     "expected an integer from 1 to %d", MAX_HEAP_MIB);
    }
}

static void read_game(loader *l, const reflect_reader *r, const ph_value *table) {
    ph_project *project = &l->source->project;
    expect_keys(r, "game", table,
                KEYS("target", "watch", "preset", "plugins", "external_libraries", "heap_limit_mib",
                     "authoring"));
    if (table->kind != PH_VALUE_TABLE) return;
    // Plugins need no code of the game's own.
    const bool only_plugins = table->count == 1 && ph_value_member(table, "plugins");
    const ph_value *target = only_plugins ? NULL : read_required_text(r, "game", table, "target");
    project->game_target = read_build_name(l, r, target, "game.target");
    project->game_preset =
        read_build_name(l, r, read_optional_text(r, "game", table, "preset"), "game.preset");
    project->watch = read_paths(l, r, "game", table, "watch", &project->watch_count);
    project->plugins = read_paths(l, r, "game", table, "plugins", &project->plugin_count);
    project->external_libraries =
        read_paths(l, r, "game", table, "external_libraries", &project->external_library_count);
    read_heap_limit(l, r, ph_value_member(table, "heap_limit_mib"));
}

static void read_export(loader *l, const reflect_reader *r, const ph_value *table) {
    ph_project *project = &l->source->project;
    expect_keys(r, "export", table, KEYS("include", "exclude", "authoring"));
    if (table->kind != PH_VALUE_TABLE) return;
    project->export_include =
        read_paths(l, r, "export", table, "include", &project->export_include_count);
    project->export_exclude =
        read_paths(l, r, "export", table, "exclude", &project->export_exclude_count);
}

static layer_row *write_layer(loader *l, uint32_t row) {
    return TABLES_WRITE(l->tables, get_entry_column(ENTRY_LAYER), layer_row, row);
}

// Layers are numbered in name order, regardless of their order in the file.
static void read_layers(loader *l, const reflect_reader *r, const ph_value *table) {
    if (!expect_table(r, "layers", table)) return;
    if (table->count > PH_MAX_LAYERS) {
        report_error(r, PH_TOO_BIG, table->place, "layers", "got %u layers, expected at most %d",
                     table->count, PH_MAX_LAYERS);
        return;
    }
    ph_error err;
    for (uint32_t i = 0; i < table->count; i++) {
        const ph_member *layer = &table->members[i];
        if (tables_add_entry(l->tables, ENTRY_LAYER, layer->key, NULL, true, &err) == NO_ROW) {
            report_problem(r, &err, layer->place, "layers");
            return;
        }
        source_set_origin(
            l->source, SECTION_LAYER, i,
            (source_origin){l->project_text, NULL, layer->value.place, i, .instance = NO_SLOT});
    }
    for (uint32_t i = 0; i < table->count; i++) {
        const ph_value others = read_optional_texts(r, "layers", table, table->members[i].key);
        for (uint32_t k = 0; k < others.count; k++) {
            const uint32_t row =
                tables_find_entry(l->tables, ENTRY_LAYER, others.items[k].text, &err);
            if (row == NO_ROW) {
                report_problem(r, &err, others.items[k].place,
                               join_key("layers", table->members[i].key).text);
            } else {
                write_layer(l, i)->collides |= 1u << row;
            }
        }
    }
    for (uint32_t i = 0; i < table->count; i++) {
        for (uint32_t k = 0; k < table->count; k++) {
            if (!(write_layer(l, i)->collides >> k & 1) || (write_layer(l, k)->collides >> i & 1))
                continue;
            const ph_member *one = &table->members[i];
            report_error(r, PH_CONFLICT, one->value.place, join_key("layers", one->key).text,
                         "\"%s\" lists \"%s\", which does not list it; write a pair on both sides",
                         one->key, table->members[k].key);
        }
    }
}

static void read_tunables(loader *l, const source_text *text, const ph_value *table) {
    const reflect_reader r = make_reader(l, text);
    if (!expect_table(&r, "tunables", table)) return;
    for (uint32_t i = 0; i < table->count; i++) {
        const ph_member *member = &table->members[i];
        const dotted_key key = join_key("tunables", member->key);
        const ph_value *id = read_optional_text(&r, key.text, &member->value, "id");
        ph_error err;
        const uint32_t row = tables_add_entry(l->tables, ENTRY_TUNABLE, member->key,
                                              id ? id->text : NULL, true, &err);
        if (row == NO_ROW) {
            report_problem(&r, &err, member->place, key.text);
            continue;
        }
        tunable_read(&r, key.text, &member->value,
                     TABLES_WRITE(l->tables, get_entry_column(ENTRY_TUNABLE), ph_tunable, row));
        source_set_origin(l->source, SECTION_TUNABLE, row,
                          (source_origin){text, NULL, member->value.place, i, .instance = NO_SLOT});
    }
}

static const char *read_save_directory(loader *l, const reflect_reader *r, const ph_value *table) {
    enum { MAX_NAME_BYTES = 99 };
    const ph_value *name = read_optional_text(r, "project", table, "save_directory");
    if (name && (!name->text[0] || name->text[0] == '.' || strchr(name->text, '/') ||
                 strlen(name->text) > MAX_NAME_BYTES)) {
        report_error(r, PH_MALFORMED, name->place, "project.save_directory",
                     "expected a directory name of 1 to %d bytes, with no slash and no leading dot",
                     MAX_NAME_BYTES);
    }
    return copy_text(l, name);
}

// Adds a placeholder for each image that game code makes and that files may name.
static void declare_images(loader *l, const reflect_reader *r, const ph_value *table) {
    const ph_value names = read_optional_texts(r, "project", table, "generated_images");
    for (const ph_value *name = names.items; name != names.items + names.count; name++) {
        ph_error err;
        const uint32_t row = tables_add_entry(l->tables, ENTRY_IMAGE, name->text, NULL, true, &err);
        if (row == NO_ROW) {
            report_problem(r, &err, name->place, "project.generated_images");
            continue;
        }
        *TABLES_WRITE(l->tables, get_entry_column(ENTRY_IMAGE), generated_row, row) =
            (generated_row){.digest = DECLARED_ASSET_DIGEST, .is_generated = true};
        assets_add_placeholders(l->assets, 0, row + 1);
    }
}

static const char *read_project_table(loader *l, const reflect_reader *r, const ph_value *table) {
    expect_keys(r, "project", table,
                KEYS("name", "save_directory", "scene", "ignore", "generated_images", "authoring"));
    declare_images(l, r, table);
    const ph_value *name = read_optional_text(r, "project", table, "name");
    if (name) l->source->project.name = copy_text(l, name);
    l->source->project.save_directory = read_save_directory(l, r, table);
    uint32_t count = 0;
    const char *const *ignored = read_paths(l, r, "project", table, "ignore", &count);
    for (uint32_t i = 0; i < count; i++) ARRAY_PUSH(l->ignored, ignored[i]);

    const ph_value *scene = read_optional_text(r, "project", table, "scene");
    if (!scene || l->location.file) return NULL;
    const path_reference m = {r, "project.scene", scene};
    const uint32_t errors = l->problems.error_count;
    loader_expect_file(l, m);
    return l->problems.error_count == errors ? loader_watch(l, m) : NULL;
}

const char *load_project(loader *l) {
    ph_project *project = &l->source->project;
    project->root = ph_arena_format(&l->source->arena, "%s", l->location.root);
    project->name = strrchr(project->root, '/') + 1;
    project->heap_limit_mib = DEFAULT_HEAP_MIB;
    const reflect_reader root_reader = make_reader(l, NULL);
    const path_reference m = {&root_reader, "",
                              &(ph_value){.kind = PH_VALUE_TEXT, .text = PROJECT_FILE}};
    const char *path = loader_watch(l, m);
    const source_text *text;
    const bool exists =
        l->location.has_project || (l->desc->held && l->desc->held(l->desc->context, path));
    const ph_value *root = exists ? loader_read_toml(l, m, path, &text) : NULL;
    if (!root) return NULL;
    l->project_root = root;
    l->project_text = text;

    const reflect_reader r = make_reader(l, text);
    expect_keys(&r, "", root,
                KEYS("format", "project", "game", "export", "layers", "tunables", "materials",
                     "sound", "authoring"));
    const ph_value *game = ph_value_member(root, "game");
    const ph_value *export_table = ph_value_member(root, "export");
    const ph_value *layers = ph_value_member(root, "layers");
    const ph_value *tunables = ph_value_member(root, "tunables");
    const ph_value *project_table = ph_value_member(root, "project");
    if (game) read_game(l, &r, game);
    if (export_table) read_export(l, &r, export_table);
    if (layers) read_layers(l, &r, layers);
    if (tunables) read_tunables(l, text, tunables);
    return project_table ? read_project_table(l, &r, project_table) : NULL;
}
