// Loads a scene, or checks every scene and prefab of a project.
#include "core/scene/scene_loader.h"

#include "base/strings.h"
#include "base/suggestions.h"
#include "core/scene/instantiation_plan.h"
#include "core/scene/load_inputs.h"

static bool loader_start(loader *l, const ph_scene_desc *desc) {
    *l = (loader){.desc = desc,
                  .importer = desc->importer,
                  .source = source_create(),
                  .assets = assets_create()};
    l->scene = scene_create(l->source, l->assets);
    l->tables = &l->scene->tables;
    tables_init(l->tables);
    ph_error err;
    l->location = (project_location){.root = "/", .display_prefix = "", .has_no_files = true};
    if (!desc->path && desc->held) return true;
    const ph_status status = files_locate(desc->path, &l->arena, &l->location, &err);
    if (status != PH_OK) ph_problems_add(&l->problems, PH_ERROR, &err);
    l->location.hooks = desc;
    return status == PH_OK;
}

static int compare_problems(const void *first, const void *second) {
    const ph_problem *left = first, *right = second;
    const ph_error *a = &left->error, *b = &right->error;
    if (!text_equal(a->file, b->file)) return strcmp(a->file, b->file);
    if (a->place.line != b->place.line) return a->place.line < b->place.line ? -1 : 1;
    if (a->place.column != b->place.column) return a->place.column < b->place.column ? -1 : 1;
    if (!text_equal(a->key, b->key)) return strcmp(a->key, b->key);
    if (left->severity != right->severity) return left->severity > right->severity ? -1 : 1;
    // A key's further errors follow from its first, but its warnings are independent.
    return left->severity == PH_WARNING ? strcmp(a->message, b->message) : 0;
}

// Moves `found` to `problems`, sorted by file and position and deduplicated. Frees `found`.
static void move_problems(ph_problems *found, ph_problems *problems) {
    if (found->count > 0) qsort(found->items, found->count, sizeof(ph_problem), compare_problems);
    for (uint32_t i = 0; problems && i < found->count; i++) {
        const ph_problem *problem = &found->items[i];
        const bool repeated = i > 0 && compare_problems(problem - 1, problem) == 0;
        if (!repeated) ph_problems_add(problems, problem->severity, &problem->error);
    }
    ph_problems_free(found);
}

void loader_finish(loader *l, ph_problems *problems) {
    if (l->importer && l->importer->finish) l->importer->finish(l->importer->context);
    if (l->unrendered_keys.count > 0)
        ph_problems_add(&l->problems, PH_INFO, &l->unrendered_warning);
    move_problems(&l->problems, problems);
    ph_scene_release(l->scene);
    ARRAY_FREE(l->ignored);
    ph_arena_free(&l->arena);
}

// The caller frees the list.
static path_list list_files(loader *l, const char *suffix) {
    path_list found = {0};
    path_list searched = {0};
    const bool is_complete =
        files_list(&l->location, suffix, &l->ignored, &l->arena, &found, &searched);
    l->source->directories.count = 0;
    for (uint32_t i = 0; i < searched.count; i++) {
        ARRAY_PUSH(l->source->directories,
                   ph_arena_format(&l->source->arena, "%s", searched.items[i]));
    }
    ARRAY_FREE(searched);
    if (is_complete) return found;
    ph_error err;
    ph_error_set(
        &err, PH_TOO_BIG,
        "searched only %d files, %d directories deep, for *%s; add big ones to project.ignore",
        MAX_SEARCHED_ENTRIES, MAX_DIRECTORY_DEPTH, suffix);
    ph_error_locate(&err, l->location.root, (ph_place){0}, NULL);
    ph_problems_add(&l->problems, PH_WARNING, &err);
    return found;
}

