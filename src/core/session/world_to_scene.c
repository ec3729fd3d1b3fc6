// Exports a world as the tables of one scene file, with prefabs and tiles expanded.
#include "base/strings.h"
#include "base/value_literals.h"
#include "core/scene/instantiation_plan.h"
#include "core/systems/motion/movers.h"
#include "core/world/generated_moment.h"
#include "core/world/world_runtime.h"

#include <playhead/edit.h>

typedef struct table_builder {
    ph_arena *arena;
    PLAN_LIST(ph_member) members;
} table_builder;

static void add_member(table_builder *d, const char *key, ph_value value) {
    if (value.kind != PH_VALUE_NONE) PLAN_PUSH(d->arena, d->members, (ph_member)MEMBER(key, value));
}

static void add_unless_empty(table_builder *d, const char *key, ph_value value) {
    if (value.count > 0) add_member(d, key, value);
}

static ph_value finish_table(const table_builder *d) {
    return ph_value_table(d->members.items, d->members.count);
}

static ph_value get_world_value(ph_world *world, const char *kind, const char *name,
                                const char *key, ph_arena *arena) {
    ph_value value = {0};
    ph_world_get(world, name ? ph_arena_format(arena, "%s:%s", kind, name) : kind, key, arena,
                 &value);
    return value;
}

// TOML has no null: omits null members, and writes null array items as "".
static ph_value remove_nulls(const ph_value *value, ph_arena *arena) {
    if (value->kind == PH_VALUE_ARRAY) {
        ph_value *items = PH_ARENA_NEW(arena, ph_value, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            const bool is_null = value->items[i].kind == PH_VALUE_NONE;
            items[i] = is_null ? ph_value_text("") : remove_nulls(&value->items[i], arena);
        }
        return ph_value_array(items, value->count);
    }
    if (value->kind != PH_VALUE_TABLE) return *value;
    table_builder d = {.arena = arena};
    for (uint32_t i = 0; i < value->count; i++)
        add_member(&d, value->members[i].key, remove_nulls(&value->members[i].value, arena));
    return finish_table(&d);
}

static ph_value get_initial_values(ph_world *world, const ph_type *type, ph_arena *arena) {
    const reflect_heap heap = tables_make_heap(&world->tables);
    return reflect_write(&heap, type, ph_type_initialize(type, ph_arena_alloc(arena, type->size)),
                         arena);
}

static bool is_required(const ph_type *type, const char *key) {
    reflect_location location;
    return reflect_find(type, key, &location, NULL) == PH_OK &&
           (location.field.flags & PH_REQUIRED);
}

// Adds the members of `table` that `type` describes and that are required or differ from `initial`.
static void add_non_default(table_builder *d, const ph_type *type, const ph_value *initial,
                            const ph_value *table) {
    for (uint32_t i = 0; i < initial->count; i++) {
        const char *key = initial->members[i].key;
        const ph_value *value = ph_value_member(table, key);
        if (value && (!ph_value_equal(value, &initial->members[i].value) || is_required(type, key)))
            add_member(d, key, *value);
    }
}

// Objects

typedef struct object_writer {
    ph_world *world;
    ph_arena *arena;
    ph_value initial, initial_tables[BUILTIN_COMPONENT_COUNT];
} object_writer;

// Uses the rest pose of an object that a mover moves, and the per-node materials of a mesh variant.
static ph_value restore_authored_values(const object_writer *w, uint32_t slot, ph_value object) {
    ph_transform rest;
    if (movers_find_rest(w->world, slot, &rest)) {
        const ph_value angles = vector_value(w->arena, ph_quat_to_angles(rest.rotation));
        object = sorted_table_with(w->arena, &object, (ph_member){"rotate", .value = angles});
        object = sorted_table_with(w->arena, &object,
                                   (ph_member){"at", .value = vector_value(w->arena, rest.at)});
    }
    const ph_look *look = TABLES_READ(&w->world->tables, COLUMN_LOOK, ph_look, slot);
    const ph_value variant_spec = scene_get_mesh_table(w->world->scene, look->mesh);
    if (!ph_value_member(&variant_spec, "materials") || look->material.id != 0) return object;
    for (uint32_t i = 0; i < variant_spec.count; i++)
        object = sorted_table_with(w->arena, &object, variant_spec.members[i]);
    return object;
}

static void copy_member(table_builder *d, const ph_value *table, const char *key) {
    const ph_value *value = ph_value_member(table, key);
    if (value && (value->kind != PH_VALUE_ARRAY || value->count > 0)) add_member(d, key, *value);
}

