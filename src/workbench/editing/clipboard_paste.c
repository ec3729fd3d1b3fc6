// The `paste` command: creates the tables of a text under free names, and maps their references.
#include "base/target_syntax.h"
#include "workbench/editing/clipboard_text.h"
#include "workbench/editing/duplication.h"
#include "workbench/workbench_state.h"

#include <playhead/references.h>

// Compared by address. It marks a reference to an object that the scene lacks.
static const char missing_name[] = "";

typedef struct pasted_table {
    const char *source; // its target in the text
    const char *target; // in the scene; NULL until it is chosen
    ph_value table;
    bool is_reused; // the scene has this resource
} pasted_table;

typedef struct paste_context {
    ph_workbench *workbench;
    ph_arena *arena;
    const ph_value *root; // of the text
    ARRAY(pasted_table) tables;
    text_map indices; // in `tables`, by source

    value_list outer_references; // the objects that are referred to and not pasted
    text_map missing;            // those that the scene lacks
    text_map resources;          // those of the world, and the names that this paste takes
    const char *untyped_name;    // a string that only the built game's types could classify
} paste_context;

// Reading

static bool read_table(paste_context *p, const char *kind, const char *name,
                       const ph_value *table) {
    const char *source = ph_arena_format(p->arena, "%s%s", kind, name);
    if (!name[0] || table->kind != PH_VALUE_TABLE ||
        !map_add(&p->indices, p->arena, source, p->tables.count))
        return false;
    ARRAY_PUSH(p->tables, (pasted_table){source, .table = table_without(p->arena, *table, "name")});
    return true;
}

static bool read_section(paste_context *p, const char *kind, const ph_value *section,
                         bool is_listed) {
    bool is_valid = section->kind == (is_listed ? PH_VALUE_ARRAY : PH_VALUE_TABLE);
    for (uint32_t i = 0; is_valid && i < section->count; i++) {
        is_valid =
            is_listed
                ? read_table(p, kind, get_text(&section->items[i], "name"), &section->items[i])
                : read_table(p, kind, section->members[i].key, &section->members[i].value);
    }
    return is_valid;
}

// Rejects `job` and returns false unless the text has only tables that can be pasted.
static bool read_tables(paste_context *p, command_job *job) {
    ph_value rest = table_without(p->arena, *p->root, "authoring");
    for (size_t i = 0; i < PH_COUNT(CLIPBOARD_KINDS) && !job->finished; i++) {
        bool is_listed = false;
        const char *key = find_section_key(CLIPBOARD_KINDS[i], &is_listed);
        const ph_value *section = ph_value_member(p->root, key);
        rest = table_without(p->arena, rest, key);
        if (section && !read_section(p, CLIPBOARD_KINDS[i], section, is_listed))
            job_reject_key(job, "text", PH_MALFORMED, "\"%s\" must have tables with unique names",
                           key);
    }
    if (job->finished) return false;
    if (rest.count > 0) {
        job_reject_key(job, "text", PH_UNKNOWN_KEY, "the key \"%.100s\" can't be pasted",
                       rest.members[0].key);
    } else if (p->tables.count == 0) {
        job_reject_key(job, "text", PH_MISSING, "the text has nothing to paste");
    }
    return !job->finished;
}

static pasted_table *find_pasted(const paste_context *p, const char *source) {
    const uint32_t index = map_find(&p->indices, source);
    return index == NOT_FOUND ? NULL : &p->tables.items[index];
}

// Returns the outermost pasted object whose name is a prefix of `name`, as "hut" is of "hut/door".
static const pasted_table *find_container(const paste_context *p, const char *name) {
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        const pasted_table *container =
            find_pasted(p, ph_arena_format(p->arena, "object:%.*s", (int)(slash - name), name));
        if (container) return container;
    }
    return NULL;
}

// Whether the session chooses its name.
static bool needs_free_name(const paste_context *p, const pasted_table *t) {
    return !is_resource_target(t->source) && !find_container(p, get_name_part(t->source));
}

