// Commands that return values together with their type descriptions.
#include "base/strings.h"
#include "base/text_map.h"
#include "workbench/editing/form_model.h"
#include "workbench/editing/live_prefabs.h"
#include "workbench/editing/parameter_rows.h"
#include "workbench/workbench_state.h"

#include <playhead/builtin.h>
#include <playhead/references.h>

enum { MAX_INSPECTED = 256, MAX_NODE_ROWS = 64 };
enum { INSPECTED_DEPTH = 2, MAX_INSPECTED_ROWS = 2000 }; // of a global

// clang-format off
// The keys of an object that no other description has.
PH_STRUCT(transform_keys,
    PH_FIELD(ph_vec3, at, .unit = "m"),
    PH_FIELD(ph_quat, rotate),
    PH_FIELD(ph_vec3, scale, .initial = {1, 1, 1}),
    PH_LIST(ph_text, tags, .initial_text = "tag"));

PH_STRUCT(layer_keys,
    PH_LIST(ph_layer_id, collides));

PH_STRUCT(generated_mesh_keys,
    PH_FIELD(uint32_t, vertex_count, .flags = PH_NOT_LIVE),
    PH_FIELD(uint32_t, triangle_count, .flags = PH_NOT_LIVE));

PH_STRUCT(generated_image_keys,
    PH_FIELD(uint32_t, width, .unit = "pixels", .flags = PH_NOT_LIVE),
    PH_FIELD(uint32_t, height, .unit = "pixels", .flags = PH_NOT_LIVE));

PH_STRUCT(enabled_keys,
    PH_FIELD(bool, enabled, .initial = {1}));
// clang-format on

// Targets that are inspected together, and the tables that can be added to them.
typedef struct inspection {
    form form;
    const ph_game *game; // NULL until a build or a play has described it
    const system_descriptions *systems;
    const ph_frame *frame; // for its shaders
    ph_value *targets, *tables;
    uint32_t count;
    ARRAY(ph_value) addable;
} inspection;

static const char *get_target_kind(const char *target, ph_arena *arena) {
    return ph_arena_text(arena, target, strcspn(target, ":"));
}

// Returns each target's table at `key`, or NULL if any target lacks it.
static const ph_value *get_common_tables(inspection *in, const char *key) {
    ph_value *tables = PH_ARENA_NEW(in->form.arena, ph_value, in->count);
    for (uint32_t i = 0; i < in->count; i++) {
        tables[i] = get_value(&in->tables[i], key);
        if (tables[i].kind != PH_VALUE_TABLE) return NULL;
    }
    return tables;
}

// The sizes of a mesh or a texture that game code made.
static void describe_generated(inspection *in, const char *title, const ph_type *type) {
    const ph_value *tables = get_common_tables(in, "generated");
    if (!tables) return;
    form_add_fields(&in->form, "generated", type, tables, in->count);
    form_end_section(&in->form, title, NULL);
}

static void add_section_or_addable(inspection *in, const char *title, const char *key,
                                   const ph_type *type, const ph_type *alias) {
    const ph_value *tables = get_common_tables(in, key);
    if (!tables) {
        ARRAY_PUSH(in->addable, TABLE(in->form.arena, MEMBER("title", ph_value_text(title)),
                                      MEMBER("key", ph_value_text(key))));
        return;
    }
    if (!text_equal(title, key))
        form_add_fields(&in->form, key, &ph_type_enabled_keys, tables, in->count);
    if (type) {
        form_add_fields(&in->form, key, type, tables, in->count);
    } else {
        form_add_undescribed(&in->form, key, tables, in->count, "enabled");
    }
    if (alias) form_add_fields(&in->form, key, alias, tables, in->count);
    form_end_section(&in->form, title, key);
}

static bool game_has_type(const ph_game *game, const char *name) {
    for (uint32_t i = 0; game && i < PH_MAX_COMPONENT_TYPES && game->components[i].type; i++) {
        if (text_equal(game->components[i].type->name, name)) return true;
    }
    return false;
}

static void add_component(inspection *in, const char *name, const ph_type *type) {
    add_section_or_addable(in, name, ph_arena_format(in->form.arena, "components.%s", name), type,
                           NULL);
}

