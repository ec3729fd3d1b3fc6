// The `copy` command: targets as text, with the resources, movers and sounds that belong to them.
#include "base/target_syntax.h"
#include "workbench/document/edit_batch.h"
#include "workbench/editing/clipboard_text.h"
#include "workbench/editing/duplication.h"
#include "workbench/editing/transform_commands.h"
#include "workbench/workbench_state.h"

#include <playhead/patch.h>
#include <playhead/references.h>
#include <playhead/stage.h>

typedef struct copy_context {
    ph_workbench *workbench;
    ph_arena *arena;
    const ph_scene *scene; // of the level that has the targets
    bool is_open_scene;
    edit_list tables;                  // as creations
    text_map visited;                  // the copied targets, and the resources that were looked up
    ARRAY(ph_member) files;            // of the resources, by target
    uint32_t inner_count, outer_count; // object references, to copied objects and to others
} copy_context;

static ph_value remap_table(copy_context *c, ph_reference_mapper *map, const char *target,
                            const ph_value *table) {
    const ph_remap_desc desc = {c->workbench->game_types, map, c, .scene = c->scene};
    return ph_references_remap(&desc, target, "", table, c->arena);
}

static const char *resolve_reference(const copy_context *c, ph_reference found) {
    const char *target = ph_arena_format(c->arena, "%s:%s", found.kind, found.name);
    return c->is_open_scene ? ph_target_by_name(target, ph_workbench_world(c->workbench), c->arena)
                            : target;
}

// Returns the table that creates `target`, or null if there is none, as for a built-in mesh.
static ph_value find_table(const copy_context *c, const char *target) {
    const ph_value *written =
        c->is_open_scene ? document_get_table(c->workbench->editing.document, target, c->arena)
                         : NULL;
    if (written) return ph_value_copy(c->arena, written);
    const pending_view *view = pending_get_view(&c->workbench->editing.live.pending);
    const index_span found = multimap_find(&view->by_target, target);
    for (uint32_t i = 0; c->workbench->play && i < found.count; i++) {
        const ph_edit *row = &view->rows[found.items[i]];
        if (is_creation(row)) return ph_value_copy(c->arena, &row->value);
    }
    ph_origin origin;
    ph_value table = {0};
    if (!c->is_open_scene && ph_scene_origin(c->scene, target, &origin, NULL) == PH_OK)
        ph_scene_get(c->scene, target, "", c->arena, &table, NULL);
    return table;
}

// Resources

static void add_table(copy_context *c, const char *target, ph_value table);
static void add_resource(copy_context *c, const char *target);

static const char *get_origin_file(const copy_context *c, const char *target) {
    ph_origin origin;
    return ph_scene_origin(c->scene, target, &origin, NULL) == PH_OK ? origin.file : "";
}

// A model selects materials by their names, with no reference in any table.
static void add_model_materials(copy_context *c, const char *mesh_name) {
    ph_world *world = ph_workbench_world(c->workbench);
    const ph_frame *frame = &c->workbench->authored_frame;
    const uint32_t row = ph_mesh_find(world, mesh_name).id - 1;
    ph_value names = {0};
    ph_world_names(world, "material", c->arena, &names);
    for (uint32_t i = 0; row < frame->mesh_count && i < names.count; i++) {
        const ph_material_id material = ph_material_find(world, names.items[i].text);
        for (uint32_t part = 0; part < frame->meshes[row].part_count; part++) {
            if (frame->meshes[row].parts[part].material.id == material.id)
                add_resource(c, ph_arena_format(c->arena, "material:%s", names.items[i].text));
        }
    }
}

static void add_resource(copy_context *c, const char *target) {
    if (!map_add(&c->visited, c->arena, target, 0)) return;
    const ph_value table = find_table(c, target);
    if (table.kind != PH_VALUE_TABLE) return;
    const char *file = get_origin_file(c, target);
    ARRAY_PUSH(c->files, (ph_member)MEMBER(target, ph_value_text(file)));
    add_table(c, target, table);
    if (c->is_open_scene && file[0] && text_starts_with(target, "mesh:"))
        add_model_materials(c, get_name_part(target));
}

// Also replaces an id with the name, since a pasted object has no id.
static const char *add_referenced_resource(void *context, ph_reference found) {
    copy_context *c = context;
    const char *target = resolve_reference(c, found);
    if (is_resource_target(target)) add_resource(c, target);
    return found.is_untyped ? NULL : get_name_part(target);
}