// For a project with no default scene, returns its only scene or its main scene.
static const char *choose_scene(loader *l) {
    path_list scenes = list_files(l, SCENE_SUFFIX);
    const char *chosen = scenes.count == 1 ? scenes.items[0] : NULL;
    suggestion choices = {.input = ""};
    for (uint32_t i = 0; i < scenes.count; i++) {
        if (text_equal(scenes.items[i], DEFAULT_SCENE_FILE)) chosen = scenes.items[i];
        suggestion_add_candidate(&choices, scenes.items[i]);
    }
    const reflect_reader r = {.problems = &l->problems, .file = l->desc->path};
    if (scenes.count == 0) {
        report_error(&r, PH_MISSING, (ph_place){0}, "",
                     "there is no *" SCENE_SUFFIX " file here; `playhead new` makes a project");
    } else if (!chosen) {
        report_error(&r, PH_MISSING, (ph_place){0}, "project.scene",
                     "name the scene to open, here or in " PROJECT_FILE ": %s", choices.known);
    }
    ARRAY_FREE(scenes);
    return chosen;
}

static plan create_plan(loader *l, const source_unit *u, ph_arena *arena) {
    plan p = {l->scene, l, arena, .reader = make_reader(l, NULL)};
    if (u->unbounded) return p;
    p.instances.capacity = (uint32_t)u->expanded_count;
    plan_expand(&p, u->tables, u->table_count);
    plan_import_assets(&p);
    return p;
}

// Replaces the named tables of `u`, whose materials and meshes are loaded, with those of a prefab.
static void substitute_prefab(loader *l, source_unit *u, const char *path) {
    const reflect_reader r = make_reader(l, NULL);
    const source_unit *prefab = load_prefab(
        l, (path_reference){&r, "", &(ph_value){.kind = PH_VALUE_TEXT, .text = path}}, 1);
    if (!prefab) return;
    PLAN_LIST(source_table) kept = {0};
    for (uint32_t i = 0; i < u->table_count; i++) {
        if (sections[u->tables[i].section].form == FORM_SINGLE)
            PLAN_PUSH(&l->arena, kept, u->tables[i]);
    }
    u->expanded_count = kept.count + prefab->expanded_count;
    for (uint32_t i = 0; i < prefab->table_count; i++)
        PLAN_PUSH(&l->arena, kept, prefab->tables[i]);
    u->tables = kept.items;
    u->table_count = kept.count;
    u->unbounded |= prefab->unbounded;
    l->source->moment = (ph_value){0};
}

// Unless `prefab` is NULL, the scene is that prefab, with the assets and the settings of `file`.
static void build_scene(loader *l, const char *file, const char *prefab) {
    const char *shown = prefab ? prefab : file;
    l->source->project.scene_file = ph_arena_format(&l->source->arena, "%s", shown ? shown : "");
    source_unit *u = load_scene_unit(l, file);
    if (prefab) substitute_prefab(l, u, prefab);
    plan p = create_plan(l, u, &l->arena);
    p.is_authored = true;
    l->scene->instance_value_count = u->value_count;
    plan_build(&p, l->tables, NO_SLOT);
    l->source->placed_mesh_count = tables_entry_count(l->tables, ENTRY_MESH);
    l->source->placed_material_count = tables_entry_count(l->tables, ENTRY_MATERIAL);
    for (uint32_t i = 0; i < p.components.count; i++)
        source_add_component(l->source, p.components.items[i]);
}

// Wraps `prefab` in an instance, so that it is read as in a scene or a spawn.
static source_unit create_check_instance(const source_unit *prefab, ph_arena *arena) {
    source_table *root = PH_ARENA_NEW(arena, source_table, 1);
    *root =
        (source_table){SECTION_OBJECT, .name = ph_arena_format(arena, "(%.900s)", prefab->path)};
    root->table = sorted_table_with(arena, &root->table,
                                    (ph_member){"prefab", .value = ph_value_text(prefab->path)});
    return (source_unit){.tables = root,
                         .table_count = 1,
                         .expanded_count = prefab->expanded_count + 1,
                         .unbounded = prefab->unbounded};
}