// A model with one node needs only `material`.
static void describe_node_materials(inspection *in) {
    const ph_value *last = &in->tables[in->count - 1];
    const ph_value nodes = get_array(last, "nodes");
    if (nodes.count == 0 || (nodes.count == 1 && get_value(last, "materials").count == 0)) return;
    for (uint32_t i = 0; i < in->count; i++) {
        if (!text_equal(get_text(&in->tables[i], "mesh"), get_text(last, "mesh"))) return;
    }
    for (uint32_t i = 0; i < PH_MIN(nodes.count, MAX_NODE_ROWS); i++)
        form_add_member(&in->form, "materials", get_text(&nodes.items[i], ""),
                        &ph_type_ph_material_id, in->tables, in->count);
    form_end_section(&in->form, "node materials", NULL);
}

static void describe_objects(inspection *in) {
    form_add_fields(&in->form, "", &ph_type_transform_keys, in->tables, in->count);
    form_end_section(&in->form, "transform", NULL);
    static const char basic_look_keys[] = " mesh material shadow hidden ";
    in->form.only = basic_look_keys;
    form_add_fields(&in->form, "", &ph_type_ph_look, in->tables, in->count);
    form_end_section(&in->form, "look", NULL);
    describe_generated(in, "generated mesh", &ph_type_generated_mesh_keys);
    form_add_parameters(&in->form, in->frame, in->tables, in->count);
    ph_builtin_component builtin;
    for (uint32_t i = 0; (builtin = ph_builtin_get_component(i)).key; i++)
        add_section_or_addable(in, builtin.key, builtin.key, builtin.type, builtin.alias);
    const ph_game *game = in->game;
    for (uint32_t i = 0; game && i < PH_MAX_COMPONENT_TYPES && game->components[i].type; i++) {
        add_component(in, game->components[i].type->name, game->components[i].type);
    }
    const ph_value written = get_value(&in->tables[in->count - 1], "components");
    for (uint32_t i = 0; written.kind == PH_VALUE_TABLE && i < written.count; i++) {
        const char *name = written.members[i].key;
        if (!game_has_type(game, name)) add_component(in, name, NULL);
    }
    in->form.except = basic_look_keys;
    form_add_fields(&in->form, "", &ph_type_ph_look, in->tables, in->count);
    form_end_section(&in->form, "drawing", NULL);
    describe_node_materials(in);
}

static ph_range get_tunable_range(const ph_value *table) {
    // A vector's bounds may differ by axis, and the row then has none.
    return (ph_range){.bounded = true,
                      .min = get_number_or(table, "min", -HUGE_VAL),
                      .max = get_number_or(table, "max", HUGE_VAL)};
}

// Returns the type of a tunable's value and bounds, or NULL if `table` has no valid `type`.
static const ph_type *get_tunable_type(const ph_value *table) {
    static const ph_type *const types[] = {
        [PH_TUNABLE_FLOAT] = &ph_type_double,
        [PH_TUNABLE_INT] = &ph_type_int64_t,
        [PH_TUNABLE_BOOL] = &ph_type_bool,
        [PH_TUNABLE_VECTOR] = &ph_type_ph_vec3,
    };
    for (size_t i = 0; i < PH_COUNT(types); i++) {
        if (text_equal(get_text(table, "type"), ph_type_ph_tunable_type.options[i]))
            return types[i];
    }
    return NULL;
}

static void add_tunable(form *f, const char *target, const ph_value *table) {
    const ph_field field = {.key = "value",
                            .type = get_tunable_type(table),
                            .range = get_tunable_range(table),
                            .flags = PH_REQUIRED};
    if (field.type) form_add_single(f, target, strchr(target, ':') + 1, &field, table);
}

// A new bound starts at the tunable's value, which keeps that value within it.
static void add_tunable_bounds(form *f, const ph_value *table) {
    static const char *const keys[] = {"min", "max"};
    const ph_type *type = get_tunable_type(table);
    for (size_t i = 0; type && type != &ph_type_bool && i < PH_COUNT(keys); i++) {
        const ph_field field = {.key = keys[i], .type = type, .flags = PH_REQUIRED | PH_NOT_LIVE};
        form_add_optional(f, &field, get_value(table, "value"), table);
    }
}

static void describe_players(form *f, const ph_value *players) {
    for (uint32_t i = 0; i < players->count; i++) {
        const ph_member *player = &players->members[i];
        const ph_value actions = get_value(&player->value, "actions");
        form_add_undescribed(f, player->key, &player->value, 1, "");
        form_add_undescribed(f, ph_arena_format(f->arena, "%s.actions", player->key), &actions, 1,
                             "");
        form_end_section(f, player->key, NULL);
    }
}