// A prefab's own resources come with it, but it may also use the scene's.
static const char *add_resource_of_member(void *context, ph_reference found) {
    copy_context *c = context;
    const char *target = resolve_reference(c, found);
    if (is_resource_target(target) && !is_prefab_path(get_origin_file(c, target)))
        add_resource(c, target);
    return NULL;
}

static void add_member_resources(copy_context *c, const char *member) {
    ph_value table;
    if (ph_scene_get(c->scene, member, "", c->arena, &table, NULL) == PH_OK)
        remap_table(c, add_resource_of_member, member, &table);
}

// Tables

static void add_table(copy_context *c, const char *target, ph_value table) {
    table = table_without(c->arena, table, "name");
    if (is_resource_target(target)) table = table_without(c->arena, table, "id");
    table = remap_table(c, add_referenced_resource, target, &table);
    bool is_listed = false;
    find_section_key(target, &is_listed);
    sort_by_position(&table);
    ph_member *members = PH_ARENA_NEW(c->arena, ph_member, table.count + 1);
    members[0] =
        (ph_member)MEMBER("name", is_listed ? ph_value_text(get_name_part(target)) : (ph_value){0});
    for (uint32_t i = 0; i < table.count; i++) members[i + 1] = table.members[i];
    ARRAY_PUSH(c->tables, (ph_edit){target, "", ph_value_table(members, table.count + 1)});
}

static ph_value set_vector(ph_arena *arena, ph_value table, const char *key, ph_vec3 vector,
                           float initial) {
    vector = round_position(vector);
    return ph_vec3_equal(vector, ph_v3(initial, initial, initial))
               ? table_without(arena, table, key)
               : table_with(arena, table, (ph_member)MEMBER(key, vector_value(arena, vector)));
}

// An object that is copied without its parent becomes a root with the same world pose.
static ph_value detach_from_parent(ph_arena *arena, ph_value table, const ph_value *copy) {
    ph_affine pose;
    if (!ROW_READ(get_value(copy, "pose"), pose)) return table;
    const ph_transform transform = ph_affine_to_transform(&pose);
    table = set_vector(arena, table_without(arena, table, "parent"), "at", transform.at, 0);
    table = set_vector(arena, table, "rotate", ph_quat_to_angles(transform.rotation), 0);
    return set_vector(arena, table, "scale", transform.scale, 1);
}

// Rejects `job` for a member of a prefab with children, since no table would create those.
static void add_copies(copy_context *c, command_job *job, ph_value copies) {
    const char *member_root = NULL;
    for (const ph_value *copy = copies.items; copy != copies.items + copies.count; copy++) {
        const char *source = get_text(copy, "source");
        if (is_resource_target(source)) {
            add_resource(c, source);
            continue;
        }
        map_add(&c->visited, c->arena, source, 0);
        const ph_value table = get_copied_table(c->workbench, copy, c->arena);
        const bool is_root = get_value(copy, "parent").kind != PH_VALUE_TEXT;
        if (is_root) {
            const bool is_member =
                !c->workbench->play && !ph_value_member(&table, "prefab") &&
                is_prefab_path(get_origin_file(c, source)) &&
                !document_get_table(c->workbench->editing.document, source, c->arena);
            member_root = is_member ? source : NULL;
        }
        if (table.kind == PH_VALUE_TABLE) {
            add_table(c, source, detach_from_parent(c->arena, table, copy));
        } else if (is_root || member_root) {
            job_reject(job, PH_CONFLICT, "%.200s is part of a prefab instance; copy the instance",
                       is_root ? source : member_root);
            return;
        } else {
            add_member_resources(c, source);
        }
    }
}

static const char *count_reference(void *context, ph_reference found) {
    copy_context *c = context;
    if (text_equal(found.kind, "object"))
        (*(map_has(&c->visited, resolve_reference(c, found)) ? &c->inner_count
                                                             : &c->outer_count))++;
    return NULL;
}

// Adds the targets of `kind` that refer to copied objects and to no others.
static void add_attachments(copy_context *c, const char *kind) {
    ph_value names = {0};
    ph_world_names(ph_workbench_world(c->workbench), kind, c->arena, &names);
    for (uint32_t i = 0; c->is_open_scene && i < names.count; i++) {
        const char *target = ph_arena_format(c->arena, "%s:%s", kind, names.items[i].text);
        const ph_value table = find_table(c, target);
        if (table.kind != PH_VALUE_TABLE || map_has(&c->visited, target)) continue;
        c->inner_count = c->outer_count = 0;
        remap_table(c, count_reference, target, &table);
        if (c->inner_count > 0 && c->outer_count == 0) add_table(c, target, table);
    }
}