static ph_value export_object(const object_writer *w, uint32_t slot) {
    tables *t = &w->world->tables;
    const ph_value object = restore_authored_values(
        w, slot, get_world_value(w->world, "object", tables_get_name(t, slot), "", w->arena));
    table_builder d = {.arena = w->arena};
    copy_member(&d, &object, "name");
    copy_member(&d, &object, "id");
    copy_member(&d, &object, "parent");
    if (tables_is_instance(t, slot)) add_member(&d, "placement", ph_value_bool(true));
    add_non_default(&d, &ph_type_object_fields, &w->initial, &object);
    copy_member(&d, &object, "materials");
    copy_member(&d, &object, "tags");
    for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++) {
        const component_descriptor *component = builtin_components[i];
        const ph_value *table = ph_value_member(&object, component->key);
        if (!table || !(tables_get_flags(t, component->column, slot) & ENABLED)) continue;
        table_builder inner = {.arena = w->arena};
        add_non_default(&inner, component->type, &w->initial_tables[i], table);
        add_member(&d, component->key,
                   component_remove_fitted(component, w->world->scene, t, slot,
                                           finish_table(&inner), w->arena));
    }
    copy_member(&d, &object, "components");
    return finish_table(&d);
}

static object_writer create_writer(ph_world *world, ph_arena *arena) {
    object_writer w = {world, arena,
                       .initial = get_initial_values(world, &ph_type_object_fields, arena)};
    for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++)
        w.initial_tables[i] = get_initial_values(world, builtin_components[i]->type, arena);
    return w;
}

ph_value ph_object_as_table(ph_world *world, ph_object object, ph_arena *arena) {
    if (!ph_object_exists(world, object)) return (ph_value){0};
    ph_arena scratch = {0};
    const object_writer w = create_writer(world, &scratch);
    const ph_value table = export_object(&w, object.slot);
    const ph_value stripped = remove_nulls(&table, &scratch);
    const ph_value copy = ph_value_copy(arena, &stripped);
    ph_arena_free(&scratch);
    return copy;
}

static ph_value export_objects(ph_world *world, ph_arena *arena) {
    const tables *t = &world->tables;
    object_writer w = create_writer(world, arena);
    ph_value *items = PH_ARENA_NEW(arena, ph_value, tables_slot_count(t));
    uint32_t count = 0;
    // A scratch arena, since an object's intermediate values far exceed its exported table.
    ph_arena scratch = {0};
    w.arena = &scratch;
    for (uint32_t slot = 0; slot < tables_slot_count(t); slot++) {
        if (!tables_is_alive(t, slot)) continue;
        ph_arena_reset(&scratch);
        const ph_value object = export_object(&w, slot);
        items[count++] = ph_value_copy(arena, &object);
    }
    ph_arena_free(&scratch);
    return ph_value_array(items, count);
}

// The other sections

// Adjusts `mover` to continue from its current phase with its remaining objects. Returns a none
// value if no object remains.
static ph_value adjust_mover(ph_world *world, const char *name, ph_value mover, ph_arena *arena) {
    const ph_value *objects = ph_value_member(&mover, "objects");
    ph_value *remaining = PH_ARENA_NEW(arena, ph_value, objects->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < objects->count; i++) {
        if (objects->items[i].kind == PH_VALUE_TEXT) remaining[count++] = objects->items[i];
    }
    if (count == 0) return (ph_value){0};
    mover = sorted_table_with(arena, &mover,
                              (ph_member){"objects", .value = ph_value_array(remaining, count)});
    if (world->game && world->game->drives_movers) return mover;
    double offset = 0;
    ph_value_as_number(ph_value_member(&mover, "offset"), &offset);
    offset +=
        (double)world_get_unfrozen_ticks(world) / world_get_tick_rate(world) -
        movers_get_start_seconds(world, tables_find_entry(&world->tables, ENTRY_MOVER, name, NULL));
    return sorted_table_with(arena, &mover,
                             (ph_member){"offset", .value = ph_value_float((float)offset)});
}

// A light whose object was destroyed is off, and such a sound cannot play on a hit.
static ph_value adjust_entry(ph_world *world, section_id id, const char *name, ph_value entry,
                             ph_arena *arena) {
    if (id == SECTION_MOVER) return adjust_mover(world, name, entry, arena);
    if (id == SECTION_LIGHT && !ph_object_is_none(ph_light_get(world, name).object) &&
        !find_member_text(&entry, "object"))
        return sorted_table_with(arena, &entry,
                                 (ph_member){"intensity", .value = ph_value_float(0)});
    const char *trigger = id == SECTION_SOUND ? find_member_text(&entry, "play") : NULL;
    if (!trigger || !text_equal(trigger, "hit") || find_member_text(&entry, "object")) return entry;
    return sorted_table_with(arena, &entry, (ph_member){"play", .value = ph_value_text("game")});
}

static ph_value export_entry(ph_world *world, section_id id, const char *name, ph_arena *arena) {
    const section *s = &sections[id];
    const ph_value entry =
        adjust_entry(world, id, name, get_world_value(world, s->target, name, "", arena), arena);
    if (entry.kind == PH_VALUE_NONE) return entry;
    const ph_value initial = get_initial_values(world, s->type, arena);
    table_builder d = {.arena = arena};
    if (s->form == FORM_LISTED) add_member(&d, "name", ph_value_text(name));
    add_non_default(&d, s->type, &initial, &entry);
    return finish_table(&d);
}