static void describe_targets(inspection *in, const char *kind) {
    const ph_type *type = ph_builtin_find_target_type(kind);
    if (in->game && text_equal(kind, "state")) type = in->game->state;
    if (text_equal(kind, "layer")) type = &ph_type_layer_keys;
    if (text_equal(kind, "object")) {
        describe_objects(in);
        return;
    }
    if (text_equal(kind, "players")) {
        describe_players(&in->form, in->tables);
        return;
    }
    if (text_equal(kind, "system")) {
        // Their states differ in type, so only the last is shown.
        in->targets += in->count - 1;
        in->tables += in->count - 1;
        in->count = 1;
        type = system_descriptions_find_state(in->systems,
                                              text_strip_prefix(in->targets->text, "system:"));
    }
    if (text_equal(kind, "tunable")) {
        for (uint32_t i = 0; i < in->count; i++)
            add_tunable(&in->form, in->targets[i].text, &in->tables[i]);
        form_add_fields(&in->form, "", &ph_type_ph_tunable, in->tables, in->count);
        if (in->count == 1) add_tunable_bounds(&in->form, in->tables);
    } else if (type) {
        form_add_fields(&in->form, "", type, in->tables, in->count);
    } else {
        form_add_undescribed(&in->form, "", in->tables, in->count, "");
    }
    form_end_section(&in->form, kind, NULL);
    describe_generated(in, "generated texture", &ph_type_generated_image_keys);
    if (type == &ph_type_ph_material || type == &ph_type_ph_finish)
        form_add_parameters(&in->form, in->frame, in->tables, in->count);
}

// Empty unless every target is a member of a prefab instance.
static ph_value list_prefab_targets(const inspection *in) {
    ph_value *targets = PH_ARENA_NEW(in->form.arena, ph_value, in->count);
    for (uint32_t i = 0; i < in->count; i++) {
        targets[i] = get_value(&in->tables[i], "prefab_target");
        if (targets[i].kind != PH_VALUE_TEXT) return ph_value_array(NULL, 0);
    }
    return ph_value_array(targets, in->count);
}

// Describes the existing targets that have the same kind as the last one.
static void reply_inspection(ph_workbench *workbench, command_job *job, ph_value tables) {
    ph_arena *arena = &job->arena;
    const ph_value targets = get_array(&job->result, "targets");
    const ph_frame frame = shader_checks_get_shaders(workbench);
    inspection in = {.form.arena = arena,
                     .frame = &frame,
                     .game = workbench->game_types,
                     .systems = &workbench->types.systems,
                     .targets = PH_ARENA_NEW(arena, ph_value, targets.count),
                     .tables = PH_ARENA_NEW(arena, ph_value, targets.count)};
    tables = get_array(&tables, "");
    const char *kind = "";
    for (uint32_t i = 0; i < PH_MIN(targets.count, tables.count); i++) {
        if (tables.items[i].kind == PH_VALUE_TABLE)
            kind = get_target_kind(targets.items[i].text, arena);
    }
    for (uint32_t i = 0; i < PH_MIN(targets.count, tables.count); i++) {
        if (tables.items[i].kind != PH_VALUE_TABLE) continue;
        if (!text_equal(get_target_kind(targets.items[i].text, arena), kind)) continue;
        in.targets[in.count] = targets.items[i];
        in.tables[in.count++] = ph_game_migrate_value(in.game, "", &tables.items[i], arena);
    }
    if (in.count > 0) describe_targets(&in, kind);
    const char *primary = in.count > 0 ? in.targets[in.count - 1].text : "";
    const edit_span overrides =
        list_current_overrides(workbench, PH_VALUES(ph_value_text(primary)), "", arena);
    const ph_value prefab_targets = list_prefab_targets(&in);
    ph_value sections = form_finish(&in.form);
    if (prefab_targets.count > 0)
        sections = mark_overridden_rows(sections, primary, overrides, arena);
    const bool needs_build = ph_scene_project(workbench->scene)->game_target && !in.game;
    job_succeed(job, TABLE(arena, MEMBER("targets", ph_value_array(in.targets, in.count)),
                           MEMBER("needs_build", ph_value_bool(needs_build)),
                           MEMBER("prefab_targets", prefab_targets),
                           MEMBER("overrides", list_override_keys(primary, overrides, arena)),
                           MEMBER("sections", sections),
                           MEMBER("addable", ph_value_array(in.addable.items, in.addable.count))));
    ARRAY_FREE(in.addable);
}

// `callback` reads the targets from the job's result.
static void request_tables(ph_workbench *workbench, command_job *job, ph_value targets,
                           play_callback *callback) {
    job->result = TABLE(&job->arena, MEMBER("targets", targets));
    play_request(workbench, job, &(host_request){REQUEST_GET_TABLES, .params = job->result},
                 callback);
}