void pin_prefab(loader *l, const char *path, bool builds, ph_problems *found) {
    const ph_problems others = l->problems;
    l->problems = *found;
    const reflect_reader r = make_reader(l, NULL);
    source_unit *prefab = load_prefab(
        l, (path_reference){&r, "", &(ph_value){.kind = PH_VALUE_TEXT, .text = path}}, 1);
    if (prefab && prefab->load_error && l->problems.count == found->count)
        ph_problems_add(&l->problems, PH_ERROR, prefab->load_error);
    if (prefab && !prefab->unbounded) l->pinned_weight += prefab->value_count;
    if (prefab && l->pinned_weight <= MAX_EXPANSION) {
        ph_arena arena = {0};
        const source_unit wrapper = create_check_instance(prefab, &arena);
        plan p = create_plan(l, &wrapper, &arena);
        if (builds) {
            tables copy = {0};
            tables_seal(l->tables, NULL);
            tables_assign(&copy, l->tables);
            plan_build(&p, &copy, NO_SLOT);
            tables_free(&copy);
        }
        ph_arena_free(&arena);
    }
    *found = l->problems;
    l->problems = others;
}

// Loads every prefab of the project, so that a spawn gets it as of scene load. An invalid prefab
// fails only its spawns.
static void pin_prefabs(loader *l) {
    path_list paths = l->desc->prefabs ? (path_list){0} : list_files(l, PREFAB_SUFFIX);
    for (uint32_t i = 0; l->desc->prefabs && i < l->desc->prefab_count; i++)
        ARRAY_PUSH(paths, l->desc->prefabs[i]);
    for (uint32_t i = 0; i < PH_MIN(paths.count, MAX_PINNED_PREFABS); i++) {
        source_unit *prefab = source_find_prefab(l->source, paths.items[i]);
        if (prefab && !prefab->load_error) continue;
        ph_problems found = {0};
        pin_prefab(l, paths.items[i], false, &found);
        prefab = source_find_prefab(l->source, paths.items[i]);
        // A warning leaves the prefab usable.
        uint32_t first = 0;
        while (found.error_count > 0 && found.items[first].severity != PH_ERROR) first++;
        if (found.count > 0) ph_problems_add(&l->problems, PH_WARNING, &found.items[first].error);
        if (found.error_count > 0 && prefab && !prefab->load_error)
            prefab->load_error = loader_copy_error(l, &found.items[first].error);
        ph_problems_free(&found);
    }
    ARRAY_FREE(paths);
}

ph_scene *scene_load(const ph_scene_desc *desc, input_log *inputs, ph_problems *problems) {
    loader l;
    ph_scene *scene = NULL;
    if (loader_start(&l, desc)) {
        l.location.inputs = inputs;
        if (inputs) inputs->location_digest = hash_location(&l.location, desc->file);
        const char *file = load_project(&l);
        if (l.location.file) file = l.location.file;
        // A prefab may need the materials and meshes of the scene that `path` leads to.
        const bool shows_prefab = desc->file && text_ends_with(desc->file, PREFAB_SUFFIX) && file &&
                                  !text_ends_with(file, PREFAB_SUFFIX);
        if (desc->file && !shows_prefab) file = desc->file;
        if (!file && l.problems.error_count == 0) file = choose_scene(&l);
        if (file) build_scene(&l, file, shows_prefab ? desc->file : NULL);
        if (file && l.problems.error_count == 0) {
            pin_prefabs(&l);
            scene_seal(l.scene, desc->previous);
            scene = ph_scene_retain(l.scene);
        }
    }
    loader_finish(&l, problems);
    return scene;
}

ph_scene *ph_scene_load_with(const ph_scene_desc *desc, ph_problems *problems) {
    return scene_load(desc, NULL, problems);
}

ph_scene *ph_scene_load(const char *path, ph_problems *problems) {
    return ph_scene_load_with(&(ph_scene_desc){.path = path}, problems);
}

bool scene_has_path(const ph_scene *scene, const char *path) {
    char normalized[MAX_PATH_BYTES];
    return path_normalize(path, normalized, NULL) == PH_OK &&
           text_equal(ph_scene_project(scene)->scene_file, normalized);
}

// A prefab depends on its scene for materials and names, so it passes if it is valid in any scene.
typedef struct prefab_check {
    const char *path;
    ph_problems problems; // with the first scene
    bool passed;
} prefab_check;