// The text

// Returns the file's top-level key for the tables of `kind`. Its value is null if there are none.
static ph_member build_section(const copy_context *c, const char *kind) {
    bool is_listed = false;
    const char *key = find_section_key(kind, &is_listed);
    ph_member *members = PH_ARENA_NEW(c->arena, ph_member, is_listed ? 0 : c->tables.count);
    value_list items = {0};
    uint32_t count = 0;
    for (const ph_edit *row = c->tables.items; row != c->tables.items + c->tables.count; row++) {
        if (!text_starts_with(row->target, kind)) continue;
        if (is_listed) ARRAY_PUSH(items, row->value);
        if (!is_listed) members[count] = (ph_member)MEMBER(get_name_part(row->target), row->value);
        count++;
    }
    const ph_value value =
        is_listed ? list_finish(&items, c->arena) : ph_value_table(members, count);
    return (ph_member)MEMBER(key, count > 0 ? value : (ph_value){0});
}

static const char *format_tables(const copy_context *c) {
    ph_value root = ph_value_table(NULL, 0);
    for (size_t i = 0; i < PH_COUNT(CLIPBOARD_KINDS); i++)
        root = table_with(c->arena, root, build_section(c, CLIPBOARD_KINDS[i]));
    const ph_project *project = ph_scene_project(c->scene);
    const ph_value source = TABLE(c->arena, MEMBER("root", ph_value_text(project->root)),
                                  MEMBER("scene", ph_value_text(project->scene_file)),
                                  MEMBER("files", ph_value_table(c->files.items, c->files.count)));
    if (c->files.count > 0)
        root = table_with(c->arena, root, (ph_member)MEMBER("authoring", source));
    ph_buffer buffer = {0};
    format_file(&buffer, &root);
    const char *text = ph_arena_text(c->arena, (const char *)buffer.data, buffer.size);
    ph_buffer_free(&buffer);
    return text + strspn(text, "\n");
}

static void reply_text(ph_workbench *workbench, command_job *job, ph_value result) {
    document *doc = workbench->editing.document;
    const ph_scene *level = document_get_level(doc, workbench->status.level, NULL);
    copy_context c = {workbench, &job->arena, level ? level : document_get_scene(doc),
                      .is_open_scene = !workbench->status.level};
    const ph_value copies = ph_value_copy(&job->arena, &result);
    add_copies(&c, job, get_array(&copies, ""));
    const uint32_t first_attachment = c.tables.count;
    add_attachments(&c, "mover");
    add_attachments(&c, "sound");
    value_list targets = {0};
    const ph_value requested = get_array(&job->params, "targets");
    for (uint32_t i = 0; i < requested.count; i++) ARRAY_PUSH(targets, requested.items[i]);
    for (uint32_t i = first_attachment; i < c.tables.count; i++)
        ARRAY_PUSH(targets, ph_value_text(c.tables.items[i].target));
    const ph_value copied = list_finish(&targets, &job->arena);
    if (c.tables.count == 0 && !job->finished) {
        job_reject_key(job, "targets", PH_MISSING, "there is nothing to copy");
    } else if (!job->finished) {
        job_succeed(job, TABLE(&job->arena, MEMBER("text", ph_value_text(format_tables(&c))),
                               MEMBER("targets", copied)));
    }
    ARRAY_FREE(c.tables);
    ARRAY_FREE(c.files);
}

void handle_copy(ph_workbench *workbench, command_job *job) {
    const ph_value targets = get_array(&job->params, "targets");
    for (const ph_value *target = targets.items; target != targets.items + targets.count;
         target++) {
        size_t kind = 0;
        while (kind < PH_COUNT(CLIPBOARD_KINDS) &&
               !text_starts_with(target->text, CLIPBOARD_KINDS[kind]))
            kind++;
        if (kind < PH_COUNT(CLIPBOARD_KINDS)) continue;
        job_reject_key(job, "targets", PH_CONFLICT, "%.200s is of a kind that can't be copied",
                       target->text);
        return;
    }
    play_request(workbench, job, &(host_request){REQUEST_COPIES, .params = job->params},
                 reply_text);
}