static ph_value remap_table(paste_context *p, ph_reference_mapper *map, const pasted_table *t) {
    const ph_remap_desc desc = {p->workbench->game_types, map, p,
                                .scene = document_get_scene(p->workbench->editing.document)};
    return ph_references_remap(&desc, t->source, "", &t->table, p->arena);
}

// Resources

// Whether the scene's `target` can stand for the pasted resource `t`.
static bool can_reuse(const paste_context *p, const pasted_table *t, const char *target) {
    document *doc = p->workbench->editing.document;
    const ph_scene *scene = document_get_scene(doc);
    const ph_project *project = ph_scene_project(scene);
    const bool is_source = text_equal(target, t->source);
    ph_origin origin;
    if (ph_scene_origin(scene, target, &origin, NULL) != PH_OK)
        return is_source; // created during play

    const bool is_same_project = text_equal(get_text(p->root, "authoring.root"), project->root);
    // A scene can refer to a prefab's resource only if it has an instance of that prefab.
    if (is_prefab_path(origin.file) &&
        !(is_same_project && text_equal(get_text(p->root, "authoring.scene"), project->scene_file)))
        return false;
    const char *file =
        get_text(ph_value_member(ph_value_at(p->root, "authoring.files"), t->source), "");
    if (is_source && is_same_project && text_equal(file, origin.file)) return true;
    const ph_value *written = document_get_table(doc, target, p->arena);
    const ph_value table = written ? table_without(p->arena, *written, "id") : (ph_value){0};
    return ph_value_equal(&table, &t->table);
}

// A different resource with the same name is left alone, and the pasted one gets a number.
static void choose_resource_target(paste_context *p, pasted_table *t) {
    const char *target = t->source;
    for (uint32_t number = 2;; number++) {
        const bool exists = map_has(&p->resources, target);
        t->is_reused = exists && can_reuse(p, t, target);
        if (t->is_reused || (!exists && (target == t->source || !find_pasted(p, target)))) break;
        target = ph_arena_format(p->arena, "%s-%u", t->source, number);
    }
    t->target = target;
    map_add(&p->resources, p->arena, target, 0);
}

// References

// Returns NULL if `name` is outside the text.
static const char *find_new_name(paste_context *p, const char *kind, const char *name) {
    pasted_table *t = find_pasted(p, ph_arena_format(p->arena, "%s:%s", kind, name));
    if (t && !t->target && is_resource_target(t->source)) choose_resource_target(p, t);
    if (t && t->target) return get_name_part(t->target);
    const pasted_table *container = find_container(p, name);
    return container ? ph_arena_format(p->arena, "%s%s", get_name_part(container->target),
                                       name + strlen(get_name_part(container->source)))
                     : NULL;
}

static const char *map_reference(void *context, ph_reference found) {
    paste_context *p = context;
    const char *name = find_new_name(p, found.kind, found.name);
    if (found.is_untyped) {
        if (name && !text_equal(name, found.name)) p->untyped_name = found.name;
        return NULL;
    }
    const bool is_missing =
        !name && text_equal(found.kind, "object") && map_has(&p->missing, found.name);
    return is_missing ? missing_name : name;
}

// Removes the keys that refer to a missing object. In an array, "" is already a null reference.
static void remove_missing_references(ph_value *value) {
    for (uint32_t i = 0; value->kind == PH_VALUE_ARRAY && i < value->count; i++)
        remove_missing_references((ph_value *)&value->items[i]);
    if (value->kind != PH_VALUE_TABLE) return;
    ph_member *members = (ph_member *)value->members;
    uint32_t count = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        remove_missing_references(&members[i].value);
        if (members[i].value.kind != PH_VALUE_TEXT || members[i].value.text != missing_name)
            members[count++] = members[i];
    }
    value->count = count;
}

static const char *collect_outer_reference(void *context, ph_reference found) {
    paste_context *p = context;
    if (!found.is_untyped && text_equal(found.kind, "object") &&
        !find_pasted(p, format_object_target(p->arena, found.name)) &&
        !find_container(p, found.name))
        ARRAY_PUSH(p->outer_references, ph_value_text(found.name));
    return NULL;
}

// Creating