// Returns a reference to the scene, which is only a source of assets: it may be incomplete.
static ph_scene *check_scene(const ph_scene_desc *desc, const char *file, prefab_check *checks,
                             uint32_t check_count, ph_scene_checker checker,
                             ph_problems *problems) {
    loader l;
    if (loader_start(&l, desc)) {
        load_project(&l);
        build_scene(&l, file, NULL);
        for (uint32_t i = 0; i < check_count; i++)
            checks[i].passed = checks[i].passed || source_find_prefab(l.source, checks[i].path);
        for (prefab_check *entry = checks; entry != checks + check_count; entry++) {
            if (entry->passed) continue;
            ph_problems found = {0};
            pin_prefab(&l, entry->path, true, &found);
            entry->passed = found.count == 0;
            move_problems(&found, entry->problems.count == 0 ? &entry->problems : NULL);
        }
        if (checker.check && file && l.problems.error_count == 0) {
            scene_seal(l.scene, NULL);
            checker.check(checker.context, l.scene, &l.problems);
        }
    }
    ph_scene *scene = ph_scene_retain(l.scene);
    loader_finish(&l, problems);
    return scene;
}

// A scene shares the assets of the first, which has those of every prefab, and of the one before
// it. Keeping the assets of all scenes could take more memory than any load does.
static void check_scenes(loader *l, const path_list *files, prefab_check *checks,
                         uint32_t check_count, ph_scene_checker checker) {
    ph_scene_desc desc = *l->desc;
    ph_importer importer;
    if (l->importer) { // it is finished once, with `l`
        importer = (ph_importer){l->importer->context, .import = l->importer->import};
        desc.importer = &importer;
    }
    ph_scene *first =
        check_scene(&desc, files->items[0], checks, check_count, checker, &l->problems);
    ph_scene *last = ph_scene_retain(first);
    desc.previous = first;
    desc.same_assets = true;
    desc.asset_sources = (const ph_scene *const *)&last;
    desc.asset_source_count = 1;
    for (uint32_t i = 1; i < files->count; i++) {
        ph_scene *scene =
            check_scene(&desc, files->items[i], checks, check_count, checker, &l->problems);
        ph_scene_release(last);
        last = scene;
    }
    ph_scene_release(last);
    ph_scene_release(first);
}

void ph_scene_check(const char *path, ph_problems *problems) {
    ph_scene_check_with(path, (ph_scene_checker){0}, problems);
}

void ph_scene_check_with(const char *path, ph_scene_checker further, ph_problems *problems) {
    ph_scene_check_with_importer(path, further, NULL, problems);
}

void ph_scene_check_with_importer(const char *path, ph_scene_checker further,
                                  const ph_importer *importer, ph_problems *problems) {
    loader l;
    const ph_scene_desc desc = {.path = path, .importer = importer};
    if (!loader_start(&l, &desc)) {
        loader_finish(&l, problems);
        return;
    }
    const char *file = l.location.file;
    const bool is_prefab = file && text_ends_with(file, PREFAB_SUFFIX);
    const char *named = load_project(&l);
    path_list scenes = file && !is_prefab ? (path_list){0} : list_files(&l, SCENE_SUFFIX);
    path_list prefabs = file ? (path_list){0} : list_files(&l, PREFAB_SUFFIX);
    if (file) ARRAY_PUSH(*(is_prefab ? &prefabs : &scenes), file);
    if (named && !text_ends_with(named, SCENE_SUFFIX)) ARRAY_PUSH(scenes, named);
    if (scenes.count == 0 && !file && l.problems.error_count == 0) choose_scene(&l);
    if (scenes.count == 0) ARRAY_PUSH(scenes, NULL);

    prefab_check *checks = PH_ARENA_NEW(&l.arena, prefab_check, prefabs.count);
    for (uint32_t i = 0; i < prefabs.count; i++) checks[i].path = prefabs.items[i];
    check_scenes(&l, &scenes, checks, prefabs.count, further);
    for (uint32_t i = 0; i < prefabs.count; i++)
        move_problems(&checks[i].problems, checks[i].passed ? NULL : &l.problems);
    ARRAY_FREE(scenes);
    ARRAY_FREE(prefabs);
    loader_finish(&l, problems);
}