static void reply_global_inspection(ph_workbench *workbench, command_job *job, ph_value tree) {
    (void)workbench;
    ph_arena *arena = &job->arena;
    const ph_value rows = get_array(&tree, "rows"), empty = ph_value_array(NULL, 0);
    form f = {.arena = arena};
    value_list targets = {0};
    for (const ph_value *row = rows.items; row != rows.items + rows.count; row++) {
        if (get_count_or(row, "depth", 0) == 0) ARRAY_PUSH(targets, get_value(row, "target"));
        ARRAY_PUSH(f.rows, *row);
    }
    if (rows.count > 0) form_end_section(&f, "global", NULL);
    job_succeed(job, TABLE(arena, MEMBER("targets", list_finish(&targets, arena)),
                           MEMBER("prefab_targets", empty), MEMBER("sections", form_finish(&f)),
                           MEMBER("addable", empty)));
}

static void inspect_globals(ph_workbench *workbench, command_job *job, ph_value targets) {
    const ph_value params = TABLE(&job->arena, MEMBER("targets", targets),
                                  MEMBER("depth", count_value(INSPECTED_DEPTH)),
                                  MEMBER("count", count_value(MAX_INSPECTED_ROWS)));
    play_request(workbench, job, &(host_request){REQUEST_GLOBALS, .params = params},
                 reply_global_inspection);
}

void handle_inspect(ph_workbench *workbench, command_job *job) {
    const ph_value requested = get_value(&job->params, "targets");
    const uint32_t count = requested.kind ? requested.count : workbench->selection.targets.count;
    if (count > MAX_INSPECTED) {
        job_reject(job, PH_TOO_BIG, "%d targets at most can be inspected together", MAX_INSPECTED);
        return;
    }
    const ph_value targets =
        requested.kind ? requested : selection_to_value(&workbench->selection, &job->arena);
    if (count > 0 && is_global_target(targets.items[count - 1].text)) {
        inspect_globals(workbench, job, targets);
    } else {
        request_tables(workbench, job, targets, reply_inspection);
    }
}

// `first_index` is NOT_FOUND for an empty group.
static void add_tunable_group(form *f, ph_value targets, ph_value tables,
                              const uint32_t *successors, uint32_t first_index) {
    for (uint32_t i = first_index; i != NOT_FOUND; i = successors[i])
        add_tunable(f, targets.items[i].text, &tables.items[i]);
    if (f->rows.count > 0) form_end_section(f, get_text(&tables.items[first_index], "group"), NULL);
}

// Ungrouped tunables come first, then groups in order of first appearance.
static void reply_tunables(ph_workbench *workbench, command_job *job, ph_value tables) {
    (void)workbench;
    const ph_value targets = get_array(&job->result, "targets");
    tables = get_array(&tables, "");
    const uint32_t count = PH_MIN(targets.count, tables.count);
    // Each group is a linked list of indices, which starts at its first tunable.
    uint32_t *successors = PH_ARENA_NEW(&job->arena, uint32_t, count);
    text_map first_indices = {0};
    for (uint32_t i = count; i-- > 0;) {
        const char *group = get_text(&tables.items[i], "group");
        successors[i] = map_find(&first_indices, group);
        map_set(&first_indices, &job->arena, group, i);
    }
    form f = {.arena = &job->arena};
    add_tunable_group(&f, targets, tables, successors, map_find(&first_indices, ""));
    for (uint32_t i = 0; i < count; i++) {
        const char *group = get_text(&tables.items[i], "group");
        if (group[0] && map_find(&first_indices, group) == i)
            add_tunable_group(&f, targets, tables, successors, i);
    }
    job_succeed(job, TABLE(&job->arena, MEMBER("sections", form_finish(&f))));
}

static void request_tunables(ph_workbench *workbench, command_job *job, ph_value result) {
    const ph_value names = get_array(&result, "");
    ph_value *targets = PH_ARENA_NEW(&job->arena, ph_value, names.count);
    for (uint32_t i = 0; i < names.count; i++) {
        targets[i] = ph_value_text(
            ph_arena_format(&job->arena, "tunable:%s", get_text(&names.items[i], "")));
    }
    request_tables(workbench, job, ph_value_array(targets, names.count), reply_tunables);
}

void handle_tunables(ph_workbench *workbench, command_job *job) {
    const ph_value params = TABLE(&job->arena, MEMBER("kind", ph_value_text("tunable")));
    play_request(workbench, job, &(host_request){REQUEST_NAMES, .params = params},
                 request_tunables);
}