static ph_value export_section(ph_world *world, section_id id, ph_arena *arena) {
    const section *s = &sections[id];
    if (s->form == FORM_SINGLE) return export_entry(world, id, NULL, arena);
    const tables *t = &world->tables;
    ph_value names = {0};
    ph_world_names(world, get_entry_noun(s->entry), arena, &names);
    table_builder d = {.arena = arena};
    for (const ph_value *name = names.items; name != names.items + names.count; name++) {
        const ph_mesh_id mesh = {tables_find_entry(t, s->entry, name->text, NULL) + 1};
        add_member(&d, name->text,
                   id == SECTION_MESH ? scene_get_mesh_table(world->scene, mesh)
                                      : export_entry(world, id, name->text, arena));
    }
    if (s->form == FORM_KEYED) return finish_table(&d);
    ph_value *items = PH_ARENA_NEW(arena, ph_value, d.members.count);
    for (uint32_t i = 0; i < d.members.count; i++) items[i] = d.members.items[i].value;
    return ph_value_array(items, d.members.count);
}

// The [moment] table

static ph_value export_changed_tunables(ph_world *world, ph_arena *arena) {
    ph_value names = {0};
    ph_world_names(world, "tunable", arena, &names);
    table_builder d = {.arena = arena};
    for (const ph_value *name = names.items; name != names.items + names.count; name++) {
        const ph_value current = get_world_value(world, "tunable", name->text, "value", arena);
        const ph_value authored =
            get_world_value(world_get_authored(world), "tunable", name->text, "value", arena);
        if (!ph_value_equal(&current, &authored)) add_member(&d, name->text, current);
    }
    return finish_table(&d);
}

// Omits devices, which are assigned again as they are pressed.
static ph_value export_players(ph_world *world, ph_arena *arena) {
    const ph_value players = get_world_value(world, "players", NULL, "", arena);
    table_builder d = {.arena = arena};
    for (uint32_t i = 0; i < players.count; i++) {
        const ph_value *player = &players.members[i].value;
        table_builder changed = {.arena = arena};
        if (get_value(player, "joined").boolean) copy_member(&changed, player, "joined");
        if (get_text(player, "context")[0]) copy_member(&changed, player, "context");
        add_unless_empty(&d, players.members[i].key, finish_table(&changed));
    }
    return finish_table(&d);
}

static ph_value color_to_value(ph_arena *arena, ph_color c) {
    return ph_value_floats(arena, (const float[]){c.r, c.g, c.b}, 3);
}

static ph_value export_moment(ph_world *world, ph_arena *arena) {
    const tables *t = &world->tables;
    table_builder moment = {.arena = arena}, colors = moment, emissions = moment;
    for (uint32_t slot = 0; slot < tables_slot_count(t); slot++) {
        if (!tables_is_alive(t, slot)) continue;
        const ph_look *look = TABLES_READ(t, COLUMN_LOOK, ph_look, slot);
        const char *name = tables_get_name(t, slot);
        if (look->has_color) add_member(&colors, name, color_to_value(arena, look->color));
        if (look->has_emission) add_member(&emissions, name, color_to_value(arena, look->emission));
    }
    if (world->game && world->game->state)
        add_member(&moment, "state", get_world_value(world, "state", NULL, "", arena));
    add_unless_empty(&moment, "systems", world_get_system_states(world, arena));
    add_unless_empty(&moment, "players", export_players(world, arena));
    add_unless_empty(&moment, "tunables", export_changed_tunables(world, arena));
    add_unless_empty(&moment, "colors", finish_table(&colors));
    add_unless_empty(&moment, "emissions", finish_table(&emissions));
    return finish_table(&moment);
}

ph_value ph_world_as_scene(ph_world *world, ph_arena *arena) {
    table_builder d = {.arena = arena};
    add_member(&d, "format", ph_value_integer(1));
    const char *fallback = scene_get_fallback(world->scene);
    if (fallback) add_member(&d, "fallback", ph_value_text(fallback));
    // Without the game's code the play has not started, so the scene's own [moment] is kept.
    const bool has_started = world->game || (world->contributed.count > 0 &&
                                             !ph_scene_project(world->scene)->game_target);
    const ph_value moment =
        has_started ? export_moment(world, arena) : *scene_get_moment(world->scene);
    add_member(&d, "moment", moment);
    for (section_id id = SECTION_TUNABLE; id-- > SECTION_LIGHT;) {
        if (id != SECTION_TILES)
            add_unless_empty(&d, sections[id].key, export_section(world, id, arena));
    }
    add_unless_empty(&d, "object", export_objects(world, arena));
    const ph_value scene = moment_add_generated(world, finish_table(&d), arena);
    const ph_value stripped = remove_nulls(&scene, arena);
    return ph_value_copy(arena, &stripped);
}