// `names` is the reply to REQUEST_FREE_NAMES.
static void assign_names(paste_context *p, const ph_value *names) {
    const ph_value targets = get_array(names, "targets"), missing = get_array(names, "missing"),
                   resources = get_array(names, "resources");
    for (uint32_t i = 0; i < missing.count; i++) {
        const char *name = get_text(&missing.items[i], "");
        if (!map_add(&p->missing, p->arena, name, 0)) continue;
        log_format(&p->workbench->log, PH_FROM_EDITOR, PH_WARNING,
                   "the scene has no object \"%.200s\", so the pasted references to it are empty",
                   name);
    }
    for (uint32_t i = 0; i < resources.count; i++)
        map_add(&p->resources, p->arena, get_text(&resources.items[i], ""), 0);
    pasted_table *const end = p->tables.items + p->tables.count;
    uint32_t next = 0;
    for (pasted_table *t = p->tables.items; t != end; t++) {
        if (needs_free_name(p, t))
            t->target = next < targets.count ? get_text(&targets.items[next++], "") : t->source;
    }
    for (pasted_table *t = p->tables.items; t != end; t++) {
        if (t->target || is_resource_target(t->source)) continue;
        t->target = replace_target_name(t->source, find_new_name(p, "", get_name_part(t->source)),
                                        p->arena);
    }
}

// Whether the deletion of the original of `t`, or of one of its ancestors, is pending.
static bool is_cut_pending(const paste_context *p, const pasted_table *t) {
    for (uint32_t depth = 0; t && depth < p->tables.count; depth++) {
        if (pending_has_row(&p->workbench->editing.live.pending, t->source, "")) return true;
        t = find_pasted(p, format_object_target(p->arena, get_text(&t->table, "parent")));
    }
    return false;
}

// What was cut keeps its id, and a copy beside its original does not. The document lacks what a
// play has created, so there a numbered name is the only sign of an original.
static bool can_keep_id(const paste_context *p, const pasted_table *t) {
    const ph_scene *scene = document_get_scene(p->workbench->editing.document);
    const char *target = replace_target_name(t->source, get_text(&t->table, "id"), p->arena);
    if (p->workbench->play && !text_equal(t->target, t->source)) return false;
    return ph_scene_origin(scene, target, &(ph_origin){0}, NULL) != PH_OK ||
           (p->workbench->play && is_cut_pending(p, t));
}

// The last table is mapped first, so that a resource has a target by then if anything refers to
// it. A model or a prefab needs any other resource under its own name.
static void map_tables(paste_context *p) {
    for (uint32_t i = p->tables.count; i-- > 0;) {
        pasted_table *t = &p->tables.items[i];
        if (!t->target) {
            const bool is_explicit =
                is_resource_target(p->tables.items[p->tables.count - 1].source);
            t->is_reused = map_has(&p->resources, t->source);
            if (is_explicit || !t->is_reused) choose_resource_target(p, t);
        }
        if (t->is_reused) continue;
        if (ph_value_member(&t->table, "id") && !can_keep_id(p, t))
            t->table = table_without(p->arena, t->table, "id");
        t->table = remap_table(p, map_reference, t);
        remove_missing_references(&t->table);
    }
}

// Whether to select `t`: it is outermost, and has a position unless nothing pasted has.
static bool is_top_level(const paste_context *p, const pasted_table *t, bool needs_position) {
    const bool has_position = parse_object_target(t->source) || parse_light_target(t->source);
    const char *parent = get_text(&t->table, "parent");
    return has_position == needs_position && !find_container(p, get_name_part(t->source)) &&
           !find_pasted(p, format_object_target(p->arena, parent)) && !find_container(p, parent);
}

// Returns the pasted table of `target`, or that of the prefab instance that contains it.
static const pasted_table *find_owner(const paste_context *p, const char *target) {
    const pasted_table *t = find_pasted(p, target);
    return t ? t : find_container(p, get_name_part(target));
}

// Whether `value` names an object that this paste puts back after a cut.
static bool names_cut_object(const paste_context *p, const ph_value *value) {
    for (uint32_t i = 0; value->kind == PH_VALUE_ARRAY && i < value->count; i++) {
        if (names_cut_object(p, &value->items[i])) return true;
    }
    const pasted_table *t = value->kind == PH_VALUE_TEXT
                                ? find_owner(p, format_object_target(p->arena, value->text))
                                : NULL;
    return t && text_equal(t->target, t->source) && is_cut_pending(p, t);
}

// A deletion during play empties the references to its objects, and its undo has their values. They
// are set again where a file has the field and no later edit has set it.
static void restore_references(const paste_context *p, edit_list *edits) {
    const live_edits *live = &p->workbench->editing.live;
    const ph_scene *scene = document_get_scene(p->workbench->editing.document);
    text_map visited = {0};
    for (uint32_t i = live->done; i-- > 0;) {
        const live_batch *batch = &live->batches.items[i];
        for (const ph_edit *edit = batch->undo.items; edit != batch->undo.items + batch->undo.count;
             edit++) {
            const char *field = format_row_key(edit, p->arena);
            if (edit->key[0] && map_add(&visited, p->arena, field, 0) &&
                is_deletion(&batch->edits.items[0]) && names_cut_object(p, &edit->value) &&
                !find_owner(p, edit->target) && scene_has_target(scene, edit->target))
                ARRAY_PUSH(*edits, *edit);
        }
    }
}

static void create_tables(paste_context *p, command_job *job) {
    const pasted_table *const end = p->tables.items + p->tables.count;
    bool has_positions = false;
    for (const pasted_table *t = p->tables.items; t != end; t++)
        has_positions |= is_top_level(p, t, true);
    bool *is_selected = PH_ARENA_NEW(p->arena, bool, p->tables.count);
    for (uint32_t i = 0; i < p->tables.count; i++)
        is_selected[i] = is_top_level(p, &p->tables.items[i], has_positions);
    map_tables(p);
    if (!check_untyped_reference(p->workbench, job, p->untyped_name)) return;

    edit_list edits = {0};
    value_list created = {0};
    for (const pasted_table *t = p->tables.items; t != end; t++) {
        if (!t->is_reused) ARRAY_PUSH(edits, (ph_edit){t->target, "", t->table});
        if (is_selected[t - p->tables.items] && t->target)
            ARRAY_PUSH(created, ph_value_text(t->target));
    }
    restore_references(p, &edits);
    workbench_edit(
        p->workbench, job,
        (edit_batch){edits.items, edits.count, .created = list_finish(&created, p->arena)});
    ARRAY_FREE(edits);
}

static void on_names_chosen(ph_workbench *workbench, command_job *job, ph_value result) {
    const ph_value names = ph_value_copy(&job->arena, &result);
    paste_context p = {workbench, &job->arena, .root = ph_value_member(&job->params, "root")};
    if (read_tables(&p, job)) {
        assign_names(&p, &names);
        create_tables(&p, job);
    }
    ARRAY_FREE(p.tables);
}

void handle_paste(ph_workbench *workbench, command_job *job) {
    const char *text = get_text(&job->params, "text");
    ph_value root;
    ph_error err;
    if (ph_toml_parse((ph_bytes){(const uint8_t *)text, strlen(text)}, &job->arena, &root, &err) !=
        PH_OK) {
        job_reject_key(job, "text", err.code, "the text to paste is not TOML: line %u: %s",
                       err.place.line, err.message);
        return;
    }
    job->params = table_with(&job->arena, job->params, (ph_member)MEMBER("root", root));
    paste_context p = {workbench, &job->arena, .root = &root};
    if (read_tables(&p, job)) {
        value_list targets = {0};
        for (const pasted_table *t = p.tables.items; t != p.tables.items + p.tables.count; t++) {
            if (needs_free_name(&p, t)) ARRAY_PUSH(targets, ph_value_text(t->source));
            remap_table(&p, collect_outer_reference, t);
        }
        const ph_value params =
            TABLE(&job->arena, MEMBER("targets", list_finish(&targets, &job->arena)),
                  MEMBER("objects", list_finish(&p.outer_references, &job->arena)));
        play_request(workbench, job, &(host_request){REQUEST_FREE_NAMES, .params = params},
                     on_names_chosen);
    }
    ARRAY_FREE(p.tables);
}
